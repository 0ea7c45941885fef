"""Which slides an audience sees, and which parts of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from slidegen.lecture.nodes import Group, Node, Step, Vary
from slidegen.lecture.privacy import EXCLUDED, HIDDEN, NOTE, SOLUTION
from slidegen.lecture.slides import Slide
from slidegen.lecture.tree import is_blank, rewritten


def withheld(*, private: bool, solutions: bool) -> frozenset[str]:
    """The kinds of part that an edition leaves out."""
    if private:
        return frozenset([EXCLUDED])
    return frozenset([EXCLUDED, NOTE, HIDDEN] if solutions else [EXCLUDED, NOTE, HIDDEN, SOLUTION])


def _with_notes_apart(slide: Slide) -> Slide:
    notes: list[Node] = []
    moved: list[Group] = []  # the rounds of a vary may repeat one

    def move(node: Node) -> Sequence[Node] | None:
        if not (isinstance(node, Group) and NOTE in node.private):
            return None
        if node in moved:
            return ()
        moved.append(node)
        notes.extend(
            ["\n\n", *rewritten(node.children, lambda inner: () if isinstance(inner, Step) else None)]
        )
        return ()

    content = rewritten(slide.content, move)
    return replace(slide, content=content, notes=(*notes, *slide.notes))


def _without(slide: Slide, hidden: frozenset[str], left_out: Counter[str]) -> Slide | None:
    def without_hidden(node: Node) -> Sequence[Node] | None:
        if isinstance(node, Group) and (kinds := node.private & hidden):
            left_out[max(kinds)] += EXCLUDED not in kinds
            return ()
        if isinstance(node, Vary):  # with nothing left to vary, the slider would only give the values away
            rounds = rewritten(node.children, without_hidden)
            is_empty = all(is_blank(inner.children) for inner in rounds if isinstance(inner, Group))
            return () if is_empty else (replace(node, children=rounds),)
        return (
            rewritten(node.children, without_hidden)
            if isinstance(node, Group) and not (node.classes or node.attributes)
            else None
        )

    if kinds := hidden & slide.privacy:
        left_out[min(kinds)] += 1
        return None
    content = rewritten(slide.content, without_hidden)
    notes = () if NOTE in hidden else rewritten(slide.notes, without_hidden)
    left_out[NOTE] += NOTE in hidden and not is_blank(slide.notes)
    was_all_answer = is_blank(content) and not is_blank(slide.content)
    return None if was_all_answer else replace(slide, content=content, notes=notes)


def letters(count: int) -> str:
    """a for 1, z for 26, aa for 27."""
    return letters((count - 1) // 26) + chr(ord("a") + (count - 1) % 26) if count else ""


def for_audience(
    slides: Sequence[Slide], *, private: bool, solutions: bool, notes_in_place: bool = False
) -> tuple[list[Slide], Counter[str]]:
    """The slides of one edition, and a count of what it leaves out.

    Both editions print the same numbers, so the slides that only the instructor has are 12a, 12b and so on.
    """
    hidden, from_students = (withheld(private=who, solutions=solutions) for who in (private, False))
    left_out: Counter[str] = Counter()
    kept = []
    number = extra = 0
    for slide in slides if notes_in_place else map(_with_notes_apart, slides):
        if not (shown := _without(slide, hidden, left_out)):
            continue
        if private and not _without(slide, from_students, Counter()):
            extra += 1
            kept.append(replace(shown, number=f"{number}{letters(extra)}"))
            continue
        if slide.flag("count") is not False:
            number, extra = number + 1, 0
        kept.append(replace(shown, number=str(max(number, 1))))
    return kept, left_out
