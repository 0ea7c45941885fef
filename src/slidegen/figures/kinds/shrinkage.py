"""Each group's own estimate, and under it the posterior to which pooling pulls it."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.written.pooling import own_estimates, pooled, posterior_means, shared_level
from slidegen.figures.curves.unknowns import as_written
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.figures.fitting import text_width
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import counted
from slidegen.support.printing import Precise, as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_LABEL = 21  # pixels
_TIERS = 3  # of labels
_MOST_SAID = 12  # groups that the description lists one by one


class Group(NamedTuple):
    label: str
    own: float
    after: float


@dataclass(frozen=True)
class Shrinkage(Subject):
    groups: tuple[Group, ...]
    level: float | None
    level_name: str
    step: int

    @property
    def has_range(self) -> bool:
        return bool(self.groups)

    def _window(self) -> Range:
        points = [x for group in self.groups for x in (group.own, group.after) if math.isfinite(x)]
        points += [] if self.level is None else [self.level]
        low, high = min(points, default=0), max(points, default=1)
        margin, owns = 0.06 * (high - low) or 0.1 * abs(high) or 1, [group.own for group in self.groups]
        return low - margin * (1 + 2 * (-math.inf in owns)), high + margin * (1 + 2 * (math.inf in owns))

    def _labels(self, window: Range, pixel: float) -> Iterator[tuple[float, int, str]]:
        """Each with its tier, as far as there is room. The outermost come first, whatever the pooling."""
        low, high = window
        labels = []
        for side, end in ((-1, low), (1, high)):
            if beyond := [group for group in self.groups if side * (group.own - end) > 0]:
                who = beyond[0].label if len(beyond) == 1 else counted(len(beyond), "group")
                is_endless = all(math.isinf(group.own) for group in beyond)
                labels.append(
                    (end, f"{who} at {'−' if side < 0 else '+'}∞" if is_endless else f"{who} beyond")
                )
        inside = [group for group in self.groups if low <= group.own <= high]
        middle = statistics.median([group.own for group in inside] or [0])
        inside.sort(key=lambda group: -abs(group.own - middle))
        taken: list[list[Range]] = [[] for _ in range(_TIERS if len(self.groups) <= 25 else 1)]
        for x, text in [*labels, *((group.own, group.label) for group in inside)]:
            half = (text_width(text, _LABEL) / 2 + 3) * pixel
            x = min(max(x, low + half - 20 * pixel), high - half + 20 * pixel)
            # Among many, a label must leave no doubt which dot is its own.
            is_crowded = len(taken) == 1 and sum(abs(group.own - x) < 12 * pixel for group in inside) > 1
            is_beyond = any(text == said for _, said in labels)  # such a label must not pass for a dot's
            for tier, spans in list(enumerate(taken))[:: -1 if is_beyond and inside else 1]:
                if all(x + half <= left or right <= x - half for left, right in spans):
                    if is_beyond or not is_crowded:
                        spans.append((x - half, x + half))
                        yield x, tier, text
                    break

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Arrows, Axis, Intervals, Line, Panel, Points, Text

        low, high = window = spec.xlim or self._window()
        size = 16 if len(self.groups) <= 25 else 10
        labels = list(self._labels(window, (high - low) / max(spec.size[0] - 190, 100)))
        line = 1.2 * _LABEL / max(spec.size[1] - 220, 80)
        marks: list[Mark] = []
        if self.level is not None:
            marks.append(
                Intervals([self.level], [-0.1], [self.level], [1], role="guide", label=self.level_name)
            )
        for is_endless in (False, True):  # a line from infinity has no true slope, so it is dashed
            pairs = [
                (min(max(own, low), high) if is_endless else own, after)
                for _, own, after in self.groups
                if math.isinf(own) == is_endless and not math.isnan(own)
            ]
            look: dict[str, Any] = {"role": "guide" if is_endless else "posterior", "step": self.step}
            for some in filter(None, (pairs[first::8] for first in range(8))):  # darker where they crowd
                x = [x for pair in some for x in (*pair, math.nan)]
                marks.append(
                    Line(x, [1, 0, math.nan] * len(some), opacity=0.15 if self.groups[60:] else 0.45, **look)
                )
        for end, away in ((low, -1), (high, 1)):
            if any(away * (group.own - end) > 0 for group in self.groups):
                marks.append(Arrows([end, end + away * (high - low)], [1, 1], heads_only=True))
        own = [group.own for group in self.groups if low <= group.own <= high]
        after = [group.after for group in self.groups if low <= group.after <= high]
        marks += [
            Points(own, [1] * len(own), size, opacity=0.85),
            Points(after, [0] * len(after), size, role="posterior", step=self.step, opacity=0.85),
            *(Text([x], [1 + (tier + 1) * line], [text], True, _LABEL) for x, tier, text in labels),
        ]
        y = Axis(-0.1, 1 + (_TIERS + 0.5) * line if len(self.groups) <= 25 else 1 + 1.6 * line)
        names = ("posterior\nmean", "own\nestimate")
        return [
            Panel(marks, Axis(low, high), y._replace(names=names), note="" if self.groups else "no data yet")
        ]


def _described(groups: tuple[Group, ...], digits: int) -> str:
    finite = [group.own for group in groups if math.isfinite(group.own)]
    spread = (max(finite) - min(finite)) / 4 if finite else 0

    def said(x: float, digits: int) -> str:
        return "no estimate" if math.isnan(x) else as_text(location(x, spread), digits)

    if len(groups) <= _MOST_SAID:
        each = (
            f"{label}: {said(own, digits)} to about {as_text(after, digits)}" for label, own, after in groups
        )
        listed = "; ".join(each) or "No data yet"
        return f"Each group's own estimate, pulled to its posterior mean. {listed}."
    after = [group.after for group in groups]
    own = as_range((location(x, spread) for x in (min(finite), max(finite))), 2) if finite else "none"
    endless = f" {len(groups) - len(finite)} have no finite estimate." if len(finite) < len(groups) else ""
    ends = (
        Precise(x, 15, error=(max(after) - min(after)) / 30 or abs(x) / 100) for x in (min(after), max(after))
    )
    return (
        f"The own estimates of {len(groups)} groups, {own}, are pulled to posterior means of about "
        f"{as_range(ends)}.{endless}"
    )


def shrinkage(digits: int, scenario: Any, name: Any = None, *, steps: bool = False) -> Figure:
    subject = pooled(as_written("shrinkage", scenario).model, name)
    labels = map(label_text, subject.model.levels[subject.line.name])
    after = (Precise(mean, error=3 * error) for mean, error in posterior_means(subject))
    groups = tuple(map(Group, labels, own_estimates(subject), after))
    level, spread, kind = shared_level(subject) or (None, 0, "")
    centre = "population mean" if kind == "mean" else "population median"
    alt = _described(groups, digits)
    if level is not None:
        alt += f" The {centre} is about {as_text(Precise(level, error=spread / 20), digits)}."
    xlabel = label_text(scenario.axis_label(subject.name))
    spec = Spec(Shrinkage(groups, level, centre, int(bool(steps))), xlabel, "", clicks=int(bool(steps)))
    return Figure(spec, without_tex(alt))
