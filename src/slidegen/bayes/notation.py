"""Which parameters a Normal and a Gamma are written with. Notation changes how one prints, and no number."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from slidegen.support.language import listed
from slidegen.support.printing import Parameter, as_tex, as_text

_chosen: ContextVar[frozenset[str]] = ContextVar("notation", default=frozenset())


@contextmanager
def written_with(notation: Mapping[str, str]) -> Iterator[None]:
    token = _chosen.set(frozenset(f"{family} {choice}" for family, choice in notation.items()))
    try:
        yield
    finally:
        _chosen.reset(token)


def by_scale(family: str) -> bool:
    return family == "Gamma" and "gamma scale" in _chosen.get()


def by_variance(family: str) -> bool:
    return family == "Normal" and "normal variance" in _chosen.get()


def noted(family: str, parameters: dict[str, float]) -> dict[str, float]:
    if not by_scale(family):
        return parameters
    shape, rate = parameters.values()
    return {"shape": shape, "scale": Parameter(1 / rate if rate else math.inf)}


def _listed(family: str, parameters: dict[str, float], show: Callable[[float], str], squared: str) -> str:
    parts = list(map(show, noted(family, parameters).values()))
    if by_variance(family):
        parts[1] = (f"({parts[1]})" if " " in parts[1] else parts[1]) + squared
    return listed(parts)


def in_text(family: str, parameters: dict[str, float]) -> str:
    return f"{family}({_listed(family, parameters, as_text, '²')})"


def in_tex(family: str, parameters: dict[str, float]) -> str:
    return rf"\text{{{family}}}({_listed(family, parameters, as_tex, '^2')})"
