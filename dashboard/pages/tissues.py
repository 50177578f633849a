"""Tissues."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from dash import html

from dashboard.address import as_option
from dashboard.cards import Card, Children, Page, Plot, Rows, across_tissues
from dashboard.components import controls
from dashboard.components.links import button, drop_zone
from dashboard.components.notices import numbers, sentence
from dashboard.pages.enrichment import Enriched, enrichment_cards, gene_sets
from dashboard.view import View, per_view
from jloe_engine.arrays import Bools
from jloe_engine.errors import AnalysisError, SettingsError, counted, listing
from jloe_engine.plots import tissues as figures
from jloe_engine.plots.theme import tissue_title
from jloe_engine.studies.enrichment import enrichment
from jloe_engine.studies.lineages import Overlap, overlap_with
from jloe_engine.studies.near_misses import require_expression

MOST_BARS = 30
_CLASSES = {"common": "common essentials", "context": "context essentials", "unique": "unique essentials"}


def _answer(view: View) -> Children:
    lineages, settings = view.analysis.lineages, view.analysis.settings
    common, context, unique = len(lineages.common), len(lineages.context), len(lineages.unique)
    tissues = len(lineages.tissues)
    return [
        sentence(
            f"{counted(common, 'gene')} are essential in all {tissues} tissues, and {context:,} only in some. A tissue "
            f"needs a gene with high confidence when at least {settings.min_frequency:.1%} of its screens find it."
        ),
        numbers(
            (str(tissues), "tissues", f"with {settings.min_screens} or more screens"),
            (f"{common:,}", "common essentials", "in every tissue"),
            (f"{context:,}", "context essentials", "in some tissues"),
            (f"{unique:,}", "unique essentials", "in just one"),
        ),
    ]


def _sizes(view: View) -> Plot | None:
    if not any(view.dataset.tissues):
        return None
    sizes = pd.Series({name: len(part.screens.names) for name, part in view.analysis.tissues.items()}, name="screens")
    figure = figures.screens_by_tissue(sizes, view.analysis.settings.min_screens)
    caption = "Tissues that reach the dashed line are compared. Click a bar for its fit."
    return Plot(figure, sizes.rename_axis("tissue").to_frame, caption, view.dataset.caveat)


def _fits(view: View) -> pd.DataFrame:
    fits = view.analysis.tissue_fits
    if fits.empty:
        raise AnalysisError(
            f"No named tissue has {view.analysis.settings.min_screens} screens, so none is fitted here."
        )
    return fits


def _miss_rates(view: View) -> Plot:
    fits = _fits(view)
    caption = "From each tissue's own fit, on the grid of Model fit. Whiskers span the good fits; the line is the mean."
    return Plot(figures.miss_rates(fits), lambda: fits, caption, view.dataset.caveat)


def _upset(view: View) -> Plot:
    lineages = view.analysis.lineages
    table = lineages.intersections
    if table.empty:
        raise AnalysisError("No gene is high-confidence in any tissue. Lower the threshold or the hit frequency.")
    top = table.iloc[:MOST_BARS]
    parts = [as_option(["exactly", *top.columns[pattern]]) for pattern in top.to_numpy()]
    figure = figures.upset([tissue_title(name) for name in lineages.tissues], top.to_numpy(), top.index.tolist(), parts)
    caption = (
        f"Genes needed by exactly the dotted tissues: the {len(top)} largest of {len(table):,} groups. Click a bar "
        "to list it."
    )
    return Plot(figure, lambda: table, caption, view.dataset.caveat)


def _daisy(view: View) -> Plot:
    lineages = view.analysis.lineages
    petals = lineages.petals
    figure = figures.daisy(
        petals["context"], len(lineages.common), [as_option(["petal", name]) for name in petals.index]
    )
    caption = "Every tissue needs the centre, and the context essentials of its own petal. Click a number to list them."
    return Plot(figure, lambda: petals, caption, view.dataset.caveat)


def _usual_lists(view: View) -> list[str]:
    return view.references.list_names(view.dataset)[:2]


@per_view
def _overlap(view: View) -> Overlap:
    lineages = view.analysis.lineages
    return overlap_with(
        lineages, view.dataset, view.references.gene_lists(view.many("lists", _usual_lists(view)), view.dataset)
    )


def _largest_parts(overlap: Overlap) -> dict[tuple[bool, ...], Bools]:
    filled = [(pattern, genes) for pattern, genes in overlap.parts.items() if genes.any()]
    if not filled:
        raise AnalysisError("There are no common essentials, and the dataset has no gene of these lists.")
    return dict(sorted(filled, key=lambda part: -part[1].sum()))


def _overlap_bars(view: View) -> Plot:
    overlap = _overlap(view)
    parts = _largest_parts(overlap)
    sizes = [int(genes.sum()) for genes in parts.values()]
    clicks = [as_option(["overlap", overlap.label(pattern)]) for pattern in parts]
    caption = "Genes in exactly the dotted lists, among those that this dataset has. Click a bar to list it."
    return Plot(
        figures.upset(overlap.names, np.array(list(parts)), sizes, clicks),
        lambda: overlap.table,
        caption,
        view.dataset.caveat,
    )


def _overlap_expression(view: View) -> Plot:
    overlap, levels = _overlap(view), require_expression(view.dataset).typical
    parts = {overlap.label(p): levels[genes] for p, genes in _largest_parts(overlap).items() if sum(p) == 1 or all(p)}
    caption = "The genes that every list has, beside those that only one has."
    return Plot(figures.expression_by_part(parts), lambda: overlap.table, caption, view.dataset.caveat)


def _part_title(view: View) -> str:
    chosen = view.option("part", "common")
    if chosen in _CLASSES:
        return _CLASSES[chosen]
    match view.many("part"):
        case ["exactly", *tissues] if tissues:
            return f"genes needed by exactly {listing(tissues, 3)}"
        case ["petal", tissue]:
            return f"context essentials of {tissue}"
        case ["overlap", label]:
            return f"genes of the part '{label}'"
    raise SettingsError("The address names no group of genes that exists. Choose one again.")


@per_view
def _part_genes(view: View) -> Bools:
    lineages, title = view.analysis.lineages, _part_title(view)
    classes: dict[str, Bools] = {
        "common": lineages.is_common,
        "context": lineages.is_context,
        "unique": lineages.breadth == 1,
    }
    if (chosen := view.option("part", "common")) in classes:
        return classes[chosen]
    kind, *names = view.many("part")
    if kind == "overlap":
        parts = {_overlap(view).label(pattern): genes for pattern, genes in _overlap(view).parts.items()}
        if names[0] in parts:
            return parts[names[0]]
    elif set(names) <= set(lineages.tissues):
        return lineages.exactly(names) if kind == "exactly" else lineages.petal(names[0])
    raise AnalysisError(f"With these settings there are no {title}. Choose another group.")


def _genes(view: View) -> Rows:
    table = view.analysis.lineages.table(_part_genes(view))
    return Rows(table, f"The {len(table):,} {_part_title(view)}.", view.dataset.caveat)


def _part_controls(view: View) -> list[Children]:
    choices = {name: title.capitalize() for name, title in _CLASSES.items()}
    if view.option("part", "common") not in choices:
        choices[view.option("part")] = "The group that was clicked"
    return [controls.dropdown(view, "part", "Genes", choices)]


def _list_controls(view: View) -> list[Children]:
    names = {name: name for name in view.references.list_names(view.dataset)}
    upload = drop_zone("Upload a list", style="button", then="add-reference", argument="lists")
    return [controls.several(view, "lists", "Lists", names, _usual_lists(view)), upload]


def _enriched(view: View) -> Enriched:
    genes = _part_genes(view)
    return enrichment(view.dataset.kept, genes, gene_sets(view)), f"the {_part_title(view)}", view.dataset.caveat


def run_key(view: View) -> list[object]:
    """What JLOE on every tissue is cached by."""
    analysis = view.analysis
    lists = None
    if analysis.settings.min_quality or view.dataset.kind.jloe == "derived":
        lists = asdict(view.references.markers(view.dataset))
    return ["tissues", view.dataset.content_hash, asdict(analysis.settings), list(analysis.faults.values()), lists]


def _every_tissue(view: View) -> Rows:
    table, offer = _fits(view), None
    caption = "The fit of each tissue."
    if view.dataset.kind.jloe != "never":
        rescues = view.workspace.cache.get(run_key(view))
        if rescues is None:
            offer = html.Div(button("Run JLOE on every tissue", "run-tissues"), className="controls")
        else:
            shown = ["priors", "rescues_per_screen", "rescued_genes", "false_negatives"]
            table = table.drop(columns=["miss_rate_low", "miss_rate_high"]).join(rescues[shown], how="right")
            table["screens"] = rescues["screens"]
            table["mean_hits"] = table["mean_hits"].fillna(rescues["hits_per_screen"])
            scale = " (derived scale)" * (view.dataset.kind.jloe == "derived")
            caption = f"The fit of each large tissue, and JLOE in every one{scale}."
    return Rows(table[[*table.columns.drop("remark"), "remark"]], caption, view.dataset.caveat, beside=offer)


PAGE = Page(
    "tissues",
    "Tissues",
    "What is core, and what is context?",
    _answer,
    across_tissues(
        Card("sizes", "Screens by tissue", "figure", _sizes),
        Card("miss-rates", "Miss rate by tissue", "figure", _miss_rates),
        Card("upset", "Which tissues share their essentials?", "figure", _upset, wide=True),
        Card("daisy", "Common and context essentials", "figure", _daisy),
        Card("lineage", "The genes", "genes", _genes, controls=_part_controls),
        Card("overlap", "Beside other core sets", "figure", _overlap_bars, controls=_list_controls),
        Card("overlap-expression", "Expression of each part", "figure", _overlap_expression),
        *enrichment_cards("lineage-enrichment", _enriched),
        Card("tissues", "Every tissue in numbers", "table", _every_tissue, wide=True),
    ),
    controls=lambda view: [
        controls.slider(view, "min_frequency", 2.5, 100, 2.5),
        controls.slider(view, "min_screens", 1, 50, 1),
    ],
)
