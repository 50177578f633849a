"""Results that depend on a screen's position among a gene's screens, ranked by falling BF."""

import numpy as np

from jloe_engine.arrays import Bools, Floats, Ints, blocks
from jloe_engine.method.priors import Priors
from jloe_engine.method.runs import run_survival
from jloe_engine.method.sampling import binomials, hypergeometric
from jloe_engine.settings import Settings

CALL_TOLERANCE = 1e-9


def mean_log_odds(scores: Floats, measured: Ints, with_hit: Ints, reach: Ints, priors: Priors) -> Floats:
    """The paper's rule: BF plus the mean prior over all draws that hold the screen.

    `reach` has, for each cutoff and each of the genes `with_hit`, the number of screens that reach it.
    """
    size, screens = len(priors.values), scores.shape[1]
    draw_sizes = np.minimum(measured[with_hit], size)
    log_odds: Floats = np.add(scores, priors.values[0], order="C")
    for drawn in (np.flatnonzero(np.bincount(draw_sizes)[2:]) + 2).tolist():
        genes = np.flatnonzero(draw_sizes == drawn)
        below = (screens - reach[drawn - 2, genes]).astype(np.min_scalar_type(screens))  # narrow, for a radix sort
        genes = genes[np.argsort(below, kind="stable")]
        for part in (genes[block] for block in blocks(len(genes), screens)):
            rows = with_hit[part]
            log_odds[rows] = _walk(scores.take(rows, axis=0), measured[rows], reach[drawn - 2, part], priors, drawn)
    return log_odds


def _walk(block: Floats, totals: Ints, eligible: Ints, priors: Priors, size: int) -> Floats:
    """Walk down the positions of many genes at once, summing the prior that the runs above each one add.

    Genes come with the most `eligible` screens (those above the last cutoff) first, so that the ones still in
    play at any position are a prefix. `block` has their scores, and is returned with their log odds instead.
    """
    (genes, screens), cutoffs = block.shape, priors.cutoffs[: size - 1, None]
    complete = bool((totals == screens).all())
    order = np.argsort(block if complete else np.fmax(block, -np.inf), axis=1)
    in_play = np.searchsorted(-eligible, -np.arange(eligible[0]))
    bounds, firsts = np.r_[0, in_play.cumsum()].tolist(), np.arange(genes) * screens

    table = binomials(screens, size)
    # completions[i, n]: the prior that call i + 1 adds, times the ways to fill the draw from n screens below.
    completions = np.diff(priors.values[:size])[:, None] * table[size - 2 :: -1]
    scale = 1 / table[size - 1, totals - 1]
    runs = np.zeros((size, genes))
    runs[0] = scale
    prior = np.full(genes, priors.values[0])
    # These hold the first position of every gene, then the second of those that have one, and so on.
    cells, (ranked, odds) = np.empty(bounds[-1], dtype=np.intp), np.empty((2, bounds[-1]))
    tied = np.zeros(bounds[-1], dtype=bool)
    for position, n in enumerate(in_play.tolist()):
        here = slice(bounds[position], bounds[position + 1])
        np.add(order[:n, -1 - position], firsts[:n], out=cells[here])
        score = block.take(cells[here], out=ranked[here], mode="clip")
        np.add(score, prior[:n], out=odds[here])
        if position:
            np.equal(score, ranked[bounds[position - 1] : bounds[position - 1] + n], out=tied[here])
        ending_here = runs[:-1, :n] * (score >= cutoffs)
        runs[1:, :n] += ending_here
        if complete and position < screens - 1:
            prior[:n] += completions[:, screens - 2 - position] @ ending_here
        elif not complete:
            below = completions.take(totals[:n] - 2 - position, axis=1, mode="clip")
            prior[:n] += np.einsum("ij,ij->j", below, ending_here)
    lower = np.flatnonzero(tied)
    _share_ties(odds, lower, lower - in_play[np.searchsorted(bounds, lower, side="right") - 2])
    # Below the last cutoff no run grows, so all the screens there share their gene's final prior.
    block += prior[:, None]
    block.reshape(-1)[cells] = odds
    return block


def _share_ties(results: Floats, lower: Ints, upper: Ints) -> None:
    """Give screens with equal BF the mean of their positions' results.

    `lower`, in ascending order, are the entries of `results` that tie with the position above, at `upper`.
    """
    if not len(lower):
        return
    # Follow each chain of ties to its top, halving the distance each time.
    while (chained := lower.take(link := np.searchsorted(lower, upper), mode="clip") == upper).any():
        upper = np.where(chained, upper.take(link, mode="clip"), upper)
    tops, tie = np.unique(upper, return_inverse=True)
    results[tops] = (results[tops] + np.bincount(tie, results[lower])) / (1 + np.bincount(tie))
    results[lower] = results[upper]


def depth_above(position: Ints, reach: Ints, others: Ints, settings: Settings) -> Floats:
    """Row `d` is the chance that a screen with `position` of `others` above it takes prior `d` or a later one."""
    drawn = np.minimum(others, settings.panel_size - 1)
    if settings.rule == "notebook":
        return _rank_survival(position, others, settings.panel_size)
    return run_survival(np.minimum(reach, position), others, drawn)


def is_enough(frequency: Floats, settings: Settings) -> Bools:
    return frequency >= settings.min_call - CALL_TOLERANCE


def assured_cutoffs(position: Ints, reach: Ints, others: Ints, priors: Priors) -> Floats:
    """The lowest cutoff that enough draws grant a screen with `position` of `others` above it."""
    enough = is_enough(depth_above(position, reach, others, priors.settings), priors.settings)
    return np.asarray(priors.cutoffs[enough.sum(axis=0) - 1])


def _rank_survival(position: Ints, others: Ints, size: int) -> Floats:
    ranks = hypergeometric(np.arange(size + 1)[:, None], position, others, np.minimum(others, size - 1))
    return ranks[::-1].cumsum(axis=0)[::-1].round(12)


def notebook_rule(scores: Floats, measured: Ints, priors: Priors) -> tuple[Floats, Floats]:
    """Call frequency and mean log odds where the prior follows the rank alone, as in the authors' notebook."""
    frequency, log_odds = np.full(scores.shape, np.nan), np.full(scores.shape, np.nan)
    for total in np.unique(measured[measured > 0]).tolist():
        rows = np.flatnonzero(measured == total)
        positions = np.arange(total)
        order = np.argsort(-scores[rows], axis=1)[:, :total].T
        ranked = scores[rows, order]
        rank_at_least = _rank_survival(positions, np.full(total, total - 1), len(priors.values))
        called = rank_at_least[np.searchsorted(-priors.cutoffs, -ranked), positions[:, None]]
        odds = ranked + priors.mean(rank_at_least)[:, None]
        upper = np.flatnonzero(ranked[1:] == ranked[:-1])
        for results, whole in ((called.ravel(), frequency), (odds.ravel(), log_odds)):
            _share_ties(results, upper + len(rows), upper)
            whole[rows, order] = results.reshape(ranked.shape)
    return frequency, log_odds
