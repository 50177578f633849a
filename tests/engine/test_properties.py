import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from jloe_engine import JloeError, Screens, analyse, rescue
from tests.examples import screens_of, simulated_scores

SCORES = st.floats(-20, 40) | st.sampled_from([10.0, -2.0, 5.0, np.nan])
MATRICES = arrays(float, st.tuples(st.integers(1, 8), st.integers(1, 40)), elements=SCORES, fill=st.nothing())
OPTIONS = st.fixed_dictionaries(
    {
        "threshold": st.floats(0, 20),
        "panel_size": st.integers(1, 12),
        "base_prior": st.floats(-6, 0),
        "min_call": st.floats(0.05, 1),
    }
)


@given(MATRICES, OPTIONS)
def test_hits_are_calls_and_no_hit_means_no_call(scores, options):
    result = rescue(screens_of(scores), **options)
    hits = scores >= options["threshold"]
    assert result.is_called[hits].all()
    assert not result.is_called[~hits.any(axis=1)].any()
    assert not result.is_called[scores < -2 - 1e-9].any()


@given(MATRICES, OPTIONS, st.sampled_from(["paper", "notebook"]))
def test_missing_in_is_missing_out(scores, options, rule):
    result = rescue(screens_of(scores), rule=rule, **options)
    assert_array_equal(result.calls.isna(), np.isnan(scores))
    assert_array_equal(result.log_odds.isna(), np.isnan(scores))


@given(MATRICES, OPTIONS)
def test_a_higher_score_never_has_a_lower_call_frequency(scores, options):
    frequency = rescue(screens_of(scores), **options).frequency
    ranked = np.take_along_axis(frequency, np.argsort(scores, axis=1), axis=1)
    assert not (np.diff(ranked, axis=1) < -1e-9).any()


@given(MATRICES, OPTIONS, st.sampled_from(["paper", "notebook"]), st.integers(0, 100))
def test_order_changes_nothing(scores, options, rule, seed):
    screens = screens_of(scores)
    shuffled = Screens.from_frame(
        screens.scores.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    )
    first, second = (analyse(side, rule=rule, **options) for side in (screens, shuffled))
    assert_allclose(first.cumulative.table, second.cumulative.table, atol=1e-9)
    for name in ("calls", "log_odds"):
        ours, theirs = (getattr(side.rescue, name) for side in (first, second))
        assert_allclose(ours, theirs.loc[ours.index, ours.columns], atol=1e-9)


def test_thousands_of_screens_overflow_nothing():
    scores = simulated_scores(genes=40, screens=5000)
    analysis = analyse(Screens.from_frame(scores), panel_size=30)
    assert ((analysis.rescue.frequency >= 0) & (analysis.rescue.frequency <= 1)).all()
    gains = analysis.rescue.odds - scores.to_numpy()
    assert gains.min() >= -3 - 1e-6
    assert gains.max() <= 9 + 1e-6
    assert_allclose(analysis.saturation.initial @ analysis.saturation.bins, 30 * analysis.hits.mean)


def test_the_notebook_rule_calls_a_gene_at_minus_one_and_the_papers_does_not():
    screens = screens_of([[-1 - column / 100 for column in range(8)]])
    assert rescue(screens, rule="notebook").is_called[0].tolist() == [False] * 5 + [True] * 3
    assert not rescue(screens).is_called.any()


def test_tissues_keep_their_evidence_to_themselves():
    screens = screens_of([[30, 30, 30, 6, 6]], tissues={"S0": "a", "S1": "a", "S2": "a", "S3": "b", "S4": "a"})
    assert rescue(screens).is_called[0].tolist() == [True, True, True, False, True]
    assert rescue(screens, tissue="all").is_called.all()


def test_results_carry_their_settings_and_leave_their_input_alone():
    scores = simulated_scores()
    screens = Screens.from_frame(scores)
    result = rescue(screens, threshold=7)
    assert result.settings.threshold == 7
    assert result.calls.index.equals(scores.index)
    assert result.log_odds.columns.equals(scores.columns)
    assert_array_equal(screens.values, scores)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"threshold": -1}, "BF threshold must be from 0"),
        ({"threshold": "ten"}, "must be a number"),
        ({"panel_size": 0}, "Screens in a draw must be a whole number"),
        ({"treshold": 5}, "Did you mean 'threshold'"),
        ({"priors": "own"}, "own priors need 16 screens"),
        ({"floor": 11}, "floor .* can't be over"),
        ({"tissue": "moon"}, "no tissue called 'moon'"),
    ],
)
def test_bad_settings_name_their_cause(options, cause):
    with pytest.raises(JloeError, match=cause):
        rescue(Screens.from_frame(simulated_scores()), **options)
