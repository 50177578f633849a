"""Complexes."""

from collections.abc import Mapping, Sequence

import pandas as pd

from dashboard.cards import Card, Children, Page, Plot, Rows
from dashboard.components import controls
from dashboard.components.notices import hint, sentence
from dashboard.view import View, per_view, poor_mark_note
from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError, counted, listing
from jloe_engine.files.lists import split_symbols
from jloe_engine.plots import complexes as figures
from jloe_engine.published import COMPLEXES
from jloe_engine.screens import match_genes
from jloe_engine.studies.complexes import ComplexCalls, complex_calls, rank_complexes

PASTED = "pasted genes"
_CHOICES = {"": "Proteasome, COP9 and MCM"} | {name: name for name in COMPLEXES} | {PASTED: "Pasted genes"}


def _chosen(view: View) -> Mapping[str, Sequence[str]]:
    name = view.option("complex")
    if name == PASTED:
        if not (symbols := split_symbols(view.option("genes"))):
            raise AnalysisError("Type or paste gene symbols into the box.")
        return {name: symbols}
    if name in _CHOICES:
        return {name: COMPLEXES[name]} if name else COMPLEXES
    members = view.references.complexes(view.dataset).members
    if name not in members:
        raise AnalysisError(f"There is no complex called '{name}'. Choose one in the table below.")
    return {name: members[name]}


def _calls_in(view: View, analysis: Analysis) -> ComplexCalls:
    symbols = [symbol for subunits in _chosen(view).values() for symbol in subunits]
    return complex_calls(analysis.scaled, analysis.rescue_if_possible, symbols)


@per_view
def _calls(view: View) -> ComplexCalls:
    return _calls_in(view, view.analysis)


def _answer(view: View) -> Children:
    calls = _calls(view)
    missed, left = calls.misses.sum().tolist()
    text = (
        "Subunits of an essential complex should be hits together, so a hole is likely a miss. These have "
        f"{counted(missed, 'hole')}"
    )
    if view.analysis.rescue_if_possible is None:
        text += f". JLOE can't fill them from {view.dataset.kind.title}."
    else:
        text += f", and JLOE fills {missed - left:,}." if missed else "."
    remarks = [
        f"Never a hit, and so not counted: {listing(calls.never_hit, 12)}. A paralog may stand in."
        * bool(calls.never_hit),
        f"Not in this dataset: {listing(calls.absent, 12)}." * bool(calls.absent),
    ]
    return [sentence(text), hint(" ".join(remarks)) if any(remarks) else None]


def _dividers(view: View) -> list[int]:
    sizes = [len(subunits) for subunits in _chosen(view).values()]
    return [sum(sizes[:index]) for index in range(1, len(sizes))]


def _heatmaps(view: View) -> Plot:
    calls, hits = _calls(view), view.analysis.scaled
    labels = view.tick_labels(view.analysis.screens)
    screens = list(labels.values())
    panels = {f"Before JLOE: {hits.definition}": (screens, calls.before), "After JLOE": (screens, calls.verdicts)}
    if view.analysis.rescue_if_possible is None:
        panels = {f"Hits: {hits.definition}": (screens, calls.before)}
    caption = "A row for each subunit and a column for each screen. Click a cell to see why."
    caption += poor_mark_note(labels)
    return Plot(
        figures.call_heatmaps(calls.subunits, panels, _dividers(view)), calls.table, caption, hits.screens.caveat
    )


def _misses(view: View) -> Plot:
    table = _calls(view).misses
    table.insert(0, "f_measure", view.analysis.quality["f_measure"])
    if view.analysis.rescue_if_possible is None:
        table = table.drop(columns="missed_after_jloe")
    caption = "A point for each screen. Poorer screens tend to miss more."
    return Plot(figures.misses_by_quality(table), lambda: table, caption, view.analysis.scaled.screens.caveat)


def _side_by_side(view: View) -> Plot:
    sides = [view.analysis, view.partner("other")]
    match_genes(*(side.screens for side in sides))
    calls = [_calls(view), _calls_in(view, sides[1])]
    if len(calls[0].subunits) != len(calls[1].subunits):
        raise AnalysisError("The list names one gene twice, under two symbols. Remove one of them.")
    titles = [f"{letter}: {side.dataset.name}" for letter, side in zip("AB", sides, strict=True)]
    panels = {
        title: (list(view.tick_labels(side.screens).values()), found.verdicts)
        for title, side, found in zip(titles, sides, calls, strict=True)
    }

    def data() -> pd.DataFrame:
        tables = [found.table().set_axis(pd.Index(calls[0].subunits, name="gene")) for found in calls]
        return pd.concat([table.add_prefix(f"{letter}: ") for letter, table in zip("AB", tables, strict=True)], axis=1)

    caption = "A row of holes in one dataset and not in the other points to that library's guides."
    caveat = max((side.scaled.screens.caveat for side in sides), key=len)
    return Plot(figures.call_heatmaps(calls[0].subunits, panels, _dividers(view)), data, caption, caveat)


def _ranking(view: View) -> Rows:
    hits, complexes = view.analysis.scaled, view.references.complexes(view.dataset)
    table = rank_complexes(hits, view.analysis.rescue_if_possible, complexes)
    order, hidden = "those that JLOE fills in most first", []
    if view.analysis.rescue_if_possible is None:
        order, hidden = "those with the most hits first", ["rescues", "share_called"]
    return Rows(table, f"All {complexes.title}, {order}. Click one to draw it.", hits.screens.caveat, hidden=hidden)


def _controls(view: View) -> list[Children]:
    name = view.option("complex")
    menu = controls.dropdown(view, "complex", "Complex (search for others below)", {name: name} | _CHOICES, "")
    return [menu, *([controls.gene_box(view, "genes", "Genes")] if name == PASTED else [])]


PAGE = Page(
    "complexes",
    "Complexes",
    "Where are the holes?",
    _answer,
    [
        Card("complex", "Subunits by screens", "figure", _heatmaps, wide=True),
        Card("misses", "Misses against screen quality", "figure", _misses),
        Card("ranking", "Search all complexes", "table", _ranking),
        Card(
            "two-datasets",
            "The same subunits in another dataset",
            "figure",
            _side_by_side,
            wide=True,
            controls=lambda view: controls.partner(view, "other", "Other dataset"),
        ),
    ],
    controls=_controls,
)
