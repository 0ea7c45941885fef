"""Each kind of mark, drawn by matplotlib. One point is one pixel of the slide."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, PathPatch, Rectangle
from matplotlib.path import Path

from slidegen.figures.canvas import Plot
from slidegen.figures.fitting import LEADING, text_width
from slidegen.figures.marks import (
    Area,
    Arrows,
    Bars,
    Boxes,
    Discs,
    Intervals,
    Line,
    Mark,
    Numbers,
    Panel,
    Points,
    Region,
    Remarks,
    Strand,
    Text,
)

Look = dict[str, Any]
_DISTINCT = 12  # series that can be told apart, however few the theme lists
_SPARE_DASHES: tuple[list[float], ...] = (
    [],
    [14, 9],
    [1, 7],
    [22, 7, 1, 7],
    [6, 7],
    [10, 6, 1, 6, 1, 6],
    [30, 9],
    [1, 6, 1, 15],
    [8, 6, 8, 17],
    [24, 7, 7, 7],
    [5, 17],
    [1, 6, 1, 6, 1, 17],
)


def _series_look(number: int, style: dict[str, Any]) -> Look:
    """Past the end of the theme's list, its colours come again: paler, and with other dashes."""
    series = style["series"] or [{}]
    lap, place = divmod(number, len(series))
    look: Look = style["roles"]["other"] | series[place] | {"fill": 0}
    if not lap:
        return look
    # Patterns that start with about the same length of dash would pass for each other.
    own = look["dashes"]
    spare = [dashes for dashes in _SPARE_DASHES if len(dashes) != len(own) or math.dist(dashes, own) > 4]
    paling = 0.45 * min(lap / max(math.ceil(_DISTINCT / len(series)) - 1, 1), 1)
    red, green, blue = (part + (1 - part) * paling for part in to_rgb(look["colour"]))
    return look | {"colour": to_hex((red, green, blue)), "dashes": spare[(lap - 1) % len(spare)]}


def look_of(mark: Mark, style: dict[str, Any]) -> Look:
    plain: Look = style["roles"]["other"]
    if isinstance(mark.role, int):
        look = _series_look(mark.role, style)
    elif mark.role == "guide":
        look = plain | {"colour": style["ink"], "width": 1.5, "dashes": [4, 4]}
    elif mark.role == "rule":
        look = plain | {"colour": style["axis"], "width": 1.5, "dashes": []}
    else:
        look = style["roles"][mark.role]
    if isinstance(mark, Strand):
        return look | {"dashes": []} if isinstance(mark.role, int) else look
    if isinstance(mark, Line) and mark.opacity is not None:  # a pale line is thin too
        return look | {"width": 2.5, "opacity": mark.opacity}
    return look | {"dashes": []} if isinstance(mark, Bars | Points | Area) else look


def stroke(x: Numbers, y: Numbers, look: Look, thinning: float = 1) -> Line2D:
    line = Line2D(x, y, color=look["colour"], linewidth=look["width"] * thinning, alpha=look.get("opacity"))
    line.set_solid_capstyle("round")
    line.set_dash_capstyle("round")
    if look["dashes"]:
        line.set_dashes([length * thinning for length in look["dashes"]])
    return line


def segments(ends: Iterable[tuple[float, float, float, float]], look: Look) -> Line2D:
    """Straight strokes from (x, y) to (x, y), as one line with gaps."""
    points = [point for x, y, to_x, to_y in ends for point in ((x, y), (to_x, to_y), (math.nan, math.nan))]
    line = stroke([x for x, _ in points], [y for _, y in points], look)
    line.set_solid_capstyle("butt")
    line.set_dash_capstyle("butt")
    return line


def _filled(outline: Path, look: Look, opacity: float) -> PathPatch:
    return PathPatch(outline, facecolor=look["colour"], alpha=opacity, linewidth=0)


def _opacity(mark: Mark, usual: float) -> float:
    return usual if mark.opacity is None else mark.opacity


def key(mark: Mark, x: tuple[float, float], y: float, style: dict[str, Any]) -> Line2D:
    """What stands for the mark in a legend."""
    look = look_of(mark, style)
    if not isinstance(mark, Bars | Points):
        return stroke(x, [y, y], look)
    shape, size, opacity = (
        ("s", 20, _opacity(mark, 0.85)) if isinstance(mark, Bars) else ("o", 12, mark.opacity)
    )
    middle = x[0] + 0.65 * (x[1] - x[0])
    return Line2D([middle], [y], color=look["colour"], alpha=opacity, marker=shape, ms=size, mew=0, ls="")


def narrowing() -> float:
    """The width of text against fitting.py's estimate: a page's font is narrower than a file's."""
    return 0.8 if rcParams["svg.fonttype"] == "none" else 1


def stacked(text: str, size: float) -> Iterator[tuple[str, float]]:
    """Each line, and how far its baseline is above the text's middle. So the browser aligns each one."""
    lines = text.split("\n")
    for row, line in enumerate(lines):
        yield line, (((len(lines) - 1) / 2 - row) * LEADING - 0.33) * size


class PanelArtist:
    def __init__(self, plot: Plot, panel: Panel, style: dict[str, Any], font: float, thinning: float) -> None:
        self.plot, self.panel, self.style, self.font, self.thinning = plot, panel, style, font, thinning
        # The heights of labels to the left and the right.
        self.taken: dict[int, list[float]] = {-1: [], 1: []}

    def line(self, mark: Line, look: Look) -> Iterator[Artist]:
        # A white edge keeps dots distinct on a line that they coincide with, in greyscale too.
        edge = look | {"colour": "white", "width": look["width"] + look.get("halo", 0)}
        for layer in (edge, look) if look.get("halo") else (look,):
            # With room to spare, so that a spike on the edge shows whole.
            yield self.plot.mark(stroke(mark.x, mark.y, layer, self.thinning), spare=5)

    def strand(self, mark: Strand, look: Look) -> Iterator[Artist]:
        own = {"width": mark.width, "halo": mark.halo, "opacity": mark.opacity}
        return self.line(Line(mark.x, mark.y), look | own)

    def area(self, mark: Area, look: Look) -> Iterator[Artist]:
        base = list(zip(mark.x, mark.base, strict=False)) or [(mark.x[0], 0), (mark.x[-1], 0)]
        outline = [*zip(mark.x, mark.y, strict=True), *reversed(base)]
        if opacity := _opacity(mark, look["fill"]):
            yield self.plot.mark(_filled(Path([*outline, outline[0]], closed=True), look, opacity))

    def region(self, mark: Region, look: Look) -> Iterator[Artist]:
        runs = groupby(zip(mark.x, mark.y, strict=True), lambda point: math.isnan(point[0]))
        path = Path.make_compound_path(
            *(Path(list(ring), closed=True) for is_gap, ring in runs if not is_gap)
        )
        if opacity := _opacity(mark, look["fill"]):
            yield self.plot.mark(_filled(path, look, opacity))

    def discs(self, mark: Discs, look: Look) -> Iterator[Artist]:
        discs = Line2D(mark.x, mark.y, ls="", marker="o", ms=mark.size, mew=2)
        discs.set(markeredgecolor=look["colour"], markerfacecolor=(look["colour"], _opacity(mark, 0)))
        yield self.plot.mark(discs, clipped=False)

    def bars(self, mark: Bars, look: Look) -> Iterator[Artist]:
        half = mark.width / 2
        boxes = [
            [(x - half, 0), (x - half, y), (x + half, y), (x + half, 0)]
            for x, y in zip(mark.x, mark.y, strict=True)
        ]
        outlines = Path.make_compound_path(*(Path([*box, box[0]], closed=True) for box in boxes))
        yield self.plot.mark(_filled(outlines, look, _opacity(mark, 0.85)))

    def boxes(self, mark: Boxes, look: Look) -> Iterator[Artist]:
        is_plain = mark.role == "rule"
        for x, y in zip(mark.x, mark.y, strict=True):
            box = Rectangle((x - mark.width / 2, y - mark.height / 2), mark.width, mark.height)
            box.set(
                facecolor=(look["colour"], _opacity(mark, 0 if is_plain else 0.13)),
                edgecolor=look["colour"],
                linewidth=1.3 if is_plain else 3,
                zorder=2.5,
            )
            yield self.plot.mark(box, clipped=False)

    def points(self, mark: Points, look: Look) -> Iterator[Artist]:
        size = mark.size or (11 if len(mark.x) <= 60 else 6)
        dots = Line2D(
            mark.x,
            mark.y,
            color=look["colour"],
            alpha=mark.opacity,
            linestyle="",
            marker="o",
            markersize=size,
        )
        if mark.hollow:
            dots.set(markerfacecolor="white", markeredgewidth=2.5)
        yield self.plot.mark(dots, clipped=len(mark.x) > 60)  # a few on an edge show whole

    def intervals(self, mark: Intervals, look: Look) -> Iterator[Artist]:
        own = {"width": mark.width or look["width"], "opacity": mark.opacity}
        dashes = look["dashes"] if mark.role == "guide" else []
        ends = zip(mark.x, mark.y, mark.x_end, mark.y_end, strict=True)
        yield self.plot.mark(segments(ends, look | own | {"dashes": dashes}))

    def arrows(self, mark: Arrows, look: Look) -> Iterator[Artist]:
        if mark.heads_only:
            shape = ">" if mark.x[1] > mark.x[0] else "<"
            head = Line2D(mark.x[:1], mark.y[:1], color=look["colour"], marker=shape, ms=12)
            yield self.plot.mark(head, clipped=False)
            return
        for start, end in pairwise(zip(mark.x, mark.y, strict=True)):
            arrow = FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=22)
            arrow.shrinkA, arrow.shrinkB = mark.gaps
            arrow.set(color=look["colour"], linewidth=2, alpha=mark.opacity, zorder=2)
            yield self.plot.mark(arrow)

    def text(self, mark: Text, look: Look) -> Iterator[Artist]:
        (low, high, *_), (bottom, top, *_) = self.panel.x, self.panel.y
        line = 1.25 * self.font / self.plot.box.height * (top - bottom)
        for y, x, words in sorted(zip(mark.y, mark.x, mark.texts, strict=True), key=lambda item: item[0]):
            if mark.centred:
                size = mark.size * 0.8 / narrowing() or self.font
                for part, rise in stacked(words, size):
                    across, up = self.plot.place(x, y)
                    written = self.plot.text(across, up + rise, part, ha="center", fontsize=size)
                    if mark.on_white:
                        darker = [0.72 * part for part in to_rgb(look["colour"])]  # for contrast
                        written.set(color=darker, bbox={"fc": "white", "lw": 0, "pad": 1.5})
                    yield written
            elif words:
                # Of two that are close, the left one is written on its left if there is room.
                has_neighbour = any(0 < other - x < (high - low) / 4 for other in mark.x)
                side = -1 if x > low + (0.22 if has_neighbour else 0.62) * (high - low) else 1
                # A label that ran off the figure would show a number cut short.
                length = text_width(words, self.font) * narrowing() / self.plot.box.width * (high - low)
                x += side * (high - low) / 70
                x = min(x, high + 0.04 * (high - low) - length) if side > 0 else max(x, low + length)
                y = min(y + line / 4, top - line)
                while any(abs(y - other) < line * 0.99 for other in self.taken[side]):
                    y += line / 4
                self.taken[side].append(y)
                yield self.plot.text(
                    *self.plot.place(x, y), words, ha="left" if side > 0 else "right", va="bottom"
                )

    def note(self) -> Iterator[Artist]:
        (low, high, *_), (bottom, top, *_) = self.panel.x, self.panel.y
        points = [point for mark in self.panel.marks for point in zip(mark.x, mark.y, strict=False)]
        left = max((y for x, y in points if x < low + 0.3 * (high - low)), default=bottom)
        right = max((y for x, y in points if x > high - 0.3 * (high - low)), default=bottom)
        box = self.plot.box
        is_right = right <= left or right < (bottom + top) / 2
        x, side = (box.x1 - 0.02 * box.width, "right") if is_right else (box.x0 + 0.8 * self.font, "left")
        # Line by line, so that each is aligned by the browser, in the font that it really has.
        for row, words in enumerate(self.panel.note.splitlines(), start=1):
            y = box.y1 - (row * 1.2 + self.panel.note_gap) * self.font
            yield self.plot.text(x, y, words, ha=side)

    def layer(self, mark: Mark) -> float:
        """Solid lines go under dashed ones, and those under dots, so that curves which coincide all show."""
        dashes = look_of(Line((), (), role=mark.role), self.style)["dashes"]
        is_curve = isinstance(mark, Line) or (isinstance(mark, Area) and mark.opacity is None)
        return -(dashes[0] if dashes else math.inf) if is_curve else 0

    def draw(self) -> Iterator[tuple[Artist, int, int]]:
        """Each artist, with the clicks at which it appears and leaves."""
        inside = (mark for mark in self.panel.marks if not isinstance(mark, Remarks))
        for mark in sorted(inside, key=self.layer):
            for artist in (
                getattr(self, type(mark).__name__.lower())(mark, look_of(mark, self.style)) if mark.x else ()
            ):
                yield artist, mark.step, mark.until
        for artist in self.note():
            yield artist, max((mark.step for mark in self.panel.marks), default=0), 0
