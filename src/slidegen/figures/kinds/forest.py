"""A forest plot: an interval to a row, with its numbers beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.distribution import Distribution, number, probability
from slidegen.bayes.scenario import Scenario
from slidegen.figures.curves.names import distinct_names, shared_axis_label
from slidegen.figures.figure import Figure, Range, Spec, Subject, at_most
from slidegen.figures.fitting import unbroken
from slidegen.figures.labels import label_text, without_tex
from slidegen.support import limits
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_percent, as_range, as_text, in_full

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_MANY = 20  # rows, past which the numbers are kept short
_ROW = 19  # pixels that a row needs
_PANEL = 250  # pixels that a panel needs
_PANEL_WITH_NUMBERS = 340


class Row(NamedTuple):
    name: str
    centre: float
    low: float
    high: float
    numbers: str = ""  # beside it
    role: str = "other"
    step: int = 0


def _strokes(rows: Sequence[tuple[int, Row]], window: Range, *, is_dense: bool) -> Iterator["Mark"]:
    from slidegen.figures.marks import Arrows, Intervals, Points

    whose: dict[str, Any] = {"role": rows[0][1].role, "step": rows[0][1].step}
    y = [place for place, _ in rows]
    yield Intervals([row.low for _, row in rows], y, [row.high for _, row in rows], y, **whose)
    inside = [(row.centre, place) for place, row in rows if window[0] <= row.centre <= window[1]]
    yield Points([x for x, _ in inside], [place for _, place in inside], 10 if is_dense else 14, **whose)
    reach = (window[1] - window[0]) / 4
    for place, row in rows:  # an interval that goes on past the axis must not seem to end there
        if row.low < window[0]:
            yield Arrows([window[0], window[0] - reach], [place] * 2, heads_only=True, **whose)
        if row.high > window[1]:
            yield Arrows([window[1], window[1] + reach], [place] * 2, heads_only=True, **whose)


@dataclass(frozen=True)
class Forest(Subject):
    """Rows that are too many for its height go on in further panels, up to spec.columns of them."""

    rows: tuple[Row, ...]
    heading: str = ""
    references: tuple[float, ...] = ()
    whole: bool = False

    def window(self) -> Range:
        points = [*self.references, *(end for row in self.rows for end in (row.low, row.centre, row.high))]
        low, high = min(points), max(points)
        margin = 0.06 * (high - low) or 0.1 * abs(high) or 1
        return low - margin, high + margin

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Intervals, Panel, Remarks

        (width, height), window = spec.size, spec.xlim or self.window()
        room = max(height - (3.6 + 1.5 * bool(spec.title)) * style["font_size"], _ROW)
        columns = max(min(math.ceil(len(self.rows) * _ROW / room), spec.columns, width // _PANEL), 1)
        each = math.ceil(len(self.rows) / columns)
        has_numbers = columns == 1 or width / columns >= _PANEL_WITH_NUMBERS
        spare = max(0.6, (4 - each) / 2)  # a few rows stay together
        panels = []
        for first in range(0, len(self.rows), each):
            rows = [(each - 1 - at, row) for at, row in enumerate(self.rows[first : first + each])]
            y = Axis(
                -spare,
                each - 1 + spare,
                names=("",) * (each - len(rows)) + tuple(row.name for _, row in rows[::-1]),
            )
            marks: list[Mark] = [
                Intervals([x], [y.low], [x], [y.high], role="guide") for x in self.references
            ]
            for _, alike in groupby(rows, lambda item: (item[1].role, item[1].step)):
                marks += _strokes(list(alike), window, is_dense=room / each < 30)
            if has_numbers:
                marks += [
                    Remarks([row.high], [place], [row.numbers], step=row.step)
                    for place, row in rows
                    if row.numbers
                ]
            panels.append(Panel(marks, Axis(*window, whole=self.whole), y, self.heading))
        return panels


def forest(
    digits: int,
    shown: Sequence[Distribution],
    names: Sequence[str],
    *,
    level: float = 0.95,
    hdi: bool = False,
    references: Sequence[float] = (),
    steps: bool = False,
    anonymous: bool = False,
) -> Figure:
    at_most(len(shown), limits.CURVES, "intervals")
    if len(shown) > _MANY:  # each number still reaches as far as its interval's width needs
        digits = min(digits, 2)
    heading, rows, sentences = f"median and {as_percent(level)} {'HDI' if hdi else 'interval'}", [], []
    for index, (item, name) in enumerate(zip(shown, names, strict=True)):
        ends, median = item.hdi(level) if hdi else item.interval(level), item.median
        if not all(map(math.isfinite, ends)):
            raise Problem(f"the interval of {name} has no end, so it cannot be drawn")
        parts = [as_text(median, digits), f"({', '.join(as_text(end, digits) for end in ends)})"]
        parts += [f"holds {as_percent(item.prob(*ends))}"] if item.discrete else []
        numbers = " ".join(parts)
        row = Row(
            label_text(name), float(median), float(ends.low), float(ends.high), step=index if steps else 0
        )
        if anonymous:  # the exact numbers would give the parameters away
            numbers = f"about {as_range((row.low, row.high), 2)}"
        else:
            row = row._replace(
                numbers=" ".join(map(unbroken, parts)).replace("-", "−"), role=item.about.role or "other"
            )
        rows.append(row)
        sentences.append(f"{without_tex(name)}: {numbers}")
    subject = Forest(tuple(rows), heading, tuple(references), all(item.discrete for item in shown))
    spec = Spec(subject, shared_axis_label(shown), "", columns=3, clicks=rows[-1].step)
    lines = "".join(f" A line marks {in_full(x)}." for x in references)
    return Figure(
        spec,
        f"Each {heading}. {'; '.join(sentences)}.{lines}",
        height=200 + 65 * len(rows) if len(rows) < 4 else None,
    )


def intervals(
    digits: int,
    what: Any,
    *,
    labels: Any = (),
    level: Any = None,
    interval: Any = None,
    hdi: Any = False,
    at: Any = (),
    steps: bool = False,
    anonymous: bool = False,
) -> Figure:
    if isinstance(what, dict):
        labels, what = labels or [str(name).replace("_", " ") for name in what], list(what.values())
    items = list(what) if hasattr(what, "__iter__") else [what]
    shown = [item.posterior if isinstance(item, Scenario) else item for item in items]
    if not all(isinstance(item, Distribution) for item in shown):
        raise Problem("intervals() takes a list of distributions or scenarios, as in intervals([a, b])")
    names = [str(label) for label in (labels if isinstance(labels, list | tuple | range) else [labels])]
    if names and len(names) != len(shown):
        raise Problem(f"there are {len(names)} labels for {len(shown)} intervals")
    if anonymous and not names:
        names = [ascii_uppercase[index % 26] * (1 + index // 26) for index in range(len(shown))]
    given = {"level": level, "interval": interval, "hdi": hdi}
    levels = {probability(key, value) for key, value in given.items() if not isinstance(value, bool | None)}
    if len(levels) > 1:
        raise Problem("give the level once, as level=0.9 or as hdi=0.9")
    return forest(
        digits,
        shown,
        names or distinct_names(shown),
        level=levels.pop() if levels else 0.95,
        hdi=bool(hdi),
        references=[number("at", x) for x in (at if isinstance(at, list | tuple) else [at])],
        steps=bool(steps),
        anonymous=bool(anonymous),
    )
