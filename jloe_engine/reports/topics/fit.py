"""Model fit."""

import pandas as pd

from jloe_engine.errors import JloeError
from jloe_engine.plots import fit as plots
from jloe_engine.reports.results import Plot, Result, Topic
from jloe_engine.reports.run import Run
from jloe_engine.settings import Spec
from jloe_engine.studies.miss_rate import poor_screen_sentence
from jloe_engine.words import exact_percent

MODEL = {
    "model_essentials": Spec("fit", "Your model's number of essentials", "", 1, 1e6, whole=True),
    "model_fdr": Spec("fit", "Your model's FDR", "", 0, 0.99, percent=True),
}


def poor_screen_note(run: Run) -> str:
    analysis = run.analysis
    return poor_screen_sentence(analysis.fit, analysis.hits, run.poor_screens(analysis.screens))


def _chosen_model(run: Run) -> tuple[int, float] | None:
    """What is left blank is the best fit's."""
    if not any(run.option(name).strip() for name in MODEL):
        return None
    fit = run.analysis.fit
    essentials, fdr = (
        float(spec.typed(run.option(name).strip())) if run.option(name).strip() else best
        for (name, spec), best in zip(MODEL.items(), (fit.essentials, fit.fdr), strict=True)
    )
    return int(essentials), fdr


def _curve(run: Run) -> Plot:
    cumulative, models = run.analysis.cumulative, {}
    caption = "Each further screen adds hits that the earlier ones lacked. Points are exact means, with SD bars."
    try:
        fit = run.analysis.fit
        models[f"Best fit: {fit.essentials:,} at {exact_percent(fit.fdr)}"], rmse = fit.model(fit.essentials, fit.fdr)
        caption += f" The best fit has RMSE {rmse:.1f}."
        if chosen := _chosen_model(run):
            models[f"Yours: {chosen[0]:,} at {exact_percent(chosen[1])}"], rmse = fit.model(*chosen)
            caption += f" Your model has RMSE {rmse:.1f}."
    except JloeError as error:
        if models:  # without any fit, the next result says why
            caption += f" {error}"

    def data() -> pd.DataFrame:
        curves = {name: pd.Series(curve, index=range(1, len(curve) + 1)) for name, curve in models.items()}
        return cumulative.table.assign(**curves)

    if not len(cumulative.hits.rows):
        caption = "There are no hits at this threshold."
    return Plot(lambda: plots.cumulative_curve(cumulative.table, models), data, caption, run.dataset.caveat)


def _errors(run: Run) -> Plot:
    fit = run.analysis.fit
    try:
        chosen = _chosen_model(run)
    except JloeError:
        chosen = None  # the curve's caption says why
    caption = "Darker models lie closer to the curve; good ones are within twice the best error."
    return Plot(
        lambda: plots.error_heatmap(fit, chosen), lambda: fit.table, caption, fit.caveat, tip="Click a cell to draw it."
    )


def _planner(run: Run) -> Plot:
    plan = run.analysis.plan
    caption = (
        "Each rule as it fares in these screens, where genes that only a second set of screens finds stand for false "
        "hits. Dashed lines are your targets."
    )
    return Plot(lambda: plots.planner_curves(plan), lambda: plan.table, caption, run.dataset.caveat, plan.advice)


def _methods(run: Run) -> str:
    fit = run.analysis.fit
    fitted = (
        f"A synthetic genome was fitted to the cumulative hits of 1 to {len(fit.observed)} screens (Dede and Hart, "
        f"2023), over {fit.essentials_grid[0]:,} to {fit.essentials_grid[-1]:,} essential genes and per-screen false "
        f"discovery rates (FDRs) of {exact_percent(fit.fdr_grid[0])} to {exact_percent(fit.fdr_grid[-1])}."
    )
    if fit.best_on_edge:
        return f"{fitted} The best fit lay on the edge of that grid, so no miss rate was estimated."
    miss_rate, lowest, highest = fit.estimates["miss_rate"]
    edge = ", which reached the edge of the grid" if fit.touches_edge else ""
    found = (
        f"The best fit had {fit.essentials:,} essential genes at an FDR of {exact_percent(fit.fdr)}, a miss rate of "
        f"{miss_rate:.0%} ({lowest:.0%} to {highest:.0%} over fits within twice the lowest RMSE{edge})."
    )
    return " ".join(filter(None, [fitted, found, poor_screen_note(run)]))


TOPIC = Topic(
    "fit",
    "How much does one screen miss?",
    [
        Result("cumulative", "Cumulative essentials", "figure", _curve),
        Result("rmse", "Error of each model", "figure", _errors),
        Result("planner", "How many screens do I need?", "figure", _planner),
    ],
    [_methods],
)
