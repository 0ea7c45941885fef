"""Which slides an audience sees, and what each inherits from layouts and templates."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from slidegen.lecture.nodes import ContentSlot, Group, Node, Step
from slidegen.lecture.privacy import EXCLUDED, HIDDEN, NOTE, SOLUTION
from slidegen.lecture.slides import Slide
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Problem, unknown

_NOT_INHERITED = ("name", "layout", "template", "count", "exclude")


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


def _inherit(slide: Slide, parent: Slide) -> Slide:
    waiting = [slide.content]

    def fill(node: Node) -> Sequence[Node] | None:
        if isinstance(node, ContentSlot):
            return waiting.pop() if waiting else ()
        # The audience has already clicked through a slide that is used again.
        return () if isinstance(node, Step) and not parent.flag("layout") else None

    content = _rewritten(parent.content, fill)
    if waiting:
        content += ("\n", *slide.content)
    if _depth(content) > limits.NESTING:
        raise Problem(f"classes are nested more than {limits.NESTING} deep", slide.place)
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

    def move(node: Node) -> Sequence[Node] | None:
        if not (isinstance(node, Group) and NOTE in node.private):
            return None
        notes.extend(
            ["\n\n", *_rewritten(node.children, lambda inner: () if isinstance(inner, Step) else None)]
        )
        return ()

    content = _rewritten(slide.content, move)
    return replace(slide, content=content, notes=(*notes, *slide.notes))


def for_audience(slides: Sequence[Slide], hidden: frozenset[str]) -> tuple[list[Slide], Counter[str]]:
    """The slides of one edition, and a count of what it leaves out."""
    left_out: Counter[str] = Counter()

    def without_hidden(node: Node) -> Sequence[Node] | None:
        if isinstance(node, Group) and (kinds := node.private & hidden):
            left_out[max(kinds)] += EXCLUDED not in kinds
            return ()
        return (
            _rewritten(node.children, without_hidden)
            if isinstance(node, Group) and not node.classes
            else None
        )

    kept = []
    for slide in map(_with_notes_apart, slides):
        if kinds := hidden & (slide.private | ({EXCLUDED} if slide.flag("exclude") else set())):
            left_out[min(kinds)] += 1
            continue
        content = _rewritten(slide.content, without_hidden)
        notes = () if NOTE in hidden else _rewritten(slide.notes, without_hidden)
        left_out[NOTE] += NOTE in hidden and not is_blank(slide.notes)
        if is_blank(slide.content) or not is_blank(content):  # a slide that was all answer goes whole
            kept.append(replace(slide, content=content, notes=notes))
    return kept, left_out
