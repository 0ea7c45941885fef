"""Which slides an audience sees, and what each inherits from layouts and templates."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from slidegen import limits
from slidegen.diagnostics import Log, Problem, unknown
from slidegen.lecture.nodes import ContentSlot, Group, Node, Step
from slidegen.lecture.slides import EXCLUDED, SOLUTION, Slide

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
                Group(node.classes, _rewritten(node.children, change)) if isinstance(node, Group) else node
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
    return replace(slide, classes=classes, properties=defaults | slide.properties, content=content)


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


def for_audience(
    slides: Sequence[Slide], *, notes: bool, solutions: bool
) -> tuple[list[Slide], Counter[str]]:
    """The slides of one edition, and a count of what it leaves out."""
    left_out: Counter[str] = Counter()

    def without_hidden(node: Node) -> Sequence[Node] | None:
        if isinstance(node, Group) and EXCLUDED in node.classes:
            return ()
        if isinstance(node, Group) and SOLUTION in node.classes and not solutions:
            left_out["solution"] += 1
            return ()
        return None

    kept = []
    for slide in slides:
        if slide.flag("exclude"):
            left_out["excluded slide"] += 1
        elif SOLUTION in slide.classes and not solutions:
            left_out["solution"] += 1
        else:
            content = _rewritten(slide.content, without_hidden)
            if not notes and not is_blank(slide.notes):
                left_out["note"] += 1
            if is_blank(slide.content) or not is_blank(content):  # a slide that was all answer goes whole
                kept.append(replace(slide, content=content, notes=slide.notes if notes else ()))
    return kept, left_out
