"""The arms of a dataset that kept its guides."""

from collections import defaultdict
from functools import lru_cache

from jloe_engine.counts.design import arms
from jloe_engine.counts.differential.result import Contrast
from jloe_engine.counts.differential.two_arms import Arm, TwoArms
from jloe_engine.errors import AnalysisError
from jloe_engine.guides import Design
from jloe_engine.screens import Screens
from jloe_engine.words import listing

REMEMBERED = 2  # contrasts of a dataset, which are large


def conditions(screens: Screens) -> dict[str, Arm]:
    """Each condition, with the samples of all its screens."""
    designs = defaultdict(list)
    for design in arms(screens).values():
        if design.condition:
            designs[design.condition].append(design)
    return {name: _pooled(name, of) for name, of in designs.items()}


def arm_choices(screens: Screens) -> dict[str, Arm]:
    """The conditions, and then each screen that is not a whole condition."""
    choices = conditions(screens)
    whole = {arm.samples for arm in choices.values()}
    for screen, design in arms(screens).items():
        if tuple(design.samples) not in whole:
            name = f"{screen} (the screen)" if screen in choices else screen
            choices[name] = _pooled(name, [design])
    return choices


def _pooled(name: str, designs: list[Design]) -> Arm:
    samples = dict.fromkeys(sample for design in designs for sample in design.samples)
    start = dict.fromkeys(sample for design in designs for sample in design.controls)
    return Arm(name, tuple(samples), tuple(start))


def contrast_of(screens: Screens, control: str, treated: str, on_controls: bool) -> Contrast:
    """Two of `arm_choices`, compared once while they stay in use."""
    choices = arm_choices(screens)
    if len(choices) < 2:
        raise AnalysisError(
            f"{screens.name} has one screen, and this needs two arms. Score its counts again under Data, Read counts, "
            "with each arm as a screen."
        )
    if not control or not treated:
        raise AnalysisError("Choose the control arm and the treated arm.")
    if unknown := [name for name in (control, treated) if name not in choices]:
        raise AnalysisError(f"{screens.name} has no arm called {listing(unknown)}. It has {listing(choices)}.")

    def compared(first: Arm, second: Arm, on_controls: bool) -> Contrast:
        assert screens.guides is not None
        return Contrast(TwoArms(screens.guides, first, second, on_controls), screens.simulated, screens.origin)

    latest = screens.remembered(Contrast, lambda: lru_cache(REMEMBERED)(compared))
    return latest(choices[control], choices[treated], on_controls)
