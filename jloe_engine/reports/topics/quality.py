"""Screen quality."""

import numpy as np

from jloe_engine.plots import quality as plots
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run
from jloe_engine.studies.quality import PAPER_MINIMUM


def least_quality(run: Run) -> float:
    return run.analysis.settings.min_quality or PAPER_MINIMUM


def _ranked(run: Run) -> Plot:
    table, tip = run.analysis.quality, "Point at a screen for its name."
    caption = "A point for each screen."
    return Plot(
        lambda: plots.ranked_quality(table, least_quality(run)), lambda: table, caption, run.dataset.caveat, tip=tip
    )


def _parts(run: Run) -> Plot:
    table, caption = run.analysis.quality, "The two halves of F. A weak screen mostly lacks recall."
    return Plot(
        lambda: plots.precision_and_recall(table, least_quality(run)), lambda: table, caption, run.dataset.caveat
    )


def _table(run: Run) -> Rows:
    table = run.analysis.quality.sort_values("f_measure", kind="stable")
    cautions = np.where(table["f_measure"] < least_quality(run), "low quality", "")
    hidden = ["sign_flipped"] if any(run.dataset.tissues) else ["sign_flipped", "tissue"]
    return Rows(table.assign(caution=cautions), "The poorest first.", run.dataset.caveat, hidden=hidden)


def _methods(run: Run) -> str:
    analysis = run.analysis
    if not analysis.settings.min_quality:
        return ""
    kept, total = len(analysis.screens.names), len(analysis.unfiltered.names)
    return (
        "Screens were kept if their F-measure on reference essential and non-essential genes was at least "
        f"{analysis.settings.min_quality:g} ({kept} of {total})."
    )


TOPIC = Topic(
    "quality",
    "How good is each screen?",
    [
        Result("f-measure", "F-measure", "figure", _ranked, "quality"),
        Result("precision-recall", "Precision and recall", "figure", _parts, "quality"),
        Result("quality", "Screen by screen", "table", _table),
    ],
    [_methods],
)
