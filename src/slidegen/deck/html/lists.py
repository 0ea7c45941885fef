"""Which lines are items of an ordered list, by Pandoc's rules, and how each is marked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from slidegen.support.sentinels import STEP

_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMANS = [tens * "x" + ones for tens in range(4) for ones in _ROMAN]
MARKER = r"\((?:\d{1,3}|[A-Za-z]|[ivx]{2,6}|[IVX]{2,6})\)|(?:\d{1,9}|[A-Za-z]|[ivx]{2,6}|[IVX]{2,6})[.)]"
_ITEM = re.compile(rf"( *)({MARKER})([ \t]+)(.*)")
_LOOK_AHEAD = 60  # lines, for the second item


class Marker(NamedTuple):
    kind: str  # as HTML's type: 1, a, A, i or I
    value: int
    written: str

    @property
    def is_parenthesised(self) -> bool:
        return self.written.startswith("(")

    def follows(self, other: "Marker | None") -> bool:
        return other is not None and (self.kind, self.value) == (other.kind, other.value + 1)


def _marker(written: str, before: Marker | None) -> Marker | None:
    name = written.strip("(.)")
    if name.isdecimal():
        return Marker("1", int(name), written)
    letter_kind, roman_kind = "ai" if name.islower() else "AI"
    letter = Marker(letter_kind, ord(name.lower()) - ord("a") + 1, written) if len(name) == 1 else None
    roman = Marker(roman_kind, _ROMANS.index(name.lower()), written) if name.lower() in _ROMANS else None
    if letter and roman and not letter.follows(before) and (roman.value == 1 or roman.follows(before)):
        return roman
    return letter or roman


def _has_second(lines: Sequence[str], position: int, indent: str, first: Marker) -> bool:
    for line in lines[position + 1 : position + _LOOK_AHEAD]:
        if (item := _ITEM.match(line)) and item[1] == indent:
            second = _marker(item[2], first)
            return second is not None and second.follows(first)
    return False


def item_at(
    lines: Sequence[str], position: int, before: Marker | None, *, in_paragraph: bool, in_list: bool
) -> tuple[Marker, str] | None:
    """Its marker and text. `before` is the last item at this indentation, if its list may go on."""
    item = _ITEM.match(lines[position])
    if not item or not (marker := _marker(item[2], before)):
        return None
    in_paragraph = in_paragraph and not item[4].startswith(STEP)
    if marker.follows(before) or _has_second(lines, position, item[1], marker):
        return marker, item[4]
    if marker.kind == "1" and not marker.is_parenthesised:
        is_item = not in_paragraph or marker.value == 1 or (before is not None and marker.value < 100)
    elif re.fullmatch(r"[A-Z]\.", item[2]) and len(item[3]) < 2:  # an initial
        is_item = False
    else:
        is_item = (in_list or not in_paragraph) and not re.match(r"p\. \d", lines[position].lstrip())
    return (marker, item[4]) if is_item else None
