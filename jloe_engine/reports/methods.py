"""A methods paragraph, filled in from the results that were really computed."""

from collections.abc import Callable
from contextlib import suppress

from jloe_engine.analysis import Analysis
from jloe_engine.errors import JloeError, counted, listing
from jloe_engine.method.against import Against
from jloe_engine.method.priors import Priors
from jloe_engine.method.rescue import Calls
from jloe_engine.screens import ALL
from jloe_engine.studies.concordance import Concordance
from jloe_engine.studies.pairs import CLEARLY_DISPENSABLE, Pair
from jloe_engine.version import VERSION

CITATIONS = {
    "Dede and Hart, 2023": "Dede M, Hart T (2023). Recovering false negatives in CRISPR fitness screens with JLOE. "
    "Nucleic Acids Research 51(4):1637-1651. doi:10.1093/nar/gkad046",
    "Kim and Hart, 2021": "Kim E, Hart T (2021). Improved analysis of CRISPR fitness screens and reduced off-target "
    "effects with the BAGEL2 gene essentiality classifier. Genome Medicine 13:2. doi:10.1186/s13073-020-00809-3",
    "Iorio et al., 2018": "Iorio F, et al. (2018). Unsupervised correction of gene-independent cell responses to "
    "CRISPR-Cas9 targeting. BMC Genomics 19:604. doi:10.1186/s12864-018-4989-y",
    "Hart et al., 2017": "Hart T, et al. (2017). Evaluation and design of genome-wide CRISPR/SpCas9 knockout "
    "screens. G3 7(8):2719-2727. doi:10.1534/g3.117.041277",
}


def methods_text(
    analysis: Analysis,
    against: Against | None = None,
    pair: Pair | None = None,
    enriched_in: str = "",
    *,
    with_jloe: bool = True,
    across: Analysis | None = None,
    concordance: Concordance | None = None,
) -> str:
    """The paragraph, then its references. An analysis that the data don't allow is not mentioned.

    `across` is the analysis that looked across tissues, if any did.
    """
    sentences = []
    writers: list[Callable[[Analysis], str]] = [_data, _fit, _saturation]
    writers += [_jloe, _thresholds] * with_jloe
    if across:
        writers.append(lambda _: _lineages(across))
    for write in writers:
        with suppress(JloeError):
            sentences.append(write(analysis))
    if against:
        reference = against.reference.screens
        sentences.append(
            f"Each screen of interest ({listing(against.screens.names, 12)}) was called against "
            f"{counted(len(reference.names), 'reference screen')} of {reference.name}"
            f"{f' ({reference.caveat})' if reference.caveat else ''}, in panels of the screen itself and up to "
            f"{against.settings.panel_size - 1} reference screens, with "
            f"{_priors(against.priors).replace('these screens', 'the reference')}. {_call_rule(against)}"
        )
    if pair:
        rescued_by = "against a reference panel" if isinstance(pair.wild_type, Against) else "among themselves"
        sentences.append(
            f"Hits of the knockout ({', '.join(pair.knockout.screens.names)}) were triaged, without a significance "
            f"test, against the wild-type screens ({', '.join(pair.wild_type.screens.names)}), which were called by "
            f"JLOE {rescued_by}; a knockout-specific candidate needed a score under {CLEARLY_DISPENSABLE:g} in every "
            f"wild-type screen, which {counted(len(pair.candidates), 'gene')} had."
        )
    if concordance:
        other = concordance.second.screens
        sentences.append(
            f"Essential genes were compared with those of {counted(len(other.names), 'screen')} of {other.name} by the "
            f"Jaccard index, over the {counted(len(concordance.shared_genes), 'gene')} that both measured."
        )
    if enriched_in:
        sentences.append(
            f"Enrichment in {enriched_in} was tested with the hypergeometric distribution against all measured "
            "genes, with the Benjamini-Hochberg correction."
        )
    paragraph = " ".join(filter(None, sentences))
    cited = [citation for key, citation in CITATIONS.items() if key in paragraph]
    return "\n\n".join([paragraph, *cited]) + "\n"


def _data(analysis: Analysis) -> str:
    screens, settings, origin = analysis.screens, analysis.settings, analysis.dataset.origin
    tissue = "" if analysis.tissue == ALL else f", tissue {analysis.tissue}"
    parts = [
        "These results come from simulated data." * screens.simulated,
        f"{screens.kind.title[0].upper()}{screens.kind.title[1:]} of {counted(len(screens.genes), 'gene')} in "
        f"{counted(len(screens.names), 'screen')} ({screens.name}{tissue}) were analysed with the JLOE dashboard, "
        f"version {VERSION}, which implements a published method (Dede and Hart, 2023) with means over "
        "panels of screens computed exactly rather than from random draws.",
        origin.credit and f"Source: {origin.credit}",
        origin.scoring
        and f"From the guides' data, {origin.scoring}.".replace(
            "BAGEL2 method", "BAGEL2 method (Kim and Hart, 2021)"
        ).replace("CRISPRcleanR method", "CRISPRcleanR method (Iorio et al., 2018)"),
        "Gene symbols were updated to HGNC's approved ones." * origin.symbols_updated,
    ]
    if left_out := analysis.dataset.left_out:
        parts.append(f"Screens left out beforehand: {listing(left_out, 12)}.")
    if settings.min_quality:
        parts.append(
            f"Screens were kept if their F-measure on {_markers(analysis)} was at least {settings.min_quality:g} "
            f"({len(screens.names)} of {len(analysis.unfiltered.names)})."
        )
    with suppress(JloeError):
        parts.append(f"A hit was defined as {analysis.hits.definition}.")
    return " ".join(filter(None, parts))


def _markers(analysis: Analysis) -> str:
    published = not analysis.dataset.simulated and analysis.references.is_published("essentials")
    source = " (Hart et al., 2017)" if published and not analysis.dataset.is_mouse else ""
    return f"reference essential and non-essential genes{source}"


def _fit(analysis: Analysis) -> str:
    fit = analysis.fit
    miss_rate, lowest, highest = fit.estimates["miss_rate"]
    edge = "; good fits reached the edge of the grid" * fit.touches_edge
    return (
        f"A synthetic genome was fitted to the cumulative hits of 1 to {len(fit.observed)} screens over "
        f"{fit.essentials_grid[0]:,} to {fit.essentials_grid[-1]:,} essential genes and per-screen false discovery "
        f"rates (FDRs) of {fit.fdr_grid[0]:.1%} to {fit.fdr_grid[-1]:.1%}. The best fit had {fit.essentials:,} "
        f"essential genes at an FDR of {fit.fdr:.1%}, a false negative rate of {miss_rate:.0%} ({lowest:.0%} to "
        f"{highest:.0%} over fits within twice the lowest RMSE{edge})."
    )


def _saturation(analysis: Analysis) -> str:
    size = analysis.saturation.size
    sentence = f"Bin-wise FDRs were estimated from pairs of disjoint panels of {size} screens."
    return sentence if analysis.saturation.has_fdr else ""


def _priors(priors: Priors) -> str:
    return f"{priors.description}, rising from {priors.values[0]:g} to at most {priors.values[-1]:.3g}"


def _jloe(analysis: Analysis) -> str:
    rescue, settings = analysis.rescue, analysis.settings
    derived = (
        f"For JLOE, each screen's scores were mapped to a derived scale on which the medians of {_markers(analysis)} "
        f"lie at 30 and -10, with a hit at {settings.threshold:g}; these derived scores are not Bayes factors. "
    )
    return (
        f"{derived * (rescue.screens is not analysis.screens)}Joint log odds of essentiality were computed over all "
        f"panels of {counted(rescue.hits.panel_size, 'screen')} with {_priors(rescue.priors)}. {_call_rule(rescue)}"
    )


def _call_rule(result: Calls) -> str:
    settings = result.settings
    rule = "The prior followed a screen's rank alone, as in the authors' notebook. " * (settings.rule == "notebook")
    return (
        f"{rule}A gene was called in a screen if its log2 odds reached {settings.cutoff:g} in at least "
        f"{100 * settings.min_call:g}% of the panels holding that screen, which rescued "
        f"{counted(len(result.rescued_genes), 'gene')} in at least one screen."
    )


def _thresholds(analysis: Analysis) -> str:
    comparison = analysis.thresholds
    tests = ", by Student's t-tests with the Bonferroni correction" * (len(analysis.screens.names) > 1)
    return f"JLOE was compared with plain thresholds on all calls and on calls of {comparison.false_genes}{tests}."


def _lineages(analysis: Analysis) -> str:
    lineages, settings = analysis.lineages, analysis.settings
    return (
        f"Genes that were hits in at least {settings.min_frequency:.1%} of a tissue's screens were taken as "
        f"high-confidence there; {len(lineages.common):,} were so in all {len(lineages.tissues)} tissues with at "
        f"least {settings.min_screens} screens."
    )
