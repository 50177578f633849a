"""A whole figure at a width. From the top: the title, the key, the blocks of facets, the note and the caveat."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from jloe_engine.plots.layout import key, metrics
from jloe_engine.plots.layout.blocks import Annotation, Block, blocks_of
from jloe_engine.plots.layout.frames import Frame, Insets, framed
from jloe_engine.plots.layout.metrics import LARGE, SMALL, USUAL
from jloe_engine.plots.layout.scales import axis_key
from jloe_engine.plots.theme import SLATE, VERMILION, Figure, Trace, label, text

EDGE, BETWEEN_BLOCKS, PARAGRAPH = 3, 10, 4
NARROWEST_BLOCK = 200  # 53 mm
LEAST_STRETCH = 0.3
MARK_SCALE = 0.8  # marks shrink as text does
_FAR_APART = 30  # insets that differ by more are not lined up


@dataclass(frozen=True)
class Placed:
    frame: Frame
    left: float
    top: float

    def span(self, name: str) -> tuple[float, float]:
        start, end = self.frame.spans[name]
        offset = self.left if name[0] == "x" else self.top
        return round(start + offset), round(end + offset)


def laid_out(figure: Figure, width: int, height: int = 0, title: str = "", note: str = "", caveat: str = "") -> Figure:
    """Without a `height`, it is as tall as its facets need. It is taller than asked where they can't shrink so far."""
    shapes = [_finer_line(shape) for shape in figure["layout"].get("shapes", ())]
    figure = {"data": [_finer(trace) for trace in figure["data"]], "layout": figure["layout"] | {"shapes": shapes}}
    room, shelves = width - 2 * EDGE, blocks_of(figure)
    title = _title(title, room)
    footer, footer_height = _footer(note, caveat, room)

    blocks, tall = _arranged(shelves, room, 1)
    entries, key_height = key.set_key(figure, EDGE, width - EDGE, EDGE + blocks[0].frame.insets.left)
    key_top = EDGE + (metrics.height(title, LARGE) + PARAGRAPH if title else 0)
    top = key_top + key_height
    if height:
        blocks, tall = _fitted(shelves, room, height - top - footer_height - EDGE)
    height = max(height, math.ceil(top + tall + footer_height + EDGE))
    blocks = [Placed(block.frame, block.left + EDGE, block.top + top) for block in blocks]

    layout = _with_blocks(figure, blocks, width, height, round(key_top))
    margin = layout["margin"]
    for entry, left, middle in entries:
        # In the container's coordinates, a legend would make Plotly push the axes' titles away.
        x = (left - margin["l"]) / (width - margin["l"] - margin["r"])
        layout[entry.item["legend"]] = key.LOOK | {"x": x, "y": 1 - middle / (height - margin["t"] - margin["b"])}
    for one in footer:
        across = margin["r"] - EDGE if one["x"] else EDGE - margin["l"]
        layout["annotations"].append(one | {"xshift": across, "yshift": one["yshift"] + EDGE - margin["b"]})
    corner = {"x": EDGE / width, "y": 1 - (EDGE + LARGE) / height, "xanchor": "left", "yanchor": "bottom"}
    layout["title"] = {"text": title, "font": {"size": LARGE}, **corner}
    return {"data": figure["data"], "layout": layout | {"showlegend": bool(entries)}}


def _title(words: str, room: float) -> str:
    """Bold, but for the brackets at its end that name the data. Those get a line of their own if it must wrap."""
    depths = accumulate({")": 1, "(": -1}.get(letter, 0) for letter in reversed(words))
    closing = next((count for count, depth in enumerate(depths, 1) if not depth), 0) if words.endswith(")") else 0
    name, source = text(words[: len(words) - closing].strip()), text(words[len(words) - closing :])
    is_one_line = metrics.width(name, LARGE, bold=True) + metrics.width(f" {source}", LARGE) <= room
    parts = [name and f"<b>{metrics.wrap(name, room, LARGE, 4, bold=True)}</b>", metrics.wrap(source, room, LARGE)]
    return (" " if is_one_line else "<br>").join(filter(None, parts))


def _footer(note: str, caveat: str, room: float) -> tuple[list[Annotation], float]:
    """Its parts from the bottom up, and its height."""
    parts, reached = [], 0.0
    for words, colour, x, side in ((caveat[:1].upper() + caveat[1:], VERMILION, 1, "right"), (note, SLATE, 0, "left")):
        if words:
            lines = metrics.wrap(text(words), room, SMALL, 12)
            look = {"font": {"size": SMALL, "color": colour}, "align": side, "borderpad": 0, "borderwidth": 0}
            parts.append(label("", x, 0, side, "bottom", yshift=reached, **look) | {"text": lines})
            reached += metrics.height(lines, SMALL) + 2
    return parts, reached + 1 if parts else 0


def _arranged(shelves: list[list[Block]], room: float, stretch: float) -> tuple[list[Placed], float]:
    """As many blocks abreast as on screen, or as fit. Returns them with their whole height."""
    blocks = [block for shelf in shelves for block in shelf]
    abreast = min(max(map(len, shelves)), max(int((room + BETWEEN_BLOCKS) // (NARROWEST_BLOCK + BETWEEN_BLOCKS)), 1))
    each = (room + BETWEEN_BLOCKS) / abreast - BETWEEN_BLOCKS
    frames = [framed(block, each, stretch) for block in blocks]
    if len(blocks) > 1:
        insets = [frame.insets for frame in frames]
        frames = [framed(b, each, stretch, _lined_up(own, insets)) for b, own in zip(blocks, insets, strict=True)]
    placed, top = [], 0.0
    for first in range(0, len(frames), abreast):
        row = frames[first : first + abreast]
        placed += [Placed(frame, column * (each + BETWEEN_BLOCKS), top) for column, frame in enumerate(row)]
        top += max(frame.height for frame in row) + BETWEEN_BLOCKS / 2
    return placed, top - BETWEEN_BLOCKS / 2


def _lined_up(own: Insets, everyone: list[Insets]) -> Insets:
    sides = zip(own, zip(*everyone, strict=True), strict=True)
    return Insets(*(max(other for other in others if other - mine < _FAR_APART) for mine, others in sides))


def _fitted(shelves: list[list[Block]], room: float, height: float) -> tuple[list[Placed], float]:
    """The tallest arrangement within `height`, by bisection."""
    low, high = LEAST_STRETCH, 40.0
    best = _arranged(shelves, room, low)
    while high / low > 1.004 and best[1] < height - 1:
        middle = math.sqrt(low * high)
        if (trial := _arranged(shelves, room, middle))[1] <= height:
            low, best = middle, trial
        else:
            high = middle
    return best


def _with_blocks(figure: Figure, blocks: list[Placed], width: int, height: int, top: int) -> dict[str, Any]:
    """The layout, with margins around the key and the facets, and each axis at its share of what is left."""
    spans = {name: block.span(name) for block in blocks for name in block.frame.spans}
    x_ends, y_ends = ([end for name in spans if name[0] == side for end in spans[name]] for side in "xy")
    left, right, bottom = min(x_ends), max(x_ends), max(y_ends)

    def across(pixels: float) -> float:
        return (pixels - left) / (right - left)

    def up(pixels: float) -> float:
        return (bottom - pixels) / (bottom - top)

    layout = {name: value for name, value in figure["layout"].items() if "axis" not in name and name != "legend"}
    margin = {"l": left, "r": width - right, "t": top, "b": height - bottom, "autoexpand": False}
    layout |= {"width": width, "height": height, "margin": margin, "annotations": []}
    layout |= {"font": {"size": USUAL}, "uniformtext": {"minsize": SMALL, "mode": "hide"}}
    for block in blocks:
        layout["annotations"] += block.frame.annotations
        for name, axis in block.frame.axes.items():
            shares = {"domain": sorted(map(across if name[0] == "x" else up, spans[name]))} if name in spans else {}
            layout[axis_key(name)] = axis | shares
        for index, changes in block.frame.traces.items():
            figure["data"][index] |= changes
        for index, (bar, edge) in block.frame.colour_bars.items():
            trace = figure["data"][index]
            owner = trace if trace["type"] == "heatmap" else trace["marker"]
            owner["colorbar"] = bar | {"x": across(block.left + edge), "y": up(spans[trace.get("yaxis", "y")][0])}
    return layout


def _finer_line(item: dict[str, Any]) -> dict[str, Any]:
    line = item.get("line", {})
    if "width" not in line:
        return dict(item)
    dashes = {"dash": "4px,3px"} if line.get("dash") == "dash" and item["type"] != "scattergl" else {}
    return item | {"line": line | {"width": MARK_SCALE * line["width"]} | dashes}


def _finer(trace: Trace) -> Trace:
    finer = _finer_line(trace)
    if "marker" in trace:
        size = trace["marker"].get("size")
        finer["marker"] = trace["marker"] | ({"size": MARK_SCALE * size} if isinstance(size, int | float) else {})
    if "textfont" in trace:
        finer["textfont"] = trace["textfont"] | {"size": USUAL}
    return finer
