"""Distributions of one new observation, for the conjugate models."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import FromVariance
from slidegen.bayes.families.beta import Beta
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import Parameter


@dataclass(frozen=True)
class Bernoulli(FromVariance):
    """1 with probability p, else 0."""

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


@dataclass(frozen=True)
class NegativeBinomial(FromVariance):
    """A Poisson count whose rate is Gamma(shape, rate). It prints as R has it: size, then probability."""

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
        def log_mass(count: float) -> float:
            # A Beta density in disguise, taken at whichever of p and 1 - p is held more exactly.
            if self.rate < 1:
                kernel = Beta(self.shape, count + 1).log_density(self.p)
            else:
                kernel = Beta(count + 1, self.shape).log_density(1 / (self.rate + 1))
            return float(kernel) + math.log(self.p / (self.shape + count))

        return np.vectorize(log_mass, otypes=[float])(x)

    def below(self, x: Array) -> Array:
        if self.rate < 1:
            return special.betainc(self.shape, x + 1, self.p)
        return special.betaincc(x + 1, self.shape, 1 / (self.rate + 1))

    def above(self, x: Array) -> Array:
        return special.betainc(x + 1, self.shape, 1 / (self.rate + 1))


@dataclass(frozen=True)
class Lomax(FromVariance):
    """An exponential wait whose rate is Gamma(shape, scale): P(X > x) = (1 + x/scale)^(-shape)."""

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
