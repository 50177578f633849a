"""A group against a panel."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from jloe_engine import JloeError, Screens
from jloe_engine.studies.selective import selective

UVEAL_GENES = {"MITF", "RASGRP3", "SOX10", "RIC8A", "CDS2", "GNA11", "GNAQ"}


@pytest.fixture(scope="module")
def lines():
    """Simulated: 10 skin lines that need G0, and 30 others. A twentieth of the scores is missing."""
    random = np.random.default_rng(0)
    scores = np.where(random.random((200, 40)) < random.random((200, 1)) ** 3, 30.0, -10) + random.normal(
        size=(200, 40)
    )
    scores[random.random(scores.shape) < 0.05] = np.nan
    scores[0] = np.where(np.arange(40) < 10, 25, -5)
    frame = pd.DataFrame(scores, [f"G{n}" for n in range(200)], [f"LINE{n}" for n in range(40)])
    return Screens.from_frame(frame, tissues={name: "skin" if n < 10 else "lung" for n, name in enumerate(frame)})


def test_uveal_lines_need_what_the_literature_expects(uveal, pancancer):
    result = selective(uveal, pancancer)
    assert set(result.table.index[:20]) >= UVEAL_GENES
    assert result.copies == ["Mel202"]
    assert "guide library" in result.headline and "score_difference" not in result.table


def test_it_is_fishers_test_with_benjamini_hochberg(lines):
    table = selective(lines, group="Skin").table
    hits, measured = lines.scores >= 10, lines.scores.notna()
    for gene in table.index[::5]:
        sides = [
            (hits.loc[gene].iloc[part].sum(), measured.loc[gene].iloc[part].sum())
            for part in (slice(10), slice(10, 40))
        ]
        expected = stats.fisher_exact([[yes, of - yes] for yes, of in sides], alternative="greater").pvalue
        assert table.loc[gene, "p"] == pytest.approx(expected)
    np.testing.assert_allclose(table["fdr"], stats.false_discovery_control(table["p"]))
    assert table.iloc[0][["group_frequency", "panel_frequency", "score_difference"]].tolist() == [1, 0, 30]
    assert table["p"].is_monotonic_increasing


def test_a_tissue_a_column_picked_screens_and_a_subset_are_one_group(lines):
    skin = list(lines.names[:10])
    expected = selective(lines, group="skin").table
    for result in (
        selective(lines.annotated("BRAF", dict.fromkeys(skin, "mutant")), group="mutant", by="braf"),
        selective(lines, group=skin),
        selective(lines.tissue("skin"), lines),
    ):
        pd.testing.assert_frame_equal(result.table, expected)
        assert result.genes == ["G0"] and not result.cautions


def test_the_panel_does_without_the_groups_lines(lines):
    group = Screens.from_frame(lines.scores.iloc[:, :10].rename(columns=lambda name: name.replace("LINE", "line-")) + 1)
    result = selective(group, lines)
    assert result.copies == list(lines.names[:10]) and result.table.loc["G0", "panel_screens"] == 30


def test_only_the_groups_own_lines_can_say_that_a_gene_is_not_expressed(lines):
    def result(levels):
        expression = pd.DataFrame(5.0, lines.genes, list(levels))
        expression.loc["G0"] = list(levels.values())
        return selective(Screens.from_frame(lines.scores, expression=expression), group=list(lines.names[:10]))

    others = dict.fromkeys(lines.names[10:], 0.0)
    assert "does not express them: G0" in result(others | {"LINE0": 0.0}).headline
    assert not result(others | {"LINE0": 6.0}).cautions and not result(others).cautions


def test_a_group_too_small_for_the_fdr_says_so(lines):
    assert "too few screens" in selective(lines, group=["LINE0"]).headline
    assert "No gene is a hit more often" in selective(lines, group=list(lines.names[20:30])).headline


def test_a_group_needs_something_to_stand_against(lines):
    with pytest.raises(JloeError, match="nothing to compare"):
        selective(lines)
    with pytest.raises(JloeError, match="no lines but the group's own"):
        selective(lines, Screens.from_frame(lines.scores + 1))
