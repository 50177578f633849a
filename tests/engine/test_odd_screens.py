"""Failed, noisy and lone screens, and arguments of the wrong type. All screens here are simulated."""

from dataclasses import replace

import numpy as np
import pytest

from jloe_engine import CallWarning, JloeError, Screens, analyse, call, selective, simulate_panel
from jloe_engine.published import COMPLEXES
from jloe_engine.studies.complexes import complex_calls


@pytest.fixture(scope="module")
def twelve():
    return simulate_panel({"SKIN": 8, "LUNG": 4})


@pytest.fixture(scope="module")
def few(twelve):
    return replace(twelve.select(twelve.names[:3]), expression=None)


@pytest.fixture(scope="module")
def others(twelve):
    return twelve.select(twelve.names[3:])


def test_a_failed_screen_is_charged_to_no_method_and_misses_nothing(few, others):
    values = few.values.copy()
    values[:, 2] = np.random.default_rng(1).permutation(values[:, 2])
    with_failed, without = (
        analyse(screens, panel=others, caller="calibrated")
        for screens in (replace(few, values=values), few.select(few.names[:2]))
    )
    assert with_failed.thresholds.table.equals(without.thresholds.table)
    assert with_failed.calls.headline == without.calls.headline
    assert complex_calls(with_failed.calls, COMPLEXES["MCM complex"]).misses.index.equals(few.names[:2])


def test_one_screen_counts_the_holes_that_stay_open(few):
    one = few.select(few.names[0])
    subunits = COMPLEXES["MCM complex"]
    values = one.values.copy()
    values[one.locate(subunits)], values[one.locate(subunits[:2])] = 30, -30
    found = complex_calls(analyse(replace(one, values=values)).calls, subunits)
    assert (found.misses.sum().tolist(), found.never_called) == ([2, 2], [])


def test_a_probable_gene_that_is_not_called_says_why(few, others):
    row, values = (others.values >= 10).all(axis=1).argmax(), few.values.copy()
    values[row] = -60
    table = call(replace(few, values=values), panel=others).table_of()
    overruled = table[(table["verdict"] == "not called") & (table["q_value"] <= 0.05) & (table["probability"] >= 0.5)]
    assert len(overruled)
    assert overruled["caution"].str.contains("no dropout").all()


def test_a_noisy_screen_alone_is_said_to_give_a_short_list(few):
    values = few.values + np.random.default_rng(2).normal(size=few.values.shape) * [0, 0, 25]
    with pytest.warns(CallWarning, match=f"^{few.names[2]} is so noisy"):
        call(replace(few, values=values))


def test_each_side_of_a_comparison_has_its_own_definition(few, others):
    definitions = analyse(few).concordance(others).class_definitions
    assert "83%" in definitions
    assert "94%" in definitions


def test_lines_that_only_other_tissues_share_are_named_as_the_cause(twelve):
    with pytest.raises(JloeError, match="whole datasets share 4"):
        analyse(twelve, tissue="SKIN").concordance(twelve.tissue("LUNG"), only_shared_lines=True)


def test_a_name_by_itself_is_one_screen(few):
    first, second, _ = few.names
    assert few.select(first).names.tolist() == [first]
    assert analyse(few).pair(first, second).table.equals(analyse(few).pair([first], [second]).table)


def test_what_is_not_screens_gets_a_sentence(few):
    for mistake in (lambda: call(few.scores), lambda: call(few, panel="a name"), lambda: selective(few.scores, few)):
        with pytest.raises(JloeError, match="from_frame"):
            mistake()
    with pytest.raises(JloeError, match="a dict or a Series"):
        Screens.from_frame(few.scores, tissues=["a", "b", "c"])
