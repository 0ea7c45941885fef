"""Bernoulli: 1 with probability p, else 0."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution
from slidegen.support.lazy import Array, np


@dataclass(frozen=True)
class Bernoulli(Distribution):
    p: float

    family = "Bernoulli"
    discrete = True
    support = (0.0, 1.0)

    def __post_init__(self) -> None:
        self._keep(p=self.p)

    @property
    def mean(self) -> float:
        return float(self.p)

    @property
    def var(self) -> float:
        return self.p * (1 - self.p)

    @property
    def mode(self) -> float | str:
        return "0 and 1" if math.isclose(self.p, 0.5, rel_tol=1e-12) else float(self.p > 0.5)

    def log_density(self, x: Array) -> Array:
        return np.log(np.where(x == 1, self.p, 1 - self.p))

    def below(self, x: Array) -> Array:
        return np.where(x < 1, 1 - self.p, 1.0)

    def above(self, x: Array) -> Array:
        return np.where(x < 1, self.p, 0.0)
