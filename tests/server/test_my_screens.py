"""My screens and Rescued genes, where something is lacking."""

from dataclasses import replace

import numpy as np

from jloe_engine.kinds import BINARY
from jloe_engine.simulate.panels import PAIR
from tests.server.client import page_text


def test_a_failed_screen_gets_its_sentence_and_the_next_is_shown(client, workspace):
    pair = workspace.open(PAIR)
    name = workspace.keep(replace(pair, values=np.where([True, False, False, False], 1.0, pair.values), name="Flat"))
    text = page_text(client, "mine", dataset=name)
    assert "SIM_WT_2 has" in text
    assert "The reference genes don't separate in SIM_WT_1" in text
    assert "essential genes at" not in page_text(client, "mine", dataset=name, my_screen="SIM_WT_1")


def test_calls_are_offered_as_a_panel_and_get_no_estimate(client, workspace):
    pair = workspace.open(PAIR)
    name = workspace.keep(replace(pair, values=(pair.values >= 10) * 1.0, kind=BINARY, name="Calls"))
    assert "it can serve as a panel" in page_text(client, "mine", dataset=name)
    assert "estimated" not in page_text(client, "rescued", dataset=name, caller="threshold")


def test_jloes_lists_have_an_estimated_fdr_or_the_offer_of_one(client, workspace):
    assert "of the calls are false" in page_text(client, "rescued")
    assert "upper bounds" in page_text(client, "rescued", panel=" ")
    name = workspace.keep(replace(workspace.open(PAIR), simulated=False, name="As if real"))
    assert "Download both" in page_text(client, "rescued", dataset=name)
