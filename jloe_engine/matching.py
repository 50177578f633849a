"""Which genes and which screens of two datasets are the same."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Ints
from jloe_engine.errors import AnalysisError
from jloe_engine.lines import pair_lines
from jloe_engine.screens import Screens


def match_genes(first: Screens, second: Screens) -> Ints:
    """For each gene of `first`, its row in `second`, or -1. Simulated and real screens never meet."""
    if first.simulated != second.simulated:
        raise AnalysisError(
            f"Simulated and real screens are never mixed, so {first.name} can't be paired with {second.name}."
        )
    if first.genes.equals(second.genes):
        return np.arange(len(first.genes))
    rows = second.genes.get_indexer(first.genes)
    former = {new: old for old, new in first.origin.renamed.items()}
    lacking = np.flatnonzero(rows < 0)
    symbols = first.genes[lacking].tolist()
    loose = second.locate(symbols)
    loose = np.where(loose >= 0, loose, second.locate(former.get(symbol, symbol) for symbol in symbols))
    rows[lacking] = np.where(np.isin(loose, rows), -1, loose)
    if (rows < 0).all():
        raise AnalysisError(
            f"{first.name} and {second.name} share no genes. Both need gene symbols, such as RPL3, as names."
        )
    return rows


def species_caution(first: Screens, second: Screens) -> str:
    """Empty where both have symbols of one species."""
    if first.is_mouse == second.is_mouse:
        return ""
    mouse, human = (first, second) if first.is_mouse else (second, first)
    return (
        f"{mouse.name} has mouse symbols and {human.name} human ones. Genes are matched by letter case alone (Rpl3 "
        "with RPL3), not by orthology: those with another name, such as Trp53, are not matched."
    )


def match_screens_by_line(first: Screens, second: Screens) -> pd.DataFrame:
    """A row for each pair of screens of one cell line: the `line`, and its screen in `first` and in `second`."""
    sides = [[[name, *known] for name, known in zip(s.names, s.line_names, strict=True)] for s in (first, second)]
    pairs = [(line, first.names[mine], second.names[theirs]) for line, mine, theirs in pair_lines(*sides)]
    return pd.DataFrame(pairs, columns=["line", "first", "second"], dtype=object)
