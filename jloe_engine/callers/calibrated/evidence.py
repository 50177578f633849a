"""What a score says by itself, judged by where the screen puts its reference genes."""

import math
from dataclasses import dataclass

import numpy as np

from jloe_engine.arrays import Floats
from jloe_engine.errors import AnalysisError

MIN_REFERENCES = 20
MIN_SEPARATION = 0.65  # the chance that a reference essential outscores a non-essential
MIN_STANDARD_ERRORS = 3.5  # by which that chance must beat a coin's, since a few references can do so by luck

SD_PER_MAD = 1.4826
# Dispensable genes stray further than a normal law allows. At this scale, Student's t has their MAD.
FREEDOM, T_SCALE = 5, 0.928
_LOG_T_PEAK = math.lgamma((FREEDOM + 1) / 2) - math.lgamma(FREEDOM / 2) - math.log(FREEDOM * math.pi) / 2


@dataclass(frozen=True)
class Scale:
    """A screen's own ruler. Its unit is the dropout: 0 at the median non-essential, 1 at the median essential."""

    zero: float  # the median scores of the two references
    one: float
    non_essential_sd: float  # in dropouts
    essential_sd: float
    separation: float

    def dropout(self, scores: Floats) -> Floats:
        return (scores - self.zero) / (self.one - self.zero)

    def score(self, dropout: Floats) -> Floats:
        return self.zero + dropout * (self.one - self.zero)

    def evidence(self, dropout: Floats) -> Floats:
        """The natural log of how much likelier a dropout is in an essential gene. It never falls as dropout grows."""
        dropout = np.maximum(dropout, 0)
        shortfall = (1 - np.minimum(dropout, 1)) / self.essential_sd
        essential = -(shortfall**2) / 2 - math.log(self.essential_sd * math.sqrt(2 * math.pi))
        width = T_SCALE * self.non_essential_sd
        dispensable = _LOG_T_PEAK - math.log(width) - (FREEDOM + 1) / 2 * np.log1p((dropout / width) ** 2 / FREEDOM)
        return np.asarray(essential - dispensable)


def measure_scale(screen: str, essential: Floats, non_essential: Floats) -> Scale:
    """From a screen's scores of the reference genes, whichever way those scores run."""
    essential, non_essential = (np.sort(scores[~np.isnan(scores)]) for scores in (essential, non_essential))
    if min(len(essential), len(non_essential)) < MIN_REFERENCES:
        raise AnalysisError(
            f"{screen} has too few reference genes to be calibrated: {len(essential):,} essential and "
            f"{len(non_essential):,} non-essential, where it needs {MIN_REFERENCES} of each. Check that its genes "
            "are named by symbol, or upload reference lists that suit its guide library."
        )
    zero, one = float(np.median(non_essential)), float(np.median(essential))
    above = _chance_above(essential, non_essential)
    separation = above if one > zero else 1 - above
    by_luck = math.sqrt((len(essential) + len(non_essential) + 1) / (12 * len(essential) * len(non_essential)))
    if one == zero or separation < max(MIN_SEPARATION, 0.5 + MIN_STANDARD_ERRORS * by_luck):
        raise AnalysisError(
            f"The reference genes don't separate in {screen}: an essential gene stands out from a non-essential in "
            f"only {separation:.0%} of pairs, where chance gives 50%. Check that it is a dropout screen, scored "
            "against the plasmid or the first time point."
        )
    narrow, wide = (
        SD_PER_MAD * float(np.median(np.abs(scores - median))) / abs(one - zero)
        for scores, median in ((non_essential, zero), (essential, one))
    )
    if narrow == 0:
        raise AnalysisError(
            f"Most reference non-essentials have one and the same score in {screen}, so its noise can't be "
            "measured. Use scores that were not rounded, capped or turned into calls."
        )
    return Scale(zero, one, narrow, max(wide, narrow), separation)


def _chance_above(first: Floats, second: Floats) -> float:
    """The share of pairs in which `first` is the higher, with ties halved. `second` is sorted."""
    below = np.searchsorted(second, first, "left") + np.searchsorted(second, first, "right")
    return float(below.mean() / (2 * len(second)))
