"""A lecture's slides as the sections of a sheet, before the edition is chosen."""

from collections.abc import Sequence
from dataclasses import replace

from slidegen.deck.deck import Edition
from slidegen.deck.sheet.exercises import Numbering, is_exercise, with_exercises
from slidegen.lecture.header import Header
from slidegen.lecture.nodes import Group
from slidegen.lecture.privacy import NOTE, SOLUTION
from slidegen.lecture.slides import Slide
from slidegen.lecture.tree import Nodes, inside_out, is_blank, walk
from slidegen.support.diagnostics import Log


def _with_notes_boxed(nodes: Nodes) -> Nodes:
    return tuple(
        replace(node, classes=("notes",), children=(*node.children, "\n"))
        if isinstance(node, Group) and NOTE in node.private
        else node
        for node in nodes
    )


def _section(slide: Slide, log: Log) -> Slide:
    """Its notes are part of the text, and it has no background."""
    if any(map(is_exercise, walk(slide.notes))):
        message = (
            "an exercise on this page follows ???, so it is a note; end the notes with --, or use .notes[...]"
        )
        log.warning(slide.place, message)
    slide = with_exercises(slide)
    notes = () if is_blank(slide.notes) else ("\n\n", Group((), slide.notes, frozenset([NOTE])))
    return replace(
        slide,
        content=inside_out((*slide.content, *notes), _with_notes_boxed),
        notes=(),
        classes=tuple(name for name in slide.classes if name != "inverse"),
        properties={key: given for key, given in slide.properties.items() if "background" not in key},
    )


def flowing(slides: Sequence[Slide], log: Log) -> list[Slide]:
    numbering = Numbering()
    return [numbering.applied(_section(slide, log)) for slide in slides]


def shows_answers(slides: Sequence[Slide], header: Header, edition: Edition) -> bool:
    """If so, nobody needs room to write."""
    parts = (part for slide in slides for part in (slide, *walk(slide.content)))
    has_solutions = any(SOLUTION in part.private for part in parts if isinstance(part, Slide | Group))
    return edition.private or (header.solutions and has_solutions)
