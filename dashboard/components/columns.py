"""What the engine's columns are called on screen, and what they mean."""

from dataclasses import dataclass, replace
from typing import Literal

from jloe_engine.words import capitalised


@dataclass(frozen=True)
class Column:
    title: str
    explanation: str = ""
    form: Literal["1", "2", "3", "whole", "percent", "exact", "share", "chance", "p"] = (
        "1"  # decimals, or a kind of number
    )
    width: float = 1  # for text, the most: shorter text takes less
    style: Literal["text", "long", "verdict", "warning"] = "text"  # a long one takes the room that is left


_COLUMNS = {
    "gene": Column("Gene", width=1.2),
    "screen": Column("Screen", width=2.6),
    "tissue": Column("Tissue", width=2.6),
    "verdict": Column(
        "Verdict",
        "A hit needs no help. A rescued gene is called with the other screens' evidence.",
        width=1.3,
        style="verdict",
    ),
    "bf": Column("BF", "Log2 Bayes factor: this screen's own evidence that the gene is essential.", "3", 0.85),
    "derived_score": Column(
        "Derived score", "Non-essentials lie at -10 and the hit threshold at 10. It is no Bayes factor.", "2"
    ),
    "cutoff": Column("Cutoff", "The lowest score that would be called at this rank.", "3"),
    "prior": Column("Prior", "Log2 odds before this screen's own evidence.", "2", 0.85),
    "log_odds": Column("Log odds", "Score plus prior, averaged over all draws. It never decides the call."),
    "dropout": Column("Dropout", "0 is the median reference non-essential, and 1 the median essential.", "2", 0.9),
    "probability": Column("Probability", "That the gene is essential in this screen.", "chance", 1.15),
    "cautious_probability": Column(
        "Cautious probability", "With half the panel's doubt let in. Nearer the truth for new hits.", "chance", 1.15
    ),
    "panel_class": Column(
        "In the panel", "A common essential is a hit in 90% of the panel. A hit that under 5% has is new.", width=1.6
    ),
    "panel_frequency": Column("Hit in the panel", "The share of its screens that measured the gene.", "share"),
    "common_rescues": Column("Rescued common essentials", width=1.6),
    "context_rescues": Column("Rescued context genes", width=1.4),
    "new_hits": Column("New hits", "Hits that under 5% of the panel has."),
    "estimated_fdr": Column("Estimated FDR", form="share"),
    "call_frequency": Column(
        "Call frequency", "The share of draws in which the gene is called. This decides.", "share", 1.1
    ),
    "supporting_screens": Column("Supporting screens", "The other screens in which the gene is a hit.", width=1.15),
    "reference_screens": Column("Reference screens", "The reference screens that measured the gene.", width=1.1),
    "expression": Column("Expression", "log2(TPM+1). Under 1 is not expressed.", width=1.15),
    "caution": Column("Caution", width=1.8, style="warning"),
    "reason": Column("Why", style="long"),
    "rescued_in": Column("Rescued in", "The number of screens in which the gene is rescued."),
    "hit_in": Column("Hit in", "The number of screens in which the gene is a hit."),
    "share_hit": Column("Hit", "The share of screens.", "percent"),
    "share_called": Column("Hit or rescued", "The share of screens.", "percent"),
    "mean_rescued_bf": Column("Mean BF where rescued", width=1.3),
    "mean_rescued_derived_score": Column("Mean derived score where rescued", width=1.6),
    "false_negative": Column("False negative", "Called in nearly every screen, but only with its rescues.", width=1.2),
    "bin": Column("Hit in (screens)", "The number of a draw's screens in which a gene is a hit."),
    "initial": Column("Initial hits", "Genes in this bin of a first draw."),
    "subsequent": Column("Subsequent hits", "Genes in this bin of a second draw, with no hit in the first.", "2"),
    "bin_fdr": Column("Bin FDR", "Subsequent hits over initial hits.", "share"),
    "cumulative_fdr": Column("Cumulative FDR", "The FDR of this bin and all higher ones together.", "share"),
    "initial_sd": Column("Initial SD", "Standard deviation over 100 seeded draws."),
    "subsequent_sd": Column("Subsequent SD", "Standard deviation over 100 seeded draws."),
    "data_recall": Column("Recall", form="share"),
    "data_fdr": Column("FDR", form="share"),
    "gene_effect": Column("Gene effect", form="3"),
    "fold_change": Column("Log2 fold change", form="3"),
    "scaled_bf": Column("Scaled BF", form="3"),
    "score": Column("Score", form="3"),
    "call": Column("Call", form="whole"),
    "dependency": Column("Dependency", "The probability in the file.", "3"),
    "false_calls": Column("False calls", width=1.7),
    "method": Column("Way of calling", width=2.4),
    "calls_p": Column("p, calls", "Against the caller: t-test with the Bonferroni correction.", "p"),
    "false_calls_p": Column("p, false calls", "Against the caller: t-test with the Bonferroni correction.", "p"),
    "true_recall": Column("True recall", "Known only because the data are simulated.", "share"),
    "true_fdr": Column("True FDR", "Known only because the data are simulated.", "share"),
    "complex": Column("Complex", style="long"),
    "gene_set": Column("Gene set", style="long"),
    "genes_in_list": Column("In the list"),
    "genes_in_list_before": Column("In the list without rescues", width=1.3),
    "genes_in_set": Column("In the set", "Of the set's genes, those that were measured."),
    "fold_enrichment": Column("Fold enrichment", width=1.2),
    "p_value": Column("p", "Hypergeometric test against the measured genes.", "p"),
    "q_value": Column("q", "The FDR of the list down to this row.", "p"),
    "q_value_before": Column("q without rescues", form="p", width=1.2),
    "mean_hits": Column("Hits a screen", form="whole"),
    "essentials": Column("Essentials", "The model's number of truly essential genes.", "whole", 1.1),
    "fdr": Column("Model FDR", "The model's estimate for one screen. It filters nobody's calls.", "exact"),
    "miss_rate": Column("Miss rate", "The paper's: 1 - hits / essentials.", "percent"),
    "miss_rate_low": Column("Miss rate from", "The lowest among good fits.", "percent"),
    "miss_rate_high": Column("Miss rate to", "The highest among good fits.", "percent"),
    "strict_miss_rate": Column("Strict miss rate", "False hits don't count as found.", "percent"),
    "remark": Column("Remark", width=2.4),
    "class": Column("Class", width=2),
    "essential_in": Column("High-confidence in", style="long"),
    "rescues_per_screen": Column("Rescues a screen", form="whole"),
    "always_essentials": Column("Always-essentials", "Hits in nearly every screen."),
    "false_negatives": Column("False negatives", "Called in nearly every screen, but only with their rescues."),
    "knockout_hits": Column("Knockout screens with a hit", width=1.6),
    "by_threshold": Column("By threshold alone", "Hits in one screen that are not hits in the other."),
    "f_measure": Column("F-measure", "The harmonic mean of precision and recall. The paper keeps 0.8 and up.", "3"),
    "precision": Column("Precision", "Of the reference genes found, the share that are essentials.", "3"),
    "recall": Column("Recall", "The share of the reference essentials found.", "3"),
    "median_essential": Column("Median essential", "The median score of the reference essentials."),
    "median_non_essential": Column(
        "Median non-essential", "The median score of the reference non-essentials.", width=1.3
    ),
    "group": Column("Tissue or group (click to edit)", "Screens in one group lend each other evidence.", width=2.2),
    "use": Column("Use", "Untick to leave the screen out of every analysis."),
    "sample": Column("Sample", width=2.4),
    "role": Column("Role", width=0.9),
    "reads_a_guide": Column("Reads a guide", "The mean count."),
    "zero_counts": Column("No reads", "The share of guides with no reads.", "share"),
    "gini": Column("Gini index", "Of the log counts: 0 where all guides are equally common.", "2"),
    "agreement": Column("Agreement", "Pearson's r with the other replicates.", "2", 1.15),
    "separation": Column(
        "Separation", "How often a reference essential drops further than a non-essential.", "share", 1.15
    ),
    "sgRNA": Column("Guide", width=2.4),
    "control_reads": Column("Control reads", form="whole"),
    "logFC": Column("Mean", "Log2 fold change.", "2"),
    "corrected_logFC": Column("Corrected mean", "After the copy-number correction.", "2", 1.1),
    "effect": Column(
        "Effect",
        "Log2 of treated over control, allowing for growth. Negative: it drops further when treated.",
        "2",
        0.8,
    ),
    "z": Column("z", "The effect in standard errors.", "1", 0.7),
    "p": Column("p", "One-sided.", "p"),
    "direction": Column("Direction", "Given for genes that pass the FDR.", width=1.2),
    "guides_agreeing": Column("Guides agreeing", "Those that moved the gene's way by an SD or more."),
    "common_essential": Column(
        "Common essential", "A hit in 90% or more of the panel's screens. Empty where it lacks the gene.", width=1.1
    ),
    "group_frequency": Column("Hit in the group", "The share of its screens that measured the gene.", "share"),
    "score_difference": Column("Difference in mean score", "The group's less the panel's.", "2", 1.3),
    "unexpressed": Column("Not expressed", "No line of the group expresses it, so it is likely false.", width=1.15),
    "correlation": Column("Correlation", "Pearson's r of the genes' means.", "3", 1.15),
    "control": Column("Control", "The plasmid, or the first time point."),
    "reads": Column("Reads", form="whole"),
}
# Names that mean something else in a table that gives them this title.
_RETITLED = {
    ("fdr", "FDR"): Column("FDR", "Benjamini-Hochberg: the share of false calls to expect down to this gene.", "p")
}


def column_named(name: str, title: str = "") -> Column:
    if title:
        return _RETITLED.get((name, title)) or replace(column_named(name), title=title)
    if name.startswith("logFC "):
        return Column(name.removeprefix("logFC "), "Log2 fold change in this replicate.", "2", 1.2)
    words = name if " " in name else name.replace("_", " ").replace(" bf", " BF")
    return _COLUMNS.get(name) or Column(capitalised(words))
