"""A table in a text file or workbook: its header, its first rows, and its cells as text or numbers."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any, TextIO

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import InputError
from jloe_engine.files import limits
from jloe_engine.files.dialect import extent, find_separator, header_row, lacks_corner, split, tidy
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import LARGEST, MISSING, NumberParser, decimal_mark, is_missing, is_number
from jloe_engine.files.sources import Source, explained
from jloe_engine.files.workbook import sheet_as_text
from jloe_engine.progress import Progress, quietly
from jloe_engine.words import listing

HEAD_LINES, HEAD_CHARACTERS = 300, 1 << 17
CHUNK_CELLS, WIDE = 1 << 22, 2000
_QUOTED_LABEL = re.compile(r'"([\w .()/+-]*)"')


@dataclass(frozen=True)
class Body:
    labels: list[list[str]]  # one list for each label column
    values: Floats  # rows by number columns
    lines: list[int]


@dataclass
class _Outline:
    labels: list[list[str]]
    lines: list[int] = field(default_factory=list)
    empty: list[int] = field(default_factory=list)  # rows that hold nothing, counted from the header
    has_quotes: bool = False


@dataclass(frozen=True)
class Table:
    source: Source
    separator: str
    titles: list[list[str]]  # the rows above the header
    header: list[str]
    header_line: int
    sample: list[list[str]]  # the first rows, as wide as the header

    @property
    def name(self) -> str:
        return self.source.name

    def column(self, words: Sequence[str]) -> int | None:
        """The column headed by the first of `words` that any is."""
        # Columns that are found by name come early, and a matrix can have tens of thousands.
        header = [word(cell) for cell in self.header[:200]]
        found = next((wanted for wanted in words if wanted in header), None)
        if found is not None and header.count(found) > 1:
            raise InputError(f"{self.name} has two columns called {self.header[header.index(found)]}.")
        return None if found is None else header.index(found)

    def filled(self, column: int) -> list[str]:
        """The column's first cells that hold anything."""
        return [row[column] for row in self.sample if not is_missing(row[column])]

    def is_text(self, column: int) -> bool:
        cells = self.filled(column)
        return bool(cells) and not any(map(is_number, cells))

    @contextmanager
    def _body(self) -> Iterator[TextIO]:
        """The text below the header."""
        with self.source.text() as text:
            for _ in range(self.header_line):
                text.readline()
            yield text

    def _cells(self, number: int, line: str, rest: Iterator[tuple[int, str]], needed: int) -> list[str] | None:
        """A row's cells, or None for an empty row. A quoted cell may run on into the lines that follow."""
        if "\0" in line:
            raise InputError(f"{self.name} is damaged at line {number}. Copy or save it again.")
        cells = split(line, self.separator, (text for _, text in rest), f"{self.name}, line {number}")
        if not "".join(cells).strip():
            return None
        if len(cells) < needed or "".join(cells[len(self.header) :]).strip():
            raise InputError(
                f"{self.name}, line {number} ('{cells[0][:40]}') has {len(cells)} cells, and the header has "
                f"{len(self.header)}. Mend or remove that line; if it is the last, the file may be cut short."
            )
        return cells + [""] * (len(self.header) - len(cells))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line number and its cells as text."""
        limits.check_cells(self.name, self.source.lines * len(self.header))
        tidied = cache(tidy)
        with self._body() as text:
            lines = enumerate(text, self.header_line + 1)
            for number, line in lines:
                if cells := self._cells(number, line, lines, needed=1):
                    yield number, list(map(tidied, cells))

    def read(
        self, labels: Sequence[int], numbers: Sequence[int], *, counts: bool = False, progress: Progress = quietly
    ) -> Body:
        """Some columns as text and others as numbers. With `counts`, 1,234 is over a thousand."""
        limits.check_values(self.name, (self.source.lines - self.header_line) * len(numbers))
        limits.check_rows(self.name, self.source.lines)
        progress(0, f"Reading {self.name}")
        outline, used = self._outline(labels, numbers), sorted(set(numbers))
        with explained(self.name):
            values = np.empty((len(outline.lines), len(used)))
        mark = decimal_mark(islice((row[column] for row in self.sample for column in used), 5000), counts)

        def fill(blocks: Iterator[Floats]) -> None:
            done = 0
            for block in blocks:
                values[done : done + len(block)] = block
                done += len(block)
                progress(done / len(values), f"Reading {self.name}")

        try:
            fill(self._plain_numbers(outline, used, mark) if values.size else iter(()))
        except _UnusualCellError:
            fill(self._any_numbers(outline, used, NumberParser(counts and mark != ",", mark)))
        return Body(
            outline.labels,
            values if used == list(numbers) else values.take(np.searchsorted(used, numbers), axis=1),
            outline.lines,
        )

    def _outline(self, labels: Sequence[int], numbers: Sequence[int]) -> _Outline:
        """The rows' names and widths. `read_csv` would pad a row that is cut short, and cut one that is too long."""
        outline, tidied = _Outline([[] for _ in labels]), cache(tidy)
        columns = list(zip((names.append for names in outline.labels), labels, strict=True))
        separator, first, lead, needed = self.separator, labels[0], max(labels) + 1, max([*labels, *numbers]) + 1
        gaps = len(self.header) - 1 if separator != " " else -1
        with self._body() as text:
            lines = enumerate(text, self.header_line + 1)
            for record, (number, line) in enumerate(lines):
                if line[0] == '"' and (quoted := _QUOTED_LABEL.match(line)):
                    line = quoted[1] + line[quoted.end() :]
                cells: list[str] | None = line.split(separator, lead)
                plain = line.count(separator) == gaps and '"' not in line and "\0" not in line
                if not (plain and cells and cells[first].strip()):
                    outline.has_quotes |= '"' in line
                    cells = self._cells(number, line, lines, needed)
                if cells is None:
                    outline.empty.append(record)
                    continue
                outline.lines.append(number)
                for append, column in columns:
                    append(tidied(cells[column]))
        return outline

    def _chunks(self, outline: _Outline, columns: list[int], cells: int, **how: Any) -> Iterator[np.ndarray]:
        with self._body() as text:
            rows = 0
            for chunk in pd.read_csv(
                text,
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                usecols=columns,
                skiprows=outline.empty,
                skipinitialspace=outline.has_quotes,  # it slows the parser by a fifth
                low_memory=len(self.header) < WIDE,  # its small pieces suit the cache, but each costs time a column
                chunksize=max(cells // len(self.header), 1),
                **how,
            ):
                if (rows := rows + len(chunk)) <= len(outline.lines):
                    yield chunk.to_numpy()
        if rows != len(outline.lines):
            raise pd.errors.ParserError

    def _plain_numbers(self, outline: _Outline, columns: list[int], mark: str) -> Iterator[Floats]:
        # pandas would take a column of True and False for numbers.
        if not {"true", "false"}.isdisjoint(row[column].lower() for row in self.sample[:2] for column in columns):
            raise _UnusualCellError
        how = {"dtype": np.float64, "decimal": mark or ".", "na_values": [*MISSING, " nan"], "keep_default_na": False}
        try:
            for block in self._chunks(outline, columns, CHUNK_CELLS, **how):
                if max(np.fmax.reduce(block, None), -np.fmin.reduce(block, None)) > LARGEST:
                    raise _UnusualCellError
                yield block
        except ValueError:
            raise _UnusualCellError from None

    def _any_numbers(self, outline: _Outline, columns: list[int], parser: NumberParser) -> Iterator[Floats]:
        """The slow way, which reads a typographic minus or thousands separators, and says where a fault is."""
        done = 0

        def place(cell: int) -> str:
            row, column = divmod(done + cell, len(columns))
            label, name = outline.labels[0][row], self.header[columns[column]]
            return f"{self.name}, line {outline.lines[row]} ({label}), column {name}"

        try:
            for block in self._chunks(outline, columns, CHUNK_CELLS // 4, dtype=object, na_filter=False):
                yield parser.parse(block.ravel(), place).reshape(block.shape)
                done += block.size
        except (pd.errors.ParserError, pd.errors.EmptyDataError):
            raise InputError(
                f"{self.name} has a quotation mark that never closes, or rows that run together."
            ) from None

    def require_distinct(self, names: Sequence[str], what: str) -> None:
        if repeats := [name for name, times in Counter(names).items() if times > 1]:
            raise InputError(f"{self.name} has two {what} with one name: {listing(repeats)}. Rename one of each.")


class _UnusualCellError(Exception):
    pass


def open_table(source: Source, hints: Sequence[Collection[str]], sheet: str | None = None) -> Table:
    """`hints` are sets of words that mark a header row, surest first."""
    if source.is_workbook:
        source = sheet_as_text(source, sheet)
    head: list[str] = []
    with source.text() as text:
        size = 0
        while len(head) < HEAD_LINES and (size < HEAD_CHARACTERS or len(head) < 8):
            head.append(text.readline())
            size += len(head[-1])
    if not "".join(head).strip():
        raise InputError(f"{source.name} is empty.")
    separator = find_separator(source.name, head)
    limits.check_columns(source.name, max(line.count(separator) for line in head))
    lines = enumerate(head, 1)
    numbers, rows = [], []
    for number, line in lines:
        cells = split(line, separator, (text for _, text in lines), f"{source.name}, line {number}")
        if (joined := "".join(cells)).strip():
            numbers.append(number + joined.count("\n"))
            rows.append(list(map(str.strip, cells)))
    index = header_row(rows, hints) if rows else 0
    if index >= len(rows) - 1:
        raise InputError(f"{source.name} has a header but no rows, or rows but no header.")
    header, sample = list(map(tidy, rows[index])), rows[index + 1 :]
    if lacks_corner(header, sample, hints[0] if hints else ()):
        header = ["", *header]
    width = max(extent(header), *(extent(title) for title in rows[:index]), 1)
    width = width if max(map(extent, sample)) > extent(header) else extent(header)
    header, *sample = ((row + [""] * width)[:width] for row in (header, *sample))
    return Table(source, separator, rows[:index], header, numbers[index], sample)
