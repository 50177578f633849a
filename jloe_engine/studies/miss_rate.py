"""How far the miss rate can be trusted: it moves with the fit's depth, and poor screens raise it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from jloe_engine.errors import JloeError
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.method.hits import Hits
from jloe_engine.method.synthetic import Fit, fit_cumulative, fit_curve
from jloe_engine.words import counted

OTHER_DEPTHS = (4, 8, 16)
NOTABLE_CHANGE = 0.03


def depth_sentence(fit: Fit, cumulative: Cumulative) -> str:
    """The miss rates at the other depths that the screens allow."""
    rates = {}
    for depth in (depth for depth in OTHER_DEPTHS if len(fit.observed) != depth <= len(cumulative.curve)):
        rate = fit_curve(cumulative.curve, fit.genome.genes, replace(fit.settings, fit_depth=depth)).miss_rate
        if rate is not None:
            rates[depth] = rate
    if fit.miss_rate is None or not rates:
        return ""
    others = " and ".join(f"{rate:.0%} over {depth} screens" for depth, rate in rates.items())
    return f"The miss rate depends on how many screens are fitted: it is {others}."


def poor_screen_sentence(fit: Fit, hits: Hits, poor: Collection[str]) -> str:
    """What the fit gives without the `poor` screens, where that is notably less."""
    if not poor or not fit.miss_rate:
        return ""
    if len(poor) == len(hits.screens.names):
        return "Every one of these screens is of low quality, so good ones would miss less."
    without = None
    with suppress(JloeError):
        good = hits.screens.select(name for name in hits.screens.names if name not in poor)
        without = fit_cumulative(Cumulative(Hits(good, hits.settings)))
    screens = counted(len(poor), "screen")
    if without is None or without.miss_rate is None:
        return f"It includes {screens} of low quality, and the others alone give no figure."
    if fit.miss_rate - without.miss_rate < NOTABLE_CHANGE:
        return ""
    return (
        f"Poor screens drive it: without the {screens} of low quality it is {without.miss_rate:.0%}, over "
        f"{len(without.observed)} screens."
    )
