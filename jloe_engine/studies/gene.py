"""One gene: finding it, and its verdicts in a sentence."""

from difflib import get_close_matches

import pandas as pd

from jloe_engine.errors import AnalysisError, counted, listing
from jloe_engine.screens import Screens


def find_gene(screens: Screens, symbol: str) -> int:
    """The gene's row."""
    row = int(screens.locate([symbol])[0])
    if row < 0:
        alike = get_close_matches(symbol.upper(), search_genes(screens, symbol[:2], most=2000), n=3)
        hint = f" Did you mean {listing(alike)}?" if alike else ""
        raise AnalysisError(f"{screens.name} has no gene called '{symbol}'.{hint}")
    return row


def search_genes(screens: Screens, text: str, most: int = 30) -> list[str]:
    """Genes whose symbol holds `text`, those that start with it first."""
    wanted = text.strip().upper()
    matches = [gene for gene in screens.genes.tolist() if wanted in gene.upper()]
    return sorted(matches, key=lambda gene: (not gene.upper().startswith(wanted), len(gene), gene))[:most]


def gene_summary(gene: str, verdicts: pd.Series) -> str:
    hits, rescues, left = (int((verdicts == verdict).sum()) for verdict in ("hit", "rescued", "not called"))
    if not (measured := hits + rescues + left):
        return f"{gene} was not measured in any of these screens."
    if measured == 1:
        found = "a hit" if hits else "rescued" if rescues else "not called"
        return f"{gene} is {found} in the one screen that measured it."
    if hits == measured:
        return f"{gene} is a hit in all {measured} screens that measured it."
    opening = f"{gene} is a hit in {hits or 'none'} of {counted(measured, 'screen')}"
    if not rescues:
        return f"{opening}, and is not called in {'the other ' + str(left) if hits else 'any'}."
    rest = f" In the other {left} it is not called." if left else ""
    return f"{opening}, and other screens' evidence rescues it in {rescues}{' more' if hits else ''}.{rest}"
