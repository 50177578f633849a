"""What a panel knows of a gene: how often it is a hit, in all its screens and in those most like the one in hand."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, count, ratio
from jloe_engine.callers.calibrated.evidence import measure_scale
from jloe_engine.callers.caller import lenders
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import Markers
from jloe_engine.method.hits import Hits
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings

COMMON, RARE = 0.9, 0.05  # the shares of a panel that make a common essential, and under which a hit is new
SIMILAR, FEWEST_FOR_SIMILAR = 40, 80
TELLING_FROM, FEWEST_TELLING = 0.03, 20  # genes that tell lines apart are hits in some, and not common essentials
COPY_CORRELATION, COPY_SAMPLE, FEWEST_FOR_COPY = 0.9999, 100, 20


@dataclass(frozen=True)
class Tally:
    """For each gene, the screens in which it is a hit, and those that measured it."""

    hits: Ints
    measured: Ints

    @cached_property
    def frequency(self) -> Floats:
        return ratio(self.hits, self.measured)

    @property
    def log_odds(self) -> Floats:
        return np.asarray(np.log((self.hits + 0.5) / (self.measured - self.hits + 0.5)))

    @cached_property
    def is_common(self) -> Bools:
        return self.frequency >= COMMON

    @cached_property
    def is_rare(self) -> Bools:
        return self.frequency < RARE

    def at(self, rows: Ints) -> "Tally":
        """For other genes, given each one's row here or -1."""
        return Tally(np.where(rows >= 0, self.hits[rows], 0), np.where(rows >= 0, self.measured[rows], 0))


@dataclass(frozen=True, eq=False)
class Panel:
    screens: Screens
    definition: str  # of a hit
    is_hit: Bools  # screens by genes, so that a few screens are quickly summed
    is_measured: Bools
    used: Ints  # the screens that lend evidence
    tally: Tally  # of those

    @staticmethod
    def of(screens: Screens, markers: Markers) -> "Panel":
        """The same object for the same screens, so that what was fitted with it is found again."""
        return screens.remembered((Panel, markers), lambda: _opened(screens, markers))

    def tally_of(self, columns: Ints) -> Tally:
        return Tally(count(self.is_hit[columns], axis=0), count(self.is_measured[columns], axis=0))

    def without(self, columns: Ints) -> "Panel":
        if not len(columns):
            return self
        gone = self.tally_of(columns)
        tally = Tally(self.tally.hits - gone.hits, self.tally.measured - gone.measured)
        return replace(self, used=np.setdiff1d(self.used, columns), tally=tally)

    def for_condition(self, condition: str) -> "Panel":
        if not any(self.screens.conditions):
            return self
        lending = self.screens.names.isin(lenders(self.screens, condition).names)
        return self.without(np.flatnonzero(~lending))

    def copies(self, dropout: Floats) -> Ints:
        """A screen is no evidence for itself, under any name or scale. `dropout` is for each of the panel's genes."""
        known = np.flatnonzero(~np.isnan(dropout))
        sample = known[:: max(1, len(known) // COPY_SAMPLE)]
        theirs = self.screens.values[sample]
        seen = ~np.isnan(theirs)
        mine, theirs = (_centred(values, seen) for values in (dropout[sample, None], theirs))
        correlation = ratio((mine * theirs).sum(axis=0), np.sqrt((mine**2).sum(axis=0) * (theirs**2).sum(axis=0)), 0.0)
        copies = (np.abs(correlation) >= COPY_CORRELATION) & (count(seen, axis=0) >= FEWEST_FOR_COPY)
        return np.intersect1d(np.flatnonzero(copies), self.used)

    def likeness(self, dropout: Floats) -> Floats | None:
        """How each screen in use correlates with this one, beyond what all lines share; None if too few genes tell.

        A quadratic in the genes' frequency is taken out of both sides.
        """
        rows, departures, squares = self._telling
        known = ~np.isnan(dropout[rows])
        if known.sum() < FEWEST_TELLING:
            return None
        directions, strengths, _ = np.linalg.svd(np.vander(self.tally.frequency[rows[known]], 3), full_matrices=False)
        shared, own = directions[:, strengths > 1e-9 * strengths[0]].T, dropout[rows[known]]
        probes = np.zeros((1 + len(shared), len(rows)))
        probes[0, known], probes[1:, known] = own - shared @ own @ shared, shared
        products = probes @ departures
        left = squares - (departures[~known] ** 2).sum(axis=0) - (products[1:] ** 2).sum(axis=0)
        spread = np.sqrt(np.where(left > 1e-9, left, 0) * (probes[0] @ probes[0]))
        return ratio(products[0], spread, 0.0).round(9)  # so that the order of the genes breaks no tie

    def most_similar(self, likeness: Floats | None) -> Ints | None:
        """The screens whose own tally is weighed beside the whole panel's, where it is large enough to have them."""
        if likeness is None or len(self.used) < FEWEST_FOR_SIMILAR:
            return None
        return self.used[np.flatnonzero(likeness >= np.sort(likeness)[-SIMILAR])]

    @cached_property
    def _telling(self) -> tuple[Ints, Floats, Floats]:
        """The genes that tell lines apart; genes by screens, each hit less its frequency; and its squares' sums."""
        frequency = self.tally.frequency
        rows = np.flatnonzero((frequency >= TELLING_FROM) & (frequency <= COMMON))
        is_hit, is_measured = (mask.take(rows, axis=1)[self.used].T for mask in (self.is_hit, self.is_measured))
        departures = is_hit - frequency[rows, None]
        departures *= is_measured
        return rows, departures, np.einsum("gs,gs->s", departures, departures)


def _opened(screens: Screens, markers: Markers) -> Panel:
    """Hits are at the panel's own threshold. Scores that have none are cut halfway between the references."""
    if (hits := Hits(screens, Settings())).has_threshold:
        values, mask, definition = screens.values, hits.mask, hits.definition
    else:
        values = np.full(screens.values.shape, np.nan)
        for column, scores in enumerate(screens.values.T):
            with suppress(AnalysisError):
                scale = measure_scale("", *(scores[rows] for rows in markers.rows(screens)))
                values[:, column] = scale.dropout(scores)
        mask, definition = values >= 0.5, "a score nearer to the reference essentials than to the non-essentials"
    is_hit, is_measured = np.ascontiguousarray(mask.T), np.ascontiguousarray(~np.isnan(values).T)
    tally = Tally(count(is_hit, axis=0), count(is_measured, axis=0))
    return Panel(screens, definition, is_hit, is_measured, np.arange(len(screens.names)), tally)


def _centred(values: Floats, seen: Bools) -> Floats:
    """Each column less its mean over the cells seen, and 0 in the others."""
    values = np.where(seen, values, 0)
    return np.where(seen, values - ratio(values.sum(axis=0), count(seen, axis=0), 0.0), 0)
