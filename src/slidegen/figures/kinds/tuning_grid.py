"""A grid of priors: for chosen parameters, or around a scenario's own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from slidegen.bayes.distribution import Distribution, as_list
from slidegen.bayes.families import PRIOR_FAMILIES
from slidegen.bayes.one_unknown import OneUnknown, as_one_unknown
from slidegen.figures.curves.highlights import highlighted
from slidegen.figures.curves.names import axis_label, curve_of, describe
from slidegen.figures.curves.subject import Overlay, figure_of
from slidegen.figures.figure import Figure, Range, at_most, pair
from slidegen.figures.kinds.overlay import overlay
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.language import listed
from slidegen.support.printing import as_percent, as_range, parameter


def _grid(
    cells: Sequence[Distribution], columns: int, xlabel: str, between: Range | None, digits: int
) -> Figure:
    panels, words = [], []
    for distribution in cells:
        mass = as_percent(distribution.prob(*between)) if between else ""
        curve = replace(curve_of(distribution), shade=(between,) if between else ())
        panels.append(Overlay((curve,), str(distribution), mass))
        words.append(listed([describe(distribution, digits), *([f"{mass} shaded"] if between else [])]))
    if between:
        xlabel += f", shaded from {as_range(map(parameter, between))}"
    alt = f"{len(panels)} densities on shared axes: {'; '.join(words)}."
    return figure_of(panels, xlabel, alt, columns)


def _by_parameters(values: dict[str, Any], between: Range | None, digits: int) -> Figure:
    family = next((family for family in PRIOR_FAMILIES if set(family.names()) == set(values)), None)
    if family is None:
        known = [name for family in PRIOR_FAMILIES for name in family.names()]
        strangers = [unknown("option", name, known) for name in values if name not in known]
        raise Problem(
            next(iter(strangers), "give a scenario, or shape and rate, alpha and beta, or mean and sd")
        )
    across, down = (as_list(values[name]) for name in family.names())
    at_most(len(across) * len(down), limits.PANELS, "panels")
    cells = [family.of(first, second) for second, first in product(down, across)]
    return _grid(cells, len(across) if len(across) > 1 else len(down), family.letter, between, digits)


def _around(scenario: OneUnknown, between: Range | None, digits: int) -> Figure:
    prior, between, rows = scenario.prior, between or scenario.between, scenario.belief.neighbours()
    if not rows:
        return highlighted(overlay([prior], digits, steps=False), digits, shade=between)
    cells = [prior if item == prior else item for row in rows for item in row]
    return _grid(cells, len(rows[0]), axis_label(prior), between, digits)


def tuning_grid(digits: int, scenario: Any = None, *, between: Any = None, **values: Any) -> Figure:
    ends = None if between is None else pair("between", between, infinite=True)
    if scenario is None:
        return _by_parameters(values, ends, digits)
    if values:
        raise Problem(f"unknown option '{min(values)}'; give a scenario or parameters, not both")
    return _around(as_one_unknown("tuning_grid", scenario), ends, digits)
