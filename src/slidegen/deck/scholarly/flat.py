"""A run of nodes as one text, so that a pattern can span the math, code and tags in it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

from slidegen.lecture.nodes import Code, Group, Html, Math, Node, Step
from slidegen.lecture.slides import Slide
from slidegen.lecture.source import Source
from slidegen.lecture.syntax import BLOCK_TAGS
from slidegen.lecture.tree import Nodes, inside_out
from slidegen.support.diagnostics import Place
from slidegen.support.sentinels import PART, STEP


class Flat:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._held: list[Node] = []
        self.text = self.hold(*nodes)

    def hold(self, *nodes: Node) -> str:
        pieces = []
        for node in nodes:
            if isinstance(node, str | Step):
                pieces.append(node if isinstance(node, str) else STEP)
            else:
                pieces.append(PART.of(len(self._held)))
                self._held.append(node)
        return "".join(pieces)

    def nodes(self, text: str) -> Nodes:
        pieces = re.split(f"({STEP}|{PART.opener}\\d+{PART.closer})", text)
        return tuple(
            Step() if piece == STEP else self._held[int(piece[1:-1])] if index % 2 else piece
            for index, piece in enumerate(pieces)
            if piece
        )

    def starts_block(self, line: str) -> bool:
        """Whether the line cannot go on with the paragraph above it."""
        match self.nodes(line.lstrip())[:1]:
            case (Step(),) | (Code(block=True),):
                return True
            case (Html(name=name),):
                return name in BLOCK_TAGS
            case (Group(children=children),):
                return any(isinstance(child, str) and "\n" in child for child in children)
        return bool(re.match(r" *#{1,6} ", line))


def throughout(slide: Slide, change: Callable[[Nodes], Nodes]) -> Slide:
    return replace(slide, content=inside_out(slide.content, change), notes=inside_out(slide.notes, change))


def link(text: str, anchor: str, place: Place) -> Html:
    return Html(f'<a href="#{escape(anchor)}">{escape(text)}</a>', "a", place)


def place_of(written: str, slide: Slide, body: Source) -> Place:
    """Prose does not know its lines, so it is looked for: from its slide on, or else before."""
    pattern = re.compile(re.escape(written) + r"(?!\w)" * written[-1].isalnum())
    places = [
        place for line, place in zip(body.text.split("\n"), body.places, strict=True) if pattern.search(line)
    ]
    later = [place for place in places if place.file == slide.place.file and place.line >= slide.place.line]
    return (later or places or [slide.place])[0]


def span(text: str, place: Place) -> Html:
    """Text that Markdown leaves alone."""
    return Html(f"<span>{escape(text)}</span>", "span", place)


def slug(name: str) -> str:
    return re.sub(r"[^\w-]", "-", name)


def id_of(node: Node) -> str:
    if isinstance(node, Html):
        found = re.match(r"""<(?:figure|div)\b[^<>]*?\sid=["']([^"']+)""", node.text)
        return found[1] if found else ""
    return node.attributes.id if isinstance(node, Group | Math) else ""
