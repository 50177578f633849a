"""Dropped files as read, before anything is saved: an import, or additions to the open dataset."""

import hashlib
import pickle
import shutil
from dataclasses import replace
from pathlib import Path
from threading import Lock

import orjson
from cachetools import TTLCache

from dashboard.address import READING
from dashboard.view import View, per_view
from jloe_engine.errors import InputError
from jloe_engine.files.expression import add_expression
from jloe_engine.files.options import ReadOptions
from jloe_engine.files.reading import Reading, read_files
from jloe_engine.files.samples import add_samples, open_samples
from jloe_engine.progress import Progress, quietly, stage
from jloe_engine.screens import Screens
from jloe_engine.store.dataset_format import read_dataset, write_dataset
from jloe_engine.store.entries import Entry
from jloe_engine.store.home import writing
from jloe_engine.store.revisions import without_expression

# Larger uploads are read by a job, with progress and Cancel, which leaves the result beside them.
QUICK_BYTES = 10 * 10**6
UPLOADS = ("scores", "expression", "samples")
_STATED = [name for name in (*READING, "group_by") if name != "hit_at"]
_OUTCOME = "outcome.pickle"

_remembered: TTLCache[Path, Reading | InputError] = TTLCache(8, ttl=900)
_lock = Lock()


@per_view
def open_entry(view: View) -> Entry:
    """One version of the open dataset, for the whole of a request."""
    return view.workspace.library.entry(view.dataset_name)


def stored(view: View) -> Screens:
    return view.workspace.open(view.dataset_name, open_entry(view).version)


def is_large(view: View) -> bool:
    files = [file for name in ("scores", "expression") for file in view.files(name)]
    return sum(file.stat().st_size for file in files) > QUICK_BYTES


@per_view
def place(view: View) -> Path:
    """A folder beside the uploads, named by everything that the draft depends on."""
    files = [(str(file), file.stat().st_mtime_ns) for name in UPLOADS for file in view.files(name)]
    version = "" if view.option("scores") else open_entry(view).version
    key = orjson.dumps([files, version, *map(view.option, (*_STATED, "symbols"))])
    token = next(filter(None, map(view.option, UPLOADS)), "")
    return view.site.uploads.folder(token) / f"draft-{hashlib.sha256(key).hexdigest()[:24]}"


def _read(view: View, progress: Progress) -> Reading | InputError:
    try:
        if view.option("scores"):
            options = ReadOptions(**{name: view.option(name) for name in _STATED if view.option(name)})  # type: ignore[arg-type]
            symbols = view.references.symbols() if view.option("symbols") == "update" else None
            step = stage(progress, 0, 2) if view.option("expression") else progress
            reading = read_files(view.files("scores"), options, symbols=symbols, progress=step)
            progress = stage(progress, 1, 2)
        else:
            reading = Reading(stored(view), "", [])
        return replace(reading, screens=_with_additions(view, reading.screens, progress))
    except InputError as error:
        return error


def _with_additions(view: View, screens: Screens, progress: Progress) -> Screens:
    for table in sorted(view.files("samples"), key=lambda file: file.stat().st_mtime_ns):
        column = view.option("group_by")
        screens = add_samples(screens, table, column if column and column in open_samples(table).header else None)
    if expression := view.file("expression"):
        symbols = view.references.symbols() if screens.origin.symbols_updated else None
        screens = add_expression(without_expression(screens), expression, symbols, progress)
    return screens


def prepare(view: View, progress: Progress) -> None:
    """Read large uploads, and leave the outcome where the server's process finds it."""
    folder, outcome = place(view), _read(view, progress)
    progress(1, "Preparing the preview")
    with writing("The files were not read"), view.workspace.home.scratch() as scratch:
        kept: object = outcome
        if isinstance(outcome, Reading):
            kept = vars(outcome) | {"screens": write_dataset(scratch, outcome.screens, {})}
        (scratch / _OUTCOME).write_bytes(pickle.dumps(kept))
        # The latest stays: it may be of options that were chosen while this job ran.
        for earlier in sorted(folder.parent.glob("draft-*"), key=lambda draft: draft.stat().st_mtime)[:-1]:
            shutil.rmtree(earlier, ignore_errors=True)
        if not (folder / _OUTCOME).exists():
            scratch.replace(folder)


def _prepared(folder: Path) -> Reading | InputError:
    kept = pickle.loads((folder / _OUTCOME).read_bytes())
    return (
        kept if isinstance(kept, InputError) else Reading(**kept | {"screens": read_dataset(folder, kept["screens"])})
    )


@per_view
def draft(view: View) -> Reading | None:
    """The uploads as read with the chosen options; None while that is still to be done by a job."""
    folder = place(view)
    with _lock:
        outcome = _remembered.get(folder)
    if outcome is None:
        if not is_large(view):
            outcome = _read(view, quietly)
        elif (folder / _OUTCOME).exists():
            outcome = _prepared(folder)
        else:
            if view.option("symbols") == "update":
                view.references.symbols()  # offered here if it is lacking, and not after the job has begun
            return None
        with _lock:
            _remembered[folder] = outcome
    if isinstance(outcome, InputError):
        raise outcome.with_traceback(None)
    return outcome


def release() -> None:
    """Forget the drafts whose uploads are gone, and so unmap their files."""
    with _lock:
        _remembered.expire()
        for folder in [folder for folder in _remembered if not folder.with_name("files").exists()]:
            del _remembered[folder]
