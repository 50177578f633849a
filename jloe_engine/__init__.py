"""Measure and recover the essential genes that CRISPR knockout screens miss (Dede and Hart's JLOE)."""

from jloe_engine.analysis import Analysis
from jloe_engine.api import analyse, call, cumulative, fit, rescue, rescue_against, saturation
from jloe_engine.callers.calls import Calls
from jloe_engine.counts.api import ScoringWarning, count_quality, score_counts
from jloe_engine.counts.differential.api import differential
from jloe_engine.errors import CallWarning, JloeError
from jloe_engine.files.reading import read_screens
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.simulate.panels import simulate_panel
from jloe_engine.studies.selective import selective
from jloe_engine.version import VERSION

__version__ = VERSION
__all__ = [
    "Analysis",
    "CallWarning",
    "Calls",
    "JloeError",
    "ScoringWarning",
    "Screens",
    "Settings",
    "analyse",
    "call",
    "count_quality",
    "cumulative",
    "differential",
    "fit",
    "read_screens",
    "rescue",
    "rescue_against",
    "saturation",
    "score_counts",
    "selective",
    "simulate_panel",
]
