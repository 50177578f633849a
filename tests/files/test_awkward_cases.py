"""Files as people really save or type them."""

import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from jloe_engine import JloeError, analyse, read_screens
from jloe_engine.files import limits
from jloe_engine.files.symbols import controls_among
from jloe_engine.files.writing import gene_list_text, table_text, workbook_bytes
from tests.examples import simulated_scores


def notes(screens):
    return " ".join(screens.origin.notes)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def joined(rows, separator="\t", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


RESAVINGS = {
    "commas": lambda rows: joined(rows, ","),
    "semicolons with decimal commas": lambda rows: joined(rows, ";").replace(".", ","),
    "quoted": lambda rows: joined([[f'"{cell}"' for cell in row] for row in rows], ","),
    "byte-order mark": lambda rows: joined(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: joined(rows).encode("utf-16"),
    "windows-1252 title": lambda rows: joined([["Criblage d'été"], *rows]).encode("cp1252"),
    "utf-16 with accents": lambda rows: joined([["β-caténine"], *rows]).encode("utf-16"),
    "quoted after a byte-order mark": lambda rows: joined([[f'"{c}"' for c in r] for r in rows]).encode("utf-8-sig"),
    "one typographic minus": lambda rows: joined(rows).replace("-", "−", 1),
    "crlf": lambda rows: joined(rows, end="\r\n"),
    "bare cr": lambda rows: joined(rows, end="\r"),
    "no last line end": lambda rows: joined(rows)[:-1],
    "title rows": lambda rows: joined([["Our screens, May"], [], *rows]),
    "empty rows": lambda rows: joined([rows[0], [], *rows[1:3], [""] * len(rows[0]), *rows[3:], []]),
    "empty columns": lambda rows: joined([["", row[0], "", *row[1:]] for row in rows]),
    "trailing tab": lambda rows: joined(rows, end="\t\n"),
    "padded cells": lambda rows: joined([[f" {cell} " for cell in row] for row in rows]),
    "another case": lambda rows: joined(
        [[cell.swapcase() if cell in ("GENE", "BF", "tissue") else cell for cell in rows[0]], *rows[1:]]
    ),
    "gzip": lambda rows: gzip.compress(joined(rows).encode()),
    "workbook": workbook,
    "workbook with a title": lambda rows: workbook([["Our screens"], [], *rows]),
}
MATRIX = [
    ["GENE", "A", "921", "C"],
    ["RPL3", 41.25, 30.5, 8],
    ["ALB", -12.5, -9, -20.75],
    ["MYC", 12, 0.5, 1e-3],
    ["TP53", -3, -4.5, 2],
]
BAGEL = [["GENE", "BF", "STD", "NumObs"], *([row[0], row[1], 1.5, 12] for row in MATRIX[1:])]
SAMPLES = [["screen", "tissue"], ["A", "skin"], [921, "eye"], ["C", "large intestine"]]


@pytest.mark.parametrize("resave", RESAVINGS.values(), ids=RESAVINGS)
def test_resaved_files_read_as_the_clean_ones(write, resave):
    for rows in (MATRIX, BAGEL):
        clean = read_screens(write(joined(rows)))
        assert read_screens(write(resave(rows))).scores.equals(clean.scores)
    assert read_screens(write(joined(MATRIX)), samples=write(resave(SAMPLES), "s")).tissues == (
        "skin",
        "eye",
        "large intestine",
    )


@pytest.mark.parametrize("missing", ["␣nan", "NA", "#N/A", ""])
def test_missing_is_never_zero(write, missing):
    screens = read_screens(write(f"GENE BF / RPL3 41.2 / AADAC {missing}"))
    assert_array_equal(screens.values[:, 0], [41.2, np.nan])
    assert "1 missing value" in notes(screens)


def test_files_with_different_genes_give_their_union(write):
    screens = read_screens([write("GENE BF / A 11 / B 2", "x.bf"), write("GENE BF / C 3 / A 14", "y.bf")])
    assert_array_equal(screens.scores.loc[["A", "B", "C"]], [[11, 14], [2, np.nan], [np.nan, 3]])


def test_repeated_genes_are_refused_unless_identical_or_given_a_rule(write):
    path = write("GENE BF / MYC 12.0 / ALB -9 / MYC -3.0")
    with pytest.raises(JloeError, match=r"MYC \(lines 2, 4\)"):
        read_screens(path)
    assert [read_screens(path, duplicates=rule).values[0, 0] for rule in ("mean", "first", "highest", "lowest")] == [
        4.5,
        12,
        12,
        -3,
    ]
    assert read_screens(write("GENE BF / MYC 12.0 / MYC 12")).values.tolist() == [[12]]


def test_two_screens_with_one_name_are_refused(write):
    with pytest.raises(JloeError, match="two screens with one name: HT29"):
        read_screens(write("gene HT29 A HT29 / MYC 11 12 13 / ALB -11 -12 -13"))
    with pytest.raises(JloeError, match="Two screens have one name: x"):
        read_screens([write("GENE BF / A 11", f"{folder}/x.bf") for folder in "ab"])


def test_dates_are_repaired_only_where_certain(write):
    screens = read_screens(write("GENE BF / 2-Sep 1 / 1-Mar 2 / 1-Mar 3 / Mar-01 4 / Mar-05 15"))
    assert screens.genes.tolist() == ["SEPT2", "1-Mar", "1-Mar #2", "Mar-01", "MARCH5"]
    assert "2-Sep to SEPT2" in notes(screens)
    assert "more than one gene" in notes(screens)
    dated = read_screens(write(workbook([["GENE", "BF"], [datetime.datetime(2024, 9, 7), 11], ["MYC", 3]])))
    assert dated.genes.tolist() == ["SEPT7", "MYC"]


def test_updating_symbols_makes_one_gene_and_an_approved_symbol_wins(write, shared, mirror):
    files = [write("GENE BF / AARS 20 / TUBB 1 / EIF3A 2 / VARS2 3", "old.bf"), write("GENE BF / AARS1 30", "new.bf")]
    screens = read_screens(files, symbols=shared / "mirror/hgnc_entries.tsv")
    assert screens.genes.tolist() == ["AARS1", "TUBB", "EIF3A", "VARS2"]
    assert (screens.values[0].tolist(), screens.origin.renamed) == ([20, 30], {"AARS": "AARS1"})
    assert "AARS1" in analyse(screens).references.markers(screens).essentials


def test_controls_are_set_aside_and_unknown_ids_kept(write):
    controls = "LacZ -958 / luciferase -20 / EGFP -30 / Non-TargetingControl 35 / NO_GENE_NAME 1"
    screens = read_screens(write(f"GENE BF / CD99_X 1 / {controls} / C1orf112 2 /  7 / ENSG01 3 / CTRL 4"))
    assert screens.genes.tolist() == ["CD99_X", "C1orf112", "ENSG01", "CTRL"]
    assert "Set aside 5 controls" in notes(screens)
    assert "line 9 of scores.tsv, for want of a gene name" in notes(screens)


def test_totals_and_means_are_neither_genes_nor_screens(write):
    screens = read_screens(write("gene A B Average / MYC 12 14 13 / ALB -9 -7 -8 / Total 3 7 5"))
    assert screens.scores.to_dict() == {"A": {"MYC": 12, "ALB": -9}, "B": {"MYC": 14, "ALB": -7}}
    assert "other screens: Average" in notes(screens)


def test_mouse_screens_use_the_mouse_lists(write, mirror):
    screens = read_screens(write("GENE BF / Rpl3 40 / Polr2a 55 / Olig3 -20"))
    analysis = analyse(screens)
    assert analysis.quality["f_measure"].tolist() == [1]
    assert set(analysis.references.used) == {"mouse-essentials", "mouse-non-essentials"}


@pytest.mark.parametrize("value", ["failed", "inf", "-Infinity", "1e999", "True"])
def test_a_stray_word_names_its_place(write, value):
    with pytest.raises(JloeError, match=rf"line 3 \(ALB\), column B: '{value}' is not a finite number"):
        read_screens(write(f"gene A B / RPL3 20 30 / ALB -9 {value} / MYC 11 12"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("inputs/drugz_output.txt", "holds DrugZ's differences between two arms.*jloe diff"),
        ("inputs/mageck_rra.sgrna_summary.txt", "holds the read counts of guides"),
        ("data/counts/brunello_library.tsv.gz", "holds a guide library"),
        ("mirror/ADaM.txt", "holds a list of genes"),
        ("inputs/bagel2.foldchange", "holds the fold changes of guides.*Read counts"),
        ("data/counts/hap1_tkov3_counts.txt", "holds the read counts of guides.*Read counts"),
        ("data/screens/pancancer_samples.tsv", "Add it as the sample table"),
    ],
)
def test_other_files_are_told_where_to_go(shared, name, cause):
    with pytest.raises(JloeError, match=cause):
        read_screens(shared / name)


def test_a_flipped_sign_is_said(write, uveal):
    with pytest.raises(JloeError, match="sign looks flipped"):
        read_screens(write((-uveal.scores).to_csv()))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.4\0\1\2" * 9, "not a text table"),
        (gzip.compress(simulated_scores().to_csv().encode())[:-900], "damaged or incomplete|over the limit"),
        ("gene\tA\tB\nRPL3\t20\t30\nALB\t-9", "may be cut short"),
        ("RPL3 20.5 30.5 / ALB -9.5 -3.5", "has no header"),
        ("A B / 20.5 30.5 / -9.5 -3.5", "no column of gene or screen names"),
        ("gene A / RPL3 1,234 / ALB 2.5", "decimal mark"),
    ],
    ids=range(7),
)
def test_broken_files_name_their_cause(write, content, cause):
    with pytest.raises(JloeError, match=cause):
        read_screens(write(content))


def test_the_limits_are_above_real_use_and_refuse_before_reading(write, monkeypatch):
    assert limits.MAX_BYTES >= 2e9
    assert limits.MAX_VALUES >= 300e6
    with (huge := write("gene A / X 1")).open("r+b") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(JloeError, match="over the limit of 4 GB"):
        read_screens(huge)
    text = simulated_scores(genes=3000).to_csv().encode()
    monkeypatch.setattr(limits, "MAX_VALUES", 1000)
    with pytest.raises(JloeError, match="limit of 1,000 values"):
        read_screens(write(text))
    monkeypatch.setattr(limits, "MAX_BYTES", len(text) - 1)
    with pytest.raises(JloeError, match="unpacked"):
        read_screens(write(gzip.compress(text)))


def test_a_score_a_hair_under_the_threshold_is_no_hit(write):
    assert analyse(read_screens(write("GENE BF / A 9.9999999999 / B 10.000"))).hits.mask[:, 0].tolist() == [False, True]


def test_names_stay_text_in_spreadsheets():
    table = pd.DataFrame({"=1+1": [-1.5, 2, 3]}, index=pd.Index(["SEPTIN2", "MARCH1", "@x"], name="gene"))
    assert table_text(table).splitlines() == ["gene,'=1+1", "SEPTIN2,-1.5", "MARCH1,2", "'@x,3"]
    assert gene_list_text(table.index) == "SEPTIN2\nMARCH1\n'@x\n"
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"a/b": table.reset_index()}))).active
    assert [(cell.value, cell.data_type) for cell in [*sheet["A"][1:3], sheet["B1"]]] == [
        ("SEPTIN2", "s"),
        ("MARCH1", "s"),
        ("=1+1", "s"),
    ]


@pytest.mark.parametrize(("cell", "cause"), [("oops", "is not a finite number"), ("1,5", "has ','")])
def test_chunks_keep_their_order_and_a_fault_in_a_late_one_is_placed(write, monkeypatch, cell, cause):
    monkeypatch.setattr("jloe_engine.files.table.CHUNK_CELLS", 2)
    rows = [f"G{number}\t{number}.5\t-{number}.5" for number in range(40)]
    assert read_screens(write("\n".join(["gene\tA\tB", *rows]))).values[:, 0].tolist() == [n + 0.5 for n in range(40)]
    rows[30] = f"G30\t1\t{cell}"
    with pytest.raises(JloeError, match=rf"line 32 \(G30\), column B: '{cell}' {cause}"):
        read_screens(write("\n".join(["gene\tA\tB", *rows])))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_the_first_accent_may_come_anywhere(write, encoding):
    rows = [f"G{number}\t{'x' * 500}\t{number}.5" for number in range(2500)]
    screens = read_screens(write("\n".join(["gene\tnote\tA", *rows, "Gène\tx\t-20.5"]).encode(encoding)))
    assert (screens.genes[-1], screens.values[-1, 0]) == ("Gène", -20.5)


@pytest.mark.parametrize(
    ("row", "cause"), [("G\t1.5", "has 2 cells"), ("G\t1\t2\t3", "has 4 cells"), ("G\t1\0\t2", "")]
)
def test_a_ragged_or_zeroed_row_is_refused_wherever_it_stands(write, monkeypatch, row, cause):
    monkeypatch.setattr("jloe_engine.files.table.CHUNK_CELLS", 3 * 400)
    rows = [f"G{number}\t{number}.5\t-{number}.5" for number in range(500)]
    for place in (399, 400, 499):
        with pytest.raises(JloeError, match=f"line {place + 2}.*{cause}"):
            read_screens(write("\n".join(["gene\tA\tB", *rows[:place], row, *rows[place:]])))


def test_a_cell_of_several_lines_moves_no_row(write):
    screens = read_screens(write('gene,note,A\nRPL3,"one\n\ntwo, three",41.5\n,,\nALB, "a,b",-9.5\nMYC,c,12\n'))
    assert screens.scores["A"].to_dict() == {"RPL3": 41.5, "ALB": -9.5, "MYC": 12}


def test_excels_day_numbers_are_dates(write):
    screens = read_screens(write("GENE BF / MYC 3 / 45176 11 / 44986 2 / 44986 4 / 7157 1"))
    assert screens.genes.tolist() == ["MYC", "SEPT7", "44986", "44986 #2", "7157"]


def test_ctrl_is_a_gene_unless_it_has_a_controls_number_of_guides():
    genes = [*"ABC" * 4, "chr10", "ONE_INTERGENIC_SITE", "NO_SITE_12"]
    assert controls_among([*genes, *["CTRL"] * 4]) == {"chr10", "ONE_INTERGENIC_SITE", "NO_SITE_12"}
    assert "CTRL" in controls_among([*genes, *["CTRL"] * 20])
