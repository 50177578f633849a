"""Cumulative essentials: how many distinct genes have been hits after one screen, two, three..."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.method.hits import Hits
from jloe_engine.method.sampling import hypergeometric, seeded_draws
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.settings import Settings
from jloe_engine.words import counted, with_caveat

MAX_DEPTH = 20


@dataclass(frozen=True, eq=False, repr=False)
class Cumulative(Plottable):
    hits: Hits

    @property
    def settings(self) -> Settings:
        return self.hits.settings

    @cached_property
    def curve(self) -> Floats:
        """The exact mean over all orders of screens."""
        histogram = self.hits.histogram
        depths = np.arange(1, min(MAX_DEPTH, len(self.hits.screens.names)) + 1)[:, None]
        drawn = np.minimum(depths, histogram.measured)
        return (1 - hypergeometric(0, histogram.hits, histogram.measured, drawn)) @ histogram.genes

    @cached_property
    def table(self) -> pd.DataFrame:
        """The curve and its steps, with their standard deviations over seeded draws."""
        drawn = self._drawn_curves()
        columns = {
            "cumulative": self.curve,
            "new": np.diff(self.curve, prepend=0),
            "cumulative_sd": drawn.std(axis=0),
            "new_sd": np.diff(drawn, axis=1, prepend=0).std(axis=0),
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(self.curve) + 1, name="screens"))

    @property
    def headline(self) -> str:
        found = f"{self.curve[-1]:,.0f} distinct hits in {counted(len(self.curve), 'screen')}"
        return with_caveat(f"{found}, of which one has {self.curve[0]:,.0f}", self.hits.screens.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.fit import cumulative_curve

        screens = self.hits.screens
        return Chart(cumulative_curve(self.table, {}), f"Cumulative essentials ({screens.name})", screens.caveat)

    def _drawn_curves(self) -> Floats:
        draws = seeded_draws(self.hits.screens.names, len(self.curve))
        seen = np.bitwise_or.accumulate(self.hits.bits.view(np.uint64)[draws], axis=1)
        return np.asarray(np.bitwise_count(seen).sum(axis=2), dtype=np.float64)
