"""What a file holds: columns that are no screens, other tools' scores, and files in the wrong place."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from jloe_engine import JloeError, read_screens, rescue
from jloe_engine.errors import ChoiceError
from jloe_engine.files.contents import MisplacedError, identify
from jloe_engine.files.expression import add_expression
from jloe_engine.files.lists import read_gene_list, read_gene_sets
from jloe_engine.files.samples import add_samples
from tests.examples import screens_of, simulated_scores

SCORES = simulated_scores(genes=80, screens=3)
RANDOM = np.random.default_rng(0)
CHANCES, WHOLE = RANDOM.random(80).round(4), RANDOM.integers(2, 900, (80, 3))
COUNTS = pd.DataFrame(WHOLE, pd.Index([f"g{n}" for n in range(80)], name="id"), ["T0", "A", "B"])
COUNTS.insert(0, "GENE", np.repeat(SCORES.index[:20], 4))


def notes(screens):
    return " ".join(screens.origin.notes)


def test_the_faulty_score_files(shared):
    faults = shared / "inputs/faults"
    screens = read_screens(faults / "scores_with_p_values.tsv")
    assert screens.names.tolist() == ["P CS", "Q CS", "R CS"]
    assert "sgRNAs included, P adjusted p-value, Q adjusted p-value, R adjusted p-value" in notes(screens)
    screens = read_screens(faults / "bf_with_guide_count.tsv")
    assert (len(screens.names), len(rescue(screens).rescued_genes), "n_guides" in notes(screens)) == (8, 65, True)
    screens, theirs = read_screens(path := faults / "pickles_newer_layout.txt"), pd.read_csv(path, sep="\t")
    expected = theirs.pivot(index="Gene", columns="stripped_cell_line_name", values="Avana_BF")
    assert (screens.scores.to_dict(), set(screens.tissues)) == (expected.to_dict(), set(theirs["lineage"]))
    screens, theirs = read_screens(path := faults / "orcs_layout.txt"), pd.read_csv(path, sep="\t")
    assert screens.scores["ORCS screen 11"].to_dict() == theirs.set_index("OFFICIAL_SYMBOL")["SCORE.1"].to_dict()


def test_orcs_asks_which_of_its_scores(write):
    header = "#SCREEN_ID IDENTIFIER_ID IDENTIFIER_TYPE OFFICIAL_SYMBOL ALIASES SCORE.1 SCORE.2 SCORE.3 HIT"
    path = write(f"{header} / 7 1 ENTREZ_GENE RPL3 - 0.01 41.5 - YES / 7 2 ENTREZ_GENE ALB - 0.9 -12.5 - NO")
    with pytest.raises(ChoiceError) as refusal:
        read_screens(path)
    assert (refusal.value.option, refusal.value.choices) == ("column", ["SCORE.1", "SCORE.2"])
    assert read_screens(path, column="SCORE.2").values.tolist() == [[41.5], [-12.5]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, CHANCES) for name in ("S0 p-value", "padj", "FDR", "S1.q.value", "P.Value", "chance")),
        *((name, WHOLE[:, 0]) for name in ("EntrezID", "start_position", "rank", "unheard of")),
        *((name, 4) for name in ("numGuides", "sgRNAs", "guide count", "N")),
        ("-log10 FDR", -np.log10(CHANCES)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("transposed", [False, True])
def test_a_column_that_holds_no_scores_is_named_and_is_no_screen(write, name, values, transposed):
    frame = SCORES.assign(**{name: values})
    screens = read_screens(write((frame.T.rename_axis("screen") if transposed else frame).to_csv()))
    assert_array_equal(screens.values, SCORES)
    assert name in notes(screens)


def test_screens_with_such_names_or_whole_scores_stay(write):
    frame = SCORES.set_axis(["N", "SD", "SEM"], axis=1).assign(rounded=SCORES["S0"].round(), flat=5.0)
    assert read_screens(write(frame.to_csv())).names.tolist() == list(frame)


def test_a_sum_beside_binary_calls_is_no_screen(write):
    calls = (SCORES > 10).astype(int)
    screens = read_screens(write(calls.assign(lines=calls.sum(axis=1)).to_csv()))
    assert (screens.kind.name, len(screens.names)) == ("binary", 3)


def test_scores_called_scaled_need_their_kind(write):
    for name in ("03_scaledBayesianFactors.tsv", "BAGEL_scaled.tsv"):
        with pytest.raises(ChoiceError, match="says that its scores are scaled") as refusal:
            read_screens(path := write(SCORES.to_csv(), name))
        assert refusal.value.option == "kind"
        assert read_screens(path, kind="scaled-bf").kind_sentence.endswith("holds scaled Bayes factors.")
    assumed = read_screens(write(SCORES.to_csv(), "BAGEL_unscaled.tsv"))
    assert assumed.kind_sentence.startswith("BAGEL_unscaled was taken to hold Bayes factors.")


@pytest.mark.parametrize(
    ("name", "column", "screen"),
    [("mageck_rra.gene_summary.txt.gz", "neg|lfc", "mageck_rra"), ("mageck_mle.gene_summary.txt", "921|beta", "921")],
)
def test_magecks_gene_summaries_are_fold_changes(shared, name, column, screen):
    screens, theirs = read_screens(path := shared / "inputs" / name), pd.read_csv(path, sep="\t", index_col=0)
    assert (screens.kind.name, screens.score_threshold, screens.names.tolist()) == ("fold-change", None, [screen])
    known = screens.genes.intersection(theirs.index)
    assert len(known) > 0.99 * len(theirs)
    assert_array_equal(screens.scores.loc[known, screen], theirs.loc[known, column])


def test_fold_changes_of_genes_are_scores(write):
    changes = (-SCORES / 10).round(3)
    tested = pd.DataFrame({"baseMean": 500.5, "log2FoldChange": changes["S0"], "stat": changes["S1"], "padj": CHANCES})
    screens = read_screens(write(tested.to_csv(), "HAP1.csv"))
    assert (screens.kind.name, screens.scores.to_dict()) == ("fold-change", {"HAP1": changes["S0"].to_dict()})
    assert read_screens(write(changes.to_csv(), "gene_lfc.csv")).kind.name == "fold-change"
    with pytest.raises(JloeError, match="look like ratios"):
        read_screens(write((2**changes).add_suffix(" fold change").to_csv()))


def test_tables_of_fdrs_say_what_they_are(write):
    fdrs = pd.DataFrame({"A": CHANCES, "B": CHANCES[::-1]}, SCORES.index)
    essential = fdrs.sort_values("A").index[:8]
    unnamed = fdrs[["A"]].rename(index={gene: f"RPL{number + 3}" for number, gene in enumerate(essential)})
    for frame, name in [(fdrs.add_suffix("_FDR"), "a.csv"), (fdrs, "02b_MageckFDRs.tsv"), (unnamed, "b.csv")]:
        with pytest.raises(JloeError, match="p-values or FDRs"):
            read_screens(write(frame.to_csv(), name))


@pytest.mark.parametrize(
    ("place", "names"),
    {
        "scores": "inputs/bagel2_sgrna.bf inputs/mageck_mle.gene_summary.txt inputs/faults/orcs_layout.txt",
        "counts": "inputs/bagel2.foldchange inputs/mageck_rra.sgrna_summary.txt inputs/faults/counts_without_genes.tsv "
        "inputs/crisprcleanr_corrected_fold_changes.tsv data/counts/ht29_minilib_counts.tsv.gz",
        "guide-library": "inputs/crisprcleanr_library_with_row_names.tsv inputs/crisprcleanr_minilib_library.tsv",
        "sample-sheet": "data/counts/avana_subset_samples.csv",
        "samples": "mirror/Model.csv inputs/model_list_20200204.csv",
        "expression": "inputs/OmicsExpressionProteinCodingGenesTPMLogp1_24Q4_subset.csv",
        "gene-list": "mirror/CEGv2.txt mirror/ADaM.txt mirror/essential_sanger_depmap19.tsv",
        "gene-sets": "mirror/corum.csv",
    }.items(),
    ids=lambda text: text[:13],
)
def test_real_files_are_told_by_what_they_hold(shared, place, names):
    assert {identify(shared / name).place for name in names.split()} == {place}


def expression(path):
    return add_expression(screens_of(SCORES), path)


def samples(path):
    return add_samples(screens_of(SCORES), path)


@pytest.mark.parametrize("reader", [read_screens, expression, samples, read_gene_list, read_gene_sets])
def test_a_count_table_is_sent_to_its_place(write, reader):
    with pytest.raises(MisplacedError, match="holds the read counts of guides") as refusal:
        reader(write(COUNTS.to_csv(sep="\t"), "x.gmt"))
    carried = pickle.loads(pickle.dumps(refusal.value))
    assert (carried.file, carried.place) == ("x.gmt", "counts")


@pytest.mark.parametrize("reader", [expression, read_gene_list, read_gene_sets])
@pytest.mark.parametrize(
    ("frame", "place"),
    [
        (SCORES, "scores"),
        ((SCORES > 10).astype(int), "scores"),
        ((SCORES[["S0"]] > 10).astype(int), "scores"),
        (-SCORES.T / 40, "scores"),
        (SCORES["S0"].rename("BF"), "scores"),
        (pd.DataFrame(WHOLE, SCORES.index, SCORES.columns), "counts"),
    ],
    ids=["bf", "binary", "one binary screen", "gene effect", "bagel", "counts by gene"],
)
def test_scores_and_counts_are_neither_expression_nor_lists(write, reader, frame, place):
    with pytest.raises(MisplacedError) as refusal:
        reader(write(frame.to_csv(sep="\t")))
    assert refusal.value.place == place


@pytest.mark.parametrize(
    "content",
    [
        *(f"{header}\nRPL3\nC1orf112\nMYC\n" for header in ("Essentials", "x", "core_genes", "Hits of our screen", "")),
        "RPL3, C1orf112, MYC",
        "RPL3\t6122\nC1orf112\t55732\nMYC\t4609\n",
        "gene,BF,FDR\nRPL3,41.5,0\nC1orf112,12,0.01\nMYC,30,0\n",
    ],
)
def test_a_gene_lists_header_is_not_a_gene(write, content):
    assert read_gene_list(write(content)) == ["RPL3", "C1orf112", "MYC"]


def test_lists_of_mouse_genes_and_ragged_sets_keep_their_first_line(write):
    assert read_gene_list(write("Actb\nRpl3\nMyc\n")) == ["Actb", "Rpl3", "Myc"]
    sets = read_gene_sets(write("one\tna\tRPL3\tMYC\ntwo\thttp://x\tALB\tMYC\tTP53\n", "sets.txt"))
    assert sets == {"one": ["RPL3", "MYC"], "two": ["ALB", "MYC", "TP53"]}


def test_a_gene_list_is_not_gene_sets(write):
    with pytest.raises(MisplacedError, match="holds a list of genes, not gene sets"):
        read_gene_sets(write("GENE HGNC_ID ENTREZ_ID / AARS HGNC:20 16 / ABCE1 HGNC:69 6059"))


@pytest.mark.parametrize("heading", ["Essential genes", "My genes", "Genes we like\nfrom the last screen"])
@pytest.mark.parametrize("length", [3, 39, 60])
def test_a_list_of_any_length_may_have_words_above_it(write, heading, length):
    genes = [f"RPL{number}" for number in range(length)]
    path = write("\n".join([heading, *genes]), "list.txt")
    assert (read_gene_list(path), identify(path).place) == (genes, "gene-list")


def test_a_heading_above_mouse_symbols_is_no_gene(write):
    assert read_gene_list(write("My genes\nRpl3\nRpl4\nMyc\n", "list.txt")) == ["Rpl3", "Rpl4", "Myc"]
