"""A distribution that is cheap to state. It is worked out only for a number that is not remembered."""

from abc import abstractmethod
from collections import OrderedDict
from functools import cached_property
from typing import Any

from slidegen.bayes.distribution import About, Distribution
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array
from slidegen.support.memo import forgetting, key_of, remembered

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
    def _answer(self, name: str, *arguments: float) -> tuple[Any, str]:
        """With the reason, if there is none: a figure's description asks for a mean at every edit."""
        solution = self.solution
        try:
            found = getattr(solution, name)
            return found(*arguments) if arguments else found, ""
        except Problem as problem:
            return None, problem.message

    def _asked(self, name: str, *arguments: float) -> Any:
        found, reason = self._answer(name, *arguments)
        if reason:
            raise Problem(reason)
        return found

    @cached_property
    def discrete(self) -> bool:
        return bool(self._asked("discrete"))

    @property
    def listed(self) -> bool:  # type: ignore[override]
        return self.discrete

    @cached_property
    def support(self) -> tuple[float, float]:
        low, high = self._asked("support")
        return low, high

    @property
    def finest(self) -> float:  # type: ignore[override]
        return float(self._asked("finest"))

    @property
    def mean(self) -> float:
        return float(self._asked("mean"))

    @property
    def var(self) -> float:
        return float(self._asked("var"))

    @property
    def mode(self) -> float | str:
        mode: float | str = self._asked("mode")
        return mode

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def point(self, p: float) -> float:
        return float(self._asked("point", p))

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
