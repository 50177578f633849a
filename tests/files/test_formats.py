"""Each layout that people bring."""

import gzip
import io
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from jloe_engine import JloeError, analyse, read_screens, rescue
from jloe_engine.files.lists import read_gene_list, read_gene_sets
from tests.examples import simulated_scores, write_bagel_files

SCORES = simulated_scores(genes=60, screens=4)


def same(screens, scores=SCORES):
    assert screens.scores.rename_axis(index=None, columns=None).to_dict() == scores.rename_axis(index=None).to_dict()


@pytest.mark.parametrize("corner", [{"index_label": "gene"}, {"index_label": ""}, {"index_label": False}])
@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.tsv.gz", "a.csv.zip"])
@pytest.mark.parametrize("transposed", [False, True])
def test_matrix(tmp_path, name, corner, transposed):
    corner = {"index_label": "screen"} if transposed and corner["index_label"] else corner
    (SCORES.T if transposed else SCORES.rename_axis(index=None)).to_csv(
        tmp_path / name, sep="," if "csv" in name else "\t", **corner
    )
    same(read_screens(tmp_path / name))


def test_a_gzipped_tar_of_one_table(write):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.add(write(SCORES.to_csv(sep="\t")), "Avana")
    same(read_screens(write(archive.getvalue(), "Avana.gz")))


def test_bagel_files_as_a_folder_a_list_or_a_zip(tmp_path):
    files = write_bagel_files(SCORES, tmp_path / "run")
    (tmp_path / "run/run.log").write_text("Iter TrainEss\n0 600\n")
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        for file in files:
            archive.write(file, f"run/{file.name}")
        archive.writestr("__MACOSX/run/._S0.bf", b"\0\5")
    for inputs in (tmp_path / "run", files, tmp_path / "run.zip"):
        same(read_screens(inputs))


@pytest.mark.parametrize(
    "name", ["bagel1.bf", "bagel2_cv.bf", "bagel2_cv_normbf.bf", "bagel2_bootstrap_with_nan.bf", "bagel2.pr"]
)
def test_bagels_own_files(shared, name):
    theirs = pd.read_csv(shared / "inputs" / name, sep="\t", index_col=0, skipinitialspace=True)["BF"]
    screens = read_screens(shared / "inputs" / name)
    assert screens.names.tolist() == [name.split(".")[0]]
    assert_allclose(screens.values[:, 0], theirs[screens.genes])
    assert len(screens.genes) >= len(theirs) - 3  # but for controls


def test_guide_level_bagel_is_summed_by_gene(shared):
    theirs = pd.read_csv(shared / "inputs/bagel2_sgrna.bf", sep="\t").groupby("GENE")["BF"].sum()
    assert_allclose(read_screens(shared / "inputs/bagel2_sgrna.bf").scores.iloc[:, 0][theirs.index], theirs)


def test_depmap_gene_effect_with_models_and_expression(shared):
    path, expression = (
        shared / "inputs" / f"{name}_24Q4_subset.csv"
        for name in ("CRISPRGeneEffect", "OmicsExpressionProteinCodingGenesTPMLogp1")
    )
    theirs, models = pd.read_csv(path, index_col=0), pd.read_csv(shared / "mirror/Model.csv", index_col=0)
    screens = read_screens(path, samples=shared / "mirror/Model.csv", expression=expression)
    assert (screens.kind.name, screens.genes[0]) == ("gene-effect", theirs.columns[0].split()[0])
    assert (analyse(screens).hits.mask == (theirs.to_numpy().T <= -0.5)).all()
    assert screens.tissues[0] == models.loc[screens.names[0], "OncotreeLineage"]
    assert (screens.expression.columns >= 0).any()


@pytest.mark.parametrize(
    ("content", "kind", "hits"),
    [
        (",A (1),B (2)\nACH-000001,0.5,0.49\nACH-000002,0.99,\n", "dependency", 2),
        ("gene A B / X 1 0 / Y 1 1", "binary", 3),
    ],
)
def test_probabilities_and_calls_get_hits_but_no_jloe(write, content, kind, hits):
    screens = read_screens(write(content))
    assert (screens.kind.name, analyse(screens).hits.mask.sum()) == (kind, hits)
    with pytest.raises(JloeError, match="JLOE weighs how strong the evidence is"):
        rescue(screens)


def test_project_score_release_1_needs_its_kind(write):
    means = write((simulated_scores(genes=12_000, screens=3) / 6).rename_axis("Gene").to_csv(sep="\t"))
    with pytest.raises(JloeError, match=r"median screen has 1 hit at BF 10.*State the kind"):
        read_screens(means)
    assert analyse(read_screens(means, kind="other", threshold=2)).hits.definition == "score ≥ 2"


def test_scaled_bayes_factors_are_hits_above_zero(shared):
    screens = read_screens(shared / "inputs/scaled_bf_same_header.tsv", kind="scaled-bf")
    assert (analyse(screens).hits.mask == (screens.values > 0)).all()


def test_project_score_release_2(write):
    rows = [
        "model_name\t\t\tHT-29\tHT-29\tA375",
        "model_id\t\t\tSIDM00136\tSIDM00136\tSIDM00795",
        "source\t\t\tSanger\tBroad\tSanger",
        "qc_pass\t\t\tTRUE\tTRUE\tFALSE",
        "gene_id\tsymbol\tensembl_gene_id\t\t\t",
        "SIDG1\tRPL3\tENSG1\t21.5\t30\t12",
        "SIDG2\tALB\tENSG2\t-9\t-12\t-4",
    ]
    screens = read_screens(write("\n".join(rows)))
    assert screens.scores.loc["RPL3"].to_dict() == {"HT-29 (Sanger)": 21.5, "HT-29 (Broad)": 30, "A375": 12}
    assert "failing its quality control: A375" in " ".join(screens.origin.notes)


def test_pickles_and_other_long_tables(write):
    pickles = write(
        "Gene,Cell_Line,lineage,Avana_BF,Score_BF,Expr\nRPL3,A,skin,30,,9\nALB,A,skin,-9,,0\nRPL3,B,lung,20,4,8\n"
    )
    with pytest.raises(JloeError, match="score columns Avana_BF, Score_BF"):
        read_screens(pickles)
    screens = read_screens(pickles, column="Avana_BF")
    assert_allclose(screens.values, [[30, 20], [-9, np.nan]])
    assert (screens.tissues, screens.expression.by_screen[0].tolist()) == (("skin", "lung"), [9, 8])
    assert read_screens(pickles, column="Score_BF").names.tolist() == ["B"]
    same(
        read_screens(
            write(SCORES.reset_index().melt("GENE", var_name="screen", value_name="score").to_csv(index=False))
        )
    )


def named(write, *names):
    return write("gene\t" + "\t".join(names) + "\nRPL3" + "\t20" * len(names) + "\nALB" + "\t-20" * len(names) + "\n")


def test_tissues_from_ccle_suffixes_only(write):
    assert read_screens(named(write, "HT29_LARGE_INTESTINE", "HAP1_T18", "WT_rep1")).tissues == (
        "LARGE_INTESTINE",
        "",
        "",
    )
    assert list(read_screens(named(write, "HAP1_T18", "WT_rep1")).groups) == ["all"]


@pytest.mark.parametrize(
    ("table", "ids", "tissue"),
    [
        ("mirror/Model.csv", ["ModelID", "CCLEName", "StrippedCellLineName"], "OncotreeLineage"),
        ("inputs/sample_info_2020.csv", ["DepMap_ID", "CCLE_Name", "stripped_cell_line_name"], "lineage"),
        ("inputs/sample_info_19Q2.csv", ["DepMap_ID", "CCLE_name", "stripped_cell_line_name"], "disease"),
        ("inputs/model_list_20200204.csv", ["model_id", "model_name", "BROAD_ID", "CCLE_ID"], "tissue"),
    ],
)
def test_public_sample_tables_match_on_every_id(shared, write, table, ids, tissue):
    rows = pd.read_csv(shared / table, dtype=str, nrows=100).dropna(subset=[*ids, tissue])
    names = [rows[column].iloc[row] for row, column in enumerate(ids)]
    assert read_screens(named(write, *names), samples=shared / table).tissues == tuple(rows[tissue].iloc[: len(ids)])


def test_plain_sample_table_digits_spellings_and_any_column(write):
    scores = named(write, "921", "HT29_LARGE_INTESTINE", "TT_THYROID", "TT_OESOPHAGUS")
    samples = write(
        "id tissue arm / 921 eye a / HT-29 colon b / TT_THYROID thyroid a / TT_OESOPHAGUS gullet b", "s.tsv"
    )
    assert read_screens(scores, samples=samples).tissues == ("eye", "colon", "thyroid", "gullet")
    assert read_screens(scores, samples=samples, group_by="arm").tissues == ("a", "b", "a", "b")


def test_depmaps_newest_expression_keeps_the_default_entries(write):
    header = ",SequencingID,ModelID,IsDefaultEntryForModel,ModelConditionID,IsDefaultEntryForMC,RPL3 (6122),ALB (213)"
    rows = [
        "0,CDS-a,ACH-000001,No,MC-1,Yes,1,1",
        "1,CDS-b,ACH-000001,Yes,MC-2,Yes,9.5,0.1",
        "2,CDS-c,ACH-000002,Yes,MC-3,Yes,8,3",
    ]
    screens = read_screens(
        named(write, "ACH-000001", "ACH-000002"), expression=write("\n".join([header, *rows]), "e.csv")
    )
    assert screens.expression.by_screen.tolist() == [[9.5, 8], [0.1, 3]]


def test_the_public_reference_files(shared):
    folder = shared / "mirror"
    lists = ["CEGv2.txt", "NEGv1.txt", "essential_sanger_depmap19.tsv", "ADaM.txt"]
    assert [len(read_gene_list(folder / name)) for name in lists] == [684, 926, 553, 1075]
    assert len(read_gene_sets(folder / "corum.csv")) == 2916
    assert len(read_gene_sets(folder / "gobp.csv")["single strand break repair"]) == 9


def test_names_and_contents_need_not_agree(write):
    same(read_screens(write(gzip.compress(SCORES.to_csv().encode()), "scores.txt")))
