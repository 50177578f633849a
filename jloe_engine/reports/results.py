"""How a result is declared: a name, and a function of the run."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import pandas as pd

from jloe_engine.files.writing import safe_name
from jloe_engine.plots.theme import Figure
from jloe_engine.reports.run import Run
from jloe_engine.words import capitalised


@dataclass(frozen=True)
class Plot:
    draw: Callable[[], Figure]  # this and `data` are made only for whoever needs them
    data: Callable[[], pd.DataFrame]
    caption: str
    caveat: str  # "simulated data" and the like, which then stands on the figure and in its data
    finding: str = ""  # the outcome in a sentence, which stands out from the caption
    subject: str = ""  # the gene, screen or complex that it is of, for titles and files' names
    tip: str = ""  # what a click does; only a page says it
    place: str = ""  # where that is not the open dataset

    @cached_property
    def figure(self) -> Figure:
        return self.draw()


@dataclass(frozen=True)
class Rows:
    table: pd.DataFrame
    caption: str
    caveat: str
    finding: str = ""
    subject: str = ""  # that of a table of genes names it by itself, and so says which genes they are
    tip: str = ""
    place: str = ""
    titles: Mapping[str, str] = field(default_factory=dict)  # for columns whose usual title won't do
    hidden: Sequence[str] = ()  # columns that only files have

    def data(self) -> pd.DataFrame:
        return self.table


@dataclass(frozen=True)
class Matrices:
    """Genes by screens, too large for a page."""

    frames: Mapping[str, pd.DataFrame]  # by the names of their files
    caveat: str


@dataclass(frozen=True)
class Result:
    """`make` returns what `kind` says, or None where the result doesn't apply. It may raise JloeError."""

    name: str
    title: str
    kind: Literal["figure", "table", "genes", "list", "matrices"]  # `genes` is a table of them; a `list` is no more
    make: Callable[[Run], Plot | Rows | Matrices | None]
    file: str = ""  # in `jloe run`, where that is not its name. Results with the same numbers share one.
    all_tissues: bool = False  # it ignores the chosen tissue

    @property
    def file_stem(self) -> str:
        return self.file or self.name.replace("-", "_")

    def place(self, run: Run) -> str:
        return run.dataset_name if self.all_tissues else run.place

    def heading(self, run: Run, made: Plot | Rows) -> str:
        title = f"{self.title}: {made.subject}" if made.subject else self.title
        if made.subject and self.kind == "genes":
            title = capitalised(made.subject)
        return f"{title} ({made.place or self.place(run)})"

    def label(self, made: Plot | Rows) -> str:
        """A list of genes is named by what it holds alone, which a menu can change."""
        if not (subject := _cut(made.subject, 56)):
            return self.name
        return subject if self.kind == "genes" else f"{self.name} {subject}"

    def download_stem(self, run: Run, made: Plot | Rows) -> str:
        """A name that says what the file holds."""
        source = " ".join(filter(None, [_cut(made.place or self.place(run), 38), made.caveat]))
        return safe_name(f"{self.label(made)} ({source})".replace(",", ""))


def _cut(words: str, most: int) -> str:
    return next(iter(textwrap.wrap(words, most)), "")


def across_tissues(*results: Result) -> list[Result]:
    return [replace(result, all_tissues=True) for result in results]


@dataclass(frozen=True)
class Topic:
    """A question with its results. A page of the same name shows it."""

    name: str
    question: str
    results: Sequence[Result]
    methods: Sequence[Callable[[Run], str]] = ()  # a sentence that raises JloeError is of something that was not done
    is_set_up: Callable[[Run], bool] = lambda run: True  # if not, no run, bundle or methods has it
    # The options that opening its page sets where they are unset: what was looked at has been set up.
    pins: Callable[[Run], Mapping[str, str]] = lambda run: {}

    def __getitem__(self, name: str) -> Result:
        return {result.name: result for result in self.results}[name]
