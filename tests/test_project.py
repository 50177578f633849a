"""The shape of the project: which way imports run, and what the wheel holds."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import requests

from tests.chromium import running
from tests.examples import simulated_scores

ROOT = Path(__file__).parents[1]
DASH = ("dash", "flask")
# Data flows one way: file, Screens, calls, result, plot, page. A layer imports only from those before it.
LAYERS = {
    "jloe_engine": ["method", "callers", "studies", "plots", "analysis", "reports", "cli"],
    "dashboard": [
        "address",
        "view",
        "actions",
        "cards",
        "components",
        "render",
        "pages",
        "exports",
        "navigation",
        "server",
        "cli",
    ],
}
FORBIDDEN = {
    "jloe_engine": (*DASH, "dashboard"),
    "jloe_engine/method": ("jloe_engine.files", "jloe_engine.store"),
    "jloe_engine/callers": ("jloe_engine.files", "jloe_engine.store"),
    "jloe_engine/studies": ("jloe_engine.files", "jloe_engine.store"),
    "jloe_engine/files": ("jloe_engine.method", "jloe_engine.studies", "jloe_engine.store"),
    "dashboard/pages": ("dashboard.work", "scipy"),
    "dashboard/work": ("dashboard.pages",),
}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (".".join(filter(None, [getattr(node, "module", ""), alias.name])) for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    banned = tuple(f"{name}." for name in FORBIDDEN[folder])
    assert [(file.name, name) for file in files for name in imports(file) if f"{name}.".startswith(banned)] == []


@pytest.mark.parametrize("package", LAYERS)
def test_each_layer_imports_only_those_before_it(package):
    backwards = []
    for place, layer in enumerate(LAYERS[package]):
        files = [*(ROOT / package).glob(f"{layer}.py"), *(ROOT / package / layer).rglob("*.py")]
        assert files
        later = tuple(f"{package}.{other}." for other in LAYERS[package][place + 1 :])
        found = [(file.name, name) for file in files for name in imports(file) if f"{name}.".startswith(later)]
        # A result imports its own plot when it is asked to draw itself.
        backwards += [(file, name) for file, name in found if not name.startswith("jloe_engine.plots.")]
    assert backwards == []


def test_the_engine_loads_no_plotly_until_a_figure_is_asked_for():
    code = "import sys, jloe_engine, jloe_engine.cli; sys.exit(bool({'plotly', 'dash'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
def test_the_wheel_works_from_any_folder(tmp_path, write):
    def run(*command, **more):
        return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **more).stdout

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    paths = sysconfig.get_paths("venv", vars={"base": tmp_path / "env", "platbase": tmp_path / "env"})
    scripts = Path(paths["scripts"])
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        scripts / "python",
        "install",
        "--no-deps",
        "--no-index",
        *tmp_path.glob("dist/*.whl"),
    )
    # The dependencies are borrowed. A folder named in a .pth file lends no editable installs.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    elsewhere = {"cwd": tmp_path, "env": {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}}
    assert str(tmp_path) in run(scripts / "python", "-c", "import dashboard; print(dashboard.__file__)", **elsewhere)
    scores = write(simulated_scores().to_csv())
    assert "rescued" in run(scripts / "jloe", "run", scores, "--out", "out", **elsewhere)
    with running(scores, command=[str(scripts / "jloe-dashboard")], **elsewhere) as server:
        assets = re.findall(r'"/(assets/[^"?]+)', requests.get(server.url).text)
        assert sorted(assets) == sorted(f"assets/{file.name}" for file in (ROOT / "assets").iterdir())
        assert all(requests.get(server.url + asset).content == (ROOT / asset).read_bytes() for asset in assets)
    assert Path(paths["purelib"], "dashboard/exports/report.html").is_file()
