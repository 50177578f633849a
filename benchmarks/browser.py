"""The dashboard in real Chromium: a slider's move, and the first figure after a start."""

import json
import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import requests
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.inputs import LARGEST_TISSUE, Inputs
from benchmarks.measure import Tables, compared, duration, medians, times
from dashboard.pages import page_named
from jloe_engine import Screens, simulate_panel
from jloe_engine.published import TISSUE_SIZES
from jloe_engine.reports.run import as_option
from jloe_engine.screens import ALL
from tests.chromium import APP, headless_chromium, running
from tests.server.client import parts_of

PAGES = (
    "mine",
    "rescued",
    "complexes",
    "gene",
    "compare",
    "pairs",
    "tissues",
    "selective",
    "fit",
    "saturation",
    "quality",
    "export",
)
MOVES, STARTS = 9, 9
LARGE_TISSUES = {tissue: round(size * 1200 / 659) for tissue, size in TISSUE_SIZES.items()}

# A page is repainted in the frame after its last change.
_WATCH = """
window.clock = {pressed: 0, changed: 0, painted: 0, headline: 0};
addEventListener("keydown", (event) => Object.assign(clock, {pressed: event.timeStamp, headline: 0}), true);
const everything = {subtree: true, childList: true, attributes: true, characterData: true};
const watch = (place, note) =>
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(note))).observe(place, everything);
new MutationObserver(() => (clock.changed = performance.now())).observe(document.body, everything);
watch(document.body, () => (clock.painted = performance.now()));
watch(document.getElementById("answer"), () => (clock.headline = performance.now()));
"""
_QUIET = """
const done = arguments[0], began = performance.now();
const isDone = () => document.body.dataset.state === "ready" && clock.painted >= clock.changed;
const quiet = () => isDone() && performance.now() - Math.max(clock.painted, began) > 300;
const taken = () => [clock.painted, clock.headline].map((time) => (time - clock.pressed) / 1000);
const timer = setInterval(() => quiet() && (clearInterval(timer), done(taken())), 100);
"""
# The figures are parsed before the clock starts.
_BARE_REACT = """
const figures = Object.entries(JSON.parse(arguments[0])).map(([card, {data, layout}]) => {
  const plot = document.querySelector(`#${card}-figure .js-plotly-plot`);
  return [plot, data, {...layout, width: plot.layout.width}, {displayModeBar: false}];
});
setTimeout(() => ((clock.pressed = performance.now()), figures.forEach((figure) => Plotly.react(...figure))), 50);
"""
# The page keeps the time itself, since WebDriver would wait until it had drawn every figure.
_FIRST_FIGURE = """
window.firstFigure = new Promise((resolve) => {
  const look = () => document.querySelector(".js-plotly-plot .point") ? painted() : requestAnimationFrame(look);
  const painted = () => scheduler.postTask(() => resolve(Date.now() / 1000), {priority: "user-blocking"});
  requestAnimationFrame(look);
});
"""


@contextmanager
def chromium() -> Iterator[Chrome]:
    with headless_chromium() as driver:
        driver.set_script_timeout(120)
        yield driver


def _choices(screens: Screens, tissue: str, other: Screens) -> dict[str, str]:
    """Fills every page. The same tissue of `other` is the reference and the other dataset."""
    names = screens.tissue(tissue).names.tolist()
    choices = {"dataset": screens.name, "tissue": tissue}
    choices |= {"wild_type": as_option(names[:2]), "knockout": as_option(names[2:4])}
    choices |= {"selective_by": "picked", "selective_screens": as_option(names[:10])}
    for role in ("reference", "other", "pair_reference"):
        choices |= {role: other.name, f"{role}_tissue": tissue}
    return choices


def _figures(driver: Chrome, url: str) -> str:
    """Those of the page on display, as the server sends them."""
    here = driver.execute_script("return jloe.position()")
    parts = parts_of(requests.post(f"{url}page", json=here).content)
    return json.dumps({part["card"]: part["figure"] for part in parts if "figure" in part})


def slider_times(driver: Chrome, url: str, address: str, with_yardstick: bool) -> list[float]:
    """To the last repaint, to the headline, and for Plotly alone to make the same change to the page's figures."""
    driver.get(url + address)
    WebDriverWait(driver, 120).until(lambda _: driver.find_elements(By.CSS_SELECTOR, "[data-state=ready]"))
    driver.execute_script(_WATCH)
    driver.execute_async_script(_QUIET)

    def react(figures: str) -> float:
        driver.execute_script(_BARE_REACT, figures)
        return float(driver.execute_async_script(_QUIET)[0])

    def move() -> list[float]:
        # The quality filter on its own page, and elsewhere the sidebar's first.
        sliders = driver.find_elements(By.CSS_SELECTOR, "#choices [type=range], #controls #slider-min_quality")
        sliders[-1 if address.startswith("quality") else 0].send_keys(Keys.RIGHT)
        return list(driver.execute_async_script(_QUIET))

    def move_and_react() -> list[float]:
        before, ours, after = _figures(driver, url), move(), _figures(driver, url)
        react(before)
        return [*ours, react(after)]

    return medians([move_and_react() if with_yardstick else move() for _ in range(MOVES + 1)][1:])


def sliders(inputs: Inputs) -> Tables:
    rows, draw = [], random.Random(inputs.seed)
    sizes = []
    for tissues, tissue in ((TISSUE_SIZES, LARGEST_TISSUE), (LARGE_TISSUES, ALL)):
        panels = [simulate_panel(tissues, seed=inputs.seed + step) for step in range(2)]
        one, other = (
            inputs.kept(panel, f"simulated {len(panel.names)}, {end}") for panel, end in zip(panels, "AB", strict=True)
        )
        sizes.append(_choices(one, tissue, other))
    with chromium() as driver, running() as server:
        for page in map(page_named, PAGES):
            option, start = ("min_quality", 0.7) if page.name == "quality" else ("threshold", draw.randint(12, 20) / 2)
            (usual, headline, bare), (large, _) = (
                slider_times(
                    driver, server.url, f"{page.name}?{urlencode(choices | {option: start})}", choices is sizes[0]
                )
                for choices in sizes
            )
            rows.append(
                {
                    "Page": page.tab or page.section,
                    "Headline": duration(headline) if headline > 0 else "unchanged",
                    "Last repaint": duration(usual),
                    "Against `Plotly.react`": times(usual / bare) if bare > 0 else "no figure",
                    "1,200 screens": f"{duration(large)}, {times(large / usual)}",
                }
            )
    yield "From a slider's move to the repainted page, at 88 simulated screens and at 1,200", rows


def start_time(driver: Chrome, command: Sequence[str], port: int) -> tuple[float, int]:
    driver.get("about:blank")
    began = time.time()
    with running(command=command, port=port) as server:
        driver.get(server.url)
        return driver.execute_script("return firstFigure") - began, urlsplit(server.url).port or 0


def starts(inputs: Inputs) -> Tables:
    apps, rows = (APP, (sys.executable, "-m", "benchmarks.minimal_app")), []
    with chromium() as driver:
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": _FIRST_FIGURE})
        ports = [start_time(driver, app, 0)[1] for app in apps]
        # On another port, the browser has none of the scripts in its cache.
        for title, used in {"Second start": ports, "Second start, empty browser cache": [0, 0]}.items():
            taken = [[start_time(driver, *pair)[0] for pair in zip(apps, used, strict=True)] for _ in range(STARTS)]
            ours, minimal = medians(taken)
            rows.append(compared(title, ours, "A Dash app with one graph", minimal))
    yield "From the command to the first figure", rows
