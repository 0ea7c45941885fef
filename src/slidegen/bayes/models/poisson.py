"""Counts with rate λ."""

import math

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.negative_binomial import NegativeBinomial
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.lazy import Array, special


class PoissonModel(Model):
    name, conjugate_name, symbol = "poisson", "gamma-poisson", r"\lambda"

    observation, outcomes, counts = "a count (0, 1, 2, ...)", (0, math.inf), True
    log_density = Rule("xlogy(y, x) - x - lgamma(y + 1)")
    mean = variance = Rule("x")

    family = Gamma
    scaled_likelihood = rules(shape="sum + 1", rate="n")
    update = rules(shape="shape + sum", rate="rate + n")

    def log_likelihood_area(self, data: Data) -> float:
        factorials = math.fsum(math.lgamma(count + 1) for count in data.observed)
        return math.lgamma(data.sum + 1) - (data.sum + 1) * math.log(data.n) - factorials

    def predictive(self, posterior: Gamma, data: Data) -> Distribution:
        return NegativeBinomial(posterior.shape, posterior.rate)

    def tails(self, y: float, x: Array, data: Data) -> tuple[Array, Array]:
        return special.gammaincc(y + 1, x), special.gammainc(y + 1, x)

    def kernel(self, data: Data, symbol: str) -> str:
        return rf"{symbol}^{{{tex(data.sum)}}} e^{{-{data.n}\,{symbol}}}"
