"""Named lists of genes: the references that mark a good screen, and collections such as GO."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.screens import Screens


@dataclass(frozen=True, eq=False)
class Markers:
    """Genes taken to be essential in every cell, and genes taken to be essential in none."""

    essentials: Sequence[str]
    non_essentials: Sequence[str]

    def rows(self, screens: Screens) -> tuple[Bools, Bools]:
        return screens.remembered_of_genes(
            self, lambda: (screens.includes(self.essentials), screens.includes(self.non_essentials))
        )


@dataclass(frozen=True)
class Membership:
    """Which measured genes are in which set, as two parallel arrays."""

    sets: Ints
    rows: Ints
    set_count: int

    def totals(self, by_gene: Floats | Bools | Ints) -> Floats:
        """The sum over each set of a quantity given for every gene."""
        return np.asarray(np.bincount(self.sets, by_gene[self.rows], self.set_count), dtype=np.float64)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.sets, minlength=self.set_count)


@dataclass(frozen=True, eq=False)
class GeneSets:
    title: str
    members: Mapping[str, Sequence[str]]

    @cached_property
    def names(self) -> pd.Index:
        return pd.Index(list(self.members), dtype=object)

    def among(self, screens: Screens) -> Membership:
        """The sets, cut down to the genes that `screens` measured."""

        def cut() -> Membership:
            codes, symbols = self._codes
            rows = screens.locate(symbols)[codes]
            sets = np.repeat(np.arange(len(self.members)), [len(genes) for genes in self.members.values()])
            known = (rows >= 0) & (screens.measured[rows] > 0)
            # Two spellings of one gene count once.
            pairs = pd.unique(sets[known] * len(screens.genes) + rows[known])
            return Membership(pairs // len(screens.genes), pairs % len(screens.genes), len(self.members))

        return screens.remembered_of_genes((self, np.packbits(screens.measured > 0).tobytes()), cut)

    @cached_property
    def _codes(self) -> tuple[Ints, list[str]]:
        flat = np.array([gene for genes in self.members.values() for gene in genes], dtype=object)
        codes, symbols = pd.factorize(flat)
        return codes, symbols.tolist()
