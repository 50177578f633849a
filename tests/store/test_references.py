"""A lab's own reference lists, beside the public ones."""

import shutil

import pytest

from jloe_engine import JloeError
from jloe_engine.errors import MissingReferenceError
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import REFERENCES
from tests.commands import jloe
from tests.store.test_format import RELEASED
from tests.store.test_library import dataset

OURS = "ours (the lab's own)"


def test_an_own_list_has_its_own_name_and_outlives_every_download(workspace, write, mirror):
    references, screens = workspace.references(), dataset("lab")
    assert references.add("essentials", write("G1\nG2\nG3\n", "ours.txt")) == OURS
    assert f"your own file stays in use: {OURS}" in jloe("fetch", "references")
    assert (references.size("essentials"), references.is_published("essentials")) == ("3 genes", False)
    assert references.list_names(screens) == [OURS, "Sanger core set", "ADaM"]
    assert [len(references.gene_list(name, screens)) for name in (OURS, "CEGv2")] == [3, 684]
    assert references.add("essentials", write("G4\nG5\n", "CEGv2.txt")) == "essentials (the lab's own)"
    assert references.uploaded_text("essentials") == "G4\nG5\n"
    references.stored.remove(references.stored.uploaded("essentials"))
    assert (references.title("essentials"), references.size("essentials")) == ("CEGv2", "684 genes")


def test_own_lists_that_the_last_release_kept_among_the_downloads_are_still_own(workspace, mirror):
    shutil.copytree(RELEASED / "home", workspace.home.data, dirs_exist_ok=True)
    workspace.fetch(["essentials"])
    references = workspace.references()
    assert (references.title("essentials"), references.size("essentials")) == ("essentials (the lab's own)", "20 genes")
    assert len(references.gene_list("essentials (uploaded)", dataset("lab"))) == 20


def test_a_wrong_file_replaces_no_reference(workspace, shared, mirror):
    references = workspace.references()
    for wrong, cause in (("data/counts/trail_counts.tsv.gz", "read counts"), ("mirror/NEGv1.txt", "the other list")):
        with pytest.raises(JloeError, match=cause):
            references.add("essentials", shared / wrong)
    assert references.is_published("essentials")


def test_a_damaged_download_is_never_used_and_is_fetched_again(workspace, shared, monkeypatch):
    references, screens = workspace.references(), dataset("lab")
    for key in ("essentials", "adam"):
        references.add(key, shared / "mirror" / REFERENCES[key].file)
    path = downloads.downloaded_path(workspace.home, REFERENCES["essentials"])
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(MissingReferenceError):
        references.gene_list("CEGv2", screens)
    assert (references.stored.is_damaged("essentials"), len(references.gene_list("ADaM", screens))) == (True, 1075)
    monkeypatch.setenv("JLOE_MIRROR", str(shared / "mirror"))
    workspace.fetch(["essentials"])
    assert downloads.is_intact(path, REFERENCES["essentials"])


def test_a_removed_list_s_name_never_comes_to_mean_other_genes(workspace, write):
    references = workspace.references()
    name = references.add("lists", write("G1\nG2\n", "hits.txt"))
    references.stored.remove(references.stored.uploaded(name))
    assert references.add("lists", write("G3\nG4\n", "hits.txt")) == "hits 2 (uploaded)"
