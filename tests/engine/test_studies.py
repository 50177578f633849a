from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from jloe_engine import JloeError, Screens, analyse, rescue_against
from jloe_engine.files.expression import add_expression
from jloe_engine.genesets import GeneSets, Markers
from jloe_engine.studies import near_misses
from jloe_engine.studies.call_tables import by_gene
from jloe_engine.studies.complexes import complex_calls, rank_complexes
from jloe_engine.studies.enrichment import enrichment
from jloe_engine.studies.quality import screen_quality
from jloe_engine.studies.thresholds import compare_thresholds
from tests.examples import screens_of, simulated_scores

NAN = np.nan


def test_enrichment_is_the_hypergeometric_test_against_measured_genes():
    scores = simulated_scores(genes=400)
    scores.iloc[-50:] = NAN
    random = np.random.default_rng(1)
    sets = {f"set {n}": [f"g{row}" for row in random.choice(40 + 20 * n, 25, replace=False)] for n in range(20)}
    table = enrichment(Screens.from_frame(scores), [*scores.index[:60], "G399", "UNKNOWN"], GeneSets("sets", sets))
    rows = [np.array([int(gene[1:]) for gene in sets[name]]) for name in table.index]
    p = [stats.hypergeom.sf((members < 60).sum() - 1, 350, (members < 350).sum(), 60) for members in rows]
    assert_allclose(table["p_value"], p, rtol=1e-9)
    assert_allclose(table["q_value"], stats.false_discovery_control(p), rtol=1e-9)


def test_thresholds_are_compared_by_corrected_t_tests(panel):
    comparison = analyse(panel, tissue="KIDNEY").thresholds
    calls, summary = comparison.counts["calls"], comparison.table
    assert_allclose(summary["calls_p"].iloc[0], 3 * stats.ttest_ind(calls[0], calls[2]).pvalue)
    assert abs(calls[3].sum() - calls[2].sum()) <= 10  # scores have three decimals, so a few tie
    truth, called = comparison.calls.screens.truth, comparison.calls.is_called
    assert_allclose(summary.loc["JLOE", ["true_recall", "true_fdr"]], [called[truth].mean(), 1 - truth[called].mean()])
    assert comparison.outcome.startswith("JLOE beats a plain threshold")


def test_the_outcome_is_stated_when_jloe_loses():
    rescue = analyse(screens_of([[30, 30, 30, 4], [-9, -9, -9, 9]])).rescue
    comparison = compare_thresholds(rescue, lambda: Markers(["G1"], ["G0"]))
    assert comparison.outcome.startswith("JLOE does no better")
    assert comparison.false_genes == "reference non-essentials"


def test_a_knockout_hit_takes_the_first_class_that_fits():
    rows = [[12, -20, 30], [6, 6, 30], [-6, -9, 30], [-6, -5, 30], [-9, NAN, 30], [-9, -9, 9]]
    reference = Screens.from_frame(screens_of([[NAN] * 4, [21, 22, 23, 24]]).scores.add_prefix("R"))
    pair = analyse(screens_of(rows)).pair(["S0", "S1"], ["S2"], analyse(reference))
    classes = ["shared", "likely missed in wild type", "knockout-specific candidate", "unresolved", "unresolved"]
    assert pair.table["class"].sort_index().tolist() == classes


def test_the_knockout_never_lends_the_wild_type_evidence():
    screens = screens_of([[6, 30, 31, 32]])
    assert analyse(screens).pair(["S0"], ["S1", "S2", "S3"]).counts["unresolved"] == 1


def test_simulated_and_real_screens_are_never_mixed(panel):
    with pytest.raises(JloeError, match="never mixed"):
        rescue_against(screens_of([[12]], ["PSMA1"]), panel)
    with pytest.raises(JloeError, match="share no genes"):
        rescue_against(screens_of([[12]], ["A"]), screens_of([[11]], ["B"]))


def test_a_screen_is_no_evidence_for_itself():
    screens = Screens.from_frame(simulated_scores())
    assert len(rescue_against(screens.select(["S3"]), screens).against.reference.screens.names) == 9


def test_a_rescue_of_an_unexpressed_gene_or_a_negative_score_is_flagged(write):
    screens = screens_of([[30] * 7 + [5], [30] * 7 + [-1]])
    rescue = analyse(add_expression(screens, write("gene S7 / G0 0.2 / G1 6"))).rescue
    table = rescue.table_of(rescue.is_rescued)
    assert table[["bf", "expression", "caution"]].to_numpy().tolist() == [
        [5, 0.2, "not expressed"],
        [-1, 6, "negative score"],
    ]
    assert by_gene(rescue)["caution"].tolist() == ["not expressed", "negative score"]


def test_expression_by_bin_weighs_the_screens_with_a_hit(write):
    screens = add_expression(
        screens_of([[20, 20, 0, 0], [20, 0, 0, 0]]), write("gene S0 S1 S2 S3 / G0 4 6 0 0 / G1 2 9 9 9")
    )
    table = near_misses.expression_by_bin(analyse(screens, panel_size=2).saturation)
    # G0 lands in bin 1 in 4 of 6 panels, and G1 in 3.
    assert_allclose(table["initial_expression"], [(4 * 5 + 3 * 2) / 7, 5])


def test_complexes_match_any_case_and_leave_out_subunits_that_are_never_hits():
    analysis = analyse(screens_of([[30, 30, 7], [-9, -9, NAN], [30, -9, 30]], ["Psma1", "Cops7a", "Mcm2"]))
    calls = complex_calls(analysis.rescue, ["PSMA1", "COPS7A", "MCM2", "GPS1"])
    assert calls.table.loc["Psma1"].tolist() == ["hit", "hit", "rescued"]
    assert calls.misses.to_numpy().tolist() == [[0, 0], [1, 1], [1, 0]]
    assert (calls.never_called, calls.absent) == (["Cops7a"], ["GPS1"])
    ranking = rank_complexes(analysis.rescue, GeneSets("", {"a": ["MCM2", "COPS7A"], "b": ["PSMA1", "MCM2"]}))
    assert ranking["rescues"].to_dict() == {"b": 1, "a": 0}


def test_quality_counts_scores_over_five_and_is_zero_without_hits():
    screens = screens_of([[6, -9], [5, -9], [NAN, -9], [9, 2], [-9, 3]])
    table = screen_quality(screens, Markers(["G0", "G1", "G2", "ABSENT"], ["G3", "G4"]))
    assert table[["recall", "precision", "f_measure"]].to_numpy().tolist() == [[0.5] * 3, [0] * 3]
    assert table["sign_flipped"].tolist() == [False, True]


def test_a_genes_cutoff_agrees_with_its_verdicts(panel):
    analysis = analyse(panel, tissue="SKIN")
    against = analysis.of(panel.select(panel.names[:1])).against(analysis)
    for row in analysis.hits.rows[::60]:
        table = analysis.rescue.gene_table(row)
        assert ((table["bf"] >= table["cutoff"]) == (table["verdict"] != "not called")).all()
        assert_allclose(table["call_frequency"][analysis.screens.names], analysis.rescue.frequency[row])
        told = against.explain(row, panel.names[0]).table["call_frequency"][panel.names[0]]
        assert_allclose(told, against.frequency[row, 0], atol=1e-9)


def test_concordance_is_over_shared_genes_and_on_request_shared_lines():
    first = screens_of([[30, 30, 30], [30, 30, 7], [30, 30, 30]], ["A", "B", "C"]).scores
    second = screens_of([[30, 30, -9], [30, 30, 30]], ["A", "B"]).scores
    first, second = (
        first.set_axis(["HT-29", "X", "Y"], axis=1),
        second.set_axis(["HT29_LARGE_INTESTINE", "Z", "W"], axis=1),
    )
    sides = [analyse(Screens.from_frame(scores)) for scores in (first, second)]
    assert sides[0].concordance(sides[1]).table["jaccard"].tolist() == [0, 0, 0.5]
    assert sides[0].concordance(sides[1], only_shared_lines=True).table["jaccard"].iloc[0] == 1


def test_the_planner_recommends_nothing_that_the_data_cannot_test(panel):
    plan = analyse(panel.tissue("SKIN").select(panel.tissue("SKIN").names[:4])).plan
    assert plan.recommended is None
    assert plan.table.index.unique("screens").tolist() == [1, 2]


def test_left_out_screens_are_in_no_analysis():
    screens = Screens.from_frame(simulated_scores())
    assert analyse(replace(screens, left_out=("S1",))).rescue.calls.equals(
        analyse(screens.select(screens.names.drop("S1"))).rescue.calls
    )
