"""The numbers and sentences of pages and files, on real screens."""

import re
from dataclasses import replace

import numpy as np
import pytest

from jloe_engine import JloeError, analyse, fit, read_screens, rescue
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.run import Run
from jloe_engine.reports.topics import compare, complexes, entries, gene, rescued, tissues
from tests.examples import screens_of
from tests.server.client import page_parts, page_text


@pytest.fixture(scope="module")
def colorectal(shared):
    return read_screens(shared / "data/screens/score_colorectal_binary.tsv.gz")


@pytest.fixture(scope="module")
def skin(shared):
    return read_screens(shared / "data/screens/skin_gene_effect.csv.gz")


def run_of(workspace, dataset, given=None, **options):
    given = {"dataset": dataset, **(given or {})}
    return Run(workspace, {role: screens.name for role, screens in given.items()} | options, given)


@pytest.mark.parametrize("threshold", [-0.5, -0.8])
def test_gene_effects_have_one_threshold_in_every_result(workspace, skin, mirror, threshold):
    halves = [skin.select(skin.names[:30]), replace(skin.select(skin.names[30:]), name="rest")]
    run = run_of(workspace, halves[0], {"other": halves[1]}, score_threshold=str(threshold), threshold="3")
    found = compare.compared(run)
    for calls, half in zip((run.analysis.calls, found.second), halves, strict=True):
        assert (calls.is_hit == (half.values <= threshold)).all()
        assert not (calls.is_rescued & (half.values <= threshold)).any()
    assert f"(hits: gene effect ≤ {threshold})" in methods_text(run)


def test_a_bf_threshold_is_refused_for_gene_effects(skin):
    with pytest.raises(JloeError, match="give `score_threshold`"):
        rescue(skin, threshold=5)


def test_a_scaled_bf_of_exactly_zero_is_no_hit_on_the_derived_scale(uveal, mirror):
    scores = (uveal.scores - 10).round()
    calls = rescue(uveal.from_frame(scores, kind="scaled-bf"))
    assert (scores == 0).any(axis=None)
    assert (calls.is_hit == (scores > 0)).all(axis=None)


def test_jloe_gives_no_probability(client, workspace, uveal):
    assert "probability" not in rescue(uveal).table
    assert "log_odds" in rescue(uveal).table
    assert "probability" not in page_text(client, "fit", dataset=workspace.keep(uveal))


def test_the_miss_rate_gives_its_depth_and_its_poor_screens(client, workspace, uveal, colorectal, mirror):
    text = page_text(client, "fit", dataset=workspace.keep(uveal))
    assert "Fitted over 8 screens, one screen misses about 29%" in text
    assert "without the 4 screens of low quality it is 13%" in text
    text = page_text(client, "fit", dataset=workspace.keep(colorectal))
    assert "misses about 18%" in text
    assert "7% over 4 screens and 31% over 16 screens" in text


def test_a_miss_rate_is_never_negative(shared):
    replicates = read_screens(shared / "data/screens/uveal_replicates_bf.tsv.gz").select(["MP41.1", "MP41.2", "MP41.3"])
    assert min(fit(replicates).estimates["miss_rate"]) == 0


def test_a_best_fit_on_the_edge_of_the_grid_makes_no_claim(client, workspace, uveal):
    options = {"dataset": workspace.keep(uveal), "essentials_from": "1800", "essentials_to": "2600"}
    assert fit(uveal, essentials_from=1800, essentials_to=2600).miss_rate is None
    for text in (page_text(client, "fit", **options), methods_text(Run(workspace, options))):
        assert "no miss rate" in text
        assert "54%" not in text


def test_the_planner_shows_only_the_data(colorectal):
    plan = analyse(colorectal).plan
    assert list(plan.table) == ["data_recall", "data_fdr"]
    assert "model" not in str(plan.chart().figure["data"]).lower() + plan.advice


def test_hits_a_screen_is_one_number_where_values_are_missing(client, workspace, uveal):
    blanked = np.where(np.random.default_rng(0).random(uveal.values.shape) < 0.1, np.nan, uveal.values)
    name = workspace.keep(replace(uveal, values=blanked))
    shown = {
        re.search(r"(\S+) hits a screen", page_text(client, page, dataset=name))[1]
        for page in ("fit", "rescued", "data")
    }
    assert shown == {f"{np.nansum(np.nanmean(np.where(np.isnan(blanked), np.nan, blanked >= 10), axis=1)):.0f}"}


def test_the_methods_tell_only_of_what_was_set_up(client, workspace, uveal):
    options = {"dataset": workspace.keep(uveal), "wild_type": '["MP41"]', "knockout": '["MP46"]'}
    options["pair_reference"] = options["dataset"]
    address = page_parts(client, "pairs", **options)[0]["address"]["options"]
    methods = methods_text(Run(workspace, address))
    assert "MP46" in methods
    assert uveal.names[0] not in methods
    assert "reference" not in page_parts(client, "mine", **address)[0]["address"]["options"]
    assert not re.search("interest|Jaccard", methods_text(Run(workspace, {})))


def test_compare_matches_lines_by_their_sample_table_and_offers_renamed_genes(
    workspace, pancancer, colorectal, uveal, mirror
):
    run = run_of(workspace, pancancer, {"other": colorectal}, tissue="all", lines="shared")
    assert compare.TOPIC["shared-lines"].make(run).table.index.nunique() == 29
    renamed = replace(uveal, genes=uveal.genes.map(lambda name: {"DARS": "DARS1", "KARS": "KARS1"}.get(name, name)))
    run = run_of(workspace, colorectal, {"other": renamed})
    assert {"DARS", "KARS"} <= set(compare.renamed_genes(run))
    assert {"DARS", "KARS"} <= set(compare.compared(run.at(spelling="current")).shared_genes)


def test_files_carry_their_subject(workspace, uveal, colorectal):
    run = run_of(workspace, uveal, {"other": colorectal}, screen="MP46", gene="rpl3", complex="MCM complex")
    made = {entry.result.name: (entry.result, entry.made) for entry in entries(run)}
    for name, subject in {
        "rescued": "MP46",
        "gene-screens": "RPL3",
        "complex": "MCM complex",
        "concordant": colorectal.name,
    }.items():
        result, shown = made[name]
        assert subject in result.download_stem(run, shown)
        assert subject in result.heading(run, shown)
        assert subject in shown.data().to_csv()


def test_reasons_give_the_plain_cause_first_and_never_contradict_the_verdict(uveal):
    calls = rescue(uveal)
    assert rescue(screens_of([[30, 5.4]])).reason(0, 1) == "BF 5.4 is under the cutoff of 6.6."
    compared = 0
    for row in np.flatnonzero(calls.hits_per_gene)[::12]:
        for verdict, reason in calls.gene_table(row)[["verdict", "reason"]].to_numpy():
            score, needed = map(float, re.match(r"BF (\S+) .* of (-?\d+\.\d+)", reason).groups())
            assert (score >= needed) == (verdict != "not called")
            assert "%" not in reason
            compared += 1
    assert compared > 1000


def test_a_cell_of_the_grid_is_never_rounded(client, panel):
    grid = {"fdr_from": 0.00125, "fdr_step": 0.0025}
    best = fit(panel, tissue="LARGE_INTESTINE", **grid).fdr
    assert f"{100 * best:.3f}% model's FDR" in page_text(client, "fit", fdr_from="0.125", fdr_step="0.25")


def test_a_filtered_screen_is_not_offered_and_is_named_if_asked_for(client, workspace, uveal, mirror):
    options = {"dataset": workspace.keep(uveal), "min_quality": "0.8"}
    assert "MP46" in analyse(uveal).poor_screens
    for page in ("rescued", "mine", "pairs", "gene"):
        assert "MP46" not in str(
            [part["controls"] for part in page_parts(client, page, **options) if "controls" in part]
        )
    assert "The quality filter leaves out MP46" in page_text(client, "rescued", screen="MP46", **options)
    against = {"mine": '["MP46"]', "reference": options["dataset"]}
    assert "The quality filter leaves out MP46" in page_text(client, "mine", **against, **options)


def test_each_tissues_unique_genes_follow_the_sidebar(workspace, pancancer):
    unique = analyse(pancancer).lineages.unique
    for tissue in analyse(pancancer).lineages.tissues:
        rows = tissues.TOPIC["lineage"].make(run_of(workspace, pancancer, tissue=tissue, part="own-unique"))
        assert rows.table.index.tolist() == unique.index[unique == tissue].tolist()


def test_saturation_says_which_fdr_it_means(colorectal):
    assert analyse(colorectal).saturation.headline == (
        "From 4 of 8 up, each bin's own false discovery rate (FDR) is under 5%. The cumulative FDR, of all genes that "
        "are hits in at least 4, is 0.7%."
    )


def test_no_dataset_is_compared_with_itself(client):
    second = "Simulated second library"
    assert page_parts(client, "compare", dataset=second)[0]["address"]["options"]["other"] == "Simulated panel"
    assert "the same screens on both sides" in page_text(client, "compare", dataset=second, other=second)


def test_the_methods_describe_a_caller_once_and_name_the_reference_lists(workspace, uveal, pancancer, mirror):
    options = {"caller": "calibrated", "my_caller": "calibrated"}
    run = run_of(workspace, uveal.select(["MP41"]), {"panel": pancancer}, **options)
    methods = methods_text(run)
    assert methods.count("empirical Bayes") == 1
    assert "CEGv2 (Hart et al., 2017) and NEGv1" in methods
    found = complexes.subunit_calls(run)
    assert found.misses.to_numpy() @ [1, -1] == (found.table == "rescued").sum(axis=None) > 0


def test_one_screen_has_no_empty_list_of_rescues(workspace, uveal):
    run = run_of(workspace, uveal.select(["MP41"]), gene="RPL3")
    assert rescued.TOPIC["rescues"].make(run) is None
    assert len(rescued.TOPIC["rescued"].make(run).table) == (uveal.scores["MP41"] >= 10).sum()
    assert "rescued 0" not in methods_text(run)
    assert gene.TOPIC["gene-screens"].make(run).table["verdict"].tolist() == ["hit"]
