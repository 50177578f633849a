"""What one browser is looking at: its address, resolved against the library."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

import orjson
import pandas as pd

from dashboard.address import Address
from dashboard.uploads import Uploads
from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError, JloeError, SettingsError
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import Settings
from jloe_engine.simulate.panels import COLORECTAL, PANEL, SECOND_LIBRARY
from jloe_engine.store.references import References
from jloe_engine.store.workspace import Workspace
from jloe_engine.studies.quality import PAPER_MINIMUM, screen_quality

Made = TypeVar("Made")
_POOR_MARK = " †"
NO_PARTNER = " "  # no dataset can have this name
_SIMULATED_PARTNERS = {"reference": PANEL, "other": SECOND_LIBRARY}


@dataclass(frozen=True)
class Site:
    """What all browsers share."""

    workspace: Workspace
    uploads: Uploads
    opening: str = ""  # the dataset named on the command line


@dataclass(frozen=True, eq=False)
class View:
    site: Site
    address: Address
    made: dict[object, Any] = field(default_factory=dict, init=False)  # by `per_view`

    @property
    def workspace(self) -> Workspace:
        return self.site.workspace

    def option(self, name: str, default: str = "") -> str:
        return self.address.options.get(name, default)

    def choice(self, name: str, choices: Mapping[str, str]) -> str:
        """One of the keys of `choices`; by default the first."""
        chosen = self.option(name, next(iter(choices)))
        if chosen not in choices:
            raise SettingsError(f"The address asks for '{chosen}', which is not one of the choices here. Pick again.")
        return chosen

    def structured(self, name: str, default: Any) -> Any:
        """An option that holds JSON, of the same type as `default`."""
        if name not in self.address.options:
            return default
        with suppress(orjson.JSONDecodeError):
            if isinstance(value := orjson.loads(self.option(name)), type(default)):
                return value
        raise SettingsError(f"The address is cut short or mangled at '{name}'. Make that choice again.")

    def many(self, name: str, default: list[str] | None = None) -> list[str]:
        return [str(item) for item in self.structured(name, default or [])]

    def files(self, name: str) -> list[Path]:
        """The files last dropped on the zone `name`."""
        return self.site.uploads.files(self.option(name)) if self.option(name) else []

    def file(self, name: str) -> Path | None:
        return next(iter(self.files(name)), None)

    @property
    def dataset_name(self) -> str:
        return self.option("dataset", self.site.opening or PANEL)

    @cached_property
    def dataset(self) -> Screens:
        return self.workspace.open(self.dataset_name)

    @cached_property
    def tissue(self) -> str:
        groups = self.dataset.kept.groups
        return self.option("tissue", COLORECTAL if COLORECTAL in groups else next(iter(groups)))

    @cached_property
    def references(self) -> References:
        return self.workspace.references()

    @cached_property
    def analysis(self) -> Analysis:
        settings, faults = Settings.typed(self.address.options)
        return Analysis(self.dataset, self.tissue, settings, self.references, faults)

    @property
    def place(self) -> str:
        """The screens in view, for a sentence or a title."""
        return self.dataset_name if self.tissue == ALL else f"{self.dataset_name}, {self.tissue}"

    @property
    def settled(self) -> "View":
        """The same view with its dataset and tissue spelled out, so that a colleague's browser shows the same."""
        named = {"dataset": self.dataset_name}
        with suppress(JloeError):
            named["tissue"] = self.tissue
        return replace(self, address=replace(self.address, options={**named, **self.address.options}))

    def partner_name(self, role: str) -> str:
        """The second dataset, as `reference` or `other`. For real screens only the user can know which."""
        return self.option(role, _SIMULATED_PARTNERS[role] if self.dataset.simulated else "").strip()

    def partner_tissue(self, role: str) -> str:
        groups = self.workspace.open(self.partner_name(role)).kept.groups
        alike = [name for name in groups if name.casefold() == self.tissue.casefold() or len(groups) == 1]
        usual = COLORECTAL if self.dataset.simulated and COLORECTAL in groups else ""
        return self.option(f"{role}_tissue", alike[0] if alike else usual)

    def partner(self, role: str) -> Analysis:
        if not (name := self.partner_name(role)):
            raise AnalysisError(
                f"Choose the {role} dataset. If the list has none that suits, import or download one on the Data page."
            )
        if not (tissue := self.partner_tissue(role)):
            raise AnalysisError(f"Choose a tissue of {name}.")
        return self.analysis.of(self.workspace.open(name), tissue)

    def quality_of(self, screens: Screens) -> pd.DataFrame | None:
        """For marks and hints alone: None where the reference lists are absent, and no result records them."""
        with suppress(JloeError):
            return screen_quality(screens, self.workspace.references().markers(screens))
        return None

    def poor_screens(self, screens: Screens) -> set[str]:
        quality = self.quality_of(screens)
        return set() if quality is None else set(quality.index[quality["f_measure"].to_numpy() < PAPER_MINIMUM])

    def screen_labels(self, screens: Screens) -> dict[str, str]:
        poor = self.poor_screens(screens)
        return {name: name + " (low quality)" * (name in poor) for name in screens.names.tolist()}

    def tick_labels(self, screens: Screens) -> dict[str, str]:
        """Short names for an axis: the tissue that every name ends in says nothing."""
        ending, poor = f"_{screens.tissues[0]}" * (len(screens.groups) == 1), self.poor_screens(screens)
        return {name: name.removesuffix(ending) + _POOR_MARK * (name in poor) for name in screens.names.tolist()}


def poor_mark_note(labels: Mapping[str, str]) -> str:
    return f"{_POOR_MARK} marks a screen of low quality." * any(text.endswith(_POOR_MARK) for text in labels.values())


def per_view(make: Callable[[View], Made]) -> Callable[[View], Made]:
    """For a result that several cards show."""

    @wraps(make)
    def shared(view: View) -> Made:
        if make not in view.made:
            view.made[make] = make(view)
        result: Made = view.made[make]
        return result

    return shared
