"""Bayes' rule for named hypotheses, each of which gives each named result a probability."""

import math
import operator
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About
from slidegen.bayes.families.finite import Named, log_of, normalised
from slidegen.bayes.priors.discrete import weighed
from slidegen.bayes.scenario import Scenario, factor
from slidegen.support.diagnostics import Problem


@dataclass(frozen=True)
class Events(Scenario):
    hypotheses: Named
    chances: tuple[tuple[float, ...], ...]  # a row for each hypothesis, and a column for each of data.results
    data: Data = field()  # independent results

    symbol = ""

    @cached_property
    def prior(self) -> Named:
        return self.part("prior", self.hypotheses)

    def log_likelihoods(self) -> list[float]:
        seen = Counter(map(int, self.data.observed))
        return [sum(times * log_of(row[result]) for result, times in seen.items()) for row in self.chances]

    @cached_property
    def likelihood(self) -> Named:
        """Scaled to add up to 1."""
        self.require_data("likelihood")
        return self.part("likelihood", self.hypotheses.weighed(self.log_likelihoods()))

    @cached_property
    def posterior(self) -> Named:
        after = weighed(self.hypotheses, self.log_likelihoods())[0] if self.data.n else self.hypotheses
        return self.part("posterior", after)

    @property
    def log_evidence(self) -> float:
        return weighed(self.hypotheses, self.log_likelihoods())[1] if self.data.n else 0.0

    def predict(self, n: Any = 1, prior: bool = False) -> Named:
        if n != 1:
            raise Problem("named results have no sum, so only the next one can be predicted: predict(1)")
        weights = (self.prior if prior else self.posterior).weights
        columns = zip(self.data.results, zip(*self.chances, strict=True), strict=True)
        found = Named.called(
            {name: math.fsum(map(operator.mul, weights, column)) for name, column in columns}
        )
        return self.part(
            "", found, About("predictive", "", "next result", self.name, "" if prior else self.data.amount)
        )

    @cached_property
    def predictive(self) -> Named:
        return self.predict()

    def bayes_factor(self, hypothesis: Any, against: Any = None) -> float:
        """Against another hypothesis, or against all the others."""
        self.require_data("Bayes factor")
        own, logs = self.prior.index(hypothesis), self.log_likelihoods()
        if against is not None:
            rival = logs[self.prior.index(against)]
        else:
            others, total = normalised(
                -math.inf if at == own else log for at, log in enumerate(self.prior.log_masses)
            )
            if total == -math.inf:
                raise Problem(f"the prior is already sure of '{hypothesis}', so there are no odds to change")
            rival = normalised(map(operator.add, others, logs))[1]
        if rival == logs[own] == -math.inf:
            raise Problem("both hypotheses rule these data out")
        return factor(logs[own] - rival)

    def after(self, count: int) -> "Events":
        listed = self.data.observed[:count]
        return replace(self, data=replace(self.data, n=len(listed), listed=listed))
