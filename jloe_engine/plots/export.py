"""A figure as it is downloaded: titled, at a chosen size, and with vector marks where the screen has bitmaps."""

from typing import TYPE_CHECKING, Any

import numpy as np

from jloe_engine.plots.theme import Figure, Trace, stamped, text
from jloe_engine.plottable import Chart
from jloe_engine.settings import Spec

if TYPE_CHECKING:
    from plotly import graph_objects

USUAL_WIDTH_MM, PIXELS_PER_MM, TITLE_PIXELS = 180, 96 / 25.4, 26
SIZES = {name: Spec("hits", f"The {name} of a figure, in mm,", "", 50, 1000) for name in ("width", "height")}


def for_download(figure: Figure, title: str, caveat: str, width_mm: str = "", height_mm: str = "") -> Figure:
    """Sizes are as typed. Without a height, the figure keeps the one that its rows need."""
    layout = stamped(figure, caveat)["layout"]
    width, height = (
        round(float(spec.typed(typed)) * PIXELS_PER_MM) if typed.strip() else usual
        for spec, typed, usual in zip(
            SIZES.values(),
            (width_mm, height_mm),
            (round(USUAL_WIDTH_MM * PIXELS_PER_MM), layout["height"] + TITLE_PIXELS),
            strict=True,
        )
    )
    heading = {"text": text(title), "font": {"size": 13}, "x": 0, "y": 1, "yanchor": "top", "pad": {"l": 8, "t": 8}}
    margin = layout["margin"] | {"t": layout["margin"]["t"] + TITLE_PIXELS}
    layout = layout | {"width": width, "height": height, "title": heading, "margin": margin}
    layout["meta"] = {"title": title, "millimetres": [round(side / PIXELS_PER_MM, 1) for side in (width, height)]}
    if any(trace["type"] == "heatmap" for trace in figure["data"]):
        layout["barmode"] = "overlay"
    return {"data": [_as_vector(trace) for trace in figure["data"]], "layout": layout}


def as_plotly(chart: Chart, width_mm: float, height_mm: float | None) -> "graph_objects.Figure":
    from plotly import graph_objects  # slow to import, and only notebooks need it

    return graph_objects.Figure(
        for_download(chart.figure, chart.title, chart.caveat, str(width_mm), str(height_mm or ""))
    )


def _as_vector(trace: Trace) -> Trace:
    drawn = {key: value for key, value in trace.items() if key != "meta"}
    if trace["type"] == "heatmap":
        return _cells(drawn)
    return drawn | {"type": "scatter"} if trace["type"] == "scattergl" else drawn


def _cells(heatmap: Trace) -> Trace:
    """A bar for each cell."""
    levels = np.asarray(heatmap["z"], dtype=float)
    rows, columns = np.nonzero(~np.isnan(levels))
    width, height = (heatmap[f"d{side}"] * (0.92 if heatmap.get(f"{side}gap") else 1) for side in "xy")
    scale = {"colorscale": heatmap["colorscale"], "cmin": heatmap["zmin"], "cmax": heatmap["zmax"]}
    marker: dict[str, Any] = {"color": levels[rows, columns], "line": {"width": 0}, **scale}
    if "colorbar" in heatmap:
        marker |= {"showscale": True, "colorbar": heatmap["colorbar"]}
    return {
        "type": "bar",
        "x": heatmap["x0"] + heatmap["dx"] * columns,
        "base": heatmap["y0"] + heatmap["dy"] * rows - height / 2,
        "y": np.full(len(rows), height),
        "width": width,
        "marker": marker,
        "xaxis": heatmap.get("xaxis", "x"),
        "showlegend": False,
    }
