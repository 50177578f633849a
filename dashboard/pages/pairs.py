"""Wild type against knockout."""

import re

from dashboard.cards import Card, Children, Page, Plot, Rows, across_tissues
from dashboard.components import controls
from dashboard.components.links import link
from dashboard.components.notices import hint, numbers, sentence
from dashboard.view import View, per_view
from jloe_engine.errors import AnalysisError, counted
from jloe_engine.plots.compare import pair_scatter
from jloe_engine.simulate.panels import PAIR
from jloe_engine.studies.pairs import CANDIDATE, CLASSES, CLEARLY_DISPENSABLE, Pair

# A group that is called one of these is taken for that arm until the user says otherwise.
_ARMS = {
    "wild_type": re.compile(r"wild[ _-]?type|wt", re.IGNORECASE),
    "knockout": re.compile(r"knock[ _-]?out|ko", re.IGNORECASE),
}
_MEANINGS = (
    "a hit in the wild type too",
    "rescued there by JLOE",
    f"under {CLEARLY_DISPENSABLE:g} in every wild-type screen",
    "too close to tell",
)
_SHOWN = {name.split()[0]: name for name in (CLASSES[CANDIDATE], *CLASSES)} | {"all": "every hit"}


def _usual(view: View, arm: str) -> list[str]:
    kept = view.dataset.kept
    return [name for name, group in zip(kept.names, kept.tissues, strict=True) if _ARMS[arm].fullmatch(group)]


def _arms(view: View) -> list[list[str]]:
    return [view.many(arm, _usual(view, arm)) for arm in _ARMS]


@per_view
def pair(view: View) -> Pair:
    wild_type, knockout = _arms(view)
    if not (wild_type and knockout):
        raise AnalysisError("Label at least one wild-type screen and one knockout screen.")
    return view.analysis.pair(
        wild_type, knockout, view.partner("reference") if view.partner_name("reference") else None
    )


def _answer(view: View) -> Children:
    result = pair(view)
    counts, candidates = result.counts, len(result.candidates)
    alone = not view.partner_name("reference")
    return [
        sentence(
            f"Of {counted(sum(counts.values()), 'hit')} in the knockout, {candidates:,} "
            f"{'is a candidate' if candidates == 1 else 'are candidates'} for synthetic lethality. This is triage, and "
            "not a significance test: confirm candidates at the bench."
        ),
        numbers(
            *((f"{size:,}", name, meaning) for (name, size), meaning in zip(counts.items(), _MEANINGS, strict=True))
        ),
        hint("Choose a reference to find what every wild-type screen missed: it needs evidence from elsewhere.")
        if alone
        else None,
    ]


def _scatter(view: View) -> Plot:
    result = pair(view)
    caption = (
        "Candidates lie top left: hits in the knockout, and clearly dispensable in the wild type. Click one for "
        "its story."
    )
    return Plot(pair_scatter(result), lambda: result.all_means, caption, result.wild_type.caveat)


def _genes(view: View) -> Rows:
    result = pair(view)
    table, shown = result.table, _SHOWN[view.choice("class", _SHOWN)]
    rows = table[table["class"] == shown] if shown in CLASSES else table
    return Rows(rows, "Scores are means over an arm's screens.", result.wild_type.caveat)


def _noise(view: View) -> Rows:
    result = pair(view)
    table = result.within_arms
    if table.empty:
        raise AnalysisError("With two or more screens in an arm, this shows how many candidates noise alone gives.")
    caption = "Two screens of one arm, posing as a pair. They differ by noise alone, so these candidates are false."
    return Rows(table, caption, result.wild_type.caveat)


def _controls(view: View) -> list[Children]:
    choices = view.screen_labels(view.dataset.kept)
    example = view.dataset.simulated and view.dataset.name != PAIR
    return [
        controls.several(view, "wild_type", "Wild-type screens", choices, _usual(view, "wild_type")),
        controls.several(view, "knockout", "Knockout screens", choices, _usual(view, "knockout")),
        *controls.partner(view, "reference", "Reference for the wild type", none="None"),
        link("Try the simulated pair", "", "button", dataset=PAIR) if example else None,
    ]


PAGE = Page(
    "pairs",
    "Compare",
    "Is this synthetic lethal, or did my wild-type screen just miss it?",
    _answer,
    across_tissues(
        Card("pair", "Knockout against wild type", "figure", _scatter, wide=True),
        Card(
            "classes",
            "The knockout's hits",
            "genes",
            _genes,
            wide=True,
            controls=lambda view: [controls.dropdown(view, "class", "Show", _SHOWN)],
        ),
        Card("noise", "What noise alone gives", "table", _noise, wide=True),
    ),
    tab="Wild type and knockout",
    controls=_controls,
    in_bundle=lambda view: all(_arms(view)),
)
