"""The prior that best explains a screen's evidence, and the probabilities and q-values that follow."""

import numpy as np

from jloe_engine.arrays import Floats

MOST_STEPS, LONGEST_STEP, SETTLED = 60, 2.0, 1e-7
SUREST = 500.0  # log odds whose exponential still fits a float


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -SUREST, SUREST))))


def fit_prior(evidence: Floats, features: Floats, start: float = -2.0) -> Floats:
    """Each gene's prior log odds: a constant plus weighted `features`, of which there may be none.

    `features` has a column for each gene. The weights, but not the constant, are held toward 0 by a standard normal.
    """
    design = np.vstack([np.ones(len(evidence)), features])
    penalised = np.r_[0.0, np.ones(len(features))]
    likelihood_ratio = np.exp(np.clip(evidence, -SUREST, SUREST))

    def judged(weights: Floats) -> tuple[float, Floats, Floats]:
        prior = logistic(np.clip(weights @ design, -30, 30))
        essential = prior * likelihood_ratio
        either = essential + (1 - prior)
        return float(np.log(either).sum() - penalised @ weights**2 / 2), prior, essential / either

    weights = np.r_[start, np.zeros(len(features))]
    fit, prior, posterior = judged(weights)
    for _ in range(MOST_STEPS):
        slope = design @ (posterior - prior) - penalised * weights
        curvature = (design * (prior * (1 - prior) - posterior * (1 - posterior))) @ design.T + np.diag(penalised)
        # Newton's step, turned uphill along any direction in which the surface is not a hill.
        bends, directions = np.linalg.eigh(curvature)
        step = directions @ (slope @ directions / np.maximum(np.abs(bends), SETTLED))
        step /= max(1.0, float(np.abs(step).max()) / LONGEST_STEP)
        while np.abs(step).max() > SETTLED and (tried := judged(weights + step))[0] < fit:
            step /= 2
        weights = weights + step
        if np.abs(step).max() <= SETTLED:
            break
        fit, prior, posterior = tried
    return np.asarray(weights @ design)


def q_values(probability: Floats) -> Floats:
    """For each gene, the mean chance of error over itself and all genes at least as probable.

    >>> q_values(np.array([0.5, 1.0, 0.75, 0.5])).tolist()
    [0.3125, 0.0, 0.125, 0.3125]
    """
    errors, rank, ties = np.unique(1 - probability, return_inverse=True, return_counts=True)
    means = np.cumsum(errors * ties) / np.cumsum(ties)
    return np.maximum.accumulate(means)[rank]  # rounding alone could make a mean dip
