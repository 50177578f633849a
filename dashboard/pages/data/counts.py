"""From read counts to Bayes factors."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd
from dash import html

from dashboard.cards import Card, Children, Page, Plot, Rows, across_tissues
from dashboard.components import controls
from dashboard.components.links import button, link
from dashboard.components.notices import listed, sentence
from dashboard.designs import SCORING_CHOICES, column_roles
from dashboard.pages.data import forms
from dashboard.view import View, per_view
from jloe_engine.errors import AnalysisError, JloeError
from jloe_engine.files.sources import stem
from jloe_engine.plots import quality as figures
from jloe_engine.plots.theme import Figure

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


def _scored(view: View) -> str:
    """The screen whose diagnostics are shown; empty where the open dataset was not scored here."""
    with suppress(JloeError):
        if view.dataset.origin.scoring and not view.option("counts"):
            return view.option("scored", view.dataset.names[0])
    return ""


@per_view
def _diagnostics(view: View) -> dict[str, pd.DataFrame]:
    return view.workspace.library.diagnostics(view.dataset.name, _scored(view)) if _scored(view) else {}


def _result(view: View) -> Children:
    if not _scored(view):
        return None
    origin = view.dataset.origin
    return [
        html.P(f"{view.dataset.name} is in the library. From the guides' data, {origin.scoring}."),
        listed(origin.notes),
        link("Call it against a reference panel", "mine", "button primary"),
    ]


def _screen_controls(view: View) -> list[Children]:
    several = _scored(view) and len(view.dataset.names) > 1
    return [controls.dropdown(view, "scored", "Screen", view.screen_labels(view.dataset))] if several else []


def _diagnostic(name: str, draw: Callable[[pd.DataFrame], Figure], caption: str) -> Callable[[View], Plot | None]:
    def make(view: View) -> Plot | None:
        table = _diagnostics(view).get(name)
        return None if table is None else Plot(draw(table), lambda: table, f"{_scored(view)}: {caption}", "")

    return make


def _chromosomes(view: View) -> dict[str, str]:
    table = _diagnostics(view).get("chromosomes")
    return {} if table is None else {name: name for name in table.index.unique("chromosome")}


def _chromosome(view: View) -> Plot | None:
    if not _diagnostics(view):
        return None
    if not _chromosomes(view):
        raise AnalysisError("No copy-number correction was made. It needs a library file with the guides' positions.")
    name, table = view.choice("chromosome", _chromosomes(view)), _diagnostics(view)["chromosomes"]
    genes = table[table.index.get_level_values("chromosome") == name].droplevel("chromosome")
    caption = (
        f"Chromosome {name} of {_scored(view)}, a point for each gene. An amplified stretch sags before the correction."
    )
    return Plot(figures.chromosome(genes), lambda: table, caption, "")


def _chromosome_controls(view: View) -> list[Children]:
    return [controls.dropdown(view, "chromosome", "Chromosome", _chromosomes(view))] if _chromosomes(view) else []


_AGREEMENT = _diagnostic("replicates", figures.replicate_agreement, "Pearson's r of the genes' mean fold changes.")
_DENSITIES = _diagnostic("densities", figures.reference_densities, "each guide is scored on the fitted line.")
_PRECISION = _diagnostic("precision_recall", figures.precision_recall_curve, "the reference genes, by falling BF.")

PAGE = Page(
    "counts",
    "Data",
    "From read counts to Bayes factors",
    lambda view: sentence(
        "Drop guide counts, and get a dataset like any other, by the methods of CRISPRcleanR and BAGEL2."
    ),
    across_tissues(
        Card("result", "The result", "words", _result, wide=True, controls=_screen_controls),
        Card("replicates", "Replicate agreement", "figure", _AGREEMENT),
        Card("densities", "The two reference distributions", "figure", _DENSITIES),
        Card("scoring-precision", "Precision and recall", "figure", _PRECISION),
        Card("chromosome", "Copy-number correction", "figure", _chromosome, controls=_chromosome_controls),
        Card("files", "1. Files", "words", _files, wide=True),
        Card("columns", "2. Controls and screens", "sheet", _columns, wide=True),
        Card("scoring", "3. Score", "words", _scoring, wide=True, controls=_scoring_controls),
    ),
    tab="Read counts",
    in_bundle=lambda view: bool(_scored(view)),
)
