"""The marks of a walk that are the same on a density and on contours: the chain, and what it refused."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from slidegen.figures.figure import Range
from slidegen.figures.kinds.walk_moves import CHAIN, PROPOSAL, Moves, Turn
from slidegen.figures.kinds.walk_words import Words
from slidegen.figures.marks import Arrows, Axis, Line, Mark, Panel, Points
from slidegen.support.lazy import Array, np

_REACH = 2  # widths of all the rest; to hold a refusal beyond that would squash the density
_MANY = 60  # dots
BIG = 17  # pixels, for the dots of the move in hand


def window_around(moves: Moves, ground: Sequence[Range]) -> list[Range]:
    """For each unknown. It holds the `ground`, all that the chain has been through, and refusals in reach."""
    paths = [(turn.path[:, moves.columns], turn.taken) for turn in moves.turns]
    held = np.vstack([np.transpose(ground), *(path if taken else path[:1] for path, taken in paths)])
    held = held[np.isfinite(held).all(axis=1)]
    reach = _REACH * np.ptp(held, axis=0)
    low, high = held.min(axis=0) - reach, held.max(axis=0) + reach
    held = np.vstack([held, *(path for path, _ in paths if ((low < path) & (path < high)).all())])
    margin = 0.06 * np.ptp(held, axis=0)
    return list(zip((held.min(axis=0) - margin).tolist(), (held.max(axis=0) + margin).tolist(), strict=True))


def line(points: Array | Sequence[Sequence[float]], **how: Any) -> Line:
    x, y = np.transpose(points).tolist()
    return Line(x, y, **how)


def _joined(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Lines and dots of one look become one mark, which keeps a still picture of many moves light."""
    alike: dict[Mark, list[Mark]] = {}
    for mark in marks:
        if isinstance(mark, Line | Points):
            alike.setdefault(replace(mark, x=(), y=()), []).append(mark)
        else:
            yield mark
    for look, group in alike.items():
        gap = [math.nan] * isinstance(look, Line)
        x, y = ([at for mark in group for at in (*getattr(mark, side), *gap)] for side in "xy")
        yield replace(look, x=x, y=y)


class Stage(ABC):
    """A point of it is a row of x and y."""

    def __init__(self, words: Words, x: Axis, y: Axis) -> None:
        self.words, self.moves, self.x, self.y = words, words.moves, x, y
        self.low, self.high = np.array([x.low, y.low]), np.array([x.high, y.high])
        self.small = 9 if self.moves.first <= _MANY else 5

    @abstractmethod
    def ground(self) -> Iterator[Mark]:
        """The exact answer."""

    @abstractmethod
    def track(self, turn: Turn) -> Array:
        """The move's path, where it stays on record."""

    @abstractmethod
    def in_hand(self, turn: Turn) -> Iterator[Mark]:
        """All that leaves when the next move comes."""

    @abstractmethod
    def spot(self, point: Array) -> Array:
        """Where the chain is seen to stand, for a point with every unknown."""

    def stay(self, turn: Turn) -> Iterator[Mark]:
        """What records that the chain stood still."""
        yield from ()

    def holds(self, points: Array) -> Array:
        return np.asarray(((self.low <= points) & (points <= self.high)).all(axis=-1))

    def dots(self, points: Array | Sequence[Array], size: float, **how: Any) -> Points:
        points = np.atleast_2d(points)
        x, y = points[self.holds(points)].T.tolist()
        return Points(x, y, size=size, **how)

    def offer(self, path: Array, size: float, opacity: float, **when: Any) -> Iterator[Mark]:
        """A dashed path to a ring. If it ends out of sight, it has an arrowhead where it leaves."""
        how = {"role": PROPOSAL, **when}
        inside = self.holds(path)
        if inside[-1] or not inside[0]:
            yield line(path, opacity=opacity, **how)
            yield self.dots(path[-1], size, hollow=True, **how)
            return
        path, outside = np.split(path[: inside.argmin() + 1], [-1])
        way = np.nan_to_num(outside[0] - path[-1], posinf=1e100, neginf=-1e100)
        if way.any():
            with np.errstate(all="ignore"):
                way /= abs(way / (self.high - self.low)).max()
                shares = (np.where(way > 0, self.high, self.low) - path[-1]) / way
            path = np.vstack([path, path[-1] + way * shares[way != 0].min()])
            x, y = np.transpose([path[-1] - way / 50, path[-1]]).tolist()
            yield Arrows(x, y, gaps=(0, 0), **how)
        yield line(path, opacity=opacity, **how)

    def leaps(self, path: Array, turn: Turn) -> Iterator[Mark]:
        if len(path) < _MANY:  # more would run together
            yield self.dots(path[1:-1], 7, role=PROPOSAL, **turn.during(0))
        yield from self.offer(path, BIG, 1, **turn.during(0))

    def went(self, turn: Turn, track: Array) -> Iterator[Mark]:
        yield line(track, role=CHAIN, opacity=0.6, step=turn.clicks[-1])
        yield self.dots(track[-1], self.small, role=CHAIN, step=turn.clicks[-1])

    def _record(self, turn: Turn) -> Iterator[Mark]:
        if turn.taken:
            yield from self.went(turn, self.track(turn))
        else:
            yield from self.offer(self.track(turn), self.small, 0.3, step=turn.clicks[-1])
            yield from self.stay(turn)

    def standing(self, turn: Turn) -> Iterator[Mark]:
        before, after = self.spot(turn.path[0]), self.spot(turn.state)
        if turn.taken and turn.clicks[0] < turn.clicks[-1]:
            yield self.dots(before, BIG, role=CHAIN, step=turn.clicks[0], until=turn.clicks[-1])
        yield self.dots(after, BIG, role=CHAIN, **turn.during(-1 if turn.taken else 0))

    def panel(self, *, steps: bool) -> Panel:
        turns = self.moves.turns
        beyond = sum(not (turn.taken or self.holds(self.track(turn)[-1])) for turn in turns)
        start = self.dots(self.track(turns[0])[0], self.small, role=CHAIN)
        refused_first = sorted(
            [start, *(mark for turn in turns for mark in self._record(turn))],
            key=lambda mark: mark.role == CHAIN,
        )
        marks = [*self.ground(), *refused_first, *self.words.closing(beyond)]
        if not steps:
            return Panel(list(_joined([replace(mark, step=0) for mark in marks])), self.x, self.y)
        marks += [*self.words.opening(), self.dots(self.spot(turns[0].path[0]), BIG, role=CHAIN, until=1)]
        for turn in turns:
            marks += [*self.in_hand(turn), *self.standing(turn), *self.words.of(turn)]
        return Panel(marks, self.x, self.y)
