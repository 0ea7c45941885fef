"""What every scenario has, whatever its kind."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About, Distribution
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Ratio

Part = TypeVar("Part", bound=Distribution)


def factor(log: float) -> float:
    """A Bayes factor, from its log."""
    if math.isfinite(log) and abs(log) > 690:
        raise Problem(
            f"this Bayes factor is {'above 10³⁰⁰' if log > 0 else 'below 10⁻³⁰⁰'}, which is too far to tell"
        )
    return Ratio(math.exp(log))


@dataclass(frozen=True, kw_only=True)
class Stated:
    """Whatever a header can state under `scenarios`."""

    name: str = ""
    label: str = ""


class Imported(Stated):
    """Draws that another program made. It is known here so that asking for one loads nothing."""

    if TYPE_CHECKING:

        @property
        def posterior(self) -> Any: ...

    def _unknowns(self) -> Any:
        """As chains have it, so that it can stand wherever its posterior can."""
        return self.posterior._unknowns()

    def lacks_model(self, what: str) -> Problem:
        return Problem(f"{what} needs a model, and {self.name} has only the draws of {self.name}.posterior")


class Scenario(Stated, ABC):
    """Prior, likelihood and posterior of one unknown."""

    if TYPE_CHECKING:  # a field in one kind and a property in the next

        @property
        def data(self) -> Data: ...
        @property
        def symbol(self) -> str: ...
        @property
        def prior(self) -> Distribution: ...
        @property
        def likelihood(self) -> Distribution: ...
        @property
        def posterior(self) -> Distribution: ...
        @property
        def log_evidence(self) -> float: ...

    def part(self, role: str, distribution: Part, about: About | None = None) -> Part:
        found = distribution.describing(
            about or About(role, self.symbol, self.label, self.name, self.data.amount)
        )
        vars(found)["scenario"] = self
        return found

    def require_data(self, what: str) -> None:
        if not self.data.n:
            raise Problem(f"this scenario has no data yet, so it has no {what}")

    @abstractmethod
    def after(self, count: int) -> Self:
        """The same scenario with only its first `count` observations."""

    @abstractmethod
    def predict(self, n: Any = 1, prior: bool = False) -> Distribution: ...

    @abstractmethod
    def log_likelihoods(self) -> list[float]:
        """At each value of a discrete prior, not scaled."""


def as_scenario(function: str, value: object) -> Scenario:
    if isinstance(value, Imported):
        raise value.lacks_model(f"{function}()")
    if isinstance(value, Stated) and not isinstance(value, Scenario):
        raise Problem(
            f"{function}() is for the named models of one unknown, and {value.name} is a written one"
        )
    if not isinstance(value, Scenario):
        raise Problem(
            f"{function}() takes a scenario from the header, without quotes, as in {function}(calls)"
        )
    return value
