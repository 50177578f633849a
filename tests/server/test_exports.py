"""Files say what they hold, and a bundle holds what was set up."""

import io
import re
import zipfile
from concurrent.futures import Future
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from dashboard.address import Address
from dashboard.exports import bundle
from dashboard.uploads import Uploads
from dashboard.view import Site, View
from jloe_engine import analyse, simulate_panel
from jloe_engine.kinds import KINDS
from jloe_engine.progress import quietly
from jloe_engine.published import COMPLEXES
from jloe_engine.simulate.panels import SECOND_LIBRARY

SCREEN = "SIM03_LARGE_INTESTINE"


def download(client, path, **options):
    with client.get(f"/download/{path}", query_string=options) as response:
        assert response.status_code == 200, response.text
        return response.headers["Content-Disposition"], response.data


@pytest.mark.parametrize(
    ("card", "options", "subject"),
    [
        ("rescued/rescued", {"screen": SCREEN}, SCREEN),
        ("gene/gene-screens", {"gene": "MCM7"}, "MCM7"),
        ("complexes/complex", {"complex": "MCM complex"}, "MCM complex"),
        ("compare/concordance", {}, SECOND_LIBRARY),
    ],
)
def test_a_tables_name_and_content_carry_its_subject(client, card, options, subject):
    name, content = download(client, f"{card}.csv", **options)
    assert subject in name
    assert subject in content.decode("utf-8-sig")
    assert not {"first_only", "second_only"} & set(pd.read_csv(io.BytesIO(content)))


def test_a_searched_table_says_so_in_its_name(client):
    assert "matching PSMC" in download(client, "rescued/rescued.txt", **{"rescued.search": "PSMC"})[0]


def test_the_heatmap_names_its_complexes(client):
    three, one = (
        client.get("/download/complexes/complex.json", query_string=options).json["layout"]
        for options in ({"width": "85"}, {"complex": "MCM complex"})
    )
    assert set(COMPLEXES) <= {one["text"] for one in three["annotations"]}
    assert "MCM complex" in one["title"]["text"]


@pytest.fixture
def bundled(workspace, tmp_path, monkeypatch):
    """A bundle's files by name. Its figures are their titles, since other tests have Chrome draw."""

    def titled(figure, formats):
        order = Future()
        order.set_result([figure["layout"]["meta"]["title"].encode()] * len(formats))
        return order

    def bundled(**options):
        view = View(Site(workspace, Uploads(tmp_path)), Address("export", options))
        bundle.write_bundle(view, tmp_path / "bundle.zip", quietly)
        with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
            assert len(set(archive.namelist())) == len(archive.namelist())
            return {name: archive.read(name) for name in archive.namelist()}

    monkeypatch.setattr(bundle, "order_files", titled)
    return bundled


@pytest.fixture(scope="module")
def eleven():
    return replace(simulate_panel({"SKIN": 11}), name="eleven")


@pytest.mark.slow
def test_one_screen_and_a_reference_give_its_rescues_and_nothing_against_them(bundled, workspace, eleven):
    mine = replace(eleven.select(eleven.names[:1]), name="mine")
    reference = replace(eleven.select(eleven.names[1:]), name="reference")
    files = bundled(dataset=workspace.keep(mine), reference=workspace.keep(reference))
    rescued = analyse(mine).against(analyse(reference)).rescued_genes
    lists = {name: content.decode().splitlines()[1:] for name, content in files.items() if name.startswith("gene-")}
    assert len(rescued) > 50
    assert all(lists.values())
    for name in ("my-rescues", "rescued"):
        assert sorted(lists[f"gene-lists/{name}.txt"]) == sorted(rescued)
    heatmap = pd.read_csv(io.BytesIO(next(files[n] for n in files if re.match(r"figures/complex .*csv", n))))
    filled = heatmap["gene"][heatmap[mine.names[0]] == "rescued"]
    assert set(filled) == set(heatmap["gene"]) & set(rescued) != set()
    report = files["report.html"].decode()
    assert f"{len(rescued):,} genes" in report
    assert not re.search(r"rescues nothing|rescued 0|Click|Point at", report)


@pytest.mark.slow
def test_scores_with_no_threshold_give_a_bundle_whose_lists_say_what_they_hold(bundled, workspace, eleven):
    values = eleven.values[:, :1].copy()
    values[(eleven.values >= 10).all(axis=1).argmax()] = -60
    mine = replace(eleven.select(eleven.names[:1]), values=-values, kind=KINDS["other"], name="mine")
    panel = replace(eleven.select(eleven.names[1:]), name="panel")
    files = bundled(
        dataset=workspace.keep(mine), panel=workspace.keep(panel), caller="calibrated", my_caller="calibrated"
    )
    assert f"gene-lists/undropped common essentials of {mine.names[0]}.txt" in files
    assert "tables/quality.csv" in files
    assert "plain thresholds" not in files["methods.txt"].decode()


@pytest.mark.slow
def test_a_bundle_holds_only_what_was_set_up(bundled, workspace, eleven, monkeypatch):
    monkeypatch.setattr(bundle, "LARGEST_SHEET", 5000)
    files = bundled(dataset=workspace.keep(eleven), width="85", height="50", **{"rescued.search": "PSMC"})
    assert not [name for name in files if re.search("gene-here|verdicts|concordance|pair|two-datasets", name)]
    assert files["gene-lists/rescued.txt"].decode().split("\n")[1:-1] != []
    assert len(pd.read_csv(io.BytesIO(files["tables/rescued.csv"]))) == len(analyse(eleven).rescue.rescued_genes)
    assert "taller than was asked" in files["report.html"].decode()

    book = openpyxl.load_workbook(io.BytesIO(files["tables.xlsx"]), read_only=True)
    contents = {file: sheet for _, sheet, file in list(book.worksheets[1].values)[1:]}
    assert set(contents) == {name for name in files if name.endswith(".csv")}
    assert contents["tables/rescues.csv"] == "too large"
    for file, sheet in ((file, sheet) for file, sheet in contents.items() if sheet != "too large"):
        table, rows = pd.read_csv(io.BytesIO(files[file])), book.worksheets[int(sheet) - 1]
        assert (list(next(rows.values)), rows.max_row - 1) == (list(table), len(table))
