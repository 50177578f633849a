"""An uploaded count table before it is scored: which columns make which screen, and how they are to be scored."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import pandas as pd

from dashboard.editor import edits
from dashboard.view import View, per_view
from jloe_engine.counts.design import UNNAMED, Plan, as_first_spelled, guess_design, plan_screens
from jloe_engine.counts.experiment import Experiment
from jloe_engine.counts.options import CHOICES, ScoringOptions
from jloe_engine.counts.sample_sheet import names_in, read_sample_sheet
from jloe_engine.errors import InputError, JloeError, SettingsError
from jloe_engine.files.counts import read_with_library
from jloe_engine.files.sources import stem
from jloe_engine.guides import Design, Guides
from jloe_engine.words import listing

SYMBOLS = {"written": "Keep as written", "update": "Update by the HGNC table"}
RELATIONS = {"": "No: other lines or experiments", "arms": "Yes: arms of one experiment"}
# Each option's label, and its choices with the default first.
MENUS = {
    "kind": ("Kind of score", CHOICES["kind"]),
    "doubtful": ("Doubtful samples", {"drop": "Leave out", "keep": "Pool all the same"}),
    "normalise": ("Normalise on", CHOICES["normalise"]),
    "fit": ("Scoring line", CHOICES["fit"]),
    "resampling": ("Resampling", {"folds": "Cross-validated (10 folds)", "none": "Without resampling"}),
    "multi_target": ("Guides with several targets", {"drop": "Remove", "keep": "Keep"}),
    "coding": ("Genes", {"all": "Keep all", "coding": "Protein-coding only"}),
    "symbols": ("Gene symbols", SYMBOLS),
}


@lru_cache(maxsize=2)
def _read(
    counts: Path, library: Path | None, repeats: str | None, sheet: Path | None
) -> tuple[Guides, pd.DataFrame | None]:
    return read_with_library(counts, library, repeats, names_in(sheet))


def uploaded(view: View) -> tuple[Guides, pd.DataFrame | None]:
    if not (counts := view.file("counts")):
        raise InputError("Drop a table of read counts first.")
    return _read(counts, view.file("guides"), view.option("repeats") or None, view.file("sample_sheet"))


@per_view
def stated(view: View) -> Plan:
    """What the files themselves say of the screens."""
    table = uploaded(view)[0]
    sheet = view.file("sample_sheet")
    return read_sample_sheet(sheet, table) if sheet else Plan(list(table.designs.values()))


def is_settled_by_sheet(view: View) -> bool:
    return bool(view.option("sample_sheet")) and any(design.controls for design in stated(view).designs)


def guessed_roles(view: View) -> pd.DataFrame:
    """For each column, before the user's edits: whether it is a control, its screen and its condition."""
    table, designs = uploaded(view)[0], stated(view).designs
    roles = {}
    for sample, screen in guess_design(table.samples).items():
        own = next((design for design in designs if sample in design.samples), None)
        if not table.is_fold_change and (screen is None or any(sample in design.controls for design in designs)):
            roles[sample] = (True, "", "")
        elif designs:
            roles[sample] = (False, own.name, own.condition) if own else (False, "", "")
        else:
            roles[sample] = (False, stem(table.name) if screen in (None, UNNAMED) else str(screen), "")
    index = pd.Index(table.samples, name="sample", dtype=object)
    return pd.DataFrame(roles.values(), index=index, columns=["control", "screen", "condition"])


def _edited_roles(view: View) -> pd.DataFrame:
    roles, ticks = guessed_roles(view), edits(view, "control")
    roles["control"] = [bool(ticks.get(name, guess)) for name, guess in zip(roles.index, roles["control"], strict=True)]
    for column in ("screen", "condition"):
        # A column that the user ticks as a control serves every screen, unless they then name one.
        texts = roles[column].mask(roles["control"], "").to_dict() | edits(view, column)
        roles[column] = [str(texts[name] or "").strip() for name in roles.index]
        roles[column] = as_first_spelled(roles[column])
    return roles


def _typed_designs(view: View) -> list[Design]:
    roles = _edited_roles(view)
    is_control, screens, conditions = roles["control"], roles["screen"], roles["condition"]
    controls, replicates = screens[is_control], screens[~is_control & (screens != "")]
    if replicates.empty:
        raise InputError("No column belongs to a screen. Give the replicates a screen's name.")
    if stray := sorted(set(controls) - {"", *replicates}):
        raise InputError(
            f"A control belongs to the screen '{stray[0]}', which has no samples. Correct or clear that name."
        )
    designs = []
    for name in replicates.unique():
        samples = replicates.index[replicates == name].tolist()
        if len(named := set(conditions[samples]) - {""}) > 1:
            raise InputError(
                f"{name} has more than one condition: {listing(sorted(named))}. Give each a screen of its own."
            )
        designs.append(Design(name, samples, controls.index[controls.isin(["", name])].tolist(), "".join(named)))
    return designs


@per_view
def designs(view: View) -> list[Design]:
    return stated(view).designs if is_settled_by_sheet(view) else _typed_designs(view)


def needs_baseline(view: View) -> bool:
    """Two or more arms, and no starting sample."""
    without = not uploaded(view)[0].is_fold_change and not any(design.controls for design in designs(view))
    return without and len(designs(view)) > 1


def _options(view: View) -> ScoringOptions:
    chosen = {name: view.choice(name, choices) for name, (_, choices) in MENUS.items()}
    try:
        min_reads = float(typed) if (typed := view.option("min_reads").strip()) else None
    except ValueError:
        raise SettingsError(f"The fewest control reads must be a number, not '{typed}'.") from None
    return ScoringOptions(
        chosen["kind"],
        chosen["fit"],
        chosen["normalise"],
        min_reads,
        resample=chosen["resampling"] == "folds",
        keep_doubtful=chosen["doubtful"] == "keep",
        keep_multi_target=chosen["multi_target"] == "keep",
        protein_coding=chosen["coding"] == "coding",
        update_symbols=chosen["symbols"] == "update",
    )


@per_view
def experiment(view: View) -> Experiment:
    (table, library), screens, baseline = uploaded(view), designs(view), ""
    if needs_baseline(view) and not (baseline := view.option("compared_with")):
        raise InputError("Tick the plasmid or day 0 as a control, or choose the arm to compare with.")
    if view.option("relation") == "arms":
        screens = [replace(design, condition=design.condition or design.name) for design in screens]
    plan = plan_screens(table, replace(stated(view), designs=screens), [], baseline)
    files = [path for option in ("counts", "guides", "sample_sheet") for path in view.files(option)]
    return Experiment(table, library, plan, view.workspace.references(), _options(view), files)


def ready(view: View) -> Experiment | None:
    """None while an earlier step of the form still says what is wrong."""
    with suppress(JloeError):
        return experiment(view)
    return None
