"""One new observation, when the posterior comes from a formula."""

import math
from dataclasses import dataclass
from functools import cached_property

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.models.base import Model
from slidegen.bayes.numeric.search import summit
from slidegen.bayes.priors.density import FormulaDensity
from slidegen.support.algebra import Rule
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special
from slidegen.support.memo import remembered
from slidegen.support.printing import as_text


@dataclass(frozen=True)
class Mixture(Distribution):
    """The model's distribution for one observation, averaged over the posterior."""

    model: Model
    posterior: FormulaDensity
    noise: Data  # no observations, only what is known about them

    family = "predictive"

    @property
    def discrete(self) -> bool:  # type: ignore[override]
        return self.model.counts

    @property
    def support(self) -> tuple[float, float]:
        return self.model.outcomes

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def __str__(self) -> str:
        return "the predictive distribution"

    @property
    def tex(self) -> str:
        return rf"\text{{{self}}}"

    def _given(self, rule: Rule, x: Array, y: float = math.nan) -> Array:
        return rule(self.model.names(self.noise) | {"x": x, "y": y})

    @property
    @remembered
    def mean(self) -> float:
        centre = self._given(self.model.mean, self.posterior.point(0.5))
        mean: float = centre + self.posterior.average(lambda x: self._given(self.model.mean, x) - centre)
        if math.isnan(mean):
            raise Problem("this distribution has no mean: both of its tails are too heavy")
        return mean

    @property
    @remembered
    def var(self) -> float:
        if math.isinf(mean := self.mean):
            return math.inf
        model = self.model
        return self.posterior.average(
            lambda x: self._given(model.variance, x) + (self._given(model.mean, x) - mean) ** 2
        )

    @property
    @remembered
    def mode(self) -> float | str:
        points = np.linspace(self.point(1e-4), self.point(0.99), 400)
        points = np.unique(np.append(np.round(points) if self.discrete else points, self.support[0]))
        heights = self.density(points)
        best = int(np.argmax(heights))
        low, high = points[max(best - 1, 0)], points[min(best + 1, len(points) - 1)]
        if not self.discrete:
            return float(low) if best == 0 else summit(self.pdf, max(low, points[1]), high)
        outcomes = np.arange(low, high + 1)
        masses = self.density(outcomes)
        modes = outcomes[masses > masses.max() * (1 - 1e-9)].tolist()
        return float(modes[0]) if len(modes) == 1 else " and ".join(map(as_text, modes))

    @cached_property
    def _weighted_parameters(self) -> tuple[Array, Array]:
        # Extra panels keep the sum right when one observation is much sharper than the posterior.
        table = self.posterior.integral
        with np.errstate(all="ignore"):
            extra = table.t_of_share(special.ndtr(np.linspace(-7, 7, 600)))
            edges = np.unique(np.append(table.edges, np.clip(extra, table.edges[0], table.edges[-1])))
            t, log_areas = table.nodes(edges[:-1], edges[1:])
            t = np.append(t, edges[[0, -1]])
            weights = np.append(np.exp(log_areas - table.log_area), table.shares[[0, -1]])
            return table.stretch.x(t[weights > 1e-40]), weights[weights > 1e-40]

    def log_density(self, x: Array) -> Array:
        parameters, weights = self._weighted_parameters

        def log_height(y: float) -> float:
            return float(np.log(weights @ np.exp(self._given(self.model.log_density, parameters, y))))

        return np.vectorize(log_height, otypes=[float])(x)

    def below(self, x: Array) -> Array:
        parameters, weights = self._weighted_parameters
        return min(float(weights @ self.model.tails(x, parameters, self.noise)[0]), 1.0)

    def mass(self, low: float, high: float) -> float:
        found = super().mass(low, high)
        low, high = max(low, self.support[0]), min(high, self.support[1])
        if found > 1e-4 or low > high or low == math.inf or high == -math.inf:
            return found
        if self.discrete:
            low, high = math.ceil(low) - 1, math.floor(high) if math.isfinite(high) else high

        def log_chance(parameter: Array) -> Array:
            (before, after), (until, beyond) = (
                self.model.tails(y, parameter, self.noise) for y in (low, high)
            )
            return np.log(np.maximum(np.where(before < 0.5, until - before, after - beyond), 0))

        # A far tail comes from parameters that are themselves far out, where the sum above has few points.
        return math.exp(self.posterior.log_average(log_chance, -math.inf, math.inf))

    def can_fall(self, low: float, high: float) -> bool:
        low, high = max(low, self.support[0]), min(high, self.support[1])
        return low < math.inf and math.ceil(low) <= high if self.discrete else low < high
