"""JLOE's results as tables to read: by gene, or by gene and screen."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, count, ratio, row_means
from jloe_engine.kinds import DERIVED
from jloe_engine.method.against import Against
from jloe_engine.method.priors import probability
from jloe_engine.method.rescue import VERDICTS, Calls, Rescue

NEGATIVE = "negative score"
UNEXPRESSED = "not expressed"
NOT_IN_REFERENCE = "not in reference"


def score_column(result: Calls) -> str:
    return "derived_score" if result.screens.kind is DERIVED else "bf"


def _cautions(flags: dict[str, Bools]) -> np.ndarray:
    words = [
        ", ".join(word for place, word in enumerate(flags) if code >> place & 1) for code in range(1 << len(flags))
    ]
    codes = sum(flag.astype(np.intp) << place for place, flag in enumerate(flags.values()))
    return np.asarray(np.array(words, dtype=object)[codes])


def call_table(result: Calls, cells: Bools | None = None) -> pd.DataFrame:
    """A row for each chosen gene and screen (by default every one), screen by screen and by falling score."""
    screens = result.screens
    columns, rows = np.nonzero((np.ones(screens.values.shape, dtype=bool) if cells is None else cells).T)
    order = np.lexsort((-screens.values[rows, columns], columns))
    cell = rows, columns = rows[order], columns[order]
    scores, odds, rescued = screens.values[cell], result.odds[cell], result.rescued[cell]
    table = {
        "screen": screens.names[columns],
        "verdict": np.array(VERDICTS, dtype=object)[result.verdicts(cell)],
        score_column(result): scores,
        "prior": odds - scores,
        "log_odds": odds,
        "probability": probability(odds),
        "call_frequency": result.frequency[cell],
    }
    if screens.kind is DERIVED or (isinstance(result, Against) and result.reference.screens.kind is DERIVED):
        del table["probability"]
    flags = {NEGATIVE: rescued & (scores < 0)}
    if isinstance(result, Against):
        table |= {"supporting_screens": result.support[rows], "reference_screens": result.reference_screens[rows]}
        flags[NOT_IN_REFERENCE] = ~result.in_reference[rows]
    else:
        table["supporting_screens"] = result.hits.per_gene[rows] - result.hits.mask[cell]
    if screens.expression:
        table["expression"] = screens.expression.by_screen[cell]
        flags[UNEXPRESSED] = rescued & screens.expression.unexpressed[cell]
    return pd.DataFrame(table | {"caution": _cautions(flags)}, index=screens.genes[rows])


def rescued_gene_table(rescue: Rescue) -> pd.DataFrame:
    """A row for each gene rescued in any screen, those rescued most often first."""
    screens = rescue.screens
    rows = np.flatnonzero(rescue.rescues_per_gene)
    rows = rows[np.lexsort((-rescue.hits.per_gene[rows], -rescue.rescues_per_gene[rows]))]
    scores, rescued, hits = screens.values[rows], rescue.rescued[rows], rescue.hits.per_gene[rows]
    table = {
        "rescued_in": rescue.rescues_per_gene[rows],
        "hit_in": hits,
        "share_hit": rescue.hits.frequency[rows],
        "share_called": ratio(hits + rescue.rescues_per_gene[rows], screens.measured[rows]),
        f"mean_rescued_{score_column(rescue)}": row_means(scores, rescued),
        "false_negative": rescue.false_negative[rows],
    }
    flags = {NEGATIVE: count(rescued & (scores < 0), axis=1) > 0}
    if screens.expression:
        table["expression"] = row_means(screens.expression.by_screen[rows], rescued)
        flags[UNEXPRESSED] = count(rescued & screens.expression.unexpressed[rows], axis=1) > 0
    return pd.DataFrame(table | {"caution": _cautions(flags)}, index=screens.genes[rows])
