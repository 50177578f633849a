"""A dataset's sample table, and the lines that two datasets share."""

from dataclasses import replace

import pandas as pd
import pytest

from jloe_engine import JloeError, Screens, read_screens
from jloe_engine.files.samples import add_samples
from jloe_engine.matching import match_screens_by_line

TABLE = "screen line tissue treatment batch / a HAP1 blood DMSO 1 / b HAP1 blood olaparib 2 / c A375 skin None 2"


def named(*names):
    return Screens.from_frame(pd.DataFrame([[20.0] * len(names)], ["RPL3"], list(names)))


@pytest.fixture
def described(write):
    return add_samples(named("a", "b", "c"), write(TABLE))


def test_every_column_is_kept_and_can_be_the_grouping(described):
    assert described.conditions == ("DMSO", "olaparib", "None")
    assert described.samples.loc["b", ["line", "tissue", "batch"]].tolist() == ["HAP1", "blood", "2"]
    by_batch = described.grouped_by("Batch")
    assert (by_batch.tissues, by_batch.grouping) == (("1", "2", "2"), "batch")
    assert by_batch.grouped_by("tissue").tissues == described.tissues == ("blood", "blood", "skin")
    with pytest.raises(JloeError, match=r"no column sex\. It has group, line"):
        described.grouped_by("sex")


def test_regrouping_keeps_tissues_that_no_table_gave(write):
    screens = read_screens(write("gene A_SKIN B_LUNG / RPL3 20 30")).annotated("batch", {"A_SKIN": "1"})
    assert screens.grouped_by("batch").grouped_by("tissue").tissues == ("SKIN", "LUNG")


def test_a_second_table_merges_and_erases_nothing(described, write):
    merged = add_samples(described, write("screen Lineage sex batch / a Skin M NA / b  F 3 / z lung F 4"))
    assert (merged.tissues, merged.conditions) == (("skin", "blood", "skin"), described.conditions)
    assert (merged.annotations["sex"], merged.annotations["batch"]) == (("M", "F", ""), ("1", "3", "2"))
    assert add_samples(described, write("screen sex / a M")).tissues == described.tissues
    assert add_samples(described.grouped_by("batch"), write("screen tissue / a eye")).tissues == ("1", "2", "2")


def test_a_row_for_one_screen_is_not_for_the_others_of_its_line(described, write):
    merged = add_samples(described, write("screen line condition batch / b HAP1 talazoparib 9"))
    assert (merged.conditions, merged.annotations["batch"]) == (("DMSO", "talazoparib", "None"), ("1", "9", "2"))
    assert add_samples(described, write("line tissue / HAP-1 marrow")).tissues == ("marrow", "marrow", "skin")


def test_a_screen_with_two_conditions_is_refused(write):
    with pytest.raises(JloeError, match=r"gives a more than one arm \(lines 2, 3\)"):
        add_samples(named("a"), write("screen arm / a DMSO / a drug"))


def test_conditions_make_another_dataset(described):
    assert described.annotated("condition", {"a": "x"}).content_hash != described.content_hash
    assert described.annotated("batch", {"a": "x"}).content_hash == described.content_hash


def test_the_sample_table_reads_back_as_it_was_written(described, write):
    edited = described.regrouped({"a": "mine"})
    edited = replace(edited, origin=replace(edited.origin, aliases={"c": ["ACH-000219", "A-375"]}))
    again = add_samples(named("a", "b", "c"), write(edited.samples.to_csv()))
    assert again.samples.equals(edited.samples)


def test_a_table_of_two_leaves_the_other_784_their_tissues(pancancer, write):
    merged = add_samples(pancancer, write("screen tissue / ACH-000004 mine / ACH-000005 mine"))
    assert merged.tissues == ("mine", "mine", *pancancer.tissues[2:])


def test_sangers_lines_get_their_tissues(shared):
    screens = named("LS-1034", "OVCAR-3", "SIDM00136", "ACH-000552", "TT_THYROID")
    expected = ("Bowel", "Ovary/Fallopian Tube", "Bowel", "Bowel", "Thyroid")
    assert add_samples(screens, shared / "mirror/Model.csv").tissues == expected
    known_by_id = add_samples(named("x"), pd.DataFrame({"screen": ["x"], "model_id": ["SIDM00105"]}))
    assert add_samples(known_by_id, shared / "mirror/Model.csv").tissues == ("Ovary/Fallopian Tube",)


def test_the_panel_shares_29_lines_with_sangers_colorectal_screens(shared, pancancer):
    colorectal = read_screens(shared / "data/screens/score_colorectal_binary.tsv.gz")
    as_released = replace(pancancer, annotations={})
    for first in (pancancer, as_released):
        pairs = match_screens_by_line(first, colorectal)
        assert pairs.nunique().tolist() == [29, 29, 29] == [len(pairs)] * 3
        assert ["SIDM00681", "LS-1034"] in pairs[["first", "second"]].to_numpy().tolist()


def test_lines_that_are_only_spelt_alike_are_not_shared():
    def with_ids(names, ids):
        return add_samples(named(*names), pd.DataFrame({"ModelID": ids, "sample_id": ["1", "2"]}, index=names))

    first, second = with_ids(["KM-H2", "x"], ["ACH-000815", "ACH-000552"]), with_ids(["KMH-2", "y"], ["ACH-002397", ""])
    assert match_screens_by_line(first, second).empty
    assert len(match_screens_by_line(named("92.1"), named("921.1", "921.2"))) == 2
    pairs = match_screens_by_line(named("TT_THYROID", "HT29_rep1", "HT29_rep2"), named("TT_OESOPHAGUS", "HT-29"))
    assert pairs.to_numpy().tolist() == [["HT29", "HT29_rep1", "HT-29"], ["HT29", "HT29_rep2", "HT-29"]]


def test_the_screens_need_not_come_first(described, write):
    rows = [row.split()[::-1] for row in TABLE.split(" / ")]
    reversed_table = add_samples(named("a", "b", "c"), write("\n".join(map(",".join, rows))))
    assert reversed_table.samples.to_dict() == described.samples.to_dict()
