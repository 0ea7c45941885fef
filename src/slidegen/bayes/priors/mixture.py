"""The sum of new observations, when the posterior has no conjugate form."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed
from slidegen.bayes.models.base import Model
from slidegen.bayes.numeric.search import summits
from slidegen.bayes.priors.density import FormulaDensity, existing_mean
from slidegen.support.algebra import Rule
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, interpolate, np, special
from slidegen.support.memo import remembered

_SHARPEST = 1e-4  # the least share of the variance that the noise may have, for the sum over points to hold


@dataclass(frozen=True)
class Mixture(Distribution):
    """The model's distribution for the sum of m observations, averaged over the posterior."""

    model: Model
    posterior: FormulaDensity | Listed
    m: float
    noise: Data  # no observations, only what is known about them

    family = "predictive"

    @property
    def discrete(self) -> bool:
        return self.model.counts

    @property
    def support(self) -> tuple[float, float]:
        low, high = self.model.outcomes
        return low * self.m, high * self.m

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def __str__(self) -> str:
        return "the predictive distribution"

    @property
    def tex(self) -> str:
        return rf"\text{{{self}}}"

    def _given(self, rule: Rule, x: Array, y: float = math.nan) -> Array:
        return rule(self.model.names(self.noise) | {"x": x, "y": y, "m": self.m})

    @remembered
    def _mean_of_one(self) -> float:
        centre: float = self._given(self.model.mean, self.posterior.point(0.5))
        return centre + self.posterior.average(lambda x: self._given(self.model.mean, x) - centre)

    @property
    def mean(self) -> float:
        return self.m * existing_mean(self._mean_of_one())

    @property
    def var(self) -> float:
        return math.inf if math.isinf(self.mean) else self._spread_around(self.mean)

    @remembered
    def _spread_around(self, mean: float) -> float:
        model, m = self.model, self.m
        return self.posterior.average(
            lambda x: m * self._given(model.variance, x) + (m * self._given(model.mean, x) - mean) ** 2
        )

    @property
    @remembered
    def mode(self) -> float | str:
        points = np.linspace(self.point(1e-4), self.point(0.9999 if self.var < math.inf else 0.99), 400)
        points = np.unique(np.round(points) if self.discrete else points)
        if math.isfinite(self.support[0]):
            points = np.unique(np.append(points, self.support[0]))
        modes = summits(self.density, points, 1e-9, whole=self.discrete)
        return self._as_plateau(modes[0], modes[-1]) if len(modes) > 4 else self._as_mode(modes)

    @cached_property
    def _weighted(self) -> tuple[Array, Array]:
        if self.m > 1 and not self.posterior.discrete:
            low, middle, high = (self.posterior.point(share) for share in (0.25, 0.5, 0.75))
            signal = self.m * (self._given(self.model.mean, high) - self._given(self.model.mean, low)) ** 2
            if self._given(self.model.variance, middle) < _SHARPEST * signal:
                raise Problem(
                    "so many new observations cannot be predicted accurately without a conjugate prior"
                )
        return self.posterior.weighted

    def log_density(self, x: Array) -> Array:
        parameters, weights = self._weighted

        def log_height(y: float) -> float:
            logs = self._given(self.model.log_density, parameters, y)
            return float(np.log(weights @ np.exp(logs)))

        return np.vectorize(log_height, otypes=[float])(x)

    def _tails(self, y: float, parameters: Array) -> tuple[Array, Array]:
        if self.support[0] <= y < self.support[1] and y > -math.inf:
            return self.model.tails(y, parameters, self.m, self.noise)
        before = np.full(np.shape(parameters), float(y >= self.support[1]))
        return before, 1 - before

    def _averaged(self, y: float, side: int) -> float:
        parameters, weights = self._weighted
        return min(float(weights @ self._tails(y, parameters)[side]), 1.0)

    def below(self, x: Array) -> Array:
        return self._averaged(x, 0)

    def above(self, x: Array) -> Array:
        return self._averaged(x, 1)

    def inverse(self, p: Array) -> Array:
        if self.discrete or np.size(p) < 30:
            return super().inverse(p)
        # A search for each of many quantiles is slow; a curve through a few hundred points is not.
        ends = super().inverse(special.ndtr(np.linspace(-7.2, 7.2, 25)))
        points = np.unique(np.linspace(ends[:-1], ends[1:], 17))
        scores = [
            special.ndtri(self.below(y)) if y < ends[12] else -special.ndtri(self.above(y)) for y in points
        ]
        distinct, first = np.unique(scores, return_index=True)
        return interpolate.PchipInterpolator(distinct, points[first])(special.ndtri(p))

    def mass(self, low: float, high: float) -> float:
        found = super().mass(low, high)
        low, high = max(low, self.support[0]), min(high, self.support[1])
        if found > 1e-4 or low > high or low == math.inf or high == -math.inf:
            return found
        if self.discrete:
            low, high = math.ceil(low) - 1, math.floor(high) if math.isfinite(high) else high

        def log_chance(parameter: Array) -> Array:
            (before, after), (until, beyond) = (self._tails(y, parameter) for y in (low, high))
            return np.log(np.maximum(np.where(before < 0.5, until - before, after - beyond), 0))

        # A far tail comes from parameters that are themselves far out, where the sum above has few points.
        return math.exp(self.posterior.log_average(log_chance, -math.inf, math.inf))

    def _any_count(self, first: int, high: float) -> bool:
        if not self.posterior.discrete:
            return True
        # Under a discrete prior, such as 0 or 1 for a coin, some counts cannot happen.
        ends = {first, math.floor(min(high, first + 1e15))}
        return any(
            self.posterior.log_average(partial(self._given, self.model.log_density, y=y), -math.inf, math.inf)
            > -math.inf
            for y in ends
        )
