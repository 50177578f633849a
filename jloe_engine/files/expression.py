"""Expression matrices, aligned with a dataset's genes and screens."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from jloe_engine.arrays import count, ratio, row_means
from jloe_engine.errors import InputError, listing
from jloe_engine.files.layouts import open_scores, read_sheet
from jloe_engine.files.options import ReadOptions
from jloe_engine.files.samples import match_screens
from jloe_engine.files.sheet import Sheet
from jloe_engine.files.sources import PathLike, checksums, single_source
from jloe_engine.files.symbols import SymbolTable
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import EXPRESSED, Expression, Screens

SILENT_SHARE = 0.98
HIGHEST_LOG_TPM = 25  # a million TPM is 20


def add_expression(
    screens: Screens, path: PathLike, symbols: SymbolTable | None = None, progress: Progress = quietly
) -> Screens:
    """`screens` with a matrix of log2(TPM+1)."""
    sheet = read_sheet(open_scores(single_source(path), ReadOptions()), ReadOptions(), progress)
    origin = replace(screens.origin, checksums={**screens.origin.checksums, **checksums([Path(path)])})
    return with_expression(replace(screens, origin=origin), sheet, symbols)


def with_expression(screens: Screens, sheet: Sheet, symbols: SymbolTable | None) -> Screens:
    # Several loci can share a symbol; the gene is expressed if any of them is.
    sheet.tidy("highest", symbols)
    if (sheet.values > HIGHEST_LOG_TPM).any() or (sheet.values < 0).mean() > 0.2:
        raise InputError(
            f"{sheet.file} runs from {np.nanmin(sheet.values):g} to {np.nanmax(sheet.values):g}, so it is not "
            "log2(TPM+1), which runs from 0 to about 17. Transform it first."
        )
    targets = screens.locate(sheet.genes)
    if (targets < 0).all():
        raise InputError(f"{sheet.file} has none of the dataset's genes. It lists {listing(sheet.genes, 3)}.")
    rows = np.full(len(screens.genes), -1)
    rows[targets[targets >= 0]] = np.flatnonzero(targets >= 0)
    known = rows >= 0
    matches = match_screens(screens, [[name] for name in sheet.screens])
    own = np.array([match[0] if len(match) == 1 else -1 for match in matches])
    lines = np.unique(own[own >= 0])
    values = sheet.values[np.ix_(rows, lines)]
    values[~known] = np.nan
    unexpressed = ratio(count(sheet.values < EXPRESSED, axis=1), count(~np.isnan(sheet.values), axis=1))
    expression = Expression(
        values,
        np.where(own >= 0, np.searchsorted(lines, own), -1),
        np.where(known, row_means(sheet.values)[rows], np.nan),
        known & (unexpressed[rows] >= SILENT_SHARE),
    )
    note = (
        f"{sheet.file} has expression for {known.sum():,} of {len(known):,} genes and {(own >= 0).sum():,} of "
        f"{len(own):,} screens."
    )
    if (own < 0).any():
        note += f" For the others, a gene is unexpressed if it is so in {SILENT_SHARE:.0%} of the file's lines."
    return replace(screens, expression=expression, origin=replace(screens.origin, notes=[*screens.origin.notes, note]))
