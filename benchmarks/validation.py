"""The callers on real screens: `python -m benchmarks.validation [SHARED]` prints the tables of docs/validation.md."""

import os
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.independent import SEEDS, TUNED_ON, Checks, broad_panel, misses, new_hits
from jloe_engine import Screens, analyse, call, read_screens, rescue

SHARED = Path(__file__).parents[2] / "shared"
ESSENTIAL, NON_ESSENTIAL, PAN_ESSENTIAL_SHARE = 10, -5, 0.9


def _with_expression(shared: Path, name: str) -> Screens:
    folder = shared / "data/screens"
    return read_screens(folder / name, expression=folder / "expression_ccle19q2.tsv.gz")


def _pancancer(shared: Path) -> Screens:
    return read_screens(shared / "data/screens/pancancer_binary.tsv.gz")


def _unexpressed(screens: Screens) -> np.ndarray:
    assert screens.expression is not None
    return screens.expression.silent


def uveal_table(shared: Path) -> pd.DataFrame:
    uveal = _with_expression(shared, "uveal_bf.tsv")
    pancancer = analyse(_pancancer(shared)).hits
    pan_essential = uveal.genes.isin(pancancer.screens.genes[pancancer.frequency >= PAN_ESSENTIAL_SHARE])
    hits = uveal.values >= 10
    ways = {
        "BF >= 10": hits,
        "BF >= 5": uveal.values >= 5,
        "JLOE": rescue(uveal).is_called,
        "JLOE, notebook rule": rescue(uveal, rule="notebook").is_called,
    }
    rows = {
        way: {
            "calls": called.sum(),
            "of unexpressed genes": called[_unexpressed(uveal)].sum(),
            "pan-essentials found (%)": round(100 * called[pan_essential].mean(), 1),
            "genes called with no hit": (called.any(axis=1) & ~hits.any(axis=1)).sum(),
        }
        for way, called in ways.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def _replicates(shared: Path) -> list[Screens]:
    screens = _with_expression(shared, "uveal_replicates_bf.tsv.gz")
    return [screens.select(sorted(name for name in screens.names if name.endswith(f".{n}"))) for n in (1, 2, 3)]


def held_out_table(shared: Path) -> pd.DataFrame:
    """Call on one replicate of each line; the sum of the other two is the truth."""
    replicates, rows = _replicates(shared), {}
    for number, own in enumerate(replicates, 1):
        truth = sum(other.values for other in replicates if other is not own)
        essential, called = truth >= ESSENTIAL, rescue(own).is_called
        false_kinds = (truth <= NON_ESSENTIAL, np.broadcast_to(_unexpressed(own)[:, None], called.shape))
        # Just above this score, a plain threshold makes no more false calls of either kind than JLOE.
        matched = max(np.sort(own.values[false])[-called[false].sum() - 1] for false in false_kinds)
        rows[f"replicate {number}"] = {
            "essentials": essential.sum(),
            "missed by BF >= 10": (essential & (own.values < 10)).sum(),
            "missed by JLOE": (essential & ~called).sum(),
            "missed by the matched threshold": (essential & (own.values <= matched)).sum(),
            "matched threshold": matched,
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    return pd.concat([table, table.iloc[:, :-1].sum().to_frame("all").T])


def calibrated_held_out(shared: Path) -> pd.Series:
    """The same check, with the cut at which the calibrated caller calls no more non-essentials than JLOE."""
    replicates, panel = _replicates(shared), broad_panel(_pancancer(shared))
    rows = []
    for own in replicates:
        truth = sum(other.values for other in replicates if other is not own)
        essential, false = truth >= ESSENTIAL, truth <= NON_ESSENTIAL
        by_jloe, calls = rescue(own).is_called, call(own, panel=panel)
        probability = calls.fits.probability
        matched = np.sort(probability[false])[-by_jloe[false].sum() - 1]
        rows.append(
            {
                "missed by JLOE": (essential & ~by_jloe).sum(),
                "missed at as few false calls": (essential & (probability <= matched)).sum(),
                "missed at 5% FDR": (essential & ~calls.is_called).sum(),
                "false calls by JLOE": by_jloe[false].sum(),
                "false calls at 5% FDR": calls.is_called[false].sum(),
            }
        )
    return pd.DataFrame(rows).sum()


def replicate_table(shared: Path) -> pd.DataFrame:
    """Replicate 1 of the lines against replicate 2, as the Compare page shows it."""
    first, second, _ = map(analyse, _replicates(shared))
    return first.concordance(second).table.round(3)


def independent_tables(shared: Path) -> dict[str, pd.DataFrame]:
    checks = Checks.open(shared)
    cases = (
        case for seed in SEEDS for check in (checks.other_libraries, checks.held_out_guides) for case in check(seed)
    )
    judged = checks.judged(cases)
    untuned, libraries = judged[~judged["source"].isin(TUNED_ON)], judged[judged["check"] == "Other libraries"]
    return {
        f"Essentials missed, over {len(SEEDS)} seeds, as multiples of JLOE's": misses(judged, ["check", "way"]),
        "The same, in the guide libraries and lines that nothing was tuned on": misses(untuned, ["check", "way"]),
        "Each of the other libraries' screens": misses(libraries, ["way", "source", "screen"]),
        "The false share of new hits, where nothing was tuned": new_hits(untuned),
    }


def main(shared: Path) -> None:
    for title, table in {
        **{title: table.round(3) for title, table in independent_tables(shared).items()},
        "Uveal screens": uveal_table(shared),
        "Held-out replicates": held_out_table(shared),
        "Held-out replicates, by the calibrated caller": calibrated_held_out(shared),
        "Replicate 1 against replicate 2": replicate_table(shared),
    }.items():
        print(f"{title}\n{table.to_string()}\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED
    with tempfile.TemporaryDirectory() as home, warnings.catch_warnings():
        os.environ.update(JLOE_HOME=home, JLOE_MIRROR=str(folder / "mirror"))
        warnings.simplefilter("ignore", UserWarning)  # thinned screens are shallow on purpose
        main(folder)
