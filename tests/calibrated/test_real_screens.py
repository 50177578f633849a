"""The calibrated caller on real screens."""

import pytest

from benchmarks.independent import Checks, broad_panel, misses
from jloe_engine import CallWarning, analyse, call, read_screens, rescue_against, score_counts

pytestmark = pytest.mark.usefixtures("mirror")
# Thinned screens are shallow, and their Bayes factors far from the reference's, on purpose.
on_purpose = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def checks(shared, pancancer, uveal):
    return Checks(shared, broad_panel(pancancer), uveal)


def test_hap1(shared, checks):
    calls = call(read_screens(shared / "expected/hap1_no_resampling.bf"), panel=checks.panel)
    assert (calls.is_hit.sum(), calls.is_called.sum()) == (1629, 2086)
    assert not calls.called.loc[["SOX10", "MDM2"]].any(axis=None)


def test_uveal(uveal, checks):
    called = call(uveal, panel=checks.panel).called
    assert called.to_numpy()[uveal.values >= 20].all()
    assert called.loc["RASGRP3"].sum() == 7
    assert not called.loc["SOX10", "Mel285"]
    assert not called.loc["COPS7A"].any()


def test_jloes_rescues_of_uveal_genes_in_hap1_are_marked(shared, uveal, pancancer):
    replicate = score_counts(shared / "data/counts/hap1_tkov3_counts.txt", "HAP1_T0", screens={"A": "HAP1_T18A"})
    with pytest.warns(CallWarning, match="scale"):
        by_jloe = rescue_against(replicate, uveal)
    table = analyse(replicate, panel=pancancer).appraise(by_jloe).classed(by_jloe.table_of(by_jloe.is_rescued))
    assert table["panel_class"][["SOX10", "MDM2"]].tolist() == ["context gene"] * 2
    assert not call(replicate, panel=pancancer).called["A"]["SOX10"]


@on_purpose
def test_other_libraries_bear_it_out(checks):
    judged = checks.judged(checks.other_libraries(seed=1))
    assert len(judged) == 2 * 12
    for _, way in misses(judged, ["way"]).iterrows():
        assert way["matched"] <= 0.7
        assert way["at 5%"] <= 0.5
        assert way["in the worst screen"] <= 0.05


@on_purpose
def test_held_out_guides_bear_it_out(checks):
    """One split, where the benchmark takes five, so the two ways of splitting are pooled."""
    table = misses(checks.judged(checks.held_out_guides(seed=1)), ["way"])
    assert (table["matched"] <= 0.75).all()
    assert (table["threshold"] <= 1 / 0.9).all()
    assert table.loc["with guides", "false share"] < table.loc["scores alone", "false share"]
