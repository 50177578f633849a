"""The one callback that shows pages. `assets/navigation.js` sends it a request at a time."""

from collections.abc import Mapping
from typing import Any

import orjson
from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, no_update, set_props

from dashboard.address import Address
from dashboard.components.shell import shell
from dashboard.pages import page_named
from dashboard.pages.gene import SEARCH, matching_genes
from dashboard.render import as_json, attempt, contents, packed
from dashboard.view import Site, View


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("root", "children"),
        Output("shown", "data"),
        Input("request", "data"),
        State("shown", "data"),
        prevent_initial_call=True,
    )
    def show(request: dict[str, Any], shown: dict[str, Any] | None) -> tuple[Any, dict[str, Any]]:
        view = requested_view(site, request)
        page = page_named(view.address.page)
        # A slider repaints only what it changed. A link or a choice may change the controls too.
        fingerprints = shown["fingerprints"] if shown and not request["rebuild"] else None
        only = None if fingerprints is None else request.get("only")
        changed, new_fingerprints = packed(contents(view, page, only), fingerprints or {})
        root: Any = no_update
        if fingerprints is None:
            root = orjson.Fragment(as_json(shell(view, page, changed)))
        else:
            for target, properties in changed.items():
                set_props(target, properties)
        return root, {
            "serial": request["serial"],
            "page": view.address.page,
            "options": view.address.options,
            "title": f"{page.tab or page.section} · JLOE",
            "start": site.uploads.root.name,
            "fingerprints": new_fingerprints,
        }

    @app.callback(
        Output(SEARCH, "options"), Input(SEARCH, "search_value"), State("shown", "data"), prevent_initial_call=True
    )
    def search(text: str | None, shown: dict[str, Any]) -> Any:
        if not text:  # a gene has just been chosen, or the menu closed
            return no_update
        found = attempt(lambda view: matching_genes(view, text), View(site, Address.of(shown)))
        return found if isinstance(found, list) else no_update

    control = {"option": MATCH, "as": MATCH}
    app.clientside_callback(
        ClientsideFunction("jloe", "controlChanged"),
        Output(control, "disabled"),
        Input(control, "value"),
        State(control, "id"),
        prevent_initial_call=True,
    )
    app.clientside_callback(ClientsideFunction("jloe", "pageShown"), Input("shown", "data"))


def requested_view(site: Site, request: Mapping[str, Any]) -> View:
    address = Address.of(request)
    if "dataset" not in address.options:
        # The dataset on the command line comes first, but only once for each browser.
        last = request.get("last") or {}
        seen_this_start = last.get("start") == site.uploads.root.name
        if str(last.get("dataset")) in site.workspace and (seen_this_start or not site.opening):
            address = Address(address.page, {"dataset": last["dataset"], **address.options})
    for step in request["steps"]:
        address = address.moved(step.get("page"), step["changes"])
    return View(site, address).settled
