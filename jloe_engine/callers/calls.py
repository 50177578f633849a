"""What any caller can say: which genes it calls in which screens, on what evidence, and why."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count, ratio
from jloe_engine.counts.evidence import ONE_GUIDE, rests_on_one_guide
from jloe_engine.gene_search import find_gene
from jloe_engine.kinds import Kind
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.words import counted, with_caveat

VERDICTS = ("unmeasured", "not called", "rescued", "hit")
UNMEASURED, NOT_CALLED, RESCUED, HIT = range(4)
UNEXPRESSED = "not expressed"

Cells = tuple[Ints, Ints]  # rows and columns


@dataclass(frozen=True)
class Explanation:
    """One gene's figure."""

    table: pd.DataFrame
    draw: Callable[[Mapping[str, str]], dict[str, Any]]  # given labels for those screens that have one
    caption: str


class Calls(Plottable):
    """Arrays and DataFrames are genes by screens. A caller gives what raises `NotImplementedError` here."""

    name: ClassVar[str]  # the caller's
    title: ClassVar[str]  # within a sentence: "JLOE"
    can_rescue: ClassVar[bool] = True
    screens: Screens
    settings: Settings

    @cached_property
    def is_hit(self) -> Bools:
        """Called on the screen's own evidence."""
        raise NotImplementedError

    @cached_property
    def is_called(self) -> Bools:
        """Every hit, and every rescue."""
        raise NotImplementedError

    @property
    def hit_definition(self) -> str:
        """Such as `BF ≥ 10`."""
        raise NotImplementedError

    @property
    def description(self) -> str:
        """For the methods."""
        raise NotImplementedError

    def reason(self, row: int, column: int) -> str:
        """Why the gene has its verdict in that screen, the plain cause first."""
        raise NotImplementedError

    @property
    def basis(self) -> str:
        """What the rescues rest on, in a sentence."""
        return ""

    @property
    def failures(self) -> Mapping[str, str]:
        """By screen, why it could not be called. The other screens go on."""
        return {}

    @property
    def is_judged(self) -> Bools:
        """For each screen, whether it could be called."""
        return ~self.screens.names.isin(list(self.failures))

    @property
    def warnings(self) -> list[str]:
        """What every interface says beside these calls."""
        return list(self.failures.values())

    @property
    def measured(self) -> Ints:
        """For each gene, the screens in which it could have been called."""
        return self.screens.measured

    def evidence(self, cells: Cells) -> dict[str, np.ndarray]:
        """The caller's own columns of a table of calls."""
        return {}

    def cautions(self, cells: Cells) -> dict[str, Bools]:
        flags = {}
        if expression := self.screens.expression:
            flags[UNEXPRESSED] = self.is_rescued[cells] & expression.unexpressed[cells]
        if self.screens.guides:
            flags[ONE_GUIDE] = self.is_called[cells] & rests_on_one_guide(self.screens, *cells)
        return flags

    @property
    def matrices(self) -> dict[str, pd.DataFrame]:
        """By the names of their files."""
        return {"called": self.screens.frame(self.is_called + 0 * self.screens.values)}

    @property
    def caveat(self) -> str:
        return self.screens.caveat

    @property
    def called(self) -> pd.DataFrame:
        """Whether each gene is called in each screen."""
        return self.screens.frame(self.is_called.copy())

    @property
    def verdict(self) -> pd.DataFrame:
        """hit, rescued, not called or unmeasured."""
        words = np.array(VERDICTS, dtype=object)[self.verdicts(np.arange(len(self.screens.genes)))]
        return pd.DataFrame(words, self.screens.genes, self.screens.names, dtype=object)

    def verdicts(self, where: Ints | Cells) -> Ints:
        """Indices into `VERDICTS`, for some rows or some cells."""
        measured = ~np.isnan(self.screens.values[where])
        return measured.astype(np.int8) + self.is_called[where] + self.is_hit[where]

    @cached_property
    def is_rescued(self) -> Bools:
        return self.is_called & ~self.is_hit

    @cached_property
    def hits_per_gene(self) -> Ints:
        return count(self.is_hit, axis=1)

    @cached_property
    def rescues_per_gene(self) -> Ints:
        return count(self.is_rescued, axis=1)

    @property
    def rescued_genes(self) -> list[str]:
        """The genes rescued in at least one screen."""
        return self.screens.genes[self.rescues_per_gene > 0].tolist()

    @property
    def mean_hits(self) -> float:
        return self.screens_mean(self.hits_per_gene)

    @property
    def mean_rescues(self) -> float:
        return self.screens_mean(self.rescues_per_gene)

    def screens_mean(self, per_gene: Ints) -> float:
        """The number in one screen. A gene that a screen lacks counts as it does in the others."""
        return float(ratio(per_gene, self.measured, empty=0).sum())

    @property
    def share_called(self) -> Floats:
        """For each gene, of the screens that measured it."""
        return ratio(self.hits_per_gene + self.rescues_per_gene, self.measured)

    @property
    def whole_share(self) -> float:
        """The least share of screens that rounds to a whole draw, halves going up."""
        return 1 - 0.5 / min(self.settings.panel_size, len(self.screens.names))

    @cached_property
    def always_essential(self) -> Bools:
        """Hits in nearly every screen: in `whole_share` of them."""
        return ratio(self.hits_per_gene, self.measured) >= self.whole_share - 1e-9

    @cached_property
    def false_negative(self) -> Bools:
        """Genes that reach that share only with the other screens' evidence."""
        return (self.share_called >= self.whole_share - 1e-9) & ~self.always_essential

    @property
    def class_definitions(self) -> str:
        if len(self.screens.names) == 1:
            rescues = ", and its rescues as false negatives" if self.can_rescue else ""
            return f"The one screen's hits count as always-essentials{rescues}."
        always = f"Always-essentials are hits in at least {self.whole_share:.0%} of the screens."
        return f"{always} False negatives reach that share only with {self.title}." if self.can_rescue else always

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each call."""
        return self.table_of(self.is_called)

    def table_of(self, chosen: Bools | None = None) -> pd.DataFrame:
        """A row for each chosen gene and screen (by default every one), screen by screen and strongest first."""
        screens = self.screens
        columns, rows = np.nonzero((np.ones(screens.values.shape, dtype=bool) if chosen is None else chosen).T)
        order = np.lexsort((-screens.kind.sign * screens.values[rows, columns], columns))
        return self._rows((rows[order], columns[order]))

    def _rows(self, cells: Cells) -> pd.DataFrame:
        screens = self.screens
        table = {
            "screen": screens.names[cells[1]],
            "verdict": np.array(VERDICTS, dtype=object)[self.verdicts(cells)],
            score_column(screens.kind): screens.values[cells],
            **self.evidence(cells),
        }
        if screens.expression:
            table["expression"] = screens.expression.at(*cells)
        return pd.DataFrame(table | {"caution": flag_words(self.cautions(cells))}, index=screens.genes[cells[0]])

    def gene_table(self, row: int) -> pd.DataFrame:
        """One gene in each screen, strongest first, with the reasons."""
        columns = np.argsort(-self.screens.kind.sign * self.screens.values[row], kind="stable")
        table = self._rows((np.full(len(columns), row), columns)).set_index("screen")
        return table.assign(reason=[self.reason(row, column) for column in columns.tolist()])

    def why(self, gene: str) -> pd.DataFrame:
        """A gene's verdict in each screen, with the evidence and the reason."""
        return self.gene_table(find_gene(self.screens, gene))

    def explain(self, row: int, screen: str = "") -> Explanation:
        """One gene's figure, in which `screen` is marked."""
        from jloe_engine.plots.rescue import ranked_scores

        table, gene = self.gene_table(row), self.screens.genes[row]
        return Explanation(
            table,
            lambda labels: ranked_scores(table, gene, self.screens.kind, labels, screen),
            "A point for each screen.",
        )

    @property
    def headline(self) -> str:
        rescues = f" and {self.mean_rescues:,.0f} rescues by {self.title}" if self.can_rescue else ""
        screens = counted(int(self.is_judged.sum()), "screen")
        return with_caveat(
            f"{self.mean_hits:,.0f} hits ({self.hit_definition}){rescues} a screen, in {screens}", self.caveat
        )

    def chart(self) -> Chart:
        from jloe_engine.plots.rescue import calls_by_screen

        return Chart(calls_by_screen(self), f"Calls by {self.title} ({self.screens.name})", self.caveat)


def score_column(kind: Kind) -> str:
    """
    >>> from jloe_engine.kinds import GENE_EFFECT
    >>> score_column(GENE_EFFECT)
    'gene_effect'
    """
    special = {"other": "score", "binary": "call", "derived": "derived_score"}
    return special.get(kind.name, kind.name.replace("-", "_"))


def flag_words(flags: Mapping[str, Bools]) -> np.ndarray | str:
    """For each place, the flags that are up, in words."""
    if not flags:
        return ""
    words = [
        ", ".join(word for place, word in enumerate(flags) if code >> place & 1) for code in range(1 << len(flags))
    ]
    codes = sum(flag.astype(np.intp) << place for place, flag in enumerate(flags.values()))
    return np.asarray(np.array(words, dtype=object)[codes])
