"""Which slides an audience sees, and what each inherits from layouts and templates."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from slidegen.lecture.nodes import ContentSlot, Group, Html, Node, Step, Vary
from slidegen.lecture.privacy import EXCLUDED, HIDDEN, NOTE, SOLUTION
from slidegen.lecture.slides import Slide
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Problem, unknown

_NOT_INHERITED = ("name", "layout", "template", "count", "exclude")
# The value of data-steps on the marks around a slide's own content, whose steps do not hide its layout.
HOLD, RESUME = "hold", "resume"


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Group):
            yield from walk(node.children)


def _rewritten(nodes: Sequence[Node], change: Callable[[Node], Sequence[Node] | None]) -> tuple[Node, ...]:
    """`change` gives what replaces a node, or None to keep it and look inside."""
    result: list[Node] = []
    for node in nodes:
        if (replacement := change(node)) is not None:
            result += replacement
        else:
            result.append(
                replace(node, children=_rewritten(node.children, change)) if isinstance(node, Group) else node
            )
    return tuple(result)


def _depth(nodes: Sequence[Node]) -> int:
    return max((1 + _depth(node.children) for node in nodes if isinstance(node, Group)), default=0)


def is_blank(nodes: Sequence[Node]) -> bool:
    return all(isinstance(node, Step) or (isinstance(node, str) and not node.strip()) for node in nodes)


def _mark(kind: str, slide: Slide) -> Html:
    return Html(f'<meta data-steps="{kind}">', "meta", slide.place)


def _with_steps_in_slots(slide: Slide) -> Slide:
    """To remark, what follows `--` inherits from what came before, and so goes to its {{content}}."""
    parts: list[list[Node]] = [[]]
    for node in slide.content:
        if isinstance(node, Step):
            parts.append([])
        parts[-1].append(node)
    content, is_held = tuple(parts[0]), False
    for part in parts[1:]:
        # What stands after the slot was there before this step. The marks do not nest, so one pair serves.
        held = ("\n", _mark(HOLD, slide), "\n", *part, "\n", _mark(RESUME, slide))
        filled = _in_slot(content, part if is_held else held)
        content, is_held = filled or (*content, *part), filled is not None
        _refuse_deep(content, slide)
    return replace(slide, content=content)


def _in_slot(nodes: Sequence[Node], filling: Sequence[Node]) -> tuple[Node, ...] | None:
    waiting = [filling]
    filled = _rewritten(
        nodes, lambda node: waiting.pop() if waiting and isinstance(node, ContentSlot) else None
    )
    return None if waiting else filled


def _refuse_deep(content: Sequence[Node], slide: Slide) -> None:
    if _depth(content) > limits.NESTING:
        raise Problem(f"classes are nested more than {limits.NESTING} deep", slide.place)


def _with_own_steps(slide: Slide, parent: Slide) -> tuple[Node, ...]:
    nodes = list(walk(parent.content))
    before = list(takewhile(lambda node: not isinstance(node, ContentSlot), nodes))
    after = nodes[len(before) + 1 :]
    # A mark ends a paragraph, so a slot in the middle of a sentence gets none.
    if is_blank(after) or (isinstance(after[0], str) and after[0].partition("\n")[0].strip()):
        return slide.content
    has_steps = parent.flag("layout") and any(isinstance(node, Step) for node in before)
    start: tuple[Node, ...] = (_mark(HOLD, slide), "\n") if has_steps else ()
    return (*start, *slide.content, _mark(RESUME, slide))


def _inherit(slide: Slide, parent: Slide) -> Slide:
    waiting = [_with_own_steps(slide, parent)]

    def fill(node: Node) -> Sequence[Node] | None:
        if isinstance(node, ContentSlot):
            return waiting.pop() if waiting else ()
        # The audience has already clicked through a slide that is used again.
        return () if isinstance(node, Step) and not parent.flag("layout") else None

    content = _rewritten(parent.content, fill)
    if waiting:
        content += ("\n", *slide.content)
    _refuse_deep(content, slide)
    defaults = {key: value for key, value in parent.properties.items() if key not in _NOT_INHERITED}
    classes = tuple(dict.fromkeys(parent.classes + slide.classes))
    properties, private = defaults | slide.properties, parent.private | slide.private
    return replace(slide, classes=classes, properties=properties, content=content, private=private)


def apply_layouts(slides: Sequence[Slide], log: Log) -> list[Slide]:
    shown = []
    named: dict[str, Slide] = {}
    layout = None
    size = 0
    for slide in slides:
        if not slide.flag("layout") and any(isinstance(node, ContentSlot) for node in walk(slide.content)):
            slide = _with_steps_in_slots(slide)
        if slide.flag("layout") is False:
            layout = None
        if template := slide.properties.get("template"):
            if template.value in named:
                slide = _inherit(slide, named[template.value])
            else:
                log.error(template.place, unknown("earlier slide", template.value, named))
        elif layout and not slide.flag("layout"):
            slide = _inherit(slide, layout)
        own = sum(len(node) if isinstance(node, str) else 20 for node in walk(slide.content + slide.notes))
        if own > limits.SLIDE_CHARS:
            raise Problem(f"this slide has more than {limits.SLIDE_CHARS} characters; split it", slide.place)
        size += own
        if size > limits.TEMPLATE_CHARS:
            raise Problem(f"with layouts, the slides pass {limits.TEMPLATE_CHARS} characters", slide.place)
        if slide.name:
            named[slide.name] = slide
        if not slide.flag("layout"):
            shown.append(slide)
        elif not slide.flag("exclude"):
            layout = slide
    return shown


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
            ["\n\n", *_rewritten(node.children, lambda inner: () if isinstance(inner, Step) else None)]
        )
        return ()

    content = _rewritten(slide.content, move)
    return replace(slide, content=content, notes=(*notes, *slide.notes))


def _without(slide: Slide, hidden: frozenset[str], left_out: Counter[str]) -> Slide | None:
    def without_hidden(node: Node) -> Sequence[Node] | None:
        if isinstance(node, Group) and (kinds := node.private & hidden):
            left_out[max(kinds)] += EXCLUDED not in kinds
            return ()
        if isinstance(node, Vary):  # with nothing left to vary, the slider would only give the values away
            rounds = _rewritten(node.children, without_hidden)
            is_empty = all(is_blank(inner.children) for inner in rounds if isinstance(inner, Group))
            return () if is_empty else (replace(node, children=rounds),)
        return (
            _rewritten(node.children, without_hidden)
            if isinstance(node, Group) and not (node.classes or node.attributes)
            else None
        )

    if kinds := hidden & slide.privacy:
        left_out[min(kinds)] += 1
        return None
    content = _rewritten(slide.content, without_hidden)
    notes = () if NOTE in hidden else _rewritten(slide.notes, without_hidden)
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
