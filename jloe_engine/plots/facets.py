"""Several figures as the facets of one."""

import math
from collections.abc import Sequence
from typing import Any

from jloe_engine.plots.theme import Figure, Trace, figure, heading

SCREEN_PIXELS, HEADING_PIXELS = 220, 20  # the least width of a facet on a desktop


def combined(
    parts: Sequence[Figure], titles: Sequence[str] = (), columns: int = 2, *, same_x: bool = False, same_y: bool = False
) -> Figure:
    """Figures of one facet each, in rows of `columns`. An export has fewer columns where it is narrow."""
    columns = min(columns, len(parts))
    rows, layouts = math.ceil(len(parts) / columns), [part["layout"] for part in parts]
    margin = {side: max(layout["margin"][side] for layout in layouts) for side in "lrtb"}
    tall = max(layout["height"] - layout["margin"]["t"] - layout["margin"]["b"] for layout in layouts)
    above = HEADING_PIXELS if titles else 0
    between = margin["b"] + above + 8
    whole = rows * (tall + between) - between
    apart = min((margin["l"] + margin["r"]) / (SCREEN_PIXELS * columns), 0.6 / columns)
    wide = (1 + apart) / columns - apart

    traces: list[Trace] = []
    merged: dict[str, Any] = {key: value for layout in layouts for key, value in layout.items() if "axis" not in key}
    merged |= {"annotations": [], "shapes": []}
    for index, (part, layout) in enumerate(zip(parts, layouts, strict=True)):
        number = str(index + 1) if index else ""
        left, top = index % columns * (wide + apart), 1 - index // columns * (tall + between) / whole
        domains = {"x": [left, min(left + wide, 1)], "y": [max(top - tall / whole, 0), top]}
        for side, other, same in (("x", "y", same_x), ("y", "x", same_y)):
            place = {"domain": domains[side], "anchor": f"{other}{number}"}
            tie = {"matches": side} if same and index else {}
            merged[f"{side}axis{number}"] = layout[f"{side}axis"] | place | tie
        traces += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in part["data"]]
        for kind in ("annotations", "shapes"):
            merged[kind] += [_renumbered(item, number) for item in layout.get(kind, ())]
        if titles:
            merged["annotations"].append(heading(titles[index], number))
    for side, same in (("x", same_x), ("y", same_y)):
        if same:
            _widen_to_all(merged[f"{side}axis"], [layout[f"{side}axis"] for layout in layouts])

    notes = dict.fromkeys(layout["meta"]["note"] for layout in layouts)
    merged |= {"meta": {"note": " ".join(filter(None, notes))}, "margin": margin | {"t": margin["t"] + above}}
    merged |= {"height": whole + margin["t"] + above + margin["b"]}
    merged["legend"] = merged.get("legend", {}) | {"y": 1 + above / whole, "tracegroupgap": 0}
    return figure(_named_once(traces), {}, {}, **merged)


def _renumbered(item: dict[str, Any], number: str) -> dict[str, Any]:
    references = {side: item.get(f"{side}ref", side) for side in "xy"}
    return item | {
        f"{side}ref": f"{side}{number}" if reference == side else f"{side}{number} domain"
        for side, reference in references.items()
    }


def _widen_to_all(leader: dict[str, Any], axes: Sequence[dict[str, Any]]) -> None:
    """Facets whose points are named have fixed ranges, and the one that they now share must hold them all."""
    if all("range" in axis and None not in axis["range"] for axis in axes):
        ends = [end for axis in axes for end in axis["range"]]
        leader["range"] = sorted([min(ends), max(ends)], reverse=leader["range"][0] > leader["range"][1])


def _named_once(traces: list[Trace]) -> list[Trace]:
    seen: set[str] = set()
    for trace in traces:
        if trace.get("showlegend"):
            trace |= {"legendgroup": trace["name"], "showlegend": trace["name"] not in seen}
            if len(trace.get("x", [0])):
                seen.add(trace["name"])
    return traces
