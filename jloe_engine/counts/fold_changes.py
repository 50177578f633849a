"""Fold changes of guides, as each of the two originals computes them. A missing count is never taken for 0."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats, ratio, row_means

DEPTH = 1e7
BAGEL_PSEUDOCOUNT = 5
CLEANR_PSEUDOCOUNT = 0.5
MIN_CONTROL_READS = 30


def _depths(counts: Floats, typical: Floats) -> Floats:
    """Each column's total. A column with gaps is given the share that `typical` has in them."""
    seen = ~np.isnan(counts) & ~np.isnan(typical)[:, None]
    return ratio(np.where(seen, counts, 0).sum(axis=0) * np.nansum(typical), np.nan_to_num(typical) @ seen)


def pooled(controls: Floats) -> Floats:
    """The controls' sum. Where one lacks a guide, the others stand in by their depth."""
    seen = ~np.isnan(controls)
    if seen.all():
        return np.asarray(controls.sum(axis=1))
    depths = np.nan_to_num(row_means(controls.T))
    return ratio(np.nansum(controls, axis=1) * depths.sum(), seen @ depths)


def fewest_reads(control: Floats, min_reads: float | None) -> float:
    """The control reads that a guide needs: by default 30, or a tenth of the median where that is less."""
    if min_reads is not None:
        return min_reads
    if not (control > 0).any():
        return MIN_CONTROL_READS
    median = np.nanmedian(control) or np.median(control[control > 0])
    return min(MIN_CONTROL_READS, float(median) / 10)


def as_bagel2(samples: Floats, controls: Floats, min_reads: float | None, scaled_on: Bools | None) -> Floats:
    """Columns are scaled by their totals, or so that the median of the guides `scaled_on` doesn't change."""
    reads = pooled(controls)
    control, samples = reads + BAGEL_PSEUDOCOUNT, samples + BAGEL_PSEUDOCOUNT
    scale = np.nansum(control) / _depths(samples, control)
    changes = np.log2(samples * scale / control[:, None])
    changes[reads < fewest_reads(reads, min_reads)] = np.nan
    if scaled_on is not None:
        changes -= pd.DataFrame(changes[scaled_on]).median().to_numpy()
    return np.asarray(changes.round(3))


def as_crisprcleanr(samples: Floats, controls: Floats, kept: Bools) -> Floats:
    typical = np.where(kept, pooled(controls), np.nan)
    control = np.where(kept, row_means(controls * (DEPTH / _depths(controls, typical))), np.nan)
    scaled = samples * (DEPTH / _depths(samples, typical))
    return np.asarray(np.log2((scaled + CLEANR_PSEUDOCOUNT) / (control[:, None] + CLEANR_PSEUDOCOUNT)))
