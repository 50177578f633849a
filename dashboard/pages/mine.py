"""My screens, against a reference panel."""

import numpy as np
import pandas as pd

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import controls
from dashboard.components.notices import caution, hint, sentence
from dashboard.view import View, per_view
from jloe_engine.arrays import Bools
from jloe_engine.errors import AnalysisError, counted
from jloe_engine.method.against import Against
from jloe_engine.plots import rescue as figures
from jloe_engine.studies.call_tables import call_table, score_column
from jloe_engine.studies.quality import scale_ratios, screen_quality

MOST_SCREENS, FEW_SCREENS = 24, 6
UNLIKE_SCALE = 1.5
_SHOWN = {
    "borderline": "Borderline genes",
    "rescued": "Rescued genes",
    "called": "Hits and rescued genes",
    "all": "Every gene",
}


def _usual(view: View) -> list[str]:
    names = view.analysis.unfiltered.names.tolist()
    return names if len(names) <= FEW_SCREENS else names[:1]


@per_view
def against(view: View) -> Against:
    reference, mine = view.partner("reference"), view.many("mine", _usual(view))
    if not 0 < len(mine) <= MOST_SCREENS:
        raise AnalysisError(f"Choose 1 to {MOST_SCREENS} of your screens. `jloe run --against` takes any number.")
    return view.analysis.of(view.dataset.select(mine)).against(reference)


def shown_screen(view: View) -> str:
    screens = against(view).screens
    return str(screens.select([view.option("my_screen", screens.names[0])]).names[0])


def _in_screen(view: View, cells: Bools) -> pd.DataFrame:
    result = against(view)
    return call_table(result, cells & (result.screens.names.to_numpy() == shown_screen(view)))


def _answer(view: View) -> Children:
    result, screen = against(view), shown_screen(view)
    column, panel = result.screens.names.tolist().index(screen), result.reference.screens
    hits, borderline, rescued = (
        int(cells[:, column].sum()) for cells in (result.hits.mask, result.borderline, result.rescued)
    )
    lacking = int((~result.in_reference).sum())
    gaps = f" The reference lacks {counted(lacking, 'gene')}, which keep their plain call." if lacking else ""
    return [
        sentence(
            f"{screen} has {counted(hits, 'hit')}. Of its {counted(borderline, 'borderline gene')}, {rescued:,} are "
            f"rescued by the evidence of {counted(len(panel.names), 'reference screen')}."
        ),
        hint(
            f"Borderline genes score from {result.priors.cutoffs[-1]:.3g} up to the threshold. Each of your screens is "
            f"called on its own, with {result.priors.description.replace('these screens', 'the reference')}.{gaps}"
        ),
        _scale_caution(view, result, screen),
    ]


def _scale_caution(view: View, result: Against, screen: str) -> Children:
    mine, panel = view.quality_of(result.screens), view.quality_of(result.reference.screens)
    times = np.nan if mine is None or panel is None else scale_ratios(mine, panel)[screen]
    if not (times > UNLIKE_SCALE or times < 1 / UNLIKE_SCALE):
        return None
    return caution(
        f"Its reference essentials score {times:.1f} times as high as the panel's. Bayes factors grow with guides and "
        f"replicates, so the same threshold is {'looser' if times > 1 else 'stricter'} for this screen."
    )


def _verdicts(view: View) -> Rows:
    result, shown = against(view), view.choice("show", _SHOWN)
    everything = np.ones_like(result.called)
    cells = {"borderline": result.borderline, "rescued": result.rescued, "called": result.called}.get(shown, everything)
    caption = f"{_SHOWN[shown]} of {shown_screen(view)}, by falling score. The call frequency decides the verdict."
    return Rows(_in_screen(view, cells), caption, result.caveat, hidden=["screen"])


def _support(view: View) -> Plot:
    result = against(view)
    table, score = _in_screen(view, result.borderline), score_column(result)
    figure = figures.score_against_support(table, score, result.screens.kind.unit, result.hits.threshold)
    return Plot(
        figure,
        lambda: table,
        "The more reference screens found a gene, the less its own score must prove.",
        result.caveat,
    )


def _scale(view: View) -> Plot:
    result = against(view)
    sides = {"mine": result.screens, "reference": result.reference.screens}
    tables = [
        screen_quality(screens, view.references.markers(screens, "Comparing scale and quality")).assign(role=role)
        for role, screens in sides.items()
    ]
    table = pd.concat(tables)
    caption = "Scores grow with guides and replicates. The panel's priors suit a screen that lies among its own."
    return Plot(figures.scale_and_quality(table, result.screens.kind.unit), lambda: table, caption, result.caveat)


def _all_screens(view: View) -> Rows | None:
    result = against(view)
    if len(result.screens.names) == 1:
        return None
    return Rows(call_table(result, result.rescued), "Every rescue in each of your screens.", result.caveat)


def _controls(view: View) -> list[Children]:
    choices = view.screen_labels(view.analysis.unfiltered)
    return [
        controls.several(view, "mine", "My screens", choices, _usual(view)),
        *controls.partner(view, "reference", "Reference dataset"),
    ]


def _table_controls(view: View) -> list[Children]:
    screens = view.screen_labels(against(view).screens)
    return [controls.dropdown(view, "my_screen", "Screen", screens), controls.dropdown(view, "show", "Show", _SHOWN)]


PAGE = Page(
    "mine",
    "My screens",
    "Which of my borderline genes are real?",
    _answer,
    [
        Card("verdicts", "Verdicts", "genes", _verdicts, wide=True, controls=_table_controls),
        Card("support", "Score against support", "figure", _support),
        Card("scale", "My screens beside the panel's", "figure", _scale),
        Card("my-rescues", "Rescues in all my screens", "genes", _all_screens, wide=True),
    ],
    controls=_controls,
    in_bundle=lambda view: bool(view.partner_name("reference")),
)
