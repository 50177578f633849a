"""Wild type against knockout: triage of the knockout's hits. It is no significance test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count, row_means
from jloe_engine.callers.calls import HIT, NOT_CALLED, UNMEASURED, VERDICTS, Calls, score_column
from jloe_engine.errors import AnalysisError
from jloe_engine.kinds import DERIVED
from jloe_engine.method.derived import SPAN
from jloe_engine.method.hits import Hits
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.settings import Settings
from jloe_engine.words import counted, listing, with_caveat

CLASSES = ("shared", "likely missed in wild type", "knockout-specific candidate", "unresolved")
SHARED, MISSED, CANDIDATE, UNRESOLVED = range(4)
CLEARLY_DISPENSABLE = -5.0
MAX_ARM = 24


@dataclass(frozen=True, eq=False, repr=False)
class Pair(Plottable):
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

    @cached_property
    def highest(self) -> tuple[Floats, Floats]:
        """Every gene's highest score in the wild type and in the knockout, which are what the rule looks at."""
        wild_type, knockout = (np.fmax.reduce(arm.screens.values, axis=1) for arm in (self.wild_type, self.knockout))
        return wild_type, knockout

    @property
    def in_corner(self) -> Bools:
        """For each of the knockout's hits, whether every wild-type score that it has is clearly dispensable."""
        return np.asarray(self.highest[0][self.knockout.rows] < CLEARLY_DISPENSABLE)

    @cached_property
    def every_gene(self) -> pd.DataFrame:
        """Each arm's mean and highest score; the knockout's hits also have their class."""
        score, classes = score_column(self.wild_type.screens.kind), np.full(len(self.knockout.per_gene), "", object)
        classes[self.knockout.rows] = np.array(CLASSES, dtype=object)[self.classes]
        scores = dict(zip((f"wild_type_{score}", f"knockout_{score}"), self.means, strict=True))
        columns = {"class": classes, **scores, "knockout_hits": self.knockout.per_gene}
        columns |= dict(zip(("highest_in_wild_type", "highest_in_knockout"), self.highest, strict=True))
        return pd.DataFrame(columns, index=self.knockout.screens.genes)

    @property
    def table(self) -> pd.DataFrame:
        """The knockout's hits: candidates first, and then by how far the arms differ."""
        rows, (wild_type, knockout) = self.knockout.rows, self.means
        order = np.lexsort(((wild_type - knockout)[rows], -self.knockout.per_gene[rows], self.classes != CANDIDATE))
        return self.every_gene.iloc[rows[order]]

    def screens_of(self, row: int) -> pd.DataFrame:
        """One gene's score in each screen of both arms."""
        parts = {"wild type": self.wild_type.screens, "knockout": self.knockout.screens}
        verdicts = np.array(VERDICTS, dtype=object)[self.calls.verdicts(np.array([row]))[0]]
        scores = np.concatenate([screens.values[row] for screens in parts.values()])
        in_knockout = np.where(np.isnan(self.knockout.screens.values[row]), UNMEASURED, NOT_CALLED)
        in_knockout[self.knockout.mask[row]] = HIT
        columns = {
            "arm": [arm for arm, screens in parts.items() for _ in screens.names],
            "verdict": [*verdicts, *(VERDICTS[verdict] for verdict in in_knockout)],
            score_column(self.wild_type.screens.kind): scores,
        }
        return pd.DataFrame(columns, index=self.wild_type.screens.names.append(self.knockout.screens.names))

    @property
    def caveat(self) -> str:
        return max(self.calls.caveat, self.knockout.screens.caveat, key=len)

    @property
    def answer(self) -> str:
        found = len(self.candidates)
        return (
            f"Of {counted(len(self.classes), 'hit')} in the knockout, {found:,} "
            f"{'is a candidate' if found == 1 else 'are candidates'} for synthetic lethality"
        )

    @property
    def headline(self) -> str:
        return f"{with_caveat(self.answer, self.caveat)} This is triage, and no significance test."

    def chart(self) -> Chart:
        from jloe_engine.plots.pairs import pair_scatter

        return Chart(pair_scatter(self), "Knockout against wild type", self.caveat)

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


def on_own_scale(calls: Calls) -> Hits:
    """For a caller with no threshold, a derived scale: each screen's median gene at -10, its weakest hit at 10."""
    screens, settings = calls.screens, Settings()
    if calls.failures:
        raise AnalysisError(" ".join(calls.failures.values()))
    scores = screens.kind.sign * screens.values
    weakest = np.where(calls.is_hit, scores, np.inf).min(axis=0)
    width = weakest - np.nanmedian(scores, axis=0)
    if (unfit := np.isinf(width) | (width <= 0)).any():
        raise AnalysisError(
            f"Triage measures a score between a screen's median gene and its weakest hit, and in "
            f"{listing(screens.names[unfit])} no gene, or most, are hits. Change the FDR, or choose other screens."
        )
    derived = settings.threshold + SPAN * (scores - weakest) / width
    derived[(derived >= settings.threshold) & ~calls.is_hit] = np.nextafter(settings.threshold, -np.inf)
    return Hits(replace(screens, values=derived, kind=DERIVED, score_threshold=None), settings)


def check_arms(wild_type: Sequence[str], knockout: Sequence[str]) -> None:
    if not wild_type or not knockout:
        raise AnalysisError("Label at least one wild-type screen and one knockout screen.")
    if both := [name for name in wild_type if name in knockout]:
        raise AnalysisError(f"A screen can't be both wild type and knockout: {listing(both)}.")
    if max(len(wild_type), len(knockout)) > MAX_ARM:
        raise AnalysisError(f"An arm holds at most {MAX_ARM} screens.")
