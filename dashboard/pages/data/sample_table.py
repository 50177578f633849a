"""A dataset's sample table as the user edits it, on import and later."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard.actions import Offer, Outcome
from dashboard.cards import Children
from dashboard.components.notices import hint
from dashboard.editor import editor, edits
from dashboard.pages.data.forms import usual_hits
from dashboard.view import View
from jloe_engine.errors import SettingsError
from jloe_engine.screens import CONDITION, GROUP, OTHER_NAMES, Screens
from jloe_engine.store.revisions import usual_spellings
from jloe_engine.words import listing

_OWN = "sample:"  # before the name of a lab's own column, which may be anything
_CAPTION = (
    "Screens of one group, usually a tissue, lend each other evidence. Give treated or knockout arms a condition: "
    "screens of different conditions lend each other none."
)


def _own_columns(screens: Screens) -> list[str]:
    return [column for column in screens.annotations if column not in (GROUP, CONDITION)]


def table(view: View, screens: Screens, scored: Screens, editable: bool = True) -> Children:
    """`screens` are as they were before any edit. `scored` have the same scores, and remember what those gave."""
    samples = screens.samples
    shown = samples[[GROUP, CONDITION]].assign(use=~screens.names.isin(screens.left_out))
    if hits := usual_hits(scored):
        shown["hits"] = hits.per_screen
    shown["missing"] = scored.remembered("gaps", lambda: np.isnan(scored.values).sum(axis=0))
    if (quality := view.quality_of(scored)) is not None:
        shown["f_measure"] = quality["f_measure"]
        if poor := view.poor_screens(scored):
            shown["caution"] = np.where(screens.names.isin(poor), "low quality", "")
    own = {f"{_OWN}{column}": column for column in _own_columns(screens)}
    shown = pd.concat([shown, samples.drop(columns=[GROUP, CONDITION]).add_prefix(_OWN)], axis=1)
    titles = own | {f"{_OWN}{OTHER_NAMES}": "Other names", GROUP: "Group", CONDITION: "Condition"}
    if not editable:
        return [hint("Simulated data can't be edited."), editor(shown.drop(columns="use"), (), titles)]
    return [hint(_CAPTION), editor(shown, (GROUP, CONDITION, "use", *own), titles)]


def _typed(view: View, screens: Screens, column: str) -> dict[str, str]:
    return {name: str(text or "").strip() for name, text in edits(view, column).items() if name in screens.names}


def _respellings(view: View, screens: Screens, column: str) -> dict[str, str]:
    typed, labels = _typed(view, screens, column), screens.tissues if column == GROUP else screens.conditions
    edited = [typed.get(name, label) for name, label in zip(screens.names, labels, strict=True)]
    return usual_spellings(edited, typed.values())


def with_edits(view: View, screens: Screens) -> Screens:
    if not view.option("edits"):
        return screens

    def labels(column: str) -> dict[str, str]:
        usual = _respellings(view, screens, column) if view.option("spellings") == "merge" else {}
        return {name: usual.get(label, label) for name, label in _typed(view, screens, column).items()}

    used = edits(view, "use")
    left_out = tuple(name for name in screens.names if not used.get(name, name not in screens.left_out))
    edited = replace(screens.regrouped(labels(GROUP)), left_out=left_out)
    if len(left_out) == len(screens.names):
        raise SettingsError("Every screen is left out. Tick at least one under Use.")
    texts = {column: _typed(view, screens, f"{_OWN}{column}") for column in _own_columns(screens)}
    for column, typed in (texts | {CONDITION: labels(CONDITION)}).items():
        if typed:
            edited = edited.annotated(column, typed)
    return edited


def spelling_question(view: View, screens: Screens, action: str) -> Outcome | None:
    """`lung` typed beside `Lung` would silently make two groups."""
    usual = _respellings(view, screens, GROUP) | _respellings(view, screens, CONDITION)
    if not usual or view.option("spellings"):
        return None
    pairs = listing(f"'{typed}' beside '{label}'" for typed, label in usual.items())
    version = {"version": view.option("version")}
    answers = {"merge": f"Use {listing(dict.fromkeys(usual.values()), 2)}", "keep": "Keep them apart"}
    offers = [Offer(label, action, options=version | {"spellings": answer}) for answer, label in answers.items()]
    return Outcome(f"Not saved yet: the table has {pairs}. Are they the same?", failed=True, offers=offers)
