"""Model fit."""

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import button
from dashboard.components.notices import caution, hint, numbers, sentence
from dashboard.view import View
from jloe_engine.reports.topics.fit import MODEL, TOPIC, poor_screen_note
from jloe_engine.studies.miss_rate import depth_sentence
from jloe_engine.words import counted, exact_percent

_FORMS = {"essentials": "{:,.0f}".format, "fdr": exact_percent}


def _answer(view: View) -> Children:
    fit, hits = view.analysis.fit, view.analysis.hits
    found = (f"{hits.mean:,.0f}", "hits a screen", f"{hits.definition}, {counted(len(hits.screens.names), 'screen')}")
    if fit.best_on_edge:
        advice = "Widen the grid below. Screens that agree almost wholly, as replicates do, may have no best model."
        return [sentence(f"{fit.finding}."), numbers(found), caution(advice)]

    def tile(name: str, label: str) -> tuple[str, str, str]:
        best, low, high = map(_FORMS.get(name, "{:.0%}".format), fit.estimates[name])
        return best, label, f"good fits: {low} to {high}"

    edge = "Good fits touch the edge of the grid, so their range may go on beyond it."
    remarks = [depth_sentence(fit, view.analysis.cumulative), edge if fit.touches_edge else ""]
    return [
        sentence(" ".join(filter(None, [f"{fit.finding}.", poor_screen_note(view)]))),
        numbers(
            found,
            tile("essentials", "essential genes"),
            tile("fdr", "model's FDR for one screen"),
            tile("miss_rate", "miss rate, as in the paper"),
            tile("strict_miss_rate", "miss rate, counting true hits only"),
        ),
        hint(" ".join(filter(None, remarks))),
        _unchecked(view),
    ]


def _unchecked(view: View) -> Children:
    if view.quality_of(view.analysis.screens) is not None or view.references.has("essentials"):
        return None
    keys = "mouse-essentials mouse-non-essentials" if view.dataset.is_mouse else "essentials non-essentials"
    offer = button("Download the reference lists to check", "fetch", keys, "quiet")
    return caution("Poor screens can double this figure, and the quality of these is unchecked. ", offer)


def _grid_controls(view: View) -> list[Children]:
    names = [f"{side}_{end}" for side in ("fdr", "essentials") for end in ("from", "to", "step")]
    return [controls.setting(view, name, explained=False) for name in [*names[:3], "fit_depth", *names[3:]]]


def _model_controls(view: View) -> list[Children]:
    labels = ("Your model: essentials", "Your model: FDR (%)")
    return [
        controls.field(view, name, label, "", "none", style="short") for name, label in zip(MODEL, labels, strict=True)
    ]


def _target_controls(view: View) -> list[Children]:
    return [controls.setting(view, name, explained=False) for name in ("target_recall", "target_fdr")]


PAGE = Page(
    TOPIC.name,
    "The paper",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["cumulative"], controls=_model_controls),
        Card.of(TOPIC["rmse"], controls=_grid_controls, steers_answer=True),
        Card.of(TOPIC["planner"], wide=True, controls=_target_controls),
    ],
    tab="Model fit",
    needs=["threshold"],
    dependents={"tissue": list(MODEL)},
)
