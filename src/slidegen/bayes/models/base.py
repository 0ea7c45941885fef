"""What a model of the data declares about itself, and all that follows from that."""

import math
import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from slidegen.bayes import sliders
from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution, number, whole
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.families.improper import member
from slidegen.bayes.notation import noted
from slidegen.support.algebra import Rule
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array
from slidegen.support.printing import Parameter, as_code, as_tex, in_full, parameter


def tex(value: float) -> str:
    return as_tex(parameter(value))


@dataclass(frozen=True)
class Model(ABC):
    """Its rules use `n`, `sum`, what is `known`, the unknown `x`, and the sum `y` of `m` outcomes."""

    name: ClassVar[str]  # with a prior of any kind
    conjugate_name: ClassVar[str]
    symbol: ClassVar[str]

    # The data.
    observation: ClassVar[str]  # what one must be, for messages
    outcomes: ClassVar[tuple[float, float]]  # the range of one
    counts: ClassVar[bool] = False  # whether it is a whole number
    # What may be given beside n. A count's slider is the first.
    totals: ClassVar[tuple[str, ...]] = ("sum", "mean")
    known: ClassVar[Mapping[str, str]] = {}  # further keys, and what each is
    takes_exposure: ClassVar[bool] = False  # in place of n
    log_density: ClassVar[Rule]
    mean: ClassVar[Rule]  # of one outcome, like the variance
    variance: ClassVar[Rule]

    # The parameters of the scaled likelihood, and of the posterior from those of the prior.
    family: ClassVar[type[PriorFamily]]
    scaled_likelihood: ClassVar[dict[str, Rule]]
    update: ClassVar[dict[str, Rule]]
    flat: ClassVar[tuple[float, float]]
    jeffreys: ClassVar[tuple[float, float]]

    @abstractmethod
    def log_likelihood_area(self, data: Data) -> float:
        """The log of what the scaled likelihood was divided by."""

    @abstractmethod
    def predictive(self, posterior: Any, m: float, data: Data) -> Distribution:
        """The sum of m new observations, for a posterior of the conjugate family."""

    @abstractmethod
    def simulated(self, random: Any, x: Array, m: Array, data: Data) -> Array:
        """That sum for each x, drawn by numpy's generator."""

    @abstractmethod
    def tails(self, y: float, x: Array, m: float, data: Data) -> tuple[Array, Array]:
        """P(Y <= y) and P(Y > y) for that sum, each with the digits of a far tail."""

    @abstractmethod
    def kernel(self, data: Data, symbol: str) -> str:
        """The likelihood in TeX, without its constant."""

    def gathered(self, prior: Distribution, data: Data, symbol: str) -> str:
        """In TeX, prior times likelihood on its way to the posterior's kernel."""
        names = self.names(data) | prior.parameters
        shown = noted(prior.family, prior.parameters)
        spelt = {"rate": f"1/{tex(shown['scale'])}"} if "scale" in shown else {}
        return self.family.kernel(symbol, *(f"({rule.tex(names, **spelt)})" for rule in self.update.values()))

    def remarks(self, prior: Distribution, data: Data, symbol: str, digits: int) -> list[str]:
        """Rows of TeX to follow the posterior in a derivation."""
        return []

    def sliders(self, prior: Distribution, data: Data) -> list[sliders.Slider]:
        typical = min(self.mean({"x": prior.median or prior.mean}), 1e6)
        mean = data.mean if data.n else float(as_code(float(typical), 2))
        statistic = (
            sliders.total(self.totals[0], data, mean, self.outcomes[1])
            if self.counts
            else sliders.positive("mean", "Data", mean, 10)
        )
        return [*sliders.of_parameters(prior), sliders.sample_size(data.n), statistic]

    @property
    def yes_or_no(self) -> bool:
        return self.outcomes == (0, 1)

    def names(self, data: Data) -> dict[str, float]:
        if name := min(self.known.keys() - data.known.keys(), default=None):
            raise Problem(f"the data needs {name}, {self.known[name]}: {{values: [...], {name}: 5}}")
        return {"n": data.exposure, "sum": data.sum, **data.known}

    def likelihood(self, data: Data) -> PriorFamily:
        return self.family.of(*(rule(self.names(data)) for rule in self.scaled_likelihood.values()))

    def posterior(self, prior: Distribution, data: Data) -> Distribution:
        names = self.names(data) | prior.parameters
        return member(self.family, *(rule(names) for rule in self.update.values()))

    def objection(self, value: float) -> str:
        """Why this cannot have been observed, or nothing."""
        if abs(value) > 1e100:
            return "an observation must be a finite number, at most 1e100 in size"
        if self.outcomes[0] <= value <= self.outcomes[1] and not (self.counts and value % 1):
            return ""
        return f"an observation must be {self.observation}, not {in_full(value)}"

    def completed(self, data: Data) -> Data:
        """With the standard error of its mean. A model may refuse here what it cannot have observed."""
        error = self.standard_error(data) if data.n else math.inf
        return replace(data, counts=self.counts, yes_or_no=self.yes_or_no, standard_error=error)

    def standard_error(self, data: Data) -> float:
        x = self.likelihood(data).mean
        return math.sqrt(self.variance(self.names(data) | {"x": x}) / data.n)

    def observed(self, values: Sequence[float], known: Mapping[str, float], **more: Any) -> Data:
        """From observations to which there is no `objection`, and `more` of the fields of Data."""
        return self.completed(
            Data(len(values), Parameter(math.fsum(values)), array("d", values), known, **more)
        )

    def summarised(self, n: float, key: str, value: float, known: Mapping[str, float], **more: Any) -> Data:
        """From `n` and the mean, or by any other `key` the sum."""
        count, value = whole("n", n), number(key, value)
        mean, total = (value, value * count) if key == "mean" else (None, value)
        if self.counts and math.isclose(total, round(total), rel_tol=1e-12):
            total = round(total)
        # A mean may have been rounded; a sum of counts may not.
        if self.counts and (mean is None or self.yes_or_no):
            whole(key if mean is None else "n times mean", total)
        low, high = self.outcomes
        if value < low:
            raise Problem(f"{key} cannot be negative: an observation is {self.observation}", key=key)
        if total > high * count or (total and not count):
            raise Problem(f"{key} is {in_full(value)}, which n = {count} cannot give", key=key)
        return self.completed(Data(count, parameter(total), None if count else (), known, mean, **more))

    def for_browser(self) -> dict[str, Any]:
        def scripted(rules: dict[str, Rule]) -> dict[str, str]:
            return {name: rule.javascript for name, rule in rules.items()}

        return {
            "family": self.family.family,
            "outcomes": [end if math.isfinite(end) else None for end in self.outcomes],
            "counts": self.counts,
            "likelihood": scripted(self.scaled_likelihood),
            "update": scripted(self.update),
            "rules": scripted(
                {
                    "sum": Rule(self.totals[0] if self.counts else "n * mean"),
                    "logDensity": Rule(re.sub(r"\bm\b", "1", self.log_density.text)),
                    "mean": self.mean,
                    "variance": self.variance,
                }
            ),
        }
