"""`plot` and `explore`, which choose a figure by what they are given."""

from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.scenario import Scenario, as_scenario
from slidegen.bayes.sliders import Total
from slidegen.figures.curves.anonymous import anonymous as without_names
from slidegen.figures.curves.highlights import highlighted
from slidegen.figures.curves.subject import curves_of
from slidegen.figures.curves.window import window_of
from slidegen.figures.figure import Figure, Range
from slidegen.figures.kinds.overlay import overlay
from slidegen.figures.kinds.update import updates
from slidegen.figures.labels import without_tex
from slidegen.figures.options import styled
from slidegen.library.results import Widget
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
    mean: bool = False,
    mode: bool = False,
) -> Figure:
    if isinstance(what, dict):
        labels, what = labels or [name.replace("_", " ") for name in what], what.values()
    items: list[Any] = [what] if isinstance(what, Scenario | Distribution | str | int | float) else list(what)
    labels = [str(label) for label in labels]
    if labels and len(labels) != len(items):
        raise Problem(f"there are {len(labels)} labels for {len(items)} things to plot")
    if items and all(isinstance(item, Scenario) for item in items):
        wanted = {"prior": prior, "likelihood": likelihood, "posterior": posterior}
        figure = updates(
            items, digits, steps=bool(steps), roles=list(filter(wanted.get, wanted)), labels=labels
        )
    elif all(isinstance(item, Distribution) for item in items):
        figure = overlay(items, digits, steps=bool(steps), labels=labels)
    else:
        raise Problem("plot() takes a scenario, a distribution, or a list of one or the other")
    if anonymous:  # before the highlights, which say whose they are
        figure = without_names(figure, labels, of_panels=isinstance(items[0], Scenario))
    return highlighted(figure, digits, at, shade, interval, mean, mode)


def _ignored_roles(figure: Figure, window: Range) -> list[str]:
    """The sliders do not widen the window for these: what the static figure leaves out, or with xlim all."""
    if figure.spec.xlim:
        return ["prior", "likelihood", "posterior"]
    return [
        curve.role
        for curve in curves_of(figure).overlays[0].curves
        if curve.role != "posterior"
        and (curve.distribution.point(0.05) < window[0] or curve.distribution.point(0.95) > window[1])
    ]


def explore(digits: int, scenario: Any, **options: Any) -> Widget:
    if options.get("anonymous"):
        raise Problem("sliders show the parameters, so they cannot be anonymous")
    sliders = as_scenario("explore", scenario).sliders
    figure = styled(plot(digits, scenario), options)
    window = figure.spec.xlim or window_of(curves_of(figure))
    settings = {
        "model": scenario.model.for_browser(),
        **scenario.belief.for_browser(),
        "total": next((slider.for_browser() for slider in sliders if isinstance(slider, Total)), None),
        "digits": digits,
        "window": window,
        "ignored": _ignored_roles(figure, window),
        "xlabel": without_tex(figure.spec.xlabel),
        "title": without_tex(figure.spec.title or ""),
    }
    return Widget(scenario, figure, settings)
