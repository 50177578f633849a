"""The datasets that a command names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jloe_engine.errors import InputError
from jloe_engine.reports.record import Record
from jloe_engine.screens import Screens
from jloe_engine.store.references import References
from jloe_engine.store.workspace import Workspace
from jloe_engine.words import listing


@dataclass(frozen=True)
class NamedDatasets:
    """By role. With a settings file, each must be the one that it records."""

    workspace: Workspace
    references: References
    record: Record | None
    update_symbols: bool
    given: dict[str, Screens] = field(default_factory=dict)

    def read(self, role: str, paths: Sequence[Path], **reading: Any) -> None:
        recorded = self.record.datasets if self.record else {}
        if role == "against" and role not in recorded:  # the flag also hands over the files of the pages' references
            for other in [name for name in ("reference", "pair_reference") if name in recorded]:
                self.read(other, paths)
            if self.given.keys() & {"reference", "pair_reference"}:
                return
        earlier = recorded.get(role)
        if len(paths) == 1 and not paths[0].exists() and str(paths[0]) in self.workspace:
            if reading:
                raise InputError(f"A library dataset is already read, so {listing(reading)} can't apply to it.")
            screens = self.workspace.open(str(paths[0]))
        else:
            if earlier:
                reading = {**earlier.reading, "kind": earlier.kind, **reading}
            updated = earlier.symbols_updated if earlier else self.update_symbols
            screens = self.workspace.read(paths, symbols=self.references.symbols_file() if updated else None, **reading)
        self.given[role] = earlier.restored(screens) if earlier else screens

    @property
    def options(self) -> dict[str, str]:
        recorded = self.record.options(self.workspace, self.references, self.given) if self.record else {}
        return recorded | {role: screens.name for role, screens in self.given.items()}
