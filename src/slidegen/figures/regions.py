"""From weighted points in the plane to the regions of highest density, and those as marks.

The points are first straightened into a round heap, since no one kernel suits a thin ridge or a funnel.
They are smoothed there, and the density is carried back. The height of each contour is then a quantile of
that density over the points themselves, so smoothing may soften a region's shape, but not change its mass.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from contourpy import contour_generator  # matplotlib's own

from slidegen.figures.figure import Range
from slidegen.figures.marks import Intervals, Line, Mark, Region, Text
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, ndimage, np, special
from slidegen.support.printing import as_percent

LINE = (-math.inf, math.inf)
_FITTED = 3000  # points, which are enough to find the way to straighten them all
_MOST_CELLS = 700  # along one side
_ENOUGH = 200  # points under a kernel
_NOISE = 0.015  # in mean log density: the most that sending a bound away gains by following noise
_NEAREST = 500  # points, which tell how a density meets its bound
_CLEAR = 15  # pixels that a label keeps from other lines


class Contour(NamedTuple):
    mass: float
    points: Array  # a row for each; its rings are closed, and a row of nan follows each


class _Warp:
    """Sends any bound that the points come near to infinity. `sample` is of equal weights."""

    def __init__(self, sample: Array, support: Range) -> None:
        first, last = np.quantile(sample, [0.005, 0.995])
        self.low = support[0] if first - support[0] < (last - first) / 4 else -math.inf
        self.high = support[1] if support[1] - last < (last - first) / 4 else math.inf
        self.is_bounded = (self.low, self.high) != LINE

    def __call__(self, x: Array) -> Array:
        below = np.log(np.maximum(x - self.low, 1e-300)) if self.low > -math.inf else 0
        above = np.log(np.maximum(self.high - x, 1e-300)) if self.high < math.inf else 0
        return below - above if self.is_bounded else x

    def back(self, t: Array) -> tuple[Array, Array]:
        """With the log of its slope."""
        if math.isfinite(width := self.high - self.low):
            log_slope = math.log(width) + special.log_expit(t) + special.log_expit(-t)
            return self.low + width * special.expit(t), log_slope
        if math.isfinite(self.low):
            return self.low + np.exp(t), t
        return (self.high - np.exp(-t), -t) if math.isfinite(self.high) else (t, np.zeros_like(t))


def _drawn_in(z: Array) -> Array:
    """So that a heavy tail takes few cells."""
    return 3 * np.arcsinh(z / 3)


class _Straightened:
    """u is x, standardised. v is how far y is from its centre at that x, in its spread at that x."""

    def __init__(self, sample: Array, supports: Sequence[Range]) -> None:
        self.warps = [_Warp(own, support) for own, support in zip(sample, supports, strict=True)]
        p, q = (warp(own) for warp, own in zip(self.warps, sample, strict=True))
        first, self.middle, last = np.quantile(p, [0.16, 0.5, 0.84])
        self.scale, self.level = (last - first) / 2, np.median(q)
        u, q = _drawn_in((p - self.middle) / self.scale), q - self.level
        self.ends = np.quantile(u, [0.002, 0.998])
        terms = self.terms(u)
        weights, least = 1 / (1 + (q / (3 * np.median(abs(q)))) ** 2), 1e-9 * np.median(abs(q))
        for _ in range(4):  # least squares, with less weight where the spread is large or a point is wild
            self.centre = np.linalg.lstsq(terms * weights[:, None], q * weights, rcond=None)[0]
            misses = abs(q - terms @ self.centre)
            if np.median(misses) < 100 * least:
                raise Problem("one of these two follows from the other, so they have no contours")
            self.spread = np.linalg.lstsq(terms[:, 1:], np.log(misses + least) + 0.635, rcond=None)[0]
            spreads = np.exp(terms[:, 1:] @ self.spread)
            weights = 1 / np.hypot(spreads, misses / 3)

    def terms(self, u: Array) -> Array:
        """A straight line, and bends that level off where the points end."""
        bend = np.tanh((u - self.ends.mean()) / np.ptp(self.ends))
        return np.column_stack([np.sinh(u / 3), np.ones_like(u), u, bend**2, bend * bend**2])

    def __call__(self, points: Array) -> tuple[Array, Array]:
        u = _drawn_in((self.warps[0](points[0]) - self.middle) / self.scale)
        terms = self.terms(u)
        q = self.warps[1](points[1]) - self.level
        return u, _drawn_in((q - terms @ self.centre) / np.exp(terms[:, 1:] @ self.spread))

    def back(self, u: Array, v: Array) -> tuple[Array, Array, Array]:
        """`u` is a column. With the log of the area that a unit square there comes from."""
        terms = self.terms(u[:, 0])
        centre, log_spread = (terms @ self.centre)[:, None], (terms[:, 1:] @ self.spread)[:, None]
        x, along = self.warps[0].back(self.middle + self.scale * 3 * np.sinh(u / 3))
        y, across = self.warps[1].back(self.level + centre + np.exp(log_spread) * 3 * np.sinh(v / 3))
        return x, y, along + across + log_spread + np.log(self.scale * np.cosh(u / 3) * np.cosh(v / 3))


def _cells(sample: Array, count: float) -> tuple[Array, float]:
    """Along one side; and the kernel's sd in cells. It suits the narrowest mode, not the whole spread."""
    ordered, fifth = np.sort(sample), len(sample) // 5
    width = 2 * (ordered[fifth:] - ordered[:-fifth]).min() * max(1.3 * count ** (-1 / 6), 0.2)
    low, high = ordered[0] - 5 * width, ordered[-1] + 5 * width
    cells = np.linspace(low, high, min(int(3 * (high - low) / width), _MOST_CELLS))
    return cells, max(width / (cells[1] - cells[0]), 1)


def _walls(x: Array, weights: Array, warp: _Warp) -> Range:
    """Those of the warp's bounds at which the density is level, or falls less than in proportion."""
    ends = [warp.low, warp.high]
    for side, end in enumerate(ends):
        if math.isfinite(end):
            nearest = np.argsort(abs(x - end))[:_NEAREST]
            logs = np.log(abs(x[nearest] - end) + 1e-300)
            # If the mass within d of the bound is d to some power, this mean is 1 over that power.
            if np.average(logs[-1] - logs, weights=weights[nearest] + 1e-300) < 0.53:
                ends[side] = LINE[side]
    return ends[0], ends[1]


def _share_within(x: Array, support: Range, axis: int) -> Array:
    """Of each cell, whose middle is at `x`."""
    ends = ((end - x) / np.gradient(x, axis=axis) for end in support)
    low, high = (np.nan_to_num(end).clip(-0.5, 0.5) for end in ends)
    return high - low


class _Density:
    def __init__(
        self, points: Array, weights: Array, sample: Array, supports: Sequence[Range], walls: Sequence[Range]
    ) -> None:
        """A bound that is among the `walls` stays where it is."""
        self.map = _Straightened(sample, np.where(np.isfinite(walls), LINE, supports).tolist())
        self.walls = walls
        (self.u, along), (self.v, across) = (_cells(own, 1 / (weights @ weights)) for own in self.map(sample))
        steps, shape = (self.u[1] - self.u[0], self.v[1] - self.v[0]), (len(self.u), len(self.v))
        u, v = self.map(points)
        at = np.nan_to_num([(u - self.u[0]) / steps[0], (v - self.v[0]) / steps[1]])
        i, j = (np.rint(own).clip(0, size - 1).astype(int) for own, size in zip(at, shape, strict=True))
        masses = np.bincount(i * shape[1] + j, weights, math.prod(shape)).reshape(shape)
        masses[[0, -1]], masses[:, [0, -1]] = 0, 0  # what lies beyond the cells
        # Towards a bound that was sent away the density falls steeply, and a broad kernel would raise it.
        broader = [1 if warp.is_bounded else 2.3 for warp in self.map.warps]
        *places, log_areas = self.map.back(self.u[:, None], self.v)
        within = np.ones(shape)
        for axis in (axis for axis in (0, 1) if walls[axis] != LINE):
            within *= _share_within(places[axis], walls[axis], axis)

        def smoothed(*sds: float) -> Array:
            """Only the part of a kernel that is within the walls counts."""
            found = ndimage.gaussian_filter(masses, sds, mode="constant")
            return found if within.all() else found / ndimage.gaussian_filter(within, sds).clip(0.05)

        fine, broad = smoothed(along, across), smoothed(broader[0] * along, broader[1] * across)
        # Where few points lie under the kernel, a broader one takes over, so outer contours are smooth too.
        under = broad * 4 * math.pi * along * across / (weights @ weights)
        smooth = (under * fine + _ENOUGH * broad) / (under + _ENOUGH)
        # Where only a point or two lie, a thin cell would turn their noise into islands.
        smooth[smooth < 1e-4 * smooth.max()] = 0
        smooth[~ndimage.binary_dilation(within > 0)] = 0
        logs = np.log(smooth / math.prod(steps)) - log_areas
        floor = logs[np.isfinite(logs)].min() - 1
        self.logs = np.where(np.isfinite(logs), logs, floor)
        self.logs[[0, -1]], self.logs[:, [0, -1]] = floor, floor  # so that every ring closes
        self.at_points = ndimage.map_coordinates(self.logs, at, order=1, cval=floor)
        self.weights = weights
        # A wall across u stays straight, and so is followed a little better.
        self.merit = weights @ self.at_points + _NOISE * np.isfinite(walls).sum(axis=1) @ [1, 0.7]

    def contours(self, masses: Sequence[float]) -> Iterator[tuple[Array, Array]]:
        order = np.argsort(-self.at_points)
        heights = np.interp(masses, np.cumsum(self.weights[order]), self.at_points[order])
        generator = contour_generator(self.v, self.u, self.logs, line_type="Separate")
        for height in heights:
            found: Any = generator.lines(height)
            rings = np.concatenate([part for ring in found for part in (ring, [[np.nan, np.nan]])])
            x, y, _ = self.map.back(rings[:, 1:], rings[:, :1])
            yield x[:, 0].clip(*self.walls[0]), y[:, 0].clip(*self.walls[1])


def densest_regions(
    x: Array, y: Array, weights: Array, masses: Sequence[float], supports: Sequence[Range] = (LINE, LINE)
) -> list[Contour]:
    kept = np.isfinite(x) & np.isfinite(y)
    points, weights = np.array([x[kept], y[kept]]), weights[kept] / weights[kept].sum()
    picks = np.searchsorted(np.cumsum(weights), (np.arange(_FITTED) + 0.5) / _FITTED)
    sample = points[:, picks.clip(max=len(weights) - 1)]
    if any(np.unique(own, return_counts=True)[1].max() > _FITTED / 20 for own in sample):
        raise Problem(
            "contours are for continuous quantities, and here one value has a probability of its own"
        )
    with np.errstate(all="ignore"):
        # A funnel straightens in one direction only, so both are tried. It needs its bound sent away, as
        # does a spike; but that spreads the points of a level density so thinly that it is all noise there.
        choices = (
            dict.fromkeys([LINE, _walls(every, weights, _Warp(own, support))])
            for every, own, support in zip(points, sample, supports, strict=True)
        )
        tried = (
            (way, _Density(points[::way], weights, sample[::way], supports[::way], walls[::way]))
            for way, walls in product((1, -1), product(*choices))
        )
        way, best = max(tried, key=lambda pair: pair[1].merit)
        found = zip(masses, best.contours(masses), strict=True)
        return [Contour(mass, np.column_stack(pair[::way])) for mass, pair in found]


def extent(contours: Sequence[Contour]) -> tuple[Range, Range]:
    points = np.concatenate([contour.points for contour in contours])
    (left, bottom), (right, top) = np.nanmin(points, axis=0).tolist(), np.nanmax(points, axis=0).tolist()
    return (left, right), (bottom, top)


def outline(contour: Contour, *, label: str = "", **whose: Any) -> list[Mark]:
    """The shadings of several add up, so the middle is darkest."""
    x, y = contour.points.T.tolist()
    shading = Region(x, y, opacity=0.04 if whose["role"] == "prior" else 0.1, **whose)
    return [shading, Line(x, y, label=label, opacity=1, **whose)]


def _nearest(places: Array, others: Array) -> Array:
    """A label is about twice as wide as it is high."""
    gaps = (places[:, None] - others[None]) * [0.5, 1]
    return np.sqrt((gaps**2).sum(axis=2).min(axis=1, initial=1e6))


def _evenly(pixels: Array, size: Array) -> Array:
    """Points along the rings, a few pixels apart, where they are in sight."""
    lengths = np.hypot(*np.diff(pixels.clip(-size, 2 * size), axis=0).T)
    along = np.append(0, np.cumsum(np.nan_to_num(lengths)))
    at = np.linspace(0, along[-1], int(np.clip(along[-1] / 6, 8, 250)), endpoint=False)
    points = np.column_stack([np.interp(at, along, own) for own in pixels.T])
    return points[((points >= 0) & (points <= size)).all(axis=1)]


def _clearances(places: Array, lines: Array, labels: Array, room: Array) -> Array:
    """From the lines, from the other labels and from the edge; each up to what is enough."""
    edge = (np.minimum(places, room - places) * [0.5, 1]).min(axis=1)
    return np.array([_nearest(places, lines), _nearest(places, labels) / 2, edge]).clip(max=_CLEAR)


def _is_slight(ring: Array) -> bool:
    """Whether it is so small or thin that a label would hide its shape."""
    (x, y), length = ring.T, np.hypot(*np.ptp(ring, axis=0))
    return bool(length < 90 or abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 < 14 * length)


def mass_labels(
    contours: Sequence[tuple[Contour, dict[str, Any]]], window: tuple[Range, Range], size: tuple[float, float]
) -> Iterator[Mark]:
    """Each on its line where that is clear of the others, else beside it on a stalk. `size` is in pixels."""
    corner, room = np.array(window)[:, 0], np.array(size)
    scale = room / np.ptp(window, axis=1)
    lines = [_evenly((contour.points - corner) * scale, room) for contour, _ in contours]
    placed = np.empty((0, 2))
    stalks = [
        (reach * math.cos(turn), 0.7 * reach * math.sin(turn))
        for reach in (55, 90, 125)
        for turn in np.arange(8) * math.pi / 4
    ]
    for index, (contour, whose) in enumerate(contours):
        if not len(feet := lines[index][:: 1 + len(lines[index]) // 50]):
            continue
        others = np.concatenate([np.empty((0, 2)), *lines[:index], *lines[index + 1 :]])
        apart = _nearest(feet, others)
        lean = (feet / room) @ [0.5, 1.5]  # of equal places, all take the upper right, and so line up
        clear = _clearances(feet, others, placed, room).min(axis=0)
        best = int(np.argmax(clear + lean))
        foot = place = feet[best]
        if clear[best] < 0.8 * _CLEAR or _is_slight(lines[index]):
            foot = feet[np.argmax(apart.clip(max=_CLEAR) + 4 * lean)]
            places = foot + np.array(stalks)
            scores = [1, 3, 2] @ _clearances(places, np.concatenate(lines), placed, room)
            place = places[np.argmax(scores - np.hypot(*np.transpose(stalks)) / 6)]
        placed = np.vstack([placed, place])
        (x, y), (from_x, from_y) = ((corner + point / scale).tolist() for point in (place, foot))
        if place is not foot:
            yield Intervals([from_x], [from_y], [x], [y], role="rule", step=whose["step"])
        yield Text([x], [y], [as_percent(contour.mass)], centred=True, size=20, on_white=True, **whose)
