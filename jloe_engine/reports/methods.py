"""A methods paragraph, filled in from the results that were really computed."""

from contextlib import suppress

from jloe_engine.analysis import Analysis
from jloe_engine.errors import JloeError
from jloe_engine.reports.run import Run
from jloe_engine.reports.topics import set_up
from jloe_engine.screens import ALL
from jloe_engine.version import VERSION
from jloe_engine.words import capitalised, counted, listing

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


def methods_text(run: Run, whole: Run | None = None) -> str:
    """The paragraph, then its references. An analysis that was not set up, or not possible, is not mentioned.

    `whole` is the run that made the results which ignore the tissue, if that was another.
    """
    sentences = [_data(run.analysis)]
    for topic in set_up(run):
        source = whole if whole and all(result.all_tissues for result in topic.results) else run
        for write in topic.methods:
            with suppress(JloeError):
                sentences.append(write(source))
    if any(words in sentence for sentence in sentences for words in ("reference essential", "reference non-essential")):
        sentences.append(_reference_lists(run))
    credits = dict.fromkeys(screens.origin.credit for screens in run.opened.values())
    sentences += [f"Source: {credit}" for credit in credits if credit]
    paragraph = " ".join(filter(None, sentences))
    cited = [citation for key, citation in CITATIONS.items() if key in paragraph]
    return "\n\n".join([paragraph, *cited]) + "\n"


def _reference_lists(run: Run) -> str:
    if run.dataset.simulated:
        return ""
    species = "mouse-" if run.dataset.is_mouse and "essentials" not in run.references.files else ""
    essentials, others = (run.references.title(f"{species}{key}") for key in ("essentials", "non-essentials"))
    source = " (Hart et al., 2017)" if essentials == "CEGv2" else ""
    return f"The reference genes were {essentials}{source} and {others}."


def _data(analysis: Analysis) -> str:
    screens, origin = analysis.unfiltered, analysis.dataset.origin
    tissue = "" if analysis.tissue == ALL else f", tissue {analysis.tissue}"
    sentences = ["These results come from simulated data."] if screens.simulated else []
    sentences.append(
        f"{capitalised(screens.kind.title)} of {counted(len(screens.genes), 'gene')} in "
        f"{counted(len(screens.names), 'screen')} ({screens.name}{tissue}) were analysed with the JLOE dashboard, "
        f"version {VERSION}."
    )
    if origin.symbols_updated:
        sentences.append("Gene symbols were updated to HGNC's approved ones.")
    if left_out := analysis.dataset.left_out:
        sentences.append(f"Screens left out beforehand: {listing(left_out, 12)}.")
    with suppress(JloeError):
        use = "" if "threshold" in analysis.caller.controls else " for the analyses that count hits by a threshold"
        sentences.append(f"A hit was defined as {analysis.hits.definition}{use}.")
    return " ".join(sentences)
