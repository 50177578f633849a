"""Sentences in place of results, and headline numbers."""

from collections.abc import Sequence

from dash import html

from dashboard.cards import Children
from dashboard.components.links import button, drop_zone
from jloe_engine.errors import JloeError, MissingReferenceError, SlowRunError
from jloe_engine.store.catalogue import REFERENCES


def problem(error: JloeError) -> html.Div:
    parts: Children = str(error)
    if isinstance(error, MissingReferenceError):
        parts = _ways_to_get(error)
    elif isinstance(error, SlowRunError):
        parts = [html.P(str(error)), button("Run it", "call-screens", style="button primary")]
    return html.Div(parts, className="problem", role="status")


def _ways_to_get(error: MissingReferenceError) -> list[Children]:
    resources = {key: REFERENCES[key] for key in error.keys}
    terms = [f"{resource.title}: {resource.makers}. Terms: {resource.terms}." for resource in resources.values()]
    offers = [
        button("Download", "fetch", " ".join(resources)),
        *(
            drop_zone(f"or upload {resource.file}", style="button", then="add-reference", argument=key)
            for key, resource in resources.items()
        ),
    ]
    return [html.P(error.need), html.Div(offers, className="row"), hint(" ".join(terms))]


def sentence(*parts: Children) -> html.P:
    return html.P(list(parts), className="sentence")


def hint(*parts: Children) -> html.P:
    return html.P(list(parts), className="hint")


def caution(*parts: Children) -> html.P:
    return html.P(list(parts), className="caution")


def numbers(*items: tuple[str, str, str]) -> html.Div:
    """Each is a value, what it is, and a remark."""
    tiles = [html.Div([html.Strong(value), html.Span(label), html.Small(remark)]) for value, label, remark in items]
    return html.Div(tiles, className="numbers")


def listed(items: Sequence[Children]) -> html.Ul:
    return html.Ul([html.Li(item) for item in items], className="notes")


def small_table(header: Sequence[str], rows: Sequence[Sequence[Children]]) -> html.Table:
    """For rows that hold buttons. Results go in a grid."""
    head = html.Thead(html.Tr([html.Th(title) for title in header]))
    return html.Table([head, html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])], className="plain")
