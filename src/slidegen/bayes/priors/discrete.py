"""A prior on a few values, which Bayes' rule weighs one by one."""

import math
import operator
from dataclasses import dataclass
from typing import TypeVar

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.bernoulli import Bernoulli
from slidegen.bayes.families.finite import Listed, normalised
from slidegen.bayes.models.base import Model
from slidegen.bayes.priors.base import Prior
from slidegen.bayes.priors.mixture import Mixture
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_tex

AnyListed = TypeVar("AnyListed", bound=Listed)


@remembered
def log_heights(distribution: Distribution, values: Listed) -> list[float]:
    """The log of a density at each of the values."""
    points, (low, high) = np.array(values.points), distribution.support
    inside = (low <= points) & (points <= high)
    with np.errstate(all="ignore"):
        return list(np.where(inside, distribution.log_density(points.clip(low, high)), -np.inf).tolist())


def weighed(prior: AnyListed, log_likelihoods: list[float]) -> tuple[AnyListed, float]:
    """Bayes' rule: the posterior, and the log of the sum that it was divided by."""
    products = list(map(operator.add, prior.log_masses, log_likelihoods))
    if max(products) == -math.inf:
        message = "every hypothesis that the prior allows rules these data out, so there is no posterior"
        raise Problem(message, key="data")
    return prior.weighed(products), normalised(products)[1]


@dataclass(frozen=True)
class Discrete(Prior):
    distribution: Listed

    def _weighed(self, model: Model, data: Data) -> tuple[Listed, float]:
        return weighed(self.distribution, log_heights(model.likelihood(data), self.distribution))

    def updated(self, model: Model, data: Data) -> "Discrete":
        return Discrete(self._weighed(model, data)[0])

    def predictive(self, model: Model, m: float, data: Data) -> Distribution:
        if model.yes_or_no and m == 1:
            return Bernoulli(self.distribution.mean)
        if not math.isfinite(_mean_outcome(model, self.distribution)):
            raise Problem("the prior gives weight to 0, where an observation would be infinite; leave 0 out")
        return Mixture(model, self.distribution, m, Data(known=data.known))

    def log_overlap(self, model: Model, data: Data) -> float:
        return self._weighed(model, data)[1]

    def working(self, model: Model, data: Data, symbol: str, digits: int) -> list[str]:
        kernel, mean = model.kernel(data, symbol), self._weighed(model, data)[0].reported("mean")
        return [
            rf"&= \frac{{f({symbol}) \cdot {kernel}}}{{\sum_{{{symbol}}} f({symbol}) \cdot {kernel}}}",
            rf"E({symbol} \mid y) &= {as_tex(mean, digits)}",
        ]


@remembered
def _mean_outcome(model: Model, parameter: Listed) -> float:
    return parameter.average(lambda x: model.mean({"x": x}))
