"""The Data pages in a hurry: typing at speed, double clicks, a colleague, a cut network and a reload."""

import threading

import pytest
from selenium.webdriver import ActionChains, Keys

from dashboard.server import create_app
from jloe_engine import read_screens
from jloe_engine.store import workspace as workspace_module
from tests.browser import editing
from tests.examples import simulated_scores, write_bagel_files
from tests.store.test_library import dataset


def answer(user, yes):
    alert = user.until(lambda: user.driver.switch_to.alert, "a question")
    question = alert.text
    alert.accept() if yes else alert.dismiss()
    return question


def test_a_sample_table_is_typed_at_speed_previewed_saved_and_undone(user, workspace):
    workspace.save(dataset("lab").regrouped({"S9": "Lung"}))
    user.open("data", dataset="lab")
    for screen in ("S0", "S1", "S2"):
        editing.click_cell(user, "screens", screen, "group")
        user.keys("Skin")
    user.keys(Keys.ENTER, "all")
    user.sees("'all' stands for every screen", "#pending-note")
    user.keys(*[Keys.BACKSPACE] * 3, "lung")
    first, _, last = user.driver.find_elements("css selector", "#screens-card tbody th input")[4:7]
    first.click()
    ActionChains(user.driver).key_down(Keys.SHIFT).click(last).key_up(Keys.SHIFT).perform()
    user.find(".editing-tools select").send_keys("set Condition")
    user.find(".editing-tools [type=text]").send_keys("knockout", Keys.ENTER)
    user.sees("Change the condition of 3 screens: S4 (none → knockout)", "#pending-note")

    user.press("Import", ".tabs")
    assert "not saved" in answer(user, False)
    user.reload()
    assert [row[1] for row in editing.shown(user, "screens")[:5]] == ["Skin", "Skin", "Skin", "lung", ""]
    assert workspace.open("lab").tissues[0] == ""

    user.start_typing("rename", "ours")
    editing.click_cell(user, "screens", "S7", "group")
    user.keys("Eye")
    user.press("Save changes", twice=True)
    user.press("Use Lung", "#message")
    user.sees("ours holds")
    saved = workspace.open("ours")
    assert saved.tissues == ("Skin", "Skin", "Skin", "Lung", "", "", "", "Eye", "", "Lung")
    assert saved.conditions[3:8] == ("", "knockout", "knockout", "knockout", "")
    assert read_screens(user.download("Scores as a matrix")).scores.equals(saved.scores)
    assert read_screens(user.download("BAGEL files")).scores.equals(saved.scores)
    assert "S7,Eye" in user.download("Sample table").read_text()

    user.press("Undo", "#about-card", twice=True)
    user.sees("lab holds")
    assert workspace.open("lab").tissues[0] == ""


def test_a_colleague_s_change_is_never_overwritten_and_a_deletion_is_undone(user, workspace, write):
    workspace.save(dataset("lab"))
    user.open("data", dataset="lab")
    workspace.change("lab", None, lambda screens: screens.regrouped({"S0": "theirs"}), "Regrouped")
    editing.edit(user, "screens", "S1", "group", "mine")
    user.drop(
        "#zone-samples", write((simulated_scores().sample(frac=1, random_state=0).clip(0) / 9).to_csv(), "tpm.csv")
    )
    user.press("Use it as expression")
    user.sees("Add the expression. tpm.csv has expression for 300 of 300 genes", "#pending-note")
    user.press("Save changes")
    user.sees("changed meanwhile", "#message")
    assert workspace.open("lab").tissues[:2] == ("theirs", "")
    user.press("Save that", "#message")
    user.sees("with expression", "#about-note")
    assert workspace.open("lab").tissues[:2] == ("theirs", "mine")

    user.choose("no_expression", "Remove it")
    user.press("Save changes")
    user.sees("no expression", "#about-note")
    user.press("Delete")
    answer(user, False)
    assert "lab" in workspace
    user.press("Delete")
    answer(user, True)
    user.sees("Simulated panel holds")
    user.press("Restore")
    user.sees("lab holds")


def test_drops_add_up_and_a_save_outlasts_a_cut_network(user, workspace, write, tmp_path):
    files = write_bagel_files(simulated_scores(screens=4), tmp_path / "bagel")
    user.open("import")
    user.drop("#zone-scores", files[3])
    user.press("Discard")
    user.until(lambda: "scores" not in user.address, "an empty form")
    user.settle()
    user.drop("#zone-scores", *files[:2])
    user.sees("2\nscreens", "#preview-note")
    user.drop("#zone-scores", *files[2:], write("screen,tissue\nS0,skin\nS1,skin\n", "samples.csv"))
    user.press("Use it as a sample table")
    user.sees("4\nscreens", "#preview-note")
    user.click('[data-argument="scores/S3.bf"]')
    user.sees("3\nscreens", "#preview-note")
    user.type("name", "three")
    with user.offline():
        user.press("Save to the library", twice=True)
        user.until(lambda: "Trying again" in user.text(".job"), "the bar")
    user.sees("Saved as three.", "#message")
    assert ("/mine?" in user.driver.current_url, user.text("#message").count("Saved")) == (True, 1)
    assert (workspace.names(simulated=False), workspace.open("three").tissues) == (["three"], ("skin", "skin", ""))


@pytest.fixture
def slow_saving(monkeypatch):
    """Saves wait for this event."""
    go_on, save = threading.Event(), workspace_module.Workspace.save
    monkeypatch.setattr(workspace_module.Workspace, "save", lambda *given: go_on.wait(90) and save(*given))
    yield go_on
    go_on.set()


def test_a_running_job_is_seen_after_a_reload_and_in_another_tab(user, workspace, write, slow_saving):
    user.open("import")
    user.drop("#zone-scores", write(simulated_scores().to_csv(), "lab.csv"))
    user.press("Save to the library")
    user.sees("Saving", ".job")
    user.reload()
    user.sees("Saving", ".job")
    user.new_tab()
    user.open("downloads")
    user.sees("Saving", ".job")
    with user.offline():
        user.until(lambda: "Trying again" in user.text(".job"), "the bar")
        slow_saving.set()
    user.press("Open it", "#message")
    user.sees("lab", "#option-dataset")
    assert not user.driver.find_elements("css selector", ".job")


def test_a_job_that_a_restart_ended_is_told(user, server, workspace, write, slow_saving):
    user.open("import")
    user.drop("#zone-scores", write(simulated_scores().to_csv(), "lab.csv"))
    user.press("Save to the library")
    user.sees("Saving", ".job")
    server.app = create_app(workspace).server
    user.sees("Saving did not report back: the server was restarted", "#message")


def test_an_own_reference_list_asks_before_it_replaces_and_can_be_removed(user, workspace, write, mirror):
    first = "#references-card tbody tr:first-child"
    user.open("downloads")
    user.drop(first, write("RPL3\nRPL4\n", "ours.txt"))
    user.sees("Use ours.txt (2 genes) in place of CEGv2", "#message")
    assert workspace.references().is_published("essentials")
    user.press("Replace it")
    user.sees("ours (the lab's own): 2 genes", first)
    assert user.download("Download", first).read_text() == "RPL3\nRPL4\n"
    user.press("Remove", first)
    answer(user, True)
    user.sees("Ready", first)


def test_saving_is_refused_until_an_upload_has_ended(user, workspace, tmp_path):
    files = write_bagel_files(simulated_scores(screens=4), tmp_path / "bagel")
    user.open("import")
    user.drop("#zone-scores", *files[:2])
    user.type("name", "whole")
    with user.lagging(1.5):
        user.drop("#zone-scores", *files[2:])
        user.press("Save to the library")
        assert "an upload was still running" in user.text("#message")
    user.sees("4\nscreens", "#preview-note")
    user.press("Save to the library")
    user.sees("Saved as whole.", "#message")
    assert len(workspace.open("whole").names) == 4


def test_a_file_dropped_during_a_save_is_kept_for_the_next_import(user, tmp_path, slow_saving):
    files = write_bagel_files(simulated_scores(screens=2), tmp_path / "bagel")
    user.open("import")
    user.drop("#zone-scores", files[0])
    user.press("Save to the library")
    user.sees("Saving", ".job")
    user.drop("#zone-scores", files[1])
    slow_saving.set()
    user.press("Go on with it", "#message")
    user.sees("S1.bf", "#zone-scores")


def test_leaving_asks_about_any_unsaved_change(user, workspace, write):
    workspace.save(dataset("lab"))
    user.open("data", dataset="lab")
    user.type("rename", "ours")
    user.press("Import", ".tabs")
    assert "not saved" in answer(user, False)
    user.press("Discard")
    user.sees("Nothing yet", "#pending-note")
    user.drop("#zone-samples", write("screen,tissue\nS0,skin\n", "samples.csv"))
    user.sees("skin", "#pending-note")
    user.press("Open", "#library-card")
    assert "not saved" in answer(user, True)
    user.sees("Simulated panel holds")
