"""A table to type in. `assets/editor.js` draws it, and keeps what was typed in the option `edits` until it is saved."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import orjson
import pandas as pd
from dash import html

from dashboard.components.columns import column_named
from dashboard.components.links import data
from dashboard.view import View


def editor(
    table: pd.DataFrame,
    editable: Collection[str],
    titles: Mapping[str, str] | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> html.Div:
    """`table` is as it was before any edit, with its rows' names as the index. `choices` are suggestions."""
    columns, cells = [], []
    for key, values in table.items():
        name, kind = str(key), values.dtype.kind
        if name in editable:
            style, shown = "tick" if kind == "b" else "text", values.tolist()
        else:
            style, shown = "number" if kind in "fiu" else "fixed", [_as_text(cell) for cell in values.tolist()]
        usual = column_named(name)
        described = {"key": name, "title": (titles or {}).get(name, usual.title), "hint": usual.explanation}
        columns.append(described | {"style": style, "choices": list((choices or {}).get(name, ()))})
        cells.append(shown)
    rows = list(zip(map(str, table.index), *cells, strict=True))
    content = {"title": str(table.index.name or "").capitalize(), "columns": columns, "rows": rows}
    return html.Div(className="editor", **data(editor=orjson.dumps(content).decode()))


def _as_text(cell: Any) -> str:
    if pd.isna(cell) or isinstance(cell, bool):
        return "yes" if cell is True else ""
    if isinstance(cell, int | float):
        return f"{cell:,.0f}" if isinstance(cell, int) or abs(cell) >= 100 else f"{cell:.2f}"
    return str(cell)


def edits(view: View, column: str) -> dict[str, Any]:
    """What the user typed or ticked in one column of the page's table, by row."""
    rows = view.structured("edits", {})
    return {row: cells[column] for row, cells in rows.items() if isinstance(cells, dict) and column in cells}
