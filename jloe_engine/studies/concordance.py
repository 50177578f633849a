"""Do two libraries agree? Their essential genes before and after JLOE, over the genes that both measured."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Ints, ratio, row_means
from jloe_engine.errors import AnalysisError
from jloe_engine.lines import match_lines, without_replicate
from jloe_engine.method.hits import Hits
from jloe_engine.method.rescue import Rescue, whole_panel
from jloe_engine.screens import Screens, match_genes

ALWAYS, FALSE_NEGATIVES, TOGETHER = "always-essentials", "false negatives", "both together"


def shared_lines(first: Screens, second: Screens) -> tuple[Screens, Screens]:
    """Each dataset cut down to the cell lines that both screened."""
    matches = match_lines(map(without_replicate, first.names), [[without_replicate(n)] for n in second.names])
    columns = sorted({column for match in matches for column in match})
    if not columns:
        raise AnalysisError(
            f"No cell line has the same name in both (the first has {first.names[0]}, the second "
            f"{second.names[0]}). Compare all their screens instead."
        )
    mine = (name for name, match in zip(first.names, matches, strict=True) if match)
    return first.select(mine), second.select(second.names[columns])


@dataclass(frozen=True, eq=False)
class Concordance:
    """A side is a JLOE result, or plain hits where its scores allow no JLOE."""

    first: Rescue | Hits
    second: Rescue | Hits

    @property
    def caveat(self) -> str:
        return max(self.first.screens.caveat, self.second.screens.caveat, key=len)

    @cached_property
    def _rows(self) -> tuple[Ints, Ints]:
        first, second = self.first.screens, self.second.screens
        theirs = match_genes(first, second)
        mine = np.flatnonzero((theirs >= 0) & (first.measured > 0) & (second.measured[theirs] > 0))
        return mine, theirs[mine]

    @property
    def shared_genes(self) -> pd.Index:
        return self.first.screens.genes[self._rows[0]]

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
        index = pd.Index(list(self.classes), name="class")
        table = pd.DataFrame(counts, index=index, columns=["first_only", "in_both", "second_only"])
        return table.assign(jaccard=ratio(counts[:, 1], counts.sum(axis=1)))

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Every gene that either side finds essential, with its class and mean score on each."""
        sides = list(self.classes.values())[-1]
        chosen = np.flatnonzero(sides[0] | sides[1])
        columns = {}
        for place, (name, side) in enumerate({"first": self.first, "second": self.second}.items()):
            always, essential = self.classes[ALWAYS][place][chosen], sides[place][chosen]
            columns[f"{name}_class"] = np.select([always, essential], ["always-essential", "false negative"], "")
            columns[f"{name}_mean_score"] = row_means(side.screens.values[self._rows[place][chosen]])
        return pd.DataFrame(columns, index=self.shared_genes[chosen])

    def cross_scores(self, judge: str) -> dict[str, np.ndarray]:
        """How `judge` ("first" or "second") scores the always-essentials of both, and the other's own."""
        other = "second" if judge == "first" else "first"
        mine, theirs = (self.genes[f"{side}_class"].to_numpy() == "always-essential" for side in (judge, other))
        scores = self.genes[f"{judge}_mean_score"].to_numpy()
        return {"shared": scores[mine & theirs], "the other's own": scores[theirs & ~mine]}


def _classes(side: Rescue | Hits) -> dict[str, Bools]:
    if isinstance(side, Hits):
        return {ALWAYS: whole_panel(side, side.frequency)}
    always, missed = side.always_essential, side.false_negative
    return {ALWAYS: always, FALSE_NEGATIVES: missed, TOGETHER: always | missed}
