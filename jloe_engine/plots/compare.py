"""Two libraries, or two arms."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.plots import marks
from jloe_engine.plots.facets import combined
from jloe_engine.plots.theme import (
    BLUE,
    GREEN,
    PURPLE,
    SKY,
    Figure,
    axis,
    figure,
    label,
    labelled,
    room_for,
    short,
)

_OWNERS = {"Shared": BLUE, "Other's own": GREEN}


def overlaps(table: pd.DataFrame, first: str, second: str) -> Figure:
    parts = {
        table.columns[0]: (f"{short(first, 26)} only", SKY),
        "in_both": ("Both", BLUE),
        table.columns[2]: (f"{short(second, 26)} only", PURPLE),
    }
    places, names = np.arange(len(table)), [name.capitalize() for name in table.index]
    inside = {
        "orientation": "h",
        "texttemplate": "%{x:,}",
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
    }
    traces = [
        marks.bars(table[column], places, colour, name, "%{x:,} genes", **inside)
        for column, (name, colour) in parts.items()
    ]
    indices = [
        label("Jaccard –" if np.isnan(index) else f"Jaccard {index:.2f}", 1, place, "left", "middle", yref="y")
        for place, index in enumerate(table["jaccard"])
    ]
    margin = {"l": room_for(names), "r": 76, "t": 46}
    layout = {"barmode": "stack", "annotations": indices, "margin": margin, "legend": {"traceorder": "normal"}}
    return figure(traces, axis("Genes"), labelled(names, down=True), 320, **layout)


def cross_scores(judges: Sequence[tuple[str, str, Mapping[str, Floats]]]) -> Figure:
    """For each dataset: its name, its unit, and its scores of the shared always-essentials and of the other's own."""
    parts = []
    for _, unit, groups in judges:
        traces, ticks = [], []
        for place, (scores, (title, colour)) in enumerate(zip(groups.values(), _OWNERS.items(), strict=True)):
            traces += marks.violins([place], [scores], colour)
            ticks.append(f"{title} ({len(scores):,})")
        x = labelled(ticks, tickangle=0, tickfont={"size": 10}) | axis("Always-essentials")
        parts.append(figure(traces, x, axis(f"Mean {unit}"), 300, note=marks.VIOLINS, margin={"t": 6}))
    return combined(parts, [f"In {short(name, 28)}" for name, _, _ in judges])
