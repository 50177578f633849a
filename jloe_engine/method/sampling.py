"""Drawing screens without replacement: exact probabilities, and seeded draws for spreads."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from jloe_engine.arrays import Floats, Ints, ratio

DRAWS = 100
SEED = 2023


@lru_cache(maxsize=64)
def binomials(screens: int, depth: int) -> Floats:
    """`table[b, a]` is C(a, b). Floats, since integers overflow; with `depth` under 40 these never do.

    >>> float(binomials(5, 2)[2, 5])
    10.0
    """
    table = np.zeros((depth + 1, screens + 1))
    table[0] = 1
    for b in range(1, depth + 1):
        np.cumsum(table[b - 1, :-1], out=table[b, 1:])
    table.flags.writeable = False
    return table


def choose(a: ArrayLike, b: ArrayLike) -> Floats:
    """C(a, b) for arrays, and 0 outside its range."""
    a, b = np.asarray(a), np.asarray(b)
    table = binomials(int(a.max(initial=0)), int(b.max(initial=0)))
    return np.where((a >= 0) & (b >= 0), table[np.maximum(b, 0), np.maximum(a, 0)], 0.0)


def hypergeometric(seen: ArrayLike, marked: Ints, total: Ints, drawn: Ints | int) -> Floats:
    """The chance that `drawn` of `total` screens hold exactly `seen` of the `marked` ones."""
    ways = choose(marked, seen) * choose(total - marked, np.subtract(drawn, seen))
    return ratio(ways, choose(total, drawn), empty=0.0)


@lru_cache(maxsize=64)
def _shuffles(screens: int) -> Ints:
    return np.random.default_rng(SEED).permuted(np.tile(np.arange(screens), (DRAWS, 1)), axis=1)


def seeded_draws(names: ArrayLike, size: int) -> Ints:
    """`DRAWS` draws of columns. They follow the screens' names, so column order never matters."""
    by_name = np.argsort(np.asarray(names))
    return by_name[_shuffles(len(by_name))[:, :size]]
