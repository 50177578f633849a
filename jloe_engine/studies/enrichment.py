"""Enrichment of a gene list: the hypergeometric test against the measured genes, with Benjamini-Hochberg."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, Ints, ratio
from jloe_engine.callers.calls import Calls
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import GeneSets
from jloe_engine.screens import Screens


def enrichment(screens: Screens, genes: Iterable[str] | Bools, sets: GeneSets) -> pd.DataFrame:
    """A row for each set with a measured gene, most enriched first. `genes` are symbols, or a mask."""
    measured = screens.measured > 0
    is_mask = isinstance(genes, np.ndarray) and genes.dtype == bool
    chosen = measured & (np.asarray(genes) if is_mask else screens.includes(map(str, genes)))
    members = sets.among(screens)
    tested = np.flatnonzero(members.sizes)
    if not len(tested):
        raise AnalysisError(f"No gene of {screens.name} is in {sets.title}. Both need symbols such as RPL3.")
    total, drawn = int(measured.sum()), int(chosen.sum())
    sizes, overlaps = members.sizes[tested], members.totals(chosen)[tested].astype(np.intp)
    log_p = _log_upper_tail(overlaps, sizes, drawn, total)
    order = np.argsort(log_p, kind="stable")
    log_p = log_p[order]
    log_q = np.minimum.accumulate((log_p + np.log(len(order) / np.arange(1, len(order) + 1)))[::-1])[::-1]
    columns = {
        "genes_in_list": overlaps[order],
        "genes_in_set": sizes[order],
        "fold_enrichment": ratio(overlaps * total, sizes * drawn)[order],
        "p_value": np.exp(log_p),
        "q_value": np.exp(log_q),
        "minus_log10_q": np.abs(log_q) / math.log(10),
    }
    return pd.DataFrame(columns, index=sets.names[tested[order]].rename("gene_set"))


def enrichment_gain(calls: Calls, sets: GeneSets) -> pd.DataFrame:
    """Enrichment of the always-essentials with the false negatives that the caller adds, and without them."""
    before = enrichment(calls.screens, calls.always_essential, sets)
    if not calls.can_rescue:
        return before
    after = enrichment(calls.screens, calls.always_essential | calls.false_negative, sets)
    return after.join(before[["genes_in_list", "q_value", "minus_log10_q"]].add_suffix("_before"))


@lru_cache(maxsize=8)
def _log_factorials(most: int) -> Floats:
    return np.array([math.lgamma(number + 1) for number in range(most + 1)])


def _log_upper_tail(overlaps: Ints, sizes: Ints, drawn: int, total: int) -> Floats:
    """One table for each distinct set size: scipy's `hypergeom.sf`, set by set, is too slow for a slider."""
    factorials = _log_factorials(total)

    def log_choose(a: Ints | int, b: Ints | int) -> Floats:
        possible = (np.asarray(b) >= 0) & (np.asarray(b) <= a)
        ways = factorials[a] - factorials.take(b, mode="clip") - factorials.take(a - b, mode="clip")
        return np.where(possible, ways, -np.inf)

    distinct, size_of = np.unique(sizes, return_inverse=True)
    marked, seen = distinct[:, None], np.arange(min(drawn, int(distinct[-1])), -1, -1)
    chances = log_choose(marked, seen) + log_choose(total - marked, drawn - seen) - log_choose(total, drawn)
    tails = np.logaddexp.accumulate(chances, axis=1)[:, ::-1]
    return np.asarray(np.minimum(tails[size_of, overlaps], 0))
