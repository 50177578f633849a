"""Public data."""

from dash import html

from dashboard.cards import Card, Children, Page
from dashboard.components.links import button, drop_zone, link
from dashboard.components.notices import hint, sentence, small_table
from dashboard.view import View
from jloe_engine.store.catalogue import DATASETS, REFERENCES


def _datasets(view: View) -> Children:
    rows = [
        [
            [html.Strong(public.name), hint(public.description)],
            public.scores.makers,
            public.scores.terms,
            link("Open", "fit", "button", dataset=public.name)
            if public.name in view.workspace
            else button("Download", "fetch", key),
        ]
        for key, public in DATASETS.items()
    ]
    return small_table(["Screens", "Made by", "Terms", ""], rows)


def _references(view: View) -> Children:
    lacking = [key for key in REFERENCES if not view.references.has(key)]

    def state(key: str) -> Children:
        if key not in lacking:
            return "Ready" if view.references.is_published(key) else ["Your own file ", button("Replace", "fetch", key)]
        upload = drop_zone("Upload", style="button", then="add-reference", argument=key)
        return html.Div([button("Download", "fetch", key), upload], className="row")

    rows = [[resource.title, resource.makers, resource.terms, state(key)] for key, resource in REFERENCES.items()]
    everything = button("Download all that are missing", "fetch", " ".join(lacking)) if lacking else None
    return [small_table(["File", "Made by", "Terms", ""], rows), everything]


PAGE = Page(
    "downloads",
    "Data",
    "Which public data can I use?",
    lambda view: sentence(
        "Each comes from its makers, under their terms, and is checked against a checksum. Nothing is downloaded "
        "until you ask."
    ),
    [
        Card("public", "Public screens", "words", _datasets, wide=True),
        Card("references", "Reference files", "words", _references, wide=True),
    ],
    tab="Downloads",
)
