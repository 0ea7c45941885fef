"""`summary` and `bayes_table`."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed, Named, normalised
from slidegen.bayes.notation import noted
from slidegen.bayes.numeric.lattice import UNSURE
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.scenario import Scenario, as_scenario
from slidegen.figures.arguments import asks_for_unknowns, has_draws, labelled
from slidegen.figures.curves.highlights import level_of
from slidegen.figures.curves.names import (
    distinct_names,
    interval_text,
    is_of_written,
    role_name,
)
from slidegen.figures.fitting import unbroken
from slidegen.figures.labels import without_tex
from slidegen.library.results import Table
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_percent, as_text, from_log, uncertain

_MOST_ROWS = 11  # of a Bayes table; of more values, only the likeliest few have a row each
_LIKELIEST = 7
_MOST_UNKNOWNS = 12  # rows of a summary, past which only the first groups have one


def _cell(distribution: Distribution, name: str, digits: int) -> str:
    try:
        value = distribution.reported(name)
    except Problem as problem:
        if problem.message == UNSURE.format(name):  # it may well exist
            return "unknown"
        return "undefined" if distribution.proper else "–"
    return value if isinstance(value, str) else as_text(value, digits)


def _rows(what: Any, labels: Any, *, with_priors: bool) -> list[tuple[str, Distribution]]:
    if isinstance(what, Distribution):
        if is_of_written(what):
            return [(unbroken(f"{what.about.symbol} {role_name(what)}"), what)]
        own = str(what) if what.family == "numerical" else what.family
        return [(role_name(what) or own, what)]
    if not isinstance(what, dict | list | tuple):
        scenario = as_scenario("summary", what)
        return [("prior", scenario.prior), ("posterior", scenario.posterior)]
    what, labels = labelled(what, "things to summarise", labels)
    if not what:
        raise Problem("this list is empty, so there is nothing to summarise")
    shown = [
        item if isinstance(item, Distribution) else as_scenario("summary", item).posterior for item in what
    ]
    rows: list[tuple[str, Distribution]] = []
    for name, item, distribution in zip(labels or distinct_names(shown), what, shown, strict=True):
        if with_priors and isinstance(item, Scenario):
            rows += [(f"{name} prior", item.prior), (f"{name} posterior", distribution)]
        else:
            rows.append((name, distribution))
    return rows


def _of_unknowns(
    what: Any, names: Any, labels: Any, cells: Callable[[Distribution], list[str]], *, with_priors: bool
) -> list[list[str]]:
    from slidegen.figures.curves.unknowns import Choice

    choice = Choice("summary", what, names, labels, most=_MOST_UNKNOWNS // (1 + with_priors))
    rows = []
    for item in choice.unknowns:
        name = without_tex(choice.name_of(item))
        if with_priors and not choice.is_prior:
            rows += [[f"{name} prior", *(cells(prior) if (prior := item.prior) else ["–"] * 3)]]
            name += " posterior"
        rows.append([name, *(cells(item.shown) if item.is_known else ["–"] * 3)])
    rows += [[words, "", "", ""] for words in choice.left_out.values()]
    return [[unbroken(name) if len(name) < 25 else name, *rest] for name, *rest in rows]


def summary(
    digits: int,
    what: Any,
    interval: Any = None,
    *,
    hdi: Any = None,
    labels: Any = (),
    prior: bool = False,
    names: Any = (),
    exact: bool = True,
) -> Table:
    if isinstance(interval, str | list):
        raise Problem(f"to choose unknowns, write names={interval!r}")
    given, is_densest = level_of(interval, hdi)
    level = given or 0.95
    heading = f"{as_percent(level)} {'HDI' if is_densest else 'interval'}"

    def cells(item: Distribution, columns: Sequence[str] = ("mean", "sd")) -> list[str]:
        ends = item.hdi if is_densest else item.interval
        last = interval_text(item, ends(level), digits) if item.proper else "improper"
        return [*(_cell(item, name, digits) for name in columns), last]

    if has_draws(what):
        from slidegen.figures.curves.selection import Selection
        from slidegen.library.estimates import estimates

        if prior:
            raise Problem("draws have no prior to show; for prior=true, give their scenario if they have one")
        selection = Selection("summary", what, names, labels, most=_MOST_UNKNOWNS - 1)
        return estimates(selection, ["mean", "sd", heading], cells, with_exact=bool(exact))
    if asks_for_unknowns(what):
        body = _of_unknowns(what, names, labels, cells, with_priors=bool(prior))
        return Table([["", "mean", "sd", heading], *body])
    if names:
        raise Problem("names chooses among the unknowns of a written model, and this is not one")
    rows = _rows(what, labels, with_priors=bool(prior))
    if named := [item for _, item in rows if isinstance(item, Named)]:
        if len(named) < len(rows) or any(item.names != named[0].names for item in named):
            raise Problem("these are not over the same names, so they cannot share a table")
        body = [
            [label, *(as_text(mass, digits) for mass in item.weights)]
            for (label, _), item in zip(rows, named, strict=True)
        ]
        return Table([["", *named[0].names], *body])
    parameters = [noted(item.family, item.parameters) for _, item in rows]
    # A Normal's parameters are its mean and sd, which have columns already.
    shared = [
        name
        for name in parameters[0]
        if name not in ("mean", "sd") and all(name in own for own in parameters)
    ]
    body = [
        [
            label,
            *(as_text(own[name], digits) for name in shared),
            *cells(item, ("mean", "mode", "sd")),
        ]
        for (label, item), own in zip(rows, parameters, strict=True)
    ]
    return Table([["", *shared, "mean", "mode", "sd", heading], *body])


def bayes_table(digits: int, scenario: Any, *, steps: bool = True) -> Table:
    scenario = as_scenario("bayes_table", scenario)
    scenario.require_data("likelihood")
    prior, posterior = scenario.prior, scenario.posterior
    if not (isinstance(prior, Listed) and isinstance(posterior, Listed)):
        raise Problem(
            f"bayes_table() needs events or a discrete prior; try bayes_table(grid({scenario.name}, 6))"
        )
    likelihoods = scenario.log_likelihoods()
    products = [before + log for before, log in zip(prior.log_masses, likelihoods, strict=True)]
    every = range(len(products))
    listed = (
        every if len(every) <= _MOST_ROWS else sorted(sorted(every, key=products.__getitem__)[-_LIKELIEST:])
    )
    before, after = prior.weights, posterior.weights
    rows = [
        [
            prior.spelt(prior.points[at]),
            as_text(before[at], digits),
            from_log(likelihoods[at], digits),
            from_log(products[at], digits),
            as_text(after[at], digits),
        ]
        for at in listed
    ]
    if others := set(every) - set(listed):
        sums = [
            normalised(logs[at] for at in others)[1]
            for logs in (prior.log_masses, products, posterior.log_masses)
        ]
        shares = [as_text(uncertain(math.exp(log), 1) if log > -math.inf else 0, digits) for log in sums[::2]]
        rows.append([f"{len(others)} others", shares[0], "", from_log(sums[1], digits), shares[1]])
    is_of_sum = isinstance(scenario, OneUnknown) and scenario.log_scale[1]
    unknown = without_tex(f"${scenario.symbol}$") if scenario.symbol else scenario.label
    headings = [
        unknown,
        "prior",
        "likelihood of the sum" if is_of_sum else "likelihood",
        "prior × likelihood",
        "posterior",
    ]
    return Table(
        [headings, *rows, ["total", "1", "", from_log(normalised(products)[1], digits), "1"]],
        steps=bool(steps),
    )
