"""Every figure of every result, at a journal's widths: no text is cut or overprinted, and the marks are explained."""

import os
import re
import shutil
import warnings
from contextlib import suppress
from dataclasses import replace

import pytest

from jloe_engine import Screens, score_counts
from jloe_engine.errors import JloeError
from jloe_engine.plots.export import as_plotly, for_download
from jloe_engine.plots.theme import figure, label
from jloe_engine.plottable import Chart
from jloe_engine.reports.results import Plot
from jloe_engine.reports.run import Run, as_option
from jloe_engine.reports.topics import TOPICS
from jloe_engine.simulate.panels import PAIR, PANEL
from jloe_engine.store.home import Home
from jloe_engine.store.workspace import Workspace
from tests.browser.text_boxes import faults, load_plotly, text_lines

FIGURES = [(topic, result) for topic in TOPICS for result in topic.results if result.kind == "figure"]
LONG = "Uveal melanoma lines, second round of screening (WWM_2019_MMW)"


def with_long_names(uveal):
    names = {name: f"{name}_UVEAL_MELANOMA_WGS_day21_MOI0.3_repl{number}" for number, name in enumerate(uveal.names)}
    return Screens.from_frame(uveal.scores.rename(columns=names), name=LONG)


def olaparib(shared):
    screens = {arm: [f"HELA_T15{replicate}_{arm}" for replicate in "ABC"] for arm in ("CTRL", "OLA")}
    conditions = {"CTRL": "untreated", "OLA": "olaparib"}
    counts = shared / "data/counts/hela_olaparib_counts.tsv.gz"
    return score_counts(counts, "HELA_T0", screens=screens, conditions=conditions, resample=False)


def ht29(shared):
    counts, library = (
        shared / "data/counts" / name for name in ("ht29_brunello_counts.tsv", "brunello_library.tsv.gz")
    )
    return score_counts(counts, "Brunello_plasmid", library=library, resample=False)


def avana(shared):
    counts, sheet = (shared / "data/counts" / f"avana_subset_{end}" for end in ("counts.tsv.gz", "samples.csv"))
    with warnings.catch_warnings(action="ignore"):  # some of its lines failed
        return score_counts(counts, samples=sheet, resample=False)


def scenes(workspace, shared, uveal, pancancer):
    """Options by name, and the topics to draw under each, where not all."""
    long = workspace.keep(with_long_names(uveal))
    screens = workspace.open(long).names
    paper = workspace.keep(replace(pancancer, name="Broad and Sanger screens of every tissue, as binary calls"))
    partners = {"reference": workspace.keep(uveal), "other": paper, "beside": paper}
    partners |= {"other_tissue": "Skin", "beside_tissue": "Skin", "screen": screens[0], "selective": paper}
    arms = {"wild_type": as_option(screens[:2]), "knockout": as_option(screens[2:4]), "pair_reference": uveal.name}
    treated = {"control_arm": "untreated", "treated_arm": "olaparib", "gene": "RNASEH2B"}
    return {
        "two arms": ({"dataset": workspace.keep(olaparib(shared)), **treated}, "arms counts gene"),
        "copy number": ({"dataset": workspace.keep(ht29(shared)), "gene": "MYC"}, "counts gene"),
        "many samples": ({"dataset": workspace.keep(avana(shared)), "gene": "RHOA"}, "counts"),
        "calibrated": ({"dataset": long, "caller": "calibrated", "panel": paper}, "mine gene rescued"),
        "simulated": ({"dataset": PANEL}, ""),
        "pair": ({"dataset": PAIR}, "pairs"),
        "long names": ({"dataset": long, **partners, **arms}, ""),
        "real tissues": ({"dataset": paper, "min_screens": "8"}, "tissues complexes"),
    }


def charts_of(workspace, options, topics):
    for topic in (topic for topic in TOPICS if not topics or topic.name in topics.split()):
        run = Run(workspace, topic.pins(Run(workspace, options)) | options)
        for result in (result for result in topic.results if result.kind == "figure" and topic.is_set_up(run)):
            with suppress(JloeError):
                if isinstance(plot := result.make(run), Plot):
                    yield result.name, Chart(plot.figure, result.heading(run, plot), plot.caveat)


def every_chart(home, shared, uveal, pancancer):
    workspace = Workspace(home)
    workspace.fetch(["essentials", "non-essentials", "go"])
    return {
        (name, scene): chart
        for scene, (options, topics) in scenes(workspace, shared, uveal, pancancer).items()
        for name, chart in charts_of(workspace, options, topics)
    }


@pytest.fixture(scope="module")
def charts(shared, uveal, pancancer, simulated_cache, tmp_path_factory):
    home = Home.at(tmp_path_factory.mktemp("figures"))
    shutil.copytree(simulated_cache, home.cache, copy_function=os.link)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JLOE_MIRROR", str(shared / "mirror"))
        return every_chart(home, shared, uveal, pancancer)


def without_crowds(drawn):
    """The axes are fixed by now, so thousands of points move no text. They only take time."""
    crowds = [trace for trace in drawn["data"] if trace.get("mode") == "markers" and len(trace["x"]) > 200]
    for trace in crowds:
        trace |= {"x": list(trace["x"])[:1], "y": list(trace["y"])[:1], "text": ""}
    return drawn


def is_explained(plain):
    shapes, traces = plain["layout"].get("shapes", ()), plain["data"]
    has_statistics = any(trace["type"] == "box" or {"error_x", "error_y"} & set(trace) for trace in traces)
    is_named = all(shape.get("name") for shape in shapes if shape.get("line", {}).get("dash"))
    return is_named and (not has_statistics or plain["layout"]["meta"]["note"])


def test_every_figure_is_whole_legible_and_explained(charts, driver):
    """One test, so that the figures are computed once however the tests are shared out."""
    found = [f"{result.name} is never drawn" for _, result in FIGURES if result.name not in dict(list(charts))]
    load_plotly(driver)
    for place, chart in charts.items():
        for width in ("85", "114", "180"):
            drawn = for_download(chart.figure, chart.title, chart.caveat, width)
            lines = text_lines(driver, without_crowds(drawn))
            found += [f"{place} at {width} mm: {fault}" for fault in faults(lines, drawn)]
        words = " ".join(line["words"] for line in lines)
        assert chart.title.split()[0] in words
        assert chart.caveat.casefold() in words.casefold()
        found += [f"{place} says '{word}'" for word in re.findall(r"(?i)\b(?:click|point at|hover|drag)\w*", words)]
        key = [trace["name"] for trace in drawn["data"] if trace.get("showlegend")]
        if len(set(key)) < len(key):
            found.append(f"{place} has two entries of one name in its key")
        if not is_explained(chart.figure):
            found.append(f"{place} has a dashed line with no name, or whiskers with no note")
    for chart in {name: chart for (name, _), chart in charts.items()}.values():
        as_plotly(chart, 180, None)  # which validates every property
    assert not found, "\n".join(found)


def test_the_measure_finds_text_that_is_cut_overprinted_or_small(driver):
    notes = [label("First", 0.5, 0.5, "center", "middle"), label("Second", 0.5, 0.5, "center", "middle")]
    notes.append(label("Far beyond the edge", 1, 1, "left", "top", font={"size": 7}))
    plain = figure([], {"visible": False}, {"visible": False}, annotations=notes, width=300, font={"size": 9})
    load_plotly(driver)
    assert sorted(faults(text_lines(driver, plain), plain)) == [
        "'Far beyond the edge' is 5.2 pt",
        "'Far beyond the edge' is cut",
        "'First' overlaps 'Second'",
    ]
