"""Changes by several users, undoing them, and systems that refuse to remove a mapped file."""

import errno
import os
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from jloe_engine import JloeError, read_screens
from jloe_engine.files.expression import add_expression
from jloe_engine.files.writing import write_scores, write_screen_files
from jloe_engine.kinds import KINDS
from jloe_engine.store.cache import Cache
from jloe_engine.store.entries import KEPT_DAYS
from jloe_engine.store.revisions import differences, without_expression
from jloe_engine.store.workspace import Workspace
from tests.examples import simulated_scores
from tests.store.test_library import dataset


def regroup(workspace, name, version=None, **groups):
    return workspace.change(name, version, lambda screens: screens.regrouped(groups), "Regrouped")


def rename(workspace, name, new, version=None):
    return workspace.change(name, version, lambda screens: replace(screens, name=new), "Renamed")


def mapped(workspace):
    return {held.path for held in psutil.Process().memory_maps() if held.path.startswith(str(workspace.library.folder))}


def test_a_change_never_lands_on_another_dataset_of_that_name(workspace):
    workspace.save(dataset("lab"))
    other = Workspace(workspace.home)

    def slow_edit(screens):
        other.library.delete("lab")
        other.save(dataset("lab", seed=1))
        return screens.regrouped({"S0": "skin"})

    with pytest.raises(JloeError, match="changed meanwhile"):
        workspace.change("lab", None, slow_edit, "Regrouped")
    assert workspace.open("lab").content_hash == dataset("lab", seed=1).content_hash


def test_of_two_regroupings_of_one_version_one_is_refused(workspace):
    workspace.save(dataset("lab"))
    version = workspace.library.entry("lab").version
    regroup(workspace, "lab", version, S0="skin")
    for stale in (
        lambda: regroup(workspace, "lab", version, S1="lung"),
        lambda: workspace.library.delete("lab", version),
        lambda: workspace.library.undo("lab", version),
    ):
        with pytest.raises(JloeError, match="changed meanwhile"):
            stale()
    assert workspace.open("lab").tissues[:2] == ("skin", "")


def test_renaming_undoing_and_restoring(workspace):
    library = workspace.library
    for seed, name in enumerate(("lab", "other")):
        workspace.save(dataset(name, seed))
    for taken in ("OTHER", "Simulated panel", " "):
        with pytest.raises(JloeError, match="name"):
            rename(workspace, "lab", taken)
    rename(workspace, "lab", "Lab")
    regroup(workspace, "Lab", S0="skin")
    assert library.undo("Lab") == "Lab"
    assert workspace.open("Lab").tissues[0] == ""
    library.undo("Lab")
    assert workspace.open("Lab").tissues[0] == "skin"
    assert len(list(library.entry("Lab").folder.glob("*.npy"))) == 1  # no change copied the scores

    key = library.delete("Lab")
    workspace.save(dataset("Lab", seed=2))
    assert library.restore(key) == "Lab (2)"
    assert workspace.open("Lab (2)").content_hash == dataset("", 0).regrouped({"S0": "skin"}).content_hash
    assert workspace.open("Lab").content_hash == dataset("", 2).content_hash


def test_a_deleted_dataset_is_kept_for_its_days_and_no_longer(workspace):
    for name in ("old", "recent", "other"):
        workspace.save(dataset(name))
        os.utime(workspace.library.entry(name).path, (0, 0))  # however long ago it was last changed
    old = workspace.library.folder / workspace.library.delete("old")
    workspace.library.delete("recent")
    then = (old / "deleted.json").stat().st_mtime - KEPT_DAYS * 86400 - 1
    os.utime(old / "deleted.json", (then, then))
    regroup(workspace, "other", S0="skin")
    assert ([entry.name for entry in workspace.library.deleted()], old.exists()) == (["recent"], False)


@pytest.mark.parametrize("seed", range(2))
def test_two_users_at_random_lose_no_acknowledged_change(home, seed):
    """Each dataset carries a log of its changes, so every acknowledged one must be found in the end."""

    def use(user):
        workspace, chance, acknowledged = Workspace(home), random.Random(f"{seed} {user}"), []
        library = workspace.library
        for step in range(100):
            seen = edited = None
            name, token = chance.choice("abc"), f"{user}.{step}"
            operation = chance.choice(["add", "edit", "edit", "edit", "rename", "undo", "delete", "restore"])
            try:
                if operation == "add":
                    workspace.save(replace(small, name=name, annotations={token: ("x",) * 10}))
                elif operation == "restore":
                    library.restore(chance.choice([entry.folder.name for entry in library.deleted()] or [""]))
                    continue
                else:
                    version = library.entry(name).version
                    seen = workspace.open(name, version)
                    if operation == "delete":
                        library.delete(name, version)
                        continue
                    if operation == "undo":
                        library.undo(name, version)
                        acknowledged.append(("undid", list(seen.annotations)[-1]))
                        continue
                    new = chance.choice("abc") if operation == "rename" else name
                    edited = replace(seen.annotated(token, {}), name=new)
                    workspace.change(name, version, lambda _, edited=edited: edited, "Edited")
                acknowledged.append(("made", token))
            except JloeError as error:
                assert "damaged" not in str(error)
        return acknowledged

    small = dataset("").only(np.arange(5))
    with ThreadPoolExecutor(2) as pool:
        log = [event for events in pool.map(use, range(2)) for event in events]
    workspace = Workspace(home)
    for entry in workspace.library.deleted():
        workspace.library.restore(entry.folder.name)
    found = [token for name in workspace.names(simulated=False) for token in workspace.open(name).annotations]
    made, undone = ({token for kind, token in log if kind == wanted} for wanted in ("made", "undid"))
    assert len(made - undone) > 30
    assert made - undone <= set(found) <= made
    assert len(found) == len(set(found))


@pytest.mark.skipif(sys.platform != "linux", reason="It reads this process's memory maps.")
def test_where_a_mapped_file_can_be_neither_removed_nor_moved(workspace, monkeypatch):
    def as_on_windows(operation):
        def refusing(path, *arguments, dir_fd=None, **more):
            whole = Path(os.readlink(f"/proc/self/fd/{dir_fd}"), path) if dir_fd else Path(path)  # noqa: PTH115
            if any(Path(held).is_relative_to(whole) for held in mapped(workspace)):
                raise PermissionError(errno.EACCES, "The file is being used by another process", str(path))
            return operation(whole, *arguments, **more)

        return refusing

    for name in ("unlink", "remove", "rename", "replace"):
        monkeypatch.setattr(os, name, as_on_windows(getattr(os, name)))
    workspace.save(dataset("lab"))
    held = workspace.open("lab")  # as by another user's request
    rename(workspace, "lab", "Lab")
    folder = workspace.library.entry("lab").folder
    workspace.library.erase(workspace.library.delete("lab"))
    workspace.save(dataset("lab", seed=1))
    assert workspace.open("lab").scores.equals(dataset("", 1).scores)
    assert held.scores.equals(dataset("").scores)
    assert folder.exists()
    del held
    regroup(workspace, "lab", S0="skin")
    assert not folder.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="It reads this process's memory maps.")
def test_replaced_and_deleted_datasets_are_unmapped(workspace):
    for seed in range(4):
        workspace.save(dataset("lab", seed), replace=True)
        screens = workspace.open("lab")
        screens.remembered("a result that refers back", lambda screens=screens: [screens])
        del screens
    assert len(mapped(workspace)) == 1
    Workspace(workspace.home).library.delete("lab")
    workspace.open("Simulated knockout pair")
    assert mapped(workspace) == set()


def test_a_change_is_described_before_it_is_made(write):
    plain = dataset("lab").regrouped({"S0": "skin"})
    before = add_expression(plain, write((simulated_scores().abs() / 9).to_csv(), "tpm.csv"))
    after = replace(without_expression(before).regrouped({"S0": "lung"}), left_out=("S2",), name="new")
    assert list(differences(before, after).values()) == [
        ["Rename it 'new'."],
        ["Change the group of 1 screen: S0 (skin → lung)."],
        ["Leave out 1 screen: S2."],
        ["Remove the expression."],
    ]
    assert differences(before, before) == {}
    assert after.origin.notes == []


@pytest.mark.parametrize("kind", KINDS)
def test_downloaded_scores_read_back_exactly(tmp_path, kind):
    screens = dataset("lab")
    values = {"binary": screens.values > 10, "dependency": screens.values.clip(0, 9) / 9}.get(
        kind, screens.values / 0.7
    )
    screens = replace(screens, values=np.where(screens.values > 45, np.nan, values), kind=KINDS[kind])
    write_scores(screens, tmp_path / "matrix.tsv")
    write_screen_files(screens, tmp_path / "screens.zip")
    assert kind != "bf" or zipfile.ZipFile(tmp_path / "screens.zip").read("S0.bf").startswith(b"GENE\tBF\nG")
    for file in ("matrix.tsv", "screens.zip"):
        again = read_screens(tmp_path / file)
        assert (again.kind, list(again.names)) == (screens.kind, list(screens.names))
        np.testing.assert_allclose(again.scores.loc[screens.genes], screens.values, rtol=1e-15)


def test_large_results_evict_only_what_they_must(home):
    cache = Cache(home.cache, size_limit=10**6)
    for key in range(6):
        cache.fetch(key, lambda: bytes(150_000))
    cache.fetch("large", lambda: bytes(400_000))
    assert [key for key in [*range(6), "large"] if cache.get(key)] == [3, 4, 5, "large"]


def test_a_dead_process_s_folders_go_even_if_another_has_its_number(home):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    dead, inherited, living = (
        home.data / "scratch" / name for name in (f"{ended.pid}-a", *[f"{os.getpid()}-{n}" for n in "bc"])
    )
    for folder in (dead, inherited, living):
        folder.mkdir(parents=True)
    os.utime(inherited, (0, 0))
    home.sweep()
    assert list((home.data / "scratch").iterdir()) == [living]
