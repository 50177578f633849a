"""The analyses as plain functions: screens first, and any setting as a keyword."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, TypeVar

from jloe_engine.analysis import Analysis
from jloe_engine.callers import jloe
from jloe_engine.callers.calibrated import calls as calibrated
from jloe_engine.callers.calibrated.calls import CalibratedCalls
from jloe_engine.callers.calls import Calls
from jloe_engine.callers.jloe import JloeCalls
from jloe_engine.errors import CallWarning, SettingsError
from jloe_engine.keywords import suggesting
from jloe_engine.method.cumulative import Cumulative
from jloe_engine.method.saturation import Saturation
from jloe_engine.method.synthetic import Fit
from jloe_engine.screens import ALL, Screens, require_screens
from jloe_engine.settings import DEFAULTS, SPECS, Settings
from jloe_engine.store.home import Home
from jloe_engine.store.references import References

Returned = TypeVar("Returned")
SomeCalls = TypeVar("SomeCalls", bound=Calls)


def with_settings(function: Callable[Concatenate[Settings, ...], Returned]) -> Callable[..., Returned]:
    """In place of its first parameter, the function gets a documented keyword for each field of `Settings`."""

    @wraps(function)
    def spelled_out(*arguments: Any, **keywords: Any) -> Returned:
        settings = Settings(**{name: keywords.pop(name) for name in SPECS if name in keywords})
        return function(settings, *arguments, **keywords)

    signature, keyword = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
    own = dict(list(signature.parameters.items())[1:])
    added = [inspect.Parameter(name, keyword, default=DEFAULTS[name]) for name in SPECS if name not in own]
    vars(spelled_out)["__signature__"] = signature.replace(parameters=[*own.values(), *added])
    explained = "".join(f"\n{name}\n    {spec.explanation}" for name, spec in SPECS.items())
    spelled_out.__doc__ = f"{inspect.getdoc(function)}\n\nOther Parameters\n----------------{explained}"
    return suggesting(spelled_out)


def analysis_of(screens: Screens, tissue: str, settings: Settings, panel: Screens | None = None) -> Analysis:
    require_screens(screens, panel)
    if screens.kind.jloe != "direct" and settings.threshold != DEFAULTS["threshold"]:
        raise SettingsError(f"`threshold` is for Bayes factors. For {screens.kind.title}, give `score_threshold`.")
    return Analysis(screens, tissue, settings, References(Home.default()), panel=lambda: panel and panel.kept)


@with_settings
def analyse(settings: Settings, screens: Screens, *, tissue: str = ALL, panel: Screens | None = None) -> Analysis:
    """Every analysis of one `tissue`, or of all screens together. `panel` is for callers that take one."""
    return analysis_of(screens, tissue, settings, panel)


@with_settings
def cumulative(settings: Settings, screens: Screens, *, tissue: str = ALL) -> Cumulative:
    """Distinct hits after one screen of the `tissue`, two, three..."""
    return analysis_of(screens, tissue, settings).cumulative


@with_settings
def fit(settings: Settings, screens: Screens, *, tissue: str = ALL) -> Fit:
    """The synthetic genome that best explains the `tissue`'s cumulative curve."""
    return analysis_of(screens, tissue, settings).fit


@with_settings
def saturation(settings: Settings, screens: Screens, *, tissue: str = ALL) -> Saturation:
    """The `tissue`'s initial and subsequent hits by bin, with their FDRs."""
    return analysis_of(screens, tissue, settings).saturation


@with_settings
def rescue(settings: Settings, screens: Screens, *, tissue: str | None = None) -> JloeCalls:
    """JLOE. Screens lend evidence within their own tissue and condition. `tissue="all"` pools the tissues.

    >>> import pandas as pd
    >>> scores = pd.DataFrame({"A": [30, -9], "B": [25, -12], "C": [6, 4]}, index=["RPL3", "ALB"])
    >>> result = rescue(Screens.from_frame(scores))
    >>> result.rescued_genes, float(result.calls.loc["RPL3", "C"])
    (['RPL3'], 1.0)
    """
    return jloe.call(replace(analysis_of(screens, tissue or ALL, settings).request, by_tissue=tissue is None))


@with_settings
def rescue_against(settings: Settings, screens: Screens, reference: Screens, *, tissue: str = ALL) -> JloeCalls:
    """JLOE on each of `screens` alone, with the evidence of a `tissue` of `reference`."""
    analysis = analysis_of(screens, ALL, settings)
    return _warned(analysis.against(analysis.of(reference, tissue)))


@with_settings
def call(settings: Settings, screens: Screens, *, panel: Screens | None = None, tissue: str = ALL) -> CalibratedCalls:
    """The calibrated caller: each screen's essential genes at `max_fdr`, with the evidence of any `panel`."""
    return _warned(calibrated.call(analysis_of(screens, tissue, settings, panel).request))


def _warned(calls: SomeCalls) -> SomeCalls:
    for sentence in calls.warnings:
        warnings.warn(sentence, CallWarning, stacklevel=5)
    return calls
