"""The actions behind the buttons. Each takes the view, its button's argument, and a way to report progress."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from dashboard import drafts
from dashboard.address import FORM, as_option
from dashboard.designs import designs
from dashboard.exports.bundle import write_bundle
from dashboard.exports.record import options_of
from dashboard.pages.tissues import run_key
from dashboard.view import View
from jloe_engine.counts.pipeline import score_counts
from jloe_engine.errors import InputError
from jloe_engine.files.expression import add_expression
from jloe_engine.files.samples import add_samples
from jloe_engine.files.sources import stem
from jloe_engine.files.writing import safe_name
from jloe_engine.progress import Progress
from jloe_engine.reports.record import read_record
from jloe_engine.store.catalogue import REFERENCES

_EMPTY_FORM = dict.fromkeys(FORM, "")
QUICK_VALUES = 5 * 10**6


@dataclass(frozen=True)
class Outcome:
    """What the browser is to say, and where it is to go."""

    message: str = ""
    changes: Mapping[str, str] = field(default_factory=dict)
    page: str = ""
    download: str = ""
    failed: bool = False


@dataclass(frozen=True)
class Action:
    run: Callable[[View, str, Progress], Outcome]
    is_long: Callable[[View], bool] = lambda view: False  # a long one runs in the background


def _fetch(view: View, keys: str, progress: Progress) -> Outcome:
    if names := view.workspace.fetch(keys.split(), progress):
        return Outcome(f"{names[0]} is in the library, and open.", {"dataset": names[0]})
    return Outcome("Downloaded.")


def _add_reference(view: View, key: str, progress: Progress) -> Outcome:
    if key not in (*REFERENCES, "lists", "sets"):
        raise InputError(f"There is no reference called '{key}'.")
    name = view.references.add(key, view.files("upload")[0])
    changes = {"sets": {"sets": name}, "lists": {"enrich": name}}.get(key, {})
    if key == "lists" and view.address.page == "tissues":
        changes = {"lists": as_option([name])}
    return Outcome("The file is saved, for everyone who uses this server.", changes)


def _read_draft(view: View, _: str, progress: Progress) -> Outcome:
    drafts.read_draft(view, progress)
    return Outcome()


def _save_import(view: View, _: str, progress: Progress) -> Outcome:
    if (draft := drafts.draft(view)) is None:
        raise InputError("The files have not been read with these options yet.")
    progress(0.5, "Saving")
    name = view.option("name", draft.screens.name).strip()
    view.workspace.save(replace(drafts.require_screens(drafts.arranged(view, draft.screens)), name=name))
    _discard_uploads(view)
    return Outcome(
        f"Saved as {name}.", _EMPTY_FORM | {"dataset": name}, "fit" if len(draft.screens.names) > 2 else "mine"
    )


def _save_edits(view: View, _: str, progress: Progress) -> Outcome:
    screens = view.dataset
    if samples := view.file("samples"):
        screens = add_samples(screens, samples, view.option("group_by") or None)
    if expression := view.file("expression"):
        symbols = view.references.symbols() if screens.origin.symbols_updated else None
        screens = add_expression(screens, expression, symbols, progress)
    view.workspace.save(drafts.require_screens(drafts.with_edits(view, screens)), replace=True)
    _discard_uploads(view)
    notes = screens.origin.notes[len(view.dataset.origin.notes) :]
    return Outcome(" ".join(["Saved.", *notes]), _EMPTY_FORM | {"tissue": ""})


def _score_counts(view: View, _: str, progress: Progress) -> Outcome:
    counts = view.files("counts")[0]
    name = view.option("name", stem(counts.name)).strip()
    view.workspace.require_free(name)
    scoring = score_counts(
        counts,
        view.references,
        screens=designs(view),
        library=view.file("guides"),
        resample=view.option("resampling") != "none",
        update_symbols=view.option("symbols") == "update",
        protein_coding=view.option("coding") == "coding",
        drop_multi_target=view.option("multi_target") != "keep",
        progress=progress,
    )
    diagnostics = {screen.name: screen.diagnostics for screen in scoring.screens}
    view.workspace.save(replace(scoring.dataset, name=name, diagnostics=diagnostics))
    _discard_uploads(view)
    return Outcome(f"Saved as {name}.", _EMPTY_FORM | {"dataset": name})


def _discard_uploads(view: View) -> None:
    for token in filter(None, map(view.option, (*drafts.UPLOADS, "counts", "guides"))):
        view.site.uploads.discard(token)


def _delete(view: View, name: str, progress: Progress) -> Outcome:
    view.workspace.library.delete(name)
    return Outcome(f"Deleted {name}.", {"dataset": view.workspace.names()[0]} if name == view.dataset_name else {})


def _clear_cache(view: View, _: str, progress: Progress) -> Outcome:
    view.workspace.cache.clear()
    return Outcome("The cache is empty. The library is untouched.")


def _run_tissues(view: View, _: str, progress: Progress) -> Outcome:
    view.workspace.cache.fetch(run_key(view), lambda: view.analysis.rescue_by_tissue(progress))
    return Outcome()


def _bundle(view: View, _: str, progress: Progress) -> Outcome:
    token = secrets.token_hex(16)
    write_bundle(
        view,
        view.site.uploads.folder(token) / "files" / f"{safe_name(f'JLOE {view.place}'.replace(',', ''))}.zip",
        progress,
    )
    return Outcome(download=f"made/{token}")


def _load_settings(view: View, _: str, progress: Progress) -> Outcome:
    record = read_record(view.files("upload")[0])
    changes = dict.fromkeys(view.address.options, "") | options_of(record, view.site)
    return Outcome(f"Loaded the settings for {changes['dataset']}.", changes)


def _always(view: View) -> bool:
    return True


ACTIONS = {
    "fetch": Action(_fetch, _always),
    "add-reference": Action(_add_reference),
    "read-draft": Action(_read_draft, _always),
    "save-import": Action(_save_import, drafts.is_large),
    "save-edits": Action(_save_edits, lambda view: drafts.is_large(view) or view.dataset.values.size > QUICK_VALUES),
    "score-counts": Action(_score_counts, _always),
    "delete": Action(_delete),
    "clear-cache": Action(_clear_cache),
    "run-tissues": Action(_run_tissues, _always),
    "bundle": Action(_bundle, _always),
    "load-settings": Action(_load_settings),
}
