"""The enrichment cards, which the Rescued genes and Tissues pages share."""

from collections.abc import Callable

import pandas as pd

from dashboard.cards import Card, Children, Plot, Rows
from dashboard.components import controls
from dashboard.components.links import drop_zone
from dashboard.view import View, per_view
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import GeneSets
from jloe_engine.plots.enrichment import SHOWN, top_sets
from jloe_engine.studies.thresholds import SIGNIFICANT

# A table of enrichment, the genes that it is of in words, and its caveat.
Enriched = tuple[pd.DataFrame, str, str]


def gene_sets(view: View) -> GeneSets:
    usual = view.references.collection_names(view.dataset)[0]
    return view.references.collection(view.option("sets", usual), view.dataset)


def set_controls(view: View) -> list[Children]:
    names = {name: name for name in view.references.collection_names(view.dataset)}
    upload = drop_zone("Upload a GMT", style="button", then="add-reference", argument="sets")
    return [controls.dropdown(view, "sets", "Gene sets", names), upload]


def enrichment_cards(
    name: str, compute: Callable[[View], Enriched], make_controls: Callable[[View], list[Children]] = set_controls
) -> list[Card]:
    @per_view
    def result(view: View) -> Enriched:
        table, genes, caveat = compute(view)
        if not table["genes_in_list"].any():
            raise AnalysisError(f"None of {genes} is in any of these sets, so there is nothing to test.")
        return table, genes, caveat

    def figure(view: View) -> Plot:
        table, genes, caveat = result(view)
        enriched = int((table["q_value"] < SIGNIFICANT).sum())
        caption = (
            f"{enriched:,} of {len(table):,} {gene_sets(view).title} are enriched among {genes} (q < {SIGNIFICANT}, "
            f"the dashed line). These are the top {min(SHOWN, len(table))}."
        )
        return Plot(top_sets(table), lambda: table, caption, caveat)

    def rows(view: View) -> Rows:
        table, _, caveat = result(view)
        shown = table.drop(columns=table.columns[table.columns.str.startswith("minus")])
        caption = "Hypergeometric tests against the measured genes, with the Benjamini-Hochberg correction."
        return Rows(shown, caption, caveat)

    return [
        Card(name, "Enrichment", "figure", figure, wide=True, controls=make_controls),
        Card(f"{name}-sets", "Enriched gene sets", "table", rows, wide=True),
    ]
