"""`derivation`: a scenario's update as algebra."""

import re
from typing import Any

from markupsafe import Markup

from slidegen.bayes.one_unknown import as_one_unknown
from slidegen.support.diagnostics import Problem
from slidegen.support.language import say_in_tex


def aligned(rows: list[str], gap: str, *, steps: bool) -> Markup:
    """Rows of TeX as one display. With `steps`, each takes a click."""
    joint = f" \\\\[{gap}]\n" + ("--\n" if steps else "")
    return Markup("$$\\begin{aligned}\n" + say_in_tex(joint.join(rows)) + "\n\\end{aligned}$$")


def derivation(digits: int, scenario: Any, *, steps: bool = False) -> Markup:
    if not as_one_unknown("derivation", scenario).data.n:
        raise Problem("this scenario has no data yet, so there is no update to work through")
    symbol = scenario.symbol if re.fullmatch(r"\\?[A-Za-z]+", scenario.symbol) else f"{{{scenario.symbol}}}"
    rows = [rf"f({symbol} \mid y) &\propto f({symbol}) \cdot L({symbol} \mid y)"]
    rows += scenario.belief.working(scenario.model, scenario.data, symbol, digits)
    return aligned(rows, "0.3em", steps=steps)
