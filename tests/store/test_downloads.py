"""Downloads, against a server on loopback."""

import gzip
import hashlib
import io
import socket
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from jloe_engine import JloeError, Screens, rescue
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import DATASETS, REFERENCES, Resource
from tests.examples import simulated_scores

CONTENT = gzip.compress(simulated_scores(genes=900).add_suffix("_SKIN").to_csv(sep="\t").encode())
BODIES = {"/file": CONTENT, "/cut": CONTENT, "/wrong": CONTENT[::-1], "/challenge": b"<!DOCTYPE html><p>A robot?"}


def checksum_of(content, kind):
    start = b"blob %d\0" % len(content) if kind == "git" else b""
    return f"{kind}:{hashlib.new(kind.replace('git', 'sha1'), start + content).hexdigest()}"


class Host(BaseHTTPRequestHandler):
    """Like figshare, it answers GET alone."""

    def do_GET(self):
        status = {"/moved": 302, "/gone": 404, "/later": 202}.get(self.path, 200)
        body = BODIES.get(self.path, b"")
        self.send_response(status)
        self.send_header("Location", "/file")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.path == "/cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def resource(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield lambda path, kind="sha256", port=server.server_port: Resource(
            "Screens", f"http://127.0.0.1:{port}{path}", checksum_of(CONTENT, kind), "A lab", "CC0", "screens.gz"
        )
        server.shutdown()


@pytest.mark.parametrize("kind", ["sha256", "md5", "git"])
def test_a_redirect_is_followed_with_progress(home, resource, kind):
    reports = []
    assert (
        downloads.fetch(home, resource("/moved", kind), lambda *report: reports.append(report)).read_bytes() == CONTENT
    )
    assert 0 < reports[0][0] <= 1
    assert downloads.fetch(home, resource("/gone", kind)).read_bytes() == CONTENT  # it is not asked for again


@pytest.mark.parametrize(
    ("path", "cause"), [("/cut", "connection was cut"), ("/wrong", "wrong checksum"), ("/gone", "answered 404")]
)
def test_a_failed_download_leaves_nothing(home, resource, path, cause):
    with pytest.raises(JloeError, match=cause):
        downloads.fetch(home, resource(path))
    assert [file for file in home.data.rglob("*") if file.is_file() and home.cache not in file.parents] == []


def test_no_network_names_the_mirror_and_the_mirror_is_looked_in_first(home, resource, write, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        unreachable = resource("/file", port=deaf.getsockname()[1])
        with pytest.raises(JloeError, match=r"could not be reached.*JLOE_MIRROR"):
            downloads.fetch(home, unreachable)
        monkeypatch.setenv("JLOE_MIRROR", str(write(CONTENT, "screens.gz").parent))
        assert downloads.fetch(home, unreachable).read_bytes() == CONTENT


def test_the_catalogues_checksums_are_those_of_the_published_files(shared):
    for known in [*REFERENCES.values(), DATASETS["uveal"].scores, DATASETS["depmap"].samples]:
        assert downloads.is_intact(shared / "mirror" / known.file, known)


def test_the_broad_and_sanger_panel_is_known_by_its_origin_and_not_its_name(workspace, mirror):
    workspace.save(replace(Screens.from_frame(simulated_scores()), name=DATASETS["pancancer"].name))
    assert workspace.holding("pancancer") is None
    (name,) = workspace.fetch(["pancancer"])
    panel = workspace.open(name)
    assert (panel.values.shape, panel.kind.name) == ((16827, 786), "binary")
    assert sum(len(columns) >= 16 for columns in panel.groups.values()) == 18
    workspace.change(name, None, lambda screens: replace(screens, name="ours"), "Renamed")
    assert [workspace.holding("pancancer")] == workspace.fetch(["pancancer"]) == ["ours"]


@pytest.mark.parametrize(("path", "cause"), [("/later", "answered with nothing"), ("/challenge", "a web page")])
def test_an_answer_that_is_not_the_file_gives_the_address_and_the_mirror(home, resource, path, cause):
    with pytest.raises(JloeError, match=rf"{cause}.*{resource(path).url}.*JLOE_MIRROR"):
        downloads.fetch(home, resource(path))


def test_one_failed_download_stops_no_other_and_both_are_told(workspace, resource, monkeypatch):
    monkeypatch.setitem(REFERENCES, "adam", replace(resource("/gone"), saved_as="gone"))
    monkeypatch.setitem(REFERENCES, "go", resource("/file"))
    with pytest.raises(JloeError, match=r"Downloaded: GO biological processes\. Could not .* answered 404"):
        workspace.fetch(["adam", "go"])
    assert [workspace.references().has(key) for key in ("adam", "go")] == [False, True]


def _tarred(content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("Expression_CCLE_data_with_CCLE_IDs_Avana20Q2")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def _zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, table in members.items():
            archive.writestr(f"EssentialityMatrices/{name}", table.rename_axis("Gene").to_csv(sep="\t"))
    return packed.getvalue()


def in_layout(key):
    """Simulated files, laid out as the download `key` has them: its scores, sample table and expression."""
    scores = simulated_scores(genes=600, screens=20).rename_axis(None)
    levels = (scores.abs() / 9).round(2)
    ids, lines = [f"ACH-{number:06}" for number in range(20)], [f"SIM-{number}" for number in range(20)]
    models = pd.DataFrame({"ModelID": ids, "CellLineName": lines, "OncotreeLineage": "SKIN"}).to_csv(index=False)
    if key == "avana":
        scores, levels = (table.add_suffix("_SKIN").to_csv(sep="\t").encode() for table in (scores, levels))
        return {"scores": gzip.compress(scores), "expression": _tarred(levels)}
    if key == "score":
        scores.columns = lines
        members = {"00_logFCs.tsv": -scores / 20, "02a_BayesianFactors.tsv": scores / 4}
        return {"scores": _zipped(members), "samples": models.encode()}
    genes = [f"{gene} ({number})" for number, gene in enumerate(scores.index, 1)]
    effects, levels = (pd.DataFrame(t.to_numpy().T, ids, genes).to_csv() for t in ((-12 - scores) / 35, levels))
    return {"scores": effects.encode(), "samples": models.encode(), "expression": levels.encode()}


@pytest.mark.parametrize("key", ["avana", "depmap", "depmap-24q4", "score"])
def test_each_download_without_a_copy_reaches_rescued_genes(workspace, resource, write, monkeypatch, key):
    for reference, numbers in (("essentials", range(100)), ("non-essentials", range(200, 600))):
        workspace.references().add(reference, write("\n".join(f"G{n}" for n in numbers), reference))
    public, served = DATASETS[key], {}
    for part, content in in_layout(key).items():
        monkeypatch.setitem(BODIES, f"/{part}", content)
        known = getattr(public, part)
        checksum = checksum_of(content, known.checksum.partition(":")[0])
        served[part] = replace(known, url=resource(f"/{part}").url, checksum=checksum, saved_as=known.file)
    assert set(served) == {part for part in ("scores", "samples", "expression") if getattr(public, part)}
    monkeypatch.setitem(DATASETS, key, replace(public, **served))
    screens = workspace.open(*workspace.fetch([key]))
    assert (screens.name, screens.kind.name, list(screens.groups)) == (public.name, public.options.kind, ["SKIN"])
    assert (screens.expression is not None) == ("expression" in served)
    assert (workspace.holding(key), public.scores.makers in screens.origin.credit) == (public.name, True)
    rescued = set(rescue(screens, **({"score_threshold": 2.5} if key == "score" else {})).rescued_genes)
    assert rescued and rescued <= {f"G{number}" for number in range(120)}  # the simulated essentials


def test_no_two_downloads_share_a_place(home):
    parts = [part for public in DATASETS.values() for part in (public.scores, public.samples, public.expression)]
    resources = {*filter(None, parts), *REFERENCES.values()}
    assert len({downloads.downloaded_path(home, resource) for resource in resources}) == len(resources)
