"""Waiting times with rate λ."""

import math
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.lomax import Lomax
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special


class ExponentialModel(Model):
    name, conjugate_name, symbol = "exponential", "gamma-exponential", r"\lambda"

    observation, outcomes = "a waiting time (0 or more)", (0, math.inf)
    log_density = Rule("m * log(x) - x * y + xlogy(m - 1, y) - lgamma(m)")
    mean, variance = Rule("1 / x"), Rule("1 / x^2")

    family = Gamma
    scaled_likelihood = rules(shape="n + 1", rate="sum")
    update = rules(shape="shape + n", rate="rate + sum")
    flat, jeffreys = (1, 0), (0, 0)

    def completed(self, data: Data) -> Data:
        if data.n and not data.sum:
            raise Problem("waiting times cannot all be 0")
        return super().completed(data)

    def log_likelihood_area(self, data: Data) -> float:
        return math.lgamma(data.n + 1) - (data.n + 1) * math.log(data.sum)

    def predictive(self, posterior: Gamma, m: float, data: Data) -> Distribution:
        from slidegen.bayes.families.from_scipy import GammaGamma

        shape, rate = posterior.shape, posterior.rate
        return Lomax(shape, rate) if m == 1 else GammaGamma(m, shape, rate)

    def simulated(self, random: Any, x: Array, m: Array, data: Data) -> Array:
        return random.standard_gamma(m, np.shape(x)) / x

    def tails(self, y: float, x: Array, m: float, data: Data) -> tuple[Array, Array]:
        return special.gammainc(m, y * x), special.gammaincc(m, y * x)

    def kernel(self, data: Data, symbol: str) -> str:
        return rf"{symbol}^{{{data.n}}} e^{{-{tex(data.sum)}\,{symbol}}}"
