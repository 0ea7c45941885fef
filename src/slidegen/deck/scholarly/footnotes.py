"""Footnotes. Each is moved to its mark before the edition is chosen, so it is dropped with its mark.

It also keeps the privacy of the place where it was defined.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from slidegen.deck.html.foot import FOOT, MARK
from slidegen.deck.scholarly.flat import Flat, place_of
from slidegen.lecture.nodes import Group, Html, Node, Round, Step, Vary
from slidegen.lecture.privacy import EXCLUDED, NOTE
from slidegen.lecture.slides import Slide
from slidegen.lecture.source import Source
from slidegen.lecture.tree import Nodes, inside_out, is_blank, walk
from slidegen.support.diagnostics import Log, Place
from slidegen.support.sentinels import STEP

_LABEL = r"\[\^([^\s\[\]^]{1,100})\]"
_DEFINITION = re.compile(rf"( *){_LABEL}:[ \t]*(.*)")
# Not the x^[2] of a formula typed without dollars, nor a superscript link.
_INLINE = re.compile(
    r"(?<![\\\[])\^\[(?![\w+-]\]|\d+\])((?:\\.|[^\[\]\\]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])++)\](?!\()"
)


@dataclass(frozen=True)
class Footnote(Group):
    """A note, standing where its mark will be."""


class _Definition(NamedTuple):
    slide: int
    path: tuple[int, ...]  # of the groups around it
    note: Footnote


def _footnote(nodes: Sequence[Node], private: frozenset[str] = frozenset()) -> Footnote:
    whole = inside_out(nodes, lambda run: tuple(node for node in run if not isinstance(node, Step)))
    return Footnote(("footnote",), whole, private)


def _with_inline_notes(nodes: Nodes) -> Nodes:
    flat = Flat(nodes)
    return flat.nodes(_INLINE.sub(lambda note: flat.hold(_footnote(flat.nodes(note[1]))), flat.text))


def _end_of_definition(lines: list[str], start: int, margin: str, flat: Flat) -> int:
    """It runs to the end of its paragraph, and on through those that are indented under it."""
    end = start + 1
    for index in range(end, len(lines)):
        line = lines[index].expandtabs(4)
        if not line.strip():
            continue
        is_indented = line.startswith(margin + "  ")
        if _DEFINITION.match(line) or not (is_indented or (index == end and not flat.starts_block(line))):
            break
        end = index + 1
    return end


class _Notes:
    def __init__(self, body: Source, log: Log) -> None:
        self.body, self.log = body, log
        self.definitions: dict[str, list[_Definition]] = {}

    def take(self, nodes: Nodes, slide: int, path: tuple[int, ...], private: frozenset[str]) -> Nodes:
        """The nodes without their definitions."""
        flat = Flat(nodes)
        lines, kept, index = flat.text.split("\n"), [], 0
        while index < len(lines):
            # After a step, a line starts with the step's mark.
            steps = "".join(re.findall(f"^{STEP}+", lines[index]))
            if not (found := _DEFINITION.match(lines[index], len(steps))):
                kept.append(lines[index])
                index += 1
                continue
            end = _end_of_definition(lines, index, found[1], flat)
            rest = textwrap.dedent("\n".join(lines[index + 1 : end]))
            rest = re.sub(r"(?m)^(?: {4}|\t)", "", rest) if rest[:1].strip() else rest
            note = _footnote(flat.nodes(f"{found[3]}\n{rest}".strip()), private)
            self.definitions.setdefault(found[2], []).append(_Definition(slide, path, note))
            kept.append(steps)
            index = end
        return tuple(
            replace(node, children=self.take(node.children, slide, (*path, position), private | node.private))
            if isinstance(node, Group)
            else node
            for position, node in _by_group(flat.nodes("\n".join(kept)))
        )

    def _nearest(self, label: str, slide: int, path: tuple[int, ...], private: frozenset[str]) -> Footnote:
        """A loop or a vary may define one label in each round."""

        def distance(found: _Definition) -> tuple[int, ...]:
            is_around = found.slide == slide and path[: len(found.path)] == found.path
            return (
                bool(found.note.private - private),
                -len(found.path) if is_around else 0,
                found.slide < slide,
                abs(found.slide - slide),
            )

        return min(self.definitions[label], key=distance).note

    def put(
        self, nodes: Nodes, slide: Slide, index: int, path: tuple[int, ...], private: frozenset[str]
    ) -> Nodes:
        """The nodes with a note in place of each mark."""

        def warn(mark: str, message: str) -> None:
            if EXCLUDED not in private:
                self.log.warning(place_of(mark, slide, self.body), message)

        def note_for(mark: re.Match[str]) -> str:
            if mark[1] not in self.definitions:
                if mark[1].isdecimal() or self.definitions:  # [^a-z] may be a pattern
                    warn(mark[0], f"this footnote has no text; add a line that starts with {mark[0]}:")
                return mark[0]
            note = self._nearest(mark[1], index, path, private)
            if note.private and not private:
                warn(mark[0], f"{mark[0]} is defined in a private part, so it is as private as that part")
            return flat.hold(note)

        flat = Flat(
            [
                replace(
                    node,
                    children=self.put(node.children, slide, index, (*path, position), private | node.private),
                )
                if isinstance(node, Group)
                else node
                for position, node in _by_group(nodes)
            ]
        )
        return flat.nodes(re.sub(rf"(?<!\\){_LABEL}", note_for, flat.text))


def _by_group(nodes: Nodes) -> Iterator[tuple[int, Node]]:
    """Each node, with a count of the groups so far."""
    count = 0
    for node in nodes:
        count += isinstance(node, Group)
        yield count, node


def at_marks(slides: Sequence[Slide], body: Source, log: Log) -> list[Slide]:
    notes, taken = _Notes(body, log), []
    for index, slide in enumerate(slides):
        content = notes.take(inside_out(slide.content, _with_inline_notes), index, (), slide.privacy)
        spoken = notes.take(inside_out(slide.notes, _with_inline_notes), index, (0,), slide.privacy | {NOTE})
        was_only_definitions = is_blank(content + spoken) and not is_blank(slide.content)
        if not was_only_definitions:
            taken.append((index, replace(slide, content=content, notes=spoken)))
    return [
        replace(
            slide,
            content=notes.put(slide.content, slide, index, (), slide.privacy),
            notes=notes.put(slide.notes, slide, index, (0,), slide.privacy | {NOTE}),
        )
        for index, slide in taken
    ]


def _with_foot(nodes: Nodes, place: Place, first: int, classes: tuple[str, ...]) -> Nodes:
    notes: list[Footnote] = []
    rounds_start = first + len({node for node in _outside_varys(nodes) if isinstance(node, Footnote)})

    def number(note: Footnote) -> Html:
        return Html(
            f'<sup {MARK}="{first + notes.index(note)}">{first + notes.index(note)}</sup>', "sup", place
        )

    def marked(run: Nodes) -> Iterator[Node]:
        for before, node in zip((None, *run), run, strict=False):
            if isinstance(node, Footnote):
                if node not in notes:
                    notes.append(node)
                if isinstance(before, Footnote):  # or 1 and 2 would read as 12
                    yield Html("<sup>,</sup>", "sup", place)
                yield number(node)
            elif isinstance(node, Round):  # its notes take turns, as it does
                yield replace(node, children=_with_foot(node.children, place, rounds_start, ("footnote",)))
            else:
                yield (
                    replace(node, children=tuple(marked(node.children))) if isinstance(node, Group) else node
                )

    content = tuple(marked(nodes))
    # A note may hold another, which joins the list while it is read.
    lines = [Group(("foot-line",), (number(note), " ", *marked(note.children), "\n")) for note in notes]
    return (*content, "\n\n", Group(classes, (*lines, "\n")), "\n") if notes else content


def _outside_varys(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Group) and not isinstance(node, Vary):
            yield from _outside_varys(node.children)


def at_foot(slides: Sequence[Slide], *, run_on: bool) -> Iterator[Slide]:
    """The notes are numbered from 1 on each slide, unless they `run_on` as on a sheet."""
    first = 1
    for slide in slides:
        yield replace(
            slide,
            content=_with_foot(slide.content, slide.place, first, ("footnote", FOOT)),
            notes=_with_foot(slide.notes, slide.place, 1, ("small",)),
        )
        if run_on:
            first += len({node for node in walk(slide.content) if isinstance(node, Footnote)})
