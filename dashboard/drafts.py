"""An import before it is saved: the uploaded files as read, and the user's corrections."""

import hashlib
from dataclasses import replace
from typing import Any

import orjson

from dashboard.address import READING
from dashboard.view import View, per_view
from jloe_engine.errors import ChoiceError, InputError, SettingsError
from jloe_engine.files.options import ReadOptions
from jloe_engine.files.reading import Reading, read_files
from jloe_engine.lines import without_replicate
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import Screens
from jloe_engine.settings import SPECS
from jloe_engine.store.home import writing
from jloe_engine.store.library import Library

# Larger uploads are read in the background, with progress and Cancel.
QUICK_BYTES = 10 * 10**6
UPLOADS = ("scores", "samples", "expression")
_STATED = [name for name in (*READING, "group_by") if name != "hit_at"]


def is_large(view: View) -> bool:
    return sum(file.stat().st_size for name in UPLOADS for file in view.files(name)) > QUICK_BYTES


def draft_key(view: View) -> str:
    chosen = [view.option(name) for name in (*UPLOADS, *_STATED, "symbols")]
    return hashlib.sha256(orjson.dumps(chosen)).hexdigest()[:24]


def _shelf(view: View) -> Library:
    return Library(view.workspace.home, view.site.uploads.folder(view.option("scores")) / "draft")


def read_draft(view: View, progress: Progress = quietly) -> None:
    """Read the uploads, and keep the outcome beside them: the next request may come to another process."""
    files, shelf, key = view.files("scores"), _shelf(view), draft_key(view)
    symbols = view.references.symbols() if view.option("symbols") == "update" else None
    outcome: dict[str, Any] = {"key": key}
    try:
        options = ReadOptions(**{name: view.option(name) for name in _STATED if view.option(name)})  # type: ignore[arg-type]
        reading = read_files(files, options, view.file("samples"), view.file("expression"), symbols, progress)
    except InputError as error:
        outcome["error"] = [str(error), getattr(error, "option", ""), getattr(error, "choices", [])]
    else:
        for earlier in shelf.manifests():
            shelf.erase(shelf.delete(earlier["name"]))
        shelf.add(replace(reading.screens, name=key))
        outcome |= {"name": reading.screens.name, "orientation": reading.orientation, "doubts": reading.doubts}
    with writing("The files were not read"):
        written = shelf.folder.with_name(f"{key}.json")
        written.write_bytes(orjson.dumps(outcome))
        written.replace(shelf.folder.with_name("outcome.json"))


@per_view
def draft(view: View) -> Reading | None:
    """The uploads as read with the chosen options; None where that is still to be done in the background."""
    large, shelf, key = is_large(view), _shelf(view), draft_key(view)
    record = shelf.folder.with_name("outcome.json")
    if not record.exists() or orjson.loads(record.read_bytes())["key"] != key:
        if large:
            if view.option("symbols") == "update":
                view.references.symbols()
            return None
        read_draft(view)
    outcome = orjson.loads(record.read_bytes())
    if "error" in outcome:
        raise ChoiceError(*outcome["error"])
    return Reading(replace(shelf.open(key), name=outcome["name"]), outcome["orientation"], outcome["doubts"])


def arranged(view: View, screens: Screens) -> Screens:
    """A draft with the threshold and the groups that the user gave it."""
    if typed := view.option("hit_at").strip():
        threshold = float(SPECS["score_threshold"].typed(typed))
        origin = replace(screens.origin, options={**screens.origin.options, "threshold": threshold})
        screens = replace(screens, score_threshold=threshold, origin=origin)
    if (how := view.option("unlabelled", "together")) != "together":
        unlabelled = [name for name, tissue in zip(screens.names, screens.tissues, strict=True) if not tissue]
        screens = screens.regrouped({name: without_replicate(name) if how == "names" else name for name in unlabelled})
    return with_edits(view, screens)


def edits(view: View, column: str) -> dict[str, Any]:
    """What the user typed or ticked in one column of the page's sheet, by row."""
    rows = view.structured("edits", {})
    return {row: cells[column] for row, cells in rows.items() if isinstance(cells, dict) and column in cells}


def with_edits(view: View, screens: Screens) -> Screens:
    if not view.option("edits"):
        return screens
    used = edits(view, "use")
    left_out = tuple(name for name in screens.names if not used.get(name, name not in screens.left_out))
    groups = {name: str(group or "") for name, group in edits(view, "group").items()}
    return replace(screens.regrouped(groups), left_out=left_out)


def require_screens(screens: Screens) -> Screens:
    if len(screens.left_out) == len(screens.names):
        raise SettingsError("Every screen is left out. Tick at least one.")
    return screens
