"""One level of groups. Given the shared unknowns, each group's own is integrated out by itself.

That leaves no funnel. The points of each integral are centred and scaled on that group's conditional
posterior, so it does not matter whether its prior or its likelihood is the narrower.
"""

from collections.abc import Sequence
from functools import cached_property

from slidegen.bayes.numeric.evaluate import names_in
from slidegen.bayes.written.laws import LAWS, placed, unbounded
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model
from slidegen.bayes.written.target import CELLS, Outcome, Rows, Target, Values, rows_for
from slidegen.support.lazy import Array, np, special

# The step and the reach of ever finer trapezoid rules in u, where the distance in sds is 2 sinh(u / 2).
_RULES = ((0.5, 9), (0.4, 20), (0.25, 52), (0.1, 200), (0.04, 800))


def _some(values: Values, which: Array) -> Values:
    return {name: value[which] for name, value in values.items()}


class Conditionals:
    """The unknown of each group, or of one. The axes of an array are nodes, points and groups."""

    def __init__(self, model: Model, line: Line, label: str | None = None) -> None:
        self.line, self.law = line, LAWS[line.law]
        column = np.asarray(model.columns.named[line.index].numbers)
        among = None if label is None else column == model.levels[line.name][label]
        self.rows = rows_for(model, line) if among is None else Rows(model, np.flatnonzero(among)[:1])
        own = [outcome for outcome in model.outcomes if line.name in names_in(*outcome.arguments)]
        self.outcomes = [Outcome(model, outcome, line.index, among) for outcome in own]
        for outcome in self.outcomes if among is not None else ():
            outcome.rows.groups[line.name] = np.zeros(len(outcome.y), dtype=int)
        self.starts = [np.unique(item.rows.groups[line.name], return_index=True)[1] for item in self.outcomes]
        self.count = len(self.starts[0])
        self.cost = self.count + sum(len(outcome.y) for outcome in self.outcomes)
        self.may_split = any(LAWS[item.law].has_heavy_tails for item in (line, *own))

    def _at(self, t: Array, values: Values) -> tuple[Array, Array]:
        x, logs = placed(self.law, t, self.rows.evaluate(self.line.arguments, values))
        for outcome, starts in zip(self.outcomes, self.starts, strict=True):
            of_rows = outcome(values | {self.line.name: x})
            logs = logs + (
                of_rows if len(starts) == len(outcome.y) else np.add.reduceat(of_rows, starts, axis=-1)
            )
        return x, np.where(np.isnan(logs), -np.inf, logs)

    def _climb(self, centre: Array, scale: Array, values: Values, rounds: int) -> tuple[Array, Array]:
        """Newton's method, until the centre is near the mode and a step of `scale` drops by about a half."""
        best, height = centre.copy(), np.full(centre.shape, -np.inf)
        limit, active = np.full(centre.shape, 8.0), np.arange(len(centre))
        for turn in range(rounds):
            at, step = centre[active], scale[active]
            left, middle, right = self._at(np.stack([at - step, at, at + step]), _some(values, active))[1]
            overshot = middle < height[active] - 0.3
            bend = np.nan_to_num(2 * middle - left - right, nan=100, posinf=100)
            move = np.nan_to_num((right - left) / 2 / np.maximum(bend, 1e-9)).clip(
                -limit[active], limit[active]
            )
            move = np.where(np.isfinite(left + right), move, 0)
            best[active], height[active] = (
                np.where(overshot, best[active], at),
                np.where(overshot, height[active], middle),
            )
            centre[active] = np.where(overshot, (at + best[active]) / 2, at + move * step)
            scale[active] = np.where(
                overshot, step, step * bend.clip(1 / 16, 1e4) ** (-0.5 if turn < 3 else -0.3)
            )
            limit[active] = np.where(overshot, 2, 3 * limit[active])
            active = active[
                (overshot | (np.abs(move) > 0.3) | (np.abs(np.log(np.abs(bend))) > 1)).any(axis=1)
            ]
            if not len(active):
                break
        return centre, scale

    def _peaks(self, values: Values, count: int, rounds: int) -> tuple[Array, Array]:
        centre, scale = np.zeros((count, self.count)), np.ones((count, self.count))
        if self.law.scipy:
            given = self.rows.evaluate(self.line.arguments, values)
            shares = np.array([0.3, 0.7])[:, None, None]
            low, high = unbounded(self.law.ask("ppf", (shares,), given), *self.law.bounds(*given))
            is_known = (
                np.isfinite(high - low)
                & (high > low)
                & ((high - low < 30) | (self.law.support == LAWS["Normal"].support))
            )
            centre, scale = (
                centre + np.where(is_known, (low + high) / 2, 0),
                scale * np.where(is_known, high - low, 1),
            )
        return self._climb(centre, scale, values, rounds)

    def _nodes(
        self, peaks: tuple[Array, Array], values: Values, rule: int, shift: Array = 0, parts: int = 1
    ) -> tuple[Array, Array]:
        """The unknown's values, and the log of each one's area."""
        (centre, scale), (step, reach) = peaks, _RULES[rule]
        step, reach = step / parts, reach * parts
        u = step * (np.arange(-reach, reach + 1)[:, None, None] + shift)
        x, logs = self._at(centre + scale * (2 * np.sinh(u / 2)), values)
        return x, logs + np.log(step * np.cosh(u / 2)) + np.log(scale)

    def _integrals(self, peaks: tuple[Array, Array], values: Values, rule: int) -> tuple[Array, Array]:
        """The log of each, and whether half of the nodes give much the same and the last hold nothing."""
        logs = self._nodes(peaks, values, rule)[1]
        top = np.nan_to_num(logs.max(axis=0), neginf=0)
        areas = np.exp(logs - top)
        even, odd = areas[::2].sum(axis=0), areas[1::2].sum(axis=0)
        is_good = (np.abs(even - odd) <= 5e-3 * (even + odd)) & (areas[0] + areas[-1] <= 1e-7 * (even + odd))
        return np.log(even + odd) + top, is_good & (peaks[1] > 1e-11 * np.abs(peaks[0]))

    def integrate(
        self, values: Values, count: int, *, roughly: bool = False
    ) -> tuple[Array, Array, tuple[Array, Array]]:
        """For each point: the log of the product of the integrals, the rule that it took, and the peaks."""
        peaks = self._peaks(values, count, 12 if roughly else 80)
        totals, rules = np.full(count, np.nan), np.zeros(count, dtype=int)
        left = np.flatnonzero(np.isfinite(peaks[0] + peaks[1]).all(axis=1))
        # With heavy tails a second mode may lie far from the first, where only a long rule looks.
        first = 2 if self.may_split else 0
        for rule in range(first, first + 2 if roughly else len(_RULES)):
            size = max(4 * CELLS // (2 * _RULES[rule][1] * self.cost), 1)
            for batch in np.split(left, range(size, len(left), size)):
                logs, is_good = self._integrals(
                    (peaks[0][batch], peaks[1][batch]), _some(values, batch), rule
                )
                if roughly and rule > first:
                    is_good = peaks[1][batch] > 1e-11 * np.abs(peaks[0][batch])
                totals[batch], rules[batch] = np.where(is_good.all(axis=1), logs.sum(axis=1), np.nan), rule
            if not len(left := left[np.isnan(totals[left])]):
                break
        return totals, rules, peaks

    def nodes(
        self, values: Values, weights: Array, shifts: Array, *, finely: bool = False
    ) -> tuple[Array, Array]:
        """Of one group: values and their shares, with a row for each point.

        Each row's nodes are shifted, so that those of all the rows together lie evenly.
        `finely` puts them closer, which helps a quantile more than further rows would.
        """
        size, count = max(CELLS // (4 * self.cost), 1), len(weights)
        batches = [np.s_[start : start + size] for start in range(0, count, size)]
        found = [self.integrate(_some(values, batch), len(weights[batch])) for batch in batches]
        rules = np.concatenate([rules for _, rules, _ in found])
        rule = next(rule for rule in range(len(_RULES)) if weights[rules > rule].sum() < 1e-4)
        parts = [
            self._nodes(
                peaks,
                _some(values, batch),
                rule,
                shifts[batch, None] - 0.5,
                max(3 - rule, 1) if finely else 1,
            )
            for batch, (_, _, peaks) in zip(batches, found, strict=True)
        ]
        x, logs = (np.concatenate(part, axis=1)[:, :, 0].T for part in zip(*parts, strict=True))
        return x, np.nan_to_num(special.softmax(logs, axis=1))


class Hierarchy(Target):
    """The shared unknowns, with those of the groups integrated out."""

    def __init__(self, model: Model, shared: Sequence[Line], grouped: Line) -> None:
        super().__init__(model, shared)
        self.grouped, self.conditionals = grouped, Conditionals(model, grouped)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        lines = self.model.outcomes
        return [
            Outcome(self.model, line) for line in lines if self.grouped.name not in names_in(*line.arguments)
        ]

    @property
    def cost(self) -> int:
        return super().cost + 3 * self.conditionals.cost

    def log_likelihood(self, values: Values, count: int, *, roughly: bool) -> Array:
        integrals = self.conditionals.integrate(values, count, roughly=roughly)[0]
        return super().log_likelihood(values, count, roughly=roughly) + integrals
