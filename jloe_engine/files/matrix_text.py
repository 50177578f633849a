"""The rows of a large matrix as text. Formatting each number in Python would take longer than all the analyses."""

import csv
import io
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import orjson
import pandas as pd

from jloe_engine.arrays import Floats, blocks


def exact_rows(labels: tuple[str, ...], values: Floats) -> Iterator[bytes]:
    """Each number with the digits that give it back."""
    for label, row in zip(_quoted(labels), np.ascontiguousarray(values, dtype=np.float64), strict=True):
        cells = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
        yield b"%s\t%s\n" % (label.encode(), cells.replace(b",", b"\t").replace(b"null", b""))


def fixed_rows(labels: tuple[str, ...], values: Floats, decimals: int) -> Iterator[bytes]:
    """Each number is looked up in parts: its whole part, then its decimals three at a time.

    >>> b"".join(fixed_rows(("MYC",), np.array([[-0.25, np.nan, 1234.5, -1e-9]]), 3)).decode().split("\\t")
    ['MYC', '-0.250', '', '1234.500', '0.000\\n']
    """
    starts, thirds = _label_words(labels), _words([*(f"{number:03d}" for number in range(1000)), ""])[:, 0]
    for part in blocks(*values.shape):
        units = np.rint(values[part] * 10.0**decimals)
        whole = np.trunc(units / 10.0**decimals)
        # The half keeps the sign of a number between -1 and 0.
        codes, wholes = pd.factorize((whole + np.where(units < 0, -0.5, 0.5)).ravel())
        heads = _words([*(f"\t{np.trunc(number):.0f}." for number in wholes.tolist()), "\t"])
        cells = np.empty((len(codes), heads.shape[1] + decimals // 3), dtype=np.uint32)
        cells[:, : heads.shape[1]] = heads.take(codes, axis=0)
        rest = np.abs(np.nan_to_num(units - whole * 10.0**decimals, copy=False)).astype(np.int32).ravel()
        for place in range(-1, -1 - decimals // 3, -1):
            rest, digits = rest // 1000, rest % 1000
            cells[:, place] = thirds.take(np.where(codes < 0, 1000, digits))
        ends = np.broadcast_to(_words(["\n"]), (len(units), 1))
        lines = np.hstack([starts[part], cells.reshape(len(units), -1), ends])
        yield lines.tobytes().translate(None, b"\0")


def _words(texts: list[str]) -> np.ndarray:
    """A row of four-byte words for each text, padded with zero bytes."""
    encoded = np.array([text.encode() for text in texts], dtype=bytes)
    return encoded.astype(f"S{-(-encoded.itemsize // 4) * 4}").view(np.uint32).reshape(len(texts), -1)


@lru_cache(maxsize=1)  # every matrix of a run has the same genes
def _label_words(labels: tuple[str, ...]) -> np.ndarray:
    return _words(_quoted(labels))


def _quoted(labels: tuple[str, ...]) -> list[str]:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\r\n\0").writerows([label] for label in labels)
    return text.getvalue().split("\r\n\0")[:-1]
