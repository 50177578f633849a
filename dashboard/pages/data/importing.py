"""Import, with a preview."""

from contextlib import suppress
from dataclasses import replace

from dash import html

from dashboard import drafts
from dashboard.actions import Action, Outcome
from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import button, link
from dashboard.components.notices import caution, hint, problem, sentence
from dashboard.designs import SYMBOLS
from dashboard.pages.data import forms, sample_table
from dashboard.view import View
from jloe_engine.errors import ChoiceError, InputError, JloeError
from jloe_engine.files.contents import MisplacedError
from jloe_engine.files.options import GENES_IN_COLUMNS, GENES_IN_ROWS
from jloe_engine.files.reading import Reading
from jloe_engine.kinds import BINARY, KINDS
from jloe_engine.lines import without_replicate
from jloe_engine.progress import Progress
from jloe_engine.screens import Screens
from jloe_engine.settings import SPECS
from jloe_engine.words import counted

FEW_SCREENS = 3  # too few to lend each other evidence, so they are called against a panel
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
    about = "Drop BAGEL or MAGeCK files, a matrix, an .h5ad or a zip, or click to choose"
    zones = [forms.zone(view, "scores", "Scores", about, many=True), *forms.extra_zones(view)]
    discard = html.P(button("Discard", "discard")) if any(map(view.option, drafts.UPLOADS)) else None
    return [html.Div(zones, className="zones"), None if _ready(view) else discard]


def _with_threshold(view: View, screens: Screens) -> Screens:
    if not (typed := view.option("hit_at").strip()):
        return screens
    threshold = float(SPECS["score_threshold"].typed(typed))
    origin = replace(screens.origin, options={**screens.origin.options, "threshold": threshold})
    return screens.remembered(("hit_at", threshold), lambda: replace(screens, score_threshold=threshold, origin=origin))


def _grouped(view: View, screens: Screens) -> Screens:
    """With the screens that have no tissue grouped as the user chose."""
    if (how := view.option("unlabelled", "together")) == "together":
        return screens
    unlabelled = [name for name, tissue in zip(screens.names, screens.tissues, strict=True) if not tissue]
    return screens.regrouped({name: without_replicate(name) if how == "names" else name for name in unlabelled})


def _preview(view: View) -> Children:
    if not view.option("scores"):
        return None
    try:
        if (draft := drafts.draft(view)) is None:
            return forms.reading_button(view)
    except MisplacedError as error:
        return [problem(error), forms.wrong_place(view, lambda: drafts.draft(view))]
    screens = _with_threshold(view, draft.screens)
    grouped = _grouped(view, screens)
    with suppress(JloeError):  # said beside Save
        grouped = sample_table.with_edits(view, grouped)
    return [*map(caution, draft.doubts), *forms.description(screens, grouped), _outdated_symbols(view, screens)]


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
    except MisplacedError:
        return []
    except JloeError:
        pass  # the preview says why, and these controls may be the remedy
    kinds = {name: kind.title[0].upper() + kind.title[1:] for name, kind in KINDS.items()}
    kind = draft.screens.kind if draft else KINDS.get(view.option("kind"))
    parts = [controls.dropdown(view, "kind", "Kind of score", kinds, kind.name if kind else "")]
    if kind and kind.jloe != "direct" and kind is not BINARY:
        usual = "optional" if kind.usual_threshold is None else f"{kind.usual_threshold:g}"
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


def _screens(view: View) -> Children:
    if not (draft := _ready(view)):
        return None
    screens = draft.screens
    with suppress(JloeError):  # said in the preview
        screens = _with_threshold(view, screens)
    return sample_table.table(view, _grouped(view, screens), screens)


def _grouping_controls(view: View) -> list[Children]:
    draft = _ready(view)
    if not draft or draft.screens.tissues.count("") < 2:
        return []
    return [controls.dropdown(view, "unlabelled", "How do the screens without a tissue belong together?", _UNLABELLED)]


def _saving(view: View) -> Children:
    if not (draft := _ready(view)):
        return None
    try:
        sample_table.with_edits(view, draft.screens)
        view.workspace.require_free(_name(view, draft))
    except JloeError as error:
        return caution(str(error))
    return hint("It goes into the library, for everyone who uses this server.")


def _name(view: View, draft: Reading) -> str:
    return view.option("name").strip() or view.workspace.library.free_name(draft.screens.name)


def _saving_controls(view: View) -> list[Children]:
    if not (draft := _ready(view)):
        return []
    name = controls.field(view, "name", "Name", view.workspace.library.free_name(draft.screens.name))
    return [name, button("Save to the library", "save-import", style="button primary"), button("Discard", "discard")]


def _save(view: View, _: str, progress: Progress) -> Outcome:
    if not view.option("scores") or (draft := drafts.draft(view)) is None:
        raise InputError("The scores have not been read with these options yet. Save once the preview shows them.")
    screens = _grouped(view, _with_threshold(view, draft.screens))
    if question := sample_table.spelling_question(view, screens, "save-import"):
        return question
    screens = replace(sample_table.with_edits(view, screens), name=_name(view, draft))
    view.workspace.save(screens)
    can_be_fitted = len(screens.kept.names) > FEW_SCREENS and forms.usual_hits(screens)
    return forms.finish(view, screens.name, "fit" if can_be_fitted else "mine")


def _import_dropped(view: View, _: str, progress: Progress) -> Outcome:
    if drafts.is_large(view):
        drafts.prepare(view, progress)
    if not (draft := _ready(view)) or draft.doubts:
        return Outcome(changes={"scores": view.option("scores")}, page="import")
    screens = draft.screens
    name = view.workspace.keep(screens)
    size = f"{counted(len(screens.genes), 'gene')} in {counted(len(screens.names), 'screen')}"
    return replace(forms.finish(view, name), message=f"Saved as {name}: {screens.kind.title} of {size}.")


PAGE = Page(
    "import",
    "Data",
    "Bring your own screens",
    lambda view: sentence(
        "Drop the scores as they are, and check them before they are saved. For guide read counts, go to ",
        link("Read counts", "counts"),
        ".",
    ),
    [
        Card("files", "1. Files", "words", _files, wide=True),
        Card("preview", "2. What was understood", "words", _preview, wide=True, controls=_reading_controls),
        Card("screens", "3. Screens, groups and conditions", "words", _screens, wide=True, controls=_grouping_controls),
        Card("saving", "4. Save", "words", _saving, wide=True, controls=_saving_controls),
    ],
    tab="Import",
    actions=[
        Action("save-import", "Saving", _save),
        Action("import-dropped", "Reading the files", _import_dropped, drafts.is_large),
        *forms.ACTIONS,
    ],
)
