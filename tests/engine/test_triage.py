"""Wild type against knockout, from gene scores alone. test_studies.py has the rule's classes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import differences as real
from jloe_engine import Analysis, Screens, Settings
from jloe_engine.kinds import FOLD_CHANGE
from jloe_engine.reports.run import Run, as_option
from jloe_engine.reports.topics import pairs
from jloe_engine.screens import ALL
from jloe_engine.simulate.panels import PAIR


def test_replicates_posing_as_pairs_give_few_candidates(shared):
    totals = real.false_pairs(shared)
    assert totals["pairs"] == 60 and totals["by threshold"] >= 20 * totals["candidates"]


@pytest.mark.parametrize("caller", ["jloe", "calibrated"])
def test_its_candidates_are_effects_that_were_planted_in_real_counts(shared, caller):
    found = real.planted_by_kind(lambda trial: real.triaged(shared, trial, caller), real.three_pairs(shared), 11)
    assert found["Neutral, at 1/4"] >= 30 and found[real.OTHER] <= 0.1 * found.sum()


@pytest.mark.parametrize("caller", ["jloe", "calibrated", "threshold"])
def test_the_corner_of_the_plot_holds_the_candidates_and_nothing_else(workspace, caller):
    options = {"dataset": PAIR, "caller": caller}
    run = Run(workspace, options | pairs.TOPIC.pins(Run(workspace, options)))
    plot = pairs.TOPIC["pair"].make(run)
    left, _, top = (
        shape.get("x0") if shape["xref"] == "x" else shape["y0"] for shape in plot.figure["layout"]["shapes"]
    )
    traces = [trace for trace in plot.figure["data"] if "text" in trace]
    cornered = {
        gene for t in traces for gene, x, y in zip(t["text"], t["x"], t["y"], strict=True) if x < left and y >= top
    }
    assert cornered == set(pairs.pair(run).candidates) and len(cornered) > 20


def test_the_caption_owns_up_to_other_genes_in_the_corner(workspace):
    scores = pd.DataFrame({"A": [-9, -9, 30], "B": [-9, np.nan, 30], "KO": 30.0}, index=["TP53", "MYC", "RPL3"])
    options = {"wild_type": as_option("AB"), "knockout": as_option(["KO"]), "gene": "myc"}
    run = Run(workspace, options, {"dataset": Screens.from_frame(scores)})
    assert "also holds 1 gene" in pairs.TOPIC["pair"].make(run).caption
    story = pairs.GENE_RESULTS[0].make(run)
    assert "unresolved" in story.finding and story.table["verdict"].tolist() == ["not called", "unmeasured", "hit"]


def test_calibrated_triage_takes_scores_on_any_scale(workspace):
    screens = workspace.open(PAIR)
    rescaled = replace(screens, values=7 - screens.values * [0.01, 0.02, 0.5, 3], kind=FOLD_CHANGE)
    candidates = [
        Analysis(scores, ALL, Settings(caller="calibrated"), workspace.references())
        .pair(screens.names[:2].tolist(), screens.names[2:].tolist())
        .candidates
        for scores in (screens, rescaled)
    ]
    assert candidates[0] == candidates[1] != []
