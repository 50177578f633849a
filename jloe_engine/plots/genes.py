"""A point for every gene of a screen, with those that matter in colour and named."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from jloe_engine.arrays import Bools
from jloe_engine.plots import marks
from jloe_engine.plots.theme import Trace, by_point, on_click, texts

CROWD = "#c3cad1"
LINKED_IN_CROWD, CROWD_GRID, MOST_AS_SVG = 600, 300, 2000


def linked(genes: pd.Index, x: ArrayLike, y: ArrayLike, colour: str, name: str, hover: str, **more: Any) -> Trace:
    """Points that say which gene they are, and lead to it."""
    known = {"text": texts(genes), "meta": on_click("gene", gene=by_point(genes))}
    return marks.points(np.round(x, 3), np.round(y, 3), colour, name, f"%{{text}}<br>{hover}", **known, **more)  # type: ignore[arg-type]


def gene_points(
    x: pd.Series, y: pd.Series, marked: Mapping[str, tuple[Bools, str]], others: str, hover: str
) -> list[Trace]:
    """`x` and `y` are by gene, most telling first. `marked` has, by its name in the key, a class's genes and colour.

    Of the `others`, the first are linked, and the rest are drawn once for each spot that they cover.
    """
    genes, places = x.index, np.column_stack([x, y]).astype(float)
    is_drawn = np.isfinite(places).all(axis=1)
    plain = np.flatnonzero(is_drawn & ~np.any([members for members, _ in marked.values()], axis=0))
    first, crowd = plain[:LINKED_IN_CROWD], places[plain[LINKED_IN_CROWD:]]
    if len(crowd):
        spots = np.rint(CROWD_GRID * crowd / np.maximum(np.ptp(places[is_drawn], axis=0), 1e-9))
        crowd = crowd[np.unique(spots @ [1, 1j], return_index=True)[1]].round(3)
    # WebGL traces lie over the others whatever their order, so all are of one type.
    style: dict[str, Any] = {
        "type": "scattergl" if is_drawn.sum() - len(plain) + len(crowd) > MOST_AS_SVG else "scatter"
    }
    traces = [
        marks.points(crowd[:, 0], crowd[:, 1], CROWD, size=4, **style),
        linked(genes[first], places[first, 0], places[first, 1], CROWD, others, hover, size=4, **style),
    ]
    for name, (members, colour) in marked.items():
        title = f"{name} ({members.sum():,})"
        traces.append(
            linked(genes[members], places[members, 0], places[members, 1], colour, title, hover, size=6, **style)
        )
    return traces
