"""How a centre or a spread runs with some other quantity, and spreads that real effects don't inflate."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats, Ints

Summary = Callable[[Floats], float]
MAD_TO_SD, OUTLYING_SDS = 1.4826, 2
VARIANCE_KEPT = 0.9205  # of a normal, once it is pulled in there
NORMAL_SIXTH_MOMENT = 15
LEAST_SPREAD = 1e-6


def bins(x: Floats, size: int, most: int) -> list[Ints]:
    """Rows in order of `x`, in up to `most` equal parts of at least `size`."""
    return np.array_split(np.argsort(x), min(max(len(x) // size, 1), most))


def along(x: Floats, parts: list[Ints], y: Floats, summary: Summary) -> Floats:
    """At every `x`, the summary of `y` there: straight lines between the parts' own."""
    return np.interp(x, [x[part].mean() for part in parts], [summary(y[part]) for part in parts])


def median(values: Floats) -> float:
    return float(np.median(values))


def mean(values: Floats) -> float:
    return float(values.mean())


def spread(values: Floats) -> float:
    """The SD about zero, with outliers pulled in."""
    limit = OUTLYING_SDS * MAD_TO_SD * median(np.abs(values)) or np.inf
    return max(float(np.sqrt(np.mean(values.clip(-limit, limit) ** 2) / VARIANCE_KEPT)), LEAST_SPREAD)


def normal_scores(values: Floats) -> Floats:
    """What a normal sample would have at each value's rank."""
    from scipy.special import ndtri  # slow to import, and few pages need it

    return np.asarray(ndtri((pd.Series(values).rank().to_numpy() - 0.5) / len(values)))


def calmer_spread(values: Floats) -> float:
    """That of the calmer side of zero, for values of which most may be real effects."""
    return min(spread(side) for side in (values[values >= 0], values[values <= 0]) if len(side))


def calmer_tail(values: Floats) -> float:
    """The SD of a normal with tails as heavy as the calmer side of zero has.

    Noise widens both sides. Real effects among genes of like dropout mostly widen one.
    """
    sides = (values[values > 0], values[values < 0])
    return float((min((side**6).sum() / max(len(side), 1) for side in sides) / NORMAL_SIXTH_MOMENT) ** (1 / 6))
