"""A heading's attributes, as the properties of its slide."""

from collections.abc import Iterator
from typing import cast

from slidegen.lecture.attributes import Attributes


def _is_dark(colour: str) -> bool:
    from PIL import ImageColor

    try:
        return cast(int, ImageColor.getcolor(colour, "L")) < 128
    except ValueError:  # such as a variable of the author's style sheet
        return False


def as_properties(attributes: Attributes) -> Iterator[tuple[str, str]]:
    if attributes.id:
        yield "name", attributes.id
    if attributes.get("visibility") == "uncounted":
        yield "count", "false"
    if colour := attributes.get("background-color") or attributes.get("background"):
        yield "background-color", colour
        if _is_dark(colour):
            yield "class", "inverse"
    if picture := attributes.get("background-image"):
        yield "background-image", f'url("{picture}")'
        yield "background-size", attributes.get("background-size") or "cover"
        yield "background-position", attributes.get("background-position") or "center"
