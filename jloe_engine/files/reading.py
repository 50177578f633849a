"""From files, a DataFrame or an AnnData to a dataset."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import limits
from jloe_engine.files.assembly import assembled, settle
from jloe_engine.files.contents import MisplacedError
from jloe_engine.files.expression import add_expression, with_expression
from jloe_engine.files.h5ad import read_h5ad
from jloe_engine.files.layouts import open_scores, read_matrix
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.members import choose_member, score_sources
from jloe_engine.files.options import CHOICES, ReadOptions
from jloe_engine.files.recognise import doubts, sample_of
from jloe_engine.files.samples import Samples, add_samples
from jloe_engine.files.sources import PathLike, Source, as_paths, checksums, find_sources, stem
from jloe_engine.files.symbols import SymbolTable, read_symbol_table
from jloe_engine.keywords import suggesting
from jloe_engine.kinds import BF
from jloe_engine.lines import split_ccle
from jloe_engine.progress import Progress, quietly, stage
from jloe_engine.screens import Screens

FEWEST_TO_JUDGE = 20  # genes; a smaller frame was typed by hand, and its values say little


@dataclass(frozen=True)
class Reading:
    """A dataset, with what its reader could not be sure of."""

    screens: Screens
    orientation: str
    doubts: list[str]

    def certain(self) -> Screens:
        """With no preview in which to see a doubt, only the user's word can settle it."""
        if self.doubts and "kind" not in self.screens.origin.options:
            raise ChoiceError(f"{self.screens.name}: {' '.join(self.doubts)}", "kind", CHOICES["kind"])
        return self.screens


@suggesting
def read_screens(
    inputs: PathLike | Iterable[PathLike],
    *,
    samples: Samples | None = None,
    expression: PathLike | pd.DataFrame | None = None,
    symbols: PathLike | SymbolTable | None = None,
    kind: str | None = None,
    threshold: float | None = None,
    orientation: str | None = None,
    duplicates: str | None = None,
    column: str | None = None,
    sheet: str | None = None,
    member: str | None = None,
    group_by: str | None = None,
) -> Screens:
    """Read the scores of genes in screens. `screens.origin.notes` says what was set aside or changed.

    Args:
        inputs: A matrix, a long table, an `.h5ad`, or BAGEL's or MAGeCK's files: one, a list, a folder or an archive.
        samples: A sample table, as a file, a DataFrame, or a Series of tissues.
        expression: log2(TPM+1), as a file or a DataFrame.
        symbols: An HGNC table to update gene symbols by.
        kind: `bf`, `scaled-bf`, `gene-effect`, `fold-change`, `dependency`, `binary` or `other`. By default, as
            the values and the layout suggest.
        threshold: Where a hit begins, for kinds other than `bf`.
        orientation: `genes-in-rows` or `genes-in-columns`.
        duplicates: What to keep of a gene that has several scores: `mean`, `first`, `highest` or `lowest`.
        column: The score column of a long table, or the layer of an `.h5ad`.
        sheet: The sheet of a workbook.
        member: The one file to read from an archive or a folder.
        group_by: The column of the sample table that groups the screens. By default, its tissues.
    """
    if isinstance(inputs, pd.DataFrame) or hasattr(inputs, "obs"):
        raise InputError(
            "read_screens takes files. For data in memory, use Screens.from_frame or Screens.from_anndata."
        )
    table = symbols if symbols is None or isinstance(symbols, SymbolTable) else read_symbol_table(symbols)
    options = ReadOptions(kind, threshold, orientation, duplicates, column, sheet, member, group_by)
    return read_files(as_paths(inputs), options, samples, expression, table).certain()


def read_files(
    paths: Sequence[Path],
    options: ReadOptions,
    samples: Samples | None = None,
    expression: PathLike | pd.DataFrame | None = None,
    symbols: SymbolTable | None = None,
    progress: Progress = quietly,
) -> Reading:
    notes: list[str] = []
    sources, alternatives = score_sources(find_sources(paths), options, notes)
    name = stem(paths[0].resolve().name) if len(paths) == 1 else ""
    stages, size = len(sources) + (expression is not None), 0
    hashing = ThreadPoolExecutor(1)
    sums = hashing.submit(checksums, paths)
    hashing.shutdown(wait=False)  # a refusal must not wait for gigabytes to be hashed
    matrices: list[Matrix] = []
    seen: set[str] = set()
    for index, source in enumerate(sources):
        matrices.append(matrix := _read(source, options, stage(progress, index, stages)))
        limits.check_values("This import", size := size + matrix.values.size)
        if alternatives and not seen.isdisjoint(matrix.screens):
            raise choose_member(alternatives, "Several of these tables hold the same screens.")
        seen.update(matrix.screens)
    for matrix in matrices:
        try:
            settle(matrix, options, symbols, name)
        except MisplacedError as error:
            raise choose_member(alternatives, str(error)) if alternatives else error from None
        matrix.tissues = {screen: split_ccle(screen)[1] for screen in matrix.screens} | matrix.tissues
    if alternatives and len({matrix.kind for matrix in matrices}) > 1:
        raise choose_member(alternatives, "These tables hold different kinds of score.")
    screens = assembled(matrices, name, options, notes, symbols is not None)
    screens = replace(screens, origin=replace(screens.origin, checksums=sums.result()))
    for beside in filter(Path.is_file, map(samples_beside, paths)):
        screens = add_samples(screens, beside)
    return _completed(screens, matrices, options, samples, expression, symbols, stage(progress, stages - 1, stages))


def samples_beside(scores: Path) -> Path:
    """Where `jloe bf` writes the conditions, which a matrix has no place for."""
    return Path(f"{scores}.samples.tsv")


def read_memory(
    matrix: Matrix, name: str, options: ReadOptions, samples: Samples | None, expression: PathLike | pd.DataFrame | None
) -> Screens:
    """The dataset of a DataFrame or an AnnData."""
    sample = sample_of(matrix.values)
    if len(matrix.genes) < FEWEST_TO_JUDGE or not len(sample) or sample.min() == sample.max():
        matrix.kind = matrix.kind or BF
    settle(matrix, options, None)
    return _completed(assembled([matrix], name, options, [], False), [matrix], options, samples, expression).certain()


def _read(source: Source, options: ReadOptions, progress: Progress) -> Matrix:
    if source.is_hdf5:
        matrix = read_h5ad(source, options.column, options.orientation)
    else:
        matrix = read_matrix(open_scores(source, options), options, progress)
    if not len(sample_of(matrix.values)):
        raise InputError(f"{matrix.file} has no scores: every value is missing.")
    return matrix


def _completed(
    screens: Screens,
    matrices: list[Matrix],
    options: ReadOptions,
    samples: Samples | None,
    expression: PathLike | pd.DataFrame | None,
    symbols: SymbolTable | None = None,
    progress: Progress = quietly,
) -> Reading:
    if samples is not None:
        screens = add_samples(screens, samples, options.group_by)
    elif options.group_by and screens.annotations:
        screens = screens.grouped_by(options.group_by)
    if expression is not None:
        screens = add_expression(screens, expression, symbols, progress)
    elif len(matrices) == 1 and matrices[0].expression:
        screens = with_expression(screens, matrices[0].expression, symbols)
    return Reading(screens, matrices[0].orientation, doubts(screens))
