"""`output-location: slide`: a chunk's results follow on a slide of their own, under the same heading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from slidegen.lecture.nodes import Group, Html, Node, Vary
from slidegen.lecture.privacy import NOTE
from slidegen.lecture.slides import Slide
from slidegen.lecture.tree import opening_heading

OWN_SLIDE = '<div class="output-location-slide">'  # around the results that move
_Moved = list[tuple[list[Node], frozenset[str]]]  # results, and the kinds of private part that they were in


def _without_results(nodes: Sequence[Node], private: frozenset[str], moved: _Moved) -> tuple[Node, ...]:
    kept: list[Node] = []
    depth = 0
    for node in nodes:
        if depth or (isinstance(node, Html) and node.text == OWN_SLIDE):
            moved += [] if depth else [([], private)]
            moved[-1][0].append(node)
            if isinstance(node, Html) and node.name == "div":
                depth += -1 if node.closes else 1
        elif isinstance(node, Group) and not isinstance(node, Vary) and NOTE not in node.private:
            children = _without_results(node.children, private | node.private, moved)
            kept.append(replace(node, children=children))
        else:
            kept.append(node)
    return tuple(kept)


def with_result_slides(slides: Sequence[Slide]) -> Iterator[Slide]:
    for slide in slides:
        moved: _Moved = []
        content = _without_results(slide.content, slide.private, moved)
        yield replace(slide, content=content) if moved else slide
        properties = {key: given for key, given in slide.properties.items() if key != "name"}
        for results, private in moved:
            shown = (*opening_heading(content), "\n\n", *results)
            yield replace(slide, properties=properties, content=shown, notes=(), private=private)
