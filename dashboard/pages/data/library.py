"""The library: what it holds, what was deleted from it, and the open dataset."""

from datetime import datetime

from dash import html

from dashboard import drafts
from dashboard.actions import EMPTY_FORM, Action, Offer, Outcome, file_to_download
from dashboard.cards import Card, Children, Page
from dashboard.components.links import button, link
from dashboard.components.notices import caution, hint, sentence, small_table
from dashboard.pages.data import changes, forms
from dashboard.view import View
from jloe_engine.files.writing import safe_name, table_text, write_scores, write_screen_files
from jloe_engine.kinds import BF, KINDS
from jloe_engine.progress import Progress
from jloe_engine.simulate.panels import BUILT_IN
from jloe_engine.store.entries import KEPT_DAYS, Entry
from jloe_engine.store.home import writing
from jloe_engine.words import counted

QUICK_VALUES = 10**6


def _answer(view: View) -> Children:
    dataset = view.dataset
    scores = f"simulated {dataset.kind.title}" if dataset.simulated else dataset.kind.title
    return sentence(
        f"{dataset.name} holds {scores} of {counted(len(dataset.genes), 'gene')} in "
        f"{counted(len(dataset.names), 'screen')}."
    )


def _when(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds)
    return f"{moment.day} {moment:%b %Y, %H:%M}"


def _holds(entry: Entry) -> Children:
    if not (held := entry.manifest):
        return caution(entry.fault)
    size = f"{counted(held['gene_count'], 'gene')}, {counted(len(held['screens']), 'screen')}"
    return f"{KINDS[held['kind']].title}, {size}"


def _datasets(view: View) -> Children:
    def opening(name: str) -> Children:
        if name == view.dataset_name:
            return html.Span("Open now", className="hint")
        return link("Open", "", "button", dataset=name)

    def row(entry: Entry) -> list[Children]:
        question = f"Delete '{entry.name}' for everyone who uses this server? It can be restored for {KEPT_DAYS} days."
        deletion = button("Delete", "delete", f"{entry.version} {entry.name}", confirm=question)
        buttons = html.Div([html.Span() if entry.fault else opening(entry.name), deletion], className="row")
        return [html.Strong(entry.name), _holds(entry), _when(entry.manifest.get("changed_at", entry.touched)), buttons]

    rows = [row(entry) for entry in view.workspace.library.entries().values()]
    empty = None if rows else hint("The library holds no real screens yet. Import your own, or download public ones.")
    rows += [[html.Strong(n), "built in, simulated", "", html.Div(opening(n), className="row")] for n in BUILT_IN]
    offers = [
        link("Import screens", "import", "button primary"),
        link("Download public screens", "downloads", "button"),
        button("Clear the cache", "clear-cache", style="quiet"),
    ]
    return [empty, small_table(["Dataset", "Holds", "Last changed", ""], rows), html.Div(offers, className="row")]


def _deleted(view: View) -> Children:
    def row(entry: Entry) -> list[Children]:
        key, question = entry.folder.name, f"Erase '{entry.name}' for good? This can't be undone."
        buttons = [button("Restore", "restore", key), button("Erase", "erase", key, confirm=question)]
        holds = "damaged" if entry.fault else _holds(entry)
        return [entry.name, holds, _when(entry.touched), html.Div(buttons, className="row")]

    rows = [row(entry) for entry in view.workspace.library.deleted()]
    note = hint(f"Each keeps its disk space for {KEPT_DAYS} days, unless you erase it.")
    return [note, small_table(["Dataset", "Held", "Deleted", ""], rows)] if rows else None


def _last_change(view: View) -> Children:
    if view.dataset_name in BUILT_IN or not (entry := drafts.open_entry(view)).manifest["previous"]:
        return None
    what = entry.manifest["change"]
    undo = button("Redo" if what.startswith("Undone") else "Undo", "undo", f"{entry.version} {entry.name}", "quiet")
    return hint(f"Last change, {_when(entry.manifest['changed_at'])}: {what[0].lower()}{what[1:]}. ", undo)


def _about(view: View) -> Children:
    dataset = view.dataset
    sums = [hint(f"{name}: SHA-256 {checksum}") for name, checksum in dataset.origin.checksums.items()]
    files = html.Details([html.Summary(f"Read from {counted(len(sums), 'file')}"), *sums]) if sums else None
    downloads = [
        html.Span("Download"),
        button("Scores as a matrix", "take-away", "scores"),
        button("BAGEL files" if dataset.kind is BF else "A file for each screen", "take-away", "screens"),
        button("Sample table", "take-away", "samples"),
    ]
    return [*forms.description(dataset), files, _last_change(view), html.P(downloads, className="row")]


def _take_away(view: View, part: str, progress: Progress) -> Outcome:
    dataset = view.dataset
    ending = {"scores": "tsv", "screens": "zip"}.get(part, "csv")
    marked = f"{dataset.name} (simulated data)" if dataset.simulated else dataset.name
    with writing("Nothing was downloaded"):
        path, outcome = file_to_download(view, f"{safe_name(f'{marked} {part}')}.{ending}")
        if part == "scores":
            write_scores(dataset, path)
        elif part == "screens":
            write_screen_files(dataset, path, progress)
        else:
            path.write_text(table_text(dataset.samples, dataset.caveat), "utf-8-sig")
    return outcome


def _delete(view: View, argument: str, progress: Progress) -> Outcome:
    version, _, name = argument.partition(" ")
    undo = Offer("Undo", "restore", view.workspace.library.delete(name, version))
    leaving = EMPTY_FORM | {"dataset": view.workspace.names()[0]} if name == view.dataset_name else {}
    return Outcome(f"Deleted {name}.", leaving, offers=[undo])


def _restore(view: View, key: str, progress: Progress) -> Outcome:
    name = view.workspace.library.restore(key)
    return Outcome(f"{name} is back in the library.", {"dataset": name})


def _erase(view: View, key: str, progress: Progress) -> Outcome:
    view.workspace.library.erase(key)
    return Outcome("Erased.")


def _undo(view: View, argument: str, progress: Progress) -> Outcome:
    version, _, name = argument.partition(" ")
    former = view.workspace.library.undo(name, version)
    following = {"dataset": former, "tissue": ""} if name == view.dataset_name else {}
    return Outcome(f"{former} is as it was before its last change.", following)


def _clear_cache(view: View, _: str, progress: Progress) -> Outcome:
    view.workspace.cache.clear()
    return Outcome("The cache is empty. The library is untouched.")


PAGE = Page(
    "data",
    "Data",
    "What am I looking at?",
    _answer,
    [
        Card("library", "Library", "words", _datasets, wide=True, steers_answer=True),
        Card("deleted", "Recently deleted", "words", _deleted, wide=True),
        Card("about", "The open dataset", "words", _about, wide=True),
        *changes.CARDS,
    ],
    tab="Library",
    actions=[
        Action("take-away", "Writing the file", _take_away, lambda view: view.dataset.values.size > QUICK_VALUES),
        Action("delete", "Deleting", _delete),
        Action("restore", "Restoring", _restore),
        Action("erase", "Erasing", _erase),
        Action("undo", "Undoing", _undo),
        Action("clear-cache", "Clearing the cache", _clear_cache),
        *changes.ACTIONS,
    ],
)
