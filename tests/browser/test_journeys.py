"""A lab's own questions, from start to end."""

import io
import zipfile
from dataclasses import replace

import pandas as pd
from pandas.testing import assert_frame_equal

from jloe_engine import Screens, analyse
from jloe_engine.reports.record import read_record
from jloe_engine.reports.run import Run
from jloe_engine.reports.topics import TOPICS, entries
from tests.commands import jloe
from tests.examples import simulated_scores

COLORECTAL = "LARGE_INTESTINE"


def test_why_was_this_gene_called_here_and_not_there(user, panel):
    rescue = analyse(panel, tissue=COLORECTAL).rescue
    user.open("rescued")
    gene = user.rows("rescued")[0][0]
    user.press(gene, "#rescued-table")
    row = panel.locate([gene])[0]
    user.sees(f"{gene} is a hit in {rescue.hits_per_gene[row]} of 25 screens")
    assert user.columns("gene-screens")["verdict"].count("rescued") == rescue.rescues_per_gene[row]
    user.choose("gene", "COPS7A", search="cops7")
    user.sees("COPS7A is a hit in none of 25 screens")
    user.go("Rescued genes", "Complexes")
    user.click_figure("complex", 3, 1)
    user.sees(f"In {rescue.screens.names[3]}, PSMA2 is ", "#gene-here-note")
    assert user.traces("gene-here")[-1]["name"] == rescue.screens.names[3]
    assert sum(len(trace["y"]) for trace in user.traces("gene-everywhere")[1:4]) == 659


def test_how_many_screens_do_i_need(user, panel):
    user.open()
    user.type("target_recall", "80")
    user.type("target_fdr", "10")
    plan = analyse(panel, tissue=COLORECTAL, target_recall=0.8, target_fdr=0.1).plan
    assert plan.recommended
    user.sees(plan.advice, "#planner-note")
    user.choose("tissue", "PLEURA", search="PLEURA")
    user.type("target_fdr", "0")
    user.sees("No plan of up to 4 screens", "#planner-note")


def test_a_settings_file_repeats_compare_a_pair_and_a_reference(user, workspace, tmp_path):
    def keep(name, **more):
        return workspace.save(Screens.from_frame(simulated_scores(**more).add_prefix(name), name=name))

    keep("mine", screens=4, seed=5), keep("public", screens=20), keep("second", screens=6, seed=2)
    user.open("mine", dataset="mine", reference="public", threshold=8)
    user.go("Compare", "Two datasets")
    user.choose("other", "second")
    arms = {"wild_type": '["mineS0","mineS1"]', "knockout": '["mineS3"]', "pair_reference": "public"}
    user.open("export", **user.address, **arms)
    with zipfile.ZipFile(user.download("Download everything")) as bundle:
        first = {name: bundle.read(name) for name in bundle.namelist() if name.endswith(".csv")}
        (settings := tmp_path / "settings.json").write_bytes(bundle.read("settings.json"))

    # Another lab holds the same datasets under other names.
    for name in ("public", "second"):
        workspace.save(replace(workspace.open(name), name=f"our {name}"))
        workspace.library.delete(name)
    user.open("export", dataset="Simulated panel", cap=3)
    user.drop("#settings-card", settings)
    user.sees("Loaded the settings", "#message")
    user.until(lambda: user.address.get("other") == "our second", "the other dataset")
    jloe("run", "--settings", settings, "--out", tmp_path / "again")

    run = Run(workspace, read_record(settings).options(workspace, workspace.references()))
    made = {entry.result.name: entry for entry in entries(run)}
    assert {"mine", "compare", "pairs"} <= {topic.name for topic in TOPICS if topic.is_set_up(run)}
    for page, name in (("rescued", "rescued"), ("mine", "verdicts"), ("compare", "concordant"), ("pairs", "classes")):
        result = made[name].result
        user.open(page, **user.address)
        loaded = pd.read_csv(user.download("CSV", f"#{name}-card"))
        folder = tmp_path / ("again" if result.all_tissues else "again/all")
        commanded = pd.read_csv(folder / f"{result.file_stem}.tsv", sep="\t")
        original = [pd.read_csv(io.BytesIO(content)) for content in first.values()]
        assert len(loaded)
        assert_frame_equal(loaded, commanded)
        assert any(table.to_csv(header=False) == loaded.to_csv(header=False) for table in original)
