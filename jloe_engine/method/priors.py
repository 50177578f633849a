"""Priors: what each call in another screen adds to a gene's odds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import SettingsError
from jloe_engine.method.hits import Hits
from jloe_engine.method.saturation import Saturation
from jloe_engine.published import BIN_FDRS, POOLED
from jloe_engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Priors:
    values: Floats  # log2 prior odds after 0, 1, ... calls
    bin_fdrs: Floats
    source: str  # "own" or "published"
    settings: Settings

    @cached_property
    def cutoffs(self) -> Floats:
        """The lowest BF that is called after 0, 1, ... calls."""
        threshold, gains = self.settings.threshold, self.values - self.settings.base_prior
        # Rounded so that a BF exactly on the floor is called, whatever the sums did to the last bit.
        return np.where(gains > 0, np.minimum(np.round(threshold - gains, 12), threshold), threshold)

    def mean(self, survival: Floats) -> Floats:
        """The mean prior, given in row `d` the chance of at least `d` calls above."""
        return np.asarray(self.values[0] + np.diff(self.values) @ survival[1:-1])

    @property
    def description(self) -> str:
        if self.source == "own":
            return "priors measured on these screens"
        tissue = self.settings.published_tissue
        scope = "pooled over its 18 tissues" if tissue == POOLED else f"for {tissue}"
        return f"the paper's published priors, {scope} (measured at BF 10 with draws of 8)"

    @property
    def table(self) -> pd.DataFrame:
        columns = {"bin_fdr": np.r_[np.nan, self.bin_fdrs], "prior": self.values, "lowest_called": self.cutoffs}
        return pd.DataFrame(columns, index=pd.RangeIndex(len(self.values), name="calls_above"))


def choose_priors(hits: Hits) -> Priors:
    """The group's own priors where it is large enough and the settings allow, else the published ones."""
    settings, size = hits.settings, hits.settings.panel_size
    screens = int(hits.screens.measured.max())
    if settings.priors != "published" and screens >= 2 * size:
        return priors_from(Saturation(hits, size).bin_fdr, "own", settings)
    if settings.priors == "own":
        raise SettingsError(
            f"A tissue's own priors need {2 * size} screens (two draws of {size}), and this one has {screens}. "
            "Use the published priors, or lower the number of screens in a draw."
        )
    return priors_from(np.pad(BIN_FDRS[settings.published_tissue], (0, size)), "published", settings)


def priors_from(bin_fdrs: Floats, source: str, settings: Settings) -> Priors:
    base = settings.base_prior
    if settings.cap < base:
        raise SettingsError(f"The cap ({settings.cap:g}) can't be under the base prior ({base:g}).")
    if settings.floor > settings.threshold:
        raise SettingsError(f"The floor ({settings.floor:g}) can't be over the BF threshold ({settings.threshold:g}).")
    cap = max(base, min(settings.cap, settings.cutoff - settings.floor))
    fdrs = bin_fdrs[: settings.panel_size - 1]
    with np.errstate(divide="ignore"):
        odds = np.log2(1 - fdrs) - np.log2(fdrs)
    # fmax passes over the NaN of an empty bin, which so keeps the prior before it.
    return Priors(np.fmax.accumulate(np.r_[base, odds].clip(base, cap)), fdrs, source, settings)
