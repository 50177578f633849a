"""One gene's verdicts in a sentence."""

import pandas as pd

from jloe_engine.words import counted


def gene_summary(gene: str, verdicts: pd.Series) -> str:
    hits, rescues, left = (int((verdicts == verdict).sum()) for verdict in ("hit", "rescued", "not called"))
    if not (measured := hits + rescues + left):
        return f"{gene} was not measured in any of these screens."
    if measured == 1:
        found = "a hit" if hits else "rescued" if rescues else "not called"
        return f"{gene} is {found} in the one screen that measured it."
    if hits == measured:
        return f"{gene} is a hit in {'both' if measured == 2 else f'all {measured:,}'} screens that measured it."
    opening = f"{gene} is a hit in {hits or 'none'} of {counted(measured, 'screen')}"
    others = "the other one" if left == 1 else f"the other {left:,}"
    if not rescues:
        return f"{opening}, and is not called in {others if hits else 'any'}."
    rest = f" In {others} it is not called." if left else ""
    return f"{opening}, and other screens' evidence rescues it in {rescues}{' more' if hits else ''}.{rest}"
