"""The data with a model's fit: which column goes along the axis, which has colours, and which are held."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.distribution import probability, whole
from slidegen.bayes.numeric.evaluate import names_in
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.model import Model
from slidegen.bayes.written.regression import TRIALS, Regression, Row, centre_arguments, size_of_row
from slidegen.bayes.written.replicas import outcome_named
from slidegen.bayes.written.scenario import NEW, Written
from slidegen.figures.arguments import optional_pair
from slidegen.figures.curves.unknowns import as_written
from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem, counted, unknown
from slidegen.support.expression import Name
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import Precise, as_code, as_percent, as_range, as_text, in_full, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel

_MOST_COLOURS = 6
_MOST_LINES = 200


class Series(NamedTuple):
    rows: tuple[Row, ...]  # one, or one for each label of x
    label: str = ""
    is_faint: bool = False  # one of many groups


@dataclass(frozen=True)
class Fit(Subject):
    regression: Regression
    of_faint: Regression  # apart, since the draws of many groups must be few
    series: tuple[Series, ...]
    labels: dict[str, float]  # of x, if it is no scale
    by: str  # the column that has colours
    colours: dict[float, str]  # its values, and their names in the legend
    level: float  # 0 for no band
    lines: int
    predictive: float
    held: str
    steps: bool
    is_fitted: bool  # or else there are only the data

    @property
    def has_range(self) -> bool:
        return bool(self.regression.model.columns.n)

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.fit_marks import panel_of

        return [panel_of(self, spec)]


def _column(model: Model, option: str, name: Any) -> str:
    if str(name) not in model.columns.named:
        raise Problem(f"{option}: {unknown('column of the model', str(name), model.columns.named)}")
    return str(name)


def _has_labels(scenario: Written, name: str) -> bool:
    column = scenario.model.columns.named[name]
    return bool(column.texts) or name in scenario.indexes or set(column.numbers) == {0, 1}


def _typical(scenario: Written, name: str) -> float:
    """The commonest label, or the median, rounded to what the figure says it is."""
    column = scenario.model.columns.named[name]
    if not column.numbers:
        return math.inf if name in scenario.indexes else 0.0 if column.texts else 1.0
    if _has_labels(scenario, name):
        return statistics.mode(column.numbers)
    spread = (max(column.numbers) - min(column.numbers)) / 4
    return float(as_code(location(statistics.median_low(column.numbers), spread)))


def _fixed_by(model: Model, name: str, others: list[str]) -> dict[float, Row]:
    """For each label of a column of groups, the other columns that never change within a group."""
    keys = model.columns.named[name].numbers
    rows: dict[float, Row] = {key: {} for key in keys}
    for other in others:
        if len(pairs := set(zip(keys, model.columns.named[other].numbers, strict=True))) == len(rows):
            for key, value in pairs:
                rows[key][other] = value
    return rows


def _levels(scenario: Written, name: str) -> dict[str, float]:
    """Text that is no index keeps all of its labels, however few rows have been taken."""
    column = scenario.model.columns.named[name]
    every = {text: float(at) for at, text in enumerate(column.texts)}
    return every if every and name not in scenario.indexes else column.levels


def _rows_by_label(scenario: Written, name: str, free: list[str]) -> dict[str, Row]:
    own = _fixed_by(scenario.model, name, free if name in scenario.indexes else [])
    return {label: own.get(key, {}) | {name: key} for label, key in _levels(scenario, name).items()}


def _said(scenario: Written, name: str, value: float) -> str:
    texts = scenario.model.columns.named[name].texts
    label = NEW if math.isinf(value) else texts[int(value)] if texts else in_full(value)
    return f"{scenario.axis_label(name)} = {label}"


@remembered
def _numbers(regression: Regression, points: list[tuple[Row, float]], level: float) -> list[list[float]]:
    bands = (regression.band(row, np.array([x]), level) for row, x in points)
    return [[float(part[0]) for part in (band.median, band.low, band.high)] for band in bands]


def _described(fit: Fit, scenario: Written, digits: int) -> str:
    regression, level = fit.regression, fit.level or 0.95
    x = regression.model.columns.named[regression.x].numbers
    points = [
        (own.label, row, at)
        for own in [own for own in fit.series if not own.is_faint][:3]
        for row in own.rows[:6]
        for at in ([row[regression.x]] if fit.labels else sorted({min(x), max(x)}) if x else [])
    ]
    parts = []
    numbers = _numbers(regression, [(row, at) for _, row, at in points], level)
    for (label, _, at), found in zip(points, numbers, strict=True):
        if all(map(math.isfinite, found)):
            middle, *ends = (Precise(value, error=(found[2] - found[1]) / 40) for value in found)
            place = at if fit.labels else float(as_code(location(at, (max(x) - min(x)) / 10)))
            where = ", ".join(filter(None, [label, _said(scenario, regression.x, place)]))
            parts.append(f"{where}: about {as_text(middle, digits)} ({as_range(ends, digits)})")
    source = "prior" if regression.is_prior else "posterior"
    said = f" The expected value, with its {as_percent(level)} {source} interval, at {'; '.join(parts)}."
    return said * bool(parts) + f" Held {fit.held}." * bool(fit.held)


def plot_fit(
    digits: int,
    scenario: Any,
    x: Any = None,
    *,
    by: Any = None,
    at: Any = None,
    level: Any = None,
    lines: Any = 0,
    predictive: Any = False,
    prior: bool = False,
    outcome: Any = None,
    steps: bool = False,
    ylim: Any = None,
    fit: bool = True,
) -> Figure:
    model = as_written("plot_fit", scenario).model
    line = outcome_named(model, outcome)
    if not isinstance(at := {} if at is None else at, Mapping):
        raise Problem('at sets the other predictors, as in at={"age": 30}')
    given = {_column(model, "at", name): scenario.number_at(str(name), value) for name, value in at.items()}
    by = "" if by is None else _column(model, "by", by)
    size, used = size_of_row(model, line, x), model.columns_of(*line.arguments)
    if set(names_in(size)) - set(model.columns.named):
        raise Problem("the number of trials is unknown, so the data have no proportions to draw")
    predictors = [name for name in model.columns_of(*centre_arguments(line)) if name not in names_in(size)]
    if x is None:
        choices = [name for name in predictors if name not in (by, *given)] or names_in(size)
        choices = [name for name in choices if name not in scenario.indexes] or choices
        if len(choices) != 1:
            raise Problem(
                f'say which of {", ".join(choices)} goes along the axis, as in x="{choices[0]}"'
                if choices
                else f"{line.name} has no predictor to be drawn against; try ppc({scenario.name})"
            )
        x = choices[0]
    if (x := _column(model, "x", x)) in (by, line.name, *given) or by in (line.name, *given):
        raise Problem("the outcome, x, by and the columns in at must all be different ones")
    size = size_of_row(model, line, x)
    predictive = 0.95 if predictive is True else probability("predictive", predictive) if predictive else 0.0
    if predictive and line.law == "Bernoulli":
        raise Problem("a new outcome is 0 or 1, so it has no band; the curve is its probability of being 1")
    lines = 50 if lines is True else whole("lines", lines or 0, _MOST_LINES)
    level = (0.0 if lines else 0.95) if level is None else probability("level", level)

    free = [name for name in used if name not in (x, *given)]
    labels = _levels(scenario, x) if _has_labels(scenario, x) else {}
    along = list(_rows_by_label(scenario, x, free).values()) if labels else [{}]
    by = by or next((name for name in free if name in scenario.indexes and not labels), "")
    groups = _rows_by_label(scenario, by, free) if by else {}
    held = {name: _typical(scenario, name) for name in free} | given
    is_many = len(groups) > _MOST_COLOURS
    if is_many and (by not in scenario.indexes or labels):
        raise Problem(
            f"{by} has {len(groups)} values, and there are colours for {_MOST_COLOURS}; choose one with at="
        )
    colours = (
        {} if is_many else {own[by]: label_text(_said(scenario, by, own[by])) for own in groups.values()}
    )
    if by not in used:  # the colours are then only the data's
        groups = {}
    series = [
        Series(
            tuple(held | own | place for place in along), label_text(_said(scenario, by, own[by])), is_many
        )
        for own in groups.values()
    ] or [Series(tuple(held | place for place in along))]
    if is_many and all(LAWS[own.law].scipy for own in model.unknowns if own.index == by):
        series.append(Series((held | {by: math.inf},), f"a new {label_text(scenario.axis_label(by))}"))
    for own in model.unknowns:
        if own.index and x in model.columns_of(*own.arguments) and x != own.index:
            raise Problem(f'{x} belongs to the groups of {own.name}, not to rows; try x="{own.index}"')
    stated = [name for name in held if fit and (name in (used if predictive else predictors) or name in at)]
    stated = [name for name in stated if name not in along[0] and name not in next(iter(groups.values()), {})]
    if x in scenario.indexes and not labels:  # there are no groups yet
        series = []
    bold, faint = (
        tuple(row for own in series for row in own.rows if own.is_faint == is_faint)
        for is_faint in (False, True)
    )
    regression = Regression(model, line, x, size, bold, bool(prior) or not model.columns.n, bool(predictive))
    subject = Fit(
        regression,
        replace(regression, rows=faint, is_predicted=False),
        tuple(series),
        labels,
        by,
        colours,
        level,
        lines,
        predictive,
        label_text("at " + ", ".join(_said(scenario, name, held[name]) for name in stated)) if stated else "",
        bool(steps),
        bool(fit),
    )
    xlabel, ylabel = (label_text(scenario.axis_label(name)) for name in (x, line.name))
    if line.law in TRIALS:
        ylabel += " (proportion)"
    elif isinstance(size, Name):
        ylabel += f" / {label_text(scenario.axis_label(size.name))}"
    alt = f"{ylabel} against {xlabel}, for {counted(model.columns.n, 'row')}."
    alt += _described(subject, scenario, digits) if fit else ""
    clicks = 1 + bool(predictive) if steps and fit else 0
    spec = Spec(subject, xlabel, ylabel, clicks=clicks, ylim=optional_pair("ylim", ylim))
    return Figure(spec, without_tex(alt))
