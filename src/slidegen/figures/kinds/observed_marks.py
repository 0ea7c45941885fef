"""From counted observations to marks, with each distribution on their scale."""

import math
from collections.abc import Iterator
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.figures.figure import Range, Spec
from slidegen.figures.kinds.observations import Observations, Over
from slidegen.figures.marks import Axis, Bars, Intervals, Line, Mark, Panel, Points, Text
from slidegen.support.lazy import np
from slidegen.support.printing import as_text

_STEM = 17  # pixels that each value of a pmf needs; closer ones run together into a line
_LINE = 30  # about the pixels that a line of text takes
_MARGINS = 125  # and all that is over and under a panel
_WIDEST = 4  # times the data's own width, which a distribution may add on each side


def _window(subject: Observations) -> Range:
    tally = subject.tally
    low, high = tally.places[0], tally.places[-1]
    if subject.names:
        return low - 0.7, high + 0.7
    own = high - low + tally.width or (1 if tally.whole else abs(high) / 5 or 1)
    for item in subject.over:
        first, last = item.distribution.point(0.005), item.distribution.point(0.995)
        low = min(low, max(first, tally.places[0] - _WIDEST * own))
        high = max(high, min(last, tally.places[-1] + _WIDEST * own))
    if tally.kind == "bars":
        low = 0 if 0 < low <= max((high - low) / 2, 3) else low
        spare = 0.7 + max(4 - (high - low), 0) / 2
        return low - (spare if low else 0.7), high + spare
    spare = tally.width / 2 + ((high - low) / 25 if high > low else 3 * own)
    return low - spare, high + spare


def _heights(
    distribution: Distribution, subject: Observations, window: Range
) -> tuple[list[float], list[float]]:
    tally = subject.tally
    low, high = max(window[0], distribution.support[0]), min(window[1], distribution.support[1])
    if low > high:
        return [], []
    if not distribution.discrete:
        bulk = np.linspace(distribution.point(0.001), distribution.point(0.999), 70)  # for a needle
        x = np.unique([*np.linspace(low, high, 130), *bulk[(low < bulk) & (bulk < high)]])
    elif tally.kind == "histogram" and tally.width != 1:  # the probability of each bin
        first, last = ((end - tally.places[0]) / tally.width for end in window)
        stride = math.ceil((last - first) / 300)
        x = tally.places[0] + tally.width * np.arange(math.ceil(first), math.floor(last) + 1, stride)
        return x.tolist(), [distribution.mass(at - tally.width / 2, at + tally.width / 2) for at in x]
    else:
        x = np.arange(math.ceil(low), math.floor(high) + 1, math.ceil((high - low + 1) / 300))
    return x.tolist(), distribution.density(x).tolist()


def _curve(
    item: Over, x: list[float], y: list[float], subject: Observations, shift: float, room: float
) -> Iterator[Mark]:
    whose: dict[str, Any] = {"role": item.role, "step": item.step}
    if not item.distribution.discrete or subject.tally.kind == "histogram" or len(x) * _STEM > room:
        yield Line(x, y, label=item.name, **whose)
        return
    x = [at + shift for at in x]
    yield Intervals(x, [0] * len(x), x, y, opacity=0.75, **whose)
    yield Points(x, y, 14 if len(x) * len(subject.over) <= 25 else 9, label=item.name, **whose)


def _dots(
    subject: Observations, seen: list[tuple[float, int]], window: Range, top: float, filled: float, spec: Spec
) -> Points:
    """Each is at its own value, and as low as it can be without covering another."""
    across, up = (spec.size[0] - 90) / (window[1] - window[0]), max(spec.size[1] - _MARGINS, 40)
    room = up * filled * (0.6 if subject.over else 1)
    x = [place for place, count in seen for _ in range(count)]
    for size in (26, 22, 18, 15, 12, 9, 6, 4)[2 * bool(subject.over) :]:
        ends: list[float] = []  # where each row is taken up to
        rows = []
        for place in x:
            row = next((at for at, end in enumerate(ends) if (place - end) * across >= size), len(ends))
            ends[row : row + 1] = [place]
            rows.append(row)
        if len(ends) * (size + 2) <= room:
            break
    rise = min(size + 2, room / max(len(ends), 1))
    y = [(size * 0.7 + row * rise) / up * top for row in rows]
    return Points(x, y, size, label=subject.name if subject.over else "", opacity=0.85)


def _left_off(subject: Observations, window: Range) -> Iterator[str]:
    tally = subject.tally
    pairs = list(zip(tally.places, tally.counts, strict=True))
    below = tally.below + sum(
        count for x, count in pairs if x + tally.width / 2 <= window[0] and x < window[0]
    )
    above = tally.above + sum(
        count for x, count in pairs if x - tally.width / 2 >= window[1] and x > window[1]
    )
    if below and not subject.names:
        yield f"← {below} more, {'at' if below == 1 else 'down to'} {as_text(tally.least)}"
    if above and not subject.names:
        yield f"{above} more, {'at' if above == 1 else 'up to'} {as_text(tally.most)} →"


def panel_of(subject: Observations, spec: Spec) -> Panel:
    tally, window = subject.tally, spec.xlim or _window(subject)
    unit = {"density": tally.n * (tally.width or 1), "proportion": tally.n}.get(subject.scale, 1)
    half = tally.width / 2
    seen = [
        (x, count)
        for x, count in zip(tally.places, tally.counts, strict=True)
        if count and window[0] - half <= x <= window[1] + half
    ]
    curves = [_heights(item.distribution, subject, window) for item in subject.over]
    own = 0 if subject.is_on_a_line else max((count / unit for _, count in seen), default=0)
    peak = max((height for _, y in curves for height in y if math.isfinite(height)), default=0)
    notes = list(_left_off(subject, window))
    at, said = subject.mean or (math.nan, "")
    is_marked = window[0] <= at <= window[1]
    notes += [said] if said and not is_marked else []
    # The notes, and under them the mean's label, stand clear above all else.
    line = _LINE / max(spec.size[1] - _MARGINS, 4 * _LINE)
    filled = max(0.93 - line * (len(notes) + (is_marked or bool(subject.names))), 0.3)
    top = (max(own, min(peak, 4 * own or math.inf)) or 1) / filled
    label = subject.name if subject.over else ""
    marks: list[Mark] = []
    if subject.is_on_a_line:
        marks.append(_dots(subject, seen, window, top, filled, spec))
    elif tally.kind == "dots":
        dots = [(x, (row + 1) / unit) for x, count in seen for row in range(count)]
        marks.append(
            Points(
                [x for x, _ in dots],
                [y for _, y in dots],
                20 if tally.n <= 15 else 0,
                label=label,
                opacity=0.6,
            )
        )
    else:
        x, y = [x for x, _ in seen], [count / unit for _, count in seen]
        width = 0.8 if tally.kind == "bars" else 0.96 * tally.width
        marks.append(Bars(x, y, width, label=label, opacity=0.35 if subject.over else None))
        if subject.names and not subject.over and len(x) <= 12:
            marks.append(
                Text(x, [at + top / 20 for at in y], [str(count) for _, count in seen], centred=True)
            )
    for index, (item, (x, y)) in enumerate(zip(subject.over, curves, strict=True)):
        shift = 0.7 * (tally.width or 0.5) * ((index + 0.5) / len(curves) - 0.5)
        marks += _curve(item, x, [min(height, 2 * top) for height in y], subject, shift, spec.size[0])
    if is_marked:
        level = top * filled
        marks += [Intervals([at], [0], [at], [level + top * line], role="guide"), Text([at], [level], [said])]
    along = Axis(*window, whole=tally.whole, names=subject.names)
    beside = Axis(0, top, whole=not subject.over, shown=bool(subject.scale))
    return Panel(marks, along, beside, subject.title, "\n".join(notes))
