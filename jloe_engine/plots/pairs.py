"""The triage of a knockout's hits."""

import pandas as pd

from jloe_engine.plots.genes import gene_points
from jloe_engine.plots.names import with_names
from jloe_engine.plots.theme import BLUE, INK, ORANGE, VERMILION, Figure, axis, figure, rule
from jloe_engine.studies.pairs import CANDIDATE, CLASSES, CLEARLY_DISPENSABLE, MISSED, SHARED, UNRESOLVED, Pair

NAMED = 8
_COLOURS = {SHARED: BLUE, UNRESOLVED: "#6b7480", MISSED: ORANGE, CANDIDATE: VERMILION}


def pair_scatter(pair: Pair) -> Figure:
    """Each arm's highest score, so that the dashed lines are the rule itself."""
    genes, unit, threshold = pair.every_gene, pair.knockout.screens.kind.unit, pair.knockout.threshold
    wild_type, knockout = (pd.Series(scores, genes.index) for scores in pair.highest)
    marked = {
        CLASSES[index].capitalize(): (genes["class"].to_numpy() == CLASSES[index], colour)
        for index, colour in _COLOURS.items()
    }
    traces = gene_points(wild_type, knockout, marked, "No hit in the knockout", "wild type %{x}, knockout %{y}")
    x, y = (axis(f"Highest {unit} in the {arm}", fixedrange=False) for arm in ("wild type", "knockout"))
    lines = [
        rule("x", CLEARLY_DISPENSABLE, VERMILION, f"Clearly dispensable: under −{-CLEARLY_DISPENSABLE:g}"),
        *(rule(side, threshold, INK, f"A hit: {threshold:g} or more") for side in "xy"),
    ]
    named = pair.table.index[: min(NAMED, len(pair.candidates))]
    plain = figure(traces, x, y, 440, shapes=lines, margin={"t": 44})
    return with_names(plain, named, wild_type[named], knockout[named])
