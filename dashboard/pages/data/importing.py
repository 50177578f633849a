"""Import, with a preview."""

from contextlib import suppress

from dash import html

from dashboard import drafts
from dashboard.cards import Card, Children, Page, Rows
from dashboard.components import controls
from dashboard.components.links import button, link
from dashboard.components.notices import caution, hint, sentence
from dashboard.designs import SYMBOLS
from dashboard.pages.data import forms
from dashboard.view import View
from jloe_engine.errors import ChoiceError, JloeError, counted
from jloe_engine.files.options import GENES_IN_COLUMNS, GENES_IN_ROWS
from jloe_engine.files.reading import Reading
from jloe_engine.kinds import BINARY, KINDS
from jloe_engine.screens import Screens

_ORIENTATIONS = {GENES_IN_ROWS: "Genes in rows", GENES_IN_COLUMNS: "Genes in columns"}
_QUESTIONS = {
    "duplicates": "For repeated genes, keep the",
    "column": "Score column",
    "sheet": "Sheet",
    "member": "File in the archive",
}
_UNLABELLED = {
    "together": "One group: same tissue or line",
    "names": "Group replicates by name",
    "apart": "Each on its own",
}


def _files(view: View) -> Children:
    about = "Drop a matrix, BAGEL files or a zip of them here, or click to choose"
    return html.Div(
        [forms.zone(view, "scores", "Scores", about, many=True), *forms.extra_zones(view)], className="zones"
    )


def _preview(view: View) -> Children:
    if not view.option("scores"):
        return None
    if (draft := drafts.draft(view)) is None:
        return button("Read the files", "read-draft", style="button primary", auto=drafts.draft_key(view))
    screens = drafts.arranged(view, draft.screens)
    return [*map(caution, draft.doubts), *forms.description(screens), _outdated_symbols(view, screens)]


def _outdated_symbols(view: View, screens: Screens) -> Children:
    if screens.origin.symbols_updated or not view.references.has("hgnc"):
        return None
    renames = view.references.symbols().renames(screens.genes.tolist())
    offer = link("Update them", symbols="update")
    return hint(f"{counted(len(renames), 'gene symbol')} can be brought up to date. ", offer) if renames else None


def _reading_controls(view: View) -> list[Children]:
    if not view.option("scores"):
        return []
    draft, asked = None, {name: [view.option(name)] for name in _QUESTIONS if view.option(name)}
    try:
        draft = drafts.draft(view)
    except ChoiceError as error:
        asked |= {error.option: error.choices} if error.option in _QUESTIONS else {}
    except JloeError:
        pass  # the preview says why, and these controls may be the remedy
    kinds = {name: kind.title[0].upper() + kind.title[1:] for name, kind in KINDS.items()}
    kind = draft.screens.kind if draft else KINDS.get(view.option("kind"))
    parts = [controls.dropdown(view, "kind", "Kind of score", kinds, kind.name if kind else "")]
    if kind and kind.jloe != "direct" and kind is not BINARY:
        usual = "needed" if kind.usual_threshold is None else f"{kind.usual_threshold:g}"
        parts.append(controls.field(view, "hit_at", f"Hit: {kind.unit} {kind.comparison}", "", usual, style="short"))
    parts += [
        controls.dropdown(view, "orientation", "Layout", _ORIENTATIONS, draft.orientation if draft else ""),
        controls.dropdown(view, "symbols", "Gene symbols", SYMBOLS),
        *forms.grouping_control(view),
    ]
    return parts + [
        controls.dropdown(view, name, _QUESTIONS[name], {c: c for c in choices}, "") for name, choices in asked.items()
    ]


def _ready(view: View) -> Reading | None:
    with suppress(JloeError):
        return drafts.draft(view) if view.option("scores") else None
    return None


def _screens(view: View) -> Rows | None:
    draft = _ready(view)
    return forms.screen_sheet(view, drafts.arranged(view, draft.screens)) if draft else None


def _grouping_controls(view: View) -> list[Children]:
    draft = _ready(view)
    if not draft or draft.screens.tissues.count("") < 2:
        return []
    return [controls.dropdown(view, "unlabelled", "How do the screens without a tissue belong together?", _UNLABELLED)]


def _saving(view: View) -> Children:
    return button("Save to the library", "save-import", style="button primary") if _ready(view) else None


def _name_controls(view: View) -> list[Children]:
    draft = _ready(view)
    return [controls.field(view, "name", "Name", view.workspace.library.free_name(draft.screens.name))] if draft else []


PAGE = Page(
    "import",
    "Data",
    "Bring your own screens",
    lambda view: sentence(
        "Drop the scores as they are. You see what was understood, and can correct it, before anything is saved. "
        "For guide read counts, go to ",
        link("Read counts", "counts"),
        ".",
    ),
    [
        Card("files", "1. Files", "words", _files, wide=True),
        Card("preview", "2. What was understood", "words", _preview, wide=True, controls=_reading_controls),
        Card("screens", "3. Screens and their groups", "sheet", _screens, wide=True, controls=_grouping_controls),
        Card("saving", "4. Save", "words", _saving, wide=True, controls=_name_controls),
    ],
    tab="Import",
)
