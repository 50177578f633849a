"""What surrounds the results: the top bar, the banner, and the frames of the cards."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from dash import dcc, html

from dashboard.cards import Card, Children, Page
from dashboard.components import grid
from dashboard.components.links import button, data, download, link
from dashboard.components.sidebar import sidebar
from dashboard.pages import PAGES
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.files import limits
from jloe_engine.store.catalogue import DATASETS

Filled = Mapping[str, dict[str, Any]]
_GRAPH_CONFIG: Any = {"showSendToCloud": False, "displayModeBar": False, "responsive": True}


def frame() -> html.Div:
    """The part of the layout that outlives every page."""
    stores = [dcc.Store(id=name) for name in ("request", "shown")]
    root = html.Div(html.P("Loading…", className="loading"), id="root")
    return html.Div([root, *stores], id="frame", **data(limit=str(limits.MAX_BYTES)))


def shell(view: View, page: Page, filled: Filled) -> list[Children]:
    sections = {other.section: other.name for other in reversed(PAGES)}
    menu = [link(section, name, "current" * (section == page.section)) for section, name in reversed(sections.items())]
    siblings = [other for other in PAGES if other.section == page.section and other.tab]
    tabs = [link(other.tab, other.name, "current" * (other is page)) for other in siblings]
    content = [
        html.Nav(tabs, className="tabs"),
        html.H1(page.question),
        _controls(view, page.controls),
        html.Div(id="answer", **filled["answer"]),
        html.Div([_card(view, page, card, filled) for card in page.cards], className="cards"),
    ]
    return [
        html.Header([html.Strong("JLOE"), html.Nav(menu)], id="top"),
        sidebar(view, page, filled["hints"]),
        html.Main([_banner(view), html.Div(content, id=f"page-{page.name}", className="page")]),
    ]


def _banner(view: View) -> html.Div:
    parts: list[Children] = []
    with suppress(JloeError):
        # An upload's preview shows the user's own screens, whatever dataset is open.
        if view.dataset.simulated and not (view.option("scores") or view.option("counts")):
            paper = DATASETS["avana"].name
            offer = button("Download the paper's real screens", "fetch", "avana", "quiet")
            parts = [
                html.Span([html.Strong("Simulated data. "), "No value here comes from a real screen."]),
                link("Open the paper's real screens", dataset=paper) if paper in view.workspace else offer,
                link("Import your own", "import"),
            ]
    return html.Div(parts, id="banner")


def _controls(view: View, make: Callable[[View], list[Children]] | None) -> html.Div:
    parts = []
    # The results beside them say what is wrong.
    with suppress(JloeError):
        parts = make(view) if make else []
    return html.Div(parts, className="controls")


def _card(view: View, page: Page, card: Card, filled: Filled) -> html.Section:
    path = f"{page.name}/{card.name}"
    tools: list[Children] = []
    parts = [_controls(view, card.controls), html.Div(id=f"{card.name}-note", **filled[f"{card.name}-note"])]
    if card.kind == "figure":
        tools = [download(kind.upper(), f"{path}.{kind}", "Download this figure") for kind in ("svg", "png", "pdf")]
        tools.append(download("Data", f"{path}.csv", "Download this figure's numbers as CSV"))
        properties = filled.get(f"{card.name}-figure", {"figure": {}})
        graph = dcc.Graph(id=f"{card.name}-figure", config=_GRAPH_CONFIG, responsive=True, **properties)
        parts.append(html.Div(graph, className="body"))
    elif card.kind != "words":
        table = f"{card.name}-table"
        if card.kind != "sheet":
            tools = [download("CSV", f"{path}.csv", "Download the whole table")]
        if card.kind == "genes":
            tools.append(download("Gene list", f"{path}.txt", "Download the genes, one a line"))
            tools.append(html.Button("Copy genes", className="quiet", title="Copy the genes shown", **data(copy=table)))
        tools.insert(0, grid.search_box(table))
        parts.append(html.Div(grid.table(table, filled.get(table, {})), className="body"))
    heading = html.Header([html.H2(card.title), html.Div(tools, className="tools")])
    return html.Section([heading, *parts], id=f"{card.name}-card", className=f"card {card.kind}" + " wide" * card.wide)
