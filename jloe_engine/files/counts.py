"""Tables of guides, with their read counts or fold changes, from a file or a DataFrame."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import guide_library, headers
from jloe_engine.files.contents import GUIDE_FOLD_CHANGES, READ_COUNTS, open_as
from jloe_engine.files.guide_genes import SPACER, tidy_genes
from jloe_engine.files.headers import word
from jloe_engine.files.numbers import is_missing, is_number
from jloe_engine.files.sources import PathLike, single_source
from jloe_engine.files.symbols import is_summary
from jloe_engine.files.table import Body, Table
from jloe_engine.guides import Design, Guides, plain_name
from jloe_engine.words import counted, listing

Counts = PathLike | pd.DataFrame
REPEATS = {"separate": "Keep them as separate guides", "drop": "Drop them"}

_GUIDE = (*headers.GUIDE, *guide_library.BARCODE)
_CORRECTED = ("correctedlogfc", "correctedfc")
_MAGECK_ARMS = {"control": "controlcount", "treatment": "treatmentcount"}


@dataclass
class _Cells:
    """A table as it stands, before any check."""

    name: str
    ids: Sequence[str]
    genes: Sequence[str] | None
    samples: list[str]
    values: Floats
    lines: Sequence[int]
    set_aside: list[str] = field(default_factory=list)
    designs: list[Design] = field(default_factory=list)  # where the file itself says
    genes_are_guessed: bool = False


@dataclass(frozen=True)
class _Roles:
    guide: int
    gene: int | None
    samples: list[int]
    set_aside: list[int]


def read_guides(counts: Counts, *, library: PathLike | None = None, repeats: str | None = None) -> Guides:
    """A guide id, a gene, then a column for each sample. A missing count is NaN; negative values mark fold changes.

    A guide `library` gives the genes of a table that has none. `repeats` is one of REPEATS.
    """
    return read_with_library(counts, library, repeats)[0]


def read_with_library(
    counts: Counts, library: PathLike | None, repeats: str | None, asked: Sequence[str] = ()
) -> tuple[Guides, pd.DataFrame | None]:
    """The guides, and the guide library under their ids.

    A column that one of the texts `asked` names is a sample, even if it is called Pos or Total.
    """
    if repeats not in (None, *REPEATS):
        raise InputError(f"The rule for repeated guide ids is {' or '.join(REPEATS)}, not '{repeats}'.")
    wanted = {plain_name(name) for text in asked for name in (text, *re.split("[,;:=]", text))}
    cells = _from_frame(counts, wanted) if isinstance(counts, pd.DataFrame) else _from_file(counts, wanted)
    named = [guide or f"line {line}" for guide, line in zip(cells.ids, cells.lines, strict=True)]
    ids = pd.Index(named, dtype=object, name="sgRNA")
    known = None if library is None else guide_library.read_library(library, cells.ids)
    if known is not None and "gene" in known and (cells.genes is None or cells.genes_are_guessed):
        written = guide_library.genes_by_id(known, ids)
    elif cells.genes is None:
        raise InputError(
            f"{cells.name} names no genes. Add a gene column, or give the guide library's table, which has each "
            "guide's gene."
        )
    else:
        written = np.array(cells.genes, dtype=object)
    genes, is_control, notes = tidy_genes(ids, written)
    _set_aside_gene_numbers(cells, genes)
    if cells.set_aside:
        notes.append(f"Set aside what is no sample: {listing(cells.set_aside, 12)}.")
    guides = Guides(
        cells.name,
        _numbered(ids) if repeats == "separate" else ids,
        genes,
        is_control,
        cells.samples,
        cells.values,
        is_fold_change=_holds_fold_changes(cells),
        is_corrected=word(cells.samples[0]) in _CORRECTED,
        notes=notes,
        designs={design.name: design for design in cells.designs},
    )
    if ids.has_duplicates:
        guides = _without_repeats(guides, ids, cells.lines, repeats)
    return _without_totals(guides), known


def _roles(name: str, header: Sequence[str], filled: Callable[[int], Sequence[str]], wanted: Collection[str]) -> _Roles:
    """Which column is which. `filled` gives a column's first cells."""
    words = [word(title) for title in header]
    used = [column for column, title in enumerate(header) if title or filled(column)]
    texts = [c for c in used if len(filled(c)) > 2 and not any(map(is_number, filled(c)))]
    gene, guide = (next((words.index(w) for w in of if w in words), None) for of in (headers.GENE, _GUIDE))
    if guide is None:
        guide = next((column for column in used[:2] if column != gene and (column == used[0] or column in texts)), None)
    if gene is None:
        others = (c for c in texts if c != guide and c in used[:3] and not headers.described(header[c]))
        gene = next((column for column in others if not SPACER.fullmatch(filled(column)[0])), None)
    numbers = [column for column in used if column not in (gene, guide, *texts) and header[column]]
    samples = [column for column in numbers if words[column] in _CORRECTED][:1]
    samples = samples or [c for c in numbers if plain_name(header[c]) in wanted or _may_be_sample(header[c], words)]
    if guide is None or not samples:
        raise InputError(f"{name} is not a count table: it needs a guide id, a gene, then a column a sample.")
    if repeated := {header[column] for column in samples if header.count(header[column]) > 1}:
        raise InputError(f"{name} has two samples with one name: {listing(sorted(repeated))}. Rename one of each.")
    return _Roles(guide, gene, samples, [column for column in numbers if column not in samples])


def _may_be_sample(title: str, words: Sequence[str]) -> bool:
    if word(title) in ("start", "end"):  # of the experiment, unless there is a chromosome
        return not any(name in words for name in guide_library.CHROMOSOME)
    return headers.described(title) not in ("annotation", "significance") and not is_summary(title)


def _labelled(name: str, header: Sequence[str], roles: _Roles, body: Body) -> _Cells:
    genes = None if roles.gene is None else body.labels[1]
    samples, set_aside = ([header[column] for column in columns] for columns in (roles.samples, roles.set_aside))
    guessed = roles.gene is not None and word(header[roles.gene]) not in headers.GENE
    return _Cells(name, body.labels[0], genes, samples, body.values, body.lines, set_aside, genes_are_guessed=guessed)


def _from_file(path: PathLike, wanted: Collection[str]) -> _Cells:
    table = open_as(single_source(path), [headers.GENE, _GUIDE], READ_COUNTS, GUIDE_FOLD_CHANGES)
    if all(table.column([title]) is not None for title in ("sgrna", "gene", *_MAGECK_ARMS.values())):
        return _from_mageck(table)
    roles = _roles(table.name, table.header, table.filled, wanted)
    signed = any(cell[:1] in ("-", "−") for column in roles.samples for cell in table.filled(column))
    labels = [roles.guide] if roles.gene is None else [roles.guide, roles.gene]
    body = table.read(labels, roles.samples, counts=not signed)
    return _labelled(table.name, table.header, roles, body)


def _from_frame(frame: pd.DataFrame, wanted: Collection[str]) -> _Cells:
    name = "counts"
    if frame.empty:
        raise InputError("The table of counts has no rows, or no columns.")
    if frame.index.names != [None] or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    header, head = [str(title).strip() for title in frame.columns], frame.head(300)
    first = [[cell for cell in map(str, column.dropna()) if not is_missing(cell)] for _, column in head.items()]
    roles = _roles(name, header, first.__getitem__, wanted)
    labels = [
        frame.iloc[:, column].astype(str).fillna("").tolist()
        for column in (roles.guide, roles.gene)
        if column is not None
    ]
    try:
        values = frame.iloc[:, roles.samples].to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} has a count that is not a number ({error}). Use NaN where one is missing.") from None
    if np.isinf(values).any():
        raise InputError(f"{name} has an infinite value. Use NaN where one is missing.")
    return _labelled(name, header, roles, Body(labels, values, list(range(1, len(frame) + 1))))


def _from_mageck(table: Table) -> _Cells:
    """MAGeCK's sgRNA summary has each arm's normalised counts in one cell, as `65.5/0/12`."""
    lines, rows = zip(*table.rows(), strict=True)
    words = [word(title) for title in table.header]
    cells = {title: [row[words.index(title)] for row in rows] for title in ("sgrna", "gene", *_MAGECK_ARMS.values())}
    try:
        arms = {arm: np.array([cell.split("/") for cell in cells[of]], dtype=float) for arm, of in _MAGECK_ARMS.items()}
    except ValueError:
        raise InputError(
            f"{table.name} is a MAGeCK sgRNA summary whose counts are no longer written as 65.5/0/12, perhaps "
            "through a spreadsheet. Use the file as MAGeCK wrote it, or its count table."
        ) from None
    controls, treated = ([f"{arm}_{number + 1}" for number in range(of.shape[1])] for arm, of in arms.items())
    values, designs = np.hstack(list(arms.values())), [Design("treatment", treated, controls)]
    return _Cells(table.name, cells["sgrna"], cells["gene"], [*controls, *treated], values, lines, designs=designs)


def _set_aside_gene_numbers(cells: _Cells, genes: np.ndarray) -> None:
    """A column that is the same for all the guides of a gene describes the gene, whatever it is called."""
    order = np.argsort(pd.factorize(genes[:5000])[0], kind="stable")
    same = genes[order[1:]] == genes[order[:-1]]
    before, after = cells.values[order[:-1][same]], cells.values[order[1:][same]]
    describes = ((before == after).sum(axis=0) > 0.99 * len(before)) & ((before > 0).sum(axis=0) > len(before) / 2)
    describes &= (cells.values[order[:-1][~same]] != cells.values[order[1:][~same]]).sum(axis=0) > (~same).sum() / 2
    if len(before) >= 20 and 0 < describes.sum() < len(describes):
        cells.set_aside += [name for name, aside in zip(cells.samples, describes, strict=True) if aside]
        cells.samples = [name for name, aside in zip(cells.samples, describes, strict=True) if not aside]
        cells.values = cells.values[:, ~describes]


def _holds_fold_changes(cells: _Cells) -> bool:
    negative = cells.values < 0
    if negative.sum() > 0.05 * (negative.size - np.isnan(cells.values).sum()):
        return True
    if negative.any():
        row, column = np.argwhere(negative)[0]
        raise InputError(f"{cells.name}, line {cells.lines[row]}, column {cells.samples[column]}: a count is negative.")
    # Counts written 1.234 for 1234 leave whole numbers only under 1,000, and fractions only at the bottom.
    if not (cells.values >= 1000).any():
        counts = cells.values[cells.values > 0]
        fractions = counts[counts % 1 != 0]
        if 0 < len(fractions) < 0.98 * len(counts) and np.median(fractions) < 10:
            raise InputError(
                f"{cells.name} has counts such as {fractions[0]:.3f}, where the point may separate thousands. "
                "Save it without thousands separators."
            )
    return False


def _numbered(ids: pd.Index) -> pd.Index:
    earlier = pd.Series(0, index=ids).groupby(level=0).cumcount()
    return pd.Index([f"{guide} #{n + 1}" if n else guide for guide, n in earlier.items()], dtype=object, name=ids.name)


def _without_repeats(guides: Guides, ids: pd.Index, lines: Sequence[int], rule: str | None) -> Guides:
    repeated = ids.duplicated(keep=False)
    names = ids[repeated].unique()
    if rule is None:
        raise ChoiceError(
            f"{guides.name} repeats the guide ids {listing(names)} (the first on lines "
            f"{listing(np.array(lines)[ids == names[0]])}). Keep them as separate guides, or drop them.",
            "repeats",
            REPEATS,
        )
    rows = f"{counted(int(repeated.sum()), 'row')} with a repeated guide id"
    if rule == "drop":
        return guides.only(~repeated).noting(f"Dropped {rows}: {listing(names)}.")
    return guides.noting(f"Kept {rows} as separate guides: {listing(names)}.")


def _without_totals(guides: Guides) -> Guides:
    """A spreadsheet's user adds them below the table."""
    last = range(max(len(guides.ids) - 10, 0), len(guides.ids))
    if not (totals := [row for row in last if is_summary(guides.ids[row]) or is_summary(guides.genes[row])]):
        return guides
    names = listing(guides.ids[row] or guides.genes[row] for row in totals)
    return guides.only(~np.isin(np.arange(len(guides.ids)), totals)).noting(f"Set aside what sums up guides: {names}.")
