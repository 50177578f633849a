"""Figures across tissues."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats
from jloe_engine.plots import marks
from jloe_engine.plots.ring import RING_NAME, around
from jloe_engine.plots.theme import (
    BLUE,
    GREY,
    INK,
    PALE,
    SKY,
    WHITE,
    Figure,
    Trace,
    axis,
    by_point,
    figure,
    label,
    labelled,
    on_click,
    room_for,
    rule,
    short,
    text,
    texts,
    tissue_title,
)

ROW_PIXELS, DAISY_PIXELS, MOST_NUMBERED_PETALS = 15, 470, 10
_PETAL = "#e3f1fb"


def _by_tissue(trace: dict[str, Any], names: Sequence[str], x: dict[str, Any], **layout: Any) -> Figure:
    """A row for each tissue; a click opens its fit."""
    titles = [tissue_title(name) for name in names]
    clickable = trace | {"meta": on_click("fit", tissue=by_point(names))}
    height = max(ROW_PIXELS * len(names), 120) + 56
    margin = {"l": room_for(titles), "t": 12}
    return figure([clickable], x, labelled(titles, down=True), height, margin=margin, **layout)


def screens_by_tissue(sizes: pd.Series, minimum: int) -> Figure:
    colours = np.where(sizes.to_numpy() >= minimum, BLUE, PALE)
    trace = marks.bars(sizes, np.arange(len(sizes)), colours, hover="%{y}: %{x} screens", orientation="h")
    return _by_tissue(
        trace, sizes.index.tolist(), axis("Screens"), shapes=[rule("x", minimum, name=f"Enough to compare ({minimum})")]
    )


def miss_rates(fits: pd.DataFrame) -> Figure:
    best, low, high = (100 * fits[f"miss_rate{end}"].to_numpy(dtype=float) for end in ("", "_low", "_high"))
    whiskers = marks.spread(high - best) | {"arrayminus": best - low}
    trace = marks.points(best, np.arange(len(fits)), BLUE, hover="%{y}: %{x:.0f}%", size=8, error_x=whiskers)
    mean = [rule("x", float(np.nanmean(best)), name="Mean of the tissues")] if np.isfinite(best).any() else []
    x = axis("Essential genes that one screen misses (%)", rangemode="tozero")
    return _by_tissue(
        trace, fits.index.tolist(), x, shapes=mean, note="Points are best fits, and whiskers span the good fits."
    )


def upset(names: Sequence[str], patterns: Bools, sizes: Sequence[int], parts: Sequence[str]) -> Figure:
    """`patterns` are intersections by sets. A click on a bar sets the option `part` to its entry in `parts`."""
    places, (columns, rows) = np.arange(len(sizes)), np.nonzero(patterns)
    click: Trace = {"meta": on_click(part=by_point(parts))}
    counts: Trace = {"text": [f"{size:,}" for size in sizes], "textposition": "outside", "cliponaxis": False}
    spans = [
        (place, row) for place, pattern in enumerate(patterns) for row in (*np.flatnonzero(pattern)[[0, -1]], np.nan)
    ]
    absent, links = np.nonzero(~patterns), np.array(spans).reshape(-1, 2)
    below: Trace = {"yaxis": "y2"}
    traces = [
        marks.bars(
            places, sizes, BLUE, hover="%{y:,} genes. Click to list them.", constraintext="none", **counts, **click
        ),
        marks.points(absent[0], absent[1], PALE, size=7, **below),
        marks.line(links[:, 0], links[:, 1], INK, line={"width": 1.2}, **below),
        marks.points(columns, rows, INK, size=7, **below),
    ]
    matrix, bars = max(ROW_PIXELS * len(names), 22 * min(len(names), 4)), 170
    split = matrix / (matrix + bars)
    return figure(
        traces,
        labelled([""] * len(sizes), visible=False, range=[-0.6 - len(sizes) / 50, len(sizes) - 0.4]),
        axis("Genes", domain=[split + 0.02, 1], rangemode="tozero"),
        matrix + bars + 30,
        note="Each bar counts the genes in exactly the sets with a dark dot. The largest are shown.",
        yaxis2=labelled(names, down=True, domain=[0, split], showline=False, tickfont={"size": 10}),
        margin={"l": max(room_for(names), 60), "t": 20, "b": 10},
        hovermode="x",
    )


def daisy(context: pd.Series, common: int, parts: Sequence[str]) -> Figure:
    """A petal for each tissue, with its context essentials, around the common ones."""
    angles = np.pi / 2 - 2 * np.pi * (np.arange(len(context)) + 0.5) / len(context)
    turn = np.linspace(0, 2 * np.pi, 41)
    petal = 0.55 + 0.45 * np.cos(turn) + 1j * min(0.28, 2.1 / len(context)) * np.sin(turn)
    outlines = np.hstack([petal * np.exp(1j * angles[:, None]), np.full((len(angles), 1), np.nan)]).ravel()
    outlines[np.isnan(outlines)] = complex(np.nan, np.nan)
    disc, tips = 0.4 * np.exp(1j * turn), np.exp(1j * angles)
    titles, counts = [tissue_title(name) for name in context.index], [f"{count:,}" for count in context]
    is_roomy = len(context) <= MOST_NUMBERED_PETALS
    petals: Trace = {"mode": "text" if is_roomy else "markers", "text": counts, "hovertext": texts(titles)}
    petals["meta"] = on_click(part=by_point(parts))
    centre: Trace = {"mode": "text", "text": [f"<b>{common:,}</b><br>common"], "textfont": {"color": WHITE, "size": 13}}
    traces = [
        marks.line(
            outlines.real.round(3), outlines.imag.round(3), SKY, fill="toself", fillcolor=_PETAL, line={"width": 1}
        ),
        marks.line(disc.real, disc.imag, BLUE, fill="toself", fillcolor=BLUE),
        marks.points(
            0.72 * tips.real,
            0.72 * tips.imag,
            _PETAL,
            hover="%{hovertext}: %{text} context essentials",
            size=2,
            **petals,
        ),
        marks.points([0], [0], WHITE, hover="Click to list them.", meta=on_click(part=by_point(["common"])), **centre),
    ]
    words = titles if is_roomy else [f"{title} ({count})" for title, count in zip(titles, counts, strict=True)]
    labels = [
        label(text, tip.real, tip.imag, "center", "middle", xref="x", yref="y", name=RING_NAME)
        for text, tip in zip(words, tips.tolist(), strict=True)
    ]
    labels, radius, height = around(labels, DAISY_PIXELS, 10)
    x, y = ({"visible": False, "range": [-side / 2 / radius, side / 2 / radius]} for side in (DAISY_PIXELS, height))
    note = "Every tissue needs the genes of the centre. Each petal counts its tissue's context essentials."
    margin = dict.fromkeys("lrtb", 4)
    return figure(traces, x, y | {"scaleanchor": "x"}, round(height) + 8, note=note, annotations=labels, margin=margin)


def expression_by_part(parts: Mapping[str, Floats]) -> Figure:
    """Horizontal boxes, since the parts have long names."""
    names = [f"{short(name, 36)} ({len(levels):,})" for name, levels in parts.items()]
    look = {"type": "box", "orientation": "h", "boxpoints": False, "showlegend": False, "hoverinfo": "x", "width": 0.6}
    traces = [
        look
        | {
            "x": levels.round(2),
            "y0": place,
            "name": text(names[place]),
            "line": {"color": GREY if place else BLUE, "width": 1.4},
        }
        for place, levels in enumerate(parts.values())
    ]
    x = axis("Mean expression, log2(TPM+1)", rangemode="tozero")
    return figure(traces, x, labelled(names, down=True), 260, note=marks.BOXES, margin={"l": room_for(names), "t": 12})
