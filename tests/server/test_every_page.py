"""Every page on awkward data and mangled addresses: a result or a sentence, never a crash."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.navigation import rules
from dashboard.pages import PAGES
from jloe_engine import Screens, simulate_panel
from jloe_engine.settings import SPECS
from tests.server.client import page_parts, page_text, text_of


def _awkward():
    real = replace(simulate_panel({"SKIN": 17, "LUNG": 16, "UVEA": 2}), simulated=False, truth=None)
    scores, plain = real.scores, Screens.from_frame
    gaps = scores.mask(np.random.default_rng(0).random(scores.shape) < 0.3)
    gaps.iloc[:, 0] = np.nan
    tissues = dict(zip(real.names, real.tissues, strict=True))
    return {
        "ordinary": real,
        "one screen": plain(scores.iloc[:, :1]),
        "two screens": plain(scores.iloc[:, :2]),
        "one gene": plain(scores.loc[["PSMA1"]], tissues=tissues),
        "no hits": plain(scores.clip(upper=-3), kind="bf", tissues=tissues),
        "all hits": plain(scores.abs() + 10, kind="bf", tissues=tissues),
        "gaps": replace(real, values=gaps.to_numpy().copy()),
        "no symbols": plain(scores.reset_index(drop=True), tissues=tissues),
        "binary": plain(scores >= 10, kind="binary", tissues=tissues),
        "dependency": plain(1 / (1 + 2 ** (3 - scores)), kind="dependency", tissues=tissues),
        "other": plain(scores / 4, kind="other"),
    }


@pytest.fixture(scope="module")
def awkward():
    return _awkward()


NAMES = [
    "ordinary",
    "one screen",
    "two screens",
    "one gene",
    "no hits",
    "all hits",
    "gaps",
    "no symbols",
    "binary",
    "dependency",
    "other",
]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_awkward_datasets(client, workspace, awkward, mirror, name):
    screens = replace(awkward[name], name=name)
    workspace.save(screens)
    workspace.save(replace(awkward["ordinary"], name="partner"))
    arms = {"wild_type": f'["{screens.names[0]}"]', "knockout": f'["{screens.names[-1]}"]'}
    partners = {"reference": "partner", "reference_tissue": "LUNG", "other": "partner", "other_tissue": "SKIN"}
    partners |= {
        "beside": "partner",
        "beside_tissue": "SKIN",
        "pair_reference": "partner",
        "pair_reference_tissue": "LUNG",
    }
    extremes = {"panel_size": "1", "threshold": "0", "rule": "notebook", "other": name}
    for more in ({}, partners | arms, extremes, {"caller": "calibrated", "panel": "partner"} | partners | arms):
        for page in PAGES:
            parts = page_parts(client, page.name, dataset=name, **more)
            assert page.question in text_of(parts)
            if more == partners | arms:
                _assert_downloads_follow(client, page, parts)


def _assert_downloads_follow(client, page, parts):
    """What a page shows can be downloaded, and nothing else."""
    shown = {part["card"] for part in parts if "figure" in part or "table" in part}
    for card in (card for card in page.cards if card.kind != "words"):
        for kind in ("json", "csv") if card.kind == "figure" else ("csv",):
            path = f"/download/{page.name}/{card.name}.{kind}"
            with client.get(path, query_string=parts[0]["address"]["options"]) as response:
                assert response.status_code == (200 if card.name in shown else 422), path


@pytest.mark.parametrize(
    ("name", "page", "cause"),
    [
        ("one screen", "fit", "needs at least 3 screens"),
        ("one screen", "rescued", "each screen is alone"),
        ("two screens", "saturation", "A draw of 8 screens can't be made from 2"),
        ("two screens", "tissues", "need two tissues of 16 or more screens"),
        ("no hits", "fit", "There are no hits at this threshold"),
        ("no hits", "saturation", "This needs gene expression"),
        ("all hits", "fit", "Every gene is a hit"),
        ("dependency", "rescued", "dependency probabilities don't hold that"),
        ("other", "fit", "no usual threshold"),
        ("ordinary", "quality", "Screen quality needs: Reference essentials"),
    ],
)
def test_pages_say_what_cannot_be_computed_and_why(client, workspace, awkward, name, page, cause):
    workspace.save(replace(awkward[name], name=name))
    assert cause in page_text(client, page, dataset=name)


@pytest.mark.parametrize(
    ("page", "options", "cause"),
    [
        ("nowhere", {}, "There is no page at this address"),
        ("fit", {"dataset": "gone"}, "no dataset called 'gone'"),
        ("fit", {"tissue": "MOON"}, "no tissue called 'MOON'"),
        ("fit", {"threshold": "1e999"}, "BF threshold must be a number"),
        ("fit", {"panel_size": "2.5"}, "Screens in a draw must be a whole number"),
        ("rescued", {"rule": "mine"}, "Rule must be one of"),
        ("rescued", {"screen": "gone"}, "no screen called gone"),
        ("rescued", {"cap": "-9"}, "can't be under the base prior"),
        ("mine", {"mine": '["SIM01_LAR'}, "cut short or mangled"),
        ("gene", {"gene": "PSMD44"}, "Did you mean PSMD4"),
        ("import", {"scores": "../../x"}, "an upload that doesn't exist"),
        ("import", {"scores": "0" * 32}, "The uploaded files are gone"),
    ],
)
def test_a_stale_or_mangled_address_gives_a_sentence(client, page, options, cause):
    assert cause in page_text(client, page, **options)


DEPENDENTS = rules()["dependents"]
OPTIONS = sorted(
    {*SPECS, *DEPENDENTS, *(name for names in DEPENDENTS.values() for name in names)} - {"dataset"}
    | {"gene", "genes", "listed", "enrich", "show", "class", "lines", "panel", "part", "complex", "width", "height"}
)
VALUES = st.sampled_from(
    ["0", "1", "-1", "0.5", "30", "1e9", "nan", " ", "[]", "[1]", "{}", '{"a":1}', '["petal","x"]', "all", "pasted"]
)


@settings(max_examples=150)
@given(st.sampled_from(PAGES), st.dictionaries(st.sampled_from(OPTIONS), VALUES | st.text(max_size=8), max_size=4))
def test_no_address_crashes_a_page(client, page, options):
    assert page.question in page_text(client, page.name, **options)


@pytest.mark.parametrize(
    ("card", "place"), [("fit/rmse", "Simulated panel, SKIN"), ("tissues/daisy", "Simulated panel")]
)
def test_a_downloaded_figure_names_the_tissue_only_if_it_is_of_that_tissue(client, card, place):
    figure = client.get(f"/download/{card}.json", query_string={"tissue": "SKIN"}).json
    assert figure["layout"]["meta"]["title"].endswith(f"({place})")
