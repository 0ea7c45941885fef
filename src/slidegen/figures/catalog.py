"""The figures that a lecture can ask for, each with a description of what it shows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.scenario import Scenario
from slidegen.figures.labels import label_text, symbol_text
from slidegen.figures.marks import with_marks
from slidegen.figures.spec import Curve, Figure, Panel, Range, Spec, at_most
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.printing import Typed, as_percent, as_range, as_text, parameter

_GRID_FAMILIES: dict[tuple[str, str], tuple[type[Gamma] | type[Beta] | type[Normal], str]] = {
    ("shape", "rate"): (Gamma, "λ"),
    ("alpha", "beta"): (Beta, "π"),
    ("mean", "sd"): (Normal, "μ"),
}
_LONGEST_SEQUENCE = 8


def _axis_label(distribution: Distribution) -> str:
    about = distribution.about
    symbol = symbol_text(about.symbol)
    if not about.label:
        return symbol
    label = label_text(about.label)
    return label if symbol in label.split() or "$" in about.label else f"{label} ({symbol})"


def _name(distribution: Distribution) -> str:
    # A likelihood is not a belief about the parameter, so its family name would mislead.
    if distribution.about.role == "likelihood":
        return f"n = {distribution.about.n}"
    return str(distribution) if distribution.parameters else ""


def _title(distribution: Distribution) -> str:
    if distribution.about.role == "likelihood":
        return f"scaled likelihood, {_name(distribution)}"
    return " ".join(filter(None, (distribution.about.role, _name(distribution))))


def describe(distribution: Distribution, digits: int) -> str:
    if distribution.about.role == "likelihood":
        return f"scaled likelihood peaking at {as_text(distribution.reported('mode'), digits)}"
    name = _title(distribution) or "density"
    try:
        mean, sd = (as_text(distribution.reported(part), digits) for part in ("mean", "sd"))
    except Problem:
        return f"{name} with median {as_text(distribution.median, digits)}"
    return f"{name} with mean {mean} and sd {sd}"


def _series_names(shown: Sequence[Distribution]) -> list[str]:
    names = [
        _title(item) if item.about.role == "likelihood" else _name(item) or _title(item) or str(item)
        for item in shown
    ]
    return [
        f"{item.about.scenario.replace('_', ' ')} {name}".strip() if names.count(name) > 1 else name
        for item, name in zip(shown, names, strict=True)
    ]


def _curve(distribution: Distribution, step: int = 0) -> Curve:
    return Curve(distribution, distribution.about.role or "other", _name(distribution), step)


def _checked(panels: Sequence[Panel]) -> tuple[Panel, ...]:
    if len({curve.distribution.discrete for panel in panels for curve in panel.curves}) > 1:
        raise Problem("bars and densities have different scales, so they cannot share a figure")
    return tuple(panels)


def distributions(
    shown: Sequence[Distribution], digits: int, *, steps: bool, labels: Sequence[str] = ()
) -> Figure:
    at_most(len(shown), limits.CURVES, "curves")
    roles = [distribution.about.role for distribution in shown]
    # Roles keep their colours only while the colours tell the curves apart.
    by_role = len(shown) == 1 or (all(roles) and len(set(roles)) == len(roles) and not labels)
    curves = [_curve(distribution, index * steps) for index, distribution in enumerate(shown)]
    if not by_role:
        names = labels or _series_names(shown)
        curves = [
            replace(curve, role="series", name=label_text(name))
            for curve, name in zip(curves, names, strict=True)
        ]
    title = _title(shown[0]) if len(shown) == 1 else ""
    spec = Spec(_checked([Panel(tuple(curves), title)]), _axis_label(shown[0]), digits=digits)
    kind = "Bar chart of" if shown[0].discrete else "The" if set(roles) == {"likelihood"} else "Density of"
    return Figure(spec, f"{kind} {'; '.join(describe(distribution, digits) for distribution in shown)}.")


def updates(
    scenarios: Sequence[Scenario],
    digits: int,
    *,
    steps: bool,
    roles: Sequence[str],
    labels: Sequence[str] = (),
) -> Figure:
    at_most(len(scenarios), limits.PANELS, "panels")
    panels, sentences = [], []
    for index, scenario in enumerate(scenarios):
        shown = [getattr(scenario, role) for role in roles] if scenario.data.n else [scenario.prior]
        if not shown:
            raise Problem("with prior, likelihood and posterior all off, there is nothing to draw")
        # Marks go on the last curve, which is the posterior.
        curves = tuple(
            replace(_curve(item, order * steps), marked=item is shown[-1]) for order, item in enumerate(shown)
        )
        title = (
            label_text(labels[index])
            if labels
            else scenario.name.replace("_", " ")
            if len(scenarios) > 1
            else ""
        )
        if len(curves) == 1 and not title:
            title = _title(shown[0]) + ("" if scenario.data.n else ", no data yet")
        panels.append(Panel(curves, title))
        parts = [describe(item, digits) for item in shown]
        sentences.append((f"{title}: " if len(scenarios) > 1 else "Densities: ") + "; ".join(parts) + ".")
    columns = len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels)))
    spec = Spec(tuple(panels), _axis_label(scenarios[0].prior), columns=columns, digits=digits)
    return Figure(spec, " ".join(sentences))


def _grid(rows: Sequence[Sequence[Distribution]], xlabel: str, between: Range | None, digits: int) -> Figure:
    panels, words = [], []
    for distribution in (distribution for row in rows for distribution in row):
        mass = as_percent(distribution.prob(*between)) if between else ""
        panels.append(Panel((replace(_curve(distribution), shade=between),), str(distribution), mass))
        words.append(describe(distribution, digits) + (f", {mass} shaded" if between else ""))
    if between:
        xlabel += f", shaded from {as_range(map(parameter, between))}"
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
    at_most(len(across) * len(down), limits.PANELS, "panels")
    cells = [family(first, second) for second, first in product(down, across)]
    width = len(across) if len(across) > 1 else len(down)
    return _grid(
        [cells[start : start + width] for start in range(0, len(cells), width)], symbol, between, digits
    )


def neighbours(scenario: Scenario, between: Range | None, digits: int) -> Figure:
    prior, between, rows = scenario.prior, between or scenario.between, scenario.belief.neighbours()
    if not rows:
        return with_marks(distributions([prior], digits, steps=False), shade=between)
    return _grid(
        [[prior if item == prior else item for item in row] for row in rows],
        _axis_label(prior),
        between,
        digits,
    )


def sequence(scenario: Scenario, digits: int, *, steps: bool) -> Figure:
    """The posterior after each observation, or after evenly spread ones when there are many."""
    values = scenario.data.observed
    if not values:
        raise Problem("this scenario has no observations to add one at a time")
    shown = min(len(values), _LONGEST_SEQUENCE)
    counts = [1 + round(index * (len(values) - 1) / max(shown - 1, 1)) for index in range(shown)]
    curves, words = [_curve(scenario.prior)], [describe(scenario.prior, digits)]
    for order, count in enumerate(counts, start=1):
        posterior = scenario.after(count).posterior
        name = f"n = {count}" + (f"\nsaw {as_text(Typed(values[count - 1]))}" if shown == len(values) else "")
        strength = 1.0 if order == shown else 0.25 + 0.5 * order / shown
        curves.append(Curve(posterior, "posterior", name, order * steps, strength))
        words.append(f"after {count}, {describe(posterior, digits)}")
    curves[-1] = replace(curves[-1], name=curves[-1].name.replace("\n", ", "))
    spec = Spec((Panel(tuple(curves)),), _axis_label(scenario.prior), digits=digits)
    return Figure(spec, f"The update, observation by observation: {'; '.join(words)}.")
