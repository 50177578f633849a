"""Are genes that only some screens find real? Their expression, and their scores where they were missed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats, Ints, blocks, count, ratio, row_means
from jloe_engine.errors import AnalysisError
from jloe_engine.expression import Expression
from jloe_engine.kinds import BINARY
from jloe_engine.method.hits import Hits
from jloe_engine.method.rescue import Rescue
from jloe_engine.method.sampling import hypergeometric, seeded_draws
from jloe_engine.method.saturation import Saturation
from jloe_engine.screens import Screens

# Each draw holds thousands of genes, so a few give a steady violin.
VIOLIN_DRAWS = 16


def require_expression(screens: Screens) -> Expression:
    if screens.expression is None:
        raise AnalysisError(
            "This needs gene expression. Add an expression matrix to the dataset on the Data page "
            "(--expression in a terminal)."
        )
    return screens.expression


def _bin_means(saturation: Saturation, weights: Floats, by_gene: Floats) -> Floats:
    classes, known = saturation.hits.histogram, ~np.isnan(by_gene)
    totals = np.bincount(classes.class_of[known], by_gene[known], len(classes.genes))
    return ratio(weights @ totals, weights @ np.bincount(classes.class_of[known], minlength=len(classes.genes)))


def expression_by_bin(saturation: Saturation) -> pd.DataFrame:
    """Each bin's exact mean expression, in the screens where its genes are hits."""
    hits, expression = saturation.hits, require_expression(saturation.hits.screens)
    parts = (hits.rows[part] for part in blocks(len(hits.rows), len(hits.screens.names)))
    levels = np.concatenate([row_means(expression.at(rows), hits.mask[rows]) for rows in parts])
    weights = {"initial": saturation.initial_weights, "subsequent": saturation.subsequent_weights}
    means = {f"{name}_expression": _bin_means(saturation, part, levels) for name, part in weights.items()}
    return pd.DataFrame(means, index=pd.Index(saturation.bins, name="bin"))


@dataclass(frozen=True, eq=False)
class DrawnCalls:
    """One entry for each gene with a call in each seeded draw."""

    calls: Ints
    missed_score: Floats  # the gene's mean score in the draw's other screens
    size: int
    draws: int

    @property
    def by_bin(self) -> dict[int, Floats]:
        return {number: self.missed_score[self.calls == number] for number in range(1, self.size)}

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            [len(scores) / self.draws, *(np.percentile(scores, [5, 25, 50, 75, 95]) if len(scores) else [np.nan] * 5)]
            for scores in self.by_bin.values()
        ]
        columns = ["genes", "percentile_5", "lower_quartile", "median", "upper_quartile", "percentile_95"]
        return pd.DataFrame(rows, index=pd.RangeIndex(1, self.size, name="bin"), columns=columns)


def drawn_calls(hits: Hits, rescue: Rescue | None = None, draws: int = VIOLIN_DRAWS) -> DrawnCalls:
    """Calls in seeded draws, as plain hits or under `rescue`'s priors. Genes with a gap in a draw sit it out."""
    screens, size = hits.screens, hits.panel_size
    drawn = seeded_draws(screens.names, size)[: 1 if size == len(screens.names) else draws]
    by_rank = rescue is not None and rescue.settings.rule == "notebook"
    calls, missed = [], []
    for draw in drawn:
        if by_rank:
            scores = screens.values[:, draw]
        else:
            with_hit = hits.rows[np.flatnonzero(np.unpackbits(np.bitwise_or.reduce(hits.bits[draw])))]
            scores = screens.values[with_hit[:, None], draw]
        if rescue:
            scores = -np.sort(-scores, axis=1)
            called = scores >= rescue.priors.cutoffs[:size]
            called = called if by_rank else np.logical_and.accumulate(called, axis=1)
        else:
            called = screens.kind.is_hit(scores, hits.threshold)
        number, total = count(called, axis=1), np.einsum("ij,ij->i", scores, ~called)
        kept = (number > 0) & ~np.isnan(total)
        calls.append(number[kept])
        missed.append(ratio(total, size - number)[kept])
    return DrawnCalls(np.concatenate(calls), np.concatenate(missed), size, len(drawn))


def stages(hits: Hits, rescue: Rescue | None) -> dict[str, DrawnCalls]:
    """The same seeded draws before JLOE and, where there is one, after."""
    if hits.screens.kind is BINARY:
        raise AnalysisError("Binary calls don't say how near a miss was. This needs the screens' scores.")
    if hits.panel_size < 2:
        raise AnalysisError("A gene can be found in one screen and missed in another only in draws of two or more.")
    return {"hits": drawn_calls(hits)} | ({"after JLOE": drawn_calls(hits, rescue)} if rescue else {})


def near_miss_table(drawn: Mapping[str, DrawnCalls]) -> pd.DataFrame:
    return pd.concat({stage: calls.table for stage, calls in drawn.items()}, names=["stage"])


def frequency_before_and_after(rescue: Rescue) -> pd.DataFrame:
    """Genes by their number of calls in a draw. Exact, but for the notebook's rule, which takes seeded draws."""
    size, classes = rescue.hits.panel_size, rescue.hits.histogram
    bins = np.arange(1, size + 1)
    if rescue.settings.rule == "notebook":
        drawn = drawn_calls(rescue.hits, rescue)
        after = np.bincount(drawn.calls, minlength=size + 1)[1:] / drawn.draws
    else:
        after = rescue.genes_by_calls
    before = hypergeometric(bins[:, None], classes.hits, classes.measured, size) @ classes.genes
    return pd.DataFrame({"hits": before, "after_jloe": after}, index=pd.Index(bins, name="bin"))
