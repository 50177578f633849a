"""Rescued genes."""

import numpy as np

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import controls
from dashboard.components.links import drop_zone, link
from dashboard.components.notices import hint, numbers, sentence
from dashboard.pages.enrichment import Enriched, enrichment_cards, gene_sets, set_controls
from dashboard.view import View
from jloe_engine.errors import AnalysisError, counted, listing
from jloe_engine.files.lists import split_symbols
from jloe_engine.method.rescue import whole_panel
from jloe_engine.plots.rescue import calls_by_method
from jloe_engine.plots.saturation import frequency_change
from jloe_engine.studies.call_tables import call_table, rescued_gene_table
from jloe_engine.studies.enrichment import enrichment, enrichment_gain
from jloe_engine.studies.near_misses import frequency_before_and_after

_LISTS = {"always": "Always-essentials", "rescued": "Rescued genes", "pasted": "Pasted genes"}


def _answer(view: View) -> Children:
    rescue = view.analysis.rescue
    screens, hits = len(rescue.screens.names), int(rescue.hits.per_gene.sum())
    genes, rescues = len(rescue.rescued_genes), int(rescue.rescues_per_gene.sum())
    if screens == 1:
        raise AnalysisError(
            "JLOE shares evidence between screens, and there is only one here. On the My screens page you can call it "
            "against a public panel."
        )
    opening = f"JLOE rescued {counted(genes, 'gene')} in at least one screen"
    meaning = "genes that fell short of the threshold there, but that other screens of the tissue found."
    return [
        sentence(f"{opening}{' (derived scale)' * (rescue.screens is not view.analysis.screens)}: {meaning}"),
        numbers(
            (f"{genes:,}", "rescued genes", f"in {counted(screens, 'screen')}"),
            (f"{hits / screens:,.0f}", "hits a screen", rescue.hits.definition),
            (f"{rescues / screens:,.0f}", "rescues a screen", f"{hits + rescues:,} calls in all"),
            (
                f"{int(rescue.false_negative.sum()):,}",
                "now called throughout",
                f"beside {int(rescue.always_essential.sum()):,} always-essentials",
            ),
        ),
        hint(
            f"With {rescue.priors.description}. JLOE borrows across screens, so it would hide a difference between "
            "treated and untreated ones. For those, ",
            link("compare the two arms", "pairs"),
            ".",
        ),
    ]


def _genes(view: View) -> Rows:
    rescue, screen = view.analysis.rescue, view.option("screen")
    if not screen:
        return Rows(rescued_gene_table(rescue), "Click a gene to see why it was rescued.", rescue.caveat)
    rescue.screens.select([screen])
    table = call_table(rescue, rescue.rescued & (rescue.screens.names.to_numpy() == screen))
    return Rows(
        table, f"{counted(len(table), 'gene')} rescued in {screen}.", rescue.caveat, hidden=["screen", "verdict"]
    )


def _screen_controls(view: View) -> list[Children]:
    choices = {"": "Any screen"} | view.screen_labels(view.analysis.unfiltered)
    return [controls.dropdown(view, "screen", "Rescued in", choices)]


def _frequency(view: View) -> Plot:
    rescue = view.analysis.rescue
    table = frequency_before_and_after(rescue)
    caption = "JLOE moves genes that most screens found towards being found in all."
    return Plot(frequency_change(table), lambda: table, caption, rescue.caveat)


def _outcome(view: View) -> Rows:
    comparison = view.analysis.thresholds
    caption = "Totals over all screens."
    if view.dataset.expression is None:
        caption += " The dataset has no expression, so calls of reference non-essentials stand for false calls."
    titles = {"false_calls": f"Calls of {comparison.false_genes}"}
    return Rows(comparison.summary, caption, comparison.rescue.caveat, comparison.outcome, titles=titles)


def _by_method(view: View, column: str) -> Plot:
    comparison = view.analysis.thresholds
    title = "Calls in a screen" if column == "calls" else f"Calls of {comparison.false_genes}"
    caption = "A box of screens for each way of calling; p is against JLOE (t-test, Bonferroni)."
    figure = calls_by_method(comparison, column, title)
    return Plot(figure, lambda: comparison.per_screen, caption, comparison.rescue.caveat)


def _lists(view: View) -> dict[str, str]:
    return _LISTS | {name: name for name in view.references.list_names(view.dataset)}


def _enriched(view: View) -> Enriched:
    analysis, chosen, sets = view.analysis, view.choice("enrich", _lists(view)), gene_sets(view)
    if chosen == "always" and (rescue := analysis.rescue_if_possible):
        return enrichment_gain(rescue, sets), "the genes called in a whole panel", rescue.caveat
    if chosen == "always":
        always = whole_panel(analysis.hits, analysis.hits.frequency)
        return enrichment(analysis.screens, always, sets), "the hits of a whole panel", view.dataset.caveat
    if chosen == "rescued":
        rescue = analysis.rescue
        return enrichment(rescue.screens, rescue.rescues_per_gene > 0, sets), "the rescued genes", rescue.caveat
    symbols = (
        split_symbols(view.option("listed")) if chosen == "pasted" else view.references.gene_list(chosen, view.dataset)
    )
    if not symbols:
        raise AnalysisError("Type or paste gene symbols into the box.")
    unknown = np.array(symbols)[analysis.screens.locate(symbols) < 0]
    genes = (
        f"the {counted(len(symbols) - len(unknown), 'listed gene')}"
        + f" (not measured: {listing(unknown)})" * bool(len(unknown))
    )
    return enrichment(analysis.screens, symbols, sets), genes, view.dataset.caveat


def _enrichment_controls(view: View) -> list[Children]:
    upload = drop_zone("Upload a list", style="button", then="add-reference", argument="lists")
    pasted = [controls.gene_box(view, "listed", "Pasted genes")] if view.option("enrich") == "pasted" else []
    return [controls.dropdown(view, "enrich", "Genes", _lists(view)), upload, *set_controls(view), *pasted]


PAGE = Page(
    "rescued",
    "Rescued genes",
    "What did JLOE bring back, and can I trust it?",
    _answer,
    [
        Card("rescued", "Rescued genes", "genes", _genes, wide=True, controls=_screen_controls),
        Card("thresholds", "Is JLOE better than a lower threshold?", "table", _outcome, wide=True),
        Card("calls", "Calls per screen", "figure", lambda view: _by_method(view, "calls")),
        Card("false-calls", "False calls per screen", "figure", lambda view: _by_method(view, "false_calls")),
        Card("frequency", "Frequency before and after", "figure", _frequency, wide=True),
        *enrichment_cards("enrichment", _enriched, _enrichment_controls),
    ],
)
