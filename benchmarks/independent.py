"""The calibrated caller and JLOE, judged by guides that neither saw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from jloe_engine import Screens, call, read_screens, rescue, rescue_against, score_counts
from jloe_engine.files.lists import read_gene_list

ESSENTIAL, DISPENSABLE = 0.6, 0.15  # the dropouts that make the truth
SEEDS = range(1, 6)
LIBRARIES = {
    "Brunello": "ht29_brunello_counts.tsv",
    "MiniLibCas9": "ht29_minilib_counts.tsv.gz",
    "Whitehead": "ht29_whitehead_counts.tsv.gz",
}
READS_A_GUIDE = (20, 5)
GUIDES_A_GENE, CALLING_ON = 5, (2, 3)
JUDGED_LINES = ("Mel202", "Mel270", "MP41", "OMM1", "OMM23", "OMM25")  # the other four have too noisy a truth
# The weights of the guides' evidence were chosen on these, with the seeds 100 and 101.
TUNED_ON = ("Brunello", "Mel202", "MP41", "OMM23")
WAYS = ("with guides", "scores alone")


def broad_panel(pancancer: Screens) -> Screens:
    """The Broad's screens, which used none of the guide libraries judged here, less the uveal line Mel-202."""
    return pancancer.select(name for name in pancancer.names if name.startswith("ACH-") and name != "ACH-001554")


@dataclass(frozen=True)
class Case:
    check: str
    source: str  # the guide library, or the line
    screen: Screens
    by_jloe: pd.Series
    truth: pd.Series


@dataclass(frozen=True)
class Checks:
    shared: Path
    panel: Screens
    uveal: Screens  # JLOE's reference: the only real panel of Bayes factors at hand

    @classmethod
    def open(cls, shared: Path) -> "Checks":
        pancancer, uveal = (
            read_screens(shared / "data/screens" / name) for name in ("pancancer_binary.tsv.gz", "uveal_bf.tsv")
        )
        return cls(shared, broad_panel(pancancer), uveal)

    def _counts(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.shared / "data/counts" / name, sep="\t")

    @cached_property
    def _references(self) -> list[list[str]]:
        return [list(read_gene_list(self.shared / "mirror" / name)) for name in ("NEGv1.txt", "CEGv2.txt")]

    def _dropouts(self, screens: Screens) -> pd.DataFrame:
        zero, one = (screens.scores.reindex(genes).median() for genes in self._references)
        return (screens.scores - zero) / (one - zero)

    def other_libraries(self, seed: int) -> Iterator[Case]:
        """HT-29 with one guide library, at four depths. The truth is the mean of the other two."""
        random, scored = np.random.default_rng(seed), {}
        for library, file in LIBRARIES.items():
            table = self._counts(file)
            plasmid, first, *others = table.columns[2:]
            thinned = {
                f"{reads} reads": random.binomial(table[first], reads / table[first].mean()) for reads in READS_A_GUIDE
            }
            table = table.assign(alone=table[first], **thinned)
            depths = {"all replicates": [first, *others], "one replicate": ["alone"]} | {
                name: [name] for name in thinned
            }
            scored[library] = _scored(table, plasmid, depths)
        truths = pd.DataFrame(
            {library: self._dropouts(screens)["all replicates"] for library, screens in scored.items()}
        )
        for library, screens in scored.items():
            by_jloe, truth = rescue_against(screens, self.uveal).called, truths.drop(columns=library).mean(axis=1)
            for depth in screens.names:
                yield Case("Other libraries", library, screens.select([depth]), by_jloe[depth], truth)

    def held_out_guides(self, seed: int) -> Iterator[Case]:
        """Five guides of each gene in the uveal lines: some are called on, and the rest are the truth."""
        table = self._counts("uveal_corrected_counts.tsv.gz").sample(frac=1, random_state=seed)
        table = table[table.groupby("gene")["gene"].transform("size") >= GUIDES_A_GENE]
        place = table.groupby("gene").cumcount()
        lines = {name[:-2]: [f"{name[:-2]}.{number}" for number in (1, 2, 3)] for name in table.columns[3:]}
        for guides in CALLING_ON:
            screens = _scored(table[place < guides], "plasmid", lines)
            held_out = table[(place >= guides) & (place < GUIDES_A_GENE)]
            truths = self._dropouts(_scored(held_out, "plasmid", {line: lines[line] for line in JUDGED_LINES}))
            by_jloe = rescue(screens).called
            for line in JUDGED_LINES:
                yield Case(
                    f"Held-out guides, calling on {guides}", line, screens.select([line]), by_jloe[line], truths[line]
                )

    def judged(self, cases: Iterable[Case], ways: Iterable[str] = WAYS) -> pd.DataFrame:
        """A row for each screen and way of calling. Every number is a count, so that rows can be summed."""
        return pd.DataFrame([self._judged(case, way) for case in cases for way in ways])

    def _judged(self, case: Case, way: str) -> dict[str, object]:
        screen = case.screen if way == "with guides" else replace(case.screen, guides=None)
        calls, name = call(screen, panel=self.panel, max_fdr=0.05), screen.names[0]
        truth = case.truth.reindex(screen.genes).to_numpy()
        known = ~np.isnan(truth + screen.values[:, 0])
        truth, fit = truth[known], calls.fit(name)
        essential, dispensable, false_half = truth >= ESSENTIAL, truth <= DISPENSABLE, truth <= 0
        probability, by_jloe = fit.probability[known], case.by_jloe.to_numpy()[known]
        called, new = calls.is_called[known, 0], calls.appraisal.is_new[known, 0]
        # Just above this, no more dispensable genes are called than by JLOE.
        allowed = -(by_jloe & dispensable).sum() - 1
        scores = screen.values[known, 0]
        return {
            "check": case.check,
            "way": way,
            "source": case.source,
            "screen": name,
            "JLOE": (essential & ~by_jloe).sum(),
            "threshold": (essential & (scores <= np.sort(scores[dispensable])[allowed])).sum(),
            "matched": (essential & (probability <= np.sort(probability[dispensable])[allowed])).sum(),
            "at 5%": (essential & ~called).sum(),
            "calls": called.sum(),
            "false": 2 * (called & false_half).sum(),  # a dispensable gene's truth is as often above 0 as below
            "new": new.sum(),
            "new, false": 2 * (new & false_half).sum(),
            "new, stated": (1 - probability[new]).sum(),
            "new, cautious": (1 - fit.cautious_probability[known][new]).sum(),
        }


def _scored(table: pd.DataFrame, control: str, screens: dict[str, list[str]]) -> Screens:
    used = ["sgRNA", "gene", control, *(sample for samples in screens.values() for sample in samples)]
    return score_counts(table[used], control, screens=screens, resample=False, keep_doubtful=True)


def misses(judged: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """JLOE's missed essentials, and the others' as multiples of those."""
    totals = judged.groupby(by, sort=False).sum(numeric_only=True)
    ratios = totals[["threshold", "matched", "at 5%"]].div(totals["JLOE"], axis=0)
    worst = (judged["false"] / judged["calls"]).groupby([judged[name] for name in by], sort=False).max()
    shares = {"false share": totals["false"] / totals["calls"], "in the worst screen": worst}
    return pd.concat([totals["JLOE"], ratios, pd.DataFrame(shares)], axis=1)


def new_hits(judged: pd.DataFrame) -> pd.DataFrame:
    totals = judged.groupby(["check", "way"], sort=False).sum(numeric_only=True)
    shares = totals[["new, stated", "new, cautious", "new, false"]].div(totals["new"], axis=0)
    return pd.concat([totals["new"], shares], axis=1)
