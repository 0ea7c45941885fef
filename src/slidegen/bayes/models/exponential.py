"""Waiting times with rate λ. A Gamma(a, b) prior becomes Gamma(a + n, b + Σy)."""

import math

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.predictive import Lomax
from slidegen.bayes.models.base import Model, tex
from slidegen.bayes.models.poisson import gamma_working
from slidegen.bayes.priors.density import Custom
from slidegen.support.lazy import Array, np


class Exponential(Model):
    name = "exponential"
    conjugate_name = "gamma-exponential"
    family = Gamma
    symbol = r"\lambda"
    outcomes = (0, math.inf)
    observation = "a waiting time (0 or more)"

    def standard_error(self, data: Data) -> float:
        return data.mean / math.sqrt(data.n)

    def likelihood(self, data: Data) -> Gamma:
        return Gamma(data.n + 1, data.sum)

    def log_likelihood_area(self, data: Data) -> float:
        return math.lgamma(data.n + 1) - (data.n + 1) * math.log(data.sum)

    def update(self, prior: Gamma, data: Data) -> Gamma:
        return Gamma(prior.shape + data.n, prior.rate + data.sum)

    def predictive(self, posterior: Gamma, data: Data) -> Distribution:
        return Lomax(posterior.shape, posterior.rate)

    def observe_below(self, y: float, parameter: Array, data: Data) -> Array:
        return -np.expm1(-y * parameter)

    def observe_above(self, y: float, parameter: Array, data: Data) -> Array:
        return np.exp(-y * parameter)

    def observe_moments(self, posterior: Custom, data: Data) -> tuple[float, float]:
        mean = posterior.reciprocal_moment(1)
        return mean, 2 * posterior.reciprocal_moment(2) - mean**2 if math.isfinite(mean) else math.inf

    def kernel(self, data: Data, symbol: str) -> str:
        return rf"{symbol}^{{{data.n}}} e^{{-{tex(data.sum)}\,{symbol}}}"

    def working(self, prior: Gamma, data: Data, symbol: str) -> list[str]:
        return gamma_working(prior, (data.n, data.sum), self.kernel(data, symbol), symbol)
