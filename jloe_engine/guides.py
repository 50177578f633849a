"""What a dataset made from read counts keeps of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Guides:
    ids: pd.Index
    genes: np.ndarray
    samples: list[str]
    values: np.ndarray  # guides by samples

    def packed(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """As the library stores it: arrays of numbers by name, and the rest as JSON holds it."""
        return {"values": self.values}, {
            "ids": self.ids.tolist(),
            "genes": self.genes.tolist(),
            "samples": self.samples,
        }

    @classmethod
    def unpacked(cls, arrays: Mapping[str, np.ndarray], described: Mapping[str, Any]) -> "Guides":
        ids, genes = pd.Index(described["ids"], name="sgRNA", dtype=object), np.array(described["genes"], dtype=object)
        return cls(ids, genes, described["samples"], arrays["values"])
