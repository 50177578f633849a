"""My screens, with the evidence of public ones."""

import numpy as np

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.notices import caution, hint, sentence
from dashboard.view import View
from jloe_engine.errors import counted
from jloe_engine.method.against import Against
from jloe_engine.reports.topics.mine import SHOWN, TOPIC, my_calls, shown_screen, usual_screens
from jloe_engine.studies.quality import scale_ratios

UNLIKE_SCALE = 1.5


def _answer(view: View) -> Children:
    calls, screen = my_calls(view), shown_screen(view)
    assert calls.against
    column, reference = calls.screens.names.tolist().index(screen), calls.against.reference.screens
    hits, borderline, rescued = (
        int(cells[:, column].sum()) for cells in (calls.is_hit, calls.is_borderline, calls.is_rescued)
    )
    lacking = int((~calls.against.in_reference).sum())
    gaps = f" The reference lacks {counted(lacking, 'gene')}, which keep their plain call." if lacking else ""
    return [
        sentence(
            f"{screen} has {counted(hits, 'hit')}. Of its {counted(borderline, 'borderline gene')}, {rescued:,} are "
            f"rescued by the evidence of {counted(len(reference.names), 'reference screen')}."
        ),
        hint(f"Borderline genes score from {calls.priors.cutoffs[-1]:.3g} up to the threshold. {calls.basis}{gaps}"),
        _scale_caution(view, calls.against, screen),
    ]


def _scale_caution(view: View, result: Against, screen: str) -> Children:
    mine, theirs = view.quality_of(result.screens), view.quality_of(result.reference.screens)
    times = np.nan if mine is None or theirs is None else scale_ratios(mine, theirs).get(screen, np.nan)
    if not (times > UNLIKE_SCALE or times < 1 / UNLIKE_SCALE):
        return None
    return caution(
        f"Its reference essentials score {times:.1f} times as high as the reference's. Bayes factors grow with guides "
        f"and replicates, so the same threshold is {'looser' if times > 1 else 'stricter'} for this screen."
    )


def _controls(view: View) -> list[Children]:
    choices = view.screen_labels(view.analysis.screens)
    return [
        controls.several(view, "mine", "My screens", choices, usual_screens(view)),
        *controls.partner(view, "reference", "Reference dataset"),
    ]


def _table_controls(view: View) -> list[Children]:
    screens = view.screen_labels(my_calls(view).screens)
    return [controls.dropdown(view, "my_screen", "Screen", screens), controls.dropdown(view, "show", "Show", SHOWN)]


PAGE = Page(
    TOPIC.name,
    "My screens",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["verdicts"], wide=True, controls=_table_controls),
        Card.of(TOPIC["support"]),
        Card.of(TOPIC["scale"]),
        Card.of(TOPIC["my-rescues"], wide=True),
    ],
    controls=_controls,
    dependents={"tissue": ["mine", "my_screen"], "mine": ["my_screen"], "reference": ["reference_tissue"]},
)
