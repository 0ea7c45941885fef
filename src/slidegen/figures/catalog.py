"""The figures that a lecture can ask for, each with a description of what it shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from slidegen import limits
from slidegen.bayes.beta import Beta
from slidegen.bayes.distribution import Distribution, number, probability
from slidegen.bayes.gamma import Gamma
from slidegen.bayes.normal import Normal
from slidegen.bayes.scenario import Scenario
from slidegen.diagnostics import Problem, unknown
from slidegen.figures.labels import label_text, symbol_text
from slidegen.figures.spec import Curve, Panel, Range, Spec
from slidegen.printing import as_code, as_percent, as_text, digits_to_tell_apart

_GRID_FAMILIES: dict[tuple[str, str], tuple[type[Gamma] | type[Beta] | type[Normal], str]] = {
    ("shape", "rate"): (Gamma, "λ"),
    ("alpha", "beta"): (Beta, "π"),
    ("mean", "sd"): (Normal, "μ"),
}
_LONGEST_SEQUENCE = 8


@dataclass(frozen=True)
class Figure:
    spec: Spec
    alt: str
    caption: str = ""
    width: float | str | None = None
    height: float | None = None


def pair(name: str, value: Any, *, infinite: bool = False) -> Range:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise Problem(f"{name} must be two numbers, as in {name}=(2, 4)")
    low, high = (number(name, end, infinite=infinite) for end in value)
    if low > high or (low == high and not infinite):
        raise Problem(f"{name} must go from the lower number to the higher")
    return low, high


def _axis_label(distribution: Distribution) -> str:
    about = distribution.about
    symbol = symbol_text(about.symbol)
    if not about.label:
        return symbol
    label = label_text(about.label)
    return label if symbol in label.split() or "$" in about.label else f"{label} ({symbol})"


def _name(distribution: Distribution) -> str:
    return str(distribution) if distribution.parameters else ""


def describe(distribution: Distribution, digits: int) -> str:
    name = " ".join(filter(None, (distribution.about.role, _name(distribution)))) or "density"
    try:
        return (
            f"{name} with mean {as_text(distribution.mean, digits)} and sd {as_text(distribution.sd, digits)}"
        )
    except Problem:
        return f"{name} with median {as_text(distribution.median, digits)}"


def interval_text(low: float, high: float, digits: int) -> str:
    digits = digits_to_tell_apart(low, high, digits)
    return f"{as_text(low, digits)} to {as_text(high, digits)}"


def _curve(distribution: Distribution, step: int = 0) -> Curve:
    return Curve(distribution, distribution.about.role or "other", _name(distribution), step)


def _checked(panels: Sequence[Panel]) -> tuple[Panel, ...]:
    if len({curve.distribution.discrete for panel in panels for curve in panel.curves}) > 1:
        raise Problem("bars and densities have different scales, so they cannot share a figure")
    return tuple(panels)


def _at_most(count: int, limit: int, what: str) -> None:
    if not 0 < count <= limit:
        raise Problem(f"a figure takes from 1 to {limit} {what}, not {count}")


def with_marks(
    figure: Figure,
    at: Any = None,
    shade: Any = None,
    interval: Any = None,
    mean: bool = False,
    mode: bool = False,
) -> Figure:
    """Marks go on each panel's last curve, which in an update is the posterior."""
    if shade is not None and interval is not None:
        raise Problem("give shade or interval, not both")
    digits, panels, words = figure.spec.digits, [], []
    points = tuple(
        number("at", x) for x in (at if isinstance(at, list | tuple) else [] if at is None else [at])
    )
    if points:
        _at_most(len(points), limits.CURVES, "marks")
    for panel in figure.spec.panels:
        target = panel.curves[-1].distribution
        panel = replace(panel, at=points)
        heights = (target.pmf(x) if target.discrete else target.pdf(x) for x in points)
        words += [
            f"At {as_text(x, 6)} it is {as_text(y, digits)}" for x, y in zip(points, heights, strict=True)
        ]
        if shade is not None:
            ends = pair("shade", shade, infinite=True)
            panel = replace(panel, shade=ends, shade_label=f"{as_percent(target.prob(*ends))} shaded")
            words.append(f"{panel.shade_label}, from {interval_text(*ends, 6)}")
        if interval not in (None, False):
            level = probability("interval", 0.95 if interval is True else interval)
            low, high = target.interval(level)
            label = f"{as_percent(level)} interval\n{interval_text(low, high, digits)}"
            panel = replace(panel, shade=(low, high), shade_label=label)
            words.append(label.replace("\n", " shaded, "))
        for name, wanted in (("mean", mean), ("mode", mode)):
            if wanted:
                value = getattr(target, name)
                if isinstance(value, str) or math.isinf(value):  # nowhere to draw it, so say it
                    said = f"{name}: {value if isinstance(value, str) else 'infinite'}"
                    panel = replace(panel, shade_label=f"{panel.shade_label}\n{said}".strip())
                else:
                    panel, said = (
                        replace(panel, lines=(*panel.lines, (name, value))),
                        f"{name} {as_text(value, digits)}",
                    )
                words.append(f"Marked {said}")
        panels.append(panel)
    alt = " ".join([figure.alt, *(f"{sentence}." for sentence in words)])
    return replace(figure, spec=replace(figure.spec, panels=tuple(panels)), alt=alt)


def distributions(
    shown: Sequence[Distribution], digits: int, *, steps: bool, labels: Sequence[str] = ()
) -> Figure:
    _at_most(len(shown), limits.CURVES, "curves")
    roles = [distribution.about.role for distribution in shown]
    # Roles keep their colours only while the colours tell the curves apart.
    by_role = len(shown) == 1 or (all(roles) and len(set(roles)) == len(roles) and not labels)
    curves = [_curve(distribution, index * steps) for index, distribution in enumerate(shown)]
    if not by_role:
        names = labels or [_name(item) or item.about.role or str(item) for item in shown]
        curves = [
            replace(curve, role="series", name=label_text(name))
            for curve, name in zip(curves, names, strict=True)
        ]
    title = " ".join(filter(None, (roles[0], _name(shown[0])))) if len(shown) == 1 else ""
    spec = Spec(_checked([Panel(tuple(curves), title)]), _axis_label(shown[0]), digits=digits)
    kind = "Bar chart" if shown[0].discrete else "Density"
    return Figure(spec, f"{kind} of {'; '.join(describe(distribution, digits) for distribution in shown)}.")


def updates(
    scenarios: Sequence[Scenario],
    digits: int,
    *,
    steps: bool,
    roles: Sequence[str],
    labels: Sequence[str] = (),
) -> Figure:
    _at_most(len(scenarios), limits.PANELS, "panels")
    panels, sentences = [], []
    for index, scenario in enumerate(scenarios):
        shown = [getattr(scenario, role) for role in roles] if scenario.data.n else [scenario.prior]
        if not shown:
            raise Problem("with prior, likelihood and posterior all off, there is nothing to draw")
        curves = tuple(_curve(distribution, order * steps) for order, distribution in enumerate(shown))
        # A likelihood is not a belief about the parameter, so its family name would mislead.
        size = f"n = {scenario.data.n}"
        curves = tuple(replace(curve, name=size) if curve.role == "likelihood" else curve for curve in curves)
        title = (
            label_text(labels[index])
            if labels
            else scenario.name.replace("_", " ")
            if len(scenarios) > 1
            else ""
        )
        if len(curves) == 1 and not title:
            title = f"{curves[0].role} {curves[0].name}".strip() + (
                "" if scenario.data.n else ", no data yet"
            )
        panels.append(Panel(curves, title))
        parts = [
            f"scaled likelihood peaking at {as_text(float(item.mode), digits)}"
            if item.about.role == "likelihood"
            else describe(item, digits)
            for item in shown
        ]
        sentences.append((f"{title}: " if len(scenarios) > 1 else "Densities: ") + "; ".join(parts) + ".")
    columns = len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels)))
    spec = Spec(tuple(panels), _axis_label(scenarios[0].prior), columns=columns, digits=digits)
    return Figure(spec, " ".join(sentences))


def _grid(rows: Sequence[Sequence[Distribution]], xlabel: str, between: Range | None, digits: int) -> Figure:
    panels, words = [], []
    for distribution in (distribution for row in rows for distribution in row):
        mass = as_percent(distribution.prob(*between)) if between else ""
        panels.append(Panel((_curve(distribution),), str(distribution), shade=between, shade_label=mass))
        words.append(describe(distribution, digits) + (f", {mass} shaded" if between else ""))
    if between:
        xlabel += f", shaded from {interval_text(*between, 6)}"
    spec = Spec(tuple(panels), xlabel, columns=len(rows[0]), digits=digits)
    return Figure(spec, f"{len(panels)} densities on shared axes: {'; '.join(words)}.")


def parameter_grid(values: dict[str, Any], between: Range | None, digits: int) -> Figure:
    names = next((names for names in _GRID_FAMILIES if set(names) == set(values)), None)
    if names is None:
        known = [name for names in _GRID_FAMILIES for name in names]
        strangers = [unknown("option", name, known) for name in values if name not in known]
        raise Problem(
            next(iter(strangers), "give a scenario, or shape and rate, alpha and beta, or mean and sd")
        )
    family, symbol = _GRID_FAMILIES[names]
    across, down = (
        list(values[name]) if isinstance(values[name], list | tuple | range) else [values[name]]
        for name in names
    )
    _at_most(len(across) * len(down), limits.PANELS, "panels")
    cells = [family(first, second) for second, first in product(down, across)]
    width = len(across) if len(across) > 1 else len(down)
    return _grid(
        [cells[start : start + width] for start in range(0, len(cells), width)], symbol, between, digits
    )


def _neighbour(prior: Gamma | Beta | Normal, shift: int, stretch: float) -> Distribution:
    if (shift, stretch) == (0, 1):
        return prior
    low, high = prior.support
    mean = prior.mean + shift * min(prior.sd, (prior.mean - low) / 3, (high - prior.mean) / 3)
    sd = min(prior.sd * stretch, 0.95 * math.sqrt(mean * (1 - mean)) if isinstance(prior, Beta) else math.inf)
    exact = prior.from_moments(mean, sd)
    # The fewest digits that leave the curve where it belongs.
    for digits in range(2, 12):
        rounded = type(prior)(*(float(as_code(float(value), digits)) for value in exact.parameters.values()))
        if abs(rounded.mean - mean) < 0.05 * min(sd, mean - low, high - mean):
            break
    return rounded


def neighbours(scenario: Scenario, between: Range | None, digits: int) -> Figure:
    """The prior in the middle; lower and higher means to its sides, less and more sure above and below."""
    prior, between = scenario.prior, between or scenario.between
    if not isinstance(prior, Gamma | Beta | Normal):  # a formula has no parameters to vary
        return with_marks(distributions([prior], digits, steps=False), shade=between)
    rows = [[_neighbour(prior, shift, stretch) for shift in (-1, 0, 1)] for stretch in (1.5, 1, 1 / 1.5)]
    return _grid(rows, _axis_label(prior), between, digits)


def sequence(scenario: Scenario, digits: int, *, steps: bool) -> Figure:
    """The posterior after each observation, or after evenly spread ones when there are many."""
    values = scenario.data.values
    if not values:
        raise Problem("this scenario has no observations to add one at a time")
    shown = min(len(values), _LONGEST_SEQUENCE)
    counts = [1 + round(index * (len(values) - 1) / max(shown - 1, 1)) for index in range(shown)]
    curves, words = [_curve(scenario.prior)], [describe(scenario.prior, digits)]
    for order, count in enumerate(counts, start=1):
        posterior = scenario.after(count).posterior
        name = f"n = {count}" + (f"\nsaw {as_text(values[count - 1])}" if shown == len(values) else "")
        strength = 1.0 if order == shown else 0.25 + 0.5 * order / shown
        curves.append(Curve(posterior, "posterior", name, order * steps, strength))
        words.append(f"after {count}, {describe(posterior, digits)}")
    curves[-1] = replace(curves[-1], name=curves[-1].name.replace("\n", ", "))
    spec = Spec((Panel(tuple(curves)),), _axis_label(scenario.prior), digits=digits)
    return Figure(spec, f"The update, observation by observation: {'; '.join(words)}.")
