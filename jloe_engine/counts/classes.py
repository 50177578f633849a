"""The two classes of reference gene in a table of guides, and how well they separate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import Markers
from jloe_engine.guides import Guides
from jloe_engine.words import counted

MIN_REFERENCE_GENES = 20
FEW_REFERENCE_GENES = 50
MIN_STAND_INS = 2 * MIN_REFERENCE_GENES
MIN_SEPARATION = 0.65


@dataclass(frozen=True, eq=False)
class Classes:
    """The table's genes, then any made-up genes of control guides that stand in for non-essentials."""

    gene_of: Ints
    essential: Bools
    non_essential: Bools
    is_gene: Bools  # and no control
    stand_ins: int = 0  # control guides

    @classmethod
    def of(cls, guides: Guides, markers: Markers | None) -> "Classes":
        symbols = [symbol.upper() for symbol in guides.symbols.tolist()]
        is_gene = np.bincount(guides.gene_of, guides.is_control, len(symbols)) == 0
        essential = _marked(symbols, markers.essentials if markers else ()) & is_gene
        non_essential = _marked(symbols, markers.non_essentials if markers else ())
        controls = np.flatnonzero(guides.is_control)
        if non_essential.sum() >= MIN_REFERENCE_GENES or len(controls) < MIN_STAND_INS:
            return cls(guides.gene_of, essential, non_essential, is_gene)
        size = min(int(np.median(np.bincount(guides.gene_of))), len(controls) // MIN_STAND_INS)
        gene_of = guides.gene_of.copy()
        gene_of[controls] = len(symbols) + np.arange(len(controls)) // size
        made_up = np.ones(gene_of.max() + 1 - len(symbols), dtype=bool)
        classes = np.r_[essential, ~made_up], np.r_[non_essential & is_gene, made_up]
        return cls(gene_of, *classes, np.r_[is_gene, ~made_up], len(controls))

    @property
    def fewest(self) -> int:
        return int(min(self.essential.sum(), self.non_essential.sum()))

    @property
    def shortage(self) -> str:
        """Why these references can't give Bayes factors; empty where they can."""
        return _shortage(int(self.essential.sum()), int(self.non_essential.sum()))

    def joined(self, essential: Bools, non_essential: Bools) -> tuple[Bools, Bools]:
        """Each class with those of these genes that are in neither."""
        free = self.is_gene & ~self.essential & ~self.non_essential
        return self.essential | (free & essential), self.non_essential | (free & non_essential)

    def totals(self, changes: Floats) -> tuple[Floats, Floats]:
        """Each gene's sum and number of observations, NaN where it has none. `changes` is guides by replicates."""
        seen = ~np.isnan(changes)
        sums = np.bincount(self.gene_of, np.einsum("ij->i", np.where(seen, changes, 0)), len(self.essential))
        numbers = np.bincount(self.gene_of, np.einsum("ij->i", seen, dtype=float), len(self.essential))
        return np.where(numbers > 0, sums, np.nan), np.where(numbers > 0, numbers, np.nan)

    def means(self, changes: Floats) -> Floats:
        sums, numbers = self.totals(changes)
        return sums / numbers

    def _measured(self, means: Floats) -> tuple[Floats, Floats]:
        return means[self.essential & ~np.isnan(means)], means[self.non_essential & ~np.isnan(means)]

    def separation(self, means: Floats) -> tuple[float, float]:
        """The chance that an essential gene drops further than a non-essential, and the mean log2 gap between them."""
        essential, non_essential = self._measured(means)
        if min(len(essential), len(non_essential)) < MIN_REFERENCE_GENES:
            return np.nan, np.nan
        ranked = np.sort(essential)
        below = (np.searchsorted(ranked, non_essential) + np.searchsorted(ranked, non_essential, "right")) / 2
        return float(below.mean() / len(ranked)), float(non_essential.mean() - essential.mean())

    def require_separation(self, means: Floats) -> int:
        """Returns the number of non-essentials that were measured."""
        essential, non_essential = self._measured(means)
        if shortage := _shortage(len(essential), len(non_essential)):
            raise AnalysisError(shortage)
        if (chance := self.separation(means)[0]) < MIN_SEPARATION:
            raise AnalysisError(
                "The reference genes don't separate: an essential gene drops further than a non-essential in only "
                f"{chance:.0%} of pairs. Check that the controls are the plasmid or the first time point, and "
                "that the samples are late enough for essential genes to drop out. Against an untreated arm, choose "
                "fold changes as the kind of score."
            )
        return len(non_essential)


def _shortage(essentials: int, non_essentials: int) -> str:
    if min(essentials, non_essentials) >= MIN_REFERENCE_GENES:
        return ""
    return (
        f"Too few reference genes: the table has {counted(essentials, 'essential')} and "
        f"{counted(non_essentials, 'non-essential')}, and Bayes factors need {MIN_REFERENCE_GENES} of each. "
        "Check that the genes are named by their symbols, give reference lists that suit this guide library, or "
        "choose fold changes as the kind of score."
    )


def _marked(symbols: list[str], listed: Sequence[str]) -> Bools:
    wanted = {symbol.upper() for symbol in listed}
    return np.array([symbol in wanted for symbol in symbols], dtype=bool)
