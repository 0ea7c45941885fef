"""Observed data, as the models need it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Typed, location


@dataclass(frozen=True)
class Data:
    n: int = 0
    sum: float = 0.0
    listed: Sequence[float] | None = ()  # None when only a summary was given
    known: Mapping[str, float] = field(default_factory=dict)  # such as the Normal model's sigma
    stated_mean: float | None = None
    standard_error: float = math.inf  # of the mean, which prints as far as this needs

    @property
    def sigma(self) -> float:
        return self.known.get("sigma", math.nan)

    @property
    def y(self) -> float:
        return self.sum

    @property
    def mean(self) -> float:
        if not self.n:
            raise Problem("this scenario has no data yet, so there is no sample mean")
        mean = self.sum / self.n if self.stated_mean is None else self.stated_mean
        return location(mean, self.standard_error, share=mean < 1)

    @property
    def observed(self) -> Sequence[float]:
        if self.listed is None:
            raise Problem("this needs the observations themselves, and the scenario gives only a summary")
        return self.listed

    @property
    def values(self) -> list[float]:
        return list(map(Typed, self.observed))
