"""Two arms, from read counts."""

from dataclasses import replace

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.links import link
from dashboard.components.notices import caution, hint, sentence
from dashboard.pages.enrichment import enrichment_cards, set_controls
from dashboard.view import View
from jloe_engine.callers import CALLERS
from jloe_engine.counts.differential.conditions import arm_choices
from jloe_engine.reports.topics.differences import ARMS, DIRECTIONS, NORMALISATIONS, SHOWN, TOPIC, difference
from jloe_engine.words import counted, listing

NAMED = 6


def calling_settings(*kept: str) -> list[str]:
    """What the sidebar leaves out on a page that makes no calls."""
    return [name for caller in CALLERS.values() for name in ("caller", *caller.controls) if name not in kept]


def _answer(view: View) -> Children:
    if view.dataset.guides is None:
        return _without_counts(view)
    result = difference(view)
    treated = result.arms.treated.name
    found = [
        f"{title} ({fate} in {treated}): {listing(genes, NAMED)}. "
        for title, fate, genes in (
            ("Sensitisers", "their knockouts fare worse", result.sensitisers),
            ("Resistance genes", "their knockouts fare better", result.resistance),
        )
        if genes
    ]
    return [sentence(result.answer), hint(*found), *map(caution, result.cautions)]


def _without_counts(view: View) -> Children:
    return [
        sentence(f"This test needs read counts, and {view.dataset.name} has only gene scores."),
        hint(
            link("Add your read counts", "counts"),
            ", with each arm as a screen; no starting sample or reference genes are needed. With gene scores alone, ",
            link("triage a knockout's hits", "pairs"),
            ".",
        ),
    ]


def _controls(view: View) -> list[Children]:
    guides, arms = view.dataset.guides, arm_choices(view.dataset.kept)
    choices = {name: f"{name} ({counted(len(arm.samples), 'sample')})" for name, arm in arms.items()}
    swapped = dict(zip(ARMS, map(view.option, reversed(ARMS)), strict=True))
    has_controls = guides is not None and guides.is_control.any()
    return [
        controls.dropdown(view, ARMS[0], "Control arm", choices, ""),
        controls.dropdown(view, ARMS[1], "Treated or knockout arm", choices, ""),
        link("Swap", "", "button", **swapped) if all(swapped.values()) else None,
        controls.dropdown(view, "arms_normalise", "Normalise on", NORMALISATIONS) if has_controls else None,
        controls.partner(view, "arms_panel", "Mark common essentials by", none="No panel")[0],
    ]


def _table_controls(view: View) -> list[Children]:
    return [controls.dropdown(view, "arms_shown", "Show", SHOWN)]


def _enrichment_controls(view: View) -> list[Children]:
    return [controls.dropdown(view, "arms_direction", "Genes", DIRECTIONS), *set_controls(view)]


def _with_counts(card: Card) -> Card:
    """Without counts, the answer says all that there is to say."""
    return replace(card, make=lambda view: None if view.dataset.guides is None else card.make(view))


_CARDS = [
    Card.of(TOPIC["volcano"]),
    Card.of(TOPIC["arms-ranked"]),
    Card.of(TOPIC["differences"], wide=True, controls=_table_controls),
    Card.of(TOPIC["dropouts"]),
    Card.of(TOPIC["arms-replicates"]),
    Card.of(TOPIC["arms-noise"], wide=True),
    *enrichment_cards(TOPIC, "arms-enrichment", _enrichment_controls),
]
PAGE = Page(
    TOPIC.name,
    "Compare",
    TOPIC.question,
    _answer,
    [_with_counts(card) for card in _CARDS],
    tab="Two arms",
    controls=_controls,
    hosts=calling_settings("max_fdr"),
    needs=["max_fdr"],
)
