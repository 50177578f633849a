"""Small simulated inputs."""

import numpy as np
import pandas as pd

from jloe_engine import Screens


def screens_of(values, genes=None, **more):
    values = np.array(values, dtype=float)
    genes = genes or [f"G{row}" for row in range(len(values))]
    return Screens.from_frame(pd.DataFrame(values, genes, [f"S{column}" for column in range(values.shape[1])]), **more)


def simulated_scores(genes=300, screens=10, seed=0):
    """Bayes factors in which the first fifth of the genes are essential."""
    random = np.random.default_rng(seed)
    means = np.where(np.arange(genes) < genes // 5, random.uniform(6, 40, genes), -12)
    values = (means[:, None] + random.normal(0, 7, (genes, screens))).round(3)
    return pd.DataFrame(
        values, pd.Index([f"G{row}" for row in range(genes)], name="GENE"), [f"S{c}" for c in range(screens)]
    )


def write_bagel_files(scores, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, column in scores.items():
        column.rename("BF").rename_axis("GENE").to_csv(folder / f"{name}.bf", sep="\t")
    return sorted(folder.iterdir())
