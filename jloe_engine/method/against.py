"""Screens called one at a time against a reference panel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, count
from jloe_engine.errors import AnalysisError
from jloe_engine.method.hits import Hits
from jloe_engine.method.positions import depth_above
from jloe_engine.method.priors import Priors, choose_priors
from jloe_engine.method.rescue import Calls, require_jloe_scale
from jloe_engine.method.runs import reaching
from jloe_engine.screens import Screens, match_genes


@dataclass(frozen=True, eq=False)
class Against(Calls):
    """Each panel is one of these screens plus screens of the reference, with the reference's priors."""

    hits: Hits
    reference: Hits
    reference_rows: Ints  # -1 where the reference lacks the gene
    priors: Priors

    @property
    def caveat(self) -> str:
        return max(self.screens.caveat, self.reference.screens.caveat, key=len)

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

    @property
    def borderline(self) -> Bools:
        """Not hits, but high enough for support to rescue."""
        return np.asarray((self.screens.values >= self.priors.cutoffs[-1]) & ~self.hits.mask)

    @cached_property
    def frequency(self) -> Floats:
        return self._results[0]

    @cached_property
    def prior(self) -> Floats:
        """The mean prior over all panels."""
        return self._results[1]

    @cached_property
    def odds(self) -> Floats:
        return self.screens.values + self.prior

    @cached_property
    def _results(self) -> tuple[Floats, Floats]:
        scores = self.screens.values
        frequency, prior = self.hits.mask + 0 * scores, self.settings.base_prior + 0 * scores
        rows = np.flatnonzero(self.in_reference if self.settings.rule == "notebook" else self.support)
        others = self.reference.screens.values[self.reference_rows[rows]]
        reach = reaching(others, self.priors.cutoffs)
        for column in range(scores.shape[1]):
            own = scores[rows, column]
            # A tie leaves the screen any of several positions, which share their results.
            above, places = count(others > own[:, None], axis=1), count(others == own[:, None], axis=1) + 1
            gene, firsts = np.repeat(np.arange(len(rows)), places), places.cumsum() - places
            position = above[gene] + np.arange(len(gene)) - firsts[gene]
            depth = depth_above(position, reach[:, gene], self.reference_screens[rows][gene], self.settings)
            needed = np.searchsorted(-self.priors.cutoffs, -own[gene])
            frequency[rows, column] = np.bincount(gene, depth[needed, np.arange(len(gene))]) / places + 0 * own
            prior[rows, column] = np.bincount(gene, self.priors.mean(depth)) / places + 0 * own
        return frequency, prior


def call_against(hits: Hits, reference: Screens) -> Against:
    """Call each screen against `reference`, less any of these screens that it holds."""
    require_jloe_scale(hits.screens)
    require_jloe_scale(reference)
    panel = Hits(without_copies(reference, hits.screens), hits.settings)
    return Against(hits, panel, match_genes(hits.screens, reference), choose_priors(panel))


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
