"""Numbers as people and programs write them."""

import csv
import io
import re
from collections.abc import Callable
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


def is_fraction(cell: str) -> bool:
    """A number that can't be a name, as the line 921 can."""
    return is_number(cell) and not cell.isdigit()


@dataclass
class NumberParser:
    """Parses a file's cells chunk by chunk, holding the file to one decimal mark."""

    counts: bool = False
    mark: str = ""

    def parse(self, cells: str, place: Callable[[int], str]) -> Floats:
        """`cells` has a cell a line; `place` says where the cell with a given index stands."""
        marks = "".join(mark for mark in ".," if mark in cells)
        if len(set(marks + self.mark)) < 2 and not (self.counts and marks == ","):
            values = _in_bulk(cells.replace(",", ".") if marks == "," else cells)
            if values is not None:
                self.mark = self.mark or marks
                return values
        codes, distinct = pd.factorize(np.array(cells.split("\n"), dtype=object))
        numbers = np.empty(len(distinct))
        for code, cell in enumerate(distinct):
            try:
                numbers[code] = self._one(cell)
            except ValueError as fault:
                raise InputError(f"{place(int(np.argmax(codes == code)))}: '{cell.strip()[:40]}' {fault}") from None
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


def _in_bulk(cells: str) -> Floats | None:
    """One long column parses equally fast for wide and tall tables. None if any cell is unusual."""
    try:
        # The leading 0 stops pandas from taking a column of words such as True for numbers.
        column = pd.read_csv(
            io.BytesIO(f"0\n{cells}\n".encode()),
            header=None,
            dtype=np.float64,
            na_values=list(MISSING),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            quoting=csv.QUOTE_NONE,
            low_memory=False,
        )
    except ValueError:
        return None
    values: Floats = column.to_numpy()[1:, 0]
    return None if (np.abs(values) > LARGEST).any() or "\0" in cells else values
