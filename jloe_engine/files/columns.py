"""Which way a matrix lies, and which of its columns are screens."""

import re

import numpy as np

from jloe_engine.arrays import Bools, Floats
from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import contents, headers
from jloe_engine.files.headers import word, words
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.options import CHOICES, GENES_IN_COLUMNS, GENES_IN_ROWS
from jloe_engine.files.sources import stem
from jloe_engine.files.symbols import ENTREZ_SUFFIX, HOUSEKEEPING, is_summary
from jloe_engine.kinds import BF, FOLD_CHANGE, KINDS, Kind
from jloe_engine.lines import MODEL_ID, split_ccle
from jloe_engine.words import counted, listing

ENOUGH_GENES = 50  # to judge a column by its values
_FOLD_CHANGE = re.compile(r"\b(log ?2? ?(fcs?|fold ?changes?)|l2? ?fcs?|fold ?changes?)\b")


def _screen_like(names: list[str]) -> int:
    """1 for names that are plainly cell lines, -1 for names that are plainly genes."""
    sample = names[:: max(1, len(names) // 50)]
    lines = sum(bool(MODEL_ID.fullmatch(name) or split_ccle(name)[1]) for name in sample)
    genes = sum(bool(ENTREZ_SUFFIX.search(name)) for name in sample)
    return (2 * lines > len(sample)) - (2 * genes > len(sample))


def _by_names(rows: list[str], columns: list[str], corner: str) -> int:
    """Positive where the names show that the columns are genes, negative where they show that the rows are."""
    vote = _screen_like(rows) - _screen_like(columns) or (word(corner) in headers.SCREEN) - (
        word(corner) in headers.GENE
    )
    # A few screens may be named after the gene that was knocked out.
    if not vote and len(columns) > len(rows):
        return any(map(HOUSEKEEPING.fullmatch, columns)) - any(map(HOUSEKEEPING.fullmatch, rows))
    return vote


def orientation_of(rows: list[str], columns: list[str], corner: str) -> str:
    """Of a file. Where the names don't tell, the longer side holds the genes."""
    too_many_for_screens = len(columns) > max(len(rows), 3000) and _screen_like(columns) <= 0
    vote = too_many_for_screens or _by_names(rows, columns, corner) or len(columns) > max(len(rows), 20)
    return GENES_IN_COLUMNS if vote > 0 else GENES_IN_ROWS


def is_turned(name: str, genes: list[str], screens: list[str], corner: str = "") -> bool:
    """Of data in memory, whose sides have agreed meanings: whether what should be its screens are its genes."""
    if not (vote := _by_names(genes, screens, corner)) and len(screens) > max(len(genes), 250):
        raise ChoiceError(
            f"{name} would be {len(screens):,} screens ({listing(screens, 3)}) of {counted(len(genes), 'gene')}, so "
            f"it may be transposed. State its orientation: {GENES_IN_ROWS} or {GENES_IN_COLUMNS}.",
            "orientation",
            CHOICES["orientation"],
        )
    return vote > 0


def kind_in_name(name: str) -> Kind | None:
    """
    >>> kind_in_name("Avana_BF").name, kind_in_name("log2FoldChange").name, kind_in_name("HT29")
    ('bf', 'fold-change', None)
    """
    return FOLD_CHANGE if _FOLD_CHANGE.search(words(name)) else BF if word(name).endswith("bf") else None


def kind_in_corner(corner: str) -> Kind | None:
    """As our own downloads state it.

    >>> kind_in_corner("gene (fold changes, simulated data)").name, kind_in_corner("gene")
    ('fold-change', None)
    """
    return next((kind for kind in KINDS.values() if corner.startswith(f"gene ({kind.title}")), None)


def keep_screens(matrix: Matrix) -> None:
    """Set aside the columns that hold no scores, and name them in the notes."""
    held = _by_name(matrix)
    if len(held) == len(matrix.screens):
        if "significance" in held.values():
            raise contents.misplaced(matrix.file, contents.SIGNIFICANCE, contents.SCORES)
        raise InputError(f"{matrix.file} has no scores, only the columns {listing(matrix.screens)}.")
    matrix.drop_screens(held, "columns that hold no scores")
    # The mean of the screens would lend them their own evidence.
    summaries = {column for column, name in enumerate(matrix.screens) if is_summary(name)}
    if len(summaries) < len(matrix.screens):
        matrix.drop_screens(summaries, "what sums up other screens")
    _keep_fold_changes(matrix)
    if len(matrix.genes) >= ENOUGH_GENES:
        matrix.drop_screens(
            _unlike_scores(matrix.values), "columns of counts, ids or p-values, to judge by their values"
        )


def _by_name(matrix: Matrix) -> dict[int, str]:
    """A screen may be called N or SD, so its values must bear the name out."""
    held = {}
    for column, name in enumerate(matrix.screens):
        if what := headers.described(name):
            values = matrix.values[:, column]
            signed_scores = (values < 0).any() and (np.abs(values) != 1).any()  # a strand is 1 or -1
            calls = np.isin(values, (0, 1)).all() and what != "significance"
            if what == "significance" or word(name) in headers.ANNOTATION or not (signed_scores or calls):
                held[column] = what
    return held


def _keep_fold_changes(matrix: Matrix) -> None:
    """Beside columns that are called fold changes, the others are a test's statistics."""
    changes = {column for column, name in enumerate(matrix.screens) if kind_in_name(name) is FOLD_CHANGE}
    if changes:
        matrix.drop_screens(set(range(len(matrix.screens))) - changes, "columns that are not fold changes")
        matrix.kind = FOLD_CHANGE
        if len(changes) == 1 and _FOLD_CHANGE.fullmatch(words(matrix.screens[0])):
            matrix.screens = [stem(matrix.file)]


def _unlike_scores(values: Floats) -> set[int]:
    """Columns of whole numbers, or of numbers from 0 to 1, among columns of another sort."""

    def sorts(cells: Floats) -> tuple[Bools, Bools, Bools]:
        lowest, highest = np.fmin.reduce(cells), np.fmax.reduce(cells)
        varies = (lowest >= 0) & (highest > lowest)
        return lowest < 0, varies & (highest <= 1), varies & (highest > 1) & ~(cells > np.floor(cells)).any(axis=0)

    signed, unit, whole = sorts(values[:: max(1, len(values) // 300)])
    if signed.any():
        suspects = np.flatnonzero(~signed)
    elif 2 * unit.sum() > len(unit):
        suspects = np.flatnonzero(whole)
    else:
        return set()
    # Scores are signed for many genes. A few negative values in expression are not scores.
    if signed.any() and not (values[:: max(1, len(values) // 300), signed] < 0).mean() > 0.2:
        return set()
    _, unit, whole = sorts(values[:, suspects])
    return set(suspects[unit | whole].tolist())
