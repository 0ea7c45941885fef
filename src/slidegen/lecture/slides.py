"""From tokens to slides: properties, nested classes, steps and notes."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from slidegen import limits
from slidegen.diagnostics import Log, Place, Problem, did_you_mean
from slidegen.lecture.nodes import Group, Mark, Node, Open, Property, Reference, Step, Token
from slidegen.lecture.settings import FLAGS

SOLUTION = "solution"
EXCLUDED = "excluded step"  # has a space, so no author's class can be it


@dataclass(frozen=True)
class Slide:
    place: Place
    classes: tuple[str, ...] = ()
    properties: dict[str, Property] = field(default_factory=dict)
    content: tuple[Node, ...] = ()
    notes: tuple[Node, ...] = ()

    def flag(self, key: str) -> bool | None:
        return FLAGS.get(self.properties[key].value.lower()) if key in self.properties else None

    @property
    def name(self) -> str:
        return self.properties["name"].value if "name" in self.properties else ""


@dataclass
class _Frame:
    """A class that is still open, or the slide itself."""

    opener: Open
    children: list[Node] = field(default_factory=list)
    brackets: int = 0
    implied: bool = False  # opened by a step's property, and closed by no bracket


class _SlideReader:
    def __init__(self, place: Place, plain: Callable[[str], str], log: Log) -> None:
        self.place = place
        self.plain = plain
        self.log = log
        self.classes: list[str] = []
        self.properties: dict[str, Property] = {}
        self.content = [_Frame(Open((), place))]
        self.notes = [_Frame(Open((), place))]
        self.stack = self.content
        self.stepped = False
        self.closed_solution = False

    def checked(self, classes: Iterable[str], place: Place) -> tuple[str, ...]:
        names = tuple(SOLUTION if name.lower() == SOLUTION else name for name in classes)
        for name in names:
            # A misspelt class would otherwise publish the answer.
            if (
                name != SOLUTION
                and "-" not in name
                and name[:1] in "sS"
                and did_you_mean(name, [SOLUTION], 0.85)
            ):
                self.log.error(place, f"unknown class '{name}'; did you mean '{SOLUTION}'?")
        return names

    def push(self, opener: Open, *, implied: bool = False) -> None:
        if len(self.stack) > limits.NESTING:
            raise Problem(f"classes are nested more than {limits.NESTING} deep", opener.place)
        self.stack.append(_Frame(opener, implied=implied))

    def pop(self) -> None:
        frame = self.stack.pop()
        self.stack[-1].children.append(Group(frame.opener.classes, tuple(frame.children)))

    def close_all(self) -> None:
        while len(self.stack) > 1:
            frame = self.stack[-1]
            if not frame.implied and self.stack is self.content:
                hint = "; for a lone bracket inside it, write \\[ or use math" if frame.brackets else ""
                name = ".".join(frame.opener.classes)
                self.log.error(frame.opener.place, f".{name}[ has no closing ] on its slide{hint}")
            self.pop()

    def read_property(self, given: Property) -> None:
        found = Property(given.key, self.plain(given.value), given.place)
        if found.key == "exclude" and found.value.lower() not in FLAGS:
            self.log.error(found.place, f"exclude must be true or false, not '{found.value}'")
        if found.key == "class":
            classes = self.checked(re.findall(r"[^\s,.\"']+", found.value), found.place)
            if self.stepped and SOLUTION in classes:
                self.push(Open((SOLUTION,), found.place), implied=True)
            self.classes += [name for name in classes if not (self.stepped and name == SOLUTION)]
        elif not self.stepped:
            self.properties[found.key] = found
        elif found.key == "exclude" and FLAGS.get(found.value.lower()):
            self.push(Open((EXCLUDED,), found.place), implied=True)
        elif found.key == "name":
            self.properties.setdefault(found.key, found)

    def read_bracket(self, bracket: str, place: Place) -> None:
        frame = next((frame for frame in reversed(self.stack) if not frame.implied), self.stack[0])
        if bracket == "]" and not frame.brackets and frame is not self.stack[0]:
            while self.stack[-1] is not frame:
                self.pop()
            self.pop()
            self.closed_solution |= SOLUTION in frame.opener.classes
        else:
            # The ] of an interval like (0, 1] ends a solution early, and the rest would be published.
            if bracket == "]" and not frame.brackets and self.closed_solution and self.stack is self.content:
                self.log.error(place, "this ] closes nothing; write each lone bracket on this slide as \\]")
            frame.brackets = max(frame.brackets + (1 if bracket == "[" else -1), 0)
            self.stack[-1].children.append(bracket)

    def read(self, token: Token) -> None:
        match token:
            case Property():
                self.read_property(token)
            case Open(classes, place):
                self.push(Open(self.checked(classes, place), place))
            case Mark(kind="[" | "]"):
                self.read_bracket(token.kind, token.place)
            case Mark(kind="notes"):
                self.stack = self.notes
                self.stack[-1].children.append("\n\n")
            case Mark() | Reference():
                pass
            case Step():
                if self.stack is self.notes:
                    self.close_all()
                self.stack, self.stepped = self.content, True
                if self.stack[-1].opener.classes == (EXCLUDED,):
                    self.pop()
                self.stack[-1].children.append(token)
            case _:
                self.stack[-1].children.append(token)

    def finish(self) -> Slide:
        for stack in (self.notes, self.content):
            self.stack = stack
            self.close_all()
        content, notes = tuple(self.content[0].children), tuple(self.notes[0].children)
        return Slide(self.place, tuple(self.classes), self.properties, content, notes)


def read_slides(tokens: Sequence[Token], plain: Callable[[str], str], log: Log) -> list[Slide]:
    """`plain` turns the values that Jinja left in a property into text."""
    readers: list[_SlideReader] = []
    for token in tokens:
        if isinstance(token, Mark) and token.kind == "slide":
            if len(readers) == limits.SLIDES:
                raise Problem(f"more than {limits.SLIDES} slides; split the lecture", token.place)
            readers.append(_SlideReader(token.place, plain, log))
        else:
            readers[-1].read(token)
    return [reader.finish() for reader in readers]
