"""The datasets that a command names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jloe_engine.cli.common import say
from jloe_engine.errors import ChoiceError, InputError, NoThresholdError, SettingsError
from jloe_engine.method.hits import Hits
from jloe_engine.reports.record import Record
from jloe_engine.screens import Screens
from jloe_engine.settings import SPECS
from jloe_engine.store.references import References
from jloe_engine.store.workspace import Workspace
from jloe_engine.words import listing

READING = ("kind", "threshold", "duplicates", "orientation", "column", "sheet", "member")


def readings(texts: Sequence[str], flags: Sequence[str]) -> dict[str, dict[str, Any]]:
    """What `--read` says of the file of each flag.

    >>> readings(["compare.threshold=-1"], ["compare"])
    {'compare': {'threshold': -1.0}}
    """
    said: dict[str, dict[str, Any]] = {flag: {} for flag in flags}
    for text in texts:
        name, _, value = text.partition("=")
        flag, _, option = name.partition(".")
        if flag not in said or option not in READING or not value:
            raise InputError(
                f"--read takes FLAG.OPTION=VALUE, such as compare.kind=bf, and not '{text}'. The flag is one that "
                f"names a second dataset (here {listing(flags) or 'none does'}), and the option is one of "
                f"{', '.join(READING)}."
            )
        said[flag][option] = SPECS["score_threshold"].typed(value) if option == "threshold" else value
    return said


def _how_to_state(option: str, flag: str) -> str:
    return f"--read {flag}.{option}=..." if flag else f"--{option}"


@dataclass(frozen=True)
class NamedDatasets:
    """By role. With a settings file, each must be the one that it records."""

    workspace: Workspace
    references: References
    record: Record | None
    update_symbols: bool
    given: dict[str, Screens] = field(default_factory=dict)

    def read(self, role: str, paths: Sequence[Path], reading: Mapping[str, Any], flag: str = "") -> None:
        """`flag` named the paths, unless they are the command's input."""
        recorded = self.record.datasets if self.record else {}
        if role == "against" and role not in recorded:  # the flag also hands over the files of the pages' references
            for other in [name for name in ("reference", "pair_reference") if name in recorded]:
                self.read(other, paths, reading, flag)
            if self.given.keys() & {"reference", "pair_reference"}:
                return
        earlier = recorded.get(role)
        if len(paths) == 1 and not paths[0].exists() and str(paths[0]) in self.workspace:
            if reading:
                raise InputError(
                    f"{paths[0]} is in the library, and already read, so {listing(reading)} can't apply to it. "
                    "Give its file instead."
                )
            screens = self.workspace.open(str(paths[0]))
            say(f"{screens.name} holds {screens.kind.title}.")
        elif earlier:
            reading = {**earlier.reading, "kind": earlier.kind, **reading}
            screens = earlier.restored(self._from_files(paths, reading, flag, earlier.symbols_updated))
        else:
            screens = self._from_files(paths, reading, flag, self.update_symbols)
        if earlier:
            earlier.require_same(screens)
        self.given[role] = screens

    def _from_files(self, paths: Sequence[Path], reading: Mapping[str, Any], flag: str, updated: bool) -> Screens:
        try:
            screens = self.workspace.read(paths, symbols=self.references.symbols_file() if updated else None, **reading)
        except ChoiceError as error:
            if not flag:
                raise
            raise InputError(f"{error} ({_how_to_state(error.option, flag)}: {listing(error.choices, 12)})") from None
        say(screens.kind_sentence + ("" if "kind" in reading else f" ({_how_to_state('kind', flag)})"))
        return screens

    @property
    def options(self) -> dict[str, str]:
        recorded = self.record.options(self.workspace, self.references, self.given) if self.record else {}
        return recorded | {role: screens.name for role, screens in self.given.items()}


def require_threshold(hits: Hits, flag: str, stated: float | None) -> None:
    """A second dataset must have a threshold, and any that was stated for it must be the one in force."""
    name = hits.screens.name
    try:
        threshold = hits.threshold
    except NoThresholdError as error:
        raise SettingsError(f"{name}: {error} For a file, that is {_how_to_state('threshold', flag)}") from None
    if stated not in (None, threshold):
        raise SettingsError(
            f"A hit in {name} is {hits.definition} in this run, as in any {hits.screens.kind.title}. "
            f"Leave --read {flag}.threshold out."
        )
