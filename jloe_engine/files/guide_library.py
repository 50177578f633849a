"""A guide library's own table: each guide's gene, sequence and position, as far as it gives them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from jloe_engine.errors import InputError
from jloe_engine.files import headers
from jloe_engine.files.contents import GUIDE_LIBRARY, READ_COUNTS, open_as
from jloe_engine.files.numbers import is_fraction, is_missing
from jloe_engine.files.sources import PathLike, single_source
from jloe_engine.files.table import Table
from jloe_engine.words import listing

BARCODE = ("barcodesequence", "rowbarcode", "constructbarcode", "barcode")
_SEQUENCE = ("seq", "sequence", "sgrnasequence", "sgrnatargetsequence", "guidesequence", *BARCODE)
CHROMOSOME = ("chromosome", "chr", "chrm", "chrom")
_START = ("start", "startpos", "startp", "position", "pos")
MIN_MATCHED_SHARE = 0.5


def read_library(path: PathLike, ids: Sequence[str] = ()) -> pd.DataFrame:
    """`gene`, `sequence`, `chromosome` and `start`, those that there are, by the column that holds the table's `ids`.

    A guide with several targets has several rows.
    """
    table = open_as(single_source(path), [(*headers.GUIDE, *BARCODE), headers.GENE], GUIDE_LIBRARY, READ_COUNTS)
    found = {
        "gene": table.column(headers.GENE),
        "sequence": table.column(_SEQUENCE),
        "chromosome": table.column(CHROMOSOME),
    }
    start = table.column(_START)
    if start is None or found["chromosome"] is None:
        start = found["chromosome"] = None
    if found["gene"] is None and start is None:
        raise InputError(
            f"{table.name} is not a guide library: under a header, it needs the guides' ids with a column called "
            "gene, or with columns called chromosome and start."
        )
    named = {name: column for name, column in found.items() if column is not None}
    keys = [column for column in range(len(table.header)) if column != start and _could_be_key(table, column)] or [0]
    wanted = list(dict.fromkeys([*keys, *named.values()]))
    body = table.read(wanted, [] if start is None else [start], counts=True)
    cells = dict(zip(wanted, body.labels, strict=True))
    index = _best_key(table.name, [pd.Index(cells[column], dtype=object) for column in keys], pd.Index(ids))
    library = pd.DataFrame({name: cells[column] for name, column in named.items()}, index=index, dtype=object)
    if start is None:
        return library
    codes, written = pd.factorize(library["chromosome"].to_numpy())
    names = ["" if is_missing(name) else re.sub(r"^CHR|\.0+$", "", name.upper()) for name in written]
    return library.assign(chromosome=np.array(names, dtype=object)[codes], start=body.values[:, 0])


def _could_be_key(table: Table, column: int) -> bool:
    cells = table.filled(column)
    return 3 * len(set(cells)) > len(table.sample) and not any(map(is_fraction, cells))


def _best_key(name: str, keys: list[pd.Index], ids: pd.Index) -> pd.Index:
    matched = [int(ids.isin(key).sum()) for key in keys]
    best = keys[int(np.argmax(matched))]
    if max(matched) < MIN_MATCHED_SHARE * len(ids):
        raise InputError(
            f"{name} has only {max(matched):,} of the table's {len(ids):,} guides, in any column. It lacks "
            f"{listing(ids[~ids.isin(best)][:2])}, and its own ids look like "
            f"{listing(best[np.argsort(best.isin(ids), kind='stable')[:2]])}. Use the guide library of this screen."
        )
    return best


def genes_by_id(library: pd.DataFrame, ids: pd.Index) -> np.ndarray:
    """Each guide's gene: empty where the library lacks it, and joined by `;` where it names several."""
    pairs = library["gene"].rename_axis("id").reset_index().drop_duplicates().set_index("id")["gene"]
    repeated = pairs.index.duplicated(keep=False)
    genes = pd.concat([pairs[~repeated], pairs[repeated].groupby(level=0).agg(";".join)])
    return np.asarray(genes.reindex(ids, fill_value=""), dtype=object)
