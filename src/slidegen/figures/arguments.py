"""What a figure or a table is given. It is told apart without loading the code of written models or draws."""

from collections.abc import Iterable, Sized
from string import ascii_uppercase
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.namespace import Namespace
from slidegen.figures.curves.names import is_written
from slidegen.figures.figure import Range, pair
from slidegen.support.diagnostics import Problem


def is_groups(value: object) -> bool:
    """As schools.posterior.theta is, and an author's own dictionary is not."""
    return isinstance(value, dict) and type(value) is not dict


def items_of(value: Any) -> list[Any]:
    """One thing or none, a list, what a filter such as `map` gives, or a dictionary's values."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


def has_draws(value: object) -> bool:
    """Whether it is draws, chains or a file of them, or a list with one."""
    if isinstance(value, dict | list | tuple):
        return any(map(has_draws, items_of(value)))
    return value.family == "draws" if isinstance(value, Distribution) else hasattr(value, "_unknowns")


def asks_for_unknowns(value: object) -> bool:
    """Whether it is a written model, a list with one, its prior or posterior, or all of a name's groups."""
    items = items_of(value) if isinstance(value, dict | list | tuple) else [value]  # a map() reads only once
    return is_groups(value) or any(is_written(item) or isinstance(item, Namespace) for item in items)


def key_labels(value: object) -> list[str]:
    """Of an author's dictionary, and none of anything else. In a formula, an underscore is no space."""
    keys = map(str, value) if type(value) is dict else ()
    return [key if "$" in key else key.replace("_", " ") for key in keys]


def labels_for(things: Sized, noun: str, labels: Any) -> list[str]:
    """One for each, or none."""
    texts = [str(label) for label in items_of(labels)]
    if texts and len(texts) != len(things):
        raise Problem(f"there are {len(texts)} labels for {len(things)} {noun}")
    return texts


def labelled(what: Any, noun: str, labels: Any) -> tuple[list[Any], list[str]]:
    """The items, and the labels that are given, or else a dictionary's keys."""
    items = items_of(what)
    return items, labels_for(items, noun, labels) or key_labels(what)


def letters(count: int) -> list[str]:
    """In place of labels, in a quiz."""
    return [ascii_uppercase[index % 26] * (1 + index // 26) for index in range(count)]


def optional_pair(name: str, value: Any) -> Range | None:
    return None if value is None else pair(name, value)
