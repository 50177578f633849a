"""Saturation: genes that turn up only in a second draw of screens estimate the false hits of the first."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats, Ints, ratio
from jloe_engine.errors import AnalysisError
from jloe_engine.method.hits import Hits
from jloe_engine.method.sampling import hypergeometric, seeded_draws
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.settings import Settings
from jloe_engine.words import counted, with_caveat

TRUSTED_FDR = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Saturation(Plottable):
    """Arrays run over bins 1 to `size`: the number of a draw's screens in which a gene is a hit."""

    hits: Hits
    size: int

    def __post_init__(self) -> None:
        screens = len(self.hits.screens.names)
        if screens < self.size:
            raise AnalysisError(
                f"A draw of {self.size} screens can't be made from {screens}. Lower the number of screens in a draw, "
                "or choose a larger tissue."
            )

    @property
    def settings(self) -> Settings:
        return self.hits.settings

    @property
    def bins(self) -> Ints:
        return np.arange(1, self.size + 1)

    @property
    def has_fdr(self) -> bool:
        """FDRs need two draws that don't overlap."""
        return bool(self.hits.screens.measured.max() >= 2 * self.size)

    @property
    def left_out(self) -> int:
        """Genes with too few measurements for the deepest analysis that the tissue allows."""
        return int((self.hits.screens.measured < (2 if self.has_fdr else 1) * self.size).sum())

    @cached_property
    def initial_weights(self) -> Floats:
        """Bins by classes of the histogram: the chance that such a gene lands in that bin."""
        classes = self.hits.histogram
        return hypergeometric(self.bins[:, None], classes.hits, classes.measured, self.size)

    @cached_property
    def subsequent_weights(self) -> Floats:
        classes = self.hits.histogram
        unseen = hypergeometric(0, classes.hits, classes.measured, self.size)
        return unseen * hypergeometric(self.bins[:, None], classes.hits, classes.measured - self.size, self.size)

    @property
    def initial(self) -> Floats:
        return self.initial_weights @ self.hits.histogram.genes

    @property
    def subsequent(self) -> Floats:
        return self.subsequent_weights @ self.hits.histogram.genes if self.has_fdr else np.full(self.size, np.nan)

    @cached_property
    def comparable_initial(self) -> Floats:
        """Initial hits among the genes that could also be subsequent ones."""
        classes = self.hits.histogram
        return self.initial_weights @ (classes.genes * (classes.measured >= 2 * self.size))

    @property
    def bin_fdr(self) -> Floats:
        return ratio(self.subsequent, self.comparable_initial).clip(0, 1)

    @property
    def cumulative_fdr(self) -> Floats:
        return ratio(from_bin_up(self.subsequent), from_bin_up(self.comparable_initial)).clip(0, 1)

    @property
    def trusted_bin(self) -> int | None:
        """The lowest bin from which every bin's FDR is under `TRUSTED_FDR`."""
        doubtful = np.flatnonzero(self.bin_fdr >= TRUSTED_FDR)
        first = int(doubtful[-1]) + 2 if len(doubtful) else 1
        return first if self.has_fdr and first <= self.size else None

    @cached_property
    def table(self) -> pd.DataFrame:
        initial_sd, subsequent_sd = self._spreads()
        columns = {
            "initial": self.initial,
            "subsequent": self.subsequent,
            "bin_fdr": self.bin_fdr,
            "cumulative_fdr": self.cumulative_fdr,
            "initial_sd": initial_sd,
            "subsequent_sd": subsequent_sd,
        }
        return pd.DataFrame(columns, index=pd.Index(self.bins, name="bin"))

    @property
    def finding(self) -> str:
        """Without its full stop."""
        if not self.has_fdr:
            return f"False discovery rates need {2 * self.size} screens, for two draws that don't overlap"
        if not (enough := self.trusted_bin):
            return (
                f"Even among genes that are hits in all of {counted(self.size, 'screen')}, the false discovery rate "
                f"(FDR) is {TRUSTED_FDR:.0%} or more"
            )
        exactly, at_least = self.bin_fdr[enough - 1], self.cumulative_fdr[enough - 1]
        if np.isnan(exactly):
            return (
                f"From {enough} of {self.size} up, each bin's own false discovery rate (FDR) is under {TRUSTED_FDR:.0%}"
            )
        return (
            f"From {enough} of {self.size} up, each bin's own false discovery rate (FDR) is under {TRUSTED_FDR:.0%}. "
            f"The cumulative FDR, of all genes that are hits in at least {enough}, is {at_least:.1%}"
        )

    @property
    def headline(self) -> str:
        return with_caveat(self.finding, self.hits.screens.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.saturation import hits_by_bin

        screens = self.hits.screens
        return Chart(hits_by_bin(self.table), f"Initial and subsequent hits ({screens.name})", screens.caveat)

    def _spreads(self) -> tuple[Floats, Floats]:
        drawn = []
        for draw in seeded_draws(self.hits.screens.names, 2 * self.size):
            by_screen = np.unpackbits(self.hits.bits[draw], axis=1)
            initial = by_screen[: self.size].sum(axis=0, dtype=np.uint8)
            later = by_screen[self.size :].sum(axis=0, dtype=np.uint8) * (initial == 0)
            drawn.append([np.bincount(seen, minlength=self.size + 1)[1:] for seen in (initial, later)])
        initial_sd, subsequent_sd = np.std(drawn, axis=0)
        return initial_sd, subsequent_sd if self.has_fdr else np.full(self.size, np.nan)


def from_bin_up(by_bin: Floats) -> Floats:
    return by_bin[::-1].cumsum()[::-1]
