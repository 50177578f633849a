"""What a gene's guides add to its score: one guide may cut elsewhere, and some of a true essential's do nothing."""

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, ratio
from jloe_engine.callers.calibrated.evidence import measure_scale
from jloe_engine.errors import AnalysisError

WORKING, OFF_TARGET = 0.6, 0.1  # the shares of guides that drop, in an essential gene and in a dispensable one
MOST_GUIDES = 4  # a gene's guides share its locus, so more of them count as this many
SCORE_WEIGHT, GUIDES_WEIGHT = 0.65, 0.3


def with_guides(evidence: Floats, changes: Floats, rows: Ints, references: tuple[Bools, Bools]) -> Floats | None:
    """The genes' evidence, weighed with that of their guides. None where the references' guides don't separate.

    `changes` has each guide's mean fold change or NaN, and `rows` its gene's row or -1.
    """
    used = (rows >= 0) & ~np.isnan(changes)
    changes, rows = changes[used], rows[used]
    try:
        scale = measure_scale("", *(changes[genes[rows]] for genes in references))
    except AnalysisError:
        return None
    likelier = np.exp(scale.evidence(scale.dropout(changes)))
    each = np.log((WORKING * likelier + 1 - WORKING) / (OFF_TARGET * likelier + 1 - OFF_TARGET))
    guides = np.bincount(rows, minlength=len(evidence))
    together = ratio(np.bincount(rows, each, len(evidence)), guides) * np.minimum(guides, MOST_GUIDES)
    return np.where(guides > 0, SCORE_WEIGHT * evidence + GUIDES_WEIGHT * together, evidence)
