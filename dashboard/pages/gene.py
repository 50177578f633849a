"""Gene."""

from contextlib import suppress
from typing import Any

from dashboard.cards import Card, Children, Page
from dashboard.components import controls
from dashboard.components.notices import caution, hint, sentence
from dashboard.view import View
from jloe_engine.errors import JloeError
from jloe_engine.gene_search import search_genes
from jloe_engine.reports.topics import differences, scoring, selective
from jloe_engine.reports.topics.gene import TOPIC, gene_name, gene_table, my_finding, typed_gene
from jloe_engine.studies.gene import gene_summary

SEARCH = controls.control_id("gene", "choice")
_RESULTS = [*TOPIC.results[:-1], *scoring.GENE_RESULTS, TOPIC.results[-1]]  # the table of screens comes last


def matching_genes(view: View, text: str) -> list[Any]:
    # The chosen gene has to stay among the options, or the menu would drop it.
    genes = dict.fromkeys([*search_genes(view.dataset, text), typed_gene(view)])
    return [{"label": gene, "value": gene} for gene in genes]


def _answer(view: View) -> Children:
    """What the user has set up comes first. The sidebar's caller follows, where it has more to say."""
    findings = []
    for finding in (differences.gene_finding, my_finding, selective.gene_finding):
        with suppress(JloeError):  # its card says why
            if words := finding(view):
                findings.append(sentence(words))
    try:
        calls = view.analysis.calls
    except JloeError:
        if findings:
            return findings
        raise
    summary = gene_summary(gene_name(view), gene_table(view)["verdict"])
    if not findings:
        return [sentence(summary), hint(calls.basis), *map(caution, calls.warnings)]
    overall = hint(f"By {calls.title}, {summary}") if len(calls.screens.names) > 1 else None
    return [*findings, overall, *map(caution, calls.warnings)]


def _controls(view: View) -> list[Children]:
    choices = {option["value"]: option["label"] for option in matching_genes(view, typed_gene(view)[:3])}
    screens = {"": "None"} | view.screen_labels(view.analysis.screens)
    return [
        controls.dropdown(view, "gene", "Gene (type to search)", choices, typed_gene(view), searchable=True),
        controls.dropdown(view, "screen", "Mark a screen", screens),
    ]


PAGE = Page(
    TOPIC.name,
    "Gene",
    TOPIC.question,
    _answer,
    [Card.of(result, wide=result.name not in ("gene-here", "gene-everywhere")) for result in _RESULTS],
    controls=_controls,
)
