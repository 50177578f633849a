"""From read counts to Bayes factors, against the originals' stored output."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from jloe_engine import JloeError
from jloe_engine.counts.pipeline import score_counts
from jloe_engine.counts.scoring import Design
from jloe_engine.counts.segmentation import best_arc, segment


@pytest.fixture
def hap1(shared, mirror, workspace):
    def score(**options):
        counts = shared / "data/counts/hap1_tkov3_counts.txt"
        return score_counts(counts, workspace.references(), controls=["HAP1_T0"], **options)

    return score


def bagel(shared, name):
    return pd.read_csv(shared / "expected" / name, sep="\t", index_col=0, keep_default_na=False)["BF"]


def test_without_resampling_every_gene_is_bagel2s(hap1, shared):
    scoring, theirs = hap1(resample=False), bagel(shared, "hap1_no_resampling.bf")
    ours, line = scoring.bayes_factors.iloc[:, 0], scoring.screens[0].line
    assert set(ours.index) == set(theirs.index)
    assert (ours - theirs).abs().max() <= 0.05
    assert_allclose([line.low, line.high, line.slope, line.intercept], [-2.27, 0.73, -2.449700, -2.292883], atol=1e-6)


def test_cross_validation_is_seeded_and_correlates_with_bagel2(hap1, shared):
    ours = hap1().bayes_factors.iloc[:, 0]
    assert ours.corr(bagel(shared, "hap1_cross_validated.bf")) >= 0.999
    assert ours.equals(hap1().bayes_factors.iloc[:, 0])


def test_the_copy_number_correction_is_crisprcleanrs(shared, mirror, workspace):
    counts, library = (
        shared / "data/counts" / name for name in ("ht29_brunello_counts.tsv", "brunello_library.tsv.gz")
    )
    control = pd.read_csv(counts, sep="\t", nrows=1).columns[2]
    guides = score_counts(counts, workspace.references(), controls=[control], library=library).screens[0].guides
    theirs = pd.read_csv(shared / "expected/ht29_brunello_crisprcleanr.tsv.gz", sep="\t", index_col=0)
    raw, corrected = theirs.columns[theirs.columns.str.contains("FC")][:2]
    assert len(guides) == len(theirs) == 75722
    assert (guides["corrected_logFC"] - guides["logFC"]).corr(theirs[corrected] - theirs[raw]) >= 0.95
    amplified = guides[(guides["chromosome"] == "8") & (guides["start"] > 110e6)]
    assert_allclose(amplified[["logFC", "corrected_logFC"]].mean(), [-0.66, -0.08], atol=0.02)
    assert guides.loc[guides["gene"] == "MYC", "corrected_logFC"].mean() < -4


def test_the_best_arc_is_found_exactly():
    for seed in range(20):
        values = np.random.default_rng(seed).normal(size=5 + 7 * seed)
        centred, n = values - values.mean(), len(values)
        arcs = [(i, j) for i in range(n) for j in range(i + 2, min(i + n - 2, n) + 1)]
        assert_allclose(best_arc(centred)[0], max(centred[i:j].sum() ** 2 * n / (j - i) / (n - j + i) for i, j in arcs))


def test_segmentation_finds_a_step_and_leaves_noise_alone():
    random = np.random.default_rng(0)
    noise = random.normal(0, 0.2, 600)
    assert segment(noise, random) == [0, 600]
    assert segment(noise - 2 * (np.arange(600) // 200 == 1), random) == [0, 200, 400, 600]


@pytest.fixture
def simulated(write, workspace):
    """Simulated counts of 300 genes, of which E0 to E99 drop out, and a way to score them."""
    random = np.random.default_rng(0)
    genes = np.repeat([f"{kind}{number}" for kind in "ENX" for number in range(100)], 4)
    start = random.integers(200, 900, len(genes))
    later = {name: (start * 2 ** random.normal(-2.0 * (np.arange(1200) < 400), 0.8)).astype(int) for name in "AB"}
    table = pd.DataFrame(
        {"gene": genes, "T0": start, **later}, index=pd.Index([f"g{n}" for n in range(1200)], name="sgRNA")
    )
    lists = {
        key: write("\n".join(f"{key[0].upper()}{n}" for n in range(100)), f"{key}.txt")
        for key in ("essentials", "non-essentials")
    }

    def score(counts, **options):
        path = write(counts.to_csv(sep="\t"), "counts.tsv")
        return score_counts(path, workspace.references(**lists), **({"controls": ["T0"]} | options))

    return table, score


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table.rename(index={"g5": "g4"}), "repeats the guide ids g4 .* Give every guide its own id"),
        (lambda table: table.iloc[360:], "Too few reference genes: the table has 10 essentials"),
        (
            lambda table: table.assign(A=table["T0"], B=table["T0"], T0=table["A"]),
            "don't separate.* Check that the controls",
        ),
        (lambda table: table.assign(B=0), "Every value of B is zero. Leave that sample out"),
        (lambda table: table.drop(columns="T0"), "no column T0. It has A, B"),
    ],
)
def test_bad_counts_stop_early_with_cause_and_remedy(simulated, spoil, cause):
    table, score = simulated
    with pytest.raises(JloeError, match=cause):
        score(spoil(table))


def test_a_library_that_matches_few_guides_is_refused(simulated, write):
    table, score = simulated
    with pytest.raises(JloeError, match="places only 1 of 1,200 guides"):
        score(table, library=write("sgRNA chromosome start / g1 1 100 / other 1 200", "library.tsv"))


def test_controls_pool_in_any_order_and_counts_may_have_decimals(simulated):
    table, score = simulated
    split = table.assign(T0=table["T0"] - 50, plasmid=50).astype({"A": float})
    for controls in (["T0", "plasmid"], ["plasmid", "T0"]):
        assert score(split, controls=controls).bayes_factors.equals(score(table).bayes_factors)


def test_ready_fold_changes_give_the_same_scores(simulated):
    table, score = simulated
    depth = (table.iloc[:, 1:] + 5) / (table.iloc[:, 1:] + 5).sum()
    changes = np.log2(depth[["A", "B"]].div(depth["T0"], axis=0)).round(3)
    assert score(table[["gene"]].join(changes), controls=[]).bayes_factors.equals(score(table).bayes_factors)


def test_each_filter_reports_what_it_removed(simulated, mirror):
    table, score = simulated
    renamed = table.replace({"gene": {"X0": "X1;X2", "X3": "MALAT1", "X4": "AARS"}})
    scoring = score(renamed, protein_coding=True, update_symbols=True)
    notes = " ".join(scoring.origin.notes)
    assert all(
        part in notes
        for part in ("Removed 4 guides known to target several", "protein-coding: MALAT1", "AARS to AARS1")
    )
    assert {"X1;X2", "MALAT1", "AARS", "AARS1"} & set(scoring.dataset.genes) == {"AARS1"}


def test_many_screens_on_all_cores_equal_each_alone(simulated):
    table, score = simulated
    many = score(table, screens=[Design(f"screen {n}", ["AB"[n % 2]], []) for n in range(16)]).bayes_factors
    assert many["screen 15"].tolist() == score(table[["gene", "T0", "B"]]).bayes_factors.iloc[:, 0].tolist()
