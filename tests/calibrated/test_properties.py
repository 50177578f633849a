"""What holds of the calibrated caller on any screen."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from jloe_engine.callers.calibrated.agreement import with_guides
from jloe_engine.callers.calibrated.calibration import calibrate
from jloe_engine.callers.calibrated.priors import fit_prior, q_values
from jloe_engine.errors import AnalysisError
from jloe_engine.expression import Expression
from jloe_engine.genesets import Markers
from jloe_engine.simulate.genome import simulated_markers
from jloe_engine.simulate.panels import simulate_pair
from tests.calibrated.examples import GENES, MARKERS, binary_panel, fitted, scored, screens_of

seeds, fdrs = st.integers(0, 10**5), st.floats(0.001, 0.5)
gaps = st.sampled_from([0, 0.1])
screens = st.builds(scored, seeds, st.integers(1, 2), st.floats(3, 14), gaps, st.sampled_from([0, 3]))
panels = st.builds(binary_panel, seeds, st.sampled_from([1, 7, 90]), gaps)
some = settings(max_examples=30)


def assert_same(first, second, rows=slice(None), columns=slice(None)):
    assert_allclose(first.probability[rows][:, columns], second.probability, atol=1e-6)
    assert_allclose(first.q_value[rows][:, columns], second.q_value, atol=1e-6)
    for theirs, ours in zip(first.passing(0.05), second.passing(0.05), strict=True):
        assert_array_equal(theirs[rows][:, columns], ours)


def shuffled(screens, seed):
    rows, columns = map(np.random.default_rng(seed).permutation, screens.values.shape)
    return screens.only(rows).select(screens.names[columns]), rows, columns


@some
@given(screens, st.none() | panels, st.floats(1e-3, 1e3), st.sampled_from([1, -1]), st.floats(-1e3, 1e3))
def test_no_linear_rescaling_changes_a_result(screens, panel, factor, sign, shift):
    rescaled = replace(screens, values=sign * factor * screens.values + shift)
    assert_same(fitted(screens, panel), fitted(rescaled, panel))


@some
@given(screens, panels, seeds)
def test_no_reordering_changes_a_result(screens, panel, seed):
    reordered, rows, columns = shuffled(screens, seed)
    assert_same(fitted(screens, panel), fitted(reordered, shuffled(panel, seed + 1)[0]), rows, columns)


@some
@given(screens, panels, fdrs)
def test_a_panel_never_lowers_a_probability_and_a_hit_is_always_a_call(screens, panel, fdr):
    alone, helped = fitted(screens), fitted(screens, panel)
    assert not (helped.probability < alone.probability).any()
    assert_array_equal(np.isnan(helped.probability), np.isnan(screens.values))
    is_hit, is_called = helped.passing(fdr)
    assert_array_equal(is_hit, alone.passing(fdr)[1])
    assert not (is_hit & ~is_called).any()
    assert not (helped.passing(fdr / 2)[1] & ~is_called).any()
    assert (helped.probability[is_called] >= 0.5).all()
    assert (helped.q_value[is_called & ~is_hit] <= fdr).all()


@some
@given(screens, st.none() | panels)
def test_q_values_never_fall_as_probability_does(screens, panel):
    fits, measured = fitted(screens, panel), ~np.isnan(screens.values[:, 0])
    probability, q_value = fits.probability[measured, 0], fits.q_value[measured, 0]
    assert (np.diff(q_value[np.argsort(-probability)]) >= 0).all()


@given(st.lists(st.floats(0, 1).map(lambda share: round(share, 2)), min_size=1).map(np.array))
def test_a_q_value_is_the_mean_error_of_all_genes_at_least_as_probable(probability):
    assert_allclose(q_values(probability), [(1 - probability[probability >= p]).mean() for p in probability])


@pytest.mark.parametrize("features", [0, 1, 2])
def test_evidence_and_prior_agree_with_scipy(features):
    fit = calibrate(scored(1), MARKERS).fit(0)
    scale, dropout = fit.scale, fit.dropout
    essential = stats.norm.logpdf(dropout.clip(0, 1), 1, scale.essential_sd)
    assert_allclose(fit.evidence, essential - stats.t.logpdf(dropout.clip(0), 5, 0, 0.928 * scale.non_essential_sd))
    rows = (3 * dropout + np.random.default_rng(0).normal(0, 3, (2, len(GENES))))[:features]

    def loss(weights):
        prior = weights[0] + weights[1:] @ rows
        return (np.logaddexp(0, prior) - np.logaddexp(0, prior + fit.evidence)).sum() + weights[1:] @ weights[1:] / 2

    best = optimize.minimize(loss, np.zeros(1 + features)).x
    assert_allclose(fit_prior(fit.evidence, rows), best[0] + best[1:] @ rows, atol=1e-3)


def test_a_copy_of_the_screen_in_the_panel_is_no_evidence():
    panel = scored(2, 90, prefix="P")
    mine = screens_of(panel.values[:, [7]] / 3 - 4)
    assert_same(fitted(mine, panel), fitted(mine, panel.select(panel.names.drop("P7"))))
    assert_same(fitted(mine, panel.select(["P7"])), fitted(mine))


def test_a_gene_that_the_line_does_not_express_is_never_rescued():
    mine, panel = scored(3, noise=12), binary_panel(3, 30)
    is_hit, is_called = fitted(mine, panel).passing(0.05)
    silent = np.zeros(len(GENES), dtype=bool)
    silent[np.flatnonzero(is_called & ~is_hit)[:3]] = True
    assert silent.sum() == 3

    def rescued_with(line):
        levels = np.where(silent, 0.0, 5.0)
        expression = Expression(levels[:, None], np.array([line]), levels, silent)
        return fitted(replace(mine, expression=expression), panel).passing(0.05)[1][silent].sum()

    assert (rescued_with(line=0), rescued_with(line=-1)) == (0, 3)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda scores: np.full(len(scores), 12.0), "don't separate in S1"),
        (lambda scores: np.random.default_rng(0).permutation(scores), "don't separate in S1"),
        (lambda scores: np.where(np.arange(len(scores)) < 25, np.nan, scores), "S1 has too few .* 15 essential"),
        (lambda scores: scores.clip(0), "one and the same score in S1"),
    ],
)
def test_a_screen_that_cannot_be_calibrated_fails_alone(spoil, cause):
    good, panel = scored(4, 2), binary_panel(4, 30)
    mixed = screens_of(np.c_[good.values[:, 0], spoil(good.values[:, 1])])
    fits = fitted(mixed, panel)
    assert list(fits.failures) == ["S1"]
    assert not fits.passing(0.5)[1][:, 1].any()
    assert np.isnan(fits.probability[:, 1]).all()
    assert_same(fits, fitted(good.select(["S0"]), panel), columns=[0])
    with pytest.raises(AnalysisError, match=cause):
        fitted(mixed.select(["S1"]), panel)


def test_the_same_inputs_are_fitted_once():
    mine, panel = scored(5), binary_panel(5, 30)
    assert fitted(mine, panel) is fitted(mine, panel)
    assert fitted(mine, panel) is not fitted(mine, panel, Markers(GENES[:30], GENES[40:80]))


@pytest.mark.parametrize("depth", [0.25, 0.5, 1, 2, 4])
@pytest.mark.parametrize("with_panel", [False, True])
def test_the_true_fdr_of_simulated_screens_is_near_the_stated_one(panel, depth, with_panel):
    screens = simulate_pair(seed=7, depth=depth).select(["SIM_WT_1", "SIM_KO_1"])
    fits = calibrate(screens, simulated_markers(), panel if with_panel else None).fits()
    for fdr in (0.01, 0.05, 0.1):
        called = fits.passing(fdr)[1]
        assert called.sum() > 100
        assert (~screens.truth[called]).mean() <= 1.5 * (1 - fits.probability[called]).mean()


def test_guides_that_agree_count_for_more_than_one_that_drops_alone():
    random, rows = np.random.default_rng(0), np.repeat(np.arange(len(GENES)), 4)
    changes = np.where(rows < 40, -3.0, 0.0) + random.normal(0, 0.5, len(rows))
    changes[rows == 100], changes[rows == 101], changes[rows == 102] = -2, [-8, 0, 0, 0], np.nan
    references = MARKERS.rows(scored(0))
    agreeing, alone, unseen = with_guides(np.full(len(GENES), 3.0), changes, rows, references)[100:103]
    assert agreeing > unseen == 3 > alone
    assert with_guides(np.zeros(len(GENES)), random.permutation(changes), rows, references) is None
