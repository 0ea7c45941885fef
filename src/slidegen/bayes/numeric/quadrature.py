"""Integration of a density known by its logarithm.

The support is stretched onto the whole line, where a power law at either end becomes an exponential
tail with a known integral. The rest is cut into panels, halved until Gauss-Legendre sums agree.
Unlike scipy's `quad`, this finds needles, takes whole arrays at once, and leaves a table for quantiles.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import as_text

_FARTHEST = 1e60
_TOLERANCE = 1e-11
_MOST_PANELS = 50_000


class NoArea(Problem):
    """The density is 0 on the whole of the range."""


class Diverges(Problem):
    """The area towards an end of the range is infinite."""


@dataclass(frozen=True)
class Stretch:
    """A change of variable from t, on the whole line, to x in the support. The sliders have it too."""

    low: float
    high: float

    def x(self, t: Array) -> Array:
        if math.isinf(self.low):
            return np.sinh(t) if math.isinf(self.high) else self.high - np.exp(-t)
        if math.isinf(self.high):
            return self.low + np.exp(t)
        gap = (self.high - self.low) * special.expit(-np.abs(t))
        return np.where(t < 0, self.low + gap, self.high - gap)

    def t(self, x: Array) -> Array:
        if math.isinf(self.low) and math.isinf(self.high):
            return np.arcsinh(x)
        from_low = 0 if math.isinf(self.low) else np.log(x - self.low)
        return from_low - (0 if math.isinf(self.high) else np.log(self.high - x))

    def log_slope(self, t: Array) -> Array:
        if math.isinf(self.low):
            return np.logaddexp(t, -t) - math.log(2) if math.isinf(self.high) else -t
        if math.isinf(self.high):
            return t
        return math.log(self.high - self.low) - np.logaddexp(0, t) - np.logaddexp(0, -t)

    def reach(self) -> tuple[float, float]:
        """The range of t in which doubles can still tell x from the end of the support."""

        def inside(end: float, inward: int) -> float:
            if math.isinf(end):
                return -inward * _FARTHEST
            return end + inward * min(max(abs(end) * 1e-11, 1 / _FARTHEST), (self.high - self.low) / 1e4)

        return float(self.t(inside(self.low, 1))), float(self.t(inside(self.high, -1)))


class Tail(NamedTuple):
    """Beyond `t`, the integrand is exp(log_height - decay * distance)."""

    t: float
    log_height: float
    decay: float

    @property
    def log_area(self) -> float:
        if self.log_height == -math.inf:
            return -math.inf
        return self.log_height - math.log(self.decay) if self.decay > 1e-7 else math.inf


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    nodes, weights = np.polynomial.legendre.leggauss(10)
    return (nodes + 1) / 2, weights / 2


class Integral:
    """The integral of exp(log_density) over a support, panel by panel. Call it with numpy's warnings off."""

    def __init__(
        self, log_density: Callable[[Array], Array], stretch: Stretch, landmarks: Iterable[float]
    ) -> None:
        self.log_density = log_density
        self.stretch = stretch
        self.landmarks = list(landmarks)
        self.tails = self.tails_of(log_density)
        for tail, end in zip(self.tails, (stretch.low, stretch.high), strict=True):
            if tail.log_area == math.inf:
                raise Diverges(
                    f"the formula has no finite area: it diverges towards {as_text(end)}", key="pdf"
                )
        self.edges = self._refine(self._first_edges())
        panels = self._log_areas(self.edges[:-1], self.edges[1:])
        pieces = np.concatenate([[self.tails[0].log_area], panels, [self.tails[1].log_area]])
        self.log_area = float(special.logsumexp(pieces))
        self.shares = np.exp(pieces - self.log_area)
        self.cumulative = np.cumsum(self.shares)[:-1]  # at each edge

    def log_integrand(self, t: Array) -> Array:
        return self.log_density(self.stretch.x(t)) + self.stretch.log_slope(t)

    def tails_of(self, log_density: Callable[[Array], Array]) -> list[Tail]:
        found = []
        for end, inward in zip(self.stretch.reach(), (1, -1), strict=True):
            x = self.stretch.x(np.array([end, end + inward]))
            t = self.stretch.t(x)  # of the rounded x, or the rounding would pass for a slope
            outer, inner = log_density(x) + self.stretch.log_slope(t)
            found.append(Tail(float(t[0]), float(outer), float((inner - outer) / abs(t[1] - t[0]))))
        return found

    def _first_edges(self) -> Array:
        first, last = (tail.t for tail in self.tails)
        marks = self.stretch.t(np.array(self.landmarks, dtype=float))
        edges = np.concatenate([np.arange(-140, 140, 2.0), np.arange(-12, 12, 0.125), marks, [first, last]])
        edges = np.unique(edges[(first <= edges) & (edges <= last)])
        # In logs, even a needle slopes up from far away: climb each slope, and close in on its top.
        heights = self.log_integrand(edges)
        peaks = np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:])) + 1
        peaks = peaks[np.argsort(-heights[peaks])[:20]]
        low, high, rows = edges[peaks - 1], edges[peaks + 1], np.arange(len(peaks))
        for _ in range(14):
            grid = np.linspace(low, high, 17, axis=1)
            best = np.clip(np.argmax(self.log_integrand(grid), axis=1), 1, 15)
            low, high = grid[rows, best - 1], grid[rows, best + 1]
        steps = 4.0 ** -np.arange(21)
        around = (np.concatenate([low, edges[peaks]])[:, None] + np.concatenate([steps, -steps])).ravel()
        return np.unique(np.concatenate([edges, around[(first < around) & (around < last)]]))

    def nodes(self, low: Array, high: Array) -> tuple[Array, Array]:
        """Gauss-Legendre points in t, a row for each panel, and the log of each one's area."""
        points, weights = _gauss_legendre()
        width = (high - low)[..., None]
        t = low[..., None] + width * points
        return t, self.log_integrand(t) + np.log(width * weights)

    def _log_areas(self, low: Array, high: Array) -> Array:
        return np.logaddexp.reduce(self.nodes(low, high)[1], axis=-1)

    def _refine(self, edges: Array) -> Array:
        low, high = edges[:-1], edges[1:]
        whole = self._log_areas(low, high)
        settled = -math.inf
        kept = [edges]
        while len(low):
            middle = (low + high) / 2
            left, right = self._log_areas(low, middle), self._log_areas(middle, high)
            halves = np.logaddexp(left, right)
            total = np.logaddexp(settled, np.logaddexp.reduce(halves))
            if total == -math.inf:
                raise NoArea("the formula is 0 wherever the parameter could be", key="pdf")
            share = np.exp(halves - total)
            error = np.abs(np.exp(whole - total) - share)
            # A huge logarithm has few digits left after the point, and halving cannot bring them back.
            rough = ~(error < _TOLERANCE + share * abs(total) * 1e-14)
            exhausted = rough & (high - low < 1e-14 * np.maximum(np.abs(middle), 1e-20))
            stuck = exhausted & ~(error < 1e-7) | np.isposinf(halves)
            if stuck.any():
                where = as_text(round(float(self.stretch.x(middle[stuck][0])), 12))
                raise Problem(f"the formula has no finite area that can be found near {where}", key="pdf")
            rough &= ~exhausted
            settled = np.logaddexp.reduce(halves[~rough], initial=settled)
            kept.append(middle[share > 1e-18])
            if sum(map(len, kept)) > _MOST_PANELS:
                raise Problem("the formula swings too quickly to be integrated", key="pdf")
            low = np.concatenate([low[rough], middle[rough]])
            high = np.concatenate([middle[rough], high[rough]])
            whole = np.concatenate([left[rough], right[rough]])
        return np.unique(np.concatenate(kept))

    def share_below(self, t: Array) -> Array:
        inner = np.clip(t, self.edges[0], self.edges[-1])
        panel = np.searchsorted(self.edges, inner, side="right") - 1
        share = self.cumulative[panel] + np.exp(self._log_areas(self.edges[panel], inner) - self.log_area)
        left, right = (np.nan_to_num(np.exp(-tail.decay * np.abs(t - inner))) for tail in self.tails)
        share = np.where(t < inner, self.shares[0] * left, share)
        return np.clip(np.where(t > inner, 1 - self.shares[-1] * right, share), 0, 1)

    def t_of_share(self, p: Array) -> Array:
        panel = np.clip(np.searchsorted(self.cumulative, p) - 1, 0, len(self.edges) - 2)
        low, high = self.edges[panel], self.edges[panel + 1]
        t = (low + high) / 2
        for _ in range(60):  # Newton's method, falling back on halving when it would leave the bracket
            excess = self.share_below(t) - p
            if np.all(np.abs(excess) <= 1e-14 * p):
                break
            low, high = np.where(excess < 0, t, low), np.where(excess < 0, high, t)
            guess = t - excess / np.exp(self.log_integrand(t) - self.log_area)
            t, before = np.where((low <= guess) & (guess <= high), guess, (low + high) / 2), t
            if np.all(np.abs(t - before) <= 4e-16 * np.abs(t)):
                break
        first, last = self.tails
        t = np.where(p < self.shares[0], first.t + np.log(p / self.shares[0]) / first.decay, t)
        return np.where(1 - p < self.shares[-1], last.t - np.log((1 - p) / self.shares[-1]) / last.decay, t)

    def moment(self, power: int, centre: float) -> float:
        """E[(X - centre)^power]; infinite if one tail diverges, and nan if both do and cancel."""
        t, log_areas = self.nodes(self.edges[:-1], self.edges[1:])
        total = np.sum(np.exp(log_areas - self.log_area) * (self.stretch.x(t) - centre) ** power)
        ends = (self.stretch.low, self.stretch.high)
        weighted = self.tails_of(lambda x: self.log_density(x) + power * np.log(np.abs(x - centre)))
        for end, share, tail in zip(ends, self.shares[[0, -1]], weighted, strict=True):
            if math.isinf(end):
                total += np.sign(end) ** power * np.exp(tail.log_area - self.log_area)
            else:
                total += share * (end - centre) ** power
        return float(total)
