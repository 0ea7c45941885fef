"""A walk in two unknowns, on their contours."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from slidegen.figures.figure import Spec
from slidegen.figures.kinds.contours import Joints
from slidegen.figures.kinds.walk_moves import CHAIN, INK, PROPOSAL, Turn
from slidegen.figures.kinds.walk_stage import BIG, Stage, line, window_around
from slidegen.figures.kinds.walk_words import Words
from slidegen.figures.marks import Arrows, Axis, Intervals, Line, Mark, Region, Text
from slidegen.figures.regions import extent, outline
from slidegen.support.lazy import Array, np

_BUMP = 0.2  # of the window: the height of a conditional density
_FAINT = 2e-3  # of its peak, below which it is not drawn


class OnContours(Stage):
    def __init__(self, words: Words, spec: Spec, joints: Joints) -> None:
        ((joint, self.role),) = joints.layers
        self.contours, self.columns = joints.regions(joint), list(words.moves.columns)
        x, y = window_around(words.moves, extent(self.contours))
        super().__init__(words, Axis(*(spec.xlim or x)), Axis(*(spec.ylim or y)))

    def ground(self) -> Iterator[Mark]:
        for contour in self.contours:  # pale, since the moves go over them
            for mark in outline(contour, role=self.role):
                yield replace(mark, opacity=0.4 if isinstance(mark, Line) else 0.06)
        if self.holds(start := self.spot(self.moves.turns[0].path[0])):
            x, y = self._clear_place_near(start).tolist()
            yield Text([x], [y], ["start"], centred=True, size=20)

    def _clear_place_near(self, point: Array) -> Array:
        size, tracks = self.high - self.low, map(self.track, self.moves.turns)
        drawn = np.concatenate([np.linspace(track[:-1], track[1:], 12).reshape(-1, 2) for track in tracks])
        places = point + size * np.array([[0, -0.055], [0, 0.055], [-0.07, 0], [0.07, 0]])
        gaps = (abs(places[:, None] - drawn[self.holds(drawn)]) / size / [1.3, 1]).max(axis=2).min(axis=1)
        is_inside = self.holds(places - 0.03 * size) & self.holds(places + 0.03 * size)
        return np.asarray(places[np.argmax(gaps * is_inside)])

    def spot(self, point: Array) -> Array:
        return np.asarray(point[..., self.columns])

    def track(self, turn: Turn) -> Array:
        is_gibbs = self.moves.run.method == "Gibbs"
        return self.spot(turn.path[[0, min(self.columns) + 1, -1]] if is_gibbs else turn.path)

    def standing(self, turn: Turn) -> Iterator[Mark]:
        if self.moves.run.method != "Gibbs":  # which shows that with each of its draws
            yield from super().standing(turn)

    def in_hand(self, turn: Turn) -> Iterator[Mark]:
        if self.moves.run.method == "Gibbs":
            yield from self._sweep(turn)
        elif self.moves.run.method == "HMC":
            yield from self.leaps(self.track(turn), turn)
        else:
            yield from self._jump(turn)

    def _jump(self, turn: Turn) -> Iterator[Mark]:
        """The proposal's distribution is drawn at one sd and at two."""
        track, angles = self.track(turn), np.linspace(0, 2 * math.pi, 33)
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * self.spot(np.array(self.moves.run.steps))
        for sds in (1, 2):
            x, y = (track[0] + sds * ring).T.tolist()
            yield Region(x, y, role=PROPOSAL, opacity=0.09, **turn.during(0))
        yield from self.offer(track, BIG, 1, **turn.during(0))

    def _sweep(self, turn: Turn) -> Iterator[Mark]:
        for beat, column in enumerate(sorted(self.columns)):
            before, after = self.spot(turn.path[column : column + 2])
            x, y = np.transpose([before, after]).tolist()
            yield Arrows(x, y, gaps=(0, BIG / 2), role=CHAIN, **turn.during(beat))
            is_replaced = turn.clicks[beat] < turn.clicks[-1]
            when = turn.during(beat) | ({"until": turn.clicks[-1]} if is_replaced else {})
            yield from self._conditional(turn.path[column + 1], column, when)
            yield self.dots(after, BIG, role=CHAIN, **when)

    def _conditional(self, drawn: Array, column: int, when: dict[str, Any]) -> Iterator[Mark]:
        """The slice through the joint density that the draw came from, standing on its line."""
        side = self.columns.index(column)
        ends = self.low[side], self.high[side]
        for count in (400, 41):  # first to find where it is
            points = np.tile(drawn, (count + 1, 1))
            points[:, column] = np.sort([*np.linspace(*ends, count), drawn[column]])
            logs = self.moves.log_density(points)
            heights = np.exp(logs - logs.max())
            seen = np.flatnonzero(heights > _FAINT)
            ends = tuple(points[np.clip([seen[0] - 1, seen[-1] + 1], 0, count), column])
        base, across = self.spot(points), 1 - side
        bump, room = base.copy(), self.high[across] - self.low[across]
        has_room_above = base[0, across] + _BUMP * room < self.high[across]
        bump[:, across] += (_BUMP if has_room_above else -_BUMP) * room * heights
        rule = base[:2].copy()
        rule[:, side] = self.low[side], self.high[side]
        (x, x_end), (y, y_end) = rule.T.tolist()
        yield Intervals([x], [y], [x_end], [y_end], role=INK, **when)
        x, y = np.vstack([base[0], bump, base[-1], base[0]]).T.tolist()
        yield Region(x, y, role=PROPOSAL, opacity=0.18, **when)
        yield line(bump, role=PROPOSAL, opacity=1, **when)
