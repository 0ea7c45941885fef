"""Computed values travel through the passes as numbered placeholders, so none can be taken for markup.

How a value prints is decided last, when it is known whether it stands in text, math or code.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from slidegen.bayes.distribution import Distribution, Interval
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.scenario import Stated
from slidegen.figures.figure import Figure
from slidegen.lecture.nodes import Code, Math
from slidegen.library.results import Space, Table, Tex, Widget
from slidegen.rlang.console import Frame
from slidegen.support import limits, printing
from slidegen.support.diagnostics import Diagnostic, Place, Problem
from slidegen.support.language import (
    CODE,
    current,
    listed,
    say,
    say_in_tex,
    speaking,
    with_decimal_commas,
    with_hyphens,
    with_true_minus,
)
from slidegen.support.sentinels import VALUE, without_marks

PLACEHOLDER = VALUE.pattern
_POWER = re.compile(r" *(?:\^|\*\*)")
_TEX_ESCAPES = {
    "\\": r"\text{\textbackslash}",
    "^": r"\text{\textasciicircum}",
    "~": r"\text{\textasciitilde}",
}


@dataclass(frozen=True)
class Picture:
    """An image made by a chunk. Its placeholder stands where a file name would."""

    data: bytes
    suffix: str


class Joined(str):
    """Text made of values, as by `~`. Its own minus is a hyphen, since a filter may yet make code of it."""

    as_read: str
    program: str  # for code that runs, where its numbers have all their digits
    as_typed: str  # for code that is only shown, and for a formula that slidegen reads


class Percent(str):
    """As the filter writes it, which may have a power of ten that math must raise."""

    tex: str

    @property
    def as_typed(self) -> str:
        return re.sub(r"(?<=\d),(?=\d)", ".", self).replace(";", ",").replace("−", "-")


def is_block(value: Any) -> bool:
    if isinstance(value, Code | Math):
        return value.block if isinstance(value, Code) else value.display
    return isinstance(value, Figure | Table | Widget | Frame | Space)


def _escape_tex(text: str) -> str:
    escaped = re.sub(r"[\\{}$%&#_^~]", lambda match: _TEX_ESCAPES.get(match[0], f"\\{match[0]}"), text)
    escaped = " ".join(escaped.split())
    return rf"\text{{{escaped}}}" if re.search(r"[^\W\d]{2}", text) else escaped


class Values:
    def __init__(self, digits: int) -> None:
        self.digits = digits
        self._held: list[tuple[Any, Place]] = []
        self._size = 0

    def hold(self, value: Any, place: Place) -> str:
        """A placeholder for the value. Raises if the value is nothing that a slide can show."""
        if not (is_block(value) or isinstance(value, Code | Math | Picture | Diagnostic)):
            self._size += len(self.text(value))
            if self._size > limits.TEMPLATE_CHARS:
                raise Problem(f"the printed values pass {limits.TEMPLATE_CHARS} characters")
        self._held.append((value, place))
        return VALUE.of(len(self._held) - 1)

    def __getitem__(self, placeholder: re.Match[str]) -> tuple[Any, Place]:
        return self._held[int(placeholder[1])] if int(placeholder[1]) < len(self._held) else ("", Place(""))

    def of(self, placeholder: str) -> Any:
        return self._held[int(placeholder[1:-1])][0]

    def _show(self, value: Any, number: Callable[[float, int], str], other: Callable[[Any], str]) -> str:
        match value:
            case bool():
                return other(str(value).lower())
            case int() if abs(value) < 10**300:
                return with_true_minus(str(value)) if number is printing.as_text else str(value)
            case float():
                return number(value, self.digits)
            case Diagnostic():
                return "?"
            case Interval(low, high):
                return f"({listed(number(end, self.digits) for end in (low, high))})"
            case list() | tuple() | range():
                parts, size = [], 0
                for item in value:
                    parts.append(self._show(item, number, other))
                    if (size := size + len(parts[-1]) + 2) > limits.TEMPLATE_CHARS:
                        raise Problem(f"this list is longer than {limits.TEMPLATE_CHARS} characters")
                return listed(parts) if re.search(r"\d", "".join(parts)) else ", ".join(parts)
            case str() | Distribution():
                return other(value)
            case Stated():
                name = value.name.partition(",")[0]  # a copy's name goes on to say what changed
                raise Problem(f"a scenario has parts to print: try {name}.posterior or plot({name})")
            case Space():
                raise Problem("a space cannot stand inside math, code, an address or a list of values")
            case Namespace():
                raise Problem(f"this has a value for each name; ask for one, as in {value._example}")
        if is_block(value):
            raise Problem("a figure or table cannot stand inside math, code, an address or a list of values")
        if callable(value):
            raise Problem("this is a function: add its arguments in brackets, as in interval(0.95)")
        raise Problem("this has no value to print" if value is None else "this cannot be printed as it is")

    def text(self, value: Any) -> str:
        def other(item: Any) -> str:
            if isinstance(item, Joined | Percent) and current().is_code:
                item = item.as_typed
            elif isinstance(item, Joined):
                item = item.as_read
            return without_marks(
                say(str(item)) if isinstance(item, Distribution) else self.for_reader(str(item))
            )

        return self._show(value, printing.as_text, other)

    def for_filters(self, value: Any) -> str:
        """As text, but a number's minus is a hyphen."""
        if isinstance(value, Joined):
            return str(value)
        is_authors = isinstance(value, str) and not isinstance(value, Percent)
        return self.text(value) if is_authors else with_hyphens(self.text(value))

    def as_typed(self, value: Any) -> str:
        """With points and hyphens, in any language."""
        with speaking(CODE):
            return self.text(value)

    def _tex(self, value: Any) -> str:
        def other(item: Any) -> str:
            return (
                say_in_tex(item.tex)
                if isinstance(item, Distribution | Percent)
                else item
                if isinstance(item, Tex)
                else _escape_tex(self.text(item))
            )

        return self._show(value, printing.as_tex, other)

    def _code(self, value: Any) -> str:
        with speaking(CODE):
            return self._show(value, printing.as_code, self.text)

    def program(self, value: Any) -> str:
        with speaking(CODE):
            return self._show(
                value,
                lambda number, _: printing.as_code(printing.exactly(number)),
                lambda item: item.program if isinstance(item, Joined) else self.text(item),
            )

    def _spelt(self, match: re.Match[str], spell: Callable[[Any], str]) -> str:
        """With brackets, if a power follows and needs them: -2^2 is not the square of -2."""
        value, _ = self[match]
        text = spell(value)
        is_raised = isinstance(value, int | float) and _POWER.match(match.string, match.end())
        return f"({text})" if is_raised and (text.startswith("-") or " " in text) else text

    def plain(self, text: str) -> str:
        """For a property, a style or an address, whose numbers are as typed."""
        with speaking(CODE):
            return self.for_reader(text)

    def for_reader(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda match: self.text(self[match][0]), text)

    def in_tex(self, text: str) -> str:
        return PLACEHOLDER.sub(
            lambda match: "{" + self._spelt(match, self._tex) + "}", with_decimal_commas(text)
        )

    def in_code(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda match: self._spelt(match, self._code), text)

    def in_program(self, code: str) -> str:
        """For R or Python that will run. Numbers have every digit, and text cannot end its quotes."""

        def escaped(match: re.Match[str]) -> str:
            return re.sub(r"""[\\"']""", r"\\\g<0>", self._spelt(match, self.program)).replace("\n", r"\n")

        return PLACEHOLDER.sub(escaped, code)

    def errors_in(self, text: str) -> list[Diagnostic]:
        held = (self[match][0] for match in PLACEHOLDER.finditer(text))
        return [value for value in held if isinstance(value, Diagnostic)]
