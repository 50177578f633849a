"""How read counts became scores."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import pandas as pd

from jloe_engine.counts.record import how_scored
from jloe_engine.errors import AnalysisError, JloeError
from jloe_engine.plots import quality as figures
from jloe_engine.plots.theme import Figure
from jloe_engine.reports.results import Plot, Result, Topic, across_tissues
from jloe_engine.reports.run import Run, per_run


def scored_screen(run: Run) -> str:
    """The screen whose diagnostics are shown; empty where the open dataset was not scored here."""
    with suppress(JloeError):
        if run.dataset.origin.scoring and not run.option("counts"):
            return run.option("scored", run.dataset.names[0])
    return ""


@per_run
def _diagnostics(run: Run) -> Mapping[str, pd.DataFrame]:
    return run.dataset.diagnostics.get(scored_screen(run), {}) if scored_screen(run) else {}


def _diagnostic(name: str, draw: Callable[[pd.DataFrame], Figure], caption: str) -> Callable[[Run], Plot | None]:
    def make(run: Run) -> Plot | None:
        table = _diagnostics(run).get(name)
        return (
            None if table is None else Plot(lambda: draw(table), lambda: table, f"{scored_screen(run)}: {caption}", "")
        )

    return make


def chromosomes(run: Run) -> dict[str, str]:
    table = _diagnostics(run).get("chromosomes")
    return {} if table is None else {name: name for name in table.index.unique("chromosome")}


def _chromosome(run: Run) -> Plot | None:
    if not _diagnostics(run):
        return None
    if not chromosomes(run):
        raise AnalysisError("No copy-number correction was made. It needs a library file with the guides' positions.")
    name, table = run.choice("chromosome", chromosomes(run)), _diagnostics(run)["chromosomes"]
    genes = table[table.index.get_level_values("chromosome") == name].droplevel("chromosome")
    caption = f"Chromosome {name} of {scored_screen(run)}, gene by gene. An amplified stretch sags until corrected."
    return Plot(lambda: figures.chromosome(genes), lambda: table, caption, "")


_AGREEMENT = _diagnostic("replicates", figures.replicate_agreement, "Pearson's r of the genes' mean fold changes.")
_DENSITIES = _diagnostic("densities", figures.reference_densities, "each guide is scored on the fitted line.")
_PRECISION = _diagnostic("precision_recall", figures.precision_recall_curve, "the reference genes, by falling BF.")

TOPIC = Topic(
    "counts",
    "From read counts to Bayes factors",
    across_tissues(
        Result("replicates", "Replicate agreement", "figure", _AGREEMENT),
        Result("densities", "The two reference distributions", "figure", _DENSITIES),
        Result("scoring-precision", "Precision and recall", "figure", _PRECISION),
        Result("chromosome", "Copy-number correction", "figure", _chromosome),
    ),
    [lambda run: how_scored(run.dataset.origin)],
    is_set_up=lambda run: bool(run.dataset.origin.scoring),
)
