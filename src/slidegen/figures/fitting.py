"""Text made to fit its room, by its length alone: the font is the browser's, and cannot be measured here."""

import math
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

LETTER = 0.56  # the width of an average character, as a share of the font size
LEADING = 1.12  # the height of a line, likewise
SMALLEST = 16  # pixels that can still be read from the back of a room
FOR_NUMBERS = 7  # a number that is cut short is wrong, so it shrinks instead


class Fitted(NamedTuple):
    texts: list[str]  # with their line breaks
    size: float
    is_whole: bool = True  # none had to be cut short

    @property
    def width(self) -> float:
        return max((text_width(text, self.size) for text in self.texts), default=0)

    @property
    def height(self) -> float:
        return LEADING * self.size * max((text.count("\n") + 1 for text in self.texts), default=0)


def text_width(text: str, size: float) -> float:
    if "$" in text:  # a command is about one sign wide
        text = re.sub(r"[${}^_]", "", re.sub(r"\\[A-Za-z]+", "m", text))
    return max(map(len, text.split("\n"))) * LETTER * size


def unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _wrapped(text: str, letters: int) -> str:
    if "$" in text:  # a formula cannot be broken
        return text
    lines = (
        textwrap.fill(line, letters, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    )
    return "\n".join(lines)


def _shortened(text: str, letters: int) -> str:
    """In the middle, since names that start alike often differ at their ends."""
    if len(text) <= letters or "$" in text:
        return text
    tail = (letters - 1) // 3
    return f"{text[: letters - 1 - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


def fitted(
    texts: Sequence[str], width: float, height: float, size: float, smallest: float = SMALLEST
) -> Fitted:
    """All at one size, which is at most `size`: wrapped, then smaller, and at last cut short."""
    size = min(size, height / LEADING)
    while True:
        letters = max(int(width / (LETTER * size)), 3)
        found = Fitted([_wrapped(text, letters) for text in texts], size)
        if found.width <= width and found.height <= height + 1e-6:
            return found
        if size <= smallest:
            break
        size = max(size - 1, smallest)
    most = max(int(height / (LEADING * size)), 1)
    cut = []
    for lines in (text.split("\n") for text in found.texts):
        kept = [*lines[: most - 1], " ".join(lines[most - 1 :])]
        cut.append("\n".join(_shortened(line, letters) for line in kept if line))
    if len(set(cut)) < len(set(texts)) and size > FOR_NUMBERS:  # what told them apart has been cut out
        return fitted(texts, width, height, size - 1, size - 1)._replace(is_whole=False)
    return Fitted(cut, size, is_whole=False)


def columns_for(count: int, size: tuple[int, int]) -> int:
    """So many that each of `count` panels is as large as can be, and wider than it is high."""

    def room(columns: int) -> float:
        return min(size[0] / columns / 1.5, size[1] / math.ceil(count / columns) - 30)

    return max(range(1, count + 1), key=room)
