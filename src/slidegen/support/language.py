"""The language of one lecture: its decimal mark, its direction, and its words for slidegen's.

Text is put together in English, and goes through `say` where it leaves: a figure's marks and description,
a table's cells, a template. runtime/language.js does the same for the scripts' text.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

SLOT = "{}"  # in a phrase, any number
NUMBER = r"[-−]?(?:\d+(?:[.,]\d+)?(?:\s×\s10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?|∞)"
FORMULA = r"(?<!\\)\$[^$]*\$"
_RIGHT_TO_LEFT = (
    r"(?i)(ar|arc|ckb|dv|fa|he|iw|ks|nqo|prs|ps|sd|syr|ug|ur|yi)\b(?!-latn|-deva)|.*-(arab|hebr)\b"
)


def pattern_of(phrase: str) -> str:
    """Whole words only, with any space between them, since a label may have been wrapped."""
    body = r"\s+".join(re.escape(word).replace(re.escape(SLOT), f"({NUMBER})") for word in phrase.split())
    return rf"(?<![\w\\]){body}(?!\w)"


@lru_cache(maxsize=8)
def _finder(phrases: tuple[str, ...]) -> re.Pattern[str]:
    named = (f"(?P<at{index}>{pattern_of(phrase)})" for index, phrase in enumerate(phrases))
    return re.compile("|".join([FORMULA, *named]))


@dataclass
class Language:
    code: str = "en"
    decimal: str = "."
    words: Mapping[str, str] = field(default_factory=dict)
    own: set[str] = field(default_factory=set)  # the author's labels and names, which stay as they are
    heard: set[str] | None = None  # for `slidegen words`: all that was to be said
    is_code: bool = False  # which a program reads, so its minus is a hyphen

    def __post_init__(self) -> None:
        given = {english: word for english, word in self.words.items() if english.strip() and word}
        opening = {_capitalised(english): _capitalised(word) for english, word in given.items()}
        self.words = opening | given

    @property
    def is_right_to_left(self) -> bool:
        return bool(re.match(_RIGHT_TO_LEFT, self.code))

    @property
    def key(self) -> str:
        """All that decides how a text comes out, for the caches."""
        return repr((self.decimal, self.is_code, self.words, self._at_risk()))

    def _at_risk(self) -> list[str]:
        """The author's texts that hold one of the words."""
        if not self.words:
            return []
        finder = _finder(tuple(self.words))
        return sorted(text for text in self.own if text not in self.words and finder.search(text))

    def translated(self, text: str) -> str:
        if self.heard is not None:
            self.heard.add(text)
        if not (self.words and _finder(tuple(self.words)).search(text)):
            return text
        phrases = tuple(sorted([*self.words, *self._at_risk()], key=len, reverse=True))

        def replaced(match: re.Match[str]) -> str:
            phrase = phrases[int(match.lastgroup[2:])] if match.lastgroup else ""
            if phrase not in self.words:
                return match[0]
            numbers = iter([group for group in match.groups() if group is not None][1:])
            return re.sub(re.escape(SLOT), lambda _: next(numbers, SLOT), self.words[phrase])

        return _finder(phrases).sub(replaced, text)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


_current: ContextVar[Language | None] = ContextVar("language", default=None)
_ENGLISH = Language()
CODE = Language(is_code=True)


def current() -> Language:
    return _current.get() or _ENGLISH


@contextmanager
def speaking(language: Language | None) -> Iterator[None]:
    """With None, it is English."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def say(english: str) -> str:
    """slidegen's words as the lecture has them. The result is plain text."""
    return current().translated(english)


def say_in_tex(tex: str) -> str:
    def said(match: re.Match[str]) -> str:
        words = say(match[0])
        return words if words == match[0] else re.sub(r"[$%&#_{}]", r"\\\g<0>", re.sub(r"[\\^~]", "", words))

    return re.sub(r"(?<=\\text\{)[^{}]+(?=\})", said, tex)


def leave_alone(*texts: Any) -> None:
    """Notes the author's own text, at any depth, so that `say` passes over it inside a longer label."""
    language = _current.get()
    if language is None or not (language.words or language.heard is not None):
        return
    for text in texts:
        if isinstance(text, str):  # a label's formulas may turn into letters, and a name's _ into a space
            parts = [part.strip() for part in text.split("$") if part.strip()]
            language.own.update(parts, (part.replace("_", " ") for part in parts if part.strip("_ ")))
        elif type(text) in (dict, list, tuple):
            leave_alone(*text, *(text.values() if isinstance(text, dict) else ()))


def with_true_minus(number: str) -> str:
    return number if current().is_code else number.replace("-", "−")


def with_hyphens(text: str) -> str:
    """With the sign of each negative number as one types it."""
    return re.sub(r"−(?=[\d∞])", "-", text)


def listed(numbers: Iterable[str], gap: str = " ") -> str:
    """Beside decimal commas, it takes a semicolon to part two numbers."""
    return (f";{gap}" if current().decimal == "," else f",{gap}").join(numbers)


def with_decimal_commas(tex: str) -> str:
    """TeX puts a gap after a comma, unless it is in braces. 1,2,3 and `1, 2` are lists."""
    if current().decimal != ",":
        return tex
    return re.sub(r"(?<![\d.])(?<!\d,)(\d+(?:\.\d{3})*),(\d+)(?!\d|[.,]\d|,\s*\\[lc]?dots)", r"\1{,}\2", tex)
