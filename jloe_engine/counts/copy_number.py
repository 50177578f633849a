"""Copy-number correction as CRISPRcleanR does it (Iorio and others)."""

from itertools import pairwise

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats
from jloe_engine.counts.segmentation import segment, smooth_outliers
from jloe_engine.progress import Progress, quietly

MIN_GENES = 3


def chromosome_order(name: str) -> tuple[int, str]:
    return (int(name), "") if name.isdecimal() else (10**6, name)


def correction(guides: pd.DataFrame, progress: Progress = quietly) -> Floats:
    """What to add to each guide's fold change. `guides` has `chromosome`, `start`, `gene` and `logFC`."""
    shifts = np.zeros(len(guides))
    starts, changes = guides["start"].to_numpy(), guides["logFC"].to_numpy()
    genes = pd.factorize(guides["gene"])[0]
    done = 0
    for name, found in guides.groupby("chromosome").indices.items():
        progress(done / len(guides), f"Correcting chromosome {name}")
        rows = np.asarray(found)[np.lexsort((changes[found], starts[found]))]
        bounds = segment(smooth_outliers(changes[rows]))
        for start, end in pairwise(bounds):
            inside = rows[start:end]
            if len(set(genes[inside].tolist())) >= MIN_GENES:
                shifts[inside] = -changes[inside].mean()
        done += len(rows)
    return shifts
