"""Errors and warnings, and the source lines they point at."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from slidegen.support.language import with_hyphens


class Place(NamedTuple):
    """A line of a file, which is named relative to the course. Line 0 means the whole file."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Diagnostic(NamedTuple):
    place: Place
    message: str
    severity: str = "error"  # or "warning", or "note"

    @property
    def is_fault(self) -> bool:
        """A note only tells what was done as the author asked, so even --strict lets it pass."""
        return self.severity != "note"

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message}"


class Problem(Exception):
    """Bad input. Code that knows no lines leaves `place` to its caller, and may name the `key` at fault."""

    def __init__(self, message: str, place: Place | None = None, *, key: str = "") -> None:
        message = with_hyphens(message)  # a number is repeated as one types it
        super().__init__(message)
        self.message = message
        self.place = place
        self.key = key

    def at(self, fallback: Place) -> Diagnostic:
        return Diagnostic(self.place or fallback, self.message)


class Log:
    """Collects diagnostics, so that one run reports all of them, each once."""

    def __init__(self) -> None:
        self._seen: dict[Diagnostic, None] = {}

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(sorted(self._seen, key=lambda diagnostic: diagnostic.place))

    def add(self, diagnostic: Diagnostic) -> Diagnostic:
        self._seen[diagnostic] = None
        return diagnostic

    def error(self, place: Place, message: str) -> Diagnostic:
        return self.add(Diagnostic(place, message))

    def warning(self, place: Place, message: str) -> Diagnostic:
        return self.add(Diagnostic(place, message, "warning"))

    def note(self, place: Place, message: str) -> Diagnostic:
        return self.add(Diagnostic(place, message, "note"))

    @contextmanager
    def catching(self, place: Place) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.add(problem.at(place))


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Give this place to a problem that has none."""
    try:
        yield
    except Problem as problem:
        problem.place = problem.place or place
        raise


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A suffix for a message, or nothing if no known word is close."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=cutoff)
    return f"; did you mean '{by_lower[close[0]]}'?" if close else ""


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    names = list(known)
    choices = f"; choose from {', '.join(names)}" if 0 < len(names) <= 20 else ""
    return f"unknown {kind} '{word}'" + (did_you_mean(word, names) or choices)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
