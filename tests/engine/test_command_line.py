import errno
import json
import os
from dataclasses import replace

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from jloe_engine import Screens, rescue, rescue_against
from tests.commands import jloe
from tests.examples import simulated_scores


def table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


@pytest.fixture
def scores(write):
    return write(simulated_scores(screens=32).to_csv(sep="\t"))


def test_run_writes_the_engines_tables(scores, tmp_path):
    options = {"threshold": 8, "panel_size": 5, "priors": "published", "rule": "notebook", "min_call": 0.9}
    jloe(
        "run",
        scores,
        "--out",
        tmp_path / "out",
        *(f"--{name.replace('_', '-')}={value}" for name, value in options.items()),
    )
    expected, folder = rescue(Screens.from_frame(simulated_scores(screens=32)), **options), tmp_path / "out/all"
    assert_allclose(table(folder / "calls.tsv"), expected.calls, atol=1e-6)
    assert_allclose(table(folder / "log_odds.tsv"), expected.log_odds, atol=1e-6)
    assert len(table(folder / "rescued.tsv")) == expected.is_rescued.sum()
    assert {"cumulative.tsv", "rmse.tsv", "saturation.tsv"} <= {file.name for file in folder.iterdir()}
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert options.items() <= summary["settings"].items()
    assert list(summary["checksums"]) == ["scores.tsv"]
    assert {"screens", "mean_hits", "essentials", "fdr", "priors"} <= set(summary["tissues"]["all"])


def test_tissues_get_safe_folders_and_common_essentials(scores, write, tmp_path):
    samples = write(
        "screen,tissue\n" + "".join(f"S{n},{'../up' if n < 16 else 'skin'}\n" for n in range(32)), "samples.csv"
    )
    jloe("run", scores, "--samples", samples, "--out", tmp_path / "out")
    assert sorted(folder.name for folder in (tmp_path / "out").iterdir() if folder.is_dir()) == ["skin", "up"]
    assert not (tmp_path / "up").exists()
    assert 20 < len((tmp_path / "out/common_essentials.txt").read_text().splitlines()) <= 60


def test_a_summary_repeats_its_run_and_refuses_other_scores(scores, write, tmp_path):
    jloe("run", scores, "--out", tmp_path / "a", "--threshold", 6, "--set", "cap=5", "--set", "fdr_to=30%")
    jloe("run", scores, "--settings", tmp_path / "a/summary.json", "--out", tmp_path / "b")
    for file in (tmp_path / "a/all").iterdir():
        assert file.read_bytes() == (tmp_path / "b/all" / file.name).read_bytes()
    other = write(simulated_scores(screens=32, seed=1).to_csv(), "other.csv")
    assert "a change in its scores" in jloe(
        "run", other, "--settings", tmp_path / "a/summary.json", "--out", tmp_path / "c", fails=True
    )


def test_a_second_run_leaves_no_table_of_the_first(scores, write, tmp_path):
    jloe("run", scores, "--out", tmp_path / "out")
    (mine := tmp_path / "out/all/notes.txt").write_text("mine")
    jloe("run", write((simulated_scores() >= 10).astype(int).to_csv(), "calls.csv"), "--out", tmp_path / "out")
    assert not (tmp_path / "out/all/calls.tsv").exists()
    assert mine.exists()


def test_run_against_a_reference(scores, write, tmp_path):
    own = simulated_scores(screens=2, seed=5).add_prefix("my")
    jloe("run", write(own.to_csv(), "mine.csv"), "--against", scores, "--out", tmp_path / "out")
    expected = rescue_against(Screens.from_frame(own), Screens.from_frame(simulated_scores(screens=32)))
    assert_allclose(table(tmp_path / "out/all/calls.tsv"), expected.calls, atol=1e-6)
    assert set(table(tmp_path / "out/all/verdicts.tsv")["verdict"]) == {"hit", "rescued", "not called"}


def test_every_file_of_a_simulated_run_says_so(tmp_path):
    jloe(
        "run",
        "Simulated second library",
        "--compare",
        "Simulated panel",
        "--compare-tissue",
        "LARGE_INTESTINE",
        "--out",
        tmp_path / "out",
    )
    files = list((tmp_path / "out").rglob("*.*"))
    assert {"concordance.tsv", "thresholds.tsv", "enrichment.tsv", "expression_by_bin.tsv"} <= {
        file.name for file in files
    }
    assert [file.name for file in files if "simulated" not in file.read_text()] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--threshold", "-2"], "BF threshold must be from 0"),
        (["--tissue", "moon"], "no tissue called 'moon'"),
        (["--kind", "binary"], "values other than 0 and 1"),
        (["--priors", "mine"], "must be one of auto, own, published"),
        (["--set", "fdr_step=0.0000011"], "the limit is 40,000"),
        (["missing.tsv"], "no file or folder at missing.tsv"),
    ],
)
def test_bad_input_ends_with_a_sentence(scores, tmp_path, arguments, cause):
    assert cause in jloe("run", scores, "--out", tmp_path / "out", *arguments, fails=True)


def test_fetch_lists_makers_and_terms_and_fills_the_library(mirror, workspace):
    assert "CC BY-NC 4.0" in jloe("fetch")
    jloe("fetch", "references", "uveal")
    assert workspace.open("Uveal melanoma").values.shape == (18006, 10)


def test_output_in_windows_1252_does_not_crash(scores, tmp_path):
    said = jloe("run", scores, "--out", tmp_path / "out", apart=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "(BF >= 10)" in said
    assert "taken to hold Bayes factors" in said


@pytest.mark.parametrize("obstacle", ["a full disk", "a folder in a table's place"])
def test_a_failed_run_leaves_the_earlier_results_whole(scores, tmp_path, monkeypatch, obstacle):
    def contents():
        return {file: file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file()}

    def full(matrix, path, caveat):
        path.write_text("gene\tS")
        raise OSError(errno.ENOSPC, "No space left on device")

    jloe("run", scores, "--out", tmp_path / "out")
    if obstacle == "a full disk":
        monkeypatch.setattr("jloe_engine.reports.folder.write_matrix", full)
    else:
        (tmp_path / "out/all/rmse.tsv").unlink()
        (tmp_path / "out/all/rmse.tsv").mkdir()
    before = contents()
    assert "earlier results are unchanged" in jloe(
        "run", scores, "--threshold", 6, "--out", tmp_path / "out", fails=True
    )
    assert contents() == before


def test_run_writes_figures_on_request(chromium, scores, tmp_path):
    jloe("run", scores, "--figures", "--out", tmp_path)
    assert "Cumulative essentials" in (tmp_path / "all/figures/cumulative.svg").read_text()
    assert (tmp_path / "all/figures/rmse.pdf").read_bytes().startswith(b"%PDF")


def add_markers(workspace, write):
    for key, first in (("essentials", 0), ("non-essentials", 200)):
        workspace.references().add(key, write("\n".join(f"G{first + n}" for n in range(50)), f"{key}.txt"))


def test_a_second_dataset_s_kind_is_told_and_its_remedies_work(scores, workspace, write, tmp_path):
    add_markers(workspace, write)
    other, out = simulated_scores(seed=1), ("--out", tmp_path / "out")
    said = jloe("run", scores, "--compare", write(other.to_csv(), "plain.csv"), *out)
    assert "plain was taken to hold Bayes factors" in said

    scaled = ("run", scores, "--compare", write(other.to_csv(), "scaled.csv"), *out)
    assert "--read compare.kind=" in jloe(*scaled, "--kind", "bf", fails=True)
    assert "scaled holds scaled Bayes factors" in jloe(*scaled, "--read", "compare.kind=scaled-bf")
    assert "FLAG.OPTION=VALUE" in jloe(*scaled, "--read", "against.kind=bf", fails=True)
    assert "is BF ≥ 10" in jloe(*scaled, "--read", "compare.kind=bf", "--read", "compare.threshold=3", fails=True)

    changes = ("run", scores, "--compare", write((-other / 10).to_csv(), "lfcs.csv"), *out)
    said = jloe(*changes, fails=True)
    assert "lfcs: These scores" in said and "--read compare.threshold=" in said
    jloe(*changes, "--read", "compare.threshold=-1")
    jloe(*changes, "--settings", tmp_path / "out/summary.json")
    assert "log2 fold change ≤ -1" in (tmp_path / "out/all/methods.txt").read_text(encoding="utf-8")


def test_a_group_too_small_for_selective_genes_is_told(scores, write, tmp_path):
    one = write(simulated_scores(screens=1, seed=5).add_prefix("my").to_csv(), "one.csv")
    assert "too few screens" in jloe("run", one, "--selective", scores, "--out", tmp_path / "out")
    assert "too few screens" in json.loads((tmp_path / "out/summary.json").read_text())["tissues"]["all"]["selective"]


@pytest.mark.parametrize("caller", ["calibrated", "threshold"])
def test_only_jloe_takes_a_pair_s_reference(scores, tmp_path, caller):
    pair = ("--wild-type", "S0", "--knockout", "S1", "--pair-reference", scores)
    assert "Leave --pair-reference out" in jloe("run", scores, *pair, "--caller", caller, "--out", tmp_path, fails=True)


def test_only_what_is_lacking_is_to_be_fetched(scores, workspace, write, tmp_path):
    assert "`jloe fetch references pancancer`" in jloe("run", scores, "--out", tmp_path / "out")
    add_markers(workspace, write)
    public = Screens.from_frame(simulated_scores(seed=1), name="public")
    workspace.save(replace(public, origin=replace(public.origin, credit="Broad and Sanger panel: its makers")))
    assert 'these lists, add --panel "public".' in jloe("run", scores, "--out", tmp_path / "out")
