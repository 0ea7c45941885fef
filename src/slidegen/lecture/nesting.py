"""What is open at a point of a slide: classes, divs, private parts and the rounds of a vary."""

from collections import Counter
from dataclasses import dataclass, field, replace

from slidegen.lecture.attributes import NONE, Attributes
from slidegen.lecture.nodes import (
    Group,
    Node,
    Round,
    Vary,
)
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem

END_OF_VARY, END_OF_ROUND, END_OF_HEADING = "{% endvary %}", "end of a round", "end of a heading"


@dataclass
class Frame:
    """A class or a private part that is still open, or the slide itself."""

    place: Place
    opener: str = ""  # as typed
    closer: str = ""  # none for the slide, and for what a step's property opened
    classes: tuple[str, ...] = ()
    private: frozenset[str] = frozenset()
    children: list[Node] = field(default_factory=list)
    unclosed: Counter[str] = field(default_factory=Counter)  # brackets and tags that open no frame
    older: int = 0  # how many of those brackets were open when a private part ended
    caption: str = ""  # of a round
    attributes: Attributes = NONE
    brackets: list[int] = field(default_factory=list)  # where among the children each open [ is

    def as_group(self) -> Group:
        children = tuple(self.children)
        if self.closer == END_OF_VARY:
            return Vary(("vary",), children, place=self.place)
        if self.closer == END_OF_ROUND:
            return Round(("round",), children, caption=self.caption)
        return Group(self.classes, children, self.private, self.attributes)


class Nesting:
    def __init__(self, place: Place, log: Log) -> None:
        self.log = log
        self.content = [Frame(place)]
        self.notes = [Frame(place)]
        self.stack = self.content
        self.ended: set[str] = set()  # the closers that have ended a private part

    def push(self, frame: Frame) -> None:
        if len(self.stack) > limits.NESTING:
            raise Problem(f"classes are nested more than {limits.NESTING} deep", frame.place)
        self.stack.append(frame)

    def pop(self) -> None:
        frame = self.stack.pop()
        self.stack[-1].children.append(frame.as_group())

    def close(self, frame: Frame) -> None:
        """What a step's property hides runs on past the end of the column that the step is in."""
        running = []
        while self.stack[-1] is not frame:
            running.append(replace(self.stack[-1], children=[], brackets=[]))
            self.pop()
        self.pop()
        self.stack += reversed(running)
        if frame.private and self.stack is self.content:
            self.ended.add(frame.closer)
            for outer in self.stack:
                outer.older = outer.unclosed["]"] if frame.closer == "]" else outer.older

    def close_all(self, within: Frame | None = None) -> None:
        """All that is open on the slide, or `within` a round."""
        while self.stack[-1] is not (within or self.stack[0]):
            frame, where = self.stack[-1], "in its round of the vary" if within else "on its slide"
            if frame.closer == END_OF_VARY:
                self.log.error(
                    frame.place, "a vary stays on one slide, so it cannot hold ---; use for instead"
                )
            elif frame.opener and (frame.private or self.stack is self.content):
                hint = "; for a lone bracket inside it, write \\[ or use math" if frame.unclosed["]"] else ""
                self.log.error(frame.place, f"{frame.opener} has no closing {frame.closer} {where}{hint}")
            self.pop()

    @property
    def round(self) -> Frame | None:
        return next((frame for frame in reversed(self.stack) if frame.closer == END_OF_ROUND), None)

    @property
    def innermost(self) -> Frame:
        return next((frame for frame in reversed(self.stack) if frame.closer), self.stack[0])

    @property
    def is_outermost(self) -> bool:
        """Whether no div, class or private tag is open."""
        return not any(frame.closer for frame in (*self.content, *self.notes))

    @property
    def is_empty(self) -> bool:
        """Whether nothing stands on the slide yet."""
        return len(self.stack) == 1 and not any(
            not isinstance(node, str) or node.strip()
            for node in (*self.content[0].children, *self.notes[0].children)
        )

    def holder(self, closer: str) -> Frame:
        return next((frame for frame in reversed(self.stack) if frame.closer == closer), self.stack[0])
