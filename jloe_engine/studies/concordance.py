"""Do two datasets agree? Their essential genes, alone and with rescues, over the genes that both measured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, ratio, row_means
from jloe_engine.callers.calls import Calls
from jloe_engine.errors import AnalysisError
from jloe_engine.matching import match_genes, match_screens_by_line
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.screens import Screens
from jloe_engine.words import counted, with_caveat

ALWAYS, FALSE_NEGATIVES, TOGETHER = "always-essentials", "false negatives", "both together"


def shared_lines(first: Screens, second: Screens, wholes: tuple[Screens, Screens]) -> tuple[Screens, Screens]:
    """Each dataset cut down to the cell lines that both screened. `wholes` are the two with all their tissues."""
    pairs = match_screens_by_line(first, second)
    if pairs.empty and (elsewhere := match_screens_by_line(*wholes)["line"].nunique()):
        raise AnalysisError(
            f"The chosen screens share no cell line, but the whole datasets share {elsewhere:,}. Choose all tissues, "
            "or the same tissue on both sides."
        )
    if pairs.empty:
        raise AnalysisError(
            f"No cell line has the same name in both (the first has {first.names[0]}, the second "
            f"{second.names[0]}). Add a sample table with the lines' names, or compare all their screens."
        )
    return first.select(pairs["first"]), second.select(second.names[second.names.isin(pairs["second"])])


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Plottable):
    first: Calls
    second: Calls
    names: tuple[str, str]
    current: Mapping[str, str] = field(default_factory=dict)  # today's symbol of each former one, to match by

    @property
    def caveat(self) -> str:
        return max(self.first.caveat, self.second.caveat, key=len)

    @cached_property
    def _matches(self) -> Ints:
        """For each gene of the first, its row in the second, or -1."""
        first, second = self.first.screens, self.second.screens
        rows = match_genes(first, second)
        if self.current:
            left = np.setdiff1d(np.arange(len(second.genes)), rows).tolist()
            theirs = {self.current.get(gene, gene): row for gene, row in zip(second.genes[left], left, strict=True)}
            rows[rows < 0] = [theirs.pop(self.current.get(gene, gene), -1) for gene in first.genes[rows < 0]]
        return rows

    @property
    def unmatched(self) -> pd.Index:
        """The first's genes that the second lacks, unless the second has none left over that they could be."""
        left_over = len(self.second.screens.genes) > np.count_nonzero(self._matches >= 0)
        return self.first.screens.genes[(self._matches < 0) & left_over]

    @cached_property
    def _rows(self) -> tuple[Ints, Ints]:
        first, second, theirs = self.first.screens, self.second.screens, self._matches
        mine = np.flatnonzero((theirs >= 0) & (first.measured > 0) & (second.measured[theirs] > 0))
        return mine, theirs[mine]

    @property
    def shared_genes(self) -> pd.Index:
        return self.first.screens.genes[self._rows[0]]

    @property
    def lines(self) -> pd.DataFrame:
        """The cell lines that both screened, with each one's screens."""
        pairs = match_screens_by_line(self.first.screens, self.second.screens).set_index("line")
        return pairs.set_axis([f"screen in {name}" for name in self.names], axis=1)

    @cached_property
    def classes(self) -> dict[str, tuple[Bools, Bools]]:
        first, second = (
            {name: genes[rows] for name, genes in _classes(side).items()}
            for side, rows in zip((self.first, self.second), self._rows, strict=True)
        )
        return {name: (first[name], second[name]) for name in first if name in second}

    @cached_property
    def table(self) -> pd.DataFrame:
        counts = np.array([[(a & ~b).sum(), (a & b).sum(), (b & ~a).sum()] for a, b in self.classes.values()])
        columns = [f"only in {self.names[0]}", "in_both", f"only in {self.names[1]}"]
        table = pd.DataFrame(counts, index=pd.Index(list(self.classes), name="class"), columns=columns)
        return table.assign(jaccard=ratio(counts[:, 1], counts.sum(axis=1)))

    def _mean_scores(self, place: int, chosen: Bools) -> Floats:
        return row_means((self.first, self.second)[place].screens.values[self._rows[place][chosen]])

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Every gene that either side finds essential, with its class and mean score on each."""
        sides = list(self.classes.values())[-1]
        chosen = sides[0] | sides[1]
        columns = {}
        for place, (name, side) in enumerate(zip(self.names, (self.first, self.second), strict=True)):
            always, essential = self.classes[ALWAYS][place][chosen], sides[place][chosen]
            columns[f"class in {name}"] = np.select([always, essential], ["always-essential", "false negative"], "")
            columns[f"mean {side.screens.kind.unit} in {name}"] = self._mean_scores(place, chosen)
        return pd.DataFrame(columns, index=self.shared_genes[chosen])

    def cross_scores(self, place: int) -> dict[str, Floats]:
        """How side 0 or 1 scores the always-essentials of both, and the other's own."""
        mine, theirs = self.classes[ALWAYS][place], self.classes[ALWAYS][1 - place]
        parts = {"shared": mine & theirs, "the other's own": theirs & ~mine}
        return {name: self._mean_scores(place, chosen) for name, chosen in parts.items()}

    @property
    def class_definitions(self) -> str:
        """The share of screens that makes a class depends on their number, so each side may have its own."""
        first, second = self.first.class_definitions, self.second.class_definitions
        return first if first == second else f"In {self.names[0]}: {first} In {self.names[1]}: {second}"

    @property
    def finding(self) -> str:
        """Without its full stop."""
        both, index = self.table["in_both"], self.table["jaccard"].fillna(0)
        alone = (
            f"The two agree on {counted(both[ALWAYS], 'always-essential gene')}, a Jaccard index (shared over all) of "
            f"{index[ALWAYS]:.2f}"
        )
        if TOGETHER not in self.classes:
            return alone
        return (
            f"{alone}. With the false negatives that {self.first.title} recovers, they agree on {both[TOGETHER]:,}, "
            f"an index of {index[TOGETHER]:.2f}"
        )

    @property
    def headline(self) -> str:
        return with_caveat(self.finding, self.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.compare import overlaps

        return Chart(overlaps(self.table, *self.names), "Overlap of {} and {}".format(*self.names), self.caveat)


def _classes(side: Calls) -> dict[str, Bools]:
    always = side.always_essential
    if not side.can_rescue:
        return {ALWAYS: always}
    return {ALWAYS: always, FALSE_NEGATIVES: side.false_negative, TOGETHER: always | side.false_negative}
