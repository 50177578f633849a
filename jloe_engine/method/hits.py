"""The hits of a group of screens at a threshold: the start of every analysis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, blocks, count, ratio
from jloe_engine.errors import NoThresholdError
from jloe_engine.kinds import BINARY
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings


@dataclass(frozen=True)
class Histogram:
    """Genes with a hit, classed by their numbers of hits and of measurements: all that sampling needs."""

    hits: Ints
    measured: Ints
    genes: Ints
    class_of: Ints  # for each gene with a hit


@dataclass(frozen=True, eq=False)
class Hits:
    screens: Screens
    settings: Settings

    @property
    def _given(self) -> list[float]:
        """The thresholds that there are, the one in force first."""
        kind = self.screens.kind
        if kind.jloe == "direct":
            return [self.settings.threshold]
        chosen = () if kind is BINARY else (self.settings.score_threshold, self.screens.score_threshold)
        return [threshold for threshold in (*chosen, kind.usual_threshold) if threshold is not None]

    @property
    def has_threshold(self) -> bool:
        return bool(self._given)

    @cached_property
    def threshold(self) -> float:
        if not self.has_threshold:
            raise NoThresholdError("These scores have no usual threshold. Give the score at which a hit begins.")
        return self._given[0]

    @property
    def definition(self) -> str:
        """What makes a hit, such as `BF ≥ 10`."""
        kind = self.screens.kind
        return "a call of 1" if kind is BINARY else f"{kind.unit} {kind.comparison} {self.threshold:g}"

    @property
    def panel_size(self) -> int:
        """A group no larger than a draw is one draw."""
        return min(self.settings.panel_size, len(self.screens.names))

    @cached_property
    def mask(self) -> Bools:
        return self.screens.kind.is_hit(self.screens.values, self.threshold)

    @cached_property
    def per_gene(self) -> Ints:
        return count(self.mask, axis=1)

    @cached_property
    def per_screen(self) -> Ints:
        return count(self.mask, axis=0)

    @cached_property
    def frequency(self) -> Floats:
        """The share of its measurements in which each gene is a hit."""
        return ratio(self.per_gene, self.screens.measured)

    @cached_property
    def rows(self) -> Ints:
        """The genes with at least one hit."""
        return np.flatnonzero(self.per_gene)

    @cached_property
    def bits(self) -> Ints:
        """A row for each screen, with a bit for each gene that has a hit and zeros to fill whole 64-bit words."""
        packed = np.zeros((len(self.screens.names), 8 * -(-len(self.rows) // 64)), dtype=np.uint8)
        for part in blocks(packed.shape[1], 8 * len(packed)):
            genes = np.packbits(np.ascontiguousarray(self.mask[self.rows[8 * part.start : 8 * part.stop]].T), axis=1)
            packed[:, part.start : part.start + genes.shape[1]] = genes
        return packed

    @cached_property
    def mean(self) -> float:
        """Hits in a screen. A gene that one screen lacks counts as it does in the others."""
        return float(self.frequency[self.rows].sum())

    @cached_property
    def histogram(self) -> Histogram:
        base = len(self.screens.names) + 1
        keys = self.screens.measured[self.rows] * base + self.per_gene[self.rows]
        classes, class_of, genes = np.unique(keys, return_inverse=True, return_counts=True)
        return Histogram(classes % base, classes // base, genes, class_of)
