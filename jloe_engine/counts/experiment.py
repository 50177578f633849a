"""The paper's path from read counts to a dataset: filter, judge the samples, correct, score."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from jloe_engine.counts import record
from jloe_engine.counts.classes import FEW_REFERENCE_GENES, MIN_STAND_INS, Classes
from jloe_engine.counts.design import Plan
from jloe_engine.counts.filters import Filtered, filtered
from jloe_engine.counts.options import ScoringOptions
from jloe_engine.counts.quality import CountQuality, judge_samples
from jloe_engine.counts.scoring import ScoredScreen, Scorer
from jloe_engine.errors import AnalysisError, MissingReferenceError
from jloe_engine.files.sources import checksums, stem
from jloe_engine.guides import Design, Guides
from jloe_engine.kinds import BF, FOLD_CHANGE
from jloe_engine.lines import split_ccle
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import CONDITION, Origin, Screens, are_mouse_symbols, labels
from jloe_engine.store.references import References
from jloe_engine.words import counted, listing

# With fewer, a gene's neighbours in the guide library lie too far off to share its copy number.
MIN_PLACED_GENES = 5000
MOST_THREADS = 8


@dataclass(frozen=True, eq=False)
class Scoring:
    dataset: Screens
    scores: pd.DataFrame  # with the controls' rows
    failed: list[str]  # screens
    problems: list[str]  # those of the dataset's notes that nobody should miss


@dataclass(frozen=True, eq=False)
class Experiment:
    table: Guides  # as it was read
    library: pd.DataFrame | None
    plan: Plan
    references: References
    options: ScoringOptions
    files: Sequence[Path] = ()

    @cached_property
    def _filtered(self) -> Filtered:
        options, symbols = self.options, None
        if options.update_symbols or options.protein_coding:
            symbols = self.references.symbols(
                "Updating gene symbols" if options.update_symbols else "Keeping protein-coding genes"
            )
        return filtered(self.table, self.library, symbols, options)

    @cached_property
    def guides(self) -> Guides:
        guides, on_controls = self._filtered.guides, self.options.normalise == "controls"
        if on_controls and (guides.is_fold_change or guides.is_control.sum() < MIN_STAND_INS):
            raise AnalysisError(
                f"Normalising on control guides needs the read counts of {MIN_STAND_INS} or more, with a name such as "
                f"'non-targeting' for their gene. {guides.name} has {guides.is_control.sum():,}."
            )
        if on_controls and self._placing[0] is not None:
            raise AnalysisError(
                "The copy-number correction centres every stretch of a chromosome on zero, which would undo "
                "normalising on control guides. Normalise on all reads, or leave out the guides' positions."
            )
        return replace(guides, min_reads=self.options.min_reads, scaled_on_controls=on_controls)

    @cached_property
    def _placing(self) -> tuple[pd.DataFrame | None, str]:
        """Each guide's position, or why there is none."""
        guides, library = self._filtered.guides, self.library
        if library is None or "start" not in library:
            return None, ""
        if guides.is_corrected:
            return None, "these fold changes are corrected already"
        if any(design.baseline for design in self.plan.designs):
            return None, "both arms share the copy number of their cells"
        placed = library[library["chromosome"] != ""]
        positions = placed[~placed.index.duplicated()].reindex(guides.ids)[["chromosome", "start"]]
        if (genes := len(set(guides.genes[positions["start"].notna()]))) < MIN_PLACED_GENES:
            return None, (
                f"the guide library places {counted(genes, 'gene')}, and with under {MIN_PLACED_GENES:,} the "
                "correction takes essential genes for amplified stretches"
            )
        return positions, ""

    @property
    def why_uncorrected(self) -> str:
        """Why a guide library with positions gives no copy-number correction; else empty."""
        return self._placing[1]

    @property
    def gives_bayes_factors(self) -> bool:
        return self.options.kind == BF.name and not any(design.baseline for design in self.plan.designs)

    def require_references(self) -> None:
        """Raises what `score` would, where the reference lists are lacking or too short for this table."""
        if self.gives_bayes_factors and (shortage := self._classes().shortage):
            raise AnalysisError(shortage)

    def _classes(self) -> Classes:
        is_mouse = are_mouse_symbols(self.guides.genes)
        markers = self.references.species_markers(is_mouse, self.options.update_symbols, "Scoring read counts")
        return Classes.of(self.guides, markers)

    @cached_property
    def classes(self) -> Classes:
        """Empty without the reference lists, which only Bayes factors need."""
        with suppress(MissingReferenceError):
            return self._classes()
        return Classes.of(self.guides, None)

    @cached_property
    def quality(self) -> CountQuality:
        return judge_samples(self.guides, self.plan.designs, self.classes, self.options.keep_doubtful)

    @property
    def _fit(self) -> str:
        if not self.gives_bayes_factors:
            return ""
        if self.options.fit != "auto":
            return self.options.fit
        return "logistic" if self.classes.stand_ins or self.classes.fewest <= FEW_REFERENCE_GENES else "bagel2"

    def score(self, progress: Progress = quietly) -> Scoring:
        """Every screen that can be scored. It fails only if none can, and then names them all."""
        self.require_references()
        progress(0, "Judging the samples")
        designs = [self.quality.usable(design) for design in self.plan.designs]
        scorer = Scorer(self.guides, self.classes, self._placing[0], self._fit, self.options.resample)
        outcomes = dict(zip((design.name for design in designs), _score_all(scorer, designs, progress), strict=True))
        scored = [outcome for outcome in outcomes.values() if isinstance(outcome, ScoredScreen)]
        failures = {**self.plan.failed, **{name: why for name, why in outcomes.items() if isinstance(why, str)}}
        problems = [f"{name} was not scored. {why}" for name, why in failures.items()]
        problems += self.quality.without(list(failures)).cautions
        if not scored:
            raise AnalysisError("\n".join(problems))
        problems += [screen.why_no_hits for screen in scored if screen.why_no_hits]
        if scorer.fit and self.classes.stand_ins:
            problems.append(
                f"With too few reference non-essentials, {self.classes.stand_ins:,} control guides stand in. Guides "
                "that cut nowhere grow better than those of any gene, and then give somewhat too many hits."
            )
        if why := self.why_uncorrected:
            problems.append(f"No copy-number correction was made: {why}.")
        names = [screen.design.name for screen in scored]
        scores = pd.DataFrame(np.column_stack([s.scores for s in scored]), index=self.guides.symbols, columns=names)
        return Scoring(self._dataset(scorer, scored, scores, problems), scores, list(failures), problems)

    def _dataset(
        self, scorer: Scorer, scored: list[ScoredScreen], scores: pd.DataFrame, problems: list[str]
    ) -> Screens:
        guides = replace(
            self.guides,
            notes=(),
            problems=problems,
            designs={screen.design.name: screen.design for screen in scored},
            corrections={screen.design.name: screen.shifts for screen in scored if screen.shifts is not None},
            dropping={screen.design.name: screen.dropping for screen in scored},
            quality=self.quality.table,
        )
        controls = sorted(set(guides.genes[guides.is_control]))
        genes = scores.drop(controls)
        notes = [
            *problems,
            *self.plan.notes,
            *self.guides.notes,
            *record.notes(scorer, self.plan.designs, scored, genes),
        ]
        if controls:
            notes.append(f"Set aside {counted(len(controls), 'control')}: {listing(controls)}.")
        origin = Origin(
            checksums([*self.files, *self.references.used.values()]),
            notes=notes,
            renamed=self._filtered.renamed,
            symbols_updated=self.options.update_symbols,
            scoring="; ".join([*self._filtered.steps, *record.steps(scorer, self.quality, scored)]),
        )
        dataset = Screens(
            np.array(genes, dtype=np.float64, order="C"),
            labels(genes.index, "gene"),
            labels(genes.columns, "screen"),
            tuple(split_ccle(name)[1] for name in genes.columns),
            BF if scorer.fit else FOLD_CHANGE,
            stem(guides.name),
            origin=origin,
            guides=guides,
            diagnostics={screen.design.name: screen.diagnostics for screen in scored},
        )
        conditions = {name: design.condition for name, design in guides.designs.items() if design.condition}
        for column, texts in {**self.plan.annotations, CONDITION: conditions}.items():
            if texts:
                dataset = dataset.annotated(column, texts)
        return dataset


def _score_all(scorer: Scorer, designs: list[Design], progress: Progress) -> list[ScoredScreen | str]:
    """Each screen, or why it failed. Threads share the table, and end with the process."""

    def score(design: Design) -> ScoredScreen | str:
        if not design.samples:
            return "Every one of its samples is left out."
        if not design.controls and not scorer.guides.is_fold_change:
            return "Every one of its controls is left out."
        try:
            return scorer.score(design, progress if len(designs) == 1 else quietly)
        except AnalysisError as error:
            return str(error)

    if len(designs) == 1:
        return [score(designs[0])]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    outcomes: list[ScoredScreen | str] = []
    try:
        for design, run in [(design, pool.submit(score, design)) for design in designs]:
            progress(len(outcomes) / len(designs), f"Scoring {design.name}")
            outcomes.append(run.result())
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes
