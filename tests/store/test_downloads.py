"""Downloads, against a server on loopback."""

import gzip
import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jloe_engine import JloeError, Screens
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import DATASETS, REFERENCES, Resource
from tests.examples import simulated_scores

CONTENT = gzip.compress(simulated_scores(genes=9000).add_suffix("_SKIN").to_csv(sep="\t").encode())
CHECKSUMS = {
    "sha256": hashlib.sha256(CONTENT).hexdigest(),
    "md5": hashlib.md5(CONTENT).hexdigest(),
    "git": hashlib.sha1(b"blob %d\0" % len(CONTENT) + CONTENT).hexdigest(),
}


class Host(BaseHTTPRequestHandler):
    """Like figshare, it answers GET alone."""

    def do_GET(self):
        status = {"/moved": 302, "/gone": 404}.get(self.path, 200)
        body = {"/file": CONTENT, "/cut": CONTENT[: len(CONTENT) // 2], "/wrong": CONTENT[::-1]}.get(self.path, b"")
        self.send_response(status)
        self.send_header("Location", "/file")
        self.send_header("Content-Length", str(len(CONTENT) * (status == 200)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def resource(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield lambda path, kind="sha256", port=server.server_port: Resource(
            "Screens", f"http://127.0.0.1:{port}{path}", f"{kind}:{CHECKSUMS[kind]}", "A lab", "CC0", "screens.gz"
        )
        server.shutdown()


@pytest.mark.parametrize("kind", CHECKSUMS)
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


def test_a_public_dataset_enters_the_library_with_its_credit(workspace, resource, monkeypatch):
    monkeypatch.setitem(DATASETS, "avana", replace(DATASETS["avana"], scores=resource("/file", "git"), expression=None))
    screens = workspace.open(*workspace.fetch(["avana"]))
    assert (list(screens.groups), screens.origin.credit) == (["SKIN"], "Screens: A lab. Terms: CC0.")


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
