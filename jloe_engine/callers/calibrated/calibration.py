"""Every screen of a dataset fitted once, and kept so that a change of FDR refits nothing."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from threading import Lock

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.callers.calibrated.evidence import Scale
from jloe_engine.callers.calibrated.model import Model, ScreenFit
from jloe_engine.callers.calibrated.panel import Panel, Tally
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import Markers
from jloe_engine.matching import match_genes
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import Screens
from jloe_engine.words import counted

CALIBRATIONS_REMEMBERED, FITS_REMEMBERED = 2, 4  # both are large
MOST_AT_ONCE = 150  # screens that are fitted while a page waits: about a second


@dataclass(frozen=True, eq=False)
class Summary:
    """What is kept of a screen's fit, beside its probabilities."""

    scale: Scale
    weighs_guides: bool
    panel_screens: int  # that lent it evidence
    weighs_similar: bool
    has_copy: bool
    rows: Ints  # the genes that are called at some FDR
    hit_from: Floats  # for each of those
    called_from: Floats
    raised: Ints  # those whose prior the panel raised

    @classmethod
    def of(cls, fit: ScreenFit) -> "Summary":
        called_from = fit.called_from
        rows = np.flatnonzero(np.isfinite(called_from))
        support = fit.support
        lent = (len(support.screens), support.similar is not None, support.has_copy) if support else (0, False, False)
        raised = rows[fit.prior[rows] > fit.own_prior]
        return cls(fit.scale, fit.weighs_guides, *lent, rows, fit.hit_from[rows], called_from[rows], raised)


@dataclass(frozen=True, eq=False)
class Fits:
    """Arrays are genes by screens, and NaN throughout a screen that failed."""

    probability: Floats
    q_value: Floats
    summaries: dict[int, Summary] = field(default_factory=dict)  # by column
    failures: dict[str, str] = field(default_factory=dict)  # by screen, a sentence

    def passing(self, max_fdr: float) -> tuple[Bools, Bools]:
        """The hits, and all calls."""
        is_hit, is_called = np.zeros((2, *self.probability.shape), dtype=bool)
        for column, summary in self.summaries.items():
            is_hit[summary.rows, column] = summary.hit_from <= max_fdr
            is_called[summary.rows, column] = summary.called_from <= max_fdr
        return is_hit, is_called


class Calibration:
    def __init__(self, screens: Screens, markers: Markers, panel: Panel | None) -> None:
        self.screens, self.markers, self.panel = screens, markers, panel
        self.panel_rows = np.full(len(screens.genes), -1) if panel is None else match_genes(screens, panel.screens)
        # One screen in full, for its figures and reasons.
        self.fit = lru_cache(FITS_REMEMBERED)(Model(screens, markers, panel, self.panel_rows).fit)
        self._fits: Fits | None = None
        self._fitting = Lock()

    @cached_property
    def tally(self) -> Tally:
        """The whole panel's, for these screens' genes. Without a panel, no screen measured any."""
        nothing = np.zeros(len(self.panel_rows), dtype=np.intp)
        return self.panel.tally.at(self.panel_rows) if self.panel else Tally(nothing, nothing)

    @property
    def is_slow(self) -> bool:
        return self._fits is None and len(self.screens.names) > MOST_AT_ONCE

    def fits(self, progress: Progress = quietly) -> Fits:
        with self._fitting:
            if self._fits is None:
                self._fits = self._fit_all(progress)
        if not self._fits.summaries:
            first, *others = self._fits.failures.values()
            raise AnalysisError(f"{first} The other {counted(len(others), 'screen')} failed too." if others else first)
        return self._fits

    def sample(self) -> tuple[Ints, Floats]:
        """Columns, and their probabilities, for an estimate over all screens. Hundreds tell no more than a spread."""
        total = len(self.screens.names)
        if total <= MOST_AT_ONCE:
            return np.arange(total), self.fits().probability
        columns = np.linspace(0, total - 1, MOST_AT_ONCE).round().astype(np.intp)
        if not self.is_slow:
            return columns, self.fits().probability[:, columns]
        spread = self.screens.select(self.screens.names[columns])
        return columns, calibrate(spread, self.markers, self.panel.screens if self.panel else None).fits().probability

    def _fit_all(self, progress: Progress) -> Fits:
        names = self.screens.names.tolist()
        unknown = np.full(self.screens.values.shape, np.nan, order="F")
        fits = Fits(unknown, unknown.copy(order="F"))
        for column, name in enumerate(names):
            progress(column / len(names), f"Calibrating {name}")
            try:
                fit = self.fit(column)
            except AnalysisError as error:
                fits.failures[name] = str(error)
            else:
                fits.probability[:, column], fits.q_value[:, column] = fit.probability, fit.q_value
                fits.summaries[column] = Summary.of(fit)
        return fits


def calibrate(screens: Screens, markers: Markers, panel: Screens | None = None) -> Calibration:
    """Fits nothing until asked, and then only once for the same screens, references and panel."""
    latest = screens.remembered(Calibration, lambda: lru_cache(CALIBRATIONS_REMEMBERED)(partial(Calibration, screens)))
    return latest(markers, panel and Panel.of(panel, markers))
