"""From a lab's file to a list that it can publish."""

from dataclasses import replace

import pandas as pd
import pytest

from jloe_engine import CallWarning, call, read_screens, rescue_against
from jloe_engine.callers.calibrated import calibration
from jloe_engine.simulate.panels import SECOND_LIBRARY


def test_from_a_dropped_file_to_a_list_with_an_fdr(user, workspace, shared, monkeypatch):
    file = shared / "expected/hap1_no_resampling.bf"
    user.open("mine")
    user.drop("#zone-scores", file)
    user.sees("One more step")
    monkeypatch.setenv("JLOE_MIRROR", str(shared / "mirror"))  # only now, or the lists would be here unasked
    user.press("Download both", twice=True)
    user.sees("with the panel")
    calls = call(read_screens(file), panel=workspace.open(user.address["panel"]))
    assert user.text(".sentence").endswith(
        f"has {calls.is_called.sum():,} essential genes at 5% FDR: {calls.is_hit.sum():,} from your screen alone, "
        f"{calls.is_rescued.sum():,} with the panel."
    )
    for card in ("my-references", "my-fdr", "my-panel", "my-similar"):
        assert user.traces(card)
    assert set(user.columns("my-undropped")["gene"]) == set(calls.screens.genes[calls.did_not_drop[:, 0]])

    user.start_typing("max_fdr", "1")
    table = pd.read_csv(user.download("CSV", "#verdicts-card"))
    strict = call(calls.screens, panel=calls.calibration.panel.screens, max_fdr=0.01)
    assert table["gene"].tolist() == strict.table.index.tolist()
    assert table["probability"].tolist() == pytest.approx(strict.table["probability"].tolist(), abs=1e-4)
    user.sees("q-value was at most 1%", "#my-methods-note")

    user.choose("show", "New hits")
    assert set(user.columns("verdicts")["panel_class"]) == {"new"}
    user.choose("show", "Rescued context genes")
    gene = user.columns("verdicts")["gene"][0]
    user.press(gene, "#verdicts-table")
    user.sees(f"{gene} is rescued, by the calibrated caller")
    assert "On the panel's prior" in [trace["name"] for trace in user.traces("gene-here")]
    assert user.address["caller"] == "calibrated"  # JLOE has nothing to say of one screen


def test_jloe_against_a_reference_with_its_estimated_fdr(user, workspace, uveal, mirror):
    mine, reference = uveal.select(uveal.names[:1]), uveal.select(uveal.names[1:])
    names = [workspace.keep(replace(side, name=name)) for side, name in ((mine, "Mine"), (reference, "Others"))]
    user.open("mine", dataset=names[0])
    user.sees("from your screen alone.")
    user.choose("my_caller", "JLOE")
    user.sees("Choose their dataset")
    user.choose("reference", "Others")
    with pytest.warns(CallWarning):
        expected = rescue_against(mine, reference).rescued_genes
    found = f"{len(expected):,} are rescued by the evidence of 9 reference screens"
    user.sees(found)
    user.sees("upper bounds")
    user.sees("The calibrated caller doesn't depend on the scale")
    user.press("Download the panel")
    user.sees("An estimated")
    assert len(user.traces("scale")) == 2
    user.choose("show", "Rescued genes")
    table = pd.read_csv(user.download("CSV", "#verdicts-card"))
    assert sorted(table["gene"]) == sorted(expected)
    assert {"bf", "prior", "log_odds", "call_frequency", "supporting_screens", "verdict", "panel_class"} <= set(table)
    user.press(table["gene"][0], "#verdicts-table")
    user.sees(f"In {mine.names[0]}, {table['gene'][0]} is rescued", "main")

    user.open("mine", dataset="Mine", reference="Others")  # as version 0.1 wrote it
    user.sees(found)


def test_many_screens_are_calibrated_in_the_background(user, monkeypatch):
    monkeypatch.setattr(calibration, "MOST_AT_ONCE", 10)
    user.open("mine", dataset=SECOND_LIBRARY)
    user.sees("essential genes at 5% FDR")
    user.go("Rescued genes")
    user.sees("JLOE rescued")
    user.open("rescued", dataset=SECOND_LIBRARY, caller="calibrated")
    user.sees("Calibrating 25 screens takes a while")
    user.press("Run it")
    user.sees("The calibrated caller rescued")
    before = user.text()
    user.nudge("max_fdr")
    assert before != user.text()
    assert "The calibrated caller rescued" in user.text()
