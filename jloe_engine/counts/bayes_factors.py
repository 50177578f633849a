"""Bayes factors as BAGEL2 computes them (Kim and Hart)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.errors import AnalysisError

FOLDS = 10
SEED = 1
MIN_REFERENCE_GENES = 20
MIN_SEPARATION = 0.65  # the chance that an essential gene drops further than a non-essential

GRID = np.arange(-1000, 200) / 100
# Observations are tallied in thousandths, which BAGEL2's rounded fold changes are already.
FINE, FINE_PER_STEP, FARTHEST = 1000, 10, 40

# From the log ratio and the non-essential density, the fold changes between which the line is fitted.
Window = Callable[[Floats, Floats], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Line:
    """The log2 ratio of the two densities, straightened between `low` and `high`."""

    slope: float
    intercept: float
    low: float
    high: float
    essential: Floats  # densities on GRID
    non_essential: Floats

    @property
    def table(self) -> pd.DataFrame:
        fitted = (self.low <= GRID) & (self.high >= GRID)
        columns = {
            "essential_density": self.essential,
            "non_essential_density": self.non_essential,
            "log2_ratio": np.where(fitted, np.log2(self.essential) - np.log2(self.non_essential), np.nan),
            "fitted_line": self.slope * GRID + self.intercept,
        }
        visible = np.flatnonzero(np.maximum(self.essential, self.non_essential) > 1e-3)
        return pd.DataFrame(columns, index=pd.Index(GRID, name="fold_change")).iloc[visible[0] : visible[-1] + 1]


def density(observations: Floats) -> Floats:
    """A Gaussian kernel density with Scott's bandwidth, on GRID. Summed directly: an FFT would drown the tails."""
    bandwidth = max(float(observations.std(ddof=1)) * len(observations) ** -0.2, 1 / FINE)
    ticks = np.rint(observations.clip(-FARTHEST, FARTHEST) * FINE).astype(np.intp)
    first = int(ticks.min()) // FINE_PER_STEP
    steps = int(ticks.max()) // FINE_PER_STEP - first + 1
    tally = np.bincount(ticks - first * FINE_PER_STEP, minlength=steps * FINE_PER_STEP).astype(np.float64)
    # Observations at the same offset from the grid share one sampling of the kernel.
    gaps = GRID[0] + (np.arange(-steps + 1, len(GRID)) - first) * (FINE_PER_STEP / FINE)
    total = np.zeros(len(GRID))
    for offset in range(FINE_PER_STEP):
        kernel = np.exp(np.maximum(-0.5 * ((gaps - offset / FINE) / bandwidth) ** 2, -600))
        total += np.convolve(kernel, tally[offset::FINE_PER_STEP], mode="valid")
    return total / (len(observations) * bandwidth * math.sqrt(2 * math.pi))


def _find_window(non_essentials: int, log_ratio: Floats, non_essential_density: Floats) -> tuple[float, float]:
    floor = 2 ** (0.7728 - 1.1535 * math.log(non_essentials + 13.324))
    dense = np.flatnonzero(non_essential_density > floor)
    if len(dense) < 2:
        return math.nan, math.nan
    return float(GRID[dense[0]]), float(GRID[dense[0] + log_ratio[dense[0] : dense[-1]].argmin()])


def fit_line(observations: Floats, essential: Bools, non_essential: Bools, window: Window) -> Line:
    high_density, low_density = density(observations[essential]), density(observations[non_essential])
    log_ratio = np.log2(high_density) - np.log2(low_density)
    low, high = window(log_ratio, low_density)
    inside = observations[(observations >= low) & (observations <= high)]
    weights = np.bincount(np.rint(inside * 100).astype(np.intp) - round(GRID[0] * 100), minlength=len(GRID))
    if np.count_nonzero(weights) < 2:
        raise AnalysisError(
            "The reference essentials and non-essentials have no fold changes in common on which to fit a line. "
            "Check that these are log2 fold changes or raw counts, with the right controls."
        )
    slope, intercept = np.polyfit(GRID, log_ratio, 1, w=np.sqrt(weights))
    return Line(float(slope), float(intercept), low, high, high_density, low_density)


def bayes_factors(
    fold_changes: Floats, gene_of: Ints, essential: Bools, non_essential: Bools, *, resample: bool = True
) -> tuple[Floats, Line]:
    """Each gene's BF, and the line fitted on all genes. `fold_changes` is guides by replicates."""
    seen = ~np.isnan(fold_changes)
    observations, gene_of = fold_changes[seen], np.broadcast_to(gene_of[:, None], seen.shape)[seen]
    numbers = np.bincount(gene_of, minlength=len(essential))
    sums = np.where(numbers > 0, np.bincount(gene_of, observations, len(essential)), np.nan)
    essential, non_essential = essential & (numbers > 0), non_essential & (numbers > 0)
    _check_references(sums[essential] / numbers[essential], sums[non_essential] / numbers[non_essential])
    classes = essential[gene_of], non_essential[gene_of]
    whole = fit_line(observations, *classes, partial(_find_window, int(non_essential.sum())))
    if not resample:
        return whole.slope * sums + whole.intercept * numbers, whole
    fold_of = np.random.default_rng(SEED).permutation(len(essential)) % FOLDS
    # BAGEL2 finds a window for each fold. One that loses a few stray guides can then jump by a whole log2
    # unit and shrink a tenth of the genes' BFs by a quarter, so here the folds share one.
    lines = [
        fit_line(observations[training], classes[0][training], classes[1][training], lambda *_: (whole.low, whole.high))
        for training in (fold_of[gene_of] != fold for fold in range(FOLDS))
    ]
    slopes, intercepts = np.array([(line.slope, line.intercept) for line in lines])[fold_of].T
    return slopes * sums + intercepts * numbers, whole


def _check_references(essential: Floats, non_essential: Floats) -> None:
    if min(len(essential), len(non_essential)) < MIN_REFERENCE_GENES:
        raise AnalysisError(
            f"Too few reference genes: the table has {len(essential)} essentials and {len(non_essential)} "
            f"non-essentials, and needs {MIN_REFERENCE_GENES} of each. Check that the gene column holds symbols, "
            "or give reference lists that suit this library."
        )
    separation = np.searchsorted(np.sort(essential), non_essential).mean() / len(essential)
    if separation < MIN_SEPARATION:
        raise AnalysisError(
            "The reference genes don't separate: an essential gene drops further than a non-essential in only "
            f"{separation:.0%} of pairs. Check that the controls are the plasmid or the first time point, and "
            "that the samples are late enough for essential genes to drop out."
        )
