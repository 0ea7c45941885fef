"""Results of pure functions, kept from one build of a lecture to the next.

After an edit to prose, every quantile and formula is found here, so scipy and KaTeX never load.
"""

import hashlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from functools import wraps
from pathlib import PurePath
from typing import Any, NamedTuple, ParamSpec, TypeVar

from slidegen.support.language import current

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Memory(NamedTuple):
    known: dict[str, Any]
    used: dict[str, Any]
    hashes: dict[int, tuple[bytes, Any]]


_memory: ContextVar[_Memory | None] = ContextVar("memory", default=None)
_store: ContextVar[tuple[Callable[[str], bytes | None], Callable[[str, bytes], None]]] = ContextVar(
    "store", default=(lambda key: None, lambda key, data: None)
)


def _encode(value: Any, write: Callable[[bytes], None]) -> None:
    kind = type(value)
    write(b"<%b " % kind.__qualname__.encode())
    parts: Any = ()
    if isinstance(value, str | PurePath):
        data = str(value).encode(errors="surrogatepass")
        write(b"%d:%b" % (len(data), data))
    elif isinstance(value, bytes | array):
        data = bytes(value)
        write(b"%d:%b" % (len(data), data))
    elif isinstance(value, float):  # a subclass may say how it prints, which a label depends on
        write(value.hex().encode())
        parts = [getattr(value, name) for name in getattr(kind, "__slots__", ())]
    elif value is None or isinstance(value, int):
        write(repr(value).encode())
    elif isinstance(value, list | tuple | dict):
        parts = value.items() if isinstance(value, dict) else value
    elif isinstance(value, type):
        parts = value.__module__, value.__qualname__
    elif hasattr(kind, "cache_key"):
        parts = [value.cache_key]
    elif is_dataclass(value):
        write(_hash_of_fields(value))
    elif kind.__module__ == "numpy" and not value.dtype.hasobject:
        parts = str(value.dtype), value.shape, value.tobytes()
    else:  # a repr may leave things out, as numpy's does
        raise TypeError(f"a {kind.__name__} cannot be part of a cache key")
    for part in parts:
        _encode(part, write)
    write(b">")


def _hash_of_fields(value: Any) -> bytes:
    """One prior is in hundreds of keys. If it is frozen, a build of its lecture goes through it once."""
    memory = _memory.get()
    hashes = memory.hashes if memory and value.__dataclass_params__.frozen else {}
    if id(value) not in hashes:
        parts = (getattr(value, item.name) for item in fields(value))
        hashes[id(value)] = (
            key_of(type(value).__module__, *parts).encode(),
            value,
        )  # held, so its id stays its own
    return hashes[id(value)][0]


def key_of(*values: Any) -> str:
    """A hash of every part of the values, at any depth."""
    hasher = hashlib.blake2b(digest_size=16)
    _encode(values, hasher.update)
    return hasher.hexdigest()


@contextmanager
def remembering(known: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Answer from `known` where possible. Yields the results that were used, to be kept for next time."""
    memory = _Memory(known, {}, {})
    token = _memory.set(memory)
    try:
        yield memory.used
    finally:
        _memory.reset(token)


@contextmanager
def forgetting() -> Iterator[None]:
    """The thousands of steps inside a search are not worth keeping."""
    token = _memory.set(None)
    try:
        yield
    finally:
        _memory.reset(token)


@contextmanager
def storing(get: Callable[[str], bytes | None], put: Callable[[str, bytes], None]) -> Iterator[None]:
    """Where results are kept that are too large to be remembered, and that any lecture may share."""
    token = _store.set((get, put))
    try:
        yield
    finally:
        _store.reset(token)


def stored(key: str, compute: Callable[[], bytes]) -> bytes:
    get, put = _store.get()
    if (found := get(key)) is None:
        put(key, found := compute())
    return found


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a pure function whose arguments `key_of` takes, and whose result survives JSON."""

    @wraps(function)
    def recall(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        memory = _memory.get()
        if memory is None:
            return function(*args, **kwargs)
        # A result may hold a printed number or a label.
        key = key_of(function.__module__, function.__qualname__, args, kwargs, current().key)
        if key not in memory.known:
            with forgetting():
                memory.known[key] = function(*args, **kwargs)
        result: Result = memory.known[key]
        memory.used[key] = result
        return result

    return recall
