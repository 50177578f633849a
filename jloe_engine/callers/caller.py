"""What a caller is given, and how it introduces itself."""

from collections.abc import Callable
from dataclasses import dataclass

from jloe_engine.callers.calls import Calls
from jloe_engine.errors import AnalysisError
from jloe_engine.genesets import Markers
from jloe_engine.kinds import Kind
from jloe_engine.method.hits import Hits
from jloe_engine.progress import Progress, quietly
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.words import listing


@dataclass(frozen=True)
class Request:
    """What may have to be opened or downloaded is a function, so that only a caller that needs it asks."""

    screens: Screens
    settings: Settings
    markers: Callable[[Screens, str], Markers]  # of those screens' species; the text says what needs them
    panel: Callable[[], Screens | None]  # public screens, of any kind
    reference: Callable[[], Hits | None]  # the screens that JLOE draws from, in place of the tissue's own
    progress: Progress | None = quietly  # None while a page waits: what would be slow then raises SlowRunError
    by_tissue: bool = False  # whether tissues are kept apart, as conditions always are


@dataclass(frozen=True)
class Caller:
    name: str
    title: str
    whose: str  # a line under its name: what it does, and whether it is the paper's
    controls: tuple[str, ...]  # its settings; "panel" where it takes one
    call: Callable[[Request], Calls]
    takes: Callable[[Kind], bool] = lambda kind: True

    def require(self, kind: Kind) -> None:
        if not self.takes(kind):
            raise AnalysisError(
                f"{self.title} weighs how strong the evidence is in each screen, and {kind.title} don't hold that. "
                "Import the Bayes factors or gene effects of these screens instead."
            )


def lenders(others: Screens, condition: str) -> Screens:
    """Those of `others` that may lend evidence to a screen of this condition: the like, or else the unlabelled."""
    present = dict.fromkeys(others.conditions)
    if not condition and len(present) == 1:
        return others
    if condition not in present and "" not in present:
        raise AnalysisError(
            f"Screens of different conditions lend each other no evidence, and those of {others.name} are "
            f"{listing(present)}, where these are {condition or 'of none'}. Choose other screens to draw from."
        )
    wanted = condition if condition in present else ""
    return others.select(name for name, own in zip(others.names, others.conditions, strict=True) if own == wanted)
