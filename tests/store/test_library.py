"""Nothing stored is lost."""

import errno
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from jloe_engine import JloeError, Screens
from jloe_engine.store import cache as cache_module
from jloe_engine.store.cache import Cache
from jloe_engine.store.workspace import Workspace
from tests.examples import simulated_scores


def dataset(name, seed=0):
    return replace(Screens.from_frame(simulated_scores(seed=seed)), name=name)


def stored(workspace):
    return {file: file.read_bytes() for file in workspace.library.folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("replacing", [False, True])
def test_a_full_disk_leaves_the_library_as_it_was(workspace, monkeypatch, replacing):
    workspace.save(dataset("old"))
    before, syncs = stored(workspace), []

    def fill_up(descriptor):
        syncs.append(descriptor)
        if len(syncs) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(JloeError, match=r"The disk is full\. The library is unchanged"):
        workspace.save(dataset("old" if replacing else "new", seed=1), replace=replacing)
    assert stored(workspace) == before
    assert list((workspace.home.data / "scratch").iterdir()) == []


KILLED = """
import os, sys
from pathlib import Path
from jloe_engine.store.workspace import Workspace
from tests.store.test_library import dataset

steps = int(sys.argv[2])
def fatal(step):
    def counted(*arguments):
        global steps
        if (steps := steps - 1) < 0:
            os._exit(9)
        return step(*arguments)
    return counted

os.fsync, Path.replace = fatal(os.fsync), fatal(Path.replace)
Workspace().save(dataset(sys.argv[1], seed=1), replace=True)
"""


@pytest.mark.parametrize(("name", "steps"), [("new", 3), ("old", 3)])
def test_a_process_killed_in_the_middle_of_saving(workspace, name, steps):
    workspace.save(dataset("old"))
    assert subprocess.run([sys.executable, "-c", KILLED, name, str(steps)]).returncode == 9
    again = Workspace(workspace.home)
    assert again.names(simulated=False) == ["old"]
    assert again.open("old").scores.equals(dataset("old").scores)
    again.save(dataset(name, seed=2), replace=True)
    assert list((workspace.home.data / "scratch").iterdir()) == []


def test_two_people_importing_under_one_name(workspace):
    def save(seed):
        try:
            Workspace(workspace.home).save(dataset("Lab" if seed % 2 else "lab", seed))
        except JloeError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(save, range(6)))
    assert sum("already has a dataset called" in str(outcome) for outcome in outcomes) == 5
    assert workspace.open("lab").scores.equals(dataset("", outcomes.index(None)).scores)


def test_files_named_again_are_kept_once_and_other_content_gets_its_own_name(workspace, write):
    names = [
        workspace.keep(workspace.read([write(simulated_scores(seed=seed).to_csv(), "lab.csv")])) for seed in (0, 0, 1)
    ]
    assert names == ["lab", "lab", "lab (2)"]


def test_the_cache_survives_a_restart_and_is_keyed_by_version(home, monkeypatch):
    assert Cache(home.cache).fetch(["key", {"threshold": 10}], lambda: "first") == "first"
    assert Cache(home.cache).fetch(["key", {"threshold": 10}], lambda: "second") == "first"
    assert Cache(home.cache).get(["key", {"threshold": 5}]) is None
    assert os.name == "nt" or stat.S_IMODE(home.cache.stat().st_mode) == 0o700
    monkeypatch.setattr(cache_module, "VERSION", "next")
    assert Cache(home.cache).get(["key", {"threshold": 10}]) is None


def test_the_cache_is_bounded(home):
    cache = Cache(home.cache, size_limit=10**6)
    for key in range(30):
        cache.fetch(key, lambda: bytes(200_000))
    assert sum(file.stat().st_size for file in home.cache.rglob("*.val")) <= 10**6


@pytest.mark.parametrize(
    "harm", [lambda file: None, lambda file: file.write_bytes(b"junk" * 300)], ids=["deleted", "corrupt"]
)
@pytest.mark.parametrize("files", ["*.db", "*.val", "*.npy", "*.json"])
def test_a_corrupt_or_deleted_cache_changes_no_result(workspace, write, harm, files):
    path, name = write(simulated_scores(genes=2000).to_csv()), "Simulated knockout pair"
    expected = workspace.read([path]).scores, workspace.open(name).scores.copy()
    harmed = list(workspace.home.cache.rglob(files))
    assert harmed
    for file in harmed:
        file.unlink()  # it may be a link to a file that other tests read
        harm(file)
    again = Workspace(workspace.home)
    assert again.read([path]).scores.equals(expected[0])
    assert again.open(name).scores.equals(expected[1])
