"""A prior of the model's own family, whose update is a rule on its parameters."""

import math
from dataclasses import dataclass

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.models.base import Model
from slidegen.bayes.priors.base import ImproperPosterior, Prior
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_code


@dataclass(frozen=True)
class Conjugate(Prior):
    """Its distribution is of that family, or an improper limit of it."""

    def updated(self, model: Model, data: Data) -> "Conjugate":
        if not (posterior := model.posterior(self.distribution, data)).proper:
            raise ImproperPosterior(
                f"{self.distribution} and these data give {posterior}, which has no finite area"
            )
        return Conjugate(posterior)

    def predictive(self, model: Model, m: float, data: Data) -> Distribution:
        return model.predictive(self.distribution, m, data)

    def log_overlap(self, model: Model, data: Data) -> float:
        return _log_ratio(self.distribution, model.likelihood(data), model.posterior(self.distribution, data))

    def working(self, model: Model, data: Data, symbol: str, digits: int) -> list[str]:
        prior, posterior = self.distribution, model.posterior(self.distribution, data)
        before, after = (model.family.noted_kernel(symbol, item.parameters) for item in (prior, posterior))
        result = [rf"&\propto {after}", rf"{symbol} \mid y &\sim {posterior.tex}"]
        if math.inf in prior.parameters.values():  # flat, so there is nothing to gather or to weigh
            return [rf"&\propto 1 \cdot {model.kernel(data, symbol)}", *result]
        return [
            rf"&\propto {before} \cdot {model.kernel(data, symbol)}",
            rf"&\propto {model.gathered(prior, data, symbol)}",
            *result,
            *model.remarks(prior, data, symbol, digits),
        ]

    def neighbours(self) -> list[list[Distribution]]:
        """Lower and higher means to the sides; less and more sure above and below."""
        if not isinstance(prior := self.distribution, PriorFamily):
            return []
        return [[_neighbour(prior, shift, stretch) for shift in (-1, 0, 1)] for stretch in (1.5, 1, 1 / 1.5)]


def _neighbour(prior: PriorFamily, shift: int, stretch: float) -> Distribution:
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
