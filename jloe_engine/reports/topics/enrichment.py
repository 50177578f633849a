"""Enrichment, as any topic can have it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import GeneSets
from jloe_engine.plots.enrichment import SHOWN, top_sets
from jloe_engine.reports.results import Plot, Result, Rows
from jloe_engine.reports.run import Run, per_run
from jloe_engine.studies.thresholds import SIGNIFICANT
from jloe_engine.words import counted, is_or_are

METHOD = "Hypergeometric tests against the measured genes, with the Benjamini-Hochberg correction."


@dataclass(frozen=True)
class Enriched:
    table: pd.DataFrame
    genes: str  # in words, to follow "the"
    caveat: str


def gene_sets(run: Run) -> GeneSets:
    usual = run.references.collection_names(run.dataset)[0]
    return run.references.collection(run.option("sets", usual), run.dataset)


def enrichment_results(name: str, compute: Callable[[Run], Enriched], file: str = "") -> list[Result]:
    """A figure called `name`, and a table called `name`-sets."""
    shared, file = per_run(compute), file or name.replace("-", "_")

    def subject(run: Run) -> str:
        return f"{shared(run).genes}, in {gene_sets(run).title}"

    def figure(run: Run) -> Plot:
        result = shared(run)
        table = result.table
        if not table["genes_in_list"].any():
            raise AnalysisError(f"These gene sets hold none of the {result.genes}, so there is nothing to draw.")
        enriched = int((table["q_value"] < SIGNIFICANT).sum())
        how_many = f"{enriched:,} {is_or_are(enriched)}" if enriched else "none is"
        caption = (
            f"Of {counted(len(table), 'gene set')} ({gene_sets(run).title}), {how_many} "
            f"enriched among the {result.genes} (q < {SIGNIFICANT}, the dashed line)."
        )
        if len(table) > SHOWN:
            caption += f" These are the top {SHOWN}."
        return Plot(lambda: top_sets(table), lambda: table, caption, result.caveat, subject=subject(run))

    def rows(run: Run) -> Rows:
        result = shared(run)
        logarithms = [column for column in result.table if str(column).startswith("minus")]
        return Rows(result.table, METHOD, result.caveat, subject=subject(run), hidden=list(map(str, logarithms)))

    return [
        Result(f"{name}-sets", "Enriched gene sets", "table", rows, file),
        Result(name, "Enrichment", "figure", figure, file),
    ]


def enrichment_sentence(run: Run, enriched: Enriched) -> str:
    return (
        f"The {enriched.genes} were tested for enrichment in {gene_sets(run).title} by the hypergeometric "
        "distribution against all measured genes, with the Benjamini-Hochberg correction."
    )
