"""The derived scale, through which gene effects and other continuous scores reach JLOE."""

from dataclasses import replace

import numpy as np

from jloe_engine.arrays import count
from jloe_engine.errors import AnalysisError, listing
from jloe_engine.genesets import Markers
from jloe_engine.kinds import DERIVED
from jloe_engine.screens import Screens

MIN_MARKERS = 20
# Non-essentials land at -10 and essentials at 30, so 10 lies halfway, as DepMap's usual -0.5 does.
SPAN, OFFSET = 40, -10


def derive(screens: Screens, markers: Markers) -> Screens:
    medians = []
    for rows, name in zip(markers.rows(screens), ("essentials", "non-essentials"), strict=True):
        scores = screens.values[rows]
        if (few := count(~np.isnan(scores), axis=0) < MIN_MARKERS).any():
            raise AnalysisError(
                f"The derived scale needs {MIN_MARKERS} reference {name} in every screen, and there are "
                f"fewer in {listing(screens.names[few])}. Import more genes, or leave those screens out."
            )
        medians.append(np.nanmedian(scores, axis=0))
    essential, non_essential = medians
    if (flipped := screens.kind.sign * (essential - non_essential) <= 0).any():
        raise AnalysisError(
            f"The sign looks flipped in {listing(screens.names[flipped])}: reference essentials don't score "
            "as more essential than non-essentials. Check the kind of score, or leave those screens out."
        )
    derived = SPAN * ((screens.values - non_essential) / (essential - non_essential)) + OFFSET
    return replace(screens, values=derived, kind=DERIVED, score_threshold=None)
