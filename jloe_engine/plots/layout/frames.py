"""One block at a given width: the room around its facets, and where each of them lies."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from jloe_engine.plots import ring
from jloe_engine.plots.layout import lettering, metrics, ticks
from jloe_engine.plots.layout.blocks import Annotation, Block, axis_of
from jloe_engine.plots.layout.metrics import USUAL
from jloe_engine.plots.layout.scales import axes_of
from jloe_engine.plots.layout.ticks import GAP, Axis, Ticks
from jloe_engine.plots.theme import Trace

BETWEEN_FACETS, LEAST_HEIGHT, TALLEST_ROW, STANDOFF = 9, 70, 24, 4
# Shares of the block's width.
ROW_NAMES, SIDE_LABELS, TALLEST = 0.44, 0.17, 0.6


class Insets(NamedTuple):
    """The room between a block's edges and its facets."""

    left: float = 0
    right: float = 0
    top: float = 0


@dataclass
class Frame:
    """Places are pixels from the block's top left corner."""

    insets: Insets = field(default_factory=Insets)
    height: float = 0
    spans: dict[str, tuple[float, float]] = field(default_factory=dict)  # of each axis
    axes: dict[str, Axis] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)
    traces: dict[int, Trace] = field(default_factory=dict)  # changes to them
    colour_bars: dict[int, tuple[dict[str, Any], float]] = field(default_factory=dict)  # with their left edges


def framed(block: Block, width: float, stretch: float = 1, least: Insets | None = None) -> Frame:
    """`stretch` scales the facets' natural heights. Blocks line up when they are given the same `least` insets."""
    if lettering.with_role(block, ring.RING_NAME):
        return _ring(block, width, stretch)
    frame, least = Frame(), least or Insets()
    lengths = {row: _natural_height(block, row, width) * stretch for row in block.rows}
    lefts = [_set_y_axis(frame, block, row, lengths[row], width) for row in block.rows]
    twins = [_set_y_axis(frame, block, twin, lengths[row], width) for row, twin in block.twins.items()]
    lengths |= {twin: lengths[row] for row, twin in block.twins.items()}
    side_labels = lettering.beside(block, SIDE_LABELS * width)
    right = max([0, *twins, *(lettering.size_of(one)[0] + GAP for one in side_labels)])
    for index, trace in block.traces.items():
        if bar := lettering.colour_bar(trace, lengths[axes_of(trace)[1]]):
            frame.colour_bars[index] = bar[0], right + 2 * GAP
            right += bar[1] + 2 * GAP

    # What overhangs on the right depends on the columns' widths, which depend on it.
    left, right = max(*lefts, least.left), max(right, least.right)
    for _ in range(2):
        lengths |= _share_columns(frame, block, left, width - right)
        _drop_last_columns(block, lengths)
        clear, beyond = _set_bar_ends(frame, block, lengths)
        marks = {x: ticks.along(block.axis(x), block.scales[x], "x", lengths[x]) for x in block.columns}
        right = max(right, marks[block.columns[-1]].overhang + 1, beyond)
    bottom = max(_set_x_axis(frame, block, x, marks[x], width) for x in block.columns)
    plot_end = frame.spans[block.columns[-1]][1]
    frame.colour_bars = {index: (bar, plot_end + gap) for index, (bar, gap) in frame.colour_bars.items()}

    headings, reached = lettering.above(block, lengths, clear), 0.0
    for row in block.rows:
        over = [one["yshift"] + lettering.size_of(one)[1] for one in headings if axis_of(one, "y") == row]
        headroom = max([clear[row], USUAL / 2 + 1, *over])
        reached = reached + BETWEEN_FACETS / 2 + headroom if reached else max(headroom, least.top)
        frame.spans[row] = reached, reached + lengths[row]
        reached += lengths[row]
    frame.insets = Insets(left, right, frame.spans[block.rows[0]][0])
    frame.height = reached + max(bottom, USUAL / 2 + 1)
    frame.annotations = [*headings, *lettering.apart(block, side_labels, lengths), *lettering.inside(block, lengths)]
    _shrink_dots(frame, block, lengths)
    return frame


def _natural_height(block: Block, row: str, width: float) -> float:
    """Named rows take what their names need. Other facets are no taller than on screen, or than suits their width."""
    layout, axis = block.figure["layout"], block.axis(row)
    on_screen = block.span(row) * (layout["height"] - layout["margin"]["t"] - layout["margin"]["b"])
    if ticks.has_names(axis):
        roomy = min(0.8 * on_screen, TALLEST_ROW * max(len(axis["ticktext"]), 2))
        return float(max(ticks.rows_length(axis, block.scales[row], ROW_NAMES * width), roomy))
    share = block.span(row) / sum(map(block.span, block.rows))
    return float(max(min(on_screen, TALLEST * width * share**0.5), LEAST_HEIGHT))


def _set_axis(frame: Frame, block: Block, name: str, marks: Ticks, room: float) -> float:
    """Returns how far its labels and title reach."""
    axis, scale = block.axis(name), block.scales[name]
    title = axis.get("title", {}).get("text", "") if axis.get("visible", True) else ""
    if marks.dropped and not title:
        title = f"{marks.dropped:,} {'columns' if name[0] == 'x' else 'rows'}, named in the data"
    title = metrics.wrap(title, room, USUAL)
    fixed = {"range": [scale.start, scale.end], "autorange": False, "automargin": False}
    lines = {
        "linewidth": 0.8,
        "tickwidth": 0.8,
        "title": {"text": title, "font": {"size": USUAL}, "standoff": STANDOFF},
    }
    # An equal scale on both axes would let Plotly move them.
    kept = {key: value for key, value in axis.items() if key not in ("scaleanchor", "constrain")}
    frame.axes[name] = kept | marks.settings | fixed | lines
    return marks.depth + (metrics.height(title, USUAL) + STANDOFF + 2 if title else 0)


def _set_y_axis(frame: Frame, block: Block, name: str, length: float, width: float) -> float:
    marks = ticks.along(block.axis(name), block.scales[name], "y", length, ROW_NAMES * width)
    reach = _set_axis(frame, block, name, marks, length + BETWEEN_FACETS)
    frame.axes[name]["anchor"] = block.columns[0 if name in block.rows else -1]
    return reach


def _set_x_axis(frame: Frame, block: Block, name: str, marks: Ticks, width: float) -> float:
    start, end = frame.spans[name]
    room = min(start + end, 2 * width - start - end) if len(block.columns) == 1 else end - start
    reach = _set_axis(frame, block, name, marks, room)
    frame.axes[name] |= {"anchor": block.rows[-1], "side": "bottom"}
    return reach


def _share_columns(frame: Frame, block: Block, start: float, end: float) -> dict[str, float]:
    """Returns each column's width."""
    is_numbered = not all(ticks.has_names(block.axis(name)) for name in block.columns)
    gap = 2 * BETWEEN_FACETS if is_numbered else BETWEEN_FACETS
    unit = max(end - start - gap * (len(block.columns) - 1), 1) / sum(map(block.span, block.columns))
    for name in block.columns:
        frame.spans[name] = start, start + unit * block.span(name)
        start = frame.spans[name][1] + gap
    return {name: unit * block.span(name) for name in block.columns}


def _drop_last_columns(block: Block, lengths: dict[str, float]) -> None:
    """Columns on a hidden axis, as in an UpSet plot, come largest first. As many stay as can carry their numbers."""
    for name in block.columns:
        axis, scale = block.axis(name), block.scales[name]
        fitting = lengths[name] / ticks.LEAST_PITCH
        if ticks.has_names(axis) and not axis.get("visible", True) and scale.end - scale.start > fitting:
            block.scales[name] = replace(scale, end=max(math.floor(scale.start + fitting - 0.5), 0) + 0.5)


def _set_bar_ends(frame: Frame, block: Block, lengths: dict[str, float]) -> tuple[dict[str, float], float]:
    """Returns the room that the numbers on bars take above each row, and on the right."""
    clear, beyond = dict.fromkeys([*block.rows, *block.twins.values()], 0.0), 0.0
    for index, trace in block.traces.items():
        if trace["type"] == "bar" and trace.get("textposition") == "outside":
            frame.traces[index], room = lettering.bar_ends(block, trace, lengths)
            if trace.get("orientation") == "h":
                beyond = max(beyond, room)
            else:
                clear[axes_of(trace)[1]] = max(clear[axes_of(trace)[1]], room)
    return clear, beyond


def _shrink_dots(frame: Frame, block: Block, lengths: dict[str, float]) -> None:
    """Dots in a grid of names, as under an UpSet plot, must not touch."""
    for index, trace in block.traces.items():
        size = trace.get("marker", {}).get("size")
        is_grid = all(ticks.has_names(block.axis(name)) for name in axes_of(trace))
        if is_grid and isinstance(size, int | float) and not trace.get("showlegend"):
            step = min(ticks.pitch(block.axis(name), block.scales[name], lengths[name]) for name in axes_of(trace))
            frame.traces[index] = {"marker": trace["marker"] | {"size": min(size, 0.75 * step)}}


def _ring(block: Block, width: float, stretch: float) -> Frame:
    labels, radius, height = ring.around(lettering.with_role(block, ring.RING_NAME), width, USUAL, stretch)
    lengths = {block.columns[0]: width, block.rows[0]: height}
    axes = {
        name: {"visible": False, "range": [-size / 2 / radius, size / 2 / radius]} for name, size in lengths.items()
    }
    return Frame(Insets(), height, {name: (0, size) for name, size in lengths.items()}, axes, labels)
