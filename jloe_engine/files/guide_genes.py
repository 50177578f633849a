"""The gene column of a table of guides: which names are controls, and which a spreadsheet turned into dates."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Ints
from jloe_engine.files.numbers import is_missing
from jloe_engine.files.symbols import ENTREZ_SUFFIX, controls_among, is_date, undo_date
from jloe_engine.words import listing

SPACER = re.compile(r"[ACGT]{17,}")
_GUIDE_NUMBER = re.compile(rf"[\W_]*(\d{{1,6}}|{SPACER.pattern})$")


def tidy_genes(ids: pd.Index, written: np.ndarray) -> tuple[np.ndarray, Bools, list[str]]:
    """Each guide's gene and whether it is a control, with notes on what changed."""
    codes, distinct = pd.factorize(written)
    names = [ENTREZ_SUFFIX.sub("", name) if name.endswith((")", ".")) else name for name in distinct.tolist()]
    names = ["" if is_missing(name) else name for name in names]
    usual = float(np.median(np.bincount(codes)))
    genes = np.array(names, dtype=object)[codes]
    controls = controls_among(genes.tolist())
    is_control = np.array([name in controls for name in names])[codes]
    repaired, apart, lost = (list[str]() for _ in range(3))
    dates = [code for code, name in enumerate(names) if is_date(name)]
    for code in dates if 2 * len(dates) < len(names) else ():  # else they are Entrez ids
        date, rows = names[code], np.flatnonzero(codes == code)
        if (symbol := undo_date(date)) and symbol not in names:
            genes[rows] = symbol
            repaired.append(f"{date} to {symbol}")
        elif (parts := _genes_under_one_name(ids, rows, usual)) is None:
            genes[rows] = ""
            lost.append(date)
        else:
            genes[rows] = [f"{date} #{part + 1}" if part else date for part in parts]
            apart += dict.fromkeys(genes[rows])
    notes = {
        "A spreadsheet had turned symbols into dates. Repaired: {}.": repaired,
        "These dates could each stand for more than one gene, and stay apart as written: {}.": apart,
        "These dates each stand for several genes, whose guides can't be told apart and are left out: {}.": lost,
    }
    return genes, is_control, [note.format(listing(of, 30)) for note, of in notes.items() if of]


def _genes_under_one_name(ids: pd.Index, rows: Ints, usual: float) -> Ints | None:
    """MARC1 and MARCH1 both become 1-Mar. Their guides' ids, or their places in the table, may still differ."""
    stems = [_GUIDE_NUMBER.sub("", guide) for guide in ids[rows]]
    by_id, by_place = pd.factorize(np.array(stems, dtype=object))[0], np.cumsum(np.diff(rows, prepend=rows[0]) > 1)
    for parts in (by_id, by_place):
        sizes = Counter(parts.tolist())
        if len(sizes) == 2 and min(sizes.values()) > 1:
            return np.asarray(parts)
    return np.zeros(len(rows), dtype=np.intp) if len(rows) <= 1.5 * usual else None
