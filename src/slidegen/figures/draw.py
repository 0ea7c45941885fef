"""Drawing a chart with matplotlib. One point is one pixel of the slide.

Margins are worked out here, because matplotlib's automatic layouts add more than half to the time.
"""

import io
import logging
import math
import warnings
from itertools import count
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox

from slidegen.figures.chart import Chart, Plot, Trace
from slidegen.figures.labels import tick_labels
from slidegen.figures.svg import for_inlining
from slidegen.support.diagnostics import Problem

_LETTER = 0.56  # the width of an average character, as a share of the font size
_NO_DATES: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
logging.getLogger("matplotlib").setLevel(logging.ERROR)


def _text_width(text: str, size: float) -> float:
    return max(map(len, text.split("\n"))) * _LETTER * size


def _ticks(low: float, high: float, most: float, *, whole: bool = False) -> list[float]:
    locator = MaxNLocator(max(int(most), 2), steps=[1, 2, 5, 10], integer=whole)
    slack = (high - low) * 1e-9
    return [float(tick) for tick in locator.tick_values(low, high) if low - slack <= tick <= high + slack]


def _line(trace: Trace, thinning: float = 1) -> Line2D:
    look = trace.look
    width = look["width"] * thinning
    line = Line2D(trace.x, trace.y, color=look["colour"], linewidth=width, alpha=look["opacity"])
    line.set(solid_capstyle="round", dash_capstyle="round")
    if look["dashes"] and not trace.bar_width:
        line.set_dashes([length * thinning for length in look["dashes"]])
    return line


def _area(trace: Trace, opacity: float) -> Artist:
    colour = trace.look["colour"]
    if not trace.bar_width:
        outline = [(trace.x[0], 0), *zip(trace.x, trace.y, strict=True), (trace.x[-1], 0)]
        return Polygon(outline, facecolor=colour, alpha=opacity, linewidth=0)
    half = trace.bar_width / 2
    bars = [
        [(x - half, 0), (x - half, y), (x + half, y), (x + half, 0)]
        for x, y in zip(trace.x, trace.y, strict=True)
    ]
    return PolyCollection(bars, facecolors=colour, alpha=opacity, linewidths=0)


class _Drawing:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.width, self.height = chart.size
        self.rows = math.ceil(len(chart.plots) / chart.columns)
        crowding = min(self.width / chart.columns / 420, self.height / self.rows / 200)
        self.scale = min(max(crowding, 0.62 if len(chart.plots) > 12 else 0.8), 1)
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
        named = {trace.label: trace for plot in self.chart.plots for trace in plot.traces if trace.label}
        size, handle = self.font * 0.95, 66 if self.width > 700 and len(named) < 5 else 36
        rows: list[list[tuple[Trace, float]]] = [[]]
        for trace in named.values():
            width = handle + _text_width(trace.label, size) * 0.92 + 1.3 * size
            if rows[-1] and sum(taken for _, taken in rows[-1]) + width > self.width + size:
                rows.append([])
            rows[-1].append((trace, width))
        line_height = 1.2 * size * max((label.count("\n") + 1 for label in named), default=0)
        for number, row in enumerate(rows):
            x = max((self.width - sum(width for _, width in row)) / 2 + 0.6 * size, 4)
            y = top - (number + 0.5) * (line_height + 3)
            for trace, width in row:
                ends = [x / self.width, (x + handle - 10) / self.width]
                key = _line(trace._replace(x=ends, y=[y / self.height] * 2))
                self.figure.add_artist(self.at_step(key, trace.step))
                text = self.write(x + handle, y, trace.label, room=self.width - x, size=size, va="center")
                self.at_step(text, trace.step)
                x += width
        return len(rows) * (line_height + 3) + 8 if named else 0

    def pins(self, axes: Axes, traces: list[Trace], height: float) -> None:
        low, high = self.chart.xlim
        line = 1.25 * self.font / height * self.chart.top
        pins = sorted(((pin, trace) for trace in traces for pin in trace.pins), key=lambda pair: pair[0].y)
        # A label clears the neighbouring bars too.
        bars = max((y for trace in traces if trace.bar_width for y in trace.y), default=0)
        taken: dict[int, list[float]] = {-1: [], 1: []}
        for pin, trace in pins:
            y = min(max(bars, pin.y) + line / 4, self.chart.top - line)
            # Of two marks that are close, the left one is labelled on its left if there is room.
            has_neighbour = any(0 < other.x - pin.x < (high - low) / 4 for other in trace.pins)
            side = -1 if pin.x > low + (0.22 if has_neighbour else 0.62) * (high - low) else 1
            while any(abs(y - other) < line * 0.99 for other in taken[side]):
                y += line / 4
            taken[side].append(y)
            stem = Line2D(
                [pin.x] * 2, [0, pin.y], color=self.chart.style["ink"], linewidth=1.5, dashes=(4, 4)
            )
            dot = Line2D(
                [pin.x], [pin.y], color=trace.look["colour"], marker="o", markersize=11, clip_on=False
            )
            align = "left" if side > 0 else "right"
            label = axes.text(pin.x + side * (high - low) / 70, y, pin.label, ha=align, va="bottom")
            for mark in (axes.add_line(stem), axes.add_line(dot), label):
                self.at_step(mark, trace.step)

    def contents(self, axes: Axes, plot: Plot, height: float) -> None:
        # A little wider than the axes, so that a spike on the edge shows whole.
        beside, below = 5 / axes.bbox.width, 5 / height
        clip_box = TransformedBbox(Bbox.from_extents(-beside, -below, 1 + beside, 1), axes.transAxes)
        # Solid lines go under dashed ones, and those under dots, so that curves which coincide all show.
        for trace in sorted(plot.traces, key=lambda trace: -(trace.look["dashes"] or [math.inf])[0]):
            fill = (0.35 if trace.shaded else 0.85) if trace.bar_width else trace.look["fill"]
            if trace.x and fill:
                axes.add_artist(self.at_step(_area(trace, fill), trace.step))
            if trace.x and not trace.bar_width:
                # A white edge keeps dots distinct on a line that they coincide with, in greyscale too.
                edge = trace.look | {
                    "colour": "white",
                    "width": trace.look["width"] + trace.look.get("halo", 0),
                }
                for look in (edge, trace.look) if trace.look.get("halo") else (trace.look,):
                    line = self.at_step(_line(trace._replace(look=look), self.scale**1.5), trace.step)
                    axes.add_artist(line).set_clip_box(clip_box)
        for trace in plot.traces:
            if trace.shaded and trace.shaded[0]:
                part = trace._replace(x=trace.shaded[0], y=trace.shaded[1])
                axes.add_artist(self.at_step(_area(part, 0.85 if trace.bar_width else 0.35), trace.step))
        self.pins(axes, plot.traces, height)
        if plot.note:
            # In whichever top corner the curves leave clearer.
            low, high = self.chart.xlim
            points = [point for trace in plot.traces for point in zip(trace.x, trace.y, strict=True)]
            left = max((y for x, y in points if x < low + 0.3 * (high - low)), default=0)
            right = max((y for x, y in points if x > high - 0.3 * (high - low)), default=0)
            x, side = (0.98, "right") if right <= left or right < self.chart.top / 2 else (0.02, "left")
            # Line by line, so that each is aligned by the browser, in the font that it really has.
            for row, words in enumerate(plot.note.split("\n"), start=1):
                text = axes.text(
                    x, 1 - row * 1.2 * self.font / height, words, transform=axes.transAxes, ha=side
                )
                self.at_step(text, max(trace.step for trace in plot.traces))

    def draw(self) -> Figure:
        chart, font = self.chart, self.font
        top = self.height - 4.0
        if chart.title:
            self.write(
                self.width / 2, top, chart.title, room=self.width, size=font * 1.1, ha="center", va="top"
            )
            top -= 1.5 * font
        top -= self.legend(top)
        heading = 1.15 * font if any(plot.title for plot in chart.plots) else 0.3 * font
        bottom = 2.9 * font
        step_y = max((top - bottom) / self.rows, heading + 10)
        height = step_y - heading - (0.55 * font if self.rows > 1 else 0)
        yticks = _ticks(0, chart.top, min(height / (2.2 * font), 5))
        ylabels = tick_labels(yticks)
        left = 1.9 * font + max(_text_width(label, font) for label in ylabels)
        gap = 1.5 * font
        step_x = max((self.width - left) / chart.columns, gap + 10)
        width = step_x - gap
        whole = bool(chart.plots[0].traces[0].bar_width)
        longest = max(_text_width(label, font) for label in tick_labels(_ticks(*chart.xlim, 8, whole=whole)))
        xticks = _ticks(*chart.xlim, min(width / (longest + 1.4 * font), 12 if whole else 9), whole=whole)
        # A long label at the very end of the axis would run off the figure.
        room = (chart.xlim[1] - chart.xlim[0]) * max(longest / 2 - gap, 0) / width
        xticks = [tick for tick in xticks if not room or tick <= chart.xlim[1] - room]
        for index, plot in enumerate(chart.plots):
            row, column = divmod(index, chart.columns)
            x, y = left + column * step_x, bottom + (self.rows - 1 - row) * step_y
            box = (x / self.width, y / self.height, width / self.width, height / self.height)
            axes = self.figure.add_axes(box, xlim=chart.xlim, ylim=(0, chart.top))
            if self.rows > 1:  # a tint ties each title to the panel under it
                tint = Rectangle((0, 0), 1, 1 + heading / height, transform=axes.transAxes, clip_on=False)
                axes.add_artist(tint).set(facecolor=chart.style["grid"], alpha=0.35, zorder=-1)
            lowest = index + chart.columns >= len(chart.plots)
            axes.set_xticks(xticks if lowest else [], tick_labels(xticks) if lowest else [])
            axes.set_yticks([] if column else yticks, [] if column else ylabels)
            rules = [[(chart.xlim[0], tick), (chart.xlim[1], tick)] for tick in yticks[1:]]
            axes.add_artist(PolyCollection(rules, closed=False, edgecolors=chart.style["grid"], zorder=0))
            self.contents(axes, plot, height)
            if plot.title:
                self.write(
                    x + width / 2, y + height + 0.15 * font, plot.title, room=step_x * 1.1, ha="center"
                )
        self.write(
            (left + self.width - gap) / 2, 0.35 * font, chart.xlabel, room=self.width - left, ha="center"
        )
        middle = (bottom + top - heading) / 2
        self.write(2, middle, chart.ylabel, room=self.height, rotation=90, va="center")
        return self.figure


def theme_settings(style: dict[str, Any]) -> dict[Any, Any]:
    """matplotlib's own defaults, whatever the user's matplotlibrc says, then the theme's."""
    ink, axis = style["ink"], style["axis"]
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    return defaults | {
        "font.size": style["font_size"],
        "text.color": ink,
        "text.hinting": "no_hinting",
        "axes.labelcolor": ink,
        "axes.edgecolor": axis,
        "axes.linewidth": 1.3,
        "axes.facecolor": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.color": axis,
        "ytick.color": axis,
        "xtick.labelcolor": ink,
        "ytick.labelcolor": ink,
        "xtick.major.size": 6,
        "xtick.major.width": 1.3,
        "lines.scale_dashes": False,
        "svg.hashsalt": "slidegen",
        "pdf.fonttype": 42,
    }


def draw(chart: Chart, kind: str) -> bytes:
    """`kind` is svg, png or pdf for a file, or "inline" for an SVG that takes its fonts from the page."""
    file_type = "svg" if kind == "inline" else kind
    buffer = io.BytesIO()
    drawing = _Drawing(chart)
    settings: Any = theme_settings(chart.style) | {
        "font.size": drawing.font,
        "axes.spines.left": False,
        "ytick.major.size": 0,
        "ytick.major.pad": 7,
        "axes.titley": 1.0,  # or matplotlib measures every label to place a title that is not there
        "svg.fonttype": "none" if kind == "inline" else "path",
    }
    try:
        with mpl.rc_context(settings), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a glyph that matplotlib's font lacks comes from the browser's
            figure = drawing.draw()
            background = "none" if kind == "inline" else "white"
            figure.savefig(
                buffer, format=file_type, dpi=144, facecolor=background, metadata=_NO_DATES[file_type]
            )
    except (ValueError, TypeError, KeyError) as error:
        raise Problem(f"cannot draw this figure: {str(error).strip().splitlines()[-1]}") from error
    return for_inlining(buffer.getvalue().decode()).encode() if kind == "inline" else buffer.getvalue()
