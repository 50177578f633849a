"""Gene."""

from dataclasses import replace
from typing import Any

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import controls
from dashboard.components.notices import hint, sentence
from dashboard.pages import mine
from dashboard.view import View, per_view, poor_mark_note
from jloe_engine.analysis import Analysis
from jloe_engine.errors import JloeError, counted
from jloe_engine.plots.rescue import ranked_scores
from jloe_engine.screens import ALL
from jloe_engine.studies.gene import GeneStory, find_gene, plain_story, search_genes, story_against, story_of

SEARCH = controls.control_id("gene", "choice")
_EXAMPLE = "PSMD4"


def _gene(view: View) -> str:
    screens = view.dataset
    return view.option("gene", str(screens.genes[max(screens.locate([_EXAMPLE])[0], 0)]))


def matching_genes(view: View, text: str) -> list[Any]:
    # The chosen gene has to stay among the options, or the menu would drop it.
    genes = dict.fromkeys([*search_genes(view.dataset, text), _gene(view)])
    return [{"label": gene, "value": gene} for gene in genes]


def _story_in(view: View, analysis: Analysis) -> GeneStory:
    return story_of(analysis.rescue, find_gene(view.dataset, _gene(view)))


@per_view
def _story(view: View) -> GeneStory:
    return _story_in(view, view.analysis)


def _answer(view: View) -> Children:
    if view.analysis.rescue_if_possible is None:
        return sentence(plain_story(view.analysis.hits, find_gene(view.dataset, _gene(view)))[0])
    story = _story(view)
    return [sentence(story.summary), hint(f"With {story.rescue.priors.description}.")]


def _ranked(view: View, analysis: Analysis, story: GeneStory, caption: str) -> Plot:
    rescue, names = story.rescue, view.tick_labels(analysis.screens)
    figure = ranked_scores(story, names)
    return Plot(
        figure, lambda: story.table, f"{rescue.screens.genes[0]}: {caption}{poor_mark_note(names)}", rescue.caveat
    )


def _here(view: View) -> Plot:
    caption = "each call lowers the cutoff for the screens ranked below it, from the dashed threshold down."
    return _ranked(view, view.analysis, _story(view), caption)


def _everywhere(view: View) -> Plot | None:
    if view.tissue == ALL or len(view.dataset.kept.groups) == 1:
        return None
    analysis = replace(view.analysis, tissue=ALL)
    caption = (
        f"all {counted(len(analysis.screens.names), 'screen')} as one group, so verdicts can differ from a tissue's."
    )
    return _ranked(view, analysis, _story_in(view, analysis), caption)


def _screens(view: View) -> Rows:
    if view.analysis.rescue_if_possible is None:
        table = plain_story(view.analysis.hits, find_gene(view.dataset, _gene(view)))[1]
        return Rows(table, f"{_gene(view)} in each screen.", view.dataset.caveat)
    story = _story(view)
    caption = f"{story.rescue.screens.genes[0]} in each screen."
    return Rows(story.table, caption, story.rescue.caveat, hidden=["prior", "probability", "caution"])


def _against_reference(view: View) -> Plot | None:
    """Genes in the table of My screens link here, and are owed the reason for that verdict."""
    try:
        result = mine.against(view) if view.option("reference") else None
    except JloeError:
        return None
    if result is None:
        return None
    story = story_against(result, find_gene(result.screens, _gene(view)), screen := mine.shown_screen(view))
    rescue = story.rescue
    names = {name: name for name in story.table.index} | view.tick_labels(result.reference.screens)
    figure = ranked_scores(story, names, screen)
    caption = (
        f"In {screen}, {rescue.screens.genes[0]} is: {story.table['verdict'][screen]}. {story.table['reason'][screen]}"
    )
    return Plot(figure, lambda: story.table, caption, result.caveat)


def _controls(view: View) -> list[Children]:
    choices = {option["value"]: option["label"] for option in matching_genes(view, _gene(view)[:3])}
    return [controls.dropdown(view, "gene", "Gene (type to search)", choices, _gene(view), searchable=True)]


PAGE = Page(
    "gene",
    "Gene",
    "Why was this gene called here, and not there?",
    _answer,
    [
        Card("gene-against", "My screen among the reference's", "figure", _against_reference, wide=True),
        Card("gene-here", "Ranked scores against the cutoff", "figure", _here),
        Card("gene-everywhere", "Across all tissues", "figure", _everywhere, all_tissues=True),
        Card("gene-screens", "Screen by screen", "table", _screens, wide=True),
    ],
    controls=_controls,
)
