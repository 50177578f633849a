"""The plain threshold: a gene is called where it is a hit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jloe_engine.arrays import Bools
from jloe_engine.callers.caller import Caller, Request
from jloe_engine.callers.calls import Calls
from jloe_engine.kinds import BINARY
from jloe_engine.method.hits import Hits
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.words import apart, capitalised


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdCalls(Calls):
    name = "threshold"
    title = "the threshold"
    can_rescue = False

    screens: Screens
    settings: Settings

    @cached_property
    def hits(self) -> Hits:
        return Hits(self.screens, self.settings)

    @cached_property
    def is_hit(self) -> Bools:
        return self.hits.mask

    @cached_property
    def is_called(self) -> Bools:
        return self.is_hit

    @property
    def hit_definition(self) -> str:
        return self.hits.definition

    @property
    def description(self) -> str:
        return "A gene was called in a screen if it was a hit there, with no evidence from other screens."

    def reason(self, row: int, column: int) -> str:
        return plain_reason(self.hits, row, column)


def plain_reason(hits: Hits, row: int, column: int) -> str:
    score, kind = hits.screens.values[row, column], hits.screens.kind
    if np.isnan(score):
        return "This screen has no score for the gene."
    if kind is BINARY:
        return f"The file gives it a call of {score:g}."
    own, needed = apart(score, hits.threshold)
    how = "meets" if hits.mask[row, column] else "falls short of"
    return f"{capitalised(kind.unit)} {own} {how} the threshold of {needed}."


def call(request: Request) -> ThresholdCalls:
    return ThresholdCalls(request.screens, request.settings)


CALLER = Caller("threshold", "Plain threshold", "Each screen alone, with no error rate.", ("threshold",), call)
