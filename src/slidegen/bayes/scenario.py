"""A model, a prior and data, and all that follows from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About, Distribution
from slidegen.bayes.models.base import Model
from slidegen.bayes.priors.base import Prior
from slidegen.bayes.sliders import Slider, with_ranges
from slidegen.support.diagnostics import Problem


@dataclass(frozen=True)
class Scenario:
    model: Model
    belief: Prior
    data: Data
    name: str = ""
    letter: str = ""
    label: str = ""
    between: tuple[float, float] | None = None  # the range that the prior was tuned to
    ranges: dict[str, tuple[float, ...]] = field(default_factory=dict)  # that are set for the sliders

    @property
    def symbol(self) -> str:
        return self.letter or self.model.symbol

    def _as(self, role: str, distribution: Distribution) -> Distribution:
        return distribution.describing(About(role, self.symbol, self.label, self.name, self.data.n))

    @cached_property
    def prior(self) -> Distribution:
        return self._as("prior", self.belief.distribution)

    @cached_property
    def likelihood(self) -> Distribution:
        if not self.data.n:
            raise Problem("this scenario has no data yet, so it has no likelihood")
        return self._as("likelihood", self.model.likelihood(self.data))

    @cached_property
    def belief_after(self) -> Prior:
        return self.belief.updated(self.model, self.data) if self.data.n else self.belief

    @cached_property
    def posterior(self) -> Distribution:
        return self._as("posterior", self.belief_after.distribution)

    @cached_property
    def predictive(self) -> Distribution:
        found = self.belief_after.predictive(self.model, self.data)
        return found.describing(About("predictive", "y", "next observation", self.name))

    @property
    def log_evidence(self) -> float:
        if not self.data.n:
            return 0.0
        return self.model.log_likelihood_area(self.data) + self.belief.log_overlap(self.model, self.data)

    @cached_property
    def sliders(self) -> list[Slider]:
        return with_ranges(self.model.sliders(self.prior, self.data), self.ranges)

    def after(self, count: int) -> "Scenario":
        """The same scenario with only its first `count` observations."""
        return replace(self, data=self.model.observed(self.data.observed[:count], self.data.known))


def as_scenario(function: str, value: object) -> Scenario:
    if not isinstance(value, Scenario):
        raise Problem(
            f"{function}() takes a scenario from the header, without quotes, as in {function}(calls)"
        )
    return value
