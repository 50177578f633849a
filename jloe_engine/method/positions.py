"""Results that depend on a screen's position among a gene's screens, ranked by falling BF."""

import numpy as np

from jloe_engine.arrays import Floats, Ints, count
from jloe_engine.method.priors import Priors
from jloe_engine.method.runs import run_survival
from jloe_engine.method.sampling import binomials, hypergeometric
from jloe_engine.settings import Settings

# Cells handled at a time: enough to hide Python's overhead, few enough to stay near the processor.
BLOCK_CELLS = 1 << 21
BLOCK_GENES = 1024


def mean_log_odds(scores: Floats, measured: Ints, with_hit: Ints, priors: Priors) -> Floats:
    """The paper's rule: BF plus the mean prior over all panels that hold the screen."""
    size, screens = len(priors.values), scores.shape[1]
    log_odds: Floats = scores + priors.values[0]
    panel_sizes = np.minimum(measured[with_hit], size)
    block = max(BLOCK_GENES, BLOCK_CELLS // screens)
    for panel in np.unique(panel_sizes[panel_sizes > 1]).tolist():
        rows = with_hit[panel_sizes == panel]
        for start in range(0, len(rows), block):
            _add_gains(log_odds, scores, rows[start : start + block], measured, priors, panel)
    return log_odds


def _add_gains(log_odds: Floats, scores: Floats, rows: Ints, measured: Ints, priors: Priors, size: int) -> None:
    """Walk down the positions of many genes at once, summing the prior that the runs above each one add."""
    cutoffs, steps = priors.cutoffs[: size - 1, None], np.diff(priors.values[:size])
    screens = scores.shape[1]
    # Below the last cutoff no run grows. Genes with the most screens above it go first, so those
    # still in play at any position are a prefix.
    eligible = count(scores[rows] >= cutoffs[-1], axis=1)
    longest_first = np.argsort(-eligible, kind="stable")
    rows, eligible = rows[longest_first], eligible[longest_first]
    totals, block = measured[rows], scores[rows]
    complete = bool((totals == screens).all())
    order = np.argsort(block if complete else np.fmax(block, -np.inf), axis=1)[:, ::-1]
    in_play = np.searchsorted(-eligible, -np.arange(eligible[0]))
    cells = np.add(order[:, : len(in_play)].T, np.arange(len(rows)) * screens, order="C")

    table = binomials(screens, size)
    # completions[i, n]: the prior that call i + 1 adds, times the ways to fill the panel from n screens below.
    completions = steps[:, None] * table[size - 2 :: -1]
    runs = np.zeros((size, len(rows)))
    runs[0] = 1
    gain = np.zeros(len(rows))
    ranked, gains = np.full(cells.shape, np.nan), np.empty(cells.shape)
    for position, n in enumerate(in_play.tolist()):
        ranked[position, :n] = score = block.take(cells[position, :n])
        gains[position, :n] = gain[:n]
        ending_here = runs[:-1, :n] * (score >= cutoffs)
        runs[1:, :n] += ending_here
        if complete and position < screens - 1:
            gain[:n] += completions[:, screens - 2 - position] @ ending_here
        elif not complete:
            below = completions.take(totals[:n] - 2 - position, axis=1, mode="clip")
            gain[:n] += np.einsum("ij,ij->j", below, ending_here)

    _share_ties(ranked, gains)
    result = np.repeat(gain[:, None], screens, axis=1)
    for position, n in enumerate(in_play.tolist()):
        result.ravel()[cells[position, :n]] = gains[position, :n]
    result /= table[size - 1, totals - 1, None]
    result += block
    result += priors.values[0]
    log_odds[rows] = result


def _share_ties(ranked: Floats, results: Floats) -> None:
    """Give screens with equal BF the mean of their positions' results. Both are positions by genes."""
    positions, genes = ranked.shape
    position, gene = np.divmod(np.flatnonzero(ranked[1:] == ranked[:-1]), genes)
    if not position.size:
        return
    above = gene * positions + position
    tied = np.union1d(above, above + 1)
    tie = np.cumsum(~np.isin(tied - 1, above)) - 1
    cells = (tied % positions, tied // positions)
    results[cells] = (np.bincount(tie, results[cells]) / np.bincount(tie))[tie]


def depth_above(position: Ints, reach: Ints, others: Ints, settings: Settings) -> Floats:
    """Row `d` is the chance that a screen with `position` of `others` above it takes prior `d` or a later one."""
    drawn = np.minimum(others, settings.panel_size - 1)
    if settings.rule == "notebook":
        return _rank_survival(position, others, settings.panel_size)
    return run_survival(np.minimum(reach, position), others, drawn)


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
        for results, whole in ((called, frequency), (odds, log_odds)):
            _share_ties(ranked, results)
            whole[rows, order] = results
    return frequency, log_odds
