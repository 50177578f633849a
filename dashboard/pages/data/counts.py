"""From read counts to scores."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from dash import html

from dashboard import designs
from dashboard.actions import Action, Outcome, always
from dashboard.cards import Card, Children, Page, Plot, Rows, across_tissues
from dashboard.components import controls
from dashboard.components.links import button, link
from dashboard.components.notices import caution, hint, listed, problem, sentence
from dashboard.editor import editor
from dashboard.pages.data import forms
from dashboard.view import View
from jloe_engine.counts.design import arms
from jloe_engine.counts.quality import CountQuality
from jloe_engine.counts.record import how_scored
from jloe_engine.errors import ChoiceError, JloeError
from jloe_engine.files.counts import REPEATS
from jloe_engine.files.sources import stem
from jloe_engine.kinds import BF, FOLD_CHANGE
from jloe_engine.method.hits import Hits
from jloe_engine.progress import Progress
from jloe_engine.reports.topics.scoring import TOPIC, chromosomes, quality_plot, quality_rows, scored_screen
from jloe_engine.words import counted

MOST_CAUTIONS = 8
_ZONES = {
    "counts": ("Read counts or fold changes", "A guide, its gene, then a column for each sample"),
    "guides": ("Guide library (optional)", "Each guide's gene, or its position to correct for copy number"),
    "sample_sheet": ("Sample sheet (optional)", "Each sample's screen, control and condition"),
}
_ONLY_FOR_BFS = ("fit", "resampling")


def _answer(view: View) -> Children:
    if not scored_screen(view):
        return sentence("Drop your guides' read counts to see whether each sample worked, and to score the genes.")
    dataset = view.dataset
    held = f"{dataset.kind.title} of {counted(len(dataset.genes), 'gene')} in {counted(len(dataset.names), 'screen')}"
    if dataset.kind is BF:
        hits = Hits(dataset, view.analysis.settings)
        held += f", with {hits.mean:,.0f} hits{' a screen' if len(dataset.names) > 1 else ''} ({hits.definition})"
    steps = [("Call essential genes", "mine")] if dataset.kind is BF else []
    with suppress(JloeError):
        if len({arm.condition for arm in arms(dataset).values()}) > 1:
            steps.insert(0, ("Compare the arms", "arms"))
    onward = [link(label, page, "button" if place else "button primary") for place, (label, page) in enumerate(steps)]
    problems = list(dataset.guides.problems) if dataset.guides else []
    return [
        sentence(f"{dataset.name} is in the library: {held}."),
        *_cautions(problems),
        html.Div(onward, className="row spaced"),
    ]


def _cautions(problems: list[str]) -> list[Children]:
    shown, more = problems[:MOST_CAUTIONS], problems[MOST_CAUTIONS:]
    return [
        *map(caution, shown),
        *([html.Details([html.Summary(f"{len(more):,} more"), listed(more)])] if more else []),
    ]


def _record(view: View) -> Children:
    if not scored_screen(view):
        return None
    origin, guides = view.dataset.origin, view.dataset.guides
    if guides is None:
        said = [*origin.notes, "This dataset kept no guides. Score its counts again to see them."]
    else:
        said = [note for note in origin.notes if note not in guides.problems]
    return [html.P(how_scored(origin)), listed(said)]


def _screen_controls(view: View) -> list[Children]:
    several = scored_screen(view) and len(view.dataset.names) > 1
    return [controls.dropdown(view, "scored", "Screen", view.screen_labels(view.dataset))] if several else []


def _chromosome_controls(view: View) -> list[Children]:
    return [controls.dropdown(view, "chromosome", "Chromosome", chromosomes(view))] if chromosomes(view) else []


def _files(view: View) -> Children:
    zones = html.Div([forms.zone(view, option, *words) for option, words in _ZONES.items()], className="zones")
    if not view.option("counts"):
        return zones
    try:
        designs.stated(view)
    except ChoiceError as error:
        return [zones, *_question(view, str(error), "repeats", REPEATS)]
    except JloeError as error:
        return [zones, problem(error), forms.wrong_place(view, lambda: designs.stated(view))]
    table = designs.uploaded(view)[0]
    size = f"{counted(len(table.ids), 'guide')} and {counted(len(table.samples), 'sample')}"
    return [zones, hint(" ".join([f"{table.name} has {size}.", *table.notes]))]


def _is_read(view: View) -> bool:
    with suppress(JloeError):
        return bool(designs.stated(view))
    return False


def _columns(view: View) -> Children:
    if not _is_read(view):
        return None
    if designs.is_settled_by_sheet(view):
        plan = designs.stated(view)
        screens = counted(len(plan.designs) + len(plan.failed), "screen")
        starts = counted(len({name for design in plan.designs for name in design.controls}), "control")
        said = f"The sample sheet gives {screens} and {starts}."
        return [html.P(said), *map(hint, plan.notes)]
    roles, advice = designs.guessed_roles(view), "Give replicates the same screen. A column with no screen is left out."
    if designs.uploaded(view)[0].is_fold_change:
        roles = roles.drop(columns="control")
    else:
        advice = f"Tick the controls: the plasmid or day 0. One with no screen serves them all. {advice}"
    return [hint(advice), editor(roles, list(roles.columns))]


def _arms(view: View) -> Children:
    """Asked in words and not in the card's controls, since it follows what is typed in the table above."""
    try:
        screens = designs.designs(view)
    except JloeError:
        return None  # said beside the button
    if designs.needs_baseline(view):
        question = (
            "No column is ticked as a control. With no starting sample, each arm is scored against another, such as "
            "the untreated one. Which?"
        )
        return _question(view, question, "compared_with", {design.name: design.name for design in screens})
    if len(screens) < 2 or designs.is_settled_by_sheet(view) or all(design.condition for design in screens):
        return None
    question = (
        "Are these screens arms, such as untreated and drug? Arms can be compared, and lend each other no evidence."
    )
    return _question(view, question, "relation", designs.RELATIONS)


def _question(view: View, question: str, option: str, answers: dict[str, str]) -> Children:
    chosen = view.option(option)
    buttons = [
        link(label, "", "button chosen" if answer == chosen else "button", **{option: answer})
        for answer, label in answers.items()
    ]
    return [html.P(question), html.Div(buttons, className="row spaced")]


def _checked(show: Callable[[CountQuality], Plot | Rows]) -> Callable[[View], Plot | Rows | None]:
    def make(view: View) -> Plot | Rows | None:
        if not (experiment := designs.ready(view)):
            return None
        return replace(show(experiment.quality), place=stem(experiment.table.name))

    return make


def _usual_name(view: View) -> str:
    return view.workspace.library.free_name(stem(designs.uploaded(view)[0].name))


def _name(view: View) -> str:
    return view.option("name").strip() or _usual_name(view)


def _scoring_controls(view: View) -> list[Children]:
    if not _is_read(view):
        return []
    hidden: tuple[str, ...] = _ONLY_FOR_BFS if view.option("kind") not in ("", BF.name) else ()
    with suppress(JloeError):
        if view.option("compared_with") and designs.needs_baseline(view):
            hidden = ("kind", *_ONLY_FOR_BFS)
    menus = {name: controls.dropdown(view, name, *menu) for name, menu in designs.MENUS.items() if name not in hidden}
    menus["min_reads"] = controls.field(view, "min_reads", "Fewest control reads", placeholder="up to 30")
    usual = [controls.field(view, "name", "Name", _usual_name(view)), menus.pop("kind", None)]
    rare = [html.Summary("More choices"), html.Div(list(menus.values()), className="row")]
    return [*usual, html.Details(rare, open=any(map(view.option, menus)), className="scoring-choices")]


def _scoring(view: View) -> Children:
    if not _is_read(view):
        return None
    experiment = designs.experiment(view)
    cautions = [*experiment.plan.cautions, *experiment.quality.cautions]
    instead = link("Score by fold changes instead", "", "button", kind=FOLD_CHANGE.name)
    # What is lacking is offered here, and not after the run has begun.
    try:
        experiment.require_references()
    except JloeError as error:
        return [problem(error), html.Div(instead, className="row spaced")]
    view.workspace.require_free(_name(view))
    if why := experiment.why_uncorrected:
        cautions.append(f"No copy-number correction will be made: {why}.")
    label = "Compute Bayes factors" if experiment.gives_bayes_factors else "Compute fold changes"
    buttons: list[Children] = [button(label, "score-counts", style="button primary"), button("Discard", "discard")]
    if experiment.gives_bayes_factors and experiment.quality.separates_nowhere:
        buttons.insert(1, instead)
    return [*_cautions(cautions), html.Div(buttons, className="row spaced")]


def _score(view: View, _: str, progress: Progress) -> Outcome:
    progress(0, "Reading the guides")
    view.workspace.require_free(name := _name(view))
    dataset = designs.experiment(view).score(progress).dataset
    progress(1, "Saving")
    view.workspace.save(replace(dataset, name=name))
    return forms.finish(view, name)


PAGE = Page(
    TOPIC.name,
    "Data",
    TOPIC.question,
    _answer,
    across_tissues(
        Card.of(TOPIC["sample-quality"], wide=True),
        Card("result", "How it was scored", "words", _record, wide=True, controls=_screen_controls),
        *(Card.of(TOPIC[name]) for name in ("guide-changes", "densities", "scoring-precision", "replicates")),
        Card.of(TOPIC["chromosome"], wide=True, controls=_chromosome_controls),
        Card.of(TOPIC["sample-table"], wide=True),
        Card("files", "Files to score", "words", _files, wide=True),
        Card("columns", "Controls and screens", "words", _columns, wide=True),
        Card("arms-question", "Arms", "words", _arms, wide=True),
        Card("checks", "Quality of the samples", "figure", _checked(quality_plot), wide=True),
        Card("scoring", "Score", "words", _scoring, wide=True, controls=_scoring_controls),
        Card("checks-table", "Sample by sample", "table", _checked(quality_rows), wide=True),
    ),
    tab="Read counts",
    actions=[Action("score-counts", "Scoring read counts", _score, always)],
    dependents={"counts": [*designs.MENUS, "min_reads", "repeats", "relation", "compared_with"]},
)
