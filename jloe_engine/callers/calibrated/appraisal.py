"""What the calibrated probabilities and a panel say of any caller's lists: their FDR, and their kinds of gene."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count, ratio
from jloe_engine.callers.calibrated.calibration import Calibration, calibrate
from jloe_engine.callers.calibrated.panel import COMMON, RARE
from jloe_engine.callers.calls import Calls, Cells
from jloe_engine.genesets import Markers
from jloe_engine.screens import Screens
from jloe_engine.words import counted

COMMON_ESSENTIAL, CONTEXT_GENE, NEW, RARELY_A_HIT, NOT_IN_PANEL = CLASSES = (
    "common essential",
    "context gene",
    "new",
    "rarely a hit",
    "not in panel",
)
DEFINITIONS = (
    f"A common essential is a hit in at least {COMMON:.0%} of the panel, and any other is a context gene. A hit is "
    f"new if under {RARE:.0%} of the panel has it."
)


@dataclass(frozen=True, eq=False)
class Appraisal:
    calls: Calls
    calibration: Calibration  # of the same screens

    @property
    def has_panel(self) -> bool:
        """Without one, nothing is classed, and an FDR is only an upper bound."""
        return self.calibration.panel is not None

    @cached_property
    def is_new(self) -> Bools:
        """Hits that the panel rarely has: both a screen's discoveries and its off-target guides."""
        return self.calls.is_hit & self.calibration.tally.is_rare[:, None]

    @cached_property
    def is_common_rescue(self) -> Bools:
        return self.calls.is_rescued & self.calibration.tally.is_common[:, None]

    def gene_columns(self, rows: Ints) -> dict[str, np.ndarray]:
        """For a table with a row for each gene: what it is in the panel, and how often it is a hit there."""
        return self._columns(rows, self.calls.hits_per_gene[rows] > 0, self.calls.rescues_per_gene[rows] > 0)

    def columns(self, cells: Cells) -> dict[str, np.ndarray]:
        """The same, for a table of calls."""
        return self._columns(cells[0], self.calls.is_hit[cells], self.calls.is_rescued[cells])

    def classed(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of calls, from `Calls.table_of`, with those columns before its cautions."""
        rows, verdicts = self.calls.screens.genes.get_indexer(table.index), table["verdict"].to_numpy()
        classed = table.assign(**self._columns(rows, verdicts == "hit", verdicts == "rescued"))
        return classed[[*classed.columns.drop("caution"), "caution"]]

    def _columns(self, rows: Ints, is_hit: Bools, is_rescued: Bools) -> dict[str, np.ndarray]:
        if not self.has_panel:
            return {}
        tally = self.calibration.tally
        rare = tally.is_rare[rows]
        cases = {
            NOT_IN_PANEL: tally.measured[rows] == 0,
            COMMON_ESSENTIAL: tally.is_common[rows],
            NEW: rare & is_hit,
            RARELY_A_HIT: rare & ~is_rescued,
        }
        codes = np.select(list(cases.values()), [CLASSES.index(name) for name in cases], CLASSES.index(CONTEXT_GENE))
        return {"panel_class": np.array(CLASSES, dtype=object)[codes], "panel_frequency": tally.frequency[rows]}

    @cached_property
    def _sample(self) -> tuple[Ints, Floats]:
        return self.calibration.sample()

    def _errors(self, chosen: Bools, screen: str) -> tuple[float, int]:
        """The expected number of false calls among those chosen that have a probability, and how many have one."""
        if screen:
            column = self.calls.screens.names.tolist().index(screen)
            probability = self.calibration.fit(column).probability[chosen[:, column]]
        else:
            columns, sampled = self._sample
            probability = sampled[chosen[:, columns]]
        return float(np.nansum(1 - probability)), int((~np.isnan(probability)).sum())

    def fdr(self, screen: str = "") -> float:
        """The estimated FDR of the calls of one screen, or of all. NaN where there is none."""
        return float(ratio(*self._errors(self.calls.is_called, screen)))

    def rescue_fdr(self, screen: str = "") -> float:
        return float(ratio(*self._errors(self.calls.is_rescued, screen)))

    def new_fdr(self, screen: str) -> tuple[float, float]:
        """Of one screen's new hits: by their probabilities, which is too hopeful, and by their cautious ones."""
        column = self.calls.screens.names.tolist().index(screen)
        fit, new = self.calibration.fit(column), self.is_new[:, column]
        low, high = (float(ratio((1 - p[new]).sum(), new.sum())) for p in (fit.probability, fit.cautious_probability))
        return low, high

    @cached_property
    def counts(self) -> pd.DataFrame:
        """A row for each screen. With a panel, its rescues are split, and its new hits counted."""
        masks = {"calls": self.calls.is_called, "hits": self.calls.is_hit, "rescues": self.calls.is_rescued}
        if self.has_panel:
            context = self.calls.is_rescued & ~self.is_common_rescue
            masks |= {"common_rescues": self.is_common_rescue, "context_rescues": context, "new_hits": self.is_new}
        return pd.DataFrame({name: count(mask, axis=0) for name, mask in masks.items()}, self.calls.screens.names)

    def sentence(self, screen: str = "") -> str:
        """The estimated FDR of one screen's lists or of all, and the split of the rescues."""
        fdr, rescue_fdr = self.fdr(screen), self.rescue_fdr(screen)
        if np.isnan(fdr):
            return "With no calls, there is no FDR to estimate."
        opening, bound = ("An estimated", "") if self.has_panel else ("At most", "at most ")
        estimate = f"{opening} {fdr:.1%} of the calls{f' in {screen}' if screen else ''} are false"
        if np.isnan(rescue_fdr):
            return f"{estimate}."
        estimate += f", and {bound}{rescue_fdr:.1%} of the rescues."
        if not self.has_panel:
            return f"{estimate} Without a panel these are upper bounds, and far too high for rescues."
        totals = (self.counts.loc[[screen]] if screen else self.counts).sum()
        common, context = (int(totals[name]) for name in ("common_rescues", "context_rescues"))
        return (
            f"{estimate} Common essentials account for {counted(common, 'rescue')}, and context genes, which deserve "
            f"more doubt, for {context:,}."
        )

    @property
    def description(self) -> str:
        """For the methods, of a caller that has no probabilities of its own."""
        panel, used = self.calibration.panel, int((~np.isnan(self._sample[1])).any(axis=0).sum())
        basis = "with no panel"
        if panel:
            basis = f"with a panel of {counted(len(panel.used), 'screen')}, {panel.screens.name}"
        among = "" if used == len(self.calls.screens.names) else f", in {used:,} of the screens"
        method = (
            "The false discovery rate of a list was estimated as the mean, over its calls, of one less the "
            f"probability that this tool's calibrated caller gives the gene ({basis}{among})."
        )
        return " ".join([method, self.sentence(), *([DEFINITIONS] if panel else [])])


def appraise(calls: Calls, markers: Markers, panel: Screens | None) -> Appraisal:
    """Classing genes fits nothing. An FDR raises `AnalysisError` where the screens can't be calibrated."""
    return Appraisal(calls, calibrate(calls.screens, markers, panel))
