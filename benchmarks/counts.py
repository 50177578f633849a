"""From real read counts to Bayes factors, in units of one `pandas.read_csv` of the HAP1 counts."""

from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.inputs import Inputs
from benchmarks.measure import Tables, duration, in_turns, resident
from jloe_engine.counts.pipeline import guess_design, score_counts
from jloe_engine.store.workspace import Workspace

HAP1, HT29, LIBRARY = "hap1_tkov3_counts.txt", "ht29_brunello_counts.tsv", "brunello_library.tsv.gz"


def controls_of(counts: Path) -> list[str]:
    columns = pd.read_csv(counts, sep="\t", nrows=0).columns[2:].tolist()
    return [column for column, screen in guess_design(columns).items() if screen is None]


def score(counts: Path, controls: list[str], library: Path | None) -> None:
    score_counts(counts, Workspace().references(), controls=controls, library=library)


def bayes_factors(inputs: Inputs) -> Tables:
    folder = inputs.shared / "data/counts"
    runs = {
        "HAP1: cross-validated Bayes factors": (HAP1, None, 20),
        "HT-29: copy-number correction, and those Bayes factors": (HT29, folder / LIBRARY, 170),
    }
    rows = []
    for title, (name, library, target) in runs.items():
        arguments = (folder / name, controls_of(folder / name), library)
        ours, unit = in_turns(partial(score, *arguments), partial(pd.read_csv, folder / HAP1, sep="\t"), rounds=5)
        rows.append(
            {
                "From the file": title,
                "Time": duration(ours),
                "Unit": duration(unit),
                "Units": f"{ours / unit:.1f}",
                "Target": str(target),
                "The whole process": f"{resident(score, *arguments)[1] / 1e6:.0f} MB",
            }
        )
    yield "Read counts", rows
