"""R's base functions and operators."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from slidegen.rlang.distributions import DISTRIBUTION_FUNCTIONS
from slidegen.rlang.vectors import check_length, elements, numbers, recycled, single, vector
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Typed, location, summed


def _elementwise(function: Callable[..., Any], *values: Any) -> Any:
    def apply(*items: float) -> Any:
        try:
            result = function(*items)
        except (ValueError, ZeroDivisionError):
            return math.nan
        except OverflowError:
            return math.inf
        if type(result) is int and abs(result) >= 2**31:
            raise Problem("the result is too large for an R integer")
        return result

    return vector([apply(*items) for items in recycled(*values)])


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _power(a: float, b: float) -> float:
    try:
        return math.inf if a == 0 and b < 0 else math.pow(a, b)
    except OverflowError:
        return -math.inf if a < 0 and b % 2 else math.inf


def _colon(first: Any, last: Any) -> Any:
    start, end = single("each side of :", first), single("each side of :", last)
    check_length(abs(end - start))
    start = int(start) if float(start).is_integer() and abs(start) < 2e9 else start
    direction = 1 if end >= start else -1
    return vector([start + direction * index for index in range(int(abs(end - start) + 1e-10) + 1)])


def _operator(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: _elementwise(function, *operands)


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": _operator(lambda a, b=0: a + b),
    "-": _operator(lambda a, b=None: -a if b is None else a - b),
    "*": _operator(operator.mul),
    "/": _operator(_divide),
    "^": _operator(_power),
    "%%": _operator(operator.mod),
    "%/%": _operator(operator.floordiv),
    "<": _operator(operator.lt),
    ">": _operator(operator.gt),
    "<=": _operator(operator.le),
    ">=": _operator(operator.ge),
    "==": _operator(operator.eq),
    "!=": _operator(operator.ne),
    ":": _colon,
}


def _combine(*values: Any) -> Any:
    check_length(sum(len(elements(value)) for value in values))
    items = [item for value in values for item in elements(value)]
    if not items:
        return None
    if all(isinstance(item, str) for item in items) or all(isinstance(item, bool) for item in items):
        return vector(items)
    kind = float if any(isinstance(item, float) for item in numbers(items)) else int
    return vector([kind(item) for item in items])


def _seq(from_: Any = None, to: Any = None, by: Any = None, length_out: Any = None) -> Any:
    given = {"from": from_, "to": to, "by": by, "length.out": length_out}
    start, end, step, length = (
        None if value is None else single(name, value) for name, value in given.items()
    )
    if length is not None:
        check_length(length)
        count = math.ceil(length)
        if count < 0 or None not in (start, end, step):
            raise Problem("seq() takes three of from, to, by and length.out, and a length of 0 or more")
        if step is None:
            step = 1 if start is None or end is None else (end - start) / max(count - 1, 1)
        if start is None:
            start = 1 if end is None else end - (count - 1) * step
        return vector([start + index * step for index in range(count)])
    if end is None and step is None:
        return _colon(1, 1 if start is None else start)
    start, end = 1 if start is None else start, 1 if end is None else end
    if step is None or start == end:
        return _colon(start, end)
    if step == 0 or (end - start) / step < 0:
        raise Problem("seq(): 'by' must lead from 'from' towards 'to'")
    check_length((end - start) / step)
    within = min if step > 0 else max
    return vector(
        [within(start + index * step, end) for index in range(int((end - start) / step + 1e-10) + 1)]
    )


def _sum(*values: Any, na_rm: bool = False) -> Any:
    items = numbers(_combine(*values))
    if not sum(map(abs, items)) < math.inf or all(isinstance(item, int) for item in items):
        return vector([sum(items)])
    return summed((item for value in values for item in elements(value)), math.fsum(items))


def _mean(x: Any, *, na_rm: bool = False) -> Any:
    items = numbers(x)
    mean: float = vector([_divide(_sum(x), len(items))])
    return location(mean, math.dist(items, [mean] * len(items)) / len(items), share=mean < 1)


def _round_one(value: float, digits: float) -> float:
    """R's rule: of the two neighbours, as doubles, the nearer; the even one if they are as near."""
    if isinstance(value, int) and digits >= 0:
        return int(value)
    places = math.floor(digits + 0.5)
    if not math.isfinite(value) or not value or places + math.log10(abs(value)) > 15:
        return value
    scale = Fraction(10) ** max(places, -308)
    below = math.floor(Fraction(abs(value)) * scale)
    down, up = float(below / scale), float((below + 1) / scale)
    gap_down, gap_up = abs(value) - down, up - abs(value)
    return math.copysign(up if gap_up < gap_down or (gap_up == gap_down and below % 2) else down, value)


def _round(x: Any, digits: Any = 0) -> Any:
    rounded = elements(_elementwise(_round_one, x, digits))
    return vector([Typed(item) if isinstance(item, float) else item for item in rounded])


def _log(x: Any, base: Any = math.e) -> Any:
    def one(value: float, of: float) -> float:
        exact = {10: math.log10, 2: math.log2}.get(of)  # type: ignore[call-overload]
        above, below = (math.log(number) if number else -math.inf for number in (value, of))
        return exact(value) if exact and value else _divide(above, below)

    return _elementwise(one, x, base)


FUNCTIONS: dict[str, Callable[..., Any]] = DISTRIBUTION_FUNCTIONS | {
    "c": _combine,
    "seq": _seq,
    "sum": _sum,
    "mean": _mean,
    "length": lambda x: len(elements(x)),
    "round": _round,
    "sqrt": lambda x: _elementwise(math.sqrt, x),
    "exp": lambda x: _elementwise(math.exp, x),
    "log": _log,
}
