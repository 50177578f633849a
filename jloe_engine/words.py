"""Numbers, lists and caveats in sentences."""

from collections.abc import Iterable


def listing(items: Iterable[object], most: int = 6) -> str:
    """The first few items, for a message.

    >>> listing("ABCD", most=2)
    'A, B and 2 more'
    """
    names = [str(item) for item in items]
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "screen"), counted(1200, "gene")
    ('1 screen', '1,200 genes')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers that a sentence compares, with as many decimals as tell them apart.

    >>> apart(5.43, 6.61), apart(-1.249, -1.2), apart(10, 10)
    (('5.4', '6.6'), ('-1.25', '-1.20'), ('10.0', '10.0'))
    """
    pairs = [(f"{first:z.{decimals}f}", f"{second:z.{decimals}f}") for decimals in range(1, 16)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def exact_percent(share: float) -> str:
    """A share that was typed or lies on a grid, and so is never rounded.

    >>> exact_percent(0.0875), exact_percent(0.1)
    ('8.75%', '10%')
    """
    return f"{round(100 * share, 10):.10g}%"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves `scaled BF` its capitals."""
    return text[:1].upper() + text[1:]


def is_or_are(number: int) -> str:
    return "is" if number == 1 else "are"


def with_caveat(clause: str, caveat: str) -> str:
    return f"{clause} ({caveat})." if caveat else f"{clause}."
