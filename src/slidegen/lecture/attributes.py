"""Pandoc's attributes, as in `{#name .class key="value"}`."""

import re
from typing import NamedTuple

_VALUE = r""""[^"\n]*"|“[^”\n]*”|'[^'\n]*'|[^\s{}]*"""
_ITEM = rf"""(?:\.[^\s{{}}.#=,;]+|#[^\W\d][^\s{{}}#=,;]*|[A-Za-z][\w.-]* ?= ?(?:{_VALUE})|-)"""
ATTRIBUTES = rf"\{{[ \t]*{_ITEM}(?:[ \t,;]*+{_ITEM}){{0,40}}+[ \t,;]*\}}"
_PART = re.compile(rf"""([\w.-]+) ?= ?({_VALUE})|(#?)([^\s{{}}.#=,;"']+)""")


class Attributes(NamedTuple):
    id: str = ""
    classes: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()

    def get(self, key: str) -> str:
        return dict(self.values).get(key, "")

    def __bool__(self) -> bool:
        return any(self)


NONE = Attributes()


def read_attributes(text: str) -> Attributes:
    """A bare word is a class, as in `::: notes`. `data-` before a key changes nothing."""
    name, classes, values = "", [], {}
    for key, value, is_name, word in _PART.findall(text):
        if key:
            values[key.lower().removeprefix("data-")] = (
                value[1:-1] if value[:1] in "\"'“" else value.rstrip(",")
            )
        elif is_name:
            name = word
        elif word != "-":
            classes.append(word)
    classes += values.pop("class", "").split()
    return Attributes(values.pop("id", name), tuple(classes), tuple(values.items()))
