"""Bayes factors as BAGEL2 computes them (Kim and Hart), and a steadier line for few reference genes."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.counts.classes import Classes
from jloe_engine.errors import AnalysisError

FOLDS = 10
SEED = 1
SURE = 10  # the BF from which a gene helps to fit a logistic line, as an essential

GRID = np.arange(-1000, 200) / 100
# Observations are tallied in thousandths, which BAGEL2's rounded fold changes are already.
FINE, FINE_PER_STEP, FARTHEST = 1000, 10, 40
_NEWTON_STEPS, _RIDGE = 25, 1e-4


@dataclass(frozen=True, eq=False)
class Line:
    """The log2 ratio of the two densities, straightened."""

    slope: float
    intercept: float
    changes: Floats  # the fold changes at which the densities are given
    essential: Floats
    non_essential: Floats
    fitted: slice  # the part of them that the line was fitted on

    @property
    def neutral(self) -> float:
        """The fold change that speaks neither for nor against a gene."""
        return -self.intercept / self.slope

    @property
    def table(self) -> pd.DataFrame:
        ratios = np.full(len(GRID), np.nan)
        ratios[self.fitted] = np.log2(self.essential[self.fitted]) - np.log2(self.non_essential[self.fitted])
        columns = {
            "essential_density": self.essential,
            "non_essential_density": self.non_essential,
            "log2_ratio": np.where(np.minimum(self.essential, self.non_essential) > 1e-4, ratios, np.nan),
            "fitted_line": self.slope * self.changes + self.intercept,
        }
        visible = np.flatnonzero(np.maximum(self.essential, self.non_essential) > 1e-3)
        table = pd.DataFrame(columns, index=pd.Index(self.changes.round(2), name="fold_change"))
        return table.iloc[visible[0] : visible[-1] + 1]


def density(observations: Floats, grid: Floats = GRID) -> Floats:
    """A Gaussian kernel density with Scott's bandwidth, on part of GRID. Summed directly: an FFT drowns the tails."""
    bandwidth = max(float(observations.std(ddof=1)) * len(observations) ** -0.2, 1 / FINE)
    ticks = np.rint(observations.clip(-FARTHEST, FARTHEST) * FINE).astype(np.intp)
    first = int(ticks.min()) // FINE_PER_STEP
    steps = int(ticks.max()) // FINE_PER_STEP - first + 1
    tally = np.bincount(ticks - first * FINE_PER_STEP, minlength=steps * FINE_PER_STEP).astype(np.float64)
    # Observations at the same offset from the grid share one sampling of the kernel.
    gaps = grid[0] + (np.arange(-steps + 1, len(grid)) - first) * (FINE_PER_STEP / FINE)
    total = np.zeros(len(grid))
    for offset in range(FINE_PER_STEP):
        kernel = np.exp(np.maximum(-0.5 * ((gaps - offset / FINE) / bandwidth) ** 2, -600))
        total += np.convolve(kernel, tally[offset::FINE_PER_STEP], mode="valid")
    return total / (len(observations) * bandwidth * math.sqrt(2 * math.pi))


def _window(non_essentials: int, essential: Floats, non_essential: Floats) -> slice:
    """The stretch of GRID on which BAGEL2 fits its line."""
    floor = 2 ** (0.7728 - 1.1535 * math.log(non_essentials + 13.324))
    dense = np.flatnonzero(non_essential > floor)
    if len(dense) < 2:
        raise _nothing_in_common()
    log_ratio = np.log2(essential) - np.log2(non_essential)
    return slice(int(dense[0]), int(dense[0] + log_ratio[dense[0] : dense[-1]].argmin()) + 1)


def _nothing_in_common() -> AnalysisError:
    return AnalysisError(
        "The reference essentials and non-essentials have no fold changes in common on which to fit a line. "
        "Check that these are log2 fold changes or raw counts, with the right controls."
    )


def _least_squares(grid: Floats, essential: Floats, non_essential: Floats, weights: Ints) -> Floats:
    if np.count_nonzero(weights) < 2:
        raise _nothing_in_common()
    return np.polyfit(grid, np.log2(essential) - np.log2(non_essential), 1, w=np.sqrt(weights))


def _logistic(grid: Floats, essential: Floats, non_essential: Floats) -> Floats:
    """Logistic regression of the class on the fold change, with the two densities as weights.

    The classes are thus balanced, and a tail that holds a few stray guides weighs as little as they do.
    """
    terms, both = np.column_stack([grid, np.ones(len(grid))]), essential + non_essential
    ridge = np.diag([_RIDGE * both.sum(), 0])  # classes that don't overlap would else give an endless slope
    line = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        chance = (1 + np.tanh(terms @ line / 2)) / 2
        curvature = (terms.T * (both * chance * (1 - chance))) @ terms + ridge
        step = np.linalg.solve(curvature, terms.T @ (essential - both * chance) - ridge @ line)
        line += step
        if np.abs(step).max() < 1e-7:
            break
    return line / math.log(2)


def _widened(classes: Classes, densities: list[Floats], means: Floats, numbers: Floats) -> tuple[Bools, Bools]:
    """Genes that a first line puts beyond doubt join their class, which halves the spread that few references give."""
    slope, intercept = _logistic(GRID, *densities)
    first = (slope * means + intercept) * numbers
    # A guide library of the very strongest essentials would else redefine the class.
    typical = means >= np.nanquantile(means[classes.essential], 0.25)
    return classes.joined((first >= SURE) & typical, first < 0)


def bayes_factors(changes: Floats, classes: Classes, *, logistic: bool, resample: bool) -> tuple[Floats, Line]:
    """Each of the classes' genes' BF, and the line fitted on them all. `changes` is guides by replicates."""
    sums, numbers = classes.totals(changes)
    non_essentials = classes.require_separation(sums / numbers)
    seen = ~np.isnan(changes)
    observations, gene_of = changes[seen], np.broadcast_to(classes.gene_of[:, None], seen.shape)[seen]
    essential, non_essential = (np.flatnonzero(of[gene_of]) for of in (classes.essential, classes.non_essential))
    # Where most of a guide library is essential, the rest rises by scaling, and would leave GRID.
    rise = max(math.floor(np.median(observations[non_essential])), 0)
    observations -= rise
    shown = [density(observations[rows]) for rows in (essential, non_essential)]
    by_class = [[essential], [non_essential]]  # a class's density is the mean over its sets of observations
    if logistic:
        wide = [np.flatnonzero(of[gene_of]) for of in _widened(classes, shown, sums / numbers - rise, numbers)]
        by_class = [[essential, wide[0]], [wide[1]]]
    window = slice(0, len(GRID)) if logistic else _window(non_essentials, *shown)
    grid = GRID[window]

    fold_of = np.random.default_rng(SEED).permutation(len(sums)) % FOLDS
    inside = (observations >= grid[0]) & (observations <= grid[-1])
    steps = np.rint(observations[inside] * 100).astype(np.intp) - round(grid[0] * 100)
    tallies = np.bincount(fold_of[gene_of[inside]] * len(grid) + steps, minlength=FOLDS * len(grid)).reshape(FOLDS, -1)

    def fit(without: int | None) -> tuple[float, float]:
        # BAGEL2 finds a window for each fold. One that loses a few stray guides can then jump by a whole log2
        # unit and shrink a tenth of the genes' BFs by a quarter, so here the folds share one.
        training = np.arange(FOLDS) != without
        high, low = (
            np.mean([density(observations[rows[training[fold_of[gene_of[rows]]]]], grid) for rows in sets], axis=0)
            for sets in by_class
        )
        line = (
            _logistic(grid, high, low) if logistic else _least_squares(grid, high, low, tallies[training].sum(axis=0))
        )
        return float(line[0]), float(line[1] - line[0] * rise)

    whole = fit(None)
    if whole[0] >= 0:
        raise _nothing_in_common()
    slopes, intercepts = np.array([fit(fold) for fold in range(FOLDS)])[fold_of].T if resample else whole
    return slopes * sums + intercepts * numbers, Line(*whole, GRID + rise, shown[0], shown[1], window)
