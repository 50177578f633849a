"""Circular binary segmentation (Olshen and Venkatraman), with DNAcopy's default settings."""

import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jloe_engine.arrays import Bools, Floats

ALPHA = 0.01
MIN_WIDTH = 2
# Past LONG points, only arcs of up to SHORT_ARC are permuted; a formula covers the longer ones.
LONG, SHORT_ARC = 200, 25
MAX_PERMUTATIONS = 10_000
SURE = 2.0
BLOCK, BATCH_POINTS = 16, 1 << 16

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


def segment(values: Floats, random: np.random.Generator) -> list[int]:
    """The bounds of the segments of equal mean, from 0 to `len(values)`."""
    bounds, pending = [len(values)], [(0, len(values))]
    while pending:
        start, end = pending.pop()
        cuts = [start + cut for cut in _change_points(values[start:end], random)]
        if cuts:
            pending += zip([start, *cuts], [*cuts, end], strict=True)
        else:
            bounds.append(start)
    return sorted(bounds)


def _change_points(values: Floats, random: np.random.Generator) -> list[int]:
    n = len(values)
    if n < 2 * MIN_WIDTH or np.ptp(values) < 1e-12:
        return []
    centred = values - values.mean()
    between, start, end = best_arc(centred)
    t = _t_statistic(between, centred)
    if not (t >= 7 and min(end - start, n - end + start) >= 10):
        allowed = ALPHA - _long_arc_chance(t, n) if n > LONG else ALPHA
        longest = SHORT_ARC if n > LONG else n // 2
        if allowed <= 0 or not _rarely(_arcs_reaching(centred, between, longest, random), allowed):
            return []
    if start == 0 or end == n:
        return [start or end]
    # Each edge of an inner arc must also stand on its own.
    edges = {start: (centred[:end], start), end: (centred[start:], end - start)}
    return [cut for cut, (part, split) in edges.items() if _means_differ(part, split, random)]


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


def _long_arc_chance(t: float, n: int) -> float:
    """Siegmund's approximation of the chance that noise gives a long arc with this statistic."""
    edges = np.linspace((SHORT_ARC + 1) / n, 0.5, 41)
    middles = (edges[1:] + edges[:-1]) / 2
    half = np.maximum(t / np.sqrt(n * middles * (1 - middles)) / 2, 1e-6)
    below = np.array([_NORMAL.cdf(x) for x in half.tolist()])
    overshoot = (below - 0.5) / half / (half * below + np.exp(-(half**2) / 2) / math.sqrt(2 * math.pi))
    primitive = 1 / (1 - edges) - 1 / edges + 2 * np.log(edges / (1 - edges))  # of 1 / (u (1 - u))^2
    return max(t, 2) ** 3 * _NORMAL.pdf(max(t, 2)) / 2 * float(overshoot**2 @ np.diff(primitive))


def _shuffles(values: np.ndarray, extra: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Endless batches of shuffles, one a row, each followed by its own first `extra` points."""
    n = len(values)
    rows, orders = 16, np.empty((0, n + extra), dtype=np.intp)
    while True:
        if len(orders) * n < BATCH_POINTS and len(orders) < 512:
            fresh = random.permuted(np.tile(np.arange(n), (rows, 1)), axis=1)
            orders, rows = np.hstack([fresh, fresh[:, :extra]]), 2 * rows
        # Old orders on newly shuffled values are new shuffles, at a tenth of the cost.
        yield random.permutation(values).take(orders)


def _arcs_reaching(centred: Floats, between: float, longest: int, random: np.random.Generator) -> Iterator[Bools]:
    """For batches of shuffles: which have an arc of up to `longest` points as strong as `between`."""
    n = len(centred)
    # Sixteen-bit integers are ample for this comparison, and the processor adds 32 at a time.
    scale = 30_000 / np.sort(np.abs(centred))[-longest:].sum()
    points = np.diff(np.rint(centred.cumsum() * scale), prepend=0).astype(np.int16)
    widths = np.arange(longest + 1)
    bars = np.sqrt(between * widths * (n - widths) / n) * scale - 2 * np.sqrt(widths)
    for batch in _shuffles(points, longest - 1, random):
        flat, reached = batch.ravel(), np.zeros(len(batch), dtype=bool)
        arcs = flat[: 1 - longest].copy()
        for width in range(MIN_WIDTH, longest + 1):
            arcs += flat[width - 1 : width - 1 + len(arcs)]
            bar = math.ceil(bars[width])
            if arcs.max() >= bar or arcs.min() <= -bar:
                row, start = np.divmod(np.flatnonzero(np.abs(arcs) >= bar), batch.shape[1])
                reached[row[start < n]] = True
        yield reached


def _means_differ(values: Floats, split: int, random: np.random.Generator) -> bool:
    n, smaller = len(values), min(split, len(values) - split)
    if smaller < MIN_WIDTH:
        return False
    centred = values - values.mean()
    gap = abs(float(centred[:split].sum()))
    if smaller >= 10 and _t_statistic(gap**2 * n / (smaller * (n - smaller)), centred) > 5:
        return True
    gaps = (np.abs(batch[:, :smaller].sum(axis=1)) for batch in _shuffles(centred, 0, random))
    return _rarely((shuffled >= gap * (1 - 1e-9) for shuffled in gaps), ALPHA)


def _rarely(batches: Iterator[Bools], allowed: float) -> bool:
    """Whether shuffles reach the observed statistic less often than `allowed`. Stops once that is plain."""
    reached = done = 0
    for batch in batches:
        reached, done = reached + int(batch.sum()), done + len(batch)
        expected = allowed * done
        # The root of the Poisson deviance is about a normal score.
        deviance = 2 * (expected - reached + (reached * math.log(reached / expected) if reached else 0))
        if deviance > SURE**2 or done >= MAX_PERMUTATIONS:
            break
    return reached <= allowed * done
