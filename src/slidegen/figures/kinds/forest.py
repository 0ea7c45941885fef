"""A forest plot: an interval to a row, with its numbers beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.distribution import Distribution, number, probability
from slidegen.bayes.scenario import Scenario
from slidegen.figures.arguments import asks_for_unknowns, has_draws, is_groups, items_of, labelled, letters
from slidegen.figures.curves.names import (
    distinct_names,
    share_held,
    shared_axis_label,
)
from slidegen.figures.figure import Figure, Range, Spec, Subject, at_most
from slidegen.figures.fitting import unbroken
from slidegen.figures.labels import label_text, without_tex
from slidegen.figures.options import styled
from slidegen.support import limits
from slidegen.support.diagnostics import Problem
from slidegen.support.language import listed
from slidegen.support.printing import as_percent, as_range, as_text, in_full

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_MANY = 20  # rows, past which the numbers are kept short
_MOST_GROUPS = 200
_SHORTEST = 1 / 40  # of the axis; an interval that is shorter looks like a point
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
    scale: str = ""  # rows that differ in this are of different quantities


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


def _rescaled(rows: Sequence[Row], window: Range) -> tuple[list[Row], float]:
    """Each quantity stretched to fill the window, about a common 0; and where that lies."""
    sizes: dict[str, float] = {}
    for row in rows:
        sizes[row.scale] = max(sizes.get(row.scale, 1e-300), abs(row.low), abs(row.high))
    low = min(0, *(row.low / sizes[row.scale] for row in rows)) - 0.06
    high = max(0, *(row.high / sizes[row.scale] for row in rows)) + 0.06

    def placed(share: float) -> float:
        return window[0] + (share - low) / (high - low) * (window[1] - window[0])

    def moved(row: Row) -> Row:
        centre, low, high = (placed(x / sizes[row.scale]) for x in (row.centre, row.low, row.high))
        return row._replace(centre=centre, low=low, high=high)

    return list(map(moved, rows)), placed(0)


@dataclass(frozen=True)
class Forest(Subject):
    """Rows that are too many for its height go on in further panels, up to spec.columns of them."""

    rows: tuple[Row, ...]
    heading: str = ""
    references: tuple[float, ...] = ()
    whole: bool = False
    apart: bool = False  # each quantity has a scale of its own
    left_out: str = ""  # under the last row

    def window(self) -> Range:
        points = [*self.references, *(end for row in self.rows for end in (row.low, row.centre, row.high))]
        low, high = min(points), max(points)
        margin = 0.06 * (high - low) or 0.1 * abs(high) or 1
        return low - margin, high + margin

    def ranked(self, window: Range, height: float) -> "Panel":
        """Too many to name: in order of their medians, with the names of the first and the last."""
        from slidegen.figures.marks import Axis, Intervals, Panel, Points, Text

        rows = sorted(self.rows, key=lambda row: row.centre)
        y, role, pitch = list(range(len(rows))), rows[0].role, height / len(rows)
        lows, highs, margin = [row.low for row in rows], [row.high for row in rows], 32 / pitch
        marks: list[Mark] = [
            *(Intervals([x], [-margin], [x], [y[-1] + margin], role="guide") for x in self.references),
            Intervals(lows, y, highs, y, 0.6 * pitch, role=role, opacity=0.5),
            Points([row.centre for row in rows], y, max(0.8 * pitch, 3), role=role),
        ]
        for row, place in ((rows[0], -margin / 2), (rows[-1], y[-1] + margin / 2)):
            if window[0] <= row.centre <= window[1]:
                marks.append(Text([row.centre], [place], [row.name], centred=True, size=20))
        return Panel(marks, Axis(*window), Axis(-margin, y[-1] + margin, shown=False), self.heading)

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Intervals, Panel, Remarks, Text

        (width, height), window = spec.size, spec.xlim or self.window()
        every, references = list(self.rows), self.references
        if len(every) > limits.CURVES:
            return [self.ranked(window, height - 5 * style["font_size"])]
        if self.apart:
            window = spec.frame.x[0] if spec.frame else window
            every, zero = _rescaled(every, window)
            references = (zero,)
        every += [Row(self.left_out, math.nan, math.nan, math.nan)] if self.left_out else []
        room = max(height - (3.6 + 1.5 * bool(spec.title)) * style["font_size"], _ROW)
        columns = max(min(math.ceil(len(every) * _ROW / room), spec.columns, width // _PANEL), 1)
        each = math.ceil(len(every) / columns)
        has_numbers = columns == 1 or width / columns >= _PANEL_WITH_NUMBERS
        spare = max(0.6, (4 - each) / 2)  # a few rows stay together
        panels = []
        for first in range(0, len(every), each):
            rows = [(each - 1 - at, row) for at, row in enumerate(every[first : first + each])]
            y = Axis(
                -spare,
                each - 1 + spare,
                names=("",) * (each - len(rows)) + tuple(row.name for _, row in rows[::-1]),
            )
            marks: list[Mark] = [Intervals([x], [y.low], [x], [y.high], role="guide") for x in references]
            if self.apart:
                marks.append(Text(references, [y.low - 16 * (y.high - y.low) / room], ["0"], centred=True))
            for _, alike in groupby(rows, lambda item: (item[1].role, item[1].step)):
                marks += _strokes(list(alike), window, is_dense=room / each < 30)
            if has_numbers:
                marks += [
                    Remarks([row.high], [place], [row.numbers], step=row.step)
                    for place, row in rows
                    if row.numbers
                ]
            panels.append(
                Panel(marks, Axis(*window, whole=self.whole, shown=not self.apart), y, self.heading)
            )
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
    most: int = limits.CURVES,
) -> Figure:
    at_most(len(shown), most, "intervals")
    if (is_ranked := len(shown) > limits.CURVES) and steps:
        raise Problem(f"more than {limits.CURVES} intervals cannot come a click each; leave steps out")
    if len(shown) > _MANY:  # each number still reaches as far as its interval's width needs
        digits = min(digits, 2)
    heading, rows, sentences = f"median and {as_percent(level)} {'HDI' if hdi else 'interval'}", [], []
    for index, (item, name) in enumerate(zip(shown, names, strict=True)):
        ends, median = item.hdi(level) if hdi else item.interval(level), item.median
        if not all(map(math.isfinite, ends)):
            raise Problem(f"the interval of {name} has no end, so it cannot be drawn")
        parts = [as_text(median, digits), f"({listed(as_text(end, digits) for end in ends)})"]
        parts += [share_held(item, ends)] if item.discrete else []
        numbers = " ".join(parts)
        row = Row(
            label_text(name), float(median), float(ends.low), float(ends.high), step=index if steps else 0
        )
        if anonymous:  # the exact numbers would give the parameters away
            numbers = f"about {as_range((row.low, row.high), 2)}"
        else:
            row = row._replace(numbers=" ".join(map(unbroken, parts)), role=item.about.role or "other")
        rows.append(row)
        sentences.append(f"{without_tex(name)}: {numbers}")
    if is_ranked:
        order = sorted(range(len(rows)), key=lambda at: rows[at].centre)
        heading = f"{heading}, of {len(rows)} in order"
        sentences = [f"Lowest, {sentences[order[0]]}", f"highest, {sentences[order[-1]]}"]
    subject = Forest(tuple(rows), heading, tuple(references), all(item.discrete for item in shown))
    spec = Spec(subject, shared_axis_label(shown), "", columns=3, clicks=rows[-1].step)
    lines = "".join(f" A line marks {in_full(x)}." for x in references)
    return Figure(
        spec,
        f"Each {heading}. {'; '.join(sentences)}.{lines}",
        height=200 + 65 * len(rows) if len(rows) < 4 else None,
    )


def _of_unknowns(digits: int, choice: Any, shared: bool | None, **options: Any) -> Figure:
    """Of a written model's `Choice`, or of a `Selection` of draws.

    `shared` says whether all have one scale. By default they do, unless that would shrink one to a dot.
    """
    unknowns = choice.unknowns
    if lacking := next((item for item in unknowns if not (item.is_known and item.shown.proper)), None):
        raise Problem(f"the prior of {lacking.name} is improper, so it has no interval")
    is_one = len({(item.stem, item.whose) for item in unknowns}) == 1 and not choice.labels
    names = [item.group if is_one and item.group else choice.name_of(item) for item in unknowns]
    names = letters(len(names)) if options["anonymous"] and not choice.labels else names
    figure = forest(digits, [item.shown for item in unknowns], names, most=_MOST_GROUPS, **options)
    subject = figure.spec.subject
    assert isinstance(subject, Forest)
    rows = tuple(row._replace(scale=item.stem) for row, item in zip(subject.rows, unknowns, strict=True))
    (low, high), longest = subject.window(), dict.fromkeys((row.scale for row in rows), 0.0)
    for row in rows:
        longest[row.scale] = max(longest[row.scale], row.high - row.low)
    if shared is None:
        shared = len(longest) == 1 or min(longest.values()) > _SHORTEST * (high - low)
    # Without a common scale, only 0 has a place.
    apart, more = not (shared or any(subject.references)), ", ".join(choice.left_out.values())
    spec = replace(
        figure.spec,
        subject=replace(subject, rows=rows, apart=apart, left_out=more),
        xlabel="each on a scale of its own" if apart else figure.spec.xlabel,
    )
    return replace(figure, spec=spec, alt=figure.alt + (f" Not shown: {more}." if more else ""))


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
    names: Any = (),
    shared: Any = None,
    xlim: Any = None,
) -> Figure:
    given = {"level": level, "interval": interval, "hdi": hdi}
    levels = {probability(key, value) for key, value in given.items() if not isinstance(value, bool | None)}
    if len(levels) > 1:
        raise Problem("give the level once, as level=0.9 or as hdi=0.9")
    options: dict[str, Any] = {
        "level": levels.pop() if levels else 0.95,
        "hdi": bool(hdi),
        "references": [number("at", x) for x in items_of(at)],
        "steps": bool(steps),
        "anonymous": bool(anonymous),
    }
    most = _MOST_GROUPS if names or is_groups(what) else _MANY  # there, every group is meant
    choice: Any = None
    if has_draws(what):
        from slidegen.figures.curves.selection import Selection

        choice = Selection("intervals", what, names, labels, most=most)
    elif asks_for_unknowns(what):
        from slidegen.figures.curves.unknowns import Choice

        choice = Choice("intervals", what, names, labels, most=most)
    if choice:
        return styled(_of_unknowns(digits, choice, True if xlim else shared, **options), {"xlim": xlim})
    if names or shared is not None:
        raise Problem("names and shared are for the unknowns of a written model, and this is not one")
    items, names = labelled(what, "intervals", labels)
    shown = [item.posterior if isinstance(item, Scenario) else item for item in items]
    if not all(isinstance(item, Distribution) for item in shown):
        raise Problem("intervals() takes a list of distributions or scenarios, as in intervals([a, b])")
    if anonymous and not names:
        names = letters(len(shown))
    return styled(forest(digits, shown, names or distinct_names(shown), **options), {"xlim": xlim})
