"""A new caller needs one file and one registration. This one is the architecture page's example."""

import re
import sys
import types
from pathlib import Path

import pandas as pd
import pytest

from jloe_engine.callers import CALLERS
from tests.commands import jloe
from tests.server.client import page_parts, page_text

ARCHITECTURE = Path(__file__).parents[2] / "docs/architecture.md"
PAIR = {"dataset": "Simulated knockout pair"}


@pytest.fixture(autouse=True)
def majority(monkeypatch):
    section = ARCHITECTURE.read_text(encoding="utf-8").partition("## Add a caller")[2]
    monkeypatch.setitem(sys.modules, "majority", module := types.ModuleType("majority"))
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], vars(module))
    monkeypatch.setitem(CALLERS, module.CALLER.name, module.CALLER)


@pytest.mark.parametrize(
    ("page", "options", "words"),
    [
        ("rescued", {}, "The majority rescued"),
        ("complexes", {}, "and the majority fills"),
        ("gene", {}, "in each screen, by the majority"),
        ("compare", {}, "the false negatives that the majority recovers"),
        ("pairs", PAIR, "the majority"),
        ("mine", {"my_caller": "majority"}, "the majority"),
        ("tissues", {}, "Run Majority on every tissue"),
        ("export", {}, "a hit in most screens"),
    ],
)
def test_it_appears_on_every_page(client, page, options, words):
    assert words in page_text(client, page, caller="majority", **options)
    parts = page_parts(client, page, caller="majority", **options)
    assert "'label': 'Majority'" in str(parts)
    assert [part for part in parts if "'className': 'problem'" in str(part)] == []


def test_it_runs_from_the_command_line(tmp_path):
    jloe("run", "Simulated second library", "--caller", "majority", "--out", tmp_path)
    rescues = pd.read_csv(tmp_path / "LARGE_INTESTINE/rescued.tsv", sep="\t")
    assert len(rescues) > 100
    assert rescues["votes"].min() == 13
