"""What one browser is looking at: its address as a run, and what it has uploaded."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, cast

from dashboard.address import Address
from dashboard.uploads import Uploads
from jloe_engine.errors import JloeError
from jloe_engine.reports.run import Run, per_run
from jloe_engine.reports.topics import TOPICS
from jloe_engine.store.workspace import Workspace

Made = TypeVar("Made")


@dataclass(frozen=True)
class Site:
    """What all browsers share."""

    workspace: Workspace
    uploads: Uploads
    opening: str = ""  # the dataset named on the command line


class View(Run):
    def __init__(self, site: Site, address: Address) -> None:
        super().__init__(site.workspace, ({"dataset": site.opening} if site.opening else {}) | dict(address.options))
        self.site, self.address = site, address
        self.progress = None  # a page is waiting

    def files(self, name: str) -> list[Path]:
        """The files last dropped on the zone `name`."""
        return self.site.uploads.files(self.option(name)) if self.option(name) else []

    def file(self, name: str) -> Path | None:
        return next(iter(self.files(name)), None)

    @property
    def settled(self) -> "View":
        """The same view with what it leaves to defaults spelled out, so that a colleague's browser shows the same."""
        named = {"dataset": self.dataset_name}
        with suppress(JloeError):
            named["tissue"] = self.tissue
            if "panel" in self.analysis.caller.controls:
                named |= self.suggested_panel
            for topic in (topic for topic in TOPICS if topic.name == self.address.page):
                named |= topic.pins(self)
        return View(self.site, replace(self.address, options={**named, **self.address.options}))


def per_view(make: Callable[[View], Made]) -> Callable[[View], Made]:
    """For what several cards show."""
    return per_run(cast(Callable[[Run], Made], make))
