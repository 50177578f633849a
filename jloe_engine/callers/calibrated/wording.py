"""Calibrated calls in words: the methods, and why a gene has its verdict."""

from dataclasses import dataclass

from jloe_engine.callers.calibrated.appraisal import DEFINITIONS
from jloe_engine.callers.calibrated.calibration import Calibration
from jloe_engine.callers.calibrated.model import MIN_PROBABILITY
from jloe_engine.callers.calibrated.panel import COMMON, RARE, SIMILAR
from jloe_engine.number_forms import FORMS
from jloe_engine.words import apart, counted, exact_percent, listing


def methods(calibration: Calibration, max_fdr: float) -> str:
    fits, panel = calibration.fits(), calibration.panel
    summaries = fits.summaries.values()
    essentials, non_essentials = (int(rows.sum()) for rows in calibration.markers.rows(calibration.screens))
    sentences = [
        "Genes were called with this tool's calibrated caller, an empirical Bayes method that is not part of JLOE as "
        f"published. In each screen, scores were scaled to the medians of {essentials:,} reference essential and "
        f"{non_essentials:,} reference non-essential genes. The evidence for a gene was the ratio of a normal density "
        "fitted to the essentials to a Student's t density fitted to the non-essentials."
    ]
    if any(summary.weighs_guides for summary in summaries):
        sentences.append(
            "It was combined with the same ratio for each guide, allowing for inactive and off-target guides."
        )
    sentences.append("The screen's own prior was fitted by maximum likelihood.")
    is_helped = panel is not None and any(summary.panel_screens for summary in summaries)
    if panel and is_helped:
        marked = f"; {panel.screens.caveat}" if panel.screens.caveat else ""
        similar = any(summary.weighs_similar for summary in summaries)
        sentences.append(
            f"A second prior was fitted on how often each gene is a hit ({panel.definition}) in a panel of "
            f"{counted(len(panel.used), 'screen')} ({panel.screens.name}{marked})"
            + (f", and in the {SIMILAR} most like the screen" if similar else "")
            + ". Each gene took the larger of the two priors."
        )
        if any(summary.panel_screens < len(panel.used) for summary in summaries):
            sentences.append("Copies of a screen, and screens of other conditions, were left out of its panel.")
    sentences.append(
        f"A gene was called if its q-value was at most {exact_percent(max_fdr)}, its probability of being essential "
        f"at least {MIN_PROBABILITY:.0%}, and its score beyond the median non-essential's."
    )
    if is_helped:
        sentences += ["It was a hit if it passed on the screen's own prior, and otherwise rescued.", DEFINITIONS]
    if fits.failures:
        sentences.append(f"No gene was called in {listing(fits.failures)}, which could not be calibrated.")
    return " ".join(sentences)


@dataclass(frozen=True)
class Case:
    """One measured gene in one calibrated screen."""

    score: str  # with its unit
    dropout: float
    probability: float
    q_value: float
    panel_frequency: float  # NaN where no panel knows the gene
    is_hit: bool
    is_called: bool
    is_raised: bool
    is_unexpressed: bool

    def reason(self, max_fdr: float) -> str:
        chance, in_panel = (
            FORMS["chance"](self.probability),
            f"a hit in {FORMS['share'](self.panel_frequency)} of the panel",
        )
        if self.is_hit:
            new = f" It is new: {in_panel}, so check its guides." if self.panel_frequency < RARE else ""
            return f"{self.score} is enough by itself: its probability is {chance}.{new}"
        if self.is_called:
            if not self.is_raised:
                return (
                    f"{self.score} gives it {chance}. The panel adds so many surer genes that the list has room for it."
                )
            return f"{self.score} falls short by itself, but the gene is {in_panel}, which raises it to {chance}."
        if self.dropout <= 0:
            common = f" It is {in_panel}: its guides failed, or this line does without it."
            return f"{self.score} shows no dropout at all.{common if self.panel_frequency >= COMMON else ''}"
        if self.is_unexpressed:
            return f"{self.score} falls short by itself, and a gene that the line doesn't express is never rescued."
        if self.probability < MIN_PROBABILITY:
            own, _ = apart(100 * self.probability, 100 * MIN_PROBABILITY)
            return f"{self.score} is too weak: its probability is {own}%, and a call needs {MIN_PROBABILITY:.0%}."
        own, _ = apart(100 * self.q_value, 100 * max_fdr)
        return f"{self.score} is too weak for an FDR of {exact_percent(max_fdr)}: its q-value is {own}%."
