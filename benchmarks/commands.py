"""The command line, from a new process to the last file written."""

import subprocess
import sys
from functools import partial

import pandas as pd

from benchmarks.counts import HAP1, HT29, LIBRARY, controls_of
from benchmarks.inputs import Inputs
from benchmarks.measure import Row, Tables, compared, duration, in_turns, times
from tests.commands import jloe

OLAPARIB = "hela_olaparib_counts.tsv.gz"


def commands(inputs: Inputs) -> Tables:
    counts, out = inputs.shared / "data/counts", ("--out", inputs.folder / "out")

    def bf(name: str, *more: object) -> tuple[object, ...]:
        controls = ",".join(controls_of(counts / name))
        return ("bf", counts / name, "--control", controls, "--out", inputs.folder / "scored.bf", *more)

    real, public = ("run", inputs.uveal_file, *out), inputs.uveal_file.with_name("pancancer_binary.tsv.gz")
    control, treated = (",".join(f"HELA_T15{replicate}_{arm}" for replicate in "ABC") for arm in ("CTRL", "OLA"))
    arms = ("--start", "HELA_T0", "--control", control, "--treated", treated)
    runs = {
        f"`jloe run`, {size}": ("run", screens.name, "--tissue", tissue, *out)
        for size, (screens, tissue) in inputs.sizes.items()
    } | {
        "`jloe run --caller calibrated`, 10 real screens": (*real, "--caller", "calibrated", "--against", public),
        "`jloe run --selective`, 10 real screens": (*real, "--selective", public),
        "`jloe run --figures`, 10 real screens": (*real, "--figures"),
        "`jloe diff`, olaparib": ("diff", counts / OLAPARIB, *arms, "--out", inputs.folder / "difference.tsv"),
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
        ours, floor = in_turns(partial(jloe, *arguments, apart=True), start_python, rounds=3)
        rows.append({"Command": title, "Time": duration(ours), "Against importing pandas": times(ours / floor)})
    yield "The command line", rows
    yield "`jloe run` on all 26 simulated tissues", _whole_run(inputs)


def _whole_run(inputs: Inputs) -> list[Row]:
    run = partial(jloe, "run", inputs.paper_sized_file, "--out", inputs.folder / "whole", apart=True)

    def first_run() -> None:
        inputs.workspace.cache.clear()
        run()

    first, again, parse = in_turns(
        first_run, run, partial(pd.read_csv, inputs.paper_sized_file, sep="\t", index_col=0), rounds=5
    )
    return [
        compared(what, taken, "`pandas.read_csv`", parse) for what, taken in {"First": first, "Again": again}.items()
    ]
