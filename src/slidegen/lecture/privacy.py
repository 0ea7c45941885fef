"""Which class names make part of a lecture private. One that only looks as if it might is an error."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from slidegen.support.diagnostics import did_you_mean

# The kinds of private part, as the build counts them.
SOLUTION, NOTE, HIDDEN, EXCLUDED = "solution", "note", "hidden part", "excluded slide"

SOLUTION_WORDS = r"(?:solution|soln|answer(?:[-_]?key)?)s?"
_NOTE_WORDS = r"notes|(?:speaker|presenter|instructor|teacher)s?[-_]?notes?"
_HIDDEN_WORDS = (
    r"content[-_](?:hidden|visible)|hidden|private|secrets?|drafts?|(?:instructor|teacher)s?(?:[-_]only)?"
)
PRIVATE_WORDS = f"{SOLUTION_WORDS}|{_NOTE_WORDS}|{_HIDDEN_WORDS}"
_KINDS = {SOLUTION: f"{SOLUTION_WORDS}|sols?", NOTE: _NOTE_WORDS, HIDDEN: f"{_HIDDEN_WORDS}|hide"}


def class_names(text: str) -> list[str]:
    """From a list of classes, in whatever brackets and quotes."""
    return re.findall(r"""[^\s,;.\[\]{}()"'“”‘’]+""", text)


class Classes(NamedTuple):
    """What a lecture's class names mean."""

    styled: Collection[str] = ()  # by its style sheets
    excluded: Collection[str] = ()  # by remark's excludedClasses

    def kind(self, name: str) -> str:
        """The kind of private part that the class makes, or nothing."""
        if name.lower() == "note":  # many themes have a visible box of that name
            return "" if name in self.styled else NOTE
        return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, name.lower())), "")

    def kinds(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(filter(None, map(self.kind, names)))

    def doubt(self, name: str) -> str:
        """Why a class that is not private may have been meant to be, or nothing."""
        if self.kind(name):
            return ""
        parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
        if any(re.fullmatch(SOLUTION_WORDS, part.lower()) for part in parts):
            return (
                f"the class '{name}' looks like an answer; use 'solution' to hide it, or rename it to show it"
            )
        for word, cutoff in (("solution", 0.85), ("answer", 0.8), ("content-hidden", 0.9)):
            if name[:1].lower() == word[0] and (hint := did_you_mean(name, [word], cutoff)):
                return f"unknown class '{name}'{hint}"
        return ""
