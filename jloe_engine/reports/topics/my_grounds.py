"""Why to believe one of my screens' calibrated calls."""

from jloe_engine.arrays import Bools
from jloe_engine.callers.calibrated import grounds
from jloe_engine.callers.calibrated.calls import CalibratedCalls
from jloe_engine.callers.calibrated.panel import SIMILAR
from jloe_engine.callers.calls import Calls, score_column
from jloe_engine.number_forms import FORMS
from jloe_engine.plots import calibrated as plots
from jloe_engine.reports.results import Plot, Rows


def in_screen(calls: Calls, screen: str, cells: Bools) -> Bools:
    return cells & calls.screens.names.isin([screen])


def references(calls: CalibratedCalls, screen: str) -> Plot:
    fit = calls.fit(screen)
    curves = grounds.reference_curves(fit, calls.calibration.markers.rows(calls.screens))
    caption = (
        f"An essential stands out from a non-essential in {FORMS['share'](fit.scale.separation)} of pairs. The "
        "evidence of a score is how much likelier it is among the essentials."
    )
    if fit.weighs_guides:
        caption += " A gene's guides then add to it, or take from it."
    unit = calls.screens.kind.unit
    return Plot(
        lambda: plots.references_and_evidence(curves, unit), lambda: curves, caption, calls.caveat, subject=screen
    )


def calls_by_fdr(calls: CalibratedCalls, screen: str) -> Plot:
    max_fdr = calls.settings.max_fdr
    table = grounds.calls_by_fdr(calls.fit(screen), max_fdr)
    caption = "The dashed line is the chosen FDR. A curve ends flat, since no gene under 50% is ever called."
    return Plot(lambda: plots.calls_against_fdr(table, max_fdr), lambda: table, caption, calls.caveat, subject=screen)


def against_panel(calls: CalibratedCalls, screen: str) -> Plot | None:
    fit, tally, kind = calls.fit(screen), calls.calibration.tally, calls.screens.kind
    if (support := fit.support) is None:
        return None
    # The rest of the genome would be one blot.
    telling = (tally.measured > 0) & ((fit.dropout > fit.scale.non_essential_sd) | ~tally.is_rare)
    table = calls.table_of(in_screen(calls, screen, telling[:, None] | calls.is_called))
    table = table.dropna(subset=["probability", "panel_frequency"]).sort_values("dropout", ascending=False)
    return Plot(
        lambda: plots.score_against_panel(table, score_column(kind), kind.unit, len(support.screens)),
        lambda: table,
        "The more of the panel needs a gene, the less its score must prove. Genes that don't drop are left out, "
        "where the panel rarely has them.",
        calls.caveat,
        subject=screen,
        tip="Click a gene for its reasons.",
    )


def similar_lines(calls: CalibratedCalls, screen: str) -> Plot | None:
    support, panel = calls.fit(screen).support, calls.calibration.panel
    if not (support and panel) or (table := grounds.most_similar_lines(support, panel.screens)) is None:
        return None
    used = f"The {SIMILAR} most similar help to set the prior." if support.similar else "Too few to set a prior."
    caption = f"By the genes that only some lines need. {used}"
    return Plot(lambda: plots.similar_lines(table), lambda: table, caption, calls.caveat, subject=screen)


def did_not_drop(calls: CalibratedCalls, screen: str) -> Rows | None:
    table = calls.table_of(in_screen(calls, screen, calls.did_not_drop))
    if table.empty:
        return None
    caption = f"No dropout at all in {screen}. Either their guides failed, or this line does without them."
    hidden = ["screen", "verdict", "probability", "q_value", "panel_class", "caution"]
    return Rows(
        table.iloc[::-1], caption, calls.caveat, subject=f"undropped common essentials of {screen}", hidden=hidden
    )


def by_screen(calls: CalibratedCalls, screen: str) -> Rows | None:
    if len(calls.screens.names) == 1:
        return None
    table = calls.appraisal.counts.drop(list(calls.failures))
    errors = (1 - calls.probability).where(calls.is_called)
    return Rows(table.assign(estimated_fdr=errors.mean()), "Each screen is called on its own.", calls.caveat)
