"""The tables of `jloe run`, by file name. Each is made on request, and may say why the data don't allow it."""

from collections.abc import Callable, Sequence

import pandas as pd

from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError, JloeError
from jloe_engine.method.against import Against
from jloe_engine.method.rescue import Calls
from jloe_engine.published import COMPLEXES
from jloe_engine.studies import near_misses
from jloe_engine.studies.call_tables import call_table, rescued_gene_table
from jloe_engine.studies.complexes import complex_calls, rank_complexes
from jloe_engine.studies.concordance import Concordance
from jloe_engine.studies.enrichment import enrichment, enrichment_gain
from jloe_engine.studies.lineages import overlap_with

Maker = Callable[[], pd.DataFrame | Sequence[str]]
MATRICES = ("calls.tsv", "log_odds.tsv")


def hit_tables(analysis: Analysis) -> dict[str, Maker]:
    """What needs only hits."""
    return {
        "cumulative.tsv": lambda: analysis.cumulative.table,
        "rmse.tsv": lambda: analysis.fit.table,
        "planner.tsv": lambda: analysis.plan.table,
        "saturation.tsv": lambda: analysis.saturation.table,
        "expression_by_bin.tsv": lambda: near_misses.expression_by_bin(analysis.saturation),
        "quality.tsv": lambda: analysis.quality,
    }


def call_tables(result: Callable[[], Calls]) -> dict[str, Maker]:
    return {
        "calls.tsv": lambda: result().calls,
        "log_odds.tsv": lambda: result().log_odds,
        "rescued.tsv": lambda: call_table(result(), result().rescued),
    }


def rescue_tables(analysis: Analysis) -> dict[str, Maker]:
    dataset, references = analysis.dataset, analysis.references
    return call_tables(lambda: analysis.rescue) | {
        "rescued_genes.tsv": lambda: rescued_gene_table(analysis.rescue),
        "priors.tsv": lambda: analysis.rescue.priors.table,
        "frequency.tsv": lambda: near_misses.frequency_before_and_after(analysis.rescue),
        "near_misses.tsv": lambda: near_misses.near_miss_table(
            near_misses.stages(analysis.scaled, analysis.rescue_if_possible)
        ),
        "thresholds.tsv": lambda: analysis.thresholds.summary,
        "thresholds_by_screen.tsv": lambda: analysis.thresholds.per_screen,
        "complexes.tsv": lambda: _paper_complexes(analysis, misses=False),
        "complex_misses.tsv": lambda: _paper_complexes(analysis, misses=True),
        "complex_ranking.tsv": lambda: rank_complexes(
            analysis.scaled, analysis.rescue_if_possible, references.complexes(dataset)
        ),
        "enrichment.tsv": lambda: enrichment_gain(analysis.rescue, references.processes(dataset)),
    }


def _paper_complexes(analysis: Analysis, misses: bool) -> pd.DataFrame:
    hits, rescue = analysis.scaled, analysis.rescue_if_possible
    present = {name: genes for name, genes in COMPLEXES.items() if hits.screens.includes(genes).any()}
    if not present:
        raise AnalysisError("The dataset has no subunit of the proteasome, COP9 or MCM.")
    found = {name: complex_calls(hits, rescue, genes) for name, genes in present.items()}
    return pd.concat(
        {name: calls.misses if misses else calls.table() for name, calls in found.items()}, names=["complex"]
    )


def against_tables(result: Against) -> dict[str, Maker]:
    return call_tables(lambda: result) | {
        "verdicts.tsv": lambda: call_table(result),
        "priors.tsv": lambda: result.priors.table,
    }


def concordance_tables(concordance: Concordance) -> dict[str, Maker]:
    return {"concordance.tsv": lambda: concordance.table, "concordance_genes.tsv": lambda: concordance.genes}


def dataset_tables(analysis: Analysis) -> dict[str, Maker]:
    """What looks across tissues."""
    dataset, references = analysis.dataset, analysis.references

    def overlap() -> pd.DataFrame:
        lineages, lists, lack = analysis.lineages, {}, None
        for name in references.list_names(dataset)[:3]:
            try:
                lists[name] = references.gene_list(name, dataset)
            except JloeError as error:
                lack = error
        if lack and not lists:
            raise lack
        return overlap_with(lineages, dataset, lists).table

    def common_enrichment() -> pd.DataFrame:
        common = analysis.lineages.is_common
        return enrichment(dataset.kept, common, references.processes(dataset))

    def fits() -> pd.DataFrame:
        return analysis.tissue_fits.loc[analysis.lineages.tissues].join(analysis.lineages.petals)

    return {
        "common_essentials.txt": lambda: analysis.lineages.common,
        "tissues.tsv": fits,
        "lineage_genes.tsv": lambda: analysis.lineages.table(),
        "intersections.tsv": lambda: analysis.lineages.intersections,
        "core_overlap.tsv": overlap,
        "common_enrichment.tsv": common_enrichment,
    }
