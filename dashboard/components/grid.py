"""Tables on screen. They are searched, sorted and worded here, so that a download holds what the page shows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dashboard.address import table_options
from dashboard.cards import Rows
from dashboard.components.columns import Column, column_named
from dashboard.view import View
from jloe_engine.arrays import Bools
from jloe_engine.files.writing import flat
from jloe_engine.number_forms import FORMS
from jloe_engine.words import counted

# A cell of these columns is a link that sets the option of the same name, on this page.
_LINKED_PAGES = {"gene": "gene", "complex": "complexes"}
_LEAST_FITTED = 1.5  # narrower columns keep their width


def as_shown(view: View, card: str, rows: Rows) -> Rows:
    """The rows that pass the card's search, in the order of its sorting."""
    search, order = map(view.option, table_options(card))
    if not search and not order:
        return rows
    visible = _visible(rows)
    kept = visible[_holding(visible, search)]
    names = list(map(str, kept.columns))
    if (name := order.removeprefix("-")) in names:
        column = kept.iloc[:, names.index(name)]
        keys = column if _is_number(column) else column.astype("str").str.casefold().where(column != "")
        kept = kept.loc[keys.sort_values(ascending=name == order, kind="stable").index]
    return replace(rows, table=rows.table.iloc[kept.index])


def _visible(rows: Rows) -> pd.DataFrame:
    return flat(rows.table).drop(columns=list(rows.hidden), errors="ignore")


def _is_number(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "fiub"


def _holding(table: pd.DataFrame, search: str) -> Bools:
    """Which rows have every word of `search` somewhere in their text."""
    if not (words := search.casefold().split()):
        return np.ones(len(table), dtype=bool)
    texts = [_cells(column, "") for _, column in table.items() if not _is_number(column)]
    lines = (" ".join(cells).casefold() for cells in zip([""] * len(table), *texts, strict=True))
    return np.array([all(word in line for word in words) for line in lines], dtype=bool)


def _cells(column: "pd.Series[Any]", form: str) -> list[str]:
    writers = {"f": FORMS.get(form), "i": FORMS["whole"], "u": FORMS["whole"], "b": lambda yes: "yes" if yes else ""}
    write = writers.get(column.dtype.kind) or str
    return ["" if gap else write(cell) for cell, gap in zip(column.tolist(), column.isna().tolist(), strict=True)]


def _width(column: Column, values: "pd.Series[Any]") -> float:
    """In widths of a column of numbers, which hold about ten letters."""
    if column.width <= _LEAST_FITTED or _is_number(values):
        return column.width
    letters = max(map(len, [*column.title.split(), *map(str, values.unique())]))
    return min(column.width, round(0.3 + letters / 10, 1))


def drawn(view: View, card: str, rows: Rows) -> dict[str, Any]:
    """What `assets/grid.js` draws."""
    whole, shown, columns = _visible(rows), _visible(as_shown(view, card, rows)), []
    search, order = table_options(card)
    for place, (key, values) in enumerate(shown.items()):
        name = str(key)
        column = column_named(name, rows.titles.get(name, ""))
        columns.append(
            {
                "name": name,
                "title": column.title,
                "explanation": column.explanation,
                "width": _width(column, whole.iloc[:, place]),
                "style": "number" if _is_number(values) else column.style,
                "page": _LINKED_PAGES.get(name),
                "sorted": {name: "ascending", f"-{name}": "descending"}.get(view.option(order)),
                "cells": _cells(values, column.form),
            }
        )
    total = len(rows.table)
    count = f"{len(shown):,} of {total:,}" if view.option(search).strip() else counted(total, "row")
    return {"columns": columns, "total": total, "count": count, "search": search, "sort": order}
