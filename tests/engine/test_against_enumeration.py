"""The closed forms against a literal enumeration of all panels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from jloe_engine import analyse, rescue_against
from jloe_engine.published import BIN_FDRS, POOLED
from jloe_engine.studies.near_misses import frequency_before_and_after
from tests.engine import enumeration
from tests.examples import screens_of


def random_case(seed):
    """Whole-number scores, so that there are ties and scores exactly on the threshold and the floor."""
    random = np.random.default_rng(seed)
    screens = int(random.integers(1, 9))
    scores = (random.uniform(-4, 14, (14, 1)) + random.normal(0, 6, (14, screens))).round()
    scores[random.random(scores.shape) < random.choice([0, 0.2])] = np.nan
    options = {
        "panel_size": int(random.integers(1, 6)),
        "threshold": float(random.choice([10, 5, 0])),
        "base_prior": float(random.choice([-3, -1])),
        "cap": float(random.choice([9, 4])),
        "floor": float(random.choice([-2, 0])),
        "rule": str(random.choice(["paper", "notebook"])),
    }
    return scores, options


def expected_priors(scores, settings):
    if (~np.isnan(scores)).sum(axis=1).max() < 2 * settings.panel_size:
        return enumeration.priors(BIN_FDRS[POOLED], settings)
    _, initial, subsequent = enumeration.saturation(scores, settings.threshold, settings.panel_size)
    return enumeration.priors(
        [min(s / i, 1) if i else np.nan for i, s in zip(initial, subsequent, strict=True)], settings
    )


@pytest.mark.parametrize("seed", range(60))
def test_curve_saturation_and_jloe(seed):
    scores, options = random_case(seed)
    analysis = analyse(screens_of(scores), **options)
    settings, screens = analysis.settings, scores.shape[1]
    assert_allclose(analysis.cumulative.curve, enumeration.cumulative(scores, settings.threshold, screens), atol=1e-9)
    if screens >= settings.panel_size:
        initial, _, subsequent = enumeration.saturation(scores, settings.threshold, settings.panel_size)
        assert_allclose(analysis.saturation.initial, initial, atol=1e-9)
        assert_allclose(np.nan_to_num(analysis.saturation.subsequent), subsequent, atol=1e-9)
    priors = expected_priors(scores, settings)
    assert_allclose(analysis.rescue.priors.values, priors, atol=1e-9)
    frequency, log_odds = enumeration.jloe(scores, analysis.rescue.priors.values, settings)
    assert_allclose(analysis.rescue.calls, frequency, atol=1e-9)
    assert_allclose(analysis.rescue.log_odds, log_odds, atol=1e-9)
    assert_allclose(analysis.rescue.groups[0].result.total_frequency, np.nansum(frequency, axis=1), atol=1e-9)
    for min_call in (0.2, 0.5, 0.95, 1):
        called = analyse(screens_of(scores), min_call=min_call, **options).rescue.is_called
        assert (called == (frequency >= min_call - 1e-9)).all()


@pytest.mark.parametrize("seed", range(100, 150))
def test_calling_against_a_panel(seed):
    panel, options = random_case(seed)
    random = np.random.default_rng(seed + 1000)
    own = random.normal(5, 7, (len(panel) + 1, 2)).round()  # the last gene is not in the reference
    own[random.random(own.shape) < 0.1] = np.nan
    mine = screens_of(own)
    reference = screens_of(panel)
    result = rescue_against(mine, reference.from_frame(reference.scores.add_prefix("R")), **options)
    assert_allclose(result.priors.values, expected_priors(panel, result.settings), atol=1e-9)
    padded = np.vstack([panel, np.full(panel.shape[1], np.nan)])
    for column in range(2):
        frequency, log_odds = enumeration.jloe(np.c_[own[:, column], padded], result.priors.values, result.settings)
        assert_allclose(result.frequency[:, column], frequency[:, 0], atol=1e-9)
        assert_allclose(result.odds[:, column], log_odds[:, 0], atol=1e-9)
    assert not result.against.in_reference[-1]


def test_the_cases_cover_both_sources_of_priors():
    for seeds in (range(60), range(100, 150)):
        sources = [
            analyse(screens_of(scores), **options).rescue.priors.source for scores, options in map(random_case, seeds)
        ]
        assert min(sources.count("own"), sources.count("published")) >= 10


@pytest.mark.parametrize("seed", range(10))
def test_frequency_after_jloe_sums_to_the_calls_of_a_panel(seed):
    scores = np.random.default_rng(seed).normal(6, 8, (30, 7))
    rescue = analyse(screens_of(scores), panel_size=4).rescue
    table = frequency_before_and_after(rescue.groups[0].result)
    assert_allclose(
        table["after_jloe"] @ table.index,
        enumeration.jloe(scores, rescue.priors.values, rescue.settings)[0].sum() * 4 / 7,
    )
    assert_allclose(table["hits"], enumeration.saturation(scores, 10, 4)[0])
