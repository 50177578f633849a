"""A table of guides: their read counts or fold changes, and which samples make which screen."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.counts import fold_changes
from jloe_engine.errors import AnalysisError, InputError
from jloe_engine.words import listing


def plain_name(name: str) -> str:
    """Without what people don't see, or don't mean, as a difference."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Design:
    """Which samples make a screen."""

    name: str
    samples: list[str]
    controls: list[str]
    condition: str = ""
    baseline: str = ""  # the arm that the controls are, where they are no starting sample


@dataclass(frozen=True, eq=False, repr=False)
class Guides:
    name: str  # of the file, for messages
    ids: pd.Index
    genes: np.ndarray
    is_control: Bools  # guides that target no gene
    samples: list[str]
    values: Floats  # guides by samples; NaN is missing
    is_fold_change: bool = False
    is_corrected: bool = False  # for copy number, before it was read
    notes: Sequence[str] = ()  # what reading and filtering did; a dataset keeps them in its origin
    # What scoring adds.
    designs: Mapping[str, Design] = field(default_factory=dict)
    min_reads: float | None = None
    scaled_on_controls: bool = False
    corrections: Mapping[str, Floats] = field(default_factory=dict)  # by screen; NaN for a guide that was left out
    dropping: Mapping[str, Ints] = field(default_factory=dict)  # by screen, the guides of each of `symbols` that drop
    problems: Sequence[str] = ()  # those of the dataset's notes that nobody should miss
    quality: pd.DataFrame = field(default_factory=pd.DataFrame)  # a row for each sample

    def __repr__(self) -> str:
        return f"<Guides of {self.name}: {len(self.ids):,} guides x {len(self.samples)} samples>"

    @property
    def counts(self) -> pd.DataFrame:
        """The table as it was read: a gene, then a column for each sample."""
        table = pd.DataFrame(self.values, index=self.ids, columns=self.samples)
        table.insert(0, "gene", self.genes, allow_duplicates=True)
        return table

    @cached_property
    def _factorized(self) -> tuple[Ints, np.ndarray]:
        return pd.factorize(self.genes, sort=True)

    @cached_property
    def symbols(self) -> pd.Index:
        """Each gene once, controls included, in alphabetical order."""
        symbols: pd.Index = pd.Index(self._factorized[1], name="gene", dtype=object)
        return symbols

    @property
    def gene_of(self) -> Ints:
        """Each guide's place in `symbols`."""
        return self._factorized[0]

    def only(self, rows: Bools) -> "Guides":
        """Some guides of a table that has yet to be scored."""
        if rows.all():
            return self
        parts = {name: getattr(self, name)[rows] for name in ("ids", "genes", "is_control", "values")}
        return replace(self, **parts)

    def noting(self, *notes: str) -> "Guides":
        return replace(self, notes=(*self.notes, *notes))

    def spelled(self, names: Sequence[str]) -> list[str]:
        """Samples as the table spells them, from names in any letter case or spacing. Others stay as they are."""
        if set(names).issubset(self.samples):
            return list(names)
        spelling = {plain_name(name): name for name in self.samples} | {name: name for name in self.samples}
        return [spelling.get(name) or spelling.get(plain_name(name), name) for name in names]

    def named(self, names: Sequence[str]) -> list[str]:
        """Likewise, but all must be samples."""
        found = self.spelled(names)
        if unknown := [name for name in found if name not in self.samples]:
            raise InputError(f"{self.name} has no column {listing(unknown)}. It has {listing(self.samples, 12)}.")
        return found

    def columns(self, names: Sequence[str]) -> Floats:
        return self.values[:, [self.samples.index(name) for name in self.named(names)]]

    def changes(self, design: Design, kept: Bools | None = None) -> Floats:
        """Guides by replicates: BAGEL2's log2 fold changes, or CRISPRcleanR's of the guides that it `kept`."""
        samples, controls = self.columns(design.samples), self.columns(design.controls)
        if self.is_fold_change:
            return samples if kept is None else np.where(kept[:, None], samples, np.nan)
        if kept is not None:
            return fold_changes.as_crisprcleanr(samples, controls, kept)
        scaled_on = self.is_control if self.scaled_on_controls else None
        return fold_changes.as_bagel2(samples, controls, self.min_reads, scaled_on)

    def fold_changes(self, screen: str, *, corrected: bool = True) -> pd.DataFrame:
        """The log2 fold changes that a screen was scored on, guides by replicates; NaN where a guide has none."""
        if screen not in self.designs:
            raise AnalysisError(f"{self.name} has no screen called {screen}. It has {listing(self.designs)}.")
        design, shifts = self.designs[screen], self.corrections.get(screen)
        changes = self.changes(design, None if shifts is None else ~np.isnan(shifts))
        if corrected and shifts is not None:
            changes = changes + shifts[:, None]
        return pd.DataFrame(changes, index=self.ids, columns=design.samples)

    def packed(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """As the library stores it: arrays of numbers by name, and the rest as JSON holds it."""
        by_screen = {"corrections": self.corrections, "dropping": self.dropping}
        arrays = {name: np.array(list(rows.values())) for name, rows in by_screen.items() if rows}
        described = {name: getattr(self, name) for name in _PLAIN} | {
            "ids": self.ids.tolist(),
            "genes": self.genes.tolist(),
            "designs": [asdict(design) for design in self.designs.values()],
            "quality": self.quality.to_dict("tight"),
        }
        screens = {name: list(rows) for name, rows in by_screen.items()}
        return {"values": self.values, "is_control": self.is_control, **arrays}, described | screens

    @classmethod
    def unpacked(cls, arrays: Mapping[str, np.ndarray], described: Mapping[str, Any]) -> "Guides":
        return cls(
            ids=pd.Index(described["ids"], name="sgRNA", dtype=object),
            genes=np.array(described["genes"], dtype=object),
            is_control=arrays["is_control"],
            values=arrays["values"],
            designs={design["name"]: Design(**design) for design in described["designs"]},
            corrections=dict(zip(described["corrections"], arrays.get("corrections", ()), strict=True)),
            dropping=dict(zip(described["dropping"], arrays.get("dropping", ()), strict=True)),
            quality=pd.DataFrame.from_dict(described["quality"], "tight"),
            **{name: described[name] for name in _PLAIN},
        )


_PLAIN = ("name", "samples", "is_fold_change", "is_corrected", "min_reads", "scaled_on_controls", "problems")
