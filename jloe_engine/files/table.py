"""A table in a text file or workbook: its separator, its header below any titles, and its cells."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from jloe_engine.arrays import Floats
from jloe_engine.errors import InputError, listing
from jloe_engine.files import limits
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import NumberParser, is_fraction, is_missing, is_number
from jloe_engine.files.sources import Source
from jloe_engine.files.workbook import sheet_as_text
from jloe_engine.progress import Progress, quietly

# In order of trust: commas and spaces also occur inside cells.
SEPARATORS = ("\t", ";", ",", "|", " ")
HEAD_LINES, HEAD_CHARACTERS, LONGEST_LINE = 300, 1 << 17, 1 << 25
CHUNK_CELLS = 1 << 19
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_LABEL = re.compile(r'"([\w .()/+-]*)"')


__all__ = ["Body", "OneColumnError", "Table", "open_table", "word"]


class OneColumnError(InputError):
    """A file's lines have no separator. `lists_names` if each could be a gene's name."""

    def __init__(self, message: str, lists_names: bool = False) -> None:
        super().__init__(message)
        self.lists_names = lists_names


def _tidy(cell: str) -> str:
    # The apostrophe is how spreadsheets, and our own exports, keep text from being taken for a formula.
    text = cell.strip().strip("\ufeff\u200b")
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


@dataclass(frozen=True)
class Body:
    labels: list[list[str]]  # one list for each label column
    values: Floats  # rows by number columns
    lines: list[int]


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

    def _lines(self, progress: Progress = quietly) -> Iterator[tuple[int, str]]:
        """The lines below the header, without their ends."""
        with self.source.text() as text:
            number = characters = 0
            # Not `readlines`, whose small reads would each wait for the GIL while numbers are being parsed.
            while block := text.read(1 << 20) + text.readline():
                batch = block.removesuffix("\n").split("\n")
                characters += len(block)
                limits.check_size(self.name, characters)
                progress(min(characters / max(self.source.size, 1), 1), f"Reading {self.name}")
                yield from islice(enumerate(batch, number + 1), max(self.header_line - number, 0), None)
                number += len(batch)

    def _cells(self, number: int, line: str, rest: Iterator[tuple[int, str]], needed: int) -> list[str] | None:
        """A row's cells, or None for an empty row. A quoted cell may run on into the lines that follow."""
        cells = _split(f"{line}\n", self.separator, (f"{text}\n" for _, text in rest), f"{self.name}, line {number}")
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
        lines = self._lines()
        for number, line in lines:
            if cells := self._cells(number, line, lines, needed=1):
                yield number, [_tidy(cell) for cell in cells]

    def read(
        self, labels: Sequence[int], numbers: Sequence[int], *, counts: bool = False, progress: Progress = quietly
    ) -> Body:
        """Some columns as text and others as numbers, a chunk at a time."""
        width = len(numbers)
        row_length = max(sum(len(cell) + 1 for cell in row) for row in self.sample)
        limits.check_values(self.name, 0.8 * width * self.source.size / (row_length + 2 * len(self.header)))
        texts: list[list[str]] = [[] for _ in labels]
        line_numbers: list[int] = []
        seen: dict[str, str] = {}  # one string for each label, however often a long table repeats it

        def place(cell: int) -> str:
            row, column = divmod(cell, width)
            return f"{self.name}, line {line_numbers[row]} ({texts[0][row]}), column {self.header[numbers[column]]}"

        def chunks() -> Iterator[str]:
            pending: list[str] = []
            for number, cells, number_cells in self._split_rows(labels, numbers, progress):
                line_numbers.append(number)
                pending.append(number_cells)
                for names, column in zip(texts, labels, strict=True):
                    cell = cells[column]
                    names.append(seen[cell] if cell in seen else seen.setdefault(cell, _tidy(cell)))
                if len(pending) * width >= CHUNK_CELLS:
                    limits.check_values(self.name, len(line_numbers) * width)
                    yield "\t".join(pending)
                    pending.clear()
            limits.check_values(self.name, len(line_numbers) * width)
            if pending:
                yield "\t".join(pending)

        return Body(texts, NumberParser(counts).parse(chunks(), place).reshape(-1, width), line_numbers)

    def _split_rows(
        self, labels: Sequence[int], numbers: Sequence[int], progress: Progress
    ) -> Iterator[tuple[int, list[str], str]]:
        """Each row's line number, its cells as far as the labels, and its numbers with tabs between them."""
        first, separator, needed = numbers[0], self.separator, max(*labels, *numbers) + 1
        # Where labels lead and numbers fill the rest of a line, the numbers are never split in Python.
        trailing = max(labels) < first and len(numbers) == len(self.header) - first and separator != " "
        lines = self._lines(progress)
        for number, line in lines:
            if quoted := _QUOTED_LABEL.match(line) if trailing else None:
                line = quoted[1] + line[quoted.end() :]
            cells: list[str] | None
            plain = '"' not in line and (separator == "\t" or "\t" not in line)
            if trailing and plain and line.count(separator) == needed - 1:
                cells = line.split(separator, first)
                if cells[labels[0]].strip() or line.replace(separator, "").strip():
                    yield number, cells, cells[first].replace(separator, "\t")
            elif cells := self._cells(number, line, lines, needed):
                yield number, cells, "\t".join([cells[column].replace("\t", " ") for column in numbers])

    def require_distinct(self, names: Sequence[str], what: str) -> None:
        if repeats := [name for name, times in Counter(names).items() if times > 1]:
            raise InputError(f"{self.name} has two {what} with one name: {listing(repeats)}. Rename one of each.")


def _split(line: str, separator: str, rest: Iterator[str], place: str) -> list[str]:
    if '"' not in line:
        return line.split() if separator == " " else line.rstrip("\n").split(separator)
    lines = chain([line.strip() if separator == " " else line], rest)
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise InputError(f"{place} opens a quotation mark that never closes.") from None


def _separator(name: str, lines: list[str]) -> str:
    """The most trusted separator that most rows hold."""
    rows = [_QUOTED.sub("q", line).strip(" \n") for line in lines if line.strip() and line[0] != "#"][-40:]
    holding = {separator: sum(separator in row for row in rows) for separator in SEPARATORS}
    most = max(holding.values())
    if not most:
        names = len(rows) > 1 and all(re.fullmatch(r"\d*[A-Za-z][\w.@-]{0,30}", row) for row in rows)
        raise OneColumnError(f"{name} has no table: it needs a header and rows, with at least two columns.", names)
    common = [separator for separator in SEPARATORS if 2 * holding[separator] >= most]
    # Semicolons also join lists within a cell, and then their number differs from row to row.
    if common[:2] == [";", ","] and _is_even(rows, ",") and not _is_even(rows, ";"):
        return ","
    return common[0]


def _is_even(rows: list[str], separator: str) -> bool:
    widths = Counter(row.rstrip(separator).count(separator) for row in rows)
    return widths.most_common(1)[0][1] >= 0.8 * len(rows)


def _extent(cells: list[str]) -> int:
    return next((column + 1 for column in range(len(cells) - 1, -1, -1) if cells[column]), 0)


def _header_row(rows: list[list[str]], hints: Sequence[Collection[str]]) -> int:
    filled = [len(row) - row.count("") for row in rows]
    widest = sorted(filled)[len(filled) * 3 // 4]
    for hint in hints:
        for index, row in enumerate(rows[:40]):
            if filled[index] > 1 and any(word(cell) in hint for cell in row[:12]):
                return index
    index = next(index for index, cells in enumerate(filled) if cells >= widest - 1)
    numeric = [any(is_number(cell) or (cell and is_missing(cell)) for cell in row[1:40]) for row in rows[:41]]
    # A title can be as wide as the header. The header is then the last full row of words above the numbers.
    if True in numeric[index:]:
        full = range(index + 1, numeric.index(True, index))
        index = max((later for later in full if filled[later] >= max(widest - 1, filled[index])), default=index)
    return index


def open_table(source: Source, hints: Sequence[Collection[str]], sheet: str | None = None) -> Table:
    """`hints` are sets of words that mark a header row, surest first."""
    if source.is_workbook:
        source = sheet_as_text(source, sheet)
    head: list[str] = []
    with source.text() as text:
        size = 0
        while len(head) < HEAD_LINES and (size < HEAD_CHARACTERS or len(head) < 8):
            head.append(text.readline(LONGEST_LINE))
            size += len(head[-1])
            if len(head[-1]) == LONGEST_LINE:
                raise InputError(f"{source.name} has a line of over {LONGEST_LINE:,} characters.")
    if not "".join(head).strip():
        raise InputError(f"{source.name} is empty.")
    separator = _separator(source.name, head)
    lines = enumerate(head, 1)
    numbers, rows = [], []
    for number, line in lines:
        cells = _split(line, separator, (text for _, text in lines), f"{source.name}, line {number}")
        if "".join(cells).strip():
            numbers.append(number + sum(cell.count("\n") for cell in cells))
            rows.append([_tidy(cell) for cell in cells])
    index = _header_row(rows, hints) if rows else 0
    if index >= len(rows) - 1:
        raise InputError(f"{source.name} has a header but no rows, or rows but no header.")
    header, sample = rows[index], rows[index + 1 :]
    extents = sorted(map(_extent, sample))
    named_corner = any(word(header[0]) in hint for hint in hints[:1]) and not is_number(sample[0][0])
    if (
        header[0]
        and extents[len(extents) // 2] == _extent(header) + 1
        and not (named_corner or is_fraction(sample[0][0]))
    ):
        header = ["", *header]  # R writes no corner cell
    width = max(_extent(header), *(_extent(title) for title in rows[:index]), 1)
    width = width if extents[-1] > _extent(header) else _extent(header)
    header, *sample = ((row + [""] * width)[:width] for row in (header, *sample))
    return Table(source, separator, rows[:index], header, numbers[index], sample)
