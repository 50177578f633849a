"""Is JLOE better than a lower threshold? Calls and false calls of each way of calling."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count, ratio
from jloe_engine.genesets import Markers
from jloe_engine.method.rescue import Rescue

JLOE = "JLOE"
SIGNIFICANT = 0.05


@dataclass(frozen=True, eq=False)
class ThresholdComparison:
    rescue: Rescue
    false: Bools  # where a call stands for a false one
    false_genes: str  # the same, in words

    @cached_property
    def matched_threshold(self) -> float:
        """The plain threshold that makes as many calls as JLOE."""
        rescue, scores = self.rescue, self.rescue.screens.values
        if not (rescues := int(rescue.rescues_per_gene.sum())):
            return rescue.settings.threshold
        near = scores.ravel().take(np.flatnonzero((scores >= rescue.priors.cutoffs[-1]) & ~rescue.hits.mask))
        near.partition(-rescues)
        return float(near[-rescues])

    @property
    def methods(self) -> list[str]:
        threshold, unit = self.rescue.settings.threshold, self.rescue.screens.kind.unit
        return [
            f"{unit} ≥ {threshold:g}",
            f"{unit} ≥ {threshold / 2:g}" + " (half)" * (threshold == 0),
            JLOE,
            f"{unit} ≥ {self.matched_threshold:.1f} (as many calls)",
        ]

    @cached_property
    def counts(self) -> dict[str, Ints]:
        """Each is methods by screens."""
        rescue, scores, truth = self.rescue, self.rescue.screens.values, self.rescue.screens.truth
        half, matched = rescue.settings.threshold / 2, self.matched_threshold
        called = (rescue.hits.mask, scores >= half, rescue.called, scores >= matched)
        among = {"calls": None, "false_calls": self.false} | ({} if truth is None else {"true_calls": truth})
        return {
            name: np.array([count(calls if genes is None else calls & genes, axis=0) for calls in called])
            for name, genes in among.items()
        }

    @property
    def per_screen(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.methods, self.rescue.screens.names], names=["method", "screen"])
        return pd.DataFrame({name: numbers.ravel() for name, numbers in self.counts.items()}, index=index)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Totals, and each method's Bonferroni-corrected t-test against JLOE."""
        totals = {name: numbers.sum(axis=1) for name, numbers in self.counts.items()}
        columns: dict[str, Floats | Ints] = {}
        for name in ("calls", "false_calls"):
            columns[name] = totals[name]
            columns[f"{name}_p"] = _against_jloe(self.counts[name], self.methods.index(JLOE))
        if (truth := self.rescue.screens.truth) is not None:
            columns["true_recall"] = ratio(totals["true_calls"], np.count_nonzero(truth))
            columns["true_fdr"] = 1 - ratio(totals["true_calls"], totals["calls"])
        return pd.DataFrame(columns, index=pd.Index(self.methods, name="method"))

    @property
    def outcome(self) -> str:
        if not self.rescue.rescued.any():
            return "JLOE rescues nothing here, so its calls are those of the plain threshold."
        ours, theirs = self.counts["false_calls"].sum(axis=1)[2:].tolist()
        p = float(self.summary["false_calls_p"].iloc[-1])
        evidence = (
            f"for the same number of calls it makes {ours:,} of {self.false_genes}, against {theirs:,} at "
            f"{self.rescue.screens.kind.unit} ≥ {self.matched_threshold:.1f}"
        )
        if ours >= theirs:
            return f"JLOE does no better than a lower threshold here: {evidence}."
        if p < SIGNIFICANT:
            return f"JLOE beats a lower threshold here: {evidence} (corrected p = {p:.1g})."
        test = "one screen allows no test" if math.isnan(p) else f"corrected p = {p:.2f}"
        return f"JLOE is ahead of a lower threshold here, but not significantly: {evidence} ({test})."


def compare_thresholds(rescue: Rescue, markers: Callable[[], Markers]) -> ThresholdComparison:
    """`markers` is asked for only where there is no expression to tell which calls are false."""
    if expression := rescue.screens.expression:
        return ThresholdComparison(rescue, expression.unexpressed, "unexpressed genes")
    return ThresholdComparison(rescue, markers().rows(rescue.screens)[1][:, None], "reference non-essentials")


def _against_jloe(counts: Ints, jloe: int) -> Floats:
    """Student's t-test on independent samples, as in the paper."""
    from scipy.special import stdtr  # slow to import, and few pages need it

    methods, screens = counts.shape
    if screens < 2:
        return np.full(methods, np.nan)
    gaps = np.abs(counts.mean(axis=1) - counts[jloe].mean())
    errors = np.sqrt((counts.var(axis=1, ddof=1) + counts[jloe].var(ddof=1)) / screens)
    t = np.where(gaps == 0, 0, ratio(gaps, errors, empty=np.inf))
    corrected = np.minimum(2 * stdtr(2 * screens - 2, -t) * (methods - 1), 1)
    return np.where(np.arange(methods) == jloe, np.nan, corrected)
