"""Counts with rate λ."""

import math
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.negative_binomial import NegativeBinomial
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.lazy import Array, np, special


class PoissonModel(Model):
    name, conjugate_name, symbol = "poisson", "gamma-poisson", r"\lambda"

    observation, outcomes, counts = "a count (0, 1, 2, ...)", (0, math.inf), True
    takes_exposure = True
    log_density = Rule("xlogy(y, m * x) - m * x - lgamma(y + 1)")
    mean = variance = Rule("x")

    family = Gamma
    scaled_likelihood = rules(shape="sum + 1", rate="n")
    update = rules(shape="shape + sum", rate="rate + n")
    flat, jeffreys = (1, 0), (0.5, 0)

    def log_likelihood_area(self, data: Data) -> float:
        factorials = math.fsum(math.lgamma(count + 1) for count in data.observed)
        exposed = math.fsum(
            y * math.log(time) for y, time in zip(data.observed, data.exposures, strict=False)
        )
        return math.lgamma(data.sum + 1) - (data.sum + 1) * math.log(data.exposure) + exposed - factorials

    def predictive(self, posterior: Gamma, m: float, data: Data) -> Distribution:
        return NegativeBinomial(posterior.shape, posterior.rate / m)

    def simulated(self, random: Any, x: Array, m: Array, data: Data) -> Array:
        return random.poisson(np.minimum(m * x, 1e18))  # numpy's counts have 63 bits

    def tails(self, y: float, x: Array, m: float, data: Data) -> tuple[Array, Array]:
        return special.gammaincc(y + 1, m * x), special.gammainc(y + 1, m * x)

    def kernel(self, data: Data, symbol: str) -> str:
        return rf"{symbol}^{{{tex(data.sum)}}} e^{{-{tex(data.exposure)}\,{symbol}}}"
