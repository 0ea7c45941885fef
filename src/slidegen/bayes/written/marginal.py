"""A smooth distribution, with its errors, from a value at each point of a cloud."""

import math
from dataclasses import replace

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Estimated, Listed
from slidegen.bayes.families.tabulated import Moment, Tabulated, normal_scores, tabulated
from slidegen.bayes.numeric.lattice import UNSURE
from slidegen.bayes.numeric.ranges import Range
from slidegen.bayes.numeric.transform import merged
from slidegen.bayes.written.cloud import BLOCKS, Cloud, standard_error
from slidegen.bayes.written.laws import unbounded
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, linalg, np, special
from slidegen.support.printing import Precise, error_of

_ERRORS = 1.5  # standard errors of the blocks. The whole cloud is more even than they are, so this is ample.
_FEWEST_BEYOND = 12  # points past the outermost knot
_FEW_VALUES = 50


def _knots(y: Array, weights: Array) -> Array:
    """At even steps of normal score, and across any valley between modes. `y` is in order."""
    tails = special.ndtr(np.arange(-6.5, 0, 0.1) + 0.05)
    lower = np.searchsorted(np.cumsum(weights), tails)
    upper = len(y) - 1 - np.searchsorted(np.cumsum(weights[::-1]), tails)
    at = np.unique(np.concatenate([lower, upper]).clip(_FEWEST_BEYOND, len(y) - 1 - _FEWEST_BEYOND))
    knots = np.unique(y[at])
    knots = knots[np.isfinite(knots)]
    first, last = y[lower[45]], y[upper[45]]  # a score of 2 either way
    is_central = (knots[:-1] >= first) & (knots[1:] <= last)
    pieces = np.where(is_central, np.ceil(np.diff(knots) / (last - first) * 25), 1).astype(int)
    return np.interp(np.append(0, np.cumsum(np.repeat(1 / pieces, pieces))), np.arange(len(knots)), knots)


def _smoothed(y: Array, scores: Array, errors: Array) -> Array:
    """The gentlest curve within the errors. A parabola, which is a skewed Normal, counts as straight."""
    fours = np.lib.stride_tricks.sliding_window_view(y, 4)
    gaps = (fours[:, :, None] - fours[:, None]) / np.ptp(fours, axis=1)[:, None, None] + np.eye(4)
    third = 1 / gaps.prod(axis=2)
    third /= (
        np.linalg.norm(third, axis=1, keepdims=True) * np.convolve(errors, np.ones(4) / 4, "valid")[:, None]
    )
    bands = np.zeros((4, len(y)))
    for near in range(4):
        for far in range(near, 4):
            bands[far - near, near : near + len(third)] += third[:, near] * third[:, far]
    best, low, high = scores, -2.0, 7.0
    for _ in range(6):
        stiffness = (low + high) / 2
        matrix = bands * 10**stiffness
        matrix[0] += errors**-2
        curve = linalg.solveh_banded(matrix, scores / errors**2, lower=True)
        misses = ((curve - scores) / errors) ** 2
        if np.convolve(misses, np.ones(15) / 15, "same").max() < 1.2:
            best, low = curve, stiffness
        else:
            high = stiffness
    return best


def _moment(
    table: Tabulated, cloud: Cloud, deviations: Array, power: int, tolerance: float
) -> Precise | None:
    """About the median. There is none if too much of it may lie beyond the table."""
    moment, error = cloud.average(deviations**power)
    centre, scale, lost = table.point(0.5), float(cloud.weights @ np.abs(deviations) ** power), 0.0
    for side in (0, -1):
        if math.isinf(table.support[side]):
            outer = abs(table.scores[side])
            near, far = np.abs(
                np.interp(np.copysign([outer - 1, outer], table.scores[side]), table.scores, table.knots)
                - centre
            )
            inner, beyond = special.ndtr([1 - outer, -outer])
            index = math.log(inner / beyond) / max(
                math.log(far / near), 1e-9
            )  # as if the tail were a power law
            rest = far**power * beyond
            lost += (
                rest * power / (index - power)
                if index > 1.1 * power
                else 0
                if rest < 1e-7 * scale
                else math.inf
            )
    return Precise(moment, error=_ERRORS * error + lost / 2) if lost < tolerance * scale else None


def _moments(table: Tabulated, cloud: Cloud, x: Array, tolerance: float) -> tuple[Moment, Moment]:
    centre = float(table.point(0.5))
    first, second = (_moment(table, cloud, x - centre, power, tolerance) for power in (1, 2))
    if first is None:
        return UNSURE.format("mean"), UNSURE.format("sd")
    mean = Precise(centre + first, error=first.error)
    return mean, UNSURE.format("sd") if second is None else Precise(second - first**2, error=second.error)


def _continuous(cloud: Cloud, x: Array, support: Range, tolerance: float) -> Tabulated:
    """`x` is in order."""
    y = unbounded(x.clip(*support), *np.array(support))
    knots = _knots(y, cloud.weights)
    size = len(knots) + 1
    masses = np.bincount(
        cloud.blocks * size + np.searchsorted(knots, y), cloud.weights, BLOCKS * size
    ).reshape(BLOCKS, size)
    below, above = np.cumsum(masses, axis=1)[:, :-1], np.cumsum(masses[:, ::-1], axis=1)[:, -2::-1]
    scores = normal_scores(below.sum(axis=0), above.sum(axis=0))
    nearer = np.where(scores < 0, below, above)
    rough = standard_error(nearer - masses.sum(axis=1)[:, None] * nearer.sum(axis=0)) / (
        0.4 * np.exp(-(scores**2) / 2)
    )
    errors = np.sqrt(
        np.convolve(np.pad(np.nan_to_num(rough).clip(1e-5, 1) ** 2, 3, "edge"), np.ones(7) / 7, "valid")
    )
    middle = int(np.argmin(np.abs(scores)))
    is_bad = (errors > 0.1) | ~np.isfinite(scores)
    kept = np.cumsum(is_bad) == np.cumsum(is_bad)[middle]
    kept &= ~is_bad
    if kept.sum() < 20:
        raise Problem("this distribution is too concentrated for its shape to be found")
    at = (
        np.interp(knots[kept], y[np.isfinite(y)], x[np.isfinite(y)])
        if support != (-math.inf, math.inf)
        else knots[kept]
    )
    curve, (at, first) = _smoothed(knots[kept], scores[kept], errors[kept]), np.unique(at, return_index=True)
    table = tabulated(at, curve[first], _ERRORS * errors[kept][first], support=support, moments=("", ""))
    return replace(table, moments=_moments(table, cloud, x, tolerance))


def _discrete(cloud: Cloud, x: Array) -> Listed:
    points, logs = merged(x, cloud.weights)
    if len(points) == 1:
        return Listed(points, logs)
    mean, error = cloud.average(x)
    variance, of_variance = cloud.average((x - mean) ** 2)
    of_halves = cloud.average(x <= x[np.searchsorted(np.cumsum(cloud.weights), 0.5)])[1]
    return Estimated(
        points,
        logs,
        noise=_ERRORS * max(error / variance**0.5, of_variance / variance / 2, 2 * of_halves, 1e-4),
    )


def marginal(cloud: Cloud, x: Array, support: Range, tolerance: float, *, is_count: bool) -> Distribution:
    order = np.argsort(x)
    cloud, x = replace(cloud, values={}, spare=cloud.spare[:, :0]).only(order), x[order]
    starts = np.flatnonzero(np.diff(x, prepend=-np.inf) > 1e-13 * np.abs(x))
    if is_count or len(starts) <= _FEW_VALUES:
        return _discrete(cloud, x)
    heaviest = np.add.reduceat(cloud.weights, starts).max()
    if heaviest > 0.01:
        raise Problem("this is neither discrete nor continuous: one value has a probability of its own")
    return _continuous(cloud, x, support, tolerance)


def shortfalls(found: Distribution, tolerance: float) -> tuple[bool, bool, bool]:
    """Whether the errors of its quantiles, its mean and its sd are too large."""
    if not isinstance(found, Tabulated):
        return found.error > tolerance, False, False
    mean, var = found.moments
    sd = found.middle_half if isinstance(var, str) else math.sqrt(var)
    ends = [] if isinstance(var, str) else [error_of(found.point(share)) / sd for share in (0.025, 0.975)]
    return (
        max([found.error, *ends]) > 2 * tolerance,
        error_of(mean) > tolerance * sd,
        error_of(var) > 2 * tolerance * sd**2,
    )
