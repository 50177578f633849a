"""How far down a draw the calls run, from counts alone.

In a draw ranked by falling BF, the screen at rank `i` is called when all above it are and its BF
reaches `cutoffs[i]`. Cutoffs only fall, so the run passes rank `i` exactly when, for every `j <= i`,
more than `j` of the draw's screens reach `cutoffs[j]`. Its length therefore depends only on how many
screens reach each cutoff: nothing needs sorting, and ties need no care.
"""

import numpy as np

from jloe_engine.arrays import Floats, Ints, count
from jloe_engine.method.sampling import binomials


def reaching(scores: Floats, cutoffs: Floats) -> Ints:
    """Cutoffs by genes: how many screens reach each."""
    return np.array([count(scores >= cutoff, axis=1) for cutoff in cutoffs]).reshape(len(cutoffs), -1)


def run_survival(reach: Ints, screens: Ints, drawn: Ints) -> Floats:
    """Row `d` is each gene's chance of at least `d` calls among `drawn` of its `screens`."""
    depth, genes = reach.shape
    table = binomials(int(screens.max(initial=0)), depth)
    draws = table[drawn, screens]
    survival = np.ones((depth + 1, genes))
    runs = [np.ones(genes)]  # runs[d] counts the sets of d screens that are all called
    for d in range(depth):
        # The run stops at d when the rest of the draw falls short of the next cutoff.
        rest = table[np.maximum(drawn - d, 0), np.maximum(screens - reach[d], 0)]
        survival[d + 1] = np.where(drawn > d, survival[d] - runs[d] * rest / draws, 0)
        # Sets of d + 1 screens that reach this cutoff, less those whose run stopped earlier.
        longer = table[d + 1].take(reach[d])
        for stop in range(d):
            longer -= runs[stop] * table[d + 1 - stop].take(reach[d] - reach[stop])
        runs.append(longer)
    # Rounding turns the dust of the subtractions into exact zeros and ones.
    return np.asarray(survival.round(12).clip(0, 1) + 0.0)
