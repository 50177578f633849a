"""The key. Each entry is a legend of its own, since Plotly's would wrap by rules that only a browser can foresee."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from jloe_engine.plots.layout import metrics
from jloe_engine.plots.layout.metrics import USUAL
from jloe_engine.plots.theme import Figure, Trace

# Plotly puts a legend's text 40 pixels from its edge. A line starts at 5, and other signs at about 14.
_TEXT_AT, _LINE_AT, _SIGN_AT, _BETWEEN, _LEADING = 40, 5, 14, 24, 3
_SIGN_SIZE = 6
LOOK = {"font": {"size": USUAL}, "bgcolor": "rgba(0,0,0,0)", "orientation": "v", "xanchor": "left", "yanchor": "middle"}


@dataclass(frozen=True)
class Entry:
    item: dict[str, Any]  # a trace or a shape
    blank: float  # before its sign

    @property
    def width(self) -> float:
        return _TEXT_AT - self.blank + metrics.width(self.item["name"], USUAL)


def _sign(figure: Figure, trace: Trace) -> Trace:
    """The trace that stands in the key. Points too small to see there, or too large, get an empty stand-in."""
    size = trace.get("marker", {}).get("size", _SIGN_SIZE)
    if trace.get("mode") != "markers" or not isinstance(size, int | float) or abs(size - _SIGN_SIZE) < 1.5:
        return trace
    look = trace["marker"] | {"size": _SIGN_SIZE}
    trace |= {"showlegend": False, "legendgroup": trace.get("legendgroup", trace["name"])}
    kept = {key: trace[key] for key in ("name", "legendgroup", "xaxis", "yaxis", "opacity") if key in trace}
    sign = kept | {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "marker": look}
    figure["data"].append(sign)
    return sign


def _entries(figure: Figure) -> Iterator[Entry]:
    layout = figure["layout"]
    for trace in list(figure["data"]):
        is_shown = trace.get("showlegend", trace["type"] != "heatmap") and layout.get("showlegend", True)
        trace["showlegend"] = bool(is_shown and trace.get("name") and len(trace.get("x", trace.get("y", [0]))))
        if trace["showlegend"]:
            yield Entry(_sign(figure, trace), _LINE_AT if "lines" in trace.get("mode", "") else _SIGN_AT)
    named = {shape["name"]: shape for shape in layout["shapes"] if shape.get("name")}
    yield from (Entry(shape, _LINE_AT if shape["type"] == "line" else _SIGN_AT) for shape in named.values())


def set_key(figure: Figure, start: float, end: float, indent: float) -> tuple[list[tuple[Entry, float, float]], float]:
    """Ties each named trace and rule to a legend. Returns each with its left edge and middle, and the key's height.

    The key begins at `indent`, in line with the facets, if it fits from there, and otherwise at `start`.
    """
    entries = list(_entries(figure))
    start = max(start, _SIGN_AT)
    for number, entry in enumerate(entries, 1):
        name = metrics.wrap(entry.item["name"], end - start - _TEXT_AT + entry.blank, USUAL, 2)
        entry.item.update(name=name, showlegend=True, legend=f"legend{number}" if number > 1 else "legend")
    rows = _rows(entries, end - start)
    if indent > start and all(_width(row) <= end - indent for row in rows):
        start = indent
    places, reached = [], 0.0
    for row in rows:
        tall, left = max(metrics.height(entry.item["name"], USUAL) for entry in row) + _LEADING, start
        for entry in row:
            places.append((entry, left - entry.blank, reached + tall / 2))
            left += entry.width + _BETWEEN
        reached += tall
    return places, reached


def _width(row: list[Entry]) -> float:
    return sum(entry.width + _BETWEEN for entry in row) - _BETWEEN


def _rows(entries: list[Entry], room: float) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    for entry in entries:
        if not rows or _width([*rows[-1], entry]) > room:
            rows.append([])
        rows[-1].append(entry)
    return rows
