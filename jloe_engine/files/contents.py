"""What a file holds, so that one given in the wrong place is named and sent to the right one."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from jloe_engine.arrays import Floats
from jloe_engine.errors import InputError
from jloe_engine.files import headers
from jloe_engine.files.dialect import OneColumnError, extent
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import as_number
from jloe_engine.files.sources import PathLike, Source, single_source
from jloe_engine.files.table import Table, open_table

COLUMNS_SEEN = 60
MAGECK_SCORE = re.compile(r"(?P<screen>.+)[.|]beta|neg[.|](lfc|score)", re.IGNORECASE)
SANGER_CORE = "admpancancercf"
_BASES = re.compile(r"[ACGT]{17,}", re.IGNORECASE)
_CONTROL_COLUMN = ("control", "controls", "controlsample", "pdnabatch")


@dataclass(frozen=True)
class Content:
    title: str  # completes "This file holds ..."
    place: str  # where such a file is given; empty where there is no use for it
    remedy: str


_SCORE_THEM = "Turn them into Bayes factors under Data, Read counts, or with `jloe bf`."
SCORES = Content("the scores of genes", "scores", "Import it under Data, or give it to `jloe run`.")
READ_COUNTS = Content("the read counts of guides", "counts", _SCORE_THEM)
GENE_COUNTS = Content("read counts (whole numbers, none negative)", "counts", _SCORE_THEM)
GUIDE_FOLD_CHANGES = Content("the fold changes of guides", "counts", _SCORE_THEM)
GUIDE_LIBRARY = Content(
    "a guide library", "guide-library", "Add it to its counts under Data, Read counts, or with `jloe bf --library`."
)
SAMPLE_SHEET = Content(
    "a sample sheet", "sample-sheet", "Add it to its counts under Data, Read counts, or with `jloe bf --samples`."
)
SAMPLE_TABLE = Content("a description of screens", "samples", "Add it as the sample table.")
EXPRESSION = Content("expression", "expression", "Add it as the expression matrix.")
GENE_LIST = Content("a list of genes", "gene-list", "It can serve as a reference list.")
GENE_SETS = Content("gene sets", "gene-sets", "They can serve for enrichment or as complexes.")
SYMBOLS = Content("HGNC's symbols", "symbols", "It serves to update gene symbols.")
NUMBERS = Content("a table of numbers", "", "If its genes are what you mean, save their column alone.")
DRUGZ = Content(
    "DrugZ's differences between two arms",
    "",
    "They don't say which genes are essential. Start from the read counts, with `jloe bf` or `jloe diff`.",
)
SIGNIFICANCE = Content(
    "only p-values or FDRs",
    "",
    "They don't say how far, or which way, a gene moved. Give its Bayes factors, gene effects or fold changes.",
)


class MisplacedError(InputError):
    """The file called `file` was given in the wrong place, and belongs in `place`."""

    def __init__(self, message: str, file: str = "", place: str = "") -> None:
        super().__init__(message)
        self.file, self.place = file, place


def misplaced(file: str, held: Content, wanted: Content) -> MisplacedError:
    return MisplacedError(f"{file} holds {held.title}, not {wanted.title}. {held.remedy}", file, held.place)


def open_as(source: Source, hints: Sequence[Collection[str]], *wanted: Content, sheet: str | None = None) -> Table:
    """The table, unless it plainly holds something other than one of `wanted`."""
    try:
        table = open_table(source, hints, sheet)
    except OneColumnError as error:
        if error.lists_names:
            raise misplaced(source.name, GENE_LIST, wanted[0]) from None
        raise
    if (held := content_of(table)) and held not in wanted and not (held is GENE_COUNTS and READ_COUNTS in wanted):
        raise misplaced(table.name, held, wanted[0])
    return table


def identify(path: PathLike) -> Content | None:
    """What one file holds, by its first rows. None where that is unclear, or it can't be read."""
    try:
        return content_of(open_table(single_source(path), [headers.GENE, headers.GUIDE, headers.SCREEN]))
    except InputError as error:
        return GENE_LIST if isinstance(error, OneColumnError) and error.lists_names else None


def content_of(table: Table) -> Content | None:
    named = {word(cell): column for column, cell in reversed(list(enumerate(table.header[:COLUMNS_SEEN])))}
    if held := _by_maker(table, named):
        return held
    gene = next((named[name] for name in headers.GENE if name in named), None)
    numbers = measurements(table)
    if _lists_sets(table, named, numbers):
        return GENE_SETS
    if _lists_guides(table, named, gene):
        return _of_guides(named, numbers)
    if gene is None and (held := _of_samples(table, named, numbers)):
        return held
    if numbers:
        return _of_numbers(np.concatenate(numbers))
    if any(headers.described(name) == "significance" for name in table.header[:COLUMNS_SEEN]):
        return SIGNIFICANCE
    only_described = all(table.is_text(column) or headers.described(table.header[column]) for column in named.values())
    return GENE_LIST if gene is not None and only_described and named.keys().isdisjoint(headers.SCREEN) else None


def measurements(table: Table) -> list[Floats]:
    """The first values of each column that may hold counts or scores."""
    columns = []
    for column, name in enumerate(table.header[:COLUMNS_SEEN]):
        if column and name and not headers.described(name) and word(name) not in (*headers.GUIDE, *headers.SCREEN):
            values = np.array([as_number(cell) for cell in table.filled(column)[:60]])
            if 2 * np.isnan(values).sum() < len(values):
                columns.append(values[~np.isnan(values)])
    return columns


def are_counts(values: Floats) -> bool:
    return len(values) >= 50 and values.min() >= 0 and values.max() > 100 and not (values % 1).any()


def _by_maker(table: Table, named: Collection[str]) -> Content | None:
    """The tools whose column names give them away."""
    marks = (
        ({"normz", "sumz"}, DRUGZ),
        ({"normz", "fdrsynth"}, DRUGZ),
        ({"controlcount", "treatmentcount"}, READ_COUNTS),
        ({"correctedfc"}, GUIDE_FOLD_CHANGES),
        ({"correctedlogfc"}, GUIDE_FOLD_CHANGES),
        ({"bf"}, SCORES),
        ({"locustype", "status"}, SYMBOLS),
        ({SANGER_CORE}, GENE_LIST),
    )
    if any(map(MAGECK_SCORE.fullmatch, table.header[:COLUMNS_SEEN])):
        return SCORES
    return next((held for names, held in marks if names.issubset(named)), None)


def _lists_sets(table: Table, named: dict[str, int], numbers: list[Floats]) -> bool:
    members = next((named[name] for name in headers.SET_MEMBERS if name in named), None)
    if members is None or named.keys().isdisjoint(headers.SET_NAME):
        # GMT has no header. Sets of Entrez ids differ from a table of numbers by their uneven lengths.
        is_ragged = len(set(map(extent, table.sample))) > 2
        return ".gmt" in table.name.lower() and (not numbers or is_ragged)
    return any(re.search(r"\w[\s,;|]+\w", cell) for cell in table.filled(members))


def _lists_guides(table: Table, named: dict[str, int], gene: int | None) -> bool:
    """Whether each row is a guide: by the name of a column, by sequences, or by ids beside recurring genes."""

    def distinct(column: int) -> float:
        cells = table.filled(column)
        return len(set(cells)) / max(len(cells), 1)

    if any(table.is_text(named[name]) or distinct(named[name]) > 0.9 for name in headers.GUIDE if name in named):
        return True
    if any(all(_BASES.fullmatch(row[column]) for row in table.sample[:5]) for column in named.values()):
        return True
    return gene == 1 and word(table.header[0]) not in headers.SCREEN and distinct(0) > 0.9 > 0.6 > distinct(1) > 0


def _of_guides(named: Collection[str], numbers: list[Floats]) -> Content:
    counts = sum(values.min() >= 0 and values.max() > 20 for values in numbers)
    placed = any(name in named for name in ("chr", "chrm", "chrom", "chromosome"))
    if not numbers or (placed and counts < 2):
        return GUIDE_LIBRARY
    return GUIDE_FOLD_CHANGES if (np.concatenate(numbers) < 0).mean() > 0.05 else READ_COUNTS


def _of_samples(table: Table, named: dict[str, int], numbers: list[Floats]) -> Content | None:
    def has_text(names: Collection[str]) -> bool:
        return any(table.is_text(named[name]) for name in names if name in named)

    if has_text(_CONTROL_COLUMN) or (has_text(["sample"]) and has_text(["screen"])):
        return SAMPLE_SHEET
    keyed = not named.keys().isdisjoint(headers.LINE_ALIASES)
    described = any(map(any, (row[1:] for row in table.sample)))
    if has_text(headers.TISSUE) or has_text(headers.CONDITION) or (keyed and described and not numbers):
        return SAMPLE_TABLE
    return None


def _of_numbers(values: Floats) -> Content | None:
    if are_counts(values):
        return GENE_COUNTS
    if values.min() < 0 or values.max() <= 1:
        return SCORES
    return EXPRESSION if len(values) >= 50 and (values < 0.1).mean() > 0.05 and (values % 1).any() else None
