"""Tissues."""

from dataclasses import replace

from dashboard.actions import Action, Outcome, always
from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import button, drop_zone
from dashboard.components.notices import numbers, sentence
from dashboard.pages.enrichment import enrichment_cards
from dashboard.view import View
from jloe_engine.progress import Progress
from jloe_engine.reports.topics.tissues import TOPIC, calls_key, named_parts, tissue_calls, usual_lists
from jloe_engine.words import capitalised, counted, exact_percent


def _answer(view: View) -> Children:
    lineages, settings = view.analysis.lineages, view.analysis.settings
    return [
        sentence(
            f"{lineages.finding}. A tissue needs a gene with high confidence when at least "
            f"{exact_percent(settings.min_frequency)} of its screens find it."
        ),
        numbers(
            (str(len(lineages.tissues)), "tissues", f"with {counted(settings.min_screens, 'screen')} or more"),
            (f"{len(lineages.common):,}", "common essentials", "in every tissue"),
            (f"{len(lineages.context):,}", "context essentials", "in some tissues"),
            (f"{len(lineages.unique):,}", "unique essentials", "in just one"),
        ),
    ]


def _part_controls(view: View) -> list[Children]:
    choices = {name: capitalised(title) for name, title in named_parts(view).items()}
    if view.option("part", "common") not in choices:
        choices[view.option("part")] = "The group that was clicked"
    return [controls.dropdown(view, "part", "Genes", choices)]


def _list_controls(view: View) -> list[Children]:
    names = {name: name for name in view.references.list_names(view.dataset)}
    upload = drop_zone("Upload a list", style="button", then="add-reference", argument="lists")
    return [controls.several(view, "lists", "Lists", names, usual_lists(view)), upload]


def _calls(view: View) -> Children:
    """Too slow for a slider, so it waits to be asked for."""
    caller = view.analysis.caller
    if not any(view.dataset.tissues) or caller.name == "threshold":
        return None
    if view.option("tissue_calls") and view.workspace.cache.get(calls_key(view)) is not None:
        return tissue_calls(view)
    return button(f"Run {caller.title} on every tissue", "run-tissues")


def _run_tissues(view: View, _: str, progress: Progress) -> Outcome:
    view.progress = progress
    tissue_calls(view, progress)
    return Outcome(changes={"tissue_calls": "yes"})


PAGE = Page(
    TOPIC.name,
    "Tissues",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["sizes"]),
        Card.of(TOPIC["miss-rates"]),
        Card.of(TOPIC["upset"], wide=True),
        Card.of(TOPIC["daisy"]),
        Card.of(TOPIC["lineage"], controls=_part_controls),
        Card.of(TOPIC["overlap"], controls=_list_controls),
        Card.of(TOPIC["overlap-expression"]),
        *enrichment_cards(TOPIC, "lineage-enrichment"),
        Card.of(TOPIC["tissues"], wide=True),
        replace(Card.of(TOPIC["tissue-calls"], wide=True), make=_calls),
    ],
    tab="Core and context",
    needs=["threshold"],
    controls=lambda view: [
        controls.slider(view, "min_frequency", 2.5, 100, 2.5),
        controls.slider(view, "min_screens", 1, 50, 1),
    ],
    actions=[Action("run-tissues", "Running every tissue", _run_tissues, always)],
    dependents={"lists": ["part"]},
)
