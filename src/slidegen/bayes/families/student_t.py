"""Student t: density proportional to (1 + z²/df)^(-(df + 1)/2), where z is (x - location) / scale."""

import math
from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution, number, positive
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special


@dataclass(frozen=True)
class StudentT(Distribution):
    df: float
    location: float = 0
    scale: float = 1

    family = "StudentT"
    support = (-math.inf, math.inf)

    def __post_init__(self) -> None:
        df = positive("df", min(number("df", self.df, infinite=True), 1e20))
        self._keep(df=df, location=number("location", self.location), scale=positive("scale", self.scale))

    @property
    def mean(self) -> float:
        if self.df <= 1:
            raise Problem(f"{self} has no mean; use its median")
        return float(self.location)

    @property
    def var(self) -> float:
        return self.scale**2 * self.df / (self.df - 2) if self.df > 2 else math.inf

    @property
    def mode(self) -> float:
        return float(self.location)

    def log_density(self, x: Array) -> Array:
        top = math.log(special.poch(self.df / 2, 0.5) / math.sqrt(self.df * math.pi) / self.scale)
        return top - (self.df + 1) / 2 * np.log1p(((x - self.location) / self.scale) ** 2 / self.df)

    def below(self, x: Array) -> Array:
        return special.stdtr(self.df, (x - self.location) / self.scale)

    def above(self, x: Array) -> Array:
        return special.stdtr(self.df, (self.location - x) / self.scale)

    def inverse(self, p: Array) -> Array:
        return self.location + self.scale * special.stdtrit(self.df, p) * (p != 0.5)
