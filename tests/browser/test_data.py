"""Getting data in, and keeping it."""

import shutil
from urllib.parse import urlsplit

from dashboard import drafts
from jloe_engine import Screens
from tests.browser import editing
from tests.chromium import running
from tests.examples import simulated_scores, write_bagel_files


def test_ten_bagel_files_reach_their_rescued_genes_and_survive_a_restart(browser, uveal, tmp_path, monkeypatch):
    """As a lab runs it: in a process of its own, under a prefix and with a password."""
    monkeypatch.setenv("JLOE_PASSWORD", "sesame")
    # The stylesheet, opened to log in, names no icon.
    browser.expected_errors = ["/favicon.ico", "ERR_CONNECTION_REFUSED", "Failed to fetch"]
    with running("--prefix", "/lab/jloe") as server:
        assert server.url.endswith("/lab/jloe/")
        browser.driver.get(server.url.replace("//", "//anyone:sesame@", 1) + "assets/app.css")
        browser.url = server.url
        browser.open("import")
        browser.drop("#zone-scores", *write_bagel_files(uveal.scores, tmp_path / "bagel"))
        browser.sees("18,006\ngenes", "#preview-note")
        assert len(editing.shown(browser, "screens")) == 10
        browser.start_typing("name", "Our uveal")
        browser.press("Save to the library")
        browser.sees("Our uveal", "#option-dataset")
        assert browser.driver.current_url.startswith(f"{server.url}fit?")
        assert browser.download("Data", "#cumulative-card").read_text().startswith("screens,cumulative")
    browser.press("Rescued genes", "#top")
    browser.until(lambda: "The server did not answer" in browser.text("#message"), "the message")
    with running("--prefix", "/lab/jloe", port=urlsplit(server.url).port):
        browser.sees("rescued 1,089 genes")
        assert browser.address["dataset"] == "Our uveal"


def test_the_preview_is_corrected_before_anything_is_saved(user, workspace, write):
    scores = simulated_scores(screens=5)
    repeated = write(scores.to_csv() + "G0,1,2,3,4,5\nLacZ,1,2,3,4,5\n", "lab.csv")
    user.open("import")
    user.drop("#zone-scores", repeated)
    user.sees("the same gene more than once with different scores: G0 (lines 2, 302)", "#preview-note")
    user.choose("duplicates", "first")
    user.sees("Set aside 1 control: LacZ", "#preview-note")
    user.drop("#zone-samples", write("screen,tissue,batch\nS0,skin,a\nS1,skin,a\nS2,lung,b\n", "samples.csv"))
    user.sees("2 screens: S3, S4", "#preview-note")
    user.choose("group_by", "batch")
    user.choose("unlabelled", "Each on its own")
    editing.edit(user, "screens", "S3", "group", "treated")
    editing.edit(user, "screens", "S0", "use")
    user.choose("kind", "Other scores")
    user.type("hit_at", "4")
    user.sees("score ≥ 4", "#preview-note")
    assert workspace.library.manifests() == []
    user.press("Save to the library")
    user.sees("lab", "#option-dataset")
    saved = workspace.open("lab")
    assert (saved.kind.name, saved.score_threshold, saved.left_out) == ("other", 4, ("S0",))
    assert saved.tissues == ("a", "a", "b", "treated", "S4")
    assert (saved.values == scores.to_numpy()).all()


def test_a_large_file_is_read_in_the_background(user, workspace, write, monkeypatch):
    monkeypatch.setattr(drafts, "QUICK_BYTES", 1000)
    scores = simulated_scores().add_suffix("_LUNG")
    user.open("import")
    user.drop("#zone-scores", write(scores.to_csv(), "simulated.csv"))
    user.until(lambda: "Reading" in user.text(".job"), "the progress bar")
    user.sees("10\nscreens", "#preview-note")
    user.press("Save to the library")
    user.sees("LUNG (10)", "#option-tissue")
    assert (workspace.open("simulated").values == scores.to_numpy()).all()


def test_public_screens_download_in_a_click_or_say_why_not(user, workspace, shared, write, monkeypatch):
    mirror = write("not it", "Avana20Q2_data_with_CCLE_IDs.gz").parent
    shutil.copy(shared / "mirror/BAGEL_unscaled.tsv", mirror)
    monkeypatch.setenv("JLOE_MIRROR", str(mirror))
    user.open("downloads")
    for key in ("avana", "uveal"):
        user.click(f'#public-card [data-argument="{key}"]')
    user.sees("Uveal melanoma", "#option-dataset")
    user.sees("has the wrong checksum", "#message")
    assert workspace.names(simulated=False) == ["Uveal melanoma"]


def test_names_stay_text(user, workspace):
    names = ["=1+1", "<a href=x>y</a>", "a.b", "../x", "<img src=x onerror=alert(1)>"]
    scores = simulated_scores(screens=5).set_axis(names, axis=1).rename(index={"G0": "<b>G0</b>"})
    dataset = workspace.keep(Screens.from_frame(scores, tissues=dict.fromkeys(names, "<i>../t</i>")))
    user.open("complexes", dataset=dataset, complex="pasted genes", genes="<b>G0</b> G1")
    for name in [*names, "<b>G0</b>"]:
        user.sees(name, "#complex-figure")
    data = user.download("Data", "#complex-card")
    assert (
        data.read_text().splitlines()[0] == "complex,gene,'=1+1,<a href=x>y</a>,a.b,../x,<img src=x onerror=alert(1)>"
    )
    user.click_figure("complex", 0, 0)
    user.sees("<b>G0</b> is a hit in")
    for name in names:
        user.sees(name, "#gene-screens-table")
    assert user.script("return document.querySelectorAll('img, main b, #root i, a[href=x]').length") == 0


def test_a_dataset_deleted_under_its_viewer(user, workspace):
    user.open("fit", dataset=workspace.keep(Screens.from_frame(simulated_scores())))
    workspace.library.delete("screens")
    user.nudge("threshold")
    user.sees("no dataset called 'screens'. It may have been deleted")
    user.choose("dataset", "Simulated panel")
    user.sees("one screen misses")
