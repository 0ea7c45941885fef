"""From distributions to marks: the points on each curve, and the words beside them."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from slidegen.bayes.distribution import Distribution
from slidegen.figures.curves.subject import Curve, Curves, Overlay
from slidegen.figures.curves.window import is_unbounded, span, window_of, y_top
from slidegen.figures.figure import Range, Spec
from slidegen.figures.marks import Area, Axis, Bars, Intervals, Line, Mark, Panel, Points, Text
from slidegen.support.lazy import Array, np
from slidegen.support.printing import as_percent, as_text

_MOST_BARS = 120
_ROOM_FOR_NAMES = 800  # in a narrower figure the legend has only the roles


def _points(distribution: Distribution, window: Range, count: int) -> Array:
    low, high = max(window[0], distribution.support[0]), min(window[1], distribution.support[1])
    if low > high:
        return np.array([])
    if distribution.discrete:
        stride = max(math.ceil((high - low) / _MOST_BARS), 1)
        return np.arange(math.ceil(low), math.floor(high) + 1, stride, dtype=float)
    # A needle gets points of its own, and so does the steep rise at an end of the support.
    first, last = span(distribution)
    margin = (last - first) / 4
    first, last = max(first - margin, low), min(last + margin, high)
    parts = [np.linspace(low, high, count)]
    if 0 < last - first < (high - low) / 2:
        parts = [np.linspace(low, high, count // 3), np.linspace(first, last, count)]
    nearby = (high - low) * np.geomspace(1e-6, 2e-2, 9)
    parts += [end + side * nearby for end, side in ((low, 1), (high, -1)) if end in distribution.support]
    if not isinstance(mode := distribution.mode, str) and low < mode < high:
        parts.append(np.array([mode]))
    return np.unique(np.concatenate(parts))


def _peak(distribution: Distribution, x: Array, y: Array, window: Range) -> float:
    if is_unbounded(distribution):  # it runs off the top whatever the scale, so judge it a little way in
        margin = (window[1] - window[0]) / 50
        y = y[(x > distribution.support[0] + margin) & (x < distribution.support[1] - margin)]
    return float(np.max(y, where=np.isfinite(y), initial=0))


def _whereabouts(distribution: Distribution, window: Range) -> str:
    """Words for a curve that the window misses. A vague prior is not missed: it is flat there."""
    first, last = distribution.interval(0.9999)
    if distribution.pdf(sum(window) / 2) > 1e-3 * distribution.pdf(distribution.median):
        return ""
    return " (far right)" if first > window[1] else " (far left)" if last < window[0] else ""


def _spike_note(curve: Curve, window: Range, *, anonymous: bool) -> str:
    distribution, sliver = curve.distribution, (window[1] - window[0]) / 100
    for end in filter(math.isfinite, distribution.support if is_unbounded(distribution) else ()):
        if (mass := distribution.mass(end - sliver, end + sliver)) > 0.6:
            share = as_percent(mass) if mass < 0.999 else "Over 99.9%"
            whose = (
                f"the {curve.role}" if curve.role in ("prior", "posterior") and not anonymous else "the mass"
            )
            return f"{share} of {whose}\nis in the spike at {as_text(end)}"
    return ""


class _Sample(NamedTuple):
    x: Array
    y: Array


class Sampler:
    def __init__(self, subject: Curves, spec: Spec, style: dict[str, Any]) -> None:
        self.subject, self.spec, self.style = subject, spec, style
        self.window = spec.xlim or window_of(subject)
        self.is_alone = len(subject.overlays) == 1
        self.samples = [
            [self.sample(curve.distribution) for curve in panel.curves] for panel in subject.overlays
        ]
        highest = max(
            y_top(
                panel.curves,
                [
                    _peak(curve.distribution, *sample, self.window)
                    for curve, sample in zip(panel.curves, samples, strict=True)
                ],
            )
            for panel, samples in zip(subject.overlays, self.samples, strict=True)
        )
        has_labels = any(
            label for panel in subject.overlays for curve in panel.curves for _, label in curve.pins
        )
        self.top = (highest or 1) * (1.22 if has_labels else 1.08)

    def sample(self, distribution: Distribution) -> _Sample:
        x = _points(distribution, self.window, 130 if self.is_alone else 70)
        return _Sample(x, distribution.density(x))

    def name(self, curve: Curve, panel: Overlay) -> str:
        if len(panel.curves) == 1:
            return ""
        if (
            curve.role not in ("prior", "likelihood", "posterior")
            or curve.strength < 1
            or self.subject.nameless
        ):
            return curve.name
        role: str = self.style["roles"][curve.role]["name"]
        if not self.is_alone:
            return role
        role += _whereabouts(curve.distribution, self.window)
        return f"{role}\n{curve.name}" if curve.name and self.spec.size[0] >= _ROOM_FOR_NAMES else role

    def capped(self, y: Array) -> list[float]:
        capped: list[float] = np.minimum(y, 2 * self.top).tolist()
        return capped

    def density(self, curve: Curve, x: Array, y: Array, label: str, **whose: Any) -> Iterator[Mark]:
        if len(x) and x[0] > self.window[0]:  # where its support ends, it drops to the axis
            x, y = np.append([x[0]], x), np.append([0], y)
        if len(x) and x[-1] < self.window[1]:
            x, y = np.append(x, [x[-1]]), np.append(y, [0])
        is_pale = curve.strength < 1
        if not is_pale:
            yield Area(x.tolist(), self.capped(y), **whose)
        yield Line(
            x.tolist(), self.capped(y), label=label, opacity=curve.strength if is_pale else None, **whose
        )
        if curve.shade:
            x = np.unique([*x, *np.clip(curve.shade, *self.window)])
            x = x[(curve.shade[0] <= x) & (x <= curve.shade[1])]
            yield Area(x.tolist(), self.capped(curve.distribution.density(x)), opacity=0.35, **whose)

    def bars(
        self, curve: Curve, x: Array, y: Array, label: str, width: float, shift: float, **whose: Any
    ) -> Iterator[Mark]:
        yield Bars(
            (x + shift).tolist(),
            y.tolist(),
            width,
            label=label,
            opacity=0.35 if curve.shade else None,
            **whose,
        )
        if curve.shade:
            inside = (curve.shade[0] <= x) & (x <= curve.shade[1])
            yield Bars((x[inside] + shift).tolist(), y[inside].tolist(), width, **whose)

    def pins(self, curve: Curve, heights: Array, shift: float, **whose: Any) -> Iterator[Mark]:
        distribution = curve.distribution
        if pins := [(x, label) for x, label in curve.pins if self.window[0] <= x <= self.window[1]]:
            at = np.array([x for x, _ in pins])
            y = np.minimum(distribution.density(np.round(at) if distribution.discrete else at), self.top)
            x = (at + shift).tolist()
            clear = (
                np.maximum(y, heights.max(initial=0)) if distribution.discrete else y
            )  # of the other bars too
            yield Intervals(x, [0] * len(x), x, y.tolist(), role="guide", step=curve.step)
            yield Points(x, y.tolist(), **whose)
            yield Text(x, clear.tolist(), [label for _, label in pins], step=curve.step)

    def marks(self, panel: Overlay, samples: list[_Sample]) -> Iterator[Mark]:
        for index, (curve, (x, y)) in enumerate(zip(panel.curves, samples, strict=True)):
            role = index if curve.role == "series" or self.subject.nameless else curve.role
            label, shift = "\n".join([self.name(curve, panel), *curve.remarks]), 0.0
            if curve.distribution.discrete:  # several sets of bars stand side by side
                width = 0.8 * float(x[1] - x[0] if len(x) > 1 else 1) / len(samples)
                shift = width * (index - (len(samples) - 1) / 2)
                yield from self.bars(curve, x, y, label, width, shift, role=role, step=curve.step)
            else:
                yield from self.density(curve, x, y, label, role=role, step=curve.step)
            yield from self.pins(curve, y, shift, role=role, step=curve.step)

    def panels(self) -> list[Panel]:
        panels = []
        for panel, samples in zip(self.subject.overlays, self.samples, strict=True):
            note = panel.note
            if not note and self.is_alone:
                note = _spike_note(panel.curves[-1], self.window, anonymous=self.subject.nameless)
            x = Axis(
                float(self.window[0]), float(self.window[1]), whole=panel.curves[0].distribution.discrete
            )
            panels.append(Panel(list(self.marks(panel, samples)), x, Axis(0, self.top), panel.title, note))
        return panels
