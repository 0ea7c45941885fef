"""The cdf of a function of independent variables, from its values on their grid.

Along the last axis, each three points make a cell, in which the function is taken to be a ratio of two lines.
That is solved for each knot exactly, so the cdf has no steps; and it follows a pole as well as a slope.
"""

from typing import NamedTuple

from slidegen.support.lazy import Array, np, special

_KNOTS = 560
_CELLS_AT_A_TIME = 100_000


class _Cells(NamedTuple):
    first: Array  # the function's three values
    middle: Array
    last: Array
    score: Array  # at the first
    weight: Array  # of its row
    low: Array  # the range of values that it covers
    high: Array
    start: Array  # how far into it the low end and the high end lie, from 0 to 1
    end: Array

    def only(self, which: Array) -> "_Cells":
        return _Cells(*(part[which] for part in self))


def _cells(rows: Array, weights: Array, scores: Array) -> _Cells:
    first, middle, last = rows[:, :-2:2], rows[:, 1::2], rows[:, 2::2]
    slope = np.sign(last - first)
    before, after = (np.pad(slope, ((0, 0), (1, 1)), "edge")[:, part] for part in (np.s_[:-2], np.s_[2:]))
    turns = (middle - first) * (last - middle) <= 0
    is_pole = turns & (before == after) & (slope * before < 0)
    middle = np.where(turns & ~is_pole, (first + last) / 2, middle)
    rises = (slope >= 0).astype(float)
    parts = (
        first,
        middle,
        last,
        scores[:-2:2],
        weights[:, None],
        np.minimum(first, last),
        np.maximum(first, last),
    )
    cells = _Cells(*(part.ravel() for part in np.broadcast_arrays(*parts, 1 - rises, rises)))
    # Through a pole, the values run out to one infinity and come back from the other.
    poles = cells.only(is_pole.ravel())
    at, far = (
        (poles.last - poles.middle) / (poles.last + poles.first - 2 * poles.middle),
        poles.low * 0 + np.inf,
    )
    halves = (
        poles._replace(low=-far, high=poles.low, start=at, end=poles.start),
        poles._replace(low=poles.high, high=far, start=poles.end, end=at),
    )
    return _Cells(*map(np.concatenate, zip(cells.only(~is_pole.ravel()), *halves, strict=True)))


def _mass(cells: _Cells, start: Array, end: Array, step: float) -> Array:
    side = np.where(cells.score < 0, 1, -1)  # the nearer tail keeps the digits
    tails = [special.ndtr(side * (cells.score + step * share)) for share in (start, end)]
    return cells.weight * np.abs(tails[1] - tails[0])


def _knots(values: Array, masses: Array, reach: tuple[float, float]) -> Array:
    order = np.argsort(values)
    values, masses = values[order], masses[order] / masses.sum()
    tails = special.ndtr(np.linspace(-7.2, 0, _KNOTS // 2))
    lower = np.interp(tails, np.cumsum(masses), values)
    upper = np.interp(tails, np.cumsum(masses[::-1]), values[::-1])
    # Evenly spaced ones follow a valley between two modes.
    knots = [lower, upper, np.linspace(lower[_KNOTS * 7 // 20], upper[_KNOTS * 7 // 20], 100)]
    for side, end, outermost in zip((lower, upper), reach, (masses[:20], masses[-20:]), strict=True):
        bulk = side[_KNOTS * 7 // 20]
        if np.isinf(end):  # a pole
            knots.append(side[-1] + (bulk - side[-1]) * np.geomspace(1, 1e12, 200))
        elif outermost.sum() > 1e-6:  # a turning point, where mass piles up
            knots.append(end + (side[-1] - end) * np.geomspace(1e-14, 1, 200))
    found = np.unique(np.concatenate(knots))
    # A knot right beside another would turn rounding into a slope.
    gaps = np.diff(found)
    typical = np.minimum(np.append(gaps[1:], np.inf), np.append(np.inf, gaps[:-1]))
    return found[np.append(True, gaps > np.maximum(0.05 * typical, 1e-13 * np.abs(found[1:])))]


def largest_atom(rows: Array, weights: Array, along: Array) -> float:
    """The most mass that one value has, where the function is flat."""
    flat = rows[:, 1:] == rows[:, :-1]
    _, groups = np.unique(rows[:, 1:][flat], return_inverse=True)
    return float(np.bincount(groups, np.outer(weights, along[1:])[flat]).max(initial=0))


def cdf_table(rows: Array, weights: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Knots, and the mass below and above each. Each row has a weight, and a value at each score."""
    cells, step = _cells(rows, weights, scores), scores[2] - scores[0]
    masses = _mass(cells, cells.start, cells.end, step)
    cells, masses = cells.only(masses > 1e-19), masses[masses > 1e-19]
    some = np.s_[:: 1 + 2 * (len(masses) // 200_000)]
    knots = _knots(cells.middle[some], masses[some], (cells.low.min(), cells.high.max()))
    size = len(knots) + 1

    def totals(*parts: tuple[Array, Array]) -> Array:
        return sum(np.bincount(np.searchsorted(knots, values), of, size) for values, of in parts)

    rims = [(rows[:, end], weights * special.ndtr(sign * scores[end])) for end, sign in ((0, 1), (-1, -1))]
    below = np.cumsum(totals((cells.high, masses), *rims))[:-1]
    above = np.cumsum(totals((cells.low, masses), *rims)[::-1])[::-1][1:]
    for start in range(0, len(masses), _CELLS_AT_A_TIME):
        batch = cells.only(np.s_[start : start + _CELLS_AT_A_TIME])
        first: Array = np.searchsorted(knots, batch.low)
        counts: Array = np.searchsorted(knots, batch.high) - first
        crossed = np.repeat(np.arange(len(counts)), counts)
        knot = np.arange(len(crossed)) + (first - np.cumsum(counts) + counts)[crossed]
        cut, at = batch.only(crossed), knots[knot]
        near = (at - cut.first) * (cut.last - cut.middle)
        share = np.nan_to_num(near / (near + (cut.last - at) * (cut.middle - cut.first)), nan=0.5).clip(0, 1)
        part = _mass(cut, cut.start, share, step)
        below += np.bincount(knot, part, size)[:-1]
        above += np.bincount(knot, masses[start + crossed] - part, size)[:-1]
    return knots, below, above
