"""Binomial: P(k) = C(size, k) p^k (1 - p)^(size - k)"""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution, number, probability, whole_modes
from slidegen.bayes.families.beta import log_beta_density
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, special


@dataclass(frozen=True)
class Binomial(Distribution):
    size: float
    p: float

    family = "Binomial"
    discrete = True

    def __post_init__(self) -> None:
        if number("size", self.size) < 0 or self.size != int(self.size):
            raise Problem(f"size must be a whole number, 0 or more, not {self.size:g}")
        self._keep(size=self.size, p=probability("prob", self.p, ends=True))

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, self.size

    @property
    def mean(self) -> float:
        return self.size * self.p

    @property
    def var(self) -> float:
        return self.mean * (1 - self.p)

    @property
    def mode(self) -> float | str:
        return whole_modes(round((self.size + 1) * self.p, 9), self.size)

    def log_density(self, x: Array) -> Array:
        return log_beta_density(x + 1, self.size - x + 1, self.p) - math.log(self.size + 1)

    def below(self, x: Array) -> Array:
        return special.betaincc(x + 1, self.size - x, self.p)

    def above(self, x: Array) -> Array:
        return special.betainc(x + 1, self.size - x, self.p)
