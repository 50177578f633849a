"""The dashboard in real Chromium: a slider's move, and the first figure after a start."""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.by import By

from benchmarks.inputs import LARGEST_TISSUE, Inputs
from benchmarks.measure import Tables, compared, duration, medians, times
from dashboard.address import as_option
from dashboard.pages import page_named
from jloe_engine import Screens
from tests.chromium import APP, headless_chromium, running

PAGES = (
    "fit",
    "saturation",
    "complexes",
    "rescued",
    "mine",
    "gene",
    "tissues",
    "compare",
    "pairs",
    "quality",
    "export",
)
MOVES, STARTS, DRAG_PIXELS = 7, 9, 6

# A page is repainted in the frame after its last change.
_WATCH = """
window.clock = {pressed: 0, painted: 0};
for (const type of ["keydown", "pointermove"]) addEventListener(type, (e) => (clock.pressed = e.timeStamp), true);
new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => (clock.painted = performance.now()))))
  .observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true});
"""
_QUIET = """
const done = arguments[0], began = performance.now();
const quiet = () => document.body.dataset.state === "ready" && performance.now() - Math.max(clock.painted, began) > 400;
const timer = setInterval(() => quiet() && (clearInterval(timer), done((clock.painted - clock.pressed) / 1000)), 100);
"""
_FIRST_FIGURE = """
const done = arguments[0];
const drawn = () => document.querySelector(".js-plotly-plot .point");
const look = () => (drawn() ? requestAnimationFrame(() => done()) : setTimeout(look, 5));
look();
"""


@contextmanager
def chromium() -> Iterator[Chrome]:
    with headless_chromium() as driver:
        driver.set_script_timeout(120)
        yield driver


def _choices(screens: Screens, tissue: str) -> dict[str, str]:
    """Fills every page: the tissue is its own reference and its own other dataset."""
    names = screens.tissue(tissue).names.tolist()
    choices = {"dataset": screens.name, "tissue": tissue}
    choices |= {"wild_type": as_option(names[:2]), "knockout": as_option(names[2:4])}
    for role in ("reference", "other"):
        choices |= {role: screens.name, f"{role}_tissue": tissue}
    return choices


def slider_times(driver: Chrome, address: str, option: str, dragging: bool) -> tuple[float, float]:
    """Moves the slider to a new value, back, and to that value again, which the server then has ready-made."""
    driver.get(address)
    driver.execute_script(_WATCH)
    driver.execute_async_script(_QUIET)
    thumb = driver.find_element(By.CSS_SELECTOR, f"#option-{option} [role=slider]")
    box = thumb.rect
    pointer = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "buttons": 1}

    def mouse(event: str, pixels: int = 0) -> None:
        # WebDriver's own mouse lets go between one chain of actions and the next.
        pointer["x"] += pixels
        driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": event, "clickCount": 1, **pointer})

    if dragging:
        mouse("mousePressed")

    def move(direction: int) -> float:
        if dragging:
            mouse("mouseMoved", direction * DRAG_PIXELS)
        else:
            thumb.send_keys(Keys.RIGHT if direction > 0 else Keys.LEFT)
        return float(driver.execute_async_script(_QUIET))

    moves = [[move(direction) for direction in (1, -1, 1)] for _ in range(MOVES + 1)]
    mouse("mouseReleased")
    assert min(map(min, moves)) > 0, "A move changed nothing."
    live, _, ready_made = medians(moves[1:])
    return live, ready_made


def sliders(inputs: Inputs) -> Tables:
    rows, draw = [], random.Random(inputs.seed)
    cases = [(size, *chosen, False) for size, chosen in inputs.sizes.items()]
    cases.insert(2, ("The same, dragged", inputs.paper_sized, LARGEST_TISSUE, True))
    with chromium() as driver:
        for page in map(page_named, PAGES):
            row = {"Page": page.tab or page.section}
            option, start = ("min_quality", 0.7) if page.name == "quality" else ("threshold", draw.randint(12, 20) / 2)
            for title, screens, tissue, dragging in cases:
                query = urlencode(_choices(screens, tissue) | {option: str(start)})
                # A new server, which has seen none of these values.
                with running(command=(sys.executable, "-m", "benchmarks.ready_made")) as server:
                    live, ready_made = slider_times(driver, f"{server.url}{page.name}?{query}", option, dragging)
                row[title] = f"{duration(live)}, {times(live / ready_made)}"
            rows.append(row)
    yield "From a slider's move to the repainted page, and against the same page ready-made", rows


def start_time(driver: Chrome, command: Sequence[str], port: int) -> tuple[float, int]:
    driver.get("about:blank")
    began = time.perf_counter()
    with running(command=command, port=port) as server:
        driver.get(server.url)
        driver.execute_async_script(_FIRST_FIGURE)
        return time.perf_counter() - began, urlsplit(server.url).port or 0


def starts(inputs: Inputs) -> Tables:
    apps, rows = (APP, (sys.executable, "-m", "benchmarks.minimal_app")), []
    with chromium() as driver:
        ports = [start_time(driver, app, 0)[1] for app in apps]
        # On another port, the browser has none of the scripts in its cache.
        for title, used in {"Second start": ports, "Second start, empty browser cache": [0, 0]}.items():
            taken = [[start_time(driver, *pair)[0] for pair in zip(apps, used, strict=True)] for _ in range(STARTS)]
            ours, minimal = medians(taken)
            rows.append(compared(title, ours, "A Dash app with one graph", minimal, "1.5×"))
    yield "From the command to the first figure", rows
