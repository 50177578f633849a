"""Timing in turns, so that whatever disturbs the machine disturbs both sides of a ratio."""

import multiprocessing
import re
import time
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

Call = Callable[[], object]
Row = dict[str, str]
Tables = Iterator[tuple[str, list[Row]]]


def seconds(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def in_turns(*calls: Call, rounds: int = 9) -> list[float]:
    """Each call's median time, after a round to warm up."""
    return medians([[seconds(call) for call in calls] for _ in range(rounds + 1)][1:])


def medians(rounds: list[list[float]]) -> list[float]:
    return [median(column) for column in zip(*rounds, strict=True)]


def allocated(call: Call) -> int:
    """The most bytes that a call holds at once, beyond its inputs."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def resident(function: Callable[..., object], *arguments: Any) -> tuple[int, int]:
    """A new process's resident bytes before the call, and at their peak. Linux only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_watched, function, *arguments).result()


def _watched(function: Callable[..., object], *arguments: Any) -> tuple[int, int]:
    def peak() -> int:
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    before = peak()
    function(*arguments)
    return before, peak()


def duration(time_taken: float) -> str:
    if time_taken >= 1:
        return f"{time_taken:.2f} s"
    return f"{1000 * time_taken:.{1 if time_taken < 0.02 else 0}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 1 if ratio < 30 else 0}f}×"


def compared(what: str, ours: float, yardstick: str, theirs: float) -> Row:
    ratio = f"{times(theirs / ours)} faster" if theirs > 10 * ours else times(ours / theirs)
    return {"What": what, "Time": duration(ours), "Yardstick": yardstick, "Its time": duration(theirs), "Ratio": ratio}


def markdown(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
