"""y successes in n trials, each with probability π."""

import math
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.bernoulli import Bernoulli
from slidegen.bayes.families.beta import Beta, powers
from slidegen.bayes.families.beta_binomial import BetaBinomial
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.lazy import Array, special


class BinomialModel(Model):
    name, conjugate_name, symbol = "binomial", "beta-binomial", r"\pi"

    observation, outcomes, counts = "0 or 1", (0, 1), True
    totals = ("y", "sum", "mean")
    log_density = Rule(
        "xlogy(y, x) + xlogy(m - y, 1 - x) + lgamma(m + 1) - lgamma(y + 1) - lgamma(m - y + 1)"
    )
    mean, variance = Rule("x"), Rule("x * (1 - x)")

    family = Beta
    scaled_likelihood = rules(alpha="sum + 1", beta="n - sum + 1")
    update = rules(alpha="alpha + sum", beta="beta + (n - sum)")
    flat, jeffreys = (1, 1), (0.5, 0.5)

    def log_likelihood_area(self, data: Data) -> float:
        return -math.log(data.n + 1)

    def predictive(self, posterior: Beta, m: float, data: Data) -> Distribution:
        return Bernoulli(posterior.mean) if m == 1 else BetaBinomial(m, posterior.alpha, posterior.beta)

    def simulated(self, random: Any, x: Array, m: Array, data: Data) -> Array:
        return random.binomial(m, x)

    def tails(self, y: float, x: Array, m: float, data: Data) -> tuple[Array, Array]:
        return special.betaincc(y + 1, m - y, x), special.betainc(y + 1, m - y, x)

    def kernel(self, data: Data, symbol: str) -> str:
        return powers(symbol, tex(data.sum), tex(data.n - data.sum))
