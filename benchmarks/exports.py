"""What the server draws with Chrome: one PDF, and the whole bundle beside that of the last release."""

import io
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.inputs import LARGEST_TISSUE, Inputs
from benchmarks.measure import Row, Tables, duration, in_turns, medians, seconds, times
from jloe_engine.plots.export import for_download
from jloe_engine.plots.printing import close_chrome, print_figures
from jloe_engine.reports.results import Plot
from jloe_engine.reports.run import Run
from jloe_engine.reports.topics import complexes

RELEASE, ROOT = "3c1fb25", Path(__file__).parents[1]
ROUNDS = 3


def exports(inputs: Inputs) -> Tables:
    yield "The bundle", list(_bundles(inputs))
    plot = complexes.TOPIC["complex"].make(Run(inputs.workspace, {"tissue": LARGEST_TISSUE}))
    assert isinstance(plot, Plot)
    pdf = partial(print_figures, [for_download(plot.figure, "Subunits by screens", plot.caveat)], ["pdf"])
    yield "A heatmap of 88 screens as PDF", [{"First": duration(seconds(pdf)), "Later": duration(*in_turns(pdf))}]
    close_chrome()


def _bundles(inputs: Inputs) -> Iterator[Row]:
    released = inputs.folder / RELEASE
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(released, filter="data")
    cases = [(released, 88), (ROOT, 88), (ROOT, 1200)]
    for tree, screens in cases:
        _watched(inputs, tree, "prepare", screens)
    rounds = [[_watched(inputs, tree, "bundle", screens) for tree, screens in cases] for _ in range(ROUNDS)]
    taken, owns, peaks = (medians([[case[part] for case in round_] for round_ in rounds]) for part in range(3))
    for (tree, screens), time_taken, own, peak in zip(cases, taken, owns, peaks, strict=True):
        yield {
            "Version": "this one" if tree == ROOT else RELEASE,
            "Screens": f"{screens:,}",
            "Time": duration(time_taken),
            "Against the first row": times(time_taken / taken[0]),
            "Peak memory": f"{own / 1e9:.2f} GB",
            "With Chrome's": f"{peak / 1e9:.2f} GB",
        }


def _watched(inputs: Inputs, tree: Path, step: str, screens: int) -> tuple[float, float, float]:
    """A step's seconds, and its most memory alone and with its children: PSS, mapped files included. Linux only."""
    home = inputs.folder / f"home of {tree.name}"
    environment = os.environ | {"PYTHONPATH": str(tree), "JLOE_HOME": str(home)}
    command = [sys.executable, "-P", ROOT / "benchmarks/one_bundle.py", step, screens, inputs.seed]
    with psutil.Popen(list(map(str, command)), env=environment, cwd=inputs.folder, stdout=subprocess.PIPE) as process:
        own = peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                own = max(own, now := process.memory_full_info().pss)
                peak = max(peak, now + sum(one.memory_full_info().pss for one in process.children(recursive=True)))
            time.sleep(0.25)
        return float(process.stdout.read()), own, peak
