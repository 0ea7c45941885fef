"""A model with a number as its unknown, a prior and data, and all that follows from them."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About, Distribution, number, positive, whole
from slidegen.bayes.families.finite import Listed
from slidegen.bayes.models.base import Model
from slidegen.bayes.priors.base import Prior
from slidegen.bayes.priors.discrete import log_heights
from slidegen.bayes.scenario import Scenario, as_scenario, factor
from slidegen.bayes.sliders import Slider, with_ranges
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_range, in_full, parameter

_MOST_PREDICTED = 1_000_000


@remembered
def _log_area_of_sum(model: Model, names: dict[str, float], scaled: Distribution) -> float:
    x = scaled.point(0.5)
    of_sum = model.log_density(names | {"x": np.float64(x), "y": names["sum"], "m": names["n"]})
    return float(of_sum - scaled.log_density(x))


@dataclass(frozen=True)
class OneUnknown(Scenario):
    model: Model
    belief: Prior
    data: Data = field()
    letter: str = ""
    between: tuple[float, float] | None = None  # the range that the prior was tuned to
    ranges: dict[str, tuple[float, ...]] = field(default_factory=dict)  # that are set for the sliders

    @property
    def symbol(self) -> str:
        return self.letter or self.model.symbol

    @cached_property
    def prior(self) -> Distribution:
        return self.part("prior", self.belief.distribution)

    @cached_property
    def likelihood(self) -> Distribution:
        """Scaled to area 1, or to add up to 1 over a discrete prior's values."""
        self.require_data("likelihood")
        scaled, prior = self.model.likelihood(self.data), self.belief.distribution
        return self.part(
            "likelihood", prior.weighed(log_heights(scaled, prior)) if isinstance(prior, Listed) else scaled
        )

    @cached_property
    def log_scale(self) -> tuple[float, bool]:
        """What the likelihood was divided by to have area 1, and whether that is of the data's sum alone."""
        with suppress(Problem):  # which says that only a summary was given
            return self.model.log_likelihood_area(self.data), False
        names, scaled = self.model.names(self.data), self.model.likelihood(self.data)
        return _log_area_of_sum(self.model, names, scaled), True

    def log_likelihoods(self) -> list[float]:
        assert isinstance(self.prior, Listed)
        return [log + self.log_scale[0] for log in log_heights(self.model.likelihood(self.data), self.prior)]

    @cached_property
    def belief_after(self) -> Prior:
        return self.belief.updated(self.model, self.data) if self.data.n else self.belief

    @cached_property
    def posterior(self) -> Distribution:
        if not self.belief_after.distribution.proper:
            raise Problem("with no data yet, the posterior is the improper prior, which has no probabilities")
        return self.part("posterior", self.belief_after.distribution)

    def _require_proper(self, what: str) -> None:
        if not self.prior.proper:
            raise Problem(
                f"the prior is improper, and could be multiplied by any number, so there is no {what}"
            )

    def predict(self, n: Any = 1, prior: bool = False) -> Distribution:
        """The sum of n new observations."""
        m = positive("n", n) if self.model.takes_exposure else whole("n", n, _MOST_PREDICTED)
        if not m:
            raise Problem("predict() takes the number of new observations, which is 1 or more")
        if prior or not self.data.n:
            self._require_proper("prior predictive")
        found = (self.belief if prior else self.belief_after).predictive(self.model, m, self.data)
        label = "next observation" if m == 1 else f"sum of the next {in_full(m)} observations"
        if self.model.yes_or_no and m > 1:
            label = f"successes in the next {m} trials"
        elif self.data.exposures or m % 1:
            label = f"count in a new exposure of {in_full(m)}"
        return self.part(
            "", found, About("predictive", "y", label, self.name, "" if prior else self.data.amount, m != 1)
        )

    @cached_property
    def predictive(self) -> Distribution:
        return self.predict(1)

    @property
    def log_overlap(self) -> float:
        return self.belief.log_overlap(self.model, self.data) if self.data.n else 0.0

    @property
    def log_evidence(self) -> float:
        self._require_proper("evidence")
        return self.model.log_likelihood_area(self.data) + self.log_overlap if self.data.n else 0.0

    def bayes_factor(self, low: Any, high: Any = None) -> float:
        """For a range against its outside, or for a point against the prior."""
        self._require_proper("Bayes factor")
        self.require_data("Bayes factor")
        if high is None:
            return self._for_point(number("the point", low))
        self.prior.prob(low, high)  # which checks the ends
        before, after = (
            part.inside_and_outside(float(low), float(high)) for part in (self.prior, self.posterior)
        )
        if before[2]:
            where = f"{'inside' if before[0] else 'outside'} {as_range(map(parameter, (low, high)))}"
            hint = "; for one point, give one number" if low == high else ""
            raise Problem(f"the prior is already sure to be {where}, so there are no odds to change{hint}")
        if after[2]:
            return math.inf if after[0] else 0.0
        logs = [math.log(mass) if mass > 1e-300 else -1e4 for mass in (*after[:2], *before[:2])]
        if min(logs[2:]) == -1e4:
            raise Problem("the prior's odds for this range are too extreme to be found")
        return factor(logs[0] - logs[1] - logs[2] + logs[3])

    def _for_point(self, point: float) -> float:
        low, high = self.model.family.support
        if not low <= point <= high:
            raise Problem(f"the {self.model.name} model's parameter cannot be {in_full(point)}")
        (height,) = log_heights(self.model.likelihood(self.data), Listed.of([point], [1]))
        return factor(height - self.log_overlap)

    @cached_property
    def sliders(self) -> list[Slider]:
        prior = self.prior
        obstacle = (
            "a discrete prior" if prior.discrete else "an improper prior" if not prior.proper else "exposures"
        )
        if prior.discrete or not prior.proper or self.data.exposures:
            raise Problem(f"explore() has no sliders for {obstacle}; use {{% vary %}} with but()")
        return with_ranges(self.model.sliders(self.belief.movable, self.data), self.ranges)

    def after(self, count: int) -> "OneUnknown":
        data = self.data
        first = self.model.observed(
            data.observed[:count], data.known, exposures=data.exposures[:count], label=data.label
        )
        return replace(self, data=first)


def as_one_unknown(function: str, value: object) -> OneUnknown:
    if not isinstance(scenario := as_scenario(function, value), OneUnknown):
        raise Problem(
            f"{function}() needs a model whose one unknown is a number; for events, try bayes_table()"
        )
    return scenario
