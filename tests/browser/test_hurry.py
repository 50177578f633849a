"""What lies between two actions: typing and clicking at once, a slow network, Back, and no mouse."""

from dataclasses import replace

import pandas as pd
from selenium.webdriver import Keys

from jloe_engine import analyse, simulate_panel
from tests.browser.user import PHONE, genes_in

COLORECTAL = "LARGE_INTESTINE"


def field(user, option):
    return user.find(f"#option-{option} input[name]")


def search(user, card, text):
    user.click(f"#{card}-table-search")
    user.keys(text, pause=0.03)


def tab_to(user, selector):
    for _ in range(20):
        user.keys(Keys.TAB, pause=0)
        if user.script("return document.activeElement.matches(arguments[0])", selector):
            return
    raise AssertionError(f"Tab does not reach {selector}.")


def test_a_search_holds_in_the_box_the_table_and_every_file(user, panel):
    screen = panel.tissue(COLORECTAL).names[3]
    rescue = analyse(panel, tissue=COLORECTAL).rescue
    rescued = panel.genes[rescue.is_rescued[:, 3]]
    wanted = sorted(gene for gene in rescued if "RPL" in gene)
    user.open("rescued")
    search(user, "rescued", "rpl")
    user.choose("screen", screen, search=screen[:5])
    assert sorted(user.copy_genes("#rescued-card")) == wanted
    assert user.find("#rescued-table-search").get_attribute("value") == "rpl"
    assert sorted(genes_in(user.download("Gene list", "#rescued-card").read_text())) == wanted
    assert f"{len(wanted)} of {len(rescued)}" in user.text("#rescued-card")


def test_cells_have_the_format_of_their_own_column(user, panel):
    user.open("rescued")
    screen = panel.tissue(COLORECTAL).names[0]
    user.choose("screen", screen, search=screen[:5])
    first = pd.read_csv(user.download("CSV", "#rescued-card")).iloc[0]
    cells = user.text("#rescued-table").split()
    assert {f"{first['bf']:.3f}", f"{first['log_odds']:.1f}", f"{first['call_frequency']:.1%}"} <= set(cells)


def test_a_click_acts_on_what_was_just_typed(user, panel):
    user.open("rescued")
    user.start_typing("threshold", "6", pause=0)
    user.script("document.querySelector('#rescued-card [data-download$=txt]').click()")
    listed = user.until(lambda: next(user.downloads.glob("*.txt"), None), "the list")
    assert sorted(genes_in(listed.read_text())) == analyse(panel, tissue=COLORECTAL, threshold=6).rescue.rescued_genes

    user.start_typing("panel_size", "5", pause=0)
    user.press("Reset all settings")
    user.keys(Keys.NULL, pause=0.6)  # longer than a field waits
    user.sees(f"{len(analyse(panel, tissue=COLORECTAL).rescue.rescued_genes):,} genes")
    assert [field(user, name).get_attribute("value") for name in ("threshold", "panel_size")] == ["10", "8"]
    assert not {"threshold", "panel_size"} & set(user.address)


def test_a_late_answer_does_not_undo_typing(user, panel):
    user.open("rescued")
    with user.lagging(0.5):
        user.press("Gene", "#top")
        user.start_typing("threshold", "7.2500", pause=0.25)
    user.until(lambda: user.address.get("threshold") == "7.2500", "the whole number")
    user.sees("is a hit in")
    assert field(user, "threshold").get_attribute("value") == "7.2500"


def test_the_gene_menu_takes_typing_at_once(user):
    user.open("gene")
    user.click("#option-gene button")
    user.keys(Keys.NULL, "cops7")
    user.until(lambda: "COPS7A" in user.text(".dash-dropdown-content"), "the matches")
    user.keys(Keys.ENTER)
    user.sees("COPS7A is a hit in")


def test_slow_typing_leaves_the_field_and_the_heatmap_in_place(user):
    user.open("fit")
    box = field(user, "essentials_to")
    user.click("#option-essentials_to input")

    def place():
        return user.script("return arguments[0].getBoundingClientRect().top", box)

    start, height = place(), user.find("#rmse-figure").size["height"]
    for digits in ("2", "20", "200", "2000"):
        user.keys(digits[-1])
        user.until(lambda digits=digits: user.address.get("essentials_to") == digits, digits)
        user.settle()
        assert abs(place() - start) < 3
        assert user.find("#rmse-figure").is_displayed()
        assert user.find("#rmse-figure").size["height"] == height


def test_a_grid_stays_with_its_dataset(user, workspace):
    other = replace(simulate_panel({"SKIN": 10}, seed=5), name="Other")
    workspace.save(other)
    user.open("fit", essentials_from=2800, essentials_to=3000, fdr_to=3, threshold=8)
    user.choose("dataset", "Other")
    assert user.address == {"dataset": "Other", "tissue": "SKIN", "threshold": "8"}
    user.sees(f"{analyse(other, threshold=8).fit.essentials:,}")
    assert field(user, "essentials_from").get_attribute("value") == ""


def test_by_keyboard_to_a_gene_and_back_to_the_same_place(user):
    user.open("rescued")
    user.keys(Keys.TAB, Keys.ENTER)
    assert user.driver.switch_to.active_element.tag_name == "main"
    tab_to(user, "#option-screen button")
    user.keys(Keys.ENTER, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    user.until(lambda: user.address.get("screen"), "a screen")
    user.settle()
    tab_to(user, "#rescued-table")
    user.keys(Keys.TAB, Keys.ENTER, Keys.ENTER)
    user.until(lambda: user.address.get("rescued.sort") == "-gene", "the sorting")
    user.settle()
    user.keys(Keys.PAGE_DOWN * 5, Keys.DOWN, pause=0)
    gene = user.columns("rescued")["gene"][65]
    assert user.text("#rescued-table .current a") == gene
    user.script("scrollBy(0, 100)")

    def place():
        return user.script("return [scrollY, document.querySelector('.current').getBoundingClientRect().top]")

    before = place()
    user.keys(Keys.ENTER)
    user.sees(f"{gene} is a hit in")
    assert "rescued.sort" not in user.address
    user.driver.back()
    user.sees(gene, "#rescued-table .current")
    assert place() == before
    assert user.driver.switch_to.active_element.get_attribute("id") == "rescued-table"


def test_errors_go_away_with_their_cause(user, panel):
    user.open("rescued")
    with user.offline():
        user.start_typing("threshold", "8")
        user.until(lambda: "did not answer" in user.text("#message"), "the message")
    user.sees(f"{len(analyse(panel, tissue=COLORECTAL, threshold=8).rescue.rescued_genes):,} genes")
    assert "did not answer" not in user.text("body")

    user.expected_errors.append("status of 422")
    user.press("Size of downloaded figures")
    user.type("width", "wide")
    user.press("SVG")
    user.sees("Nothing was downloaded", "#message")
    user.type("width", "85")
    assert "Nothing was downloaded" not in user.text("body")


def test_a_figure_that_is_resized_is_as_if_drawn_at_that_width(user):
    def drawn():
        user.until(lambda: user.find("#cumulative-figure .main-svg").size["width"] > 600, "the wide figure")
        parts = "document.querySelectorAll('#cumulative-figure :is(.legend, .xtick text, .point)')"
        return user.script(f"return [...{parts}].map((part) => part.getAttribute('transform'))")

    user.open("fit")
    user.resize(1000, 720)
    resized = drawn()
    user.click_figure("rmse", 2000, 15)
    user.open("fit")
    assert resized == drawn()


def test_a_shared_address_reads_on_a_phone(user):
    user.resize(*PHONE)
    for page in ("rescued", "fit", "complexes"):
        user.open(page, tissue="SKIN")
        assert user.script("return document.documentElement.scrollWidth <= innerWidth"), page
        assert user.find("#answer").rect["y"] < PHONE[1] / 2
    assert "SKIN" in user.text("#fold")
    assert not user.find("#sidebar").is_displayed()
    user.click("#fold")
    user.choose("tissue", "LUNG")
    user.sees("LUNG", "#fold")
