"""My screens: from a lab's file to a list with an FDR."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from dash import html

from dashboard.actions import Action, Outcome, always
from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import data, link
from dashboard.components.notices import caution, hint, numbers, sentence
from dashboard.pages import public_panel
from dashboard.pages.data import forms
from dashboard.view import View
from jloe_engine.callers.calibrated import calls as calibrated
from jloe_engine.callers.calibrated.calls import CalibratedCalls
from jloe_engine.callers.calls import Calls
from jloe_engine.callers.jloe import JloeCalls
from jloe_engine.errors import JloeError
from jloe_engine.number_forms import FORMS
from jloe_engine.progress import Progress
from jloe_engine.reports.topics import TOPICS, mine
from jloe_engine.reports.topics.mine import SHOWN, TOPIC, is_by_jloe, my_caller, my_calls, shown_screen
from jloe_engine.words import counted, exact_percent, is_or_are


def _awaits_lists(view: View) -> bool:
    return my_caller(view) == calibrated.CALLER.name and public_panel.lacking_lists(view) is not None


def _holds_scores(view: View) -> bool:
    return calibrated.CALLER.takes(view.dataset.kind)


def _is_ready(view: View) -> bool:
    """Until then, the answer says what to do, and no card repeats it."""
    return _holds_scores(view) and not _awaits_lists(view)


def _answer(view: View) -> Children:
    if not _holds_scores(view):
        held = f"{view.dataset_name} holds {view.dataset.kind.title}, so it can serve as a panel."
        return sentence(f"{held} Drop the scores of your own screens above, or choose their dataset.")
    if _awaits_lists(view):
        return public_panel.offer(view, "One more step. Your screens can be called at a chosen FDR")
    calls, screen = my_calls(view), shown_screen(view)
    if isinstance(calls, CalibratedCalls):
        said = _calibrated(view, calls, screen)
    else:
        opening = _by_jloe(calls, screen) if isinstance(calls, JloeCalls) else _by_another(calls, screen)
        said = [*opening, public_panel.appraised(view, calls, screen)]
    return [*said, *map(caution, calls.warnings)]


def _in(calls: Calls, screen: str, *masks: np.ndarray) -> list[int]:
    return [int(mask[:, calls.screens.names.get_loc(screen)].sum()) for mask in masks]


def _calibrated(view: View, calls: CalibratedCalls, screen: str) -> list[Children]:
    appraisal = calls.appraisal
    hits, rescues, common, new, undropped = _in(
        calls, screen, calls.is_hit, calls.is_rescued, appraisal.is_common_rescue, appraisal.is_new, calls.did_not_drop
    )
    found = f"{screen} has {counted(hits + rescues, 'essential gene')} at {exact_percent(calls.settings.max_fdr)} FDR"
    if not appraisal.has_panel:
        return [
            sentence(f"{found}, from your screen alone."),
            public_panel.offer(view, "Genes that fell just short can be rescued"),
        ]
    doubt = "{:.0%} to {:.0%} may be false".format(*appraisal.new_fdr(screen)) if new else "the panel has them all"
    errors = [FORMS["share"](share) for share in (appraisal.fdr(screen), appraisal.rescue_fdr(screen))]
    said = ["An estimated {} of the list is false, and {} of the rescues.".format(*errors)] if rescues else []
    said += filter(None, [calls.noise_caution, calls.basis])
    if lacking := int((calls.calibration.tally.measured == 0).sum()):
        said.append(f"It lacks {lacking:,} of your genes, often for an outdated symbol: those stand on their score.")
    return [
        sentence(f"{found}: {hits:,} from your screen alone, {rescues:,} with the panel."),
        numbers(
            (f"{new:,}", "new hit" if new == 1 else "new hits", doubt),
            (f"{common:,}", "rescued: common essentials", "nearly every line needs them"),
            (f"{rescues - common:,}", "rescued: context genes", "they deserve more doubt"),
            (f"{undropped:,}", "did not drop", "though common essentials"),
        ),
        hint(" ".join(said)),
    ]


def _by_jloe(calls: JloeCalls, screen: str) -> list[Children]:
    assert calls.against
    hits, borderline, rescued = _in(calls, screen, calls.is_hit, calls.is_borderline, calls.is_rescued)
    lacking = int((~calls.against.in_reference).sum())
    gaps = f" The reference lacks {counted(lacking, 'gene')}, for which the threshold decides." if lacking else ""
    references = counted(len(calls.against.reference.screens.names), "reference screen")
    return [
        sentence(
            f"{screen} has {counted(hits, 'hit')}. Of its {counted(borderline, 'borderline gene')}, {rescued:,} "
            f"{is_or_are(rescued)} rescued by the evidence of {references}."
        ),
        hint(f"Borderline genes score from {calls.priors.cutoffs[-1]:.3g} up to the threshold. {calls.basis}{gaps}"),
    ]


def _by_another(calls: Calls, screen: str) -> list[Children]:
    hits, rescued = _in(calls, screen, calls.is_hit, calls.is_rescued)
    rescues = f", and {counted(rescued, 'rescue')} by {calls.title}" if calls.can_rescue else ""
    return [sentence(f"{screen} has {counted(hits, 'hit')} ({calls.hit_definition}){rescues}.")]


def _controls(view: View) -> list[Children]:
    menus: list[Children] = []
    with suppress(JloeError):
        offered = view.screen_labels(mine.on_offer(view).screens)
        if is_by_jloe(view):
            usual = mine.usual_screens(view)
            menus.append(controls.several(view, "mine", "My screens", offered, usual))
            menus += controls.partner(view, "reference", "Reference dataset")
            offered = {name: offered.get(name, name) for name in view.many("mine", usual)}
        if len(offered) > 1 or view.option("my_screen"):
            menus.append(controls.dropdown(view, "my_screen", "Screen", offered, _usual_screen(view)))
    # The zone is the way in, and steps back once real scores are open.
    style = "way-in slim" if _holds_scores(view) and not view.dataset.simulated else "way-in"
    return [*menus, html.Div(forms.quick_import(), className=style)]


def _usual_screen(view: View) -> str | None:
    with suppress(JloeError):
        return shown_screen(view)
    return None


def _list_menu(view: View) -> list[Children]:
    return [controls.dropdown(view, "show", "Show", {name: SHOWN[name] for name in mine.lists(view)})]


def _methods(view: View) -> Children:
    return [
        html.P(mine.methods(view), id="my-methods-text"),
        html.Div(
            [
                html.Button("Copy", className="button", **data(quote="my-methods-text")),
                link("Download everything, with citations", "export", "button"),
            ],
            className="row",
        ),
    ]


def _shown_if(card: Card, applies: Callable[[View], bool]) -> Card:
    return replace(card, make=lambda view: card.make(view) if applies(view) else None)


def _has_a_few(view: View) -> bool:
    """For one screen the table would repeat the first, and for many it is too long to redraw at each move."""
    return not is_by_jloe(view) and 1 < len(my_calls(view).screens.names) <= mine.FEW_SCREENS


def _has_several_by_jloe(view: View) -> bool:
    return is_by_jloe(view) and len(my_calls(view).screens.names) > 1


def _call_screens(view: View, _: str, progress: Progress) -> Outcome:
    """In the server's own process, where the fit is then remembered."""
    view.progress = progress
    calls = view.analysis.calls
    for topic in (topic for topic in TOPICS if topic.name == view.address.page):
        for result in topic.results:  # which may call other screens too
            with suppress(JloeError):
                result.make(view)
    return Outcome(f"Called {counted(len(calls.screens.names), 'screen')}.")


_CARDS = [
    Card.of(TOPIC["verdicts"], wide=True, controls=_list_menu),
    *(Card.of(TOPIC[name]) for name in ("support", "scale", "my-references", "my-fdr", "my-panel", "my-similar")),
    Card.of(TOPIC["my-undropped"], wide=True),
    Card.of(TOPIC["my-screens"], wide=True),
    _shown_if(Card.of(TOPIC["my-calls"], wide=True), _has_a_few),
    _shown_if(Card.of(TOPIC["my-rescues"], wide=True), _has_several_by_jloe),
    Card("my-methods", "For your methods", "words", _methods, wide=True),
]
PAGE = Page(
    TOPIC.name,
    "My screens",
    TOPIC.question,
    _answer,
    [_shown_if(card, _is_ready) for card in _CARDS],
    controls=_controls,
    needs=["panel"],
    caller_option="my_caller",
    actions=[
        public_panel.FETCH,
        Action("call-screens", "Calling the screens", _call_screens, always, own_process=False),
    ],
    dependents={
        "tissue": ["mine", "my_screen"],
        "mine": ["my_screen"],
        "my_caller": ["show", "mine", "my_screen"],
        "panel": ["show"],
        "reference": ["reference_tissue"],
    },
)
