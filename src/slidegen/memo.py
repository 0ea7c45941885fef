"""Results of pure functions, kept from one build of a lecture to the next.

After an edit to prose, every quantile and formula is found here, so scipy and KaTeX never load.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Memory(NamedTuple):
    known: dict[str, Any]
    used: dict[str, Any]


_memory: ContextVar[_Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(known: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Answer from `known` where possible. Yields the results that were used, to be kept for next time."""
    memory = _Memory(known, {})
    token = _memory.set(memory)
    try:
        yield memory.used
    finally:
        _memory.reset(token)


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a pure function whose arguments have a complete repr, and whose result survives JSON."""

    @wraps(function)
    def recall(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        memory = _memory.get()
        if memory is None:
            return function(*args, **kwargs)
        call = ascii((function.__module__, function.__qualname__, args, kwargs))
        key = hashlib.blake2b(call.encode(), digest_size=12).hexdigest()
        if key not in memory.known:
            token = _memory.set(None)  # the thousands of steps inside a search are not worth keeping
            try:
                memory.known[key] = function(*args, **kwargs)
            finally:
                _memory.reset(token)
        result: Result = memory.known[key]
        memory.used[key] = result
        return result

    return recall
