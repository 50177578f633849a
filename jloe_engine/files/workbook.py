"""A workbook's sheet as tab-separated text, so that it is read like any other table."""

import csv
import io
from datetime import date
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files.sources import Source
from jloe_engine.words import listing


def sheet_as_text(source: Source, sheet: str | None = None) -> Source:
    try:
        with source.open() as stream:
            book = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"{source.name} is not a workbook that can be read ({error}).") from None
    cells = {name: found.height * found.width for name, found in sheets.items()}
    # A cover or a page of notes is far smaller than the table.
    tables = [name for name, size in cells.items() if size * 10 > max(cells.values())]
    tables = [name for name in tables if min(sheets[name].height, sheets[name].width) > 1] or tables
    if not tables:
        raise InputError(f"{source.name} is empty.")
    if sheet not in sheets and (sheet or len(tables) > 1):
        raise ChoiceError(f"{source.name} has tables on the sheets {listing(tables)}. Choose one.", "sheet", tables)
    text = io.StringIO()
    rows = sheets[sheet or tables[0]].to_python(skip_empty_area=False)
    csv.writer(text, delimiter="\t").writerows(map(_shown, row) for row in rows)
    content = text.getvalue().encode()
    return Source(source.name, len(content), partial(io.BytesIO, content), bundled=source.bundled)


def _shown(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)  # the line 921 is not "921.0"
    return f"{cell:%Y-%m-%d}" if isinstance(cell, date) else cell
