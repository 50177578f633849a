"""The calibrated caller, in the shape that every page and study takes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, count
from jloe_engine.callers.calibrated.appraisal import Appraisal
from jloe_engine.callers.calibrated.calibration import Calibration, Fits, calibrate
from jloe_engine.callers.calibrated.model import MIN_PROBABILITY, ScreenFit, unexpressed
from jloe_engine.callers.calibrated.wording import Case, methods
from jloe_engine.callers.caller import Caller, Request
from jloe_engine.callers.calls import Calls, Cells, Explanation
from jloe_engine.errors import SlowRunError
from jloe_engine.matching import species_caution
from jloe_engine.progress import quietly
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.words import capitalised, counted, exact_percent, is_or_are, listing

NO_DROPOUT = "no dropout"
NOISY = 0.3  # the non-essentials' spread, in dropouts, from which their tail reaches well into the essentials


@dataclass(frozen=True, eq=False, repr=False)
class CalibratedCalls(Calls):
    name = "calibrated"
    title = "the calibrated caller"

    screens: Screens
    settings: Settings
    calibration: Calibration
    fits: Fits

    @property
    def probability(self) -> pd.DataFrame:
        """That the gene is essential in the screen."""
        return self.screens.frame(self.fits.probability.copy())

    @property
    def q_value(self) -> pd.DataFrame:
        """The estimated FDR of the screen's list, down to this gene."""
        return self.screens.frame(self.fits.q_value.copy())

    @property
    def matrices(self) -> dict[str, pd.DataFrame]:
        called = self.screens.frame(self.is_called + 0 * self.fits.probability)
        return {"called": called, "probability": self.probability, "q_value": self.q_value}

    @cached_property
    def _passing(self) -> tuple[Bools, Bools]:
        return self.fits.passing(self.settings.max_fdr)

    @cached_property
    def is_hit(self) -> Bools:
        return self._passing[0]

    @cached_property
    def is_called(self) -> Bools:
        return self._passing[1]

    @property
    def failures(self) -> dict[str, str]:
        return self.fits.failures

    @property
    def measured(self) -> Ints:
        return count(~np.isnan(self.fits.probability), axis=1) if self.failures else self.screens.measured

    def verdicts(self, where: Ints | Cells) -> Ints:
        """A screen that failed has no verdicts."""
        return super().verdicts(where) * ~np.isnan(self.fits.probability[where])

    @cached_property
    def appraisal(self) -> Appraisal:
        return Appraisal(self, self.calibration)

    def fit(self, screen: str) -> ScreenFit:
        """One screen's scale, evidence and priors. A screen that failed raises its sentence."""
        return self.calibration.fit(self.screens.names.tolist().index(self.screens.select([screen]).names[0]))

    def dropout(self, cells: Cells) -> Floats:
        ends = np.full((2, len(self.screens.names)), np.nan)
        for column, summary in self.fits.summaries.items():
            ends[:, column] = summary.scale.zero, summary.scale.one
        zero, one = ends[:, cells[1]]
        return np.asarray((self.screens.values[cells] - zero) / (one - zero))

    @cached_property
    def did_not_drop(self) -> Bools:
        """Common essentials with no dropout: either their guides failed, or the line does without them."""
        chosen = np.zeros(self.screens.values.shape, dtype=bool)
        chosen[self.calibration.tally.is_common] = True
        rows, columns = np.nonzero(chosen)
        chosen[rows, columns] = self.dropout((rows, columns)) <= 0
        return chosen

    def evidence(self, cells: Cells) -> dict[str, np.ndarray]:
        own = {"probability": self.fits.probability[cells], "q_value": self.fits.q_value[cells]}
        return {"dropout": self.dropout(cells), **own, **self.appraisal.columns(cells)}

    def cautions(self, cells: Cells) -> dict[str, Bools]:
        """A prior alone can make a gene probable, but never calls it."""
        is_overruled = (self.fits.probability[cells] >= MIN_PROBABILITY) & (self.dropout(cells) <= 0)
        return super().cautions(cells) | {NO_DROPOUT: is_overruled}

    @property
    def noise_caution(self) -> str:
        summaries = self.fits.summaries.items()
        if not (noisy := [self.screens.names[c] for c, one in summaries if one.scale.non_essential_sd > NOISY]):
            return ""
        return (
            f"{listing(noisy)} {is_or_are(len(noisy))} so noisy that few genes are sure without a panel. Such a "
            "screen's list errs on the short side."
        )

    @property
    def hit_definition(self) -> str:
        return f"{exact_percent(self.settings.max_fdr)} FDR on the screen alone"

    @property
    def basis(self) -> str:
        if not (panel := self.calibration.panel):
            return "With no panel, each screen stands alone and nothing is rescued."
        return f"The panel has {counted(len(panel.used), 'screen')} ({panel.screens.name})."

    @property
    def description(self) -> str:
        return methods(self.calibration, self.settings.max_fdr)

    @property
    def warnings(self) -> list[str]:
        found, panel = super().warnings, self.calibration.panel
        if panel is None:
            return [*found, self.noise_caution] if self.noise_caution else found
        name, lenders = panel.screens.name, {c: summary.panel_screens for c, summary in self.fits.summaries.items()}
        if alone := [self.screens.names[column] for column, screens in lenders.items() if not screens]:
            found.append(
                f"{name} shares too few genes with {listing(alone)}, or holds only copies, so it lent nothing."
            )
        if species := species_caution(self.screens, panel.screens):
            found.append(species)
        if any(summary.has_copy for summary in self.fits.summaries.values()):
            found.append(
                f"{name} holds these very screens. Its others share their bad guides, so the true FDR may be several "
                "times the stated one. Prefer a panel from other guide libraries."
            )
        return found

    def reason(self, row: int, column: int) -> str:
        score, summary = self.screens.values[row, column], self.fits.summaries.get(column)
        if summary is None:
            return self.failures[self.screens.names[column]]
        if np.isnan(score):
            return "This screen has no score for the gene."
        span = summary.scale.one - summary.scale.zero
        case = Case(
            f"{capitalised(self.screens.kind.unit)} {score:z.{1 if abs(span) > 5 else 2}f}",
            (score - summary.scale.zero) / span,
            self.fits.probability[row, column],
            self.fits.q_value[row, column],
            self.calibration.tally.frequency[row] if summary.panel_screens else np.nan,
            self.is_hit[row, column],
            self.is_called[row, column],
            row in summary.raised,
            unexpressed(self.screens, column)[row],
        )
        return case.reason(self.settings.max_fdr)

    def explain(self, row: int, screen: str = "") -> Explanation:
        from jloe_engine.plots.calibrated import gene_story

        table = self.gene_table(row)
        judged = table.index[table["probability"].notna()]
        if judged.empty:
            return super().explain(row, screen)
        screen = screen if screen in judged else judged[0]
        return Explanation(
            table,
            lambda labels: gene_story(self, row, screen),
            f"By the calibrated caller, in {screen}. Its score is the evidence, and a panel may raise its prior.",
        )


def call(request: Request) -> CalibratedCalls:
    screens = request.screens
    CALLER.require(screens.kind)
    calibration = calibrate(screens, request.markers(screens, "The calibrated caller"), request.panel())
    if request.progress is None and calibration.is_slow:
        raise SlowRunError(f"Calibrating {len(screens.names):,} screens takes a while, and is then remembered.")
    return CalibratedCalls(screens, request.settings, calibration, calibration.fits(request.progress or quietly))


CALLER = Caller(
    "calibrated",
    "Calibrated",
    "Ours, not the paper's: a probability for each gene, and an FDR.",
    ("max_fdr", "panel"),
    call,
    lambda kind: kind.jloe != "never",
)
