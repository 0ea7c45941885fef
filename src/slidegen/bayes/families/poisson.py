"""Poisson: P(k) = rate^k e^(-rate) / k!"""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution, number, whole_modes
from slidegen.bayes.families.gamma import log_unit_gamma
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, special


@dataclass(frozen=True)
class Poisson(Distribution):
    rate: float

    family = "Poisson"
    discrete = True
    support = (0.0, math.inf)

    def __post_init__(self) -> None:
        if number("lambda", self.rate) < 0:
            raise Problem(f"lambda must be 0 or more, not {self.rate:g}")
        self._keep(rate=self.rate)

    @property
    def mean(self) -> float:
        return float(self.rate)

    @property
    def var(self) -> float:
        return self.mean

    @property
    def mode(self) -> float | str:
        return whole_modes(self.mean)

    def log_density(self, x: Array) -> Array:
        return log_unit_gamma(x + 1, self.mean)

    def below(self, x: Array) -> Array:
        return special.gammaincc(x + 1, self.rate)

    def above(self, x: Array) -> Array:
        return special.gammainc(x + 1, self.rate)
