"""The engine, through Python."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.counts import HAP1
from benchmarks.inputs import LARGEST_TISSUE, Inputs
from benchmarks.measure import Row, Tables, allocated, compared, duration, in_turns, times
from jloe_engine import (
    Analysis,
    Screens,
    analyse,
    call,
    read_screens,
    rescue,
    rescue_against,
    selective,
    simulate_panel,
)
from jloe_engine.arrays import Floats
from jloe_engine.gene_search import find_gene
from jloe_engine.method.priors import Priors
from jloe_engine.published import COMPLEXES
from jloe_engine.screens import ALL
from jloe_engine.simulate.panels import COLORECTAL
from jloe_engine.studies import near_misses
from jloe_engine.studies.call_tables import by_gene
from jloe_engine.studies.complexes import complex_calls, rank_complexes
from jloe_engine.studies.enrichment import enrichment_gain

DRAWS = 100


def jloe(screens: Screens) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Priors, call frequency and mean log odds, on a new `Screens` so that nothing is remembered."""
    result = rescue(replace(screens), tissue=ALL)
    return result.calls, result.log_odds


def drawn_jloe(scores: Floats, priors: Priors, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The paper's 100 draws in plain vectorised NumPy, with its priors given."""
    calls, odds, times_drawn = np.zeros(scores.shape), np.zeros(scores.shape), np.zeros(scores.shape[1])
    genes, size = np.arange(len(scores))[:, None], len(priors.values)
    for _ in range(DRAWS):
        draw = random.choice(scores.shape[1], size, replace=False)
        ranked = draw[np.argsort(-scores[:, draw], axis=1)]
        ordered = scores[genes, ranked]
        called = np.logical_and.accumulate(ordered + priors.values >= priors.settings.cutoff, axis=1)
        calls[genes, ranked] += called
        odds[genes, ranked] += ordered + priors.values[called.cumsum(axis=1) - called]
        times_drawn[draw] += 1
    return calls / times_drawn, odds / times_drawn


def _jloe_rows(inputs: Inputs) -> list[Row]:
    panel = inputs.paper_sized
    colorectal = panel.tissue(COLORECTAL)
    draws = partial(
        drawn_jloe, colorectal.values, analyse(colorectal).rescue.priors, np.random.default_rng(inputs.seed)
    )
    exact, drawn = in_turns(partial(jloe, colorectal), draws)
    rows = [compared("JLOE, 25 simulated screens", exact, "100 vectorised draws", drawn)]
    real = read_screens(inputs.uveal_file.with_name("uveal_replicates_bf.tsv.gz"))
    for screens in (real, simulate_panel({"SKIN": 30}, seed=inputs.seed), panel.tissue(LARGEST_TISSUE), panel):
        ours, sort = in_turns(partial(jloe, screens), partial(np.argsort, screens.values, axis=1), rounds=21)
        what = f"JLOE, {len(screens.names)} {'simulated' if screens.simulated else 'real'} screens"
        rows.append(compared(what, ours, "`numpy.argsort`", sort))
    return rows


def _every_tissue(panel: Screens) -> None:
    whole = analyse(replace(panel))
    for tissue in whole.lineages.tissues:
        analysis = replace(whole, tissue=tissue)
        _ = analysis.fit, analysis.saturation.table, analysis.rescue.calls, analysis.rescue.log_odds


def _against(own: Screens, reference: Screens) -> object:
    result = rescue_against(replace(own), replace(reference))
    return result.calls, result.log_odds


def _other_rows(inputs: Inputs) -> list[Row]:
    panel, path = inputs.paper_sized, inputs.paper_sized_file
    tissues, parse = in_turns(
        partial(_every_tissue, panel), partial(pd.read_csv, path, sep="\t", index_col=0), rounds=5
    )
    reference, own = panel.tissue(LARGEST_TISSUE), panel.select([panel.tissue(COLORECTAL).names[0]])
    against, within = in_turns(partial(_against, own, reference), partial(jloe, reference))
    hap1 = read_screens(inputs.shared / "expected/hap1_no_resampling.bf")
    public = read_screens(inputs.uveal_file.with_name("pancancer_binary.tsv.gz"))
    calibrated, unit = in_turns(
        lambda: call(replace(hap1), panel=public).called,
        partial(pd.read_csv, inputs.shared / "data/counts" / HAP1, sep="\t"),
    )
    return [
        compared("Fit, saturation and JLOE of 18 simulated tissues", tissues, "`pandas.read_csv`", parse),
        compared("One screen against 88, simulated", against, "JLOE on the 88", within),
        compared("Calibrated calls of one real screen, with the panel", calibrated, "Reading the HAP1 counts", unit),
    ]


def _pair(analysis: Analysis) -> object:
    names = analysis.screens.names.tolist()
    return analysis.pair(names[:2], names[2:4], analysis).table


FEATURES: dict[str, Callable[[Analysis], object]] = {
    "Cumulative curve and fit": lambda a: (a.cumulative.table, a.fit.estimates),
    "Planner": lambda a: a.plan.advice,
    "Saturation": lambda a: a.saturation.table,
    "JLOE": lambda a: (a.rescue.calls, a.rescue.log_odds),
    "Table of rescued genes": lambda a: by_gene(a.rescue),
    "Expression by bin": lambda a: near_misses.expression_by_bin(a.saturation),
    "Near misses": lambda a: near_misses.near_miss_table(near_misses.stages(a.hits, a.rescue.groups[0].result)),
    "JLOE beside thresholds": lambda a: a.thresholds.table,
    "A complex, and all ranked": lambda a: (
        complex_calls(a.rescue, COMPLEXES["26S proteasome"]),
        rank_complexes(a.rescue, a.references.complexes(a.dataset)),
    ),
    "Enrichment (real: all of GO)": lambda a: enrichment_gain(a.rescue, a.references.processes(a.dataset)),
    "One gene": lambda a: a.rescue.gene_table(find_gene(a.dataset, "PSMD4")),
    "One screen against the rest": lambda a: a.of(a.screens.select(a.screens.names[:1])).against(a).calls,
    "Wild type and knockout": _pair,
    "Concordance": lambda a: a.concordance(a.of(a.screens.select(a.screens.names[1:]))).table,
    "A group against the rest": lambda a: selective(a.screens.select(a.screens.names[:5]), a.dataset).table,
    "Calibrated calls, once fitted": lambda a: a.by("calibrated").calls.is_called,
    "Screen quality": lambda a: a.of(replace(a.screens)).quality,
    "Core and context, all tissues": lambda a: (a.lineages.table, a.tissue_fits) if a.dataset.simulated else None,
}


def _feature_rows(inputs: Inputs) -> list[Row]:
    """As behind a slider: the dataset is open, and the analysis is new."""
    rows = []
    for name, feature in FEATURES.items():
        calls = [
            lambda screens=screens, tissue=tissue, feature=feature: feature(analyse(screens, tissue=tissue))
            for screens, tissue in inputs.sizes.values()
        ]
        taken = in_turns(*calls)
        row = {"Feature": name}
        row |= {
            size: duration(t) if timed() is not None else "–"
            for size, t, timed in zip(inputs.sizes, taken, calls, strict=True)
        }
        growth = {"Time, tenfold": taken[2] / taken[1], "Memory, tenfold": allocated(calls[2]) / allocated(calls[1])}
        rows.append(row | {title: times(ratio) for title, ratio in growth.items()})
    return rows


def yardsticks(inputs: Inputs) -> Tables:
    yield "The method against its yardsticks", _jloe_rows(inputs) + _other_rows(inputs)


def features(inputs: Inputs) -> Tables:
    yield "Every analysis, through Python", _feature_rows(inputs)
