"""A figure for where it is going: a file, a notebook, or a screen."""

import math
from typing import TYPE_CHECKING

from jloe_engine.errors import SettingsError
from jloe_engine.plots.layout.page import laid_out
from jloe_engine.plots.theme import Figure, stamped
from jloe_engine.plots.vectors import as_vectors
from jloe_engine.plottable import Chart
from jloe_engine.settings import Spec

if TYPE_CHECKING:
    from plotly import graph_objects

USUAL_WIDTH_MM, PIXELS_PER_MM = 180, 96 / 25.4
SIZES = {name: Spec("hits", f"The {name} of a figure, in mm,", "", 50, 1000) for name in ("width", "height")}


class TooLowError(SettingsError):
    """A figure's parts don't fit in the height that was asked for."""


def for_download(figure: Figure, title: str, caveat: str, width_mm: str = "", height_mm: str = "") -> Figure:
    """Sizes are as typed. Without a height, the figure has the one that its facets need."""
    return as_vectors(_for_paper(Chart(figure, title, caveat), width_mm, height_mm))


def for_screen(figure: Figure, caveat: str, pixels: int = 0) -> Figure:
    """Figures are written for a desktop's cards. For a phone, give the width in `pixels`."""
    if not pixels:
        return stamped(figure, caveat)
    narrow = laid_out(figure, max(pixels, round(50 * PIXELS_PER_MM)), caveat=caveat)
    del narrow["layout"]["width"]
    return narrow


def as_plotly(chart: Chart, width_mm: float, height_mm: float | None) -> "graph_objects.Figure":
    """It keeps its hover labels, and so its heatmaps and large scatters stay bitmaps."""
    from plotly import graph_objects  # slow to import, and only notebooks need it

    return graph_objects.Figure(_for_paper(chart, str(width_mm), "" if height_mm is None else str(height_mm)))


def _for_paper(chart: Chart, width_mm: str, height_mm: str) -> Figure:
    across = float(SIZES["width"].typed(width_mm.strip() or str(USUAL_WIDTH_MM)))
    down = float(SIZES["height"].typed(height_mm.strip())) if height_mm.strip() else 0
    # Rounded down, so that no text is under 6 points at the size asked for.
    width, height = (math.floor(round(length * PIXELS_PER_MM, 6)) for length in (across, down))
    figure = laid_out(chart.figure, width, height, chart.title, chart.figure["layout"]["meta"]["note"], chart.caveat)
    needed = figure["layout"]["height"]
    if height and needed > height:
        raise TooLowError(
            f"At a width of {across:g} mm, '{chart.title}' needs a height of {math.ceil(needed / PIXELS_PER_MM)} mm "
            "or more. Leave the height empty to let each figure choose its own."
        )
    figure["layout"]["meta"] = {
        "title": chart.title,
        "millimetres": [across, down or round(needed * across / width, 2)],
    }
    return figure
