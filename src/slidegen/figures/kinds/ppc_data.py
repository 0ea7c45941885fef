"""The real data against replicated data: few measurements as rows of dots, and all else counted in bins."""

import math
from array import array
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.replicas import Replicas
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.figures.kinds.ppc_statistic import bulk_of, off_the_axis
from slidegen.figures.kinds.tally import tally_of
from slidegen.figures.labels import label_text
from slidegen.support.diagnostics import counted
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_FEW = 30  # observations that are drawn one by one
_MOST_BARS = 25
_ROWS, _OUTLINES, _FOR_INTERVALS = 7, 30, 1000  # replicates


class Counted(NamedTuple):
    kind: str  # dots, bars or histogram
    window: list[float]
    places: list[float]
    width: float
    real: list[float]  # the values, or how many are at each place
    replicated: list[list[float]]  # some replicates, likewise; for bars their 5%, 50% and 95% points


def _histograms(batch: Array, places: Array, width: float) -> Array:
    """A row for each data set, with what is off the axis at both ends."""
    bins = np.floor((batch - places[0]) / width + 1.5).clip(0, len(places) + 1).astype(int)
    return np.array([np.bincount(row, minlength=len(places) + 2) for row in bins])


@remembered
def _counted(replicas: Replicas) -> Counted:
    data, real = replicas.data, np.asarray(replicas.data.observed, dtype=float)
    count = min(_FOR_INTERVALS, 2_000_000 // data.n) if data.counts or data.results else _OUTLINES
    some = np.concatenate(list(replicas.batches(max(count, _OUTLINES))))
    places: Array
    if data.results:
        kind, places, width = "bars", np.arange(len(data.results)), 1.0
    else:
        low, high = bulk_of(some[:200], (real.min(), real.max()), whole=data.counts)
        pooled = array("d", [low, high, *real, *some[np.arange(data.n) % len(some), np.arange(data.n)]])
        kind = "bars" if data.counts and high - low < _MOST_BARS else "histogram"
        tally = tally_of(pooled, is_count=data.counts, kind=kind, xlim=(low, high))
        if kind != "bars" and data.n <= _FEW:
            every = np.append(some[:_ROWS], real).clip(low, high)
            low, high = float(every.min()), float(every.max())
            spare = (high - low) / 25 or 1
            return Counted("dots", [low - spare, high + spare], [], 0, real.tolist(), some[:_ROWS].tolist())
        width = tally.width
        places = np.arange(low, high + 1) if kind == "bars" else np.array(tally.places)
        real = np.minimum(real, places[-1])  # the last bin has both of its edges
    counts = _histograms(some, places, width)
    shown = (
        np.quantile(counts, [0.05, 0.5, 0.95], 0, method="nearest") if kind == "bars" else counts[:_OUTLINES]
    )
    window = [float(places[0] - 0.7 * width), float(places[-1] + 0.7 * width)]
    own = _histograms(real[None], places, width)[0, 1:-1]
    return Counted(kind, window, places.tolist(), width, own.tolist(), shown.tolist())


@dataclass(frozen=True)
class Replicated(Subject):
    counted: Counted
    names: tuple[str, ...]  # of the values 0, 1, 2 and so on
    whole: bool
    source: str
    step: int

    def _rows_of_dots(self, window: Range, top: float) -> "Panel":
        from slidegen.figures.marks import Axis, Intervals, Panel, Points

        heights = [top * (row + 0.6) / (_ROWS + 2) for row in range(_ROWS + 1)]
        ends = [[end] * len(heights) for end in window]
        marks: list[Mark] = []
        left_off = 0
        for row, values in enumerate([*self.counted.replicated, self.counted.real]):
            x = [value for value in values if window[0] <= value <= window[1]]
            look: dict[str, Any] = {"label": "data", "opacity": 0.85}
            if row < _ROWS:
                look = {"label": self.source, "opacity": 0.55, "role": "predictive", "step": self.step}
                left_off += len(values) - len(x)
            marks.append(Points(x, [heights[row]] * len(x), 16, **look))
        note = off_the_axis(left_off / _ROWS / len(self.counted.real))
        marks.append(Intervals(ends[0], heights, ends[1], heights, role="rule", opacity=0.25))
        return Panel(marks[::-1], Axis(*window, whole=self.whole), Axis(0, top, shown=False), note=note)

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Bars, Intervals, Line, Panel, Points

        kind, (low, high), x, width, real, replicated = self.counted
        low, high = spec.xlim or (low, high)
        if kind == "dots":  # in a vary, they fill the height that other rounds' histograms have
            return [self._rows_of_dots((low, high), spec.frame.y[0][1] if spec.frame and spec.frame.y else 1)]
        seen = [at for at, place in enumerate(x) if low <= place <= high]
        rows = [[row[at + 1] for at in seen] for row in replicated]
        x, own = [x[at] for at in seen], [real[at] for at in seen]
        look: dict[str, Any] = {"role": "predictive", "step": self.step}
        marks: list[Mark] = [
            Bars(x, own, 0.8 if kind == "bars" else 0.96 * width, label="data", opacity=0.35)
        ]
        if kind == "bars":
            marks.append(Intervals(x, rows[0], x, rows[2], opacity=0.75, **look))
            size = 14 if len(x) * 25 < spec.size[0] else 9
            marks.append(Points(x, rows[1], size, label=f"{self.source}, 90%", **look))
            beyond = sum(replicated[1]) - sum(rows[1])
        else:
            for first in range(6):  # a few to a mark, so that it is darker where they crowd
                y = [height for row in rows[first::6] for height in (*row, math.nan)]
                marks.append(Line([*x, math.nan] * len(rows[first::6]), y, opacity=0.3, **look))
            marks.append(Line([], [], label=self.source, **look))
            beyond = sum(real) - sum(map(sum, rows)) / len(rows)
        note = off_the_axis(beyond / sum(real))
        top = max([1, *own, *(height for row in rows for height in row)]) * (1.2 if note else 1.06)
        if rare := [at for at, count in zip(x, own, strict=True) if 0 < count < top / 100]:  # too low to see
            marks.append(Points(rare, [0] * len(rare), 9))
        return [Panel(marks, Axis(low, high, self.whole, self.names), Axis(0, top, whole=True), note=note)]


def _described(subject: Replicated, values: Any, digits: int) -> str:
    kind, window, places, _, real, replicated = subject.counted

    def said(value: float) -> float:
        return location(value, (window[1] - window[0]) / 10)

    if kind != "bars":
        own = as_range((said(min(values)), said(max(values))), digits)
        return f"The real ones run from {own}, and {len(replicated)} replicates are drawn with them."
    parts = [
        f"{subject.names[int(x)] if subject.names else as_text(x, 15)}: {count} ({low} to {high})"
        for x, count, low, high in zip(places, real, replicated[0][1:], replicated[2][1:], strict=False)
        if count or high
    ]
    more = "; and so on" if parts[12:] else ""
    return f"How often each value comes, with its range in 90% of replicates. {'; '.join(parts[:12])}{more}."


def data_check(digits: int, replicas: Replicas, xlabel: str, *, steps: bool) -> Figure:
    data, found = replicas.data, Counted(*_counted(replicas))  # the memo gives a plain list back
    source = f"{'prior' if replicas.is_prior else 'posterior'} predictive"
    subject = Replicated(found, tuple(map(label_text, data.results)), data.counts, source, int(steps))
    alt = (
        f"{counted(data.n, 'observation')} against the {source}. {_described(subject, data.observed, digits)}"
    )
    ylabel = "one data set a row" if found.kind == "dots" else "frequency"
    return Figure(Spec(subject, xlabel, ylabel, clicks=int(steps)), alt)
