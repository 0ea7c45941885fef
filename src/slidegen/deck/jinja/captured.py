"""Text that Jinja holds as a value: what `set`, a macro or a filter block captured.

To a filter, a method or a comparison it is the text as it would print. Left unchanged, it prints from its
`source`, whose placeholders still wait to see whether they stand in prose, math or code.
"""

import re
from typing import Any

from markupsafe import Markup

from slidegen.bayes.distribution import Distribution
from slidegen.deck.values import PLACEHOLDER, Values, is_block
from slidegen.support.diagnostics import Problem
from slidegen.support.sentinels import CAPTURED_BLOCK, ORIGIN, VARY_END, without_marks


class _Written(Markup):
    """The author's own Markdown, with nothing in it but numbers."""

    source: str | None = None


class _WithData(str):
    """It holds text from the header, so whatever a filter makes of it stays text."""

    source: str | None = None


def _is_harmless(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_harmless, value))
    return bool(value.parameters) if isinstance(value, Distribution) else not isinstance(value, str)


def source_of(value: Any) -> str | None:
    return value.source if isinstance(value, _Written | _WithData) else None


def capture(text: Any, values: Values) -> Any:
    if type(text) is not Markup:  # a filter's result, or captured already
        return text
    parts = re.split(f"({PLACEHOLDER.pattern})", ORIGIN.pattern.sub("", text))
    held = [values.of(placeholder) for placeholder in parts[1::3]]
    printed = [CAPTURED_BLOCK if is_block(value) else values.for_filters(value) for value in held]
    plain = "".join(
        without_marks(part) + value for part, value in zip(parts[::3], [*printed, ""], strict=True)
    )
    plain += CAPTURED_BLOCK if VARY_END in text else ""  # a filter would lose the marks of its rounds
    captured = (_Written if all(map(_is_harmless, held)) else _WithData)(plain)
    captured.source = str(text)
    return captured


def lone_value(text: Any, values: Values) -> Any:
    """The value itself, if the text is one printed number and nothing else."""
    source = (source_of(text) or "").strip()
    value = values.of(source) if PLACEHOLDER.fullmatch(source) else None
    return value if isinstance(value, int | float) else text


def refuse_changed_figures(value: Any) -> None:
    if isinstance(value, str) and CAPTURED_BLOCK in value:
        raise Problem("this text holds a figure or table, or a vary, so only trim and indent can change it")
