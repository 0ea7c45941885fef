"""What every kind of prior can do. A posterior is a prior too: the next scenario's."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.models.base import Model
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_text


class ImproperPosterior(Problem):
    def __init__(self, reason: str) -> None:
        advice = "give a proper prior, or more data"
        super().__init__(f"the posterior is improper: {reason}; {advice}", key="prior")


@dataclass(frozen=True)
class Prior(ABC):
    distribution: Distribution

    def check(self, model: Model) -> None:
        """Refuse a model that this cannot be the prior of."""
        low, high = model.family.support
        if self.distribution.support[0] < low or self.distribution.support[1] > high:
            message = f"the {model.name} model's parameter lies in [{as_text(low)}, {as_text(high)}]"
            key = "values" if self.distribution.discrete else "support"
            raise Problem(f"{message}, so the prior's {key} must too", key=key)

    @abstractmethod
    def updated(self, model: Model, data: Data) -> "Prior":
        """For at least one observation."""

    @abstractmethod
    def predictive(self, model: Model, m: float, data: Data) -> Distribution:
        """The sum of m new observations. Of the data, only what is known beforehand counts."""

    @abstractmethod
    def log_overlap(self, model: Model, data: Data) -> float:
        """The log of the integral of this prior times the scaled likelihood."""

    @abstractmethod
    def working(self, model: Model, data: Data, symbol: str, digits: int) -> list[str]:
        """The rows of TeX from prior times likelihood to the result, each with an & to align on."""

    def neighbours(self) -> list[list[Distribution]]:
        """Rows of priors like this one, with this one in the middle; none if there is nothing to vary."""
        return []

    @property
    def movable(self) -> Distribution:
        """The prior, with only those parameters that sliders can move."""
        return self.distribution

    def for_browser(self) -> dict[str, Any]:
        """What the sliders need besides their own values."""
        return {}
