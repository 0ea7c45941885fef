"""What is sampled: a density of one or more unknowns, in their own units, whose exact marginals are known."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.numeric.quadrature import Stretch
from slidegen.support.lazy import Array, np

if TYPE_CHECKING:
    from numpy.random import Generator


class Target(ABC):
    """A frozen dataclass. A point is a row, with a column for each unknown."""

    @property
    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def bounds(self) -> list[tuple[float, float]]: ...

    @abstractmethod
    def log_density(self) -> Callable[[Array], Array]:
        """Up to a constant, and -inf where there is no density."""

    @abstractmethod
    def independent(self, count: int, rng: "Generator") -> Array:
        """Draws from the exact distribution. More of them begin with the same ones."""

    @property
    def cost(self) -> int:
        """How many densities one point takes."""
        return 1


@dataclass(frozen=True)
class Single(Target):
    distribution: Distribution

    @property
    def names(self) -> list[str]:
        return ["x"]

    def bounds(self) -> list[tuple[float, float]]:
        return [self.distribution.support]

    def log_density(self) -> Callable[[Array], Array]:
        (low, high), inside = self.distribution.support, self.distribution.point(0.5)

        def at(points: Array) -> Array:
            x = points[:, 0]
            is_inside = (low < x) & (x < high)
            return np.where(is_inside, self.distribution.log_density(np.where(is_inside, x, inside)), -np.inf)

        return at

    def independent(self, count: int, rng: "Generator") -> Array:
        shares, source = rng.random(count).clip(1e-16), self.distribution
        if not source.discrete:
            return source.inverse(shares)[:, None]
        values = source.outcomes(source.point(float(shares.min())), source.point(float(shares.max())))
        below = np.cumsum(source.density(values))
        below += source.mass_below(float(values[0])) - below[0]
        return values[np.searchsorted(below, shares).clip(max=len(values) - 1), None]


class Unbounded:
    """The same target with each bounded unknown as its log or logit, where a path cannot run into a wall."""

    def __init__(self, target: Target) -> None:
        bounds, self.natural = enumerate(target.bounds()), target.log_density()
        self.stretches = {at: Stretch(*ends) for at, ends in bounds if any(map(math.isfinite, ends))}

    def _each(self, points: Array, change: Callable[[Stretch, Array], Array]) -> Array:
        changed = np.array(points, dtype=float)
        for at, stretch in self.stretches.items():
            changed[..., at] = change(stretch, points[..., at])
        return changed

    def from_own_units(self, x: Array) -> Array:
        return self._each(x, Stretch.t)

    def in_own_units(self, t: Array) -> Array:
        return self._each(t, Stretch.x) if self.stretches else t

    def log_density(self, t: Array) -> Array:
        slopes = (stretch.log_slope(t[:, at]) for at, stretch in self.stretches.items())
        return sum(slopes, self.natural(self.in_own_units(t)))
