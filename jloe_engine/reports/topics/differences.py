"""Two arms, from the read counts that a dataset kept."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from jloe_engine.counts.differential.conditions import conditions, contrast_of
from jloe_engine.counts.differential.result import RESISTANCE, SENSITISER, Difference
from jloe_engine.counts.differential.two_arms import TwoArms
from jloe_engine.errors import AnalysisError, JloeError, SettingsError
from jloe_engine.method.hits import Hits
from jloe_engine.number_forms import FORMS
from jloe_engine.plots import differences as figures
from jloe_engine.plots.theme import Figure
from jloe_engine.reports.results import Plot, Result, Rows, Topic, across_tissues
from jloe_engine.reports.run import Run, per_run
from jloe_engine.reports.topics.enrichment import Enriched, enrichment_results, enrichment_sentence, gene_sets
from jloe_engine.settings import SPECS, Settings
from jloe_engine.studies.enrichment import enrichment
from jloe_engine.words import counted, listing

ARMS = ("control_arm", "treated_arm")
NORMALISATIONS = {"median": "Most genes", "controls": "The control guides"}
DIRECTIONS = {SENSITISER: "Sensitisers", RESISTANCE: "Resistance genes"}
SHOWN = {"hits": "Genes that differ", **DIRECTIONS, "all": "Every gene"}
FDR_TITLE = {"fdr": "FDR"}
_TIP = "Click a gene for its guides."


def max_fdr(run: Run) -> float:
    """As typed: a slip stops these tests, whichever caller is chosen."""
    if fault := run.analysis.faults.get(SPECS["max_fdr"].scope):
        raise SettingsError(fault)
    return run.analysis.settings.max_fdr


@per_run
def difference(run: Run) -> Difference:
    on_controls = run.choice("arms_normalise", NORMALISATIONS) == "controls"
    contrast = contrast_of(run.dataset.kept, run.option(ARMS[0]), run.option(ARMS[1]), on_controls)
    panel = Hits(run.partner_dataset("arms_panel").kept, Settings()) if run.partner_name("arms_panel") else None
    return Difference(contrast, max_fdr(run), panel)


def _scatter(draw: Callable[[Difference], Figure], caption: Callable[[Difference], str]) -> Callable[[Run], Plot]:
    def make(run: Run) -> Plot:
        result = difference(run)
        said = caption(result)
        return Plot(lambda: draw(result), lambda: result.table, said, result.caveat, subject=result.title, tip=_TIP)

    return make


def _volcano_caption(result: Difference) -> str:
    return f"Genes on the left drop further in {result.arms.treated.name}, and those on the right fare better."


def _ranked_caption(result: Difference) -> str:
    return f"All {counted(len(result.table), 'gene')}, from the strongest sensitiser to the strongest resistance."


def _dropouts_caption(result: Difference) -> str:
    against = "the starting sample" if result.arms.start else "the typical guide, as there is no starting sample"
    return f"Each gene's mean in each arm, against {against}. Genes that matter equally in both lie on the diagonal."


def _replicates(run: Run) -> Plot:
    result = difference(run)
    caption = "The strongest genes, sample by sample. In a sound hit, every replicate of an arm lies with its own."
    return Plot(
        lambda: figures.replicates(result),
        lambda: result.by_replicate(figures.leading_genes(result)),
        caption,
        result.caveat,
        subject=result.title,
    )


def _genes(run: Run) -> Rows:
    result, shown = difference(run), run.choice("arms_shown", SHOWN)
    table = result.strongest if shown == "all" else result.hits
    if shown in DIRECTIONS:
        table = table[table["direction"] == shown]
    caption = " ".join([f"Strongest first. Genes with a direction pass {result.fdr_text}.", *result.arms.notes])
    subject = f"{SHOWN[shown].lower()}, {result.title}"
    hidden = [str(name) for name in table if str(name).endswith(result.contrast.measure)] + ["panel_frequency"]
    return Rows(table, caption, result.caveat, subject=subject, titles=FDR_TITLE, hidden=hidden)


def _noise(run: Run) -> Rows | None:
    result = difference(run)
    if not result.arms.has_replicates:
        return None
    caption = f"They differ by noise alone, so the genes that they give at {result.fdr_text} are false."
    return Rows(result.within_arms, caption, result.caveat, result.noise_sentence, subject=result.title)


def _enriched(run: Run) -> Enriched:
    result, direction = difference(run), run.choice("arms_direction", DIRECTIONS)
    genes, name = result.hits.index[result.hits["direction"] == direction], DIRECTIONS[direction].lower()
    if genes.empty:
        raise AnalysisError(f"There are no {name} at {result.fdr_text}, so there is nothing to look for enrichment in.")
    table = enrichment(result.contrast.effects, genes.tolist(), gene_sets(run))
    return Enriched(table, f"{name} of {result.title}", result.caveat)


def _gene_guides(run: Run) -> Plot | None:
    if not TOPIC.is_set_up(run):
        return None
    result = difference(run)
    gene = result.gene_named(run.option("gene"))
    caption = f"Each guide's reads in {result.title}, once the samples have one depth."
    return Plot(
        lambda: figures.guides(result, gene),
        lambda: pd.concat({gene: result.guides_of(gene)}, names=["gene"]),
        caption,
        result.caveat,
        subject=f"{gene} in {result.title}",
    )


def gene_finding(run: Run) -> str:
    """What the arms say of the chosen gene; empty where none are set up."""
    if not TOPIC.is_set_up(run):
        return ""
    result = difference(run)
    gene = result.gene_named(run.option("gene"))
    row = result.table.loc[[gene]].to_dict("records")[0]
    what = {SENSITISER: "is a sensitiser", RESISTANCE: "is a resistance gene", "": "does not differ"}[row["direction"]]
    return (
        f"In {result.title}, {gene} {what} at {result.fdr_text}: its effect is {row['effect']:z.2f} (log2) and its FDR "
        f"{FORMS['p'](row['fdr'])}, with {row['guides_agreeing']} of {counted(row['guides'], 'guide')} agreeing."
    )


def _methods(run: Run) -> str:
    result = difference(run)
    arms = result.arms
    treated, control = (f"{arm.name} ({listing(arm.samples, 12)})" for arm in (arms.treated, arms.control))
    return (
        f"Read counts of {treated} were compared with those of {control}, after median-ratio normalisation. The "
        f"guides' log2 changes were {_steps(arms)}, and combined into a z-score for each of "
        f"{counted(len(result.table), 'gene')}. One-sided normal p-values were corrected by the Benjamini-Hochberg "
        f"method in each direction. {result.answer}"
    )


def _steps(arms: TwoArms) -> str:
    if arms.surviving:
        return f"ranked, since most guides had no reads left in {listing(arm.name for arm in arms.surviving)}"
    dropout = f"dropout from {listing(arms.start, 12)}" if arms.start else "abundance"
    centred = f"freed of their trends with the gene's {dropout} and the guide's abundance"
    if arms.on_controls:
        centred = "centred on the control guides"
    moderated = " and the agreement of replicates" if arms.has_replicates else ""
    return f"{centred}, weighted by the scatter of guides of like abundance{moderated}"


def _pins(run: Run) -> dict[str, str]:
    """Only two conditions leave no choice; the first is then taken for the control."""
    with suppress(JloeError):
        names = list(conditions(run.dataset.kept))
        pins = dict(zip(ARMS, names, strict=True)) if len(names) == len(ARMS) else {}
        if run.suggested_panel:
            pins["arms_panel"] = run.suggested_panel["panel"]
        return pins
    return {}


_FILE = "differences"
TOPIC = Topic(
    "arms",
    "Which genes matter more, or less, in one arm than in the other?",
    across_tissues(
        Result("volcano", "Effect and p-value", "figure", _scatter(figures.volcano, _volcano_caption), _FILE),
        Result("arms-ranked", "Genes by rank", "figure", _scatter(figures.ranked, _ranked_caption), _FILE),
        Result("differences", "Genes by difference", "genes", _genes, _FILE),
        Result("dropouts", "Arm against arm", "figure", _scatter(figures.dropouts, _dropouts_caption), _FILE),
        Result("arms-replicates", "Agreement of replicates", "figure", _replicates),
        Result("arms-noise", "Replicates against each other", "table", _noise),
        *enrichment_results("arms-enrichment", _enriched),
    ),
    [_methods, lambda run: enrichment_sentence(run, _enriched(run))],
    is_set_up=lambda run: all(map(run.option, ARMS)),
    pins=_pins,
)
GENE_RESULTS = across_tissues(Result("gene-arms", "Guides in both arms", "figure", _gene_guides))
