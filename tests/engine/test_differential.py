"""Two arms: the checks on real counts, and the rules on small simulated ones."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import differences as real
from jloe_engine import JloeError, Screens
from jloe_engine.counts.differential.api import differential
from tests.commands import jloe

ARMS = {"control": ["C1", "C2", "C3"], "treated": ["T1", "T2", "T3"], "start": "T0"}
SENSITISERS, RESISTANCE = [f"G{n}" for n in range(10)], [f"G{n}" for n in range(10, 15)]


def two_arms(genes=600, effects=None, longer=1.0, controls=0, seed=0):
    """Simulated counts, four guides a gene. The last fifth of the genes are essential."""
    random = np.random.default_rng(seed)
    names = np.repeat([f"G{n}" for n in range(genes)], 4).tolist() + ["NonTargeting"] * controls
    effects = dict.fromkeys(SENSITISERS, -2) | dict.fromkeys(RESISTANCE, 2) if effects is None else effects
    fitness = np.where(np.arange(genes) >= 0.8 * genes, -random.uniform(0.5, 2.5, genes), 0)
    dropout = np.r_[np.repeat(fitness, 4), np.zeros(controls)] * random.beta(6, 1, len(names))
    effect, start = np.array([effects.get(name, 0) for name in names]), random.lognormal(6, 0.6, len(names))
    levels = (
        {"T0": 0} | dict.fromkeys(ARMS["control"], dropout) | dict.fromkeys(ARMS["treated"], longer * dropout + effect)
    )
    reads = {
        name: random.poisson(start * 2 ** random.normal(level, 0.25, len(names))) for name, level in levels.items()
    }
    return pd.DataFrame({"sgRNA": [f"g{n}" for n in range(len(names))], "gene": names, **reads})


@pytest.fixture(scope="module")
def counts():
    return two_arms()


def test_olaparib_finds_repair_genes(shared):
    table = real.ours(real.olaparib(shared))
    among, sensitisers, first_hundred = real.repair_counts(table, real.repair_genes(shared))
    assert among >= 18 and among / sensitisers >= 0.7 and first_hundred > 26
    assert set(table.index[:2]) == {"RNASEH2A", "RNASEH2B"}


def test_the_yardstick_is_drugz(shared):
    original = pd.read_csv(shared / "expected/olaparib_drugz_mageck.tsv.gz", sep="\t", index_col="gene")
    table = real.drugz(real.olaparib(shared))
    assert table["z"].corr(original["drugz_z"]) > 0.999
    assert real.repair_counts(table, real.repair_genes(shared)) == (21, 28, 26)


def test_replicates_posing_as_arms_give_few_genes(shared):
    assert real.called(real.ours, real.five_pairs(shared)) <= 30


def test_effects_planted_in_real_counts_are_found(shared):
    found, others = real.recovered(real.ours, real.three_pairs(shared), range(11, 16))
    assert found >= 260 and others <= 0.1 * (found + others)


def test_a_real_arm_that_grew_for_longer_gives_no_essentials(shared):
    essentials = pd.read_csv(shared / "mirror/CEGv2.txt", sep="\t")["GENE"]
    trial = real.grown(real.replicates(shared, "HAP1"), 0.6, seed=1)
    assert real.drugz(trial).query("fdr <= 0.05").index.isin(essentials).sum() > 0  # the trap is there
    assert real.ours(trial).query("fdr <= 0.05").index.isin(essentials).sum() == 0


def test_a_focused_library_without_a_start(shared):
    result = differential(
        shared / "data/counts/trail_counts.tsv.gz", control=["dmso1", "dmso2"], treated=["TRAIL1", "TRAIL2"]
    )
    assert result.resistance[0] == "CASP8" and "BAX" in result.table.index[-4:]
    assert "Without a starting sample" in result.headline


def test_both_directions_with_their_sizes(counts):
    result = differential(counts, **ARMS)
    assert set(SENSITISERS) <= set(result.sensitisers) and set(RESISTANCE) <= set(result.resistance)
    assert result.table.loc[SENSITISERS, "effect"].mean() == pytest.approx(-2, abs=0.25)
    assert (result.table.loc[SENSITISERS, "guides_agreeing"] == 4).all()
    assert len(result.within_arms) == 6 and result.within_arms["genes_called"].max() <= 2


@pytest.mark.parametrize("sizes", [(1, 1), (1, 3), (3, 3)])
@pytest.mark.parametrize("start", ["T0", None])
def test_swapping_the_arms_flips_the_signs_and_nothing_else(counts, sizes, start):
    one, other = ARMS["control"][: sizes[0]], ARMS["treated"][: sizes[1]]
    there, back = (
        differential(counts, control=a, treated=b, start=start).table.sort_index()
        for a, b in ((one, other), (other, one))
    )
    np.testing.assert_allclose(there[["effect", "z"]], -back[["effect", "z"]], atol=1e-9)
    np.testing.assert_allclose(there[["p", "fdr", "guides_agreeing"]], back[["p", "fdr", "guides_agreeing"]])


def test_the_order_of_guides_and_replicates_changes_nothing(counts):
    shuffled = differential(
        counts.sample(frac=1, random_state=1), control=["C3", "C1", "C2"], treated=ARMS["treated"], start="T0"
    )
    pd.testing.assert_frame_equal(shuffled.table, differential(counts, **ARMS).table)


@pytest.mark.parametrize("replicates", [1, 3])
@pytest.mark.parametrize("longer", [0.5, 1.5, 2])
def test_an_arm_that_grew_for_longer_gives_no_essentials(longer, replicates):
    arms = {arm: ARMS[arm][:replicates] for arm in ("control", "treated")}
    result = differential(two_arms(3000, longer=longer), **arms, start="T0")
    faster = result.table[["control_dropout", "treated_dropout"]].min(axis=1)
    essentials = [gene for gene in faster.index[faster < -1] if int(gene[1:]) >= 2400]
    assert len(essentials) > 300 and not result.hits.index.isin(essentials).any()
    assert set(SENSITISERS) <= set(result.sensitisers)


def test_the_false_share_of_calls_is_about_the_stated_one():
    calls = [gene for seed in range(20) for gene in differential(two_arms(seed=seed), **ARMS).hits.index]
    assert np.mean([gene not in SENSITISERS + RESISTANCE for gene in calls]) < 0.075


def test_p_values_are_uniform_where_nothing_differs():
    p = differential(two_arms(3000, effects={}), **ARMS).table["p"]
    assert (p < 0.025).mean() == pytest.approx(0.05, abs=0.015)


def test_neither_one_guide_nor_one_replicate_makes_a_call(counts):
    changed = counts.copy()
    changed.loc[400, ARMS["treated"]] *= 50
    changed.loc[changed["gene"] == "G101", "T2"] *= 4
    changed.loc[changed["gene"] == "G102", ARMS["treated"]] = (1.59 * changed[ARMS["treated"]]).astype(int)
    table = differential(changed, **ARMS).table
    assert table.loc["G100", "direction"] == ""
    assert table.loc["G101", "z"] < 0.7 * table.loc["G102", "z"]  # the same mean effect


def test_missing_counts_are_left_out_and_never_zero(counts):
    gaps = counts.astype(dict.fromkeys(counts.columns[2:], float))
    gaps.loc[gaps["gene"] == "G100", ["T1", "T2", "T0"]] = np.nan
    gaps.loc[gaps["gene"] == "G101", ARMS["treated"]] = np.nan
    result = differential(gaps, **ARMS)
    assert abs(result.table.loc["G100", "z"]) < 3 and "G101" not in result.table.index
    assert "24 missing counts" in " ".join(result.notes) and "1 gene untested" in " ".join(result.notes)


def test_control_guides_can_say_what_no_change_is():
    counts = two_arms(100, effects={f"G{n}": -1.5 for n in range(60)}, controls=200)
    result = differential(counts, **ARMS, normalise="controls")
    assert {f"G{n}" for n in range(60)} <= set(result.sensitisers) and len(result.hits) <= 64
    assert "NonTargeting" not in result.table.index


def test_arms_that_were_transduced_apart_are_each_taken_from_their_own_start(counts):
    apart = counts.assign(KO0=counts["T0"] + 1)
    apart.loc[apart["gene"] == "G100", ["KO0", *ARMS["treated"]]] //= 4
    assert "G100" in differential(apart, **ARMS).sensitisers
    assert set(differential(apart, **ARMS, treated_start="KO0").sensitisers) & {"G0", "G100"} == {"G0"}


def test_a_small_library_with_hits_in_both_directions_and_no_replicates():
    result = differential(two_arms(100), control="C1", treated="T1", start="T0")
    assert set(SENSITISERS) <= set(result.sensitisers) and set(RESISTANCE) <= set(result.resistance)


@pytest.mark.parametrize("replicates", [1, 3])
def test_after_a_strong_selection_only_survivors_are_found(replicates):
    counts, random = two_arms(3000, effects={}), np.random.default_rng(0)
    for name in ARMS["treated"]:
        lucky = (random.random(len(counts)) < 0.1) * random.exponential(0.3, len(counts))
        counts[name] = random.poisson(counts[name] * np.where(counts["gene"].isin(RESISTANCE), 100, lucky))
    result = differential(counts, **{arm: ARMS[arm][:replicates] for arm in ("control", "treated")}, start="T0")
    assert set(result.resistance[:5]) == set(RESISTANCE) and len(result.hits) <= 6
    assert "Most guides have no reads left in treated" in result.headline


def test_a_panel_marks_common_essentials(counts):
    calls = pd.DataFrame(0, index=["G0", "G1"], columns=list("ABCDEFGHIJ"))
    calls.loc["G0"], calls.loc["G1", "A"] = 1, 1
    table = differential(counts, **ARMS, panel=Screens.from_frame(calls, kind="binary")).table
    assert table.loc[["G0", "G1", "G2"], "common_essential"].tolist() == ["yes", "no", ""]


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"treated": ["T1", "c1"]}, "can't be in both arms: C1"),
        ({"treated": []}, "The treated arm is empty"),
        ({"start": "C2"}, "both the starting sample and in the control arm: C2"),
        ({"control": "C9"}, "no column C9"),
        ({"control": "dead"}, "less than one read a guide in dead"),
        ({"control": "copy"}, "copy and T1 hold the same counts"),
        ({"normalise": "controls"}, "0 control guides"),
        ({"normalise": "total"}, "not 'total'"),
        ({"max_fdr": 5}, "FDR"),
        ({"treatment": "T1"}, "Did you mean 'treated'"),
    ],
)
def test_what_cannot_be_compared_gets_a_sentence(counts, change, sentence):
    with pytest.raises(JloeError, match=sentence):
        differential(counts.assign(dead=0, copy=counts["T1"]), **ARMS | change)


def test_too_few_genes_get_a_sentence(counts):
    with pytest.raises(JloeError, match="two or more guides of 10 genes"):
        differential(counts.head(40), **ARMS)


def test_the_command_writes_what_python_gives(counts, write, tmp_path):
    file, out = write(counts.to_csv(index=False), "counts.csv"), tmp_path / "new/diff.tsv"
    arms = ["--control", "C1", "--treated", "T1", "--start", "T0"]
    assert "one replicate an arm" in jloe("diff", file, *arms, "--out", out)
    written, table = pd.read_csv(out, sep="\t"), differential(file, control="C1", treated="T1", start="T0").table
    assert list(written.columns[:5]) == ["gene", "effect", "z", "p", "fdr"] and list(written["gene"]) == list(
        table.index
    )
    np.testing.assert_allclose(written["fdr"], table["fdr"], rtol=1e-6)
    assert "would overwrite" in jloe("diff", file, *arms, "--out", file, fails=True)
