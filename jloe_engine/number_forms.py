"""How each kind of number is written, in a table's cell and in a sentence alike."""

from collections.abc import Callable

from jloe_engine.words import exact_percent


def _share(value: float) -> str:
    """Only a whole is written as 100%.

    >>> _share(0.2775), _share(0.9999), _share(1)
    ('27.8%', '> 99.9%', '100.0%')
    """
    return "> 99.9%" if 0.9995 <= value < 1 else f"{value:z.1%}"


def _chance(value: float) -> str:
    return "> 99.9%" if value >= 0.9995 else f"{value:.1%}"


def _p_value(value: float) -> str:
    if value < 1e-300:
        return "< 1e-300"
    return f"{value:.1e}" if value < 0.001 else f"{value:.3f}"


# By their number of decimals, or by their kind.
FORMS: dict[str, Callable[[float], str]] = {
    "1": "{:z,.1f}".format,
    "2": "{:z,.2f}".format,
    "3": "{:z,.3f}".format,
    "whole": "{:z,.0f}".format,
    "percent": "{:z.0%}".format,
    "exact": exact_percent,
    "share": _share,
    "chance": _chance,
    "p": _p_value,
}
