"""What a user can say about how files are to be read."""

from dataclasses import asdict, dataclass
from typing import Any

from jloe_engine.errors import InputError
from jloe_engine.kinds import KINDS
from jloe_engine.settings import SPECS

GENES_IN_ROWS, GENES_IN_COLUMNS = "genes-in-rows", "genes-in-columns"
CHOICES = {
    "kind": tuple(KINDS),
    "orientation": (GENES_IN_ROWS, GENES_IN_COLUMNS),
    "duplicates": ("mean", "first", "highest", "lowest"),
}


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves a matter to the file."""

    kind: str | None = None
    threshold: float | None = None  # where a hit begins, for kinds other than bf
    orientation: str | None = None
    duplicates: str | None = None  # what to keep of a gene that is listed twice with different scores
    column: str | None = None  # the score column of a long table
    sheet: str | None = None
    member: str | None = None  # the one file to read from an archive
    group_by: str | None = None  # the sample table's column that gives the tissue

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not '{value}'.")
        if self.threshold is not None:
            SPECS["score_threshold"].checked(self.threshold)

    @property
    def stated(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}
