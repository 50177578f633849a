"""The route that shows pages. `assets/navigation.js` sends it a request at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, no_update
from flask import Blueprint, Response, request

from dashboard import render
from dashboard.address import DEPENDENTS, FORM, GENERAL, Address, table_options
from dashboard.components import shell
from dashboard.components.controls import control_id
from dashboard.pages import PAGES, page_named
from dashboard.pages.gene import SEARCH, matching_genes
from dashboard.recent import RecentTables
from dashboard.view import Site, View


def rules() -> dict[str, Any]:
    """Which options a change drops. The browser applies them, so that its address is right before any answer."""
    dependents: dict[str, list[str]] = defaultdict(list)
    for declared in (DEPENDENTS, *(page.dependents for page in PAGES)):
        for name, others in declared.items():
            dependents[name] += others
    cards = [card.name for page in PAGES for card in page.cards if card.kind not in ("figure", "words")]
    tables = {option: card for card in cards for option in table_options(card)}
    general = sorted({*GENERAL, *tables, *(page.caller_option for page in PAGES)})
    return {"dependents": dependents, "general": general, "local": [*FORM, *tables], "tables": tables}


def requested_view(site: Site, asked: Mapping[str, Any]) -> View:
    address = Address.of(asked)
    if "dataset" not in address.options:
        # The dataset on the command line comes first, but only once for each browser.
        last = asked.get("last") or {}
        seen_this_start = last.get("start") == site.uploads.root.name
        if str(last.get("dataset")) in site.workspace and (seen_this_start or not site.opening):
            address = Address(address.page, {"dataset": last["dataset"], **address.options})
    return View(site, address).settled


def _parts(view: View, asked: Mapping[str, Any], recent: RecentTables) -> Iterator[render.Part]:
    """The page, in the order in which it is wanted: the answer, the cards in sight, and the others."""
    page = page_named(view.address.page)
    title = f"{page.tab or page.section} · JLOE"
    yield {"address": view.address, "title": title, "start": view.site.uploads.root.name}
    # A slider or a field changes only results. A link or a choice may change the controls too.
    if asked.get("rebuild"):
        yield {"frame": shell.page_frame(page, PAGES)}
        yield render.controls(view, page, PAGES)
    searched, skipped, later = (asked.get(name) or () for name in ("searched", "skipped", "later"))
    if searched:
        cards = [recent.reused(card) for card in page.cards if card.name in searched]
        yield from render.cards(view, cards)
    else:
        cards = [recent.kept(card) for card in page.cards if card.name not in skipped]
        cards.sort(key=lambda card: card.name in later)
        yield from render.results(view, page, cards, asked.get("pixels", 0))


def add_route(routes: Blueprint, site: Site) -> None:
    recent = RecentTables()

    @routes.post("/page")
    def page() -> Response:
        asked = request.get_json()
        lines = (render.as_json(part) + b"\n" for part in _parts(requested_view(site, asked), asked, recent))
        # The header keeps nginx from holding the first lines back until it has the last.
        return Response(lines, mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


def add_callbacks(app: Dash, site: Site) -> None:
    @app.callback(
        Output(SEARCH, "options"),
        Input(SEARCH, "search_value"),
        State(SEARCH, "value"),
        State(control_id("dataset", "choice"), "value"),
        prevent_initial_call=True,
    )
    def search(text: str | None, gene: str, dataset: str) -> Any:
        if not text:  # a gene has just been chosen, or the menu closed
            return no_update
        view = View(site, Address(options={"dataset": dataset, "gene": gene}))
        found = render.attempt(lambda view: matching_genes(view, text), view)
        return found if isinstance(found, list) else no_update

    control = {"option": MATCH, "as": MATCH}
    app.clientside_callback(
        ClientsideFunction("jloe", "menuChanged"),
        Output(control, "disabled"),
        Input(control, "value"),
        State(control, "id"),
        prevent_initial_call=True,
    )
    app.clientside_callback(ClientsideFunction("jloe", "started"), Input("frame", "id"))
