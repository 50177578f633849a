"""JLOE: each screen's calls, with the evidence of the other screens of its tissue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, blocks, count
from jloe_engine.method.hits import Hits
from jloe_engine.method.positions import assured_cutoffs, is_enough, mean_log_odds, notebook_rule
from jloe_engine.method.priors import Priors, choose_priors
from jloe_engine.method.runs import reaching, run_survival
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Rescue:
    """JLOE within one group of screens. Arrays are genes by screens; missing in is missing out."""

    hits: Hits
    priors: Priors

    @property
    def screens(self) -> Screens:
        return self.hits.screens

    @property
    def settings(self) -> Settings:
        return self.hits.settings

    @cached_property
    def frequency(self) -> Floats:
        if self.settings.rule == "notebook":
            return self._notebook[0]
        scores, rows = self.screens.values, self.hits.rows
        needed, survival = self._levels[0], self._survival
        frequency = np.zeros(scores.shape)
        for part in blocks(*needed.shape):
            by_gene = np.ascontiguousarray(survival.T[part])
            frequency[rows[part]] = by_gene.take(needed[part] + np.arange(0, by_gene.size, len(survival))[:, None])
        gaps = np.flatnonzero(self.screens.measured < scores.shape[1])
        frequency[gaps] += 0 * scores[gaps]
        return frequency

    @cached_property
    def _survival(self) -> Floats:
        """Row `d` is the call frequency of a screen that needs `d` calls above it, for each gene with a hit."""
        reach, others = self._levels[1], self.screens.measured[self.hits.rows] - 1
        return run_survival(np.minimum(reach, others), others, np.minimum(others, len(reach) - 1))

    @property
    def is_called(self) -> Bools:
        """Frequency falls with the score, so each gene has a lowest score that is called, and pages need no more."""
        if self.settings.rule == "notebook":
            return is_enough(self.frequency, self.settings)
        lowest = np.full(len(self.screens.genes), self.settings.threshold)
        lowest[self.hits.rows] = self.priors.cutoffs[is_enough(self._survival, self.settings).sum(axis=0) - 1]
        return self.screens.values >= lowest[:, None]

    @property
    def total_frequency(self) -> Floats:
        """For each gene, over its screens."""
        if self.settings.rule == "notebook":
            return np.asarray(np.nansum(self.frequency, axis=1))
        totals = np.zeros(len(self.screens.genes))
        totals[self.hits.rows] = (np.diff(self._levels[1], axis=0, prepend=0) * self._survival[:-1]).sum(axis=0)
        return totals

    @cached_property
    def odds(self) -> Floats:
        if self.settings.rule == "notebook":
            return self._notebook[1]
        return mean_log_odds(self.screens.values, self.screens.measured, self.hits.rows, self._levels[1], self.priors)

    @cached_property
    def _levels(self) -> tuple[Ints, Ints]:
        """For genes with a hit: the calls that each screen needs above it, and the screens at each cutoff."""
        rows, cutoffs = self.hits.rows, self.priors.cutoffs
        needed = np.full((len(rows), len(self.screens.names)), len(cutoffs), dtype=np.uint8)
        reach = np.empty((len(cutoffs), len(rows)), dtype=np.intp)
        for part in blocks(*needed.shape):
            scores = self.screens.values.take(rows[part], axis=0)
            for level, cutoff in enumerate(cutoffs):
                reached = scores >= cutoff
                needed[part] -= reached.view(np.uint8)
                reach[level, part] = count(reached, axis=1)
        return needed, reach

    @cached_property
    def _notebook(self) -> tuple[Floats, Floats]:
        return notebook_rule(self.screens.values, self.screens.measured, self.priors)

    @property
    def genes_by_calls(self) -> Floats:
        """The mean number of genes with 1, 2, ... calls in a draw, under the paper's rule."""
        screens, size = self.screens.measured[self.hits.rows], self.hits.panel_size
        full = screens >= size
        survival = run_survival(self._levels[1][:size, full], screens[full], np.full(full.sum(), size))
        return np.asarray(-np.diff(survival[1:].sum(axis=1), append=0))

    def only(self, rows: Ints) -> "Rescue":
        return Rescue(Hits(self.screens.only(rows), self.settings), self.priors)

    @property
    def cutoffs_in_place(self) -> Floats:
        """Of the first gene: the lowest score that would be called in each screen's place in the ranking."""
        scores = self.screens.values[:1]
        above = count(scores > scores.T, axis=1)
        others = np.full(len(above), max(self.screens.measured[0] - 1, 0))
        cutoffs = assured_cutoffs(above, reaching(scores, self.priors.cutoffs), others, self.priors)
        return np.where(np.isnan(scores[0]), np.nan, cutoffs)


def rescue_group(hits: Hits) -> Rescue:
    """JLOE with all of these screens lending each other evidence."""
    return Rescue(hits, choose_priors(hits))
