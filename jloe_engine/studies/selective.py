"""What a group of lines needs that a panel's lines don't: Fisher's exact test on each side's own hits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, row_means
from jloe_engine.errors import AnalysisError
from jloe_engine.keywords import suggesting
from jloe_engine.kinds import BINARY
from jloe_engine.lines import MODEL_ID
from jloe_engine.matching import match_genes, match_screens_by_line
from jloe_engine.method.against import without_copies
from jloe_engine.method.hits import Hits
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.screens import ALL, Screens, require_screens
from jloe_engine.settings import Settings
from jloe_engine.significance import benjamini_hochberg, fisher
from jloe_engine.words import counted, exact_percent, listing, with_caveat

NAMED_IN_HEADLINE = 5


@dataclass(frozen=True, eq=False, repr=False)
class Selective(Plottable):
    group: Hits
    panel: Hits
    group_name: str
    panel_name: str
    copies: Sequence[str]  # the lines of the group's, whose screens the panel does without
    is_other_dataset: bool

    @property
    def max_fdr(self) -> float:
        return self.group.settings.max_fdr

    @property
    def title(self) -> str:
        return f"{self.group_name} against {self.panel_name}"

    @property
    def caveat(self) -> str:
        return max(self.group.screens.caveat, self.panel.screens.caveat, key=len)

    @property
    def fdr_text(self) -> str:
        return f"{exact_percent(self.max_fdr)} FDR"

    @cached_property
    def rows(self) -> tuple[Ints, Ints]:
        """The genes that both sides measured: their rows in the group, and in the panel."""
        group, panel = self.group.screens, self.panel.screens
        theirs = match_genes(group, panel)
        own = np.flatnonzero((theirs >= 0) & (group.measured > 0) & (panel.measured[theirs] > 0))
        if not len(own):
            raise AnalysisError(f"No gene was measured both in {self.group_name} and in {self.panel_name}.")
        return own, theirs[own]

    @cached_property
    def tested(self) -> Screens:
        """The group's scores of those genes: the background for enrichment."""
        screens, rows = self.group.screens, self.rows[0]
        return screens.remembered((Selective, rows.tobytes()), lambda: screens.only(rows))

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each gene that both sides measured, strongest first."""
        (own, theirs), group, panel = self.rows, self.group, self.panel
        tallies = (
            group.per_gene[own],
            group.screens.measured[own],
            panel.per_gene[theirs],
            panel.screens.measured[theirs],
        )
        p = fisher(*tallies)
        columns = {"group_frequency": group.frequency[own], "panel_frequency": panel.frequency[theirs], "p": p}
        columns["fdr"] = benjamini_hochberg(p)
        names = "group_hits", "group_screens", "panel_hits", "panel_screens"
        table = pd.DataFrame(columns | dict(zip(names, tallies, strict=True)), index=group.screens.genes[own])
        if group.screens.kind is panel.screens.kind is not BINARY:
            table["score_difference"] = _means(group.screens)[own] - _means(panel.screens)[theirs]
        # Other lines' expression can't stand in: what sets a lineage apart is silent in most of them.
        if (expression := group.screens.expression) and (has_own := expression.columns >= 0).any():
            table["unexpressed"] = np.where(expression.unexpressed[own][:, has_own].all(axis=1), "yes", "no")
        return table.iloc[np.lexsort((table["panel_frequency"] - table["group_frequency"], p))]

    @property
    def is_unexpressed(self) -> Bools:
        """For each row of the table, whether no line of the group expresses the gene."""
        return np.asarray(self.table.get("unexpressed", np.full(len(self.table), "no")) == "yes")

    @cached_property
    def hits(self) -> pd.DataFrame:
        return self.table[self.table["fdr"] <= self.max_fdr]

    @property
    def genes(self) -> list[str]:
        """Those that pass the FDR, strongest first."""
        return self.hits.index.tolist()

    @property
    def is_too_small(self) -> bool:
        """Whether even a hit in all of the group and none of the panel would fall short."""
        group, panel = (np.array([len(side.screens.names)]) for side in (self.group, self.panel))
        return self.hits.empty and bool(fisher(group, group, 0 * panel, panel)[0] * len(self.table) > self.max_fdr)

    @property
    def answer(self) -> str:
        group, panel = (
            f"{name} ({counted(len(side.screens.names), 'screen')})"
            for name, side in ((self.group_name, self.group), (self.panel_name, self.panel))
        )
        if self.is_too_small:
            return (
                f"There are too few screens in {group} and {panel} for a gene to reach {self.fdr_text}, even as a hit "
                "in all of the one and none of the other. The ranking is only a lead."
            )
        if not self.genes:
            return f"No gene is a hit more often in {group} than in {panel}, at {self.fdr_text}."
        return (
            f"At {self.fdr_text}, {group} has {counted(len(self.genes), 'selective gene')} against {panel}: "
            f"{listing(self.genes, NAMED_IN_HEADLINE)}."
        )

    @property
    def cautions(self) -> list[str]:
        cautions = []
        if self.copies:
            cautions.append(f"The panel does without the group's own lines: {listing(self.copies)}.")
        if self.is_other_dataset:
            cautions.append("Two datasets may differ in guide library and scoring too, which can pose as selectivity.")
        if silent := self.hits.index[self.is_unexpressed[: len(self.hits)]].tolist():
            cautions.append(f"Likely false, as the group does not express them: {listing(silent)}.")
        return cautions

    @property
    def headline(self) -> str:
        return " ".join([with_caveat(self.answer.removesuffix("."), self.caveat), *self.cautions])

    def chart(self) -> Chart:
        from jloe_engine.plots.differences import selectivity

        return Chart(selectivity(self), self.title, self.caveat)


def _means(screens: Screens) -> Floats:
    return screens.remembered(row_means, lambda: row_means(screens.values))


def compare_group(group: Hits, name: str, pool: Hits, pool_name: str) -> Selective:
    """A group against the screens of `pool`, which may be the dataset that holds it, less those of its own lines."""
    members, others = group.screens, pool.screens
    files = members.origin.checksums
    is_other = not (others.origin is members.origin or (files and others.origin.checksums == files))
    candidates = others.names if is_other else others.names.difference(members.names, sort=False)
    if candidates.empty:
        raise AnalysisError(
            f"The group is all of {pool_name}, which leaves nothing to compare it with. "
            "Choose a smaller group, or another dataset as the panel."
        )
    same_line = match_screens_by_line(members, others)
    kept = candidates.difference(same_line["second"].tolist(), sort=False)
    if kept.empty:
        raise AnalysisError(f"{pool_name} has no lines but the group's own. Choose another dataset as the panel.")
    panel = others.select(kept)
    if is_other and panel.kind is not BINARY:  # the calls of two lines can agree by chance
        panel = without_copies(panel, members)
    lines = {screen: line for line, _, screen in same_line.to_numpy() if MODEL_ID.fullmatch(screen)}
    copies = [lines.get(screen, screen) for screen in candidates.difference(panel.names, sort=False)]
    is_rest = len(candidates) < len(others.names)
    panel_name = f"the rest of {pool_name}" if is_rest else pool_name
    return Selective(group, Hits(panel, pool.settings), name, panel_name, copies, is_other)


@suggesting
def selective(
    screens: Screens,
    panel: Screens | None = None,
    *,
    group: str | Sequence[str] = ALL,
    by: str | None = None,
    max_fdr: float = Settings.max_fdr,
    threshold: float = Settings.threshold,
    score_threshold: float | None = None,
) -> Selective:
    """The genes that are hits more often in a group of screens than in a panel.

    screens: the dataset that holds the group.
    panel: another dataset; without one, the rest of `screens`. It does without the group's own lines.
    group: a tissue, a value in the column `by`, or a list of screens. By default, every screen.
    by: a column of the sample table.
    max_fdr: the share of false calls to accept.
    threshold, score_threshold: what makes a hit, among Bayes factors and among the group's other scores.
    """
    settings = Settings(max_fdr=max_fdr, threshold=threshold, score_threshold=score_threshold)
    require_screens(screens, panel)
    screens = screens.kept
    if isinstance(group, str):
        members = (screens if by is None else screens.grouped_by(by)).tissue(group)
        name = screens.name if group == ALL else group
    else:
        members, name = screens.select(group), listing(group, 3)
    pool = screens if panel is None else panel.kept
    theirs = settings if pool.kind is screens.kind else replace(settings, score_threshold=None)
    result = compare_group(Hits(members, settings), name, Hits(pool, theirs), pool.name)
    result.table  # noqa: B018  # any error belongs to this call
    return result
