"""JLOE's calls: beside plain thresholds, for one gene, and against a reference panel."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.arrays import count
from jloe_engine.callers.calls import VERDICTS, Calls, score_column
from jloe_engine.kinds import Kind
from jloe_engine.plots import marks
from jloe_engine.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SKY,
    VERMILION,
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
    texts,
)
from jloe_engine.studies.thresholds import SIGNIFICANT, ThresholdComparison, p_words

MOST_NAMED_SCREENS = 30
_METHOD_COLOURS = (BLUE, SKY, ORANGE, GREY)


def calls_by_method(comparison: ThresholdComparison, column: str, title: str) -> Figure:
    """A box of screens for each way of calling, under its p-value against JLOE."""
    traces: list[Trace] = []
    tests = []
    p_values = comparison.table[f"{column}_p"].tolist()
    for place, (counts, colour, p) in enumerate(zip(comparison.counts[column], _METHOD_COLOURS, p_values, strict=True)):
        box = {"type": "box", "x0": place, "y": counts, "line": {"color": colour, "width": 1.4}, "width": 0.55}
        traces.append(box | {"marker": {"color": colour, "size": 4}, "showlegend": False, "hoverinfo": "y"})
        if p == p:
            words = p_words(p) if p <= SIGNIFICANT else "not significant"
            tests.append(label(words, place, 1, "center", "bottom", xref="x"))
    note = f"{marks.BOXES} Dots are outlying screens."
    if tests:
        note += f" p is against {comparison.calls.title} (t-test, Bonferroni)."
    methods = labelled(comparison.methods)
    methods["ticktext"] = [name.replace(" (", "<br>(") for name in methods["ticktext"]]
    return figure(traces, methods | {"tickangle": 0}, axis(title, rangemode="tozero"), note=note, annotations=tests)


def _screens_axis(names: Sequence[str], title: str) -> tuple[dict[str, Any], int]:
    """An axis of screens, which names them where they are few, and the margin that it needs."""
    if len(names) > MOST_NAMED_SCREENS:
        return axis(title), 44
    return labelled(names, tickangle=-90, tickfont={"size": 9}) | axis(title), round(0.85 * room_for(names)) + 28


def ranked_scores(
    table: pd.DataFrame, gene: str, kind: Kind, names: Mapping[str, str], own: str, threshold: float | None = None
) -> Figure:
    """One gene's screens by falling score, against any cutoff that each must reach. `own` is pointed out."""
    score = score_column(kind)
    measured = table[table[score].notna()]
    ranks, labels = np.arange(len(measured)), [names.get(name, name) for name in measured.index]
    named = len(labels) <= MOST_NAMED_SCREENS
    places, size = ranks + (not named), 9 if named else 6 if len(labels) < 200 else 4
    traces, steps = [], {"shape": "hvh", "width": 1.2}
    if "cutoff" in measured:
        # A single screen's step needs two ends.
        ends, cutoffs = (
            ([-0.4, 0.4], measured["cutoff"].repeat(2)) if len(labels) == 1 else (places, measured["cutoff"])
        )
        traces.append(marks.line(ends, cutoffs, INK, "Cutoff", "Cutoff %{y:.1f}", line=steps))
    for verdict in reversed(VERDICTS[1:]):
        rows, marker = measured["verdict"].to_numpy() == verdict, marks.verdict_marker(verdict)
        shown = texts(np.array(labels, dtype=object)[rows])
        scores, hover = measured[score].to_numpy()[rows], "%{text}: %{y:.1f}"
        traces.append(
            marks.points(places[rows], scores, None, verdict.capitalize(), hover, size, text=shown, marker=marker)
        )
    x, bottom = _screens_axis(labels, "Screens, strongest first")
    rows, ring = measured.index == own, {"symbol": "circle-open", "line": {"width": 2}}
    traces.append(marks.points(places[rows], measured[score].to_numpy()[rows], VERMILION, own, size=17, marker=ring))
    y = axis(f"{gene}: {kind.unit}")
    return figure(
        traces,
        x,
        y,
        290 + bottom,
        note=marks.poor_note(labels if named else []),
        margin={"b": bottom},
        shapes=[] if threshold is None else [rule("y", threshold, name="Threshold")],
    )


def calls_by_screen(calls: Calls) -> Figure:
    names = calls.screens.names.tolist()
    parts = {"Hits": (calls.is_hit, BLUE), "Rescues": (calls.is_rescued, ORANGE)}
    traces = [
        marks.bars(
            np.arange(len(names)), count(cells, axis=0), colour, name, "%{hovertext}: %{y:,}", hovertext=texts(names)
        )
        for name, (cells, colour) in parts.items()
        if calls.can_rescue or name == "Hits"
    ]
    x, bottom = _screens_axis(names, "Screens")
    return figure(traces, x, axis("Genes called"), 260 + bottom, margin={"b": bottom}, barmode="stack")


def score_against_support(table: pd.DataFrame, score: str, unit: str, threshold: float) -> Figure:
    """The genes of one screen near the threshold, by how many reference screens found them."""
    traces = []
    for verdict in VERDICTS[1:]:
        rows = table[table["verdict"].to_numpy() == verdict]
        marker = (
            marks.verdict_marker(verdict)
            | {"line": {"width": 0}}
            | ({"color": GREY} if verdict == "not called" else {})
        )
        hover = "%{text}: %{x:.1f}, a hit in %{y} reference screens"
        click = {"text": texts(rows.index), "meta": on_click("gene", gene=by_point(rows.index)), "opacity": 0.7}
        traces.append(
            marks.points(
                rows[score], rows["supporting_screens"], None, verdict.capitalize(), hover, 4, marker=marker, **click
            )
        )
    x, y = axis(f"My screen's {unit}", fixedrange=False), axis("Reference screens with a hit", fixedrange=False)
    return figure(traces, x, y, 320, shapes=[rule("x", threshold, name="Threshold")], legend={"itemsizing": "constant"})


def scale_and_quality(table: pd.DataFrame, unit: str) -> Figure:
    """`table` has the quality of the user's screens and of the panel's, told apart by `role`."""
    traces = []
    for role, colour, size in (("reference", GREY, 6), ("mine", VERMILION, 11)):
        rows = table[table["role"].to_numpy() == role]
        name, hover = "My screens" if role == "mine" else "Reference panel", "%{text}<br>median %{x:.1f}, F %{y:.3f}"
        traces.append(
            marks.points(rows["median_essential"], rows["f_measure"], colour, name, hover, size, text=texts(rows.index))
        )
    x = axis(f"Scale: median {unit} of the reference essentials", rangemode="tozero")
    return figure(traces, x, axis("Quality (F-measure)"), 320)
