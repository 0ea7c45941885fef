"""What a model of the data must say about itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.support.lazy import Array
from slidegen.support.printing import as_tex, in_full, parameter

Family = type[Gamma] | type[Beta] | type[Normal]


def tex(value: float) -> str:
    return as_tex(parameter(value))


def term(value: float) -> str:
    """A number that follows an operator."""
    return f"({tex(value)})" if value < 0 else tex(value)


@dataclass(frozen=True)
class Model(ABC):
    name: ClassVar[str]  # with a prior typed as a formula
    conjugate_name: ClassVar[str]
    family: ClassVar[Family]  # of the conjugate prior
    symbol: ClassVar[str]
    statistic: ClassVar[str] = "mean"  # what the data slider beside n moves
    outcomes: ClassVar[tuple[float, float]]  # the range of one observation
    counts: ClassVar[bool] = False  # whether an observation is a whole number
    observation: ClassVar[str]  # what one must be, for messages

    def objection(self, value: float) -> str:
        """Why this cannot have been observed, or nothing."""
        if abs(value) > 1e100:
            return "an observation must be a finite number, at most 1e100 in size"
        if self.outcomes[0] <= value <= self.outcomes[1] and not (self.counts and value % 1):
            return ""
        return f"an observation must be {self.observation}, not {in_full(value)}"

    def standard_error(self, data: Data) -> float:
        """Of the sample mean."""
        return self.likelihood(data).sd

    @abstractmethod
    def likelihood(self, data: Data) -> Distribution:
        """The likelihood scaled to area 1."""

    @abstractmethod
    def log_likelihood_area(self, data: Data) -> float:
        """The log of what the likelihood was divided by."""

    @abstractmethod
    def update(self, prior: Any, data: Data) -> Distribution:
        """The posterior, for a prior of the conjugate family."""

    @abstractmethod
    def predictive(self, posterior: Any, data: Data) -> Distribution:
        """One new observation, for a posterior of the conjugate family."""

    @abstractmethod
    def observe_below(self, y: float, parameter: Array, data: Data) -> Array:
        """P(Y <= y) for each value of the parameter."""

    @abstractmethod
    def observe_above(self, y: float, parameter: Array, data: Data) -> Array:
        """P(Y > y), with the digits of a far tail."""

    @abstractmethod
    def observe_moments(self, posterior: Any, data: Data) -> tuple[float, float]:
        """Mean and variance of one new observation, for a posterior from a formula."""

    @abstractmethod
    def kernel(self, data: Data, symbol: str) -> str:
        """The likelihood in TeX, without its constant."""

    @abstractmethod
    def working(self, prior: Any, data: Data, symbol: str) -> list[str]:
        """In TeX: prior times likelihood, then that product gathered into the posterior's kernel."""
