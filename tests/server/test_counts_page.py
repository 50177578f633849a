"""What the pages show of a dataset that was made from read counts."""

import shutil
from dataclasses import replace

import pandas as pd

from jloe_engine.counts.api import score_counts
from tests.server.client import page_parts, page_text, text_of
from tests.store.test_format import RELEASED


def test_a_dataset_scored_by_the_release_keeps_its_diagnostics(client, home):
    shutil.copytree(RELEASED / "home", home.data, dirs_exist_ok=True)
    parts = page_parts(client, "counts", dataset="Simulated counts")
    assert {part["card"] for part in parts if part.get("figure")} == {"replicates", "densities", "scoring-precision"}
    assert "From the guides' data, Bayes factors were computed by the BAGEL2 method (Kim and" in text_of(parts)
    assert "kept no guides" in text_of(parts)


def test_a_call_that_rests_on_one_guide_is_marked_on_the_gene_page(client, workspace, shared, mirror):
    table = pd.read_csv(shared / "inputs/faults/clean_counts.tsv", sep="\t", index_col=0)
    table.loc["sgZNF500_1", ["T0", "A", "B", "C"]] = [50_000, 0, 0, 0]
    workspace.save(score_counts(table, "T0"))
    parts = page_parts(client, "gene", dataset="counts", gene="ZNF500")
    assert "1 of ZNF500's 4 guides drops like an essential gene's. A call here rests on one guide." in text_of(parts)
    columns = [column for part in parts for column in (part.get("table") or {}).get("columns", ())]
    assert [column["cells"] for column in columns if column["name"] == "caution"] == [["rests on one guide"]]
    assert "rests on one guide" not in page_text(client, "gene", dataset="counts", gene="AARS")
    table.loc["sgZNF500_1", ["T0", "A", "B", "C"]] = [1000, 300, 300, 300]
    workspace.save(replace(score_counts(table, "T0"), name="weak"))
    said = page_text(client, "gene", dataset="weak", gene="ZNF500")
    assert "1 of ZNF500's 4 guides drops" in said
    assert "rests on one guide" not in said


def test_an_arm_scored_against_another_is_not_described_by_essentials(client, workspace, shared):
    arms = {"DMSO": "DMSO1,DMSO2", "TRAIL": "TRAIL1,TRAIL2"}
    workspace.save(screens := score_counts(shared / "data/counts/trail_counts.tsv.gz", screens=arms, baseline="DMSO"))
    assert "rests on one guide" not in page_text(client, "gene", dataset=screens.name, gene="CASP8")
    assert "guides on the left are rarer than in DMSO" in page_text(client, "counts", dataset=screens.name)
