"""A figure's four buttons, and the bundle."""

import io
import struct
import zipfile
import zlib
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from jloe_engine import analyse, read_screens
from jloe_engine.simulate.panels import COLORECTAL
from tests.commands import jloe

SVG = "{http://www.w3.org/2000/svg}"


def chunks(png):
    at = 8
    while at < len(png):
        end = at + 8 + int.from_bytes(png[at : at + 4])
        assert zlib.crc32(png[at + 4 : end]) == int.from_bytes(png[end : end + 4])
        yield png[at + 4 : at + 8].decode(), png[at + 8 : end]
        at = end + 4


def test_a_figure_downloads_at_the_size_just_typed(user, panel):
    user.open("fit")
    data = pd.read_csv(user.download("Data", "#cumulative-card"))
    assert abs(data["cumulative"] - analyse(panel, tissue=COLORECTAL).cumulative.curve).max() < 1e-3
    assert set(data["source"]) == {"simulated data"}

    user.press("Size of downloaded figures")
    user.start_typing("width", "85")
    svg = user.download("SVG", "#rmse-card")
    drawing = ElementTree.parse(svg).getroot()
    assert "simulated" in svg.name
    assert drawing.get("width") == "85mm"
    assert "Simulated data" in [text.text for text in drawing.iter(f"{SVG}text")]
    assert not list(drawing.iter(f"{SVG}image"))

    user.type("width", "127")
    user.start_typing("height", "101.6")
    png = list(chunks(user.download("PNG", "#cumulative-card").read_bytes()))
    assert struct.unpack(">II", png[0][1][:8]) == (1500, 1200)  # 5 by 4 inches
    assert [struct.unpack(">IIB", body) for kind, body in png if kind == "pHYs"] == [(11811, 11811, 1)]  # 300 dpi

    pdf = user.download("PDF", "#rmse-card")
    box = pdf.read_bytes().split(b"/MediaBox [")[1].split(b"]")[0].split()
    assert [float(points) / 72 for points in box] == pytest.approx([0, 0, 5, 4], abs=0.02)
    assert b"/Subtype /Image" not in pdf.read_bytes()
    assert pdf.stem == svg.stem

    user.type("width", "9")
    user.press("PDF", "#rmse-card")
    user.sees("The width of a figure", "#message")


def test_copied_methods_have_the_value_just_typed(user):
    user.open("export")
    with user.lagging(0.3):
        user.start_typing("threshold", "6", pause=0)
        user.press("Copy", "#methods-card")
        user.sees("Copied", "#message")
    assert "BF ≥ 6" in user.clipboard()
    assert user.clipboard().split() == user.text("#methods-text").split()


def test_give_me_the_figure_and_the_methods(user, workspace, shared, mirror, tmp_path):
    uveal = read_screens(shared / "data/screens/uveal_bf.tsv", symbols=shared / "mirror/hgnc_entries.tsv")
    user.open(
        "export", dataset=workspace.keep(uveal), threshold=8, min_call=0.9, enrich="pasted", listed="SEPTIN2 RPL3"
    )
    rescued = analyse(uveal, threshold=8, min_call=0.9).rescue.rescued_genes
    with zipfile.ZipFile(user.download("Download everything")) as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}

    figures = {name.removesuffix(".svg") for name in files if name.endswith(".svg")}
    assert {"figures/cumulative", "figures/rmse", "figures/complex proteasome COP9 and MCM"} <= figures
    assert any(name.startswith("figures/enrichment pasted genes") for name in figures)
    for figure in figures:
        assert files[f"{figure}.pdf"].startswith(b"%PDF")
        assert len(pd.read_csv(io.BytesIO(files[f"{figure}.csv"]))) > 0
        drawing = ElementTree.fromstring(files[f"{figure}.svg"])
        assert list(drawing.iter(f"{SVG}text"))
        assert not list(drawing.iter(f"{SVG}image"))
    assert sorted(files["gene-lists/rescued.txt"].decode().split()) == sorted(rescued)
    sheet = next(
        sheet for sheet in openpyxl.load_workbook(io.BytesIO(files["tables.xlsx"])) if sheet.title.endswith("rescued")
    )
    assert {(cell.data_type, cell.number_format) for cell in sheet["A"]} == {("s", "@")}
    methods, report = files["methods.txt"].decode(), files["report.html"].decode()
    assert all(part in methods for part in ("BF ≥ 8", "90% of the draws", f"{len(rescued):,} genes", "Dede M, Hart T"))
    assert report.count("data:image/svg+xml") == len(figures)
    assert "http" not in report.replace("http-equiv", "").split("<h2>Methods")[0]
    assert next(iter(uveal.origin.checksums.values())) in report

    (settings := tmp_path / "settings.json").write_bytes(files["settings.json"])
    jloe("run", "--settings", settings, "--out", tmp_path / "again")
    assert set(pd.read_csv(tmp_path / "again/all/rescued.tsv", sep="\t")["gene"]) == set(rescued)
    user.open("export", dataset="Simulated panel", cap=3)
    user.drop("#settings-card", settings)
    user.sees("Loaded the settings", "#message")
    user.sees(uveal.name, "#option-dataset")
    user.go("Rescued genes")
    user.sees(f"rescued {len(rescued):,} genes")
