"""The tables behind one screen's figures: its references, its calls at other FDRs, and the lines that are like it."""

import numpy as np
import pandas as pd

from jloe_engine.arrays import Bools, Floats
from jloe_engine.callers.calibrated.model import ScreenFit, Support
from jloe_engine.lines import MODEL_ID
from jloe_engine.screens import Screens

CURVE_POINTS, LINES_SHOWN = 160, 12


def reference_curves(fit: ScreenFit, references: tuple[Bools, Bools], including: float = 0.0) -> pd.DataFrame:
    """By score: the densities of the two references, and the evidence of that score as log2 odds."""
    essential, non_essential = (fit.dropout[rows & ~np.isnan(fit.dropout)] for rows in references)
    low, high = min(np.percentile(non_essential, 0.5), including), max(np.percentile(essential, 99), including)
    dropout = np.linspace(low - 0.1, high + 0.1, CURVE_POINTS)
    columns = {
        "dropout": dropout,
        "essential_density": _density(essential, dropout, fit.scale.essential_sd),
        "non_essential_density": _density(non_essential, dropout, fit.scale.non_essential_sd),
        "evidence": fit.scale.evidence(dropout) / np.log(2),
    }
    return pd.DataFrame(columns, pd.Index(fit.scale.score(dropout), name="score")).sort_index()


def _density(values: Floats, at: Floats, spread: float) -> Floats:
    bandwidth = max(spread * len(values) ** -0.2, at[1] - at[0])
    kernels = np.exp(-0.5 * ((at[:, None] - values) / bandwidth) ** 2)
    return np.asarray(kernels.mean(axis=1) / (bandwidth * np.sqrt(2 * np.pi)))


def calls_by_fdr(fit: ScreenFit, max_fdr: float) -> pd.DataFrame:
    """The number of calls at each FDR, up to well beyond the one chosen."""
    fdrs = np.union1d(np.linspace(0, max(0.15, 1.25 * max_fdr), 151).round(6)[1:], [max_fdr])
    ways = {"alone": fit.hit_from, "with_panel": fit.called_from} if fit.support else {"alone": fit.hit_from}
    columns = {name: np.searchsorted(np.sort(lowest), fdrs, "right") for name, lowest in ways.items()}
    return pd.DataFrame(columns, pd.Index(fdrs, name="fdr"))


def _is_id(name: str) -> bool:
    return MODEL_ID.fullmatch(name) is not None


def most_similar_lines(support: Support, panel: Screens) -> pd.DataFrame | None:
    """None where too few genes tell the panel's lines apart."""
    if support.likeness is None:
        return None
    order = np.argsort(-support.likeness, kind="stable")[:LINES_SHOWN]
    columns, known = support.screens[order], panel.line_names
    table = {
        "line": [min([*known[column], panel.names[column]], key=_is_id) for column in columns],
        "tissue": [panel.tissues[column] for column in columns],
        "likeness": support.likeness[order],
    }
    return pd.DataFrame(table, panel.names[columns])
