"""The families that no conjugate model needs. scipy.stats has their formulas."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from slidegen.bayes.distribution import Distribution, number, positive
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, stats
from slidegen.support.memo import remembered
from slidegen.support.printing import in_full

_LINE, _HALF_LINE = (-math.inf, math.inf), (0.0, math.inf)


class _FromScipy(Distribution):
    @property
    @abstractmethod
    def law(self) -> tuple[Any, ...]:
        """scipy's name for it, and then its shapes, location and scale."""

    def __post_init__(self) -> None:
        anywhere = ("low", "high", "location", "meanlog")
        given = {name: value for name, value in vars(self).items() if name != "about"}
        self._keep(**{name: (number if name in anywhere else positive)(name, given[name]) for name in given})

    def _ask(self, method: str, *at: Array) -> Array:
        name, *parameters = self.law
        with np.errstate(all="ignore"):
            return getattr(getattr(stats, name), method)(*at, *parameters)

    @remembered
    def _moment(self, method: str) -> float:
        return float(self._ask(method))

    @property
    def mean(self) -> float:
        if math.isnan(mean := self._moment("mean")):
            raise Problem(f"{self} has no mean; use its median")
        return mean

    @property
    def var(self) -> float:
        return math.inf if math.isinf(self.mean) else self._moment("var")

    @property
    def mode(self) -> float | str:
        return float(getattr(self, "location", 0))

    def log_density(self, x: Array) -> Array:
        return self._ask("logpdf", x)

    def below(self, x: Array) -> Array:
        return self._ask("cdf", x)

    def above(self, x: Array) -> Array:
        return self._ask("sf", x)

    def inverse(self, p: Array) -> Array:
        return self._ask("ppf", p)


@dataclass(frozen=True)
class Uniform(_FromScipy):
    low: float
    high: float

    family = "Uniform"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low >= self.high:
            raise Problem(f"a Uniform's low must be below its high, unlike in {self}")

    @property
    def law(self) -> tuple[Any, ...]:
        return "uniform", self.low, self.high - self.low

    @property
    def support(self) -> tuple[float, float]:
        return float(self.low), float(self.high)

    @property
    def mode(self) -> str:
        return f"any value from {in_full(self.low)} to {in_full(self.high)}"


@dataclass(frozen=True)
class Exponential(_FromScipy):
    rate: float

    family, support = "Exponential", _HALF_LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "expon", 0, 1 / self.rate


@dataclass(frozen=True)
class Cauchy(_FromScipy):
    location: float
    scale: float

    family, support = "Cauchy", _LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "cauchy", self.location, self.scale

    def inverse(self, p: Array) -> Array:
        return np.where(p == 0.5, self.location, super().inverse(p))


@dataclass(frozen=True)
class Laplace(_FromScipy):
    location: float
    scale: float

    family, support = "Laplace", _LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "laplace", self.location, self.scale

    def log_density(self, x: Array) -> Array:
        return -abs(x - self.location) / self.scale - math.log(2 * self.scale)  # scipy's underflows


@dataclass(frozen=True)
class LogNormal(_FromScipy):
    meanlog: float
    sdlog: float

    family, support = "LogNormal", _HALF_LINE

    def __post_init__(self) -> None:
        super().__post_init__()
        if abs(self.meanlog) + 2 * self.sdlog**2 > 350:
            raise Problem(f"{self} is too large to work with; its parameters are the mean and sd of the log")

    @property
    def law(self) -> tuple[Any, ...]:
        return "lognorm", self.sdlog, 0, math.exp(self.meanlog)

    @property
    def mode(self) -> float:
        return math.exp(self.meanlog - self.sdlog**2)


@dataclass(frozen=True)
class InvGamma(_FromScipy):
    shape: float
    scale: float

    family, support = "InvGamma", _HALF_LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "invgamma", self.shape, 0, self.scale

    @property
    def mode(self) -> float:
        return self.scale / (self.shape + 1)


@dataclass(frozen=True)
class HalfNormal(_FromScipy):
    scale: float  # the sd of the Normal that is folded, which is not this one's sd

    family, support = "HalfNormal", _HALF_LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "halfnorm", 0, self.scale


@dataclass(frozen=True)
class HalfCauchy(_FromScipy):
    scale: float

    family, support = "HalfCauchy", _HALF_LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "halfcauchy", 0, self.scale


@dataclass(frozen=True)
class GammaGamma(_FromScipy):
    """The sum of n exponential waits whose rate is Gamma(shape, scale)."""

    n: float
    shape: float
    scale: float

    family, support = "GammaGamma", _HALF_LINE

    @property
    def law(self) -> tuple[Any, ...]:
        return "betaprime", self.n, self.shape, 0, self.scale

    @property
    def mode(self) -> float:
        return self.scale * (self.n - 1) / (self.shape + 1)
