"""How a page is declared: an answer, and cards that are each a function of the view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from dashboard.actions import Action
from dashboard.view import View
from jloe_engine.reports.results import Plot as Plot
from jloe_engine.reports.results import Result
from jloe_engine.reports.results import Rows as Rows

# Text, Dash components, or a list of them.
Children = Any


@dataclass(frozen=True)
class Card:
    """`make` returns a Plot, Rows or children, as `kind` says, or None to hide the card. It may raise JloeError."""

    name: str
    title: str
    kind: str  # a result's, or "words"
    make: Callable[[View], Plot | Rows | Children]
    wide: bool = False
    controls: Callable[[View], list[Children]] | None = None
    steers_answer: bool = False  # its controls can mend the page's answer, so it stays in view when that fails
    all_tissues: bool = False  # it ignores the chosen tissue

    @classmethod
    def of(cls, result: Result, **more: Any) -> "Card":
        return cls(result.name, result.title, result.kind, result.make, all_tissues=result.all_tissues, **more)

    @property
    def result(self) -> Result:
        """What names its downloads."""
        kind: Literal["genes", "table"] = "genes" if self.kind == "genes" else "table"
        return Result(self.name, self.title, kind, lambda run: None, all_tissues=self.all_tissues)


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
    needs: Sequence[str] = ()  # settings that the sidebar shows for this page, whichever caller is chosen
    caller_option: str = "caller"  # the option that names this page's caller
    actions: Sequence[Action] = ()
    # By option, those that were chosen under it, and so are dropped when it changes.
    dependents: Mapping[str, Sequence[str]] = field(default_factory=dict)
