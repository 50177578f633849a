"""Model fit."""

import pandas as pd

from dashboard.address import MODEL
from dashboard.cards import Card, Children, Page, Plot
from dashboard.components import controls
from dashboard.components.columns import column_named
from dashboard.components.notices import caution, numbers, sentence, small_table
from dashboard.view import View
from jloe_engine.errors import AnalysisError, JloeError, counted
from jloe_engine.plots import fit as figures
from jloe_engine.settings import Spec

_MODEL_SPECS = (
    Spec("fit", "Your model's number of essentials", "", 1, 1e6, whole=True),
    Spec("fit", "Your model's FDR", "", 0, 0.99, percent=True),
)


def _answer(view: View) -> Children:
    fit, hits = view.analysis.fit, view.analysis.hits

    def tile(name: str, label: str, form: str) -> tuple[str, str, str]:
        best, low, high = fit.estimates[name]
        return f"{best:{form}}", label, f"good fits: {low:{form}} to {high:{form}}"

    miss_rate = fit.estimates["miss_rate"][0]
    finding = f"misses about {miss_rate:.0%} of the" if miss_rate > 0 else "makes at least as many hits as there are"
    edge = "Good fits touch the edge of the grid, so a better model may lie beyond it. Widen the grid below."
    return [
        sentence(
            f"One screen {finding} essential genes. It finds {hits.mean:,.0f} hits, and the way that "
            f"hits pile up over {counted(len(fit.observed), 'screen')} points to {fit.essentials:,} essential genes."
        ),
        numbers(
            (f"{hits.mean:,.0f}", "hits a screen", f"{hits.definition}, {counted(len(hits.screens.names), 'screen')}"),
            tile("essentials", "essential genes", ",.0f"),
            tile("fdr", "model's FDR for one screen", ".1%"),
            tile("miss_rate", "miss rate, as in the paper", ".0%"),
            tile("strict_miss_rate", "miss rate, counting true hits only", ".0%"),
        ),
        caution(edge) if fit.touches_edge else None,
    ]


def _chosen_model(view: View) -> tuple[int, float] | None:
    """What is left blank is the best fit's."""
    if not any(view.option(name).strip() for name in MODEL):
        return None
    fit = view.analysis.fit
    essentials, fdr = (
        float(spec.typed(view.option(name).strip())) if view.option(name).strip() else best
        for name, spec, best in zip(MODEL, _MODEL_SPECS, (fit.essentials, fit.fdr), strict=True)
    )
    return int(essentials), fdr


def _curve(view: View) -> Plot:
    cumulative, models = view.analysis.cumulative, {}
    caption = "Each further screen adds hits that the earlier ones lacked. Points are exact means, with SD bars."
    if not len(cumulative.hits.rows):
        raise AnalysisError("There are no hits at this threshold, so there is no curve to draw.")
    try:
        fit = view.analysis.fit
        models[f"Best fit: {fit.essentials:,} at {fit.fdr:.1%}"], rmse = fit.model(fit.essentials, fit.fdr)
        caption += f" The best fit has RMSE {rmse:.1f}."
        if chosen := _chosen_model(view):
            models[f"Yours: {chosen[0]:,} at {chosen[1]:.1%}"], rmse = fit.model(*chosen)
            caption += f" Your model has RMSE {rmse:.1f}."
    except JloeError as error:
        caption += f" {error}" * bool(models)  # without any fit, the page's answer says why

    def data() -> pd.DataFrame:
        return cumulative.table.assign(
            **{name: pd.Series(curve, index=range(1, len(curve) + 1)) for name, curve in models.items()}
        )

    return Plot(figures.cumulative_curve(cumulative.table, models), data, caption, cumulative.hits.screens.caveat)


def _errors(view: View) -> Plot:
    fit = view.analysis.fit
    try:
        chosen = _chosen_model(view)
    except JloeError:
        chosen = None  # the curve's caption says why
    caption = (
        "Darker models lie closer to the curve; good ones are within twice the best error. Click a cell to draw it."
    )
    return Plot(figures.error_heatmap(fit, chosen), lambda: fit.table, caption, view.dataset.caveat)


def _grid_controls(view: View) -> list[Children]:
    names = [f"{side}_{end}" for side in ("fdr", "essentials") for end in ("from", "to", "step")]
    return [controls.setting(view, name, explained=False) for name in [*names[:3], "fit_depth", *names[3:]]]


def _model_controls(view: View) -> list[Children]:
    labels = ("Your model: essentials", "Your model: FDR (%)")
    return [
        controls.field(view, name, label, "", "none", style="short") for name, label in zip(MODEL, labels, strict=True)
    ]


def _planner(view: View) -> Plot:
    plan = view.analysis.plan
    caption = (
        "The model lets false hits recur only by chance, so it is far too hopeful, and the advice takes the worse of "
        "the model and the data. Solid lines are the data; dashed lines are your targets."
    )
    rules = {"Recommended": plan.recommended, "Model's best case": plan.best_case}
    rows = [
        [
            title,
            "a hit in at least {} of {}".format(*rule),
            *("too few screens" if x != x else f"{x:.1%}" for x in plan.of(rule)),
        ]
        for title, rule in rules.items()
        if rule
    ]
    table = (
        small_table(["", "Rule", *(column_named(name).title for name in plan.table.columns)], rows) if rows else None
    )
    return Plot(figures.planner_curves(plan), lambda: plan.table, caption, view.dataset.caveat, plan.advice, table)


PAGE = Page(
    "fit",
    "Model fit",
    "How much does one screen miss?",
    _answer,
    [
        Card("cumulative", "Cumulative essentials", "figure", _curve, controls=_model_controls),
        Card("rmse", "Error of each model (RMSE)", "figure", _errors, controls=_grid_controls, steers_answer=True),
        Card(
            "planner",
            "How many screens do I need?",
            "figure",
            _planner,
            wide=True,
            controls=lambda view: [
                controls.setting(view, name, explained=False) for name in ("target_recall", "target_fdr")
            ],
        ),
    ],
)
