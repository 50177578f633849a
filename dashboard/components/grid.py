"""Tables on screen. Rows travel as arrays and columns go by number, so no name is ever parsed by the grid."""

from typing import Any

import dash_ag_grid
from dash import dcc, html

from dashboard.cards import Children, Rows
from dashboard.components.columns import column_named
from dashboard.components.links import data
from jloe_engine.files.writing import flat

ROW_PIXELS, HEADER_PIXELS, MOST_ROWS_SHOWN = 28, 48, 13
# A cell of these columns is a link that sets the option of the same name, on this page.
_LINKED_PAGES = {"gene": "gene", "complex": "complexes"}
_OPTIONS = {
    "theme": {"function": "jloeTheme(themeQuartz)"},
    "rowHeight": ROW_PIXELS,
    "headerHeight": HEADER_PIXELS - 6,
    "animateRows": False,
    "enableCellTextSelection": True,
    "tooltipShowDelay": 300,
    "singleClickEdit": True,
    "stopEditingWhenCellsLoseFocus": True,
    "suppressMovableColumns": True,
    "localeText": {"noRowsToShow": "There are none.", "noMatchingRows": "Nothing matches the search."},
}


def search_box(name: str) -> html.Div:
    box = dcc.Input(id=f"{name}-search", type="search", placeholder="Search this table", value="")
    return html.Div(box, className="search", **data(search=name))


def table(name: str, filled: dict[str, Any]) -> Children:
    empty: dict[str, Any] = {"rowData": [], "columnDefs": []}
    return dash_ag_grid.AgGrid(id=name, dashGridOptions=_OPTIONS, **(empty | filled))


def properties(rows: Rows) -> dict[str, Any]:
    shown = flat(rows.table.drop(columns=list(rows.hidden), errors="ignore"))
    cells, definitions = [], []
    for place, (key, values) in enumerate(shown.items()):
        name, kind = str(key), values.dtype.kind
        column = column_named(name)
        # Five decimals are more than is shown, and a third of the text to send.
        cells.append((values.round(5) if kind == "f" and column.form != "p" else values).tolist())
        definition: dict[str, Any] = {
            "field": str(place),
            "headerName": rows.titles.get(name, column.title),
            "headerTooltip": column.explanation,
            "wrapHeaderText": True,
            "cellDataType": "boolean" if name in rows.editable and kind == "b" else False,
            "flex": column.width,
            "minWidth": 72 * min(column.width, 1.8),
        }
        if name in rows.editable:
            definition |= {"editable": True, "cellClass": "editable", "context": name}
            definition["valueSetter"] = {"function": "jloeEdit(params)"}
        elif kind in "fiub":
            definition |= {"type": "rightAligned", "context": column.form if kind == "f" else "whole"}
            definition |= {
                "valueFormatter": {"function": "jloeNumber(params)"},
                "getQuickFilterText": {"function": "''"},
            }
        elif name in _LINKED_PAGES:
            definition |= {"cellRenderer": "OptionLink", "context": {"page": _LINKED_PAGES[name], "option": name}}
            definition |= {"tooltipField": str(place)} if name == "complex" else {}
        else:
            definition |= {"tooltipField": str(place), "cellClass": {"function": "jloeCellClass(params)"}}
        definitions.append(definition)
    height = HEADER_PIXELS + ROW_PIXELS * min(max(len(shown), 2), MOST_ROWS_SHOWN)
    style = "short" * (len(shown) <= MOST_ROWS_SHOWN)
    return {
        "rowData": list(zip(*cells, strict=True)),
        "columnDefs": definitions,
        "style": {"height": height},
        "className": style,
    }
