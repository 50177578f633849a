"""Changing the open dataset: what would change is shown first, and is saved to the version that it was made on."""

from contextlib import suppress
from dataclasses import replace

from dash import html

from dashboard import drafts
from dashboard.actions import EMPTY_FORM, Action, Offer, Outcome
from dashboard.cards import Card, Children
from dashboard.components import controls
from dashboard.components.links import button, data
from dashboard.components.notices import hint, listed, problem
from dashboard.pages.data import forms, sample_table
from dashboard.view import View, per_view
from jloe_engine.errors import InputError, JloeError, StoreError
from jloe_engine.progress import Progress
from jloe_engine.screens import Screens
from jloe_engine.simulate.panels import BUILT_IN
from jloe_engine.store.revisions import differences, without_expression

_CHANGES = ("edits", "samples", "expression", "rename", "regroup", "no_expression")


@per_view
def _staged(view: View) -> Screens | None:
    """With every change but the table's edits; None while large files are still to be read."""
    screens = drafts.stored(view)
    if view.option("samples") or view.option("expression"):
        if (draft := drafts.draft(view)) is None:
            return None
        screens = draft.screens
    if view.option("no_expression") == "remove" and not view.option("expression"):
        screens = without_expression(screens)
    return screens.grouped_by(view.option("regroup")) if view.option("regroup") else screens


def _revised(view: View, staged: Screens) -> Screens:
    return replace(sample_table.with_edits(view, staged), name=view.option("rename").strip() or staged.name)


def _in_table(view: View) -> Screens:
    """A file that can't be read never takes the table away."""
    with suppress(JloeError):
        if staged := _staged(view):
            return staged
    return drafts.stored(view)


def _table(view: View) -> Children:
    if view.dataset_name in BUILT_IN:
        return sample_table.table(view, view.dataset, view.dataset, editable=False)
    return sample_table.table(view, _in_table(view), drafts.stored(view))


def _is_changeable(view: View) -> bool:
    with suppress(JloeError):
        return view.dataset.name not in BUILT_IN
    return False


def _change_controls(view: View) -> list[Children]:
    if not _is_changeable(view):
        return []
    parts = [controls.field(view, "rename", "Name", view.dataset.name)]
    if columns := {column: column for column in view.dataset.annotations}:
        parts.append(controls.dropdown(view, "regroup", "Group screens by", {"": "their present groups"} | columns))
    if view.dataset.expression and not view.option("expression"):
        parts.append(controls.dropdown(view, "no_expression", "Its expression", {"": "Keep it", "remove": "Remove it"}))
    return [*parts, *forms.grouping_control(view)]


def _additions(view: View) -> Children:
    if not _is_changeable(view):
        return None
    return [html.Div(forms.extra_zones(view), className="zones"), forms.wrong_place(view, lambda: _staged(view))]


def _preview(view: View) -> Children:
    try:
        if (staged := _staged(view)) is None:
            return forms.reading_button(view)
        revised = _revised(view, staged)
        view.workspace.require_free(revised.name, drafts.open_entry(view))
    except JloeError as error:
        return problem(error)
    sentences = [sentence for kind in differences(drafts.stored(view), revised).values() for sentence in kind]
    return listed(sentences) if sentences else hint("Nothing yet. Edit the table, the name or the files above.")


def _pending(view: View) -> Children:
    if not _is_changeable(view):
        return None
    entry, pending = drafts.open_entry(view), "yes" if any(map(view.option, _CHANGES)) else ""
    return html.Div(_preview(view), **data(dataset=entry.name, version=entry.version, pending=pending))


def _saving_buttons(view: View) -> list[Children]:
    return [button("Save changes", "save-edits", style="button primary"), button("Discard", "discard")]


def _save(view: View, _: str, progress: Progress) -> Outcome:
    name, version = view.dataset_name, view.option("version")
    try:
        view.workspace.library.entry(name, version)
    except StoreError as error:
        if name not in view.workspace.library:
            raise
        again = Offer("Save that", "save-edits", options={"version": drafts.open_entry(view).version})
        return Outcome(
            f"{error} The page now shows what it would do to the present version.", failed=True, offers=[again]
        )
    if (staged := _staged(view)) is None:
        raise InputError("The files are still being read. Save once the page shows what they will change.")
    if question := sample_table.spelling_question(view, staged, "save-edits"):
        return question
    revised = _revised(view, staged)
    if not (kinds := list(differences(drafts.stored(view), revised))):
        return Outcome("There is nothing to save: the dataset is like that already.", EMPTY_FORM)
    what = ", ".join(kinds).capitalize()
    saved = view.workspace.change(name, version, lambda before: revised, what)
    changes = {**forms.finish(view, revised.name).changes, "tissue": ""}
    return Outcome(f"Saved. {what}.", changes, offers=[Offer("Undo", "undo", f"{saved} {revised.name}")])


CARDS = [
    Card("screens", "Its sample table", "words", _table, wide=True),
    Card("additions", "Change it", "words", _additions, wide=True, controls=_change_controls),
    Card("pending", "Saving will", "words", _pending, wide=True, controls=_saving_buttons),
]
ACTIONS = [Action("save-edits", "Saving", _save)]
