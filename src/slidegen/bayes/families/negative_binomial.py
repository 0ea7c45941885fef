"""A Poisson count whose rate is Gamma(shape, rate). It prints as R has it: size, then probability."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import log_beta_density
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import Parameter


@dataclass(frozen=True)
class NegativeBinomial(Distribution):
    shape: float
    rate: float

    family = "NegBin"
    discrete = True
    support = (0.0, math.inf)

    @property
    def size(self) -> float:
        return Parameter(self.shape)

    @property
    def p(self) -> float:
        return Parameter(self.rate / (self.rate + 1))

    @property
    def parameters(self) -> dict[str, float]:
        return {"size": self.size, "p": self.p}

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def var(self) -> float:
        return self.mean * (1 + 1 / self.rate)

    @property
    def mode(self) -> float | str:
        peak = (self.shape - 1) / self.rate
        if peak > 0.5 and math.isclose(peak, round(peak), rel_tol=1e-12):
            return f"{round(peak) - 1} and {round(peak)}"
        return float(max(math.floor(peak), 0))

    def log_density(self, x: Array) -> Array:
        # A Beta density in disguise, taken at whichever of p and 1 - p is held more exactly.
        if self.rate < 1:
            kernel = log_beta_density(self.shape, x + 1, self.p)
        else:
            kernel = log_beta_density(x + 1, self.shape, 1 / (self.rate + 1))
        return kernel + np.log(self.p / (self.shape + x))

    def below(self, x: Array) -> Array:
        if self.rate < 1:
            return special.betainc(self.shape, x + 1, self.p)
        return special.betaincc(x + 1, self.shape, 1 / (self.rate + 1))

    def above(self, x: Array) -> Array:
        return special.betainc(x + 1, self.shape, 1 / (self.rate + 1))
