"""Facets that share an axis form a block, which is never pulled apart. Blocks are what an export stacks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jloe_engine.plots.layout.scales import Scale, axes_of, axis_key, scale_of
from jloe_engine.plots.layout.ticks import Axis
from jloe_engine.plots.theme import Figure, Trace

Annotation = dict[str, Any]


@dataclass(frozen=True)
class Block:
    figure: Figure
    columns: list[str]  # x axes, from the left
    rows: list[str]  # y axes, from the top
    twins: dict[str, str]  # the second y axis of a row, on its right
    annotations: list[Annotation]

    def axis(self, name: str) -> Axis:
        return dict(self.figure["layout"].get(axis_key(name), {}))

    def span(self, name: str) -> float:
        """The share of the screen's plotting area that an axis takes."""
        low, high = domain(self.figure, name)
        return high - low

    @cached_property
    def scales(self) -> dict[str, Scale]:
        return {name: scale_of(self.figure, name) for name in (*self.columns, *self.rows, *self.twins.values())}

    @cached_property
    def traces(self) -> dict[int, Trace]:
        """By their places in the figure."""
        return {index: trace for index, trace in enumerate(self.figure["data"]) if axes_of(trace)[0] in self.columns}


def domain(figure: Figure, name: str) -> tuple[float, float]:
    low, high = figure["layout"].get(axis_key(name), {}).get("domain", (0, 1))
    return low, high


def axis_of(annotation: Annotation, side: str) -> str:
    return str(annotation[f"{side}ref"].removesuffix(" domain"))


def blocks_of(figure: Figure) -> list[list[Block]]:
    """The blocks, in the rows in which the screen has them."""
    layout = figure["layout"]
    pairs = list(dict.fromkeys(axes_of(trace) for trace in figure["data"])) or [("x", "y")]
    twins = {base: y for _, y in pairs if (base := layout.get(axis_key(y), {}).get("overlaying"))}
    facets = list(dict.fromkeys((x, layout.get(axis_key(y), {}).get("overlaying", y)) for x, y in pairs))
    annotations = [_in_its_facet(one, figure, facets) for one in layout.get("annotations", ())]
    groups: list[set[str]] = []
    for facet in facets:
        joined = [group for group in groups if group & set(facet)]
        groups = [*(group for group in groups if group not in joined), set(facet).union(*joined)]

    shelves: dict[float, list[Block]] = {}
    for group in groups:
        columns = sorted((name for name in group if name[0] == "x"), key=lambda name: domain(figure, name))
        rows = sorted(group - set(columns), key=lambda name: domain(figure, name), reverse=True)
        own = [one for one in annotations if axis_of(one, "x") in group]
        block = Block(figure, columns, rows, {row: twins[row] for row in rows if row in twins}, own)
        shelves.setdefault(round(domain(figure, rows[0])[1], 2), []).append(block)
    return [
        sorted(shelves[top], key=lambda block: domain(figure, block.columns[0]))
        for top in sorted(shelves, reverse=True)
    ]


def _in_its_facet(annotation: Annotation, figure: Figure, facets: list[tuple[str, str]]) -> Annotation:
    """Tied to the nearest facet instead of the paper, so that it moves with it."""
    one: Annotation = {"xref": "paper", "yref": "paper"} | annotation

    def distance(side: str, name: str) -> float:
        if one[f"{side}ref"] != "paper":
            return 0 if axis_of(one, side) == name else 10
        low, high = domain(figure, name)
        return float(max(low - one[side], one[side] - high, 0))

    nearest = min(facets, key=lambda facet: distance("x", facet[0]) + distance("y", facet[1]))
    for side, name in zip("xy", nearest, strict=True):
        if one[f"{side}ref"] == "paper":
            low, high = domain(figure, name)
            one |= {f"{side}ref": f"{name} domain", side: round((one[side] - low) / (high - low), 6)}
    return one
