"""A prior with no finite area. It can be drawn and updated, and has no probabilities of its own."""

import math
from dataclasses import dataclass, field
from typing import NoReturn

from slidegen.bayes.distribution import Distribution, number
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.numeric.formula import Formula
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np
from slidegen.support.printing import parameter


@dataclass(frozen=True)
class Improper(Distribution):
    formula: Formula
    support: tuple[float, float] = field()
    limit_of: type[PriorFamily] | None = None
    limits: tuple[float, ...] = ()  # that family's parameters

    proper = False

    @property
    def family(self) -> str:  # type: ignore[override]
        return self.limit_of.family if self.limit_of else "custom"

    @property
    def parameters(self) -> dict[str, float]:
        return (
            dict(zip(self.limit_of.names(), map(parameter, self.limits), strict=True))
            if self.limit_of
            else {}
        )

    @property
    def is_named(self) -> bool:
        """Beta(0, 0) is; nobody writes a flat prior as Normal(0, ∞)."""
        return bool(self.limits) and math.inf not in self.limits

    def __str__(self) -> str:
        return super().__str__() if self.is_named else f"density ∝ {self.formula.text}"

    @property
    def tex(self) -> str:
        symbol = self.about.symbol
        return super().tex if self.is_named else rf"f({symbol}) \propto {self.formula.tex(symbol)}"

    def log_density(self, x: Array) -> Array:
        """Up to a constant."""
        return np.nan_to_num(self.formula(x).log, nan=np.inf, posinf=np.inf, neginf=-np.inf)

    def refuse(self, what: str) -> NoReturn:
        raise Problem(f"{self} is improper: its area is infinite, so it has no {what}")

    @property
    def mean(self) -> float:
        self.refuse("mean")

    @property
    def var(self) -> float:
        self.refuse("sd")

    @property
    def mode(self) -> float:
        self.refuse("mode")

    def pdf(self, x: float) -> float:
        self.refuse("density to print")

    def below(self, x: Array) -> Array:
        self.refuse("probabilities")

    def mass(self, low: float, high: float) -> float:
        self.refuse("probabilities")

    def inverse(self, p: Array) -> Array:
        self.refuse("quantiles")


def member(family: type[PriorFamily], *parameters: float) -> Distribution:
    """Of the family, or its improper limit."""
    given = [
        number(name, value, infinite=True) for name, value in zip(family.names(), parameters, strict=True)
    ]
    if kernel := family.improper_kernel(*given):
        return Improper(Formula(kernel), family.support, family, tuple(given))
    return family.of(*given)
