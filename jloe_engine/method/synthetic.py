"""The synthetic genome: which number of essentials and which FDR would give the observed curve?"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.errors import AnalysisError, SettingsError
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.settings import Settings
from jloe_engine.words import exact_percent, with_caveat

MIN_SCREENS = 3
MAX_GRID_CELLS = 40_000
MIN_DEFAULT_VALUES = 15


@dataclass(frozen=True)
class Genome:
    """`genes` in all, screened with `hits` hits each time. Methods take single models or whole grids."""

    genes: int
    hits: float

    def rates(self, essentials: ArrayLike, fdr: ArrayLike) -> tuple[Floats, Floats]:
        """The chance of a hit in one screen, for an essential gene and for any other."""
        true_hits = np.minimum(self.hits * (1 - np.asarray(fdr)), essentials)
        return true_hits / essentials, (self.hits - true_hits) / np.subtract(self.genes, essentials)

    def curve(self, essentials: ArrayLike, fdr: ArrayLike, depth: int) -> Floats:
        n = np.asarray(essentials)[..., None]
        found, false = self.rates(n, np.asarray(fdr)[..., None])
        screens = np.arange(1, depth + 1)
        return np.asarray(n * (1 - (1 - found) ** screens) + (self.genes - n) * (1 - (1 - false) ** screens))

    def numbers(self, essentials: ArrayLike, fdr: ArrayLike) -> dict[str, Floats]:
        """`miss_rate` is the paper's 1 - H/n, or 0; `strict_miss_rate` doesn't count false hits as found."""
        n, rate = np.broadcast_arrays(essentials, fdr)
        return {
            "essentials": n,
            "fdr": rate,
            "miss_rate": np.maximum(1 - self.hits / n, 0),
            "strict_miss_rate": 1 - self.rates(n, rate)[0],
        }


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Plottable):
    genome: Genome
    observed: Floats
    essentials_grid: Ints
    fdr_grid: Floats
    errors: Floats  # FDRs by essentials
    settings: Settings
    name: str = "a curve"
    caveat: str = ""

    @cached_property
    def _best(self) -> tuple[int, int]:
        return divmod(int(np.nanargmin(self.errors)), len(self.essentials_grid))

    @property
    def essentials(self) -> int:
        return int(self.essentials_grid[self._best[1]])

    @property
    def fdr(self) -> float:
        """The model's estimate for one screen; it filters nobody's calls."""
        return float(self.fdr_grid[self._best[0]])

    @property
    def rmse(self) -> float:
        return float(self.errors[self._best])

    @cached_property
    def good(self) -> Bools:
        """The cells whose RMSE is at most twice the best."""
        return self.errors <= 2 * self.rmse

    @property
    def touches_edge(self) -> bool:
        """Whether good fits may go on beyond the grid."""
        return self._on_edge(self.good)

    @property
    def best_on_edge(self) -> bool:
        """Whether the best fit may lie beyond the grid. Its numbers then say where the grid ends, and no more."""
        return self._on_edge(self.errors == self.rmse)

    def _on_edge(self, cells: Bools) -> bool:
        lowest_fdr = self.fdr_grid[0] > 0 and cells[0].any()  # no FDR lies under 0
        return bool(lowest_fdr or cells[-1].any() or cells[:, [0, -1]].any())

    @property
    def miss_rate(self) -> float | None:
        """The paper's, or None where the grid allows no claim."""
        return None if self.best_on_edge else self.estimates["miss_rate"][0]

    @property
    def finding(self) -> str:
        """Without its full stop."""
        depth = f"Fitted over {len(self.observed)} screens"
        if self.miss_rate is None:
            return f"{depth}, the best model lies on the edge of the grid, so it gives no miss rate"
        if self.miss_rate < 0.005:
            return f"{depth}, one screen makes as many hits as the model has essential genes ({self.essentials:,})"
        return f"{depth}, one screen misses about {self.miss_rate:.0%} of {self.essentials:,} essential genes"

    @property
    def headline(self) -> str:
        return with_caveat(self.finding, self.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.fit import error_heatmap

        return Chart(error_heatmap(self, None), f"Error of each model ({self.name})", self.caveat)

    @cached_property
    def estimates(self) -> dict[str, tuple[float, float, float]]:
        """Each headline number at the best cell, then its lowest and highest over the good region."""
        rows, columns = np.nonzero(self.good)
        best = self.genome.numbers(self.essentials, self.fdr)
        region = self.genome.numbers(self.essentials_grid[columns], self.fdr_grid[rows])
        return {name: (float(best[name]), float(v.min()), float(v.max())) for name, v in region.items()}

    def model(self, essentials: int, fdr: float) -> tuple[Floats, float]:
        """Any one model's curve over the fitted screens, and its RMSE."""
        if essentials >= self.genome.genes or self.genome.rates(essentials, fdr)[1] > 1:
            raise SettingsError(f"No genome of {self.genome.genes:,} genes has {essentials:,} essentials at that FDR.")
        curve = self.genome.curve(essentials, fdr, len(self.observed))
        return curve, float(np.sqrt(((curve - self.observed) ** 2).mean()))

    @property
    def table(self) -> pd.DataFrame:
        """RMSE, with an FDR in each row and a number of essentials in each column."""
        index, columns = (pd.Index(self.fdr_grid, name="fdr"), pd.Index(self.essentials_grid, name="essentials"))
        return pd.DataFrame(self.errors, index=index, columns=columns)


def fit_cumulative(cumulative: Cumulative) -> Fit:
    screens = cumulative.hits.screens
    if len(screens.names) < MIN_SCREENS:
        raise AnalysisError(
            f"The fit needs at least {MIN_SCREENS} screens, and this group has {len(screens.names)}. "
            "Choose a larger tissue, or all screens together."
        )
    fit = fit_curve(cumulative.curve, int(np.count_nonzero(screens.measured)), cumulative.settings)
    return replace(fit, name=screens.name, caveat=screens.caveat)


def fit_curve(curve: Floats, genes: int, settings: Settings, hits: float | None = None) -> Fit:
    """Fit a cumulative curve on the settings' grid. `hits` in a screen are by default the curve's first point."""
    genome, observed = Genome(genes, hits or float(curve[0])), curve[: settings.fit_depth]
    if genome.hits == 0:
        raise AnalysisError("There are no hits at this threshold, so there is nothing to fit.")
    if genome.hits >= genes:
        raise AnalysisError("Every gene is a hit at this threshold, so there are no misses to estimate.")
    essentials, fdrs = _grid(genome, settings)
    errors = np.sqrt(((genome.curve(essentials, fdrs[:, None], len(observed)) - observed) ** 2).mean(axis=-1))
    errors[genome.rates(essentials, fdrs[:, None])[1] > 1] = np.nan
    if np.isnan(errors).all():
        raise AnalysisError("Every model on this grid needs more false hits than there are other genes.")
    return Fit(genome, observed, essentials, fdrs, errors, settings)


def _grid(genome: Genome, settings: Settings) -> tuple[Ints, Floats]:
    low = settings.essentials_from or 0.8 * genome.hits
    high = min(settings.essentials_to or max(2.5 * genome.hits, 1), genome.genes - 1)
    step = settings.essentials_step or _round_step(low, high)
    first = settings.essentials_from or math.ceil(low / step) * step
    columns = math.floor((high - first) / step) + 1
    rows = math.floor((settings.fdr_to - settings.fdr_from) / settings.fdr_step + 1e-9) + 1
    if rows < 1:
        raise SettingsError(
            f"The FDR grid is empty: it starts at {exact_percent(settings.fdr_from)} and ends at "
            f"{exact_percent(settings.fdr_to)}."
        )
    if columns < 1:
        raise SettingsError(
            f"The grid of essentials is empty: it starts at {first:,} and ends at {high:,.0f}, "
            f"and must stay under the {genome.genes:,} genes measured."
        )
    if rows * columns > MAX_GRID_CELLS:
        raise SettingsError(
            f"The grid has {rows * columns:,} cells, and the limit is {MAX_GRID_CELLS:,}. Take larger steps."
        )
    fdrs = (settings.fdr_from + settings.fdr_step * np.arange(rows, dtype=np.float64)).round(12)
    return first + step * np.arange(columns), fdrs


def _round_step(low: float, high: float) -> int:
    steps = (digit * 10**power for power in range(5, -1, -1) for digit in (5, 2, 1))
    return next((s for s in steps if high // s - math.ceil(low / s) + 1 >= MIN_DEFAULT_VALUES), 1)
