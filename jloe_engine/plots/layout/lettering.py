"""The text in and around a block's facets, other than that of its axes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jloe_engine.arrays import Floats
from jloe_engine.plots import names, ring
from jloe_engine.plots.layout import metrics, ticks
from jloe_engine.plots.layout.blocks import Annotation, Block, axis_of
from jloe_engine.plots.layout.metrics import SMALL, USUAL
from jloe_engine.plots.layout.scales import Scale, axes_of
from jloe_engine.plots.layout.ticks import GAP
from jloe_engine.plots.theme import Trace

Lengths = Mapping[str, float]  # of each axis

COLOUR_BAR = 8
_BEFORE_ANCHOR = {"left": 0, "bottom": 0, "right": 1, "top": 1}


def role(one: Annotation) -> str:
    if one.get("name") in (names.POINT_NAME, ring.RING_NAME):
        return str(one["name"])
    if one["yref"].endswith("domain") and one["y"] >= 1 and one.get("yanchor") == "bottom":
        return "above"
    if one["xref"].endswith("domain") and one["x"] >= 1 and one.get("xanchor") == "left":
        return "beside"
    return "inside"


def with_role(block: Block, wanted: str) -> list[Annotation]:
    return [one for one in block.annotations if role(one) == wanted]


def _set(one: Annotation, size: float, room: float, **more: Any) -> Annotation:
    look = {"font": one.get("font", {}) | {"size": size}, "borderpad": 0, "borderwidth": 0}
    align = one.get("xanchor") if one.get("xanchor") in ("left", "right") else "center"
    return one | look | {"text": metrics.wrap(one["text"], room, size), "align": align} | more


def size_of(one: Annotation) -> tuple[float, float]:
    level = metrics.width(one["text"], one["font"]["size"]), metrics.height(one["text"], one["font"]["size"])
    return level[::-1] if abs(one.get("textangle", 0)) == 90 else level


def _box(block: Block, one: Annotation, lengths: Lengths) -> Floats:
    """In pixels from the bottom left corner of its facet."""
    corner = []
    for side, size in zip("xy", size_of(one), strict=True):
        name = axis_of(one, side)
        share = one[side] if one[f"{side}ref"] != name else block.scales[name].share_of_range(one[side])
        anchor = _BEFORE_ANCHOR.get(one.get(f"{side}anchor", ""), 0.5)
        corner.append(share * lengths[name] + one.get(f"{side}shift", 0) - anchor * size)
    return np.concatenate([corner, np.add(corner, size_of(one))])


def _collisions(block: Block, labels: list[Annotation], lengths: Lengths) -> np.ndarray:
    """For each label, which earlier ones it meets."""
    boxes = np.reshape([_box(block, one, lengths) for one in labels], (-1, 4))
    return np.tril(names.overlaps(boxes, boxes + np.array([-1, 0, 1, 0])), -1)


def _by_facet(labels: list[Annotation]) -> dict[tuple[str, str], list[Annotation]]:
    facets: dict[tuple[str, str], list[Annotation]] = {}
    for one in labels:
        facets.setdefault((axis_of(one, "x"), axis_of(one, "y")), []).append(one)
    return facets


def above(block: Block, lengths: Lengths, clear: Lengths) -> list[Annotation]:
    """Labels over single marks, and over them the facets' headings. `clear` is what each row keeps free above it."""
    labels = []
    for (x, y), group in _by_facet(with_role(block, "above")).items():
        lift = clear[y] + 2
        over_marks = [one for one in group if one["xref"] == x]
        steps = np.diff(np.sort(block.scales[x].share_of_range([one["x"] for one in over_marks])))
        room = lengths[x] * steps.min(initial=1) - GAP
        if all(metrics.wraps_whole(one["text"], room, SMALL, 3) for one in over_marks):
            over_marks = [_set(one, SMALL if room < 70 else USUAL, room, y=1, yshift=lift) for one in over_marks]
            labels += over_marks
            lift += max((size_of(one)[1] + 2 for one in over_marks), default=0)
        headings = [one for one in group if one["xref"] != x]
        labels += [_set(one, USUAL, lengths[x] / len(headings), y=1, yshift=lift, xshift=0) for one in headings]
    return labels


def beside(block: Block, room: float) -> list[Annotation]:
    """`room` is for level labels."""
    return [
        _set(one, SMALL, ticks.LONGEST_TURNED if one.get("textangle") else room, x=1, xshift=GAP)
        for one in with_role(block, "beside")
    ]


def apart(block: Block, labels: list[Annotation], lengths: Lengths) -> list[Annotation]:
    """Without the labels that meet an earlier one."""
    return [
        one
        for group in _by_facet(labels).values()
        for one, met in zip(group, _collisions(block, group, lengths), strict=True)
        if not met.any()
    ]


def inside(block: Block, lengths: Lengths) -> list[Annotation]:
    """Labels at fixed places shrink if they collide, and then go. Points' names find room among those that stay."""
    labels = []
    fixed, points = (_by_facet(with_role(block, wanted)) for wanted in ("inside", names.POINT_NAME))
    for x, y in {**fixed, **points}:
        for size in (USUAL, SMALL):
            group = [_within(block, _set(one, size, lengths[x]), lengths) for one in fixed.get((x, y), ())]
            if not _collisions(block, group, lengths).any():
                break
        else:
            # A heatmap with some of its numbers would mislead.
            is_cells = any(trace["type"] == "heatmap" for trace in block.traces.values())
            group = [] if is_cells else apart(block, group, lengths)
        taken = [_box(block, one, lengths) for one in group]
        labels += group + names.placed(block.figure, points.get((x, y), []), (lengths[x], lengths[y]), SMALL, taken)
    return labels


def _within(block: Block, one: Annotation, lengths: Lengths) -> Annotation:
    box = _box(block, one, lengths)
    shifts = {
        f"{side}shift": float(one.get(f"{side}shift", 0) + max(-low, 0) - max(high - lengths[axis_of(one, side)], 0))
        for side, low, high in zip("xy", box[:2], box[2:], strict=True)
    }
    return one | shifts


def bar_ends(block: Block, trace: Trace, lengths: Lengths) -> tuple[Trace, float]:
    """How the numbers at the ends of bars are set, and the room that they take beyond the longest bar."""
    is_level = trace.get("orientation") == "h"
    across = axes_of(trace)[is_level]
    steps = np.diff(np.sort(block.scales[across].share(trace[across[0]])))
    step = lengths[across] * steps.min(initial=1)
    words = trace["text"] if "text" in trace else [f"{size:,.6g}" for size in trace["x" if is_level else "y"]]
    widest, tall = max((metrics.width(str(word), SMALL) for word in words), default=0), ticks.LEAST_PITCH
    look = {"textfont": {"size": SMALL}, "constraintext": "none", "cliponaxis": False, "textangle": 0}
    if not is_level and widest + 1 <= step:
        return look, tall + GAP
    if step < tall:
        return {"textposition": "none"}, 0
    return look | {"textangle": 0 if is_level else -90}, widest + GAP


def colour_bar(trace: Trace, length: float) -> tuple[dict[str, Any], float] | None:
    """A trace's scale of colours, if it shows one, and the width that this takes."""
    owner = trace if trace["type"] == "heatmap" else trace.get("marker", {})
    if not owner.get("showscale", "colorbar" in owner):
        return None
    bar, values = owner.get("colorbar", {}), np.asarray(owner.get("z", owner.get("color")), dtype=float)
    low, high = (
        owner.get(f"z{end}", owner.get(f"c{end}", f(values))) for end, f in (("min", np.nanmin), ("max", np.nanmax))
    )
    marks = ticks.numbers(bar, Scale(low, high if high > low else low + 1), "y", length)
    title = metrics.wrap(bar.get("title", {}).get("text", ""), length, USUAL)
    look = {
        "title": {"text": title, "side": "right", "font": {"size": USUAL}},
        "thickness": COLOUR_BAR,
        "outlinewidth": 0,
    }
    place = {"xanchor": "left", "yanchor": "top", "xpad": 0, "ypad": 0, "lenmode": "pixels", "len": length}
    width = COLOUR_BAR + marks.depth + (metrics.height(title, USUAL) + 4 * GAP if title else 0)
    return bar | marks.settings | look | place, width
