"""Expression matrices, aligned with a dataset's genes and screens."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from jloe_engine.arrays import count, ratio, row_means
from jloe_engine.errors import InputError
from jloe_engine.expression import EXPRESSED, Expression
from jloe_engine.files import contents
from jloe_engine.files.frames import matrix_of_frame
from jloe_engine.files.layouts import open_scores, read_matrix
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.options import GENES_IN_COLUMNS, GENES_IN_ROWS, ReadOptions
from jloe_engine.files.recognise import recognise_kind, sample_of
from jloe_engine.files.samples import match_screens
from jloe_engine.files.sources import PathLike, checksums, single_source
from jloe_engine.files.symbols import SymbolTable
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import Screens
from jloe_engine.words import listing

SILENT_SHARE = 0.98
HIGHEST_LOG_TPM = 25  # a million TPM is 20


def add_expression(
    screens: Screens, given: PathLike | pd.DataFrame, symbols: SymbolTable | None = None, progress: Progress = quietly
) -> Screens:
    """`screens` with a matrix of log2(TPM+1)."""
    if isinstance(given, pd.DataFrame):
        flipped = screens.includes(map(str, given.columns)).sum() > screens.includes(map(str, given.index)).sum()
        matrix = matrix_of_frame(given, "The expression", GENES_IN_COLUMNS if flipped else GENES_IN_ROWS)
        return with_expression(screens, matrix, symbols)
    table = open_scores(single_source(given), ReadOptions(), contents.EXPRESSION)
    matrix = read_matrix(table, ReadOptions(), progress)
    origin = replace(screens.origin, checksums={**screens.origin.checksums, **checksums([Path(given)])})
    return with_expression(replace(screens, origin=origin), matrix, symbols)


def _check_values(matrix: Matrix) -> None:
    sample = sample_of(matrix.values)
    if not len(sample):
        raise InputError(f"{matrix.file} has no expression: every value is missing.")
    highest = np.nanmax(matrix.values)
    if contents.are_counts(sample):
        message = f"{matrix.file} holds read counts, not log2(TPM+1). Transform them first, if they are of RNA."
        raise contents.MisplacedError(message, matrix.file, contents.READ_COUNTS.place)
    if matrix.kind or (sample < 0).mean() > 0.2 or highest <= 1:
        kind = matrix.kind or recognise_kind(matrix)
        message = f"{matrix.file} looks like {kind.title}, not log2(TPM+1), which runs from 0 to about 17."
        raise contents.MisplacedError(f"{message} {contents.SCORES.remedy}", matrix.file, contents.SCORES.place)
    if highest > HIGHEST_LOG_TPM:
        raise InputError(
            f"{matrix.file} runs from {np.nanmin(matrix.values):g} to {highest:g}, so it is not "
            "log2(TPM+1), which runs from 0 to about 17. Transform it first."
        )


def with_expression(screens: Screens, matrix: Matrix, symbols: SymbolTable | None) -> Screens:
    # Several loci can share a symbol; the gene is expressed if any of them is.
    matrix.tidy("highest", symbols)
    _check_values(matrix)
    targets = screens.locate(matrix.genes)
    if (targets < 0).all():
        raise InputError(f"{matrix.file} has none of the dataset's genes. It lists {listing(matrix.genes, 3)}.")
    rows = np.full(len(screens.genes), -1)
    rows[targets[targets >= 0]] = np.flatnonzero(targets >= 0)
    known = rows >= 0
    matches = match_screens(screens, [[name] for name in matrix.screens])
    own = np.array([match[0] if len(match) == 1 else -1 for match in matches])
    lines = np.unique(own[own >= 0])
    values = matrix.values[np.ix_(rows, lines)]
    values[~known] = np.nan
    unexpressed = ratio(count(matrix.values < EXPRESSED, axis=1), count(~np.isnan(matrix.values), axis=1))
    expression = Expression(
        values,
        np.where(own >= 0, np.searchsorted(lines, own), -1),
        np.where(known, row_means(matrix.values)[rows], np.nan),
        known & (unexpressed[rows] >= SILENT_SHARE),
    )
    note = (
        f"{matrix.file} has expression for {known.sum():,} of {len(known):,} genes and {(own >= 0).sum():,} of "
        f"{len(own):,} screens."
    )
    if (own < 0).any():
        note += f" For the others, a gene is unexpressed if it is so in {SILENT_SHARE:.0%} of the file's lines."
    return replace(screens, expression=expression, origin=replace(screens.origin, notes=[*screens.origin.notes, note]))
