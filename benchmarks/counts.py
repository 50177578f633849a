"""From real read counts to Bayes factors, in units of one `pandas.read_csv` of the HAP1 counts."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import Inputs
from benchmarks.measure import Tables, duration, in_turns, resident
from jloe_engine.counts.api import ScoringWarning, score_counts
from jloe_engine.counts.design import guess_design
from jloe_engine.store.workspace import Workspace

HAP1, HT29, LIBRARY = "hap1_tkov3_counts.txt", "ht29_brunello_counts.tsv", "brunello_library.tsv.gz"
SCREENS, REPLICATES = 100, 3
SUBSETS, SUBSET_GENES = 40, 600


def controls_of(counts: Path) -> list[str]:
    columns = pd.read_csv(counts, sep="\t", nrows=0).columns[2:].tolist()
    return [column for column, screen in guess_design(columns).items() if screen is None]


def score(counts: Path, control: str, library: Path | None = None, screens: dict[str, list[str]] | None = None) -> None:
    with warnings.catch_warnings(action="ignore", category=ScoringWarning):
        score_counts(counts, control, library=library, screens=screens)


def _many_samples(folder: Path, path: Path) -> tuple[dict[str, list[str]], int]:
    """Poisson draws from the uveal counts. Returns the screens, and the bytes that the counts take as an array."""
    uveal, random = pd.read_csv(folder / "uveal_corrected_counts.tsv.gz", sep="\t"), np.random.default_rng(0)
    screens = {f"s{screen}": [f"s{screen}_{n}" for n in range(REPLICATES)] for screen in range(SCREENS)}
    names = [name for replicates in screens.values() for name in replicates]
    drawn = pd.DataFrame({name: random.poisson(uveal.iloc[:, 3 + n % 21]) for n, name in enumerate(names)})
    uveal.iloc[:, :3].join(drawn).to_csv(path, sep="\t", index=False)
    return screens, drawn.size * 8


def bayes_factors(inputs: Inputs) -> Tables:
    folder = inputs.shared / "data/counts"
    with tempfile.TemporaryDirectory() as scratch:
        screens, array = _many_samples(folder, many := Path(scratch, "many.tsv"))
        runs = {
            "HAP1: quality and cross-validated Bayes factors": (folder / HAP1, "HAP1_T0"),
            "HT-29: the same, corrected for copy number": (folder / HT29, "Brunello_plasmid", folder / LIBRARY),
            f"90,025 guides by 300 samples ({array / 1e6:.0f} MB as an array)": (many, "plasmid", None, screens),
        }
        rows = []
        for title, arguments in runs.items():
            ours, unit = in_turns(partial(score, *arguments), partial(pd.read_csv, folder / HAP1, sep="\t"), rounds=3)
            memory = f"{resident(score, *arguments)[1] / 1e6:.0f} MB"
            rows.append(
                {"From the file": title, "Time": duration(ours), "Units": f"{ours / unit:.1f}", "The process": memory}
            )
    yield "Read counts", rows
    yield "Focused guide libraries: hits as a share of the same genes' genome-wide hits", focused(folder / HAP1)


def focused(counts: Path) -> list[dict[str, str]]:
    """Random subsets of the HAP1 genes, with few of each reference class."""
    table, random = pd.read_csv(counts, sep="\t"), np.random.default_rng(5)
    whole = score_counts(table, "HAP1_T0").scores["counts"].dropna()
    markers = Workspace().references().species_markers(False, False, "This benchmark")
    classes = [whole.index.intersection(genes) for genes in (markers.essentials, markers.non_essentials)]
    others = whole.drop([*classes[0], *classes[1]])
    pools = (*classes, others.index[others >= 10], others.index[others < 10])
    rows = []
    for references in (30, 50):
        for essential in (60, 300, 540):
            numbers = (references, references, essential - references, SUBSET_GENES - essential - references)
            shares: dict[str, list[float]] = {"bagel2": [], "logistic": []}
            for _ in range(SUBSETS):
                genes = np.concatenate([random.choice(of, n, False) for of, n in zip(pools, numbers, strict=True)])
                for fit, found in shares.items():
                    subset = score_counts(table[table["GENE"].isin(genes)], "HAP1_T0", fit=fit)
                    found.append((subset.values >= 10).sum() / (whole[genes] >= 10).sum())
            spread = {
                fit: f"{np.median(found):.2f} ({min(found):.2f} to {max(found):.2f}), "
                f"{(np.abs(np.subtract(found, 1)) <= 0.1).sum()} of {SUBSETS} within a tenth"
                for fit, found in shares.items()
            }
            rows.append({"References of each class": str(references), "Essential genes": str(essential)} | spread)
    return rows
