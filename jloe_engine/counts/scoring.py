"""One screen, from its guides to its Bayes factors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, ratio, row_means
from jloe_engine.counts.bayes_factors import Line, bayes_factors
from jloe_engine.counts.copy_number import chromosome_order, correction
from jloe_engine.counts.fold_changes import MIN_CONTROL_READS
from jloe_engine.errors import AnalysisError, counted
from jloe_engine.genesets import Markers
from jloe_engine.guides import Design as Design
from jloe_engine.guides import Guides
from jloe_engine.progress import Progress, quietly


@dataclass(frozen=True, eq=False)
class ScoredScreen:
    name: str
    bayes_factors: pd.Series
    guides: pd.DataFrame  # gene and logFC; with a library also chromosome, start and corrected_logFC
    line: Line
    replicate_agreement: pd.DataFrame
    precision_recall: pd.DataFrame
    notes: list[str]

    @property
    def diagnostics(self) -> dict[str, pd.DataFrame]:
        tables = {
            "replicates": self.replicate_agreement,
            "densities": self.line.table,
            "precision_recall": self.precision_recall,
        }
        if "chromosome" in self.guides:
            genes = self.guides.groupby(["chromosome", "gene"])[["start", "logFC", "corrected_logFC"]].mean()
            names = sorted(genes.index.unique("chromosome"), key=chromosome_order)
            tables["chromosomes"] = genes.sort_values("start").loc[names].round(3)
        return tables


def score_screen(
    table: Guides,
    design: Design,
    markers: Markers,
    positions: pd.DataFrame | None,
    resample: bool,
    progress: Progress = quietly,
) -> ScoredScreen:
    """`positions`, where there is a library, has the chromosome and start of each of the table's guides."""
    notes: list[str] = []
    if positions is not None:
        table, positions = _correctable(table, design, positions, notes)
    changes = table.changes(design, None if positions is None else np.ones(len(positions), dtype=bool))
    guides = pd.DataFrame({"gene": table.genes, "logFC": row_means(changes)}, index=table.ids)
    gene_of, genes = pd.factorize(table.genes, sort=True)
    essential, non_essential = _marked(genes, markers.essentials), _marked(genes, markers.non_essentials)
    agreement = pd.DataFrame(changes, columns=design.samples).groupby(gene_of).mean().corr()
    try:
        # Before the slow correction too, so that a failed screen stops early.
        scores, line = bayes_factors(
            changes, gene_of, essential, non_essential, resample=resample and positions is None
        )
        if positions is not None:
            guides = guides.assign(chromosome=positions["chromosome"], start=positions["start"])
            shifts = correction(guides, progress)
            guides["corrected_logFC"] = guides["logFC"] + shifts
            corrected = changes + shifts[:, None]
            scores, line = bayes_factors(corrected, gene_of, essential, non_essential, resample=resample)
    except AnalysisError as error:
        raise AnalysisError(f"{design.name}: {error}") from None
    index = pd.Index(genes, name="GENE", dtype=object)
    return ScoredScreen(
        design.name,
        pd.Series(scores.round(3), index=index, name=design.name),
        guides,
        line,
        agreement.rename_axis("sample"),
        _precision_recall(scores, essential, non_essential),
        notes,
    )


def _marked(genes: np.ndarray, symbols: Sequence[str]) -> Bools:
    wanted = {symbol.upper() for symbol in symbols}
    return np.array([gene.upper() in wanted for gene in genes.tolist()], dtype=bool)


def _correctable(
    table: Guides, design: Design, positions: pd.DataFrame, notes: list[str]
) -> tuple[Guides, pd.DataFrame]:
    placed = positions["start"].notna().to_numpy()
    if table.is_fold_change:
        usable, lack = ~np.isnan(table.columns(design.samples)).all(axis=1), "no fold change"
    else:
        usable = table.columns(design.controls).mean(axis=1) >= MIN_CONTROL_READS
        lack = f"under {MIN_CONTROL_READS} control reads"
    if (placed & usable).sum() < placed.sum() / 10 or not table.columns(design.samples)[placed & usable].any(0).all():
        raise AnalysisError(
            f"{design.name}: nearly every guide has {lack}, or no reads in a sample. Check the control columns, "
            "or run without the library file."
        )
    notes.append(
        f"{design.name}: left out {counted(int((~placed).sum()), 'guide')} that the library doesn't place, and "
        f"{int((placed & ~usable).sum()):,} with {lack}."
    )
    return table.only(placed & usable), positions[placed & usable]


def _precision_recall(scores: Floats, essential: Bools, non_essential: Bools) -> pd.DataFrame:
    rows = np.flatnonzero((essential | non_essential) & ~np.isnan(scores))
    rows = rows[np.argsort(-scores[rows])]
    found = essential[rows].cumsum()
    columns = {"recall": ratio(found, found[-1]), "precision": found / np.arange(1, len(rows) + 1)}
    return pd.DataFrame(columns, index=pd.Index(scores[rows].round(3), name="bf"))
