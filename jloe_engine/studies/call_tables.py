"""Calls summed over the screens: a row for each gene."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import ratio, row_means
from jloe_engine.callers.calls import Calls, flag_words, score_column


def by_gene(calls: Calls, only_rescued: bool = True) -> pd.DataFrame:
    """The genes rescued in any screen, or all that are called in any: the most often first."""
    screens = calls.screens
    chosen, times = calls.is_rescued, calls.rescues_per_gene
    if not only_rescued:
        chosen, times = calls.is_called, times + calls.hits_per_gene
    rows = np.flatnonzero(times)
    rows = rows[np.lexsort((-calls.hits_per_gene[rows], -times[rows]))]
    cells, hits, rescues = chosen[rows], calls.hits_per_gene[rows], calls.rescues_per_gene[rows]
    mean = f"mean_{'rescued' if only_rescued else 'called'}_{score_column(screens.kind)}"
    table: dict[str, object] = {
        "rescued_in": rescues,
        "hit_in": hits,
        "share_hit": ratio(hits, calls.measured[rows]),
        "share_called": ratio(hits + rescues, calls.measured[rows]),
        mean: row_means(screens.values[rows], cells),
        "false_negative": calls.false_negative[rows],
    }
    if not calls.can_rescue:
        table = {name: table[name] for name in ("hit_in", "share_hit", mean)}
    if screens.expression:
        table["expression"] = row_means(screens.expression.at(rows), cells)
    places, columns = np.nonzero(cells)
    cautions = calls.cautions((rows[places], columns))
    flags = {word: np.bincount(places[flag], minlength=len(rows)) > 0 for word, flag in cautions.items()}
    return pd.DataFrame(table | {"caution": flag_words(flags)}, index=screens.genes[rows])
