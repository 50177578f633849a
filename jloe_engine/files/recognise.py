"""Which kind of score a file holds, and whether its values bear that out."""

import re

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats, count
from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import contents, headers
from jloe_engine.files.columns import kind_in_name
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.sources import stem
from jloe_engine.files.symbols import HOUSEKEEPING
from jloe_engine.kinds import BF, BINARY, DEPENDENCY, FOLD_CHANGE, GENE_EFFECT, KINDS, Kind
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.words import counted

GENOME_WIDE = 10_000
PLAUSIBLE_HITS = (100, 5000)
ENOUGH_VALUES = 50
_SCALED = re.compile(r"(?<!un)(?<!un )(?<!non)(?<!non )(?<!not)(?<!not )scaled")


def sample_of(values: Floats) -> Floats:
    """Some of the measured values; empty only if there are none."""
    sample = values[:: max(1, values.size // 200_000)].ravel()
    measured = sample[~np.isnan(sample)]
    return measured if len(measured) else values[~np.isnan(values)]


def _is_binary(values: Floats) -> bool:
    return not np.any((values != 0) & (values != 1) & ~np.isnan(values))


def recognise_kind(matrix: Matrix) -> Kind:
    """By the values alone."""
    sample = sample_of(matrix.values)
    if _is_binary(sample) and _is_binary(matrix.values):
        return BINARY
    if sample.min() >= 0 and sample.max() <= 1 and np.nanmin(matrix.values) >= 0 and np.nanmax(matrix.values) <= 1:
        return DEPENDENCY
    if len(sample) >= 4:
        lowest, middle, highest = np.percentile(sample, [0.1, 50, 99.9])
        if -7 < lowest < middle and -1.5 < middle < 0.5 and highest < 3 and (sample % 1 != 0).any():
            return GENE_EFFECT
    return BF


def assumed_kind(matrix: Matrix, given_as: str = "") -> Kind:
    """The kind of a matrix whose user has stated none. `given_as` is the folder or archive that held it."""
    if not len(sample := sample_of(matrix.values)):
        raise InputError(f"{matrix.file} has no scores: every gene's value is missing.")
    kind = matrix.kind or recognise_kind(matrix)
    name = headers.words(f"{given_as} {matrix.file}")
    if kind in (BF, GENE_EFFECT) and _SCALED.search(" ".join([name, *map(headers.words, matrix.screens[:1])])):
        raise ChoiceError(
            f"The name of {matrix.file} says that its scores are scaled, which their values can't show. State the "
            "kind of score: scaled-bf where a hit is above 0, or bf where they are as BAGEL wrote them.",
            "kind",
            KINDS,
        )
    if matrix.kind is None:
        own_name = stem(matrix.file)
        if kind is DEPENDENCY and headers.described(own_name) == "significance":
            raise contents.misplaced(matrix.file, contents.SIGNIFICANCE, contents.SCORES)
        if kind is BF and sample.min() >= 0:
            _refuse_unsigned(matrix.file, sample)
        if kind in (BF, GENE_EFFECT) and kind_in_name(own_name) is FOLD_CHANGE and np.abs(sample).max() < 25:
            kind = FOLD_CHANGE
    if kind is FOLD_CHANGE and len(sample) >= ENOUGH_VALUES and sample.min() >= 0:
        raise InputError(f"{matrix.file} has no negative fold change, so they look like ratios. Take their log2.")
    return kind


def _refuse_unsigned(file: str, sample: Floats) -> None:
    if contents.are_counts(sample):
        raise contents.misplaced(file, contents.GENE_COUNTS, contents.SCORES)
    if len(sample) >= 20 * ENOUGH_VALUES and (sample < 0.1).mean() > 0.05:
        raise contents.MisplacedError(
            f"{file} looks like expression: no value is negative and many are zero. Add it as the expression matrix, "
            "or state the kind of score.",
            file,
            contents.EXPRESSION.place,
        )


def check_kind(matrix: Matrix, kind: Kind) -> None:
    """Refuse a stated kind that the values rule out."""
    if kind is BINARY and not _is_binary(matrix.values):
        raise InputError(f"{matrix.file} has values other than 0 and 1, so it doesn't hold binary calls.")
    if kind is DEPENDENCY and ((matrix.values < 0).any() or (matrix.values > 1).any()):
        raise InputError(f"{matrix.file} has values outside 0 to 1, so it doesn't hold probabilities.")


def doubts(screens: Screens) -> list[str]:
    """Reasons to think that these scores are not of the kind that they were taken for."""
    found = []
    rows = screens.genes.get_indexer(pd.Index(filter(HOUSEKEEPING.fullmatch, screens.genes.tolist()), dtype=object))
    essential, overall = sample_of(screens.values[rows]), sample_of(screens.values)
    if len(rows) >= 5 and len(essential) and len(overall):
        gap = screens.kind.sign * (np.median(essential) - np.median(overall))
        if gap < -0.5 * overall.std() and screens.kind is DEPENDENCY:
            found.append(
                "These look like p-values or FDRs: they run from 0 to 1, and are low for ribosome and proteasome "
                f"genes, which every cell needs. {contents.SIGNIFICANCE.remedy}"
            )
        elif gap < -0.5 * overall.std():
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
