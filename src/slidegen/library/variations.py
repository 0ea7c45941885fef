"""`sensitivity` and `grid`: a scenario with other priors or data."""

import math
from typing import Any

from slidegen.bayes.distribution import whole
from slidegen.bayes.families.finite import Listed
from slidegen.bayes.one_unknown import as_one_unknown
from slidegen.bayes.priors.discrete import log_heights
from slidegen.bayes.scenario import Scenario, as_scenario
from slidegen.figures.arguments import key_labels, labels_for
from slidegen.figures.curves.highlights import highlighted
from slidegen.figures.curves.names import short_name
from slidegen.figures.curves.subject import curves_of
from slidegen.figures.curves.window import window_of
from slidegen.figures.figure import Figure, at_most, pair
from slidegen.figures.kinds.update import updates
from slidegen.library.plots import plot
from slidegen.scenarios.changes import but
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.printing import in_full

_MOST_POINTS = 100_001
_MARKS = ("at", "shade", "interval", "hdi", "mean", "mode")


def _listed(name: str, value: Any) -> list[Any]:
    if not isinstance(value, list | tuple | range) or not value:
        raise Problem(f"{name} must be a list, with an entry for each row or column of panels")
    return list(value)


def _titles(rows: list[list[Scenario]], names: list[str]) -> list[str]:
    """A row for each prior, which has a name if `names` gives one, and a column for each set of data."""
    titles = []
    for index, (row, name) in enumerate(zip(rows, names, strict=True), start=1):
        prior = name or short_name(row[0].prior).removeprefix("improper").lstrip(", ") or f"prior {index}"
        for scenario in row:
            data = scenario.data.summary
            titles.append(prior if len(row) == 1 else data if len(rows) == 1 else f"{prior}; {data}")
    return titles


def sensitivity(
    digits: int,
    scenario: Any,
    priors: Any = None,
    data: Any = None,
    *,
    n: Any = None,
    labels: Any = (),
    steps: bool = False,
    prior: bool = True,
    likelihood: bool = True,
    posterior: bool = True,
    **marks: Any,
) -> Figure:
    scenario = as_scenario("sensitivity", scenario)
    for stranger in marks.keys() - set(_MARKS):
        raise Problem(unknown("option", stranger, ("priors", "data", "n", "labels", "steps", *_MARKS)))
    if (data is not None and n is not None) or priors is data is n is None:
        raise Problem(
            "give sensitivity() priors=[...], or data=[...] or n=[...], or priors with one of those"
        )
    if isinstance(priors, dict):
        labels, priors = labels or key_labels(priors), list(priors.values())
    down = [{}] if priors is None else [{"prior": item} for item in _listed("priors", priors)]
    key, given = ("data", data) if n is None else ("n", n)
    across = [{}] if given is None else [{key: item} for item in _listed(key, given)]
    at_most(len(down) * len(across), limits.PANELS, "panels")
    names = labels_for(down, "priors", labels) or [
        word if isinstance(word := row.get("prior"), str) else "" for row in down
    ]
    rows = [[but(scenario, **row, **column) for column in across] for row in down]
    figure = updates(
        [cell for row in rows for cell in row],
        digits,
        steps=bool(steps),
        prior=prior,
        likelihood=likelihood,
        posterior=posterior,
        labels=_titles(rows, names),
        columns=len(across) if len(down) > 1 and len(across) > 1 else 0,
    )
    return highlighted(figure, digits, **marks)


def grid(digits: int, scenario: Any, points: Any = 11, xlim: Any = None) -> Scenario:
    """With its prior's density as the weights of evenly spaced points."""
    scenario, count = as_one_unknown("grid", scenario), whole("points", points, _MOST_POINTS)
    if count < 2 or scenario.prior.discrete:
        raise Problem("a grid has at least 2 points, and stands in for a prior that is a density")
    first, last = scenario.model.family.support
    if xlim is None:
        low, high = (first, last) if math.isfinite(last) else window_of(curves_of(plot(digits, scenario)))
    else:
        low, high = pair("xlim", xlim)
    values = Listed.of(
        [(low * (count - 1 - index) + high * index) / (count - 1) for index in range(count)], [1] * count
    )
    logs = log_heights(scenario.prior, values)
    if math.inf in logs:
        where = in_full(values.points[logs.index(math.inf)])
        raise Problem(
            f"the prior's density is infinite at {where}, which cannot be a weight; leave it out with xlim"
        )
    if max(logs) == -math.inf:
        raise Problem("the prior's density is 0 at every point of this grid; use more points")
    return but(scenario, prior=values.weighed(logs), name=f"{scenario.name}, grid of {count}")
