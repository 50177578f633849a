"""Is a caller better than a lower threshold? Calls and false calls of each way of calling."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count, ratio
from jloe_engine.callers.calls import Calls
from jloe_engine.genesets import Markers
from jloe_engine.method.hits import Hits
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.words import capitalised, counted, with_caveat

SIGNIFICANT = 0.05
_CALLER = 2  # its place among the methods


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdComparison(Plottable):
    calls: Calls
    hits: Hits
    false: Bools  # where a call stands for a false one
    false_genes: str  # the same, in words

    @cached_property
    def _strength(self) -> Floats:
        """The scores, turned so that higher is more essential."""
        screens = self.calls.screens
        return screens.values if screens.kind.sign > 0 else -screens.values

    @cached_property
    def matched_threshold(self) -> float:
        """The plain threshold that makes as many calls as the caller."""
        called = self._strength[self.calls.is_called]
        if not len(called):
            return self.hits.threshold
        rivals = self._strength[(self._strength >= called.min()) & self.calls.is_judged]
        rivals.partition(-len(called))
        return float(rivals[-len(called)]) * self.calls.screens.kind.sign

    @property
    def _matched_definition(self) -> str:
        kind = self.calls.screens.kind
        decimals = 1 if kind.jloe == "direct" else 2
        return f"{kind.unit} {'≥' if kind.sign > 0 else '≤'} {self.matched_threshold:.{decimals}f}"

    @property
    def methods(self) -> list[str]:
        kind, threshold = self.calls.screens.kind, self.hits.threshold
        half = f"{kind.unit} {kind.comparison} {threshold / 2:g}"
        return [
            self.hits.definition,
            half if threshold else f"{half} (half)",
            capitalised(self.calls.title),
            f"{self._matched_definition} (as many calls)",
        ]

    @cached_property
    def counts(self) -> dict[str, Ints]:
        """Each is methods by screens. One that the caller could not call is charged to no method."""
        screens, judged = self.calls.screens, self.calls.is_judged
        half = screens.kind.is_hit(screens.values, self.hits.threshold / 2)
        matched = self._strength >= self.matched_threshold * screens.kind.sign
        called = (self.hits.mask, half, self.calls.is_called, matched)
        among = {"calls": None, "false_calls": self.false}
        if screens.truth is not None:
            among["true_calls"] = screens.truth
        return {
            name: np.array([count(calls if genes is None else calls & genes, axis=0) for calls in called])[:, judged]
            for name, genes in among.items()
        }

    @property
    def per_screen(self) -> pd.DataFrame:
        screens = self.calls.screens.names[self.calls.is_judged]
        index = pd.MultiIndex.from_product([self.methods, screens], names=["method", "screen"])
        return pd.DataFrame({name: numbers.ravel() for name, numbers in self.counts.items()}, index=index)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Totals, and each method's Bonferroni-corrected t-test against the caller."""
        totals = {name: numbers.sum(axis=1) for name, numbers in self.counts.items()}
        columns: dict[str, Floats | Ints] = {}
        for name in ("calls", "false_calls"):
            columns[name] = totals[name]
            columns[f"{name}_p"] = _against_caller(self.counts[name])
        if (truth := self.calls.screens.truth) is not None:
            columns["true_recall"] = ratio(totals["true_calls"], count(truth, axis=0)[self.calls.is_judged].sum())
            columns["true_fdr"] = 1 - ratio(totals["true_calls"], totals["calls"])
        return pd.DataFrame(columns, index=pd.Index(self.methods, name="method"))

    @property
    def outcome(self) -> str:
        caller = capitalised(self.calls.title)
        if np.array_equal(self.calls.is_called, self.hits.mask):
            return f"{caller} rescues nothing here, so its calls are those of the plain threshold."
        ours, theirs = self.counts["false_calls"].sum(axis=1)[_CALLER:].tolist()
        p = float(self.table["false_calls_p"].iloc[-1])
        evidence = (
            f"for the same number of calls it calls {self.false_genes} {counted(ours, 'time')}, against {theirs:,} at "
            f"{self._matched_definition}"
        )
        if ours >= theirs:
            return f"{caller} does no better than a plain threshold here: {evidence}."
        if p < SIGNIFICANT:
            return f"{caller} beats a plain threshold here: {evidence} (corrected {p_words(p)})."
        test = "one screen allows no test" if math.isnan(p) else f"corrected {p_words(p)}"
        return f"{caller} is ahead of a plain threshold here, but not significantly: {evidence} ({test})."

    @property
    def headline(self) -> str:
        return with_caveat(self.outcome.removesuffix("."), self.calls.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.rescue import calls_by_method

        figure = calls_by_method(self, "false_calls", f"Calls of {self.false_genes}")
        return Chart(figure, f"False calls per screen ({self.calls.screens.name})", self.calls.caveat)


def p_words(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def compare_thresholds(calls: Calls, markers: Callable[[], Markers]) -> ThresholdComparison:
    """`markers` is asked for only where there is no expression to tell which calls are false."""
    hits = Hits(calls.screens, calls.settings)
    if expression := calls.screens.expression:
        return ThresholdComparison(calls, hits, expression.unexpressed, "unexpressed genes")
    return ThresholdComparison(calls, hits, markers().rows(calls.screens)[1][:, None], "reference non-essentials")


def _against_caller(counts: Ints) -> Floats:
    """Student's t-test on independent samples, as in the paper."""
    from scipy.special import stdtr  # slow to import, and few pages need it

    methods, screens = counts.shape
    if screens < 2:
        return np.full(methods, np.nan)
    gaps = np.abs(counts.mean(axis=1) - counts[_CALLER].mean())
    errors = np.sqrt((counts.var(axis=1, ddof=1) + counts[_CALLER].var(ddof=1)) / screens)
    t = np.where(gaps == 0, 0, ratio(gaps, errors, empty=np.inf))
    corrected = np.minimum(2 * stdtr(2 * screens - 2, -t) * (methods - 1), 1)
    return np.where(np.arange(methods) == _CALLER, np.nan, corrected)
