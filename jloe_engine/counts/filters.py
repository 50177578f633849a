"""The paper's filters on guides. Each says what it removed."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from jloe_engine.errors import counted, listing
from jloe_engine.files.symbols import SymbolTable, is_control
from jloe_engine.guides import Guides

_SEVERAL_GENES = re.compile(r"\w\s*[;,|]\s*\w")
_SPACER = re.compile(r"[ACGT]{17,}")


def drop_multi_target(table: Guides, library: pd.DataFrame | None, notes: list[str]) -> Guides:
    """Drop guides whose gene cell names several genes, or whose id or sequence stands under several."""
    several = {gene for gene in set(table.genes) if _SEVERAL_GENES.search(gene)}
    dropped = pd.Index(table.genes, dtype=object).isin(several)
    if any((match := _SPACER.search(guide)) and match[0] != guide for guide in table.ids[:50]):
        spacers = [match[0] if (match := _SPACER.search(guide)) else guide for guide in table.ids.tolist()]
        dropped |= _under_several_genes(np.array(spacers, dtype=object), table.genes)
    if library is not None and "gene" in library:
        genes = library["gene"].to_numpy()
        shared = _under_several_genes(library.index.to_numpy(), genes)
        if "sequence" in library:
            shared |= _under_several_genes(library["sequence"].to_numpy(), genes)
        dropped |= table.ids.isin(library.index[shared])
    examples = f": {listing(table.ids[dropped])}" if dropped.any() else ""
    notes.append(f"Removed {counted(int(dropped.sum()), 'guide')} known to target several genes{examples}.")
    return table.only(~dropped)


def _under_several_genes(keys: np.ndarray, genes: np.ndarray) -> np.ndarray:
    key_of, gene_of = pd.factorize(keys)[0], pd.factorize(genes)[0]
    owner = np.zeros(len(keys), dtype=np.intp)
    owner[key_of] = gene_of
    return np.asarray(np.isin(key_of, key_of[owner[key_of] != gene_of]) & (keys != ""))


def update_symbols(table: Guides, symbols: SymbolTable, notes: list[str]) -> tuple[Guides, dict[str, str]]:
    renames = symbols.renames(table.genes.tolist())
    examples = f": {listing(f'{old} to {new}' for old, new in renames.items())}" if renames else ""
    notes.append(f"Updated {counted(len(renames), 'outdated gene symbol')}{examples}.")
    return replace(table, genes=np.array([renames.get(g, g) for g in table.genes], dtype=object)), renames


def keep_protein_coding(table: Guides, symbols: SymbolTable, notes: list[str]) -> Guides:
    """Drop genes that HGNC knows as something else. Names that it doesn't know stay."""
    current = {gene: symbols.current.get(gene, gene) for gene in sorted(set(table.genes)) if not is_control(gene)}
    other = [gene for gene, name in current.items() if name in symbols.approved and name not in symbols.protein_coding]
    dropped = pd.Index(table.genes, dtype=object).isin(other)
    examples = f": {listing(other)}" if other else ""
    notes.append(
        f"Removed {counted(len(other), 'gene')} ({counted(int(dropped.sum()), 'guide')}) that HGNC lists as not "
        f"protein-coding{examples}."
    )
    return table.only(~dropped)
