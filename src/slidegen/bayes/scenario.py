"""A model, a prior and data, and all that follows from them."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About, Distribution
from slidegen.bayes.models import Model
from slidegen.bayes.priors.density import Custom
from slidegen.bayes.priors.mixture import Mixture
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered


@dataclass(frozen=True)
class Scenario:
    model: Model
    belief: Distribution  # the prior, before it is given this scenario's symbol
    data: Data
    name: str = ""
    letter: str = ""
    label: str = ""
    between: tuple[float, float] | None = None  # the range that the prior was tuned to
    sliders: dict[str, tuple[float, ...]] = field(default_factory=dict, compare=False)

    @property
    def symbol(self) -> str:
        return self.letter or self.model.symbol

    def _as(self, role: str, distribution: Distribution) -> Distribution:
        return distribution.describing(About(role, self.symbol, self.label, self.name, self.data.n))

    @cached_property
    def prior(self) -> Distribution:
        return self._as("prior", self.belief)

    @cached_property
    def likelihood(self) -> Distribution:
        if not self.data.n:
            raise Problem("this scenario has no data yet, so it has no likelihood")
        return self._as("likelihood", self.model.likelihood(self.data))

    @cached_property
    def posterior(self) -> Distribution:
        if not self.data.n:
            return self._as("posterior", self.belief)
        if isinstance(self.belief, Custom):
            return self._as("posterior", self.belief.times(self.likelihood))
        return self._as("posterior", self.model.update(self.belief, self.data))

    @cached_property
    def predictive(self) -> Distribution:
        posterior = self.posterior
        # A 0 or a 1 depends on the posterior through its mean alone.
        if isinstance(posterior, Custom) and self.model.outcomes != (0, 1):
            found: Distribution = Mixture(self.model, posterior, Data(sigma=self.data.sigma))
        else:
            found = self.model.predictive(posterior, self.data)
        return found.describing(About("predictive", "y", "next observation", self.name))

    @property
    def log_evidence(self) -> float:
        if not self.data.n:
            return 0.0
        overlap = _log_overlap(self.prior, self.likelihood, self.posterior)
        return self.model.log_likelihood_area(self.data) + overlap

    def after(self, count: int) -> "Scenario":
        """The same scenario with only its first `count` observations."""
        return replace(self, data=Data.of(self.data.observed[:count], self.data.sigma))


@remembered
def _log_overlap(prior: Distribution, likelihood: Distribution, posterior: Distribution) -> float:
    """The log of the integral of prior times scaled likelihood."""
    if isinstance(prior, Custom) and isinstance(posterior, Custom):
        return posterior.log_area - prior.log_area
    # Bayes' rule holds at every point, and is best conditioned where the posterior is high.
    point = min(posterior.mean, math.nextafter(posterior.support[1], 0))
    with np.errstate(all="ignore"):
        return float(prior.log_density(point) + likelihood.log_density(point) - posterior.log_density(point))
