"""Gamma(shape a, rate b): density b^a x^(a-1) e^(-bx) / Γ(a) on x >= 0; mean a/b, variance a/b²."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from slidegen.bayes import notation
from slidegen.bayes.distribution import positive
from slidegen.bayes.families.base import PriorFamily
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import Parameter, as_tex


def log_unit_gamma(shape: Array, y: Array) -> Array:
    """Log density of Gamma(shape, 1). The Beta, Poisson and binomial densities are built from it."""
    plain, is_small = special.xlogy(shape - 1, y) - y - special.gammaln(shape), np.less(shape, 1e4)
    if is_small.all():
        return plain
    # With Stirling's series the large terms cancel on paper, instead of in floating point.
    mode = np.maximum(shape - 1, 1)
    away = (y - mode) / mode
    log_ratio = np.where(away > -0.5, np.log1p(away), np.log(y / mode))
    return np.where(
        is_small, plain, mode * (log_ratio - away) - np.log(2 * math.pi * mode) / 2 - 1 / (12 * mode)
    )


@dataclass(frozen=True)
class Gamma(PriorFamily):
    shape: float
    rate: float

    family = "Gamma"
    support = (0.0, math.inf)
    letter = "λ"
    spellings = (("shape", "rate"), ("alpha", "beta"), ("shape", "scale"))

    def __post_init__(self) -> None:
        self._keep(shape=positive("shape", self.shape), rate=positive("rate", self.rate))

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> "Gamma":
        return cls((mean / sd) ** 2, mean / sd**2)

    @classmethod
    def spelt(cls, given: Mapping[str, float]) -> list[float]:
        if "scale" not in given:
            return super().spelt(given)
        rate = 0 if given["scale"] == math.inf else 1 / positive("scale", given["scale"])
        return super().spelt({"shape": given["shape"], "scale": rate})

    @classmethod
    def improper_kernel(cls, first: float, second: float) -> str:
        return f"x^({first - 1}) * exp(-{float(second)} * x)" if min(first, second) == 0 else ""

    @classmethod
    def kernel(cls, symbol: str, *parameters: str) -> str:
        shape, rate = parameters
        return rf"{symbol}^{{{shape} - 1}} e^{{-{rate}\,{symbol}}}"

    @classmethod
    def noted_kernel(cls, symbol: str, parameters: dict[str, float]) -> str:
        if "scale" not in (shown := notation.noted(cls.family, parameters)):
            return super().noted_kernel(symbol, parameters)
        return rf"{symbol}^{{{as_tex(shown['shape'])} - 1}} e^{{-{symbol} / {as_tex(shown['scale'])}}}"

    @property
    def alpha(self) -> float:
        return self.shape

    @property
    def beta(self) -> float:
        return self.rate

    @property
    def scale(self) -> float:
        return Parameter(1 / self.rate)

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def var(self) -> float:
        return self.shape / self.rate**2

    @property
    def mode(self) -> float:
        return max(self.shape - 1, 0) / self.rate

    def log_density(self, x: Array) -> Array:
        return log_unit_gamma(self.shape, self.rate * x) + math.log(self.rate)

    def below(self, x: Array) -> Array:
        return special.gammainc(self.shape, self.rate * x)

    def above(self, x: Array) -> Array:
        return special.gammaincc(self.shape, self.rate * x)

    def inverse(self, p: Array) -> Array:
        return special.gammaincinv(self.shape, p) / self.rate
