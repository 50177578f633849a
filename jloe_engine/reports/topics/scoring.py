"""How read counts became scores, and the guides behind a gene."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from jloe_engine.counts.evidence import ONE_GUIDE, guide_table
from jloe_engine.counts.fold_changes import pooled
from jloe_engine.counts.quality import CountQuality
from jloe_engine.counts.record import how_scored
from jloe_engine.counts.scoring import TWOFOLD_DROP
from jloe_engine.errors import JloeError
from jloe_engine.guides import Guides
from jloe_engine.plots import guides as figures
from jloe_engine.plots import quality as diagnostics
from jloe_engine.plots.theme import Figure
from jloe_engine.reports.results import Plot, Result, Rows, Topic, across_tissues
from jloe_engine.reports.run import Run, per_run
from jloe_engine.reports.topics import gene
from jloe_engine.words import counted, listing


def scored_screen(run: Run) -> str:
    """The screen whose diagnostics are shown; empty where the open dataset was not scored here."""
    with suppress(JloeError):
        if run.dataset.origin.scoring and not run.option("counts"):
            return run.choice("scored", dict.fromkeys(run.dataset.names, ""))
    return ""


def _subject(run: Run, screen: str, opening: str = "") -> str:
    """A dataset's only screen needs no naming beside it."""
    return " in ".join(filter(None, [opening, screen if len(run.dataset.names) > 1 else ""]))


def _guides(run: Run) -> Guides | None:
    return run.dataset.guides if scored_screen(run) else None


def quality_plot(quality: CountQuality) -> Plot:
    caption = (
        "A good sample has hundreds of reads a guide, few guides with none, a low Gini index (even counts), agrees "
        "with its replicates, and separates the reference essentials from the non-essentials: 50% is chance."
    )
    return Plot(lambda: quality.chart().figure, lambda: quality.table, caption, "", quality.headline)


def quality_rows(quality: CountQuality) -> Rows:
    table = quality.table.dropna(axis=1, how="all").sort_values("caution", key=lambda said: said == "", kind="stable")
    hidden = ["caution"] if table["missing"].any() else ["caution", "missing"]
    caption = "Agreement is Pearson's r with the other replicates, over the genes' mean fold changes."
    return Rows(table, caption, "", hidden=hidden)


def _of_samples(show: Callable[[CountQuality], Plot | Rows]) -> Callable[[Run], Plot | Rows | None]:
    return lambda run: show(CountQuality(guides.quality)) if (guides := _guides(run)) else None


@per_run
def _diagnostics(run: Run) -> Mapping[str, pd.DataFrame]:
    return run.dataset.diagnostics.get(scored_screen(run), {}) if scored_screen(run) else {}


def _diagnostic(name: str, draw: Callable[[pd.DataFrame], Figure], caption: str) -> Callable[[Run], Plot | None]:
    def make(run: Run) -> Plot | None:
        table = _diagnostics(run).get(name)
        if table is None or len(table) < 2:
            return None
        return Plot(
            lambda: draw(table),
            lambda: table,
            f"{scored_screen(run)}: {caption}",
            "",
            subject=_subject(run, scored_screen(run)),
        )

    return make


def chromosomes(run: Run) -> dict[str, str]:
    table = _diagnostics(run).get("chromosomes")
    return {} if table is None else {name: name for name in table.index.unique("chromosome")}


def _chromosome(run: Run) -> Plot | None:
    if not chromosomes(run):
        return None
    name, table = run.choice("chromosome", chromosomes(run)), _diagnostics(run)["chromosomes"]
    genes = table[table.index.get_level_values("chromosome") == name].droplevel("chromosome")
    subject = _subject(run, scored_screen(run), f"chromosome {name}")
    caption = f"Each point is a gene on {subject}. An amplified stretch sags until it is corrected."
    return Plot(lambda: diagnostics.chromosome(genes), lambda: table, caption, "", subject=subject)


def _every_guide(run: Run) -> Plot | None:
    if not (guides := _guides(run)):
        return None
    screen = scored_screen(run)
    tails = "essential genes make the tail on the left"
    if "densities" not in _diagnostics(run):  # nothing shows that the controls are a starting sample
        design = guides.designs[screen]
        against = design.baseline or listing(design.controls) or "the controls"
        tails = f"guides on the left are rarer than in {against}, and those on the right more common"
    return Plot(
        lambda: figures.change_distributions(guides.fold_changes(screen, corrected=False)),
        lambda: guide_table(guides, screen),
        f"{screen}: {tails}. This figure's data has a row for every guide.",
        "",
        subject=_subject(run, screen),
    )


def _guide_titles(guides: Guides, screen: str) -> dict[str, str]:
    replicates = {f"logFC {name}": name for name in guides.designs[screen].samples}
    return {"sgRNA": "Guide", "logFC": "Mean log2 fold change", "corrected_logFC": "After correction"} | replicates


@per_run
def _gene_guides(run: Run) -> tuple[Guides, str, pd.DataFrame] | None:
    """The marked screen, or else the first, and the gene's guides in it: those that drop furthest come first."""
    if not gene.TOPIC.is_set_up(run) or not (guides := run.dataset.guides):
        return None
    names = run.analysis.screens.names
    screen = run.option("screen") if run.option("screen") in names else str(names[0])
    rows = guides.genes == gene.gene_name(run)
    table = guide_table(guides, screen)[rows]
    if controls := guides.designs[screen].controls:
        table.insert(1, "control_reads", pooled(guides.columns(controls))[rows])
    return (guides, screen, table.sort_values("logFC")) if len(table) else None


def _is_called(run: Run, screen: str) -> bool:
    with suppress(JloeError):  # the guides are shown even where no calls can be made
        calls = run.analysis.calls
        return bool(calls.is_called[gene.gene_row(run), calls.screens.names == screen].any())
    return False


def _gene_figure(run: Run) -> Plot | None:
    if not (found := _gene_guides(run)):
        return None
    (guides, screen, table), name = found, gene.gene_name(run)
    before = table.filter(regex="^logFC ").rename(columns=_guide_titles(guides, screen))
    shifts = table["corrected_logFC"] - table["logFC"] if "corrected_logFC" in table else None
    densities = run.dataset.diagnostics.get(screen, {}).get("densities")

    def draw() -> Figure:
        if shifts is None:
            return figures.gene_guides(before, None, densities)
        return figures.gene_guides(before.add(shifts, axis=0), before, densities)

    dropping, measured = int(guides.dropping[screen][guides.symbols.get_loc(name)]), int(table["logFC"].count())
    how = "twofold or more" if densities is None else "like an essential gene's"
    verb = "drops" if dropping == 1 else "drop"
    finding = f"In {screen}, {dropping} of {name}'s {counted(measured, 'guide')} {verb} {how}."
    if guides.designs[screen].baseline:
        rising = int((table["logFC"] > -TWOFOLD_DROP).sum())
        finding += f" {rising} {'rises' if rising == 1 else 'rise'} as far."
    if dropping == 1 and _is_called(run, screen):
        finding += f" A call here {ONE_GUIDE}."
    if not measured:
        finding = f"In {screen}, none of {name}'s guides has a fold change, so the gene is unmeasured."
    caption = "A point for each replicate of each guide."
    if densities is not None:
        caption += " Left of the dashed line, a guide is evidence that the gene is essential."
    if len(table) > figures.MOST_GUIDES:
        caption += f" These are the {figures.MOST_GUIDES} that drop furthest."
    tip = "Mark a screen above to see its guides." if len(run.dataset.names) > 1 else ""
    return Plot(draw, lambda: table, caption, "", finding, _subject(run, screen, name), tip)


def _gene_rows(run: Run) -> Rows | None:
    if not (found := _gene_guides(run)):
        return None
    guides, screen, table = found
    caption = f"Log2 fold changes in {screen}."
    if np.isnan(table["logFC"]).any():
        caption += " A guide has none if it has too few control reads, or was left out of the correction."
    subject = _subject(run, screen, gene.gene_name(run))
    return Rows(table, caption, "", subject=subject, titles=_guide_titles(guides, screen), hidden=["gene"])


_AGREEMENT = _diagnostic("replicates", diagnostics.replicate_agreement, "Pearson's r of the genes' mean fold changes.")
_DENSITIES = _diagnostic("densities", diagnostics.reference_densities, "each guide is scored on the fitted line.")
_PRECISION = _diagnostic("precision_recall", diagnostics.precision_recall_curve, "the reference genes, by falling BF.")

GENE_RESULTS = [
    Result("gene-guides", "Guides", "figure", _gene_figure),
    Result("gene-guide-table", "Guide by guide", "table", _gene_rows, file="gene_guides"),
]
TOPIC = Topic(
    "counts",
    "Did the screen work? From read counts to scores",
    [
        *across_tissues(
            Result("sample-quality", "Quality of the samples", "figure", _of_samples(quality_plot)),
            Result("sample-table", "Sample by sample", "table", _of_samples(quality_rows), file="sample_quality"),
            Result("replicates", "Replicate agreement", "figure", _AGREEMENT),
            Result("densities", "The two reference distributions", "figure", _DENSITIES),
            Result("scoring-precision", "Precision and recall", "figure", _PRECISION),
            Result("chromosome", "Copy-number correction", "figure", _chromosome),
            Result("guide-changes", "Fold changes of all guides", "figure", _every_guide),
        ),
        *GENE_RESULTS,
    ],
    [lambda run: how_scored(run.dataset.origin)],
    is_set_up=lambda run: bool(run.dataset.origin.scoring),
)
