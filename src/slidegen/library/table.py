"""The functions that a lecture calls for figures and tables."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from slidegen.bayes.distribution import Distribution, number, probability
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.binomial import Binomial
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.families.poisson import Poisson
from slidegen.bayes.scenario import Scenario
from slidegen.figures import catalog
from slidegen.figures.anonymous import anonymous
from slidegen.figures.labels import label_text
from slidegen.figures.marks import with_marks
from slidegen.figures.spec import Figure, pair
from slidegen.library import workings
from slidegen.library.results import Table, Widget
from slidegen.rlang.distributions import gamma
from slidegen.rlang.vectors import invoke
from slidegen.support.diagnostics import Problem, unknown

_ROLES = ("prior", "likelihood", "posterior")
_APPEARANCE = ("width", "height", "xlim", "title", "caption", "alt", "xlabel", "ylabel", "anonymous")
_MARKS = ("at", "shade", "interval", "mean", "mode")


def _pixels(name: str, value: Any) -> float:
    if isinstance(value, str) and re.fullmatch(r"\d+(px)?", value):
        value = int(value.removesuffix("px"))
    if not 150 <= number(name, value) <= 2400:
        share = ", or a share of the room such as '60%'" if name == "width" else ""
        raise Problem(f"{name} is from 150 to 2400 pixels (a slide is 681 high){share}")
    return float(value)


def styled(figure: Figure, options: dict[str, Any], others: tuple[str, ...] = ()) -> Figure:
    """Apply the options that every figure takes. `others` are the caller's own, for the message."""
    if options.pop("anonymous", False):
        figure = anonymous(figure)
    for name, value in options.items():
        if name not in _APPEARANCE:
            raise Problem(unknown("option", name, (*others, *_APPEARANCE)))
        if value is None:
            continue
        if name == "width" and isinstance(value, str) and re.fullmatch(r"([1-9]\d|100)(\.\d+)?%", value):
            figure = replace(figure, width=value)
        elif name in ("width", "height"):
            figure = replace(figure, **{name: _pixels(name, value)})  # type: ignore[arg-type]
        elif name == "xlim":
            figure = replace(figure, spec=replace(figure.spec, xlim=pair(name, value)))
        elif name in ("caption", "alt"):
            figure = replace(figure, **{name: str(value)})  # type: ignore[arg-type]
        else:
            spec = replace(figure.spec, **{name: label_text(str(value)[:300])})  # type: ignore[arg-type]
            if name == "title" and len(spec.panels) == 1:  # in place of the default one
                spec = replace(spec, panels=(replace(spec.panels[0], title=""),))
            figure = replace(figure, spec=spec)
    return figure


def _scenario(function: str, value: Any) -> Scenario:
    if not isinstance(value, Scenario):
        raise Problem(
            f"{function}() takes a scenario from the header, without quotes, as in {function}(calls)"
        )
    return value


def for_jinja(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """One of R's functions, with its arguments matched as in a chunk."""
    return lambda *args, **kwargs: invoke(name, function, [*(("", item) for item in args), *kwargs.items()])


class Calls:
    def __init__(self, digits: int) -> None:
        self.digits = digits

    def plot(self, what: Any, *, steps: bool = False, labels: Any = (), **options: Any) -> Figure:
        if isinstance(what, dict):
            labels, what = labels or [name.replace("_", " ") for name in what], what.values()
        items: list[Any] = (
            [what] if isinstance(what, Scenario | Distribution | str | int | float) else list(what)
        )
        labels = [str(label) for label in labels]
        if labels and len(labels) != len(items):
            raise Problem(f"there are {len(labels)} labels for {len(items)} things to plot")
        if items and all(isinstance(item, Scenario) for item in items):
            roles = [role for role in _ROLES if options.pop(role, True)]
            figure = catalog.updates(items, self.digits, steps=bool(steps), roles=roles, labels=labels)
        elif all(isinstance(item, Distribution) for item in items):
            figure = catalog.distributions(items, self.digits, steps=bool(steps), labels=labels)
        else:
            raise Problem("plot() takes a scenario, a distribution, or a list of one or the other")
        if options.pop("anonymous", False):  # before the marks, which say whose they are
            figure = anonymous(figure, labels, of_panels=isinstance(items[0], Scenario))
        marks = {name: options.pop(name) for name in _MARKS if name in options}
        return styled(with_marks(figure, **marks), options, ("steps", "labels", *_MARKS))

    def tuning_grid(self, scenario: Any = None, *, between: Any = None, **options: Any) -> Figure:
        ends = None if between is None else pair("between", between, infinite=True)
        if scenario is not None:
            return styled(catalog.neighbours(_scenario("tuning_grid", scenario), ends, self.digits), options)
        values = {name: options.pop(name) for name in list(options) if name not in _APPEARANCE}
        return styled(catalog.parameter_grid(values, ends, self.digits), options)

    def plot_sequence(self, scenario: Any, *, steps: bool = False, **options: Any) -> Figure:
        figure = catalog.sequence(_scenario("plot_sequence", scenario), self.digits, steps=bool(steps))
        return styled(figure, options, ("steps",))

    def summary(self, what: Any, interval: float = 0.95) -> Table:
        if isinstance(what, Distribution):
            role = "scaled likelihood" if what.about.role == "likelihood" else what.about.role
            rows = {role or what.family: what}
        else:
            rows = {"prior": _scenario("summary", what).prior, "posterior": what.posterior}
        return workings.summary_table(rows, probability("interval", interval), self.digits)

    def derivation(self, scenario: Any, *, steps: bool = False) -> Markup:
        return Markup(
            workings.derivation_tex(_scenario("derivation", scenario), self.digits, steps=bool(steps))
        )

    def explore(self, scenario: Any, **options: Any) -> Widget:
        if options.get("anonymous"):
            raise Problem("sliders show the parameters, so they cannot be anonymous")
        _ = _scenario("explore", scenario).sliders  # so that a fault is reported at this call
        return Widget(scenario, styled(self.plot(scenario), options))

    def table(self) -> dict[str, Callable[..., Any]]:
        methods = (
            self.plot,
            self.tuning_grid,
            self.plot_sequence,
            self.summary,
            self.derivation,
            self.explore,
        )
        return {method.__name__: method for method in methods} | {
            "Gamma": for_jinja("Gamma", _gamma),
            "Beta": for_jinja("Beta", lambda alpha, beta: Beta(alpha, beta)),
            "Normal": for_jinja("Normal", lambda mean, sd: Normal(mean, sd)),
            "Poisson": for_jinja("Poisson", lambda rate: Poisson(rate)),
            "Binomial": for_jinja("Binomial", lambda n, p: Binomial(n, p)),
        }


def _gamma(
    shape: Any = None, rate: Any = None, scale: Any = None, *, alpha: Any = None, beta: Any = None
) -> Distribution:
    shape, rate = alpha if shape is None else shape, beta if rate is None else rate
    if shape is None or (rate is None and scale is None):
        raise Problem("Gamma() needs a shape and a rate")
    return gamma(shape, rate, scale)
