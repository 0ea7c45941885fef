"""Normal(mean m, sd s): density exp(-(x-m)²/2s²) / (s √(2π))."""

import math
from dataclasses import dataclass, field

from slidegen.bayes.distribution import Distribution, number, positive
from slidegen.support.lazy import Array, special
from slidegen.support.printing import parameter


@dataclass(frozen=True)
class Normal(Distribution):
    mean: float = field()
    sd: float = field()

    family = "Normal"
    support = (-math.inf, math.inf)

    def __post_init__(self) -> None:
        # Not kept as parameters: on a slide these are summaries, and round like any other mean and sd.
        object.__setattr__(self, "mean", number("mean", self.mean))
        object.__setattr__(self, "sd", positive("sd", self.sd))

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> "Normal":
        return cls(mean, sd)

    @property
    def parameters(self) -> dict[str, float]:
        return {"mean": self.located(parameter(self.mean)), "sd": parameter(self.sd)}

    @property
    def var(self) -> float:
        return self.sd**2

    @property
    def mode(self) -> float:
        return self.mean

    def log_density(self, x: Array) -> Array:
        return -(((x - self.mean) / self.sd) ** 2) / 2 - math.log(self.sd * math.sqrt(2 * math.pi))

    def below(self, x: Array) -> Array:
        return special.ndtr((x - self.mean) / self.sd)

    def above(self, x: Array) -> Array:
        return special.ndtr((self.mean - x) / self.sd)

    def inverse(self, p: Array) -> Array:
        return self.mean + self.sd * special.ndtri(p)
