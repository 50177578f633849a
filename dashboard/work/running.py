"""Running an action in a process of its own, which can be cancelled until it begins to save."""

import atexit
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from dashboard.actions import Action, Outcome
from dashboard.address import Address
from dashboard.render import attempt
from dashboard.view import Site, View
from jloe_engine.errors import JloeError
from jloe_engine.progress import Progress

CANCELLED = Outcome("Cancelled. No dataset was added or changed.")
GLANCE_SECONDS = 0.05


class Cancelled(BaseException):
    """Not an Exception, so that no action takes it for a failure of its own."""


@dataclass
class Watch:
    """What passes between a running job and those who follow it."""

    share: float = 0
    doing: str = ""
    is_cancelled: bool = False
    saving: tuple[str, str] | None = None  # the name and version of the dataset that it has begun to save


def outcome_of(run: Callable[[View], Outcome], view: View) -> Outcome:
    outcome: Outcome | JloeError = attempt(run, view)
    return Outcome(str(outcome), failed=True) if isinstance(outcome, JloeError) else outcome


def run_apart(action: Action, view: View, argument: str, watch: Watch) -> Outcome:
    # Afresh on every system: a fork would copy the locks that the server's other threads hold.
    spawning, home = multiprocessing.get_context("spawn"), view.workspace.home
    ours, theirs = spawning.Pipe()
    with home.scratch() as temporary, ours:
        process = spawning.Process(
            target=_work, args=(theirs, action.run, view.site, view.address, argument, temporary)
        )
        with theirs:
            process.start()

        def stop() -> None:
            _kill_family(process.pid)
            process.join()

        atexit.register(stop)
        try:
            outcome = _followed(ours, process.sentinel, watch)
        finally:
            atexit.unregister(stop)
            stop()
    home.sweep()
    return outcome or _last_words(action, view, watch)


def _followed(pipe: Any, sentinel: int, watch: Watch) -> Outcome | None:
    """None if the process died. One thread both permits a save and cancels, so no job is cancelled having saved."""
    with suppress(EOFError, OSError):
        while watch.saving or not watch.is_cancelled:
            ready = wait([pipe, sentinel], GLANCE_SECONDS)
            if pipe not in ready:
                if ready:
                    return None
                continue
            match pipe.recv():
                case Outcome() as outcome:
                    return outcome
                case ("progress", share, doing):
                    watch.share, watch.doing = share, doing
                case ("saving", name, version):
                    watch.saving = name, version
                    pipe.send("go on")
        return CANCELLED
    return None


def _last_words(action: Action, view: View, watch: Watch) -> Outcome:
    versions = {entry.version for entry in view.workspace.library.entries().values()}
    saved = watch.saving[0] if watch.saving and watch.saving[1] in versions else ""
    fate = f"It had saved '{saved}'." if saved else "No dataset was added or changed."
    return Outcome(f"{action.title} was stopped on the server, perhaps for lack of memory. {fate}", failed=True)


def _kill_family(pid: int | None) -> None:
    import psutil  # not needed to start

    with suppress(psutil.NoSuchProcess):
        head = psutil.Process(pid)
        for member in [*head.children(recursive=True), head]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def _work(
    pipe: Any,
    run: Callable[[View, str, Progress], Outcome],
    site: Site,
    address: Address,
    argument: str,
    temporary: Path,
) -> None:
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            pipe.send(message)

    def ask_to_save(name: str, version: str) -> None:
        send(("saving", name, version))
        pipe.recv()

    def progress(share: float, doing: str) -> None:
        send(("progress", float(share), doing))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process
    threading.Thread(target=_end_with_server, daemon=True).start()
    tempfile.tempdir = str(temporary)  # which the server removes, however this process ends
    site.workspace.library = replace(site.workspace.library, announce=ask_to_save)
    send(outcome_of(lambda view: run(view, argument, progress), View(site, address)))
    _end_with_server()  # which kills this process and its helpers once it has the outcome


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
    _kill_family(os.getpid())
