"""How a page is declared: an answer, and cards that are each a function of the view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pandas as pd

from dashboard.view import View
from jloe_engine.plots.theme import Figure

# Text, Dash components, or a list of them.
Children = Any


@dataclass(frozen=True)
class Plot:
    figure: Figure
    data: Callable[[], pd.DataFrame]  # made only when it is downloaded
    caption: str
    caveat: str  # "simulated data" and the like, which then stands on the figure and in its data
    finding: str = ""  # the outcome in a sentence, which stands out from the caption
    beside: Children = None  # on the page only, under the caption


@dataclass(frozen=True)
class Rows:
    table: pd.DataFrame
    caption: str
    caveat: str
    finding: str = ""
    beside: Children = None
    titles: Mapping[str, str] = field(default_factory=dict)  # for columns whose usual title won't do
    hidden: Sequence[str] = ()  # columns that only the download has
    editable: Sequence[str] = ()  # edits go into the option `edits`, by row and column

    def data(self) -> pd.DataFrame:
        return self.table


@dataclass(frozen=True)
class Card:
    """`make` returns a Plot, Rows or children, as `kind` says, or None to hide the card. It may raise JloeError."""

    name: str
    title: str
    kind: Literal["figure", "table", "genes", "sheet", "words"]  # `genes` is a table of them; a `sheet` is edited
    make: Callable[[View], Plot | Rows | Children]
    wide: bool = False
    controls: Callable[[View], list[Children]] | None = None
    steers_answer: bool = False  # its controls can mend the page's answer, so it stays in view when that fails
    all_tissues: bool = False  # it ignores the chosen tissue

    def place(self, view: View) -> str:
        """The screens that the card shows, for a title or a file's name."""
        return view.dataset_name if self.all_tissues else view.place


def across_tissues(*cards: Card) -> list[Card]:
    return [replace(card, all_tissues=True) for card in cards]


@dataclass(frozen=True)
class Page:
    name: str  # in the address
    section: str  # in the top bar
    question: str
    answer: Callable[[View], Children]
    cards: Sequence[Card]
    tab: str = ""  # where a section has several pages
    controls: Callable[[View], list[Children]] | None = None
    hosts: Sequence[str] = ()  # settings shown here, and so not in the sidebar
    dependents: Mapping[str, Sequence[str]] = field(default_factory=dict)
    in_bundle: Callable[[View], bool] = lambda view: True
