"""One-dimensional searches. scipy.optimize has them too, but is slow to import."""

import math
from collections.abc import Callable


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
