"""y successes in n trials, each with probability π. A Beta(a, b) prior becomes Beta(a + y, b + n - y)."""

import math

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.predictive import Bernoulli
from slidegen.bayes.models.base import Model, tex
from slidegen.support.lazy import Array


def _powers(symbol: str, first: str, second: str) -> str:
    return f"{symbol}^{{{first}}} (1 - {symbol})^{{{second}}}"


class Binomial(Model):
    name = "binomial"
    conjugate_name = "beta-binomial"
    family = Beta
    symbol = r"\pi"
    statistic = "y"
    outcomes = (0, 1)
    counts = True
    observation = "0 or 1"

    def likelihood(self, data: Data) -> Beta:
        return Beta(data.sum + 1, data.n - data.sum + 1)

    def log_likelihood_area(self, data: Data) -> float:
        return -math.log(data.n + 1)

    def update(self, prior: Beta, data: Data) -> Beta:
        return Beta(prior.alpha + data.sum, prior.beta + (data.n - data.sum))

    def predictive(self, posterior: Distribution, data: Data) -> Distribution:
        return Bernoulli(posterior.mean)

    def observe_below(self, y: float, parameter: Array, data: Data) -> Array:
        return 1 - parameter * (y < 1)

    def observe_above(self, y: float, parameter: Array, data: Data) -> Array:
        return parameter * (y < 1)

    def observe_moments(self, posterior: Distribution, data: Data) -> tuple[float, float]:
        return posterior.mean, posterior.mean * (1 - posterior.mean)

    def kernel(self, data: Data, symbol: str) -> str:
        return _powers(symbol, tex(data.sum), tex(data.n - data.sum))

    def working(self, prior: Beta, data: Data, symbol: str) -> list[str]:
        alpha, beta, after = tex(prior.alpha), tex(prior.beta), self.update(prior, data)
        return [
            rf"{_powers(symbol, f'{alpha} - 1', f'{beta} - 1')} \cdot {self.kernel(data, symbol)}",
            _powers(symbol, f"({alpha} + {tex(data.sum)}) - 1", f"({beta} + {tex(data.n - data.sum)}) - 1"),
            _powers(symbol, f"{tex(after.alpha)} - 1", f"{tex(after.beta)} - 1"),
        ]
