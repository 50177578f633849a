"""How a text file sets out its table: the separator, the quotes, and the header below any titles."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from jloe_engine.errors import InputError
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import is_fraction, is_missing, is_number

# In order of trust: commas and spaces also occur inside cells.
SEPARATORS = ("\t", ";", ",", "|", " ")
_QUOTED = re.compile(r'"[^"]*"')


class OneColumnError(InputError):
    """A file's lines have no separator. `lists_names` if each could be a gene's name."""

    def __init__(self, message: str, lists_names: bool = False) -> None:
        super().__init__(message)
        self.lists_names = lists_names


def tidy(cell: str) -> str:
    # The apostrophe is how spreadsheets, and our own exports, keep text from being taken for a formula.
    text = cell.strip().strip("\ufeff\u200b")
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


def split(line: str, separator: str, rest: Iterator[str], place: str) -> list[str]:
    if '"' not in line:
        return re.findall(r"[^ \t\n]+", line) if separator == " " else line.rstrip("\n").split(separator)
    lines = chain([line.replace("\t", " ").strip(" \n") if separator == " " else line], rest)
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise InputError(f"{place} opens a quotation mark that never closes.") from None


def find_separator(name: str, lines: list[str]) -> str:
    """The most trusted separator that most rows hold."""
    rows = [_QUOTED.sub("q", line).strip(" \n") for line in lines if line.strip(" \t\n,;") and line[0] != "#"][-40:]
    holding = {separator: sum(separator in row for row in rows) for separator in SEPARATORS}
    later = rows[len(rows) // 2 :]
    if not any(" " in row for row in later):
        holding[" "] = 0  # the words of a heading are no columns
    most = max(holding.values())
    if not most:
        names = len(rows) > 1 and all(re.fullmatch(r"\d*[A-Za-z][\w.@-]{0,30}", row) for row in later)
        raise OneColumnError(f"{name} has no table: it needs a header and rows, with at least two columns.", names)
    common = [separator for separator in SEPARATORS if 2 * holding[separator] >= most]
    # Semicolons also join lists within a cell, and then their number differs from row to row.
    if common[:2] == [";", ","] and _is_even(rows, ",") and not _is_even(rows, ";"):
        return ","
    return common[0]


def _is_even(rows: list[str], separator: str) -> bool:
    widths = Counter(row.rstrip(separator).count(separator) for row in rows)
    return widths.most_common(1)[0][1] >= 0.8 * len(rows)


def extent(cells: list[str]) -> int:
    return next((column + 1 for column in range(len(cells) - 1, -1, -1) if cells[column]), 0)


def header_row(rows: list[list[str]], hints: Sequence[Collection[str]]) -> int:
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


def lacks_corner(header: list[str], rows: list[list[str]], corner_names: Collection[str]) -> bool:
    """R writes a name before each row, and no header cell for those names."""
    if not header[0] or sorted(map(extent, rows))[len(rows) // 2] != extent(header) + 1 or is_fraction(rows[0][0]):
        return False
    repeated = all(row[:1] == row[1:2] for row in rows[:5])
    return word(header[0]) not in corner_names or is_number(rows[0][0]) or repeated
