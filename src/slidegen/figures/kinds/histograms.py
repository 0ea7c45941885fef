"""Draws as a histogram, under the exact distribution and any others to hold against them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Named
from slidegen.bayes.simulation.draws import Draws
from slidegen.bayes.simulation.naming import how_many
from slidegen.figures.arguments import items_of, labelled
from slidegen.figures.curves.highlights import highlighted
from slidegen.figures.curves.names import describe, distinct_names, full_name
from slidegen.figures.curves.subject import Curve, Curves, Overlay, curves_of
from slidegen.figures.figure import Figure, Spec, Subject, at_most
from slidegen.figures.kinds.chosen_draws import ChosenDraws, Shown
from slidegen.figures.kinds.tally import bins_asked
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel

_MOST_OVER = 6


@dataclass(frozen=True)
class Histograms(Subject):
    overlays: tuple[Overlay, ...]  # the first curve of each is the draws
    bins: int  # 0 for as many as suit

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.histogram_marks import panels_of

        return panels_of(self, spec, style)


def _is_other(item: Any) -> bool:
    return isinstance(item, Distribution) and not isinstance(item, Draws)


def _others(others: Sequence[Distribution], labels: Sequence[str]) -> list[Curve]:
    if not others:
        return []
    at_most(len(others), _MOST_OVER, "distributions over the draws")
    for item in others:
        if not item.proper or isinstance(item, Named):
            raise Problem(f"{item} has no scale to share with the draws")
    names = [full_name(item) or str(item) for item in others]
    names = list(labels) or (names if len(set(names)) == len(names) else distinct_names(others))
    # The first series has the draws' own colour.
    return [
        Curve(item, "series", label_text(name), highlighted=False, series=at)
        for at, (item, name) in enumerate(zip(others, names, strict=True), start=1)
    ]


def _over(draws: Draws, others: Sequence[Curve], *, is_discrete: bool) -> list[Curve]:
    exact = draws.exact
    if exact and exact.discrete == is_discrete and all(exact != item.distribution for item in others):
        others = [Curve(exact, exact.about.role or "other", "exact", highlighted=False), *others]
    roles = [curve.distribution.about.role for curve in others]
    if not all(roles) or len(set(roles)) < len(roles):
        return list(others)
    # Roles keep their colours while the colours tell the curves apart.
    return [replace(curve, role=role) for curve, role in zip(others, roles, strict=True)]


@remembered
def _quantiles(draws: Draws) -> list[float]:
    return list(np.quantile(draws.kept(), [0.025, 0.5, 0.975], method="inverted_cdf").tolist())


def _in_words(draws: Draws, digits: int) -> str:
    found = _quantiles(draws)
    low, median, high = (location(value, (found[2] - found[0]) / 2) for value in found)
    words = f"Their median is {as_text(median, digits)}, and 95% lie from {as_range((low, high), digits)}."
    return words if draws.exact is None else f"{words} The exact one: {describe(draws.exact, digits)}."


def _apart(what: Any, labels: Any) -> tuple[Any, list[str], list[Curve]]:
    """The draws with their labels, and the other distributions."""
    if not any(map(_is_other, items_of(what))):
        return what, labels, []
    items, given = labelled(what, "things to plot", labels)
    own, theirs = (
        [label for label, item in zip(given, items, strict=False) if _is_other(item) == wanted]
        for wanted in (False, True)
    )
    return (
        [item for item in items if not _is_other(item)],
        own,
        _others(list(filter(_is_other, items)), theirs),
    )


def _overlay(shown: Shown, over: Sequence[Curve], step: int | None, *, steps: bool) -> Overlay:
    """With a `step` the draws come at that click; without, the curves come one by one after them."""
    if steps and step is None:
        over = [replace(curve, step=at) for at, curve in enumerate(over, start=1)]
    own = Curve(shown.draws, name="draws" if over else "", step=(step or 0) * steps)
    return Overlay((own, *over), shown.title or how_many(shown.draws.n))


def histograms(
    digits: int,
    what: Any,
    *,
    bins: Any = None,
    names: Any = (),
    labels: Any = (),
    steps: bool = False,
    shade: Any = None,
    interval: Any = None,
    hdi: Any = None,
    mean: bool = False,
) -> Figure:
    bins = bins_asked(bins)
    what, labels, others = _apart(what, labels)
    chosen = ChosenDraws("plot", what, names, labels)
    kinds = {
        item.discrete for item in (*(draws for draws, _ in chosen.shown), *(c.distribution for c in others))
    }
    if len(kinds) > 1 and any(curve.distribution.discrete for curve in others):
        raise Problem("bars and densities have different scales, so they cannot share a figure")
    overlays = [
        _overlay(
            item,
            _over(item.draws, others, is_discrete=item.draws.discrete and not (others and len(kinds) > 1)),
            at % chosen.runs if chosen.runs > 1 else None,
            steps=bool(steps),
        )
        for at, item in enumerate(chosen.shown)
    ]
    alt = chosen.described("Histogram", lambda draws: _in_words(draws, digits))
    alt += "".join(without_tex(f" Over it, {describe(curve.distribution, digits)}.") for curve in others)
    spec = Spec(
        Curves(tuple(overlays), apart=len(overlays) > 1),
        chosen.noted(chosen.quantity),
        ("proportion" if kinds == {True} else "density") if chosen.is_of_one else "",
        columns=chosen.columns,
        clicks=max(curve.step for overlay in overlays for curve in overlay.curves),
        compares=len(overlays[0].curves) > 1,
    )
    marked = highlighted(Figure(spec, alt), digits, shade=shade, interval=interval, mean=mean, hdi=hdi)
    subject = Histograms(curves_of(marked).overlays, bins)
    return replace(marked, spec=replace(spec, subject=subject))
