"""Which samples make which screen: as typed, as a sample sheet says, or as guessed for the user to confirm."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from jloe_engine.errors import AnalysisError, InputError
from jloe_engine.files.sources import stem
from jloe_engine.guides import Design, Guides, plain_name
from jloe_engine.kinds import FOLD_CHANGE
from jloe_engine.lines import without_replicate
from jloe_engine.screens import Screens
from jloe_engine.words import listing

UNNAMED = "screen"  # the guess for replicates that share no name, such as A and B
_CONTROL_NAME = re.compile(
    r"plasmid|pdna|vector|library|initial|(^|[\W_])(t|d|day)[_ ]?0+($|[\W_]|[a-z]$)", re.IGNORECASE
)
_REPLICATE_MARKS = (r"(?<=\d)_?[A-F](?=$|_)", r"[\W_]*(?<![A-Za-z])[A-F]$", r"(?i)[\W_]*(rep|r)?(?<!\d)\d$")


@dataclass(frozen=True)
class Plan:
    designs: list[Design]
    annotations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by column, then by screen
    notes: Sequence[str] = ()
    failed: Mapping[str, str] = field(default_factory=dict)  # the screens that have no design, and why

    @property
    def cautions(self) -> list[str]:
        return [f"{name} can't be scored. {why}" for name, why in self.failed.items()]

    def checked(self, check: Callable[[Design], object]) -> "Plan":
        """Less the screens that `check` refuses. It fails only if none is left, and then names them all."""
        failed = dict(self.failed)
        for design in self.designs:
            try:
                check(design)
                failed.pop(design.name, None)
            except InputError as error:
                failed[design.name] = str(error)
        plan = replace(self, designs=[design for design in self.designs if design.name not in failed], failed=failed)
        if not plan.designs:
            reasons = set(failed.values())
            raise InputError("\n".join(reasons if len(reasons) == 1 else plan.cautions))
        return plan


def guess_design(samples: Sequence[str]) -> dict[str, str | None]:
    """For each column a likely screen, or None for a likely control. The user confirms it.

    >>> list(guess_design(["T0", "T15A_OLA", "T15B_OLA", "DMSO1", "DMSO2", "HAP1", "A", "B"]).values())
    [None, 'T15_OLA', 'T15_OLA', 'DMSO', 'DMSO', 'HAP1', 'screen', 'screen']
    """
    screens = {sample: without_replicate(sample) for sample in samples if not _CONTROL_NAME.search(sample)}
    for mark in _REPLICATE_MARKS:
        sizes = Counter(screens.values())
        shortened = {sample: re.sub(mark, "", name) for sample, name in screens.items() if sizes[name] == 1}
        alike = Counter(shortened.values())
        screens |= {sample: name or UNNAMED for sample, name in shortened.items() if alike[name] > 1}
    return {sample: screens.get(sample) for sample in samples}


def as_first_spelled(cells: pd.Series) -> pd.Series:
    """Names that differ only in letter case or spacing are one name."""
    return cells.groupby(cells.map(plain_name)).transform("first")


def split_names(text: str, known: Sequence[str], separators: str = ",") -> list[list[str]]:
    """The names in a text, in groups that a colon divides. A whole known name is never split.

    >>> split_names("R1:ATG, R2:T0", ["R1:ATG"], ",:")
    [['R1:ATG', 'R2'], ['T0']]
    """
    whole = "|".join(re.escape(name) for name in sorted(known, key=len, reverse=True))
    groups: list[list[str]] = [[]]
    for name, end in re.findall(rf"\s*({whole}|[^{separators}]*?)\s*([{separators}]|$)", text, re.IGNORECASE):
        if name:
            groups[-1].append(name)
        if end == ":":
            groups.append([])
    return groups


def plan_screens(guides: Guides, plan: Plan, controls: Sequence[str], baseline: str = "") -> Plan:
    """A checked plan. `controls` serve the screens that have none; without screens, all other columns are one."""
    pooled, screens = list(dict.fromkeys(guides.named(controls))), plan.designs
    if not screens:
        others = [name for name in guides.samples if name not in pooled]
        own = [] if pooled else list(guides.designs.values())
        screens = [replace(design, name=stem(guides.name)) for design in own or [Design("", others, [])]]
    designs = [
        replace(design, samples=guides.spelled(design.samples), controls=guides.spelled(design.controls) or pooled)
        for design in screens
    ]
    if repeated := [name for name, times in Counter(design.name for design in designs).items() if times > 1]:
        raise InputError(f"Two screens have one name: {listing(repeated)}. Give each its own.")
    if baseline:
        designs = _against_baseline(replace(plan, designs=designs), baseline)
    return replace(plan, designs=designs).checked(lambda design: _check(guides, design))


def _against_baseline(plan: Plan, name: str) -> list[Design]:
    """Without a starting sample, all that can be known of an arm is how it differs from another."""
    designs = plan.designs
    baseline = next((design for design in designs if name in (design.name, design.condition)), None)
    if baseline is None or len(designs) < 2:
        screens = listing(design.name for design in designs)
        said = f"The baseline must be one of two or more arms, and '{name}' is not. The screens are: {screens}."
        raise InputError("\n".join([said, *plan.cautions]))
    if any(design.controls for design in designs):
        raise InputError("A baseline arm is for experiments with no starting sample. Leave out it or the controls.")
    return [
        replace(design, controls=baseline.samples, condition=design.condition or design.name, baseline=baseline.name)
        for design in designs
        if design is not baseline
    ]


def _check(guides: Guides, design: Design) -> None:
    if guides.is_fold_change and design.controls:
        raise InputError(f"{guides.name} holds fold changes, which need no controls. Leave the controls out.")
    if not guides.is_fold_change and not design.controls:
        raise InputError(
            f"Say which columns are the controls (the plasmid or day 0), out of {listing(guides.samples, 12)}. "
            "An experiment with no starting sample needs one of its arms as the baseline."
        )
    columns = guides.named([*design.controls, *design.samples])
    if not design.samples or len(set(columns)) < len(columns):
        raise InputError(f"{design.name} needs at least one sample, each named once and none of them a control.")


def arms(screens: Screens) -> dict[str, Design]:
    """What can be compared with what: each screen's replicates, with its starting samples as `controls`.

    An arm that the screens were scored against comes first.
    """
    if screens.guides is None or screens.guides.is_fold_change:
        raise AnalysisError(f"{screens.name} has no read counts. Add them under Data, Read counts.")
    found: dict[str, Design] = {}
    for name, condition in zip(screens.names, screens.conditions, strict=True):
        design = replace(screens.guides.designs[name], condition=condition)
        # The controls of a lone screen of fold changes may be an untreated arm, and are all that it can differ from.
        if design.baseline or (screens.kind is FOLD_CHANGE and len(screens.guides.designs) == 1):
            baseline = design.baseline or " + ".join(design.controls)
            found[baseline] = Design(baseline, design.controls, [], baseline)
            design = replace(design, controls=[], condition=condition or name)
        found[name] = design
    return found
