"""A table to type in. `assets/editor.js` draws it, and keeps what was typed in the option `edits` until it is saved."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import orjson
import pandas as pd
from dash import html

from dashboard.components.columns import column_named
from dashboard.components.links import data
from dashboard.view import View
from jloe_engine.number_forms import FORMS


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
        usual = column_named(name)
        if name in editable:
            style, shown = "tick" if kind == "b" else "text", values.tolist()
        elif kind in "fiu":
            form = FORMS[usual.form if kind == "f" else "whole"]
            style, shown = "number", [form(cell) if cell == cell else "" for cell in values.tolist()]
        else:
            style, shown = "fixed", (values.map({True: "yes", False: ""}) if kind == "b" else values).tolist()
        described = {"key": name, "title": (titles or {}).get(name, usual.title), "hint": usual.explanation}
        columns.append(described | {"style": style, "choices": list((choices or {}).get(name, ()))})
        cells.append(shown)
    rows = list(zip(map(str, table.index), *cells, strict=True))
    content = {"title": str(table.index.name or "").capitalize(), "columns": columns, "rows": rows}
    return html.Div(className="editor", **data(editor=orjson.dumps(content).decode()))


def edits(view: View, column: str) -> dict[str, Any]:
    """What the user typed or ticked in one column of the page's table, by row."""
    rows = view.structured("edits", {})
    return {row: cells[column] for row, cells in rows.items() if isinstance(cells, dict) and column in cells}
