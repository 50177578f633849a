"""Jobs belong to the server: they queue, are carried out once, and end truthfully."""

import os
import signal
import tempfile
import threading
import time
from pathlib import Path

import pytest

from dashboard.actions import Action, Outcome, always
from dashboard.address import Address
from dashboard.uploads import Uploads, new_token
from dashboard.view import Site, View
from dashboard.work.jobs import Jobs
from tests.examples import simulated_scores
from tests.server.client import page_text
from tests.store.test_downloads import in_layout
from tests.store.test_library import dataset


@pytest.fixture
def view(workspace):
    return View(Site(workspace, Uploads.in_home(workspace.home)), Address())


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def act(client, action, argument="", id_=None, page="data", **options):
    order = {"id": id_ or new_token(), "action": action, "argument": argument, "page": page, "options": options}
    return until(lambda: client.post("/jobs", json={"browser": "b", "orders": [order]}).json[order["id"]]["outcome"])


def upload(client, name, content, token=None):
    token = token or new_token()
    assert client.post(f"/upload/{token}", query_string={"name": name}, data=content).status_code == 204
    return token


def test_long_jobs_wait_their_turn_and_say_so(view):
    jobs, go_on, ran = Jobs(), threading.Event(), []

    def run(view, argument, progress):
        ran.append(argument)
        go_on.wait()
        return Outcome(argument)

    action = Action("pdf", "Drawing", run, always, own_process=False)
    queued = [jobs.submit(id_, "browser", action, id_, view) for id_ in "abc"]
    assert jobs.submit("a again", "browser", action, "a", view) is queued[0]
    waits = [state["doing"] for state in jobs.states("browser", [], []).values()]
    assert waits == ["Drawing", "Drawing: waiting for another job", "Drawing: waiting for 2 other jobs"]
    assert jobs.states("another browser", [], []) == {}
    quick = jobs.submit("q", "browser", Action("quick", "", lambda *_: Outcome("at once")), "", view)
    jobs.cancel("b")
    assert quick.ended.wait(30) and queued[1].ended.wait(30)
    go_on.set()
    assert queued[2].ended.wait(30)
    assert (ran, [job.outcome.message[:9] for job in queued]) == (["a", "c"], ["a", "Cancelled", "c"])
    assert list(jobs.states("browser", [], ["a", "b", "q"])) == ["c"]


def save_in_steps(view, name, progress):
    """Waits, before and after saving, for a file that the test makes."""
    tempfile.mkdtemp()
    for step in ("before", "after"):
        progress(0.5, f"{step} {os.getpid()} {tempfile.gettempdir()}")
        until((view.workspace.home.data / f"{name} {step}").exists)
        if step == "before":
            view.workspace.save(dataset(name))
    return Outcome(f"Saved {name}.")


@pytest.mark.slow
def test_every_ending_of_a_process_is_told_truly_and_leaves_nothing_behind(view):
    jobs, home = Jobs(), view.workspace.home
    action = Action("save", "Scoring", save_in_steps, always)
    cases = [(step, how) for step in ("before", "after") for how in ("cancelled", "killed")]
    started = [jobs.submit(f"{how} {step}", "", action, f"{how} {step}", view) for step, how in cases]
    assert "waiting for 2 other jobs" in jobs.states("", [], [])[started[2].id]["doing"]
    for job, (step, how) in zip(started, cases, strict=True):
        if step == "after":
            (home.data / f"{job.id} before").touch()
        until(lambda job=job, step=step: job.watch.doing.startswith(step))
        _, pid, temporary = job.watch.doing.split(" ", 2)
        if how == "killed":
            os.kill(int(pid), getattr(signal, "SIGKILL", signal.SIGTERM))
        else:
            jobs.cancel(job.id)
            if step == "after":
                (home.data / f"{job.id} after").touch()
        assert job.ended.wait(90)
        assert not Path(temporary).exists()
    stopped = "Scoring was stopped on the server, perhaps for lack of memory."
    assert [job.outcome.message for job in started] == [
        "Cancelled. No dataset was added or changed.",
        f"{stopped} No dataset was added or changed.",
        "Saved cancelled after.",
        f"{stopped} It had saved 'killed after'.",
    ]
    assert view.workspace.names(simulated=False) == ["cancelled after", "killed after"]
    assert list((home.data / "scratch").iterdir()) == []


def test_an_order_that_comes_again_is_carried_out_once(client, workspace):
    token = upload(client, "lab.csv", simulated_scores().to_csv())
    assert [act(client, "save-import", id_="one", scores=token)["message"] for _ in range(2)] == ["Saved as lab."] * 2
    assert "were saved in 'lab'" in act(client, "save-import", scores=token)["message"]
    assert workspace.names(simulated=False) == ["lab"]


@pytest.mark.parametrize("sent", [[], {}, {"browser": "b", "orders": [{"id": 1, "action": "none"}]}])
def test_a_malformed_order_is_refused(client, sent):
    assert client.post("/jobs", json=sent).status_code == 400


def test_drawing_a_page_writes_nothing(client, workspace, mirror):
    workspace.save(dataset("lab"))
    scores = upload(client, "lab.csv", simulated_scores().to_csv())
    samples = upload(client, "samples.csv", "screen,tissue\nS0,skin\n")

    def on_disk():
        return {file: file.stat().st_mtime_ns for file in workspace.home.data.rglob("*")}

    before = on_disk()
    assert "300 genes" in page_text(client, "import", scores=scores, samples=samples, symbols="update")
    assert "S0 (none → skin)" in page_text(client, "data", dataset="lab", samples=samples)
    assert "Ready" in page_text(client, "downloads")
    assert on_disk() == before


def test_an_overlong_name_costs_only_its_own_file(client, home):
    token = upload(client, "HT\u00a029.bf", "GENE\tBF\nMYC\t12\n")
    refusal = client.post(f"/upload/{token}", query_string={"name": "x" * 300 + ".bf"}, data="GENE\tBF\n")
    assert (refusal.status_code, "too long" in refusal.text, str(home.data) in refusal.text) == (422, True, False)
    assert "HT 29.bf" in page_text(client, "import", scores=token)


def test_a_second_sample_table_merges_and_binary_calls_are_no_expression(client, workspace):
    workspace.save(dataset("lab").regrouped({f"S{number}": "skin" for number in range(10)}))
    form = {"dataset": "lab", "version": workspace.library.entry("lab").version}
    calls = upload(client, "calls.csv", (simulated_scores() > 10).astype(int).to_csv())
    assert act(client, "save-edits", expression=calls, **form)["failed"]
    samples = upload(client, "a.csv", "screen,tissue,batch\nS0,lung,1\n")
    upload(client, "b.csv", "screen,batch,condition\nS1,2,treated\n", samples)
    assert not act(client, "save-edits", samples=samples, **form)["failed"]
    saved = workspace.open("lab")
    assert saved.samples[["group", "condition", "batch"]].to_numpy()[:3].tolist() == [
        ["lung", "", "1"],
        ["skin", "treated", "2"],
        ["skin", "", ""],
    ]
    assert saved.expression is None
    act(client, "save-edits", dataset="lab", version=workspace.library.entry("lab").version, regroup="batch")
    assert workspace.open("lab").tissues[:3] == ("1", "2", "")


def test_a_damaged_dataset_leaves_every_page_standing(client, workspace):
    for name in ("broken", "Uveal melanoma"):
        workspace.save(dataset(name))
    manifest = workspace.library.entry("broken").path
    manifest.write_bytes(manifest.read_bytes()[:100])
    assert "JLOE rescued" in page_text(client, "rescued", dataset="Uveal melanoma")
    assert "import it again. " in (text := page_text(client, "data", dataset="broken")) and " Delete " in text
    assert " Open " not in page_text(client, "downloads")  # a name doesn't make a dataset the public one


def test_a_file_dropped_on_my_screens_is_saved_at_once_unless_it_raises_a_question(client, workspace):
    scores = simulated_scores(screens=1).to_csv()
    clean = act(client, "import-dropped", page="mine", scores=upload(client, "ours.csv", scores))
    assert (clean["page"], clean["changes"]["dataset"]) == ("", "ours")
    assert clean["message"] == "Saved as ours: Bayes factors of 300 genes in 1 screen."
    token = upload(client, "twice.csv", scores + "G0,1\n")
    unclear = act(client, "import-dropped", page="mine", scores=token)
    assert (unclear["page"], unclear["changes"]) == ("import", {"scores": token})
    assert workspace.names(simulated=False) == ["ours"]


def test_read_counts_dropped_as_scores_are_taken_to_their_page(client):
    rows = "".join(f"g{guide},G{guide // 4},{200 + guide},{300 + guide}\n" for guide in range(200))
    token = upload(client, "reads.csv", f"sgRNA,gene,T0,T18\n{rows}")
    assert "Take it to Read counts" in page_text(client, "import", scores=token)
    moved = act(client, "move-file", "scores/reads.csv/counts", page="import", scores=token)
    assert "reads.csv" in page_text(client, moved["page"], **moved["changes"])


def test_a_project_score_zip_from_a_browser_offers_its_members(client):
    token = upload(client, "essentiality_matrices.zip", in_layout("score")["scores"])
    assert "File in the archive" in page_text(client, "import", scores=token)
    member = "EssentialityMatrices/02a_BayesianFactors.tsv"
    assert act(client, "save-import", page="import", scores=token, member=member, kind="other")["page"] == "mine"
    assert "Dede and Hart, from DepMap 20Q2 None stated" in page_text(client, "downloads")
