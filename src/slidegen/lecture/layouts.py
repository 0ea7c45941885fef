"""What each slide inherits from layouts and templates."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from slidegen.lecture.nodes import ContentSlot, Group, Html, Node, Step
from slidegen.lecture.slides import Slide
from slidegen.lecture.tree import is_blank, rewritten, walk
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Problem, unknown

_NOT_INHERITED = ("name", "layout", "template", "count", "exclude")
# The value of data-steps on the marks around a slide's own content, whose steps do not hide its layout.
HOLD, RESUME = "hold", "resume"


def _depth(nodes: Sequence[Node]) -> int:
    return max((1 + _depth(node.children) for node in nodes if isinstance(node, Group)), default=0)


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
    filled = rewritten(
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

    content = rewritten(parent.content, fill)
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
