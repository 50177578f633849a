"""Names beside points, placed so that none hides another. A name that finds no room is left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jloe_engine.arrays import Bools, Floats, Ints
from jloe_engine.plots.layout import metrics
from jloe_engine.plots.layout.scales import Scale, axes_of, axis_key, on_axis, scale_of
from jloe_engine.plots.theme import GREY, Figure, Trace, label, short

Places = NDArray[np.complex128]

# The `name` of such an annotation, by which an export finds it and places it again.
POINT_NAME = "point"
SCREEN_PIXELS, SCREEN_TEXT, LONGEST_NAME = 400, 10, 24
# The places that a name may take: six gaps in each of 24 directions. `_SIDES` is where each leaves a square.
_GAPS, _TURNS = np.repeat([4, 11, 20, 32, 46, 62], 24), np.tile(np.exp(2j * np.pi * np.arange(24) / 24), 6)
_SIDES = _TURNS / np.maximum(abs(_TURNS.real), abs(_TURNS.imag))
_ALONG, _CLEARANCE = np.linspace(0.1, 1, 10), 2
_SHORTEST_LIST, _LIST_GAP = 5, 40
_COVERING_COST, _CROSSING_COST, _MOST_COST = 24, 24, 200  # in pixels of distance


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
    figure: Figure,
    labels: Sequence[dict[str, Any]],
    area: tuple[float, float],
    size: float,
    taken: ArrayLike = (),
) -> list[dict[str, Any]]:
    """The labels of one facet, each near its point and over few others. `taken` are boxes of other text.

    Places are complex numbers, in pixels from the bottom left corner of the facet's `area`.
    """
    if not labels:
        return []
    axes = labels[0]["xref"], labels[0]["yref"]
    across, up = (scale_of(figure, name) for name in axes)
    x, y = across.share_of_range([one["x"] for one in labels]), up.share_of_range([one["y"] for one in labels])
    points: Places = np.asarray(area[0] * x + 1j * area[1] * y, dtype=complex)
    marked = [t for t in figure["data"] if axes_of(t) == axes and "markers" in t.get("mode", "")]
    marked += _along_rules(figure, axes, across, up, area)
    crowd = _crowd(
        np.concatenate([[], *(across.share(t["x"]) for t in marked)]),
        np.concatenate([[], *(up.share(t["y"]) for t in marked)]),
        area,
    )
    halves = [
        complex(metrics.width(one["text"], size) / 2 + 1, metrics.height(one["text"], size) / 2) for one in labels
    ]
    scene = _Scene(points, np.array(halves), crowd, area, np.reshape(np.asarray(taken, dtype=float), (-1, 4)))
    centres = scene.settled()
    return [
        moved(one, centres[index] - points[index], size) if index in centres else one | {"visible": False}
        for index, one in enumerate(labels)
    ]


@dataclass(frozen=True)
class _Scene:
    points: Places
    halves: Places  # of each name's box
    crowd: Floats
    area: tuple[float, float]
    taken: Floats

    def settled(self) -> dict[int, complex]:
        """The centre of each name that finds room."""
        centres: dict[int, complex] = {}
        boxes, marks, listed = self.taken, self.points, self._listed()
        for index in dict.fromkeys([*listed, *range(len(self.points))]):
            point, half = self.points[index], self.halves[index]
            options = point + _GAPS * _TURNS + _SIDES.real * half.real + 1j * _SIDES.imag * half.imag
            costs = _GAPS + 2 * abs(_TURNS.imag) + _CROSSING_COST * self._confusions(point, options, centres)
            if index in listed:
                options, costs = np.array([listed[index]]), np.zeros(1)
            corners, lines = _boxes(options - half, options + half), point + (options - point)[:, None] * _ALONG
            is_free = np.asarray(((corners[:, :2] >= 1) & (corners[:, 2:] <= self.area)).all(axis=1))
            is_free &= ~overlaps(corners, boxes, _CLEARANCE).any(axis=1)
            if index not in listed:
                is_free &= ~overlaps(corners, _boxes(marks, marks), 1.5).any(axis=1)
                free = lines[is_free].ravel()
                is_free[is_free] = ~overlaps(_boxes(free, free), boxes).any(axis=1).reshape(-1, len(_ALONG)).any(axis=1)
            costs = np.where(is_free, costs + _COVERING_COST * _covered(self.crowd, corners), np.inf)
            if costs[best := int(costs.argmin())] < _MOST_COST:
                centres[index] = options[best]
                boxes, marks = np.vstack([boxes, corners[best]]), np.concatenate([marks, lines[best]])
        return centres

    def _listed(self) -> dict[int, complex]:
        """Names of points that stand in a column, as in a ranked plot, make a list beside it in the same order."""
        centres: dict[int, complex] = {}
        across = self.points.real.argsort()
        for column in np.split(across, np.flatnonzero(np.diff(self.points.real[across]) > 1) + 1):
            if len(column) >= _SHORTEST_LIST:
                rising = column[self.points.imag[column].argsort()]
                points, halves = self.points[rising], self.halves[rising]
                levels = spread(points.imag, 2 * halves.imag + _CLEARANCE + 0.1)
                levels += max(halves.imag[0] + 2 - levels[0], 0) - max(levels[-1] + halves.imag[-1] - self.area[1], 0)
                side = 1 if points.real[0] < self.area[0] / 2 else -1
                places = points.real + side * (_LIST_GAP + halves.real) + 1j * levels
                centres |= dict(zip(rising.tolist(), places.tolist(), strict=True))
        return centres

    def _confusions(self, point: complex, options: Places, centres: dict[int, complex]) -> Ints:
        """For each option, the lines that its own would cross, and the other named points that it would touch."""
        own, starts = (options - point)[:, None], self.points[list(centres)] - point
        ends = np.array(list(centres.values()), dtype=complex) - point
        is_astride = (starts / own).imag * (ends / own).imag < 0
        is_crossed = is_astride & ((-starts / (ends - starts)).imag * ((own - starts) / (ends - starts)).imag < 0)
        others = (self.points - point) / own * abs(own)  # along the line, and across it
        is_touched = (others.real > 3) & (others.real < abs(own)) & (abs(others.imag) < 2.5)
        return np.asarray(is_crossed.sum(axis=1) + is_touched.any(axis=1))


def moved(one: dict[str, Any], offset: complex, size: float) -> dict[str, Any]:
    """A label at some pixels from its point, with a line that leads there."""
    leader = {"showarrow": True, "arrowhead": 0, "arrowwidth": 0.6, "arrowcolor": GREY, "standoff": 2}
    shift = {"ax": round(float(offset.real), 1), "ay": round(float(-offset.imag), 1)}
    return one | leader | shift | {"font": {"size": size}, "borderpad": 0, "visible": True}


def spread(wanted: Floats, heights: Floats) -> Floats:
    """Rising levels, as near those wanted as their heights allow: neighbours that meet move as one."""
    stacked = np.cumsum(heights) - heights / 2
    runs: list[list[float]] = []
    for shift in (wanted - stacked).tolist():
        runs.append([shift])
        while len(runs) > 1 and np.mean(runs[-2]) > np.mean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    return np.asarray(stacked + [np.mean(run) for run in runs for _ in run])


def overlaps(first: Floats, second: Floats, clearance: float = 0) -> Bools:
    """For every pair of boxes. A box is its two least coordinates, and then its two greatest."""
    left, bottom, right, top = first.T[:, :, None]
    low, high = second[:, :2].T - clearance, second[:, 2:].T + clearance
    return np.asarray((left < high[0]) & (low[0] < right) & (bottom < high[1]) & (low[1] < top))


def _boxes(low: Places, high: Places) -> Floats:
    return np.column_stack([low.real, low.imag, high.real, high.imag])


def _along_rules(
    figure: Figure, axes: tuple[str, str], across: Scale, up: Scale, area: tuple[float, float]
) -> list[Trace]:
    """The dashed lines as rows of points, so that names keep off them too."""
    rows = []
    for shape in figure["layout"].get("shapes", ()):
        for side, other, name, scale, length in (
            ("x", "y", axes[0], up, area[1]),
            ("y", "x", axes[1], across, area[0]),
        ):
            if shape["type"] == "line" and shape.get(f"{side}ref") == name and shape[f"{side}0"] == shape[f"{side}1"]:
                steps = np.linspace(scale.start, scale.end, int(length / 12))
                rows.append({side: np.full(len(steps), shape[f"{side}0"]), other: 10**steps if scale.is_log else steps})
    return rows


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
