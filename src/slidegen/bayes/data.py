"""Observed data, as the models need it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Parameter, Typed, as_text, in_full, location


@dataclass(frozen=True)
class Data:
    n: int = 0
    total: float = 0.0
    listed: Sequence[float] | None = ()  # None when only a summary was given
    known: Mapping[str, float] = field(default_factory=dict)  # such as the Normal model's sigma
    stated_mean: float | None = None
    standard_error: float = math.inf  # of the mean, which prints as far as this needs
    exposures: Sequence[float] = ()  # of each count, or of them all if those are not listed
    counts: bool = False  # whether an observation is a whole number
    yes_or_no: bool = False  # whether it is 0 or 1
    results: tuple[str, ...] = ()  # if it is one of these names, of which `listed` has the positions
    label: str = ""  # the name of the column that it came from

    @property
    def sigma(self) -> float:
        return self.known.get("sigma", math.nan)

    @property
    def exposure(self) -> float:
        """Where none is given, each observation has 1."""
        return Parameter(math.fsum(self.exposures)) if self.exposures else self.n

    @property
    def amount(self) -> str:
        return f"exposure {in_full(self.exposure)}" if self.exposures else f"n = {self.n}"

    @property
    def summary(self) -> str:
        """In a few words, for a title."""
        if not self.n:
            return "no data"
        if self.results:
            return ", ".join(self.values) if self.n <= 3 else self.amount
        if self.counts:
            return f"{in_full(self.sum)} in {in_full(self.exposure)}"
        return f"mean {as_text(self.mean)}, {self.amount}"

    @property
    def sum(self) -> float:
        if self.results:
            raise Problem("these results are names, so they have no sum or mean")
        return self.total

    y = sum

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
    def values(self) -> list[Any]:
        return [self.results[int(value)] if self.results else Typed(value) for value in self.observed]
