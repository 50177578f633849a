import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from jloe_engine import read_screens, simulate_panel
from jloe_engine.store.home import Home
from jloe_engine.store.workspace import Workspace
from tests.chromium import chromium_options

SHARED = Path(__file__).parents[2] / "shared"

os.environ["SE_OFFLINE"] = "true"
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_setup_options():
    return chromium_options()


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


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's library, or a mirror that it didn't ask for."""
    monkeypatch.setenv("JLOE_HOME", str(tmp_path / "home"))
    for name in ("JLOE_MIRROR", "JLOE_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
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
