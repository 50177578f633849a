"""The most enriched gene sets."""

import numpy as np
import pandas as pd

from jloe_engine.plots import marks
from jloe_engine.plots.theme import (
    BLUE,
    LONGEST_LABEL,
    ORANGE,
    Figure,
    axis,
    figure,
    labelled,
    room_for,
    rule,
    texts,
    wrapped,
)
from jloe_engine.studies.thresholds import SIGNIFICANT

SHOWN = 12


def top_sets(table: pd.DataFrame) -> Figure:
    """With the columns of `enrichment_gain`, each set has a bar without the rescued genes and one with them."""
    top = table.iloc[:SHOWN]
    names, places = top.index.tolist(), np.arange(len(top))
    series = [("", "", BLUE)]
    if "minus_log10_q_before" in top:
        series = [("_before", "Always-essentials", BLUE), ("", "With the rescued genes", ORANGE)]
    traces = [
        marks.bars(
            top[f"minus_log10_q{suffix}"],
            places,
            colour,
            name,
            "%{hovertext}<br>%{customdata} genes, −log10 q = %{x:.1f}",
            orientation="h",
            hovertext=texts(names),
            customdata=top[f"genes_in_list{suffix}"],
        )
        for suffix, name, colour in series
    ]
    x, line = axis("−log10 q", rangemode="tozero"), rule("x", -np.log10(SIGNIFICANT), name=f"q = {SIGNIFICANT:g}")
    layout = {"margin": {"l": room_for(names)}, "shapes": [line], "legend": {"x": 1, "xanchor": "right"}}
    y = labelled(names, down=True, ticktext=[wrapped(name, LONGEST_LABEL) for name in names])
    return figure(traces, x, y, 440, **layout)
