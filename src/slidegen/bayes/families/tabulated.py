"""A continuous distribution that is known by a table of its cdf."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.numeric.search import summits
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, interpolate, np, special
from slidegen.support.printing import as_text

Moment = float | str  # or why there is none


def known(moment: Moment) -> float:
    if isinstance(moment, str):
        raise Problem(moment)
    return moment


@dataclass(frozen=True)
class Tabulated(Distribution):
    """The table has normal scores, not probabilities: those keep both tails, and lie on a gentle curve."""

    knots: Array
    scores: Array
    support: tuple[float, float] = field()
    moments: tuple[Moment, Moment]  # the mean and the variance
    error: float  # of a location, as a share of the spread

    family = "numerical"
    roughness = 0.02

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def __str__(self) -> str:
        return "this distribution"

    @property
    def finest(self) -> float:  # type: ignore[override]
        beyond = float(special.ndtr(max(self.scores[0], -self.scores[-1])))
        return 10.0 ** max(math.ceil(math.log10(beyond)) + 1, -9)

    @cached_property
    def _curve(self) -> Any:
        """A spline, with its slopes held to where it cannot turn back."""
        chords = np.pad(np.diff(self.scores) / np.diff(self.knots), 1, "edge")
        slopes = interpolate.CubicSpline(self.knots, self.scores)(self.knots, 1)
        least = np.minimum(chords[:-1], chords[1:])
        return interpolate.CubicHermiteSpline(self.knots, self.scores, slopes.clip(least / 3, 3 * least))

    def _score(self, x: Array) -> Array:
        inner = np.clip(x, self.knots[0], self.knots[-1])
        return np.where(x == inner, self._curve(inner), np.copysign(np.inf, x - inner))

    def _sure_digits(self, value: float, scale: float) -> float:
        return (
            round(value, -math.floor(math.log10(scale * self.error))) + 0.0 if 0 < scale < math.inf else value
        )

    @property
    def mean(self) -> float:
        return self._sure_digits(known(self.moments[0]), self.middle_half)

    @property
    def var(self) -> float:
        return known(self.moments[1])

    def _height_at(self, x: Array) -> Array:
        return np.exp(-(self._curve(x) ** 2) / 2) / math.sqrt(2 * math.pi) * self._curve(x, 1)

    def log_density(self, x: Array) -> Array:
        # The outermost knots are too close for a slope, and near an end of the support its limit is meant.
        (first, near_first, near_last, last) = np.interp([-2.6, -2, 2, 2.6], self.scores, self.knots)
        reach = np.interp([-5, 5], self.scores, self.knots)
        ends = [inner if math.isfinite(end) else end for end, inner in zip(self.support, reach, strict=True)]
        inner = np.clip(x, ends[0], ends[1])
        height = np.where(
            np.isfinite(self._score(inner)), self._height_at(np.clip(inner, *self.knots[[0, -1]])), 0
        )
        for end, outer, near in zip(self.support, (first, last), (near_first, near_last), strict=True):
            if self._height_at(outer) > 1.3 * self._height_at(near):
                height = np.where(x == end, np.inf, height)
        return np.log(np.maximum(height, 0))

    def below(self, x: Array) -> Array:
        return special.ndtr(self._score(x))

    def above(self, x: Array) -> Array:
        return special.ndtr(-self._score(x))

    def inverse(self, p: Array) -> Array:
        wanted = np.clip(special.ndtri(p), self.scores[0], self.scores[-1])
        after = np.clip(np.searchsorted(self.scores, wanted), 1, len(self.knots) - 1)
        x = np.interp(wanted, self.scores, self.knots)
        for _ in range(4):  # Newton's method, between the two knots
            step = (self._curve(x) - wanted) / np.maximum(self._curve(x, 1), 1e-300)
            x = np.clip(x - step, self.knots[after - 1], self.knots[after])
        return x

    def point(self, p: float) -> float:
        if p in (0, 1):
            return self.support[int(p)]
        x = float(self.inverse(p))
        is_near_end = min(abs(x - end) for end in self.support) < self.error * np.ptp(
            self.inverse([0.25, 0.75])
        )
        if not (self.scores[0] <= special.ndtri(p) <= self.scores[-1] or is_near_end):
            raise Problem("this quantile is too far out to be found by numerical integration")
        return self._sure_digits(x, 1 / max(float(self._curve(x, 1)), 1e-300))

    @property
    def mode(self) -> float | str:
        points = self.inverse(special.ndtr(np.linspace(-3.5, 3.5, 400)))
        ends = [end for end in self.support if math.isfinite(end)]
        heights = self.density(points)
        level = points[heights > heights.max() * 0.998]
        if self.mass(level[0], level[-1]) > 0.3 and np.all(np.diff(np.searchsorted(points, level)) == 1):
            reached = [
                next((end for end in ends if abs(end - x) < 0.01 * self.middle_half), x)
                for x in level[[0, -1]]
            ]
            return f"any value from {' to '.join(as_text(self.located(float(x))) for x in reached)}"
        modes = [end for end in ends if self.density(end) >= 0.998 * heights.max()] or summits(
            self.density, points, 0.002
        )
        modes = [round(x, 2 - math.floor(math.log10(self.middle_half))) + 0.0 for x in modes]
        return modes[0] if len(modes) == 1 else " and ".join(as_text(self.located(x)) for x in modes)


def tabulated(knots: Array, below: Array, above: Array, **rest: Any) -> Tabulated:
    """From the mass on each side of each knot."""
    with np.errstate(all="ignore"):
        scores = np.where(below < 0.5, special.ndtri(below), -special.ndtri(above))
    knots, scores = (part[np.abs(scores) < 7.4] for part in (knots, scores))
    rises = np.diff(np.maximum.accumulate(scores), prepend=-np.inf) > 1e-12
    # Where no mass lies, the first and the last knot of the gap stay.
    kept = rises | np.append(rises[1:], False)
    if kept.sum() < 20:
        raise Problem("this distribution is too concentrated for its shape to be found")
    return Tabulated(knots[kept], np.maximum.accumulate(scores[kept]) + 1e-13 * np.arange(kept.sum()), **rest)
