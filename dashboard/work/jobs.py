"""Every press of a button is a job, whose state the server keeps. Long ones wait their turn."""

import threading
from dataclasses import asdict, dataclass, field
from typing import Any

from dashboard import drafts
from dashboard.actions import Action, Outcome
from dashboard.render import attempt
from dashboard.view import View
from dashboard.work.running import CANCELLED, Cancelled, Watch, outcome_of, run_apart

# How many long jobs run at once, in processes of their own and in the server's.
PLACES = {"process": 2, "server": 1}
REMEMBERED = 1000  # ended jobs, so that a request that comes again is not carried out again


@dataclass(eq=False)
class Job:
    id: str
    browser: str
    action: Action
    argument: str
    lane: str  # one of `PLACES`; empty for a quick job
    view: View | None  # until it ends
    watch: Watch = field(default_factory=Watch)
    outcome: Outcome | None = None
    is_reported: bool = False
    ended: threading.Event = field(default_factory=threading.Event)

    def repeats(self, other: "Job") -> bool:
        is_alike = (self.browser, self.action, self.argument) == (other.browser, other.action, other.argument)
        return is_alike and bool(self.view and other.view and self.view.address == other.view.address)


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}  # by the id of each order; a repeated order shares the first one's job
        self._lanes: dict[str, list[Job]] = {lane: [] for lane in PLACES}
        self._changed = threading.Condition()

    def submit(self, id_: str, browser: str, action: Action, argument: str, view: View, cancel: bool = False) -> Job:
        """The job for an order, which is started only if it is new."""
        # If even that can't be told, the action fails at once and says why.
        is_long = attempt(action.is_long, view) is True
        lane = ("process" if action.own_process else "server") if is_long else ""
        job = Job(id_, browser, action, argument, lane, view, Watch(is_cancelled=cancel))
        with self._changed:
            if known := self._jobs.get(id_) or next(filter(job.repeats, self._jobs.values()), None):
                return self._jobs.setdefault(id_, known)
            for forgotten in [key for key, old in self._jobs.items() if old.outcome][:-REMEMBERED]:
                del self._jobs[forgotten]
            self._jobs[id_] = job
            if lane:
                self._lanes[lane].append(job)
        threading.Thread(target=self._run, args=(job, view), daemon=True).start()
        return job

    def cancel(self, id_: str) -> None:
        with self._changed:
            if job := self._jobs.get(id_):
                job.watch.is_cancelled = True
                self._changed.notify_all()

    def states(self, browser: str, watched: list[str], reported: list[str]) -> dict[str, Any]:
        """A browser's jobs that it watches or has yet to report, by the id of each order."""
        with self._changed:
            for id_ in reported:
                if id_ in self._jobs:
                    self._jobs[id_].is_reported = True
            return {
                id_: self._state(job)
                for id_, job in self._jobs.items()
                if id_ in watched or (job.browser == browser and id_ == job.id and not job.is_reported)
            }

    def _state(self, job: Job) -> dict[str, Any]:
        doing = job.watch.doing or job.action.title
        if not job.outcome and self._must_wait(job):
            ahead = self._lanes[job.lane].index(job)
            doing = f"{job.action.title}: waiting for {'another job' if ahead == 1 else f'{ahead} other jobs'}"
        return {
            "job": job.id,
            "title": job.action.title,
            "doing": doing,
            "share": job.watch.share,
            "cancellable": bool(job.lane) and not job.watch.saving,
            "outcome": job.outcome and asdict(job.outcome),
        }

    def _must_wait(self, job: Job) -> bool:
        return bool(job.lane) and self._lanes[job.lane].index(job) >= PLACES[job.lane]

    def _run(self, job: Job, view: View) -> None:
        with self._changed:
            self._changed.wait_for(lambda: job.watch.is_cancelled or not self._must_wait(job))
        outcome = CANCELLED if job.watch.is_cancelled else outcome_of(lambda view: _carried_out(job, view), view)
        with self._changed:
            job.outcome, job.view = outcome, None
            if job.lane:
                self._lanes[job.lane].remove(job)
            self._changed.notify_all()
        job.ended.set()
        drafts.release()
        view.workspace.release()


def _carried_out(job: Job, view: View) -> Outcome:
    if job.lane == "process":
        return run_apart(job.action, view, job.argument, job.watch)

    def progress(share: float, doing: str) -> None:
        if job.lane and job.watch.is_cancelled:
            raise Cancelled
        job.watch.share, job.watch.doing = share, doing

    try:
        outcome = job.action.run(view, job.argument, progress)
    except Cancelled:
        return CANCELLED
    return CANCELLED if outcome.download and job.watch.is_cancelled else outcome
