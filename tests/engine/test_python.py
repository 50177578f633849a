"""The package as a notebook uses it."""

import inspect
import runpy
from pathlib import Path

import numpy as np
import pytest
from plotly.graph_objects import Figure

import jloe_engine
from jloe_engine import JloeError, Screens, analyse, rescue, rescue_against, simulate_panel
from jloe_engine.settings import SPECS
from tests.examples import screens_of, simulated_scores


@pytest.fixture(scope="module")
def analysis():
    return analyse(simulate_panel({"SKIN": 17, "LUNG": 16}), tissue="SKIN")


RESULTS = {
    **{name: lambda a, name=name: getattr(a, name) for name in ("cumulative", "fit", "plan", "saturation")},
    **{name: lambda a, name=name: getattr(a, name) for name in ("calls", "thresholds", "lineages")},
    "threshold": lambda a: a.by("threshold").calls,
    "calibrated": lambda a: a.by("calibrated").calls,
    "concordance": lambda a: a.concordance(a.of(a.dataset, "LUNG")),
    "pair": lambda a: a.pair(a.screens.names[:2].tolist(), a.screens.names[2:4].tolist()),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_has_a_labelled_table_a_figure_and_says_simulated(analysis, name):
    result = RESULTS[name](analysis)
    assert len(result.table)
    assert all(result.table.index.names)
    assert isinstance(figure := result.plot(), Figure)
    assert "simulated data" in figure.to_json().lower()
    assert "simulated data" in repr(result)
    assert "<table" in result._repr_html_()


@pytest.mark.parametrize("name", [name for name in jloe_engine.__all__ if name.islower()])
def test_keywords_are_explicit_and_a_mistyped_one_gets_a_suggestion(name):
    function = getattr(jloe_engine, name)
    parameters = inspect.signature(function).parameters
    assert all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters.values())
    *_, last = parameters
    assert last in function.__doc__ or "those of `score_counts`" in function.__doc__
    with pytest.raises(JloeError, match=f"Did you mean '{last}'"):
        function(**{last + last[-1]: 1})


def test_every_setting_is_a_keyword():
    assert set(SPECS) <= set(inspect.signature(rescue).parameters)


def test_rescue_returns_one_type_for_one_tissue_or_several(analysis):
    several, one = rescue(analysis.dataset), rescue(analysis.dataset, tissue="SKIN")
    assert type(several) is type(one)
    assert several.called[one.called.columns].equals(one.called)
    assert set(several.verdict.to_numpy().ravel()) == {"hit", "rescued", "not called"}


@pytest.mark.parametrize("tissue", [None, "all"])
def test_screens_of_different_conditions_lend_each_other_nothing(tissue):
    screens = screens_of([[30, 30, 30, 7], [30, 7, 30, 7]])
    assert rescue(screens, tissue=tissue).is_called.all()
    treated = screens.annotated("condition", {"S3": "treated"})
    for calls in (rescue(treated, tissue=tissue), analyse(treated).calls):
        assert calls.verdict.to_numpy().tolist() == [
            ["hit"] * 3 + ["not called"],
            ["hit", "rescued", "hit", "not called"],
        ]
        assert calls.table["supporting_screens"].max() == 2


def test_a_reference_lends_only_its_screens_of_the_same_condition():
    reference = Screens.from_frame(simulated_scores())
    marked = reference.annotated("condition", {name: "drug" if name < "S4" else "DMSO" for name in reference.names})
    mine = Screens.from_frame(simulated_scores(screens=1, seed=3).add_prefix("my"))
    calls = rescue_against(mine.annotated("condition", {"myS0": "drug"}), marked)
    assert np.array_equal(calls.frequency, rescue_against(mine, reference.select(reference.names[:4])).frequency)
    with pytest.raises(JloeError, match="different conditions lend each other no evidence"):
        rescue_against(mine, marked)


@pytest.mark.slow
def test_the_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(Path(__file__).parents[2] / "docs/example.py"))
    assert names["calls"].called.to_numpy().sum() > 1000
    assert (tmp_path / "simulated_calls.csv").read_text().startswith("gene,screen,verdict")
