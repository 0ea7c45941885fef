"""A sheet's exercises: where each ends, and its number, which is the same in every edition."""

import re
from dataclasses import replace
from html import escape

from slidegen.lecture.attributes import NONE
from slidegen.lecture.edition import letters
from slidegen.lecture.nodes import Exercise, Group, Html, Node, Vary
from slidegen.lecture.privacy import EXCLUDED
from slidegen.lecture.slides import Slide
from slidegen.lecture.tree import Nodes, inside_out, without_leading_blanks
from slidegen.support.diagnostics import Place
from slidegen.support.language import say

_CLASS = "exercise"
_TAG = re.compile(rf"""<div\b[^<>]*\sclass=["']?(?:[\w -]* )?{_CLASS}[ "'>]""")


def is_exercise(node: Node) -> bool:
    return isinstance(node, Group) and (_CLASS in node.classes or node.attributes.id.startswith("exr-"))


def _level(node: Node) -> int:
    """Of the heading that the node starts, or that it is as a whole if that has attributes; else 0."""
    if isinstance(node, Group):
        is_line = not any(isinstance(child, str) and "\n" in child for child in node.children[:-1])
        return _level(node.children[0]) if is_line and node.children[-1:] == ("\n",) else 0
    return len(node) if isinstance(node, str) and re.fullmatch("#{1,6}", node) else 0


def _under_headings(nodes: Nodes) -> Nodes:
    """A heading that is an exercise takes in what follows, up to the next of its kind or of its level."""
    runs: list[list[Node]] = []
    level = 0
    for node in nodes:
        if (own := _level(node)) and (own <= level or is_exercise(node)):
            level = own if is_exercise(node) else 0
            runs.append([node])
        elif level:
            runs[-1].append(node)
        else:
            runs.append([node])
    result: list[Node] = []
    for first, *rest in runs:
        if rest and isinstance(first, Group):
            result += [replace(first, children=(*first.children, *rest)), "\n\n"]
        else:
            result.append(first)
    return tuple(result)


def with_exercises(slide: Slide) -> Slide:
    """A slide that is an exercise, by `class:` or by its first heading, gets a group like any other."""
    content, is_named = slide.content, slide.name.startswith("exr-")
    if not (_CLASS in slide.classes or is_named):
        return replace(slide, content=inside_out(content, _under_headings))
    content = without_leading_blanks(content)
    level = _level(content[0]) if content else 0
    ends = (
        at
        for at, node in enumerate(content)
        if at and _level(node) and (_level(node) <= level or is_exercise(node))
    )
    end = next(ends, len(content))
    own = Group((_CLASS,), ("\n", *content[:end]), attributes=NONE._replace(id=slide.name))
    return replace(
        slide,
        content=inside_out((own, "\n\n", *content[end:]), _under_headings),
        classes=tuple(name for name in slide.classes if name != _CLASS),
        properties={key: given for key, given in slide.properties.items() if key != "name"},
    )


def _headed(children: Nodes, label: Html) -> Nodes:
    """The label joins the exercise's own heading, if it opens with one."""
    first, *rest = without_leading_blanks(children) or ("",)
    if not (isinstance(first, str) and _level(first)):
        return "\n### ", label, "\n\n", Group(("exercise-text",), (*children, "\n")), "\n"
    if rest and isinstance(rest[0], str):  # or the word would stand twice
        rest[0] = re.sub(rf"^ *{re.escape(say('Exercise'))}(?::|(?= *(?:\n|$)))", "", rest[0])
    return "\n", first, " ", label, " ", *rest, "\n"


class Numbering:
    """A private exercise does not move the students' numbers: after 2 it is 2A, 2B and so on."""

    def __init__(self) -> None:
        self.public = self.private = 0

    def _next(self, private: frozenset[str]) -> str:
        if not private:
            self.public, self.private = self.public + 1, 0
        elif EXCLUDED not in private:
            self.private += 1
        return f"{self.public}{letters(self.private).upper()}"

    def _in(self, nodes: Nodes, private: frozenset[str], place: Place) -> Nodes:
        def label(number: str) -> Html:
            return Html(
                f'<span class="exercise-label">{escape(say("Exercise"))} {number}</span>', "span", place
            )

        result: list[Node] = []
        for node in nodes:
            if isinstance(node, Vary):  # its rounds are one exercise, with other values
                before = self.public, self.private
                rounds: Nodes = ()
                for inner in node.children:
                    self.public, self.private = before
                    rounds += self._in((inner,), private, place)
                result.append(replace(node, children=rounds))
            elif isinstance(node, Group):
                number = self._next(private | node.private) if is_exercise(node) else ""
                children = self._in(node.children, private | node.private, place)
                classes = tuple(dict.fromkeys((*node.classes, _CLASS)))
                result.append(
                    Exercise(classes, _headed(children, label(number)), node.private, node.attributes, number)
                    if number
                    else replace(node, children=children)
                )
            elif isinstance(node, Html) and _TAG.match(node.text):
                result += [
                    node,
                    Html("<h3>", "h3", place),
                    label(self._next(private)),
                    Html("</h3>", "h3", place),
                ]
            else:
                result.append(node)
        return tuple(result)

    def applied(self, slide: Slide) -> Slide:
        return replace(slide, content=self._in(slide.content, slide.privacy, slide.place))
