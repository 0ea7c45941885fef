"""A distribution that is cheap to state. It is worked out only for a number that is not remembered."""

from abc import abstractmethod
from collections import OrderedDict
from collections.abc import Mapping
from functools import cached_property
from typing import Any, cast

from slidegen.bayes.distribution import About, Distribution, number
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Expression
from slidegen.support.lazy import Array
from slidegen.support.memo import forgetting, key_of, remembered
from slidegen.support.printing import Precise, error_of

_KEPT = 200
_solutions: OrderedDict[str, Distribution] = OrderedDict()  # a lecture writes a - b anew for each number


class Solved(Distribution):
    family = "numerical"

    @abstractmethod
    def solve(self) -> Distribution: ...

    @cached_property
    def solution(self) -> Distribution:
        if (key := key_of(self.describing(About()))) not in _solutions:
            with forgetting():
                _solutions[key] = self.solve()
            if len(_solutions) > _KEPT:
                _solutions.popitem(last=False)
        return _solutions[key]

    @remembered
    def _answer(self, name: str, *arguments: float) -> tuple[list[tuple[Any, float]], str]:
        """Each number with its error, or why there is none: a description asks at every edit."""
        solution = self.solution
        try:
            found = getattr(solution, name)(*arguments) if arguments else getattr(solution, name)
        except Problem as problem:
            return [], problem.message
        return [(part, error_of(part)) for part in (found if isinstance(found, tuple) else [found])], ""

    def _asked(self, name: str, *arguments: float) -> Any:
        found, reason = self._answer(name, *arguments)
        if reason:
            raise Problem(reason)
        parts = tuple(Precise(part, error=error) if error else part for part, error in found)
        return parts if parts[1:] else parts[0]

    @property
    def discrete(self) -> bool:
        return bool(self._asked("discrete"))

    @property
    def listed(self) -> bool:  # type: ignore[override]
        return self.discrete

    @property
    def support(self) -> tuple[float, float]:
        low, high = self._asked("support")
        return low, high

    @property
    def finest(self) -> float:  # type: ignore[override]
        return float(self._asked("finest"))

    @property
    def error(self) -> float:  # type: ignore[override]
        return float(self._asked("error"))

    @property
    def mean(self) -> float:
        return cast(float, self._asked("mean"))

    @property
    def var(self) -> float:
        return cast(float, self._asked("var"))

    @property
    def sd(self) -> float:
        return cast(float, self._asked("sd"))

    @property
    def mode(self) -> float | str:
        mode: float | str = self._asked("mode")
        return mode

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def point(self, p: float) -> float:
        return cast(float, self._asked("point", p))

    def pdf(self, x: float) -> float:
        return (
            super().pdf(x)
            if self.discrete
            else cast(float, self._asked("pdf", number("x", x, infinite=True)))
        )

    def pmf(self, k: float) -> float:
        return self.prob(k, k) if self.discrete else super().pmf(k)

    def inside_and_outside(self, low: float, high: float) -> tuple[float, float, bool]:
        inside, outside, is_sure = self._asked("inside_and_outside", low, high)
        return inside, outside, is_sure

    def densest(self, level: float) -> tuple[float, float]:
        low, high = self._asked("densest", level)
        return low, high

    def outcomes(self, low: float, high: float) -> Array:
        return self.solution.outcomes(low, high)

    def density(self, x: Array) -> Array:
        return self.solution.density(x)

    def log_density(self, x: Array) -> Array:
        return self.solution.log_density(x)

    def below(self, x: Array) -> Array:
        return self.solution.below(x)

    def mass(self, low: float, high: float) -> float:
        return self.solution.mass(low, high)

    def inverse(self, p: Array) -> Array:
        return self.solution.inverse(p)


class Dependent(Solved):
    """It shares a joint distribution with others: those whose `joint` is the same object."""

    @cached_property
    def joint(self) -> object:
        """This and `row` are set by whoever makes it."""
        return self

    @cached_property
    def row(self) -> object:
        """The new row of data that it is of, if any. Two rows have observations of their own."""
        return self

    @abstractmethod
    def function(self, formula: Expression, sources: "Mapping[str, tuple[Any, int]]") -> Distribution:
        """Of distributions with its own `joint`, each given with a number for its row."""
