"""Vector marks in place of the bitmaps that the screen has, in a figure that is laid out."""

from typing import Any

import numpy as np

from jloe_engine.arrays import Floats, Ints
from jloe_engine.plots.layout.scales import axes_of, axis_key, cell_edges, scale_of
from jloe_engine.plots.theme import Figure, Trace

SHADES = 64
LEAST_RULED_CELL, RULING = 3, 0.7
_SCREEN_ONLY = ("meta", "hovertemplate", "hovertext", "customdata")


def as_vectors(figure: Figure) -> Figure:
    traces, cells = [], []
    for trace in figure["data"]:
        drawn = {key: value for key, value in trace.items() if key not in _SCREEN_ONLY}
        if trace["type"] == "heatmap":
            cells += _cells(figure, trace)
            drawn = _colour_bar(trace)
        elif trace["type"] == "scattergl":
            drawn["type"] = "scatter"
        traces.append(drawn)
    return {"data": traces, "layout": figure["layout"] | {"shapes": [*cells, *figure["layout"]["shapes"]]}}


def _length(figure: Figure, name: str) -> float:
    layout = figure["layout"]
    whole, ends = ("width", "lr") if name[0] == "x" else ("height", "tb")
    low, high = layout[axis_key(name)].get("domain", (0, 1))
    return float((high - low) * (layout[whole] - sum(layout["margin"][end] for end in ends)))


def _colour_bar(heatmap: Trace) -> Trace:
    """An empty trace, which keeps the heatmap's axes and its scale of colours."""
    scale = {"colorscale": heatmap["colorscale"], "cmin": heatmap["zmin"], "cmax": heatmap["zmax"]}
    shown = {"showscale": heatmap.get("showscale", "colorbar" in heatmap), "colorbar": heatmap.get("colorbar", {})}
    axes = dict(zip(("xaxis", "yaxis"), axes_of(heatmap), strict=True))
    marker = {"color": [heatmap["zmin"]], **scale, **shown}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [None],
        "y": [None],
        "marker": marker,
        "showlegend": False,
        **axes,
    }


def _cells(figure: Figure, heatmap: Trace) -> list[dict[str, Any]]:
    """One path for each colour. Neighbours of one colour merge, unless they are wide enough to be ruled apart."""
    shares = (np.asarray(heatmap["z"], dtype=float) - heatmap["zmin"]) / (heatmap["zmax"] - heatmap["zmin"])
    shades = np.where(np.isnan(shares), -1, (shares.clip(0, 1) * SHADES).round()).astype(int)
    edges, gaps = {}, {}
    for name in axes_of(heatmap):
        side = name[0]
        edges[side] = cell_edges(heatmap, side)
        pixels = abs(np.diff(scale_of(figure, name).share(edges[side][:2]))[0]) * _length(figure, name)
        is_ruled = heatmap.get(f"{side}gap") and pixels >= LEAST_RULED_CELL
        gaps[side] = (edges[side][1] - edges[side][0]) * RULING / pixels / 2 if is_ruled else 0
    rows, firsts, ends = _runs(shades, merge=not gaps["x"])
    boxes = np.column_stack(
        [
            edges["x"][firsts] + gaps["x"],
            edges["y"][rows] + gaps["y"],
            edges["x"][ends] - gaps["x"],
            edges["y"][rows + 1] - gaps["y"],
        ]
    )
    place = dict(zip(("xref", "yref"), axes_of(heatmap), strict=True)) | {"type": "path", "layer": "below"}
    paths = []
    for shade in np.unique(shades[shades >= 0]).tolist():
        colour = _colour(heatmap["colorscale"], shade / SHADES)
        # Without a hairline, viewers show seams between cells that touch.
        line = {"color": colour, "width": 0 if any(gaps.values()) else 0.4}
        paths.append(place | {"path": _path(boxes[shades[rows, firsts] == shade]), "fillcolor": colour, "line": line})
    return paths


def _runs(shades: Ints, merge: bool) -> tuple[Ints, Ints, Ints]:
    """Each run's row, its first column, and the column after its last."""
    begins = np.ones(shades.shape, dtype=bool)
    if merge:
        begins[:, 1:] = shades[:, 1:] != shades[:, :-1]
    rows, firsts = np.nonzero(begins)
    following = np.roll(firsts, -1)
    return rows, firsts, np.where(following > 0, following, shades.shape[1])


def _path(boxes: Floats) -> str:
    return "".join(f"M{x0:.7g},{y0:.7g}H{x1:.7g}V{y1:.7g}H{x0:.7g}Z" for x0, y0, x1, y1 in boxes.tolist())


def _colour(scale: list[list[Any]], share: float) -> str:
    channels = np.array([list(bytes.fromhex(colour[1:])) for _, colour in scale]).T
    return "#" + bytes(round(np.interp(share, [stop for stop, _ in scale], levels)) for levels in channels).hex()
