"""Names around a circle, as the daisy has them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jloe_engine.plots.layout import metrics
from jloe_engine.plots.names import moved, spread

RING_NAME = "ring"  # the `name` of such an annotation
LARGEST_RADIUS, _GAP = 135, 6


def around(
    labels: Sequence[dict[str, Any]], width: float, size: float, stretch: float = 1
) -> tuple[list[dict[str, Any]], float, float]:
    """Labels of points on the unit circle, set down its two sides. Returns them with its radius and the height."""
    radius = min(0.23 * width, LARGEST_RADIUS) * min(stretch, 1)
    room = width / 2 - radius - 2 * _GAP
    results, height = [], 2 * (radius + _GAP) * max(stretch, 1)
    for sign, anchor in ((1, "left"), (-1, "right")):
        side = sorted((one for one in labels if (one["x"] > 0) == (sign > 0)), key=lambda one: one["y"])
        words = [metrics.wrap(one["text"], room, size) for one in side]
        heights = np.array([metrics.height(text, size) + 3 for text in words])
        levels = spread(np.array([one["y"] for one in side]) * (radius + _GAP), heights)
        for one, text, tall, level in zip(side, words, heights, levels, strict=True):
            # On an ellipse that clears the circle, and holds the highest label.
            nearest, reach = max(abs(level) - tall / 2, 0), max(radius + _GAP, abs(levels).max())
            across = max((radius + _GAP) * max(1 - (nearest / reach) ** 2, 0) ** 0.5, _GAP)
            offset = complex(sign * across, level) - radius * complex(one["x"], one["y"])
            results.append(moved(one, offset, size) | {"text": text, "xanchor": anchor, "align": anchor, "standoff": 0})
            height = max(height, 2 * abs(level) + tall + 2)
    return results, radius, float(height)
