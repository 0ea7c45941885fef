"""Student t: density proportional to (1 + x²/df)^(-(df + 1)/2)."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution, number, positive
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special


@dataclass(frozen=True)
class StudentT(Distribution):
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
