"""What is being analysed: options as text, as a page's address holds them, resolved to datasets and settings."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, wraps
from typing import Any, TypeVar

import orjson
import pandas as pd

from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError, JloeError, SettingsError
from jloe_engine.method.hits import Hits
from jloe_engine.plots.marks import POOR_MARK
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import Settings
from jloe_engine.simulate.panels import COLORECTAL, PANEL, SECOND_LIBRARY
from jloe_engine.store.references import References
from jloe_engine.store.workspace import Workspace
from jloe_engine.studies.quality import PAPER_MINIMUM, screen_quality

Made = TypeVar("Made")
NO_PARTNER = " "  # no dataset can have this name


def as_option(words: Iterable[str]) -> str:
    """A list, as an option holds it."""
    return orjson.dumps(list(words)).decode()


class Run:
    """A dataset's role is the option that names it: `dataset`, `panel`, `other`..."""

    def __init__(
        self,
        workspace: Workspace,
        options: Mapping[str, str],
        given: Mapping[str, Screens] | None = None,
        references: References | None = None,
    ) -> None:
        """`given` has, by role, the datasets that were read from files and are not in the library."""
        self.workspace, self.options, self.given = workspace, options, given or {}
        self.references = references or workspace.references()
        self.progress: Progress | None = quietly  # of slow callers; set it before any result is made
        self.opened: dict[str, Screens] = {}  # by role: what the settings file must record
        self.defaults: dict[str, str] = {}  # options whose default depends on what is here, as they were resolved
        self.made: dict[object, Any] = {}  # by `per_run`

    def at(self, **changes: str) -> "Run":
        """With other options. What it opens counts as opened here."""
        run = Run(self.workspace, {**self.options, **changes}, self.given, self.references)
        run.opened, run.defaults, run.progress = self.opened, self.defaults, self.progress
        return run

    def option(self, name: str, default: str = "") -> str:
        return self.options.get(name, default)

    def choice(self, name: str, choices: Mapping[str, str]) -> str:
        """One of the keys of `choices`; by default the first."""
        chosen = self.option(name, next(iter(choices)))
        if chosen not in choices:
            raise SettingsError(f"'{chosen}' is not one of the choices here. Pick again.")
        return chosen

    def structured(self, name: str, default: Any) -> Any:
        """An option that holds JSON, of the same type as `default`."""
        if name not in self.options:
            return default
        with suppress(orjson.JSONDecodeError):
            if isinstance(value := orjson.loads(self.option(name)), type(default)):
                return value
        raise SettingsError(f"The address is cut short or mangled at '{name}'. Make that choice again.")

    def many(self, name: str, default: list[str] | None = None) -> list[str]:
        return [str(item) for item in self.structured(name, default or [])]

    @property
    def dataset_name(self) -> str:
        return self.option("dataset", PANEL)

    def _open(self, role: str, name: str) -> Screens:
        if role not in self.opened:
            self.opened[role] = self.given.get(role) or self.workspace.open(name)
        return self.opened[role]

    @property
    def dataset(self) -> Screens:
        return self._open("dataset", self.dataset_name)

    @cached_property
    def tissue(self) -> str:
        groups = self.dataset.kept.groups
        return self.option("tissue", COLORECTAL if COLORECTAL in groups else next(iter(groups)))

    @cached_property
    def analysis(self) -> Analysis:
        settings, faults = Settings.typed(self.options)
        return Analysis(
            self.dataset, self.tissue, settings, self.references, faults, self._panel, self._against, self.progress
        )

    def _panel(self) -> Screens | None:
        if not self.partner_name("panel"):
            return None
        return self.partner_dataset("panel").kept.tissue(self.option("panel_tissue", ALL))

    @property
    def suggested_panel(self) -> dict[str, str]:
        """The option `panel`, for a page to pin. A dataset's own screens share its guides' faults, so never those."""
        if self.dataset.simulated:
            return {"panel": SECOND_LIBRARY if self.dataset.name == PANEL else PANEL}
        name = self.workspace.holding("pancancer")
        return {"panel": name} if name and name != self.dataset.name else {}

    @property
    def lenders(self) -> str:
        """The role of the dataset that JLOE draws from for every screen, if there is one.

        It is that of `--against`. Screens that are each alone take My screens' reference, so that all results agree.
        """
        if self.partner_name("against"):
            return "against"
        is_lent = self.partner_name("reference") and self.dataset.kept.are_each_alone
        return "reference" if is_lent and self.partner_tissue("reference") else ""

    def _against(self) -> Hits | None:
        return self.partner(self.lenders).hits if self.lenders else None

    @property
    def place(self) -> str:
        """The screens in view, for a sentence or a title."""
        return self.dataset_name if self.tissue == ALL else f"{self.dataset_name}, {self.tissue}"

    def partner_name(self, role: str) -> str:
        """A second dataset; empty where none is chosen."""
        return self.option(role).strip()

    def partner_dataset(self, role: str) -> Screens:
        if not (name := self.partner_name(role)):
            raise AnalysisError(
                "Choose the other dataset. If the list has none that suits, import or download one on the Data page."
            )
        return self._open(role, name)

    def partner_tissue(self, role: str) -> str:
        groups = self.partner_dataset(role).kept.groups
        alike = [name for name in groups if name.casefold() == self.tissue.casefold() or len(groups) == 1]
        usual = COLORECTAL if self.dataset.simulated and COLORECTAL in groups else ""
        return self.option(f"{role}_tissue", alike[0] if alike else usual)

    def partner(self, role: str) -> Analysis:
        if not (tissue := self.partner_tissue(role)):
            raise AnalysisError(f"Choose a tissue of {self.partner_name(role)}.")
        return self.analysis.of(self.partner_dataset(role), tissue)

    def quality_of(self, screens: Screens) -> pd.DataFrame | None:
        """For marks and hints alone: None where the reference lists are absent, and no result records them."""
        with suppress(JloeError):
            return screen_quality(screens, self.workspace.references(**self.references.files).markers(screens))
        return None

    def poor_screens(self, screens: Screens) -> set[str]:
        quality = self.quality_of(screens)
        return set() if quality is None else set(quality.index[quality["f_measure"].to_numpy() < PAPER_MINIMUM])

    def screen_labels(self, screens: Screens) -> dict[str, str]:
        poor = self.poor_screens(screens)
        return {name: f"{name} (low quality)" if name in poor else name for name in screens.names.tolist()}

    def tick_labels(self, screens: Screens) -> dict[str, str]:
        """Short names for an axis: the tissue that every name ends in says nothing."""
        ending, poor = f"_{screens.tissues[0]}" if len(screens.groups) == 1 else "", self.poor_screens(screens)
        return {name: name.removesuffix(ending) + (POOR_MARK if name in poor else "") for name in screens.names}


def per_run(make: Callable[[Run], Made]) -> Callable[[Run], Made]:
    """For what several results show."""

    @wraps(make)
    def shared(run: Run) -> Made:
        if make not in run.made:
            run.made[make] = make(run)
        result: Made = run.made[make]
        return result

    return shared
