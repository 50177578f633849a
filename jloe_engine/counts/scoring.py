"""One screen, from its guides to its genes' scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, ratio, row_means
from jloe_engine.counts.bayes_factors import bayes_factors
from jloe_engine.counts.classes import Classes
from jloe_engine.counts.copy_number import chromosome_order, correction
from jloe_engine.counts.fold_changes import MIN_CONTROL_READS, fewest_reads, pooled
from jloe_engine.counts.quality import correlations
from jloe_engine.errors import AnalysisError
from jloe_engine.guides import Design, Guides
from jloe_engine.progress import Progress, quietly
from jloe_engine.settings import Settings

TWOFOLD_DROP = -1.0


@dataclass(frozen=True, eq=False)
class ScoredScreen:
    design: Design
    scores: Floats  # of the table's `symbols`
    dropping: Ints  # likewise, each gene's guides that speak for a call
    shifts: Floats | None  # each guide's correction
    without_changes: int  # guides
    fewest_reads: float
    diagnostics: dict[str, pd.DataFrame]
    why_no_hits: str


@dataclass(frozen=True, eq=False)
class Scorer:
    guides: Guides
    classes: Classes
    positions: pd.DataFrame | None  # each guide's chromosome and start, where a correction is to be made
    fit: str  # "bagel2" or "logistic"; empty for mean fold changes
    resample: bool

    def score(self, design: Design, progress: Progress = quietly) -> ScoredScreen:
        guides, classes = self.guides, self.classes
        kept = None if self.positions is None else self._correctable(design, self.positions)
        changes = guides.changes(design, kept)
        if np.isnan(changes).all():
            raise AnalysisError("No guide has enough control reads. Check the controls, or lower the fewest reads.")
        means = np.column_stack([classes.means(column[:, None]) for column in changes.T])
        samples = pd.Index(design.samples, name="sample", dtype=object)
        diagnostics = {"replicates": pd.DataFrame(correlations(means), index=samples, columns=design.samples)}
        shifts = None
        if self.positions is not None:
            if self.fit:  # so that a failed screen stops before the slow step
                classes.require_separation(classes.means(changes))
            shifts, diagnostics["chromosomes"] = self._correction(changes, self.positions, progress)
            changes = changes + shifts[:, None]
        scores, neutral, why = classes.means(changes), TWOFOLD_DROP, ""
        if self.fit:
            scores, line = bayes_factors(changes, classes, logistic=self.fit == "logistic", resample=self.resample)
            diagnostics |= {"densities": line.table, "precision_recall": _precision_recall(scores, classes)}
            neutral, why = line.neutral, self._why_no_hits(design, scores, changes)
        by_guide, genes = row_means(changes), len(guides.symbols)
        dropping = np.bincount(guides.gene_of[by_guide < neutral], minlength=genes).clip(max=255).astype(np.uint8)
        lost = int(np.isnan(by_guide).sum())
        return ScoredScreen(
            design, scores[:genes].round(3), dropping, shifts, lost, self._fewest(design), diagnostics, why
        )

    def _fewest(self, design: Design) -> float:
        if self.guides.is_fold_change:
            return 0
        if self.positions is not None:
            return max(MIN_CONTROL_READS, self.guides.min_reads or 0)
        return fewest_reads(pooled(self.guides.columns(design.controls)), self.guides.min_reads)

    def _correctable(self, design: Design, positions: pd.DataFrame) -> Bools:
        placed = positions["start"].notna().to_numpy()
        kept: Bools = placed & ~np.isnan(self.guides.columns(design.samples)).all(axis=1)
        if not self.guides.is_fold_change:
            kept &= row_means(self.guides.columns(design.controls)) >= self._fewest(design)
        if kept.sum() < placed.sum() / 10:
            raise AnalysisError(
                f"Nearly every guide has under {self._fewest(design):g} control reads, which the copy-number "
                "correction needs. Check the controls, or score without the guides' positions."
            )
        return kept

    def _correction(self, changes: Floats, positions: pd.DataFrame, progress: Progress) -> tuple[Floats, pd.DataFrame]:
        """Each guide's shift, and the genes' fold changes along the chromosomes."""
        table = positions.assign(gene=self.guides.genes, logFC=row_means(changes))
        kept = table["logFC"].notna().to_numpy()
        shifts = np.full(len(table), np.nan)
        shifts[kept] = correction(table[kept], progress)
        table = table.assign(corrected_logFC=table["logFC"] + shifts)[kept]
        genes = table.groupby(["chromosome", "gene"])[["start", "logFC", "corrected_logFC"]].mean()
        names = sorted(genes.index.unique("chromosome"), key=chromosome_order)
        return shifts, genes.sort_values("start").loc[names].round(3)

    def _why_no_hits(self, design: Design, scores: Floats, changes: Floats) -> str:
        threshold, is_gene = Settings().threshold, self.classes.gene_of[~self.guides.is_control]
        if (highest := np.nanmax(scores[is_gene])) >= threshold:
            return ""
        sums, numbers = self.classes.totals(changes)
        chance, gap = self.classes.separation(sums / numbers)
        causes = [
            f"its reference essentials drop by {gap:.2f} (log2) more than the non-essentials, and further in "
            f"{chance:.0%} of pairs",
            f"a gene's BF is a sum over only {np.nanmedian(numbers):g} observations (guides times replicates)",
        ]
        if not self.guides.is_fold_change and (reads := np.nanmean(self.guides.columns(design.samples))) < 50:
            causes.append(f"it has only {reads:.2g} reads a guide")
        return (
            f"{design.name} has no hit at BF {threshold:g}, and its highest is {highest:.1f}: {'; '.join(causes)}. "
            "Calls at an FDR, on My screens, don't depend on the size of the BFs."
        )


def _precision_recall(scores: Floats, classes: Classes) -> pd.DataFrame:
    rows = np.flatnonzero((classes.essential | classes.non_essential) & ~np.isnan(scores))
    rows = rows[np.argsort(-scores[rows])]
    found = classes.essential[rows].cumsum()
    columns = {"recall": ratio(found, found[-1]), "precision": found / np.arange(1, len(rows) + 1)}
    return pd.DataFrame(columns, index=pd.Index(scores[rows].round(3), name="bf"))
