"""From read counts to Bayes factors, against the originals' stored output."""

import numpy as np
import orjson
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from jloe_engine import JloeError
from jloe_engine.counts.api import ScoringWarning, count_quality, score_counts
from jloe_engine.counts.design import arms
from jloe_engine.counts.evidence import guide_table, rests_on_one_guide
from jloe_engine.counts.quality import gini
from jloe_engine.counts.record import how_scored
from jloe_engine.guides import Guides
from jloe_engine.screens import Origin
from tests.commands import jloe


@pytest.fixture(scope="module")
def hap1(shared):
    return pd.read_csv(shared / "data/counts/hap1_tkov3_counts.txt", sep="\t", index_col=0)


def bagel(path):
    return pd.read_csv(path, sep="\t", index_col=0, keep_default_na=False)["BF"]


def hits(screens):
    return int((screens.values >= 10).sum())


def test_without_resampling_every_gene_is_bagel2s(shared, mirror, tmp_path):
    counts, out = shared / "data/counts/hap1_tkov3_counts.txt", tmp_path / "hap1.bf"
    jloe("bf", counts, "--control", "HAP1_T0", "--min-reads", 0, "--no-resampling", "--out", out)
    ours, theirs = bagel(out), bagel(shared / "expected/hap1_no_resampling.bf")
    assert set(ours.index) == set(theirs.index)
    assert (ours - theirs).abs().max() <= 0.05


def test_the_line_is_bagel2s(hap1, mirror):
    line = score_counts(hap1, "HAP1_T0", min_reads=0, resample=False).diagnostics["counts"]["densities"]
    assert_allclose(np.polyfit(line.index, line["fitted_line"], 1), [-2.449700, -2.292883], atol=1e-6)
    assert line["log2_ratio"].dropna().index[[0, -1]].tolist() == [-2.27, 0.73]


def test_cross_validation_is_seeded_and_correlates_with_bagel2(hap1, shared, mirror):
    ours, again = (score_counts(hap1, "HAP1_T0", min_reads=0).scores["counts"] for _ in range(2))
    assert ours.corr(bagel(shared / "expected/hap1_cross_validated.bf")) >= 0.999
    assert ours.equals(again)


def test_the_copy_number_correction_is_crisprcleanrs(shared, mirror):
    counts, library = (
        shared / "data/counts" / name for name in ("ht29_brunello_counts.tsv", "brunello_library.tsv.gz")
    )
    screens = score_counts(counts, "Brunello_plasmid", library=library, min_reads=0)
    guides = guide_table(screens.guides, screens.names[0]).dropna(subset="logFC")
    theirs = pd.read_csv(shared / "expected/ht29_brunello_crisprcleanr.tsv.gz", sep="\t", index_col=0)
    raw, corrected = theirs.columns[theirs.columns.str.contains("FC")][:2]
    assert len(guides) == len(theirs) == 75722
    assert (guides["corrected_logFC"] - guides["logFC"]).corr(theirs[corrected] - theirs[raw]) >= 0.95
    placed = guides.join(pd.read_csv(library, sep="\t", index_col=0, dtype={"chromosome": str}).drop(columns="gene"))
    amplified = placed[(placed["chromosome"] == "8") & (placed["start"] > 110e6)]
    assert_allclose(amplified[["logFC", "corrected_logFC"]].mean(), [-0.66, -0.08], atol=0.02)
    assert guides.loc[guides["gene"] == "MYC", "corrected_logFC"].mean() < -4
    assert "CRISPRcleanR method (Iorio et al., 2018)" in how_scored(screens.origin)
    stored = stored_again(screens.guides)
    assert stored.fold_changes(screens.names[0]).equals(screens.guides.fold_changes(screens.names[0]))


def test_a_blank_control_count_is_not_zero_reads(hap1, mirror):
    blanked = hap1.copy()
    blanked.loc[hap1.index[hap1["GENE"] == "RPL3"][0], "HAP1_T0"] = np.nan
    without = score_counts(hap1[blanked["HAP1_T0"].notna()], "HAP1_T0")
    screens = score_counts(blanked, "HAP1_T0")
    assert screens.scores.loc["RPL3", "counts"] > 20
    assert_allclose(screens.values, without.values, atol=0.02)
    assert "Left out 1 missing count, in HAP1_T0." in screens.origin.notes


def test_a_resampled_starting_sample_is_named_and_left_out(hap1, mirror):
    swapped = hap1.assign(HAP1_T18C=np.random.default_rng(0).poisson(hap1["HAP1_T0"] / 2))
    with pytest.warns(ScoringWarning, match="HAP1_T18C looks like the starting sample.* It is left out"):
        screens = score_counts(swapped, "HAP1_T0")
    assert screens.scores.equals(score_counts(hap1.drop(columns="HAP1_T18C"), "HAP1_T0").scores)
    assert "were left out (HAP1_T18C)" in screens.origin.scoring
    with pytest.warns(ScoringWarning, match="HAP1_T18C looks like the starting sample"):
        assert hits(score_counts(swapped, "HAP1_T0", keep_doubtful=True)) < 0.85 * hits(screens)


def test_a_bottlenecked_replicate_is_named_and_left_out(hap1, mirror):
    part = hap1.iloc[:20000]
    cells = np.random.default_rng(0).poisson(part["HAP1_T18C"] / 150)
    quality = count_quality(part.assign(HAP1_T18C=150 * cells), "HAP1_T0")
    assert quality.doubtful["role"].to_dict() == {"HAP1_T18C": "left out"}
    assert "has lost many guides" in quality.cautions[0]


def test_a_late_sample_among_the_controls_is_left_out(table, score):
    with pytest.warns(ScoringWarning, match="B looks like a late sample.* It is left out"):
        assert score(table, "T0,B").scores.equals(score(table.drop(columns="B")).scores)


def test_a_sample_of_another_line_is_named_and_arms_of_one_infection_are_not(shared, mirror):
    lines = {"921": ["921.1", "921.2", "Mel202.3"], "Mel202": ["Mel202.1", "Mel202.2"], "OMM1": ["OMM1.1", "OMM1.2"]}
    uveal = pd.read_csv(shared / "data/counts/uveal_corrected_counts.tsv.gz", sep="\t", nrows=20000)
    assert count_quality(uveal, "plasmid", screens=lines).cautions == [
        "Mel202.3 looks like a sample of Mel202, and not like its own replicates. It is left out."
    ]
    lines = {"a": "MP38.1,MP38.2,Mel285.3", "b": "Mel285.1,Mel285.2"}
    assert count_quality(uveal, "plasmid", screens=lines).doubtful["role"].to_dict() == {"Mel285.3": "left out"}
    paired = {arm: [f"HELA_T15{replicate}_{arm}" for replicate in "ABC"] for arm in ("CTRL", "OLA")}
    hela = pd.read_csv(shared / "data/counts/hela_olaparib_counts.tsv.gz", sep="\t", nrows=20000)
    assert count_quality(hela, "HELA_T0", screens=paired).cautions == []
    two = {arm: replicates[:2] for arm, replicates in paired.items()}
    assert count_quality(hela, "HELA_T0", screens=two).doubtful["role"].tolist() == ["replicate"] * 4
    assert count_quality(hela, "HELA_T0", screens=two, conditions={"OLA": "olaparib"}).cautions == []


@pytest.mark.parametrize("references", [30, 50])
def test_a_focused_library_keeps_its_hits(hap1, mirror, workspace, references):
    whole = score_counts(hap1, "HAP1_T0").scores["counts"]
    markers = workspace.references().species_markers(False, False, "")
    classes = [whole.index.intersection(genes) for genes in (markers.essentials, markers.non_essentials)]
    others = whole.drop([*classes[0], *classes[1]]).dropna()
    random = np.random.default_rng(references)
    for essential in (60, 180, 300, 420, 540):
        numbers = (references, references, essential - references, max(600 - essential - references, 0))
        pools = (*classes, others.index[others >= 10], others.index[others < 10])
        genes = np.concatenate([random.choice(pool, n, replace=False) for pool, n in zip(pools, numbers, strict=True)])
        focused = score_counts(hap1[hap1["GENE"].isin(genes)], "HAP1_T0")
        assert hits(focused) == pytest.approx((whole[genes] >= 10).sum(), rel=0.1)
        assert "logistic regression" in focused.origin.scoring


def stored_again(guides):
    arrays, described = guides.packed()
    return Guides.unpacked(arrays, orjson.loads(orjson.dumps(described)))


@pytest.fixture
def table():
    """Simulated counts of 300 genes, of which E0 to E99 drop out."""
    random = np.random.default_rng(0)
    genes = np.repeat([f"{kind}{number}" for kind in "ENX" for number in range(100)], 4)
    start = random.integers(200, 900, len(genes))
    later = {name: (start * 2 ** random.normal(-2.0 * (np.arange(1200) < 400), 0.8)).astype(int) for name in "AB"}
    ids = pd.Index([f"g{n}" for n in range(1200)], name="sgRNA")
    return pd.DataFrame({"gene": genes, "T0": start, **later}, index=ids)


@pytest.fixture
def score(write):
    lists = {
        key: write("\n".join(f"{key[0].upper()}{n}" for n in range(100)), f"{key}.txt")
        for key in ("essentials", "non_essentials")
    }
    return lambda counts, control="T0", **options: score_counts(counts, control, **lists, **options)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table.rename(index={"g5": "g4"}), "repeats the guide ids g4 .* or drop them"),
        (lambda table: table.iloc[360:], "Too few reference genes: the table has 10 essentials"),
        (lambda table: table.assign(A=table["T0"], B=table["T0"], T0=table["A"]), "don't separate.* Check that the"),
        (lambda table: table.assign(T0=0), "Every one of its controls is left out.\nT0 is empty"),
        (lambda table: table.drop(columns="T0"), "no column T0. It has A, B"),
        (lambda table: table.drop(columns="gene"), "names no genes"),
        (lambda table: table.assign(A=["12"] * 1199 + ["many"]), "a count that is not a number"),
        (lambda table: table.iloc[:0], "no rows"),
    ],
)
def test_bad_counts_stop_early_with_cause_and_remedy(table, score, spoil, cause):
    with pytest.raises(JloeError, match=cause):
        score(spoil(table))


def test_a_mistyped_keyword_gets_a_suggestion(table):
    with pytest.raises(JloeError, match="Did you mean 'min_reads'"):
        score_counts(table, "T0", min_read=3)


def test_a_file_and_a_frame_give_the_same_scores(table, score, write):
    for counts in (table.reset_index(), table.reset_index().sample(frac=1), write(table.to_csv(), "counts.csv")):
        assert_allclose(score(counts).values, score(table).values, atol=2e-3)


def test_a_library_that_matches_few_guides_is_refused(table, score, write):
    with pytest.raises(JloeError, match=r"only 1 of the table's 1,200 guides.* lacks g0, g2, .* look like other"):
        score(table, library=write("sgRNA chromosome start / g1 1 100 / other 1 200", "library.tsv"))


def test_controls_pool_in_any_order_and_counts_may_have_decimals(table, score):
    split = table.assign(T0=table["T0"] - 50, plasmid=50).astype({"A": float})
    for controls in (["T0", "plasmid"], "plasmid,t0"):
        assert score(split, controls).scores.equals(score(table).scores)


def test_missing_counts_move_no_other_fold_change(table, score):
    def changes(counts, control="T0"):
        return score(counts, control).guides.fold_changes("counts")

    every_other = np.arange(1200) % 2 == 0
    gapped = changes(table.assign(A=table["A"].where(every_other)))
    assert gapped["A"].isna().tolist() == (~every_other).tolist()
    assert_allclose(gapped[every_other], changes(table)[every_other], atol=0.05)
    two = table.assign(plasmid=3 * table["T0"])
    gapped = changes(two.assign(plasmid=two["plasmid"].where(every_other)), ["T0", "plasmid"])
    assert_allclose(gapped, changes(two, ["T0", "plasmid"]), atol=0.05)


def test_the_fewest_reads_follow_a_shallow_control(table, score):
    shallow = table.assign(T0=[9, 10, *[100] * 1198])
    assert score(shallow).guides.fold_changes("counts")["A"].isna().tolist()[:3] == [True, False, False]
    assert "under 10 control reads" in score(shallow).origin.scoring
    assert score(shallow, min_reads=0).guides.fold_changes("counts").notna().all(axis=None)


def test_ready_fold_changes_give_the_same_scores(table, score):
    depth = (table.iloc[:, 1:] + 5) / (table.iloc[:, 1:] + 5).sum()
    changes = np.log2(depth[["A", "B"]].div(depth["T0"], axis=0)).round(3)
    assert score(table[["gene"]].join(changes), ()).scores.equals(score(table).scores)


def test_each_filter_reports_what_it_removed(table, score, mirror):
    renamed = table.replace({"gene": {"X0": "X1;X2", "X3": "MALAT1", "X4": "AARS"}})
    screens = score(renamed, protein_coding=True, update_symbols=True)
    for part in ("Removed 4 guides known to target several", "protein-coding: MALAT1", "AARS to AARS1"):
        assert part in " ".join(screens.origin.notes)
    assert screens.origin.scoring.startswith("4 guides known to target several genes were removed; 4 guides of 1 gene")
    assert {"X1;X2", "MALAT1", "AARS", "AARS1"} & set(screens.genes) == {"AARS1"}


def test_a_sequence_under_two_genes_is_removed(table, score):
    ids = [
        f"{gene}_{'A' * 12}{np.base_repr(n, 4).zfill(8).translate(str.maketrans('0123', 'ACGT'))}"
        for n, gene in enumerate(table["gene"])
    ]
    ids[-1] = ids[0].replace("E0", "X99")
    assert len(score(table.set_axis(ids)).guides.ids) == 1198


def test_the_methods_say_only_what_happened(table, score, mirror):
    assert how_scored(score(table, protein_coding=True).origin) == (
        "From the guides' data, Bayes factors were computed by the BAGEL2 method (Kim and Hart, 2021) with 10-fold "
        "cross-validation (seed 1)."
    )
    assert "BAGEL2" not in how_scored(score(table, kind="fold-change").origin)
    released = Origin(
        notes=["Removed 0 guides known to target several genes."],
        scoring="guides that target several genes were removed; Bayes factors were computed by the BAGEL2 method",
    )
    assert how_scored(released).startswith("From the guides' data, Bayes factors were computed by the BAGEL2 method (")


def test_many_screens_at_once_equal_each_alone(table, score):
    many = score(table, screens={f"screen {n}": "AB"[n % 2] for n in range(4)})
    assert many.scores["screen 3"].tolist() == score(table[["gene", "T0", "B"]]).scores["counts"].tolist()


def test_control_guides_stand_in_for_non_essentials_and_set_the_scale(table, score):
    focused = table.assign(gene=table["gene"].mask(table["gene"].str.startswith("N"), "non-targeting"))
    with pytest.warns(ScoringWarning, match="400 control guides stand in"):
        screens = score(focused, normalise="controls")
    assert hits(screens) == pytest.approx(hits(score(table)), abs=5)
    assert "non-targeting" not in screens.genes
    assert "normalised on 400 control guides; 400 control guides stood in" in screens.origin.scoring
    assert_allclose(screens.guides.fold_changes("counts")[screens.guides.is_control].median(), 0, atol=1e-3)
    with pytest.raises(JloeError, match="Normalising on control guides needs"):
        score(table, normalise="controls")


def test_normalising_on_controls_is_not_dropped_for_a_correction(table, score, write, monkeypatch):
    monkeypatch.setattr("jloe_engine.counts.experiment.MIN_PLACED_GENES", 100)
    library = write(table[["gene"]].assign(chromosome=1, start=range(1200)).to_csv(), "library.csv")
    with pytest.raises(JloeError, match="would undo normalising on control guides"):
        score(table.replace({"gene": {"^X.*": "non-targeting"}}, regex=True), normalise="controls", library=library)


def test_a_screen_without_a_control_is_named_and_the_other_kept(table, score):
    with pytest.warns(ScoringWarning, match="b was not scored. Say which columns are the controls"):
        assert score(table, {"a": "T0", "b": ""}, screens={"a": "A", "b": "B"}).names.tolist() == ["a"]


def test_a_column_that_is_asked_for_is_a_sample_whatever_its_name(table, score):
    renamed, sheet = table.rename(columns={"T0": "Total", "A": "Pos"}), {"sample": ["pos", "B"], "screen": "x"}
    for design in ({"screens": {"x": "Pos,B"}}, {"samples": pd.DataFrame(sheet)}):
        assert_allclose(score(renamed, "Total", **design).values, score(table).values)


def test_a_library_of_mostly_essentials_is_scored_though_the_rest_rises(table, score):
    """Scaled by their totals, the non-essentials here go up eightfold."""
    dying = pd.concat([table.iloc[:400].rename(index=f"{{}}-{n}".format) for n in range(30)])
    dying = dying.assign(
        gene="Y" + dying.index.str.split("-").str[1] + dying["gene"], A=dying["A"] // 4, B=dying["B"] // 4
    )
    alone, among = (score(counts, fit="logistic").scores["counts"] for counts in (table, pd.concat([table, dying])))
    assert (among[alone.index] >= 10).sum() == pytest.approx((alone >= 10).sum(), rel=0.1)


def test_a_screen_with_no_hits_says_why(table, score):
    noise = np.random.default_rng(1).normal(-0.35 * (np.arange(1200) < 400), 0.8)
    with pytest.warns(ScoringWarning, match=r"no hit at BF 10.*essentials drop by 0.\d\d.*only 4 observations"):
        score(table[["gene", "T0"]].assign(A=(table["T0"] * 2**noise).round()))


def test_the_quality_of_samples(table, score):
    assert gini(np.full(10, 7.0)) == pytest.approx(0)
    assert gini(np.array([0.0, 0, 0, 9])) == pytest.approx(0.75)
    table.loc[table.index[:120], "A"] = 0
    with pytest.warns(ScoringWarning, match="A has lost many guides"):
        screens = score(table)
    quality = count_quality(screens)
    assert quality.table["role"].to_dict() == {"T0": "control", "A": "replicate", "B": "replicate"}
    assert_allclose(quality.table.loc["A", ["reads_a_guide", "zero_counts"]].tolist(), [table["A"].mean(), 0.1])
    by_gene = screens.guides.fold_changes("counts").groupby(table["gene"]).mean()
    assert quality.table.loc["A", "agreement"] == pytest.approx(by_gene["A"].corr(by_gene["B"]), abs=1e-5)
    assert quality.table.loc["B", "separation"] > 0.99
    assert len(quality.plot().data) >= 5
    pd.testing.assert_frame_equal(stored_again(screens.guides).quality, quality.table, check_index_type=False)


def test_a_call_that_rests_on_one_guide_is_flagged(table, score):
    table.loc[table["gene"] == "X0", ["A", "B"]] = [[1, 1], [600, 600], [600, 600], [600, 600]]
    table.loc[table["gene"] == "X0", "T0"] = 800
    screens = score(table)
    rows = screens.locate(["X0", "E1"])
    assert (screens.values[rows, 0] >= 10).all()
    assert rests_on_one_guide(screens, rows, np.zeros(2, dtype=int)).tolist() == [True, False]


def test_two_arms_with_no_starting_sample_are_scored_against_each_other(shared):
    counts, both = shared / "data/counts/trail_counts.tsv.gz", {"DMSO": "DMSO1,DMSO2", "TRAIL": "TRAIL1,TRAIL2"}
    screens = score_counts(counts, screens=both, baseline="DMSO")
    assert (screens.kind.name, screens.conditions) == ("fold-change", ("TRAIL",))
    assert screens.scores["TRAIL"].idxmax() == "CASP8"
    assert how_scored(screens.origin).endswith("the mean log2 fold change of its guides against DMSO.")
    assert {name: (arm.samples, arm.controls) for name, arm in arms(screens).items()} == {
        "DMSO": (["DMSO1", "DMSO2"], []),
        "TRAIL": (["TRAIL1", "TRAIL2"], []),
    }
