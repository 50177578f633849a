"""A browser's address: the page, and every choice made on it. The server remembers neither."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

HOME_PAGE = "fit"
MODEL = ("model_essentials", "model_fdr")
# What a form on the Data page holds. It means nothing on another page.
READING = ("kind", "hit_at", "orientation", "duplicates", "column", "sheet", "member")
FORM = (
    *("scores", "samples", "expression", "counts", "guides", "upload", "name", "edits", *READING),
    *("group_by", "symbols", "unlabelled", "resampling", "coding", "multi_target"),
    *("rename", "regroup", "no_expression", "sample_sheet"),
)
_OF_TISSUE = ("screen", "mine", "my_screen", *MODEL)
# A choice that is dropped when the one it was made under changes.
DEPENDENTS = {
    "dataset": (
        *("tissue", *_OF_TISSUE, "score_threshold", "wild_type", "knockout", "part", "lists", "sets", "complex"),
        *("reference", "reference_tissue", "other", "other_tissue", "scored", "chromosome", *FORM),
    ),
    "tissue": _OF_TISSUE,
    "mine": ("my_screen",),
    "lists": ("part",),
    "reference": ("reference_tissue",),
    "other": ("other_tissue",),
    "scores": (*READING, "name", "edits"),
    "samples": ("group_by",),
    "counts": ("name", "edits"),
    "kind": ("hit_at",),
    "orientation": ("edits",),
}


def as_option(words: Iterable[str]) -> str:
    """A list, as an option holds it."""
    return orjson.dumps(list(words)).decode()


@dataclass(frozen=True)
class Address:
    page: str = HOME_PAGE
    options: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, sent: Mapping[str, Any]) -> "Address":
        return cls(str(sent["page"]) or HOME_PAGE, {str(name): str(text) for name, text in sent["options"].items()})

    def moved(self, page: str | None, changes: Mapping[str, str]) -> "Address":
        """The address after a link or a control. An empty value removes its option.

        >>> Address("fit", {"dataset": "A", "tissue": "SKIN", "cap": "8"}).moved("gene", {"dataset": "B"})
        Address(page='gene', options={'cap': '8', 'dataset': 'B'})
        """
        changed = [name for name, text in changes.items() if text != self.options.get(name, "")]
        dropped = {dependent for name in changed for dependent in DEPENDENTS.get(name, ())}
        if page and page != self.page:
            dropped |= set(FORM)
        kept = {name: text for name, text in self.options.items() if name not in dropped and name not in changes}
        return Address(page or self.page, kept | {name: text for name, text in changes.items() if text})
