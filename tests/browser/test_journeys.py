"""A lab's own questions, from start to end."""

import io
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pandas as pd
from selenium.webdriver import Keys

from jloe_engine import analyse, read_screens, rescue_against
from jloe_engine.simulate.panels import simulate_pair
from tests.commands import jloe

COLORECTAL = "LARGE_INTESTINE"
SVG = "{http://www.w3.org/2000/svg}"


def test_which_of_my_borderline_genes_are_real(user, workspace, uveal, mirror):
    mine, reference = uveal.select(uveal.names[:1]), uveal.select(uveal.names[1:])
    names = [workspace.keep(replace(side, name=name)) for side, name in ((mine, "Mine"), (reference, "Panel"))]
    user.open("mine", dataset=names[0])
    user.sees("Choose the reference dataset")
    user.choose("reference", "Panel")
    expected = rescue_against(mine, reference).rescued_genes
    user.sees(f"{len(expected):,} are rescued by the evidence of 9 reference screens")
    assert [trace["name"] for trace in user.traces("scale")] == ["Reference panel", "My screens"]
    user.choose("show", "Rescued genes")
    table = pd.read_csv(user.download("CSV", "#verdicts-card"))
    assert sorted(table["gene"]) == sorted(expected)
    assert {"bf", "prior", "log_odds", "probability", "call_frequency", "supporting_screens", "verdict"} <= set(table)
    user.press(table["gene"][0], "#verdicts-table")
    user.sees(f"In {mine.names[0]}, {table['gene'][0]} is: rescued.", "#gene-against-note")


def test_why_was_this_gene_called_here_and_not_there(user, panel):
    rescue = analyse(panel, tissue=COLORECTAL).rescue
    user.open("rescued")
    gene = user.rows("rescued")[0][0]
    user.press(gene, "#rescued-table")
    row = panel.locate([gene])[0]
    user.sees(f"{gene} is a hit in {rescue.hits_per_gene[row]} of 25 screens")
    assert sum(row[1] == "rescued" for row in user.rows("gene-screens")) == rescue.rescues_per_gene[row]
    user.choose("gene", "COPS7A", search="cops7")
    user.sees("COPS7A is a hit in none of 25 screens")
    user.go("Complexes")
    user.click_figure("complex", 3, 1)
    user.sees("PSMA2 is a hit in")
    assert sum(len(trace["y"]) for trace in user.traces("gene-everywhere")[1:4]) == 659


def test_is_this_synthetic_lethal(user, panel):
    user.open()
    user.go("Compare", "Wild type and knockout")
    user.sees("Label at least one wild-type screen")
    user.press("Try the simulated pair")
    arms, reference = (["SIM_WT_1", "SIM_WT_2"], ["SIM_KO_1", "SIM_KO_2"]), analyse(panel, tissue=COLORECTAL)
    pair = analyse(simulate_pair()).pair(*arms, reference)
    user.sees(f"{len(pair.candidates)} are candidates")
    assert "not a significance test" in user.text()
    assert {row[0] for row in user.rows("classes")} == set(pair.candidates)
    assert len(user.rows("noise")) == 4
    user.choose("knockout", "SIM_KO_2")
    fewer = analyse(simulate_pair()).pair(arms[0], ["SIM_KO_1"], reference)
    user.sees(f"Of {sum(fewer.counts.values()):,} hits in the knockout, {len(fewer.candidates)} are")
    user.choose("reference", "None")
    user.sees("Choose a reference to find what every wild-type screen missed")
    drawing = ElementTree.parse(user.download("SVG", "#pair-card"))
    assert not list(drawing.iter(f"{SVG}image"))
    assert sum(path.get("class") == "point" for path in drawing.iter(f"{SVG}path")) == len(panel.genes)


def test_how_many_screens_do_i_need(user, panel):
    user.open()
    user.type("target_recall", "80")
    user.type("target_fdr", "10")
    plan = analyse(panel, tissue=COLORECTAL, target_recall=0.8, target_fdr=0.1).plan
    assert plan.recommended
    user.sees(plan.advice, "#planner-note")
    user.choose("tissue", "UVEA", search="UVEA")
    user.sees("No recommendation", "#planner-note")


def test_single_figures_and_tables_download_and_say_simulated(user, panel):
    analysis = analyse(panel, tissue=COLORECTAL)
    user.open()
    svg = user.download("SVG", "#rmse-card")
    drawing = ElementTree.parse(svg)
    assert "simulated" in svg.name
    assert "Simulated data" in [text.text for text in drawing.iter(f"{SVG}text")]
    assert not list(drawing.iter(f"{SVG}image"))
    assert len(list(drawing.iter(f"{SVG}path"))) > analysis.fit.errors.size
    data = pd.read_csv(user.download("Data", "#cumulative-card"))
    assert abs(data["cumulative"] - analysis.cumulative.curve).max() < 1e-3
    assert set(data["source"]) == {"simulated data"}

    user.press("Size of downloaded figures")
    user.type("width", "127")
    user.type("height", "101.6")
    png = user.download("PNG", "#cumulative-card").read_bytes()
    assert png[:4] == b"\x89PNG"
    assert (int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) == (1500, 1200)  # 5 by 4 inches at 300 dpi
    pdf = user.download("PDF", "#rmse-card").read_bytes()
    box = [float(number) for number in pdf.split(b"/MediaBox [")[1].split(b"]")[0].split()]
    assert [round(points / 72, 1) for points in box] == [0, 0, 5, 4]
    assert b"/Subtype /Image" not in pdf

    user.go("Rescued genes")
    note, *genes = user.download("Gene list", "#rescued-card").read_text().splitlines()
    assert (note, sorted(genes)) == ("# simulated data", analysis.rescue.rescued_genes)
    assert pd.read_csv(user.download("CSV", "#rescued-card"))["gene"].tolist() == genes
    user.find("#rescued-table-search").send_keys("PSMC", Keys.ENTER)
    wanted = [gene for gene in genes if "PSMC" in gene]
    user.until(lambda: len(user.rows("rescued")) == len(wanted), "the search")
    user.press("Copy genes")
    assert user.clipboard().splitlines() == [note, *wanted]


def test_give_me_the_figure_and_the_methods(user, workspace, shared, mirror, tmp_path):
    uveal = read_screens(shared / "data/screens/uveal_bf.tsv", symbols=shared / "mirror/hgnc_entries.tsv")
    user.open(
        "export", dataset=workspace.keep(uveal), threshold=8, min_call=0.9, enrich="pasted", listed="SEPTIN2 RPL3"
    )
    rescued = analyse(uveal, threshold=8, min_call=0.9).rescue.rescued_genes
    with zipfile.ZipFile(user.download("Download everything")) as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}

    figures = {name.removesuffix(".svg") for name in files if name.endswith(".svg")}
    assert {"figures/cumulative", "figures/rmse", "figures/complex", "figures/enrichment"} <= figures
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
    assert all(part in methods for part in ("BF ≥ 8", "90% of the panels", f"{len(rescued):,} genes", "Dede M, Hart T"))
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
