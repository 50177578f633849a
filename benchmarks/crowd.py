"""Ten simulated users on one server: each must get the engine's numbers for their own dataset and settings."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import psutil
import requests

from benchmarks.browser import PAGES
from benchmarks.inputs import Inputs
from benchmarks.measure import Tables, duration
from dashboard.render import UNEXPECTED
from jloe_engine import Screens, analyse, simulate_panel
from tests.chromium import running
from tests.server.client import page_request, parts_of, text_of

USERS, SECONDS, SAMPLES = 10, 120, 6
TISSUES = ("LUNG", "SKIN")


def _visit(url: str, screens: Screens, seed: int, until: float) -> tuple[list[float], list[tuple[str, float, str]]]:
    """Asks for pages without a pause. Returns the waits, and what the Rescued genes page said of each choice."""
    draw, waits, answers = random.Random(seed), [], []
    with requests.Session() as session:
        while time.monotonic() < until:
            page, tissue = draw.choice([draw.choice(PAGES), "rescued"]), draw.choice(TISSUES)
            threshold = round(draw.uniform(4, 16), 2)
            options = {"dataset": screens.name, "tissue": tissue, "threshold": str(threshold)}
            began = time.perf_counter()
            response = session.post(f"{url}page", json=page_request(page, options))
            response.raise_for_status()
            waits.append(time.perf_counter() - began)
            parts = parts_of(response.content)
            text = text_of(parts)
            assert UNEXPECTED not in text and parts[0]["address"]["options"].items() >= options.items(), page
            if page == "rescued":
                answers.append((tissue, threshold, text))
    return waits, answers


def crowd(inputs: Inputs) -> Tables:
    datasets = [
        inputs.kept(
            simulate_panel({"LUNG": 88 - user, "SKIN": 20 + user}, seed=inputs.seed + user), f"simulated {user}"
        )
        for user in range(USERS)
    ]
    with running() as server, ThreadPoolExecutor(USERS) as pool:
        until, memory = time.monotonic() + SECONDS, []
        visits = [pool.submit(_visit, server.url, own, inputs.seed + user, until) for user, own in enumerate(datasets)]
        for _ in range(SAMPLES):
            time.sleep(SECONDS / SAMPLES)
            memory.append(psutil.Process(server.pid).memory_info().rss)
        waits, answers = zip(*(visit.result() for visit in visits), strict=True)
    for screens, own in zip(datasets, answers, strict=True):
        for tissue, threshold, text in own:
            genes = len(analyse(screens, tissue=tissue, threshold=threshold).rescue.rescued_genes)
            assert f"JLOE rescued {genes:,} genes" in text, (screens.name, tissue, threshold)
    every = [wait for own in waits for wait in own]
    row = {
        "Pages served": f"{len(every):,}",
        "Checked against the engine": f"{sum(map(len, answers)):,}",
        "Median wait": duration(median(every)),
        "95th percentile": duration(quantiles(every, n=20)[-1]),
        f"Resident MB, every {SECONDS // SAMPLES} s": ", ".join(f"{size / 1e6:.0f}" for size in memory),
    }
    yield f"{USERS} simulated users for {SECONDS} s", [row]
