"""What surrounds the results: the top bar, the banner, and the frames of the cards."""

from collections.abc import Sequence

from dash import html

from dashboard.cards import Card, Children, Page
from dashboard.components.links import button, data, download, link
from dashboard.view import View
from jloe_engine.files import limits


def frame() -> html.Div:
    """The part of the layout that outlives every page."""
    skip = html.Button("Skip to the results", id="skip", className="button")
    fold = html.Button([html.Span("Settings"), html.Small(id="place")], id="fold", className="button")
    setattr(fold, "aria-expanded", "false")
    loading = html.P("Loading…", className="loading")
    parts = [
        html.Header([skip, html.Strong("JLOE"), html.Nav(id="menu"), fold], id="top"),
        html.Aside([html.Div(id=name) for name in ("choices", "hints", "folds")], id="sidebar"),
        html.Main([html.Div(id="banner"), html.Div(loading, id="page")], tabIndex=-1),
    ]
    return html.Div(html.Div(parts, id="root"), id="frame", **data(limit=str(limits.MAX_BYTES)))


def _entry(label: str, page: Page, is_current: bool) -> html.A:
    entry = link(label, page.name)
    if is_current:
        setattr(entry, "aria-current", "page")
    return entry


def menu(page: Page, pages: Sequence[Page]) -> list[Children]:
    """A section opens on its first page."""
    firsts: dict[str, Page] = {}
    for other in pages:
        firsts.setdefault(other.section, other)
    return [_entry(section, first, section == page.section) for section, first in firsts.items()]


def banner(view: View) -> list[Children]:
    # An upload's preview shows the user's own screens, whatever dataset is open.
    if not view.dataset.simulated or view.option("scores") or view.option("counts"):
        return []
    return [
        html.Span([html.Strong("Simulated data. "), "No value here comes from a real screen."]),
        _real_screens(view, "pancancer", "786 real screens", " (1 MB)"),
        _real_screens(view, "avana", "the paper's screens"),
        link("Import your own", "import"),
    ]


def _real_screens(view: View, key: str, title: str, size: str = "") -> Children:
    if name := view.workspace.holding(key):
        return link(f"Open {title}", dataset=name)
    return button(f"Download {title}{size}", "fetch", key, "quiet")


def page_frame(page: Page, pages: Sequence[Page]) -> html.Div:
    """The places for a page's controls and results. It is the same under all settings."""
    siblings = [other for other in pages if other.section == page.section and other.tab]
    content = [
        html.Nav([_entry(other.tab, other, other is page) for other in siblings], className="tabs"),
        html.H1(page.question),
        html.Div(id="controls", className="controls"),
        html.Div(id="answer"),
        html.Div([_card(page, card) for card in page.cards], className="cards"),
    ]
    return html.Div(content, id=f"page-{page.name}", className="page")


def _card(page: Page, card: Card) -> html.Section:
    parts = [
        html.Header([html.H2(card.title), html.Div(_tools(f"{page.name}/{card.name}", card.kind), className="tools")]),
        html.Div(id=f"{card.name}-controls", className="controls"),
        html.Div(id=f"{card.name}-note"),
    ]
    if card.kind == "figure":
        parts.append(html.Div(id=f"{card.name}-figure", className="body"))
    elif card.kind != "words":
        parts.append(html.Div(id=f"{card.name}-table", className="body grid"))
    width = "wide" if card.wide else "half"
    return html.Section(parts, id=f"{card.name}-card", className=f"card {card.kind} {width}")


def _tools(path: str, kind: str) -> list[Children]:
    if kind == "words":
        return []
    if kind == "figure":
        pictures = [download(end.upper(), f"{path}.{end}", "Download this figure") for end in ("svg", "png", "pdf")]
        return [*pictures, download("Data", f"{path}.csv", "Download this figure's numbers as CSV")]
    tools = [html.Span(className="search"), html.Span(className="count", role="status")]
    genes = [
        download("Gene list", f"{path}.txt", "Download the genes shown, one a line"),
        html.Button("Copy genes", className="quiet", title="Copy the genes shown", **data(copy=f"{path}.txt")),
    ]
    return [*tools, download("CSV", f"{path}.csv", "Download the rows shown"), *(genes if kind == "genes" else [])]
