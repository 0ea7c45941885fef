"""Where a chart's title, legend, panels and ticks go.

Margins are worked out here, because matplotlib's automatic layouts add more than half to the time.
"""

import math
import re
from collections.abc import Callable
from itertools import count, pairwise, starmap
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from slidegen.figures.artists import PanelArtist, key, narrowing, segments, stacked
from slidegen.figures.canvas import Canvas, Plot
from slidegen.figures.fitting import FOR_NUMBERS, LEADING, SMALLEST, Fitted, columns_for, fitted, text_width
from slidegen.figures.labels import given_labels, tick_labels
from slidegen.figures.marks import Axis, Chart, Mark, Panel, Remarks

_SLANT = 40  # degrees, for names that cannot stand side by side
_TICK = 6  # pixels
_LETTER = re.compile(r"\w[₀-₉]?")  # as a y label, it stands upright
Ticks = dict[float, str]


class _Names(NamedTuple):
    """Those of an axis, as they will be written."""

    places: list[int]
    words: Fitted
    slanted: bool = False

    @property
    def depth(self) -> float:
        if not self.slanted:
            return self.words.height
        return self.words.width * math.sin(math.radians(_SLANT)) + self.words.size


def _named_places(axis: Axis) -> list[int]:
    return [place for place in range(len(axis.names)) if axis.low <= place <= axis.high]


def _remarks(panel: Panel) -> list[Remarks]:
    return [mark for mark in panel.marks if isinstance(mark, Remarks)]


def _thinned(axis: Axis, length: float, room: Callable[[str], float]) -> Ticks:
    """Those of the axis' own ticks that stay clear of each other; every second or third, if that will do."""
    places = sorted({place for place in axis.ticks if axis.low <= place <= axis.high})
    ticks = list(zip(places, given_labels(places), strict=True))

    def is_clear(left: tuple[float, str], right: tuple[float, str]) -> bool:
        return (right[0] - left[0]) / (axis.high - axis.low) * length >= (room(left[1]) + room(right[1])) / 2

    steps = [right - left for left, right in pairwise(places)]
    if steps and max(steps) < 1.01 * min(steps):
        strides = (lead * 10**power for power in count() for lead in (1, 2, 5))
        stride = next(found for found in strides if all(starmap(is_clear, pairwise(ticks[::found]))))
        # Of the ways to take one in so many, that with the roundest numbers.
        ways = [ticks[start::stride] for start in range(min(stride, len(ticks)))]
        ticks = min(ways, key=lambda way: sum(len(label.rstrip("0")) for _, label in way) / len(way))
    kept: list[tuple[float, str]] = []
    for tick in ticks:
        if not kept or is_clear(kept[-1], tick):
            kept.append(tick)
    return dict(kept)


def _ticks(axis: Axis, most: float) -> Ticks:
    if axis.names or not axis.shown:
        return dict.fromkeys(_named_places(axis), "")  # names are fitted and written apart
    locator = MaxNLocator(max(int(most), 2), steps=[1, 2, 5, 10], integer=axis.whole)
    slack = (axis.high - axis.low) * 1e-9
    places = [
        float(tick)
        for tick in locator.tick_values(axis.low, axis.high)
        if axis.low - slack <= tick <= axis.high + slack
    ]
    return dict(zip(places, tick_labels(places), strict=True))


class Layout:
    def __init__(self, chart: Chart, dpi: float = 72) -> None:
        self.chart = chart
        self.width, self.height = chart.size
        self.columns = min(chart.columns, len(chart.panels)) or columns_for(len(chart.panels), chart.size)
        self.rows = math.ceil(len(chart.panels) / self.columns)
        roomy = 150 if self.columns == 1 else 200  # pixels of height; a wide strip does with fewer
        crowding = min(self.width / self.columns / 420, self.height / self.rows / roomy)
        self.scale = min(max(crowding, 0.62 if len(chart.panels) > 12 else 0.8), 1)
        self.font = chart.style["font_size"] * self.scale
        self.canvas = Canvas(dpi)
        self.serial = count()

    def at_step(self, artist: Artist, step: int, until: int = 0) -> Artist:
        if step or until:
            artist.set_gid(f"step-{step}-{until}-{next(self.serial)}")
        return artist

    def write(self, x: float, y: float, text: str, *, room: float, size: float = 0, **how: Any) -> Artist:
        """Text at a point of the figure, made smaller if it would pass `room`."""
        size = size or self.font
        size *= min(1, room / max(text_width(text, size), 1)) if "$" not in text else 1
        return self.canvas.front.text(x, y, text, fontsize=size, **how)

    def entry(self, mark: Mark, x: float, y: float, handle: float, size: float, label: str) -> None:
        self.canvas.front.add(self.at_step(key(mark, (x, x + handle - 10), y, self.chart.style), mark.step))
        text = self.write(x + handle, y, label, room=1.1 * (self.width - x), size=size, va="center")
        self.at_step(text, mark.step)

    def legend(self, top: float) -> tuple[float, float]:
        """Draws it under `top`, and returns the height that it took there and the width at the right."""
        named = {mark.label: mark for panel in self.chart.panels for mark in panel.marks if mark.label}
        size, handle = self.font * 0.95, 66 if self.width > 700 and len(named) < 5 else 36
        rows: list[list[tuple[Mark, float]]] = [[]]
        for mark in named.values():
            width = handle + text_width(mark.label, size) * 0.92 + 1.3 * size
            if rows[-1] and sum(taken for _, taken in rows[-1]) + width > self.width + size:
                rows.append([])
            rows[-1].append((mark, width))
        if len(named) > 9 or (len(named) > 4 and len(rows) > 2):
            return self.long_legend(list(named.values()), top)
        line_height = 1.2 * size * max((label.count("\n") + 1 for label in named), default=0)
        for number, row in enumerate(rows):
            x = max((self.width - sum(width for _, width in row)) / 2 + 0.6 * size, 4)
            for mark, width in row:
                self.entry(mark, x, top - (number + 0.5) * (line_height + 3), handle, size, mark.label)
                x += width
        return len(rows) * (line_height + 3) + 8 if named else 0, 0

    def long_legend(self, marks: list[Mark], top: float) -> tuple[float, float]:
        """In columns: beside a wide figure, and over a narrow one."""
        labels, is_beside = [mark.label for mark in marks], self.width > 700
        handle, share = 66 if is_beside else 52, max(narrowing(), 0.85)
        room, depth = (0.42 * self.width, top - self.font) if is_beside else (self.width, 0.36 * self.height)

        def in_columns(columns: int) -> Fitted:
            line = depth / math.ceil(len(marks) / columns) - 3
            return fitted(labels, (room / columns - handle - 6) / share, line, self.font * 0.9, FOR_NUMBERS)

        ways = {columns: in_columns(columns) for columns in range(1, 5)}
        columns = max(ways, key=lambda found: (ways[found].is_whole, ways[found].size))
        words, rows = ways[columns], math.ceil(len(marks) / columns)
        across, down = handle + share * words.width + 6, words.height + (6 if is_beside else 3)
        down = min(down, depth / rows)
        left = self.width - columns * across if is_beside else (self.width - columns * across) / 2 + 3
        for index, (mark, label) in enumerate(zip(marks, words.texts, strict=True)):
            column, row = divmod(index, rows)
            self.entry(mark, left + column * across, top - (row + 0.5) * down, handle, words.size, label)
        return (0, columns * across) if is_beside else (rows * down + 8, 0)

    def widest(self, ticks: Ticks) -> float:
        return max((text_width(label, self.font) for label in ticks.values()), default=0)

    def ticks_along(self, axis: Axis, width: float, gap: float) -> Ticks:
        if axis.ticks and axis.shown and not axis.names:
            ticks = _thinned(axis, width, lambda label: text_width(label, self.font) + 0.5 * self.font)
            longest = self.widest(ticks)
        else:
            longest = self.widest(_ticks(axis, 8))
            ticks = _ticks(axis, min(width / (longest + 1.4 * self.font), 12 if axis.whole else 9))
        # A long label at the very end of the axis would run off the figure.
        room = (axis.high - axis.low) * max(longest / 2 - gap, 0) / width
        return {place: label for place, label in ticks.items() if not room or place <= axis.high - room}

    def ticks_beside(self, axis: Axis, height: float) -> Ticks:
        if axis.ticks and axis.shown and not axis.names:
            return _thinned(axis, height, lambda _: 1.3 * self.font)
        most = min(height / (2.2 * self.font), 5)
        usual = _ticks(axis, most)
        if len(usual) >= 3 or axis.names or not axis.shown:
            return usual
        # Two ticks hardly make a scale, so the next closer ones are taken if they have room.
        closer = (_ticks(axis, most + more) for more in range(1, 6))
        found = next((ticks for ticks in closer if len(ticks) >= 3), usual)
        apart = min((high - low for low, high in pairwise(found)), default=0) / (axis.high - axis.low)
        return found if apart * height >= 1.25 * self.font else usual

    def names_along(self, axis: Axis, width: float) -> _Names:
        """Upright if they fit so, else slanted, and of very many only some."""
        places, slot = _named_places(axis), width / (axis.high - axis.low)
        upright = fitted([axis.names[at] for at in places], slot - 4, 2.7 * self.font, self.font)
        if upright.is_whole:
            return _Names(places, upright)
        apart = slot * math.sin(math.radians(_SLANT))
        stride = math.ceil(SMALLEST / apart)
        size = min(apart * stride, 0.8 * self.font)
        # The first must not run off the left of the figure.
        longest = min(0.4 * self.height / self.rows, (4.5 * self.font + slot / 2) / 0.72)
        names = [axis.names[at] for at in places[::stride]]
        return _Names(places[::stride], fitted(names, longest, LEADING * size, size), slanted=True)

    def columns_beside(
        self, names: list[str], remarks: list[str], width: float, row: float
    ) -> tuple[Fitted, Fitted]:
        """The names and the remarks of a panel's rows, which leave it a good part of its `width`."""
        size, row = self.font * (0.84 if remarks and width < 700 else 1), min(row, 2.6 * self.font)
        after = fitted(
            remarks, (0.36 if self.columns == 1 else 0.43) * width / narrowing(), row, size, FOR_NUMBERS
        )
        return fitted(names, 0.32 * width, row, size), after

    def label(self, x: float, y: float, text: str, size: float, **how: Any) -> Artist:
        """Text of the newest panel, which a screen reader then finds with it."""
        return self.canvas.plots[-1].text(x, y, text, fontsize=size, **how)

    def lines(self, x: float, y: float, text: str, size: float, side: str, step: int = 0) -> None:
        for line, rise in stacked(text, size):
            self.at_step(self.label(x, y + rise, line, size, ha=side), step)

    def write_along(self, names: _Names, box: Bbox, axis: Axis) -> None:
        size = names.words.size
        for place, name in zip(names.places, names.words.texts, strict=True):
            x = box.x0 + (place - axis.low) / (axis.high - axis.low) * box.width
            if names.slanted:
                turned = {"rotation": _SLANT, "rotation_mode": "anchor", "ha": "right"}
                self.label(x + size / 3, box.y0 - 8 - size / 2, name, size, **turned)
            else:
                self.lines(x, box.y0 - 8 - Fitted([name], size).height / 2, name, size, "center")

    def write_beside(
        self, panel: Panel, box: Bbox, names: dict[str, str], size: float, *, right: bool
    ) -> None:
        """`names` has each text as it was fitted."""
        if right:
            rows = [
                (y, text, mark.step)
                for mark in _remarks(panel)
                for y, text in zip(mark.y, mark.texts, strict=True)
            ]
        else:
            rows = [(place, panel.y.names[place], 0) for place in _named_places(panel.y)]
        for place, text, step in rows:
            y = box.y0 + (place - panel.y.low) / (panel.y.high - panel.y.low) * box.height
            x, side = (box.x1 + 12, "left") if right else (box.x0 - 8, "right")
            self.lines(x, y, names[text], size, side, step)

    def backdrop(self, plot: Plot, panel: Panel, rules: Ticks, heading: float) -> None:
        box, grid = plot.box, self.chart.style["grid"]
        if self.rows > 1:  # a tint ties each title to the panel under it
            plot.add(
                Rectangle(box.p0, box.width, box.height + heading, facecolor=grid, alpha=0.35, zorder=-1)
            )
        heights = [plot.place(panel.x.low, y)[1] for y in rules if y > panel.y.low]
        lines = segments(
            [(box.x0, y, box.x1, y) for y in heights], {"colour": grid, "width": 1, "dashes": []}
        )
        plot.add(lines).set_zorder(0)

    def axes(self, plot: Plot, panel: Panel, along: Ticks, beside: Ticks) -> None:
        box, look = plot.box, {"colour": self.chart.style["axis"], "width": 1.3, "dashes": []}
        places = {plot.place(x, panel.y.low)[0]: label for x, label in along.items()}
        plot.add(segments([(x, box.y0, x, box.y0 - _TICK) for x in places], look)).set_zorder(1.5)
        if panel.x.shown:
            plot.add(segments([(box.x0 - 0.65, box.y0, box.x1 + 0.65, box.y0)], look)).set_zorder(2.4)
        for x, label in places.items():
            plot.text(x, box.y0 - _TICK - 3.5, label, ha="center", va="top", zorder=1.5)
        for y, label in beside.items():
            height = plot.place(panel.x.low, y)[1]
            plot.text(box.x0 - 7, height, label, ha="right", va="center_baseline", zorder=1.5)

    def draw(self) -> Canvas:
        chart, font, panels, columns = self.chart, self.font, self.chart.panels, self.columns
        top = self.height - 4.0
        if chart.title:
            self.write(
                self.width / 2, top, chart.title, room=self.width, size=font * 1.1, ha="center", va="top"
            )
            top -= 1.5 * font
        over, aside = self.legend(top)
        top, right = top - over, self.width - aside
        shares_x = all(panel.x == below.x for panel, below in zip(panels, panels[columns:], strict=False))
        shares_y = all(panel.y == panels[index - index % columns].y for index, panel in enumerate(panels))
        heading = 1.15 * font if any(panel.title for panel in panels) else 0.3 * font
        # The panels' width is not known until their height is, so names along them go by the least it can be.
        least = max((right - 5.5 * font) / columns - 1.5 * font, 20)
        under = {panel.x: self.names_along(panel.x, least) for panel in panels if panel.x.names}
        deeper = max([0, *(names.depth - LEADING * font for names in under.values())])
        is_bare = not any(panel.x.shown or panel.y.shown for panel in panels)  # a diagram
        bottom = (1.4 * font if chart.xlabel else 4) if is_bare else 2.9 * font + deeper
        if not (chart.columns or chart.xlabel):  # each panel's title names its axis
            bottom -= 1.3 * font
        step_y = max((top - bottom) / self.rows, heading + 10)
        parting = 0 if self.rows == 1 else 0.55 * font if shares_x else 1.8 * font + deeper
        height = max(step_y - heading - parting, 5)
        yticks = {axis: self.ticks_beside(axis, height) for axis in {panel.y for panel in panels}}
        tallest = max((panel.y for panel in panels), key=lambda axis: len(axis.names))
        names = [name for panel in panels for name in panel.y.names]
        remarks = [text for panel in panels for mark in _remarks(panel) for text in mark.texts]
        before, after = self.columns_beside(
            names, remarks, right / columns, height / (tallest.high - tallest.low)
        )
        labels = max(before.width * 0.92, *map(self.widest, yticks.values()))
        left = labels + (1.9 * font if chart.ylabel else 4 if is_bare else 0.8 * font)
        if slanted := [names.words for names in under.values() if names.slanted]:  # they reach to the left
            left = max(left, min(0.7 * slanted[0].width, 4.5 * font))
        gap = 4 if is_bare else max(1.5 * font, narrowing() * after.width + 14)
        between = 0 if shares_y else labels  # room for each panel's own ticks
        step_x = max((right - left + between) / columns, gap + between + 10)
        width = step_x - gap - between
        xticks = {axis: self.ticks_along(axis, width, gap) for axis in {panel.x for panel in panels}}
        for index, panel in enumerate(panels):
            row, column = divmod(index, columns)
            x, y = left + column * step_x, bottom + (self.rows - 1 - row) * step_y
            plot = self.canvas.plot(Bbox.from_bounds(x, y, width, height), panel.x, panel.y)
            along = {} if shares_x and index + columns < len(panels) else xticks[panel.x]
            beside = {} if shares_y and column else yticks[panel.y]
            if along and panel.x.names:
                along = dict.fromkeys(under[panel.x].places, "")
                self.write_along(under[panel.x], plot.box, panel.x)
            if beside:
                self.write_beside(
                    panel, plot.box, dict(zip(names, before.texts, strict=False)), before.size, right=False
                )
            self.write_beside(
                panel, plot.box, dict(zip(remarks, after.texts, strict=False)), after.size, right=True
            )
            self.axes(plot, panel, along, beside)
            self.backdrop(plot, panel, yticks[panel.y], heading)
            for artist, *clicks in PanelArtist(plot, panel, chart.style, font, self.scale**1.5).draw():
                self.at_step(artist, *clicks)
            if panel.title:
                self.write(
                    x + width / 2, y + height + 0.15 * font, panel.title, room=step_x * 1.1, ha="center"
                )
        self.write((left + right - gap) / 2, 0.35 * font, chart.xlabel, room=self.width - left, ha="center")
        turn = 0 if _LETTER.fullmatch(chart.ylabel) else 90
        middle = (bottom + top - heading) / 2
        self.write(2, middle, chart.ylabel, room=self.height, rotation=turn, va="center")
        return self.canvas
