"""A continuous distribution that is known by a table of its cdf."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.numeric.search import summits
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, interpolate, np, special
from slidegen.support.printing import Precise, error_of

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
    errors: Array  # of each score

    family = "numerical"

    @property
    def roughness(self) -> float:  # type: ignore[override]
        return 0.02 + 10 * self.error

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def __str__(self) -> str:
        return "this distribution"

    @property
    def finest(self) -> float:  # type: ignore[override]
        trusted = self.scores[self.errors < 0.1]
        beyond = float(special.ndtr(max(trusted[0], -trusted[-1])))
        return 10.0 ** max(math.ceil(math.log10(beyond)), -9)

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

    @property
    def error(self) -> float:  # type: ignore[override]
        return float(self.errors[np.abs(self.scores) < 2].max(initial=1e-9))

    def blurred(self, error: float) -> "Tabulated":
        """For one that was made from distributions with this error."""
        mean, var = self.moments
        if not isinstance(mean, str):
            mean = Precise(mean, error=error_of(mean) + error * self.middle_half)
        if not isinstance(var, str):
            var = Precise(var, error=error_of(var) + 2 * error * var)
        return replace(self, errors=self.errors + error, moments=(mean, var))

    @property
    def mean(self) -> float:
        return known(self.moments[0])

    @property
    def var(self) -> float:
        return known(self.moments[1])

    @property
    def sd(self) -> float:
        sd = math.sqrt(self.var)
        return Precise(sd, error=error_of(self.var) / (2 * sd)) if 0 < sd < math.inf else sd

    def _error_at(self, x: float) -> float:
        return float(np.interp(x, self.knots, self.errors))

    def pdf(self, x: float) -> float:
        height = super().pdf(x)
        return (
            Precise(height, error=height * min(5 * self._error_at(x), 0.09))
            if 0 < height < math.inf
            else height
        )

    def inside_and_outside(self, low: float, high: float) -> tuple[float, float, bool]:
        inside, outside, is_sure = super().inside_and_outside(low, high)
        error = sum(
            0.4 * math.exp(-(float(self._score(x)) ** 2) / 2) * self._error_at(x) for x in (low, high)
        )
        return Precise(inside, error=min(error, min(inside, outside) / 10)), outside, is_sure

    def _height_at(self, x: Array) -> Array:
        return np.exp(-(self._curve(x) ** 2) / 2) / math.sqrt(2 * math.pi) * self._curve(x, 1)

    def _towards(self, side: int, x: Array) -> Array:
        """The density past the last trusted knot: a power of the distance from the support's end."""
        end, sign = self.support[side], 1 if side else -1

        def fitted(score: float) -> tuple[float, float, float]:
            at = float(np.interp(sign * score, self.scores, self.knots))
            height, beyond = float(self._height_at(at)), float(special.ndtr(-sign * self._curve(at)))
            return at, height, height * abs(end - at) / beyond - 1

        at, height, power = fitted(min(5, float(np.max(sign * self.scores[self.errors < 0.02], initial=2))))
        inner, inner_height, inner_power = fitted(2.6)
        if inner_power < 0.2:  # it is level or rises, and the last knots are too close for a slope
            at, height, power = inner, inner_height, inner_power if inner_power < -0.2 else 0.0
        return np.where(sign * (x - at) > 0, height * np.abs((end - x) / (end - at)) ** power, np.nan)

    def log_density(self, x: Array) -> Array:
        height = np.where(np.isfinite(self._score(x)), self._height_at(np.clip(x, *self.knots[[0, -1]])), 0)
        with np.errstate(all="ignore"):
            for side in (side for side in (0, 1) if math.isfinite(self.support[side])):
                height = np.where(np.isnan(outer := self._towards(side, x)), height, outer)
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

    @cached_property
    def middle_half(self) -> float:
        return float(np.ptp(self.inverse([0.25, 0.75])))

    def point(self, p: float) -> float:
        if p in (0, 1):
            return self.support[int(p)]
        x = float(self.inverse(p))
        is_near_end = min(abs(x - end) for end in self.support) < self.error * self.middle_half
        if not (self.scores[0] <= special.ndtri(p) <= self.scores[-1] or is_near_end):
            raise Problem("this quantile is too far out to be found by numerical integration")
        error = self._error_at(x) / max(float(self._curve(x, 1)), 1e-300)
        return Precise(x, error=min(error, self.middle_half + abs(x) / 10))

    def densest(self, level: float) -> tuple[float, float]:
        # Its ends depend on densities, which are rougher than quantiles.
        low, high = (Precise(end, error=3 * error_of(end)) for end in super().densest(level))
        return low, high

    @property
    def mode(self) -> float | str:
        points = self.inverse(special.ndtr(np.linspace(-3.5, 3.5, 400)))
        ends = [end for end in self.support if math.isfinite(end)]
        heights = self.density(points)
        level = points[heights > heights.max() * (0.998 - 3 * self.error)]
        if self.mass(level[0], level[-1]) > 0.3 and np.all(np.diff(np.searchsorted(points, level)) == 1):
            reached = [
                next((end for end in ends if abs(end - x) < 0.01 * self.middle_half), x)
                for x in level[[0, -1]]
            ]
            return self._as_plateau(*map(float, reached))
        modes = [
            end for end in ends if self.density(end) >= (0.998 - 3 * self.error) * heights.max()
        ] or summits(self.density, points, 0.002 + 3 * self.error)
        modes = [x if x in ends else Precise(x, error=self.middle_half * self.error**0.5) for x in modes]
        return self._as_mode(modes)


def normal_scores(below: Array, above: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.where(below < 0.5, special.ndtri(below), -special.ndtri(above))


def tabulated(knots: Array, scores: Array, errors: Array, **rest: Any) -> Tabulated:
    knots, errors, scores = (
        np.broadcast_to(part, knots.shape)[np.abs(scores) < 7.4] for part in (knots, errors, scores)
    )
    rises = np.diff(np.maximum.accumulate(scores), prepend=-np.inf) > 1e-12
    # Where no mass lies, the first and the last knot of the gap stay.
    kept = rises | np.append(rises[1:], False)
    if kept.sum() < 20:
        raise Problem("this distribution is too concentrated for its shape to be found")
    rising = np.maximum.accumulate(scores[kept]) + 1e-13 * np.arange(kept.sum())
    return Tabulated(knots[kept], rising, errors=errors[kept], **rest)
