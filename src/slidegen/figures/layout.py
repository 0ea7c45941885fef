"""Where a chart's title, legend, panels and ticks go.

Margins are worked out here, because matplotlib's automatic layouts add more than half to the time.
"""

import math
from itertools import count
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from slidegen.figures.artists import PanelArtist, look_of, stroke
from slidegen.figures.labels import tick_labels
from slidegen.figures.marks import Axis, Chart, Mark

_LETTER = 0.56  # the width of an average character, as a share of the font size
Ticks = dict[float, str]


def _text_width(text: str, size: float) -> float:
    return max(map(len, text.split("\n"))) * _LETTER * size


def _ticks(axis: Axis, most: float) -> Ticks:
    if axis.names or not axis.shown:
        return dict(enumerate(axis.names))
    locator = MaxNLocator(max(int(most), 2), steps=[1, 2, 5, 10], integer=axis.whole)
    slack = (axis.high - axis.low) * 1e-9
    places = [
        float(tick)
        for tick in locator.tick_values(axis.low, axis.high)
        if axis.low - slack <= tick <= axis.high + slack
    ]
    return dict(zip(places, tick_labels(places), strict=True))


class Layout:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.width, self.height = chart.size
        self.rows = math.ceil(len(chart.panels) / chart.columns)
        crowding = min(self.width / chart.columns / 420, self.height / self.rows / 200)
        self.scale = min(max(crowding, 0.62 if len(chart.panels) > 12 else 0.8), 1)
        self.font = chart.style["font_size"] * self.scale
        self.figure = Figure(figsize=(self.width / 72, self.height / 72), dpi=72)
        self.serial = count()

    def at_step(self, artist: Artist, step: int) -> Artist:
        if step:
            artist.set_gid(f"step-{step}-{next(self.serial)}")
        return artist

    def write(self, x: float, y: float, text: str, *, room: float, size: float = 0, **how: Any) -> Artist:
        """Text at a point of the figure, made smaller if it would pass `room`."""
        size = size or self.font
        size *= min(1, room / max(_text_width(text, size), 1)) if "$" not in text else 1
        return self.figure.text(x / self.width, y / self.height, text, fontsize=size, **how)

    def legend(self, top: float) -> float:
        """Draws it under `top`, in rows, and returns the height it took."""
        named = {mark.label: mark for panel in self.chart.panels for mark in panel.marks if mark.label}
        size, handle = self.font * 0.95, 66 if self.width > 700 and len(named) < 5 else 36
        rows: list[list[tuple[Mark, float]]] = [[]]
        for mark in named.values():
            width = handle + _text_width(mark.label, size) * 0.92 + 1.3 * size
            if rows[-1] and sum(taken for _, taken in rows[-1]) + width > self.width + size:
                rows.append([])
            rows[-1].append((mark, width))
        line_height = 1.2 * size * max((label.count("\n") + 1 for label in named), default=0)
        for number, row in enumerate(rows):
            x = max((self.width - sum(width for _, width in row)) / 2 + 0.6 * size, 4)
            y = top - (number + 0.5) * (line_height + 3)
            for mark, width in row:
                ends = [x / self.width, (x + handle - 10) / self.width]
                key = stroke(ends, [y / self.height] * 2, look_of(mark, self.chart.style))
                self.figure.add_artist(self.at_step(key, mark.step))
                text = self.write(x + handle, y, mark.label, room=self.width - x, size=size, va="center")
                self.at_step(text, mark.step)
                x += width
        return len(rows) * (line_height + 3) + 8 if named else 0

    def widest(self, ticks: Ticks) -> float:
        return max((_text_width(label, self.font) for label in ticks.values()), default=0)

    def ticks_along(self, axis: Axis, width: float, gap: float) -> Ticks:
        longest = self.widest(_ticks(axis, 8))
        ticks = _ticks(axis, min(width / (longest + 1.4 * self.font), 12 if axis.whole else 9))
        # A long label at the very end of the axis would run off the figure.
        room = (axis.high - axis.low) * max(longest / 2 - gap, 0) / width
        return {
            place: label
            for place, label in ticks.items()
            if not room or axis.names or place <= axis.high - room
        }

    def backdrop(self, axes: Axes, x: Axis, rules: Ticks, heading: float) -> None:
        grid = self.chart.style["grid"]
        axes.spines["bottom"].set_visible(x.shown)
        if self.rows > 1:  # a tint ties each title to the panel under it
            tint = Rectangle(
                (0, 0), 1, 1 + heading / axes.bbox.height, transform=axes.transAxes, clip_on=False
            )
            axes.add_artist(tint).set(facecolor=grid, alpha=0.35, zorder=-1)
        lines = [[(x.low, y), (x.high, y)] for y in rules if y > axes.get_ylim()[0]]
        axes.add_artist(PolyCollection(lines, closed=False, edgecolors=grid, zorder=0))

    def draw(self) -> Figure:
        chart, font, panels, columns = self.chart, self.font, self.chart.panels, self.chart.columns
        top = self.height - 4.0
        if chart.title:
            self.write(
                self.width / 2, top, chart.title, room=self.width, size=font * 1.1, ha="center", va="top"
            )
            top -= 1.5 * font
        top -= self.legend(top)
        shares_x = all(panel.x == below.x for panel, below in zip(panels, panels[columns:], strict=False))
        shares_y = all(panel.y == panels[index - index % columns].y for index, panel in enumerate(panels))
        heading = 1.15 * font if any(panel.title for panel in panels) else 0.3 * font
        bottom = 2.9 * font
        step_y = max((top - bottom) / self.rows, heading + 10)
        height = max(step_y - heading - (0 if self.rows == 1 else 0.55 * font if shares_x else 1.8 * font), 5)
        yticks = {axis: _ticks(axis, min(height / (2.2 * font), 5)) for axis in {panel.y for panel in panels}}
        labels = max(map(self.widest, yticks.values()))
        left, gap = 1.9 * font + labels, 1.5 * font
        between = 0 if shares_y else labels  # room for each panel's own ticks
        step_x = max((self.width - left + between) / columns, gap + between + 10)
        width = step_x - gap - between
        xticks = {axis: self.ticks_along(axis, width, gap) for axis in {panel.x for panel in panels}}
        for index, panel in enumerate(panels):
            row, column = divmod(index, columns)
            x, y = left + column * step_x, bottom + (self.rows - 1 - row) * step_y
            box = (x / self.width, y / self.height, width / self.width, height / self.height)
            axes = self.figure.add_axes(box, xlim=panel.x[:2], ylim=panel.y[:2])
            along = {} if shares_x and index + columns < len(panels) else xticks[panel.x]
            beside = {} if shares_y and column else yticks[panel.y]
            axes.set_xticks(list(along), list(along.values()))
            axes.set_yticks(list(beside), list(beside.values()))
            self.backdrop(axes, panel.x, yticks[panel.y], heading)
            for artist, step in PanelArtist(axes, panel, chart.style, font, self.scale**1.5).draw():
                self.at_step(artist, step)
            if panel.title:
                self.write(
                    x + width / 2, y + height + 0.15 * font, panel.title, room=step_x * 1.1, ha="center"
                )
        self.write(
            (left + self.width - gap) / 2, 0.35 * font, chart.xlabel, room=self.width - left, ha="center"
        )
        self.write(2, (bottom + top - heading) / 2, chart.ylabel, room=self.height, rotation=90, va="center")
        return self.figure
