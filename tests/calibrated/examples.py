"""Small simulated screens whose first genes are the references, and panels for them."""

from dataclasses import replace

import numpy as np

from jloe_engine.callers.calibrated.calibration import calibrate
from jloe_engine.genesets import Markers
from jloe_engine.kinds import BF, BINARY
from jloe_engine.screens import Screens, labels

GENES = [f"G{number}" for number in range(400)]
MARKERS = Markers(GENES[:40], GENES[40:80])
PREVALENCE = np.r_[np.ones(40), np.zeros(40), np.linspace(0, 1, 320) ** 5]


def screens_of(values, kind=BF, prefix="S", genes=GENES):
    names = labels((f"{prefix}{number}" for number in range(values.shape[1])), "screen")
    return Screens(np.array(values, dtype=float), labels(genes, "gene"), names, ("",) * len(names), kind, prefix)


def scored(seed, screens=1, noise=8.0, gaps=0.0, decimals=3, prefix="S"):
    random = np.random.default_rng(seed)
    essential = random.random((len(GENES), screens)) < PREVALENCE[:, None]
    values = np.where(essential, 15, -10) + noise * random.standard_normal(essential.shape)
    return screens_of(np.where(random.random(values.shape) < gaps, np.nan, values.round(decimals)), prefix=prefix)


def binary_panel(seed, screens, gaps=0.0):
    panel = scored(seed + 10**6, screens, gaps=gaps, prefix="P")
    return replace(panel, values=(panel.values > 5) + 0 * panel.values, kind=BINARY)


def fitted(screens, panel=None, markers=MARKERS):
    return calibrate(screens, markers, panel).fits()
