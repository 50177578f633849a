"""One Chrome draws every file, and goes when Python does."""

import os
import platform
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import psutil
import pytest

from jloe_engine.errors import JloeError
from jloe_engine.plots import chrome, marks, printing
from jloe_engine.plots.export import for_download
from jloe_engine.plots.theme import BLUE, axis, figure

pytestmark = pytest.mark.usefixtures("chromium")
SVG = "{http://www.w3.org/2000/svg}"


def small(title="A line", *size):
    return for_download(figure([marks.line([0, 1], [0, 1], BLUE)], axis("x"), axis("y")), title, "", *size)


def words(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def running():
    return psutil.Process(printing._printer().chrome.browser.subprocess.pid)


def test_files_have_the_size_asked_for_and_keep_their_text_as_text():
    title = "<script>${x}`</script> & é"
    [[svg, pdf]] = printing.print_figures([small(title, "85", "60")], ["svg", "pdf"])
    assert [ElementTree.fromstring(svg).get(side) for side in ("width", "height")] == ["85mm", "60mm"]
    assert title in words(svg)
    [box] = re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", pdf)
    assert [float(points) * 25.4 / 72 for points in box] == pytest.approx([85, 60], abs=0.3)
    assert b"/Font" in pdf
    assert b"/Subtype /Image" not in pdf


def test_several_threads_share_one_chrome_and_a_dead_one_is_replaced():
    def draw(title):
        return printing.print_figures([small(title)], ["svg"])[0][0]

    draw("First")
    first = running()
    with ThreadPoolExecutor(4) as pool:
        assert all(title in words(svg) for title, svg in zip("ABCD", pool.map(draw, "ABCD"), strict=True))
    assert running() == first
    first.children()[0].kill()
    first.wait(20)
    assert "Again" in words(draw("Again"))
    assert running() != first
    running().children()[0].kill()
    assert "At once" in words(draw("At once"))


def test_nothing_is_left_when_python_ends(tmp_path_factory):
    script = (
        "import psutil; from tests.figures.test_printing import *; printing.print_figures([small()], ['pdf']);"
        "print(*(child.pid for child in psutil.Process().children(recursive=True)))"
    )
    temporary = tmp_path_factory.mktemp("t")
    environment = os.environ | {"TMPDIR": str(temporary), "PYTHONPATH": os.pathsep.join(sys.path)}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    family = [psutil.Process(pid) for pid in map(int, ended.stdout.split()) if psutil.pid_exists(pid)]
    assert ended.stdout.split()
    assert [one for one in psutil.wait_procs(family, timeout=0.5)[1] if one.status() != psutil.STATUS_ZOMBIE] == []
    assert ended.stderr == ""
    assert list(temporary.iterdir()) == []


@pytest.fixture
def ubuntu_user(monkeypatch, tmp_path):
    """Not root, on an Ubuntu that has no browser of its own. Returns where `kaleido_get_chrome` would put one."""
    from choreographer.browsers import chromium

    printing.close_chrome()
    monkeypatch.setattr(platform, "version", lambda: "#51-Ubuntu SMP")
    monkeypatch.setattr(chrome, "_is_root", lambda: False)
    monkeypatch.setattr(chromium, "chromium_based_browsers", {})
    monkeypatch.setattr(chromium, "get_chrome_download_path", lambda mkdir: tmp_path / "chrome")
    return tmp_path / "chrome"


def test_the_advice_to_fetch_chrome_works_for_an_ordinary_user_of_ubuntu(ubuntu_user):
    with pytest.raises(JloeError, match="run `kaleido_get_chrome`"):
        printing.print_figures([small()], ["pdf"])
    # There, that copy stops at once unless its sandbox is off.
    ubuntu_user.write_text(f'#!/bin/sh\ncase "$*" in *--no-sandbox*) exec {shutil.which("chromium")} "$@";; esac\n')
    ubuntu_user.chmod(0o755)
    assert printing.print_figures([small()], ["pdf"])[0][0].startswith(b"%PDF")
