"""A shared server."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from dashboard.access import Access
from dashboard.server import create_app
from jloe_engine import Screens, analyse
from tests.chromium import APP, running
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


@pytest.mark.parametrize("arguments", [["--host", "0.0.0.0"], ["--allow-host", "lab.example"]])
def test_without_a_password_it_refuses_to_start_beyond_loopback(arguments):
    done = subprocess.run([*APP, *arguments, "--port", "0"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "needs a password" in done.stderr


def test_it_listens_on_loopback_whatever_the_environment_says_and_names_a_taken_port():
    with running(env=os.environ | {"HOST": "0.0.0.0", "DASH_DEBUG": "true"}) as server:
        assert {link.laddr.ip for link in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        second = subprocess.run([*APP, "--port", str(urlsplit(server.url).port)], capture_output=True, text=True)
    assert "Choose another with --port" in second.stderr


@pytest.mark.parametrize("name", ["../../x.bf", "..\\..\\x.bf", "/tmp/x.bf"])
def test_an_uploads_name_is_never_a_path(client, home, name):
    assert client.post(f"/upload/{TOKEN}", query_string={"name": name}, data=b"GENE\tBF\nMYC\t12\n").status_code == 204
    assert [file.parent.parent.name for file in home.data.parent.rglob("x.bf")] == [TOKEN]
    assert "1 screen of" in page_text(client, "import", scores=TOKEN)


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
