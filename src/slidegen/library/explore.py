"""`explore`: a figure with sliders."""

from typing import Any

from slidegen.bayes import notation
from slidegen.bayes.distribution import About, Distribution
from slidegen.bayes.models import MODELS
from slidegen.bayes.models.base import Model
from slidegen.bayes.one_unknown import as_one_unknown
from slidegen.bayes.sliders import Total, of_distribution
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


def _settings(model: Model, figure: Figure, digits: int) -> dict[str, Any]:
    window, family = figure.spec.xlim or window_of(curves_of(figure)), model.family.family
    return {
        "model": model.for_browser(),
        "digits": digits,
        "window": window,
        "ignored": _ignored_roles(figure, window),
        "xlabel": without_tex(figure.spec.xlabel),
        "title": without_tex(figure.spec.title or ""),
    } | ({"noted": True} if notation.by_scale(family) or notation.by_variance(family) else {})


def _of_distribution(digits: int, shown: Distribution, options: dict[str, Any]) -> Widget:
    """To the script it is a posterior with no data, in the looks of its own `role`."""
    model = next((model for model in MODELS.values() if model.family is type(shown)), None)
    if model is None:
        name = shown if shown.proper else f"the improper {shown}"
        raise Problem(
            f"explore() has sliders for a Beta, a Gamma or a Normal, not for {name}; use {{% vary %}}"
        )
    if shown.about.role == "likelihood":  # its parameters are on show, so it is a plain member of its family
        shown = shown.describing(About("", *shown.about[1:]))
    figure = styled(plot(digits, shown), options)
    settings = _settings(model, figure, digits) | {"role": shown.about.role or "other"}
    return Widget(of_distribution(shown), figure, settings)


def explore(digits: int, scenario: Any, **options: Any) -> Widget:
    if options.get("anonymous"):
        raise Problem("sliders show the parameters, so they cannot be anonymous")
    if isinstance(scenario, Distribution):
        return _of_distribution(digits, scenario, options)
    sliders = as_one_unknown("explore", scenario).sliders
    figure = styled(plot(digits, scenario), options)
    total = next((slider.for_browser() for slider in sliders if isinstance(slider, Total)), None)
    settings = _settings(scenario.model, figure, digits) | scenario.belief.for_browser() | {"total": total}
    return Widget(scenario, figure, settings)
