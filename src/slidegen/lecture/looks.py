"""A heading's attributes, as the properties of its slide."""

import re
from collections.abc import Iterator

from slidegen.lecture.attributes import Attributes

_DARK_NAMES = r"black|navy|maroon|indigo|purple|teal|green|blue|brown|(?:dim|slate)?gr[ae]y|midnightblue"


def _is_dark(colour: str) -> bool:
    if digits := re.fullmatch(r"#([0-9a-f]{3}|[0-9a-f]{6})(?:ff)?", colour):
        size = len(digits[1]) // 3
        parts = [int(digits[1][at * size : (at + 1) * size], 16) / (16**size - 1) for at in range(3)]
    elif numbers := re.fullmatch(r"rgb\( *(\d+)[ ,]+(\d+)[ ,]+(\d+) *\)", colour):
        parts = [int(number) / 255 for number in numbers.groups()]
    else:
        return bool(re.fullmatch(rf"{_DARK_NAMES}|dark(?!orange|khaki|salmon|seagreen|gr[ae]y)\w+", colour))
    return bool(0.299 * parts[0] + 0.587 * parts[1] + 0.114 * parts[2] < 0.5)


def as_properties(attributes: Attributes) -> Iterator[tuple[str, str]]:
    if attributes.id:
        yield "name", attributes.id
    if attributes.get("visibility") == "uncounted":
        yield "count", "false"
    if colour := attributes.get("background-color") or attributes.get("background"):
        yield "background-color", colour
        if _is_dark(colour.lower()):
            yield "class", "inverse"
    if picture := attributes.get("background-image"):
        yield "background-image", f'url("{picture}")'
        yield "background-size", attributes.get("background-size") or "cover"
        yield "background-position", attributes.get("background-position") or "center"
