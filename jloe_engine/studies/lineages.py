"""Core and context essentials: which genes does every tissue need, and which only some?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Ints, count
from jloe_engine.errors import AnalysisError, JloeError
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.method.hits import Hits
from jloe_engine.method.synthetic import fit_cumulative
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.screens import ALL, UNLABELLED, Screens
from jloe_engine.settings import Settings
from jloe_engine.words import counted, is_or_are, with_caveat

COMMON = "Common essentials"
MAX_LISTS = 4


def large_tissues(groups: Mapping[str, Hits], settings: Settings) -> dict[str, Hits]:
    return {
        name: hits
        for name, hits in groups.items()
        if name not in (ALL, UNLABELLED) and len(hits.screens.names) >= settings.min_screens
    }


def tissue_fits(groups: Mapping[str, Hits]) -> pd.DataFrame:
    """The fit of each tissue; blank, with the reason, where there is none."""
    rows = []
    for name, hits in groups.items():
        row: dict[str, object] = {"tissue": name, "screens": len(hits.screens.names), "mean_hits": hits.mean}
        try:
            fit = fit_cumulative(Cumulative(hits))
        except JloeError as error:
            row["remark"] = str(error)
        else:
            if fit.best_on_edge:
                rows.append(row | {"remark": "The best fit lies on the grid's edge. Widen the grid."})
                continue
            row |= {number: estimate[0] for number, estimate in fit.estimates.items()}
            _, row["miss_rate_low"], row["miss_rate_high"] = fit.estimates["miss_rate"]
            row["remark"] = "Good fits touch the grid's edge." if fit.touches_edge else ""
        rows.append(row)
    numbers = ["essentials", "fdr", "miss_rate", "miss_rate_low", "miss_rate_high", "strict_miss_rate"]
    return pd.DataFrame(rows, columns=["tissue", "screens", "mean_hits", *numbers, "remark"]).set_index("tissue")


@dataclass(frozen=True, eq=False, repr=False)
class Lineages(Plottable):
    genes: pd.Index
    tissues: list[str]
    confident: Bools  # genes by tissues
    settings: Settings
    name: str
    caveat: str

    @cached_property
    def breadth(self) -> Ints:
        """For each gene, the tissues in which it is high-confidence."""
        return count(self.confident, axis=1)

    @property
    def is_common(self) -> Bools:
        return np.equal(self.breadth, len(self.tissues))

    @property
    def is_context(self) -> Bools:
        return (self.breadth > 0) & ~self.is_common

    @property
    def common(self) -> list[str]:
        return self.genes[self.is_common].tolist()

    @property
    def context(self) -> list[str]:
        """High-confidence in some tissues and not all; the unique essentials are among them."""
        return self.genes[self.is_context].tolist()

    @property
    def unique(self) -> pd.Series:
        """The one tissue of each gene that is high-confidence in only one."""
        rows = self.breadth == 1
        homes = np.array(self.tissues, dtype=object)[self.confident[rows].argmax(axis=1)]
        return pd.Series(homes, index=self.genes[rows], name="tissue")

    @property
    def petals(self) -> pd.DataFrame:
        parts = {"high_confidence": self.breadth > 0, "context": self.is_context, "unique": self.breadth == 1}
        columns = {name: count(self.confident[rows], axis=0) for name, rows in parts.items()}
        return pd.DataFrame(columns, index=pd.Index(self.tissues, name="tissue"))

    @property
    def intersections(self) -> pd.DataFrame:
        """Each combination of tissues with the genes that exactly those need, largest first."""
        packed = np.ascontiguousarray(np.packbits(self.confident[self.breadth > 0], axis=1))
        _, firsts, sizes = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        patterns = self.confident[self.breadth > 0][firsts[order]]
        return pd.DataFrame(patterns, index=pd.Index(sizes[order], name="genes"), columns=self.tissues)

    def exactly(self, tissues: Sequence[str]) -> Bools:
        return np.asarray((self.confident == np.isin(self.tissues, tissues)).all(axis=1))

    def petal(self, tissue: str) -> Bools:
        """The context essentials of one tissue."""
        return self.is_context & self.confident[:, np.equal(np.array(self.tissues), tissue)].any(axis=1)

    @property
    def finding(self) -> str:
        """Without its full stop."""
        common, context = int(self.is_common.sum()), int(self.is_context.sum())
        everywhere = f"{counted(common, 'gene')} {is_or_are(common)} essential in all {len(self.tissues)} tissues"
        return f"{everywhere}, and {context:,} only in some"

    @property
    def headline(self) -> str:
        return with_caveat(self.finding, self.caveat)

    def chart(self) -> Chart:
        from jloe_engine.plots.tissues import daisy

        figure = daisy(self.petals["context"], int(self.is_common.sum()), self.tissues)
        return Chart(figure, f"Common and context essentials ({self.name})", self.caveat)

    @property
    def table(self) -> pd.DataFrame:
        """Every gene that any tissue needs, with its class and tissues."""
        return self.table_of(self.breadth > 0)

    def table_of(self, rows: Bools) -> pd.DataFrame:
        breadth, everywhere = self.breadth[rows], len(self.tissues)
        names = np.array(self.tissues, dtype=object)
        classes = np.select([breadth == everywhere, breadth == 1, breadth > 0], ["common", "unique", "context"], "")
        where = [
            "all" if number == everywhere else ", ".join(names[needs])
            for number, needs in zip(breadth.tolist(), self.confident[rows], strict=True)
        ]
        return pd.DataFrame({"class": classes, "tissues": breadth, "essential_in": where}, index=self.genes[rows])


def find_lineages(groups: Mapping[str, Hits], settings: Settings) -> Lineages:
    large = large_tissues(groups, settings)
    if len(large) < 2:
        raise AnalysisError(
            f"Core and context essentials need two tissues of {settings.min_screens} or more screens, and this "
            f"dataset has {len(large)}. Lower the minimum tissue size, or add a sample table on the Data page."
        )
    confident = np.column_stack([hits.frequency >= settings.min_frequency - 1e-9 for hits in large.values()])
    first = next(iter(large.values())).screens
    return Lineages(first.genes, list(large), confident, settings, first.name, first.caveat)


@dataclass(frozen=True, eq=False)
class Overlap:
    """The common essentials against other lists, over the genes that the dataset has."""

    names: list[str]
    parts: dict[tuple[bool, ...], Bools]  # by membership of each list
    screens: Screens

    def label(self, pattern: tuple[bool, ...]) -> str:
        inside = [name for name, member in zip(self.names, pattern, strict=True) if member]
        if all(pattern):
            return "In every list"
        return f"{' and '.join(inside)} only"

    @property
    def table(self) -> pd.DataFrame:
        """Every gene of every list, with its part and, if known, its mean expression."""
        rows = [np.flatnonzero(part) for part in self.parts.values()]
        every = np.concatenate(rows)
        parts = np.repeat([self.label(pattern) for pattern in self.parts], [len(part) for part in rows])
        table = pd.DataFrame({"part": parts}, index=self.screens.genes[every])
        if expression := self.screens.expression:
            table["expression"] = expression.typical[every]
        return table


def overlap_with(lineages: Lineages, screens: Screens, lists: Mapping[str, Sequence[str]]) -> Overlap:
    if not 0 < len(lists) <= MAX_LISTS:
        raise AnalysisError(f"Choose 1 to {MAX_LISTS} lists to set beside the common essentials.")
    member = np.column_stack([lineages.is_common, *(screens.includes(genes) for genes in lists.values())])
    patterns = [pattern for pattern in product((True, False), repeat=member.shape[1]) if any(pattern)]
    codes = member @ (1 << np.arange(member.shape[1]))
    parts = {pattern: codes == sum(bit << place for place, bit in enumerate(pattern)) for pattern in patterns}
    return Overlap([COMMON, *lists], parts, screens)
