"""JLOE: each screen's calls, with the evidence of the other screens of its tissue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, blocks, count, ratio
from jloe_engine.errors import AnalysisError
from jloe_engine.method.hits import Hits
from jloe_engine.method.positions import mean_log_odds, notebook_rule
from jloe_engine.method.priors import Priors, choose_priors
from jloe_engine.method.runs import run_survival
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings

CALL_TOLERANCE = 1e-9
VERDICTS = ("unmeasured", "not called", "rescued", "hit")
UNMEASURED, NOT_CALLED, RESCUED, HIT = range(4)


class Calls:
    """What every JLOE result offers. Arrays and tables are genes by screens; missing in is missing out."""

    hits: Hits

    @cached_property
    def frequency(self) -> Floats:
        raise NotImplementedError

    @cached_property
    def odds(self) -> Floats:
        raise NotImplementedError

    @property
    def screens(self) -> Screens:
        return self.hits.screens

    @property
    def settings(self) -> Settings:
        return self.hits.settings

    @property
    def caveat(self) -> str:
        return self.screens.caveat

    @property
    def calls(self) -> pd.DataFrame:
        """Call frequency: the share of the panels holding a screen in which the gene is called in it."""
        return self.screens.frame(self.frequency)

    @property
    def log_odds(self) -> pd.DataFrame:
        """Mean log2 odds of essentiality. It never decides a call."""
        return self.screens.frame(self.odds)

    @cached_property
    def called(self) -> Bools:
        return self.frequency >= self.settings.min_call - CALL_TOLERANCE

    @cached_property
    def rescued(self) -> Bools:
        return self.called & ~self.hits.mask

    @cached_property
    def rescues_per_gene(self) -> Ints:
        return count(self.rescued, axis=1)

    @property
    def rescued_genes(self) -> list[str]:
        """The genes rescued in at least one screen."""
        return self.screens.genes[self.rescues_per_gene > 0].tolist()

    def verdicts(self, where: Ints | tuple[Ints, Ints]) -> Ints:
        """Indices into `VERDICTS`, for some rows or some cells."""
        measured = ~np.isnan(self.screens.values[where])
        return measured.astype(np.int8) + self.called[where] + self.hits.mask[where]


@dataclass(frozen=True, eq=False)
class Rescue(Calls):
    """JLOE within one group of screens."""

    hits: Hits
    priors: Priors

    @cached_property
    def frequency(self) -> Floats:
        if self.settings.rule == "notebook":
            return self._notebook[0]
        scores, rows = self.screens.values, self.hits.rows
        screens = self.screens.measured[rows]
        # A screen that needs d calls above it is called when the rest of its panel holds such a run.
        needed, reach = self._levels
        others = screens - 1
        survival = run_survival(np.minimum(reach, others), others, np.minimum(others, len(reach) - 1))
        frequency = np.zeros(scores.shape)
        for part in blocks(*needed.shape):
            by_gene = np.ascontiguousarray(survival.T[part])
            frequency[rows[part]] = by_gene.take(needed[part] + np.arange(0, by_gene.size, len(survival))[:, None])
        gaps = np.flatnonzero(self.screens.measured < scores.shape[1])
        frequency[gaps] += 0 * scores[gaps]
        return frequency

    @cached_property
    def odds(self) -> Floats:
        if self.settings.rule == "notebook":
            return self._notebook[1]
        return mean_log_odds(self.screens.values, self.screens.measured, self.hits.rows, self._levels[1], self.priors)

    @cached_property
    def _levels(self) -> tuple[Ints, Ints]:
        """For genes with a hit: the calls that each screen needs above it, and the screens at each cutoff."""
        rows, cutoffs = self.hits.rows, self.priors.cutoffs
        needed = np.full((len(rows), len(self.screens.names)), len(cutoffs), dtype=np.uint8)
        reach = np.empty((len(cutoffs), len(rows)), dtype=np.intp)
        for part in blocks(*needed.shape):
            scores = self.screens.values.take(rows[part], axis=0)
            for level, cutoff in enumerate(cutoffs):
                reached = scores >= cutoff
                needed[part] -= reached.view(np.uint8)
                reach[level, part] = count(reached, axis=1)
        return needed, reach

    @cached_property
    def _notebook(self) -> tuple[Floats, Floats]:
        return notebook_rule(self.screens.values, self.screens.measured, self.priors)

    @property
    def genes_by_calls(self) -> Floats:
        """The mean number of genes with 1, 2, ... calls in a panel, under the paper's rule."""
        screens, size = self.screens.measured[self.hits.rows], self.hits.panel_size
        full = screens >= size
        survival = run_survival(self._levels[1][:size, full], screens[full], np.full(full.sum(), size))
        return np.asarray(-np.diff(survival[1:].sum(axis=1), append=0))

    @cached_property
    def always_essential(self) -> Bools:
        """Hits in a whole panel, on average and to the nearest screen."""
        return whole_panel(self.hits, self.hits.frequency)

    @cached_property
    def false_negative(self) -> Bools:
        """Short of a whole panel as hits, and a whole panel after JLOE."""
        totals = self.frequency.sum(axis=1)
        gaps = np.isnan(totals)
        totals[gaps] = np.nansum(self.frequency[gaps], axis=1)
        return whole_panel(self.hits, ratio(totals, self.screens.measured)) & ~self.always_essential


@dataclass(frozen=True, eq=False)
class RescueByTissue(Calls):
    """JLOE within each tissue of a dataset, put side by side."""

    hits: Hits

    @cached_property
    def tissues(self) -> dict[str, Rescue]:
        groups = self.screens.groups
        return {name: rescue_group(Hits(self.screens.tissue(name), self.settings)) for name in groups}

    @cached_property
    def frequency(self) -> Floats:
        return self._joined([result.frequency for result in self.tissues.values()])

    @cached_property
    def odds(self) -> Floats:
        return self._joined([result.odds for result in self.tissues.values()])

    def _joined(self, parts: list[Floats]) -> Floats:
        return np.hstack(parts).take(np.argsort(np.concatenate(list(self.screens.groups.values()))), axis=1)


def plain_verdicts(hits: Hits, rows: Ints) -> Ints:
    """Indices into `VERDICTS` where there is no JLOE."""
    return np.where(hits.mask[rows], HIT, NOT_CALLED * ~np.isnan(hits.screens.values[rows]))


def whole_panel(hits: Hits, share: Floats) -> Bools:
    """Whether a share of the screens rounds to a whole panel, halves going up."""
    return hits.panel_size * share >= hits.panel_size - 0.5 - CALL_TOLERANCE


def rescue_group(hits: Hits) -> Rescue:
    """JLOE with all of these screens lending each other evidence."""
    require_jloe_scale(hits.screens)
    return Rescue(hits, choose_priors(hits))


def require_jloe_scale(screens: Screens) -> None:
    if screens.kind.jloe != "direct":
        raise AnalysisError(
            f"JLOE weighs how strong the evidence is in each screen, and {screens.kind.title} don't hold that. "
            "Import the Bayes factors or gene effects of these screens instead."
        )
