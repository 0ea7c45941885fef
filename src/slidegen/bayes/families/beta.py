"""Beta(a, b): density x^(a-1) (1-x)^(b-1) / B(a, b) on [0, 1]; mean a/(a+b)."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import positive
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.families.gamma import log_unit_gamma
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import as_text, in_full


def log_beta_density(alpha: Array, beta: Array, x: Array) -> Array:
    # Two independent Gammas, given their sum.
    total = alpha + beta
    joint = log_unit_gamma(alpha, total * x) + log_unit_gamma(beta, total * (1 - x))
    return joint - log_unit_gamma(total, total) + np.log(total)


def powers(symbol: str, first: str, second: str) -> str:
    return f"{symbol}^{{{first}}} (1 - {symbol})^{{{second}}}"


@dataclass(frozen=True)
class Beta(PriorFamily):
    alpha: float
    beta: float

    family = "Beta"
    support = (0.0, 1.0)
    letter = "π"
    spellings = (("alpha", "beta"), ("shape1", "shape2"))

    def __post_init__(self) -> None:
        self._keep(alpha=positive("alpha", self.alpha), beta=positive("beta", self.beta))

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> "Beta":
        widest = cls.widest_sd(mean)
        if sd >= widest:
            message = f"a Beta with mean {in_full(mean)} has an sd below {as_text(widest)}"
            raise Problem(f"{message}, so {in_full(sd)} cannot be reached", key="sd")
        total = (widest / sd) ** 2 - 1
        return cls(mean * total, (1 - mean) * total)

    @classmethod
    def improper_kernel(cls, first: float, second: float) -> str:
        return f"x^({first - 1}) * (1 - x)^({second - 1})" if min(first, second) == 0 else ""

    @classmethod
    def widest_sd(cls, mean: float) -> float:
        return math.sqrt(mean * (1 - mean))

    @classmethod
    def kernel(cls, symbol: str, *parameters: str) -> str:
        return powers(symbol, *(f"{parameter} - 1" for parameter in parameters))

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    @property
    def var(self) -> float:
        total = self.alpha + self.beta
        return self.mean * (self.beta / total) / (total + 1)

    @property
    def mode(self) -> float | str:
        if self.alpha == self.beta == 1:
            return "any value from 0 to 1"
        if self.alpha < 1 and self.beta < 1:
            return "0 and 1"
        if self.alpha > 1 and self.beta > 1:
            return (self.alpha - 1) / (self.alpha + self.beta - 2)
        return 0.0 if self.alpha < self.beta else 1.0

    def log_density(self, x: Array) -> Array:
        return log_beta_density(self.alpha, self.beta, x)

    def below(self, x: Array) -> Array:
        return special.betainc(self.alpha, self.beta, x)

    def above(self, x: Array) -> Array:
        return special.betaincc(self.alpha, self.beta, x)

    def inverse(self, p: Array) -> Array:
        quantiles = special.betaincinv(self.alpha, self.beta, p)
        return quantiles * (quantiles > 1e-307)  # scipy stops at the smallest double instead of reaching 0
