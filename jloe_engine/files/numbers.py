"""Numbers as people and programs write them."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import InputError

Bulk = tuple[str, Floats | None]  # the decimal marks that occur, and the numbers unless a cell is unusual
THREADS = 3  # more would wait for the one that splits the lines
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


@dataclass
class NumberParser:
    """Parses a file's cells chunk by chunk, holding the file to one decimal mark."""

    counts: bool = False
    mark: str = ""

    def parse(self, chunks: Iterable[str], place: Callable[[int], str]) -> Floats:
        """A chunk has tabs between its cells; `place` says where the cell with a given index stands."""
        parsed = bytearray()  # it grows in place, where joining arrays would hold them twice
        for cells, (marks, values) in _parsed_ahead(chunks):
            if values is None or len(set(marks + self.mark)) > 1 or (self.counts and marks == ","):
                values = self._one_by_one(cells, len(parsed) // np.float64().itemsize, place)
            else:
                self.mark = self.mark or marks
            parsed += values.data
        return np.frombuffer(parsed)

    def _one_by_one(self, cells: str, first: int, place: Callable[[int], str]) -> Floats:
        codes, distinct = pd.factorize(np.array(cells.split("\t"), dtype=object))
        numbers = np.empty(len(distinct))
        for code, cell in enumerate(distinct):
            try:
                numbers[code] = self._one(cell)
            except ValueError as fault:
                where = place(first + int(np.argmax(codes == code)))
                raise InputError(f"{where}: '{cell.strip()[:40]}' {fault}") from None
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


def _parsed_ahead(chunks: Iterable[str]) -> Iterator[tuple[str, Bulk]]:
    """Each chunk with its result, in order. pandas parses without the GIL, so threads use the other cores."""
    running: deque[tuple[str, Future[Bulk]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for chunk in chunks:
            running.append((chunk, pool.submit(_in_bulk, chunk)))
            if len(running) > THREADS:
                yield running[0][0], running.popleft()[1].result()
        yield from ((chunk, result.result()) for chunk, result in running)


def _in_bulk(cells: str) -> Bulk:
    """One long column parses equally fast for wide and tall tables."""
    marks = "".join(mark for mark in ".," if mark in cells)
    cells = cells.replace(",", ".") if marks == "," else cells
    try:
        # The leading 0 stops pandas from taking a column of words such as True for numbers.
        column = pd.read_csv(
            io.BytesIO(f"0\t{cells}\t".encode()),
            lineterminator="\t",
            header=None,
            dtype=np.float64,
            na_values=list(MISSING),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=" " in cells,  # it slows the parser by a fifth
            quoting=csv.QUOTE_NONE,
            low_memory=False,
        )
    except ValueError:
        return marks, None
    values: Floats = column.to_numpy()[1:, 0]
    return marks, None if (np.abs(values) > LARGEST).any() or "\0" in cells else values
