"""Jinja's sandbox, with limits on time and memory, and messages that name what is near."""

import re
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from jinja2 import StrictUndefined, Undefined
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from slidegen.library import public
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, did_you_mean

# Filters and string methods that can make a lot from a little.
_SIZED_BY_NUMBER = ("center", "indent", "batch", "slice", "wordwrap", "round", "tojson", "truncate")
_SIZED_BY_TEXT = ("format", "replace")
_UNSAFE_METHODS = ("center", "ljust", "rjust", "zfill", "expandtabs", "translate", "to_bytes", "encode")


class TooMuch(Problem):
    """A limit was passed. Unlike other problems, it ends the whole template."""


def _check_size(size: float) -> None:
    if size > limits.TEMPLATE_CHARS:
        raise TooMuch(
            f"the template makes a value larger than the limit of {limits.TEMPLATE_CHARS} characters"
        )


def _size(value: Any) -> int:
    return (
        len(value)
        if isinstance(value, str | list | tuple)
        else value.bit_length() * 3000
        if isinstance(value, int)
        else 0
    )


def _check_text_operation(text: Any, arguments: Iterable[Any]) -> None:
    if re.search(r"[%:][^a-zA-Z{}%]{0,9}(\d{5}|\*|\{)", str(text)):
        raise TooMuch("a format's width must be a number below 10000")
    _check_size(
        len(str(text))
        * max((len(item) for item in arguments if isinstance(item, str | list)), default=1)
        / 10
    )


def _bounded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        text = next((item for item in given if isinstance(item, str)), "")
        if name in _SIZED_BY_TEXT:
            _check_text_operation(text, [item for item in given if item is not text])
        else:
            _check_size(
                max([0, *(abs(item) for item in given[1:] if isinstance(item, int))])
                * (text.count("\n") + 100)
            )
        return function(*args, **kwargs)

    return call


def _refusal(obj: Any, method: str) -> str:
    if isinstance(obj, list):
        return (
            f"'{method}' would change a list; make a new one, as in {{% set a = a + [1] %}}. In a loop, "
            "start with {% set ns = namespace(a=[]) %}, and write {% set ns.a = ns.a + [1] %}"
        )
    return f"'{method}' is not available in a lecture"


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "/", "**", "+", "-", "%"})
    intercepted_unops = frozenset({"-"})

    def __init__(self, **options: Any) -> None:
        super().__init__(undefined=StrictUndefined, optimized=False, **options)
        self.steps = 0
        del self.globals["lipsum"], self.filters["random"]  # a build gives the same bytes every time
        for name in (*_SIZED_BY_NUMBER, *_SIZED_BY_TEXT):
            self.filters[name] = _bounded(name, self.filters[name])

    def spend(self, steps: float = 1) -> None:
        self.steps += int(steps)
        if self.steps > limits.TEMPLATE_STEPS:
            raise TooMuch(f"the template takes more than {limits.TEMPLATE_STEPS} steps; is a loop too long?")

    def make_room(self, size: int) -> None:
        _check_size(size)
        self.spend(size / 200)

    def sized(self, value: Any) -> Any:
        if isinstance(value, int):
            _check_size(_size(value))
        else:
            self.make_room(_size(value))
        return value

    def counted(self, rounds: Iterable[Any]) -> list[Any]:
        items = list(rounds)
        self.spend(len(items))
        return items

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            _check_size((_size(left) - 3000) * right)
        elif operator == "*" and isinstance(left, int) != isinstance(right, int):
            count, repeated = (left, right) if isinstance(left, int) else (right, left)
            _check_size(count * _size(repeated))
        elif operator == "%" and isinstance(left, str):
            _check_text_operation(left, [])
        return self.sized(super().call_binop(context, operator, left, right))

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        if (wrapper := super().wrap_str_format(value)) is not None:
            _check_text_operation(value.__self__, [])
        return wrapper

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.spend()
        if isinstance(text := getattr(function, "__self__", None), str) and function.__name__ in (
            "replace",
            "join",
        ):
            _check_text_operation(text, args)
        result = super().call(context, function, *args, **kwargs)
        self.spend(len(result) / 100 if isinstance(result, range) else 0)
        return self.sized(result)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        is_refused = isinstance(obj, str | int) and attr in _UNSAFE_METHODS
        return not (is_refused or public.is_ours(obj)) and super().is_safe_attribute(obj, attr, value)

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, dict) and attribute in obj:  # params.values is the author's, not the method
            return obj[attribute]
        if public.is_ours(obj) and not attribute.startswith("_"):
            if attribute in (known := public.public_names(obj)):
                return public.attribute(obj, attribute)
        else:
            found = super().getattr(obj, attribute)
            if not isinstance(found, Undefined) or attribute.startswith("_"):
                return found
            if hasattr(obj, attribute):
                return self.undefined(_refusal(obj, attribute))
            known = list(obj) if isinstance(obj, dict) else [name for name in dir(obj) if name[0] != "_"]
        return self.undefined(f"unknown name '{attribute}'{did_you_mean(attribute, known)}")

    def getitem(self, obj: Any, argument: Any) -> Any:
        if public.is_ours(obj) and isinstance(argument, str):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)
