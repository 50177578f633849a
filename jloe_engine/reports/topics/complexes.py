"""Complexes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError
from jloe_engine.files.lists import split_symbols
from jloe_engine.matching import match_genes
from jloe_engine.plots import complexes as plots
from jloe_engine.plots.marks import poor_note
from jloe_engine.published import COMPLEXES
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run, per_run
from jloe_engine.reports.topics.compare import simulated_partner
from jloe_engine.studies.complexes import ComplexCalls, complex_calls, rank_complexes

PASTED = "pasted genes"
CHOICES = {"": "Proteasome, COP9 and MCM"} | {name: name for name in COMPLEXES} | {PASTED: "Pasted genes"}


@per_run
def _chosen(run: Run) -> Mapping[str, Sequence[str]]:
    name = run.option("complex")
    if name == PASTED:
        if not (symbols := split_symbols(run.option("genes"))):
            raise AnalysisError("Type or paste gene symbols into the box.")
        return {name: symbols}
    if name in CHOICES:
        return {name: COMPLEXES[name]} if name else COMPLEXES
    members = run.references.complexes(run.dataset).members
    if name not in members:
        raise AnalysisError(f"There is no complex called '{name}'. Choose one in the table below.")
    return {name: members[name]}


def _subject(run: Run) -> str:
    return run.option("complex") or "proteasome, COP9 and MCM"


def _calls_in(run: Run, analysis: Analysis) -> ComplexCalls:
    return complex_calls(analysis.calls, [symbol for subunits in _chosen(run).values() for symbol in subunits])


@per_run
def subunit_calls(run: Run) -> ComplexCalls:
    return _calls_in(run, run.analysis)


def _first_rows(run: Run) -> dict[str, int]:
    """The row of the heatmap at which each complex begins."""
    sizes = [len(subunits) for subunits in _chosen(run).values()]
    return {name: sum(sizes[:index]) for index, name in enumerate(_chosen(run))}


def _by_complex(run: Run, table: pd.DataFrame) -> pd.DataFrame:
    firsts = _first_rows(run)
    places = np.searchsorted(list(firsts.values()), np.arange(len(table)), side="right") - 1
    complexes = pd.Index(list(firsts), name="complex")[places]
    return table.set_axis(pd.MultiIndex.from_arrays([complexes, table.index]))


def _heatmaps(run: Run) -> Plot:
    found, calls = subunit_calls(run), run.analysis.calls
    labels = run.tick_labels(calls.screens)
    facets = {f"Hits: {calls.hit_definition}": (list(labels.values()), found.before)}
    if calls.can_rescue:
        facets[f"With rescues by {calls.title}"] = (list(labels.values()), found.verdicts)
    return Plot(
        lambda: plots.call_heatmaps(found.subunits, facets, _first_rows(run), list(labels)),
        lambda: _by_complex(run, found.table),
        f"A row for each subunit and a column for each screen. {poor_note(labels.values())}".strip(),
        calls.caveat,
        subject=_subject(run),
        tip="Click a cell to see why.",
    )


def _misses(run: Run) -> Plot:
    table, calls = subunit_calls(run).misses, run.analysis.calls
    table.insert(0, "f_measure", run.analysis.quality["f_measure"])
    shown = table if calls.can_rescue else table.iloc[:, :2]
    caption = "A point for each screen. Poorer screens tend to miss more."
    return Plot(lambda: plots.misses_by_quality(shown), lambda: shown, caption, calls.caveat, subject=_subject(run))


def _misses_by_complex(run: Run) -> Rows:
    subunit_calls(run)
    calls = run.analysis.calls
    present = {name: genes for name, genes in _chosen(run).items() if calls.screens.includes(genes).any()}
    table = pd.concat({name: complex_calls(calls, genes).misses for name, genes in present.items()}, names=["complex"])
    return Rows(table, "Each screen's holes in each complex.", calls.caveat, subject=_subject(run))


def _side_by_side(run: Run) -> Plot | None:
    if not run.partner_name("beside"):
        return None
    sides = [run.analysis, run.partner("beside")]
    match_genes(*(side.screens for side in sides))
    found = [subunit_calls(run), _calls_in(run, sides[1])]
    if len(found[0].subunits) != len(found[1].subunits):
        raise AnalysisError("The list names one gene twice, under two symbols. Remove one of them.")
    titles = [f"{letter}: {side.dataset.name}" for letter, side in zip("AB", sides, strict=True)]
    facets = {
        title: (list(run.tick_labels(side.screens).values()), calls.verdicts)
        for title, side, calls in zip(titles, sides, found, strict=True)
    }

    def data() -> pd.DataFrame:
        genes = found[0].table.index
        tables = [
            calls.table.set_axis(genes).add_prefix(f"{title}, ") for title, calls in zip(titles, found, strict=True)
        ]
        return _by_complex(run, pd.concat(tables, axis=1))

    return Plot(
        lambda: plots.call_heatmaps(found[0].subunits, facets, _first_rows(run), sides[0].screens.names.tolist()),
        data,
        "A row of holes in one dataset and not in the other points to the guides of that one.",
        max((side.calls.caveat for side in sides), key=len),
        subject=f"{_subject(run)}, beside {sides[1].dataset.name}",
    )


def _ranking(run: Run) -> Rows:
    calls, complexes = run.analysis.calls, run.references.complexes(run.dataset)
    order, hidden = ("rescues", []) if calls.can_rescue else ("hits", ["rescues", "share_called"])
    caption = f"All {complexes.title}, those with the most {order} first."
    return Rows(rank_complexes(calls, complexes), caption, calls.caveat, tip="Click one to draw it.", hidden=hidden)


TOPIC = Topic(
    "complexes",
    "Where are the holes?",
    [
        Result("complex", "Subunits by screens", "figure", _heatmaps, "complexes"),
        Result("misses", "Misses against screen quality", "figure", _misses),
        Result("complex-misses", "Misses by complex", "table", _misses_by_complex),
        Result("ranking", "All complexes", "table", _ranking, "complex_ranking"),
        Result("two-datasets", "The same subunits in another dataset", "figure", _side_by_side),
    ],
    pins=lambda run: simulated_partner(run, "beside"),
)
