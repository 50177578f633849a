"""What the forms that take files share: drop zones, a dataset's description, and how a form ends."""

from collections.abc import Callable
from contextlib import suppress

import orjson
from dash import html

from dashboard import drafts
from dashboard.actions import EMPTY_FORM, Action, Outcome, always
from dashboard.cards import Children
from dashboard.components import controls
from dashboard.components.links import button, drop_zone
from dashboard.components.notices import listed, numbers
from dashboard.uploads import new_token
from dashboard.view import View
from jloe_engine.errors import InputError, JloeError
from jloe_engine.files.contents import MisplacedError
from jloe_engine.files.samples import open_samples
from jloe_engine.method.hits import Hits
from jloe_engine.progress import Progress
from jloe_engine.screens import ALL, UNLABELLED, Screens
from jloe_engine.settings import Settings
from jloe_engine.store.home import writing
from jloe_engine.words import counted, listing

MOST_FILES_SHOWN = 200
_ZONES = ("scores", "samples", "expression", "counts", "guides", "sample_sheet")
# Where a misplaced file belongs: its button, its page if that is another, and its zone.
_PLACES = {
    "scores": ("Import it as scores", "import", "scores"),
    "counts": ("Take it to Read counts", "counts", "counts"),
    "guide-library": ("Use it as the guide library", "counts", "guides"),
    "sample-sheet": ("Use it as the sample sheet", "counts", "sample_sheet"),
    "samples": ("Use it as a sample table", "", "samples"),
    "expression": ("Use it as expression", "", "expression"),
}
_SHELVES = {"gene-list": ("Keep it as a gene list", "lists"), "gene-sets": ("Keep them as gene sets", "sets")}


def _held(view: View, option: str) -> list[str]:
    with suppress(JloeError):
        return [file.name for file in view.files(option)]
    return []


def zone(view: View, option: str, title: str, about: str, many: bool = False) -> html.Div:
    """A drop zone, above the files that it holds."""
    held = _held(view, option)
    if held:
        about = "Drop more to add them" if many else "Drop another to replace it"
    label = [html.Strong(title), html.Span(about)]
    target = drop_zone(label, option, many="yes" if many else "", held=orjson.dumps(held).decode())
    files: list[Children] = [
        html.Span([name, button("Remove", "remove-file", f"{option}/{name}", "quiet")])
        for name in held[:MOST_FILES_SHOWN]
    ]
    if len(held) > 1 or (view.option(option) and not held):
        everything = button(f"Remove all {len(held):,}" if held else "Clear", "remove-file", f"{option}/", "quiet")
        files.insert(0, everything)
    return html.Div([target, html.Div(files, className="held-files")], id=f"zone-{option}", className="zone")


def extra_zones(view: View) -> list[Children]:
    return [
        zone(view, "samples", "Sample table (optional)", "Each screen's line, tissue or condition", many=True),
        zone(view, "expression", "Expression (optional)", "A matrix of log2(TPM+1)"),
    ]


def quick_import() -> html.Div:
    """A zone that saves a clean file at once, and takes any other to the Import page."""
    label = [html.Strong("Your screens"), html.Span("Drop BAGEL or MAGeCK output or a matrix here, or click to choose")]
    return html.Div(drop_zone(label, "scores", many="yes", then="import-dropped"), id="zone-scores", className="zone")


def wrong_place(view: View, read: Callable[[], object]) -> Children:
    """If `read` finds that a dropped file belongs elsewhere, the button that takes it there."""
    try:
        read()
    except MisplacedError as error:
        option = next((option for option in _ZONES if error.file in _held(view, option)), None)
        if option and (place := (_PLACES | _SHELVES).get(error.place)):
            return html.P(button(place[0], "move-file", f"{option}/{error.file}/{error.place}", "button primary"))
    except JloeError:
        pass  # another card says why
    return None


def grouping_control(view: View) -> list[Children]:
    with suppress(JloeError):
        if columns := {name: name for path in view.files("samples") for name in open_samples(path).header if name}:
            return [controls.dropdown(view, "group_by", "Group by the file's", {"": "tissue column"} | columns)]
    return []


def reading_button(view: View) -> html.Button:
    return button("Read the files", "read-draft", style="button primary", auto=drafts.place(view).name)


def usual_hits(screens: Screens) -> Hits | None:
    """None for scores whose threshold the user has yet to give."""
    kind = screens.kind
    known = kind.jloe == "direct" or kind.usual_threshold is not None or screens.score_threshold is not None
    return Hits(screens, Settings()) if known else None


def _tile(number: int, noun: str, remark: str) -> tuple[str, str, str]:
    shown, _, label = counted(number, noun).partition(" ")
    return shown if number else "No", label, remark


def description(screens: Screens, grouped: Screens | None = None) -> list[Children]:
    """`grouped` are the same screens in the groups that the user is giving them."""
    hits, origin = usual_hits(screens), screens.origin
    groups = [name for name in (grouped or screens).groups if name not in (ALL, UNLABELLED)]
    missing = screens.values.size - int(screens.measured.sum())
    facts = numbers(
        _tile(len(screens.genes), "gene", "mouse symbols" if screens.is_mouse else ", ".join(screens.genes[:2]) + "…"),
        _tile(len(screens.names), "screen", f"of {screens.kind.title}"),
        _tile(len(groups), "group", listing(groups, 1) or "all screens go together"),
        (f"{hits.mean:,.0f}", "hits a screen", hits.definition)
        if hits
        else ("?", "hits a screen", "no hit threshold given"),
        _tile(missing, "missing value", "with expression" if screens.expression else "no expression"),
    )
    parts = [facts, listed([*filter(None, [origin.credit]), *origin.notes])]
    if origin.renamed:
        changes = ", ".join(f"{old} → {new}" for old, new in origin.renamed.items())
        parts.append(html.Details([html.Summary(counted(len(origin.renamed), "renamed symbol")), changes]))
    return parts


def finish(view: View, name: str, page: str = "") -> Outcome:
    """After a form has been saved as the dataset `name`: its uploads go, and the dataset opens."""
    _discard_uploads(view, f"These files were saved in '{name}'. It is on the Data page, under Library.")
    return Outcome(f"Saved as {name}.", EMPTY_FORM | {"dataset": name}, page)


def _discard_uploads(view: View, farewell: str) -> None:
    for token in filter(None, map(view.option, _ZONES)):
        view.site.uploads.discard(token, farewell)


def _discard(view: View, _: str, progress: Progress) -> Outcome:
    _discard_uploads(view, "These files were discarded. Drop them again to go on.")
    return Outcome(changes=EMPTY_FORM)


def _remove_file(view: View, argument: str, progress: Progress) -> Outcome:
    option, _, name = argument.partition("/")
    if not name or _held(view, option) in ([], [name]):
        return Outcome(changes={option: ""})
    with writing(f"{name} was not removed", with_path=False):
        for file in view.files(option):
            if file.name == name:
                file.unlink()
    return Outcome()


def _move_file(view: View, argument: str, progress: Progress) -> Outcome:
    option, name, place = argument.split("/")
    if not (file := next((file for file in view.files(option) if file.name == name), None)):
        raise InputError(f"{name} has been moved or removed already.")
    if place in _SHELVES:
        message = f"It is kept as {view.references.add(_SHELVES[place][1], file)}, for everyone who uses this server."
        return Outcome(message, _remove_file(view, f"{option}/{name}", progress).changes)
    _, page, target = _PLACES[place]
    page = page or ("data" if view.address.page == "data" else "import")
    joins = page == view.address.page and target in ("scores", "samples") and view.option(target)
    token = view.option(target) if joins else new_token()
    emptied = {option: ""} if _held(view, option) == [name] else {}
    with writing(f"{name} was not moved", with_path=False):
        file.replace(view.site.uploads.made(token) / name)
    return Outcome(changes=emptied | {target: token}, page=page)


def _read_draft(view: View, _: str, progress: Progress) -> Outcome:
    drafts.prepare(view, progress)
    return Outcome()


ACTIONS = [
    Action("read-draft", "Reading the files", _read_draft, always),
    Action("discard", "Discarding", _discard),
    Action("remove-file", "Removing the file", _remove_file),
    Action("move-file", "Moving the file", _move_file),
]
