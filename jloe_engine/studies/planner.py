"""How many screens do I need? Rules of the form "a hit in at least a of b screens"."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.errors import AnalysisError
from jloe_engine.method.hits import Hits
from jloe_engine.method.saturation import Saturation, from_bin_up
from jloe_engine.method.synthetic import Fit
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.settings import Settings
from jloe_engine.words import counted, with_caveat

MAX_SCREENS = 12


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Plottable):
    """Rules as they fare in the data. The fitted model lets false hits recur only by chance, so it is no guide."""

    hits: Hits
    essentials: int

    @property
    def settings(self) -> Settings:
        return self.hits.settings

    @property
    def most_screens(self) -> int:
        """Testing a rule takes twice its number of screens."""
        return min(MAX_SCREENS, int(self.hits.screens.measured.max()) // 2)

    @cached_property
    def table(self) -> pd.DataFrame:
        parts = []
        for screens in range(1, self.most_screens + 1):
            saturation = Saturation(self.hits, screens)
            fdr = saturation.cumulative_fdr
            parts.append(np.c_[np.minimum(from_bin_up(saturation.initial) * (1 - fdr) / self.essentials, 1), fdr])
        rules = np.array(np.tril_indices(self.most_screens)) + 1
        index = pd.MultiIndex.from_arrays(list(rules), names=["screens", "at_least"])
        return pd.DataFrame(np.vstack(parts), index=index, columns=["data_recall", "data_fdr"])

    @property
    def _meeting_targets(self) -> pd.DataFrame:
        recall, fdr = self.table.to_numpy().T
        return self.table.iloc[
            np.flatnonzero((recall >= self.settings.target_recall) & (fdr <= self.settings.target_fdr))
        ]

    @property
    def recommended(self) -> tuple[int, int] | None:
        """The `(a, b)` with the fewest screens that meets both targets."""
        return next(((int(at_least), int(screens)) for screens, at_least in self._meeting_targets.index), None)

    @property
    def advice(self) -> str:
        if rule := self.recommended:
            recall, fdr = self._meeting_targets.iloc[0]
            return (
                f"Run {counted(rule[1], 'screen')} and keep genes that are a hit in at least {rule[0]} of {rule[1]}: "
                f"expect {recall:.1%} recall at {fdr:.1%} FDR."
            )
        limit = "" if self.most_screens == MAX_SCREENS else " Testing a larger plan needs twice its number of screens."
        return f"No plan of up to {counted(self.most_screens, 'screen')} meets both targets in these data.{limit}"

    @property
    def headline(self) -> str:
        return with_caveat(self.advice.removesuffix("."), self.hits.screens.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.fit import planner_curves

        screens = self.hits.screens
        return Chart(planner_curves(self), f"How many screens do I need? ({screens.name})", screens.caveat)


def plan_screens(fit: Fit, hits: Hits) -> Plan:
    if fit.best_on_edge:
        raise AnalysisError("Recall needs the number of essential genes, and the best fit is on the grid's edge.")
    if hits.screens.measured.max() < 2:
        raise AnalysisError("No gene was measured in two screens, so no rule can be tested.")
    return Plan(hits, fit.essentials)
