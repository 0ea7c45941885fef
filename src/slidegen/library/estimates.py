"""The summary of draws: each estimate with the exact value, and how far the chains can be trusted."""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from typing import cast

from slidegen.bayes.distribution import About, Distribution
from slidegen.bayes.simulation.draws import Draws
from slidegen.bayes.simulation.sample import FEWEST
from slidegen.figures.curves.selection import Selected, Selection
from slidegen.figures.fitting import unbroken
from slidegen.figures.labels import without_tex
from slidegen.library.results import Table
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import key_of

Row = list[str]
Cells = Callable[[Distribution], Row]  # the mean, the sd and the interval
_NONE = "–"
_MOST_ROWS = 12  # that fit on a slide


def _is_chain(shown: Distribution) -> bool:
    return isinstance(shown, Draws) and not all(run.is_independent for run in shown.runs)


def _diagnostics(shown: Distribution) -> Row:
    # A column that its model fixes, such as the diagonal of a correlation matrix, has nothing to converge.
    if not (isinstance(shown, Draws) and _is_chain(shown)) or shown.run.n < FEWEST or shown.is_fixed:
        return [_NONE] * 2
    return [str(shown.ess), f"{shown.rhat:.2f}" if math.isfinite(shown.rhat) else "∞"]


def _exactly(shown: Distribution, cells: Cells) -> Row:
    """Empty if it is not known."""
    with suppress(Problem):  # arithmetic on draws can go where integration does not
        if isinstance(shown, Draws) and shown.exact:
            return cells(shown.exact)
    return []


def _answer_of(item: Selected) -> tuple[str, str | None]:
    """The same for all the ways to one unknown, of which the exact distribution may be one."""
    truth = item.shown.exact if isinstance(item.shown, Draws) else item.shown
    return item.name, key_of(truth.describing(About())) if truth else None


def _with_exact_rows(selection: Selection, rows: list[Row], exact: list[Row]) -> list[Row]:
    """One under the rows of each unknown."""
    items, found = selection.unknowns, []
    groups = [list(places) for _, places in groupby(range(len(items)), lambda at: _answer_of(items[at]))]
    for places in groups:
        found += [rows[at] for at in places]
        if exact[first := places[0]] and all(isinstance(items[at].shown, Draws) for at in places):
            whose = without_tex(selection.titles[first]) if places[1:] else rows[first][0]
            found.append([f"{whose}, exact" if groups[1:] else "exact", *exact[first]])
    return found


def estimates(selection: Selection, headings: list[str], cells: Cells, *, with_exact: bool) -> Table:
    items = selection.unknowns
    head = ["", *headings]
    rows = [[without_tex(selection.name_of(item)), *cells(item.shown)] for item in items]
    if any(_is_chain(item.shown) for item in items):
        head += ["ESS", "R-hat"]
        rows = [row + _diagnostics(item.shown) for row, item in zip(rows, items, strict=True)]
    exact = [_exactly(item.shown, cells) if with_exact else [] for item in items]
    if any(exact):
        is_of_one = len(set(map(_answer_of, items))) == 1
        if is_of_one:  # the corner names it, and the rows are ways to it
            head[0] = without_tex(selection.titles[0])
            if len(rows) == 1 and rows[0][0] == head[0]:
                rows[0][0] = cast(Draws, items[0].shown).run.method
        if len(stacked := _with_exact_rows(selection, rows, exact)) <= _MOST_ROWS or is_of_one:
            rows = stacked
        else:  # they go beside the estimates, where an interval would be too wide for a slide
            for row, own in zip([head, *rows], [["exact"] * 2, *exact], strict=True):
                mean, sd, *_ = own or [_NONE] * 2
                row[1:3] = row[1], mean, row[2], sd
    rows += [[without_tex(", ".join(selection.left_out.values()))]] if selection.left_out else []
    padded = [row + [""] * (len(head) - len(row)) for row in rows]
    return Table([head, *([unbroken(cell) if len(cell) < 25 else cell for cell in row] for row in padded)])
