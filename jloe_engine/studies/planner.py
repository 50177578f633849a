"""How many screens do I need? Rules of the form "a hit in at least a of b screens"."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.errors import counted
from jloe_engine.method.hits import Hits
from jloe_engine.method.sampling import choose
from jloe_engine.method.saturation import Saturation, from_bin_up
from jloe_engine.method.synthetic import Fit
from jloe_engine.settings import Settings

MAX_SCREENS = 12


@dataclass(frozen=True, eq=False)
class Plan:
    """`table` has a row for each rule. Its `data_` columns are blank where the tissue is too small to test it."""

    table: pd.DataFrame
    settings: Settings

    def _cheapest(self, recall: np.ndarray, fdr: np.ndarray) -> tuple[int, int] | None:
        meets = np.flatnonzero((recall >= self.settings.target_recall) & (fdr <= self.settings.target_fdr))
        if not len(meets):
            return None
        screens, at_least = self.table.index[meets[0]]
        return int(at_least), int(screens)

    @property
    def best_case(self) -> tuple[int, int] | None:
        """The `(a, b)` with the fewest screens that meets both targets in the model."""
        return self._cheapest(self.table["model_recall"].to_numpy(), self.table["model_fdr"].to_numpy())

    @property
    def recommended(self) -> tuple[int, int] | None:
        """The same, taking the worse of the model and the data for each number."""
        model_recall, model_fdr, data_recall, data_fdr = self.table.to_numpy().T
        return self._cheapest(np.minimum(model_recall, data_recall), np.maximum(model_fdr, data_fdr))

    def of(self, rule: tuple[int, int]) -> list[float]:
        """The row of a rule `(a, b)`."""
        return list(self.table.to_numpy()[self.table.index.get_loc(rule[::-1])])

    @property
    def advice(self) -> str:
        best_case = "No rule meets them even in the model's best case."
        if self.best_case:
            best_case = "The model's best case is a hit in at least {} of {}.".format(*self.best_case)
        if rule := self.recommended:
            model_recall, model_fdr, data_recall, data_fdr = self.of(rule)
            return (
                f"Run {counted(rule[1], 'screen')} and keep genes that are a hit in at least {rule[0]} of {rule[1]}: "
                f"expect about {min(model_recall, data_recall):.0%} recall at {max(model_fdr, data_fdr):.1%} FDR. "
                + best_case
            )
        testable = len(self.table.dropna().index.unique("screens"))
        limit = "" if testable == MAX_SCREENS else " Testing a larger plan needs twice its number of screens."
        return (
            f"No recommendation: no plan of up to {counted(testable, 'screen')} meets both targets in these data."
            f"{limit} {best_case}"
        )


def plan_screens(fit: Fit, hits: Hits) -> Plan:
    essentials, others = fit.essentials, fit.genome.genes - fit.essentials
    rates = np.array(fit.genome.rates(essentials, fit.fdr))
    parts = []
    for screens in range(1, MAX_SCREENS + 1):
        seen = np.arange(1, screens + 1)
        recall, false = (from_bin_up(choose(screens, seen) * p**seen * (1 - p) ** (screens - seen)) for p in rates)
        data_recall = data_fdr = np.full(screens, np.nan)
        if hits.screens.measured.max() >= 2 * screens:
            saturation = Saturation(hits, screens)
            data_fdr = saturation.cumulative_fdr
            data_recall = np.minimum(from_bin_up(saturation.initial) * (1 - data_fdr) / essentials, 1)
        model_fdr = others * false / (others * false + essentials * recall)
        parts.append(np.column_stack([recall, model_fdr, data_recall, data_fdr]))
    rules = np.array(np.tril_indices(MAX_SCREENS)) + 1
    index = pd.MultiIndex.from_arrays(list(rules), names=["screens", "at_least"])
    columns = ["model_recall", "model_fdr", "data_recall", "data_fdr"]
    return Plan(pd.DataFrame(np.vstack(parts), index=index, columns=columns), fit.settings)
