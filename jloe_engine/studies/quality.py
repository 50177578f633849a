"""Screen quality: how well each screen tells reference essentials from non-essentials."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, count, ratio
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import Markers
from jloe_engine.method.hits import Hits
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings

QUALITY_BF = 5.0
PAPER_MINIMUM = 0.8


def screen_quality(screens: Screens, markers: Markers) -> pd.DataFrame:
    """Precision, recall and F-measure at the cut of `quality_definition`, whatever the settings."""
    return screens.remembered(("quality", markers), lambda: _quality(screens, markers))


def _quality(screens: Screens, markers: Markers) -> pd.DataFrame:
    essential, non_essential = (screens.only(np.flatnonzero(rows)) for rows in markers.rows(screens))
    if not (len(essential.genes) and len(non_essential.genes)):
        raise AnalysisError(
            f"Screen quality needs reference essentials and non-essentials, and {screens.name} has "
            f"{len(essential.genes)} and {len(non_essential.genes)}. Its genes need symbols such as RPL3."
        )
    medians = [part.frame(part.values).median().to_numpy() for part in (essential, non_essential)]
    halfway = (medians[0] + medians[1]) / 2
    true, false = (count(_is_found(part, halfway), axis=0) for part in (essential, non_essential))
    recall = ratio(true, count(~np.isnan(essential.values), axis=0), empty=0.0)
    precision = ratio(true, true + false, empty=0.0)
    columns = {
        "tissue": list(screens.tissues),
        "f_measure": ratio(2 * precision * recall, precision + recall, empty=0.0),
        "precision": precision,
        "recall": recall,
        "median_essential": medians[0],
        "median_non_essential": medians[1],
        "sign_flipped": screens.kind.sign * (medians[0] - medians[1]) < 0,
    }
    return pd.DataFrame(columns, index=screens.names)


def _is_found(screens: Screens, halfway: Floats) -> Bools:
    if screens.kind.jloe == "direct":
        return screens.values > QUALITY_BF
    hits = Hits(screens, Settings())
    return hits.mask if hits.has_threshold else screens.kind.sign * (screens.values - halfway) > 0


def quality_definition(screens: Screens) -> str:
    """Where a reference gene counts as found."""
    if screens.kind.jloe == "direct":
        return f"BF > {QUALITY_BF:g}"
    hits = Hits(screens, Settings())
    return hits.definition if hits.has_threshold else "a score halfway between the two lists' medians"


def good_screens(screens: Screens, markers: Markers, minimum: float) -> list[str]:
    return screens.names[screen_quality(screens, markers)["f_measure"].to_numpy() >= minimum].tolist()


def scale_ratios(mine: pd.DataFrame, panel: pd.DataFrame) -> pd.Series:
    """From two quality tables: how high each of my screens scores the essentials, where the panel's median is 1."""
    return mine["median_essential"].div(float(panel["median_essential"].median()))
