"""Names beside points, placed so that none hides another. A name that finds no room is left out."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jloe_engine.arrays import Bools, Floats
from jloe_engine.plots.layout import metrics
from jloe_engine.plots.layout.scales import axes_of, axis_key, on_axis, scale_of
from jloe_engine.plots.theme import GREY, Figure, label, short

# The `name` of such an annotation, by which an export finds it and places it again.
POINT_NAME, RING_NAME = "point", "ring"
LARGEST_RING, _RING_GAP = 135, 6
SCREEN_PIXELS, SCREEN_TEXT, LONGEST_NAME = 400, 10, 24
_GAPS = (4, 11, 20, 32, 46, 62)
_TURNS = np.exp(2j * np.pi * np.arange(16) / 16)
_MOST_COVERED, _CLEARANCE = 6, 2
_COVERING_COST, _CROSSING_COST = 9, 30  # in pixels of distance


def with_names(figure: Figure, names: Iterable[str], x: ArrayLike, y: ArrayLike) -> Figure:
    """A figure of one facet, with the points at `x` and `y` named. Earlier names get the better places."""
    layout, scales = figure["layout"], {side: scale_of(figure, side) for side in "xy"}
    places = zip(names, on_axis(x, scales["x"].is_log).tolist(), on_axis(y, scales["y"].is_log).tolist(), strict=True)
    labels = [
        label(short(name, LONGEST_NAME), across, up, "center", "middle", xref="x", yref="y", name=POINT_NAME)
        for name, across, up in places
        if np.isfinite(across + up)
    ]
    ranges = {axis_key(side): layout[axis_key(side)] | {"range": [s.start, s.end]} for side, s in scales.items()}
    fixed = figure | {"layout": layout | ranges}
    area = SCREEN_PIXELS, layout["height"] - layout["margin"]["t"] - layout["margin"]["b"]
    fixed["layout"]["annotations"] = [*layout.get("annotations", ()), *placed(fixed, labels, area, SCREEN_TEXT)]
    return fixed


def placed(
    figure: Figure, labels: Sequence[dict[str, Any]], area: tuple[float, float], size: float, taken: ArrayLike = ()
) -> list[dict[str, Any]]:
    """The labels of one facet, each near its point and over few others. `taken` are boxes of other text.

    Places are complex numbers, in pixels from the bottom left corner of the facet's `area`.
    """
    if not labels:
        return []
    axes = labels[0]["xref"], labels[0]["yref"]
    across, up = (scale_of(figure, name) for name in axes)
    points = area[0] * across.share_of_range([one["x"] for one in labels])
    points = points + 1j * area[1] * up.share_of_range([one["y"] for one in labels])
    marked = [t for t in figure["data"] if axes_of(t) == axes and "markers" in t.get("mode", "")]
    crowd = _crowd(
        np.concatenate([[], *(across.share(t["x"]) for t in marked)]),
        np.concatenate([[], *(up.share(t["y"]) for t in marked)]),
        area,
    )
    boxes, leaders, results = np.reshape(np.asarray(taken, dtype=float), (-1, 4)), points, []
    gaps, turns = np.repeat(_GAPS, len(_TURNS)), np.tile(_TURNS, len(_GAPS))
    # Where each direction leaves a square, so that a box lies wholly beyond its gap.
    sides = turns / np.maximum(abs(turns.real), abs(turns.imag))
    for one, point in zip(labels, points, strict=True):
        half = complex(metrics.width(one["text"], size) / 2 + 1, metrics.height(one["text"], size) / 2)
        near = point + gaps * turns
        centres = near + sides.real * half.real + 1j * sides.imag * half.imag
        low, high = centres - half, centres + half
        options = np.column_stack([low.real, low.imag, high.real, high.imag])
        lines = point + (centres - point)[:, None] * np.linspace(0, 1, 16)
        is_free = (options[:, :2] >= 1).all(axis=1) & (options[:, 2:] <= area).all(axis=1)
        is_free &= ~overlaps(options, boxes, _CLEARANCE).any(axis=1)
        is_free &= ~overlaps(options, _as_boxes(leaders), 1.5).any(axis=1)
        is_free &= ~overlaps(_as_boxes(lines.ravel()), boxes).reshape(len(options), -1).any(axis=1)
        if not is_free.any():
            results.append(one | {"visible": False})
            continue
        covered = np.minimum(_covered(crowd, options), _MOST_COVERED)
        # A line that crosses another, or passes another named point, could be taken for its.
        others = np.r_[leaders[len(points) :], points[abs(points - point) > 3]]
        confused = (abs(lines[:, 2:, None] - others) < 2.5).any(axis=(1, 2))
        costs = gaps + _COVERING_COST * covered + _CROSSING_COST * confused + 2 * abs(turns.imag)
        best = int(np.where(is_free, costs, np.inf).argmin())
        boxes, leaders = np.vstack([boxes, options[best]]), np.r_[leaders, lines[best, 3:]]
        results.append(moved(one, centres[best] - point, size))
    return results


def moved(one: dict[str, Any], offset: complex, size: float) -> dict[str, Any]:
    """A label at some pixels from its point, with a line that leads there."""
    leader = {"showarrow": True, "arrowhead": 0, "arrowwidth": 0.6, "arrowcolor": GREY, "standoff": 2}
    shift = {"ax": round(float(offset.real), 1), "ay": round(float(-offset.imag), 1)}
    return one | leader | shift | {"font": {"size": size}, "borderpad": 0, "visible": True}


def overlaps(first: Floats, second: Floats, clearance: float = 0) -> Bools:
    """For every pair of boxes. A box is its two least coordinates, and then its two greatest."""
    one, other = first[:, None], second[None]
    return np.asarray(
        ((one[..., :2] < other[..., 2:] + clearance) & (other[..., :2] < one[..., 2:] + clearance)).all(2)
    )


def _as_boxes(points: Any) -> Floats:
    return np.column_stack([points.real, points.imag] * 2)


def _crowd(x: Floats, y: Floats, area: tuple[float, float]) -> Floats:
    """How many points lie left of and below each pixel."""
    columns, rows = int(area[0]) + 1, int(area[1]) + 1
    inside = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
    cells = (x[inside] * area[0]).astype(int) * rows + (y[inside] * area[1]).astype(int)
    return np.bincount(cells, minlength=columns * rows).reshape(columns, rows).cumsum(0).cumsum(1).astype(float)


def _covered(crowd: Floats, boxes: Floats) -> Floats:
    grown = boxes + np.array([-3, -3, 2, 2])
    left, bottom, right, top = grown.astype(int).clip(0, np.tile(crowd.shape, 2) - 1).T
    return np.asarray(crowd[right, top] - crowd[left, top] - crowd[right, bottom] + crowd[left, bottom])


def around(
    labels: Sequence[dict[str, Any]], width: float, size: float, stretch: float = 1
) -> tuple[list[dict[str, Any]], float, float]:
    """Labels of points on the unit circle, set down its two sides. Returns them with its radius and the height."""
    radius = min(0.23 * width, LARGEST_RING) * min(stretch, 1)
    room = width / 2 - radius - 2 * _RING_GAP
    results, height = [], 2 * (radius + _RING_GAP) * max(stretch, 1)
    for sign, anchor in ((1, "left"), (-1, "right")):
        side = sorted((one for one in labels if (one["x"] > 0) == (sign > 0)), key=lambda one: one["y"])
        words = [metrics.wrap(one["text"], room, size) for one in side]
        heights = np.array([metrics.height(text, size) + 3 for text in words])
        levels = _spread(np.array([one["y"] for one in side]) * (radius + _RING_GAP), heights)
        for one, text, tall, level in zip(side, words, heights, levels, strict=True):
            # On an ellipse that clears the circle, and holds the highest label.
            nearest, reach = max(abs(level) - tall / 2, 0), max(radius + _RING_GAP, abs(levels).max())
            across = max((radius + _RING_GAP) * max(1 - (nearest / reach) ** 2, 0) ** 0.5, _RING_GAP)
            offset = complex(sign * across, level) - radius * complex(one["x"], one["y"])
            results.append(moved(one, offset, size) | {"text": text, "xanchor": anchor, "align": anchor, "standoff": 0})
            height = max(height, 2 * abs(level) + tall + 2)
    return results, radius, float(height)


def _spread(wanted: Floats, heights: Floats) -> Floats:
    """Rising levels, as near those wanted as their heights allow: neighbours that meet move as one."""
    stacked = np.cumsum(heights) - heights / 2
    runs: list[list[float]] = []
    for shift in (wanted - stacked).tolist():
        runs.append([shift])
        while len(runs) > 1 and np.mean(runs[-2]) > np.mean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    return np.asarray(stacked + [np.mean(run) for run in runs for _ in run])
