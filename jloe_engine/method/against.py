"""Screens called one at a time against reference screens."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, blocks, count
from jloe_engine.errors import AnalysisError
from jloe_engine.matching import match_genes
from jloe_engine.method.hits import Hits
from jloe_engine.method.positions import assured_cutoffs, depth_above, is_enough
from jloe_engine.method.priors import Priors, choose_priors
from jloe_engine.method.rescue import Rescue
from jloe_engine.method.runs import reaching
from jloe_engine.screens import Screens, labels
from jloe_engine.settings import Settings

MIN_SCALE_GENES = 100


@dataclass(frozen=True, eq=False)
class Against:
    """Each draw is one of these screens plus screens of the reference, with the reference's priors."""

    hits: Hits
    reference: Hits
    reference_rows: Ints  # -1 where the reference lacks the gene
    priors: Priors

    @property
    def screens(self) -> Screens:
        return self.hits.screens

    @property
    def settings(self) -> Settings:
        return self.hits.settings

    @cached_property
    def reference_screens(self) -> Ints:
        """For each gene, the reference screens that measured it."""
        return np.where(self.reference_rows >= 0, self.reference.screens.measured[self.reference_rows], 0)

    @cached_property
    def support(self) -> Ints:
        """For each gene, the reference screens in which it is a hit."""
        return np.where(self.reference_rows >= 0, self.reference.per_gene[self.reference_rows], 0)

    @property
    def in_reference(self) -> Bools:
        return self.reference_screens > 0

    @cached_property
    def frequency(self) -> Floats:
        return self._results[0]

    @property
    def is_called(self) -> Bools:
        return is_enough(self.frequency, self.settings)

    @property
    def total_frequency(self) -> Floats:
        """For each gene, over its screens."""
        return np.asarray(np.nansum(self.frequency, axis=1))

    @cached_property
    def prior(self) -> Floats:
        """The mean prior over all draws."""
        return self._results[1]

    @cached_property
    def odds(self) -> Floats:
        return self.screens.values + self.prior

    @cached_property
    def _results(self) -> tuple[Floats, Floats]:
        scores = self.screens.values
        frequency, prior = self.hits.mask + 0 * scores, self.settings.base_prior + 0 * scores
        rows = np.flatnonzero(self.in_reference if self.settings.rule == "notebook" else self.support)
        reach, higher, equal = self._ranks(rows)
        for column in range(scores.shape[1]):
            # A tie leaves the screen any of several positions, which share their results.
            own, above, places = scores[rows, column], higher[column], equal[column] + 1
            gene, firsts = np.repeat(np.arange(len(rows)), places), places.cumsum() - places
            position = above[gene] + np.arange(len(gene)) - firsts[gene]
            depth = depth_above(position, reach[:, gene], self.reference_screens[rows][gene], self.settings)
            needed = np.searchsorted(-self.priors.cutoffs, -own[gene])
            frequency[rows, column] = np.bincount(gene, depth[needed, np.arange(len(gene))]) / places + 0 * own
            prior[rows, column] = np.bincount(gene, self.priors.mean(depth)) / places + 0 * own
        return frequency, prior

    def _ranks(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """By gene, the reference screens that reach each cutoff, and those above and level with each screen."""
        reference, cutoffs = self.reference.screens.values, self.priors.cutoffs
        reach = np.empty((len(cutoffs), len(rows)), dtype=np.intp)
        higher, equal = np.empty((2, len(self.screens.names), len(rows)), dtype=np.intp)
        for part in blocks(len(rows), reference.shape[1]):
            others = reference.take(self.reference_rows[rows[part]], axis=0)
            reach[:, part] = reaching(others, cutoffs)
            for column, own in enumerate(self.screens.values[rows[part]].T[:, :, None]):
                higher[column, part], equal[column, part] = count(others > own, axis=1), count(others == own, axis=1)
        return reach, higher, equal

    @property
    def scale_ratios(self) -> dict[str, float]:
        """How high each screen scores the genes that most of the reference finds, where its median screen is 1."""
        rows = np.flatnonzero(2 * self.support > self.reference_screens)
        if len(rows) < MIN_SCALE_GENES:
            return {}
        own, theirs = self.screens.only(rows), self.reference.screens.only(self.reference_rows[rows])
        return {str(name): x for name, x in (own.scores.median() / theirs.scores.median().median()).dropna().items()}

    def only(self, rows: Ints) -> "Against":
        return replace(
            self, hits=Hits(self.screens.only(rows), self.settings), reference_rows=self.reference_rows[rows]
        )

    @property
    def _first_gene(self) -> Floats:
        """Its scores in the reference, as one row."""
        return self.reference.screens.values[self.reference_rows[:1]] + (0 if self.in_reference[0] else np.nan)

    @property
    def cutoffs_in_place(self) -> Floats:
        """Of the first gene: the lowest score that would be called in each screen's place among the reference's."""
        own, theirs = self.screens.values[0], self._first_gene
        above, others = count(theirs > own[:, None], axis=1), np.full(len(own), self.reference_screens[0])
        cutoffs = assured_cutoffs(above, reaching(theirs, self.priors.cutoffs), others, self.priors)
        return np.where(np.isnan(own), np.nan, cutoffs)

    def among_reference(self, screen: str) -> Rescue:
        """Of the first gene: calling a screen against a reference is JLOE on the reference plus that screen."""
        own = replace(self.screens.only(np.array([0])).select([screen]), expression=None, truth=None)
        theirs = [f"{name} (reference)" if name == screen else name for name in self.reference.screens.names]
        values, names = np.hstack([own.values, self._first_gene]), labels([screen, *theirs], "screen")
        joined = replace(own, values=values, names=names, tissues=("",) * len(names), annotations={}, guides=None)
        return Rescue(Hits(joined, self.settings), self.priors)


def call_against(hits: Hits, reference: Screens) -> Against:
    """Call each screen against `reference`, less any of these screens that it holds."""
    others = Hits(without_copies(reference, hits.screens), hits.settings)
    return Against(hits, others, match_genes(hits.screens, reference), choose_priors(others))


def without_copies(reference: Screens, own: Screens) -> Screens:
    """A screen is no evidence for itself, under whatever name the reference holds it."""
    rows = match_genes(own, reference)
    shared = np.flatnonzero(rows >= 0)
    sample = shared[:: max(1, len(shared) // 200)]
    mine, theirs = own.values[sample, :, None], reference.values[rows[sample], None, :]
    equal, comparable = (mine == theirs).sum(axis=0), (~np.isnan(mine + theirs)).sum(axis=0)
    # A handful of equal scores can be chance, unless the names agree too.
    named_alike = own.names.to_numpy()[:, None] == reference.names.to_numpy()
    copies = ((equal == comparable) & (comparable >= np.where(named_alike, 1, 50))).any(axis=0)
    if copies.all():
        raise AnalysisError("The reference holds only the screens being called. Choose other screens for it.")
    return reference.select(reference.names[~copies])
