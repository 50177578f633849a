"""The cumulative curve, the synthetic genome and the planner."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.method.synthetic import Fit
from jloe_engine.plots import marks
from jloe_engine.plots.theme import (
    BLUE,
    GREEN,
    INK,
    PURPLE,
    VERMILION,
    WHITE,
    Figure,
    Trace,
    axis,
    by_column,
    by_point,
    figure,
    on_click,
    rule,
)
from jloe_engine.settings import SPECS
from jloe_engine.studies.planner import Plan

_ERROR_SCALE = [[0, "#08306b"], [0.35, "#3f8fc5"], [0.7, "#bcd8ec"], [1, "#f7fbff"]]
_RULE_COLOURS = {1: PURPLE, 2: BLUE, 3: GREEN}


def cumulative_curve(table: pd.DataFrame, models: dict[str, Floats]) -> Figure:
    """`models` are curves by name: the best fit, then any that the user chose."""
    hover = "%{y:,.0f} genes at screen %{x}"
    traces = [
        marks.points(table.index, table[column], colour, name, hover, error_y=marks.spread(table[f"{column}_sd"]))
        for column, name, colour in (("cumulative", "Cumulative", BLUE), ("new", "New", GREEN))
    ]
    traces[1]["marker"] |= {"symbol": "triangle-up", "size": 8}
    for (name, curve), (colour, dash) in zip(models.items(), ((VERMILION, ""), (INK, "dash")), strict=False):
        traces.append(marks.line(np.arange(1, len(curve) + 1), curve, colour, name, hover, dash))
    screens = axis("Screens", dtick=1 if len(table) <= 12 else 2)
    note = "Points are means over every order of the screens, and whiskers are SD."
    return figure(traces, screens, axis("Genes that were a hit", rangemode="tozero"), 340, note=note)


def error_heatmap(fit: Fit, chosen: tuple[int, float] | None) -> Figure:
    essentials, fdrs = fit.essentials_grid, fit.fdr_grid * 100
    across = essentials[1] - essentials[0] if len(essentials) > 1 else 1
    up = fit.settings.fdr_step * 100
    levels = np.log10(np.maximum(fit.errors, 0.01)).round(3)
    low, high = float(np.nanmin(levels)), float(np.nanmax(levels))
    ticks = [digit * 10.0**power for power in range(-2, 6) for digit in (1, 2, 5)]
    ticks = [tick for tick in ticks if low <= np.log10(tick) <= high] or [10**low]
    scale = {"tickvals": np.log10(ticks), "ticktext": [f"{tick:,.5g}" for tick in ticks]}
    cells: Trace = {
        **{"type": "heatmap", "z": levels, "x0": essentials[0], "dx": across, "y0": fdrs[0], "dy": up},
        **{"colorscale": _ERROR_SCALE, "zmin": low, "zmax": max(high, low + 0.01), "hoverongaps": False},
        "customdata": fit.errors.round(1),
        "hovertemplate": "%{x:,} essentials at %{y}% FDR<br>RMSE %{customdata}<extra></extra>",
        "colorbar": {"title": {"text": "RMSE (genes)", "side": "right"}, "thickness": 10, "outlinewidth": 0, **scale},
        "meta": on_click(
            rebuild=False,
            model_essentials=by_column(essentials),
            model_fdr=by_point(SPECS["fdr_from"].shown(fdr) for fdr in fit.fdr_grid),
        ),
    }
    columns, rows = _outline(fit.good)
    edge = {"line": {"color": INK, "width": 1}}
    traces = [
        cells,
        marks.points([fit.essentials], [fit.fdr * 100], WHITE, "Best fit", size=9, marker=edge),
        marks.line(essentials[0] + columns * across, fdrs[0] + rows * up, VERMILION, "Good fits"),
    ]
    if chosen:
        cross = {"symbol": "x", "line": {"color": WHITE, "width": 1}}
        traces.append(marks.points([chosen[0]], [chosen[1] * 100], INK, "Your model", size=11, marker=cross))
    x = axis("Essential genes in the model", range=[essentials[0] - across / 2, essentials[-1] + across / 2])
    y = axis("Model's FDR for one screen (%)", range=[fdrs[0] - up / 2, fdrs[-1] + up / 2])
    return figure(traces, x, y, 340, note="Good fits have at most twice the least error.", margin={"l": 50, "r": 76})


def _outline(region: np.ndarray) -> tuple[Floats, Floats]:
    """The edges between a region's cells and the rest, as columns and rows with a gap after each."""
    padded = np.pad(region, 1)
    rows, columns = np.nonzero(padded[1:, 1:-1] != padded[:-1, 1:-1])
    level = columns[:, None] + [0, 1, np.nan], rows[:, None] + [0, 0, np.nan]
    rows, columns = np.nonzero(padded[1:-1, 1:] != padded[1:-1, :-1])
    upright = columns[:, None] + [0, 0, np.nan], rows[:, None] + [0, 1, np.nan]
    return np.vstack([level[0], upright[0]]).ravel() - 0.5, np.vstack([level[1], upright[1]]).ravel() - 0.5


def planner_curves(plan: Plan) -> Figure:
    screens, at_least = (plan.table.index.get_level_values(level).to_numpy() for level in (0, 1))
    traces = []
    for least, colour in _RULE_COLOURS.items():
        rows = at_least == least
        for number, facet in (("recall", ""), ("fdr", "2")):
            where = {"xaxis": f"x{facet}", "yaxis": f"y{facet}", "legendgroup": str(least)}
            percent, hover = 100 * plan.table[f"data_{number}"].to_numpy()[rows], f"%{{y:.1f}}% for {least} of %{{x}}"
            name = "" if facet else f"Hit in at least {least}"
            traces.append(marks.dotted_line(screens[rows], percent, colour, name, hover, **where))
    targets = {"y": plan.settings.target_recall, "y2": plan.settings.target_fdr}
    return figure(
        traces,
        axis("Screens run", domain=[0, 0.45], dtick=1),
        axis("Recall (%)", range=[0, 103]),
        280,
        xaxis2=axis("Screens run", domain=[0.55, 1], dtick=1, anchor="y2"),
        yaxis2=axis("FDR (%)", anchor="x2", rangemode="tozero"),
        shapes=[rule(y, 100 * target, name="Target") for y, target in targets.items()],
    )
