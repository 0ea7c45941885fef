"""What a family declares, so that it can serve as a conjugate prior."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import fields
from typing import ClassVar, Self

from slidegen.bayes.distribution import Distribution, positive
from slidegen.bayes.numeric.search import boundary
from slidegen.support.printing import as_tex

Quantile = tuple[float, float]  # a share, and the value that has that share below it


class PriorFamily(Distribution):
    """Its parameters are its fields. runtime/families/ has the same family, for the sliders."""

    support: ClassVar[tuple[float, float]]
    letter: ClassVar[str]  # for the axis, where no scenario gives one
    spellings: ClassVar[tuple[tuple[str, ...], ...]]  # the sets of names that a header may use

    @classmethod
    def names(cls) -> tuple[str, ...]:
        return tuple(item.name for item in fields(cls) if item.repr)

    @classmethod
    def of(cls, *values: float) -> Self:
        return cls(*values)

    @classmethod
    def spelt(cls, given: Mapping[str, float]) -> list[float]:
        """The parameters, from one of the `spellings`. A 0 is let through, for an improper prior."""
        return [value and positive(name, value) for name, value in given.items()]

    @classmethod
    @abstractmethod
    def from_moments(cls, mean: float, sd: float) -> Self: ...

    @classmethod
    @abstractmethod
    def improper_kernel(cls, first: float, second: float) -> str:
        """A formula, if these parameters are at the limit where the area is infinite; else nothing."""

    @classmethod
    def widest_sd(cls, mean: float) -> float:
        return math.inf

    @classmethod
    def through(cls, lower: Quantile, upper: Quantile) -> tuple[float, float]:
        """Parameters with these quantiles. The first must concentrate the mass, and the second lower it."""

        def through_lower(log_first: float) -> tuple[float, float]:
            first = math.exp(log_first)
            log_second = boundary(
                lambda at: cls.of(first, math.exp(at)).mass_below(lower[1]) < lower[0], -200, 100
            )
            return first, math.exp(log_second)

        def is_too_wide(log_first: float) -> bool:
            below = [cls.of(*through_lower(log_first)).mass_below(value) for _, value in (lower, upper)]
            # If it is very wide, even the lower quantile is out of reach.
            return below[0] > lower[0] + 1e-6 or below[1] < upper[0]

        return through_lower(boundary(is_too_wide, -18.5, 30))

    @classmethod
    @abstractmethod
    def kernel(cls, symbol: str, *parameters: str) -> str:
        """The density in TeX, without its constant. The parameters are TeX too."""

    @classmethod
    def noted_kernel(cls, symbol: str, parameters: dict[str, float]) -> str:
        """With numbers, in the lecture's notation."""
        return cls.kernel(symbol, *map(as_tex, parameters.values()))
