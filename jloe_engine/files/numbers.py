"""Numbers as people and programs write them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import InputError

MISSING = ("", "NA", "NaN", "nan", "-nan", "N/A", "#N/A", "#NA", "#NV", "<NA>", "NULL", "None", "-", ".")
LARGEST = 1e100  # beyond it, a number stands for infinity, and sums would overflow
_MISSING = {word.lower() for word in MISSING}
_PLAIN = re.compile(r"[+-]?(?:\d+(?P<mark>[.,])?\d*|(?P<first>[.,])\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[., '’\xa0\u202f])\d{3}(?:(?P=group)\d{3})*(?P<tail>[.,]\d+)?")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def _plain(cell: str, counts: bool = False) -> str:
    """Without padding, thousands separators or a typographic minus."""
    text = cell.strip().removeprefix("'").replace("−", "-").replace("–", "-")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if match := _GROUPED.fullmatch(text):
        group = match["group"]
        # On its own, 1,234 is a count of over a thousand but a score of just over one.
        certain = match["tail"] or group not in ".," or text.count(group) > 1 or (counts and group == ",")
        if certain and not (match["tail"] or "").startswith(group):
            return text.replace(group, "")
    return text


def is_number(cell: str) -> bool:
    return _PLAIN.fullmatch(_plain(cell)) is not None


def as_number(cell: str) -> float:
    """NaN for anything else. For a first look: it holds no file to one decimal mark."""
    text = _plain(cell)
    return min(max(float(text.replace(",", ".")), -LARGEST), LARGEST) if _PLAIN.fullmatch(text) else np.nan


def is_fraction(cell: str) -> bool:
    """A number that can't be a name, as the line 921 can."""
    return is_number(cell) and not cell.isdigit()


def decimal_mark(cells: Iterable[str], counts: bool = False) -> str:
    """The mark of the first number that has one; empty if none has."""
    matches = (_PLAIN.fullmatch(_plain(cell, counts)) for cell in cells if "." in cell or "," in cell)
    return next(filter(None, (match["mark"] or match["first"] for match in matches if match)), "")


@dataclass
class NumberParser:
    """Reads the cells that pandas refuses, or says which is at fault. It holds a file to one decimal mark."""

    counts: bool = False
    mark: str = ""

    def parse(self, cells: np.ndarray, place: Callable[[int], str]) -> Floats:
        """`place` says where the cell with a given index stands."""
        codes, distinct = pd.factorize(cells)
        numbers = np.full(len(distinct), np.nan)
        if self.mark == ".":
            numbers[:] = pd.to_numeric(distinct, errors="coerce")
        for code in np.flatnonzero(~(np.abs(numbers) <= LARGEST)):
            try:
                numbers[code] = self._one(distinct[code])
            except ValueError as fault:
                where = place(int(np.argmax(codes == code)))
                raise InputError(f"{where}: '{distinct[code].strip()[:40]}' {fault}") from None
        return numbers[codes]

    def _one(self, cell: str) -> float:
        if is_missing(cell):
            return np.nan
        text = _plain(cell, self.counts)
        match = _PLAIN.fullmatch(text)
        if not match or abs(value := float(text.replace(",", "."))) > LARGEST:
            raise ValueError("is not a finite number. Correct it, or leave the cell empty if it is missing.")
        mark = match["mark"] or match["first"]
        self.mark = self.mark or mark or ""
        if mark and mark != self.mark:
            raise ValueError(
                f"has '{mark}' where other numbers have the decimal mark '{self.mark}'. "
                "Save the file with one decimal mark and no thousands separators."
            )
        return value
