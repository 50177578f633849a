"""Wild type against knockout, from gene scores."""

from jloe_engine.errors import AnalysisError, counted
from jloe_engine.plots.compare import pair_scatter
from jloe_engine.reports.results import Plot, Result, Rows, Topic, across_tissues
from jloe_engine.reports.run import Run, as_option, per_run
from jloe_engine.simulate.panels import PAIR, PANEL
from jloe_engine.studies.pairs import CANDIDATE, CLASSES, CLEARLY_DISPENSABLE, Pair

ARMS = ("wild_type", "knockout")
SHOWN = {name.split()[0]: name for name in (CLASSES[CANDIDATE], *CLASSES)} | {"all": "every hit"}


@per_run
def pair(run: Run) -> Pair:
    reference = run.partner("pair_reference") if run.partner_name("pair_reference") else None
    return run.analysis.pair(run.many("wild_type"), run.many("knockout"), reference)


def _scatter(run: Run) -> Plot:
    result = pair(run)
    caption = "Candidates lie top left: hits in the knockout, and clearly dispensable in the wild type."
    tip = "Click one for its story."
    return Plot(lambda: pair_scatter(result), lambda: result.all_means, caption, result.calls.caveat, tip=tip)


def _genes(run: Run) -> Rows:
    result = pair(run)
    table, shown = result.table, SHOWN[run.choice("class", SHOWN)]
    rows = table[table["class"] == shown] if shown in CLASSES else table
    return Rows(rows, "Scores are means over an arm's screens.", result.calls.caveat, subject=shown)


def _noise(run: Run) -> Rows:
    result = pair(run)
    table = result.within_arms
    if table.empty:
        raise AnalysisError("With two or more screens in an arm, this shows how many candidates noise alone gives.")
    caption = "Two screens of one arm, posing as a pair. They differ by noise alone, so these candidates are false."
    return Rows(table, caption, result.calls.caveat)


def _methods(run: Run) -> str:
    result = pair(run)
    return (
        f"Hits of the knockout ({', '.join(result.knockout.screens.names)}) were triaged, without a significance "
        f"test, against the wild-type screens ({', '.join(result.wild_type.screens.names)}), which were called by "
        f"{result.calls.title}. {result.calls.basis} A knockout-specific candidate needed a score under "
        f"{CLEARLY_DISPENSABLE:g} in every wild-type screen, which {counted(len(result.candidates), 'gene')} had."
    )


def _pins(run: Run) -> dict[str, str]:
    if run.dataset.name != PAIR:
        return {}
    names = run.dataset.names
    return {"wild_type": as_option(names[:2]), "knockout": as_option(names[2:]), "pair_reference": PANEL}


TOPIC = Topic(
    "pairs",
    "Is this synthetic lethal, or did my wild-type screen just miss it?",
    across_tissues(
        Result("pair", "Knockout against wild type", "figure", _scatter),
        Result("classes", "The knockout's hits", "genes", _genes, "pair_genes"),
        Result("noise", "What noise alone gives", "table", _noise, "pair_noise"),
    ),
    [_methods],
    is_set_up=lambda run: all(run.option(arm) not in ("", "[]") for arm in ARMS),
    pins=_pins,
)
