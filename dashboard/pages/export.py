"""Export."""

from dash import html

from dashboard.actions import Action, Outcome
from dashboard.cards import Card, Children, Page
from dashboard.components.links import button, data, download, drop_zone
from dashboard.components.notices import hint, listed, sentence
from dashboard.components.sidebar import size_fields
from dashboard.view import View
from jloe_engine.plots.export import SIZES
from jloe_engine.progress import Progress
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.record import read_record
from jloe_engine.words import counted

_CONTENTS = (
    "Every figure as editable SVG and PDF, with its numbers as CSV",
    "Every table as CSV, and the gene lists",
    "One Excel workbook of them all, in which SEPTIN2 and MARCH1 stay text",
    "A report that opens in any browser, offline",
    "The methods paragraph, and the settings with the checksums of the inputs",
)


def _answer(view: View) -> Children:
    screens = counted(len(view.analysis.screens.names), "screen")
    return sentence(f"One download holds everything that the pages now show for {view.place} ({screens}).")


def _bundle(view: View) -> Children:
    return [
        listed(_CONTENTS),
        hint("My screens, Gene and Compare are included once you have opened them and set them up."),
        button("Download everything", "bundle", style="button primary"),
    ]


def _settings(view: View) -> Children:
    saving = download("Save settings", "settings.json", style="button")
    loading = drop_zone("Load settings", style="button", then="load-settings")
    return [
        html.P(
            ["The settings file gives the same numbers again, here or with ", html.Code("jloe run --settings"), "."]
        ),
        html.P("For a colleague on this server, the address of any page is enough."),
        html.Div([saving, loading], className="row"),
    ]


def _methods(view: View) -> Children:
    paragraph, *citations = methods_text(view).strip().split("\n\n")
    text = html.Div([html.P(paragraph), *map(hint, citations)], id="methods-text")
    return [text, html.Button("Copy", className="button", **data(quote="methods-text"))]


def _load_settings(view: View, _: str, progress: Progress) -> Outcome:
    options = read_record(view.files("upload")[0]).options(view.workspace, view.references)
    return Outcome(f"Loaded the settings for {options['dataset']}.", dict.fromkeys(view.address.options, "") | options)


PAGE = Page(
    "export",
    "Export",
    "Give me the figures and the methods",
    _answer,
    [
        Card("bundle", "Everything at once", "words", _bundle, controls=size_fields),
        Card("settings", "Settings", "words", _settings),
        Card("methods", "Methods, from what was run", "words", _methods, wide=True),
    ],
    hosts=list(SIZES),
    actions=[Action("load-settings", "Loading the settings", _load_settings)],
)
