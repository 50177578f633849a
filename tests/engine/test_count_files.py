"""Count tables, guide libraries and sample sheets as labs have them, through `jloe bf`."""

import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest

from jloe_engine import JloeError, read_screens
from jloe_engine.cli import bf
from jloe_engine.counts.api import planned, score_counts
from jloe_engine.files.contents import MisplacedError
from jloe_engine.files.counts import read_guides, read_with_library
from jloe_engine.files.guide_library import read_library
from tests.commands import jloe


@pytest.fixture
def faults(shared, mirror):
    return shared / "inputs/faults"


@pytest.fixture
def run(faults, tmp_path):
    """The scores as `jloe run` would read them, and what was said."""

    def scored(name, *options):
        said = jloe("bf", faults / name, *(options or ("--control", "T0")), "--out", tmp_path / "out.bf")
        return read_screens(tmp_path / "out.bf").scores, said

    return scored


def hits(scores):
    return int((scores >= 10).sum(axis=None))


@pytest.mark.parametrize(
    ("name", "options", "expected", "note"),
    [
        ("clean_counts.tsv", (), 59, "No sample is in doubt, of 4."),
        ("missing_counts.tsv", (), 59, "missing counts, in"),
        ("absent_guides.tsv", (), 56, "Unmeasured, with no guide left: 8 genes (AARS"),
        ("dead_replicate.tsv", (), 55, "C is nearly empty, with 0.021 reads a guide. It is left out."),
        ("gene_id_column.tsv", (), 59, "Set aside what is no sample: Annotated Gene ID."),
        ("clean_counts.tsv", ("--library", "sparse_library.csv"), 59, "No copy-number correction was made: the guide"),
        ("counts_without_genes.tsv", ("--library", "sparse_library.csv"), 59, "places 300 genes"),
        ("clean_counts.tsv", ("--library", "library_two_keys.tsv"), 59, "places 300 genes"),
        ("repeated_id.tsv", ("--repeats", "separate"), 59, "Kept 2 rows with a repeated guide id as separate guides"),
        ("repeated_id.tsv", ("--repeats", "drop"), 59, "Dropped 2 rows with a repeated guide id: sgZNF555_1."),
    ],
)
def test_each_fault_has_its_right_answer(run, faults, name, options, expected, note):
    scores, said = run(name, "--control", "T0", *(faults / part if "." in part else part for part in options))
    assert note in said
    assert hits(scores) == expected
    assert scores.filter(like="ZNF50", axis=0).max(axis=None) < 0


def test_a_gene_without_control_reads_is_unmeasured(run):
    for name in ("missing_control.tsv", "absent_guides.tsv"):
        assert run(name)[0].loc["AARS"].isna().all()


def test_a_column_of_gene_numbers_is_set_aside_whatever_its_name(faults):
    table = pd.read_csv(faults / "gene_id_column.tsv", sep="\t").rename(columns={"Annotated Gene ID": "NCBI"})
    assert read_guides(table).samples == ["T0", "A", "B", "C"]


def test_repeated_ids_are_refused_with_a_way_on(faults, tmp_path):
    said = jloe("bf", faults / "repeated_id.tsv", "--control", "T0", "--out", tmp_path / "out.bf", fails=True)
    assert "sgZNF555_1" in said
    assert "--repeats: separate, drop" in said


def test_genes_that_became_one_date_stay_apart(run, faults):
    scores, clean = (
        run(name, "--control=T0", "--no-resampling")[0] for name in ("day_numbers.tsv", "clean_counts.tsv")
    )
    assert len(scores) == len(clean)
    assert np.allclose(scores.loc[["44986", "44986 #2", "SEPT7"]], clean.loc[["ZNF500", "ZNF501", "ZNF502"]])
    table = pd.read_csv(faults / "day_numbers.tsv", sep="\t").assign(sgRNA=range(1200))
    assert "can't be told apart and are left out: 44986." in " ".join(read_guides(table).notes)


def test_controls_are_not_genes(run, faults, shared):
    genes = set(run("clean_counts.tsv")[0].index)
    assert (
        set(run("control_names.tsv")[0].index) == genes == set(score_counts(faults / "control_names.tsv", "T0").genes)
    )
    hela = read_guides(shared / "data/counts/hela_olaparib_counts.tsv.gz")
    assert set(hela.genes[hela.is_control]) == {"chr10", "LacZ", "luciferase", "EGFP"}


def test_bad_screens_are_named_at_once_and_the_good_one_is_kept(run, faults, tmp_path):
    screens = ("--control", "T0", "--screen", "good=A,B,C", "--screen", "bad=bad", "--screen", "bad2=bad2")
    scores, said = run("two_bad_screens.tsv", *screens)
    assert (scores.columns.tolist(), hits(scores)) == (["good"], 59)
    assert "bad was not scored" in said
    assert "bad2 was not scored" in said
    said = jloe("bf", faults / "two_bad_screens.tsv", *screens, "--strict", "--out", tmp_path / "strict.bf", fails=True)
    assert "bad2 was not scored" in said
    assert not (tmp_path / "strict.bf").exists()


def test_whole_column_names_match_first(run):
    for options in (
        ("--control", "T0:TACAAG", "--screen", "x=R1:ATTGGC,R2:CACTGT"),
        ("--screen", "x=R1:ATTGGC,R2:CACTGT:T0:TACAAG"),
    ):
        assert "x: R1:ATTGGC, R2:CACTGT against T0:TACAAG." in run("colon_names.tsv", *options)[1]


def test_crisprcleanrs_own_files(shared):
    inputs = shared / "inputs"
    library = read_library(inputs / "crisprcleanr_library_with_row_names.tsv", ["A1BG_1", "A1BG_2"])
    assert library.loc["A1BG_2", ["gene", "chromosome", "start"]].tolist() == ["A1BG", "19", 58350637]
    library = read_library(inputs / "crisprcleanr_minilib_library.tsv", ["1168686327", "1168686627"])
    assert library.loc["1168686627", ["gene", "chromosome", "start"]].tolist() == ["A1BG", "19", 58353002]
    screens = score_counts(inputs / "crisprcleanr_corrected_fold_changes.tsv", kind="fold-change")
    assert screens.guides.counts.loc["OR4F5_49259"].tolist() == ["OR4F5", -0.96651514]
    assert "already corrected" in screens.origin.scoring


def test_magecks_sgrna_summary_gives_both_arms(shared):
    guides = read_guides(shared / "inputs/mageck_rra.sgrna_summary.txt")
    assert guides.counts.iloc[0].tolist() == ["TRAPPC10", 65.542, 0, 0, 158.38, 66.95, 11.853]
    design = planned(guides, [], [], None, "", {}).designs[0]
    assert (design.controls[-1], design.samples[-1]) == ("control_3", "treatment_3")


def test_poolq_counts_take_their_genes_from_a_chip_file(write):
    barcodes = [f"{'ACGT' * 4}AA{pair}" for pair in ("AA", "CC", "GG", "TT")]
    rows = "".join(f"{barcode}\tBRDN{n}\t{100 + n}\t{200 + n}\n" for n, barcode in enumerate(barcodes))
    counts = write(f"Row Barcode\tRow Barcode IDs\tpDNA\tRep A\n{rows}", "counts.txt")
    targets = [(0, "MYC", 4609), (1, "RPL3", 6122), (1, "RPL3L", 6123), (2, "NO_SITE_1", "NO_SITE_1"), (3, "MYC", 4609)]
    rows = "".join(f"{barcodes[n]}\t{gene}\t{number}\n" for n, gene, number in targets)
    chip = write(f"Barcode Sequence\tAnnotated Gene Symbol\tAnnotated Gene ID\n{rows}", "library.chip")
    guides, _ = read_with_library(counts, chip, None)
    assert guides.genes.tolist() == ["MYC", "RPL3;RPL3L", "NO_SITE_1", "MYC"]
    assert (guides.samples, guides.is_control.tolist()) == (["pDNA", "Rep A"], [False, False, True, False])
    with pytest.raises(JloeError, match="names no genes"):
        read_guides(counts)


def test_a_file_in_the_wrong_place_is_named(shared, faults):
    for file, place in ((faults / "sparse_library.csv", "guide-library"), (faults / "clean_bf.tsv", "scores")):
        with pytest.raises(MisplacedError) as refusal:
            read_guides(file)
        assert refusal.value.place == place


def test_depmaps_own_sheet_runs_in_one_command(shared, mirror, tmp_path):
    counts, sheet = (shared / "data/counts" / f"avana_subset_{name}" for name in ("counts.tsv.gz", "samples.csv"))
    said = jloe("bf", counts, "--samples", sheet, "--out", tmp_path / "avana.tsv", "--quality", tmp_path / "q.tsv")
    scores = read_screens(tmp_path / "avana.tsv").scores
    assert scores.shape[1] == 43
    assert "Not scored: SC-000750.AV01, SC-000955.AV01." in said  # DepMap's own checks fail both
    alone = {"HEL": ["HEL-311Cas9_RepA_p4_Avana-3", "HEL-311Cas9_RepB_p4_Avana-3"]}
    hel = score_counts(counts, "pDNA_batch_Avana-3", screens=alone).scores["HEL"]
    assert np.allclose(scores["SC-000004.AV01"], hel[scores.index], equal_nan=True)
    assert len(pd.read_csv(tmp_path / "q.tsv", sep="\t")) == 95


@pytest.fixture
def two_lines():
    columns = ["a0", "a1", "a2", "b0", "b1"]
    return read_guides(pd.DataFrame({"sgRNA": ["g1", "g2", "g3"], "gene": ["A", "A", "B"]} | dict.fromkeys(columns, 9)))


@pytest.mark.parametrize(
    "sheet",
    [
        "sample screen control condition / a1 A a0 DMSO / a2 A a0 DMSO / b1 B b0 drug",
        "sample,screen,control,condition\na1,A,a0,DMSO\na2,a\xa0,a0,dmso\nb1,B,b0,drug\n",
        "Sample Screen Control Treatment / a0 A a0 - / A1 A A0 DMSO / a2 A - DMSO / b0 - - - / b1 B b0 drug",
        "sample screen control condition / a0 A yes - / a1 A no DMSO / a2 A no DMSO / b0 B yes - / b1 B no drug",
        "sample screen control condition / a0 a␣start - - / a1 A a␣start DMSO / a2 A a␣start DMSO / b1 B b0 drug",
    ],
)
def test_each_screen_of_a_sheet_has_its_own_control(two_lines, write, sheet):
    path = write(sheet, "sheet.tsv")
    for given in (path, pd.read_csv(path, sep="[\t,]", engine="python", index_col=False).fillna("")):
        designs = planned(two_lines, [], [], given, "", {}).designs
        assert [(d.name, d.samples, d.controls, d.condition) for d in designs] == [
            ("A", ["a1", "a2"], ["a0"], "DMSO"),
            ("B", ["b1"], ["b0"], "drug"),
        ]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("sample screen control / a1 A a0 / c1 A a0 / c2 A a0", "has no column c1, c2"),
        ("sample screen control / a1 A a0 / a2 A b0", "gives the screen A more than one control: a0, b0"),
        ("sample screen / a1 A / a2 A", "Say which columns are the controls"),
    ],
)
def test_a_sheet_that_contradicts_its_table_is_refused(two_lines, write, sheet, cause):
    with pytest.raises(JloeError, match=cause):
        planned(two_lines, [], [], write(sheet, "sheet.tsv"), "", {})


def test_a_sheets_bad_screens_are_all_named_and_the_good_one_is_kept(run, write):
    sheet = write("sample screen control / A x T0 / B x T0 / Q y T0 / C z T9 / C w -", "sheet.tsv")
    scores, said = run("clean_counts.tsv", "--samples", sheet)
    assert scores.columns.tolist() == ["x"]
    for part in ("y was not scored. clean_counts.tsv has no column Q", "no column T9", "Not scored: y, z, w."):
        assert part in said


def test_conditions_go_with_the_scores(run, write, tmp_path):
    sheet = write("sample screen control condition / A x T0 DMSO / B y T0 drug", "sheet.tsv")
    out, beside = tmp_path / "out.bf", tmp_path / "out.bf.samples.tsv"
    assert str(beside) in run("clean_counts.tsv", "--samples", sheet)[1]
    assert read_screens(out).conditions == ("DMSO", "drug")
    run("clean_counts.tsv")
    assert read_screens(out).conditions == ("",)


def test_without_out_the_samples_are_only_checked(faults):
    assert "Nothing was scored" in jloe("bf", faults / "clean_counts.tsv", "--control=T0")


def test_bf_says_how_to_get_the_reference_lists(shared, tmp_path):
    said = jloe("bf", shared / "inputs/faults/clean_counts.tsv", "--control=T0", "--out", tmp_path / "x.bf", fails=True)
    assert "jloe fetch essentials non-essentials" in said


def test_the_samples_can_be_checked_and_drawn_without_scoring(faults, tmp_path, chromium):
    table, plot = tmp_path / "quality.tsv", tmp_path / "quality.svg"
    said = jloe("bf", faults / "dead_replicate.tsv", "--control=T0", "--quality", table, "--quality-plot", plot)
    assert "C is nearly empty" in said
    assert pd.read_csv(table, sep="\t", index_col=0).loc["C", "role"] == "left out"
    assert "Gini index" in plot.read_text(encoding="utf-8")


def test_a_failed_write_leaves_the_earlier_files(faults, tmp_path, monkeypatch):
    def fill_the_disk(scores, path, decimals):
        path.write_text("GENE\tBF\nAARS")
        raise OSError(28, "No space left on device")

    folder = tmp_path / "results"
    files = ("--out", folder / "out.bf", "--fold-changes", folder / "guides.tsv")
    jloe("bf", faults / "clean_counts.tsv", "--control", "T0", *files)
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert before["guides.tsv"].startswith(b"sgRNA\tgene\tlogFC\nsgAARS_1\tAARS\t")
    monkeypatch.setattr(bf, "write_matrix", fill_the_disk)
    assert "disk is full" in jloe("bf", faults / "dead_replicate.tsv", "--control", "T0", *files, fails=True)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_a_terminated_command_leaves_no_worker(faults, tmp_path):
    screens = [f"--screen=s{number}=A,B" for number in range(400)]
    command = ["bf", faults / "clean_counts.tsv", "--control=T0", *screens, "--out", tmp_path / "out.bf"]
    with subprocess.Popen([sys.executable, "-m", "jloe_engine.cli", *command], stderr=subprocess.PIPE) as process:
        process.stderr.readline()  # the samples are judged, and scoring begins
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        assert psutil.Process(process.pid).children() == []
        os.kill(process.pid, signal.SIGTERM)
        assert process.wait(30) != 0
    assert not (tmp_path / "out.bf").exists()
