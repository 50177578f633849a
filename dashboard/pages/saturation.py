"""Saturation."""

import numpy as np

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components.notices import hint, sentence
from dashboard.view import View
from jloe_engine.errors import AnalysisError, counted
from jloe_engine.method.saturation import TRUSTED_FDR, Saturation
from jloe_engine.plots import saturation as figures
from jloe_engine.studies import near_misses


def _with_fdr(view: View) -> Saturation:
    saturation = view.analysis.saturation
    if not saturation.has_fdr:
        screens = int(saturation.hits.screens.measured.max())
        remedy = f"Lower the panel size to {screens // 2}, or choose" if screens > 1 else "Choose"
        raise AnalysisError(
            f"False discovery rates need two panels of {saturation.size} that don't overlap, and there "
            f"{'are' if screens > 1 else 'is'} {counted(screens, 'screen')} here. {remedy} a larger tissue."
        )
    return saturation


def _answer(view: View) -> Children:
    saturation = _with_fdr(view)
    size, first, enough = saturation.size, saturation.bin_fdr[0], saturation.trusted_bin
    if not len(saturation.hits.rows):
        raise AnalysisError("There are no hits at this threshold. Lower it.")
    opening = (
        ""
        if np.isnan(first)
        else f"A gene that is a hit in 1 of {size} screens is false about {first:.0%} of the time. "
    )
    finding = (
        f"No number of sightings in {counted(size, 'screen')} brings the false discovery rate (FDR) under "
        f"{TRUSTED_FDR:.0%}."
    )
    if enough:
        finding = f"From {enough} of {size} up, the false discovery rate (FDR) is under {TRUSTED_FDR:.0%}."
    lacking = f"{counted(saturation.left_out, 'gene')} measured in under {2 * size} screens take no part in the FDRs."
    return [sentence(opening + finding), hint(lacking) if saturation.left_out else None]


def _bins(view: View) -> Plot:
    table = view.analysis.saturation.table
    caption = "Genes by how many of a panel's screens found them."
    if view.analysis.saturation.has_fdr:
        caption += " Subsequent hits turn up only in a second panel, and stand for false hits."
    return Plot(figures.hits_by_bin(table), lambda: table, f"{caption} Error bars are SD.", view.dataset.caveat)


def _fdrs(view: View) -> Plot:
    table = _with_fdr(view).table
    caption = "Subsequent hits as a share of initial hits, bin by bin and from each bin up."
    return Plot(figures.fdr_by_bin(table), lambda: table, caption, view.dataset.caveat)


def _priors(view: View) -> Plot:
    rescue = view.analysis.rescue
    caption = (
        f"Each call in another screen raises the prior, and so lowers the cutoff. In use: {rescue.priors.description}."
    )
    return Plot(
        figures.prior_steps(rescue.priors, rescue.screens.kind.unit),
        lambda: rescue.priors.table,
        caption,
        rescue.caveat,
    )


def _expression(view: View) -> Plot:
    table = near_misses.expression_by_bin(view.analysis.saturation)
    caption = "Expression in the screens where the gene is a hit. An essential gene has to be expressed."
    return Plot(figures.expression_by_bin(table), lambda: table, caption, view.dataset.caveat)


def _near_misses(view: View) -> Plot:
    hits = view.analysis.scaled
    stages = near_misses.stages(hits, view.analysis.rescue_if_possible)
    caption = (
        "Where a gene that most screens call was not called, it often only just fell short of the dashed threshold. "
        "Violins come from seeded panels, and mark the median and quartiles."
    )
    figure = figures.missed_scores(stages, hits.screens.kind.unit, hits.threshold)
    return Plot(figure, lambda: near_misses.near_miss_table(stages), caption, hits.screens.caveat)


def _table(view: View) -> Rows:
    table = view.analysis.saturation.table
    return Rows(
        table, "Exact means over all panels.", view.dataset.caveat, hidden=table.columns[table.isna().all()].tolist()
    )


PAGE = Page(
    "saturation",
    "Saturation",
    "How many sightings make a hit real?",
    _answer,
    [
        Card("bins", "Initial and subsequent hits", "figure", _bins),
        Card("fdr", "False discovery rates", "figure", _fdrs),
        Card("priors", "The priors that JLOE uses", "figure", _priors),
        Card("expression", "Expression by bin", "figure", _expression),
        Card("near-misses", "Scores where the gene was missed", "figure", _near_misses, wide=True),
        Card("saturation", "The bins in numbers", "table", _table, wide=True),
    ],
)
