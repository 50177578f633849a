import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from jloe_engine import read_screens, simulate_panel
from jloe_engine.simulate.panels import BUILT_IN
from jloe_engine.store.home import Home
from jloe_engine.store.workspace import Workspace

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the quick run, as is every test of Chromium or real screens")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "shared"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("slow")


def lacking(what):
    """A developer may lack it; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        lacking("the real screens, in a folder called shared beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def chromium():
    if not shutil.which("chromedriver"):
        lacking("Chromium and chromedriver on the PATH")


@pytest.fixture(scope="session")
def simulated_cache(tmp_path_factory):
    workspace = Workspace(Home.at(tmp_path_factory.mktemp("simulated")))
    for name in BUILT_IN:
        workspace.open(name)
    return workspace.home.cache


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, simulated_cache):
    """No test sees the user's library, or a mirror that it didn't ask for."""
    monkeypatch.setenv("JLOE_HOME", str(tmp_path / "home"))
    for name in ("JLOE_MIRROR", "JLOE_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    # Every home has the same files of the simulated panels, so no test may write into those.
    shutil.copytree(simulated_cache, Home.default().cache, copy_function=os.link)
    return Home.default()


@pytest.fixture
def workspace(home):
    return Workspace(home)


@pytest.fixture
def mirror(shared, monkeypatch):
    monkeypatch.setenv("JLOE_MIRROR", str(shared / "mirror"))


@pytest.fixture(scope="session")
def panel():
    return simulate_panel()


@pytest.fixture(scope="session")
def uveal(shared):
    return read_screens(shared / "data/screens/uveal_bf.tsv")


@pytest.fixture(scope="session")
def pancancer(shared):
    screens = shared / "data/screens"
    return read_screens(screens / "pancancer_binary.tsv.gz", samples=screens / "pancancer_samples.tsv")


@pytest.fixture
def write(tmp_path):
    """Writes a file; in text, ` / ` separates lines and ` ` cells, unless there are line ends already."""

    def write(content, name="scores.tsv"):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str) and " / " in content and "\n" not in content:
            content = content.replace(" / ", "\n").replace(" ", "\t").replace("␣", " ") + "\n"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
