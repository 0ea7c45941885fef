"""Lomax: an exponential wait whose rate is Gamma(shape, scale): P(X > x) = (1 + x/scale)^(-shape)."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution
from slidegen.support.lazy import Array, np


@dataclass(frozen=True)
class Lomax(Distribution):
    shape: float
    scale: float

    family = "Lomax"
    support = (0.0, math.inf)

    @property
    def mean(self) -> float:
        return self.scale / (self.shape - 1) if self.shape > 1 else math.inf

    @property
    def var(self) -> float:
        return self.mean**2 * self.shape / (self.shape - 2) if self.shape > 2 else math.inf

    @property
    def mode(self) -> float:
        return 0.0

    def log_density(self, x: Array) -> Array:
        return math.log(self.shape / self.scale) - (self.shape + 1) * np.log1p(x / self.scale)

    def below(self, x: Array) -> Array:
        return -np.expm1(-self.shape * np.log1p(x / self.scale))

    def above(self, x: Array) -> Array:
        return np.exp(-self.shape * np.log1p(x / self.scale))

    def inverse(self, p: Array) -> Array:
        with np.errstate(over="ignore"):
            return self.scale * np.expm1(-np.log1p(-p) / self.shape)
