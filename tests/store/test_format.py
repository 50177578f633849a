"""What is stored opens whole, and damage is noticed and harms nothing else."""

import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import pandas as pd
import pytest

from jloe_engine import JloeError
from jloe_engine.files.expression import add_expression
from jloe_engine.store.workspace import Workspace
from tests.examples import simulated_scores
from tests.store.test_library import dataset, stored

RELEASED = Path(__file__).parent / "format_1"
IMPORTED = "Simulated scores é"


@pytest.fixture
def released(home):
    """A workspace on the library that release 3c1fb25 wrote."""
    shutil.copytree(RELEASED / "home", home.data, dirs_exist_ok=True)
    return Workspace(home)


def file_of(workspace, name, part):
    entry = workspace.library.entry(name)
    return entry.folder / entry.manifest["files"][part]


def test_a_dataset_reopens_whole_after_the_cache_is_cleared(workspace, write):
    screens = dataset("../<b>lab</b>").regrouped({"S0": "skin"}).annotated("condition", {"S1": "treated"})
    screens = add_expression(screens, write((simulated_scores().abs() / 9).to_csv()))
    table = pd.DataFrame({"r": [0.5, np.nan]}, pd.Index(["a", "b"], name="sample"))
    screens = replace(screens, left_out=("S3",), diagnostics={"S:0": {"replicates": table}})
    workspace.save(screens)
    workspace.cache.clear()
    again = Workspace(workspace.home).open(screens.name)
    assert again.scores.equals(screens.scores)
    assert again.samples.equals(screens.samples)
    assert (again.left_out, again.origin) == (screens.left_out, screens.origin)
    assert np.array_equal(again.expression.by_screen, screens.expression.by_screen)
    assert again.diagnostics["S:0"]["replicates"].equals(table)
    assert again.content_hash == replace(again).content_hash
    assert {file.suffix for file in stored(workspace)} == {".json", ".npy"}


def assert_as_released(workspace, name, expected):
    held = Workspace(workspace.home).open(name)
    assert replace(held).content_hash == expected["content_hash"]  # of the scores, labels, groups and threshold
    assert {key: getattr(held.origin, key) for key in expected["origin"]} == expected["origin"]
    assert (held.expression and held.expression.by_screen.tolist()) == expected["expression"]
    tables = held.diagnostics.get(held.names[0], {})
    assert {title: table.to_csv(lineterminator="\n") for title, table in tables.items()} == expected["diagnostics"]


def test_format_1_opens_whole_and_stays_whole_through_a_change_and_its_undoing(released):
    expected = json.loads((RELEASED / "expected.json").read_text())
    assert released.names(simulated=False) == list(expected)
    assert len(expected["Simulated counts"]["diagnostics"]) == 3
    for name in expected:
        assert_as_released(released, name, expected[name])
        released.change(name, None, lambda screens: replace(screens, name="new"), "Renamed")
        assert_as_released(released, "new", expected[name])
        released.library.undo("new")
        assert_as_released(released, name, expected[name])


def test_a_newer_format_asks_for_an_upgrade(workspace):
    workspace.save(dataset("lab"))
    manifest = workspace.library.entry("lab").path
    manifest.write_bytes(orjson.dumps(orjson.loads(manifest.read_bytes()) | {"format": 3}))
    with pytest.raises(JloeError, match="saved by a newer version"):
        workspace.open("lab")


@pytest.mark.parametrize("name", ["lab", IMPORTED])
def test_zeroed_scores_are_noticed_on_opening(released, name):
    released.save(dataset("lab"))
    with file_of(released, name, "scores").open("r+b") as file:
        file.seek(512)
        file.write(bytes(256))
    with pytest.raises(JloeError, match=f"files of '{name}' are damaged"):
        released.open(name)


def test_a_refusal_of_the_system_is_not_taken_for_damage(workspace, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    workspace.save(dataset("lab"))
    for place in ("entries.read_manifest", "dataset_format.file_checksum"):
        with monkeypatch.context() as patched, pytest.raises(JloeError, match="could not be read: Too many open files"):
            patched.setattr(f"jloe_engine.store.{place}", refuse)
            workspace.open("lab")
    assert workspace.open("lab").name == "lab"


HARMS = {
    "a wrong key": lambda text: text.replace(b'"gene_count"', b'"gene_cuont"'),
    "no name": lambda text: text.replace(b'"name"', b'"nmae"'),
    "an unknown kind": lambda text: text.replace(b'"kind": "', b'"kind": "x'),
    "another tissue": lambda text: text.replace(b"Skin", b"Lung"),
    "cut short": lambda text: text[:100],
    "empty": lambda text: b"",
    "a list": lambda text: b"[]",
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("name", ["lab", IMPORTED])
def test_a_damaged_manifest_is_listed_harms_no_other_and_can_be_replaced(released, name, harm):
    released.save(dataset("lab").regrouped({"S0": "Skin"}))
    entry = released.library.entry(name)
    entry.path.write_bytes(HARMS[harm](entry.path.read_bytes()))
    (listed,) = (other for other in released.library.entries().values() if other.folder == entry.folder)
    with pytest.raises(JloeError, match="are damaged"):
        released.open(listed.name)
    assert released.open("Simulated counts").values.shape == (60, 1)
    released.library.delete(listed.name, listed.version)
    released.save(dataset(name, seed=1))
    assert released.open(name).scores.equals(dataset(name, seed=1).scores)
