"""A browser's address: the page, and every choice made on it. The server remembers neither."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from jloe_engine.plots.export import SIZES
from jloe_engine.settings import SPECS

HOME_PAGE = "fit"
# What a form on the Data page holds. It means nothing on another page.
READING = ("kind", "hit_at", "orientation", "duplicates", "column", "sheet", "member")
FORM = (
    *("scores", "samples", "expression", "counts", "guides", "upload", "name", "edits", *READING),
    *("group_by", "symbols", "unlabelled", "resampling", "coding", "multi_target"),
    *("rename", "regroup", "no_expression", "sample_sheet"),
)
_GRID = [f"{side}_{end}" for side in ("fdr", "essentials") for end in ("from", "to", "step")]
# What suits any dataset. Every other option was chosen for one, and is dropped with it.
GENERAL = (*(name for name in SPECS if name not in (*_GRID, "score_threshold")), *SIZES, "gene", "genes", "listed")
# Options that are dropped when the one they were chosen under changes. A page declares further ones.
# A change of one that is named here also redraws the controls.
DEPENDENTS = {
    "min_quality": (),  # none, but the menus of screens have to follow it
    "scores": (*READING, "name", "edits"),
    "samples": ("group_by",),
    "counts": ("name", "edits"),
    "kind": ("hit_at",),
    "orientation": ("edits",),
}


def table_options(card: str) -> tuple[str, str]:
    """The options that hold a table's search and its sorting: a column's name, after a minus for descending."""
    return f"{card}.search", f"{card}.sort"


def is_of_a_table(option: str) -> bool:
    return option.endswith(table_options(""))


@dataclass(frozen=True)
class Address:
    page: str = HOME_PAGE
    options: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, sent: Mapping[str, Any]) -> "Address":
        return cls(str(sent["page"]) or HOME_PAGE, {str(name): str(text) for name, text in sent["options"].items()})
