"""Public data, and a lab's own reference files."""

from dash import html

from dashboard.actions import Action, Offer, Outcome, always, file_to_download
from dashboard.cards import Card, Children, Page
from dashboard.components.links import button, drop_zone, link
from dashboard.components.notices import caution, hint, sentence, small_table
from dashboard.view import View
from jloe_engine.errors import InputError, JloeError
from jloe_engine.files.writing import safe_name
from jloe_engine.progress import Progress
from jloe_engine.reports.run import as_option
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import DATASETS, REFERENCES
from jloe_engine.store.home import writing
from jloe_engine.store.reference_files import SHELVES
from jloe_engine.words import listing


def _datasets(view: View) -> Children:
    rows = [
        [
            [html.Strong(public.name), hint(public.description)],
            public.scores.makers,
            public.scores.terms,
            link("Open", "fit", "button", dataset=name)
            if (name := view.workspace.holding(key))
            else button("Download", "fetch", key),
        ]
        for key, public in DATASETS.items()
    ]
    return small_table(["Screens", "Made by", "Terms", ""], rows)


def _upload(label: str, key: str) -> Children:
    return drop_zone(label, style="button", then="add-reference", argument=key)


def _own_file(view: View, key: str, name: str) -> list[Children]:
    """A lab's file, what it holds, and what can be done with it."""
    try:
        about = [html.Strong(name), f": {view.references.size(key)}"]
    except JloeError as error:
        about = [html.Strong(name), caution(str(error))]
    question = f"Remove {name}, for everyone who uses this server?"
    tools = [
        button("Download", "copy-reference", key, "quiet"),
        button("Remove", "remove-reference", key, "quiet", confirm=question),
    ]
    return [
        *about,
        html.Span(tools, className="file-tools"),
    ]


def _references(view: View) -> Children:
    references = view.references
    lacking = [key for key in REFERENCES if not references.has(key)]

    def row(key: str) -> list[Children]:
        resource = REFERENCES[key]
        if references.stored.own(key):
            own = [html.Div(_own_file(view, key, references.title(key))), hint(f"In place of {resource.title}")]
            return [own, "Your lab", "", _upload("Upload another", key)]
        damage = caution("The copy here is damaged.") if references.stored.is_damaged(key) else None
        state = button("Download", "fetch", key) if key in lacking else html.Span("Ready", className="ready")
        offers = html.Div([state, _upload("Use your own", key)], className="row")
        return [[resource.title, damage], resource.makers, resource.terms, offers]

    everything = button("Download all that are missing", "fetch", " ".join(lacking)) if lacking else None
    return [small_table(["File", "Made by", "Terms", ""], list(map(row, REFERENCES))), everything]


def _shelves(view: View) -> Children:
    names = [name for shelf in SHELVES for name in view.references.stored.shelved(shelf)]
    return [
        hint("Lists to overlap with calls, and sets to test for enrichment. Everyone who uses this server sees them."),
        *(html.P(_own_file(view, name, name)) for name in names),
        html.P([_upload("Upload a list", "lists"), _upload("Upload a GMT", "sets")], className="row"),
    ]


def _fetch(view: View, keys: str, progress: Progress) -> Outcome:
    if names := view.workspace.fetch(keys.split(), progress):
        return Outcome(f"{names[0]} is in the library.", {"dataset": names[0]})
    return Outcome(f"Downloaded: {listing((REFERENCES[key].title for key in keys.split()), 3)}.")


def _add_reference(view: View, key: str, progress: Progress) -> Outcome:
    if key not in (*REFERENCES, *SHELVES):
        raise InputError(f"There is no reference called '{key}'.")
    references, path = view.references, view.files("upload")[0]
    size = references.checked(key, path)
    if key in REFERENCES and references.has(key) and not view.option("replacing"):
        answer = Offer("Replace it", "add-reference", key, {"upload": view.option("upload"), "replacing": "yes"})
        if not (references.is_published(key) and downloads.is_intact(path, REFERENCES[key])):
            question = f"Use {path.name} ({size}) in place of {references.title(key)}, for everyone on this server?"
            return Outcome(f"{question} Results that rest on it will change.", failed=True, offers=[answer])
    name = references.add(key, path)
    chosen = {"sets": {"sets": name}, "lists": {"enrich": name}}.get(key, {})
    if key == "lists" and view.address.page == "tissues":
        chosen = {"lists": as_option([name])}
    message = f"Saved {name}, with {size}, for everyone who uses this server."
    return Outcome(message, {} if view.address.page == "downloads" else chosen)


def _copy_reference(view: View, key: str, progress: Progress) -> Outcome:
    name = view.references.title(key) if key in REFERENCES else key
    with writing("Nothing was downloaded"):
        path, outcome = file_to_download(view, f"{safe_name(name)}.txt")
        path.write_text(view.references.uploaded_text(key), "utf-8")
    return outcome


def _remove_reference(view: View, key: str, progress: Progress) -> Outcome:
    stored = view.references.stored
    stored.remove(stored.uploaded(key))
    return Outcome("Removed.")


PAGE = Page(
    "downloads",
    "Data",
    "Which public data can I use?",
    lambda view: sentence(
        "Each comes from its makers, under their terms, and is checked against a checksum. Nothing is downloaded "
        "until you ask."
    ),
    [
        Card("public", "Public screens", "words", _datasets, wide=True),
        Card("references", "Reference files", "words", _references, wide=True),
        Card("shelves", "Your lab's gene lists and sets", "words", _shelves, wide=True),
    ],
    tab="Downloads",
    actions=[
        Action("fetch", "Downloading", _fetch, always),
        Action("add-reference", "Saving the file", _add_reference),
        Action("copy-reference", "Copying the file", _copy_reference),
        Action("remove-reference", "Removing the file", _remove_reference),
    ],
)
