"""Circular binary segmentation against brute force. test_counts.py holds the correction to CRISPRcleanR's."""

from itertools import pairwise

import numpy as np
import pytest

from jloe_engine.counts.segmentation import arc_chance, best_arc, segment


def test_the_best_arc_is_found_exactly():
    for seed in range(20):
        values = np.random.default_rng(seed).normal(size=5 + 7 * seed)
        centred, n = values - values.mean(), len(values)
        arcs = [(i, j) for i in range(n) for j in range(i + 2, min(i + n - 2, n) + 1)]
        strongest = max(centred[i:j].sum() ** 2 * n / (j - i) / (n - j + i) for i, j in arcs)
        assert best_arc(centred)[0] == pytest.approx(strongest)


def test_a_step_is_found_and_noise_is_left_alone():
    noise = np.random.default_rng(0).normal(0, 0.2, 600)
    assert segment(noise) == [0, 600]
    assert segment(noise - 2 * (np.arange(600) // 200 == 1)) == [0, 200, 400, 600]


@pytest.mark.parametrize("essential", [0, 0.1])
def test_the_calculated_chance_is_that_of_shuffles(essential):
    random, n = np.random.default_rng(0), 400
    values = random.normal(0, 0.4, n) - (random.random(n) < essential) * random.uniform(1, 4, n)
    centred, widths = values - values.mean(), np.arange(2, n // 2 + 1)
    between = np.quantile([best_arc(random.permutation(centred))[0] for _ in range(1000)], 0.98)
    assert 0.01 < arc_chance(centred, widths, np.sqrt(between * widths * (n - widths) / n)) < 0.04


@pytest.mark.parametrize("values", [[1.0] * 9, [0.0, 0, 1, 1], [0.0] * 5000 + [9], [0.0] * 30 + [1] * 30, [1.0]])
def test_degenerate_stretches_are_covered(values):
    bounds = segment(np.array(values))
    assert bounds[0] == 0 and bounds[-1] == len(values) and all(a < b for a, b in pairwise(bounds))
