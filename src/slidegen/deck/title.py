"""The title slide, written from the header."""

import re

from slidegen.deck.values import Values
from slidegen.figures.labels import INLINE_MATH, without_tex
from slidegen.lecture.header import Header
from slidegen.lecture.nodes import Math
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Place

TITLE_BLOCK = "sheet-title"  # the class of what a sheet has for a title slide
_LEVELS = {"title": "#", "subtitle": "##", "author": "###", "institute": "###", "date": "###"}


def _as_source(text: str, place: Place, header: Header, values: Values) -> str:
    if header.dialect.has_markdown_titles:
        text = re.sub(r"<(?!br ?/?>|/?(?:su[bp]|[bi]|em|small)>)", "&lt;", text, flags=re.IGNORECASE)
        return re.sub(r"\s*\n\s*", "<br>", text.strip())
    parts = INLINE_MATH.split(text)
    return "".join(
        values.hold(Math(part, False, place) if index % 2 else part, place)
        for index, part in enumerate(parts)
    )


def metadata(header: Header) -> dict[str, str]:
    return {key: getattr(header, key) for key in _LEVELS}


def title_slide(header: Header, values: Values) -> list[Source]:
    if not (header.title and header.seal):
        return []
    start = header.places["title"]
    classes = TITLE_BLOCK if header.is_sheet else "center, middle, inverse, title-slide"
    lines = [Source.at(f"class: {classes}\n", start)]
    for key, hashes in _LEVELS.items():
        if (text := getattr(header, key)).strip():
            place = header.places[key]
            words = _as_source(text, place, header, values)
            is_heading = key == "title" or not header.is_sheet
            line = f"{hashes} {words}" if is_heading else f'<p class="sheet-{key}">{words}</p>'
            lines.append(Source.at(f"{line}\n", place))
    return [*lines, Source.at("---\n", start)]


def plain_text(text: str, header: Header) -> str:
    """A header's value for the browser's tab and the index, where there is no math and no markup."""
    if header.dialect.has_markdown_titles:
        text = re.sub(r"<[^<>]*>|`r [^`]*`|\]\([^()]*\)|[\[*]", " ", text)
    return " ".join(without_tex(text).split())
