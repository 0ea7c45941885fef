"""The x axis of a figure of distributions, and the points along it at which each is drawn."""

import math

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed, Named
from slidegen.figures.curves.names import is_of_written
from slidegen.figures.curves.subject import Curves
from slidegen.figures.curves.window import span, window_of
from slidegen.figures.figure import Range
from slidegen.figures.labels import label_text
from slidegen.figures.marks import Axis
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np

MOST_BARS = 120
_MOST_TICKS = 12
_NEAR_AN_END = np.geomspace(1e-6, 2e-2, 9)  # as shares of the axis


def is_whole(distribution: Distribution) -> bool:
    return distribution.discrete and not distribution.listed


class Scale:
    def __init__(self, subject: Curves, xlim: Range | None) -> None:
        self.window, shown = xlim or window_of(subject), subject.distributions
        if xlim and isinstance(shown[0], Named):
            raise Problem("this axis has names, not numbers, so it takes no xlim")
        first, (low, high) = shown[0], map(float, self.window)
        self.axis = Axis(low, high, whole=all(map(is_whole, shown)))
        self.slots: Array = None  # the values that stand evenly spaced, whatever lies between them
        if all(isinstance(item, Listed) for item in shown):
            values = np.unique(np.concatenate([item.outcomes(low, high) for item in shown]))
            is_crowded = np.diff(values).min(initial=np.inf) < (high - low) / 25
            assert isinstance(first, Listed)
            if isinstance(first, Named) or (len(values) <= _MOST_TICKS and is_crowded and not xlim):
                names = tuple(label_text(first.spelt(value)) for value in values.tolist())
                self.slots, self.axis = values, Axis(-0.6, len(values) - 0.4, names=names)
            elif len(values) <= _MOST_TICKS and all(float(f"{value:.4g}") == value for value in values):
                self.axis = Axis(low, high, ticks=tuple(values.tolist()))

    def placed(self, x: Array) -> Array:
        return x if self.slots is None else np.interp(x, self.slots, np.arange(len(self.slots)))

    def points(self, distribution: Distribution, count: int) -> Array:
        low, high = max(self.window[0], distribution.support[0]), min(self.window[1], distribution.support[1])
        if low > high:
            return np.array([])
        if is_whole(distribution):
            # In a wide window, its bars are not to be spent on where it has no mass.
            if high - low > MOST_BARS:
                low, high = max(low, distribution.point(1e-6)), min(high, distribution.point(1 - 1e-6))
            stride = max(math.ceil((high - low) / MOST_BARS), 1)
            return np.arange(math.ceil(low), math.floor(high) + 1, stride, dtype=float)
        if distribution.discrete:
            return distribution.outcomes(low, high)
        parts = [np.linspace(low, high, count)]
        if distribution.proper:  # a needle gets points of its own
            first, last = span(distribution)
            margin = (last - first) / 4
            first, last = max(first - margin, low), min(last + margin, high)
            if 0 < last - first < (high - low) / 2:
                parts = [np.linspace(low, high, count // 3), np.linspace(first, last, count)]
            if is_of_written(distribution):  # the search for its mode would take longer than all the rest
                left, right = distribution.inverse(np.array([0.2, 0.8]))
                parts.append(np.linspace(left, right, count // 4).clip(low, high))
            elif not isinstance(mode := distribution.mode, str) and low < mode < high:
                parts.append(np.array([mode]))
        nearby = (high - low) * _NEAR_AN_END  # a density may rise steeply where its support ends
        parts += [end + side * nearby for end, side in ((low, 1), (high, -1)) if end in distribution.support]
        return np.unique(np.concatenate(parts))
