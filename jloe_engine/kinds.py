"""The kinds of score that a dataset can hold, and what makes a hit in each."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from jloe_engine.arrays import Bools, Floats


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    unit: str
    comparison: Literal["≥", ">", "≤"] = "≥"
    usual_threshold: float | None = None
    jloe: Literal["direct", "derived", "never"] = "direct"

    def is_hit(self, scores: Floats, threshold: float) -> Bools:
        compare = {"≥": np.greater_equal, ">": np.greater, "≤": np.less_equal}[self.comparison]
        return np.asarray(compare(scores, threshold))

    @property
    def sign(self) -> int:
        """1 where essential genes score high, and -1 where they score low."""
        return -1 if self.comparison == "≤" else 1


BF = Kind("bf", "Bayes factors", "BF")
SCALED_BF = Kind("scaled-bf", "scaled Bayes factors", "scaled BF", ">", 0.0, "derived")
OTHER = Kind("other", "other scores", "score", "≥", None, "derived")
BINARY = Kind("binary", "binary calls", "call", "≥", 1.0, "never")
GENE_EFFECT = Kind("gene-effect", "gene effects", "gene effect", "≤", -0.5, "derived")
DEPENDENCY = Kind("dependency", "dependency probabilities", "probability", "≥", 0.5, "never")
FOLD_CHANGE = Kind("fold-change", "fold changes", "log2 fold change", "≤", None, "derived")
DERIVED = Kind("derived", "derived scores", "derived score")

# No file holds derived scores: the engine makes them.
KINDS = {kind.name: kind for kind in (BF, SCALED_BF, OTHER, BINARY, GENE_EFFECT, DEPENDENCY, FOLD_CHANGE)}
