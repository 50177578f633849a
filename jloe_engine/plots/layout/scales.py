"""The range of each axis. It is fixed here, and not left to Plotly, so that every mark's place is known."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jloe_engine.arrays import Floats
from jloe_engine.plots.theme import Figure, Trace

PADDING = 0.04


@dataclass(frozen=True)
class Scale:
    start: float  # the ends of a log axis are powers of ten, as in Plotly
    end: float
    is_log: bool = False
    is_whole: bool = False  # its data are counts

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        return self.share_of_range(on_axis(values, self.is_log))

    def share_of_range(self, values: ArrayLike) -> Floats:
        return np.asarray((np.asarray(values, dtype=float) - self.start) / (self.end - self.start))


def on_axis(values: ArrayLike, is_log: bool) -> Floats:
    numbers = np.asarray(values, dtype=float)
    return np.log10(np.where(numbers > 0, numbers, np.nan)) if is_log else numbers


def axis_key(name: str) -> str:
    """From a trace's "x2" to the layout's "xaxis2"."""
    return f"{name[0]}axis{name[1:]}"


def axes_of(trace: Trace) -> tuple[str, str]:
    return trace.get("xaxis", "x"), trace.get("yaxis", "y")


def scale_of(figure: Figure, name: str) -> Scale:
    layout, side = figure["layout"], name[0]

    def leader(other: str) -> str:
        return str(layout.get(axis_key(other), {}).get("matches", other))

    axis = layout.get(axis_key(leader(name)), {})
    is_log = axis.get("type") == "log"
    traces = [trace for trace in figure["data"] if leader(axes_of(trace)["xy".index(side)]) == leader(name)]
    values = _finite([part for trace in traces for part in _reach(trace, side)], is_log)
    if layout.get("barmode") in ("stack", "relative"):
        values = np.r_[values, _stack_tops(traces, side)]
    rules = [shape for shape in layout.get("shapes", ()) if leader(shape.get(f"{side}ref", side)) == leader(name)]
    ruled = _finite([shape.get(f"{side}{end}", np.nan) for shape in rules for end in "01"], is_log)
    floor = not is_log and any(_rises_from_zero(trace, side) for trace in traces)
    reach = np.r_[values, ruled, [0] if floor or (axis.get("rangemode") == "tozero" and not is_log) else []]
    low, high = (float(reach.min()), float(reach.max())) if len(reach) else (0.0, 1.0)
    spare = PADDING * (high - low) or 1
    is_tight = bool(traces) and all(trace["type"] == "heatmap" for trace in traces)
    start, end = (low, high) if is_tight else (low - spare, high + spare)
    # Zero is the axis itself, unless a point would then be cut in half.
    if not is_log and low == 0 and (floor or not len(values) or values.min() > spare):
        start = 0
    if axis.get("rangemode") == "nonnegative":
        start = max(start, 0)
    if axis.get("autorange") == "reversed":
        start, end = end, start
    first, last = axis.get("range") or (None, None)
    start, end = float(start if first is None else first), float(end if last is None else last)
    return Scale(start, end if end != start else start + 1, is_log, bool(np.all(values == values.round())) and high > 1)


def _finite(parts: list[Any], is_log: bool) -> Floats:
    values = on_axis(np.concatenate([[], *(np.asarray(part, dtype=float).ravel() for part in parts)]), is_log)
    return values[np.isfinite(values)]


def _runs_along(trace: Trace, side: str) -> bool:
    """Whether a bar's length, or a box's values, lie on this side's axis."""
    return (trace.get("orientation") == "h") == (side == "x")


def _rises_from_zero(trace: Trace, side: str) -> bool:
    is_bar = trace["type"] == "bar" and _runs_along(trace, side) and "base" not in trace
    return is_bar or trace.get("fill") == f"tozero{side}"


def _reach(trace: Trace, side: str) -> Iterator[ArrayLike]:
    """Values that the axis must hold."""
    if trace["type"] == "heatmap":
        yield cell_edges(trace, side)
        return
    values = np.asarray(trace.get(side, trace.get(f"{side}0", [])), dtype=float)
    if trace["type"] in ("bar", "box") and not _runs_along(trace, side):
        steps = np.diff(np.unique(values))
        half = np.asarray(trace.get("width", steps.min() if len(steps) else 1)) / 2
        yield from (values - half, values + half)
    elif trace["type"] == "bar" and "base" in trace:
        yield from (trace["base"], values + np.asarray(trace["base"]))
    else:
        yield values
    yield from (
        trace[key] for key in ("q1", "q3", "lowerfence", "upperfence") if key in trace and _runs_along(trace, side)
    )
    if whiskers := trace.get(f"error_{side}"):
        yield values + np.asarray(whiskers["array"], dtype=float)
        yield values - np.asarray(whiskers.get("arrayminus", whiskers["array"]), dtype=float)


def _stack_tops(traces: list[Trace], side: str) -> list[float]:
    tops: dict[object, float] = {}
    for trace in traces:
        if trace["type"] == "bar" and _runs_along(trace, side):
            for place, length in zip(trace["y" if side == "x" else "x"], np.nan_to_num(trace[side]), strict=True):
                stack = (axes_of(trace), place, length < 0)
                tops[stack] = tops.get(stack, 0) + length
    return list(tops.values())


def cell_edges(heatmap: Trace, side: str) -> Floats:
    cells = np.shape(heatmap["z"])[side == "x"]
    return np.asarray(heatmap.get(f"{side}0", 0) + heatmap.get(f"d{side}", 1) * (np.arange(cells + 1) - 0.5))
