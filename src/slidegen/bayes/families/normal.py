"""Normal(mean m, sd s): density exp(-(x-m)²/2s²) / (s √(2π))."""

import math
from dataclasses import dataclass, field

from slidegen.bayes.distribution import number, positive
from slidegen.bayes.families.base import PriorFamily, Quantile
from slidegen.support.lazy import Array, special
from slidegen.support.printing import parameter


def signed(number: str) -> str:
    """TeX for a number that follows an operator."""
    return f"({number})" if number.startswith("-") else number


def bell(symbol: str, centre: str, variance: str) -> str:
    return rf"\exp\left(-\frac{{({symbol} - {signed(centre)})^2}}{{2 \cdot {variance}}}\right)"


@dataclass(frozen=True)
class Normal(PriorFamily):
    mean: float = field()
    sd: float = field()

    family = "Normal"
    support = (-math.inf, math.inf)
    letter = "μ"
    spellings = ()  # its parameters are its moments

    def __post_init__(self) -> None:
        # Not kept as parameters: on a slide these are summaries, and round like any other mean and sd.
        object.__setattr__(self, "mean", number("mean", self.mean))
        object.__setattr__(self, "sd", positive("sd", self.sd))

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> "Normal":
        return cls(mean, sd)

    @classmethod
    def improper_kernel(cls, first: float, second: float) -> str:
        return "1" if second == math.inf else ""

    @classmethod
    def through(cls, lower: Quantile, upper: Quantile) -> tuple[float, float]:
        z_low, z_high = (cls(0, 1).point(share) for share, _ in (lower, upper))
        sd = (upper[1] - lower[1]) / (z_high - z_low)
        return lower[1] - sd * z_low, sd

    @classmethod
    def kernel(cls, symbol: str, *parameters: str) -> str:
        mean, sd = parameters
        return bell(symbol, mean, f"{{{sd}}}^2")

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
