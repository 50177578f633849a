"""Long tables, with a row for each gene in each screen: PICKLES, BioGRID ORCS, and any like them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import headers, limits
from jloe_engine.files.columns import kind_in_name
from jloe_engine.files.headers import word
from jloe_engine.files.matrix import Matrix, conflict_rule
from jloe_engine.files.numbers import is_fraction, is_missing
from jloe_engine.files.options import ReadOptions
from jloe_engine.files.table import Table
from jloe_engine.progress import Progress
from jloe_engine.words import listing

_EXPRESSION = ("expr", "expression")


def long_columns(table: Table) -> tuple[int, int] | None:
    """The gene and screen columns, if each row is one gene in one screen."""
    gene, screen = table.column(headers.GENE), table.column(headers.SCREEN)
    if gene is not None and screen is not None and (table.is_text(screen) or len(table.header) < 30):
        cells = table.filled(screen)
        return (gene, screen) if not all(map(is_fraction, cells)) else None
    if len(table.header) == 3 and table.is_text(0) and table.is_text(1):
        gene = int(gene == 1 or screen == 0)
        repeats = any(len(set(cells)) < len(cells) for cells in map(table.filled, (0, 1)))
        if repeats and word(table.header[1 - gene]) not in headers.ANNOTATION:
            return gene, 1 - gene
    return None


def _score_column(table: Table, labels: Sequence[int | None], chosen: str | None) -> int:
    columns = {
        name: column
        for column, name in enumerate(table.header)
        if column not in labels and word(name) not in ("", *_EXPRESSION) and not table.is_text(column)
    }
    likely = [name for name in columns if not headers.described(name)]
    # BioGRID ORCS has five score columns, and fills as many as the screen's authors gave.
    orcs = [name for name in likely if re.fullmatch(r"score\d", word(name)) and table.filled(columns[name])]
    likely = [name for name in likely if word(name).endswith("bf")] or orcs or likely
    if not likely:
        raise InputError(f"{table.name} lists genes and screens, but has no column of scores.")
    if chosen not in columns and (chosen or len(likely) > 1):
        raise ChoiceError(f"{table.name} has the score columns {listing(likely)}. Choose one.", "column", likely)
    return columns[chosen or likely[0]]


def read_long(table: Table, gene: int, screen: int, options: ReadOptions, progress: Progress) -> Matrix:
    tissue, expression = table.column(headers.TISSUE), table.column(_EXPRESSION)
    score = _score_column(table, (gene, screen, tissue), options.column)
    body = table.read(
        [column for column in (gene, screen, tissue) if column is not None],
        [column for column in (score, expression) if column is not None],
        progress=progress,
    )
    if "" in body.labels[1]:
        raise InputError(f"{table.name}, line {body.lines[body.labels[1].index('')]} names no screen.")
    values, lines = body.values, np.array(body.lines)
    (rows, genes), (columns, screens) = (pd.factorize(np.array(names, dtype=object)) for names in body.labels[:2])
    limits.check_values(table.name, len(genes) * len(screens))
    cells = rows * len(screens) + columns
    if not (scored := ~np.isnan(values[:, 0])).any():
        raise InputError(f"{table.name} has no scores: every value of {table.header[score]} is missing.")
    scores = pd.Series(values[scored, 0], index=cells[scored])
    if scores.index.has_duplicates:
        rule, versions = "first", scores[scores.index.duplicated(keep=False)].groupby(level=0).nunique()
        if len(conflicts := versions.index[versions > 1]):
            row, column = divmod(conflicts[0], len(screens))
            where = f"{genes[row]} in {screens[column]} (lines {listing(lines[cells == conflicts[0]])})"
            rule = conflict_rule(options.duplicates, table.name, where)
        scores = scores.groupby(level=0).agg(rule)
    screened = np.unique(columns[scored])
    places = lines[np.unique(rows, return_index=True)[1]].tolist()

    def pivot(where: np.ndarray, numbers: np.ndarray) -> Matrix:
        grid = np.full((len(genes), len(screens)), np.nan)
        grid.ravel()[where] = numbers
        return Matrix(table.name, genes.tolist(), screens[screened].tolist(), grid.take(screened, axis=1), places)

    matrix = pivot(scores.index.to_numpy(), scores.to_numpy())
    matrix.kind = kind_in_name(table.header[score])
    if table.column(["identifiertype"]) is not None:
        matrix.screens = [f"ORCS screen {number}" for number in matrix.screens]
    matrix.notes.append(f"Read {table.name} as a long table, with scores from the column {table.header[score]}.")
    if unscreened := np.delete(screens, screened).tolist():
        matrix.notes.append(f"Left out lines with no score in that column: {listing(unscreened)}.")
    if tissue is not None:
        pairs = set(zip(body.labels[1], body.labels[2], strict=True))
        matrix.tissues = {name: group for name, group in sorted(pairs) if not is_missing(group)}
    if expression is not None and not np.isnan(values[:, 1]).all():
        matrix.expression = pivot(cells, values[:, 1])
    return matrix
