"""Which kind of score a file holds, and whether its values bear that out."""

import re

import numpy as np

from jloe_engine.arrays import Floats, count
from jloe_engine.errors import InputError, counted
from jloe_engine.files.layouts import COUNTS_REMEDY
from jloe_engine.files.sheet import Sheet
from jloe_engine.kinds import BF, BINARY, DEPENDENCY, GENE_EFFECT, Kind
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings

GENOME_WIDE = 10_000
PLAUSIBLE_HITS = (100, 5000)
ENOUGH_VALUES = 50

# Essential in every cell and known by name alone, so this check needs no download.
_HOUSEKEEPING = re.compile(r"RP[LS]\d\d?A?|PSM[AB][1-7]|PSMC[1-6]|POLR2[A-I]|SNRPD[1-3]", re.IGNORECASE)


def _sample(values: Floats) -> Floats:
    sample = values[:: max(1, values.size // 200_000)].ravel()
    return sample[~np.isnan(sample)]


def _is_binary(values: Floats) -> bool:
    return not np.any((values != 0) & (values != 1) & ~np.isnan(values))


def recognise_kind(sheet: Sheet) -> Kind:
    if sheet.named_bf:
        return BF
    sample = _sample(sheet.values)
    if _is_binary(sample) and _is_binary(sheet.values):
        return BINARY
    if np.nanmin(sample, initial=0) >= 0 and np.nanmin(sheet.values) >= 0:
        if np.nanmax(sheet.values) <= 1:
            return DEPENDENCY
        if len(sample) >= ENOUGH_VALUES and sample.max() > 100 and (sample % 1 == 0).all():
            raise InputError(f"{sheet.file} holds read counts: whole numbers, none negative. {COUNTS_REMEDY}")
        if len(sample) >= 20 * ENOUGH_VALUES and (sample < 0.1).mean() > 0.05:
            raise InputError(
                f"{sheet.file} looks like expression: no value is negative and many are zero. Add it as the "
                "expression matrix, or state the kind of score."
            )
    if len(sample) >= 4:
        lowest, middle, highest = np.percentile(sample, [0.1, 50, 99.9])
        if -7 < lowest < middle and -1.5 < middle < 0.5 and highest < 3 and (sample % 1 != 0).any():
            return GENE_EFFECT
    return BF


def check_kind(sheet: Sheet, kind: Kind) -> None:
    """Refuse a stated kind that the values rule out."""
    if kind is BINARY and not _is_binary(sheet.values):
        raise InputError(f"{sheet.file} has values other than 0 and 1, so it doesn't hold binary calls.")
    if kind is DEPENDENCY and ((sheet.values < 0).any() or (sheet.values > 1).any()):
        raise InputError(f"{sheet.file} has values outside 0 to 1, so it doesn't hold probabilities.")


def doubts(screens: Screens) -> list[str]:
    """Reasons to think that these scores are not of the kind that they were taken for."""
    found = []
    rows = [row for row, gene in enumerate(screens.genes.tolist()) if _HOUSEKEEPING.fullmatch(gene)]
    essential, overall = _sample(screens.values[rows]), _sample(screens.values)
    if len(rows) >= 5 and len(essential) and len(overall):
        gap = screens.kind.sign * (np.median(essential) - np.median(overall))
        if gap < -0.5 * overall.std():
            found.append(
                "The sign looks flipped: ribosome and proteasome genes, which every cell needs, score as less "
                "essential than the typical gene. Multiply the scores by -1, or state their kind."
            )
    if screens.kind is BF and len(screens.genes) >= GENOME_WIDE:
        threshold = Settings().threshold
        hits = float(np.median(count(screens.values >= threshold, axis=0)))
        if not PLAUSIBLE_HITS[0] <= hits <= PLAUSIBLE_HITS[1]:
            found.append(
                f"The median screen has {counted(round(hits), 'hit')} at BF {threshold:g}, where genome-wide Bayes "
                f"factors give {PLAUSIBLE_HITS[0]} to {PLAUSIBLE_HITS[1]:,}. State the kind of score: bf, scaled-bf "
                "or other."
            )
    return found
