"""Draws of two unknowns as points, with the exact contours where those are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from slidegen.bayes.simulation.draws import Draws, unknowns_of
from slidegen.bayes.simulation.naming import how_many
from slidegen.figures.arguments import optional_pair
from slidegen.figures.curves.draws_by_name import one_called
from slidegen.figures.curves.names import axis_label, distinct_names, is_of_written
from slidegen.figures.curves.window import union
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.figures.kinds.chosen_draws import run_in_words
from slidegen.figures.kinds.contours import Joints, contours
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel
    from slidegen.figures.regions import Contour

_USAGE = 'contours() takes a chain and two of its names, as in contours(chain, "a", "b")'
_MOST_POINTS = 2000
_SPARSE = 500  # points that leave the contours under them in sight


def _each(draws: Draws) -> int:
    """How many points each chain gets."""
    return min(draws.run.n, _MOST_POINTS // draws.run.chains)


def _share(draws: Draws) -> str:
    count = _each(draws) * draws.run.chains
    return f"{count:,} of " * (count < draws.n) + how_many(draws.n)


@dataclass(frozen=True)
class _Widened(Joints):
    least: tuple[Range, ...] = ()

    def window(self, found: "Sequence[list[Contour]]") -> tuple[Range, Range]:
        x, y = map(union, zip(super().window(found), self.least, strict=True))
        return x, y


@dataclass(frozen=True)
class Scatter(Subject):
    across: Draws
    up: Draws
    exact: Joints | None
    steps: bool = False

    def over(self, marks: "Sequence[Mark]", role: str) -> "Iterator[Mark]":
        """The contours of the draws' own distribution, which the points must not hide."""
        from slidegen.figures.marks import Line, Region, Strand

        for mark in (replace(mark, step=int(self.steps)) for mark in marks):
            if isinstance(mark, Line) and mark.role == role:
                yield Strand(mark.x, mark.y, 2.2, role=role, step=mark.step, label=mark.label or "exact")
            elif not isinstance(mark, Region):
                yield mark

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.histogram_marks import beyond, window_of
        from slidegen.figures.kinds.strands import chain_keys
        from slidegen.figures.marks import Axis, Mark, Panel, Points

        x, y = spec.xlim or window_of(self.across), spec.ylim or window_of(self.up)
        rings: list[Mark] = []
        if exact := self.exact:
            (panel,) = _Widened(exact.layers, exact.formulas, exact.masses, least=(x, y)).panels(spec, style)
            x, y, rings = panel.x[:2], panel.y[:2], list(self.over(panel.marks, exact.layers[-1][1]))
        across, up = self.across.kept(), self.up.kept()
        inside = (x[0] <= across) & (across <= x[1]) & (y[0] <= up) & (up <= y[1])
        picks = np.linspace(0, self.across.run.n - 1, _each(self.across)).round().astype(int)
        count, marks = len(picks) * len(across), list[Mark]()
        size, opacity = (11, 0.8) if count <= 60 else (7, 0.55) if count <= _SPARSE else (4.5, 0.4)
        for chain, seen in enumerate(picks[row[picks]] for row in inside):
            label = chain_keys(len(across), spec)[chain] if len(across) > 1 else "draws" * bool(rings)
            points = across[chain, seen].tolist(), up[chain, seen].tolist()
            marks.append(Points(*points, size, role=chain, opacity=opacity))
            marks.append(Points((), (), role=chain, label=label))  # a pale key could not be matched
        title = ", ".join(filter(None, (_share(self.across), beyond(int(np.sum(~inside)), inside.size))))
        return [Panel([*rings, *marks] if count <= _SPARSE else [*marks, *rings], Axis(*x), Axis(*y), title)]


def _two(given: Sequence[Any]) -> tuple[Draws, Draws]:
    first, *names = given
    if isinstance(first, Draws) or not unknowns_of(first):
        found = list(given)
    elif not names:
        found = list(unknowns_of(first).values())
    else:
        found = [name if isinstance(name, Draws) else one_called(name, first) for name in names]
    if len(found) != 2 or not all(isinstance(item, Draws) for item in found):
        raise Problem(_USAGE)
    across, up = found
    if (across.runs, across.formula) == (up.runs, up.formula):
        raise Problem("contours() needs two different unknowns")
    if across.runs != up.runs:  # they can be paired if they could be combined
        across.combine("-", [replace(item, exact=None) for item in found])
    return across, up


@remembered
def _correlation(across: Draws, up: Draws) -> str:
    x, y = across.kept().ravel(), up.kept().ravel()
    if not (np.ptp(x) and np.ptp(y)):
        return ""
    found = np.corrcoef(x, y)[0, 1]
    return f" The draws' correlation is {found:z.{3 if abs(found) > 0.99 else 2}f}."


def scatter(
    digits: int,
    *given: Any,
    prior: bool = False,
    levels: Any = None,
    steps: bool = False,
    ylim: Any = None,
) -> Figure:
    across, up = _two(given)
    xlabel, ylabel = axis_label(across), axis_label(up)
    if xlabel == ylabel and across.exact and up.exact:
        xlabel, ylabel = map(label_text, distinct_names([across.exact, up.exact]))
    alt = f"Scatter of {ylabel} against {xlabel}, from {run_in_words(across.run)}."
    if _each(across) < across.run.n:
        alt += f" It shows {_share(across)}, evenly spaced."
    exact, exact_alt = None, ""
    truths = [item.exact for item in (across, up) if item.exact and is_of_written(item.exact)]
    if across.runs == up.runs and len(truths) == 2 and not any(item.discrete for item in truths):
        figure = contours(digits, *truths, prior=prior, **({} if levels is None else {"levels": levels}))
        exact, exact_alt = cast(Joints, figure.spec.subject), f" With them, the exact answer. {figure.alt}"
    elif prior or levels is not None:
        raise Problem("the exact contours of these draws are not known, so prior and levels do not apply")
    has_steps = bool(steps and exact)
    spec = Spec(
        Scatter(across, up, exact, has_steps),
        xlabel,
        ylabel,
        clicks=int(has_steps),
        compares=True,
        ylim=optional_pair("ylim", ylim),
    )
    return Figure(spec, without_tex(alt + _correlation(across, up) + exact_alt))
