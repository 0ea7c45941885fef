"""`summary` and `derivation`: a scenario's update as a table and as algebra."""

import re
from typing import Any

from markupsafe import Markup

from slidegen.bayes.distribution import Distribution, probability
from slidegen.bayes.one_unknown import as_one_unknown
from slidegen.bayes.scenario import as_scenario
from slidegen.library.results import Table
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_percent, as_range, as_text


def _cell(distribution: Distribution, name: str, digits: int) -> str:
    try:
        value = distribution.reported(name)
    except Problem:
        return "undefined"
    return value if isinstance(value, str) else as_text(value, digits)


def summary(digits: int, what: Any, interval: float = 0.95) -> Table:
    level = probability("interval", interval)
    if isinstance(what, Distribution):
        role = "scaled likelihood" if what.about.role == "likelihood" else what.about.role
        rows = {role or what.family: what}
    else:
        rows = {"prior": as_scenario("summary", what).prior, "posterior": what.posterior}
    # A Normal's parameters are its mean and sd, which have columns already.
    names = [name for name in next(iter(rows.values())).parameters if name not in ("mean", "sd")]
    columns = [*names, "mean", "mode", "sd"]
    body = [
        [
            label,
            *(_cell(item, name, digits) for name in columns),
            as_range(item.interval(level), digits),
        ]
        for label, item in rows.items()
    ]
    return Table([["", *columns, f"{as_percent(level)} interval"], *body])


def derivation(digits: int, scenario: Any, *, steps: bool = False) -> Markup:
    if not as_one_unknown("derivation", scenario).data.n:
        raise Problem("this scenario has no data yet, so there is no update to work through")
    symbol = scenario.symbol if re.fullmatch(r"\\?[A-Za-z]+", scenario.symbol) else f"{{{scenario.symbol}}}"
    rows = [rf"f({symbol} \mid y) &\propto f({symbol}) \cdot L({symbol} \mid y)"]
    rows += scenario.belief.working(scenario.model, scenario.data, symbol, digits)
    joint = " \\\\[0.3em]\n" + ("--\n" if steps else "")
    return Markup("$$\\begin{aligned}\n" + joint.join(rows) + "\n\\end{aligned}$$")
