"""From read counts to a dataset, as a user goes about it."""

import numpy as np
import pandas as pd
import psutil
import pytest

from jloe_engine.counts.api import score_counts
from tests.browser.editing import edit, shown

pytestmark = pytest.mark.usefixtures("mirror")


def test_from_troubled_counts_to_a_genes_guides(user, workspace, shared, write):
    faults = shared / "inputs/faults"
    user.open("counts")
    user.drop("#zone-counts", faults / "sparse_library.csv")
    user.press("Use it as the guide library")
    user.sees("sparse_library.csv", "#zone-guides")
    table = pd.read_csv(faults / "dead_replicate.tsv", sep="\t").drop(columns="gene")
    user.drop("#zone-counts", write(pd.concat([table, table.tail(1)]).to_csv(index=False), "lab.csv"))
    user.press("Keep them as separate guides")
    assert [row[1:3] for row in shown(user, "columns")] == [[True, ""], *[[False, "lab"]] * 3]
    user.sees("C is nearly empty, with 0.021 reads a guide. It is left out.", "#scoring-note")
    user.sees("No copy-number correction will be made", "#scoring-note")
    assert user.columns("checks-table")["role"] == ["left out", "control", "replicate", "replicate"]
    edit(user, "columns", "A", "screen", "mine")
    edit(user, "columns", "B", "screen", "Mine")
    user.press("Compute Bayes factors", twice=True)
    user.sees("lab is in the library: Bayes factors of 300 genes in 1 screen")
    user.sees("lab was not scored. Every one of its samples is left out.")
    user.sees("BAGEL2 method (Kim and Hart, 2021)", "#result-note")
    saved = workspace.open("lab")
    assert saved.guides.designs["mine"].samples == ["A", "B"]

    user.open("gene", dataset="lab", gene="AARS")
    user.sees("In mine, 3 of AARS's 4 guides drop like an essential gene's.", "#gene-guides-note")
    changes = saved.guides.fold_changes("mine").filter(like="sgAARS_", axis=0)
    assert np.allclose(sorted(user.traces("gene-guides")[0]["x"]), np.sort(changes, axis=None))


def test_depmaps_sheet_and_an_experiment_with_no_starting_sample(user, workspace, shared):
    folder = shared / "data/counts"
    user.open("counts")
    user.drop("#zone-counts", folder / "avana_subset_counts.tsv.gz")
    user.drop("#zone-sample_sheet", folder / "avana_subset_samples.csv")
    user.sees("The sample sheet gives 45 screens and 3 controls.", "#columns-note")
    user.press("Compute Bayes factors")
    user.sees("883 genes in 43 screens")
    user.sees("SC-000750.AV01 was not scored")

    user.drop("#zone-counts", folder / "trail_counts.tsv.gz")
    user.sees("choose the arm to compare with", "#scoring-note")
    edit(user, "columns", "DMSO1", "control")
    user.sees("Score by fold changes instead", "#scoring-note")
    edit(user, "columns", "DMSO1", "control")
    user.press("DMSO", "#arms-question-card")
    user.press("Compute fold changes")
    user.sees("trail_counts is in the library: fold changes")
    arms = {"DMSO": "DMSO1,DMSO2", "TRAIL": "TRAIL1,TRAIL2"}
    expected = score_counts(folder / "trail_counts.tsv.gz", screens=arms, baseline="DMSO")
    assert workspace.open("trail_counts").scores.equals(expected.scores)
    user.press("Compare the arms")
    user.until(lambda: "/arms" in user.driver.current_url, "the two-arm page")


def test_a_screen_without_a_control_leaves_the_sheets_others_as_they_are(user, workspace, shared, write):
    table = pd.read_csv(shared / "inputs/faults/clean_counts.tsv", sep="\t")
    user.open("counts")
    user.drop("#zone-counts", write(table.assign(KO_T0=table["T0"]).to_csv(index=False), "ko.csv"))
    user.drop("#zone-sample_sheet", write("sample screen control / A wt T0 / B ko KO_T0 / C extra -", "sheet.tsv"))
    user.sees("extra can't be scored", "#scoring-note")
    user.press("Compute Bayes factors")
    user.sees("extra was not scored")
    designs = workspace.open("ko").guides.designs
    assert {name: design.controls for name, design in designs.items()} == {"wt": ["T0"], "ko": ["KO_T0"]}


def jobs():
    children = psutil.Process().children(recursive=True)
    return [child for child in children if child.status() != "zombie" and "spawn_main" in " ".join(child.cmdline())]


def test_a_cancelled_run_leaves_nothing_and_arms_are_saved_with_their_correction(user, workspace, shared):
    user.open("counts")
    user.drop("#zone-counts", shared / "data/counts/ht29_brunello_counts.tsv")
    user.drop("#zone-guides", shared / "data/counts/brunello_library.tsv.gz")
    user.sees("brunello_library", "#zone-guides")
    edit(user, "columns", "Brunello_HT29-rep3", "screen", "third")
    user.press("Yes: arms of one experiment")
    user.settle()
    user.press("Compute Bayes factors")
    user.until(jobs, "the job's process")
    user.press("Cancel", ".job")
    user.sees("Cancelled", "#message")
    assert not jobs()
    assert workspace.library.manifests() == []
    user.press("Compute Bayes factors")
    user.sees("corrected by the CRISPRcleanR method", "#result-note")
    user.sees("Compare the arms")
    assert workspace.open("ht29_brunello_counts").conditions == ("Brunello_HT29", "third")
    user.choose("chromosome", "8")
    user.sees("on chromosome 8 in Brunello_HT29", "#chromosome-note")
