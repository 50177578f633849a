"""Figures from the paper, and from real screens."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks import validation
from jloe_engine import Settings, analyse, read_screens, rescue, rescue_against
from jloe_engine.method.synthetic import fit_curve
from jloe_engine.published import GENES, TISSUE_SIZES

PAPER_CURVE = np.array([1286.59, 1691.07, 1925.21, 2096.07, 2231.13, 2335.70, 2435.29, 2508.38])
PAPER_GRID = {"essentials_from": 1200, "essentials_to": 2600, "essentials_step": 100, "fdr_from": 0, "fdr_to": 0.15}


@pytest.fixture(scope="module")
def paper_fit():
    return fit_curve(PAPER_CURVE, GENES, Settings(**PAPER_GRID), hits=1287)


def test_the_papers_fit(paper_fit):
    assert (paper_fit.essentials, paper_fit.fdr, round(paper_fit.rmse, 2)) == (1600, 0.095, 24.74)
    assert paper_fit.estimates["essentials"] == (1600, 1500, 1800)
    assert round(paper_fit.estimates["miss_rate"][0], 2) == 0.2


def test_the_exact_grid_is_near_the_authors_one_draw(paper_fit, shared):
    theirs = pd.read_csv(shared / "expected/paper_rmse_grid.tsv", sep="\t", index_col=0).to_numpy()
    gaps = np.abs(paper_fit.errors - theirs)
    assert (round(np.median(gaps), 1), round(gaps.max(), 1)) == (2.1, 21.1)


def test_project_score_colorectal(shared):
    screens = read_screens(shared / "data/screens/score_colorectal_binary.tsv.gz")
    analysis = analyse(screens, **PAPER_GRID)
    assert_allclose(
        analysis.cumulative.curve[:8],
        [1304.06, 1734.82, 1993.07, 2182.34, 2333.60, 2460.33, 2569.73, 2666.18],
        atol=0.005,
    )
    assert_allclose(
        analysis.saturation.initial, [771.64, 362.45, 245.34, 198.46, 190.94, 219.92, 287.57, 389.86], atol=0.005
    )
    assert_allclose(analysis.saturation.subsequent, [408.93, 84.99, 23.97, 7.01, 1.85, 0.41, 0.07, 0.01], atol=0.005)
    assert (analysis.fit.essentials, analysis.fit.fdr) == (1600, 0.11)
    assert round(analysis.plan.table["data_fdr"][4, 2], 3) == 0.069
    assert analysis.plan.recommended != (2, 4)
    depths = [analyse(screens, fit_depth=depth, **PAPER_GRID).fit.estimates["miss_rate"][0] for depth in (4, 8, 16)]
    assert [round(100 * rate) for rate in depths] == [13, 18, 31]


def test_core_and_context_in_the_pancancer_matrix(pancancer):
    lineages = analyse(pancancer).lineages
    assert (len(lineages.tissues), len(lineages.common), len(lineages.unique)) == (18, 1438, 292)
    assert lineages.unique[["SOX10", "MITF", "FOXA1"]].str.lower().tolist() == ["skin", "skin", "breast"]
    assert lineages.intersections.index.to_numpy().sum() == len(lineages.common) + len(lineages.context)


def test_the_uveal_table(shared, uveal):
    assert validation.uveal_table(shared).to_numpy().tolist() == [
        [8219, 47, 66.5, 0],
        [11512, 154, 79.7, 623],
        [11584, 83, 88.6, 0],
        [12683, 180, 91.0, 159],
    ]
    result = rescue(uveal)
    assert (round(result.frequency.sum(), 2), len(result.rescued_genes)) == (12543.39, 1089)


def test_the_held_out_check(shared):
    table = validation.held_out_table(shared)
    assert table.loc["all"].tolist()[:4] == [28012, 10262, 5020, 7934]
    assert table["matched threshold"].tolist()[:3] == [7.193, 7.561, 9.153]


@pytest.mark.filterwarnings("ignore:The reference's usual hits")  # the poor lines are shallow
def test_each_uveal_line_against_the_other_nine_agrees_with_all_ten(uveal):
    together = rescue(uveal)
    for name in uveal.names:
        alone = rescue_against(uveal.select([name]), uveal.select(uveal.names.drop(name)))
        assert_allclose(alone.calls[name], together.calls[name], atol=1e-9)
        assert_allclose(alone.log_odds[name], together.log_odds[name], atol=1e-9)


def test_the_derived_scale_on_skin_gene_effects(shared, mirror):
    analysis = analyse(read_screens(shared / "data/screens/skin_gene_effect.csv.gz"))
    calls, low = analysis.rescue, analysis.screens.values <= -0.5
    assert low.sum() == 72_670
    assert (calls.is_hit == low).all()
    assert (calls.verdict.to_numpy()[low] == "hit").all()
    assert calls.is_rescued.any()
    assert calls.mean_hits == pytest.approx(analysis.hits.mean)
    assert analysis.rescue.caveat == "derived scale"
    assert analysis.hits.definition == "gene effect ≤ -0.5"


def test_the_quality_of_hap1(shared, mirror):
    quality = analyse(read_screens(shared / "expected/hap1_cross_validated.bf")).quality.iloc[0]
    assert [round(quality[name], 3) for name in ("recall", "precision", "f_measure")] == [0.946, 1.0, 0.972]


def test_the_simulated_panel_is_calibrated_to_the_paper(panel):
    assert panel.values.shape == (18111, 659)
    assert {name: len(columns) for name, columns in panel.groups.items()} == TISSUE_SIZES
    assert_allclose(analyse(panel).cumulative.curve[:8], PAPER_CURVE, rtol=0.05)
    colorectal = analyse(panel, tissue="LARGE_INTESTINE")
    bins = colorectal.saturation.initial
    lowest = bins.argmin()
    assert lowest in (3, 4)
    assert (np.diff(bins[: lowest + 1]) < 0).all()
    assert (np.diff(bins[lowest:]) > 0).all()
    assert not colorectal.rescue.is_called[panel.locate(["COPS7A", "COPS7B"])].any()
