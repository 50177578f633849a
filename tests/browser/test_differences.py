"""What differs? Three journeys."""

import zipfile
from xml.etree import ElementTree

import pandas as pd

from jloe_engine import analyse, differential, score_counts
from jloe_engine.simulate.panels import COLORECTAL, simulate_pair
from tests.engine.test_differential import ARMS, two_arms
from tests.engine.test_selective import UVEAL_GENES

SVG = "{http://www.w3.org/2000/svg}"


def words_of(drawing):
    return {"".join(text.itertext()) for text in ElementTree.parse(drawing).iter(f"{SVG}text")}


def test_what_does_my_drug_interact_with(user, workspace):
    counts = two_arms()
    screens = {"DMSO": ARMS["control"], "drug": ARMS["treated"]}
    name = workspace.keep(score_counts(counts, screens=screens, baseline="DMSO"))
    arms = {"control": ARMS["control"], "treated": ARMS["treated"]}
    user.open("arms")
    user.sees("This test needs read counts")
    user.choose("dataset", name)
    expected = differential(counts, **arms)
    user.sees(f"drug against DMSO gives {len(expected.sensitisers)} sensitisers")
    assert user.columns("differences")["gene"] == expected.hits.index.tolist()
    assert len(user.rows("arms-noise")) == 6

    user.type("max_fdr", "0.01")
    user.press("Swap")
    swapped = differential(counts, control=ARMS["treated"], treated=ARMS["control"], max_fdr=0.0001)
    user.sees(f"At 0.01% FDR, DMSO against drug gives {len(swapped.sensitisers)} sensitisers")
    user.choose("arms_shown", "Resistance genes")
    assert pd.read_csv(user.download("CSV", "#differences-card"))["gene"].tolist() == swapped.resistance
    user.choose("control_arm", "DMSO")
    user.sees("can't be in both arms")
    user.choose("treated_arm", "drug")

    user.press("G10", "#differences-card")
    user.sees("G10 is a resistance gene")
    assert [len(trace["x"]) for trace in user.traces("gene-arms")] == [12, 12]
    user.go("Export")
    with zipfile.ZipFile(user.download("Download everything")) as bundle:
        assert any("volcano" in file and file.endswith(".svg") for file in bundle.namelist())
        assert "drug (T1, T2, T3) were compared" in bundle.read("methods.txt").decode()


def test_what_do_uveal_lines_need_that_other_cancers_dont(user, workspace, uveal, pancancer):
    workspace.save(uveal)
    workspace.save(pancancer)
    user.open(dataset=uveal.name)
    user.go("Tissues", "Selective genes")
    user.sees("Choose a smaller group, or another dataset")
    user.choose("selective", pancancer.name)
    user.sees("selective genes against pancancer_binary (785 screens): MITF, RASGRP3")
    assert set(user.columns("selective-genes")["gene"][:20]) >= UVEAL_GENES
    user.choose("selective_by", "Picked screens")
    user.sees("The group is empty")
    user.choose("selective_screens", "Mel270")
    user.sees("too few screens")
    user.choose("selective_by", "The sidebar's tissue")
    assert words_of(user.download("SVG", "#selectivity-card")) >= {"MITF", "RASGRP3", "SOX10"}
    assert words_of(user.download("SVG", "#selective-frequencies-card")) >= UVEAL_GENES


def test_is_this_synthetic_lethal(user, panel):
    user.open()
    user.go("Compare", "Wild type and knockout")
    user.sees("Label at least one wild-type screen")
    user.press("Try the simulated pair")
    arms, reference = (["SIM_WT_1", "SIM_WT_2"], ["SIM_KO_1", "SIM_KO_2"]), analyse(panel, tissue=COLORECTAL)
    pair = analyse(simulate_pair()).pair(*arms, reference)
    user.sees(f"{len(pair.candidates)} are candidates")
    assert "not a significance test" in user.text()
    assert set(user.columns("classes")["gene"]) == set(pair.candidates)
    assert len(user.rows("noise")) == 4
    user.choose("knockout", "SIM_KO_2")
    fewer = analyse(simulate_pair()).pair(arms[0], ["SIM_KO_1"], reference)
    user.sees(fewer.answer)
    user.choose("pair_reference", "None")
    user.sees("Choose a reference to find what every wild-type screen missed")
    drawing = user.download("SVG", "#pair-card")
    assert not list(ElementTree.parse(drawing).iter(f"{SVG}image"))
    user.press(fewer.table.index[0], "#classes-card")
    user.sees("knockout-specific candidate", "#gene-pair-card")
