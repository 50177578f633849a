"""One gene: why it was called in some screens and not in others."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from jloe_engine.arrays import Ints
from jloe_engine.errors import AnalysisError, counted, listing
from jloe_engine.method.against import Against
from jloe_engine.method.hits import Hits
from jloe_engine.method.positions import depth_above
from jloe_engine.method.rescue import CALL_TOLERANCE, VERDICTS, Rescue, plain_verdicts
from jloe_engine.method.runs import reaching
from jloe_engine.screens import Screens, labels
from jloe_engine.studies.call_tables import call_table, score_column


def find_gene(screens: Screens, symbol: str) -> Ints:
    """The gene's row, as an array of one."""
    row = screens.locate([symbol])
    if row[0] < 0:
        alike = get_close_matches(symbol.upper(), search_genes(screens, symbol[:2], most=2000), n=3)
        hint = f" Did you mean {listing(alike)}?" if alike else ""
        raise AnalysisError(f"{screens.name} has no gene called '{symbol}'.{hint}")
    return row


def search_genes(screens: Screens, text: str, most: int = 30) -> list[str]:
    """Genes whose symbol holds `text`, those that start with it first."""
    wanted = text.strip().upper()
    matches = [gene for gene in screens.genes.tolist() if wanted in gene.upper()]
    return sorted(matches, key=lambda gene: (not gene.upper().startswith(wanted), len(gene), gene))[:most]


@dataclass(frozen=True, eq=False)
class GeneStory:
    rescue: Rescue  # of this gene alone

    @cached_property
    def table(self) -> pd.DataFrame:
        """Screens by falling score. `cutoff` is the lowest score that would be called in that place."""
        rescue, settings = self.rescue, self.rescue.settings
        table = call_table(rescue).set_index("screen").sort_values(score_column(rescue), ascending=False)
        measured = int(rescue.screens.measured[0])
        reach = reaching(rescue.screens.values, rescue.priors.cutoffs)
        depth = depth_above(np.arange(measured), reach, np.full(measured, measured - 1), settings)
        assured = (depth >= settings.min_call - CALL_TOLERANCE).sum(axis=0) - 1
        cutoffs = np.r_[rescue.priors.cutoffs[assured], np.full(len(table) - measured, np.nan)]
        table.insert(2, "cutoff", cutoffs)
        table["reason"] = [self._reason(*row) for row in table.iloc[:, :3].assign(f=table["call_frequency"]).to_numpy()]
        return table.drop(columns="supporting_screens")

    def _reason(self, verdict: str, score: float, cutoff: float, frequency: float) -> str:
        settings = self.rescue.settings
        if verdict == "unmeasured":
            return "This screen has no score for the gene."
        if verdict == "hit":
            return f"It reaches {settings.threshold:g} without help."
        if verdict == "rescued":
            return f"Screens above it lower the cutoff to {cutoff:.1f}."
        if score < self.rescue.priors.cutoffs[-1]:
            return f"No support can lower the cutoff past {self.rescue.priors.cutoffs[-1]:.1f}."
        if not len(self.rescue.hits.rows):
            return "No screen has a hit to lend it support."
        share = np.floor(frequency * 1000) / 1000
        return f"It is called in {share:.1%} of panels, and needs {settings.min_call:.0%}."

    @property
    def summary(self) -> str:
        gene, measured = self.rescue.screens.genes[0], int(self.rescue.screens.measured[0])
        hits, rescues = int(self.rescue.hits.per_gene[0]), int(self.rescue.rescues_per_gene[0])
        if not measured:
            return f"{gene} was not measured in any of these screens."
        if hits == measured:
            return f"{gene} is a hit in every screen that measured it ({measured}), so it needs no rescue."
        if not hits and not rescues:
            return f"{gene} is a hit in none of {counted(measured, 'screen')}, so there is no evidence to share."
        opening = f"{gene} is a hit in {hits} of {counted(measured, 'screen')}."
        if not rescues:
            return f"{opening} That support is too little for its scores in the others, so none is rescued."
        left = measured - hits - rescues
        rest = f" In the other {left} its score is too low even so." if left else ""
        return f"{opening} The screens ranked above lower the cutoff enough to rescue it in {rescues} more.{rest}"


def story_of(rescue: Rescue, row: Ints) -> GeneStory:
    """From one gene's scores and the priors, without the work of all the other genes."""
    return GeneStory(Rescue(Hits(rescue.screens.only(row), rescue.settings), rescue.priors))


def story_against(result: Against, row: Ints, screen: str) -> GeneStory:
    """Calling a screen against a reference is JLOE on the reference plus that screen, with the reference's priors."""
    own, panel = result.screens.only(row).select([screen]), result.reference.screens
    theirs = panel.values[result.reference_rows[row]] + np.where(result.in_reference[row], 0, np.nan)
    names = labels([screen, *(name + " (reference)" * (name == screen) for name in panel.names)], "screen")
    joined = replace(own, values=np.hstack([own.values, theirs]), names=names, tissues=("",) * len(names))
    return GeneStory(Rescue(Hits(joined, result.settings), result.priors))


def plain_story(hits: Hits, row: Ints) -> tuple[str, pd.DataFrame]:
    """A sentence and a table for scores that allow no JLOE."""
    screens = hits.screens
    verdicts = np.array(VERDICTS, dtype=object)[plain_verdicts(hits, row)[0]]
    table = pd.DataFrame({"verdict": verdicts, screens.kind.unit: screens.values[row[0]]}, index=screens.names)
    summary = (
        f"{screens.genes[row[0]]} is a hit in {hits.per_gene[row[0]]} of {counted(screens.measured[row[0]], 'screen')}."
    )
    return summary, table.sort_values(screens.kind.unit, ascending=False, kind="stable")
