"""The guides behind a call."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Ints, row_means
from jloe_engine.guides import Guides
from jloe_engine.screens import Screens

ONE_GUIDE = "rests on one guide"


def rests_on_one_guide(screens: Screens, rows: Ints, columns: Ints) -> Bools:
    """For each cell, whether exactly one of the gene's guides drops far enough to speak for a call.

    False throughout for a dataset that kept no guides.
    """
    flagged = np.zeros(len(rows), dtype=bool)
    if (guides := screens.guides) is None:
        return flagged
    places = screens.remembered("guides' genes", lambda: guides.symbols.get_indexer(screens.genes))[rows]
    for column in np.unique(columns):
        cells = (columns == column) & (places >= 0)
        flagged[cells] = guides.dropping[screens.names[column]][places[cells]] == 1
    return flagged


def guide_table(guides: Guides, screen: str) -> pd.DataFrame:
    """A screen's guides: the gene, the mean log2 fold change before and after any correction, and each replicate's."""
    changes = guides.fold_changes(screen, corrected=False)
    means = {"logFC": row_means(changes.to_numpy())}
    if screen in guides.corrections:
        means["corrected_logFC"] = means["logFC"] + guides.corrections[screen]
    table = pd.DataFrame({"gene": guides.genes, **means}, index=guides.ids)
    return pd.concat([table, changes.add_prefix("logFC ")], axis=1)
