"""`plot` and `contours`, which choose a figure by what they are given."""

from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.scenario import Scenario
from slidegen.figures.arguments import asks_for_unknowns, has_draws, labelled
from slidegen.figures.curves.anonymous import anonymous as without_names
from slidegen.figures.curves.highlights import highlighted
from slidegen.figures.figure import Figure
from slidegen.figures.kinds.overlay import overlay
from slidegen.figures.kinds.update import updates
from slidegen.figures.options import with_common_options
from slidegen.support.diagnostics import Problem


def plot(
    digits: int,
    what: Any,
    *,
    steps: bool = False,
    labels: Any = (),
    anonymous: bool = False,
    prior: bool = True,
    likelihood: bool = True,
    posterior: bool = True,
    at: Any = None,
    shade: Any = None,
    interval: Any = None,
    hdi: Any = None,
    scaled: bool = True,
    log: bool = False,
    mean: bool = False,
    mode: bool = False,
) -> Figure:
    if log or not scaled:
        if not isinstance(what, Distribution) or any((shade, interval, hdi, mean, anonymous)):
            raise Problem(
                "scaled and log are for one likelihood, as in plot(calls.likelihood, log=true, at=2)"
            )
        from slidegen.figures.kinds.likelihood import unscaled

        return unscaled(what, digits, log=bool(log), at=at)
    items, labels = labelled(what, "things to plot", labels)
    if items and all(isinstance(item, Scenario) for item in items):
        figure = updates(
            items,
            digits,
            steps=bool(steps),
            prior=prior,
            likelihood=likelihood,
            posterior=posterior,
            labels=labels,
        )
    elif all(isinstance(item, Distribution) for item in items):
        figure = overlay(items, digits, steps=bool(steps), labels=labels)
    else:
        raise Problem("plot() takes a scenario, a distribution, or a list of one or the other")
    if anonymous:  # before the highlights, which say whose they are
        figure = without_names(figure, labels, of_panels=isinstance(items[0], Scenario))
    return highlighted(figure, digits, at, shade, interval, mean, mode, hdi)


def _outcome_of(scenario: Any) -> Data:
    names = [line.name for line in scenario.model.outcomes]
    if not names:
        raise Problem("this scenario has no data yet, so there is nothing to draw")
    if names[1:]:
        raise Problem(f"this model has several outcomes; name one, as in {scenario.name}.data.{names[0]}")
    data: Data = scenario.column(names[0])
    return data


def contours_of_anything(digits: int, *given: Any, **options: Any) -> Figure:
    if has_draws(given):
        from slidegen.figures.kinds.scatter import scatter

        return with_common_options(scatter)(digits, *given, **options)
    from slidegen.figures.kinds.contours import contours

    return with_common_options(contours)(digits, *given, **options)


def plot_anything(digits: int, what: Any = (), **options: Any) -> Figure:
    """Data and draws have options of their own, and a lecture that draws none does not load their code."""
    if has_draws(what):
        from slidegen.figures.kinds.histograms import histograms

        return with_common_options(histograms)(digits, what, **options)
    if isinstance(what, Namespace) and what is what._scenario.data:
        if "x" in options:
            from slidegen.figures.kinds.fit import plot_fit

            return with_common_options(plot_fit)(digits, what._scenario, **options | {"fit": False})
        what = _outcome_of(what._scenario)
    if asks_for_unknowns(what):
        from slidegen.figures.kinds.marginals import marginals

        return with_common_options(marginals)(digits, what, **options)
    if isinstance(what, Data) or (
        type(what) in (list, tuple, range) and what and isinstance(what[0], int | float)
    ):
        from slidegen.figures.kinds.observations import plot_data

        return with_common_options(plot_data)(digits, what, **options)
    return with_common_options(plot)(digits, what, **options)
