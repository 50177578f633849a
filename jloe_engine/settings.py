"""Every setting with its default, range and explanation, declared once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Literal

from jloe_engine.errors import SettingsError
from jloe_engine.keywords import require_known
from jloe_engine.published import BIN_FDRS, POOLED
from jloe_engine.words import listing

# What a bad value puts out of reach: everything that counts hits, or only one analysis.
Scope = Literal["hits", "fit", "jloe", "calls", "tissues", "planner"]


@dataclass(frozen=True)
class Spec:
    """What a setting may be. Percentages are fractions here, and percent only where people type them."""

    scope: Scope
    label: str
    explanation: str
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    percent: bool = False
    choices: tuple[str, ...] = ()
    word: bool = False  # a name, which whoever looks it up checks

    def checked(self, value: object) -> float | str:
        if self.word:
            return str(value)
        if self.choices:
            if value not in self.choices:
                raise SettingsError(f"{self.label} must be one of {listing(self.choices)}, not '{value}'.")
            return str(value)
        if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
            raise SettingsError(f"{self.label} must be a number, not '{value}'.")
        number = float(value)
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            unit = "%" if self.percent else ""
            low, high, given = (f"{self.shown(x):,}{unit}" for x in (self.low, self.high, number))
            what = "a whole number " if self.whole else ""
            raise SettingsError(f"{self.label} must be {what}from {low} to {high}, not {given}.")
        return int(number) if self.whole else number

    def typed(self, text: str, percent: bool = True) -> float | str:
        """The value that a person means by `text`, who may be writing shares as fractions or in percent."""
        if self.choices or self.word:
            return self.checked(text)
        # Whole numbers here run to thousands, and fractions don't: that tells the two commas apart.
        plain = text.replace("−", "-").replace(",", "" if self.whole and text[-4:-3] == "," else ".")
        try:
            number = float(plain.removesuffix("%") if self.percent else plain)
        except ValueError:
            return self.checked(text)
        return self.checked(round(number / 100, 12) if self.percent and percent else number)

    def shown(self, value: float | str) -> float | str:
        """The value as a person would type it."""
        if isinstance(value, str):
            return value
        number = round(float(value) * (100 if self.percent else 1), 10)
        return int(number) if number.is_integer() else number


def _setting(default: object, scope: Scope, label: str, explanation: str, *span: float, **form: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(scope, label, explanation, *span, **form)})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Settings:
    """The settings of every analysis. `None` leaves a value to the data.

    >>> Settings(threshold=5).cutoff
    2.0
    """

    threshold: float = _setting(
        10.0, "hits", "BF threshold", "A gene is a hit when its Bayes factor (BF) is at least this.", 0, 1000
    )
    score_threshold: float | None = _setting(
        None, "hits", "Hit threshold", "Where a hit begins, for scores that are not Bayes factors.", -1e6, 1e6
    )
    panel_size: int = _setting(
        8, "hits", "Screens in a draw", "How many screens are weighed together.", 1, 30, whole=True
    )
    min_quality: float = _setting(
        0.0, "hits", "Minimum screen quality", "Leave out screens with a lower F-measure. 0 keeps all.", 0, 1
    )

    base_prior: float = _setting(
        -3.0, "jloe", "Base prior", "Log2 odds that a gene is essential, before any evidence.", -20, 20
    )
    cap: float = _setting(9.0, "jloe", "Cap", "The largest prior that other screens can lend.", -20, 100)
    floor: float = _setting(-2.0, "jloe", "Floor", "No gene with a lower BF is ever rescued.", -100, 1000)
    min_call: float = _setting(
        0.95, "jloe", "Minimum call frequency", "The share of draws that must agree on a call.", 0.01, 1
    )
    priors: str = _setting(
        "auto",
        "jloe",
        "Source of priors",
        "Automatic takes the tissue's own if it has two draws' worth of screens.",
        choices=("auto", "own", "published"),
    )
    published_tissue: str = _setting(
        POOLED, "jloe", "Published priors", "Which of the paper's priors to use.", choices=tuple(BIN_FDRS)
    )
    rule: str = _setting(
        "paper",
        "jloe",
        "Rule",
        "The authors' notebook raises the prior by rank alone, even with no call above.",
        choices=("paper", "notebook"),
    )

    fdr_from: float = _setting(0.01, "fit", "FDR from", "The lowest FDR tried.", 0, 0.99, percent=True)
    fdr_to: float = _setting(0.2, "fit", "FDR to", "The highest FDR tried.", 0, 0.99, percent=True)
    fdr_step: float = _setting(0.005, "fit", "FDR step", "The gap between FDRs.", 1e-6, 0.99, percent=True)
    essentials_from: int | None = _setting(
        None, "fit", "Essentials from", "The fewest essential genes tried.", 1, 1e6, whole=True
    )
    essentials_to: int | None = _setting(
        None, "fit", "Essentials to", "The most essential genes tried.", 1, 1e6, whole=True
    )
    essentials_step: int | None = _setting(
        None, "fit", "Essentials step", "The gap between numbers of essential genes.", 1, 1e6, whole=True
    )
    fit_depth: int = _setting(
        8, "fit", "Fit depth", "Screens of the curve to fit. Deeper fits find more misses.", 3, 20, whole=True
    )

    min_frequency: float = _setting(
        3 / 8,
        "tissues",
        "Minimum hit frequency",
        "The share of a tissue's screens that makes a gene high-confidence. The paper's is 3 of 8.",
        0.01,
        1,
        percent=True,
    )
    min_screens: int = _setting(
        16, "tissues", "Minimum tissue size", "Smaller tissues are left out.", 1, 100_000, whole=True
    )

    target_recall: float = _setting(
        0.9, "planner", "Target recall", "The share of essential genes to find.", 0.01, 1, percent=True
    )
    target_fdr: float = _setting(
        0.05, "planner", "Target FDR", "The share of false calls that you can accept.", 0, 1, percent=True
    )

    caller: str = _setting("jloe", "calls", "Caller", "What decides that a gene is essential.", word=True)
    max_fdr: float = _setting(
        0.05, "calls", "FDR", "The share of a list that may be expected to be false.", 0, 0.5, percent=True
    )

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            value = getattr(self, name)
            if value is not None or DEFAULTS[name] is not None:
                object.__setattr__(self, name, spec.checked(value))

    @property
    def cutoff(self) -> float:
        """The log2 odds that a call needs."""
        return self.threshold + self.base_prior

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Settings":
        require_known(options, SPECS, "setting")
        return cls(**options)

    @classmethod
    def typed(cls, texts: Mapping[str, str]) -> tuple["Settings", dict[Scope, str]]:
        """The settings in a form or an address, and for each scope the first value that made no sense."""
        values: dict[str, Any] = {}
        faults: dict[Scope, str] = {}
        for name, spec in SPECS.items():
            if text := texts.get(name, "").strip():
                try:
                    values[name] = spec.typed(text)
                except SettingsError as error:
                    faults.setdefault(spec.scope, str(error))
        return cls(**values), faults

    def as_typed(self) -> dict[str, str]:
        """The settings that differ from the defaults, as `typed` reads them."""
        changed = (name for name in SPECS if getattr(self, name) != DEFAULTS[name])
        return {name: str(SPECS[name].shown(getattr(self, name))) for name in changed}


SPECS: dict[str, Spec] = {item.name: item.metadata["spec"] for item in fields(Settings)}
DEFAULTS: dict[str, Any] = {item.name: item.default for item in fields(Settings)}
