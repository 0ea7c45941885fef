"""The points of a formula's graph: broken at its poles and jumps, and where it has no value."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from slidegen.bayes.numeric.formula import Formula
from slidegen.figures.figure import Range
from slidegen.figures.kinds.curve import Graphs
from slidegen.figures.marks import Axis, Intervals, Line, Mark, Panel, Points
from slidegen.support.lazy import Array, np

_MOST_DOTTED = 12  # jumps that get open and closed dots
_FINE = 1 / 1500  # of the figure: less than a pixel


class _Trace:
    def __init__(self, formula: Formula, window: Range) -> None:
        self.formula, self.window, self.width = formula, window, window[1] - window[0]
        # Round numbers and the formula's own, since that is where it jumps or has a value apart.
        places = 3 - math.floor(math.log10(self.width))
        self.even = np.linspace(*window, 1201)
        own = [x for x in (0, *formula.landmarks) if window[0] < x < window[1]]
        self.x = np.unique(np.concatenate([window, self.even.round(places).clip(*window), own]))
        self.places = places + 6
        self.extent = -self._top(-1), self._top(1)

    def at(self, x: Array) -> Array:
        """With nan where it has no value. What is infinite is merely far off the figure."""
        return np.clip(self.formula(np.asarray(x, dtype=float)).value, -1e301, 1e301)

    def _top(self, side: int) -> float:
        """The highest value or, beside a pole, one that leaves the rest readable. `side` -1 turns it over."""
        x, y, tops = self.x, side * self.at(self.x), []
        ordinary = side * self.at(self.even)
        ordinary = ordinary[np.abs(ordinary) < 1e300]
        if not len(ordinary):
            return float(np.max(y, where=np.abs(y) < 1e300, initial=0))
        for zoom in range(7):  # a peak levels off when it is looked at more closely, and a pole does not
            best = int(np.argmax(np.nan_to_num(y, nan=-np.inf)))
            tops.append(y[best])
            peak = x[best]
            x = (peak + self.width / 1000 / 30**zoom * np.linspace(-1, 1, 61)).clip(*self.window)
            y = side * self.at(x)
        low, high, highest = np.quantile(ordinary, [0.15, 0.85, 0.995])
        # Rounding leaves a huge number where a point falls right on a pole.
        is_hit = tops[-1] > 1e300 or (tops[-1] / 1e9 > highest - low > 0 and np.nanmin(y) < tops[-1] / 2)
        if not is_hit and tops[-1] - tops[-4] <= 1e-3 * (tops[-1] - low):
            self.x = np.unique([*self.x, peak])
            return float(tops[-1])
        return float(min(highest, high + (high - low)) if high > low else highest)

    def _breaks(self, limits: Range) -> tuple[Array, Array]:
        """Points on each side of each break, found by halving every stretch towards its greater change."""

        def change(first: Array, second: Array) -> Array:
            return np.where(
                np.isnan(first) != np.isnan(second), np.inf, np.nan_to_num(np.abs(second - first))
            )

        left, right = self.x[:-1], self.x[1:]
        before, after = self.at(left), self.at(right)
        for _ in range(36):
            between = self.at(middle := (left + right) / 2)
            is_left = change(before, between) > change(between, after)
            left, right = np.where(is_left, left, middle), np.where(is_left, middle, right)
            before, after = np.where(is_left, before, between), np.where(is_left, between, after)
        broken = change(before, after) > 3 * _FINE * (limits[1] - limits[0])
        return left[broken], right[broken]

    def _dots(self, left: Array, right: Array, limits: Range) -> tuple[list[Range], list[Range]]:
        """At each jump: open dots at the ends that it does not reach, and a closed one at its value."""
        opened, closed, close = [], [], 3 * _FINE * (limits[1] - limits[0])
        for x in np.unique(((left + right) / 2).round(self.places)).tolist():
            sides = [x + side * 1e-8 * self.width for side in (-1, 1) if x != self.window[side > 0]]
            value, *ends = self.at([x, *sides]).tolist()
            if not all(limits[0] <= end <= limits[1] for end in ends if end == end):
                continue  # a pole
            if apart := [(x, end) for end in ends if end == end and not abs(end - value) <= close]:
                opened += apart
                closed += [(x, value)] if limits[0] <= value <= limits[1] else []
        return opened, closed

    def marks(self, limits: Range, label: str, **whose: Any) -> Iterator[Mark]:
        left, right = self._breaks(limits)
        height = limits[1] - limits[0]
        # Points crowd towards each break and end, where a curve may be steep.
        nearby = self.width * np.geomspace(1e-9, 1e-3, 13)
        crowded = np.add.outer(np.append(left[:100], self.window), np.append(nearby, -nearby)).clip(
            *self.window
        )
        x = np.unique(np.concatenate([self.x, left, right, crowded.ravel()]))
        y = np.clip(self.at(x), limits[0] - height, limits[1] + height)
        xs: list[float] = []
        ys: list[float] = []
        for start, end in pairwise([0, *(int(np.searchsorted(x, end)) + 1 for end in left), len(x)]):
            known = ~np.isnan(y[start:end])
            across, up = x[start:end][known], y[start:end][known]
            if len(across) > 1 and across[-1] - across[0] > 1e-8 * self.width:
                kept = _needed(across / self.width, up / height)
                xs += [*across[kept].tolist(), math.nan]
                ys += [*up[kept].tolist(), math.nan]
        yield Line(xs, ys, label=label, **whose)
        opened, closed = self._dots(left, right, limits)
        if len(opened) <= _MOST_DOTTED:
            yield Points([x for x, _ in opened], [y for _, y in opened], 12, hollow=True, **whose)
            yield Points([x for x, _ in closed], [y for _, y in closed], 12, **whose)


def _needed(x: Array, y: Array) -> list[int]:
    """Those points without which the line would visibly move."""
    kept, waiting = [0, len(x) - 1], [(0, len(x) - 1)]
    while waiting:
        first, last = waiting.pop()
        across, up = x[first : last + 1] - x[first], y[first : last + 1] - y[first]
        away = np.abs(across * up[-1] - up * across[-1])
        if away.max() > _FINE / 3 * math.hypot(across[-1], up[-1]):
            kept.append(farthest := first + int(away.argmax()))
            waiting += [(first, farthest), (farthest, last)]
    return sorted(kept)


def _limits(extents: list[Range]) -> Range:
    low, high = min(low for low, _ in extents), max(high for _, high in extents)
    if high - low <= 1e-12 * abs(high):
        return (min(0, 2 * low), max(0, 2 * high)) if high else (-1, 1)
    height = high - low
    # An axis that nearly reaches 0 goes all the way.
    return (
        0 if -1e-9 * height <= low < height / 3 else low - height / 16,
        max(high, 0) + height / 16 if high > -height / 3 else high + height / 16,
    )


def panel_of(graphs: Graphs, window: Range) -> Panel:
    is_alone = len(graphs.formulas) == 1
    with np.errstate(all="ignore"):
        traces = [_Trace(formula, window) for formula in graphs.formulas]
        limits = graphs.ylim or _limits([trace.extent for trace in traces])
        marks: list[Mark] = []
        for index, (trace, name) in enumerate(zip(traces, graphs.names, strict=True)):
            marks += trace.marks(limits, "" if is_alone else name, role=index, step=index * graphs.steps)
    if limits[0] < 0 < limits[1]:
        marks.append(Intervals([window[0]], [0], [window[1]], [0], role="rule"))
    return Panel(marks, Axis(*window), Axis(*limits), graphs.names[0] if is_alone else "")
