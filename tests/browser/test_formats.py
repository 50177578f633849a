"""Other tools' files, from the drop to the library."""

from jloe_engine import Screens
from tests.examples import simulated_scores
from tests.files.test_archives import zipped

SCORES = simulated_scores(screens=4)


def saved(user, workspace, name):
    user.press("Save to the library")
    user.sees(name, "#option-dataset")
    return workspace.open(name)


def test_an_h5ad_a_zip_of_versions_and_a_mageck_summary_are_imported(user, workspace, write, tmp_path):
    screens = Screens.from_frame(SCORES, tissues={"S0": "skin"}).annotated("condition", {"S1": "drug"})
    screens.to_anndata().write_h5ad(tmp_path / "annotated.h5ad")
    user.open("import")
    user.drop("#zone-scores", tmp_path / "annotated.h5ad")
    user.sees("Took conditions", "#preview-note")
    assert saved(user, workspace, "annotated").content_hash == screens.content_hash

    versions = {"m/02a_BayesianFactors.tsv": SCORES.to_csv(), "m/04_binary.tsv": (SCORES > 9).astype(int).to_csv()}
    user.go("Data", "Import")
    user.drop("#zone-scores", write(zipped(versions), "matrices.zip"))
    user.sees("hold the same screens", "#preview-note")
    user.choose("member", "m/04_binary.tsv")
    user.sees("inary calls", "#preview-note")
    assert saved(user, workspace, "matrices").kind.name == "binary"

    user.go("Data", "Import")
    user.drop("#zone-scores", write((-SCORES / 10).add_suffix("|beta").to_csv(), "day\xa014.gene_summary.txt"))
    user.sees("beta scores", "#preview-note")
    assert saved(user, workspace, "day 14").kind.name == "fold-change"
