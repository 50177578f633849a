"""Starting Chromium and the real server, for the tests and the benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions, ChromeService

APP = (sys.executable, str(Path(__file__).parents[1] / "app.py"))
_QUIET = ("no-first-run", "disable-background-networking", "disable-component-update", "disable-sync", "disable-quic")
# Pages of the browser's own, each of which would get a process.
_UNUSED = (
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "InitialWebUI",
    "WebUIReloadButton",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
)


def headless_chromium():
    options = ChromeOptions()
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (
        *_QUIET,
        "headless=new",
        "disable-gpu",
        "enable-unsafe-swiftshader",
        *(["no-sandbox"] if is_root else []),
    ):
        options.add_argument(f"--{flag}")
    options.add_argument(f"--disable-features={','.join(_UNUSED)}")
    options.add_argument("--window-size=1280,860")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return Chrome(options, ChromeService(shutil.which("chromedriver")))


@contextmanager
def running(*arguments, command=APP, port=0, **more):
    """The dashboard as users start it. Yields its process, which has its address as `url`."""
    line = [*command, *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **more) as server:
        try:
            server.url = re.search(r"http://\S+", server.stdout.readline())[0]
            yield server
        finally:
            server.terminate()
