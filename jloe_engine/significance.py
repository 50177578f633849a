"""P-values, and the false discovery rates of many."""

import numpy as np

from jloe_engine.arrays import Floats, Ints


def benjamini_hochberg(p: Floats) -> Floats:
    """For each test, the least FDR at which it is called.

    >>> benjamini_hochberg(np.array([0.04, 0.01, 0.9, 0.03])).round(3).tolist()
    [0.053, 0.04, 0.9, 0.053]
    """
    order = np.argsort(p)[::-1]
    fdr = np.empty(len(p))
    fdr[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return fdr


def fisher(hits: Ints, screens: Ints, other_hits: Ints, other_screens: Ints) -> Floats:
    """Fisher's exact test, one-sided: the chance that the first side holds this many of the hits, or more.

    >>> fisher(*np.array([[3, 0], [3, 3], [0, 2], [3, 3]])).round(3).tolist()
    [0.05, 1.0]
    """
    from scipy.special import gammaln  # slow to import, and few pages need it

    # Genes share few distinct tables, and each needs only a short sum.
    tallies = np.array([hits, screens, hits + other_hits, screens + other_screens], dtype=np.int64)
    sizes = tuple(tallies.max(axis=1) + 1)
    tables, table_of = np.unique(np.ravel_multi_index(tuple(tallies), sizes), return_inverse=True)
    least, drawn, marked, total = np.unravel_index(tables, sizes)
    factorials = gammaln(np.arange(sizes[-1]) + 1)

    def log_choose(among: Ints, chosen: Ints) -> Floats:
        return np.asarray(factorials[among] - factorials[chosen] - factorials[among - chosen])

    terms = np.minimum(drawn, marked) - least + 1
    table = np.repeat(np.arange(len(tables)), terms)
    seen = least[table] + np.arange(len(table)) - (terms.cumsum() - terms)[table]
    ways = log_choose(marked[table], seen) + log_choose((total - marked)[table], drawn[table] - seen)
    p = np.bincount(table, np.exp(ways - log_choose(total, drawn)[table]))
    return np.asarray(np.minimum(p, 1)[table_of])
