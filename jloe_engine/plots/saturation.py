"""Figures by bin: the number of a draw's screens in which a gene is a hit."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from jloe_engine.method.priors import Priors
from jloe_engine.plots import marks
from jloe_engine.plots.theme import BLUE, GREY, INK, ORANGE, PURPLE, Figure, axis, figure, rule
from jloe_engine.studies.near_misses import DrawnCalls

_DRAWS = {"initial": ("Initial hits", BLUE), "subsequent": ("Subsequent hits", PURPLE)}


def _bins(size: int, what: str = "a hit", shown: int | None = None) -> dict[str, object]:
    title = f"Screens in which the gene is {what} (of {size})"
    return axis(title, dtick=1 if size <= 16 else 2, range=[0.4, (shown or size) + 0.6])


def hits_by_bin(table: pd.DataFrame) -> Figure:
    hover = "%{y:,.1f} genes in bin %{x}"
    traces = [
        marks.bars(table.index, table[column], colour, name, hover, error_y=marks.spread(table[f"{column}_sd"]))
        for column, (name, colour) in _DRAWS.items()
        if table[column].notna().any()
    ]
    note = "Bars are means over draws of screens, and whiskers are SD."
    return figure(traces, _bins(len(table)), axis("Genes", rangemode="nonnegative"), note=note, showlegend=True)


def fdr_by_bin(table: pd.DataFrame) -> Figure:
    hover = "%{y:.2f}% at bin %{x}"
    traces = [
        marks.dotted_line(table.index, 100 * table["bin_fdr"], PURPLE, "This bin", hover),
        marks.dotted_line(table.index, 100 * table["cumulative_fdr"], INK, "This bin and all above", hover),
    ]
    return figure(traces, _bins(len(table)), axis("False discovery rate (%)", rangemode="tozero"))


def prior_steps(priors: Priors, unit: str) -> Figure:
    calls = np.arange(len(priors.values))
    traces = [
        marks.dotted_line(calls, priors.values, INK, "Prior (log2 odds)", "Prior %{y:.2f} after %{x} calls"),
        marks.dotted_line(calls, priors.cutoffs, ORANGE, f"Lowest {unit} that is called", "%{y:.2f} after %{x} calls"),
    ]
    x = axis("Calls in the screens ranked above", dtick=1 if len(calls) <= 16 else 2)
    return figure(traces, x, axis(f"Log2 odds, or {unit}"))


def expression_by_bin(table: pd.DataFrame) -> Figure:
    traces = [
        marks.dotted_line(table.index, table[f"{draw}_expression"], colour, name, "%{y:.2f} in bin %{x}")
        for draw, (name, colour) in _DRAWS.items()
        if table[f"{draw}_expression"].notna().any()
    ]
    return figure(traces, _bins(len(table)), axis("Mean expression, log2(TPM+1)", rangemode="tozero"), showlegend=True)


def missed_scores(stages: Mapping[str, DrawnCalls], unit: str, threshold: float) -> Figure:
    size, paired = next(iter(stages.values())).size, len(stages) > 1
    looks = (("Before JLOE" if paired else "", BLUE, -0.21), ("After JLOE", ORANGE, 0.21))
    traces = []
    for drawn, (name, colour, shift) in zip(stages.values(), looks, strict=False):
        bins = drawn.by_bin
        places = [number + shift * paired for number in bins]
        traces += marks.violins(places, list(bins.values()), colour, name, 0.4 if paired else 0.8)
    x, y = _bins(size, "called", size - 1), axis(f"Mean {unit} where not called")
    return figure(traces, x, y, note=marks.VIOLINS, shapes=[rule("y", threshold, GREY, "Threshold for a hit")])


def frequency_change(table: pd.DataFrame) -> Figure:
    traces = [
        marks.bars(table.index, table[column], colour, name, "%{y:,.0f} genes in bin %{x}")
        for column, name, colour in (("hits", "Before JLOE", BLUE), ("after_jloe", "After JLOE", ORANGE))
    ]
    return figure(traces, _bins(len(table), "called"), axis("Genes"))
