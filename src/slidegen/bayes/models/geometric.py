"""Failures before the first success, where each trial succeeds with probability π."""

import math
from dataclasses import dataclass
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution, whole_modes
from slidegen.bayes.families.beta import Beta, powers
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.lazy import Array, np, special


@dataclass(frozen=True)
class BetaNegBinomial(Distribution):
    """The failures before m successes, where π is Beta(alpha, beta)."""

    m: float
    alpha: float
    beta: float

    discrete = True
    support = (0.0, math.inf)

    @property
    def family(self) -> str:  # type: ignore[override]
        return "BetaGeometric" if self.m == 1 else "BetaNegBinomial"

    @property
    def parameters(self) -> dict[str, float]:
        return {name: value for name, value in super().parameters.items() if (name, value) != ("m", 1)}

    @property
    def mean(self) -> float:
        return self.m * self.beta / (self.alpha - 1) if self.alpha > 1 else math.inf

    @property
    def var(self) -> float:
        if self.alpha <= 2:
            return math.inf
        return self.mean * (self.mean / self.m + 1) * (self.alpha + self.m - 1) / (self.alpha - 2)

    @property
    def mode(self) -> float | str:
        return whole_modes(max(round((self.m - 1) * (self.beta - 1) / (self.alpha + 1), 9), 0.0))

    def _log_chance(self, successes: Array, failures: Array) -> Array:
        """Of so many of each, in any order."""
        orders = -special.betaln(successes + 1, failures + 1) - np.log(successes + failures + 1)
        after = special.betaln(self.alpha + successes, self.beta + failures)
        return orders + after - special.betaln(self.alpha, self.beta)

    def log_density(self, x: Array) -> Array:
        return self._log_chance(self.m, x) + np.log(self.m / (self.m + x))

    def below(self, x: Array) -> Array:
        chance = 1 - self.above(x)
        return chance if chance > 1e-4 or x > 1e6 else self.density(np.arange(x + 1)).sum()

    def above(self, x: Array) -> Array:
        successes = np.arange(self.m)  # too few of them in x + m trials
        return np.exp(self._log_chance(successes, x + self.m - successes)).sum()


class GeometricModel(Model):
    name, conjugate_name, symbol = "geometric", "beta-geometric", r"\pi"

    observation, outcomes, counts = "a count of failures (0, 1, 2, ...)", (0, math.inf), True
    log_density = Rule("m * log(x) + xlogy(y, 1 - x) + lgamma(y + m) - lgamma(m) - lgamma(y + 1)")
    mean, variance = Rule("(1 - x) / x"), Rule("(1 - x) / x^2")

    family = Beta
    scaled_likelihood = rules(alpha="n + 1", beta="sum + 1")
    update = rules(alpha="alpha + n", beta="beta + sum")
    flat, jeffreys = (1, 1), (0, 0.5)

    def log_likelihood_area(self, data: Data) -> float:
        return math.lgamma(data.n + 1) + math.lgamma(data.sum + 1) - math.lgamma(data.n + data.sum + 2)

    def predictive(self, posterior: Beta, m: float, data: Data) -> Distribution:
        return BetaNegBinomial(m, posterior.alpha, posterior.beta)

    def simulated(self, random: Any, x: Array, m: Array, data: Data) -> Array:
        return random.negative_binomial(m, np.maximum(x, m * 1e-15))  # numpy's counts have 63 bits

    def tails(self, y: float, x: Array, m: float, data: Data) -> tuple[Array, Array]:
        return special.betainc(m, y + 1, x), special.betaincc(m, y + 1, x)

    def kernel(self, data: Data, symbol: str) -> str:
        return powers(symbol, str(data.n), tex(data.sum))
