"""From files to a dataset."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import ChoiceError, InputError, counted, listing
from jloe_engine.files import limits
from jloe_engine.files.expression import add_expression, with_expression
from jloe_engine.files.layouts import is_bagel, open_scores, read_sheet
from jloe_engine.files.options import CHOICES, GENES_IN_COLUMNS, ReadOptions
from jloe_engine.files.recognise import check_kind, doubts, recognise_kind
from jloe_engine.files.samples import add_samples
from jloe_engine.files.sheet import Sheet
from jloe_engine.files.sources import PathLike, Source, as_paths, checksums, find_sources, stem
from jloe_engine.files.symbols import SymbolTable, read_symbol_table
from jloe_engine.files.table import Table
from jloe_engine.kinds import KINDS, Kind
from jloe_engine.lines import split_ccle
from jloe_engine.progress import Progress, quietly, stage
from jloe_engine.screens import Origin, Screens, labels

_BAGEL_ENDING = re.compile(r"\.(bf|pr)(\.\w{2,4}){0,2}$", re.IGNORECASE)
_TABLE_ENDING = re.compile(r"\.(tsv|csv|txt|tab|xlsx?|ods)(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """A dataset, with what its reader could not be sure of."""

    screens: Screens
    orientation: str
    doubts: list[str]


def read_screens(
    inputs: PathLike | Iterable[PathLike],
    *,
    samples: PathLike | None = None,
    expression: PathLike | None = None,
    symbols: PathLike | SymbolTable | None = None,
    **options: Any,
) -> Screens:
    """Read a matrix, a long table or BAGEL files: one file, a list, a folder or an archive.

    `samples` gives tissues, `expression` log2(TPM+1), and `symbols` an HGNC table to update gene
    symbols by. Other keywords are the fields of `ReadOptions`, such as `kind`.
    """
    table = symbols if symbols is None or isinstance(symbols, SymbolTable) else read_symbol_table(symbols)
    reading = read_files(as_paths(inputs), ReadOptions(**options), samples, expression, table)
    # With no preview in which to see a doubt, only the user's word can settle it.
    if reading.doubts and options.get("kind") is None:
        raise ChoiceError(f"{reading.screens.name}: {' '.join(reading.doubts)}", "kind", CHOICES["kind"])
    return reading.screens


def read_files(
    paths: Sequence[Path],
    options: ReadOptions,
    samples: PathLike | None = None,
    expression: PathLike | None = None,
    symbols: SymbolTable | None = None,
    progress: Progress = quietly,
) -> Reading:
    notes: list[str] = []
    tables = _score_tables(find_sources(paths), options, notes)
    stages = len(tables) + (expression is not None)
    sheets: list[Sheet] = []
    hashing = ThreadPoolExecutor(1)
    sums = hashing.submit(checksums, paths)
    hashing.shutdown(wait=False)  # a refusal must not wait for gigabytes to be hashed
    for index, table in enumerate(tables):
        sheets.append(read_sheet(table, options, stage(progress, index, stages)))
        sheets[-1].tidy(options.duplicates, symbols)
        limits.check_values("This import", sum(sheet.values.size for sheet in sheets))
    kind = _common_kind(sheets, options)
    genes, names, values = _joined(sheets, notes)
    renamed = {old: new for sheet in sheets for old, new in sheet.renamed.items()}
    tissues = {name: tissue for sheet in sheets for name, tissue in sheet.tissues.items()}
    screens = Screens(
        values,
        labels(genes, "gene"),
        labels(names, "screen"),
        tuple(tissues.get(name) or split_ccle(name)[1] for name in names),
        kind,
        name=stem(paths[0].resolve().name) if len(paths) == 1 else counted(len(names), "screen"),
        score_threshold=options.threshold,
    )
    notes = [*dict.fromkeys(note for sheet in sheets for note in sheet.notes), *notes]
    if sheets[0].orientation == GENES_IN_COLUMNS:
        notes.append("Read screens from rows and genes from columns.")
    if missing := values.size - int(screens.measured.sum()):
        notes.append(f"{counted(missing, 'missing value')}: neither hits nor misses.")
    if renamed:
        changes = listing(f"{old} to {new}" for old, new in renamed.items())
        notes.append(f"Updated {counted(len(renamed), 'gene symbol')}: {changes}.")
    origin = Origin(
        sums.result(),
        options.stated,
        notes,
        renamed,
        aliases={name: known for sheet in sheets for name, known in sheet.aliases.items()},
        symbols_updated=symbols is not None,
    )
    screens = replace(screens, origin=origin)
    if samples is not None:
        screens = add_samples(screens, samples, options.group_by)
    if expression is not None:
        screens = add_expression(screens, expression, symbols, stage(progress, stages - 1, stages))
    elif len(sheets) == 1 and sheets[0].expression:
        screens = with_expression(screens, sheets[0].expression, symbols)
    return Reading(screens, sheets[0].orientation, doubts(screens))


def _score_tables(sources: list[Source], options: ReadOptions, notes: list[str]) -> list[Table]:
    """Every file that the user named, and of those in a folder or an archive, the ones with scores."""
    if options.member:
        wanted = [source for source in sources if source.name == options.member]
        if not wanted:
            names = [source.name for source in sources]
            raise ChoiceError(f"There is no {options.member} among {listing(names)}.", "member", names)
        return [open_scores(wanted[0], options)]
    bagel, others, skipped = [], [], []
    endings = [_BAGEL_ENDING.search(source.name.lower()) for source in sources]
    scored = {stem(source.name) for source, end in zip(sources, endings, strict=True) if end and end[1] == "bf"}
    for source, ending in zip(sources, endings, strict=True):
        if ending and ending[1] == "pr" and stem(source.name) in scored:
            skipped.append(source.name)  # the same screen's BFs again
        elif ending or not source.bundled or _looks_like_bagel(source, options):
            bagel.append(source)
        else:
            others.append(source)
    if not any(source.bundled for source in bagel):
        bagel += [s for s in others if _TABLE_ENDING.search(s.name) and stem(s.name).lower() != "readme"]
    if not bagel:
        raise InputError(f"None of these is a table of scores: {listing(source.name for source in others)}.")
    if skipped := skipped + [source.name for source in others if source not in bagel]:
        notes.append(f"Skipped files that are not BAGEL output, or repeat it: {listing(skipped)}.")
    return [open_scores(source, options) for source in bagel]


def _looks_like_bagel(source: Source, options: ReadOptions) -> bool:
    try:
        return is_bagel(open_scores(source, options))
    except InputError:
        return False


def _common_kind(sheets: list[Sheet], options: ReadOptions) -> Kind:
    for sheet in sheets:
        if np.isnan(sheet.values[0]).all() and np.isnan(sheet.values).all():
            raise InputError(f"{sheet.file} has no scores: every value is missing.")
        if options.kind:
            check_kind(sheet, KINDS[options.kind])
    if options.kind:
        return KINDS[options.kind]
    kinds = {recognise_kind(sheet): sheet.file for sheet in sheets}
    if len(kinds) > 1:
        held = "; ".join(f"{file} has {kind.title}" for kind, file in kinds.items())
        raise ChoiceError(f"The files hold different kinds of score: {held}. Import them apart.", "kind", KINDS)
    return next(iter(kinds))


def _joined(sheets: list[Sheet], notes: list[str]) -> tuple[list[str], list[str], Floats]:
    """The union of the files' genes. A gene that a file lacks is missing in its screens."""
    if len(sheets) == 1:
        return sheets[0].genes, sheets[0].screens, sheets[0].values
    names = [name for sheet in sheets for name in sheet.screens]
    if repeats := [name for name, times in Counter(names).items() if times > 1]:
        files = listing(sheet.file for sheet in sheets if repeats[0] in sheet.screens)
        raise InputError(f"Two screens have one name: {listing(repeats)} (in {files}). Rename one of each.")
    genes = pd.Index(list(dict.fromkeys(gene for sheet in sheets for gene in sheet.genes)), dtype=object)
    limits.check_values("This import", len(genes) * len(names))
    values = np.full((len(genes), len(names)), np.nan)
    start = 0
    for sheet in sheets:
        rows = genes.get_indexer(pd.Index(sheet.genes, dtype=object))
        values[rows, start : start + len(sheet.screens)] = sheet.values
        start += len(sheet.screens)
    if any(len(sheet.genes) < len(genes) for sheet in sheets):
        notes.append(
            "The files list different genes; a gene that a file lacks is missing there. If they differ in the age "
            "of their symbols (AARS, AARS1), updating symbols makes those one gene."
        )
    return genes.tolist(), names, values
