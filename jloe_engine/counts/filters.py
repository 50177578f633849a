"""The paper's filters on guides. Each says what it removed, and says nothing where it removed nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools
from jloe_engine.counts.options import ScoringOptions
from jloe_engine.errors import InputError
from jloe_engine.files.guide_genes import SPACER
from jloe_engine.files.symbols import SymbolTable
from jloe_engine.guides import Guides
from jloe_engine.words import counted, listing

_SEVERAL_GENES = re.compile(r"\w\s*[;,|]\s*\w")


@dataclass(frozen=True)
class Filtered:
    guides: Guides
    steps: list[str] = field(default_factory=list)  # for the methods
    renamed: Mapping[str, str] = field(default_factory=dict)


def filtered(
    guides: Guides, library: pd.DataFrame | None, symbols: SymbolTable | None, options: ScoringOptions
) -> Filtered:
    """The table is copied once, however many filters remove guides."""
    notes, steps, renamed = [], [], {}
    dropped = np.asarray(guides.genes == "")
    if dropped.any():
        notes.append(f"Removed {counted(int(dropped.sum()), 'guide')} without a gene.")
    if not options.keep_multi_target and (several := _multi_target(guides, library) & ~dropped).any():
        which = counted(int(several.sum()), "guide")
        notes.append(f"Removed {which} known to target several genes: {listing(guides.ids[several])}.")
        steps.append(f"{which} known to target several genes {_were(several)} removed")
        dropped = dropped | several
    if symbols and options.update_symbols and (renamed := symbols.renames(guides.genes[~dropped].tolist())):
        changes = listing(f"{old} to {new}" for old, new in renamed.items())
        notes.append(f"Updated {counted(len(renamed), 'outdated gene symbol')}: {changes}.")
        guides = replace(guides, genes=np.array([renamed.get(gene, gene) for gene in guides.genes], dtype=object))
    if symbols and options.protein_coding and (other := _not_coding(guides, symbols) & ~dropped).any():
        names = sorted(set(guides.genes[other]))
        which = f"{counted(int(other.sum()), 'guide')} of {counted(len(names), 'gene')}"
        notes.append(f"Removed {which} that HGNC lists as not protein-coding: {listing(names)}.")
        steps.append(f"{which} that HGNC lists as not protein-coding {_were(other)} removed")
        dropped = dropped | other
    if (dropped | guides.is_control).all():
        raise InputError(f"{guides.name} has no guide left that targets one named gene. {' '.join(notes)}")
    return Filtered(guides.only(~dropped).noting(*notes), steps, renamed)


def _were(rows: Bools) -> str:
    return "was" if rows.sum() == 1 else "were"


def _multi_target(guides: Guides, library: pd.DataFrame | None) -> Bools:
    """Guides whose gene cell names several genes, or whose id or sequence stands under several."""
    several = np.array([_SEVERAL_GENES.search(gene) is not None for gene in guides.symbols.tolist()])[guides.gene_of]
    if _repeat_a_spacer(guides.ids):
        spacers = [match[0] if (match := SPACER.search(guide)) else guide for guide in guides.ids.tolist()]
        several |= _under_several_genes(np.array(spacers, dtype=object), guides.genes)
    if library is not None and "gene" in library:
        genes = library["gene"].to_numpy()
        shared = _under_several_genes(library.index.to_numpy(), genes)
        if "sequence" in library:
            shared |= _under_several_genes(library["sequence"].to_numpy(), genes)
        several |= guides.ids.isin(library.index[shared])
    return np.asarray(several)


def _repeat_a_spacer(ids: pd.Index) -> bool:
    """One search through all the ids settles the usual case."""
    found = SPACER.findall("\n".join(ids.tolist())) if any(map(SPACER.search, ids[:50])) else []
    return len(set(found)) < len(found)


def _under_several_genes(keys: np.ndarray, genes: np.ndarray) -> Bools:
    key_of, gene_of = pd.factorize(keys)[0], pd.factorize(genes)[0]
    owner = np.zeros(len(keys), dtype=np.intp)
    owner[key_of] = gene_of
    return np.asarray(np.isin(key_of, key_of[owner[key_of] != gene_of]) & (keys != ""))


def _not_coding(guides: Guides, symbols: SymbolTable) -> Bools:
    """Genes that HGNC knows as something else. Names that it doesn't know stay."""
    current = (symbols.current.get(gene, gene) for gene in guides.symbols.tolist())
    other = np.array([name in symbols.approved and name not in symbols.protein_coding for name in current])
    return np.asarray(other[guides.gene_of] & ~guides.is_control)
