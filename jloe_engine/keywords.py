"""The keywords of public functions: each is spelled out, and a mistyped one gets a suggestion."""

import inspect
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from functools import wraps
from typing import ParamSpec, TypeVar

from jloe_engine.errors import KeywordError

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def require_known(names: Iterable[str], known: Collection[str], what: str) -> None:
    """
    >>> require_known(["treshold"], ["threshold", "cap"], "setting")
    Traceback (most recent call last):
    jloe_engine.errors.KeywordError: There is no setting called 'treshold'. Did you mean 'threshold'?
    """
    for name in names:
        if name not in known:
            alike = get_close_matches(name, known, n=1)
            advice = f"Did you mean '{alike[0]}'?" if alike else f"Known: {', '.join(known)}."
            raise KeywordError(f"There is no {what} called '{name}'. {advice}")


def suggesting(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    known = inspect.signature(function).parameters

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        require_known(keywords, known, f"keyword of {function.__name__}()")
        return function(*arguments, **keywords)

    return checked
