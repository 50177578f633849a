"""Running an action: at once, or as a Dash background callback with a progress bar and Cancel."""

import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import diskcache
import multiprocess
import psutil
from dash import ClientsideFunction, Dash, DiskcacheManager, Input, Output, no_update

from dashboard.navigation import requested_view
from dashboard.render import attempt
from dashboard.view import Site
from dashboard.work.actions import ACTIONS, Outcome
from jloe_engine.errors import JloeError
from jloe_engine.progress import Progress, quietly

POLL_MILLISECONDS = 150


class SpawningManager(DiskcacheManager):
    """Starts jobs afresh on every system. A fork would copy the locks that the server's other threads hold."""

    def __init__(self, site: Site) -> None:
        self.site = site
        # Apart from the result cache, so that clearing that loses no running job.
        folder = tempfile.mkdtemp(prefix="jloe-jobs-")
        super().__init__(diskcache.Cache(folder))  # type: ignore[no-untyped-call]
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)

    def call_job_fn(self, key: str, job_fn: Callable[..., None], args: Any, context: Any) -> int:
        progress_key = self._make_progress_key(key)  # type: ignore[no-untyped-call]
        process = multiprocess.get_context("spawn").Process(
            target=job_fn,
            # Dash keeps one job function for all the apps of a process, so it is told its site here.
            args=(key, progress_key, [self.site, *args], context),
            kwargs={"expire": self.UNCACHED_RESULT_EXPIRE},
        )
        process.start()
        return int(process.pid)


def _outcome(site: Site, order: dict[str, Any], progress: Progress) -> dict[str, Any]:
    action = ACTIONS[order["action"]]
    outcome = attempt(lambda view: action.run(view, order["argument"], progress), requested_view(site, order))
    return asdict(Outcome(str(outcome), failed=True) if isinstance(outcome, JloeError) else outcome) | {"order": order}


def _end_with_server() -> None:
    multiprocess.parent_process().join()
    for helper in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            helper.kill()
    os._exit(1)


def _job(set_progress: Callable[[tuple[str, str]], None], site: Site, order: dict[str, Any]) -> dict[str, Any]:
    threading.Thread(target=_end_with_server, daemon=True).start()
    return _outcome(site, order, lambda share, doing: set_progress((str(share), doing)))


def register(app: Dash, site: Site) -> None:
    @app.callback(Output("outcome", "data"), Output("job", "data"), Input("action", "data"), prevent_initial_call=True)
    def act(order: dict[str, Any]) -> tuple[Any, Any]:
        # If even that can't be told, the action fails at once and says why.
        if attempt(ACTIONS[order["action"]].is_long, requested_view(site, order)) is True:
            return no_update, order
        return _outcome(site, order, quietly), no_update

    app.callback(
        Output("job-outcome", "data"),
        Input("job", "data"),
        background=True,
        interval=POLL_MILLISECONDS,
        progress=[Output("job-share", "value"), Output("job-doing", "children")],
        progress_default=["0", "Starting"],
        running=[(Output("job-bar", "hidden"), False, True)],
        cancel=[Input("job-cancel", "n_clicks")],
        prevent_initial_call=True,
    )(_job)
    for store in ("outcome", "job-outcome"):
        app.clientside_callback(
            ClientsideFunction("jloe", "actionEnded"), Input(store, "data"), prevent_initial_call=True
        )
