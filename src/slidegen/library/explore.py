"""`explore`: a figure with sliders."""

from typing import Any

from slidegen.bayes.one_unknown import as_one_unknown
from slidegen.bayes.sliders import Total
from slidegen.figures.curves.subject import curves_of
from slidegen.figures.curves.window import window_of
from slidegen.figures.figure import Figure, Range
from slidegen.figures.labels import without_tex
from slidegen.figures.options import styled
from slidegen.library.plots import plot
from slidegen.library.results import Widget
from slidegen.support.diagnostics import Problem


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
    sliders = as_one_unknown("explore", scenario).sliders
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
