"""Saturation."""

import numpy as np

from dashboard.cards import Card, Children, Page
from dashboard.components.notices import hint, sentence
from dashboard.view import View
from jloe_engine.errors import AnalysisError
from jloe_engine.reports.topics.saturation import TOPIC, with_fdr
from jloe_engine.words import counted


def _answer(view: View) -> Children:
    saturation = with_fdr(view)
    size, first = saturation.size, saturation.bin_fdr[0]
    if not len(saturation.hits.rows):
        raise AnalysisError("There are no hits at this threshold. Lower it.")
    opening = f"A gene that is a hit in exactly 1 of {counted(size, 'screen')} is false {first:.1%} of the time. "
    lacking = f"The FDRs leave out {counted(saturation.left_out, 'gene')} measured in under {2 * size} screens."
    return [
        sentence("" if np.isnan(first) else opening, f"{saturation.finding}."),
        hint(lacking) if saturation.left_out else None,
    ]


PAGE = Page(
    TOPIC.name,
    "The paper",
    TOPIC.question,
    _answer,
    [
        *(Card.of(TOPIC[name]) for name in ("bins", "fdr", "priors", "expression")),
        *(Card.of(TOPIC[name], wide=True) for name in ("near-misses", "saturation")),
    ],
    tab="Saturation",
    needs=["threshold", "panel_size"],
)
