"""The quality of screens, and of the steps from read counts to Bayes factors."""

from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.plots import marks
from jloe_engine.plots.theme import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    Figure,
    Trace,
    axis,
    figure,
    label,
    labelled,
    room_for,
    rule,
    texts,
)


def _screens(table: pd.DataFrame, x: np.ndarray, y: str, minimum: float) -> list[Trace]:
    good = table["f_measure"].to_numpy() >= minimum
    looks = ((good, BLUE, f"F of {minimum:g} or more"), (~good, VERMILION, f"F under {minimum:g}"))
    return [
        marks.points(
            x[rows],
            table[y].to_numpy()[rows],
            colour,
            name,
            "%{text}<br>F %{customdata:.3f}",
            8 if len(table) < 100 else 5,
            text=texts(table.index[rows]),
            customdata=table["f_measure"].to_numpy()[rows],
        )
        for rows, colour, name in looks
    ]


def _share_axis(title: str, lowest: float) -> dict[str, Any]:
    """Up to 1, so that small differences look small."""
    span = max(1 - lowest, 0.1)
    return axis(title, range=[1 - 1.1 * span, 1 + 0.05 * span])


def ranked_quality(table: pd.DataFrame, minimum: float) -> Figure:
    ranked = table.sort_values("f_measure", ascending=False)
    traces = _screens(ranked, np.arange(1, len(table) + 1), "f_measure", minimum)
    x = axis("Screens, best first", **({"dtick": 1} if len(table) < 12 else {}))
    return figure(
        traces,
        x,
        _share_axis("F-measure", min(table["f_measure"].min(), minimum)),
        shapes=[rule("y", minimum, name=f"F = {minimum:g}")],
        showlegend=True,
    )


def precision_and_recall(table: pd.DataFrame, minimum: float) -> Figure:
    traces = _screens(table, table["recall"].to_numpy(), "precision", minimum)
    x = _share_axis("Recall of reference essentials", table["recall"].min())
    return figure(traces, x, _share_axis("Precision", table["precision"].min()), showlegend=True)


def replicate_agreement(correlations: pd.DataFrame) -> Figure:
    names, values = correlations.index.tolist(), correlations.to_numpy(dtype=float)
    cells = {"type": "heatmap", "z": values.round(3), "x0": 0, "dx": 1, "y0": 0, "dy": 1, "xgap": 2, "ygap": 2}
    scale = {"colorscale": [[0, "#ffffff"], [1, "#8cc2e8"]], "zmin": 0, "zmax": 1, "showscale": False}
    is_numbered, note = len(names) <= 10, "Pearson's r of the genes' fold changes, from 0 (white) to 1 (blue)."
    numbers = [
        label(f"{values[cell]:.2f}", cell[1], cell[0], "center", "middle", xref="x", yref="y")
        for cell in np.ndindex(values.shape)
        if is_numbered
    ]
    traces = [cells | scale | {"hovertemplate": "%{x} and %{y}: r = %{z}<extra></extra>"}]
    x, y = labelled(names, showline=False, automargin=True), labelled(names, down=True, showline=False)
    return figure(traces, x, y, margin={"l": room_for(names), "t": 12}, note=note, annotations=numbers)


def reference_densities(table: pd.DataFrame) -> Figure:
    changes, ratio = table.index.to_numpy(), table["log2_ratio"].to_numpy(dtype=float)
    right = {"yaxis": "y2"}
    traces = [
        marks.line(changes, table["essential_density"], BLUE, "Essentials", fill="tozeroy"),
        marks.line(changes, table["non_essential_density"], GREY, "Non-essentials", fill="tozeroy"),
        marks.line(changes, ratio, INK, "Log2 ratio", "%{y:.2f} at %{x}", "dot", **right),
        marks.line(changes, np.where(np.isnan(ratio), np.nan, table["fitted_line"]), VERMILION, "Fitted line", **right),
    ]
    second = axis("Log2 ratio of the densities", overlaying="y", side="right", tickmode="auto")
    y = axis("Density", rangemode="tozero")
    return figure(traces, axis("Log2 fold change of a guide"), y, yaxis2=second, margin={"r": 50})


def precision_recall_curve(table: pd.DataFrame) -> Figure:
    trace = marks.line(table["recall"], table["precision"], BLUE, hover="BF %{customdata:.1f}", customdata=table.index)
    return figure([trace], axis("Recall", range=[0, 1.02]), axis("Precision", range=[0, 1.02]), margin={"t": 12})


def chromosome(genes: pd.DataFrame) -> Figure:
    """One chromosome's genes, before the correction and after it."""
    megabases, names = genes["start"].to_numpy() / 1e6, texts(genes.index)
    traces = [
        marks.points(megabases, genes[column], colour, name, "%{text}: %{y:.2f}", 3, text=names, yaxis=facet)
        for column, colour, name, facet in (("logFC", GREY, "Before", "y2"), ("corrected_logFC", BLUE, "After", "y"))
    ]
    y = axis("Log2 fold change", domain=[0, 0.47], zeroline=True, zerolinecolor=INK)
    above = y | {"domain": [0.53, 1], "matches": "y"}
    return figure(traces, axis("Position (Mb)"), y, 380, yaxis2=above, legend={"itemsizing": "constant"})
