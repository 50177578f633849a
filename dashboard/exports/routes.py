"""Downloads that need no Chrome on the server. The browser draws SVG and PNG from a figure's JSON."""

import io
from dataclasses import replace

from flask import Blueprint, Response, abort, request, send_file

from dashboard.address import Address, table_options
from dashboard.exports.cards import shown
from dashboard.exports.files import csv_bytes, downloadable, gene_list_bytes, record_of
from dashboard.view import Site, View
from jloe_engine.plots.printing import figure_json
from jloe_engine.reports.results import Plot
from jloe_engine.reports.topics import entries


def register(routes: Blueprint, site: Site) -> None:
    @routes.get("/download/<page>/<name>.<kind>")
    def result(page: str, name: str, kind: str) -> Response:
        view = View(site, Address(page, request.args.to_dict())).settled
        result, made = shown(view, name)
        if kind == "csv":
            content = csv_bytes(made.data(), made.caveat)
        elif kind == "txt" and not isinstance(made, Plot):
            content = gene_list_bytes(made.table, made.caveat)
        elif kind == "json" and isinstance(made, Plot):
            content = figure_json(downloadable(view, result, made))
        else:
            abort(404)
        if search := view.option(table_options(name)[0]).strip():
            made = replace(made, subject=f"{made.subject} matching {search}".strip())
        return _attachment(content, f"{result.download_stem(view, made)}.{kind}")

    @routes.get("/download/settings.json")
    def settings() -> Response:
        view = View(site, Address(options=request.args.to_dict()))
        list(entries(view))  # so that what the results use is on record
        return _attachment(record_of(view).to_json(), "settings.json")

    @routes.get("/download/made/<token>")
    def made(token: str) -> Response:
        return send_file(site.uploads.files(token)[0], as_attachment=True)


def _attachment(content: bytes, name: str) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
