"""What scoring did, in words: notes for the user, and steps for the methods. Nothing that didn't happen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from jloe_engine.counts.bayes_factors import FOLDS, SEED
from jloe_engine.counts.quality import LEFT_OUT, CountQuality
from jloe_engine.counts.scoring import ScoredScreen, Scorer
from jloe_engine.guides import Design
from jloe_engine.screens import Origin
from jloe_engine.words import counted, listing

CITED = {"BAGEL2 method": "Kim and Hart, 2021", "CRISPRcleanR method": "Iorio et al., 2018"}
MOST_DESIGNS_NOTED = 12


def _span(numbers: Sequence[float]) -> str:
    low, high = (f"{round(number, 1):,g}" for number in (min(numbers), max(numbers)))
    return low if low == high else f"{low} to {high}"


def _logistic_line(scorer: Scorer) -> str:
    classes = scorer.classes
    non_essentials = counted(int(classes.non_essential[: len(scorer.guides.symbols)].sum()), "non-essential")
    return f"logistic regression on {counted(int(classes.essential.sum()), 'reference essential')} and {non_essentials}"


def steps(scorer: Scorer, quality: CountQuality, scored: Sequence[ScoredScreen]) -> list[str]:
    """Clauses that follow "From the guides' data,"."""
    guides, said = scorer.guides, []
    if left_out := quality.table.index[quality.table["role"] == LEFT_OUT].unique().tolist():
        said.append(f"samples that failed the quality checks were left out ({listing(left_out, 12)})")
    if fewest := [screen.fewest_reads for screen in scored if screen.fewest_reads and screen.without_changes]:
        said.append(f"guides with under {_span(fewest)} control reads were given no fold change")
    if guides.scaled_on_controls:
        said.append(f"samples were normalised on {counted(int(guides.is_control.sum()), 'control guide')}")
    if guides.is_corrected:
        said.append("fold changes were taken as given, already corrected for copy number")
    if scorer.positions is not None:
        said.append("copy-number effects were corrected by the CRISPRcleanR method, on the mean of the replicates")
    if not scorer.fit:
        against = f" against {baseline}" if (baseline := scored[0].design.baseline) else ""
        return [*said, f"each gene was scored by the mean log2 fold change of its guides{against}"]
    if scorer.classes.stand_ins:
        said.append(f"{counted(scorer.classes.stand_ins, 'control guide')} stood in for non-essential genes")
    folds = f"with {FOLDS}-fold cross-validation (seed {SEED})" if scorer.resample else "without resampling"
    line = (
        f", with its line fitted by {_logistic_line(scorer)}, then again with the genes that this put beyond doubt"
        if scorer.fit == "logistic"
        else ""
    )
    return [*said, f"Bayes factors were computed by the BAGEL2 method {folds}{line}"]


def notes(scorer: Scorer, planned: Sequence[Design], scored: Sequence[ScoredScreen], genes: pd.DataFrame) -> list[str]:
    guides, designs = scorer.guides, [screen.design for screen in scored]
    said = [_described(design) for design in designs] if len(designs) <= MOST_DESIGNS_NOTED else []
    wanted = {name for design in planned for name in (*design.samples, *design.controls)}
    if unused := [name for name in guides.samples if name not in wanted]:
        said.append(f"Not used, as part of no screen: {listing(unused, 12)}.")
    gaps = {name: int(np.isnan(guides.columns([name])).sum()) for name in guides.samples if name in wanted}
    if missing := sum(gaps.values()):
        what = counted(missing, "missing value" if guides.is_fold_change else "missing count")
        said.append(f"Left out {what}, in {listing(name for name, gap in gaps.items() if gap)}.")
    if any(lost := [screen.without_changes for screen in scored]):
        lacks = ["missing values"]
        if fewest := [screen.fewest_reads for screen in scored if screen.fewest_reads]:
            lacks = [f"under {_span(fewest)} control reads", "missing counts"]
        if scorer.positions is not None:
            lacks.append("no position")
        each = " in each screen" if len(scored) > 1 else ""
        said.append(f"No fold change for {_span(lost)} of {len(guides.ids):,} guides{each}: {', or '.join(lacks)}.")
    if unmeasured := genes.index[genes.isna().any(axis=1)].tolist():
        where = " in at least one screen" if len(scored) > 1 else ""
        said.append(
            f"Unmeasured{where}, with no guide left: {counted(len(unmeasured), 'gene')} ({listing(unmeasured)})."
        )
    if scorer.fit == "logistic":
        said.append(
            f"The line was fitted by {_logistic_line(scorer)}: BAGEL2's own shrinks the BFs where they are few."
        )
    return said


def _described(design: Design) -> str:
    against = f" against {listing(design.controls)}" if design.controls else " (ready fold changes)"
    return f"{design.name}: {listing(design.samples)}{against}."


def how_scored(origin: Origin) -> str:
    """The methods' sentence, with its citations; empty for scores that were not made here."""
    if not (said := origin.scoring):
        return ""
    # Version 0.1 recorded this filter even where it removed nothing.
    if "Removed 0 guides known to target several genes." in origin.notes:
        said = said.removeprefix("guides that target several genes were removed; ")
    if any(note.startswith("Removed 0 genes (0 guides)") for note in origin.notes):
        said = said.replace("genes that are not protein-coding were removed; ", "")
    for method, source in CITED.items():
        said = said.replace(method, f"{method} ({source})")
    return f"From the guides' data, {said}."
