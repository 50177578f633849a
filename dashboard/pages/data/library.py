"""The library, and the editor of the open dataset."""

from dash import html

from dashboard.cards import Card, Children, Page, Rows
from dashboard.components.links import button, link
from dashboard.components.notices import hint, sentence, small_table
from dashboard.drafts import with_edits
from dashboard.pages.data import forms
from dashboard.view import View
from jloe_engine.errors import counted
from jloe_engine.kinds import KINDS
from jloe_engine.simulate.panels import BUILT_IN


def _answer(view: View) -> Children:
    dataset = view.dataset
    origin = "simulated " * dataset.simulated
    return sentence(
        f"{dataset.name} holds {origin}{dataset.kind.title} of {counted(len(dataset.genes), 'gene')} in "
        f"{counted(len(dataset.names), 'screen')}."
    )


def _datasets(view: View) -> Children:
    def row(name: str, about: str, deletable: bool) -> list[Children]:
        opening = (
            html.Span("Open now", className="hint")
            if name == view.dataset_name
            else link("Open", "", "button", dataset=name)
        )
        question = f"Delete '{name}' from the library, for everyone who uses this server? This can't be undone."
        deletion = button("Delete", "delete", name, confirm=question) if deletable else None
        return [html.Strong(name), about, html.Div([opening, deletion], className="row")]

    rows = [
        row(
            entry["name"],
            f"{KINDS[entry['kind']].title}, {counted(entry['gene_count'], 'gene')}, "
            f"{counted(len(entry['screens']), 'screen')}",
            deletable=True,
        )
        for entry in view.workspace.library.manifests()
    ]
    rows += [row(name, "built in, simulated", deletable=False) for name in BUILT_IN]
    offers = [
        link("Import screens", "import", "button primary"),
        link("Download public screens", "downloads", "button"),
        button("Clear the cache", "clear-cache", style="quiet"),
    ]
    return [small_table(["Dataset", "Holds", ""], rows), html.Div(offers, className="row")]


def _about(view: View) -> Children:
    sums = [hint(f"{name}: SHA-256 {checksum}") for name, checksum in view.dataset.origin.checksums.items()]
    files = html.Details([html.Summary(f"Read from {counted(len(sums), 'file')}"), *sums]) if sums else None
    return [*forms.description(view.dataset), files]


def _screens(view: View) -> Rows:
    return forms.screen_sheet(view, with_edits(view, view.dataset), editable=view.dataset_name not in BUILT_IN)


def _additions(view: View) -> Children:
    if view.dataset.name in BUILT_IN:
        return None
    waiting = any(view.option(name) for name in ("edits", "samples", "expression"))
    saving = [
        button("Save changes", "save-edits", style="button primary"),
        link("Discard", "", "button", edits="", samples="", expression=""),
    ]
    return [
        html.Div(forms.extra_zones(view), className="zones"),
        html.Div(saving, className="row") if waiting else hint("Edit the table above or add a file, and then save."),
    ]


PAGE = Page(
    "data",
    "Data",
    "What am I looking at?",
    _answer,
    [
        Card("library", "Library", "words", _datasets, wide=True),
        Card("about", "The open dataset", "words", _about, wide=True),
        Card("screens", "Its screens", "sheet", _screens, wide=True),
        Card("additions", "Change it", "words", _additions, wide=True, controls=forms.grouping_control),
    ],
    tab="Library",
)
