"""A group against a panel."""

from collections.abc import Callable
from dataclasses import replace

from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError
from jloe_engine.gene_search import find_gene
from jloe_engine.plots import differences as figures
from jloe_engine.plots.theme import Figure
from jloe_engine.reports.results import Plot, Result, Rows, Topic
from jloe_engine.reports.run import NO_PARTNER, Run, per_run
from jloe_engine.reports.topics.differences import FDR_TITLE, max_fdr
from jloe_engine.reports.topics.enrichment import Enriched, enrichment_results, enrichment_sentence, gene_sets
from jloe_engine.screens import ALL, UNLABELLED
from jloe_engine.studies.enrichment import enrichment
from jloe_engine.studies.selective import Selective, compare_group
from jloe_engine.words import counted, listing

ROLE = "selective"  # the panel; NO_PARTNER for the rest of the dataset
BY_TISSUE, PICKED, BY_COLUMN = "tissue", "picked", "column:"
TOP = 100
SHOWN = {"top": f"The top {TOP}", "selective": "Selective genes", "all": "Every gene"}


def groupings(run: Run) -> dict[str, str]:
    """The ways of choosing the group."""
    dataset = run.dataset.kept
    columns = [name for name, texts in dataset.annotations.items() if len(set(texts)) > 1 and name != dataset.grouping]
    by_column = {f"{BY_COLUMN}{name}": f"By {name}" for name in columns}
    return {BY_TISSUE: "The sidebar's tissue", PICKED: "Picked screens", **by_column}


def column_values(run: Run) -> dict[str, list[str]]:
    """The screens with each value of the chosen column, the commonest value first."""
    regrouped = run.dataset.kept.grouped_by(run.choice("selective_by", groupings(run)).removeprefix(BY_COLUMN))
    return {value: regrouped.names[of].tolist() for value, of in regrouped.groups.items() if value != UNLABELLED}


def _group(run: Run) -> tuple[Analysis, str]:
    by = run.choice("selective_by", groupings(run))
    if by == BY_TISSUE:
        return run.analysis, run.dataset.name if run.tissue == ALL else run.tissue
    if by == PICKED:
        if not (names := run.many("selective_screens")):
            raise AnalysisError("The group is empty. Pick its screens.")
        return run.analysis.select(names), listing(names, 3)
    values = column_values(run)
    value = run.choice("selective_value", dict.fromkeys(values, ""))
    return run.analysis.of(run.dataset.select(values[value])), f"{by.removeprefix(BY_COLUMN)} {value}"


@per_run
def selective(run: Run) -> Selective:
    group, name = _group(run)
    dataset, tissue = run.dataset, ALL
    if run.partner_name(ROLE):
        dataset, tissue = run.partner_dataset(ROLE), run.option("selective_tissue", ALL)
    pool_name = dataset.name if tissue == ALL else f"{dataset.name}, {tissue}"
    own = replace(group.hits, settings=replace(group.settings, max_fdr=max_fdr(run)))
    return compare_group(own, name, run.analysis.of(dataset, tissue).hits, pool_name)


def _subject(run: Run) -> str:
    """Titles name the dataset anyway."""
    return selective(run).title.removeprefix(f"{run.dataset_name} ").removesuffix(f" of {run.dataset_name}")


def _figure(draw: Callable[[Selective], Figure], caption: str) -> Callable[[Run], Plot]:
    def make(run: Run) -> Plot:
        result = selective(run)
        return Plot(
            lambda: draw(result),
            lambda: result.table,
            caption,
            result.caveat,
            subject=_subject(run),
            place=run.dataset_name,
            tip="Click a gene for its scores.",
        )

    return make


def _genes(run: Run) -> Rows:
    result, shown = selective(run), run.choice("selective_shown", SHOWN)
    table = {"top": result.table.head(TOP), "selective": result.hits, "all": result.table}[shown]
    caption = (
        f"Strongest first. A hit is {result.group.definition} in the group, and {result.panel.definition} in the "
        "panel. Rescues don't count, since borrowed evidence would blur this very difference."
    )
    subject = f"{SHOWN[shown].lower()}, {_subject(run)}"
    hidden = ["group_hits", "group_screens", "panel_hits", "panel_screens"]
    return Rows(table, caption, result.caveat, subject=subject, place=run.dataset_name, titles=FDR_TITLE, hidden=hidden)


def _enriched(run: Run) -> Enriched:
    result = selective(run)
    if not result.genes:
        raise AnalysisError(
            f"No gene is selective at {result.fdr_text}, so there is nothing to look for enrichment in."
        )
    table = enrichment(result.tested, result.genes, gene_sets(run))
    return Enriched(table, f"selective genes of {result.group_name}", result.caveat)


def _methods(run: Run) -> str:
    result = selective(run)
    group, panel = (f"{counted(len(s.screens.names), 'screen')}; {s.definition}" for s in (result.group, result.panel))
    copies = f", less {counted(len(result.copies), 'screen')} of the group's own lines" if result.copies else ""
    passed = f"{len(result.genes):,} passed {result.fdr_text}"
    if result.is_too_small:
        passed = f"the screens were too few for any gene to reach {result.fdr_text}"
    return (
        f"For each of {counted(len(result.table), 'gene')}, the hit frequency in {result.group_name} ({group}) was "
        f"compared with that in {result.panel_name}{copies} ({panel}) by Fisher's exact test, one-sided, with the "
        f"Benjamini-Hochberg correction; {passed}."
    )


def gene_finding(run: Run) -> str:
    """How selective the chosen gene is; empty where no group is set up."""
    if not TOPIC.is_set_up(run):
        return ""
    result, gene = selective(run), run.dataset.genes[find_gene(run.dataset, run.option("gene"))]
    if gene not in result.genes:
        return ""
    row = result.table.loc[[gene]].to_dict("records")[0]
    return (
        f"{gene} is selective at {result.fdr_text}: a hit in {row['group_hits']:,} of {row['group_screens']:,} screens "
        f"of {result.group_name}, and in {row['panel_hits']:,} of {row['panel_screens']:,} of {result.panel_name}."
    )


def _pins(run: Run) -> dict[str, str]:
    """A dataset of one tissue has no rest to stand against."""
    has_rest = len(run.dataset.kept.groups) > 1
    return {ROLE: NO_PARTNER if has_rest else run.suggested_panel.get("panel", NO_PARTNER)}


_EVIDENCE = _figure(
    figures.selectivity, "Genes that are hits more often in the group. The most selective lie top right."
)
_FREQUENCIES = _figure(figures.frequencies, "The strongest genes, whether or not they pass the FDR.")
TOPIC = Topic(
    "selective",
    "Which genes do these lines need that other lines don't?",
    [
        Result("selectivity", "Selective dependencies", "figure", _EVIDENCE, "selective"),
        Result("selective-frequencies", "In the group and in the panel", "figure", _FREQUENCIES, "selective"),
        Result("selective-genes", "Genes by selectivity", "genes", _genes, "selective"),
        *enrichment_results("selective-enrichment", _enriched),
    ],
    [_methods, lambda run: enrichment_sentence(run, _enriched(run))],
    is_set_up=lambda run: bool(run.option(ROLE)),
    pins=_pins,
)
