"""The one list of results, by topic, in the order in which the methods tell of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from jloe_engine.errors import JloeError
from jloe_engine.reports.results import Matrices, Plot, Result, Rows, Topic
from jloe_engine.reports.run import Run
from jloe_engine.reports.topics import (
    compare,
    complexes,
    differences,
    fit,
    gene,
    mine,
    pairs,
    quality,
    rescued,
    saturation,
    scoring,
    selective,
    tissues,
)

_MODULES = (
    scoring,
    quality,
    fit,
    saturation,
    rescued,
    complexes,
    mine,
    gene,
    tissues,
    selective,
    compare,
    differences,
    pairs,
)
TOPICS: list[Topic] = [module.TOPIC for module in _MODULES]


@dataclass(frozen=True)
class Entry:
    """A result as made, or the error that stopped it."""

    topic: Topic
    result: Result
    made: Plot | Rows | Matrices | JloeError


def set_up(run: Run) -> list[Topic]:
    return [topic for topic in TOPICS if topic.is_set_up(run)]


def entries(run: Run, all_tissues: bool | None = None) -> Iterator[Entry]:
    """Every result that is set up and applies; or only those that ignore the tissue, or only the others."""
    for topic in set_up(run):
        for result in (result for result in topic.results if all_tissues in (None, result.all_tissues)):
            try:
                if (made := result.make(run)) is not None:
                    yield Entry(topic, result, made)
            except JloeError as error:
                yield Entry(topic, result, error)
