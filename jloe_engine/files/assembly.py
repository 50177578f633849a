"""From the matrices that were read to one dataset."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import limits
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.options import GENES_IN_COLUMNS, ReadOptions
from jloe_engine.files.recognise import assumed_kind, check_kind, sample_of
from jloe_engine.files.samples import add_samples
from jloe_engine.files.symbols import SymbolTable
from jloe_engine.kinds import KINDS
from jloe_engine.screens import Origin, Screens, labels
from jloe_engine.words import counted, listing


def settle(matrix: Matrix, options: ReadOptions, symbols: SymbolTable | None, given_as: str = "") -> None:
    """Tidy a matrix's genes, and give it its kind."""
    matrix.tidy(options.duplicates, symbols)
    if options.kind:
        check_kind(matrix, KINDS[options.kind])
        matrix.kind = KINDS[options.kind]
    elif len(sample_of(matrix.values)) or not matrix.kind:
        matrix.kind = assumed_kind(matrix, given_as)


def assembled(matrices: list[Matrix], name: str, options: ReadOptions, notes: list[str], updated: bool) -> Screens:
    """`updated` says whether the symbols were."""
    kinds = {matrix.kind: matrix.file for matrix in matrices if matrix.kind}
    if len(kinds) > 1:
        held = "; ".join(f"{file} has {kind.title}" for kind, file in kinds.items())
        raise ChoiceError(f"The files hold different kinds of score: {held}. Import them apart.", "kind", KINDS)
    genes, names, values = _joined(matrices, notes)
    tissues = {screen: tissue for matrix in matrices for screen, tissue in matrix.tissues.items()}
    screens = Screens(
        values,
        labels(genes, "gene"),
        labels(names, "screen"),
        tuple(tissues.get(screen, "") for screen in names),
        next(iter(kinds)),
        name=name or counted(len(names), "screen"),
        score_threshold=matrices[0].threshold if options.threshold is None else float(options.threshold),
        simulated=any(matrix.simulated for matrix in matrices),
        left_out=tuple(screen for matrix in matrices for screen in matrix.left_out if screen in matrix.screens),
    )
    notes = [*dict.fromkeys(note for matrix in matrices for note in matrix.notes), *notes]
    if matrices[0].orientation == GENES_IN_COLUMNS:
        notes.append("Read screens from rows and genes from columns.")
    if missing := values.size - int(screens.measured.sum()):
        notes.append(f"{counted(missing, 'missing value')}: neither hits nor misses.")
    if renamed := {old: new for matrix in matrices for old, new in matrix.renamed.items()}:
        changes = listing(f"{old} to {new}" for old, new in renamed.items())
        notes.append(f"Updated {counted(len(renamed), 'gene symbol')}: {changes}.")
    aliases = {screen: known for matrix in matrices for screen, known in matrix.aliases.items()}
    screens = replace(screens, origin=Origin({}, options.stated, notes, renamed, aliases, symbols_updated=updated))
    for matrix in matrices:
        if matrix.samples is not None:
            screens = add_samples(screens, matrix.samples)
    return screens


def _joined(matrices: list[Matrix], notes: list[str]) -> tuple[list[str], list[str], Floats]:
    """The union of the files' genes. A gene that a file lacks is missing in its screens."""
    if len(matrices) == 1:
        return matrices[0].genes, matrices[0].screens, matrices[0].values
    names = [name for matrix in matrices for name in matrix.screens]
    if repeats := [name for name, times in Counter(names).items() if times > 1]:
        files = listing(matrix.file for matrix in matrices if repeats[0] in matrix.screens)
        raise InputError(f"Two screens have one name: {listing(repeats)} (in {files}). Rename one of each.")
    genes = pd.Index(list(dict.fromkeys(gene for matrix in matrices for gene in matrix.genes)), dtype=object)
    limits.check_values("This import", len(genes) * len(names))
    values = np.full((len(genes), len(names)), np.nan)
    start = 0
    for matrix in matrices:
        rows = genes.get_indexer(pd.Index(matrix.genes, dtype=object))
        values[rows, start : start + len(matrix.screens)] = matrix.values
        start += len(matrix.screens)
    if any(len(matrix.genes) < len(genes) for matrix in matrices):
        notes.append(
            "The files list different genes; a gene that a file lacks is missing there. If they differ in the age "
            "of their symbols (AARS, AARS1), updating symbols makes those one gene."
        )
    return genes.tolist(), names, values
