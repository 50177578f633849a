"""One table's scores as genes by screens, and the tidying of its gene names."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files.options import CHOICES, GENES_IN_ROWS
from jloe_engine.files.symbols import (
    ENTREZ_SUFFIX,
    SymbolTable,
    is_control,
    is_date,
    is_summary,
    undo_date,
    unusual_names,
)
from jloe_engine.kinds import Kind
from jloe_engine.words import counted, listing

_RULES = {"mean": "mean", "first": "first", "highest": "max", "lowest": "min"}


@dataclass
class Matrix:
    """Mutable, so that tidying never holds two copies of a large array for long."""

    file: str
    genes: list[str]
    screens: list[str]
    values: Floats
    places: list[int]  # each gene's line, or its column where genes are columns
    orientation: str = GENES_IN_ROWS
    kind: Kind | None = None  # where the layout says
    threshold: float | None = None
    simulated: bool = False
    left_out: tuple[str, ...] = ()
    samples: pd.DataFrame | None = None
    tissues: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    expression: "Matrix | None" = None
    renamed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def tidy(self, duplicates: str | None, symbols: SymbolTable | None) -> None:
        """Leave one row for each gene, and account in the notes for every row that goes or changes."""
        self.genes = [ENTREZ_SUFFIX.sub("", gene) if gene.endswith((")", ".")) else gene for gene in self.genes]
        if unusual := unusual_names(self.genes):
            self._set_aside(unusual)
            self._undo_dates(unusual)
        self._merge_repeats(duplicates)
        if symbols:
            self.renamed = symbols.renames(self.genes)
            self.genes = [self.renamed.get(gene, gene) for gene in self.genes]

    def _keep(self, rows: list[int]) -> None:
        if not rows:
            raise InputError(f"{self.file} has no genes, only controls or rows without a name.")
        self.values = self.values[rows]
        self.genes, self.places = [self.genes[row] for row in rows], [self.places[row] for row in rows]

    def _set_aside(self, unusual: set[str]) -> None:
        named = [(row, gene) for row, gene in enumerate(self.genes) if gene in unusual]
        aside = {row for row, gene in named if not gene or is_control(gene)}
        if controls := [self.genes[row] for row in sorted(aside) if self.genes[row]]:
            self.notes.append(f"Set aside {counted(len(controls), 'control')}: {listing(dict.fromkeys(controls))}.")
        if unnamed := [self.places[row] for row in sorted(aside) if not self.genes[row]]:
            self.notes.append(f"Set aside {self._where(unnamed)} of {self.file}, for want of a gene name.")
        if summaries := [row for row, gene in named if is_summary(gene)]:
            self.notes.append(f"Set aside what sums up other genes: {listing(self.genes[row] for row in summaries)}.")
        if aside := aside.union(summaries):
            self._keep([row for row in range(len(self.genes)) if row not in aside])

    def drop_screens(self, columns: Collection[int], why: str) -> None:
        if columns:
            self.notes.append(f"Set aside {why}: {listing((self.screens[column] for column in sorted(columns)), 12)}.")
            kept = [column for column in range(len(self.screens)) if column not in columns]
            self.screens, self.values = [self.screens[column] for column in kept], self.values.take(kept, axis=1)

    def _undo_dates(self, unusual: set[str]) -> None:
        present = set(self.genes)
        repaired, doubtful = [], []
        for row in [row for row, gene in enumerate(self.genes) if gene in unusual and is_date(gene)]:
            date, symbol = self.genes[row], undo_date(self.genes[row])
            if symbol and symbol not in present:
                self.genes[row] = symbol
                repaired.append(f"{date} to {symbol}")
            else:
                doubtful.append(date)
                if (times := doubtful.count(date)) > 1:
                    self.genes[row] = f"{date} #{times}"
        if repaired:
            self.notes.append(f"A spreadsheet had turned symbols into dates. Repaired: {listing(repaired, 30)}.")
        if doubtful:
            self.notes.append(
                f"These dates could each stand for more than one gene, and stay apart as written: {listing(doubtful)}."
            )

    def _merge_repeats(self, rule: str | None) -> None:
        if len(set(self.genes)) == len(self.genes):
            return
        rows_of = defaultdict(list)
        for row, gene in enumerate(self.genes):
            rows_of[gene].append(row)
        repeats = {gene: rows for gene, rows in rows_of.items() if len(rows) > 1}
        conflicts = {
            gene: rows
            for gene, rows in repeats.items()
            if not all(np.array_equal(self.values[rows[0]], self.values[row], equal_nan=True) for row in rows[1:])
        }
        if conflicts:
            where = (f"{gene} ({self._where([self.places[row] for row in rows])})" for gene, rows in conflicts.items())
            resolve = conflict_rule(rule, self.file, listing(where, 3))
            every = np.concatenate(list(conflicts.values()))
            firsts = [rows[0] for rows in conflicts.values() for _ in rows]
            merged = pd.DataFrame(self.values[every]).groupby(np.array(firsts)).agg(resolve)
            self.values[merged.index] = merged.to_numpy()
            self.notes.append(f"Kept the {rule} score of genes listed more than once: {listing(conflicts)}.")
        if identical := [gene for gene in repeats if gene not in conflicts]:
            self.notes.append(f"Merged identical repeats of {listing(identical)}.")
        self._keep([rows[0] for rows in rows_of.values()])

    def _where(self, places: list[int]) -> str:
        unit = "line" if self.orientation == GENES_IN_ROWS else "column"
        return f"{unit}s {listing(places)}" if len(places) > 1 else f"{unit} {places[0]}"


def conflict_rule(rule: str | None, file: str, conflicts: str) -> str:
    """The pandas aggregation for the user's rule; without a rule, the refusal."""
    if rule is None:
        raise ChoiceError(
            f"{file} lists the same gene more than once with different scores: {conflicts}. "
            "Mend the file, or choose a rule for duplicates.",
            "duplicates",
            CHOICES["duplicates"],
        )
    return _RULES[rule]
