"""From a spec to a chart: the window, the points on each curve, and the words beside them."""

import math
from itertools import cycle
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.figures.chart import Chart, Pin, Plot, Trace
from slidegen.figures.spec import Curve, Panel, Range, Spec
from slidegen.figures.window import is_unbounded, span, window_of, y_top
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


def _place_among_bars(index: int, panel: Panel) -> float:
    return index - (len(panel.curves) - 1) / 2


class _Sampler:
    def __init__(self, spec: Spec, style: dict[str, Any]) -> None:
        self.spec = spec
        self.style = style
        self.window = window_of(spec)
        self.count = 130 if len(spec.panels) == 1 else 70

    def label(self, curve: Curve, panel: Panel) -> str:
        if len(panel.curves) == 1:
            return ""
        if (
            curve.role not in ("prior", "likelihood", "posterior")
            or curve.strength < 1
            or self.spec.anonymous
        ):
            return curve.name
        role: str = self.style["roles"][curve.role]["name"]
        if len(self.spec.panels) > 1:
            return role
        role += _whereabouts(curve.distribution, self.window)
        return f"{role}\n{curve.name}" if curve.name and self.spec.size[0] >= _ROOM_FOR_NAMES else role

    def traces(self, panel: Panel) -> tuple[list[Trace], float]:
        series = cycle(self.style["series"])
        traces, peaks = [], []
        for index, curve in enumerate(panel.curves):
            x = _points(curve.distribution, self.window, self.count)
            y = curve.distribution.density(x)
            peaks.append(_peak(curve.distribution, x, y, self.window))
            look = None if self.spec.anonymous else self.style["roles"].get(curve.role)
            if look is None:
                look = self.style["roles"]["other"] | next(series) | {"fill": 0}
            look = (
                look | {"opacity": curve.strength} | ({"fill": 0, "width": 2.5} if curve.strength < 1 else {})
            )
            width = 0.0
            if curve.distribution.discrete:  # several sets of bars stand side by side
                width = 0.8 * (x[1] - x[0] if len(x) > 1 else 1) / len(panel.curves)
                x = x + width * _place_among_bars(index, panel)
            elif len(x):  # a density that stops at the end of its support drops to the axis
                if x[0] > self.window[0]:
                    x, y = np.append([x[0]], x), np.append([0], y)
                if x[-1] < self.window[1]:
                    x, y = np.append(x, [x[-1]]), np.append(y, [0])
            label = "\n".join([self.label(curve, panel), *curve.remarks])
            traces.append(Trace(x.tolist(), y.tolist(), look, label, curve.step, float(width)))
        return traces, y_top(panel.curves, peaks)

    def with_marks(self, curve: Curve, trace: Trace, shift: float, top: float) -> Trace:
        """`shift` is how far the curve's bars stand from their own values."""
        distribution, shaded = curve.distribution, None
        if curve.shade:
            x = np.array(trace.x) - shift
            x = np.round(x) if distribution.discrete else np.unique([*x, *np.clip(curve.shade, *self.window)])
            x = x[(curve.shade[0] <= x) & (x <= curve.shade[1])]
            shaded = (x + shift).tolist(), np.minimum(distribution.density(x), 2 * top).tolist()
        pins = tuple(
            Pin(
                x + shift,
                min(float(distribution.density(round(x) if distribution.discrete else x)), top),
                label,
            )
            for x, label in curve.pins
            if self.window[0] <= x <= self.window[1]
        )
        return trace._replace(y=[min(y, 2 * top) for y in trace.y], pins=pins, shaded=shaded)

    def plot(self, panel: Panel, traces: list[Trace], top: float) -> Plot:
        marked = [
            self.with_marks(curve, trace, trace.bar_width * _place_among_bars(index, panel), top)
            for index, (curve, trace) in enumerate(zip(panel.curves, traces, strict=True))
        ]
        note = panel.note
        if not note and len(self.spec.panels) == 1:
            note = _spike_note(panel.curves[-1], self.window, anonymous=self.spec.anonymous)
        return Plot(panel.title, marked, note)


def sample(spec: Spec, style: dict[str, Any]) -> Chart:
    sampler = _Sampler(spec, style)
    sampled = [sampler.traces(panel) for panel in spec.panels]
    has_labels = any(label for panel in spec.panels for curve in panel.curves for _, label in curve.pins)
    top = (max(peak for _, peak in sampled) or 1) * (1.22 if has_labels else 1.08)
    plots = [
        sampler.plot(panel, traces, top) for panel, (traces, _) in zip(spec.panels, sampled, strict=True)
    ]
    curves = [curve for panel in spec.panels for curve in panel.curves]
    ylabel = "probability" if curves[0].distribution.discrete else "density"
    if all(curve.distribution.about.role == "likelihood" for curve in curves) and not spec.anonymous:
        ylabel = style["roles"]["likelihood"]["name"]
    ylabel = spec.ylabel or ylabel
    return Chart(plots, spec.columns, spec.size, sampler.window, top, spec.title, spec.xlabel, ylabel, style)
