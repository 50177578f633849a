"""Finding a gene by what was typed."""

from difflib import get_close_matches

from jloe_engine.errors import AnalysisError
from jloe_engine.screens import Screens
from jloe_engine.words import listing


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
