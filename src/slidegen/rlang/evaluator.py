"""Evaluates R statements, or names the first thing that it cannot."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from slidegen.rlang.functions import OPERATORS
from slidegen.rlang.vectors import elements, invoke
from slidegen.support.diagnostics import Problem, did_you_mean
from slidegen.support.expression import Call, Constant, Expression, Name, chained_comparison

_CONSTANTS = {
    "TRUE": True,
    "FALSE": False,
    "T": True,
    "F": False,
    "NULL": None,
    "Inf": math.inf,
    "pi": math.pi,
}
_PACKAGES = re.compile(r"^(base|stats|knitr|bayesrules|ggplot2|rmarkdown|xaringanExtra)::")
_ASSIGNED = re.compile(
    r"(?<![\w.])([\w.]++)[\])]*+\s*+(?:<<?-|=(?!=)|[\[$]|%<>%)|(?:->|\bfor\s*\()\s*([\w.]+)"
)
_MOST_WORK = 5_000_000  # elements computed in one lecture


class NeedsR(Problem):
    """Code that may be good R, but is beyond this subset. The message names it."""


# A function that wants its arguments unevaluated, such as library(). Its result is not printed.
Form = Callable[[Call], Any]


def function_name(call: Call) -> str:
    return _PACKAGES.sub("", call.function)


class Evaluator:
    def __init__(
        self,
        functions: Mapping[str, Callable[..., Any]],
        forms: Mapping[str, Form],
        add_layer: Callable[[Any, Call], Any],
        lookup: Callable[[str], Any],
    ) -> None:
        """`add_layer` handles `plot + labs(...)`, and `lookup` names such as `params$n`."""
        self.functions = functions
        self.forms = forms
        self.add_layer = add_layer
        self.lookup = lookup
        self.variables: dict[str, Any] = {}
        self.lost: dict[str, str] = {}  # a name that cannot be trusted, and what may have set it
        self.work = 0

    def forget(self, code: str, cause: str = "code that needs R") -> None:
        """After code that was not run, trust nothing that it may have set."""
        lost = [name for names in _ASSIGNED.findall(code) for name in names if name in self.variables]
        lost += re.findall(r"(?<![\w.])([\w.]++)\s*+(?:<<?-|=(?=\s*function))", code)
        if re.search(r"\b(source|load|assign|attach|rm)\s*\(", code):
            lost += self.variables
        self.lost |= dict.fromkeys(lost, cause)

    def is_silent(self, expression: Expression) -> bool:
        return isinstance(expression, Call) and function_name(expression) in ("<-", *self.forms)

    def evaluate(self, expression: Expression) -> Any:
        if isinstance(expression, Constant):
            return expression.value
        if isinstance(expression, Name):
            return self._variable(_PACKAGES.sub("", expression.name))
        result = self._call(expression)
        self.work += len(elements(result)) * (50 if re.fullmatch(r"[dpq]\w+", expression.function) else 1)
        if self.work > _MOST_WORK:
            raise NeedsR("this much arithmetic")
        return result

    def _variable(self, name: str) -> Any:
        if name in self.lost:
            raise NeedsR(f"'{name}', which is set by {self.lost[name]}")
        if name in self.variables:
            return self.variables[name]
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        try:
            return self.lookup(name)
        except LookupError:
            hint = did_you_mean(name, self.variables, 0.75).removeprefix("; ")
            raise NeedsR(f"the unknown name '{name}'" + (f" ({hint})" if hint else "")) from None

    def _call(self, call: Call) -> Any:
        name, operands = function_name(call), call.operands
        if name == "(":
            return self.evaluate(operands[0])
        if name == "<-":
            target = operands[0]
            if not isinstance(target, Name) or "$" in target.name:
                raise NeedsR("an assignment to anything but a plain name")
            self.variables[target.name] = value = self.evaluate(operands[1])
            self.lost.pop(target.name, None)
            return value
        if chained_comparison(call):
            raise Problem("R cannot compare three things in a row; write a < b and b < c apart")
        if name in OPERATORS:
            left = self.evaluate(operands[0])
            if (
                name == "+"
                and isinstance(operands[-1], Call)
                and not isinstance(left, int | float | str | list | None)
            ):
                return self.add_layer(left, operands[-1])
            return OPERATORS[name](left, *map(self.evaluate, operands[1:]))
        if name in self.lost:
            raise NeedsR(f"{name}(), which the lecture defines itself")
        if name in self.forms:
            return self.forms[name](call)
        if name not in self.functions:
            hint = did_you_mean(name, self.functions, 0.85).removeprefix("; ")
            raise NeedsR(f"{name}()" + (f" ({hint})" if hint else ""))
        if name == "c" and any(key for key, _ in call.arguments):
            raise NeedsR("a vector with names")
        return invoke(
            name, self.functions[name], [(key, self.evaluate(value)) for key, value in call.arguments]
        )
