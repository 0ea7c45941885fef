"""The Jinja filters that slidegen adds, and those that it makes safe for numbers."""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import wraps
from numbers import Real
from typing import Any

from jinja2 import Undefined
from markupsafe import Markup

from slidegen.bayes.distribution import Interval
from slidegen.deck.jinja.captured import capture, lone_value, source_of
from slidegen.deck.jinja.faults import described
from slidegen.deck.values import Percent, Values
from slidegen.lecture.settings import to_number
from slidegen.support.diagnostics import Problem
from slidegen.support.language import listed
from slidegen.support.printing import (
    Extreme,
    Precise,
    Typed,
    as_tex,
    as_text,
    carried,
    error_of,
    summed,
    uncertain,
    with_digits,
)

Filter = Callable[..., Any]


def _num(value: Any, digits: Any = 3) -> Any:
    if digits not in range(1, 16):
        raise Problem("num() takes from 1 to 15 significant digits")
    if isinstance(value, list | tuple):
        items = [_num(item, digits) for item in value]
        return Interval(*items) if isinstance(value, Interval) else items
    if isinstance(value, str | Undefined):
        return value  # printing what is undefined says which name is unknown
    if not isinstance(value, Real):
        raise Problem(f"num rounds a number, an interval or a list, not {described(value)}")
    return with_digits(value if isinstance(value, float) else float(value), int(digits))


def _percent(text: str, tex: str) -> Percent:
    found = Percent(text)
    found.tex = tex
    return found


def _percentage(value: Any, usual: int, digits: Any = None) -> Any:
    if digits is not None and digits not in range(1, 16):
        raise Problem("percent() takes from 1 to 15 significant digits")
    if isinstance(value, list | tuple):
        parts = [_percentage(item, usual, digits) for item in value]
        if not isinstance(value, Interval):
            return parts
        return _percent(f"({listed(parts)})", f"({listed(part.tex for part in parts)})")
    if isinstance(value, Undefined):
        return value  # printing it says which name is unknown
    if not isinstance(value, int | float):
        raise Problem("percent takes a number or an interval, as in calls.posterior.prob(0, 2) | percent")
    if isinstance(value, Typed) and 0 < value < 1:  # so it is not 1 but for rounding, however near
        value = uncertain(value, float(1 - Decimal(repr(value))))
    if isinstance(value, Extreme):
        number = carried("*", value, 100, 100.0 * value)
    else:  # a mean or a quantile keeps the digits that its spread needs
        own = value.digits if isinstance(value, Precise) and not digits else 0
        number = Precise(100.0 * value, own, error=100 * error_of(value))
    form = "({}){}" if isinstance(number, Extreme) and number else "{}{}"
    digits = int(digits or usual)
    return _percent(form.format(as_text(number, digits), "%"), form.format(as_tex(number, digits), r"\%"))


def _float(value: Any, default: Any = None) -> Any:
    """Jinja's own gives 0 for what it cannot read."""
    if isinstance(value, int | float):
        return value if isinstance(value, float) else float(value)
    number = to_number(str(value))
    if number is None and default is None:
        raise Problem(f"'{str(value)[:40]}' is not a number")
    return default if number is None else Typed(number)


def _int(value: Any, default: Any = None) -> Any:
    number = value if isinstance(value, int) else _float(value, default)
    return math.trunc(number) if isinstance(number, int | float) else number


def _size(value: Any) -> Any:
    return carried("*", value, -1, -value) if value < 0 else value


def lecture_filters(built_in: Mapping[str, Filter], values: Values) -> dict[str, Filter]:
    def on_the_number(function: Filter) -> Filter:
        return lambda value, *args, **kwargs: function(lone_value(value, values), *args, **kwargs)

    def on_the_source(function: Filter) -> Filter:
        """For a filter that changes only the space around the text, or nothing."""

        @wraps(function)
        def apply(value: Any, *args: Any, **kwargs: Any) -> Any:
            source = source_of(value)
            if source is None or "chars" in kwargs or (args and function is built_in["trim"]):
                return function(value, *args, **kwargs)
            return capture(function(Markup(source), *args, **kwargs), values)

        return apply

    def rounded(*args: Any, **kwargs: Any) -> Any:
        return Typed(built_in["round"](*args, **kwargs))

    @wraps(built_in["sum"])
    def total(environment: Any, items: Any, *args: Any, **kwargs: Any) -> Any:
        terms = list(items)
        return summed(terms, built_in["sum"](environment, terms, *args, **kwargs))

    numeric: dict[str, Filter] = {"num": _num, "float": _float, "int": _int, "round": rounded, "abs": _size}
    numeric["percent"] = lambda value, digits=None: _percentage(value, values.digits, digits)
    return (
        {"sum": total}
        | {name: on_the_number(function) for name, function in numeric.items()}
        | {name: on_the_source(built_in[name]) for name in ("trim", "indent", "safe", "escape", "e")}
    )
