"""The likelihood as it is, not scaled to area 1, or its logarithm; with its maximum marked."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution, number
from slidegen.bayes.families.finite import Listed, normalised
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.priors.discrete import log_heights
from slidegen.figures.arguments import items_of
from slidegen.figures.curves.names import axis_label
from slidegen.figures.curves.subject import Curve, Curves, Overlay
from slidegen.figures.figure import Figure, Spec, Subject, at_most
from slidegen.support import limits
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.printing import as_text, from_log, in_full, ten_to

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel

_DEEPEST = 12  # how far below its maximum a log likelihood is followed, unless more is asked for


@dataclass(frozen=True)
class Unscaled(Subject):
    scaled: Distribution
    log_factor: float  # to what is drawn
    is_log: bool
    pins: tuple[tuple[float, float, str], ...]  # where, the log of the scaled height, and the label

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.curves.scale import Scale
        from slidegen.figures.marks import Axis, Intervals, Line, Mark, Panel, Points, Text

        curve = Curve(self.scaled, pins=tuple((x, "") for x, _, _ in self.pins))
        scale = Scale(Curves((Overlay((curve,)),)), spec.xlim)
        x = scale.points(self.scaled, 200)
        with np.errstate(all="ignore"):
            logs = self.scaled.log_density(x) + self.log_factor
        pinned = np.array([log for _, log, _ in self.pins]) + self.log_factor
        finite = np.append(logs, pinned)
        finite = finite[np.isfinite(finite)]
        top = float(finite.max())
        if self.is_log:
            ends = [end for end in (*logs[:1], *logs[-1:], *pinned) if math.isfinite(end)]
            is_whole = self.scaled.discrete or (spec.xlim and len(ends) == len(pinned) + 2)
            bottom = float(
                finite.min()
                if is_whole
                else max(finite.min(), min(top - _DEEPEST, *pinned[pinned > -np.inf] - 1))
            )
            depth = max(top - bottom, 1)
            y, heights = (np.maximum(part, top - 2 * depth) for part in (logs, pinned))
            axis = Axis(top - 1.06 * depth, top + 0.22 * depth)
        else:
            y, heights, axis = np.exp(logs), np.exp(pinned), Axis(0, 1.22 * math.exp(top))
        at, floor = scale.placed(x).tolist(), [axis.low] * len(x)
        marks: list[Mark] = [Line(at, y.tolist(), role="likelihood")]
        if self.scaled.discrete:
            y = np.maximum(y, axis.low)
            marks = [
                Intervals(at, floor, at, y.tolist(), role="likelihood"),
                Points(at, y.tolist(), role="likelihood"),
            ]
        for (where, _, label), height in zip(self.pins, np.maximum(heights, axis.low).tolist(), strict=True):
            if scale.window[0] <= where <= scale.window[1]:
                spot = scale.placed(np.array([where])).tolist()
                marks += [
                    Intervals(spot, [axis.low], spot, [height], role="guide"),
                    Points(spot, [height], role="guide"),
                ]
                marks.append(Text(spot, [height], [label]))
        return [Panel(marks, scale.axis, axis)]


def unscaled(shown: Distribution, digits: int, *, log: bool, at: Any = None) -> Figure:
    scenario = shown.scenario
    if shown.about.role != "likelihood" or scenario is None:
        raise Problem("scaled and log are for one likelihood, as in plot(calls.likelihood, log=true)")
    if isinstance(shown, Listed):
        log_scale = normalised(scenario.log_likelihoods())[1]
        peaks = shown.modes[:2]
    else:
        log_scale, peaks = scenario.log_scale[0], [shown.reported("mode")]
    given = [number("at", x) for x in items_of(at)]
    at_most(len(given) + 1, limits.CURVES, "marks")
    pins: list[tuple[float, float, str]] = []
    words = []
    # A mark at the maximum would only repeat its label.
    given = [x for x in given if not any(math.isclose(x, peak, rel_tol=1e-9) for peak in peaks)]
    for x in (*peaks, *given):
        (height,) = log_heights(shown, Listed.of([x], [1]))
        value = as_text(height + log_scale, digits) if log else from_log(height + log_scale, digits)
        is_peak = len(pins) < len(peaks)
        where = shown.spelt(x) if isinstance(shown, Listed) else as_text(x, digits) if is_peak else in_full(x)
        words.append(f"maximum {value} at {where}" if is_peak else f"{value} at {where}")
        pins.append((x, height, words[-1]))
    name = "log likelihood" if log else "likelihood"
    if isinstance(scenario, OneUnknown) and scenario.log_scale[1]:
        name += " of the sum"
    power = 0 if log else math.floor((pins[0][1] + log_scale) / math.log(10))
    power = power if abs(power) > 3 else 0
    subject = Unscaled(shown, log_scale - power * math.log(10), log, tuple(pins))
    spec = Spec(subject, axis_label(shown), f"{name} (× {ten_to(power)})" if power else name)
    return Figure(spec, f"The {name}, {shown.about.seen}: {'; '.join(words)}.")
