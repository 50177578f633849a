"""Each control changes the page to the engine's numbers."""

import numpy as np
from selenium.webdriver import ActionChains, Keys

from jloe_engine import analyse
from jloe_engine.words import exact_percent

COLORECTAL = "LARGE_INTESTINE"


def drawn(user, card, trace, side="y"):
    return np.array(user.traces(card)[trace][side], dtype=float)


def shows(user, card, trace, expected):
    expected = np.asarray(expected)
    user.until(
        lambda: (found := drawn(user, card, trace)).shape == expected.shape and np.allclose(found, expected), card
    )


def test_the_fit_follows_tissue_threshold_and_grid(user, panel):
    user.open()
    user.sees("Simulated data.", "#banner")
    options = {"tissue": COLORECTAL}

    def check(**changes):
        options.update(changes)
        analysis = analyse(panel, **options)
        user.sees(f"{analysis.fit.essentials:,}\nessential genes")
        assert exact_percent(analysis.fit.fdr) in user.text()
        shows(user, "cumulative", 0, analysis.cumulative.curve)
        user.until(lambda: np.shape(user.traces("rmse")[0]["z"]) == analysis.fit.errors.shape, "the grid")

    check()
    user.choose("tissue", "LUNG (88)")
    check(tissue="LUNG")
    user.nudge("threshold")
    check(threshold=10.5)
    assert user.find("#option-threshold input[name]").get_attribute("value") == "10.5"
    user.type("threshold", "7.25")
    check(threshold=7.25)
    for name, typed, value in [
        *[("fdr_from", "2", 0.02), ("fdr_to", "30", 0.3), ("fdr_step", "2", 0.02), ("fit_depth", "12", 12)],
        *[("essentials_from", "1210", 1210), ("essentials_to", "2,400", 2400), ("essentials_step", "70", 70)],
    ]:
        user.type(name, typed)
        check(**{name: value})
    user.choose("tissue", "All 659 screens")
    check(tissue="all")
    user.press("Reset all settings")
    options = {"tissue": "all"}
    check()
    assert user.find("#option-threshold input[name]").get_attribute("value") == "10"
    assert user.find("#option-threshold [type=range]").get_attribute("value") == "10"


def test_a_click_on_the_heatmap_draws_that_model(user, panel):
    user.open()
    user.click_figure("rmse", 2000, 15)
    curve, rmse = analyse(panel, tissue=COLORECTAL).fit.model(2000, 0.15)
    user.sees(f"Your model has RMSE {rmse:.1f}", "#cumulative-note")
    shows(user, "cumulative", -1, curve)
    assert user.find("#option-model_essentials input").get_attribute("value") == "2000"


def test_the_rescued_genes_follow_every_setting(user, panel):
    user.open("rescued")
    options, seen = {"tissue": COLORECTAL}, []

    def check(**changes):
        options.update(changes)
        rescue = analyse(panel, **options).rescue
        user.sees(f"rescued {len(rescue.rescued_genes):,} genes")
        user.until(lambda: {row[0] for row in user.rows("rescued")} == set(rescue.rescued_genes), "the table")
        seen.append(int(rescue.is_rescued.sum()))

    check()
    user.nudge("panel_size", Keys.ARROW_LEFT)
    check(panel_size=7)
    user.nudge("min_call", Keys.ARROW_LEFT)
    check(min_call=0.94)
    user.press("Priors and rule")
    for name, value in [("base_prior", -2), ("cap", 6), ("floor", 3)]:
        user.type(name, str(value))
        check(**{name: value})
    user.choose("priors", "published")
    check(priors="published")
    user.choose("published_tissue", "KIDNEY", search="KID")
    check(published_tissue="KIDNEY")
    user.choose("rule", "the notebook's")
    check(rule="notebook")
    user.press("Screen quality", "#sidebar")
    user.type("min_quality", "0.95")
    check(min_quality=0.95)
    assert len(set(seen)) == len(seen)


def test_saturation_and_complexes_follow_the_sliders(user, panel):
    user.open("saturation")
    user.nudge("panel_size")
    analysis = analyse(panel, tissue=COLORECTAL, panel_size=9)
    shows(user, "bins", 0, analysis.saturation.initial)
    shows(user, "fdr", 0, 100 * analysis.saturation.bin_fdr)
    shows(user, "priors", 0, analysis.rescue.priors.values)

    user.go("Rescued genes", "Complexes")
    user.choose("complex", "Pasted genes")
    user.type("genes", "mcm6 COPS7A NOSUCH")
    user.sees("Not in this dataset: NOSUCH")
    rows = panel.locate(["MCM6", "COPS7A"])
    user.until(lambda: user.traces("complex")[1]["z"][:2] == analysis.rescue.verdicts(rows).tolist(), "the heatmap")
    user.find("#ranking-table-search").send_keys("exosome")
    user.until(lambda: len(user.rows("ranking")) == 1, "the search")
    user.press("Exosome", "#ranking-table")
    user.until(lambda: len(user.traces("complex")[0]["z"]) == 10, "the exosome")


def test_a_fast_drag_ends_on_its_last_value_and_builds_no_queue(user, panel):
    user.open("rescued", tissue="LUNG")
    user.script(
        """window.flying = 0; window.mostFlying = 0; const plain = window.fetch;
        window.fetch = (...request) => {
            window.mostFlying = Math.max(window.mostFlying, ++window.flying);
            return plain(...request).finally(() => window.flying--);
        }"""
    )
    entries = user.script("return history.length")
    drag = ActionChains(user.driver, duration=0).click_and_hold(user.find("#option-threshold [type=range]"))
    for step in [4] * 25 + [-4] * 40:
        drag.move_by_offset(step, 0)
    drag.release().perform()
    last = float(user.find("#option-threshold [type=range]").get_attribute("value"))
    assert last < 10
    analysis = analyse(panel, tissue="LUNG", threshold=last)
    user.sees(f"rescued {len(analysis.rescue.rescued_genes):,} genes")
    # This card is far out of sight, and must have caught up too.
    shows(user, "false-calls", 2, analysis.thresholds.counts["false_calls"][2])
    assert float(user.address["threshold"]) == last
    assert user.script("return window.mostFlying") == 1
    assert user.script("return history.length") == entries + 1


def test_a_bad_grid_is_named_and_the_curve_stays(user, panel):
    user.open()
    for option, text, cause in [
        ("fdr_to", "0.5", "The FDR grid is empty"),
        ("fdr_step", "0.001", "the limit is 40,000"),
        ("fdr_from", "one", "not 'one'"),
    ]:
        user.type(option, text)
        user.sees(cause, "#rmse-note")
        shows(user, "cumulative", 0, analyse(panel, tissue=COLORECTAL).cumulative.curve)
        assert float(user.find("#rmse-figure").value_of_css_property("opacity")) < 0.2
        assert not user.find("#rmse-card .tools").is_displayed()
        user.type(option, "")
        user.sees("essential genes")
        assert user.find("#rmse-figure").value_of_css_property("opacity") == "1"


def test_the_address_restores_the_page_and_back_and_forward_work(user, panel):
    user.open()
    user.go("Rescued genes")
    user.choose("tissue", "SKIN")
    user.type("threshold", "8")
    final, copied = user.text(), user.driver.current_url
    user.driver.back()
    user.sees(f"rescued {len(analyse(panel, tissue='SKIN').rescue.rescued_genes):,} genes")
    assert user.find("#option-threshold input[name]").get_attribute("value") == "10"
    user.driver.back()
    user.sees(COLORECTAL, "#option-tissue")
    user.driver.back()
    user.sees("How much does one screen miss?", "h1")
    for _ in range(3):
        user.driver.forward()
    user.sees(final)
    user.script("localStorage.clear()")
    user.driver.get("about:blank")
    user.driver.get(copied)
    user.sees(final)
    assert user.driver.current_url == copied


def test_nothing_is_requested_beyond_the_server(user):
    user.open()
    for page in ("Rescued genes", "Gene", "Tissues"):
        user.go(page)
    user.traces("daisy")
    requested = user.script("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert len(requested) > 10
    assert [name for name in requested if not name.startswith(user.url)] == []
