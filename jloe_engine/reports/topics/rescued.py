"""The calls of the chosen caller, and what it rescued."""

from contextlib import suppress

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools
from jloe_engine.callers.calibrated.appraisal import Appraisal
from jloe_engine.callers.calls import Calls
from jloe_engine.errors import AnalysisError, MissingReferenceError
from jloe_engine.files.lists import split_symbols
from jloe_engine.plots.rescue import calls_by_method
from jloe_engine.plots.saturation import frequency_change
from jloe_engine.reports.results import Matrices, Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run, per_run
from jloe_engine.reports.topics.enrichment import Enriched, enrichment_results, enrichment_sentence, gene_sets
from jloe_engine.reports.topics.saturation import jloe_group
from jloe_engine.studies.call_tables import by_gene
from jloe_engine.studies.enrichment import enrichment, enrichment_gain
from jloe_engine.studies.near_misses import frequency_before_and_after
from jloe_engine.words import capitalised, counted, listing

FEW_SCREENS = 6
_LISTS = {"always": "Always-essentials", "rescued": "Rescued genes", "pasted": "Pasted genes"}


def is_alone(run: Run) -> bool:
    """Whether JLOE has no other screen to draw from."""
    analysis = run.analysis
    return jloe_group(run) is not None and len(analysis.rescue.groups) == len(analysis.screens.names)


def _can_rescue(run: Run) -> bool:
    return run.analysis.chosen_calls.can_rescue and not is_alone(run)


def _can_compare(run: Run) -> bool:
    """Whether there are rescues, and a threshold to set them against."""
    return _can_rescue(run) and run.analysis.hits.has_threshold


def shown_genes(run: Run) -> dict[str, str]:
    """The choices of the option `genes_shown`."""
    if run.analysis.calls.can_rescue and not is_alone(run):
        return {"rescued": "Rescued genes", "called": "Hits and rescued genes"}
    return {"called": "Hits"}


def _appraisal(run: Run) -> Appraisal | None:
    """None without a panel or the reference lists, which the page then offers."""
    with suppress(MissingReferenceError):
        return run.analysis.appraise(run.analysis.calls) if run.analysis.panel() else None
    return None


def _classed(run: Run, cells: Bools | None) -> pd.DataFrame:
    table, appraisal = run.analysis.calls.table_of(cells), _appraisal(run)
    return appraisal.classed(table) if appraisal else table


def _genes(run: Run) -> Rows:
    calls, screen, choices = run.analysis.calls, run.option("screen"), shown_genes(run)
    shown = run.option("genes_shown") if run.option("genes_shown") in choices else next(iter(choices))
    genes, tip = choices[shown].lower(), "Click a gene to see why."
    if not screen:
        table = by_gene(calls, only_rescued=shown == "rescued")
        if appraisal := _appraisal(run):
            classes = appraisal.gene_columns(calls.screens.genes.get_indexer(table.index))
            table = table.drop(columns="caution").assign(**classes, caution=table["caution"])
        caption = f"The {genes} of any screen, by {calls.title}. {calls.class_definitions}"
        return Rows(table, caption, calls.caveat, subject="" if shown == "rescued" else genes, tip=tip)
    run.analysis.select([screen])
    calls.screens.select([screen])
    cells = calls.is_rescued if shown == "rescued" else calls.is_called
    table = _classed(run, cells & (calls.screens.names.to_numpy() == screen))
    caption = f"{counted(len(table), 'gene')} {shown} in {screen}, by {calls.title}."
    hidden = ["screen", "verdict"] if shown == "rescued" else ["screen"]
    return Rows(table, caption, calls.caveat, subject=f"{genes} in {screen}", tip=tip, hidden=hidden)


def matrices_of(calls: Calls) -> Matrices:
    return Matrices(calls.matrices, calls.caveat)


def _rescues(run: Run) -> Rows | None:
    calls = run.analysis.chosen_calls
    return Rows(_classed(run, calls.is_rescued), "A row for each rescue.", calls.caveat) if _can_rescue(run) else None


def _verdicts(run: Run) -> Rows | None:
    """Where screens are called one at a time against public ones, people look up any gene."""
    is_few = "panel" in run.analysis.caller.controls and len(run.analysis.screens.names) <= FEW_SCREENS
    if not (is_few or run.partner_name("against")):
        return None
    return Rows(_classed(run, None), "Every gene in every screen.", run.analysis.chosen_calls.caveat)


def _frequency(run: Run) -> Plot | None:
    if not (group := jloe_group(run)) or is_alone(run):
        return None
    table = frequency_before_and_after(group[0])
    caption = "JLOE moves genes that most screens found towards being found in all."
    return Plot(lambda: frequency_change(table), lambda: table, caption, group[0].screens.caveat, subject=group[1])


def _outcome(run: Run) -> Rows | None:
    if not _can_compare(run):
        return None
    comparison, caption = run.analysis.thresholds, "Totals over all screens."
    if run.dataset.expression is None:
        caption += " The dataset has no expression, so calls of reference non-essentials stand for false calls."
    titles = {"false_calls": f"Calls of {comparison.false_genes}"}
    return Rows(comparison.table, caption, comparison.calls.caveat, comparison.outcome, titles=titles)


def _by_method(run: Run, column: str) -> Plot | None:
    if not _can_compare(run):
        return None
    comparison = run.analysis.thresholds
    title = "Calls in a screen" if column == "calls" else f"Calls of {comparison.false_genes}"
    caption = f"A box of screens for each way of calling; p is against {comparison.calls.title} (t-test, Bonferroni)."
    return Plot(
        lambda: calls_by_method(comparison, column, title),
        lambda: comparison.per_screen,
        caption,
        comparison.calls.caveat,
    )


def gene_lists(run: Run) -> dict[str, str]:
    """The choices of the option `enrich`."""
    return _LISTS | {name: name for name in run.references.list_names(run.dataset)}


@per_run
def _enriched(run: Run) -> Enriched:
    analysis, chosen, sets = run.analysis, run.choice("enrich", gene_lists(run)), gene_sets(run)
    if chosen == "always":
        calls = analysis.calls
        genes = "always-essentials and false negatives" if calls.false_negative.any() else "always-essentials"
        return Enriched(enrichment_gain(calls, sets), genes, calls.caveat)
    if chosen == "rescued":
        calls = analysis.chosen_calls
        return Enriched(enrichment(calls.screens, calls.rescues_per_gene > 0, sets), "rescued genes", calls.caveat)
    pasted = chosen == "pasted"
    symbols = split_symbols(run.option("listed")) if pasted else run.references.gene_list(chosen, run.dataset)
    if not symbols:
        raise AnalysisError("Type or paste gene symbols into the box.")
    unknown = np.array(symbols)[analysis.screens.locate(symbols) < 0]
    if len(unknown) == len(symbols):
        raise AnalysisError(f"{run.dataset.name} has none of these genes: {listing(unknown)}.")
    genes = "pasted genes" if pasted else f"genes of {chosen}"
    if len(unknown):
        genes += f" (less {listing(unknown, 3)}, not measured)"
    return Enriched(enrichment(analysis.screens, symbols, sets), genes, run.dataset.caveat)


def _calling(run: Run) -> str:
    calls = run.analysis.calls
    cautions = [warning for warning in calls.warnings if warning not in calls.failures.values()]  # it names those
    return "" if is_alone(run) else " ".join([calls.description, *cautions])


def estimated_fdr(run: Run) -> Appraisal | None:
    """For a caller that states no FDR of its own."""
    return None if "max_fdr" in run.analysis.caller.controls else _appraisal(run)


def _estimating(run: Run) -> str:
    return appraisal.description if (appraisal := estimated_fdr(run)) else ""


def _comparing(run: Run) -> str:
    if not _can_compare(run):
        return ""
    comparison = run.analysis.thresholds
    tests = ", by Student's t-tests with the Bonferroni correction" if comparison.calls.is_judged.sum() > 1 else ""
    return (
        f"{capitalised(comparison.calls.title)} was compared with plain thresholds on all calls and on calls of "
        f"{comparison.false_genes}{tests}."
    )


TOPIC = Topic(
    "rescued",
    "Which genes did other screens bring back, and can I trust them?",
    [
        Result(
            "matrices",
            "Every gene in every screen",
            "matrices",
            lambda run: matrices_of(run.analysis.chosen_calls),
            "calls",
        ),
        Result("rescued", "Genes", "genes", _genes, "rescued_genes"),
        Result("rescues", "Every rescue", "table", _rescues, "rescued"),
        Result("all-verdicts", "Every verdict", "table", _verdicts, "verdicts"),
        Result("thresholds", "Is it better than a lower threshold?", "table", _outcome),
        Result("calls", "Calls per screen", "figure", lambda run: _by_method(run, "calls"), "thresholds_by_screen"),
        Result(
            "false-calls",
            "False calls per screen",
            "figure",
            lambda run: _by_method(run, "false_calls"),
            "thresholds_by_screen",
        ),
        Result("frequency", "Call frequency before and after JLOE", "figure", _frequency),
        *enrichment_results("enrichment", _enriched),
    ],
    [_calling, _estimating, _comparing, lambda run: enrichment_sentence(run, _enriched(run))],
    pins=lambda run: run.suggested_panel,
)
