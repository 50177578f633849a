"""A shared server."""

import os
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from flask import Flask

from dashboard.access import Access
from dashboard.cli import serve
from dashboard.listening import listen
from dashboard.server import create_app
from jloe_engine import JloeError, Screens, analyse
from tests.chromium import running
from tests.examples import simulated_scores
from tests.server.client import page_request, page_text

TOKEN = "a" * 32


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "evil.example:8050"])
def test_foreign_hosts_are_refused(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 400
    assert client.post(f"/upload/{TOKEN}?name=a", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1:8050"])
def test_its_own_names_are_served(client, host):
    assert client.get("/", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_foreign_origins_are_refused(client, home, headers):
    assert client.post("/page", json=page_request("fit", {}), headers=headers).status_code == 403
    assert client.post(f"/upload/{TOKEN}?name=a", data=b"x", headers=headers).status_code == 403
    assert list(home.data.rglob("a")) == []


def test_the_password_guards_every_route(workspace):
    app = create_app(workspace, access=Access(names=["lab.example"], password="sésame"))
    client, host = app.server.test_client(), {"Host": "lab.example"}
    rules = list(app.server.url_map.iter_rules())
    assert len(rules) > 10
    for rule in rules:
        for method in rule.methods:
            for credentials in (None, ("anyone", "wrong"), ("anyone", "")):
                assert client.open(rule.rule, method=method, headers=host, auth=credentials).status_code == 401
    assert client.get("/", headers=host, auth=("anyone", "sésame")).status_code == 200


@pytest.mark.parametrize("reach", [{"host": "0.0.0.0"}, {"allow_host": ["lab.example"]}])
def test_without_a_password_it_refuses_to_start_beyond_loopback(reach):
    with pytest.raises(JloeError, match="needs a password"):
        serve(port=0, **reach)


@pytest.mark.slow
def test_it_listens_on_loopback_whatever_the_environment_says_and_names_the_kind_of_score(write):
    scores, tempting = write(simulated_scores().to_csv(), "lab.csv"), {"HOST": "0.0.0.0", "DASH_DEBUG": "true"}
    with running(scores, env=os.environ | tempting, stderr=subprocess.PIPE) as server:
        assert server.stderr.readline().startswith("lab was taken to hold Bayes factors.")
        assert {link.laddr.ip for link in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}


@pytest.mark.parametrize("name", ["../../x.bf", "..\\..\\x.bf", "/tmp/x.bf"])
def test_an_uploads_name_is_never_a_path(client, home, name):
    assert client.post(f"/upload/{TOKEN}", query_string={"name": name}, data=b"GENE\tBF\nMYC\t12\n").status_code == 204
    assert [file.parent.parent.name for file in home.data.parent.rglob("x.bf")] == [TOKEN]
    assert "1 screen of" in page_text(client, "import", scores=TOKEN)


@pytest.mark.slow
def test_a_server_killed_in_the_middle_of_an_import(workspace):
    workspace.save(Screens.from_frame(simulated_scores()))
    with running() as server, socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as half:
        requests.post(
            f"{server.url}upload/{TOKEN}?name=a.csv", data=simulated_scores(seed=1).to_csv()
        ).raise_for_status()
        assert (
            "Save to the library"
            in requests.post(f"{server.url}page", json=page_request("import", {"scores": TOKEN})).text
        )
        half.sendall(
            f"POST /upload/{TOKEN}?name=b.csv HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\ngene".encode()
        )
        server.kill()
    client = create_app(workspace).server.test_client()
    assert workspace.names(simulated=False) == ["screens"]
    assert list((workspace.home.data / "scratch").iterdir()) == []
    assert "The uploaded files are gone" in page_text(client, "import", scores=TOKEN)


def test_users_at_once_see_only_their_own_numbers(client, workspace):
    def use(seed):
        screens = Screens.from_frame(simulated_scores(genes=300 + 150 * seed, seed=seed))
        name, own = (
            workspace.keep(Screens(screens.values, screens.genes, screens.names, screens.tissues, name=f"lab {seed}")),
            client.application.test_client(),
        )
        for threshold in range(5 + seed, 10 + seed):
            rescued = len(analyse(screens, threshold=threshold).rescue.rescued_genes)
            assert f"rescued {rescued:,} genes" in page_text(own, "rescued", dataset=name, threshold=str(threshold))

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(use, range(10)))


@pytest.fixture
def listening(workspace):
    access = Access(password="sesame")
    server = listen(create_app(workspace, access=access).server, access, 0)
    serving = threading.Thread(target=server.run, daemon=True)
    serving.start()
    yield int(server.effective_port)
    server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
    serving.join()
    server.task_dispatcher.shutdown()


@pytest.mark.parametrize("length", ["Content-Length: 300000000", "Transfer-Encoding: chunked"])
def test_an_upload_without_the_password_is_refused_before_its_body(listening, length):
    with socket.create_connection(("127.0.0.1", listening), timeout=20) as link, link.makefile("rb") as answer:
        link.sendall(f"POST /upload/{TOKEN}?name=a HTTP/1.1\r\nHost: localhost\r\n{length}\r\n\r\n5\r\n".encode())
        assert answer.read().startswith(b"HTTP/1.1 401")
    with requests.Session() as session:
        session.trust_env = False
        address = f"http://127.0.0.1:{listening}/upload/{TOKEN}?name=a"
        assert session.post(address, data=bytes(3 * 10**6), auth=("anyone", "sesame")).status_code == 204


@pytest.mark.skipif(not hasattr(socket, "SO_REUSEPORT"), reason="Windows is imitated through SO_REUSEPORT.")
def test_a_second_dashboard_can_t_take_the_port_as_windows_would_let_it(request, monkeypatch):
    monkeypatch.setattr(socket, "SO_REUSEADDR", socket.SO_REUSEPORT)  # which is what it means there
    monkeypatch.setattr(socket, "os", SimpleNamespace(name="nt"))
    with pytest.raises(JloeError, match="Choose another with --port"):
        listen(Flask(__name__), Access(), request.getfixturevalue("listening"))
