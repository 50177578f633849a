"""Fold changes of guides, as each of the two originals computes them."""

import numpy as np

from jloe_engine.arrays import Floats

DEPTH = 1e7
BAGEL_PSEUDOCOUNT = 5
CLEANR_PSEUDOCOUNT = 0.5
MIN_CONTROL_READS = 30


def _to_depth(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=0) * DEPTH)


def bagel_fold_changes(samples: Floats, controls: Floats) -> Floats:
    control = _to_depth(controls.sum(axis=1, keepdims=True) + BAGEL_PSEUDOCOUNT)
    return np.log2(_to_depth(samples + BAGEL_PSEUDOCOUNT) / control).round(3)


def cleanr_fold_changes(samples: Floats, controls: Floats) -> Floats:
    control = _to_depth(controls).mean(axis=1, keepdims=True)
    return np.asarray(np.log2((_to_depth(samples) + CLEANR_PSEUDOCOUNT) / (control + CLEANR_PSEUDOCOUNT)))
