"""Array types, and the small reductions that many analyses share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


# A block is small enough to stay near the processor, and large enough to hide Python's overhead.
BLOCK_CELLS, FEWEST_ROWS = 1 << 16, 768


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Rows a few at a time, and at least once. Temporaries then stay small, however large the table."""
    step = max(BLOCK_CELLS // width, FEWEST_ROWS)
    return (slice(start, start + step) for start in range(0, max(rows, 1), step))


def count(mask: Bools, axis: int) -> Ints:
    """The number of true cells along an axis; a narrow accumulator is four times faster than `sum`."""
    if axis == 1 and mask.shape[1] < 2**8:  # einsum has less to set up for each short row
        return np.asarray(np.einsum("ij->i", mask.view(np.uint8)), dtype=np.intp)
    accumulator = np.uint16 if mask.shape[axis] < 2**16 else np.uint32
    return np.asarray(mask.view(np.uint8).sum(axis=axis, dtype=accumulator), dtype=np.intp)


def ratio(top: ArrayLike, bottom: ArrayLike, empty: float = np.nan) -> Floats:
    """`top / bottom`, and `empty` where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.asarray(np.divide(top, bottom, out=np.full(top.shape, float(empty)), where=bottom != 0))


def row_means(values: Floats, where: Bools | None = None) -> Floats:
    """Each row's mean over its measured cells (those in `where`, if given); NaN where there are none."""
    used = ~np.isnan(values) if where is None else where & ~np.isnan(values)
    return ratio(np.where(used, values, 0.0).sum(axis=1), count(used, axis=1))
