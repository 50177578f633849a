"""Circular binary segmentation (Olshen and Venkatraman), with DNAcopy's default settings.

DNAcopy shuffles each stretch up to 10,000 times to see whether an arc is chance. Here that chance is calculated,
and shuffles settle only the close cases in short stretches, where the calculation is rough.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jloe_engine.arrays import Bools, Floats, Ints

ALPHA = 0.01
MIN_WIDTH = 2
BLOCK = 16
SHORT, BATCH, MOST_BATCHES, SEED = 120, 400, 10, 1
SURE = 2  # SDs from ALPHA at which shuffling stops
CLOSE = (ALPHA / 4, ALPHA * 10)  # in a short stretch, the calculation errs mostly on the high side
TILTS = np.array([[1], [-1]]) * np.r_[0, np.geomspace(0.05, 10, 16)]  # exponents that weight the points, by sign
FARTHEST = 60  # SDs, beyond which those weights would overflow
TIE = 1 - 1e-5  # a sum that rounding leaves this far short still counts
ROOT_TWO_PI = math.sqrt(2 * math.pi)

NEIGHBOURS, OUTLIER_SDS, SHRUNK_SDS, TRIM = 10, 4, 2, 0.025
_NORMAL = NormalDist()


def smooth_outliers(values: Floats) -> Floats:
    """Pull in each point that stands far from all its neighbours."""
    if len(values) < 3:
        return values
    steps = np.sort(np.abs(np.diff(values)))[: round((1 - 2 * TRIM) * (len(values) - 1))]
    edge = _NORMAL.inv_cdf(1 - TRIM)
    kept_variance = 1 - 2 * edge * _NORMAL.pdf(edge) / (1 - 2 * TRIM)
    spread = math.sqrt((steps**2).mean() / 2 / kept_variance)
    windows = sliding_window_view(np.pad(values, NEIGHBOURS, constant_values=np.nan), 2 * NEIGHBOURS + 1)
    others = np.delete(windows, NEIGHBOURS, axis=1)
    above, below = values - np.nanmax(others, axis=1), np.nanmin(others, axis=1) - values
    smoothed = values.copy()
    for point in np.flatnonzero(np.maximum(above, below) > OUTLIER_SDS * spread):
        smoothed[point] = np.nanmedian(windows[point]) + math.copysign(SHRUNK_SDS * spread, above[point])
    return smoothed


def segment(values: Floats) -> list[int]:
    """The bounds of the segments of equal mean, from 0 to `len(values)`."""
    bounds, pending = [len(values)], [(0, len(values))]
    while pending:
        start, end = pending.pop()
        cuts = [start + cut for cut in _change_points(values[start:end])]
        if cuts:
            pending += zip([start, *cuts], [*cuts, end], strict=True)
        else:
            bounds.append(start)
    return sorted(bounds)


def _change_points(values: Floats) -> list[int]:
    n = len(values)
    if n < 2 * MIN_WIDTH or np.ptp(values) < 1e-12:
        return []
    centred = values - values.mean()
    between, start, end = best_arc(centred)
    is_plain = _t_statistic(between, centred) >= 7 and min(end - start, n - end + start) >= 10
    if not is_plain and not _arc_is_rare(centred, between):
        return []
    if start == 0 or end == n:
        return [start or end]
    # Each edge of an inner arc must also stand on its own.
    edges = {start: (centred[:end], start), end: (centred[start:], end - start)}
    return [cut for cut, (part, split) in edges.items() if _means_differ(part, split)]


def _t_statistic(between: float, centred: Floats) -> float:
    return math.sqrt(between / max(float(centred @ centred) - between, 1e-4) * (len(centred) - 2))


def best_arc(centred: Floats) -> tuple[float, int, int]:
    """The run of points that differs most from the rest: its between-group sum of squares, start and end."""
    n = len(centred)
    blocks = n // BLOCK + 1
    places = np.minimum(np.arange(blocks * BLOCK), n).reshape(blocks, BLOCK)
    sums = np.r_[0, centred.cumsum()][places]
    widths = np.arange(n + 1.0)
    weights = np.zeros(n + 1)
    weights[MIN_WIDTH:-MIN_WIDTH] = n / (widths * (n - widths))[MIN_WIDTH:-MIN_WIDTH]

    # The extremes of two blocks bound every arc between them, so most pairs of blocks need no look.
    first, second = np.triu_indices(blocks)
    highest, lowest = sums.max(axis=1), sums.min(axis=1)
    reach = np.maximum(highest[second] - lowest[first], highest[first] - lowest[second]) ** 2
    extreme_widths = np.clip((second - first) * BLOCK + np.array([[-BLOCK], [BLOCK]]), MIN_WIDTH, n - MIN_WIDTH)
    ceiling = reach * weights[extreme_widths].max(axis=0)
    attained = ((sums[second, 0] - sums[first, 0]) ** 2 * weights[(second - first) * BLOCK]).max()
    first, second = first[ceiling >= attained], second[ceiling >= attained]

    starts, ends = places[first, :, None], places[second, None, :]
    between = (sums[second, None, :] - sums[first, :, None]) ** 2 * weights[np.maximum(ends - starts, 0)]
    pair, left, right = np.unravel_index(between.argmax(), between.shape)
    return float(between[pair, left, right]), int(starts[pair, left, 0]), int(ends[pair, 0, right])


def _arc_is_rare(centred: Floats, between: float) -> bool:
    n = len(centred)
    widths = np.arange(MIN_WIDTH, n // 2 + 1)
    sums = np.sqrt(between * widths * (n - widths) / n)

    def reaches(shuffles: np.ndarray) -> Bools:
        running = shuffles.cumsum(axis=0)
        around = np.vstack([running, running[: n // 2]])  # the points add up to zero, so the circle closes
        strongest = np.array([np.abs(around[width : width + n] - running).max(axis=0) for width in widths])
        return np.asarray((strongest >= TIE * sums[:, None]).any(axis=0))

    return _is_rare(arc_chance(centred, widths, sums), centred, reaches)


def _is_rare(chance: float, centred: Floats, reaches: Callable[[np.ndarray], Bools]) -> bool:
    """`reaches` says which shuffles, one a column, are as extreme as what was seen."""
    if len(centred) > SHORT or not CLOSE[0] < chance < CLOSE[1]:
        return chance <= ALPHA
    random = np.random.default_rng(SEED)
    orders = random.permuted(np.tile(np.arange(len(centred))[:, None], BATCH), axis=0)
    reached, allowed = 0, 0.0
    for _ in range(MOST_BATCHES):
        # Old orders of newly shuffled values are new shuffles, at a tenth of the cost.
        reached += int(reaches(random.permutation(centred).astype(np.float32)[orders]).sum())
        allowed += ALPHA * BATCH
        if abs(reached - allowed) > SURE * math.sqrt(allowed):
            break
    return reached <= allowed


def arc_chance(centred: Floats, widths: Ints, sums: Floats) -> float:
    """The chance that a shuffle has an arc of one of these widths that reaches its sum, in either direction.

    Overlapping arcs are strong together, so each width counts only for its local peaks (Siegmund).
    """
    from scipy.special import ndtr  # slow to import, and only a correction needs it

    n = len(centred)
    tails, scores = _tails(centred, widths, sums)
    half = np.maximum(scores, 2) / np.sqrt(widths * (1 - widths / n)) / 2
    below = ndtr(half)
    peaks = 2 * half * (below - 0.5) / (half * below + np.exp(-(half**2) / 2) / ROOT_TWO_PI)
    return n * float((tails * peaks**2).sum())


def _tails(centred: Floats, widths: Ints, sums: Floats) -> tuple[Floats, Floats]:
    """The chance that `widths` points of a shuffle add up to `sums`, and its normal score: a row for each sign.

    A saddlepoint approximation from the points' own distribution, since fold changes are far from normal.
    """
    scale = centred.std()
    points = centred / scale
    weights = np.exp(TILTS[..., None] * points.clip(-FARTHEST, FARTHEST))
    total, first, second = (weights @ power for power in (np.ones(len(points)), points, points**2))
    means = first / total
    rates = np.maximum(TILTS * means - np.log(total / len(points)), 0)
    steepness = np.abs(TILTS) * np.sqrt(np.maximum(second / total - means**2, 0))
    # Drawn without replacement, they vary as the mean of more independent draws would.
    root_draws, reached = np.sqrt(widths / (1 - widths / len(points))), sums / widths / scale

    def at_sums(by_tilt: Floats) -> Floats:
        return np.array([np.interp(reached, *curve) for curve in zip(np.abs(means), by_tilt, strict=True)])

    scores = root_draws * at_sums(np.sqrt(2 * rates))
    tails = np.exp(-(scores**2) / 2) / np.maximum(ROOT_TWO_PI * root_draws * at_sums(steepness), 1)
    return np.where(reached <= np.array([[points.max()], [-points.min()]]) + 1e-9, tails, 0), scores


def _means_differ(values: Floats, split: int) -> bool:
    n, smaller = len(values), min(split, len(values) - split)
    if smaller < MIN_WIDTH:
        return False
    centred = values - values.mean()
    gap = abs(float(centred[:split].sum()))
    if smaller >= 10 and _t_statistic(gap**2 * n / (smaller * (n - smaller)), centred) > 5:
        return True
    chance = float(_tails(centred, np.array([smaller]), np.array([gap]))[0].sum()) if gap > 1e-12 else 1
    return _is_rare(chance, centred, lambda shuffles: np.abs(shuffles[:smaller].sum(axis=0)) >= TIE * gap)
