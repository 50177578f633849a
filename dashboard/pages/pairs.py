"""Wild type against knockout."""

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import link
from dashboard.components.notices import hint, numbers, sentence
from dashboard.view import View
from jloe_engine.reports.topics.pairs import SHOWN, TOPIC, pair, takes_reference
from jloe_engine.screens import ALL
from jloe_engine.simulate.panels import PAIR
from jloe_engine.studies.pairs import CLEARLY_DISPENSABLE

_MEANINGS = (
    "a hit in the wild type too",
    "rescued there",
    f"under {CLEARLY_DISPENSABLE:g} in every wild-type screen",
    "too close to tell",
)


def _answer(view: View) -> Children:
    result = pair(view)
    counts, alone = result.counts, takes_reference(view) and not view.partner_name("pair_reference")
    return [
        sentence(f"{result.answer}. This is triage, and not a significance test: confirm candidates at the bench."),
        numbers(
            *((f"{size:,}", name, meaning) for (name, size), meaning in zip(counts.items(), _MEANINGS, strict=True))
        ),
        hint(f"The wild type is called by {result.calls.title}. {result.calls.basis}"),
        hint("Choose a reference to find what every wild-type screen missed: it needs evidence from elsewhere.")
        if alone
        else None,
        hint("This dataset has its read counts, so it can have a real test: ", link("Two arms", "arms"), ".")
        if view.dataset.guides
        else None,
    ]


def _controls(view: View) -> list[Children]:
    choices = view.screen_labels(view.analysis.of(view.dataset, ALL).screens)
    reference = controls.partner(view, "pair_reference", "Reference for the wild type", none="None")
    example = view.dataset.simulated and view.dataset.name != PAIR
    return [
        controls.several(view, "wild_type", "Wild-type screens", choices, []),
        controls.several(view, "knockout", "Knockout screens", choices, []),
        *(reference if takes_reference(view) else ()),
        link("Try the simulated pair", "", "button", dataset=PAIR) if example else None,
    ]


PAGE = Page(
    TOPIC.name,
    "Compare",
    TOPIC.question,
    _answer,
    [
        Card.of(TOPIC["pair"], wide=True),
        Card.of(TOPIC["classes"], wide=True, controls=lambda view: [controls.dropdown(view, "class", "Show", SHOWN)]),
        Card.of(TOPIC["noise"], wide=True),
    ],
    tab="Wild type and knockout",
    controls=_controls,
    dependents={"pair_reference": ["pair_reference_tissue"]},
)
