"""`python -m benchmarks.differences` prints the tables of docs/differences.md: two arms, on real read counts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer
from scipy.special import ndtr

from benchmarks.measure import Row, in_turns, markdown
from jloe_engine import Analysis, Screens, Settings, analyse, read_screens
from jloe_engine.counts.api import score_counts
from jloe_engine.counts.differential.api import differential
from jloe_engine.screens import ALL
from jloe_engine.significance import benjamini_hochberg
from jloe_engine.store.workspace import Workspace

SHARED = Path(__file__).parents[2] / "shared"
FDR = 0.05
REPAIR_SETS = [12, 724, 6284, 6298, 6301, 6302, 36297]
KINDS, OTHER = ["Neutral, at 1/4", "Neutral, at 1/2", "Neutral, at 2", "Sick, at 1/4"], "Other genes"
HAP1 = "hap1_tkov3_counts.txt"


@dataclass(frozen=True, eq=False)
class Trial:
    counts: pd.DataFrame  # a guide id, a gene, then the samples
    start: str
    control: list[str]
    treated: list[str]

    @property
    def genes(self) -> pd.Series:
        return self.counts.iloc[:, 1]

    def dropout(self, samples: list[str]) -> pd.Series:
        """Of each guide, against the typical one."""
        reads = self.counts[[self.start, *samples]]
        logs = np.log2(300 * reads / reads.mean() + 10)
        change = logs[samples].mean(axis=1) - logs[self.start]
        return change - change.median()

    def scaled(self, factors: np.ndarray, random: np.random.Generator) -> "Trial":
        """With each guide's treated reads thinned, or added to as Poisson draws."""
        reads, by = self.counts[self.treated].to_numpy(dtype=int), factors[:, None]
        changed = random.binomial(reads, np.minimum(by, 1)) + random.poisson(reads * np.maximum(by - 1, 0))
        return replace(self, counts=self.counts.assign(**dict(zip(self.treated, changed.T, strict=True))))


Method = Callable[[Trial], pd.DataFrame]  # `z` and `fdr` by gene


@cache
def read(shared: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(shared / "data/counts" / name, sep="\t", keep_default_na=False)


def olaparib(shared: Path) -> Trial:
    arms = ([f"HELA_T15{replicate}_{arm}" for replicate in "ABC"] for arm in ("CTRL", "OLA"))
    return Trial(read(shared, "hela_olaparib_counts.tsv.gz"), "HELA_T0", *arms)


def replicates(shared: Path, line: str, first: int = 1, second: int = 2) -> Trial:
    """Two replicates of one screen, posing as arms."""
    name, start, samples = {
        "HeLa": ("hela_olaparib_counts.tsv.gz", "HELA_T0", [f"HELA_T15{r}_CTRL" for r in "ABC"]),
        "HAP1": (HAP1, "HAP1_T0", [f"HAP1_T18{r}" for r in "ABC"]),
        "HT-29": ("ht29_brunello_counts.tsv", "Brunello_plasmid", [f"Brunello_HT29-rep{r}" for r in "123"]),
    }.get(line, ("uveal_corrected_counts.tsv.gz", "plasmid", [f"{line}.{r}" for r in "123"]))
    counts = read(shared, name)
    return Trial(counts[[*counts.columns[:2], start, *samples]], start, [samples[first - 1]], [samples[second - 1]])


def five_pairs(shared: Path) -> list[Trial]:
    return [*(replicates(shared, line) for line in ("HeLa", "HT-29", "HAP1", "OMM1")), replicates(shared, "921", 2, 3)]


def three_pairs(shared: Path) -> list[Trial]:
    return [replicates(shared, line) for line in ("HT-29", "HAP1", "921")]


def unseen_pairs(shared: Path) -> list[Trial]:
    """No choice in the method was made on these."""
    lines = ("Mel285", "MP41", "OMM23", "OMM25")
    return [replicates(shared, line, 2, 3) for line in ("HeLa", "HT-29", "HAP1")] + [
        replicates(shared, line) for line in lines
    ]


def planted(trial: Trial, seed: int) -> tuple[Trial, pd.Series]:
    """With 100 neutral genes each at 1/4, 1/2 and 2 times, and 100 sick ones at 1/4; and those log2 effects."""
    random = np.random.default_rng(seed)
    by_gene = trial.dropout([*trial.control, *trial.treated]).groupby(trial.genes)
    dropout = by_gene.mean()[by_gene.size() < 30]  # larger groups are control guides
    neutral = random.permutation(dropout.index[dropout.abs() < 0.3])[:300]
    sick = random.permutation(dropout.index[dropout.between(-2, -0.8)])[:100]
    effects = pd.concat([pd.Series(np.repeat([-2, -1, 1], 100), neutral), pd.Series(-2, sick)])
    shares = random.beta(4, 1, len(trial.counts)) * (random.random(len(trial.counts)) > 0.1)
    return trial.scaled(2 ** (trial.genes.map(effects).fillna(0).to_numpy() * shares), random), effects


def grown(trial: Trial, longer: float, seed: int) -> Trial:
    """As if the treated arm had grown for longer: sick genes' guides drop further, as a third replicate has them."""
    third = [name for name in trial.counts.columns[2:] if name not in (trial.start, *trial.control, *trial.treated)]
    dropout = trial.dropout(third)
    is_sick = dropout.groupby(trial.genes).transform("mean") < -0.5
    return trial.scaled(np.where(is_sick, 2 ** (longer * dropout.clip(upper=0)), 1), np.random.default_rng(seed))


def repair_genes(shared: Path) -> set[str]:
    sets = pd.read_csv(shared / "mirror/gobp.csv", index_col="ID").loc[REPAIR_SETS, "Genes"]
    return {*";".join(sets).split(";"), "RNASEH2A", "RNASEH2B", "RNASEH2C"}


def ours(trial: Trial) -> pd.DataFrame:
    return differential(trial.counts, control=trial.control, treated=trial.treated, start=trial.start).table


def drugz(trial: Trial) -> pd.DataFrame:
    """The yardstick, paired, as Colic and others describe it. A test holds it to the original's output."""
    reads = trial.counts[[*trial.control, *trial.treated]]
    reads = 1e7 * reads / reads.sum()
    total = 0
    for control, treated in zip(trial.control, trial.treated, strict=True):
        ordered = reads.sort_values(control, ascending=False, kind="stable")
        change = np.log2((ordered[treated] + 5) / (ordered[control] + 5))
        total = total + change / change.rolling(1000, center=True).std().ffill().bfill().cummax()
    by_gene = total.groupby(trial.genes)
    z = by_gene.sum() / np.sqrt(by_gene.size())
    z = (z - z.mean()) / z.std()
    fdr = np.minimum(*(benjamini_hochberg(ndtr(sign * z.to_numpy())) for sign in (1, -1)))
    return pd.DataFrame({"z": z, "fdr": fdr})


def repair_counts(table: pd.DataFrame, repair: set[str]) -> tuple[int, int, int]:
    """Repair genes among the sensitisers, the sensitisers, and repair genes among the first hundred."""
    sensitisers = table.index[(table["fdr"] <= FDR) & (table["z"] < 0)]
    return len(repair & set(sensitisers)), len(sensitisers), len(repair & set(table.nsmallest(100, "z").index))


def called(method: Method, trials: Iterable[Trial]) -> int:
    return sum(int((method(trial)["fdr"] <= FDR).sum()) for trial in trials)


def recovered(method: Method, trials: Iterable[Trial], seeds: Iterable[int]) -> tuple[float, float]:
    """Planted genes found in the right direction, and other calls: sums over the trials, means over the seeds."""
    found, calls, seeds = 0, 0, list(seeds)
    for trial in trials:
        for seed in seeds:
            changed, effects = planted(trial, seed)
            z = method(changed).query("fdr <= @FDR")["z"]
            found, calls = found + int((z * effects.reindex(z.index) > 0).sum()), calls + len(z)
    return found / len(seeds), (calls - found) / len(seeds)


def checks(shared: Path, method: Method, seeds: range) -> Iterator[tuple[str, str]]:
    among, sensitisers, first = repair_counts(method(olaparib(shared)), repair_genes(shared))
    yield "Olaparib, 3 against 3: repair genes, of all sensitisers", f"{among} of {sensitisers}"
    yield "Olaparib: repair genes in the top 100", str(first)
    yield "Five pairs of replicates posing as arms: genes called", str(called(method, five_pairs(shared)))
    yield "Seven unseen pairs: genes called", str(called(method, unseen_pairs(shared)))
    for title, trials in {"three pairs": three_pairs(shared), "the unseen pairs": unseen_pairs(shared)}.items():
        found, others = recovered(method, trials, seeds)
        yield f"Planted in {title}: found, of {400 * len(trials):,}", f"{found:.0f}"
        yield f"Planted in {title}: other genes called", f"{others:.0f}"
    longer = (grown(trial, 0.6, seeds[0]) for trial in unseen_pairs(shared))
    yield "The unseen pairs, one arm grown 60% longer: genes called", str(called(method, longer))


def triaged(shared: Path, trial: Trial, caller: str) -> list[str]:
    """The candidates, once each arm has been scored. The calibrated caller has the pan-cancer panel."""
    lists = {"essentials": shared / "mirror/CEGv2.txt", "non_essentials": shared / "mirror/NEGv1.txt"}
    arms = {"wild type": trial.control, "knockout": trial.treated}
    screens = score_counts(trial.counts, trial.start, screens=arms, keep_doubtful=True, **lists)
    references = Workspace().references(**{key.replace("_", "-"): file for key, file in lists.items()})
    analysis = Analysis(screens, ALL, Settings(caller=caller), references, panel=partial(pancancer, shared))
    return analysis.pair(["wild type"], ["knockout"]).candidates


@cache
def pancancer(shared: Path) -> Screens:
    return read_screens(shared / "data/screens/pancancer_binary.tsv.gz")


def planted_by_kind(find: Callable[[Trial], Iterable[str]], trials: Iterable[Trial], seed: int) -> pd.Series:
    """How many of each kind of planted gene are taken for sensitisers, and how many other genes."""
    kinds = []
    for trial in trials:
        changed, effects = planted(trial, seed)
        kind_of = pd.Series(np.repeat(KINDS, 100)[: len(effects)], effects.index)
        kinds += kind_of.reindex(list(find(changed))).fillna(OTHER).replace(KINDS[2], OTHER).tolist()
    return pd.Series(kinds).value_counts().reindex([*KINDS[:2], KINDS[3], OTHER], fill_value=0)


def false_pairs(shared: Path) -> dict[str, int]:
    """Two replicates of one uveal line pose as wild type and knockout, so every difference is false."""
    screens = read_screens(shared / "data/screens/uveal_replicates_bf.tsv.gz")
    analysis, totals = analyse(screens), {"pairs": 0, "by threshold": 0, "candidates": 0}
    for line in dict.fromkeys(name[:-2] for name in screens.names):
        for wild_type, knockout in permutations([f"{line}.{n}" for n in (1, 2, 3)], 2):
            counts = analysis.pair([wild_type], [knockout]).counts
            totals["pairs"] += 1
            totals["by threshold"] += sum(counts.values()) - counts["shared"]
            totals["candidates"] += counts["knockout-specific candidate"]
    return totals


def triage(shared: Path, seed: int) -> pd.DataFrame:
    ways: dict[str, Callable[[Trial], Iterable[str]]] = {
        "Triage, JLOE": partial(triaged, shared, caller="jloe"),
        "Triage, calibrated": partial(triaged, shared, caller="calibrated"),
        "Two arms": lambda trial: ours(trial).query("direction == 'sensitiser'").index,
    }
    return pd.DataFrame({way: planted_by_kind(find, three_pairs(shared), seed) for way, find in ways.items()})


def main(
    shared: Annotated[Path, typer.Option(help="The folder of real screens.")] = SHARED,
    first_seed: Annotated[int, typer.Option(help="Effects are planted with five seeds from this one.")] = 11,
) -> None:
    seeds = range(first_seed, first_seed + 5)
    theirs, own = (dict(checks(shared, method, seeds)) for method in (drugz, ours))
    rows: list[Row] = [{"Check, at 5% FDR": title, "DrugZ": theirs[title], "Ours": own[title]} for title in own]
    typer.echo(markdown(rows))
    test, unit = in_turns(
        partial(ours, olaparib(shared)), partial(pd.read_csv, shared / "data/counts" / HAP1, sep="\t")
    )
    typer.echo(f"\nOlaparib, from a DataFrame: {test / unit:.1f} times one pandas.read_csv of the HAP1 counts.")
    typer.echo(f"\nTaken for sensitisers, of 300 of each kind:\n{triage(shared, first_seed)}")
    typer.echo(f"\nUveal replicates posing as pairs: {false_pairs(shared)}")


if __name__ == "__main__":
    typer.run(main)
