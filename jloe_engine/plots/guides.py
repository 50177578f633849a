"""Read counts: the quality of samples, and the guides of one gene."""

import re

import numpy as np
import pandas as pd

from jloe_engine.plots import facets, marks
from jloe_engine.plots.names import with_names
from jloe_engine.plots.theme import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    VERMILION,
    WHITE,
    Figure,
    Trace,
    axis,
    figure,
    labelled,
    room_for,
    rule,
    shorts,
    texts,
)

MOST_NAMED_SAMPLES, MOST_GUIDES, ROW_PIXELS = 12, 40, 20
_BEFORE_SEQUENCE = re.compile(r"^.*_(?=[ACGT]{17,}$)")  # the gene, which the title names
_REPLICATE_COLOURS = (BLUE, ORANGE, GREEN, PURPLE)
# Each measure's title, its number format, and the least that its axis shows, so that small differences look small.
_MEASURES = {
    "reads_a_guide": ("Reads a guide", ",.0f", (0, 1)),
    "zero_counts": ("Guides with no reads", ".1%", (0, 0.05)),
    "gini": ("Gini index", ".2f", (0, 0.2)),
    "agreement": ("Agreement with replicates (r)", ".2f", (0, 1)),
    "separation": ("Separation of references", ".0%", (0.5, 1)),
}


def sample_quality(samples: pd.DataFrame) -> Figure:
    """A facet for each measure that any sample has."""
    states = np.where((samples["caution"] != "") & (samples["role"] != "left out"), "in doubt", samples["role"])
    shown = [column for column in _MEASURES if samples[column].notna().any()] or ["agreement"]
    return facets.combined([_measure(samples[column].astype(float), states) for column in shown], columns=3)


def _measure(values: pd.Series, states: np.ndarray) -> Figure:
    title, form, least = _MEASURES[str(values.name)]
    numbers, places, names = values.to_numpy(), np.arange(len(values)), values.index.to_numpy()
    low, high = np.nanmin([*numbers, *least]), np.nanmax([*numbers, *least])
    scale = axis(title, range=[low - 0.05 * (high - low), high + 0.05 * (high - low)], nticks=5)
    if form.endswith("%"):
        scale["tickformat"] = ".0%"
    in_rows = len(values) <= MOST_NAMED_SAMPLES
    x, y = (numbers, places) if in_rows else (places + 1, numbers)
    looks = {"control": GREY, "replicate": BLUE, "in doubt": ORANGE, "left out": VERMILION}
    hover = f"%{{text}}: %{{{'x' if in_rows else 'y'}:{form}}}"
    traces = [
        marks.points(x[rows], y[rows], colour, state.capitalize(), hover, 8 if in_rows else 5, text=texts(names[rows]))
        for state, colour in looks.items()
        if (rows := states == state).any()
    ]
    if in_rows:
        rows = shorts(names.tolist(), 22)
        across = labelled(rows, down=True, showgrid=True, gridcolor="#eef1f4")
        return figure(traces, scale, across, 74 + ROW_PIXELS * max(len(rows), 3), margin={"l": room_for(rows)})
    odd = np.flatnonzero((states == "left out") & ~np.isnan(numbers))[:3]
    drawn = figure(traces, axis("Sample"), scale, 190)
    return with_names(drawn, shorts(names[odd].tolist(), 16), x[odd], y[odd])


def change_distributions(changes: pd.DataFrame) -> Figure:
    """A curve for each replicate."""
    low, high = np.nanpercentile(changes, [0.05, 99.95])
    edges = np.linspace(low - 0.1, high + 0.1, 81)
    centres = ((edges[1:] + edges[:-1]) / 2).round(3)
    names, named = shorts(changes.columns.tolist(), 24), changes.shape[1] <= len(_REPLICATE_COLOURS)
    traces = [
        marks.line(
            centres,
            np.histogram(column.dropna(), edges)[0],
            _REPLICATE_COLOURS[place] if named else BLUE,
            names[place] if named else "",
        )
        for place, (_, column) in enumerate(changes.items())
    ]
    x, y = axis("Log2 fold change of a guide"), axis("Guides", rangemode="tozero")
    return figure(traces, x, y, note="A curve for each replicate.", showlegend=named)


def gene_guides(after: pd.DataFrame, before: pd.DataFrame | None, densities: pd.DataFrame | None) -> Figure:
    """A row for each guide and a point for each replicate, under the reference genes' distributions."""
    after = after.iloc[:MOST_GUIDES]
    names = shorts([_BEFORE_SEQUENCE.sub("", name) for name in after.index], 28)
    traces = [_replicates(after, INK, "After correction" if before is not None else "A replicate", 0)]
    if before is not None:
        outline = {"line": {"color": INK, "width": 0.8}}
        traces.insert(0, _replicates(before.iloc[:MOST_GUIDES], WHITE, "Before correction", -0.3, marker=outline))
    tall = (ROW_PIXELS + 6) * max(len(names), 3)
    x, y = axis("Log2 fold change"), labelled(names, down=True, showgrid=True, gridcolor="#eef1f4")
    if densities is None:
        shapes = [rule("x", 0, name="No change")]
        return figure(traces, x, y, 74 + tall, shapes=shapes, showlegend=True, margin={"l": room_for(names)})
    changes, above = densities.index.to_numpy(), 80
    traces += [
        marks.line(changes, densities[column], colour, name, fill="tozeroy", yaxis="y2")
        for column, colour, name in (
            ("essential_density", BLUE, "Reference essentials"),
            ("non_essential_density", GREY, "Non-essentials"),
        )
    ]
    share = tall / (tall + above)
    neutral = float(np.interp(0, -densities["fitted_line"], changes))
    return figure(
        traces,
        x,
        y | {"domain": [0, share - 0.02]},
        74 + tall + above,
        yaxis2=axis("", domain=[share, 1], rangemode="tozero", showticklabels=False, ticks="", showline=False),
        shapes=[rule("x", neutral, name="Evidence neither way")],
        note="The curves are the densities of the reference genes' guides.",
        margin={"l": room_for(names)},
    )


def _replicates(changes: pd.DataFrame, colour: str, name: str, lift: float, **more: object) -> Trace:
    rows, columns = np.nonzero(changes.notna().to_numpy())
    return marks.points(
        changes.to_numpy()[rows, columns],
        rows + lift,
        colour,
        name,
        "%{text}: %{x:.2f}",
        text=texts(changes.columns[columns]),
        **more,  # type: ignore[arg-type]
    )
