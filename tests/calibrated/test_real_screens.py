"""The calibrated caller on real screens."""

import pytest

from jloe_engine import read_screens
from jloe_engine.files.lists import read_gene_list
from jloe_engine.genesets import Markers
from tests.calibrated.examples import fitted


@pytest.fixture(scope="module")
def markers(shared):
    return Markers(*(read_gene_list(shared / "mirror" / name) for name in ("CEGv2.txt", "NEGv1.txt")))


@pytest.fixture(scope="module")
def broad(pancancer):
    return pancancer.select(name for name in pancancer.names if name.startswith("ACH-") and name != "ACH-001554")


def test_hap1(shared, broad, markers):
    hap1 = read_screens(shared / "expected/hap1_no_resampling.bf")
    is_hit, is_called = fitted(hap1, broad, markers).passing(0.05)
    assert (is_hit.sum(), is_called.sum()) == (1629, 2086)
    assert not is_called[hap1.locate(["SOX10", "MDM2"])].any()


def test_uveal(uveal, broad, markers):
    called = uveal.frame(fitted(uveal, broad, markers).passing(0.05)[1])
    assert called.to_numpy()[uveal.values >= 20].all()
    assert called.loc["RASGRP3"].sum() == 7
    assert not called.loc["SOX10", "Mel285"]
    assert not called.loc["COPS7A"].any()
