"""An uploaded count table before it is scored: which columns are controls, and which make a screen."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from dashboard.drafts import edits
from dashboard.view import View
from jloe_engine.counts.design import guess_design
from jloe_engine.errors import InputError
from jloe_engine.files.counts import read_guides
from jloe_engine.guides import Design

SYMBOLS = {"written": "Keep as written", "update": "Update by the HGNC table"}
SCORING_CHOICES = {
    "resampling": {"folds": "Cross-validated (10 folds)", "none": "Without resampling"},
    "multi_target": {"drop": "Remove", "keep": "Keep"},
    "coding": {"all": "Keep all", "coding": "Protein-coding only"},
    "symbols": SYMBOLS,
}


@lru_cache(maxsize=16)
def _guessed_roles(path: Path) -> pd.DataFrame:
    table = read_guides(path)
    guesses = guess_design(table.samples)
    roles = pd.DataFrame(index=pd.Index(table.samples, name="sample", dtype=object))
    roles["control"] = [screen is None and not table.is_fold_change for screen in guesses.values()]
    roles["screen"] = [screen or "" for screen in guesses.values()]
    return roles if table.is_fold_change else roles.assign(reads=np.nansum(table.values, axis=0))


def column_roles(view: View) -> pd.DataFrame:
    guessed, controls, screens = _guessed_roles(view.files("counts")[0]), edits(view, "control"), edits(view, "screen")
    is_control = [
        bool(controls.get(name, guess)) for name, guess in zip(guessed.index, guessed["control"], strict=True)
    ]
    # A column that the user ticks as a control serves every screen, unless they then name one.
    names = [
        str(screens.get(name, "" if control else guess) or "").strip()
        for name, guess, control in zip(guessed.index, guessed["screen"], is_control, strict=True)
    ]
    return guessed.assign(control=is_control, screen=names)


def designs(view: View) -> list[Design]:
    roles = column_roles(view)
    controls, samples = roles["screen"][roles["control"]], roles["screen"][~roles["control"]]
    screens = list(dict.fromkeys(name for name in samples if name))
    if not screens:
        raise InputError("No column belongs to a screen. Give the replicates a screen's name.")
    if stray := [name for name in controls if name and name not in screens]:
        raise InputError(
            f"A control belongs to the screen '{stray[0]}', which has no samples. Correct or clear that name."
        )
    return [
        Design(name, samples.index[samples == name].tolist(), controls.index[controls.isin(["", name])].tolist())
        for name in screens
    ]
