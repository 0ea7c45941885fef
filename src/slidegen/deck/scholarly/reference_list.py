"""The list of the works that are cited, and where it goes."""

import re
from dataclasses import replace
from math import ceil
from string import ascii_lowercase

from slidegen.deck.scholarly.author_date import AuthorDate
from slidegen.deck.scholarly.flat import id_of, slug, span
from slidegen.lecture.header import SIZES, Header
from slidegen.lecture.nodes import Group, Html, Node
from slidegen.lecture.slides import Slide
from slidegen.lecture.tree import Nodes, inside_out, walk
from slidegen.support.diagnostics import Place
from slidegen.support.language import say

_ENTRY_STYLE = "margin:.3em 0;padding-left:1.5em;text-indent:-1.5em;text-align:left;font-size:min(1em,21px)"
_LINES, _GAP = 16, 0.25  # of that size, under a heading and a row of tabs
_MARGINS, _LETTER_WIDTH = 160, 9.3


def anchor(key: str) -> str:
    return f"ref-{slug(key)}"


def _listed(style: AuthorDate, header: Header, place: Place) -> Nodes:
    """A long list is a set of panels: still one slide, and as legible as a short one."""
    pages: list[list[Node]] = [[]]
    letters, used = (SIZES[header.ratio][0] - _MARGINS) / _LETTER_WIDTH, 0.0
    for key in style.order:
        entry = style.entry(key)
        lines = ceil(len(re.sub(r"<[^<>]*>", "", entry)) / letters) + _GAP
        if used and used + lines > _LINES and not header.is_sheet:
            pages.append([])
            used = 0
        used += lines
        pages[-1] += [Html(f'<p id="{anchor(key)}" style="{_ENTRY_STYLE}">{entry}</p>', "p", place), "\n\n"]
    if len(pages) == 1:
        return ("\n\n", *pages[0])
    panels = (Group(("panel",), tuple(page)) for page in pages)
    return ("\n\n", Group(("panelset",), (*panels, "\n")), "\n")


def _is_only_a_heading(slide: Slide) -> bool:
    text = "".join(node if isinstance(node, str) else "x" for node in slide.content)
    return bool(re.fullmatch(r"#{1,6} .*", text.strip())) and "title-slide" not in slide.classes


def with_references(slides: list[Slide], style: AuthorDate, header: Header) -> list[Slide]:
    if not (style.order and slides):
        return slides
    place = header.places["bibliography"]
    listed = _listed(style, header, place)

    def filled(nodes: Nodes) -> Nodes:
        result: list[Node] = []
        for node in nodes:
            if id_of(node) != "refs":
                result.append(node)
            else:
                result += (
                    [replace(node, children=node.children + listed)]
                    if isinstance(node, Group)
                    else [node, *listed]
                )
        return tuple(result)

    for index, slide in enumerate(slides):
        if any(id_of(node) == "refs" for node in walk(slide.content)):
            return [
                *slides[:index],
                replace(slide, content=inside_out(slide.content, filled)),
                *slides[index + 1 :],
            ]
    *others, last = slides
    if not header.dialect.adds_references_slide or _is_only_a_heading(last):
        return [*others, replace(last, content=last.content + listed)]
    title = ("## ", span(say("References"), place))
    number = int(last.number.rstrip(ascii_lowercase)) + 1
    return [*slides, Slide(place, content=title + listed, number=str(number), page=last.page)]
