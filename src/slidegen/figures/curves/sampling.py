"""From distributions to marks: the points on each curve, and the words beside them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed
from slidegen.figures.curves.names import is_of_written
from slidegen.figures.curves.scale import MOST_BARS, Scale, is_whole
from slidegen.figures.curves.subject import Curve, Curves, Overlay
from slidegen.figures.curves.window import is_unbounded, span, y_top
from slidegen.figures.figure import Range, Spec
from slidegen.figures.marks import Area, Axis, Bars, Intervals, Line, Mark, Panel, Points, Text
from slidegen.support.lazy import Array, np
from slidegen.support.printing import as_percent, as_text

_MOST_GROUPS = 25  # of bars side by side
_IMPROPER_HEIGHT = 0.15  # of the panel, since it has no scale of its own
_ROOM_FOR_NAMES = 800  # in a narrower figure the legend has only the roles


def _peak(distribution: Distribution, x: Array, y: Array, window: Range) -> float:
    if not distribution.proper:
        return 0
    if is_unbounded(distribution):  # it runs off the top whatever the scale, so judge it a little way in
        margin = (window[1] - window[0]) / 50
        y = y[(x > distribution.support[0] + margin) & (x < distribution.support[1] - margin)]
    return float(np.max(y, where=np.isfinite(y), initial=0))


def _whereabouts(distribution: Distribution, window: Range) -> str:
    """Words for a curve that the window misses. A vague prior is not missed: it is flat there."""
    if distribution.discrete or not distribution.proper:
        return ""
    if distribution.pdf(sum(window) / 2) > 1e-3 * distribution.pdf(distribution.median):
        return ""
    first, last = span(distribution) if is_of_written(distribution) else distribution.interval(0.9999)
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


def _is_even(values: Array) -> bool:
    """Whether a line through the masses would show where the mass is."""
    return bool(np.diff(values).max() < 2.1 * np.diff(values).min())


def _trusted(distribution: Distribution, sliver: float) -> Range:
    """An integrated density is rough at the very end of its support, unless it falls to 0 there."""
    ends = list(distribution.support)
    if is_of_written(distribution) and not (distribution.discrete or is_unbounded(distribution)):
        for side, inwards in enumerate((sliver, -sliver)):
            if distribution.error and math.isfinite(ends[side]):
                nearer, near = distribution.density(ends[side] + inwards * np.array([1e-3, 1]))
                ends[side] += inwards * (nearer > near / 10)
    return ends[0], ends[1]


class _Sample(NamedTuple):
    x: Array
    y: Array


class Sampler:
    def __init__(self, subject: Curves, spec: Spec, style: dict[str, Any]) -> None:
        self.subject, self.spec, self.style = subject, spec, style
        self.scale = Scale(subject, spec.xlim)
        self.window = self.scale.window
        self.has_densities = not all(item.discrete for item in subject.distributions)
        self.is_alone = len(subject.overlays) == 1 and not subject.apart
        # In a narrow figure a note is right under the title, and would read as part of it.
        is_under_title = self.is_alone and spec.size[0] < _ROOM_FOR_NAMES
        self.note_gap = 0.6 if is_under_title else 0
        self.samples = [
            [self.sample(curve.distribution) for curve in panel.curves] for panel in subject.overlays
        ]
        self.top = spec.ylim[1] if spec.ylim else self.own_top()

    def own_top(self) -> float:
        """Of the y axis, with room for the words over the curves."""
        overlays, tops = self.subject.overlays, []
        for panel, samples in zip(overlays, self.samples, strict=True):
            pairs = zip(panel.curves, samples, strict=True)
            peaks = [_peak(curve.distribution, *sample, self.window) for curve, sample in pairs]
            tops.append(y_top(panel.curves, peaks))
        has_labels = any(label for panel in overlays for curve in panel.curves for _, label in curve.pins)
        has_tags = any(curve.tags for curve in overlays[0].curves)
        top, note = (max(tops) or 1) * (1.22 if has_labels else 1.14 if has_tags else 1.08), overlays[0].note
        if note and self.subject.apart:
            return top * (1 + 0.35 * len(note.splitlines()))
        if note and self.is_alone:
            return max(top, min(self.top_under(note), 1.6 * top))
        return top

    def top_under(self, note: str) -> float:
        """How high the axis must go for a note in a top corner to clear the curves."""
        (low, high), (width, height), lines = self.window, self.spec.size, note.splitlines()
        font = self.style["font_size"]
        reach = (high - low) * 0.5 * font * max(map(len, lines)) / (width - 4 * font)
        x, y = (np.concatenate(parts) for parts in zip(*self.samples[0], strict=True))
        under = min(
            np.max(y, where=side & np.isfinite(y), initial=0) for side in (x < low + reach, x > high - reach)
        )
        return float(
            under / max(1 - font * (1.25 * len(lines) + self.note_gap) / max(height - 5 * font, 1), 0.3)
        )

    def fits(self, panel: Overlay, width: float) -> bool:
        """Whether bars so wide have room for their tags."""
        tagged = [curve for curve in panel.curves if curve.tags]
        is_cut = any(len(curve.distribution.outcomes(*self.window)) != len(curve.tags) for curve in tagged)
        if self.has_densities or is_cut or any(curve.pins for curve in panel.curves):
            return False
        pixels = (
            width
            / (self.scale.axis.high - self.scale.axis.low)
            * (self.spec.size[0] / self.spec.columns - 100)
        )
        room = pixels * (1.7 if len(tagged) < len(panel.curves) or len(tagged) == 1 else 1)
        return bool(
            room > 0.5 * self.style["font_size"] * max(len(tag) for curve in tagged for tag in curve.tags)
        )

    def heights(self, distribution: Distribution, x: Array) -> Array:
        if self.has_densities and isinstance(distribution, Listed):
            return distribution.density(x) / distribution.spacing
        return distribution.density(x)

    def sample(self, distribution: Distribution) -> _Sample:
        x = self.scale.points(distribution, 130 if self.is_alone else 70)
        y = self.heights(distribution, x.clip(*_trusted(distribution, np.ptp(self.window) / 200)))
        if len(x) > 5 * MOST_BARS:  # the tallest of each stretch, which is all that could be seen
            starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], 4 * MOST_BARS)))
            x, y = x[starts], np.maximum.reduceat(y, starts)
        return _Sample(x, y)

    def name(self, curve: Curve, panel: Overlay) -> str:
        if self.subject.apart:
            return curve.name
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
        if curve.name and self.spec.size[0] >= _ROOM_FOR_NAMES:
            return f"{role}\n{curve.name}"
        return role if curve.distribution.proper else f"improper {role}"

    def capped(self, y: Array) -> list[float]:
        capped: list[float] = np.minimum(y, 2 * self.top).tolist()
        return capped

    def density(self, curve: Curve, x: Array, y: Array, label: str, **whose: Any) -> Iterator[Mark]:
        drops = len(x) and not curve.distribution.discrete  # to the axis, where its support ends
        if drops and x[0] > self.window[0]:
            x, y = np.append([x[0]], x), np.append([0], y)
        if drops and x[-1] < self.window[1]:
            x, y = np.append(x, [x[-1]]), np.append(y, [0])
        is_pale = curve.strength < 1
        if not curve.distribution.proper and (typical := np.median(y) or y.max(initial=0)):
            y = y / typical * _IMPROPER_HEIGHT * self.top
        elif not is_pale:  # a fill would suggest an area of 1
            yield Area(x.tolist(), self.capped(y), **whose)
        yield Line(
            x.tolist(), self.capped(y), label=label, opacity=curve.strength if is_pale else None, **whose
        )
        for low, high in curve.shade:
            inside = np.unique(
                [*x, *([] if curve.distribution.discrete else np.clip((low, high), *self.window))]
            )
            inside = inside[(low <= inside) & (inside <= high)]
            yield Area(
                inside.tolist(), self.capped(self.heights(curve.distribution, inside)), opacity=0.35, **whose
            )

    def bars(self, curve: Curve, x: Array, y: Array, label: str, slot: Range, **whose: Any) -> Iterator[Mark]:
        """`slot` is how far the bars stand beside their values, and their width."""
        at, (_, width) = self.scale.placed(x) + slot[0], slot
        pale = 0.35 if curve.shade or self.has_densities else curve.strength if curve.strength < 1 else None
        yield Bars(at.tolist(), y.tolist(), width, label=label, opacity=pale, **whose)
        for ends in curve.shade:
            low, high = np.array(ends) + 1e-12 * np.abs(np.nan_to_num(ends)) * [-1, 1]
            inside = (low <= x) & (x <= high)
            yield Bars(at[inside].tolist(), y[inside].tolist(), width, **whose)

    def pins(self, curve: Curve, heights: Array, shift: float, **whose: Any) -> Iterator[Mark]:
        distribution = curve.distribution
        if pins := [(x, label) for x, label in curve.pins if self.window[0] <= x <= self.window[1]]:
            at = np.array([x for x, _ in pins])
            y = np.minimum(
                self.heights(distribution, np.round(at) if is_whole(distribution) else at), self.top
            )
            x = (self.scale.placed(at) + shift).tolist()
            # Clear of the other bars too.
            clear = np.maximum(y, heights.max(initial=0)) if distribution.discrete else y
            y = np.where(y > 0, y, clear)  # a mean between two values has no bar to stand on
            yield Intervals(x, [0] * len(x), x, y.tolist(), role="guide", step=curve.step)
            yield Points(x, y.tolist(), **whose)
            yield Text(x, clear.tolist(), [label for _, label in pins], step=curve.step)

    def marks(self, panel: Overlay, samples: list[_Sample]) -> Iterator[Mark]:
        discrete = [index for index, curve in enumerate(panel.curves) if curve.distribution.discrete]
        values = np.unique(np.concatenate([[], *(samples[index].x for index in discrete)]))
        is_listed = any(curve.distribution.listed for curve in panel.curves)
        room = (
            MOST_BARS
            if len(discrete) == 1
            else _MOST_GROUPS * min(self.spec.size[0] / self.spec.columns / 1000, 1)
        )
        # Predictions are all bars, as those of a conjugate model are.
        is_predicted = all(curve.distribution.about.role == "predictive" for curve in panel.curves)
        is_smooth = is_listed and not is_predicted and len(values) > max(room, 12) and _is_even(values)
        # Of too many to stand side by side, the last are bars, and the others a line over them.
        beside = discrete if not is_smooth else discrete[-1:] if len(values) <= MOST_BARS else []
        reach = self.scale.axis.high - self.scale.axis.low
        gap = np.diff(self.scale.placed(values)).min(initial=reach)
        gap = np.clip(gap, reach / 250, reach / 2.2) if is_listed else 1 if len(values) < 2 else gap
        for index, (curve, (x, y)) in enumerate(zip(panel.curves, samples, strict=True)):
            role = index if curve.role == "series" or self.subject.nameless else curve.role
            role = role if curve.series is None else curve.series
            whose: dict[str, Any] = {"role": role, "step": curve.step}
            label, shift = "\n".join([self.name(curve, panel), *curve.remarks]), 0.0
            if index in beside:
                width = 0.8 * float(gap) / len(beside)
                if is_listed and self.scale.slots is None and not self.has_densities:
                    width = min(width, reach / 10)  # a wide bar would pass for a range of values
                shift = width * (beside.index(index) - (len(beside) - 1) / 2)
                yield from self.bars(curve, x, y, label, (shift, width), **whose)
                if curve.tags and self.fits(panel, width):
                    above = (y + 0.055 * self.top).tolist()
                    yield Text(
                        (self.scale.placed(x) + shift).tolist(),
                        above,
                        curve.tags,
                        centred=True,
                        step=curve.step,
                    )
            else:
                yield from self.density(curve, x, y, label, **whose)
            yield from self.pins(curve, y, shift, **whose)

    def panels(self) -> list[Panel]:
        panels = []
        for panel, samples in zip(self.subject.overlays, self.samples, strict=True):
            note = panel.note
            if not note and self.is_alone:
                note = _spike_note(panel.curves[-1], self.window, anonymous=self.subject.nameless)
            y = Axis(0, self.top, shown=any(item.proper for item in self.subject.distributions))
            marks = list(self.marks(panel, samples))
            panels.append(Panel(marks, self.scale.axis, y, panel.title, note, self.note_gap))
        return panels


def panels_apart(subject: Curves, spec: Spec, style: dict[str, Any]) -> list[Panel]:
    """Densities of different quantities cannot be compared in height, so no heights are shown."""
    panels = []
    for index, overlay in enumerate(subject.overlays):
        own = replace(spec, columns=len(subject.overlays))
        if frame := spec.frame:  # the curves must reach across the axes that the rounds of a vary share
            own = replace(own, xlim=spec.xlim or frame.x[index], ylim=frame.y[index])
        (panel,) = Sampler(replace(subject, overlays=(overlay,)), own, style).panels()
        panels.append(panel._replace(y=panel.y._replace(shown=False)))
    return panels
