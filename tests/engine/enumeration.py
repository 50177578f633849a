"""The method done slowly and literally: every draw, in every order of ties. It shares no code with the engine."""

import math
from itertools import combinations, permutations, product
from statistics import fmean

import numpy as np


def measured(row):
    return [column for column, score in enumerate(row) if not math.isnan(score)]


def cumulative(scores, threshold, depth):
    def seen(row, size):
        draws = combinations(measured(row), min(size, len(measured(row))))
        return fmean(any(row[column] >= threshold for column in draw) for draw in draws)

    return [sum(seen(row, size) for row in scores) for size in range(1, depth + 1)]


def saturation(scores, threshold, size):
    """Initial hits, initial hits of the genes that have two draws, and subsequent hits, by bin."""
    initial, comparable, subsequent = np.zeros((3, size + 1))
    for row in scores:
        firsts = list(combinations(measured(row), size))
        for first in firsts:
            found = int(sum(row[column] >= threshold for column in first))
            seconds = list(combinations(set(measured(row)) - set(first), size))
            initial[found] += 1 / len(firsts)
            comparable[found] += bool(seconds) / len(firsts)
            for second in seconds * (found == 0):
                subsequent[sum(row[column] >= threshold for column in second)] += 1 / len(firsts) / len(seconds)
    return initial[1:], comparable[1:], subsequent[1:]


def priors(bin_fdrs, settings):
    base, cap = settings.base_prior, min(settings.cap, settings.threshold + settings.base_prior - settings.floor)
    values = [base]
    for fdr in [*bin_fdrs, *[0] * settings.panel_size][: settings.panel_size - 1]:
        odds = values[-1] if math.isnan(fdr) else cap if fdr == 0 else base if fdr == 1 else math.log2((1 - fdr) / fdr)
        values.append(max(values[-1], min(odds, cap)))
    return values


def _rankings(row):
    """Every order by falling score."""
    ties = [
        [column for column in measured(row) if row[column] == score]
        for score in sorted({row[c] for c in measured(row)})
    ]
    return [sum(order, ()) for order in product(*map(permutations, reversed(ties)))]


def jloe(scores, prior_values, settings):
    """Call frequency and mean log odds."""
    frequency, log_odds = np.full((2, *np.shape(scores)), np.nan)
    for gene, row in enumerate(scores):
        outcomes = {column: [] for column in measured(row)}
        for ranking in _rankings(row):
            for draw in combinations(ranking, min(settings.panel_size, len(ranking))):
                calls = 0
                for rank, column in enumerate(draw):
                    odds = row[column] + prior_values[rank if settings.rule == "notebook" else calls]
                    called = odds >= settings.threshold + settings.base_prior
                    outcomes[column].append((called, odds))
                    calls += called
        for column, pairs in outcomes.items():
            frequency[gene, column], log_odds[gene, column] = np.mean(pairs, axis=0)
    return frequency, log_odds
