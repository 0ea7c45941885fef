"""A statistic of the real data, among those of replicated data."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.checking import chance_in_words, compared, statistic_for
from slidegen.bayes.replicas import Replicas
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.figures.labels import without_tex
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import Precise, as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_BINS = 36


class Binned(NamedTuple):
    observed: float
    places: list[float]
    shares: list[float]
    width: float
    whole: bool
    total: int
    at_least: int
    at_most: int
    middle: list[float]  # the range of 90% of them


def bulk_of(replicated: Array, observed: Range, *, whole: bool) -> Range:
    """All that is real, and all that is replicated but for far tails."""
    shares = [0.002, 0.2, 0.4, 0.6, 0.8, 0.998]
    first, low, inner, outer, high, last = np.quantile(replicated, shares, method="nearest")
    if high - low > 30 * (outer - inner + whole) > 0:  # they span orders of magnitude, and have no bulk
        size = 20 * (max(map(abs, observed)) or 1)
        first, last = np.clip([first, last], -size, size)
    reach = max(3 * (high - low), 12 * whole) or math.inf
    return float(min(max(first, low - reach), observed[0])), float(max(min(last, high + reach), observed[1]))


def off_the_axis(share: float) -> str:
    return f"{min(round(100 * share), 99)}% of replicates off the axis" if share >= 0.01 else ""


def _lattice_step(values: Array) -> float:
    """0 if they lie on none."""
    gaps = np.diff(np.unique(values))
    gaps = gaps[gaps > 1e-9 * gaps.max(initial=0)]
    return (
        float(gaps.min()) if len(gaps) and np.allclose(np.round(gaps / gaps.min()), gaps / gaps.min()) else 0
    )


@remembered
def _binned(replicas: Replicas, name: str) -> Binned:
    own, found = compared(replicas, statistic_for(replicas.data, name))
    if not np.isfinite(found).all():
        raise Problem("some replicated data are too large for this statistic; is a prior very vague?")
    whole = own.is_integer() and not np.any(found % 1)
    low, high = bulk_of(found, (own, own), whole=whole)
    seen = found[(low <= found) & (found <= high)]
    # Each bin has as many of a lattice's points as the next, and one bin starts at the observed value.
    step = 1 if whole else _lattice_step(seen)
    width = (math.ceil((high - low) / _BINS / step) * step if step else (high - low) / _BINS) or step or 0.1
    start = own - step / 2 if step and np.any(seen == own) else own
    bins, counts = np.unique(np.floor((seen - start) / width), return_counts=True)
    return Binned(
        own,
        (start + (bins + 0.5) * width).tolist(),
        (counts / len(found)).tolist(),
        width,
        whole,
        len(found),
        int(np.sum(found >= own)),
        int(np.sum(found <= own)),
        np.quantile(found, [0.05, 0.95], method="nearest").tolist(),
    )


@dataclass(frozen=True)
class Tail(Subject):
    binned: Binned
    observed: str
    chances: tuple[str, ...]
    name: str  # of the replicates
    steps: bool

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Bars, Intervals, Panel

        own, places, shares, width, whole, *_ = self.binned
        ends = min(own, *places), max(own, *places)
        spare = max(0.8 * width, (ends[1] - ends[0]) / 25)
        low, high = spec.xlim or (ends[0] - spare, ends[1] + spare)
        seen = [(x, y) for x, y in zip(places, shares, strict=True) if low - width / 2 < x < high + width / 2]
        notes = [*self.chances, *filter(None, [off_the_axis(1 - sum(y for _, y in seen))])]
        peak = max((y for _, y in seen), default=1)
        filled = max(0.95 - len(notes) * 1.25 * style["font_size"] / max(spec.size[1] - 130, 100), 0.3)
        tail = [(x, y) for x, y in seen if x > own - width / 4]
        marks: list[Mark] = [
            Bars([x for x, _ in bars], [y for _, y in bars], 0.9 * width, role="predictive", **look)
            for bars, look in (
                (seen, dict[str, Any](label=self.name, opacity=0.35)),
                (tail, dict[str, Any](step=2 * self.steps, opacity=0.75)),
            )
        ]
        marks.append(Intervals([own], [0], [own], [1.03 * peak], label=self.observed, step=int(self.steps)))
        return [Panel(marks, Axis(low, high, whole=whole), Axis(0, peak / filled), note="\n".join(notes))]


def statistic_check(digits: int, replicas: Replicas, name: str, xlabel: str, *, steps: bool) -> Figure:
    binned = Binned(*_binned(replicas, name))  # the memo gives a plain list back
    spread = (binned.middle[1] - binned.middle[0]) / 3
    observed = as_text(location(binned.observed, spread), digits)
    chances = [f"P(replicated ≥ {observed}) {chance_in_words(binned.at_least, binned.total)}"]
    if binned.at_least + binned.at_most > 1.01 * binned.total:  # with ties, one tail does not give the other
        chances.append(f"P(replicated ≤ {observed}) {chance_in_words(binned.at_most, binned.total)}")
    source = "prior" if replicas.is_prior else "posterior"
    subject = Tail(binned, f"observed {observed}", tuple(chances), f"{source} predictive", steps)
    middle = as_range(Precise(end, 15, error=spread / 12 or 1e-3) for end in binned.middle)
    alt = (
        f"The {without_tex(xlabel)} in {binned.total} data sets replicated from the {source}, "
        f"mostly from about {middle}. Observed: {observed}. {'; '.join(chances)}."
    )
    return Figure(Spec(subject, xlabel, "share of replicates", clicks=2 * steps), alt)
