"""One-dimensional searches. scipy.optimize has them too, but is slow to import."""

import math
from collections.abc import Callable

from slidegen.support.lazy import Array, np


def boundary(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Where `holds`, true at `low` and false at `high`, changes; to the last bit."""
    for _ in range(1100):
        middle = low + (high - low) / 2
        if middle in (low, high):
            break
        if holds(middle):
            low = middle
        else:
            high = middle
    return high


def crossing(excess: Callable[[float], float], low: float, high: float) -> float:
    """Where a smooth function, negative at `low` and not at `high`, stops being negative; to 14 digits.

    By false position (the Illinois rule), which takes far fewer steps than `boundary`.
    """
    ends, values = [low, high], [excess(low), excess(high)]
    widths, moved = [math.inf] * 3, None
    while (width := ends[1] - ends[0]) > 2 * (least := max(5e-15 * max(map(abs, ends)), 1e-300)):
        rise = values[1] - values[0]
        is_gaining = 0 < rise < math.inf and width < widths[-3] / 2
        step = width * (-values[0] / rise if is_gaining else 0.5)
        x = ends[0] + min(max(step, least), width - least)
        side = 0 if (value := excess(x)) < 0 else 1
        if side == moved:  # or the other end might never move
            values[1 - side] /= 2
        ends[side], values[side], moved = x, value, side
        widths.append(width)
    return ends[1]


def summit(height: Callable[[float], float], low: float, high: float) -> float:
    """The top of a function that has one peak between `low` and `high`, by golden section."""
    shrink = (math.sqrt(5) - 1) / 2
    for _ in range(70):
        step = shrink * (high - low)
        if height(high - step) >= height(low + step):
            high = low + step
        else:
            low = high - step
    return (low + high) / 2


def summits(
    heights: Callable[[Array], Array], points: Array, tie: float, *, whole: bool = False
) -> list[float]:
    """Where a function is highest, or within a share `tie` of that. The points must show each peak."""
    found = heights(points)
    near = np.flatnonzero(found >= 0.9 * found.max())
    candidates = []
    for run in np.split(near, np.flatnonzero(np.diff(near) > 1) + 1):
        ties = run[found[run] >= found[run].max() * (1 - (tie if whole else 0))]
        low, high = points[max(ties[0] - 1, 0)], points[min(ties[-1] + 1, len(points) - 1)]
        if whole:
            candidates += np.arange(low, high + 1).tolist()
        else:
            inner = summit(lambda x: float(heights(np.array(x))), low, high)
            candidates.append(float(max((low, high, inner), key=lambda x: float(heights(np.array(x))))))
    tops = heights(np.array(candidates))
    return sorted({x for x, top in zip(candidates, tops, strict=True) if top >= tops.max() * (1 - tie)})
