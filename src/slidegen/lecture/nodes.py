"""What a slide is made of. Plain Markdown between these nodes is a `str`."""

from dataclasses import dataclass
from typing import NamedTuple

from slidegen.lecture.attributes import NONE, Attributes
from slidegen.support.diagnostics import Place


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""
    block: bool = True
    attributes: str = ""  # all that follows the opening fence


@dataclass(frozen=True, eq=False)  # each occurrence has its own macros in force
class Math:
    tex: str
    display: bool
    place: Place
    attributes: Attributes = NONE


@dataclass(frozen=True)
class Image:
    source: str
    alt: str
    title: str
    place: Place
    attributes: Attributes = NONE


@dataclass(frozen=True)
class Html:
    """One tag, or a whole element whose content is not Markdown."""

    text: str
    name: str
    place: Place

    @property
    def closes(self) -> bool:
        return self.text.startswith("</")


@dataclass(frozen=True)
class Step:
    pass


@dataclass(frozen=True)
class ContentSlot:
    """`{{content}}`: where a layout puts the slide that inherits it."""


@dataclass(frozen=True)
class Group:
    """`.a.b[...]`, or one of Pandoc's divs or spans; or, with nothing to say, whatever else is private."""

    classes: tuple[str, ...]
    children: "tuple[Node, ...]"
    private: frozenset[str] = frozenset()  # the kinds of private part that it is
    attributes: Attributes = NONE


@dataclass(frozen=True)
class Round(Group):
    caption: str = ""  # beside the slider


@dataclass(frozen=True)
class Vary(Group):
    """`{% vary %}`. Its children are rounds."""

    place: Place = Place("")  # noqa: RUF009


@dataclass(frozen=True)
class Exercise(Group):
    """On a sheet, where it has a number."""

    number: str = ""


Node = str | Code | Math | Image | Html | Step | ContentSlot | Group


class Property(NamedTuple):
    key: str
    value: str
    place: Place
    leading: bool = True  # one in a comment may stand further down


class Open(NamedTuple):
    classes: tuple[str, ...]
    place: Place


class Fence(NamedTuple):
    """A line of colons. With `attributes` it opens one of Pandoc's divs, and without them it closes one."""

    text: str
    attributes: str
    place: Place


class SpanEnd(NamedTuple):
    """`]{...}`."""

    attributes: str
    place: Place


@dataclass(frozen=True)
class Heading:
    """It comes before the heading's own line, and the mark `endheading` after it."""

    level: int
    attributes: str
    place: Place
    starts_slide: bool = False


class Mark(NamedTuple):
    """`slide`, `rule`, `notes`, `comment`, `[`, `]`, `endheading`, `vary`, `round` or `endvary`."""

    kind: str
    place: Place
    caption: str = ""  # of a round


class Reference(NamedTuple):
    """`[label]: address`, which holds on every slide."""

    label: str
    line: str


Token = Node | Property | Open | Fence | SpanEnd | Heading | Mark | Reference
