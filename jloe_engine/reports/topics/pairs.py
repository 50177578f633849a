"""Wild type against knockout, from gene scores."""

from jloe_engine.callers import jloe
from jloe_engine.errors import AnalysisError
from jloe_engine.gene_search import find_gene
from jloe_engine.plots.pairs import pair_scatter
from jloe_engine.reports.results import Plot, Result, Rows, Topic, across_tissues
from jloe_engine.reports.run import Run, as_option, per_run
from jloe_engine.simulate.panels import PAIR, PANEL
from jloe_engine.studies.pairs import CANDIDATE, CLASSES, CLEARLY_DISPENSABLE, Pair
from jloe_engine.words import counted

ARMS = ("wild_type", "knockout")
SHOWN = {name.split()[0]: name for name in (CLASSES[CANDIDATE], *CLASSES)} | {"all": "every hit"}
OWN_SCALE = "Scores were rescaled so that each screen's median gene lay at -10 and its weakest hit at 10."


def takes_reference(run: Run) -> bool:
    """Other callers have the sidebar's panel, or no evidence from elsewhere."""
    return run.analysis.caller is jloe.CALLER


@per_run
def pair(run: Run) -> Pair:
    reference = run.partner("pair_reference") if takes_reference(run) and run.partner_name("pair_reference") else None
    return run.analysis.pair(run.many("wild_type"), run.many("knockout"), reference)


def _scatter(run: Run) -> Plot:
    result = pair(run)
    low = f"{CLEARLY_DISPENSABLE:g}"
    caption = f"Candidates lie top left: a hit in a knockout screen, and under {low} in every wild-type screen."
    if others := int((result.in_corner & (result.classes != CANDIDATE)).sum()):
        caption += (
            f" That corner also holds {counted(others, 'gene')} that the wild type rescued, or did not always measure."
        )
    tip = "Click a gene for its scores."
    return Plot(lambda: pair_scatter(result), lambda: result.every_gene, caption, result.caveat, tip=tip)


def _genes(run: Run) -> Rows:
    result = pair(run)
    table, shown = result.table, SHOWN[run.choice("class", SHOWN)]
    rows = table[table["class"] == shown] if shown in CLASSES else table
    caption = (
        f"An arm's {result.knockout.screens.kind.unit} is the mean over its screens; the rule looks at the highest."
    )
    return Rows(rows, caption, result.caveat, subject=shown)


def _noise(run: Run) -> Rows:
    result = pair(run)
    table = result.within_arms
    if table.empty:
        raise AnalysisError("With two or more screens in an arm, this shows how many candidates noise alone gives.")
    caption = "Two screens of one arm, posing as a pair. They differ by noise alone, so these candidates are false."
    return Rows(table, caption, result.caveat)


def _gene(run: Run) -> Rows | None:
    if not TOPIC.is_set_up(run):
        return None
    result, row = pair(run), find_gene(run.dataset, run.option("gene"))
    gene, found = result.every_gene.index[row], result.every_gene["class"].iloc[row]
    finding = (
        f"{gene} is a hit in the knockout, classed as: {found}." if found else f"{gene} is no hit in the knockout."
    )
    caption = f"The wild type is called by {result.calls.title}; the knockout by its own scores alone."
    return Rows(result.screens_of(row), caption, result.caveat, finding, subject=gene)


def _methods(run: Run) -> str:
    result = pair(run)
    unit = result.wild_type.screens.kind.unit
    scale = "" if "threshold" in run.analysis.caller.controls else f" {OWN_SCALE}"
    return (
        f"Hits of the knockout ({', '.join(result.knockout.screens.names)}) were triaged, without a significance "
        f"test, against the wild-type screens ({', '.join(result.wild_type.screens.names)}), which were called by "
        f"{result.calls.title}. {result.calls.basis} A knockout-specific candidate needed a {unit} under "
        f"{CLEARLY_DISPENSABLE:g} in every wild-type screen, which {counted(len(result.candidates), 'gene')} had."
        f"{scale}"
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
GENE_RESULTS = across_tissues(Result("gene-pair", "In the wild type and the knockout", "table", _gene))
