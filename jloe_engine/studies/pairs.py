"""Wild type against knockout: triage of the knockout's hits. It is no significance test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count, row_means
from jloe_engine.callers.calls import Calls, score_column
from jloe_engine.errors import AnalysisError, listing
from jloe_engine.method.hits import Hits

CLASSES = ("shared", "likely missed in wild type", "knockout-specific candidate", "unresolved")
SHARED, MISSED, CANDIDATE, UNRESOLVED = range(4)
CLEARLY_DISPENSABLE = -5.0
MAX_ARM = 24


@dataclass(frozen=True, eq=False)
class Pair:
    calls: Calls  # of the wild type
    wild_type: Hits  # both arms as Bayes factors or on the derived scale, to which `CLEARLY_DISPENSABLE` applies
    knockout: Hits

    @cached_property
    def classes(self) -> Ints:
        """For each gene that is a hit in a knockout screen, an index into `CLASSES`."""
        rows, wild_type = self.knockout.rows, self.wild_type
        fits = [
            self.calls.is_hit[rows].any(axis=1),
            self.calls.is_rescued[rows].any(axis=1),
            (wild_type.screens.values[rows] < CLEARLY_DISPENSABLE).all(axis=1),
        ]
        return np.select(fits, [SHARED, MISSED, CANDIDATE], UNRESOLVED)

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(CLASSES, np.bincount(self.classes, minlength=len(CLASSES)).tolist(), strict=True))

    @property
    def candidates(self) -> list[str]:
        return list(self.knockout.screens.genes[self.knockout.rows[self.classes == CANDIDATE]])

    @cached_property
    def means(self) -> tuple[Floats, Floats]:
        """Every gene's mean score in the wild type and in the knockout."""
        return row_means(self.wild_type.screens.values), row_means(self.knockout.screens.values)

    @property
    def all_means(self) -> pd.DataFrame:
        """Every gene's mean score in each arm; the knockout's hits also have their class."""
        score = score_column(self.wild_type.screens.kind)
        means = dict(zip((f"wild_type_{score}", f"knockout_{score}"), self.means, strict=True))
        return pd.DataFrame(means, index=self.knockout.screens.genes).assign(**{"class": self.table["class"]})

    @property
    def table(self) -> pd.DataFrame:
        """The knockout's hits: candidates first, and then by how far the arms differ."""
        rows, score = self.knockout.rows, score_column(self.wild_type.screens.kind)
        wild_type, knockout = (means[rows] for means in self.means)
        columns = {
            "class": np.array(CLASSES, dtype=object)[self.classes],
            f"wild_type_{score}": wild_type,
            f"knockout_{score}": knockout,
            "knockout_hits": self.knockout.per_gene[rows],
        }
        order = np.lexsort((wild_type - knockout, -self.knockout.per_gene[rows], self.classes != CANDIDATE))
        return pd.DataFrame(columns, index=self.knockout.screens.genes[rows]).iloc[order]

    @property
    def within_arms(self) -> pd.DataFrame:
        """The candidates that two screens of one arm give when they pose as a pair: the noise to expect."""
        rows = []
        for arm, hits in (("wild type", self.wild_type), ("knockout", self.knockout)):
            hit: Bools = hits.mask[hits.rows]
            low = hits.screens.values[hits.rows] < CLEARLY_DISPENSABLE
            for first, second in permutations(range(len(hits.screens.names)), 2):
                plain, candidates = count(np.array([~hit[:, first], low[:, first]]) & hit[:, second], axis=1)
                rows.append((arm, hits.screens.names[first], hits.screens.names[second], plain, candidates))
        columns = ["arm", "as_wild_type", "as_knockout", "by_threshold", "candidates"]
        return pd.DataFrame(rows, columns=columns).set_index("arm")


def check_arms(wild_type: Sequence[str], knockout: Sequence[str]) -> None:
    if not wild_type or not knockout:
        raise AnalysisError("Label at least one wild-type screen and one knockout screen.")
    if both := [name for name in wild_type if name in knockout]:
        raise AnalysisError(f"A screen can't be both wild type and knockout: {listing(both)}.")
    if max(len(wild_type), len(knockout)) > MAX_ARM:
        raise AnalysisError(f"An arm holds at most {MAX_ARM} screens.")
