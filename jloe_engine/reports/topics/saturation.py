"""Saturation."""

from jloe_engine.callers import jloe
from jloe_engine.errors import AnalysisError
from jloe_engine.method.rescue import Rescue
from jloe_engine.method.saturation import Saturation
from jloe_engine.plots import saturation as plots
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run
from jloe_engine.studies import near_misses


def with_fdr(run: Run) -> Saturation:
    saturation = run.analysis.saturation
    if not saturation.has_fdr:
        screens = int(saturation.hits.screens.measured.max())
        remedy = f"Lower the screens in a draw to {screens // 2}, or choose" if screens > 1 else "Choose"
        raise AnalysisError(f"{saturation.finding}, and this group has {screens}. {remedy} a larger tissue.")
    return saturation


def jloe_group(run: Run) -> tuple[Rescue, str] | None:
    """For the paper's figures of JLOE within a tissue: the largest group, and its name where there are others."""
    analysis = run.analysis
    if analysis.caller is not jloe.CALLER or not isinstance(result := analysis.rescue.groups[0].result, Rescue):
        return None
    return result, analysis.rescue.groups[0].name if len(analysis.rescue.groups) > 1 else ""


def _bins(run: Run) -> Plot:
    saturation = run.analysis.saturation
    caption = "Genes by how many of a draw's screens found them."
    if saturation.has_fdr:
        caption += " Subsequent hits turn up only in a second draw, and stand for false hits."
    return Plot(
        lambda: plots.hits_by_bin(saturation.table),
        lambda: saturation.table,
        f"{caption} Error bars are SD.",
        run.dataset.caveat,
    )


def _fdrs(run: Run) -> Plot:
    saturation = with_fdr(run)
    caption = "Subsequent hits as a share of initial hits: each bin's own, and cumulative from each bin up."
    return Plot(lambda: plots.fdr_by_bin(saturation.table), lambda: saturation.table, caption, run.dataset.caveat)


def _priors(run: Run) -> Plot | None:
    if run.analysis.settings.caller != jloe.CALLER.name:
        return None
    calls = run.analysis.rescue
    priors, unit = calls.priors, calls.scaled.screens.kind.unit
    caption = f"Each call in another screen raises the prior, and so lowers the cutoff. {calls.basis}"
    group = calls.groups[0].name if len(calls.groups) > 1 else ""
    return Plot(lambda: plots.prior_steps(priors, unit), lambda: priors.table, caption, calls.caveat, subject=group)


def _expression(run: Run) -> Plot:
    table = near_misses.expression_by_bin(run.analysis.saturation)
    caption = "Expression in the screens where the gene is a hit. An essential gene has to be expressed."
    return Plot(lambda: plots.expression_by_bin(table), lambda: table, caption, run.dataset.caveat)


def _near_misses(run: Run) -> Plot:
    rescue, group = jloe_group(run) or (None, "")
    hits = rescue.hits if rescue else run.analysis.hits
    stages = near_misses.stages(hits, rescue)
    caption = (
        "Where a gene that most screens call was not called, it often only just fell short of the dashed threshold. "
        "Violins come from seeded draws, and mark the median and quartiles."
    )
    return Plot(
        lambda: plots.missed_scores(stages, hits.screens.kind.unit, hits.threshold),
        lambda: near_misses.near_miss_table(stages),
        caption,
        hits.screens.caveat,
        subject=group,
    )


def _table(run: Run) -> Rows:
    table = run.analysis.saturation.table
    empty = table.columns[table.isna().all()].tolist()
    return Rows(table, "Exact means over all draws.", run.dataset.caveat, hidden=empty)


def _methods(run: Run) -> str:
    return f"Bin-wise FDRs were estimated from all pairs of disjoint draws of {with_fdr(run).size} screens."


TOPIC = Topic(
    "saturation",
    "How many sightings make a hit real?",
    [
        Result("saturation", "The bins in numbers", "table", _table),
        Result("bins", "Initial and subsequent hits", "figure", _bins, "saturation"),
        Result("fdr", "False discovery rates", "figure", _fdrs, "saturation"),
        Result("priors", "The priors that JLOE uses", "figure", _priors),
        Result("expression", "Expression by bin", "figure", _expression, "expression_by_bin"),
        Result("near-misses", "Scores where the gene was missed", "figure", _near_misses),
    ],
    [_methods],
)
