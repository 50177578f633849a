"""The labels along an axis of known length: numbers are thinned, and names are wrapped, turned or dropped."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from jloe_engine.plots.layout import metrics
from jloe_engine.plots.layout.metrics import SMALL, USUAL
from jloe_engine.plots.layout.scales import Scale

Axis = dict[str, Any]

TICK, GAP = 3, 3
LEAST_PITCH = metrics.height("a line", SMALL)
LONGEST_TURNED = 100
# Numbers that only just fit would look crowded.
_LEAST_STEP = {"x": 34, "y": 24}
# How names of rows are set, best first: the size, and the most lines.
_ROW_STYLES = ((USUAL, 1), (SMALL, 1), (SMALL, 3), (SMALL, 2))


@dataclass(frozen=True)
class Ticks:
    settings: Axis
    depth: float = 0  # how far they reach from the axis
    overhang: float = 0  # and beyond its far end
    dropped: int = 0  # names for which there was no room


def has_names(axis: Axis) -> bool:
    """Whether it was made by `theme.labelled`."""
    return "ticktext" in axis and axis.get("ticks") == ""


def pitch(axis: Axis, scale: Scale, length: float) -> float:
    """The least distance between two names."""
    steps = np.diff(np.sort(scale.share(axis["tickvals"])))
    return length * float(steps.min()) if len(steps) else length


def along(axis: Axis, scale: Scale, side: str, length: float, room: float = 0) -> Ticks:
    """`room` is the width that names of rows may take."""
    if not axis.get("visible", True):
        return Ticks({})
    if not axis.get("showticklabels", True):
        return Ticks({}, TICK)
    if not has_names(axis):
        return numbers(axis, scale, side, length)
    step = pitch(axis, scale, length)
    return _column_names(axis["ticktext"], step) if side == "x" else _row_names(axis["ticktext"], step, room)


def numbers(axis: Axis, scale: Scale, side: str, length: float) -> Ticks:
    settings: Axis = {"tickfont": {"size": USUAL}, "tickangle": 0, "ticklen": TICK}
    if "tickvals" in axis or scale.is_log:
        values = list(axis["tickvals"] if "tickvals" in axis else _log_values(scale))
        words = list(axis.get("ticktext", [_written(value, axis) for value in values]))
        values, words = _thinned(values, words, scale, side, length)
        settings |= {"tickmode": "array", "tickvals": values, "ticktext": words}
    else:
        step, values = _round_values(axis, scale, side, length)
        settings |= {"tickmode": "linear", "tick0": 0, "dtick": step, "tickformat": _form(axis, step)}
        words = [_written(value, axis | settings) for value in values]
    ends = [length * (scale.share(v) - 1) + _extent(w, side) / 2 for v, w in zip(values, words, strict=True)]
    depth = max((_extent(word, "y" if side == "x" else "x") for word in words), default=0)
    return Ticks(settings, TICK + GAP + depth, max([0, *map(float, ends)]))


def _extent(word: str, side: str) -> float:
    return metrics.width(word, USUAL) if side == "x" else metrics.height(word, USUAL)


def _form(axis: Axis, step: float) -> str:
    """Every number of an axis has as many decimals as its step."""
    return str(axis.get("tickformat", f",.{max(-math.floor(math.log10(step)), 0)}f"))


def _written(value: float, axis: Axis) -> str:
    form = axis.get("tickformat", "")
    number = format(value, form) if form[-1:] in ("%", "f") and "~" not in form else f"{value:,.12g}"
    return f"{axis.get('tickprefix', '')}{number.replace('-', '−')}{axis.get('ticksuffix', '')}"


def _round_values(axis: Axis, scale: Scale, side: str, length: float) -> tuple[float, list[float]]:
    """The smallest step of 1, 2 or 5 at which the labels stand clear, and its multiples on the axis."""
    low, high = sorted((scale.start, scale.end))
    asked = axis.get("dtick", 1 if scale.is_whole else 0)
    # An axis that asks for its step counts something, and each count may have its label.
    least = max(asked, (high - low) / length * (16 if "dtick" in axis else _LEAST_STEP[side]))
    power = math.floor(math.log10(least))
    for step in (round(digit * 10.0**power, 12) for digit in (1, 2, 5, 10, 20, 50, 100)):
        values = [round(step * n, 12) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        words = (_written(value, axis | {"tickformat": _form(axis, step)}) for value in values)
        longest = max((_extent(word, side) for word in words), default=0)
        is_clear = step / (high - low) * length >= longest + 6
        if is_clear and step >= asked and (step >= least or len(values) <= 3):
            break
    return step, values


def _log_values(scale: Scale) -> list[float]:
    low, high = sorted((scale.start, scale.end))
    digits = (1,) if high - low > 2.5 else (1, 2, 5) if high - low > 0.8 else range(1, 10)
    return [digit * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for digit in digits]


def _thinned(
    values: list[float], words: list[str], scale: Scale, side: str, length: float
) -> tuple[list[float], list[str]]:
    shown = sorted(zip((length * scale.share(values)).tolist(), values, words, strict=True))
    kept, reached = [], -math.inf
    for place, value, word in shown:
        half = _extent(word, side) / 2
        if -0.5 <= place <= length + 0.5 and place - half >= reached:
            kept.append((float(value), word))
            reached = place + half + 4
    return [value for value, _ in kept], [word for _, word in kept]


def _column_names(names: list[str], step: float) -> Ticks:
    for size in (USUAL, SMALL):
        if all(metrics.wraps_whole(name, step - GAP, size, 3) for name in names):
            level = [metrics.wrap(name, step - GAP, size) for name in names]
            return _named(level, size, max((metrics.height(name, size) for name in level), default=0))
    if step < LEAST_PITCH:
        return _dropped(names)
    lines = 2 if step >= metrics.height("two<br>lines", SMALL) + GAP else 1
    turned = _wrapped(names, LONGEST_TURNED, SMALL, lines)
    return _named(turned, SMALL, max(metrics.width(name, SMALL) for name in turned), -90)


def _row_styles(names: list[str], room: float) -> list[tuple[list[str], float]]:
    """The ways to set the names, best first. Names are cut only where several lines can't hold them."""
    styles = [(size, lines) for size, lines in _ROW_STYLES if lines > 1 or _widest(names, size) <= room]
    return [(_wrapped(names, room, size, lines), size) for size, lines in (*styles, (SMALL, 1))]


def _wrapped(names: list[str], room: float, size: float, lines: int) -> list[str]:
    return metrics.told_apart(names, lambda name: metrics.wrap(name, room, size, lines))


def _widest(names: list[str], size: float) -> float:
    return max((metrics.width(name.replace("<br>", " "), size) for name in names), default=0)


def _needed_pitch(names: list[str], size: float) -> float:
    """Plotly centres a name on its row. Wrapped names need a little more, to be told from their neighbours."""
    heights = [metrics.height(name, size) + (2 if "<br>" in name else 0) for name in names]
    return max(((one + other) / 2 for one, other in pairwise([*heights[:1], *heights, *heights[-1:]])), default=0)


def rows_length(axis: Axis, scale: Scale, room: float) -> float:
    """The length at which every row is named in full."""
    return _needed_pitch(*_row_styles(axis["ticktext"], room)[0]) / pitch(axis, scale, 1)


def _row_names(names: list[str], step: float, room: float) -> Ticks:
    for styled, size in _row_styles(names, room):
        if _needed_pitch(styled, size) <= step + 1e-6:
            return _named(styled, size, max((metrics.width(name, size) for name in styled), default=0))
    return _dropped(names)


def _named(names: list[str], size: float, depth: float, angle: int = 0) -> Ticks:
    settings = {"ticktext": names, "tickfont": {"size": size}, "tickangle": angle, "ticklabelstandoff": 2}
    return Ticks(settings | {"ticklabeloverflow": "allow"}, depth + GAP + 2)


def _dropped(names: list[str]) -> Ticks:
    return Ticks({"showticklabels": False}, GAP, dropped=len(names))
