"""Functions that take a distribution as well as a number."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

from slidegen.bayes.distribution import Distribution, number, probability
from slidegen.rlang.functions import FUNCTIONS
from slidegen.support.printing import uncertain


def _logit(x: Any) -> float:
    return math.log(probability("a probability", x)) - math.log1p(-x)


def _inv_logit(x: Any) -> float:
    lesser = (odds := math.exp(-abs(number("x", x)))) / (1 + odds)
    return uncertain(lesser, 1 - lesser) if x < 0 else uncertain(1 - lesser, lesser)


def _either(name: str, of_numbers: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(of_numbers)
    def apply(*given: Any, **named: Any) -> Any:
        operands = [*given, *named.values()]
        if not any(isinstance(item, Distribution) for item in operands):
            return of_numbers(*given, **named)
        from slidegen.bayes.arithmetic import combined

        if name == "log" and "base" in named:
            return combined("log", named["x"]) / FUNCTIONS["log"](named["base"])
        return combined(name, *operands)

    return apply


_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: FUNCTIONS[name] for name in ("exp", "log", "sqrt")},
    "abs": lambda x: abs(number("x", x, infinite=True)),
    "logit": _logit,
    "inv_logit": _inv_logit,
}
ARITHMETIC = {name: _either(name, function) for name, function in _OF_NUMBERS.items()}
