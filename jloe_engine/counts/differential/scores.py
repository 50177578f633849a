"""The test: from two arms' log reads to an effect and a z-score for each gene. docs/differences.md has the steps.

Every step treats the arms alike, so that swapping them flips the signs and nothing else.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, count, ratio, row_means
from jloe_engine.counts.differential import trends

GUIDES_IN_BIN, ABUNDANCE_BINS = 500, 120
GUIDES_IN_GROWTH_BIN, GROWTH_BINS = 200, 100
GENES_IN_BIN, DROPOUT_BINS = 300, 80
FEWEST_DROPOUT_BINS = 5  # so that a small library's hits of both directions don't share one
LIKE_GROWTH = 0.1  # arms grew alike if their dropouts differ by less than this share
GROWTH_DOUBT = 0.6  # the SD of a gene's own share of a difference in growth, where its likes have 1
# The degrees of freedom that the trend counts for, beside those of a guide's or a gene's own replicates.
GUIDE_PRIOR, GENE_PRIOR = 10, 30
GUIDE_LIMIT, LEAD_LIMIT = 4, 1  # in SDs: of one replicate, and beyond the gene's next guide


@dataclass(frozen=True, eq=False)
class Levels:
    """Normalised log2 reads, a row for each guide. NaN is missing; each arm has at least one value."""

    control: Floats
    treated: Floats
    start: Floats  # one value a guide
    gene_of: Ints  # from 0, without gaps
    anchors: Bools | None  # control guides, where they say what no change is

    @cached_property
    def means(self) -> tuple[Floats, Floats]:
        return row_means(self.control), row_means(self.treated)

    @cached_property
    def replicates(self) -> tuple[Ints, Ints]:
        return count(~np.isnan(self.control), axis=1), count(~np.isnan(self.treated), axis=1)

    @cached_property
    def residuals(self) -> tuple[Floats, Floats]:
        """Each replicate less its arm's mean."""
        control, treated = self.means
        return np.nan_to_num(self.control - control[:, None]), np.nan_to_num(self.treated - treated[:, None])

    @cached_property
    def dropouts(self) -> tuple[Floats, Floats]:
        control, treated = self.means
        return control - self.start, treated - self.start

    @cached_property
    def guides(self) -> Ints:
        """How many each gene has."""
        return np.bincount(self.gene_of)

    def gene_sums(self, values: Floats | Bools) -> Floats:
        return np.asarray(np.bincount(self.gene_of, values), dtype=np.float64)

    def gene_means(self, values: Floats) -> Floats:
        return self.gene_sums(values) / self.guides

    def of_other_guides(self, values: Floats) -> Floats:
        """For each guide, the mean over the rest of its gene; 0 where it is alone."""
        return (self.gene_sums(values)[self.gene_of] - values) / np.maximum(self.guides - 1, 1)[self.gene_of]


@dataclass(frozen=True)
class Scores:
    """For each gene."""

    effect: Floats
    z: Floats
    agreeing: Ints  # its guides that moved its way by an SD or more


def score(levels: Levels) -> Scores:
    control, treated = levels.means
    abundance = (2 * np.logaddexp2(control, treated) + levels.start) / 3
    alike = trends.bins(abundance, GUIDES_IN_BIN, ABUNDANCE_BINS)
    change = treated - control
    if levels.anchors is None:
        growth, sure_growth = _growth(levels, change)
        change -= growth
        change -= trends.along(abundance, alike, change, trends.median)
    else:  # most genes may differ, so they can't say what is growth
        sure_growth = np.zeros(len(change))
        change -= trends.median(change[levels.anchors])
    noise = _noise(levels, change, abundance, alike)
    return _scores(levels, change, change / noise, _combined(levels, change, noise, sure_growth))


def score_by_rank(levels: Levels) -> Scores:
    """After a strong selection, a few guides survive by luck, and only their ranks have a known distribution."""
    control, treated = levels.means
    change = treated - control - trends.median(treated - control)
    guide_z = trends.normal_scores(change)
    z = levels.gene_sums(guide_z) / np.sqrt(levels.guides)
    return _scores(levels, change, guide_z, z / max(trends.spread(z), 1))


def _scores(levels: Levels, change: Floats, guide_z: Floats, z: Floats) -> Scores:
    agreeing = levels.gene_sums(guide_z * np.sign(z)[levels.gene_of] >= 1)
    return Scores(levels.gene_means(change), z, agreeing.astype(np.intp))


def _growth(levels: Levels, change: Floats) -> tuple[Floats, Floats]:
    """The change that each guide owes to one arm's having grown for longer, and the part of it that is sure.

    It is the change among genes that drop as the rest of the guide's gene does: in both arms, or in the milder.
    """
    control, treated = map(levels.of_other_guides, levels.dropouts)
    both = (control + treated) / 2
    # Sorted by the milder arm, so that genes which drop in one arm alone can't fill a bin and pass for growth.
    milder = np.where(np.abs(control) < np.abs(treated), control, treated)
    parts = trends.bins(milder, GUIDES_IN_GROWTH_BIN, GROWTH_BINS)
    changes = np.array([trends.median(change[part]) for part in parts])

    def at(dropout: Floats) -> Floats:
        centres = np.array([trends.median(dropout[part]) for part in parts])
        curve = np.sort(centres), changes[np.argsort(centres)]
        return np.asarray(np.interp(dropout, *curve) - np.interp(0, *curve))

    return at(both), at(milder)


def _noise(levels: Levels, change: Floats, abundance: Floats, alike: list[Ints]) -> Floats:
    """Each guide's SD: that of guides as abundant, moved toward what its own replicates show."""
    control, treated = levels.replicates
    sampling = np.sqrt(1 / control + 1 / treated)
    # Guides of one gene differ by noise alone, whatever the gene does.
    others = levels.guides[levels.gene_of] - 1
    scatter = (change - levels.of_other_guides(change)) * np.sqrt(ratio(others, others + (others > 0), 1.0))
    noise = sampling * trends.along(abundance, alike, scatter / sampling, trends.spread)
    freedom = control + treated - 2
    if freedom.any():
        squares = np.add(*((residuals**2).sum(axis=1) for residuals in levels.residuals))
        usual_squares, usual_freedom = (
            trends.along(abundance, alike, y, trends.mean) for y in (squares, 1.0 * freedom)
        )
        usual = ratio(usual_squares, usual_freedom)
        noise *= np.sqrt((GUIDE_PRIOR + np.nan_to_num(ratio(squares, usual))) / (GUIDE_PRIOR + freedom))
    return noise * trends.spread((change / noise)[slice(None) if levels.anchors is None else levels.anchors])


def _combined(levels: Levels, change: Floats, noise: Floats, sure_growth: Floats) -> Floats:
    """Each gene's z: its guides' mean change, weighted by their precision, over its standard error."""
    control, treated = levels.replicates
    limit = GUIDE_LIMIT * np.sqrt(2 / (1 / control + 1 / treated))
    precision = np.sqrt(levels.gene_sums(noise**-2))

    def pooled(guide_z: Floats) -> Floats:
        return levels.gene_sums(guide_z / noise) / precision

    def disagreement(residuals: Floats) -> Floats:
        return np.asarray(sum(pooled((column / noise).clip(-limit, limit)) ** 2 for column in residuals.T))

    guide_z = change / noise
    lowest, highest = (sign * (_second_highest(levels, sign * guide_z) + LEAD_LIMIT) for sign in (-1, 1))
    z = pooled(guide_z.clip(lowest, highest).clip(-limit, limit)) / np.hypot(
        1, GROWTH_DOUBT * pooled(sure_growth / noise)
    )
    return _calibrated(levels, z, np.add(*map(disagreement, levels.residuals)), levels.gene_means(sure_growth))


def _calibrated(levels: Levels, z: Floats, disagreement: Floats, growth: Floats) -> Floats:
    """Scaled to the spread of genes that don't differ, which is wider among genes that drop."""
    dropout = levels.gene_means(np.add(*levels.dropouts)) / 2
    alike = trends.bins(dropout, min(GENES_IN_BIN, len(z) // FEWEST_DROPOUT_BINS), DROPOUT_BINS)
    if disagreement.any():
        relative, freedom = disagreement / disagreement.mean(), levels.gene_means(np.add(*levels.replicates) - 2.0)
        z = z / np.sqrt((GENE_PRIOR + freedom * relative) / (GENE_PRIOR + freedom))
        z = z / np.sqrt(np.maximum(trends.along(dropout, alike, relative, trends.mean), 1))
    if levels.anchors is None:
        z = z - trends.median(z)
    overall = trends.spread(z) if levels.anchors is None else max(trends.calmer_spread(z[levels.guides > 1]), 1)
    # Replicates tell how much wider only if the arms grew alike. Otherwise the genes' own spread must.
    if disagreement.any() and np.linalg.norm(growth) <= LIKE_GROWTH * np.linalg.norm(dropout):
        return z / overall
    return z / np.maximum(trends.along(dropout, alike, z, trends.calmer_tail), overall)


def _second_highest(levels: Levels, values: Floats) -> Floats:
    """For each guide, its gene's second highest value, and at least 0."""
    highest, second = np.zeros((2, len(levels.guides)))
    np.maximum.at(highest, levels.gene_of, values)
    is_highest = values == highest[levels.gene_of]
    np.maximum.at(second, levels.gene_of, np.where(is_highest, 0, values))
    return np.where(levels.gene_sums(is_highest) > 1, highest, second)[levels.gene_of]
