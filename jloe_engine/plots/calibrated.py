"""Why to believe calibrated calls: in one screen, and of one gene."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from jloe_engine.arrays import Floats
from jloe_engine.callers.calibrated.appraisal import NEW
from jloe_engine.callers.calibrated.calls import CalibratedCalls
from jloe_engine.callers.calibrated.grounds import reference_curves
from jloe_engine.callers.calibrated.model import MIN_PROBABILITY, ScreenFit, Support
from jloe_engine.callers.calibrated.panel import COMMON, RARE
from jloe_engine.callers.calibrated.priors import logistic
from jloe_engine.plots import facets, marks
from jloe_engine.plots.names import with_names
from jloe_engine.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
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
from jloe_engine.words import capitalised, exact_percent

NAMED_GENES = 8
SHARES_MARKED = (0, 0.01, RARE, 0.2, 0.5, COMMON, 1)
PERCENT = {"tickformat": ".0%"}


def _references(curves: pd.DataFrame) -> list[Trace]:
    sides = (
        ("non_essential_density", GREY, "Non-essentials"),
        ("essential_density", SKY, "Essentials"),
    )
    return [
        marks.line(curves.index, curves[column], colour, name, fill="tozeroy", fillcolor=f"rgba{_tint(colour)}")
        for column, colour, name in sides
    ]


def _tint(colour: str) -> tuple[float, ...]:
    return (*bytes.fromhex(colour[1:]), 0.3)


def references_and_evidence(curves: pd.DataFrame, unit: str) -> Figure:
    hover = "%{x:.2f}: evidence %{y:.1f}"
    evidence = marks.line(curves.index, curves["evidence"], INK, "Evidence (right)", hover, yaxis="y2")
    return figure(
        [*_references(curves), evidence],
        axis(capitalised(unit)),
        axis("Density of reference genes", rangemode="tozero", showticklabels=False, ticks=""),
        margin={"l": 36, "r": 54},
        yaxis2=axis("Evidence (log2 odds)", overlaying="y", side="right", tickmode="auto"),
    )


def calls_against_fdr(table: pd.DataFrame, max_fdr: float) -> Figure:
    """`table` has, by FDR, the calls `alone` and perhaps `with_panel`."""
    ways = {"with_panel": (ORANGE, "With the panel"), "alone": (BLUE, "The screen alone")}
    traces = [
        marks.line(table.index, table[column], colour, name, "%{y:,} genes at %{x:.1%}", line={"width": 2})
        for column, (colour, name) in ways.items()
        if column in table
    ]
    chosen = rule("x", max_fdr, name=f"{exact_percent(max_fdr)} FDR")
    return figure(traces, axis("FDR", **PERCENT), axis("Genes called", rangemode="tozero"), shapes=[chosen])


def similar_lines(table: pd.DataFrame) -> Figure:
    pairs = zip(table["line"], table["tissue"], strict=True)
    names = [line if line.endswith(tissue) else f"{line} ({tissue})" for line, tissue in pairs]
    bars = marks.bars(table["likeness"], np.arange(len(names)), GREY, hover="%{x:.3f}", orientation="h")
    x = axis("Correlation, beyond shared essentials", rangemode="tozero")
    return figure([bars], x, labelled(names, down=True), margin={"l": room_for(names), "t": 8})


def score_against_panel(table: pd.DataFrame, score: str, unit: str, screens: int) -> Figure:
    """Genes of one screen, strongest first, by their score and their frequency in a panel of that many `screens`."""

    def height(shares: ArrayLike) -> Floats:
        """Log odds, as in the prior, which leaves room for the names of rare genes."""
        hits = np.asarray(shares) * screens
        return np.asarray(np.log((hits + 0.5) / (screens - hits + 0.5)).round(3))

    verdicts, new = table["verdict"].to_numpy(), table["panel_class"].to_numpy() == NEW
    groups = {
        "Not called (most are left out)": (verdicts == "not called", PALE),
        "Rescued": (verdicts == "rescued", ORANGE),
        "Hit": ((verdicts == "hit") & ~new, BLUE),
        "New hit": (new, VERMILION),
    }
    traces = []
    for name, (chosen, colour) in groups.items():
        rows, hover = table[chosen], "%{text}: %{x:.2f}, a hit in %{customdata:.1%} of the panel"
        x, shares = rows[score].to_numpy(), rows["panel_frequency"].to_numpy()
        more = {"text": texts(rows.index), "customdata": shares.round(4), "type": "scattergl"}
        click = on_click("gene", gene=by_point(rows.index))
        traces.append(marks.points(x, height(shares), colour, name, hover, 4, meta=click, **more))
    lines = [
        rule("y", float(height(COMMON)), name=f"Common essentials, from {COMMON:.0%}"),
        rule("y", float(height(RARE)), VERMILION, f"New, under {RARE:.0%}"),
    ]
    marked = [share for share in SHARES_MARKED if share == 0 or share * screens >= 1]
    ticks = {"tickvals": height(marked).tolist(), "ticktext": [f"{share:.0%}" for share in marked]}
    x_axis, y_axis = axis(capitalised(unit), fixedrange=False), axis("Hit in the panel", fixedrange=False, **ticks)
    plain = figure(traces, x_axis, y_axis, shapes=lines, legend={"itemsizing": "constant"})
    named = table[new].head(NAMED_GENES)
    return with_names(plain, named.index, named[score], height(named["panel_frequency"]))


def gene_story(calls: CalibratedCalls, row: int, screen: str) -> Figure:
    """A gene's score among the references, its frequency in the panel, and the probability that the two give."""
    fit, gene = calls.fit(screen), calls.screens.genes[row]
    curves = reference_curves(fit, calls.calibration.markers.rows(calls.screens), fit.dropout[row])
    among = figure(
        _references(curves),
        axis(f"{capitalised(calls.screens.kind.unit)} in {screen}"),
        axis("Density of reference genes", rangemode="tozero", showticklabels=False, ticks=""),
        shapes=[rule("x", fit.scale.score(fit.dropout)[row], VERMILION, f"The score of {gene}")],
    )
    parts = {f"{gene} among the references": among}
    if fit.support is not None and fit.support.tally.measured[row]:
        parts["Its hits in the panel"] = _in_panel(fit.support, row)
    parts["Its probability"] = _probability(fit, row, gene)
    return facets.combined(list(parts.values()), list(parts), columns=3)


def _in_panel(support: Support, row: int) -> Figure:
    tallies = {"All lines": support.tally, "Similar lines": support.similar}
    known = {name: tally for name, tally in tallies.items() if tally is not None and tally.measured[row]}
    shares = [tally.frequency[row] for tally in known.values()]
    counts = [f"{tally.hits[row]:,} of {tally.measured[row]:,}" for tally in known.values()]
    bars = marks.bars(np.arange(len(known)), shares, GREY, hover="%{y:.1%}", width=0.55)
    above = [
        label(words, place, shares[place], "center", "bottom", xref="x", yref="y") for place, words in enumerate(counts)
    ]
    y = axis("Screens with a hit", range=[0, 1.12], tickvals=[0, 0.25, 0.5, 0.75, 1], **PERCENT)
    return figure([bars], labelled(list(known)), y, annotations=above)


def _probability(fit: ScreenFit, row: int, gene: str) -> Figure:
    own = fit.evidence[row] / np.log(2)
    evidence: Floats = np.linspace(min(own, -8) - 1, max(own, 10) + 1, 120)
    priors = {"On the screen's own prior": (fit.own_prior, BLUE)}
    if fit.prior[row] > fit.own_prior:
        priors["On the panel's prior"] = (fit.prior[row], ORANGE)
    traces = [
        marks.line(evidence, logistic(evidence * np.log(2) + prior), colour, name)
        for name, (prior, colour) in priors.items()
    ]
    traces.append(marks.points([own], [fit.probability[row]], VERMILION, gene, "%{y:.1%}", 10))
    y = axis("Probability", range=[-0.04, 1.12], tickvals=[0, 0.25, 0.5, 0.75, 1], **PERCENT)
    least = rule("y", MIN_PROBABILITY, name="The least that a call needs")
    return figure(traces, axis("Evidence (log2 odds)"), y, shapes=[least])
