"""The command line, from a new process to the last file written."""

import subprocess
import sys
from functools import partial

from benchmarks.counts import HAP1, HT29, LIBRARY, controls_of
from benchmarks.inputs import Inputs
from benchmarks.measure import Tables, duration, in_turns, times
from tests.commands import jloe


def commands(inputs: Inputs) -> Tables:
    counts, out = inputs.shared / "data/counts", ("--out", inputs.folder / "out")

    def bf(name: str, *more: object) -> tuple[object, ...]:
        controls = ",".join(controls_of(counts / name))
        return ("bf", counts / name, "--control", controls, "--out", inputs.folder / "scored.bf", *more)

    runs = {
        f"`jloe run`, {size}": ("run", screens.name, "--tissue", tissue, *out)
        for size, (screens, tissue) in inputs.sizes.items()
    } | {
        "`jloe run`, all 26 simulated tissues": ("run", inputs.paper_sized_file, *out),
        "`jloe run --against`, 10 real screens": (
            "run",
            inputs.uveal_file,
            "--against",
            inputs.uveal_file.with_name("uveal_replicates_bf.tsv.gz"),
            *out,
        ),
        "`jloe bf`, HAP1": bf(HAP1),
        "`jloe bf --library`, HT-29": bf(HT29, "--library", counts / LIBRARY),
    }
    start_python = partial(subprocess.run, [sys.executable, "-c", "import pandas"], check=True)
    rows = []
    for title, arguments in runs.items():
        ours, floor = in_turns(partial(jloe, *arguments), start_python, rounds=3)
        rows.append({"Command": title, "Time": duration(ours), "Against importing pandas": times(ours / floor)})
    yield "The command line", rows
