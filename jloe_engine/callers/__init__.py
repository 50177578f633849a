"""The ways of calling a gene essential. Each returns `Calls`."""

from jloe_engine.callers import jloe, threshold
from jloe_engine.callers.calibrated import calls as calibrated
from jloe_engine.callers.caller import Caller
from jloe_engine.errors import SettingsError
from jloe_engine.words import listing

CALLERS = {caller.name: caller for caller in (jloe.CALLER, calibrated.CALLER, threshold.CALLER)}


def caller_named(name: str) -> Caller:
    if name not in CALLERS:
        raise SettingsError(f"The caller must be one of {listing(CALLERS)}, not '{name}'.")
    return CALLERS[name]
