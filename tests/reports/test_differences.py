"""Two arms and selective genes, in `jloe run`, the methods and the settings file."""

import pandas as pd
import pytest

from jloe_engine import JloeError, differential, read_screens, score_counts, selective
from jloe_engine.counts.differential.conditions import arm_choices
from jloe_engine.reports.record import Record
from jloe_engine.reports.run import Run, as_option
from jloe_engine.reports.topics import differences
from jloe_engine.reports.topics import selective as selective_topic
from tests.commands import jloe
from tests.engine.test_differential import ARMS, two_arms
from tests.examples import simulated_scores


def drug_screen(conditions, **screens):
    screens = screens or {"one": ARMS["control"], "two": ARMS["treated"]}
    return score_counts(two_arms(), "T0", screens=screens, conditions=conditions, kind="fold-change")


def test_a_settings_file_repeats_two_arms(workspace, tmp_path):
    run = Run(workspace, {"dataset": workspace.keep(drug_screen({"one": "DMSO", "two": "drug"})), "max_fdr": "1"})
    run = run.at(**differences.TOPIC.pins(run))
    assert run.option("control_arm") == "DMSO" and differences.difference(run).sensitisers
    (settings := tmp_path / "settings.json").write_bytes(Record.of(run).to_json())
    jloe("run", "--settings", settings, "--out", tmp_path / "out")
    written = pd.read_csv(tmp_path / "out/differences.tsv", sep="\t", index_col="gene", keep_default_na=False)
    pd.testing.assert_frame_equal(written, differential(two_arms(), **ARMS, max_fdr=0.01).table, check_index_type=False)
    methods = (tmp_path / "out/all/methods.txt").read_text(encoding="utf-8")
    assert "drug (T1, T2, T3) were compared with those of DMSO (C1, C2, C3)" in methods and "At 1% FDR" in methods


def test_arms_come_from_conditions_and_never_from_names(workspace):
    unlabelled = drug_screen({}, wild_type=ARMS["control"], knockout=ARMS["treated"])
    run = Run(workspace, {}, {"dataset": unlabelled})
    assert differences.TOPIC.pins(run) == {}
    with pytest.raises(JloeError, match="Choose the control arm"):
        differences.difference(run)
    apart = drug_screen({"a": "DMSO", "b": "DMSO", "c": "drug"}, a="C1", b="C2,C3", c="T1")
    assert {name: arm.samples for name, arm in arm_choices(apart).items()} == {
        "DMSO": ("C1", "C2", "C3"),
        "drug": ("T1",),
        "a": ("C1",),
        "b": ("C2", "C3"),
    }
    with pytest.raises(JloeError, match="both arms: C1"):
        differences.difference(Run(workspace, {"control_arm": "DMSO", "treated_arm": "a"}, {"dataset": apart}))


@pytest.fixture
def files(write):
    mine = simulated_scores(screens=6, seed=5).add_prefix("my")
    public = simulated_scores(screens=20)
    mine.iloc[-1], public.iloc[-1] = 40, -20
    return [write(table.to_csv(sep="\t"), f"{name}.tsv") for name, table in {"mine": mine, "public": public}.items()]


def test_the_command_and_its_summary_give_selective_genes(files, tmp_path):
    expected = selective(*map(read_screens, files))
    jloe("run", files[0], "--selective", files[1], "--out", tmp_path / "a")
    jloe("run", files[0], "--selective", files[1], "--settings", tmp_path / "a/summary.json", "--out", tmp_path / "b")
    for out in "ab":
        written = pd.read_csv(tmp_path / out / "all/selective.tsv", sep="\t")
        assert written["gene"].tolist() == expected.table.index.tolist() and expected.genes
    assert "Fisher's exact test" in (tmp_path / "a/all/methods.txt").read_text(encoding="utf-8")
    assert "nothing to compare" in jloe("run", files[0], "--selective", files[0], "--out", tmp_path / "c", fails=True)


def test_a_page_finds_its_group_by_any_column_or_by_hand(workspace, files):
    screens = read_screens(files[1])
    picked = screens.names[:5].tolist()
    given = {"dataset": screens.annotated("BRAF", dict.fromkeys(picked, "mutant"))}
    for options in (
        {"selective_by": "column:BRAF"},
        {"selective_by": "picked", "selective_screens": as_option(picked)},
    ):
        found = selective_topic.selective(Run(workspace, options, given))
        pd.testing.assert_frame_equal(found.table, selective(screens, group=picked).table)
    with pytest.raises(JloeError, match="group is empty"):
        selective_topic.selective(Run(workspace, {"selective_by": "picked"}, given))
