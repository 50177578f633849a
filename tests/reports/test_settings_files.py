"""A settings file gives the same numbers again, or names what changed.

The files in format_1 were written by version 0.1.0, from the simulated `mine` and `public` below: summary.json and
rescued.tsv by `jloe run mine.tsv --against public.tsv --threshold 8`, and the others by its dashboard.
"""

from dataclasses import replace
from pathlib import Path

import orjson
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from jloe_engine import JloeError, read_screens
from jloe_engine.files.expression import add_expression
from jloe_engine.reports.record import read_record
from tests.commands import jloe
from tests.examples import simulated_scores

RELEASED = Path(__file__).parent / "format_1"
WHOLE_RUN = ("--wild-type", "myS0,myS1", "--knockout", "myS3", "--set", "min_screens=2", "--tissue", "all")


@pytest.fixture
def files(write):
    scores = {"mine": simulated_scores(screens=4, seed=5).add_prefix("my"), "public": simulated_scores(screens=20)}
    return [write(table.to_csv(sep="\t"), f"{name}.tsv") for name, table in scores.items()]


@pytest.fixture
def kept(workspace, files):
    return [workspace.keep(read_screens(file)) for file in files]


def assert_as_released(path, released):
    old = pd.read_csv(RELEASED / released, sep=None, engine="python").drop(columns="probability", errors="ignore")
    assert len(old) > 3
    assert_frame_equal(pd.read_csv(path, sep="\t")[old.columns], old)


def test_a_released_summary_gives_the_released_rescues(files, tmp_path):
    jloe("run", files[0], "--against", files[1], "--settings", RELEASED / "summary.json", "--out", tmp_path / "out")
    assert_as_released(tmp_path / "out/all/rescued.tsv", "rescued.tsv")


def test_released_settings_of_the_dashboard_give_its_tables(kept, tmp_path):
    jloe("run", "--settings", RELEASED / "settings.json", "--out", tmp_path / "out")
    assert_as_released(tmp_path / "out/all/against/rescued.tsv", "my_rescues.csv")
    candidates = pd.read_csv(RELEASED / "pair.csv").query("`class` == 'knockout-specific candidate'")
    assert pd.read_csv(tmp_path / "out/pair_genes.tsv", sep="\t")["gene"].tolist() == candidates["gene"].tolist()
    assert (tmp_path / "out/all/concordance.tsv").exists()


def test_released_settings_of_the_simulated_pair_still_find_it(workspace):
    options = read_record(RELEASED / "simulated_pair.json").options(workspace, workspace.references())
    assert (options["dataset"], options["reference"]) == ("Simulated knockout pair", "Simulated panel")


def test_a_summary_repeats_compare_the_pair_and_tissues(files, write, tmp_path):
    samples = write("screen,tissue\nmyS0,a\nmyS1,a\nmyS2,b\nmyS3,b\n", "samples.csv")
    partners = ("--compare", files[1], "--pair-reference", files[1])
    jloe("run", files[0], "--samples", samples, *partners, *WHOLE_RUN, "--out", tmp_path / "a")
    jloe("run", files[0], *partners, "--settings", tmp_path / "a/summary.json", "--out", tmp_path / "b")
    first, second = (
        {f.relative_to(out): f.read_bytes() for f in out.rglob("*.t*")} for out in map(tmp_path.joinpath, "ab")
    )
    assert {"concordance.tsv", "pair_genes.tsv", "common_essentials.txt"} <= {file.name for file in first}
    assert first == second


@pytest.mark.parametrize("change", ["scores", "groups", "conditions", "expression", "sample table"])
def test_what_changed_in_any_input_is_named(workspace, kept, write, tmp_path, change):
    jloe("run", "mine", "--compare", "public", "--out", tmp_path / "a")
    edit = {
        "scores": lambda screens: replace(screens, values=screens.values + 1),
        "groups": lambda screens: screens.regrouped({"S0": "skin"}),
        "conditions": lambda screens: screens.annotated("condition", {"S0": "treated"}),
        "expression": lambda screens: add_expression(screens, write("gene S7 / G0 0.2 / G1 6", "levels.tsv")),
        "sample table": lambda screens: screens.annotated("line", {"S0": "HT29"}),
    }[change]
    workspace.change("public", None, edit, "Changed")
    said = jloe("run", "--settings", tmp_path / "a/summary.json", "--out", tmp_path / "b", fails=True)
    assert f"'public' is not as it was when these settings were made: there is a change in its {change}" in said


def test_a_repeat_keeps_the_recorded_sample_table_and_names_another(files, workspace, write, tmp_path):
    first, other = (write(f"screen,tissue,site\nmyS0,{name},x\n", f"{name}.csv") for name in ("skin", "lung"))
    jloe("run", files[0], "--samples", first, "--out", tmp_path / "a")
    again = ("--settings", tmp_path / "a/summary.json", "--out", tmp_path / "b")
    for same in ([], ["--samples", first]):
        assert "skin: 1 screen" in jloe("run", files[0], *same, *again)
    regrouped = workspace.keep(read_screens(files[0]).regrouped({"myS1": "eye"}))
    for changed in ([files[0], "--samples", other], [files[0], "--samples", first, "--group-by", "site"], [regrouped]):
        assert "a change in its groups" in jloe("run", *changed, *again, fails=True)
    assert "--expression, --kind can't" in jloe("run", "--kind", "other", "--expression", other, *again, fails=True)


def test_a_repeat_names_the_reference_files_that_are_absent(files, write, tmp_path):
    lists = [write("\n".join(f"G{n}" for n in range(at, at + 50)), f"{at}.txt") for at in (0, 200)]
    jloe("run", files[0], "--essentials", lists[0], "--non-essentials", lists[1], "--out", tmp_path / "a")
    said = jloe("run", files[0], "--settings", tmp_path / "a/summary.json", "--out", tmp_path / "b", fails=True)
    assert "not here: essentials, non-essentials" in said


def _places(value, path=()):
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _places(inner, (*path, key))


_VALID = orjson.loads((RELEASED / "settings.json").read_bytes())
_ANY = st.sampled_from([None, True, -1, 2, 0.5, "", "x", [], [1], {}, {"a": []}])


@settings(max_examples=150)
@given(st.sampled_from(list(_places(_VALID))[1:]), _ANY)
def test_a_mangled_settings_file_gives_a_run_or_a_sentence(workspace, kept, tmp_path, place, value):
    content = holder = orjson.loads(orjson.dumps(_VALID))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    (path := tmp_path / "settings.json").write_bytes(orjson.dumps(content))
    try:
        assert read_record(path).options(workspace, workspace.references())["dataset"] == "mine"
    except JloeError as error:
        assert str(error).endswith((".", "?"))
