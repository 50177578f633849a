"""Datasets from a notebook: DataFrames and AnnData."""

import sys
from dataclasses import replace

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from jloe_engine import JloeError, Screens, read_screens
from tests.examples import simulated_scores

SCORES = simulated_scores(genes=300, screens=4)
SAMPLES = pd.DataFrame({"tissue": ["skin", "skin", "eye", None], "arm": [*"abab"], "dose/day": 1.5}, SCORES.columns)
LEVELS = (SCORES.abs() / 5).iloc[:, :3]


def test_a_frame_gets_the_readers_checks():
    assert Screens.from_frame(-SCORES / 30).kind.name == "gene-effect"
    assert Screens.from_frame(SCORES > 10).kind.name == "binary"
    untidy = pd.concat([SCORES.assign(n_guides=4, FDR=0.5, note="x"), SCORES[:1].rename(index={"G0": "LacZ"})])
    for frame in (SCORES.T, SCORES.reset_index(), SCORES.astype("Float64"), SCORES.astype(str), untidy):
        screens = Screens.from_frame(frame)
        assert (screens.kind.name, screens.scores.to_dict()) == ("bf", SCORES.to_dict())


def test_a_transposed_real_frame_is_ten_screens_and_a_flipped_one_is_refused(uveal):
    assert Screens.from_frame(uveal.scores.rename_axis(index=None, columns=None).T).scores.equals(uveal.scores)
    with pytest.raises(JloeError, match="sign looks flipped"):
        Screens.from_frame(-uveal.scores)


def test_small_frames_are_bayes_factors_as_they_stand():
    for frame in (pd.DataFrame([[1, 0], [0, 1]]), pd.DataFrame(np.full((2, 30), -0.5)), pd.Series({"MYC": 0.5})):
        screens = Screens.from_frame(frame)
        assert (screens.kind.name, screens.values.shape[0]) == ("bf", len(frame))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (SCORES.to_numpy(), "must be a DataFrame"),
        (SCORES.rename_axis(index=None).T, "would be 300 screens .* may be transposed"),
        (SCORES[:0], "is empty"),
        (SCORES.set_axis([*"AABC"], axis=1), "a name of its own: A"),
        (SCORES.rename(index={"G1": "G0"}), "same gene more than once"),
        (SCORES.astype(object).replace(SCORES.iloc[2, 1], "failed"), "row G2, column S1: 'failed'"),
        (SCORES.replace(SCORES.iloc[2, 1], np.inf), "must be finite"),
        (SCORES.reset_index().melt("GENE", var_name="screen"), "Pivot it"),
    ],
    ids=range(8),
)
def test_a_bad_frame_names_its_cause(frame, cause):
    with pytest.raises(JloeError, match=cause):
        Screens.from_frame(frame)


def test_a_frame_takes_a_sample_table_a_series_and_expression():
    for given in ({"samples": SAMPLES}, {"samples": SAMPLES.reset_index()}, {"samples": SAMPLES["tissue"]}):
        assert Screens.from_frame(SCORES, **given).tissues == ("skin", "skin", "eye", "")
    assert Screens.from_frame(SCORES, tissues=SAMPLES["tissue"]).tissues == ("skin", "skin", "eye", "")
    assert Screens.from_frame(SCORES, samples=SAMPLES).conditions == (*"abab",)
    for levels in (LEVELS, LEVELS.T):
        assert_array_equal(Screens.from_frame(SCORES, expression=levels).expression.by_screen[:, :3], LEVELS)


def test_a_mistyped_keyword_gets_a_suggestion():
    with pytest.raises(JloeError, match="Did you mean 'orientation'"):
        read_screens("x.tsv", orientaton="genes-in-rows")
    with pytest.raises(JloeError, match="Did you mean 'tissues'"):
        Screens.from_frame(SCORES, tissue={})


def test_anndata_keeps_a_dataset_whole_in_memory_and_on_disk(tmp_path):
    screens = Screens.from_frame(SCORES, samples=SAMPLES, expression=LEVELS, kind="other", threshold=3, name="lab")
    screens = replace(screens.regrouped({"S0": "mine"}), simulated=True, left_out=("S1",))
    data = screens.to_anndata()
    assert (data.shape, data.obs.loc["S2", "tissue"]) == ((4, 300), "eye")
    data.write_h5ad(tmp_path / "lab.h5ad")
    reread = anndata.read_h5ad(tmp_path / "lab.h5ad")
    for again in (Screens.from_anndata(data), Screens.from_anndata(reread), read_screens(tmp_path / "lab.h5ad")):
        assert (again.name, again.content_hash) == ("lab", screens.content_hash)
        assert_array_equal(again.samples, screens.samples)
        assert_array_equal(again.expression.by_screen, screens.expression.by_screen)


def test_another_tools_anndata_may_lie_either_way_and_hold_layers():
    samples = pd.DataFrame({"day": 14, "donor": [*"wxyz"]}, SCORES.columns.astype(object))
    genes = pd.DataFrame(index=SCORES.index.astype(object))
    data = anndata.AnnData(SCORES.to_numpy().T, samples, genes, layers={"lfc": -SCORES.to_numpy().T / 9})
    for screens in (Screens.from_anndata(data), Screens.from_anndata(data.T)):
        assert (screens.scores.to_dict(), screens.annotations["donor"]) == (SCORES.to_dict(), (*"wxyz",))
    chosen = Screens.from_anndata(data, layer="lfc", kind="fold-change", group_by="donor")
    assert (chosen.values[0, 0], chosen.tissues) == (-SCORES.iloc[0, 0] / 9, (*"wxyz",))


def test_hdf5_that_is_not_anndata_or_points_elsewhere_is_refused(tmp_path):
    with h5py.File(path := tmp_path / "a.h5ad", "w") as file:
        file["other"] = [1, 2]
    with pytest.raises(JloeError, match="not an AnnData file"):
        read_screens(path)
    with h5py.File(path, "a") as file:
        file["X"] = h5py.ExternalLink(str(tmp_path / "b.h5"), "X")
    with pytest.raises(JloeError, match="points to data outside itself"):
        read_screens(path)


def test_without_anndata_the_message_says_how_to_get_it(monkeypatch, write):
    monkeypatch.setitem(sys.modules, "anndata", None)
    for use in (Screens.from_frame(SCORES).to_anndata, lambda: read_screens(write(b"\x89HDF\r\n\x1a\n"))):
        with pytest.raises(JloeError, match=r"pip install 'jloe-dashboard\[anndata\]'"):
            use()


def test_some_genes_alone_keep_their_expression():
    screens = Screens.from_frame(SCORES, expression=LEVELS)
    assert_array_equal(screens.only(np.array([7, 2])).expression.by_screen, screens.expression.by_screen[[7, 2]])


@pytest.mark.parametrize("lines", [LEVELS, LEVELS.add_prefix("other")])
def test_a_screen_without_its_line_takes_the_typical_expression(lines):
    expression = Screens.from_frame(SCORES, expression=lines).expression
    expected = pd.DataFrame({name: lines.get(name, lines.mean(axis=1)) for name in SCORES}).to_numpy()
    assert_allclose(expression.at(np.array([5, 1])), expected[[5, 1]])
    assert_allclose(expression.at(np.array([5, 1]), np.array([3, 0])), expected[[5, 1], [3, 0]])
    silent = pd.DataFrame({name: lines[name] < 1 if name in lines else (lines < 1).all(axis=1) for name in SCORES})
    assert_array_equal(expression.unexpressed, silent)
