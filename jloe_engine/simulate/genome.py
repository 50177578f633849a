"""The simulated genome: which genes are essential where, and how strongly."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from jloe_engine.arrays import Floats, Ints
from jloe_engine.genesets import GeneSets, Markers
from jloe_engine.published import GENES, TISSUE_SIZES
from jloe_engine.screens import labels
from jloe_engine.simulate import symbols

SEED = 20
CORE, SUBTYPE, LINEAGE, NEVER = range(4)

# Calibrated against the paper's cumulative curve and its colorectal histogram.
CORE_GENES, SUBTYPE_GENES, LINEAGE_GENES_EACH = 1900, 1600, 14
WEAKEST, STRENGTH_SHAPE, STRENGTH_SCALE = 1.0, 1.1, 14.7
NEUTRAL_MEAN, NEUTRAL_SD = -13.0, 4.5


@dataclass(frozen=True, eq=False)
class SimulatedGenome:
    genes: pd.Index
    role: Ints
    strength: Floats  # mean BF where the gene is essential
    neutral: Floats  # mean BF where it is not
    prevalence: Floats  # the share of lines that need a subtype gene
    lineage: Ints  # the tissue that needs a lineage gene
    expression: Floats


@cache
def simulated_genome() -> SimulatedGenome:
    random = np.random.default_rng(SEED)
    subunits = [gene for genes in symbols.ESSENTIAL_COMPLEXES.values() for gene in genes]
    named_core = [gene for gene in (*subunits, *symbols.OTHER_ESSENTIALS) if gene not in symbols.PARALOGS]
    sizes = [CORE_GENES, SUBTYPE_GENES, LINEAGE_GENES_EACH * len(TISSUE_SIZES)]
    role = np.repeat(np.arange(4), [*sizes, GENES - sum(sizes)])
    lineage = np.full(GENES, -1)
    lineage[role == LINEAGE] = np.repeat(np.arange(len(TISSUE_SIZES)), LINEAGE_GENES_EACH)

    names = np.array([f"SIM{number:05d}" for number in random.permutation(GENES) + 1], dtype=object)
    strength = WEAKEST + random.gamma(STRENGTH_SHAPE, STRENGTH_SCALE, GENES)
    neutral = random.normal(NEUTRAL_MEAN, NEUTRAL_SD, GENES).clip(max=-4)
    names[: len(named_core)] = named_core
    strength[: len(named_core)] = 13 + random.gamma(2, 8, len(named_core))
    named_never = (*symbols.PARALOGS, *symbols.NON_ESSENTIALS)
    names[-len(named_never) :], neutral[-len(named_never) :] = named_never, -20
    for tissue, genes in symbols.LINEAGE_GENES.items():
        rows = np.flatnonzero(lineage == list(TISSUE_SIZES).index(tissue))[: len(genes)]
        names[rows], strength[rows] = genes, 35

    # Weakly expressed essentials drop out weakly, and a fifth of the other genes are silent.
    expression = np.where(
        role == NEVER,
        random.normal(3.6, 1.5, GENES).clip(1.3) * (random.random(GENES) > 0.2),
        (1.5 + 1.3 * np.log(strength) + random.normal(0, 0.9, GENES)).clip(2),
    )
    columns: tuple[np.ndarray, ...] = (role, strength, neutral, random.beta(0.6, 5, GENES), lineage, expression)
    order = np.argsort(names)
    return SimulatedGenome(labels(names[order], "gene"), *(column[order] for column in columns))


@cache
def simulated_markers() -> Markers:
    genome = simulated_genome()
    strong = (genome.role == CORE) & (genome.strength > 16)
    return Markers(genome.genes[strong][:684].tolist(), genome.genes[genome.expression == 0][:926].tolist())


@cache
def simulated_core_sets() -> dict[str, list[str]]:
    """Stand-ins for published lists of core essentials: each a noisy view of the strong ones."""
    genome, random = simulated_genome(), np.random.default_rng(SEED + 1)
    seen = (genome.role <= SUBTYPE) * np.where(genome.role == CORE, 1, genome.prevalence) * genome.strength
    second = genome.genes[np.argsort(-seen * random.lognormal(0, 0.6, GENES))[:550]]
    return {
        "Simulated reference essentials": list(simulated_markers().essentials),
        "Simulated second core set": sorted(second),
    }


@cache
def simulated_complexes() -> GeneSets:
    made_up = _made_up_sets("Simulated complex", 150, largest=14, seed=SEED + 2)
    return GeneSets("simulated complexes", {**symbols.ESSENTIAL_COMPLEXES, **made_up})


@cache
def simulated_processes() -> GeneSets:
    return GeneSets("simulated processes", _made_up_sets("Simulated process", 600, largest=200, seed=SEED + 3))


def _made_up_sets(stem: str, number: int, largest: int, seed: int) -> dict[str, list[str]]:
    """One set in five is mostly essential; the others are drawn from the whole genome."""
    genome, random = simulated_genome(), np.random.default_rng(seed)
    made_up = np.array([gene[3:].isdigit() and gene.startswith("SIM") for gene in genome.genes])
    core, anywhere = np.flatnonzero(made_up & (genome.role == CORE)), np.flatnonzero(made_up)
    sets = {}
    for index in range(number):
        size = int(random.integers(largest // 4, largest))
        essential = int(size * random.uniform(0.4, 1)) if index % 5 == 0 else 0
        rows = np.union1d(random.choice(core, essential), random.choice(anywhere, size - essential))
        sets[f"{stem} {index + 1}"] = genome.genes[rows].tolist()
    return sets
