"""Text that remembers, line by line, where it was written."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from slidegen.support.diagnostics import Place


@dataclass(frozen=True)
class Source:
    text: str
    places: tuple[Place, ...]  # one for each line

    @classmethod
    def of(cls, text: str, start: Place) -> "Source":
        return cls(text, tuple(Place(start.file, start.line + row) for row in range(text.count("\n") + 1)))

    @classmethod
    def at(cls, text: str, place: Place) -> "Source":
        """Made-up text, all of which answers to one line."""
        return cls(text, (place,) * (text.count("\n") + 1))

    @classmethod
    def join(cls, parts: Iterable["Source"]) -> "Source":
        """A line that spans two parts belongs to the first that puts something on it."""
        texts: list[str] = []
        places: list[Place] = []
        line_is_blank = True
        for part in parts:
            if line_is_blank:
                places[-1:] = part.places[:1]
            places += part.places[1:]
            _, newline, last_line = part.text.rpartition("\n")
            line_is_blank = (line_is_blank or bool(newline)) and not last_line.strip()
            texts.append(part.text)
        return cls("".join(texts), tuple(places))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in re.finditer("\n", self.text)]

    def row(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def place(self, offset: int) -> Place:
        return self.places[self.row(offset)]

    def cut(self, start: int, end: int) -> "Source":
        return Source(self.text[start:end], self.places[self.row(start) : self.row(end) + 1])
