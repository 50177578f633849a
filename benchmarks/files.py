"""Importing a file, and reopening it from the library."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import Inputs
from benchmarks.measure import Row, Tables, duration, in_turns, resident, times
from jloe_engine import read_screens
from jloe_engine.store.workspace import Workspace

DEPMAP_SHAPE = (1100, 18_000)


def import_file(path: Path) -> None:
    """Reading, checking and saving: all that an import does."""
    Workspace().save(replace(read_screens(path), name=path.stem), replace=True)


def _depmap_shaped(inputs: Inputs) -> Path:
    """Simulated gene effects as DepMap writes them: lines in rows, every digit, and some gaps."""
    random, (lines, genes) = np.random.default_rng(inputs.seed), DEPMAP_SHAPE
    effects = random.normal(-1.0 * (random.random(genes) < 0.1), 0.2, DEPMAP_SHAPE)
    effects[random.random(DEPMAP_SHAPE) < 0.01] = np.nan
    path = inputs.folder / "simulated_gene_effect.csv"
    with path.open("w") as file:
        file.write(",".join(["ModelID", *(f"SIM{gene} ({gene + 1})" for gene in range(genes))]) + "\n")
        for line, row in zip(range(lines), effects.tolist(), strict=True):
            file.write(f"ACH-{line:06d},{','.join(map(repr, row)).replace('nan', '')}\n")
    return path


def _row(title: str, path: Path) -> Row:
    parse = partial(pd.read_csv, path, sep="," if path.suffix == ".csv" else "\t", index_col=0)
    ours, theirs, reopening = in_turns(partial(import_file, path), parse, lambda: Workspace().open(path.stem))
    before, peak = resident(import_file, path)
    return {
        "File": title,
        "Import": duration(ours),
        "`pandas.read_csv`": duration(theirs),
        "Ratio": times(ours / theirs),
        "Peak memory, in arrays": times((peak - before) / Workspace().open(path.stem).values.nbytes),
        "Reopening": f"{duration(reopening)}, {times(theirs / reopening)} faster",
    }


def imports(inputs: Inputs) -> Tables:
    files = {
        "Real, 18,006 by 10": inputs.uveal_file,
        "Real, 16,827 by 786, 0 or 1, gzipped": inputs.uveal_file.with_name("pancancer_binary.tsv.gz"),
        "Simulated, 18,111 by 659": inputs.paper_sized_file,
        "Simulated, DepMap-shaped, 1,100 by 18,000": _depmap_shaped(inputs),
    }
    yield "Import", [_row(title, path) for title, path in files.items()]
