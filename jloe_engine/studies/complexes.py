"""Protein complexes: their subunits should be essential together, so a hole is likely a miss."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Ints, count, ratio
from jloe_engine.callers.calls import NOT_CALLED, RESCUED, UNMEASURED, VERDICTS, Calls
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import GeneSets
from jloe_engine.words import listing

MAX_SUBUNITS = 300


@dataclass(frozen=True, eq=False)
class ComplexCalls:
    subunits: list[str]
    screens: pd.Index
    caller: str
    verdicts: Ints  # subunits by screens, as indices into VERDICTS
    absent: list[str]  # subunits that the dataset lacks

    @property
    def before(self) -> Ints:
        return np.where(self.verdicts == RESCUED, NOT_CALLED, self.verdicts)

    @property
    def _is_never_called(self) -> Bools:
        """Such a subunit may have a paralog to stand in for it, so it is no miss. One screen can't tell."""
        return np.asarray((self.verdicts.max(axis=1) == NOT_CALLED) & (len(self.screens) > 1))

    @property
    def misses(self) -> pd.DataFrame:
        """For each screen with a verdict, its holes among the other subunits."""
        judged = (self.verdicts != UNMEASURED).any(axis=0)
        counted = self.verdicts[~self._is_never_called]
        left, filled = (count(counted == verdict, axis=0)[judged] for verdict in (NOT_CALLED, RESCUED))
        return pd.DataFrame({"missed": left + filled, f"missed_after_{self.caller}": left}, index=self.screens[judged])

    @property
    def never_called(self) -> list[str]:
        return list(compress(self.subunits, self._is_never_called))

    @property
    def table(self) -> pd.DataFrame:
        words = np.array(VERDICTS, dtype=object)[self.verdicts]
        return pd.DataFrame(words, pd.Index(self.subunits, name="gene"), self.screens, dtype=object)


def complex_calls(calls: Calls, symbols: Sequence[str]) -> ComplexCalls:
    """The verdict on each subunit in each screen."""
    if len(symbols) > MAX_SUBUNITS:
        raise AnalysisError(f"That is {len(symbols):,} genes, and a heatmap holds at most {MAX_SUBUNITS}.")
    screens = calls.screens
    located = zip(symbols, screens.locate(symbols).tolist(), strict=True)
    found = {str(screens.genes[row]) if row >= 0 else symbol: row for symbol, row in located}
    rows = np.array(list(found.values()), dtype=np.intp)
    if (rows < 0).all():
        raise AnalysisError(f"{screens.name} has none of these genes: {listing(symbols)}.")
    verdicts = calls.verdicts(rows)
    verdicts[rows < 0] = UNMEASURED
    return ComplexCalls(
        list(found), screens.names, calls.settings.caller, verdicts, [gene for gene, row in found.items() if row < 0]
    )


def rank_complexes(calls: Calls, complexes: GeneSets) -> pd.DataFrame:
    """Every complex with two or more measured subunits, those with the most rescues first."""
    members = complexes.among(calls.screens)
    cells = members.totals(calls.measured)
    before = members.totals(calls.hits_per_gene)
    filled = members.totals(calls.rescues_per_gene)
    columns = {
        "subunits": members.sizes,
        "rescues": filled.astype(int),
        "share_hit": ratio(before, cells),
        "share_called": ratio(before + filled, cells),
    }
    order = np.lexsort((-before, -filled))
    return pd.DataFrame(columns, index=complexes.names.rename("complex")).iloc[order[members.sizes[order] > 1]]
