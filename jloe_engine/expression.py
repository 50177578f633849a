"""The expression of a dataset's genes in its screens' lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints

EXPRESSED = 1.0  # log2(TPM+1)


@dataclass(frozen=True, eq=False)
class Expression:
    """log2(TPM+1) of a dataset's genes. Screens whose line is absent fall back on all the file's lines."""

    values: Floats  # genes by matched lines
    columns: Ints  # each screen's column in `values`, or -1
    typical: Floats  # each gene's mean over every line of the file
    silent: Bools  # unexpressed in nearly every line of the file

    def at(self, rows: Ints, screens: Ints | None = None) -> Floats:
        """Some genes in every screen, or with `screens` one cell for each row. A screen with no line is typical."""
        rows, lines = (rows[:, None], self.columns) if screens is None else (rows, self.columns[screens])
        own = self.values[rows, lines] if self.values.size else np.nan
        return np.where(lines >= 0, own, self.typical[rows])

    @cached_property
    def by_screen(self) -> Floats:
        """Genes by screens. It is as large as the scores, where `at` gives a part."""
        return self.at(np.arange(len(self.typical)))

    @cached_property
    def unexpressed(self) -> Bools:
        # The column -1 is the one for screens without a line.
        return np.column_stack([self.values < EXPRESSED, self.silent]).take(self.columns, axis=1)
