"""Subunits by screens."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.arrays import Ints
from jloe_engine.callers.calls import VERDICTS
from jloe_engine.plots import marks
from jloe_engine.plots.theme import (
    BLUE,
    ORANGE,
    VERDICT_COLOURS,
    WHITE,
    Figure,
    Trace,
    axis,
    by_column,
    by_point,
    figure,
    label,
    labelled,
    on_click,
    room_for,
    rule,
    short,
    texts,
)
from jloe_engine.studies.quality import PAPER_MINIMUM

ROW_PIXELS, MOST_NAMED_SCREENS, MOST_RULED_SCREENS = 13, 40, 100
_STEPS = [
    [(step + edge) / len(VERDICTS), VERDICT_COLOURS[verdict]]
    for step, verdict in enumerate(VERDICTS)
    for edge in (0, 1)
]


def call_heatmaps(
    subunits: Sequence[str],
    panels: Mapping[str, tuple[Sequence[str], Ints]],
    complexes: Mapping[str, int],
    screens_clicked: Sequence[str],
) -> Figure:
    """`panels` are, by title, screens' labels and verdicts. `complexes` are, by name, the rows at which they begin.

    A click in the first facet marks one of `screens_clicked`.
    """
    traces: list[Trace] = []
    layout: dict[str, Any] = {}
    titles, bottom, share = [], 34, 1 / len(panels)
    for index, (title, (screens, verdicts)) in enumerate(panels.items()):
        number, gap = str(index + 1) * bool(index), int(len(screens) <= MOST_RULED_SCREENS)
        traces.append(
            {
                **{"type": "heatmap", "z": verdicts, "x0": 0, "dx": 1, "y0": 0, "dy": 1, "xaxis": f"x{number}"},
                **{"colorscale": _STEPS, "zmin": -0.5, "zmax": len(VERDICTS) - 0.5, "showscale": False},
                **{"xgap": gap, "ygap": 1, "text": np.array(VERDICTS, dtype=object)[verdicts]},
                "hovertemplate": "%{y} in %{x}: %{text}<extra></extra>",
                "meta": on_click(
                    "gene", gene=by_point(subunits), screen=by_column([""] * len(screens) if index else screens_clicked)
                ),
            }
        )
        named = len(screens) <= MOST_NAMED_SCREENS
        domain = [index * share + 0.012 * bool(index), (index + 1) * share - 0.012 * (index + 1 < len(panels))]
        columns = labelled(screens, domain=domain, showline=False, showticklabels=named, tickangle=-90)
        columns |= {"tickfont": {"size": 9}} | axis(
            "" if named else f"{len(screens):,} screens (point at a cell for its name)"
        )
        layout[f"xaxis{number}"] = columns
        bottom = max(bottom, round(0.85 * room_for(screens)) * named)
        titles.append(label(short(title, 60), domain[0], 1, "left", "bottom", font={"size": 12}))
    for verdict in reversed(VERDICTS):
        key = marks.verdict_marker(verdict) | {"symbol": "square"}
        traces.append(marks.points([np.nan], [np.nan], key["color"], verdict.capitalize(), size=11, marker=key))
    stroke = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": WHITE, "width": 4}}
    height = max(ROW_PIXELS * len(subunits), min(22 * len(subunits), 260))
    return figure(
        traces,
        {},
        labelled(subunits, down=True, showline=False, tickfont={"size": 10}),
        height + bottom + 50,
        margin={"l": room_for(subunits), "b": bottom, "t": 50},
        legend={"y": 1 + 22 / height},
        annotations=titles,
        shapes=[stroke | {"y0": row - 0.5, "y1": row - 0.5} for row in complexes.values() if row],
        **layout,
    )


def misses_by_quality(table: pd.DataFrame) -> Figure:
    """`table` has each screen's `f_measure`, `missed` and, where the caller rescues, what is missed even so."""
    looks = dict(
        zip(table.columns[1:], (("Not a hit", BLUE, "circle"), ("Nor rescued", ORANGE, "diamond")), strict=False)
    )
    hover, names = "%{text}<br>F %{x:.3f}, %{y} missed", texts(table.index)
    traces = [
        marks.points(
            table["f_measure"], table[column], colour, name, hover, text=names, opacity=0.8, marker={"symbol": symbol}
        )
        for column, (name, colour, symbol) in looks.items()
    ]
    most = max(int(table["missed"].max()), 3)
    y = axis("Subunits missed", range=[-0.05 * most, 1.08 * most], **({"dtick": 1} if most < 8 else {}))
    lines = [rule("x", PAPER_MINIMUM)] * bool(table["f_measure"].min() < PAPER_MINIMUM < table["f_measure"].max())
    return figure(traces, axis("Screen quality (F-measure)"), y, 400, shapes=lines)
