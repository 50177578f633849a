"""The pages on real screens, and the clicks within them."""

from dataclasses import replace

from selenium.webdriver import Keys

from jloe_engine import analyse, read_screens
from tests.chromium import running


def test_uveal_screens_from_the_command_line(browser, shared):
    with running(shared / "data/screens/uveal_bf.tsv") as server:
        browser.url = server.url
        browser.open()
        browser.go("Rescued genes")
        browser.sees("rescued 1,089 genes")
        assert len(browser.rows("rescued")) == 1089
        assert "imulated" not in browser.text("main")


def test_binary_calls_show_fit_and_saturation_and_say_why_no_jloe(browser, shared):
    with running(shared / "data/screens/score_colorectal_binary.tsv.gz") as server:
        browser.url = server.url
        browser.open(essentials_from=1200, essentials_to=2600, essentials_step=100)
        browser.sees("1,600\nessential genes")
        assert "11%" in browser.text()
        browser.go("The paper", "Saturation")
        assert round(browser.traces("bins")[0]["y"][0], 2) == 771.64
        browser.go("Rescued genes")
        browser.sees("binary calls don't hold that")


def test_tissues_of_the_pancancer_matrix(user, workspace, pancancer, mirror):
    user.open("tissues", dataset=workspace.keep(pancancer))
    user.sees("1,438 genes are essential in all 18 tissues")
    assert "292\nunique essentials" in user.text()
    user.choose("part", "Unique essentials")
    user.until(lambda: len(user.rows("lineage")) == 292, "the unique genes")
    homes = {row[0]: row[3].lower() for row in user.rows("lineage")}
    assert (homes["SOX10"], homes["MITF"], homes["FOXA1"]) == ("skin", "skin", "breast")
    second = user.traces("upset")[0]["y"][1]
    user.click_figure("upset", 1, second / 2)
    user.until(lambda: len(user.rows("lineage")) == second, "the bar's genes")
    user.type("min_screens", "40")
    lineages = analyse(pancancer, min_screens=40).lineages
    user.sees(f"{len(lineages.common):,} genes are essential in all {len(lineages.tissues)} tissues")
    user.nudge("min_frequency")
    user.sees(f"{len(analyse(pancancer, min_screens=40, min_frequency=0.4).lineages.common):,} genes")


def test_jloe_on_every_tissue_runs_in_the_background_and_is_cached(user, panel):
    user.open("tissues")
    user.press("Run JLOE on every tissue")
    lung = next(row for row in user.rows("tissue-calls") if row[0] == "LUNG")
    assert len(analyse(panel, tissue="LUNG").rescue.rescued_genes) in lung
    user.reload()
    assert lung in user.rows("tissue-calls")
    user.nudge("threshold")
    user.sees("Run JLOE on every tissue", "#tissue-calls-note")


def test_replicate_1_of_the_uveal_lines_against_replicate_2(user, workspace, shared):
    replicates = read_screens(shared / "data/screens/uveal_replicates_bf.tsv.gz")
    sides = [
        replace(replicates.select(n for n in replicates.names if n.endswith(end)), name=f"rep{end}") for end in "12"
    ]
    names = [workspace.keep(side) for side in sides]
    user.open("compare", dataset=names[0])
    user.sees("Choose the other dataset")
    user.choose("other", names[1])
    table = analyse(sides[0]).concordance(analyse(sides[1])).table
    user.sees(f"they agree on {table['in_both'].iloc[2]:,}, an index of {table['jaccard'].iloc[2]:.2f}")
    assert user.traces("concordance")[1]["x"] == table["in_both"].tolist()
    user.choose("lines", "Only lines")
    user.sees("10 screens (BF ≥ 10) against 10")


def test_gene_effects_show_rescued_genes_labelled_as_derived(user, workspace, shared, mirror):
    skin = read_screens(shared / "data/screens/skin_gene_effect.csv.gz")
    user.open("rescued", dataset=workspace.keep(skin))
    user.sees(f"rescued {len(analyse(skin).rescue.rescued_genes):,} genes in at least one screen (derived scale)")
    assert "Derived scale" in user.until(lambda: user.text("#frequency-figure"))
    user.choose("screen", skin.names[0])
    user.sees("Derived score", "#rescued-table")
    assert "robability" not in user.text("#root")


def test_poor_screens_are_marked_and_one_click_leaves_them_out(user, workspace, uveal, mirror):
    user.open("quality", dataset=workspace.keep(uveal))
    user.sees("0.8 or more: 6 of 10. The filter is off")
    assert sum("low quality" in row for row in user.rows("quality")) == 4
    user.press("Leave them out")
    user.sees("keeps 6 of 10 screens", "#hints")
    user.go("Rescued genes")
    user.sees(f"rescued {len(analyse(uveal, min_quality=0.8).rescue.rescued_genes):,} genes")

    def offered():
        user.click("#option-screen button")
        names = user.until(lambda: user.text(".dash-dropdown-options").split("\n"), "the menu")
        user.keys(Keys.ESCAPE)
        return [name for name in names if "low quality" in name]

    assert not offered()
    user.type("min_quality", "")
    assert user.driver.switch_to.active_element.get_attribute("name") == "min_quality"
    assert offered()


def test_enrichment_offers_its_file_and_takes_an_uploaded_gmt(user, workspace, uveal, shared, write):
    user.open("rescued", dataset=workspace.keep(uveal))
    user.sees("Enrichment needs: GO biological processes", "#enrichment-note")
    user.drop("#enrichment-note", shared / "mirror/gobp.csv")
    user.sees("enriched among", "#enrichment-note")
    user.drop(
        "#enrichment-card [data-argument=sets]",
        write("<b>mine</b>\t\tRPL3\tRPL4\tRPS6\nother\t\tALB\tINS\n", "lab.gmt"),
    )
    user.sees("Of 2 gene sets (lab", "#enrichment-note")
    user.choose("enrich", "Pasted genes")
    user.type("listed", "RPL3 RPL4")
    user.until(lambda: user.rows("enrichment-sets")[0][:3] == ["<b>mine</b>", 2, 3], "the pasted list")
    user.sees("<b>mine</b>", "#enrichment-figure")
