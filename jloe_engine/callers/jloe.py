"""JLOE, the paper's caller: the other screens of a tissue, or of a reference, lower a gene's cutoff."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, ratio
from jloe_engine.callers.caller import Caller, Request, lenders
from jloe_engine.callers.calls import Calls, Cells, Explanation, score_column
from jloe_engine.callers.threshold import plain_reason
from jloe_engine.kinds import DERIVED
from jloe_engine.matching import species_caution
from jloe_engine.method.against import Against, call_against
from jloe_engine.method.derived import SPAN, on_jloe_scale
from jloe_engine.method.hits import Hits
from jloe_engine.method.priors import Priors
from jloe_engine.method.rescue import Rescue, rescue_group
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.words import apart, capitalised, counted, exact_percent, listing

UNLIKE_SCALE = 1.5
NEGATIVE = "negative score"
NOT_IN_REFERENCE = "not in reference"


@dataclass(frozen=True)
class Group:
    """Screens that draw on the same evidence."""

    name: str
    columns: Ints
    result: Rescue | Against


@dataclass(frozen=True, eq=False, repr=False)
class JloeCalls(Calls):
    name = "jloe"
    title = "JLOE"

    screens: Screens
    settings: Settings
    scaled: Hits  # the same screens, on the scale that JLOE works on
    groups: list[Group]  # the largest first

    def _joined(self, part: Callable[[Rescue | Against], np.ndarray]) -> np.ndarray:
        if len(self.groups) == 1:
            return part(self.groups[0].result)
        order = np.argsort(np.concatenate([group.columns for group in self.groups]))
        return np.hstack([part(group.result) for group in self.groups]).take(order, axis=1)

    @cached_property
    def frequency(self) -> Floats:
        return self._joined(lambda result: result.frequency)

    @cached_property
    def odds(self) -> Floats:
        return self._joined(lambda result: result.odds)

    @property
    def calls(self) -> pd.DataFrame:
        """Call frequency: the share of the draws holding a screen in which the gene is called in it."""
        return self.screens.frame(self.frequency)

    @property
    def log_odds(self) -> pd.DataFrame:
        """Mean log2 odds of essentiality. It never decides a call, and it is no probability."""
        return self.screens.frame(self.odds)

    @property
    def matrices(self) -> dict[str, pd.DataFrame]:
        return {"calls": self.calls, "log_odds": self.log_odds}

    @property
    def priors(self) -> Priors:
        """Those of the largest group."""
        return self.groups[0].result.priors

    @property
    def against(self) -> Against | None:
        """The largest group, where it draws from a reference."""
        result = self.groups[0].result
        return result if isinstance(result, Against) else None

    @property
    def caveat(self) -> str:
        lent = self.against.reference.screens.caveat if self.against else ""
        return max(self.scaled.screens.caveat, lent, key=len)

    @cached_property
    def is_hit(self) -> Bools:
        return self.scaled.mask if len(self.groups) > 1 else self.groups[0].result.hits.mask

    @cached_property
    def is_called(self) -> Bools:
        return self._joined(lambda result: result.is_called)

    @cached_property
    def is_borderline(self) -> Bools:
        """Not a hit, but high enough for support to rescue."""
        within_reach = self._joined(lambda result: result.hits.screens.values >= result.priors.cutoffs[-1])
        return np.asarray(within_reach & ~self.is_hit)

    @property
    def share_called(self) -> Floats:
        """As in the paper, the mean call frequency."""
        return ratio(sum(group.result.total_frequency for group in self.groups), self.measured)

    @property
    def hit_definition(self) -> str:
        return Hits(self.screens, self.settings).definition

    def _by_gene(self, cells: Cells, counts: Callable[[Any], Ints]) -> Ints:
        """For some cells, a number that each group has for each gene."""
        values = np.zeros(len(cells[0]), dtype=np.intp)
        for group in self.groups:
            own = np.isin(cells[1], group.columns)
            values[own] = counts(group.result)[cells[0][own]]
        return values

    def evidence(self, cells: Cells) -> dict[str, np.ndarray]:
        rows, places = np.unique(cells[0], return_inverse=True)
        if 0 < len(rows) < len(self.screens.genes) and "odds" not in vars(self):  # a table needs only its own genes'
            return self._of_genes(rows).evidence((places, cells[1]))
        scores, odds = self.scaled.screens.values[cells], self.odds[cells]
        columns: dict[str, np.ndarray] = {score_column(self.scaled.screens.kind): scores}
        columns |= {"prior": odds - scores, "log_odds": odds, "call_frequency": self.frequency[cells]}
        if self.against:
            columns["supporting_screens"] = self._by_gene(cells, lambda result: result.support)
            columns["reference_screens"] = self._by_gene(cells, lambda result: result.reference_screens)
        else:
            with_own = self._by_gene(cells, lambda result: result.hits.per_gene)
            columns["supporting_screens"] = with_own - self.is_hit[cells]
        return columns

    def cautions(self, cells: Cells) -> dict[str, Bools]:
        flags = {NEGATIVE: self.is_rescued[cells] & (self.scaled.screens.values[cells] < 0)}
        if self.against:
            flags[NOT_IN_REFERENCE] = self._by_gene(cells, lambda result: result.reference_screens) == 0
        return flags | super().cautions(cells)

    @property
    def warnings(self) -> list[str]:
        results = [group.result for group in self.groups if isinstance(group.result, Against)]
        sentences = [species_caution(self.screens, result.reference.screens) for result in results[:1]]
        times = {name: x for result in results for name, x in result.scale_ratios.items()}
        if unlike := [
            f"{name} ({x:.1f} times)" for name, x in times.items() if not 1 / UNLIKE_SCALE <= x <= UNLIKE_SCALE
        ]:
            sentences.append(
                f"The reference's usual hits score far from their usual level in {listing(unlike, 4)}. Bayes factors "
                "grow with guides, replicates and depth, so one threshold means something else there. The calibrated "
                "caller doesn't depend on the scale."
            )
        return list(filter(None, sentences))

    @property
    def basis(self) -> str:
        if not self.against:
            return f"With {self._priors_used}."
        reference = self.against.reference.screens
        screens = counted(len(reference.names), "screen")
        return f"Each screen is called against {screens} of {reference.name}, with {self._priors_used}."

    @property
    def _priors_used(self) -> str:
        used = " or ".join(dict.fromkeys(group.result.priors.description for group in self.groups))
        return used.replace("these screens", "the reference") if self.against else used

    @property
    def description(self) -> str:
        settings, first, sentences = self.settings, self.groups[0].result, []
        if self.scaled.screens.kind is DERIVED:
            sentences.append(
                f"For JLOE, each screen's scores were mapped linearly to a derived scale, on which the hit threshold "
                f"lies at {settings.threshold:g} and the median reference non-essential gene at "
                f"{settings.threshold - SPAN:g}; these derived scores are not Bayes factors."
            )
        draws = f"all draws of {counted(first.hits.panel_size, 'screen')}"
        if self.against:
            reference = self.against.reference.screens
            marked = f" ({reference.caveat})" if reference.caveat else ""
            draws = (
                f"all draws of the screen itself and up to {settings.panel_size - 1} of "
                f"{counted(len(reference.names), 'reference screen')} of {reference.name}{marked}"
            )
        if len(self.groups) > 1:
            names = "; ".join(group.name for group in self.groups)
            sentences.append(f"Each group of screens ({names}) was called apart from the others.")
            draws = draws if self.against else f"all draws of up to {settings.panel_size} of a group's screens"
        highest = max(group.result.priors.values[-1] for group in self.groups)
        sentences.append(
            f"Joint log odds of essentiality (Dede and Hart, 2023) were computed exactly over {draws}, with "
            f"{self._priors_used}, rising from {settings.base_prior:g} to at most {highest:.3g}."
        )
        if settings.rule == "notebook":
            sentences.append("The prior followed a screen's rank alone, as in the authors' notebook.")
        sentences.append(
            f"A gene was called in a screen if its log2 odds reached {settings.cutoff:g} in at least "
            f"{exact_percent(settings.min_call)} of the draws holding that screen, which rescued "
            f"{counted(len(self.rescued_genes), 'gene')} in at least one screen."
        )
        return " ".join(sentences)

    def _of_genes(self, rows: Ints) -> "JloeCalls":
        """From some genes' scores and the priors, without the work of all the others."""
        groups = [replace(group, result=group.result.only(rows)) for group in self.groups]
        return JloeCalls(
            self.screens.only(rows), self.settings, Hits(self.scaled.screens.only(rows), self.settings), groups
        )

    def gene_table(self, row: int) -> pd.DataFrame:
        if len(self.screens.genes) > 1:
            return self._of_genes(np.array([row])).gene_table(0)
        score = score_column(self.scaled.screens.kind)
        table = super().gene_table(0).sort_values(score, ascending=False, kind="stable")
        cutoffs = pd.Series(self._cutoffs, self.screens.names)
        table.insert(table.columns.tolist().index(score) + 1, "cutoff", cutoffs)
        return table

    @cached_property
    def _cutoffs(self) -> Floats:
        """Of a single gene: the lowest score that would be called in each screen's place."""
        return np.asarray(self._joined(lambda result: result.cutoffs_in_place[None])[0])

    def reason(self, row: int, column: int) -> str:
        if len(self.screens.genes) > 1:
            return self._of_genes(np.array([row])).reason(0, column)
        scaled, cutoff = self.scaled.screens, self._cutoffs[column]
        if self.is_hit[0, column] or np.isnan(cutoff):
            return plain_reason(Hits(self.screens, self.settings), 0, column)
        own, needed = apart(scaled.values[0, column], cutoff)
        score = f"{capitalised(scaled.kind.unit)} {own}"
        if self.is_called[0, column]:
            return f"{score} reaches the cutoff of {needed}, lowered by other screens."
        if cutoff >= self.settings.threshold:
            return f"{score} is under the cutoff of {needed}: too few hits to lower it."
        if not self.is_borderline[0, column]:
            return f"{score} is under the cutoff of {needed}, and too low to rescue."
        return f"{score} is under the cutoff of {needed}."

    def explain(self, row: int, screen: str = "") -> Explanation:
        from jloe_engine.plots.rescue import ranked_scores

        gene = self._of_genes(np.array([row]))
        group = next((group for group in gene.groups if screen in group.result.hits.screens.names), gene.groups[0])
        result, caption = group.result, "Each call lowers the cutoff below it, from the dashed threshold down."
        if isinstance(result, Against):
            screen = screen if screen in result.hits.screens.names else result.hits.screens.names[0]
            result, caption = result.among_reference(screen), f"{screen} among the reference's screens. {caption}"
        elif len(self.groups) > 1:
            caption = f"The screens of {group.name}. {caption}"
        screens = result.hits.screens
        whole = Group("", np.arange(len(screens.names)), result)
        table = JloeCalls(screens, self.settings, result.hits, [whole]).gene_table(0)
        return Explanation(
            table,
            lambda labels: ranked_scores(
                table, screens.genes[0], screens.kind, labels, screen, self.settings.threshold
            ),
            caption,
        )


def call(request: Request) -> JloeCalls:
    screens, settings = request.screens, request.settings
    CALLER.require(screens.kind)
    scaled = Hits(on_jloe_scale(Hits(screens, settings), settings.threshold, request.markers), settings)
    drawn_from = None
    if reference := request.reference():
        CALLER.require(reference.screens.kind)
        drawn_from = on_jloe_scale(reference, settings.threshold, request.markers)

    members: dict[tuple[str, str], list[int]] = {}
    for column, (tissue, condition) in enumerate(zip(screens.tissues, screens.conditions, strict=True)):
        members.setdefault((tissue if request.by_tissue else "", condition), []).append(column)
    groups = []
    for (tissue, condition), columns in sorted(members.items(), key=lambda member: -len(member[1])):
        hits = scaled if len(members) == 1 else Hits(scaled.screens.select(screens.names[columns]), settings)
        result = call_against(hits, lenders(drawn_from, condition)) if drawn_from else rescue_group(hits)
        name = ", ".join(dict.fromkeys(filter(None, (tissue, condition)))) or "no label"
        groups.append(Group(name, np.array(columns), result))
    return JloeCalls(screens, settings, scaled, groups)


CALLER = Caller(
    "jloe",
    "JLOE",
    "The paper's method: other screens lower a gene's cutoff.",
    ("threshold", "panel_size", "min_call", "base_prior", "cap", "floor", "priors", "published_tissue", "rule"),
    call,
    lambda kind: kind.jloe != "never",
)
