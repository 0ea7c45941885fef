"""The other distributions that R's d, p and q functions cover."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import FromVariance, number, positive, probability
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import log_unit_gamma
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special


def _modes(peak: float, last: float = math.inf) -> float | str:
    return (
        f"{peak - 1:.0f} and {peak:.0f}"
        if peak.is_integer() and 0 < peak <= last
        else min(math.floor(peak), last)
    )


@dataclass(frozen=True)
class Poisson(FromVariance):
    """P(k) = rate^k e^(-rate) / k!"""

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
        return _modes(self.mean)

    def log_density(self, x: Array) -> Array:
        return np.vectorize(lambda count: log_unit_gamma(count + 1, self.mean), otypes=[float])(x)

    def below(self, x: Array) -> Array:
        return special.gammaincc(x + 1, self.rate)

    def above(self, x: Array) -> Array:
        return special.gammainc(x + 1, self.rate)


@dataclass(frozen=True)
class Binomial(FromVariance):
    """P(k) = C(size, k) p^k (1 - p)^(size - k)"""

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
        return _modes(round((self.size + 1) * self.p, 9), self.size)

    def log_density(self, x: Array) -> Array:
        heights = np.vectorize(lambda k: Beta(k + 1, self.size - k + 1).log_density(self.p), otypes=[float])
        return heights(x) - math.log(self.size + 1)

    def below(self, x: Array) -> Array:
        return special.betaincc(x + 1, self.size - x, self.p)

    def above(self, x: Array) -> Array:
        return special.betainc(x + 1, self.size - x, self.p)


@dataclass(frozen=True)
class StudentT(FromVariance):
    """Density proportional to (1 + x²/df)^(-(df + 1)/2)."""

    df: float

    family = "t"
    support = (-math.inf, math.inf)

    def __post_init__(self) -> None:
        self._keep(df=positive("df", min(number("df", self.df, infinite=True), 1e20)))

    @property
    def mean(self) -> float:
        if self.df <= 1:
            raise Problem(f"{self} has no mean")
        return 0.0

    @property
    def var(self) -> float:
        return self.df / (self.df - 2) if self.df > 2 else math.inf

    @property
    def mode(self) -> float:
        return 0.0

    def log_density(self, x: Array) -> Array:
        scale = math.log(special.poch(self.df / 2, 0.5) / math.sqrt(self.df * math.pi))
        return scale - (self.df + 1) / 2 * np.log1p(x**2 / self.df)

    def below(self, x: Array) -> Array:
        return special.stdtr(self.df, x)

    def above(self, x: Array) -> Array:
        return special.stdtr(self.df, -x)

    def inverse(self, p: Array) -> Array:
        return special.stdtrit(self.df, p) * (p != 0.5)
