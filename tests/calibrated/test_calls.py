"""Calibrated calls as pages and programs meet them, and what they say of other callers' lists."""

from dataclasses import replace

import numpy as np
import pytest

from jloe_engine.callers import jloe
from jloe_engine.callers.calibrated import calibration, calls
from jloe_engine.callers.calibrated.appraisal import appraise
from jloe_engine.callers.calibrated.model import Model
from jloe_engine.callers.caller import Request
from jloe_engine.errors import AnalysisError, SlowRunError
from jloe_engine.kinds import FOLD_CHANGE
from jloe_engine.settings import Settings
from tests.calibrated.examples import GENES, MARKERS, binary_panel, scored, screens_of

PANEL = binary_panel(1, 90)


def request(screens, panel=PANEL, **settings):
    return Request(screens, Settings(**settings), lambda *_: MARKERS, lambda: panel, lambda: None)


def called(screens, panel=PANEL, **settings):
    return calls.call(request(screens, panel, **settings))


def with_scores(**scores):
    values = scored(1).values
    values[[GENES.index(gene) for gene in scores], 0] = list(scores.values())
    return screens_of(values)


@pytest.mark.parametrize(
    ("gene", "score", "verdict", "panel_class", "reason"),
    [
        ("G0", 30, "hit", "common essential", "BF 30.0 is enough by itself"),
        ("G0", 2, "rescued", "common essential", "BF 2.0 falls short by itself, but the gene is a hit in"),
        ("G0", -30, "not called", "common essential", "its guides failed, or this line does without it"),
        ("G80", 40, "hit", "new", "It is new"),
        ("G80", 2, "not called", "rarely a hit", "BF 2.0 is too weak: its probability is"),
        ("G80", np.nan, "unmeasured", "rarely a hit", "no score"),
    ],
)
def test_a_verdict_has_its_class_and_reason(gene, score, verdict, panel_class, reason):
    result = called(with_scores(**{gene: score}))
    row = result.gene_table(GENES.index(gene)).loc["S0"]
    assert (row["verdict"], row["panel_class"]) == (verdict, panel_class)
    assert reason in row["reason"]
    assert result.did_not_drop[GENES.index(gene), 0] == (score == -30)


def test_a_change_of_fdr_refits_nothing(monkeypatch):
    screens = scored(2, 3)
    loose = called(screens, max_fdr=0.1)
    monkeypatch.setattr(Model, "_support", None)
    strict = called(screens, max_fdr=0.01)
    assert 0 < strict.is_called.sum() < loose.is_called.sum()
    assert strict.appraisal.fdr() <= 0.01 < loose.appraisal.fdr() <= 0.1


def test_a_failed_screen_is_named_and_counts_in_no_mean():
    good = scored(3)
    result = called(screens_of(np.c_[good.values, np.ones(len(GENES))]))
    assert result.warnings == [result.failures["S1"]] == [result.reason(0, 1)]
    assert set(result.verdict["S1"]) == {"unmeasured"}
    assert result.mean_hits == called(good).mean_hits > 0
    assert "No gene was called in S1" in result.description


def test_the_methods_tell_only_what_was_done():
    alone, small, large = (called(scored(4), panel).description for panel in (None, binary_panel(4, 20), PANEL))
    assert "second prior" not in alone
    assert "rescued" not in alone
    assert "a panel of 20 screens (P)" in small
    assert "most like" not in small
    assert "the 40 most like" in large
    assert "guide" not in large


def test_a_panel_of_scores_without_a_threshold_is_cut_between_its_references():
    scores = scored(5, 30, prefix="P")
    result = called(scored(6, noise=12), replace(scores, values=-scores.values / 10, kind=FOLD_CHANGE))
    frequency = result.calibration.tally.frequency
    assert frequency[:40].mean() > 0.9 > 0.1 > frequency[40:80].mean()
    assert result.is_rescued.any()


def test_only_a_panels_screens_of_the_same_condition_lend_evidence():
    panel = PANEL.annotated("condition", dict.fromkeys(PANEL.names[:30], "drug"))
    mine = scored(7, 2).annotated("condition", {"S1": "drug"})
    for screen, lenders in (("S0", PANEL.names[30:]), ("S1", PANEL.names[:30])):
        alone = called(scored(7, 2).select([screen]), PANEL.select(lenders))
        np.testing.assert_allclose(called(mine, panel).probability[screen], alone.probability[screen])


def test_doubtful_panels_are_warned_of():
    screens = scored(8, 5)
    assert "holds these very screens" in called(screens.select(["S0"]), screens).warnings[0]
    assert "lent nothing" in called(screens, PANEL.only(np.arange(10))).warnings[0]
    mouse = screens_of(screens.values, genes=[f"Ga{gene[1:]}" for gene in GENES])
    human = screens_of(PANEL.values, PANEL.kind, "P", [f"GA{gene[1:]}" for gene in GENES])
    markers = replace(MARKERS, essentials=mouse.genes[:40], non_essentials=mouse.genes[40:80])
    assert "letter case alone" in calls.call(replace(request(mouse, human), markers=lambda *_: markers)).warnings[0]


def test_calls_are_no_scores():
    with pytest.raises(AnalysisError, match="binary calls don't hold that"):
        called(PANEL)


def test_a_page_does_not_wait_for_many_screens_until_they_are_fitted(monkeypatch):
    monkeypatch.setattr(calibration, "MOST_AT_ONCE", 2)
    asked = request(scored(9, 3))
    with pytest.raises(SlowRunError):
        calls.call(replace(asked, progress=None))
    assert calls.call(asked).fits is calls.call(replace(asked, progress=None)).fits


def test_an_estimate_over_many_screens_is_the_same_whether_or_not_all_were_fitted(monkeypatch):
    monkeypatch.setattr(calibration, "MOST_AT_ONCE", 3)
    screens = scored(11, 8)
    by_jloe = jloe.call(request(screens))
    before = appraise(by_jloe, MARKERS, PANEL).description
    called(screens)
    assert "in 3 of the screens" in before
    assert appraise(by_jloe, MARKERS, PANEL).description == before


def test_any_callers_lists_get_an_fdr_and_a_split():
    screens = scored(10, 8)
    by_jloe, probability = jloe.call(request(screens)), called(screens).fits.probability
    appraisal = appraise(by_jloe, MARKERS, PANEL)
    assert appraisal.fdr() == pytest.approx((1 - probability[by_jloe.is_called]).mean())
    assert appraisal.rescue_fdr("S2") == pytest.approx((1 - probability[by_jloe.is_rescued[:, 2], 2]).mean())
    common = (by_jloe.is_rescued & (PANEL.values.mean(axis=1) >= 0.9)[:, None]).sum()
    assert 0 < appraisal.counts["common_rescues"].sum() == common < by_jloe.is_rescued.sum()
    assert f"Common essentials account for {common:,} rescues" in appraisal.description
    without = appraise(by_jloe, MARKERS, None)
    assert without.rescue_fdr() > appraisal.rescue_fdr()
    assert "upper bounds" in without.sentence()
