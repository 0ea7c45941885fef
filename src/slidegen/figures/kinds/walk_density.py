"""A walk in one unknown: on its density, with the chain running down beneath it."""

import math
from collections.abc import Iterator

from slidegen.figures.curves.window import is_unbounded, span
from slidegen.figures.figure import Spec
from slidegen.figures.fitting import text_width
from slidegen.figures.kinds.walk_moves import CHAIN, INK, PROPOSAL, Turn
from slidegen.figures.kinds.walk_stage import BIG, Stage, line, window_around
from slidegen.figures.kinds.walk_words import Words
from slidegen.figures.marks import Area, Axis, Intervals, Line, Mark, Text
from slidegen.support.lazy import Array, np

_STRIDES = (1, 2, 5, 10, 20, 50, 100)  # moves from one named row to the next
_MOST_ROWS = 5
_LABEL = 21  # pixels


class OnDensity(Stage):
    """y counts the chain's named rows, from the last one up to the start. The density stands above those."""

    def __init__(self, words: Words, spec: Spec) -> None:
        moves, (self.exact,) = words.moves, words.moves.exact
        self.stride = next(stride for stride in _STRIDES if moves.first <= _MOST_ROWS * stride)
        self.rows = math.ceil(moves.first / self.stride)
        names = (*(f"move {row * self.stride}" for row in range(self.rows, 0, -1)), "start")
        x = Axis(*(spec.xlim or window_around(moves, [span(self.exact)])[0]))
        super().__init__(words, x, Axis(-0.06 * self.rows, 2.2 * self.rows, names=names))
        self.floor, self.tallest = 1.12 * self.rows, 0.92 * self.rows
        self.pixel = (x.high - x.low) / min(0.55 * max(spec.size[0], 700), 0.8 * spec.size[0])
        # A far start must not leave the peak with a few points, nor a bound with a slope.
        ends = [math.nextafter(end, side) for end in self.exact.support for side in (-math.inf, math.inf)]
        grid = np.unique([*np.linspace(x.low, x.high, 120), *np.linspace(*span(self.exact), 120), *ends])
        self.grid = grid[(x.low <= grid) & (grid <= x.high)]
        # A spike has no top, so it is cut off.
        peaks = np.linspace(
            *(self.exact.interval(0.6) if is_unbounded(self.exact) else span(self.exact)), 200
        )
        self.log_peak = moves.log_heights(peaks).max()

    def _tops(self, x: Array) -> Array:
        shares = np.exp(np.minimum(self.moves.log_heights(x) - self.log_peak, 0.5))
        return np.asarray(self.floor + self.tallest * shares)

    def _row(self, number: float | Array) -> float | Array:
        return self.rows - number / self.stride

    def ground(self) -> Iterator[Mark]:
        x, y, role = self.grid.tolist(), self._tops(self.grid).tolist(), self.exact.about.role or "other"
        yield Intervals([self.x.low], [self.floor], [self.x.high], [self.floor], role="rule")
        yield Area(x, y, base=[self.floor] * len(x), role=role)
        yield Line(x, y, role=role)

    def spot(self, point: Array) -> Array:
        return np.array([point[0], self.floor])

    def track(self, turn: Turn) -> Array:
        rows = self._row(np.linspace(turn.number - 1, turn.number, len(turn.path)))
        return np.column_stack([turn.path[:, 0], rows])

    def stay(self, turn: Turn) -> Iterator[Mark]:
        track = self.track(turn)[[0, -1]]
        track[1, 0] = track[0, 0]
        yield from self.went(turn, track)

    def in_hand(self, turn: Turn) -> Iterator[Mark]:
        yield from self._glide(turn) if self.moves.run.method == "HMC" else self._jump(turn)
        # The value is written down.
        x, row = float(turn.state[0]), float(self._row(turn.number))
        yield Intervals([x], [self.floor], [x], [row], role=INK, **turn.during(2))

    def _glide(self, turn: Turn) -> Iterator[Mark]:
        """Time runs down here too, so the path lands on what it proposes."""
        x, top = float(turn.path[0, 0]), self.floor + 1.1 * self.tallest
        path = np.column_stack([turn.path[:, 0], np.linspace(top, self.floor, len(turn.path))])
        yield Intervals([x], [self.floor], [x], [top], role=INK, **turn.during(0))
        yield from self.leaps(path, turn)

    def _jump(self, turn: Turn) -> Iterator[Mark]:
        (here, there), sd = turn.path[:, 0].tolist(), self.moves.run.steps[0]
        x = np.linspace(max(here - 3 * sd, self.x.low), min(here + 3 * sd, self.x.high), 31)
        if x[0] < x[-1]:
            # On the density's own scale, unless it would then be too tall or too flat to see.
            share = np.exp(-np.log(sd * math.sqrt(2 * math.pi)) - self.log_peak).clip(0.1, 1.05)
            bell = self.floor + share * self.tallest * np.exp(-(((x - here) / sd) ** 2) / 2)
            yield line(np.column_stack([x, bell]), role=PROPOSAL, opacity=1, **turn.during(0))
        yield from self.offer(np.array([self.spot(point) for point in turn.path]), BIG, 1, **turn.during(0))
        tops, texts = self._tops(turn.path[:, 0]).tolist(), self.words.heights(turn)
        for at, top, text, role in zip((here, there), tops, texts, (CHAIN, PROPOSAL), strict=True):
            if not self.x.low <= at <= self.x.high:
                continue
            yield Intervals([at], [self.floor], [at], [top], width=6, role=role, **turn.during(1))
            if "×" in text or top > self.floor + 1.05 * self.tallest:  # too low or too high to label
                continue
            # Each number stands on the side that is away from the other, unless the window ends there.
            half, y = (0.4 * text_width(text, _LABEL) + 8) * self.pixel, top + 0.11 * self.tallest
            beside = at + (half if at == max(here, there) else -half)
            within = min(max(beside, self.x.low + half), self.x.high - half)
            y += 0.17 * self.tallest * (within != beside and top < self.floor + 0.8 * self.tallest)
            yield Text([within], [y], [text], True, _LABEL, True, role=role, **turn.during(1))
