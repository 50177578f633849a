"""Which samples make the two arms, and their reads on one scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, row_means
from jloe_engine.counts.differential.scores import Levels
from jloe_engine.errors import AnalysisError, InputError
from jloe_engine.guides import Guides
from jloe_engine.screens import labels
from jloe_engine.words import counted, listing

PSEUDOCOUNT, FEWEST_READS, WELL_READ = 10, 3, 10
FEWEST_GENES, FEWEST_TO_SCALE_ON = 20, 20


@dataclass(frozen=True)
class Arm:
    name: str
    samples: tuple[str, ...]
    start: tuple[str, ...] = ()  # the plasmid or day 0


@dataclass(frozen=True, eq=False)
class TwoArms:
    guides: Guides
    control: Arm
    treated: Arm
    on_controls: bool = False  # whether the control guides say what no change is

    def __post_init__(self) -> None:
        guides = self.guides
        if guides.is_fold_change:
            raise InputError(f"{guides.name} holds fold changes. Comparing two arms needs their read counts.")
        roles = {"the control arm": self.control.samples, "the treated arm": self.treated.samples}
        for role, samples in roles.items():
            if not samples:
                raise InputError(
                    f"{role.capitalize()} is empty. Give it at least one sample, out of {listing(guides.samples, 12)}."
                )
        if both := [name for name in self.control.samples if name in self.treated.samples]:
            raise InputError(f"A sample can't be in both arms: {listing(both)}.")
        for role, samples in roles.items():
            if both := [name for name in self.start if name in samples]:
                raise InputError(f"A sample can't be both the starting sample and in {role}: {listing(both)}.")

    @property
    def start(self) -> list[str]:
        """The starting samples of either arm."""
        return sorted({*self.control.start, *self.treated.start})

    @property
    def samples(self) -> list[str]:
        return [*self.control.samples, *self.treated.samples, *self.start]

    @property
    def has_replicates(self) -> bool:
        return max(len(self.control.samples), len(self.treated.samples)) > 1

    def _split(self, values: Floats) -> list[Floats]:
        """The columns of the control arm, the treated arm and the start."""
        return np.hsplit(values, np.cumsum([len(self.control.samples), len(self.treated.samples)]))

    @cached_property
    def reads(self) -> Floats:
        """Guides by `samples`, scaled to one depth by median ratios."""
        reads = self.guides.columns(self.samples)
        self._require_own_reads(reads)
        usable = (reads >= WELL_READ).all(axis=1) & (self.guides.is_control if self.on_controls else True)
        if (found := int(usable.sum())) < FEWEST_TO_SCALE_ON:
            raise AnalysisError(
                f"{self.guides.name} has {counted(found, 'control guide' if self.on_controls else 'guide')} with "
                f"{WELL_READ} or more reads in every sample, and bringing the samples to one depth needs "
                f"{FEWEST_TO_SCALE_ON}."
            )
        logs = np.log2(reads[usable])
        control, treated, _ = self._split(logs)
        typical = (control.mean(axis=1) + treated.mean(axis=1)) / 2
        return np.asarray(reads / 2 ** np.median(logs - typical[:, None], axis=0))

    def _require_own_reads(self, reads: Floats) -> None:
        totals = np.nansum(reads, axis=0)
        if empty := [name for name, total in zip(self.samples, totals, strict=True) if total < len(reads)]:
            raise InputError(f"There is less than one read a guide in {listing(empty)}. Leave that out of the arms.")
        for first, second in zip(*np.nonzero(np.triu(totals[:, None] == totals, 1)), strict=True):
            if np.array_equal(reads[:, first], reads[:, second], equal_nan=True):
                raise InputError(
                    f"{self.samples[first]} and {self.samples[second]} hold the same counts, so one is a copy. "
                    "Leave it out."
                )

    @cached_property
    def _mean_reads(self) -> Floats:
        """As counted: a row for each arm."""
        return np.array([row_means(self.guides.columns(arm.samples)) for arm in (self.control, self.treated)])

    @cached_property
    def is_read(self) -> Bools:
        """Whether a guide has a count in each arm, and enough reads in the two."""
        return np.asarray(self._mean_reads.mean(axis=0) >= FEWEST_READS)

    @cached_property
    def surviving(self) -> dict[Arm, Bools]:
        """For an arm under so strong a selection that it lost most of the `rows`, those that it kept."""
        kept = zip((self.control, self.treated), self._mean_reads[:, self.rows] >= FEWEST_READS, strict=True)
        return {arm: is_kept for arm, is_kept in kept if is_kept.mean() < 0.5}

    @cached_property
    def rows(self) -> Ints:
        """The guides that are compared."""
        return np.flatnonzero(self.is_read & (~self.guides.is_control | self.on_controls))

    @cached_property
    def _genes(self) -> tuple[Ints, np.ndarray]:
        # Control guides belong together by name alone, so each stands by itself.
        is_control = self.guides.is_control[self.rows]
        gene_of = np.empty(len(self.rows), dtype=np.intp)
        gene_of[~is_control], symbols = pd.factorize(self.guides.genes[self.rows[~is_control]])
        gene_of[is_control] = len(symbols) + np.arange(is_control.sum())
        return gene_of, symbols

    @cached_property
    def genes(self) -> pd.Index:
        """Those that are tested. In `levels`, any control guides come after them."""
        return labels(self._genes[1], "gene")

    @cached_property
    def levels(self) -> Levels:
        control, treated, start = self._split(np.log2(self.reads[self.rows] + PSEUDOCOUNT))
        gene_of = self._genes[0]
        guides = np.bincount(gene_of)[: len(self.genes)]
        if (found := int((guides > 1).sum())) < FEWEST_GENES:
            raise AnalysisError(
                f"{self.guides.name} has reads for two or more guides of {counted(found, 'gene')}. Telling a "
                f"difference from noise needs {FEWEST_GENES} such genes."
            )
        ended = (row_means(control) + row_means(treated)) / 2
        # Without a starting sample, every guide is taken to have started as the typical one.
        started = row_means(start) if self.start else np.full(len(ended), np.median(ended))
        if self.control.start and self.treated.start:
            # Arms that were transduced apart are moved to one start, so that their fold changes are compared.
            own = [row_means(start[:, np.isin(self.start, arm.start)]) for arm in (self.control, self.treated)]
            gap = np.nan_to_num(own[1] - own[0])[:, None] / 2
            control, treated = control + gap, treated - gap
        anchors = self.guides.is_control[self.rows] if self.on_controls else None
        return Levels(control, treated, np.where(np.isnan(started), ended, started), gene_of, anchors)

    @property
    def notes(self) -> list[str]:
        """What was left out."""
        guides = self.guides
        targets = ~guides.is_control
        notes = []
        if missing := int(np.isnan(self.reads).sum()):
            notes.append(f"Left out {counted(missing, 'missing count')}.")
        if unread := int((targets & ~self.is_read).sum()):
            lost = len(pd.unique(guides.genes[targets])) - len(self.genes)
            untested = f", which leaves {counted(lost, 'gene')} untested" if lost else ""
            notes.append(f"Left out {counted(unread, 'guide')} with a mean of under {FEWEST_READS} reads{untested}.")
        return notes
