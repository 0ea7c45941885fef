"""Counts with rate λ. A Gamma(a, b) prior becomes Gamma(a + Σy, b + n)."""

import math

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.predictive import NegativeBinomial
from slidegen.bayes.models.base import Model, tex
from slidegen.support.lazy import Array, special


def gamma_kernel(symbol: str, shape: str, rate: str) -> str:
    return rf"{symbol}^{{{shape} - 1}} e^{{-{rate}\,{symbol}}}"


def gamma_working(prior: Gamma, gains: tuple[float, float], kernel: str, symbol: str) -> list[str]:
    shape, rate = tex(prior.shape), tex(prior.rate)
    return [
        rf"{gamma_kernel(symbol, shape, rate)} \cdot {kernel}",
        gamma_kernel(symbol, f"({shape} + {tex(gains[0])})", f"({rate} + {tex(gains[1])})"),
        gamma_kernel(symbol, tex(prior.shape + gains[0]), tex(prior.rate + gains[1])),
    ]


class Poisson(Model):
    name = "poisson"
    conjugate_name = "gamma-poisson"
    family = Gamma
    symbol = r"\lambda"
    outcomes = (0, math.inf)
    counts = True
    observation = "a count (0, 1, 2, ...)"

    def likelihood(self, data: Data) -> Gamma:
        return Gamma(data.sum + 1, data.n)

    def log_likelihood_area(self, data: Data) -> float:
        factorials = math.fsum(math.lgamma(count + 1) for count in data.observed)
        return math.lgamma(data.sum + 1) - (data.sum + 1) * math.log(data.n) - factorials

    def update(self, prior: Gamma, data: Data) -> Gamma:
        return Gamma(prior.shape + data.sum, prior.rate + data.n)

    def predictive(self, posterior: Gamma, data: Data) -> Distribution:
        return NegativeBinomial(posterior.shape, posterior.rate)

    def observe_below(self, y: float, parameter: Array, data: Data) -> Array:
        return special.gammaincc(y + 1, parameter)

    def observe_above(self, y: float, parameter: Array, data: Data) -> Array:
        return special.gammainc(y + 1, parameter)

    def observe_moments(self, posterior: Distribution, data: Data) -> tuple[float, float]:
        return posterior.mean, posterior.mean + posterior.var

    def kernel(self, data: Data, symbol: str) -> str:
        return rf"{symbol}^{{{tex(data.sum)}}} e^{{-{data.n}\,{symbol}}}"

    def working(self, prior: Gamma, data: Data, symbol: str) -> list[str]:
        return gamma_working(prior, (data.sum, data.n), self.kernel(data, symbol), symbol)
