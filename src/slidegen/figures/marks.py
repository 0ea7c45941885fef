"""A figure as panels of marks: plain numbers and text, which can be sent to another process to be drawn."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

Numbers = Sequence[float]


@dataclass(frozen=True)
class Mark:
    x: Numbers
    y: Numbers
    _: KW_ONLY
    role: str | int = "other"  # a role in figures.json, the number of one of its series, "guide" or "rule"
    step: int = 0  # the click at which it appears
    until: int = 0  # the click at which it leaves, if it does; then it is in no still picture
    label: str = ""  # in the legend
    opacity: float | None = None  # in place of the usual one for the mark and its role


class Line(Mark):
    pass


@dataclass(frozen=True)
class Strand(Mark):
    """A line that lies over the marks before it. In a series it is solid, since a jagged one loses dashes."""

    width: float  # in pixels
    halo: float = 0  # what a white edge adds to that


@dataclass(frozen=True)
class Points(Mark):
    size: float = 0  # in pixels, in place of one that suits their number
    hollow: bool = False


@dataclass(frozen=True)
class Arrows(Mark):
    """From each point to the next."""

    heads_only: bool = False  # at the first point, to say that something goes on that way
    gaps: tuple[float, float] = (6, 6)  # pixels that are left free at the tail and at the head


@dataclass(frozen=True)
class Discs(Mark):
    """Circles with a rim, which are round whatever the axes. `opacity` is that of their shading."""

    size: float  # in pixels


class Region(Mark):
    """The inside of closed rings, with a nan after each. A ring that runs the other way is a hole."""


@dataclass(frozen=True)
class Area(Mark):
    base: Numbers = ()  # the lower edge, if that is not 0


@dataclass(frozen=True)
class Bars(Mark):
    width: float


@dataclass(frozen=True)
class Boxes(Mark):
    """An outline around each point."""

    width: float
    height: float


@dataclass(frozen=True)
class Intervals(Mark):
    """A stroke from each point to its end."""

    x_end: Numbers
    y_end: Numbers
    width: float = 0  # in pixels, in place of the role's


@dataclass(frozen=True)
class Text(Mark):
    texts: Sequence[str]
    centred: bool = False  # on its point; otherwise beside it, clear of other texts
    size: float = 0  # of centred text, in pixels of the page's font, in place of the figure's
    on_white: bool = False  # centred text that breaks the line under it, and has its role's colour


@dataclass(frozen=True)
class Remarks(Mark):
    """Text in a column to the right of the panel, level with each point."""

    texts: Sequence[str]


@dataclass(frozen=True)
class Narration(Mark):
    """A paragraph outside the panels, with no points. It follows those that leave at the same click."""

    text: str


class Axis(NamedTuple):
    low: float
    high: float
    whole: bool = False  # ticks at whole numbers only
    names: tuple[str, ...] = ()  # in place of numbers, at 0, 1, 2 and so on
    shown: bool = True
    ticks: tuple[float, ...] = ()  # at these numbers in place of round ones, thinned if they are crowded


class Panel(NamedTuple):
    """Where its axis is the same as its neighbour's, the two share their ticks."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    title: str = ""
    note: str = ""  # in whichever top corner is clearer
    note_gap: float = 0  # above the note, in the font's size


class Chart(NamedTuple):
    panels: Sequence[Panel]
    columns: int  # 0 for as many as suit the size
    size: tuple[int, int]
    title: str
    xlabel: str
    ylabel: str
    style: dict[str, Any]
    frame: Any = None  # a Frame, if it takes turns with others in one spot
    decimal: str = "."  # for the ticks, which another process may write
