"""A smooth distribution, with its errors, from a value at each point of a cloud."""

import math
from dataclasses import replace

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Estimated, Listed
from slidegen.bayes.families.tabulated import Moment, Tabulated, normal_scores, tabulated
from slidegen.bayes.numeric.quadrature import Stretch
from slidegen.bayes.numeric.ranges import Range
from slidegen.bayes.numeric.transform import merged
from slidegen.bayes.written.cloud import BLOCKS, Cloud, standard_error
from slidegen.bayes.written.laws import unbounded
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, interpolate, linalg, ndimage, np, special
from slidegen.support.printing import Precise, error_of

_ERRORS = 1.5  # standard errors of the blocks. The whole cloud is more even than they are, so this is ample.
_FEWEST_BEYOND = 12  # points past the outermost knot
_FEW_VALUES = 50
_BETWEEN = 8  # knots that are tried for each that is always kept


def _knots(y: Array, weights: Array) -> Array:
    """At even steps of normal score, and across any valley between modes. `y` is in order."""
    tails = special.ndtr(np.arange(-6.5, 0, 0.1) + 0.05)
    lower = np.searchsorted(np.cumsum(weights), tails)
    upper = len(y) - 1 - np.searchsorted(np.cumsum(weights[::-1]), tails)
    knots = np.unique(y[np.concatenate([lower, upper]).clip(_FEWEST_BEYOND, len(y) - 1 - _FEWEST_BEYOND)])
    knots = knots[np.isfinite(knots)]
    first, last = y[lower[45]], y[upper[45]]  # a score of 2 either way
    is_central = (knots[:-1] >= first) & (knots[1:] <= last)
    pieces = _BETWEEN * np.where(
        is_central, np.nan_to_num(np.ceil(np.diff(knots) / (last - first) * 25)).clip(1), 1
    ).astype(int)
    return np.interp(np.append(0, np.cumsum(np.repeat(1 / pieces, pieces))), np.arange(len(knots)), knots)


def _needed(y: Array, scores: Array, errors: Array) -> Array:
    """A few of the knots, and more wherever a curve through those would miss a kink."""
    kept = np.arange(len(y)) % _BETWEEN == 0
    for _ in range(4):
        misses = np.abs(interpolate.PchipInterpolator(y[kept], scores[kept])(y) - scores) / (
            6 * errors + 5e-4
        )
        worst = (misses > 1) & (misses == ndimage.maximum_filter1d(misses, 5))
        if not worst.any():
            break
        kept |= worst
    return kept


def _averaged(y: Array, scores: Array, kept: Array) -> Array:
    """At the knots that are kept. Those between them take out noise, which would pass for a shape."""
    curve = interpolate.CubicSpline(y[kept], scores[kept])(y[: kept[-1] + 1])
    misses = scores[: len(curve)] - curve
    return scores[kept] + ndimage.gaussian_filter1d(misses, _BETWEEN / 2, mode="constant")[kept]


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


def _beyond(distances: Array, weights: Array, power: int) -> float:
    """What a moment has past the outermost points, which come first, if the tail is a power law."""
    tails = np.cumsum(weights)
    beyond = max(tails[_FEWEST_BEYOND], 2e-10)
    inner = min(100 * beyond, 0.05)
    far, near = np.interp([beyond, inner], tails, distances)
    index = math.log(inner / beyond) / max(math.log(far / near), 1e-9) if near > 0 else math.inf
    rest = far**power * beyond
    return float(rest / (1 - power / index) if index > 1.1 * power else 100 * rest)


def _moments(cloud: Cloud, x: Array, centre: float, support: Range) -> tuple[Moment, Moment]:
    found = []
    for power in (1, 2):
        moment, error = cloud.average((x - centre) ** power)
        sides = ((centre - x, cloud.weights), ((x - centre)[::-1], cloud.weights[::-1]))
        lost = sum(_beyond(*side, power) for side, end in zip(sides, support, strict=True) if math.isinf(end))
        found.append((moment, _ERRORS * error + lost))
    (first, of_first), (second, of_second) = found
    return Precise(centre + first, error=of_first), Precise(second - first**2, error=of_second)


def _continuous(cloud: Cloud, x: Array, support: Range) -> Tabulated:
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
        ndimage.uniform_filter1d(np.nan_to_num(rough).clip(1e-5, 1) ** 2, 7 * _BETWEEN).clip(1e-10)
    )
    is_bad = (errors > 0.1) | ~np.isfinite(scores)
    stretch = np.cumsum(is_bad)
    kept = np.flatnonzero(
        ~is_bad & (stretch == stretch[np.argmin(np.abs(scores))]) & (np.diff(knots, prepend=-np.inf) > 0)
    )
    if len(kept) < 20 * _BETWEEN:
        raise Problem("this distribution is too concentrated for its shape to be found")
    needed = np.flatnonzero(_needed(knots[kept], scores[kept], errors[kept]))
    averages, kept = _averaged(knots[kept], scores[kept], needed), kept[needed]
    curve = _smoothed(knots[kept], averages, errors[kept])
    at, first = np.unique(
        Stretch(*support).x(knots[kept]) if math.isfinite(min(map(abs, support))) else knots[kept],
        return_index=True,
    )
    moments = _moments(cloud, x, float(np.interp(0, curve[first], at)), support)
    return tabulated(at, curve[first], _ERRORS * errors[kept][first], support=support, moments=moments)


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


def marginal(cloud: Cloud, x: Array, support: Range, *, is_count: bool) -> Distribution:
    order = np.argsort(x)
    cloud, x = replace(cloud, values={}, spare=cloud.spare[:, :0]).only(order), x[order]
    starts = np.flatnonzero(np.diff(x, prepend=-np.inf))
    if is_count or len(starts) <= _FEW_VALUES:
        return _discrete(cloud, x)
    is_tie = np.diff(starts, append=len(x)) > 1
    if np.add.reduceat(cloud.weights, starts)[is_tie].max(initial=0) > 0.01:
        raise Problem("this is neither discrete nor continuous: one value has a probability of its own")
    return _continuous(cloud, x, support)


def shortfalls(found: Distribution, tolerance: float) -> tuple[float, float, float]:
    """The errors of its quantiles, its mean and its sd, each as a multiple of what it may be."""
    if not isinstance(found, Tabulated):
        return found.error / tolerance, 0, 0
    mean, var = found.moments
    if isinstance(var, str):
        return found.error / (2 * tolerance), 0, 0
    of_sd = error_of(var) / (2 * tolerance * var)
    sd = math.sqrt(var) if of_sd < 5 else found.middle_half
    ends = [error_of(found.point(share)) / sd for share in (0.025, 0.975) if of_sd < 1]
    return max([found.error, *ends]) / (2 * tolerance), error_of(mean) / (tolerance * sd), of_sd
