"""Independent variables on a product grid, and the moments of a function of them.

A continuous variable's points are evenly spaced in normal scores, where the trapezoid rule is all but exact.
"""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.tabulated import Moment
from slidegen.support.lazy import Array, np, special

_REACH = 7.0  # further out, 1 - p has too few digits
NO_MEAN = "this distribution has no mean: both of its tails are too heavy; use its median"
UNSURE = "this distribution's tails are too heavy for its {} to be found; use its median and interval()"


class Axis(NamedTuple):
    values: Array
    weights: Array  # each end also has all that lies beyond it
    scores: Array  # none, if the variable is discrete


def axis_of(source: Distribution, count: int) -> Axis:
    if source.discrete:
        values = source.outcomes(source.point(1e-13), source.point(1 - 1e-13))
        masses = source.density(values)
        return Axis(values[masses > 0], masses[masses > 0] / masses.sum(), None)
    # Stop where doubles can no longer tell a value from the end of the support.
    low, high = source.support
    first, last = -_REACH, _REACH + 1e-7  # uneven, so that no point is right on a pole at the median
    if math.isfinite(low):
        first = max(first, float(special.ndtri(source.mass(low, low + max(abs(low) * 1e-11, 1e-150)))))
    if math.isfinite(high):
        last = min(last, -float(special.ndtri(source.mass(high - max(abs(high) * 1e-11, 1e-150), high))))
    scores = np.linspace(first, max(last, first + 1e-3), count)
    weights = np.exp(-(scores**2) / 2) / math.sqrt(2 * math.pi) * (scores[1] - scores[0])
    weights[[0, -1]] = weights[[0, -1]] / 2 + special.ndtr([scores[0], -scores[-1]])
    return Axis(source.inverse(special.ndtr(scores)), weights / weights.sum(), scores)


def joint_weights(axes: Sequence[Axis]) -> Array:
    return reduce(np.multiply.outer, (axis.weights for axis in axes), np.array(1.0))


def _beyond(along: Array, scores: Array) -> float:
    """What the end point misses of the tail past it, if the function grows there as a power of 1 / p."""
    picks = [0, *(int(np.argmin(np.abs(np.abs(scores - scores[0]) - step))) for step in (1, 2))]
    heights, tails = along[picks], special.ndtr(scores[picks])
    if heights.min() <= 0 or len(set(picks)) < 3:
        return 0.0
    outer, inner = np.diff(np.log(heights)) / -np.diff(np.log(tails))
    if outer > 0.999:  # a growth that is slowing may yet fall short of diverging
        return math.inf if outer > 0.97 * inner else math.nan
    return float(max(heights[0] * tails[0] * outer / (1 - outer), 0))


def _expectation(values: Array, axes: Sequence[Axis], weights: Array) -> float:
    """Of what is not negative. It is nan where the tails leave it in doubt."""
    terms = values * weights
    total, missed = float(terms.sum()), 0.0
    for index, axis in enumerate(axes):
        if axis.scores is not None:
            along = (
                terms.sum(axis=tuple(other for other in range(len(axes)) if other != index)) / axis.weights
            )
            for heights, scores in ((along, axis.scores), (along[::-1], -axis.scores[::-1])):
                # What has died away by the end point is no tail, however steeply it sets in.
                if heights[0] * special.ndtr(scores[0]) > 1e-8 * total:
                    missed += _beyond(heights, scores)
    return total + missed if missed == math.inf or missed <= 0.02 * total else math.nan


def moments(values: Array, axes: Sequence[Axis], centre: float) -> tuple[Moment, Moment]:
    weights = joint_weights(axes)
    above, below = (_expectation(np.maximum(sign * (values - centre), 0), axes, weights) for sign in (1, -1))
    if above == below == math.inf:
        return NO_MEAN, NO_MEAN
    if math.isnan(mean := centre + above - below):
        return UNSURE.format("mean"), UNSURE.format("sd")
    variance = _expectation((values - mean) ** 2, axes, weights) if math.isfinite(mean) else math.inf
    return mean, UNSURE.format("sd") if math.isnan(variance) else variance
