"""Simulated screens of the simulated genome: the paper-sized panel, a second library and a knockout pair."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from jloe_engine.arrays import Bools, Floats
from jloe_engine.expression import Expression
from jloe_engine.keywords import require_known, suggesting
from jloe_engine.published import TISSUE_SIZES
from jloe_engine.screens import CONDITION, Origin, Screens, labels
from jloe_engine.simulate.genome import CORE, NEVER, SEED, SUBTYPE, simulated_genome

PANEL, SECOND_LIBRARY, PAIR = "Simulated panel", "Simulated second library", "Simulated knockout pair"
COLORECTAL = "LARGE_INTESTINE"
PLANTED_INTERACTIONS = 80
# A lab screens its pair in triplicate. The median core essential then scores 49 (HAP1), and 29 in the panel.
PAIR_DEPTH = 1.7
# Screens of one line err alike. At this share they give a few false candidates, as real replicates do.
PAIR_SHARED_NOISE = 0.65

NOISE, NOISE_PER_STRENGTH, QUALITY_SD, GUIDE_SD = 6.25, 0.25, 0.2, 0.25


@dataclass(frozen=True)
class _Lines:
    """Cell lines, which two libraries can screen alike."""

    names: list[str]
    tissues: list[str]
    essential: Bools


def _lines(sizes: Mapping[str, int], seed: int) -> _Lines:
    genome = simulated_genome()
    subtype = np.flatnonzero(genome.role == SUBTYPE)
    names, tissues, blocks = [], [], []
    for tissue, size in sizes.items():
        index = list(TISSUE_SIZES).index(tissue)
        random = np.random.default_rng([seed, index])
        essential = np.repeat((genome.role == CORE)[:, None], size, axis=1)
        favoured = genome.prevalence[subtype] * random.lognormal(-0.12, 0.5, len(subtype))
        essential[subtype] = random.random((len(subtype), size)) < favoured[:, None]
        own = genome.lineage == index
        essential[own] = random.random((own.sum(), size)) < 0.75
        names += [f"SIM{number + 1:02d}_{tissue}" for number in range(size)]
        tissues += [tissue] * size
        blocks.append(essential)
    return _Lines(names, tissues, np.hstack(blocks))


def _screen(lines: _Lines, name: str, library: int, seed: int, depth: float = 1, shared: float = 0) -> Screens:
    """`depth` multiplies the evidence, as replicates do: the signal grows by it, and the noise by its root.

    `shared` is the part of the noise's variance that all the screens have in common.
    """
    genome, random = simulated_genome(), np.random.default_rng([seed, library, 1])
    shape = lines.essential.shape
    # A library's guides work better on some genes than on others, in every screen alike.
    strength = genome.strength * np.random.default_rng([SEED, library]).lognormal(0, GUIDE_SD, shape[0])
    quality = random.lognormal(0, QUALITY_SD, shape[1])
    signal: Floats = np.where(lines.essential, strength[:, None], genome.neutral[:, None])
    scores = random.standard_normal(shape)
    if shared:
        scores = (1 - shared) ** 0.5 * scores + shared**0.5 * random.standard_normal((shape[0], 1))
    scores *= np.where(lines.essential, NOISE + NOISE_PER_STRENGTH * strength[:, None], NOISE)
    scores *= depth**0.5
    scores += signal * quality * depth

    levels = random.standard_normal(shape)
    levels *= np.where(genome.expression == 0, 0.15, 0.5)[:, None]
    levels = np.abs(levels + genome.expression[:, None]).round(2)
    return Screens(
        scores.round(3, out=scores),
        genome.genes,
        labels(lines.names, "screen"),
        tuple(lines.tissues),
        name=name,
        simulated=True,
        expression=Expression(levels, np.arange(shape[1]), genome.expression, genome.expression == 0),
        truth=lines.essential,
        origin=Origin(notes=[f"Simulated from seed {seed}. No value comes from a real screen."]),
    )


@suggesting
def simulate_panel(sizes: Mapping[str, int] = TISSUE_SIZES, *, seed: int = SEED) -> Screens:
    """Simulated screens, as many in each of the paper's tissues as `sizes` says, and alike for the same `seed`."""
    require_known(sizes, TISSUE_SIZES, "simulated tissue")
    return _screen(_lines(sizes, seed), PANEL, library=1, seed=seed)


def simulate_second_library(*, seed: int = SEED) -> Screens:
    """The panel's colorectal lines, screened again with other guides."""
    return _screen(_lines({COLORECTAL: TISSUE_SIZES[COLORECTAL]}, seed), SECOND_LIBRARY, library=2, seed=seed)


def simulate_pair(*, seed: int = SEED, depth: float = PAIR_DEPTH) -> Screens:
    """One new colorectal line, screened twice as wild type and twice with planted synthetic lethals."""
    genome, random = simulated_genome(), np.random.default_rng([seed, 2])
    essential = np.repeat(_lines({COLORECTAL: 1}, seed + 1).essential, 4, axis=1)
    made_up = np.array([gene.startswith("SIM") for gene in genome.genes])
    possible = np.flatnonzero((genome.role == NEVER) & (genome.expression > 0) & made_up)
    essential[random.choice(possible, PLANTED_INTERACTIONS, replace=False), 2:] = True
    names = ["SIM_WT_1", "SIM_WT_2", "SIM_KO_1", "SIM_KO_2"]
    screens = _screen(
        _Lines(names, [""] * 4, essential), PAIR, library=1, seed=seed + 1, depth=depth, shared=PAIR_SHARED_NOISE
    )
    arms = ("wild type", "wild type", "knockout", "knockout")
    return replace(screens, tissues=arms, annotations={CONDITION: arms})


BUILT_IN: dict[str, Callable[[], Screens]] = {
    PANEL: simulate_panel,
    SECOND_LIBRARY: simulate_second_library,
    PAIR: simulate_pair,
}
