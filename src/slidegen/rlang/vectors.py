"""R's values in Python: a vector of one is a plain number or string, and a longer one is a list."""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

from slidegen.support import limits
from slidegen.support.diagnostics import Problem, unknown


def elements(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple | range) else [value]


def numbers(value: Any) -> list[float]:
    found = elements(value)
    for item in found:
        if not isinstance(item, int | float):
            raise Problem(
                f"a number is needed here, not {item!r}"
                if isinstance(item, str)
                else "a number is needed here"
            )
    return found


def single(name: str, value: Any) -> float:
    if len(found := numbers(value)) != 1:
        raise Problem(f"{name} must be one number")
    return found[0]


def check_length(length: float) -> None:
    if not abs(length) <= limits.VECTOR:
        raise Problem(f"a vector can hold at most {limits.VECTOR} values")


def vector(items: Sequence[Any]) -> Any:
    check_length(len(items))
    if any(isinstance(item, float) and math.isnan(item) for item in items):
        raise Problem("the result is not a number (NaN)")
    return items[0] if len(items) == 1 else list(items)


def recycled(*values: Any) -> Iterator[tuple[Any, ...]]:
    """Element by element, shorter vectors starting over, as R does."""
    columns = [numbers(value) for value in values]
    length = max(map(len, columns)) if all(columns) else 0
    if any(length % len(column) for column in columns if column):
        raise Problem("the longer vector's length is not a multiple of the shorter one's")
    return islice(zip(*map(cycle, columns), strict=False), length)


def invoke(name: str, function: Callable[..., Any], arguments: Sequence[tuple[str, Any]]) -> Any:
    """Match arguments as R does: by name, then by the start of a name, and the rest by position."""
    parameters = inspect.signature(function).parameters.values()
    known = {
        item.name.rstrip("_"): item
        for item in parameters
        if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)
    }
    kinds = {item.kind for item in parameters}
    named: dict[str, Any] = {}
    for key, value in (argument for argument in arguments if argument[0]):
        spelt = key.replace(".", "_")
        matches = [spelt] if spelt in known else [option for option in known if option.startswith(spelt)]
        if len(matches) != 1 and inspect.Parameter.VAR_KEYWORD not in kinds:
            raise Problem(f"{name}(): {unknown('argument', key, known)}")
        target = known[matches[0]].name if len(matches) == 1 else key
        if target in named:
            raise Problem(f"{name}(): '{key}' is given twice")
        named[target] = value
    rest = [value for key, value in arguments if not key]
    for item in known.values():
        if item.name not in named and item.kind is not item.KEYWORD_ONLY and rest:
            named[item.name] = rest.pop(0)
        elif item.name not in named and item.default is item.empty:
            raise Problem(f"{name}() needs '{item.name.rstrip('_')}'")
    if rest and inspect.Parameter.VAR_POSITIONAL not in kinds:
        raise Problem(f"{name}() was given too many arguments")
    return function(*rest, **named)
