"""The summary of draws: each estimate beside the exact value, and how far the chains can be trusted."""

import math
from collections.abc import Callable

from slidegen.bayes.distribution import About, Distribution
from slidegen.bayes.simulation.draws import Draws
from slidegen.bayes.simulation.sample import FEWEST
from slidegen.figures.curves.selection import Selection
from slidegen.figures.fitting import unbroken
from slidegen.figures.labels import without_tex
from slidegen.library.results import Table
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import key_of

Cells = Callable[[Distribution], list[str]]  # the mean, the sd and the interval
_NONE = "–"


def _is_chain(shown: Distribution) -> bool:
    return isinstance(shown, Draws) and not all(run.is_independent for run in shown.runs)


def _diagnostics(shown: Distribution) -> list[str]:
    # A column that its model fixes, such as the diagonal of a correlation matrix, has nothing to converge.
    if not (isinstance(shown, Draws) and _is_chain(shown)) or shown.run.n < FEWEST or shown.is_fixed:
        return [_NONE] * 2
    return [str(shown.ess), f"{shown.rhat:.2f}" if math.isfinite(shown.rhat) else "∞"]


def _exactly(truth: Distribution | None, cells: Cells) -> list[str]:
    try:
        return cells(truth) if truth else [_NONE] * 3
    except Problem:  # arithmetic on draws can go where integration does not
        return [_NONE] * 3


def estimates(selection: Selection, headings: list[str], cells: Cells, *, with_exact: bool) -> Table:
    shown = [item.shown for item in selection.unknowns]
    names = [without_tex(selection.name_of(item)) for item in selection.unknowns]
    truths = [item.exact if with_exact and isinstance(item, Draws) else None for item in shown]
    body = list(map(cells, shown))
    exact = [_exactly(truth, cells) for truth in truths]
    is_known = any(row != [_NONE] * 3 for row in exact)
    # One answer for all is a row of its own, which leaves the table narrow.
    is_shared = len({truth and key_of(truth.describing(About())) for truth in truths}) == 1
    if is_known and not is_shared:
        headings = [word for heading in headings for word in (heading, "exact")]
        body = [
            [cell for pair in zip(*rows, strict=True) for cell in pair]
            for rows in zip(body, exact, strict=True)
        ]
    if any(map(_is_chain, shown)):
        headings = [*headings, "ESS", "R-hat"]
        body = [[*row, *_diagnostics(item)] for row, item in zip(body, shown, strict=True)]
    corner = ""
    if is_known and is_shared:  # the rows are then ways to one unknown
        corner = without_tex(selection.titles[0])
        names = [shown[0].run.method] if names == [corner] and isinstance(shown[0], Draws) else names
    rows = [[name, *row] for name, row in zip(names, body, strict=True)]
    rows += [["exact", *exact[0]]] if is_known and is_shared else []
    rows += [[without_tex(", ".join(selection.left_out.values()))]] if selection.left_out else []
    padded = [row + [""] * (len(headings) + 1 - len(row)) for row in rows]
    return Table([[corner, *headings], *([unbroken(c) if len(c) < 25 else c for c in row] for row in padded)])
