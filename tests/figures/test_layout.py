"""The rules by which figures are laid out. tests/browser/test_figures.py measures the outcome."""

import copy

import numpy as np
import pandas as pd
import pytest
from plotly import graph_objects

from jloe_engine.errors import SettingsError
from jloe_engine.plots import facets, marks, names, tissues
from jloe_engine.plots.export import as_plotly, for_download, for_screen
from jloe_engine.plots.printing import figure_json
from jloe_engine.plots.theme import BLUE, axis, by_point, figure, labelled, on_click, rule
from jloe_engine.plottable import Chart


def scatter(top=1):
    trace = marks.points([0, 1], [0, top], BLUE, "Genes", meta=on_click("gene", gene=by_point("AB")))
    return figure([trace], axis("x"), axis("y"), shapes=[rule("y", 0.5, name="Threshold")], note="Dots are genes.")


def columns(count):
    screens = [f"Screen {number}" for number in range(count)]
    return figure([marks.bars(range(count), np.ones(count), BLUE)], labelled(screens), axis("Hits"))


def layout_at(plain, width, height=""):
    return for_download(plain, "Title", "", str(width), str(height))["layout"]


@pytest.mark.parametrize(("width", "is_stacked"), [(85, True), (114, False), (180, False)])
def test_facets_stack_in_a_single_column(width, is_stacked):
    layout = layout_at(facets.combined([scatter(), scatter()], ["A", "B"]), width)
    assert (layout["yaxis2"]["domain"][1] < layout["yaxis"]["domain"][0]) == is_stacked
    assert (layout["xaxis2"]["domain"][0] > layout["xaxis"]["domain"][1]) != is_stacked


def test_facets_on_one_scale_hold_every_point_and_have_one_key():
    parts = [names.with_names(scatter(top), ["MYC"], [1], [top]) for top in (1, 50)]
    layout = layout_at(facets.combined(parts, same_y=True), 85)
    assert layout["yaxis"]["range"] == layout["yaxis2"]["range"]
    assert layout["yaxis"]["range"][1] > 50
    assert [name for name in layout if name.startswith("legend")] == ["legend", "legend2"]  # Genes, Threshold


def test_names_of_columns_are_level_then_turned_then_dropped():
    few, some, many = (layout_at(columns(count), 85)["xaxis"] for count in (3, 25, 60))
    assert (few["tickangle"], some["tickangle"], many["showticklabels"]) == (0, -90, False)
    assert many["title"]["text"].startswith("60 columns")


def test_an_axis_holds_stacked_bars_whiskers_and_rules():
    stack = [marks.bars([0], [length], BLUE) for length in (3, 4)]
    whiskered = [marks.points([0], [5], BLUE, error_y=marks.spread([2]))]
    for plain in (
        figure(stack, {}, {}, barmode="stack"),
        figure(whiskered, {}, {}),
        figure(stack, {}, {}, shapes=[rule("y", 7)]),
    ):
        assert 7 <= layout_at(plain, 85)["yaxis"]["range"][1] < 7.5


def test_an_upset_plot_keeps_the_columns_that_it_can_number():
    plain = tissues.upset(list("ABCDE"), np.ones((40, 5), dtype=bool), range(1040, 1000, -1), [""] * 40)
    narrow, wide = (for_download(plain, "Title", "", width) for width in ("85", "180"))
    assert narrow["data"][0]["textposition"] == "outside"
    assert 20 < narrow["layout"]["xaxis"]["range"][1] < 30 < 39 < wide["layout"]["xaxis"]["range"][1]


def test_each_cell_of_a_heatmap_keeps_its_place_and_colour():
    cells = {"type": "heatmap", "z": [[0, 0, 1], [np.nan, 1, 1]], "x0": 10, "dx": 2, "y0": 0, "dy": 1}
    scale = {"zmin": 0, "zmax": 1, "colorscale": [[0, "#000000"], [1, "#ff8000"]]}
    paths = {shape["fillcolor"]: shape["path"] for shape in layout_at(figure([cells | scale], {}, {}), 85)["shapes"]}
    assert paths == {"#000000": "M9,-0.5H13V0.5H9Z", "#ff8000": "M13,-0.5H15V0.5H13ZM11,0.5H15V1.5H11Z"}


def test_a_typed_height_is_met_or_refused_with_the_one_needed():
    assert layout_at(scatter(), 127, 101.6)["height"] == 384
    many = facets.combined([scatter()] * 6)
    with pytest.raises(SettingsError, match=r"needs a height of \d+ mm") as refusal:
        layout_at(many, 85, 50)
    needed = int(str(refusal.value).split("height of ")[1].split()[0])
    assert layout_at(many, 85, needed)["meta"]["millimetres"] == [85, needed]


def test_exporting_leaves_the_figure_of_the_page_as_it_was():
    for plain in (scatter(), tissues.daisy(pd.Series([1, 2], ["A", "B"]), 3, "AB")):
        before = copy.deepcopy(plain)
        layout_at(plain, 85)
        assert figure_json(plain) == figure_json(before)


def test_a_phone_and_a_notebook_keep_what_can_be_clicked_and_pointed_at():
    narrow = for_screen(scatter(), "simulated data", 330)
    assert narrow["data"][0]["meta"]["page"] == "gene"
    assert [one["text"] for one in narrow["layout"]["annotations"]] == ["Simulated data"]
    shown = as_plotly(Chart(scatter(), "Title", "simulated data"), 85, None)
    assert isinstance(shown, graph_objects.Figure)
    assert (shown.layout.title.text, shown.layout.width, shown.data[0].name) == ("<b>Title</b>", 321, "Genes")


def test_names_that_differ_only_in_the_middle_stay_different():
    samples = [f"HEL-311Cas9_first_infection_day_21_Rep{letter}_passage_4_Avana_library_batch_3" for letter in "AB"]
    layout = layout_at(figure([marks.bars([0, 1], [1, 2], BLUE)], labelled(samples * 10), axis("Hits")), 85)
    assert ["RepA" in layout["xaxis"]["ticktext"][0], "RepB" in layout["xaxis"]["ticktext"][1]] == [True, True]


def test_names_of_points_in_a_column_keep_their_order():
    depths = -np.linspace(5, 6, 8)
    plain = figure([marks.points([*np.zeros(8), 100], [*depths, 5], BLUE)], axis("Rank"), axis("z"))
    placed = layout_at(names.with_names(plain, "ABCDEFGH", np.zeros(8), depths), 85)["annotations"]
    assert all(one["visible"] for one in placed)
    assert [one["text"] for one in sorted(placed, key=lambda one: one["ay"])] == list("ABCDEFGH")
