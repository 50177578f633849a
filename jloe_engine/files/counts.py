"""Tables of guides: their read counts or fold changes, and where the library places them."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats
from jloe_engine.errors import InputError, listing
from jloe_engine.files import headers
from jloe_engine.files.numbers import is_missing
from jloe_engine.files.sources import PathLike, single_source
from jloe_engine.files.symbols import is_date, undo_date
from jloe_engine.files.table import open_table, word

_SEQUENCE = ("seq", "sequence", "sgrnasequence", "sgrnatargetsequence", "guidesequence")


@dataclass(frozen=True, eq=False)
class GuideTable:
    file: str
    guides: pd.Index
    genes: np.ndarray
    samples: list[str]
    values: Floats  # guides by samples
    is_fold_change: bool

    def only(self, rows: Bools) -> "GuideTable":
        return replace(self, guides=self.guides[rows], genes=self.genes[rows], values=self.values[rows])

    def columns(self, names: list[str]) -> Floats:
        places = {name.casefold(): place for place, name in enumerate(self.samples)}
        places |= {name: place for place, name in enumerate(self.samples)}
        if unknown := [name for name in names if name not in places and name.casefold() not in places]:
            raise InputError(f"{self.file} has no column {listing(unknown)}. It has {listing(self.samples, 12)}.")
        return self.values[:, [places.get(name, places.get(name.casefold(), 0)) for name in names]]


def read_guides(path: PathLike) -> GuideTable:
    """A guide id, a gene, then a column for each sample. Negative values mark log2 fold changes."""
    table = open_table(single_source(path), [headers.GENE, headers.GUIDE])
    used = [column for column, name in enumerate(table.header) if name or table.filled(column)]
    gene, guide = table.column(headers.GENE), table.column(headers.GUIDE)
    if gene is None and len(used) > 2 and table.is_text(used[1]):
        gene = used[1]
    if guide is None:
        guide = next(
            (column for column in used[:2] if column != gene and (column == used[0] or table.is_text(column))), None
        )
    numbers = [
        column
        for column in used
        if column not in (gene, guide)
        and table.header[column]
        and word(table.header[column]) not in headers.ANNOTATION
        and not (table.is_text(column) and len(table.filled(column)) > 2)
    ]
    if gene is None or guide is None or not numbers:
        raise InputError(f"{table.name} is not a count table: it needs a guide id, a gene, then a column a sample.")
    if (corrected := table.column(["correctedlogfc"])) is not None:
        numbers = [corrected]
    samples = [table.header[column] for column in numbers]
    table.require_distinct(samples, "samples")
    signed = any(row[column][:1] in ("-", "−") and row[column] != "-" for row in table.sample for column in numbers)
    body = table.read([guide, gene], numbers, counts=not signed)
    guides, values = pd.Index(body.labels[0], dtype=object, name="sgRNA"), body.values
    if guides.has_duplicates:
        repeats = [name for name, times in Counter(body.labels[0]).items() if times > 1]
        lines = listing(np.array(body.lines)[guides == repeats[0]])
        raise InputError(
            f"{table.name} repeats the guide ids {listing(repeats)} (the first on lines {lines}). "
            "Give every guide its own id, or remove the repeats."
        )
    negative = values < 0
    is_fold_change = bool(negative.mean() > 0.05)
    if negative.any() and not is_fold_change:
        row, column = np.argwhere(negative)[0]
        raise InputError(f"{table.name}, line {body.lines[row]}, column {samples[column]}: a count is negative.")
    if not is_fold_change:
        values = np.nan_to_num(values)
        # Counts written 1.234 for 1234 leave whole numbers only under 1,000, and fractions only at the bottom.
        fractions = values[values % 1 != 0]
        if 0 < len(fractions) < 0.98 * np.count_nonzero(values) and values.max() < 1000 and np.median(fractions) < 10:
            raise InputError(
                f"{table.name} has counts such as {fractions[0]:.3f}, where the point may separate thousands. "
                "Save it without thousands separators."
            )
    codes, symbols = pd.factorize(np.array(body.labels[1], dtype=object))
    repaired = [undo_date(symbol) or symbol if is_date(symbol) else symbol for symbol in symbols]
    return GuideTable(table.name, guides, np.array(repaired, dtype=object)[codes], samples, values, is_fold_change)


def read_library(path: PathLike) -> pd.DataFrame:
    """`chromosome`, `start`, `gene` and `sequence` by guide id. A guide with several targets has several rows."""
    table = open_table(single_source(path), [headers.GUIDE, headers.GENE])
    guide = table.column([*headers.GUIDE, "id"])
    chromosome = table.column(["chromosome", "chr", "chrm", "chrom"])
    start = table.column(["start", "startpos", "position", "pos"])
    if chromosome is None or start is None:
        raise InputError(f"{table.name} gives no guide positions: it needs the columns sgRNA, chromosome and start.")
    optional = {"gene": table.column(headers.GENE), "sequence": table.column(_SEQUENCE)}
    texts = {name: column for name, column in optional.items() if column is not None}
    body = table.read([guide or 0, chromosome, *texts.values()], [start], counts=True)
    names = {name: "" if is_missing(name) else re.sub(r"^CHR|\.0+$", "", name.upper()) for name in set(body.labels[1])}
    columns = {"chromosome": [names[name] for name in body.labels[1]]} | dict(zip(texts, body.labels[2:], strict=True))
    library = pd.DataFrame(columns, index=pd.Index(body.labels[0], dtype=object), dtype=object)
    return library.assign(start=body.values[:, 0])
