"""From draws to bars, with each distribution on their scale."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.simulation.draws import Draws
from slidegen.bayes.simulation.sample import Sample
from slidegen.figures.curves.sampling import Sampler
from slidegen.figures.curves.subject import Curve, Curves, Overlay
from slidegen.figures.curves.window import union, x_range
from slidegen.figures.figure import Range, Spec
from slidegen.figures.kinds.histograms import Histograms
from slidegen.figures.kinds.strands import panel_size
from slidegen.figures.kinds.tally import MOST_BARS
from slidegen.figures.marks import Axis, Bars, Intervals, Line, Mark, Panel, Points, Text
from slidegen.support.lazy import Array, np

_VALUES = 60  # of a discrete quantity, up to which each has a bar of its own
_FENCE = 6  # widths of the middle half, past which wild draws would squash the rest
_WORTH_SAYING = 0.005  # of the draws, beyond the axis


class _Listed(Sample):
    """Of values that are not counts, such as a grid's."""

    listed = True


def _range_of(shown: Distribution) -> Range:
    low, high = x_range(Overlay((Curve(shown),)), small=False)
    return float(low), float(high)


def window_of(draws: Draws) -> Range:
    """The bulk of the draws and of the exact distribution."""
    # As if independent, since the error of a chain's quantile needs its ESS, which is slow to load.
    kind = _Listed if draws.discrete and np.any(draws.kept() % 1) else Sample
    plain = kind(draws.kept(), True, draws.discrete, draws.support)
    least, first, third, most = plain.inverse([0.001, 0.25, 0.75, 0.999]).tolist()
    low, high = _range_of(plain)
    if first < third and not plain.discrete:
        low, high = union([(low, high), (least, most)])  # one wild draw must not cost a whole tail
        low, high = max(low, first - _FENCE * (third - first)), min(high, third + _FENCE * (third - first))
    return union([(low, high), _range_of(draws.exact)]) if draws.exact else (low, high)


def beyond(outside: int, total: int) -> str:
    return f"{outside:,} off the axis" if outside >= _WORTH_SAYING * total else ""


class _Histogram:
    """One panel. `own` is the window that its draws would have alone."""

    def __init__(self, overlay: Overlay, own: Range, window: Range, bins: int, pixels: float) -> None:
        self.overlay, self.window, self.pixels = overlay, window, pixels
        self.curve, *self.over = overlay.curves
        self.draws = cast(Draws, self.curve.distribution)
        self.values = self.draws.kept().ravel()
        self.is_discrete = all(curve.distribution.discrete for curve in overlay.curves)
        low, high = max(own[0], window[0]), min(own[1], window[1])
        low, high = window if bins or low >= high else (low, high)
        count = bins or min(max(round(2.6 * self.values.size ** (1 / 3)), 9), 60, int(pixels / 7))
        width = max((high - low) / count, (window[1] - window[0]) / MOST_BARS)
        self.outcomes = self._outcomes() if self.draws.discrete else np.array([])
        gap = float(np.diff(self.outcomes).min(initial=(window[1] - window[0]) / 4))
        self.at_values = self.is_discrete and not bins and 0 < len(self.outcomes) <= _VALUES
        if self.at_values:
            self.x, self.width = self.outcomes, max(gap, (window[1] - window[0]) / 150)
            self.edges = np.array([window[0], *(self.x[1:] + self.x[:-1]) / 2, window[1]])
        else:
            if len(self.outcomes):  # each bin has as many values as the next, and none is on an edge
                low, width = self.outcomes[0] - gap / 2, gap * math.ceil(width / gap)
            first, last = ((end - low) / width for end in window)
            self.edges = low + width * np.arange(math.floor(first + 1e-9), math.ceil(last - 1e-9) + 1)
            self.x, self.width = self.edges[1:] - width / 2, width
        self.heights = self.heights_of(self.values)

    def _outcomes(self) -> Array:
        shown = [curve.distribution for curve in self.overlay.curves if curve.distribution.discrete]
        found = np.unique(np.concatenate([item.outcomes(*self.window) for item in shown]))
        # Arithmetic on draws and on their distribution may differ in the last bit.
        return found[np.diff(found, prepend=-np.inf) > 1e-9 * (self.window[1] - self.window[0])]

    def heights_of(self, values: Array) -> Array:
        return (
            np.histogram(values, self.edges)[0] / self.values.size / (1 if self.is_discrete else self.width)
        )

    def masses(self, distribution: Distribution) -> Array:
        values = distribution.outcomes(self.edges[0], self.edges[-1])
        return np.histogram(values, self.edges, weights=distribution.density(values))[0]

    def sampler(self, spec: Spec, style: dict[str, Any]) -> Sampler:
        return Sampler(Curves((Overlay(tuple(self.over)),)), replace(spec, xlim=self.window), style)

    def peak(self, spec: Spec, style: dict[str, Any]) -> float:
        peaks = [1.06 * self.heights.max()]
        if self.is_discrete:
            peaks += [1.08 * self.masses(curve.distribution).max() for curve in self.over]
        elif self.over:
            peaks.append(self.sampler(replace(spec, ylim=None), style).top)
        return float(max(peaks)) or 1

    @property
    def note(self) -> str:
        outside = int(np.sum((self.values < self.window[0]) | (self.values > self.window[1])))
        return "\n".join(filter(None, (self.overlay.note, beyond(outside, self.values.size))))

    def bars(self, top: float) -> Iterator[Mark]:
        curve, has_any = self.curve, self.heights > 0
        x, y, width = self.x[has_any], self.heights[has_any], self.width * (0.8 if self.at_values else 0.94)
        pale = 0.25 if curve.shade else 0.4 if self.over else 0.6
        yield Bars(x.tolist(), y.tolist(), width, label=curve.name, opacity=pale, step=curve.step)
        for low, high in curve.shade:
            # A bar that the range ends in is shaded up to there.
            left, right = np.maximum(x - width / 2, low), np.minimum(x + width / 2, high)
            if self.at_values:
                left, right = x - width / 2, np.where((low <= x) & (x <= high), x + width / 2, -np.inf)
            for start, end, height in np.column_stack([left, right, y])[left < right].tolist():
                yield Bars([(start + end) / 2], [height], end - start, opacity=0.55, step=curve.step)
        for at, label in curve.pins:
            if self.window[0] <= at <= self.window[1]:
                yield Intervals([at], [0], [at], [1.06 * top], role="guide", step=curve.step)
                yield Text([at], [0.97 * top], [label], step=curve.step)

    def curves(self, spec: Spec, style: dict[str, Any]) -> Iterator[Mark]:
        sampler = self.sampler(spec, style) if self.over and not self.is_discrete else None
        for index, curve in enumerate(self.over):
            role = curve.series if curve.role == "series" else curve.role
            whose: dict[str, Any] = {"role": role, "step": curve.step}
            if sampler:
                marks = sampler.density(curve, *sampler.samples[0][index], curve.name, **whose)
                yield from (mark for mark in marks if isinstance(mark, Line))
                continue
            masses, size = self.masses(curve.distribution), min(max(0.5 * self.pixels / len(self.x), 5), 13)
            x = self.x[masses > 0] + 0.6 * self.width * ((index + 0.5) / len(self.over) - 0.5)
            yield Points(x.tolist(), masses[masses > 0].tolist(), size, label=curve.name, **whose)

    def axis(self) -> Axis:
        is_whole = self.is_discrete and not np.any(self.outcomes % 1)
        has_ticks = self.at_values and not is_whole and len(self.x) <= 12
        return Axis(*self.window, whole=is_whole, ticks=tuple(self.x.tolist()) if has_ticks else ())


def panels_of(subject: Histograms, spec: Spec, style: dict[str, Any]) -> list[Panel]:
    """Those of one quantity share their axes."""
    overlays, found = subject.overlays, []
    width, height = panel_size(spec, len(overlays))
    symbols = [overlay.curves[0].distribution.about.symbol for overlay in overlays]
    alike = [[at for at, other in enumerate(symbols) if other == symbol] for symbol in symbols]
    owns = [window_of(cast(Draws, overlay.curves[0].distribution)) for overlay in overlays]
    for index, overlay in enumerate(overlays):
        others = [_range_of(curve.distribution) for curve in overlay.curves if curve.series]
        shared = spec.frame.x[index] if spec.frame and spec.frame.x else None
        window = spec.xlim or shared or union([*others, *(owns[at] for at in alike[index])])
        found.append(_Histogram(overlay, owns[index], window, subject.bins, width))
    peaks, panels = [item.peak(spec, style) for item in found], []
    line = style["font_size"] / height * (1.2 if len(found) == 1 else 1)  # of text, as a share of a panel
    for item, own in zip(found, alike, strict=True):
        peak = max(peaks[at] for at in own)
        lines = max(len(found[at].note.splitlines()) + len(found[at].curve.pins) for at in own)
        top = spec.ylim[1] if spec.ylim else peak / max(1 - line * lines, 0.3)
        marks = [*item.bars(peak), *item.curves(replace(spec, ylim=(0, top)), style)]
        y = Axis(0, top, shown=len(set(symbols)) == 1)
        panels.append(Panel(marks, item.axis(), y, item.overlay.title, item.note))
    return panels
