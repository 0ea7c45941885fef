"""From tokens to slides: properties, nested classes, private parts, steps and notes."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from slidegen.lecture.attributes import NONE, read_attributes
from slidegen.lecture.conditions import CONDITIONAL, conditional_kind
from slidegen.lecture.looks import as_properties
from slidegen.lecture.nesting import END_OF_HEADING, END_OF_ROUND, END_OF_VARY, Frame, Nesting
from slidegen.lecture.nodes import (
    ContentSlot,
    Fence,
    Group,
    Heading,
    Html,
    Mark,
    Node,
    Open,
    Property,
    Reference,
    SpanEnd,
    Step,
    Token,
)
from slidegen.lecture.privacy import EXCLUDED, HIDDEN, NOTE, SOLUTION, Classes, class_names
from slidegen.lecture.settings import FLAGS
from slidegen.support import limits, sentinels
from slidegen.support.diagnostics import Log, Place, Problem

_NEVER_CLOSED = ("img", "hr", "br", "input", "source", "embed", "col", "link", "meta", "track", "wbr")
_ATTRIBUTE = re.compile(r"""(?i)(?<![\w-])(class|id|title)\s*=\s*(["“][^"”]*|['‘][^'’]*|[^\s>}]*)""")
_OPEN_INTERVAL = re.compile(r"\([^()]*[,;][^()]*$")
_INTERVAL_END = re.compile(r"[^()\]]*[,;][^()\]]*\)")
_TWO_ENDS = re.compile(" ?[,;] ?".join([rf"[-+−\w.∞{sentinels.ALL}]+"] * 2))
_ESCAPE = "write each lone bracket on this slide as \\[ or \\], or use math"


@dataclass(frozen=True)
class Slide:
    place: Place
    classes: tuple[str, ...] = ()
    properties: dict[str, Property] = field(default_factory=dict)
    content: tuple[Node, ...] = ()
    notes: tuple[Node, ...] = ()
    private: frozenset[str] = frozenset()  # the kinds of private part that the whole of it is
    number: str = "1"  # as it prints
    page: int = 0  # of a sheet. A rule starts the next, and a heading does not.

    def flag(self, key: str) -> bool | None:
        return FLAGS.get(self.properties[key].value.lower()) if key in self.properties else None

    @property
    def name(self) -> str:
        return self.properties["name"].value if "name" in self.properties else ""

    @property
    def privacy(self) -> frozenset[str]:
        return self.private | ({EXCLUDED} if self.flag("exclude") else set())


class _SlideReader(Nesting):
    def __init__(self, place: Place, plain: Callable[[str], str], known: Classes, log: Log) -> None:
        super().__init__(place, log)
        self.place, self.plain, self.known = place, plain, known
        self.classes: list[str] = []
        self.private: frozenset[str] = frozenset()
        self.section: frozenset[str] = frozenset()  # the kinds of private part that the slide lies in
        self.properties: dict[str, Property] = {}
        self.stepped = False
        self.unwrapped: list[int] = []  # for each open div that is only a condition, how deep it is

    def kinds(self, names: Iterable[str], place: Place) -> frozenset[str]:
        for name in names:
            if doubt := self.known.doubt(name):
                self.log.error(place, doubt)
        return self.known.kinds(names)

    def with_looks(self, names: Iterable[str]) -> tuple[str, ...]:
        """An answer by any name is boxed as a solution."""
        looks = ((name, SOLUTION) if self.known.kind(name) == SOLUTION else (name,) for name in names)
        return tuple(dict.fromkeys(name for group in looks for name in group))

    def read_vary(self, mark: Mark) -> None:
        """Nothing stays open from one round to the next, so no round can end another's private part."""
        if mark.kind == "vary":
            if self.round:
                self.log.error(
                    mark.place, "a vary cannot hold another; vary pairs, as in a, b in [(1, 2), (3, 4)]"
                )
            elif self.stack is self.notes or any(NOTE in frame.private for frame in self.stack):
                self.log.error(mark.place, "notes cannot hold a vary; use for instead")
            return self.push(Frame(mark.place, closer=END_OF_VARY))
        if self.stack[-1].closer != END_OF_VARY:
            if not self.round:
                return None  # it began on another slide, which has said so
            self.close_all(self.round)
            self.pop()
        if mark.kind == "endvary":
            return self.pop()
        return self.push(Frame(mark.place, closer=END_OF_ROUND, caption=self.plain(mark.caption)))

    def read_property(self, given: Property) -> None:
        found = given._replace(value=self.plain(given.value))
        names = class_names(found.value) if found.key == "class" else []
        private = self.kinds(names, found.place)
        if found.key == "exclude" and found.value.lower() not in FLAGS:
            self.log.error(found.place, f"exclude must be true or false, not '{found.value}'")
        is_excluded = found.key == "exclude" and FLAGS.get(found.value.lower())
        if any(name in self.known.excluded for name in names) or (is_excluded and self.stepped):
            private = frozenset([EXCLUDED])
        if not (found.leading or private or is_excluded) and (
            len(self.stack) > 1
            or self.stack is self.notes
            or any(isinstance(node, Group) for node in self.stack[0].children)
        ):
            return  # remark does not look this far
        if not self.stepped:
            self.private |= private
        elif private and self.round:
            self.log.error(
                found.place, "this would hide the rest of the slide; in a vary, use .solution[...]"
            )
        elif private and not found.leading:
            self.log.error(found.place, "to hide a step, put this on the first line after its --")
        elif private:
            self.push(Frame(found.place, classes=(SOLUTION,) if SOLUTION in private else (), private=private))
            names = [name for name in names if not self.known.kind(name) and EXCLUDED not in private]
        self.classes += self.with_looks(names)
        if found.key != "class" and not self.stepped:
            self.properties[found.key] = found
        elif found.key == "name":
            self.properties.setdefault(found.key, found)

    def read_bracket(self, bracket: str, place: Place) -> None:
        """The ] of an interval such as (0, 1] ends a solution early, and the rest would be published."""
        frame, children = self.innermost, self.stack[-1].children
        before, last = [None, None, *children[-2:]][-2:]
        if bracket == "]" and frame.closer == "]" and not frame.unclosed["]"]:
            text = "".join(child for child in frame.children if isinstance(child, str))
            if frame.private and _OPEN_INTERVAL.search(text[-200:]):
                self.log.error(
                    place, f"this ] closes nothing but an interval, and would end the solution; {_ESCAPE}"
                )
            self.close(frame)
            return
        is_reversed_interval = isinstance(before, Group) and before.private and _TWO_ENDS.fullmatch(str(last))
        since = "".join(child for child in children[-50:] if isinstance(child, str)).rpartition("[")[2]
        is_stray = bracket == "]" and (frame.unclosed["]"] <= frame.older or _INTERVAL_END.match(since))
        if (is_stray or is_reversed_interval) and "]" in self.ended and self.stack is self.content:
            self.log.error(place, f"a ] here closes nothing that follows the solution; {_ESCAPE}")
        frame.unclosed["]"] = max(frame.unclosed["]"] + (1 if bracket == "[" else -1), 0)
        opened = self.stack[-1].brackets
        opened[:] = [*opened, len(children)] if bracket == "[" else opened[:-1]
        children.append(bracket)

    def attributed(self, text: str, place: Place, closer: str = "") -> Frame:
        """A div, a span or a heading, as its attributes make it."""
        given = read_attributes(self.plain(text))
        names = [name for name in given.classes if name not in CONDITIONAL]
        words = class_names(f"{given.id} {given.get('title')} {given.get('heading')}")
        private = self.kinds(names, place) | (
            self.known.kinds(words) & {SOLUTION} if closer == ":::" else set()
        )
        private |= {NOTE} if "note" in names and closer == ":::" else set()
        private |= self.known.kinds([given.id]) if closer == ":::" else set()
        private |= {SOLUTION} if given.id.startswith("sol-") and closer == ":::" else set()  # as in Quarto
        private |= {EXCLUDED} if given.get("visibility").lower() == "hidden" else set()
        if len(names) < len(given.classes) or any(
            key.startswith(("when-", "unless-")) for key, _ in given.values
        ):
            kind = HIDDEN
            with self.log.catching(place):
                kind = conditional_kind(given)
            private |= {kind} - {""}
            given = given if names else NONE
        looks = self.with_looks([*names, *([SOLUTION] if SOLUTION in private else [])])
        looks = tuple(name for name in looks if self.known.kind(name) in ("", SOLUTION))
        return Frame(place, text, closer, looks, private, attributes=given if looks or not private else NONE)

    def read_span(self, end: SpanEnd) -> None:
        span, frame = self.attributed(end.attributes, end.place), self.stack[-1]
        if span.private and len(frame.brackets) != 1:
            self.log.error(end.place, f"it is not clear where this private text begins; {_ESCAPE}")
        elif not frame.brackets:
            self.read_bracket("]", end.place)
            frame.children.append(end.attributes)
        else:
            start = frame.brackets.pop()
            self.innermost.unclosed["]"] -= 1
            span.children = frame.children[start + 1 :]
            frame.children[start:] = [span.as_group()]

    def read_heading(self, heading: Heading) -> None:
        """The attributes of a slide's first heading are the slide's."""
        frame = self.attributed(heading.attributes, heading.place, END_OF_HEADING)
        if self.is_empty:
            self.private |= frame.private
            self.classes += [
                *frame.classes,
                *(["section-slide"] if heading.starts_slide and heading.level == 1 else []),
            ]
            for key, value in as_properties(read_attributes(self.plain(heading.attributes))):
                self.read_property(Property(key, value, heading.place))
        elif frame.private:
            self.log.error(
                heading.place, "this would hide only the heading; put what follows in ::: solution"
            )
        elif frame.attributes:
            self.push(frame)

    def read_opener(self, frame: Frame, node: Html) -> None:
        """Only a private tag opens a frame."""
        if frame.private:
            self.push(frame)
        else:
            self.holder(frame.closer).unclosed[frame.closer] += 1
        if NOTE not in frame.private:
            self.stack[-1].children.append(node)

    def read_closer(self, closer: str, node: Html | None, place: Place) -> None:
        frame = self.holder(closer)
        ends = frame.closer and frame is self.innermost and not frame.unclosed[closer]
        if node and not (ends and NOTE in frame.private):
            self.stack[-1].children.append(node)
        if ends:
            self.close(frame)
        elif frame.unclosed[closer]:
            frame.unclosed[closer] -= 1
        elif closer in self.ended and not any(outer.private for outer in self.stack):
            self.log.error(
                place, f"this {closer} closes nothing; an earlier one may have ended a private part too soon"
            )
        elif not node:
            self.log.warning(place, "this ::: closes nothing, and is left out")

    def read_tag(self, tag: Html) -> None:
        closer, opening = f"</{tag.name}>", tag.text[: tag.text.find(">") + 1]
        if tag.closes:
            return self.read_closer(closer, tag, tag.place)
        keys = ("class", "id") if tag.name == "div" else ("class",)
        values = [
            value
            for key, value in _ATTRIBUTE.findall(tag.text if tag.text.count("<") == 1 else opening)
            if key.lower() in keys
        ]
        names = class_names(self.plain(" ".join(values)))
        private = self.kinds(names, tag.place) | (
            {NOTE} if tag.name == "aside" and "note" in names else set()
        )
        if tag.name in _NEVER_CLOSED or re.search(rf"(?i)</{tag.name}\s*>$", tag.text):
            return self.stack[-1].children.append(Group((), (tag,), private) if private else tag)
        return self.read_opener(Frame(tag.place, opening, closer, private=private), tag)

    def read_fence(self, fence: Fence) -> None:
        margin = fence.text.partition(":")[0]
        if not fence.attributes and self.unwrapped[-1:] == [len(self.stack)]:
            self.unwrapped.pop()
        elif not fence.attributes:
            self.read_closer(":::", None, fence.place)
        elif (frame := self.attributed(fence.attributes, fence.place, ":::")).private or frame.attributes:
            self.stack[-1].children.append(margin)
            self.push(replace(frame, opener=fence.text.strip()))
        else:  # it may hold whole slides
            self.unwrapped.append(len(self.stack))

    def read(self, token: Token) -> None:
        match token:
            case Property():
                self.read_property(token)
            case Open(names, place):
                opener = f".{'.'.join(names)}["
                self.push(Frame(place, opener, "]", self.with_looks(names), self.kinds(names, place)))
            case Html():
                self.read_tag(token)
            case Fence():
                self.read_fence(token)
            case SpanEnd():
                self.read_span(token)
            case Heading():
                self.read_heading(token)
            case Mark(kind="endheading") if self.stack[-1].closer == END_OF_HEADING:
                self.stack[-1].children.append("\n")
                self.pop()
            case Mark(kind="rule"):
                self.stack[-1].children.append("\n***\n")
            case Mark(kind="[" | "]"):
                self.read_bracket(token.kind, token.place)
            case Mark(kind="vary" | "round" | "endvary"):
                self.read_vary(token)
            case Mark(kind="notes") if self.round:
                self.log.error(
                    token.place, "put ??? after {% endvary %}; for a note on each round, use .notes[...]"
                )
            case ContentSlot() if frame := self.round:
                self.log.error(frame.place, "a vary cannot hold a layout's {{content}}")
            case Mark(kind="notes"):
                self.stack = self.notes
                self.stack[-1].children.append("\n\n")
            case Mark() | Reference():
                pass
            case Step():
                if self.stack is self.notes:
                    self.close_all()
                self.stack, self.stepped = self.content, True
                if EXCLUDED in self.stack[-1].private:
                    self.pop()
                self.stack[-1].children.append(token)
            case _:
                self.stack[-1].children.append(token)

    def finish(self, page: int) -> Slide:
        for stack in (self.notes, self.content):
            self.stack = stack
            self.close_all()
        content, notes = tuple(self.content[0].children), tuple(self.notes[0].children)
        private = self.private | self.section
        return Slide(self.place, tuple(self.classes), self.properties, content, notes, private, page=page)


def read_slides(
    tokens: Sequence[Token], plain: Callable[[str], str], known: Classes, log: Log
) -> list[Slide]:
    """`plain` turns the values that Jinja left in a property or a tag into text."""
    readers: list[_SlideReader] = []
    section: frozenset[str] = frozenset()  # a section that is called a solution takes its slides with it
    is_after_rule = False
    pages: list[int] = []

    def start(place: Place, *, is_new_page: bool) -> None:
        if len(readers) == limits.SLIDES:
            raise Problem(f"more than {limits.SLIDES} slides; split the lecture", place)
        pages.append(pages[-1] + is_new_page if pages else 0)
        readers.append(_SlideReader(place, plain, known, log))
        readers[-1].unwrapped = readers[-2].unwrapped if readers[1:] else []
        readers[-1].section = section

    for token in tokens:
        kind = token.kind if isinstance(token, Mark) else ""
        if isinstance(token, Mark) and (kind == "slide" or (kind == "rule" and readers[-1].is_outermost)):
            start(token.place, is_new_page=True)
            is_after_rule = kind == "rule"
            continue
        if isinstance(token, Heading) and token.starts_slide and readers[-1].is_outermost:
            if token.level == 1:
                section = known.kinds(read_attributes(plain(token.attributes)).classes)
            # A rule and a slide's heading are one break. Before a section, Quarto keeps the empty slide.
            if readers[-1].is_empty and not (token.level == 1 and is_after_rule):
                readers[-1].place, readers[-1].section = token.place, section
            else:
                start(token.place, is_new_page=False)
        readers[-1].read(token)
    return [reader.finish(page) for reader, page in zip(readers, pages, strict=True)]
