"""Observed data, as the models need it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from slidegen.diagnostics import Problem
from slidegen.printing import Precise


@dataclass(frozen=True)
class Data:
    n: int = 0
    sum: float = 0.0
    listed: tuple[float, ...] | None = ()  # None when only a summary was given
    sigma: float = math.nan  # the known sd of one observation, in the Normal model

    @classmethod
    def of(cls, values: Sequence[float], sigma: float = math.nan) -> "Data":
        return cls(len(values), Precise(math.fsum(values)), tuple(values), sigma)

    @property
    def y(self) -> float:
        return self.sum

    @property
    def mean(self) -> float:
        if not self.n:
            raise Problem("this scenario has no data yet, so there is no sample mean")
        return self.sum / self.n

    @property
    def values(self) -> list[float]:
        if self.listed is None:
            raise Problem("this needs the observations themselves, and the scenario gives only a summary")
        return [Precise(value, 12) for value in self.listed]
