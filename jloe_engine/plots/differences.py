"""What differs: between two arms, and between a group and a panel."""

from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.counts.differential.result import RESISTANCE, SENSITISER, Difference
from jloe_engine.plots import marks
from jloe_engine.plots.genes import gene_points, linked
from jloe_engine.plots.names import with_names
from jloe_engine.plots.theme import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PURPLE,
    VERMILION,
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
from jloe_engine.studies.selective import Selective

NAMED, GENES_BY_REPLICATE, MOST_GUIDES = 12, 15, 30
LONGEST_ARM, HEIGHT, ROW_PIXELS = 24, 380, 20
SMALLEST_P = 1e-300


def volcano(difference: Difference) -> Figure:
    table = difference.strongest
    height = -np.log10(table["p"].clip(lower=SMALLEST_P))
    x, y = axis(f"Effect: log2 of {_arms(difference, ' over ')}"), axis("−log10 p", rangemode="tozero")
    return _scatter(difference, table["effect"], height, x, y, "effect %{x:.2f}, −log10 p %{y:.1f}")


def ranked(difference: Difference) -> Figure:
    z = difference.strongest["z"]
    x, y = axis("Rank of the gene"), axis(f"z, {_arms(difference, ' against ')}")
    return _scatter(difference, z.rank(method="first"), z, x, y, "rank %{x:,}, z %{y:.1f}")


def dropouts(difference: Difference) -> Figure:
    """Each arm against the other."""
    arms, measure = difference.arms, difference.contrast.measure
    control, treated = (difference.strongest[f"{arm}_{measure}"] for arm in ("control", "treated"))
    unit = "log2 fold change" if arms.start else "log2 abundance"
    x, y = (axis(f"{name}: {unit}") for name in _arm_names(difference))
    ends = [max(control.min(), treated.min()), min(control.max(), treated.max())]
    equal = marks.line(ends, ends, GREY, "Equal", dash="dash", line={"width": 1})
    return _scatter(difference, control, treated, x, y, "%{x:.2f} against %{y:.2f}", equal)


def _arm_names(difference: Difference) -> list[str]:
    return shorts([difference.arms.control.name, difference.arms.treated.name], LONGEST_ARM)


def _arms(difference: Difference, joint: str) -> str:
    return joint.join(reversed(_arm_names(difference)))


def _scatter(
    difference: Difference, x: Any, y: Any, across: dict[str, Any], up: dict[str, Any], hover: str, *more: Trace
) -> Figure:
    calls = difference.strongest["direction"].to_numpy()
    marked = {"Sensitisers": (calls == SENSITISER, VERMILION), "Resistance": (calls == RESISTANCE, BLUE)}
    traces = gene_points(x, y, marked, "Other genes", hover)
    note = f"Coloured genes pass {difference.fdr_text} in their direction."
    plain = figure([*traces, *(trace | {"type": traces[0]["type"]} for trace in more)], across, up, HEIGHT, note=note)
    named = _to_name(difference, NAMED)
    return with_names(plain, named, x[named], y[named])


def _to_name(difference: Difference, most: int) -> pd.Index:
    """The strongest genes, with room kept for hits of the weaker direction."""
    table = difference.strongest
    is_leading = (table.groupby("direction").cumcount() < most // 3) & (table["direction"] != "")
    chosen = table.index[np.argsort(~is_leading.to_numpy(), kind="stable")[:most]]
    return table.index[table.index.isin(chosen)]


def leading_genes(difference: Difference) -> pd.Index:
    return difference.table.loc[_to_name(difference, GENES_BY_REPLICATE)].sort_values("z").index


def replicates(difference: Difference) -> Figure:
    """The strongest genes, sample by sample."""
    genes = leading_genes(difference)
    title = f"log2 against the mean of {_arm_names(difference)[0]}"
    note = "A point is one replicate's mean over the gene's guides."
    return _by_sample(
        difference, difference.by_replicate(genes), axis(title), note=note, shapes=[rule("x", 0, name="No change")]
    )


def guides(difference: Difference, gene: str) -> Figure:
    """A gene's guides in both arms."""
    reads = difference.guides_of(gene).rename(index=lambda guide: guide.removeprefix(f"{gene}_"))
    note = "A point is one sample." + (f" The first {MOST_GUIDES} guides." if len(reads) > MOST_GUIDES else "")
    return _by_sample(difference, np.log2(reads.iloc[:MOST_GUIDES] + 1), axis("log2 (normalised reads + 1)"), note=note)  # type: ignore[arg-type]


def _by_sample(difference: Difference, values: pd.DataFrame, x: dict[str, Any], **layout: Any) -> Figure:
    """A row for each of the table's, with a point for each sample."""
    arms, names = difference.arms, shorts(values.index.tolist(), 30)
    control, treated = _arm_names(difference)
    roles = [
        ("Start", arms.start, INK, "line-ns-open", 0.0),
        (control, arms.control.samples, GREEN, "circle", -0.14),
        (treated, arms.treated.samples, PURPLE, "diamond", 0.14),
    ]
    traces = [
        marks.points(
            values[shown].to_numpy().ravel().round(3),
            np.repeat(np.arange(len(values)) + shift, len(shown)),
            colour,
            name,
            "%{text}: %{x:.2f}",
            text=texts(shown) * len(values),
            marker={"symbol": symbol, "opacity": 0.85},
        )
        for name, samples, colour, symbol, shift in roles
        if (shown := [sample for sample in samples if sample in values])
    ]
    height = max(220, ROW_PIXELS * len(values) + 80)
    return figure(traces, x, labelled(names, down=True, showgrid=True), height, margin={"l": room_for(names)}, **layout)


def selectivity(selective: Selective) -> Figure:
    """How much more often a gene is a hit in the group, against the evidence for it."""
    gaps = 100 * (selective.table["group_frequency"] - selective.table["panel_frequency"])
    table, gap = selective.table[gaps >= 0], gaps[gaps >= 0]
    height: Any = -np.log10(table["p"].clip(lower=SMALLEST_P))
    passes, is_silent = (table["fdr"] <= selective.max_fdr).to_numpy(), selective.is_unexpressed[gaps >= 0]
    marked = {"Selective": (passes & ~is_silent, VERMILION)}
    if (passes & is_silent).any():
        marked["Selective, but not expressed"] = (passes & is_silent, PURPLE)
    traces = gene_points(gap, height, marked, "Other genes", "%{x:.0f} points, −log10 p %{y:.1f}")
    x, y = axis("Hit frequency, group less panel (% points)"), axis("−log10 p", rangemode="tozero")
    note = (
        f"Fisher's exact test, one-sided. Coloured genes pass {selective.fdr_text}. Genes that are hits less often in "
        "the group are left out."
    )
    named = table.index[gap > 0][:NAMED]
    return with_names(figure(traces, x, y, 420, note=note), named, gap[named], height[named])


def frequencies(selective: Selective, most: int = 20) -> Figure:
    """The strongest genes, each with its hit frequency on both sides."""
    top = selective.table.iloc[:most]
    names, places = top.index.tolist(), np.arange(len(top))
    group, panel = (100 * top[f"{side}_frequency"].to_numpy() for side in ("group", "panel"))
    gaps = np.full(len(top), np.nan)
    stems = marks.line(np.c_[panel, group, gaps].ravel(), np.c_[places, places, gaps].ravel(), GREY, line={"width": 1})
    sides = zip(shorts([selective.panel_name, selective.group_name], 30), (panel, group), (INK, VERMILION), strict=True)
    dots = [
        linked(top.index, shares, places, colour, name, "a hit in %{x:.0f}%", size=8) for name, shares, colour in sides
    ]
    x = axis("Screens in which the gene is a hit (%)", range=[-3, 103])
    return figure([stems, *dots], x, labelled(names, down=True), 420, margin={"l": room_for(names)})
