"""Failures before the first success, where each trial succeeds with probability π."""

import math
from dataclasses import dataclass

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import Beta, powers
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.lazy import Array, np, special


@dataclass(frozen=True)
class BetaGeometric(Distribution):
    """A geometric count whose π is Beta(alpha, beta): P(k) = B(alpha + 1, beta + k) / B(alpha, beta)."""

    alpha: float
    beta: float

    family = "BetaGeometric"
    discrete = True
    support = (0.0, math.inf)

    @property
    def mean(self) -> float:
        return self.beta / (self.alpha - 1) if self.alpha > 1 else math.inf

    @property
    def var(self) -> float:
        return self.mean * (self.mean + 1) * self.alpha / (self.alpha - 2) if self.alpha > 2 else math.inf

    @property
    def mode(self) -> float:
        return 0.0

    def _log_above(self, x: Array) -> Array:
        return special.betaln(self.alpha, self.beta + (x + 1)) - special.betaln(self.alpha, self.beta)

    def log_density(self, x: Array) -> Array:
        return self._log_above(x - 1) + np.log(self.alpha / (self.alpha + self.beta + x))

    def below(self, x: Array) -> Array:
        return -np.expm1(self._log_above(x))

    def above(self, x: Array) -> Array:
        return np.exp(self._log_above(x))


class GeometricModel(Model):
    name, conjugate_name, symbol = "geometric", "beta-geometric", r"\pi"

    observation, outcomes, counts = "a count of failures (0, 1, 2, ...)", (0, math.inf), True
    log_density = Rule("log(x) + xlogy(y, 1 - x)")
    mean, variance = Rule("(1 - x) / x"), Rule("(1 - x) / x^2")

    family = Beta
    scaled_likelihood = rules(alpha="n + 1", beta="sum + 1")
    update = rules(alpha="alpha + n", beta="beta + sum")

    def log_likelihood_area(self, data: Data) -> float:
        return math.lgamma(data.n + 1) + math.lgamma(data.sum + 1) - math.lgamma(data.n + data.sum + 2)

    def predictive(self, posterior: Beta, data: Data) -> Distribution:
        return BetaGeometric(posterior.alpha, posterior.beta)

    def tails(self, y: float, x: Array, data: Data) -> tuple[Array, Array]:
        log_above = special.xlog1py(y + 1, -x)
        return -np.expm1(log_above), np.exp(log_above)

    def kernel(self, data: Data, symbol: str) -> str:
        return powers(symbol, str(data.n), tex(data.sum))
