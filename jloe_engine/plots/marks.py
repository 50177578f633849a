"""Traces that several figures share. A `hover` is a Plotly template, and never holds users' text."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jloe_engine.arrays import Floats
from jloe_engine.plots.theme import GREY, INK, PALE, VERDICT_COLOURS, WHITE, Trace, text

VIOLIN_POINTS = 60
# Notes for figures with these marks.
BOXES = "Boxes span the quartiles around the median."
VIOLINS = "Outlines are distributions, with a dot at the median and a bar between the quartiles."
POOR_MARK = " †"  # after the name of a screen
NO_HOVER = {"hoverinfo": "skip"}


def poor_note(labels: Iterable[str]) -> str:
    marked = any(label.endswith(POOR_MARK) for label in labels)
    return f"{POOR_MARK.strip()} marks a screen of low quality." if marked else ""


def _trace(kind: str, x: ArrayLike, y: ArrayLike, name: str, hover: str) -> Trace:
    shown = {"hovertemplate": f"{hover}<extra></extra>"} if hover else NO_HOVER
    return {"type": kind, "x": x, "y": y, "name": text(name), "showlegend": bool(name), **shown}


def bars(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", hover: str = "", **more: Any) -> Trace:
    return _trace("bar", x, y, name, hover) | {"marker": {"color": colour}} | more


def points(
    x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", hover: str = "", size: float = 7, **more: Any
) -> Trace:
    marker = {"color": colour, "size": size} | more.pop("marker", {})
    return _trace("scatter", x, y, name, hover) | {"mode": "markers", "marker": marker} | more


def line(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", hover: str = "", dash: str = "", **more: Any
) -> Trace:
    stroke = {"color": colour, "width": 1.6, "dash": dash or "solid"} | more.pop("line", {})
    return _trace("scatter", x, y, name, hover) | {"mode": "lines", "line": stroke} | more


def dotted_line(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", hover: str = "", **more: Any) -> Trace:
    return line(x, y, colour, name, hover, mode="lines+markers", marker={"size": 6, "color": colour}, **more)


def spread(sizes: ArrayLike) -> dict[str, Any]:
    return {"array": sizes, "color": INK, "thickness": 0.8, "width": 2}


def verdict_marker(verdict: str) -> dict[str, Any]:
    """The pale states need an outline to be seen."""
    colour = VERDICT_COLOURS[verdict]
    return {"color": colour, "line": {"color": GREY, "width": 0.7 * (colour in (PALE, WHITE))}}


def violins(
    places: Sequence[float], groups: Sequence[Floats], colour: str, name: str = "", width: float = 0.8
) -> list[Trace]:
    """Outlines with their quartiles. Smoothed here, so that the browser gets dozens of points and not thousands."""
    outline: list[Floats] = [np.empty((2, 0))]
    quartiles = [np.empty((0, 4))]
    for place, scores in zip(places, groups, strict=True):
        values = scores[~np.isnan(scores)]
        if not len(values):
            continue
        low, lower, median, upper, high = np.percentile(values, [0.5, 25, 50, 75, 99.5])
        quartiles.append(np.array([[place, lower, median, upper]]))
        if len(values) >= 5 and high > low:
            tally, edges = np.histogram(values, VIOLIN_POINTS, (low, high))
            bandwidth = max(values.clip(low, high).std() * len(values) ** -0.2, edges[1] - edges[0])
            heights = np.linspace(low, high, VIOLIN_POINTS)
            kernel = np.exp(-0.5 * ((heights[:, None] - (edges[1:] + edges[:-1]) / 2) / bandwidth) ** 2)
            half = kernel @ tally
            half *= width / 2 / half.max()
            sides = np.r_[place - half, place + half[::-1], place - half[0], np.nan]
            outline.append(np.array([sides, np.r_[heights, heights[::-1], low, np.nan]]))
    x, y = np.hstack(outline).round(3)
    centres, lowers, medians, uppers = np.vstack(quartiles).T
    box = {"array": uppers - medians, "arrayminus": medians - lowers, "color": INK, "thickness": 2.5, "width": 0}
    dot = {"line": {"color": INK, "width": 1}}
    return [
        line(x, y, colour, name, fill="toself", fillcolor=colour, opacity=0.75, line={"width": 0}),
        points(centres, medians, WHITE, hover="Median %{y:.1f}", size=6, error_y=box, marker=dot),
    ]
