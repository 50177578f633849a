"""Subunits by screens."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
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
    heading,
    label,
    labelled,
    on_click,
    room_for,
    rule,
    short,
    texts,
)
from jloe_engine.studies.quality import PAPER_MINIMUM
from jloe_engine.words import counted

ROW_PIXELS, MOST_NAMED_SCREENS, MOST_RULED_SCREENS = 13, 40, 100
_STEPS = [
    [(step + edge) / len(VERDICTS), VERDICT_COLOURS[verdict]]
    for step, verdict in enumerate(VERDICTS)
    for edge in (0, 1)
]


def call_heatmaps(
    subunits: Sequence[str],
    facets: Mapping[str, tuple[Sequence[str], Ints]],
    complexes: Mapping[str, int],
    screens_clicked: Sequence[str],
) -> Figure:
    """`facets` are, by title, screens' labels and verdicts. `complexes` are, by name, the rows at which they begin.

    A click in the first facet marks one of `screens_clicked`.
    """
    traces: list[Trace] = []
    layout: dict[str, Any] = {}
    named: list[str] = []  # the screens whose names show
    titles, share = [], 1 / len(facets)
    for index, (title, (screens, verdicts)) in enumerate(facets.items()):
        number, clicked = (str(index + 1), [""] * len(screens)) if index else ("", screens_clicked)
        traces.append(
            {
                **{"type": "heatmap", "z": verdicts, "x0": 0, "dx": 1, "y0": 0, "dy": 1, "xaxis": f"x{number}"},
                **{"colorscale": _STEPS, "zmin": -0.5, "zmax": len(VERDICTS) - 0.5, "showscale": False},
                **{"xgap": int(len(screens) <= MOST_RULED_SCREENS), "ygap": 1},
                "text": np.array(VERDICTS, dtype=object)[verdicts],
                "hovertemplate": "%{y} in %{x}: %{text}<extra></extra>",
                "meta": on_click("gene", gene=by_point(subunits), screen=by_column(clicked)),
            }
        )
        is_named = len(screens) <= MOST_NAMED_SCREENS
        named += screens if is_named else []
        domain = [index * share + 0.012 * bool(index), (index + 1) * share - 0.012 * (index + 1 < len(facets))]
        columns = labelled(screens, domain=domain, showline=False, showticklabels=is_named, tickangle=-90)
        layout[f"xaxis{number}"] = columns | {"tickfont": {"size": 9}} | axis(counted(len(screens), "screen"))
        titles.append(heading(short(title, 60), number) | {"yref": "y domain"})
    for verdict in reversed(VERDICTS):
        if any((verdicts == VERDICTS.index(verdict)).any() for _, verdicts in facets.values()):
            key = marks.verdict_marker(verdict) | {"symbol": "square"}
            traces.append(marks.points([np.nan], [np.nan], key["color"], verdict.capitalize(), size=11, marker=key))
    stroke = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": WHITE, "width": 4}}
    height = max(ROW_PIXELS * len(subunits), min(22 * len(subunits), 260))
    bottom, names = round(0.85 * room_for(named)) + 26, _complex_names(complexes, len(subunits))
    return figure(
        traces,
        {},
        labelled(subunits, down=True, showline=False, tickfont={"size": 10}),
        height + bottom + 50,
        note=marks.poor_note(named),
        margin={"l": room_for(subunits), "b": bottom, "t": 50, "r": 22},
        legend={"y": 1 + 22 / height},
        annotations=[*titles, *names],
        shapes=[stroke | {"y0": row - 0.5, "y1": row - 0.5} for row in complexes.values() if row],
        **layout,
    )


def _complex_names(complexes: Mapping[str, int], rows: int) -> list[dict[str, Any]]:
    """Each beside its rows. A single complex is named by the figure's title."""
    spans = zip(complexes, pairwise([*complexes.values(), rows]), strict=True)
    return [
        label(name, 1, (first + end - 1) / 2, "left", "middle", yref="y", textangle=90)
        for name, (first, end) in spans
        if len(complexes) > 1
    ]


def misses_by_quality(table: pd.DataFrame) -> Figure:
    """`table` has each screen's `f_measure`, `missed` and, where the caller rescues, what is missed even so."""
    looks = dict(
        zip(table.columns[1:], (("Before rescue", BLUE, "circle"), ("After rescue", ORANGE, "diamond")), strict=False)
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
    is_crossed = table["f_measure"].min() < PAPER_MINIMUM < table["f_measure"].max()
    lines = [rule("x", PAPER_MINIMUM, name=f"F = {PAPER_MINIMUM}")] if is_crossed else []
    return figure(traces, axis("Screen quality (F-measure)"), y, 400, note="A point for each screen.", shapes=lines)
