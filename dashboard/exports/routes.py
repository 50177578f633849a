"""Downloads. Each is computed afresh from its address, so it always matches the page."""

import io

from flask import Blueprint, Response, abort, request, send_file

from dashboard.address import Address
from dashboard.cards import Plot, Rows
from dashboard.components.grid import as_shown
from dashboard.exports.files import csv_bytes, downloadable, gene_list_bytes, record_of
from dashboard.exports.printing import print_figures
from dashboard.pages import page_named
from dashboard.render import as_json
from dashboard.view import Site, View
from jloe_engine.errors import AnalysisError
from jloe_engine.files.writing import safe_name
from jloe_engine.reports.topics import entries


def register(routes: Blueprint, site: Site) -> None:
    @routes.get("/download/<page>/<name>.<kind>")
    def result(page: str, name: str, kind: str) -> Response:
        view = View(site, Address(page, request.args.to_dict())).settled
        card = next((card for card in page_named(page).cards if card.name == name), None) or abort(404)
        made = card.make(view)
        if not isinstance(made, Plot | Rows):
            raise AnalysisError("There is nothing to download here with these settings.")
        if isinstance(made, Rows):
            made = as_shown(view, card.name, made)
        stem = card.result.download_stem(view, made)
        if kind == "csv":
            content = csv_bytes(made)
        elif kind == "txt" and card.kind == "genes":
            content = gene_list_bytes(made)
        elif kind in ("json", "pdf") and isinstance(made, Plot):
            figure = downloadable(view, card.result, made)
            content = as_json(figure) if kind == "json" else print_figures([figure], ["pdf"])[0][0]
        else:
            abort(404)
        return _attachment(content, stem, kind)

    @routes.get("/download/settings.json")
    def settings() -> Response:
        view = View(site, Address(options=request.args.to_dict()))
        list(entries(view))  # so that what the results use is on record
        return _attachment(record_of(view).to_json(), "settings", "json")

    @routes.get("/download/made/<token>")
    def made(token: str) -> Response:
        return send_file(site.uploads.files(token)[0], as_attachment=True)


def _attachment(content: bytes, stem: str, kind: str) -> Response:
    name = f"{safe_name(stem.replace(',', ''))}.{kind}"
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
