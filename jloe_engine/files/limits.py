"""The largest inputs that are read."""

from jloe_engine.errors import InputError

MAX_BYTES = 4 * 10**9  # a file, unpacked
MAX_VALUES = 400_000_000  # a dataset
MAX_FILES = 20_000
MAX_ROWS, MAX_COLUMNS = 50_000_000, 250_000
MAX_CELLS = 20_000_000  # a table that is read as text, such as a sample table
LONGEST_LINE = 16 << 20  # bytes


def check_size(name: str, size: float) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES / 1e9:g} GB, unpacked. Split it by tissue.")


def check_values(name: str, values: float) -> None:
    _check(name, values, MAX_VALUES, "values", "Split it by tissue.")


def check_files(name: str, files: int) -> None:
    _check(name, files, MAX_FILES, "files", "Import them in parts.")


def check_line(name: str, length: int) -> None:
    if length >= LONGEST_LINE:
        raise InputError(f"{name} has a line of over {LONGEST_LINE:,} characters, so it is not a table.")


def check_rows(name: str, rows: int) -> None:
    _check(name, rows, MAX_ROWS, "rows")


def check_columns(name: str, columns: int) -> None:
    _check(name, columns, MAX_COLUMNS, "columns")


def check_cells(name: str, cells: int) -> None:
    _check(name, cells, MAX_CELLS, "cells of text")


def _check(name: str, number: float, limit: int, what: str, remedy: str = "Split it.") -> None:
    if number > limit:
        raise InputError(f"{name} holds more than the limit of {limit:,} {what}. {remedy}")
