"""What the server draws with Chrome: one PDF, and the whole bundle."""

import subprocess
import sys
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

SIZES, ROUNDS = (88, 1200), 3


def exports(inputs: Inputs) -> Tables:
    yield "The bundle", list(_bundles(inputs))
    plot = complexes.TOPIC["complex"].make(Run(inputs.workspace, {"tissue": LARGEST_TISSUE}))
    assert isinstance(plot, Plot)
    pdf = partial(print_figures, [for_download(plot.figure, "Subunits by screens", plot.caveat)], ["pdf"])
    yield "A heatmap of 88 screens as PDF", [{"First": duration(seconds(pdf)), "Later": duration(*in_turns(pdf))}]
    close_chrome()


def _bundles(inputs: Inputs) -> Iterator[Row]:
    for screens in SIZES:
        _watched(inputs, "prepare", screens)
    rounds = [[_watched(inputs, "bundle", screens) for screens in SIZES] for _ in range(ROUNDS)]
    taken, owns, peaks = (medians([[case[part] for case in round_] for round_ in rounds]) for part in range(3))
    for screens, time_taken, own, peak in zip(SIZES, taken, owns, peaks, strict=True):
        yield {
            "Screens": f"{screens:,}",
            "Time": duration(time_taken),
            "Against the first row": times(time_taken / taken[0]),
            "Peak memory": f"{own / 1e9:.2f} GB",
            "With Chrome's": f"{peak / 1e9:.2f} GB",
        }


def _watched(inputs: Inputs, step: str, screens: int) -> tuple[float, float, float]:
    """A step's seconds, and its most memory alone and with its children: PSS, mapped files included. Linux only."""
    command = [sys.executable, "-P", Path(__file__).with_name("one_bundle.py"), step, screens, inputs.seed]
    with psutil.Popen(list(map(str, command)), cwd=inputs.folder, stdout=subprocess.PIPE) as process:
        own = peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                own = max(own, now := process.memory_full_info().pss)
                peak = max(peak, now + sum(one.memory_full_info().pss for one in process.children(recursive=True)))
            time.sleep(0.25)
        return float(process.stdout.read()), own, peak
