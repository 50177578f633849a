"""The analyses as plain functions: screens first, and any setting as a keyword."""

from typing import Any

from jloe_engine.analysis import Analysis
from jloe_engine.method.against import Against
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.method.rescue import Rescue, RescueByTissue, require_jloe_scale
from jloe_engine.method.saturation import Saturation
from jloe_engine.method.synthetic import Fit
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import Settings
from jloe_engine.store.home import Home
from jloe_engine.store.references import References


def analyse(screens: Screens, *, tissue: str = ALL, **options: Any) -> Analysis:
    """Every analysis of one tissue, or of all screens together. `options` are the fields of `Settings`."""
    return Analysis(screens, tissue, Settings.of(options), References(Home.default()))


def cumulative(screens: Screens, *, tissue: str = ALL, **options: Any) -> Cumulative:
    """Distinct hits after one screen, two, three..."""
    return analyse(screens, tissue=tissue, **options).cumulative


def fit(screens: Screens, *, tissue: str = ALL, **options: Any) -> Fit:
    """The synthetic genome that best explains the cumulative curve."""
    return analyse(screens, tissue=tissue, **options).fit


def saturation(screens: Screens, *, tissue: str = ALL, **options: Any) -> Saturation:
    """Initial and subsequent hits by bin, with their FDRs."""
    return analyse(screens, tissue=tissue, **options).saturation


def rescue(screens: Screens, *, tissue: str | None = None, **options: Any) -> Rescue | RescueByTissue:
    """JLOE. Screens lend evidence within their own tissue, unless `tissue="all"` pools them.

    >>> import pandas as pd
    >>> scores = pd.DataFrame({"A": [30, -9], "B": [25, -12], "C": [6, 4]}, index=["RPL3", "ALB"])
    >>> result = rescue(Screens.from_frame(scores))
    >>> result.rescued_genes, float(result.calls.loc["RPL3", "C"])
    (['RPL3'], 1.0)
    """
    analysis = analyse(screens, tissue=tissue or ALL, **options)
    if tissue is not None or len(analysis.screens.groups) == 1:
        return analysis.rescue
    require_jloe_scale(analysis.scaled.screens)
    return RescueByTissue(analysis.scaled)


def rescue_against(screens: Screens, reference: Screens, *, tissue: str = ALL, **options: Any) -> Against:
    """Call each of `screens` against a tissue of `reference`."""
    analysis = analyse(screens, **options)
    return analysis.against(analysis.of(reference, tissue))
