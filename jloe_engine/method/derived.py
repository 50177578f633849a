"""The derived scale, through which gene effects and other continuous scores reach JLOE."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jloe_engine.arrays import Floats, count
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import Markers
from jloe_engine.kinds import DERIVED
from jloe_engine.method.hits import Hits
from jloe_engine.screens import Screens
from jloe_engine.words import listing

MIN_MARKERS = 20
SPAN = 20  # from the median non-essential up to the threshold


def on_jloe_scale(hits: Hits, hit_at: float, markers: Callable[[Screens, str], Markers]) -> Screens:
    """Bayes factors as they are, and other scores on a scale that reaches `hit_at` exactly where they are hits."""
    screens = hits.screens
    if screens.kind.jloe == "direct":
        return screens
    threshold, lists = hits.threshold, markers(screens, f"JLOE on {screens.kind.title}")
    return screens.remembered(("derived", lists, threshold, hit_at), lambda: _derived(hits, hit_at, lists))


def _derived(hits: Hits, hit_at: float, markers: Markers) -> Screens:
    screens = hits.screens
    width = hits.threshold - screens.remembered(("non-essentials", markers), lambda: _baseline(screens, markers))
    if (wrong := screens.kind.sign * width <= 0).any():
        raise AnalysisError(
            f"At {hits.definition}, half or more of the reference non-essentials would be hits in "
            f"{listing(screens.names[wrong])}. Choose a stricter threshold, or check the kind of score."
        )
    scores = hit_at + SPAN * ((screens.values - hits.threshold) / width)
    # A score on a strict threshold, or within rounding of it, must stay on its own side.
    scores[(scores >= hit_at) & ~hits.mask] = np.nextafter(hit_at, -np.inf)
    return replace(screens, values=scores, kind=DERIVED, score_threshold=None)


def _baseline(screens: Screens, markers: Markers) -> Floats:
    """Each screen's median reference non-essential."""
    essential, non_essential = (screens.frame(screens.values)[rows] for rows in markers.rows(screens))
    if (few := count(non_essential.notna().to_numpy(), axis=0) < MIN_MARKERS).any():
        raise AnalysisError(
            f"The derived scale needs {MIN_MARKERS} reference non-essentials in every screen, and there are "
            f"fewer in {listing(screens.names[few])}. Import more genes, or leave those screens out."
        )
    baseline = non_essential.median().to_numpy()
    if (flipped := screens.kind.sign * (essential.median().to_numpy() - baseline) <= 0).any():
        raise AnalysisError(
            f"The sign looks flipped in {listing(screens.names[flipped])}: reference essentials don't score "
            "as more essential than non-essentials. Check the kind of score, or leave those screens out."
        )
    return baseline
