"""A prior of the model's own family, whose update is a rule on its parameters."""

import math
from dataclasses import dataclass

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.models.base import Model, tex
from slidegen.bayes.priors.base import Prior
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_code


@dataclass(frozen=True)
class Conjugate(Prior):
    distribution: PriorFamily

    def check(self, model: Model) -> None:
        if not isinstance(self.distribution, model.family):
            raise Problem(
                f"{model.conjugate_name} needs a {model.family.family} prior, not {self.distribution}"
            )

    def updated(self, model: Model, data: Data) -> "Conjugate":
        return Conjugate(model.posterior(self.distribution, data))

    def predictive(self, model: Model, data: Data) -> Distribution:
        return model.predictive(self.distribution, data)

    def log_overlap(self, model: Model, data: Data) -> float:
        return _log_ratio(self.distribution, model.likelihood(data), model.posterior(self.distribution, data))

    def working(self, model: Model, data: Data, symbol: str, digits: int) -> list[str]:
        prior, posterior = self.distribution, model.posterior(self.distribution, data)
        before, after = (
            item.kernel(symbol, *map(tex, item.parameters.values())) for item in (prior, posterior)
        )
        return [
            rf"&\propto {before} \cdot {model.kernel(data, symbol)}",
            rf"&\propto {model.gathered(prior, data, symbol)}",
            rf"&\propto {after}",
            rf"{symbol} \mid y &\sim {posterior.tex}",
        ]

    def neighbours(self) -> list[list[Distribution]]:
        """Lower and higher means to the sides; less and more sure above and below."""
        return [[self._neighbour(shift, stretch) for shift in (-1, 0, 1)] for stretch in (1.5, 1, 1 / 1.5)]

    def _neighbour(self, shift: int, stretch: float) -> Distribution:
        prior = self.distribution
        if (shift, stretch) == (0, 1):
            return prior
        low, high = prior.support
        mean = prior.mean + shift * min(prior.sd, (prior.mean - low) / 3, (high - prior.mean) / 3)
        sd = min(prior.sd * stretch, 0.95 * prior.widest_sd(mean))
        exact = prior.from_moments(mean, sd)
        # The fewest digits that leave the curve where it belongs.
        for digits in range(2, 12):
            rounded = prior.of(*(float(as_code(float(value), digits)) for value in exact.parameters.values()))
            if abs(rounded.mean - mean) < 0.05 * min(sd, mean - low, high - mean):
                break
        return rounded


@remembered
def _log_ratio(prior: Distribution, likelihood: Distribution, posterior: Distribution) -> float:
    # Bayes' rule holds at every point, and is best conditioned where the posterior is high.
    point = min(posterior.mean, math.nextafter(posterior.support[1], 0))
    with np.errstate(all="ignore"):
        return float(prior.log_density(point) + likelihood.log_density(point) - posterior.log_density(point))
