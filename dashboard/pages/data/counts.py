"""From read counts to Bayes factors."""

from contextlib import suppress

from dash import html

from dashboard.cards import Card, Children, Page, Rows, across_tissues
from dashboard.components import controls
from dashboard.components.links import button, link
from dashboard.components.notices import listed, sentence
from dashboard.designs import SCORING_CHOICES, column_roles
from dashboard.pages.data import forms
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.files.sources import stem
from jloe_engine.reports.topics.scoring import TOPIC, chromosomes, scored_screen

_LABELS = {
    "resampling": "Bayes factors",
    "multi_target": "Guides with several targets",
    "coding": "Genes",
    "symbols": "Gene symbols",
}


def _files(view: View) -> Children:
    zones = [
        forms.zone(view, "counts", "Read counts or fold changes", "A guide, its gene, then a column for each sample"),
        forms.zone(view, "guides", "Library file (optional)", "Guide positions, to correct for copy number"),
    ]
    return html.Div(zones, className="zones")


def _columns(view: View) -> Rows | None:
    if not view.option("counts"):
        return None
    caption = (
        "Tick the controls, and give replicates the same screen. A control with no screen serves them all; any other "
        "column with no screen is left out."
    )
    titles = {"screen": "Screen (click to edit)"}
    return Rows(column_roles(view), caption, "", titles=titles, editable=("control", "screen"))


def _is_ready(view: View) -> bool:
    with suppress(JloeError):
        return _columns(view) is not None
    return False


def _scoring_controls(view: View) -> list[Children]:
    if not (_is_ready(view) and (path := view.file("counts"))):
        return []
    menus = [controls.dropdown(view, name, label, SCORING_CHOICES[name]) for name, label in _LABELS.items()]
    return [*menus, controls.field(view, "name", "Name", view.workspace.library.free_name(stem(path.name)))]


def _scoring(view: View) -> Children:
    if not _is_ready(view):
        return None
    # Offered here if they are lacking, and not after the run has begun.
    updated = view.option("symbols") == "update"
    if updated or view.option("coding") == "coding":
        view.references.symbols("This filter")
    view.references.species_markers(False, updated, "Scoring read counts")
    return button("Compute Bayes factors", "score-counts", style="button primary")


def _result(view: View) -> Children:
    if not scored_screen(view):
        return None
    origin = view.dataset.origin
    return [
        html.P(f"{view.dataset.name} is in the library. From the guides' data, {origin.scoring}."),
        listed(origin.notes),
        link("Call it against a reference panel", "mine", "button primary"),
    ]


def _screen_controls(view: View) -> list[Children]:
    several = scored_screen(view) and len(view.dataset.names) > 1
    return [controls.dropdown(view, "scored", "Screen", view.screen_labels(view.dataset))] if several else []


def _chromosome_controls(view: View) -> list[Children]:
    return [controls.dropdown(view, "chromosome", "Chromosome", chromosomes(view))] if chromosomes(view) else []


PAGE = Page(
    "counts",
    "Data",
    "From read counts to Bayes factors",
    lambda view: sentence(
        "Drop guide counts, and get a dataset like any other, by the methods of CRISPRcleanR and BAGEL2."
    ),
    across_tissues(
        Card("result", "The result", "words", _result, wide=True, controls=_screen_controls),
        *(Card.of(TOPIC[name]) for name in ("replicates", "densities", "scoring-precision")),
        Card.of(TOPIC["chromosome"], controls=_chromosome_controls),
        Card("files", "1. Files", "words", _files, wide=True),
        Card("columns", "2. Controls and screens", "sheet", _columns, wide=True),
        Card("scoring", "3. Score", "words", _scoring, wide=True, controls=_scoring_controls),
    ),
    tab="Read counts",
)
