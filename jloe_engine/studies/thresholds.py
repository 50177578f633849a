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
    """`methods` are the threshold, half of it, JLOE, and the threshold that makes as many calls as JLOE."""

    rescue: Rescue
    methods: list[str]
    matched_threshold: float
    false_genes: str  # what stands in for false calls
    counts: dict[str, Ints]  # each methods by screens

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
    screens, threshold = rescue.screens, rescue.settings.threshold
    scores, unit = screens.values, screens.kind.unit
    if screens.expression:
        false, false_genes = screens.expression.unexpressed, "unexpressed genes"
    else:
        false, false_genes = markers().rows(screens)[1][:, None], "reference non-essentials"
    matched = matching_threshold(rescue)
    called = {
        f"{unit} ≥ {threshold:g}": rescue.hits.mask,
        f"{unit} ≥ {threshold / 2:g}" + " (half)" * (threshold == 0): scores >= threshold / 2,
        JLOE: rescue.called,
        f"{unit} ≥ {matched:.1f} (as many calls)": scores >= matched,
    }
    among: dict[str, Bools | None] = {"calls": None, "false_calls": false}
    if screens.truth is not None:
        among["true_calls"] = screens.truth
    counts = {
        name: np.array([count(calls if genes is None else calls & genes, axis=0) for calls in called.values()])
        for name, genes in among.items()
    }
    return ThresholdComparison(rescue, list(called), matched, false_genes, counts)


def matching_threshold(rescue: Rescue) -> float:
    """The plain threshold that makes as many calls as JLOE."""
    rescues, scores = int(rescue.rescues_per_gene.sum()), rescue.screens.values
    if not rescues:
        return rescue.settings.threshold
    near = scores.ravel().take(np.flatnonzero((scores >= rescue.priors.cutoffs[-1]) & ~rescue.hits.mask))
    return float(np.partition(near, -rescues)[-rescues])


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
