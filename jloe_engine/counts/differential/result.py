"""What differs between two arms."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, islice

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, row_means
from jloe_engine.callers.calibrated.panel import COMMON
from jloe_engine.counts.differential.scores import score, score_by_rank
from jloe_engine.counts.differential.two_arms import Arm, TwoArms
from jloe_engine.errors import AnalysisError
from jloe_engine.kinds import FOLD_CHANGE
from jloe_engine.matching import match_genes
from jloe_engine.method.hits import Hits
from jloe_engine.plottable import Chart, Plottable
from jloe_engine.screens import Origin, Screens, labels
from jloe_engine.significance import benjamini_hochberg
from jloe_engine.words import counted, exact_percent, with_caveat

SENSITISER, RESISTANCE = "sensitiser", "resistance"
MOST_PAIRS = 3  # of replicates, in each arm


@dataclass(frozen=True, eq=False)
class Contrast:
    """The test's numbers, which no FDR or panel changes."""

    arms: TwoArms
    simulated: bool = False
    origin: Origin = field(default_factory=Origin)  # of the dataset, which knows its genes' former symbols

    @cached_property
    def table(self) -> pd.DataFrame:
        """In the order of the experiment's genes."""
        from scipy.special import ndtr  # slow to import, and few pages need it

        arms, levels = self.arms, self.arms.levels
        scores, tested = (score_by_rank if arms.surviving else score)(levels), slice(len(arms.genes))
        z = scores.z[tested]
        for arm, is_kept in arms.surviving.items():
            # Where most guides are gone, a gene's absence says nothing.
            z = np.where((levels.gene_sums(is_kept)[tested] > 1) & ((z > 0) == (arm is arms.treated)), z, 0)
        down, up = ndtr(z), ndtr(-z)
        columns = {
            "effect": scores.effect[tested],
            "z": z,
            "p": np.minimum(down, up),
            "fdr": np.where(z < 0, benjamini_hochberg(down), benjamini_hochberg(up)),
            "guides": levels.guides[tested],
            "guides_agreeing": scores.agreeing[tested],
        }
        for role, dropout in zip(("control", "treated"), levels.dropouts, strict=True):
            columns[f"{role}_{self.measure}"] = levels.gene_means(dropout)[tested]
        return pd.DataFrame(columns, index=arms.genes)

    @property
    def measure(self) -> str:
        """What an arm's level is: against the starting sample, or without one against the typical guide."""
        return "dropout" if self.arms.start else "abundance"

    @cached_property
    def effects(self) -> Screens:
        """As a dataset of one screen, which gene sets and panels can be matched to."""
        name = f"{self.arms.treated.name} against {self.arms.control.name}"
        values, names = self.table[["effect"]].to_numpy(), labels([name], "screen")
        return Screens(
            values, self.arms.genes, names, ("",), FOLD_CHANGE, name, simulated=self.simulated, origin=self.origin
        )

    @cached_property
    def within_arms(self) -> list[tuple[str, str, str, float, Floats]]:
        """Two replicates posing as arms: their arm, their names, their correlation and their genes' FDRs."""
        pairs = []
        for arm in (self.arms.control, self.arms.treated):
            start = arm.start or tuple(self.arms.start)
            for first, second in islice(combinations(arm.samples, 2), MOST_PAIRS):
                posing = replace(self.arms, control=Arm(first, (first,), start), treated=Arm(second, (second,), start))
                table = Contrast(posing).table
                correlation = table[f"control_{self.measure}"].corr(table[f"treated_{self.measure}"])
                pairs.append((arm.name, first, second, float(correlation), table["fdr"].to_numpy()))
        return pairs


@dataclass(frozen=True, eq=False, repr=False)
class Difference(Plottable):
    contrast: Contrast
    max_fdr: float
    panel: Hits | None = None

    @property
    def arms(self) -> TwoArms:
        return self.contrast.arms

    @property
    def title(self) -> str:
        return self.contrast.effects.name

    @property
    def caveat(self) -> str:
        return self.contrast.effects.caveat

    @property
    def fdr_text(self) -> str:
        return f"{exact_percent(self.max_fdr)} FDR"

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each gene, from the strongest sensitiser to the strongest resistance."""
        table = self.contrast.table.copy()
        direction = np.where(table["z"] < 0, SENSITISER, RESISTANCE)
        table.insert(4, "direction", np.where(table["fdr"] <= self.max_fdr, direction, ""))
        if self.panel is not None:
            rows = match_genes(self.contrast.effects, self.panel.screens)
            frequency = np.where(rows >= 0, self.panel.frequency[rows], np.nan)
            table["panel_frequency"] = frequency
            table["common_essential"] = np.select([frequency >= COMMON, frequency >= 0], ["yes", "no"], "")
        return table.sort_values("z", kind="stable")

    @cached_property
    def hits(self) -> pd.DataFrame:
        """The genes that pass the FDR in either direction, strongest first."""
        return self.strongest[self.strongest["direction"] != ""]

    @cached_property
    def strongest(self) -> pd.DataFrame:
        """Every gene: the hits and then the others, each strongest first in either direction."""
        return self.table.iloc[np.lexsort((-self.table["z"].abs(), self.table["direction"] == ""))]

    @property
    def sensitisers(self) -> list[str]:
        """Genes whose guides drop further in the treated arm, strongest first."""
        return self.hits.index[self.hits["direction"] == SENSITISER].tolist()

    @property
    def resistance(self) -> list[str]:
        """Genes whose guides fare better in the treated arm, strongest first."""
        return self.hits.index[self.hits["direction"] == RESISTANCE].tolist()

    @property
    def within_arms(self) -> pd.DataFrame:
        """What two replicates of one arm yield when they pose as the arms: the noise to expect."""
        rows = [(*pair, int((fdr <= self.max_fdr).sum())) for *pair, fdr in self.contrast.within_arms]
        columns = ["arm", "as_control", "as_treated", "correlation", "genes_called"]
        return pd.DataFrame(rows, columns=columns).set_index("arm")

    @property
    def noise_sentence(self) -> str:
        """`within_arms` in words; empty without replicates."""
        called = self.within_arms["genes_called"]
        if called.empty:
            return ""
        most = counted(int(called.max()), "gene")
        amount = most if called.min() == called.max() else f"{called.min():,} to {most}"
        return f"Two replicates of one arm, posing as the arms, give {amount}."

    def gene_named(self, symbol: str) -> str:
        """As the counts spell it."""
        (row,) = self.contrast.effects.locate([symbol])
        if row < 0:
            raise AnalysisError(f"No guide of {symbol} has reads in {self.title}.")
        return str(self.arms.genes[row])

    def guides_of(self, gene: str) -> pd.DataFrame:
        """A gene's guides, with their reads in each sample once the samples have one depth."""
        arms = self.arms
        row = arms.genes.get_loc(self.gene_named(gene))
        rows = arms.rows[arms.levels.gene_of == row]
        return pd.DataFrame(arms.reads[rows], index=arms.guides.ids[rows], columns=arms.samples)

    def by_replicate(self, genes: pd.Index) -> pd.DataFrame:
        """For each sample of the arms, these genes' mean log2 reads against the control arm's mean."""
        arms, levels = self.arms, self.arms.levels
        rows = arms.genes.get_indexer(genes)
        chosen: Bools = np.isin(levels.gene_of, rows)
        logs = np.hstack([levels.control[chosen], levels.treated[chosen]])
        changes = pd.DataFrame(logs - row_means(levels.control[chosen])[:, None])
        means = changes.groupby(levels.gene_of[chosen]).mean().loc[rows]
        return means.set_axis(genes).set_axis([*arms.control.samples, *arms.treated.samples], axis=1)

    @property
    def answer(self) -> str:
        treated, control = self.arms.treated.name, self.arms.control.name
        if self.hits.empty:
            return f"No gene differs between {treated} and {control} at {self.fdr_text}."
        found = (
            counted(len(genes), noun) if genes else f"no {noun}"
            for genes, noun in ((self.sensitisers, "sensitiser"), (self.resistance, "resistance gene"))
        )
        return f"At {self.fdr_text}, {treated} against {control} gives {' and '.join(found)}."

    @property
    def cautions(self) -> list[str]:
        """What this experiment can't tell apart."""
        cautions = [
            f"Most guides have no reads left in {arm.name}, so only genes that fare better there can be found."
            for arm in self.arms.surviving
        ]
        if not self.arms.has_replicates:
            cautions.append("With one replicate an arm, a batch difference can't be told from an interaction.")
        if self.arms.surviving:
            return cautions
        if self.arms.on_controls:
            cautions.append("Against control guides, an arm that grew for longer makes essential genes differ.")
        elif not self.arms.start:
            cautions.append(
                "Without a starting sample, a difference in growth between the arms is only roughly allowed for."
            )
        return cautions

    @property
    def notes(self) -> list[str]:
        return [*self.arms.guides.notes, *self.arms.notes]

    @property
    def headline(self) -> str:
        return " ".join([with_caveat(self.answer.removesuffix("."), self.caveat), *self.cautions])

    def chart(self) -> Chart:
        from jloe_engine.plots.differences import volcano

        return Chart(volcano(self), self.title, self.caveat)
