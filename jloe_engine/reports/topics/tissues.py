"""Core and context essentials."""

from contextlib import suppress
from dataclasses import asdict

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools
from jloe_engine.errors import AnalysisError, MissingReferenceError, SettingsError
from jloe_engine.plots import tissues as plots
from jloe_engine.plots.theme import tissue_title
from jloe_engine.progress import Progress, quietly
from jloe_engine.reports.record import DatasetRecord
from jloe_engine.reports.results import Plot, Result, Rows, Topic, across_tissues
from jloe_engine.reports.run import Run, as_option, per_run
from jloe_engine.reports.topics.enrichment import Enriched, enrichment_results, enrichment_sentence, gene_sets
from jloe_engine.studies.enrichment import enrichment
from jloe_engine.studies.lineages import Overlap, overlap_with
from jloe_engine.studies.near_misses import require_expression
from jloe_engine.words import counted, exact_percent, listing

MOST_BARS = 30


def _sizes(run: Run) -> Plot | None:
    if not any(run.dataset.tissues):
        return None
    sizes = pd.Series({name: len(part.screens.names) for name, part in run.analysis.tissues.items()}, name="screens")
    return Plot(
        lambda: plots.screens_by_tissue(sizes, run.analysis.settings.min_screens),
        sizes.rename_axis("tissue").to_frame,
        "Tissues that reach the dashed line are compared.",
        run.dataset.caveat,
        tip="Click a bar for its fit.",
    )


def _fits(run: Run) -> pd.DataFrame:
    fits = run.analysis.tissue_fits
    if fits.empty:
        raise AnalysisError(f"No named tissue has {counted(run.analysis.settings.min_screens, 'screen')} or more.")
    return fits


def _fit_table(run: Run) -> Rows:
    table = _fits(run)
    with suppress(AnalysisError):  # one tissue has no petals
        table = table.join(run.analysis.lineages.petals)
    caption = f"Each tissue's own fit, over up to {run.analysis.settings.fit_depth} screens."
    return Rows(
        table[[*table.columns.drop("remark"), "remark"]],
        caption,
        run.dataset.caveat,
        hidden=["high_confidence", "context"],
    )


def _miss_rates(run: Run) -> Plot:
    rows = _fit_table(run)
    caption = f"{rows.caption} Whiskers span the good fits; the line is the mean."
    if rows.table["miss_rate"].isna().any():
        caption += " A tissue whose best fit lies on the grid's edge has no point."
    return Plot(lambda: plots.miss_rates(rows.table), rows.data, caption, rows.caveat)


def _upset(run: Run) -> Plot:
    lineages = run.analysis.lineages
    table = lineages.intersections
    if table.empty:
        raise AnalysisError("No gene is high-confidence in any tissue. Lower the threshold or the hit frequency.")
    top = table.iloc[:MOST_BARS]
    names = [tissue_title(name) for name in lineages.tissues]
    parts = [as_option(["exactly", *top.columns[pattern]]) for pattern in top.to_numpy()]
    return Plot(
        lambda: plots.upset(names, top.to_numpy(), top.index.tolist(), parts),
        lambda: table,
        f"Genes needed by exactly the dotted tissues: the largest of {counted(len(table), 'group')}.",
        run.dataset.caveat,
        tip="Click a bar to list it.",
    )


def _daisy(run: Run) -> Plot:
    lineages = run.analysis.lineages
    petals = lineages.petals
    parts = [as_option(["petal", name]) for name in petals.index]
    return Plot(
        lambda: plots.daisy(petals["context"], len(lineages.common), parts),
        lambda: petals,
        "Every tissue needs the centre, and the context essentials of its own petal.",
        run.dataset.caveat,
        tip="Click a petal to list it.",
    )


def usual_lists(run: Run) -> list[str]:
    """Those of the published core sets that are here; else the first two, which are then offered."""
    names, here = run.references.list_names(run.dataset)[:3], []
    for name in names:
        with suppress(MissingReferenceError):
            run.references.gene_list(name, run.dataset)
            here.append(name)
    return here or names[:2]


@per_run
def _overlap(run: Run) -> Overlap:
    lineages = run.analysis.lineages
    names = run.many("lists") if run.option("lists") else usual_lists(run)
    lists = run.references.gene_lists(names, run.dataset)
    run.defaults["lists"] = as_option(names)
    return overlap_with(lineages, run.dataset, lists)


def _largest_parts(overlap: Overlap) -> dict[tuple[bool, ...], Bools]:
    filled = [(pattern, genes) for pattern, genes in overlap.parts.items() if genes.any()]
    if not filled:
        raise AnalysisError("There are no common essentials, and the dataset has no gene of these lists.")
    return dict(sorted(filled, key=lambda part: -part[1].sum()))


def _overlap_bars(run: Run) -> Plot:
    overlap = _overlap(run)
    parts = _largest_parts(overlap)
    sizes = [int(genes.sum()) for genes in parts.values()]
    clicks = [as_option(["overlap", overlap.label(pattern)]) for pattern in parts]
    return Plot(
        lambda: plots.upset(overlap.names, np.array(list(parts)), sizes, clicks),
        lambda: overlap.table,
        "Genes in exactly the dotted lists, among those that this dataset has.",
        run.dataset.caveat,
        tip="Click a bar to list it.",
    )


def _overlap_expression(run: Run) -> Plot:
    overlap, levels = _overlap(run), require_expression(run.dataset).typical
    parts = {overlap.label(p): levels[genes] for p, genes in _largest_parts(overlap).items() if sum(p) == 1 or all(p)}
    caption = "The genes that every list has, beside those that only one has."
    return Plot(lambda: plots.expression_by_part(parts), lambda: overlap.table, caption, run.dataset.caveat)


def named_parts(run: Run) -> dict[str, str]:
    """The choices of the option `part`. A click on a figure makes others."""
    tissue = tissue_title(run.tissue) if run.tissue in run.dataset.kept.groups else "the sidebar's tissue"
    return {
        "common": "common essentials",
        "context": "context essentials",
        "unique": "unique essentials",
        "own-context": f"context essentials of {tissue}",
        "own-unique": f"unique essentials of {tissue}",
    }


@per_run
def _part(run: Run) -> tuple[Bools, str]:
    """The chosen genes, and what they are."""
    lineages, chosen = run.analysis.lineages, run.option("part", "common")
    classes = {"common": lineages.is_common, "context": lineages.is_context, "unique": lineages.breadth == 1}
    if chosen in classes:
        return classes[chosen], named_parts(run)[chosen]
    own = {"own-context": ["petal", run.tissue], "own-unique": ["exactly", run.tissue]}
    match own.get(chosen) or run.many("part"):
        case ["petal" | "exactly", *tissues] if lacking := [name for name in tissues if name not in lineages.tissues]:
            raise AnalysisError(
                f"Only tissues of {lineages.settings.min_screens} or more screens are compared, and '{lacking[0]}' is "
                "not one. Choose another tissue, or lower the minimum tissue size."
            )
        case ["petal", tissue]:
            return lineages.petal(tissue), f"context essentials of {tissue_title(tissue)}"
        case ["exactly", tissue]:
            return lineages.exactly([tissue]), f"unique essentials of {tissue_title(tissue)}"
        case ["exactly", *tissues] if tissues:
            return lineages.exactly(tissues), f"genes needed by exactly {listing(map(tissue_title, tissues), 3)}"
        case ["overlap", label] if label in (
            parts := {_overlap(run).label(p): g for p, g in _overlap(run).parts.items()}
        ):
            return parts[label], f"genes of the part '{label}'"
    raise SettingsError("With these settings there is no such group of genes. Choose another.")


def _genes(run: Run) -> Rows:
    genes, title = _part(run)
    table = run.analysis.lineages.table_of(genes)
    return Rows(table, f"The {title}: {counted(len(table), 'gene')}.", run.dataset.caveat, subject=title)


def _every_gene(run: Run) -> Rows:
    return Rows(run.analysis.lineages.table, "Every gene that any tissue needs.", run.dataset.caveat)


def _common(run: Run) -> Rows:
    lineages = run.analysis.lineages
    return Rows(lineages.table_of(lineages.is_common), "The genes that every tissue needs.", run.dataset.caveat)


@per_run
def _enriched(run: Run) -> Enriched:
    genes, title = _part(run)
    return Enriched(enrichment(run.dataset.kept, genes, gene_sets(run)), title, run.dataset.caveat)


def calls_key(run: Run) -> list[object]:
    """What the calls in every tissue are cached by."""
    analysis = run.analysis
    datasets = [run.dataset, *(run.partner_dataset(role) for role in ("panel", run.lenders) if run.partner_name(role))]
    lists = None
    with suppress(MissingReferenceError):
        lists = asdict(run.references.markers(run.dataset))
    contents = [DatasetRecord.of(screens).contents for screens in datasets]
    settings = [
        asdict(analysis.settings),
        list(analysis.faults.values()),
        run.option(f"{run.lenders}_tissue"),
        run.option("panel_tissue"),
    ]
    return ["calls by tissue", contents, settings, lists]


def tissue_calls(run: Run, progress: Progress = quietly) -> Rows:
    table = run.workspace.cache.fetch(calls_key(run), lambda: run.analysis.calls_by_tissue(progress))
    return Rows(table, f"{run.analysis.caller.title}, in every tissue.", run.dataset.caveat)


def _methods(run: Run) -> str:
    lineages, settings = run.analysis.lineages, run.analysis.settings
    return (
        f"Genes that were hits in at least {exact_percent(settings.min_frequency)} of a tissue's screens were taken as "
        f"high-confidence there, which held for {counted(len(lineages.common), 'gene')} in all {len(lineages.tissues)} "
        f"tissues with at least {counted(settings.min_screens, 'screen')}."
    )


TOPIC = Topic(
    "tissues",
    "What is core, and what is context?",
    across_tissues(
        Result("sizes", "Screens by tissue", "figure", _sizes, "tissue_sizes"),
        Result("tissues", "Every tissue in numbers", "table", _fit_table),
        Result("miss-rates", "Miss rate by tissue", "figure", _miss_rates, "tissues"),
        Result("upset", "Which tissues share their essentials?", "figure", _upset, "intersections"),
        Result("daisy", "Common and context essentials", "figure", _daisy, "petals"),
        Result("lineage", "The genes", "genes", _genes, "chosen_genes"),
        Result("lineage-genes", "The genes of every tissue", "table", _every_gene),
        Result("common-essentials", "Common essentials", "list", _common),
        Result("overlap", "Common essentials beside other core sets", "figure", _overlap_bars, "core_overlap"),
        Result(
            "overlap-expression", "Expression of the core sets' genes", "figure", _overlap_expression, "core_overlap"
        ),
        *enrichment_results("lineage-enrichment", _enriched, "common_enrichment"),
        Result(
            "tissue-calls",
            "Calls in every tissue",
            "table",
            lambda run: tissue_calls(run) if run.option("tissue_calls") else None,
        ),
    ),
    [_methods, lambda run: enrichment_sentence(run, _enriched(run))],
)
