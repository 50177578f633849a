"""How long runs say where they are."""

from collections.abc import Callable

# The share done, from 0 to 1, and what is being done.
Progress = Callable[[float, str], None]


def quietly(share: float, doing: str) -> None:
    """Report to nobody."""


def stage(progress: Progress, index: int, stages: int) -> Progress:
    """Progress within one of several equal stages, as progress of the whole."""
    return lambda share, doing: progress((index + share) / stages, doing)
