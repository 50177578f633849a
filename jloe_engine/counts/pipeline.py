"""The paper's path from read counts to Bayes factors: filter, correct, score."""

import multiprocessing
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from jloe_engine.counts import filters
from jloe_engine.counts.bayes_factors import FOLDS, SEED
from jloe_engine.counts.scoring import Design, ScoredScreen, score_screen
from jloe_engine.errors import InputError, counted, listing
from jloe_engine.files.counts import read_with_library
from jloe_engine.files.sheet import Sheet
from jloe_engine.files.sources import PathLike, checksums, stem
from jloe_engine.genesets import Markers
from jloe_engine.guides import Guides
from jloe_engine.lines import split_ccle, without_replicate
from jloe_engine.progress import Progress, quietly, stage
from jloe_engine.screens import Origin, Screens, are_mouse_symbols, labels
from jloe_engine.store.references import References

MIN_PLACED_SHARE = 0.5
_CONTROL_NAME = re.compile(r"plasmid|pdna|(^|[\W_])(t|d|day)[_ ]?0+($|[\W_]|[a-z]$)|initial", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Scoring:
    screens: list[ScoredScreen]
    origin: Origin
    name: str

    @cached_property
    def bayes_factors(self) -> pd.DataFrame:
        """Genes by screens, control guides included, as BAGEL2 lists them."""
        return pd.concat([screen.bayes_factors for screen in self.screens], axis=1, sort=True)

    @property
    def dataset(self) -> Screens:
        scores = self.bayes_factors
        values = np.array(scores, dtype=np.float64, order="C")
        sheet = Sheet(self.name, scores.index.tolist(), scores.columns.tolist(), values, list(range(len(scores))))
        sheet.tidy(None, None)
        return Screens(
            sheet.values,
            labels(sheet.genes, "gene"),
            labels(sheet.screens, "screen"),
            tuple(split_ccle(name)[1] for name in sheet.screens),
            name=self.name,
            origin=replace(self.origin, notes=[*self.origin.notes, *sheet.notes]),
        )


def guess_design(samples: Sequence[str]) -> dict[str, str | None]:
    """For each column a likely screen, or None for a likely control. The user confirms it.

    >>> guess_design(["HAP1_T0", "HAP1_T18A", "HAP1_T18B"])
    {'HAP1_T0': None, 'HAP1_T18A': 'HAP1_T18', 'HAP1_T18B': 'HAP1_T18'}
    """
    return {
        sample: None if _CONTROL_NAME.search(sample) else re.sub(r"(?<=\d)_?[A-F]$", "", without_replicate(sample))
        for sample in samples
    }


def score_counts(
    counts: PathLike,
    references: References,
    *,
    controls: Sequence[str] = (),
    screens: Sequence[Design] = (),
    library: PathLike | None = None,
    resample: bool = True,
    update_symbols: bool = False,
    protein_coding: bool = False,
    drop_multi_target: bool = True,
    progress: Progress = quietly,
) -> Scoring:
    """Score guide counts, or ready fold changes. Without `screens`, all other columns are one screen's replicates."""
    progress(0, "Reading the guides")
    table, placements = read_with_library(counts, library, None)
    designs = _checked_designs(table, controls, screens)
    notes: list[str] = []
    renamed: Mapping[str, str] = {}
    if (unnamed := table.genes == "").any():
        notes.append(f"Removed {counted(int(unnamed.sum()), 'guide')} without a gene.")
        table = table.only(~unnamed)
    if drop_multi_target:
        table = filters.drop_multi_target(table, placements, notes)
    if update_symbols:
        table, renamed = filters.update_symbols(table, references.symbols(), notes)
    if protein_coding:
        table = filters.keep_protein_coding(table, references.symbols("Keeping protein-coding genes"), notes)
    markers = references.species_markers(are_mouse_symbols(table.genes), update_symbols, "Scoring read counts")
    positions = None if placements is None else _positions(table, placements)

    scored = _score_all(table, designs, markers, positions, resample, progress)
    steps = [
        "guides that target several genes were removed" * drop_multi_target,
        "genes that are not protein-coding were removed" * protein_coding,
        "copy-number effects were corrected by the CRISPRcleanR method" * (library is not None),
        "Bayes factors were computed by the BAGEL2 method"
        + (f" with {FOLDS}-fold cross-validation (seed {SEED})" if resample else " without resampling"),
    ]
    origin = Origin(
        checksums(Path(path) for path in (counts, library, *references.used.values()) if path is not None),
        notes=[
            *(_described(design) for design in designs),
            *notes,
            *(note for screen in scored for note in screen.notes),
        ],
        renamed=renamed,
        symbols_updated=update_symbols,
        scoring="; ".join(filter(None, steps)),
    )
    return Scoring(scored, origin, stem(table.name))


def _described(design: Design) -> str:
    against = f" against {listing(design.controls)}" if design.controls else " (ready fold changes)"
    return f"{design.name}: {listing(design.samples)}{against}."


def _checked_designs(table: Guides, controls: Sequence[str], screens: Sequence[Design]) -> list[Design]:
    pooled = list(dict.fromkeys(controls))
    others = [name for name in table.samples if name.casefold() not in map(str.casefold, pooled)]
    designs = [replace(d, controls=d.controls or pooled) for d in screens or [Design(stem(table.name), others, [])]]
    if len({design.name for design in designs}) < len(designs):
        raise InputError("Two screens have one name. Give each its own.")
    for design in designs:
        if table.is_fold_change and design.controls:
            raise InputError(f"{table.name} holds fold changes, which need no controls. Leave the controls out.")
        if not table.is_fold_change and not design.controls:
            raise InputError(
                f"Say which columns are the controls (the plasmid or day 0), out of {listing(table.samples, 12)}."
            )
        columns = [*design.controls, *design.samples]
        if not design.samples or len(set(map(str.casefold, columns))) < len(columns):
            raise InputError(f"{design.name} needs at least one sample, each named once and none of them a control.")
        filled = np.count_nonzero(np.nan_to_num(table.columns(columns)), axis=0)
        if empty := [name for name, used in zip(columns, filled, strict=True) if not used]:
            raise InputError(f"Every value of {listing(empty)} is zero. Leave that sample out, or count it again.")
    return designs


def _positions(table: Guides, library: pd.DataFrame) -> pd.DataFrame:
    placed = library[library["chromosome"] != ""]
    positions = placed[~placed.index.duplicated()].reindex(table.ids)[["chromosome", "start"]]
    if (found := int(positions["start"].notna().sum())) < max(MIN_PLACED_SHARE * len(positions), 1):
        raise InputError(
            f"The library places only {found:,} of {len(positions):,} guides. Its ids look like "
            f"{listing(library.index[:2])}, and the table's like {listing(table.ids[:2])}. "
            "Use the library file of this screen, with the same guide ids."
        )
    return positions


def _score_all(
    table: Guides,
    designs: list[Design],
    markers: Markers,
    positions: pd.DataFrame | None,
    resample: bool,
    progress: Progress,
) -> list[ScoredScreen]:
    cores = min(os.cpu_count() or 1, len(designs))
    # A process takes most of a second to start, which only several slow screens repay.
    if cores == 1 or len(designs) < (16 if positions is None else 2):
        return [
            score_screen(table, design, markers, positions, resample, stage(progress, index, len(designs)))
            for index, design in enumerate(designs)
        ]
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        runs = []
        for design in designs:
            used = [*design.controls, *design.samples]
            own = replace(table, samples=used, values=table.columns(used))
            runs.append(pool.submit(score_screen, own, design, markers, positions, resample))
        scored: list[ScoredScreen] = []
        try:
            for design, run in zip(designs, runs, strict=True):
                progress(len(scored) / len(runs), f"Scoring {design.name}")
                scored.append(run.result())
        finally:
            pool.shutdown(cancel_futures=True)
        return scored
