"""The plots and summaries that instructors know from the R package bayesrules, under the same names."""

import math
from dataclasses import replace
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About, Distribution, positive
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.models import MODELS
from slidegen.bayes.models.base import Model
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.priors.conjugate import Conjugate
from slidegen.figures.figure import Figure
from slidegen.figures.options import with_common_options
from slidegen.library.plots import plot
from slidegen.rlang.console import Frame
from slidegen.rlang.vectors import numbers
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_text

_POISSON, _BINOMIAL, _NORMAL = MODELS["poisson"], MODELS["binomial"], MODELS["normal"]
_plot = with_common_options(plot)


def _has_data(**given: Any) -> bool:
    missing = [name for name, value in given.items() if value is None]
    if 0 < len(missing) < len(given):
        raise Problem(f"the data needs {' and '.join(missing)} too")
    return not missing


def _observed(model: Model, values: list[float], **known: float) -> Data:
    for reason in filter(None, map(model.objection, values)):
        raise Problem(reason)
    return model.observed(values, known)


def _gamma_poisson(shape: float, rate: float, sum_y: Any, n: Any) -> OneUnknown:
    data = _POISSON.summarised(n, "sum_y", sum_y, {}) if _has_data(sum_y=sum_y, n=n) else Data()
    return OneUnknown(_POISSON, Conjugate(Gamma(shape, rate)), data)


def _beta_binomial(alpha: float, beta: float, y: Any, n: Any, x: Any) -> OneUnknown:
    y = x if y is None else y
    return OneUnknown(
        _BINOMIAL,
        Conjugate(Beta(alpha, beta)),
        _BINOMIAL.summarised(n, "y", y, {}) if _has_data(y=y, n=n) else Data(),
    )


def _normal_normal(mean: float, sd: float, sigma: Any, y_bar: Any, n: Any) -> OneUnknown:
    data = Data()
    if _has_data(sigma=sigma, y_bar=y_bar, n=n):
        data = _NORMAL.summarised(n, "mean", y_bar, {"sigma": positive("sigma", sigma)})
    return OneUnknown(_NORMAL, Conjugate(Normal(mean, sd)), data)


def _moments(rows: list[Distribution]) -> dict[str, list[Any]]:
    return {name: [getattr(row, name) for row in rows] for name in ("mean", "mode", "var", "sd")}


def _summary(scenario: OneUnknown) -> Frame:
    rows = [scenario.prior, scenario.posterior] if scenario.data.n else [scenario.prior]
    parameters = {
        name: [row.parameters[name] for row in rows]
        for name in rows[0].parameters
        if name not in ("mean", "sd")
    }
    return Frame({"model": [row.about.role for row in rows], **parameters, **_moments(rows)})


def _one(digits: int, distribution: Distribution, model: str, **marks: Any) -> Figure:
    whole_axis: dict[str, Any] = (
        {"xlim": (0, 1)} if isinstance(distribution, Beta) and distribution.sd > 0.02 else {}
    )
    return _plot(digits, distribution.describing(About(symbol=MODELS[model].symbol)), **marks, **whole_axis)


def _likelihood(digits: int, model: str, data: Data, **options: Any) -> Figure:
    if not data.n:
        raise Problem("a likelihood needs at least one observation")
    scaled = (
        MODELS[model].likelihood(data).describing(About("likelihood", MODELS[model].symbol, seen=data.amount))
    )
    figure = _plot(digits, scaled, title=f"Likelihood, n = {data.n}", **options)
    peak = as_text(scaled.reported("mode"))
    return replace(figure, alt=f"The likelihood, scaled to area 1. It peaks at {peak}.")


def plot_gamma(digits: int, shape: float, rate: float, mean: bool = False, mode: bool = False) -> Figure:
    return _one(digits, Gamma(shape, rate), "poisson", mean=mean, mode=mode)


def plot_beta(digits: int, alpha: float, beta: float, mean: bool = False, mode: bool = False) -> Figure:
    return _one(digits, Beta(alpha, beta), "binomial", mean=mean, mode=mode)


def plot_beta_ci(digits: int, alpha: float, beta: float, ci_level: float = 0.95) -> Figure:
    return _one(digits, Beta(alpha, beta), "binomial", interval=ci_level)


def plot_normal(digits: int, mean: float, sd: float) -> Figure:
    return _one(digits, Normal(mean, sd), "normal")


def plot_gamma_poisson(
    digits: int,
    shape: float,
    rate: float,
    sum_y: Any = None,
    n: Any = None,
    prior: bool = True,
    likelihood: bool = True,
    posterior: bool = True,
) -> Figure:
    return _plot(
        digits, _gamma_poisson(shape, rate, sum_y, n), prior=prior, likelihood=likelihood, posterior=posterior
    )


def plot_beta_binomial(
    digits: int,
    alpha: float,
    beta: float,
    y: Any = None,
    n: Any = None,
    prior: bool = True,
    likelihood: bool = True,
    posterior: bool = True,
    *,
    x: Any = None,
) -> Figure:
    return _plot(
        digits, _beta_binomial(alpha, beta, y, n, x), prior=prior, likelihood=likelihood, posterior=posterior
    )


def plot_normal_normal(
    digits: int,
    mean: float,
    sd: float,
    sigma: Any = None,
    y_bar: Any = None,
    n: Any = None,
    prior: bool = True,
    likelihood: bool = True,
    posterior: bool = True,
) -> Figure:
    return _plot(
        digits,
        _normal_normal(mean, sd, sigma, y_bar, n),
        prior=prior,
        likelihood=likelihood,
        posterior=posterior,
    )


def plot_binomial_likelihood(
    digits: int, y: Any = None, n: Any = None, mle: bool = False, *, x: Any = None
) -> Figure:
    return _likelihood(digits, "binomial", _beta_binomial(1, 1, y, n, x).data, mode=mle, xlim=(0, 1))


def plot_poisson_likelihood(digits: int, y: Any, lambda_upper_bound: Any = None) -> Figure:
    window = None if lambda_upper_bound is None else (0, positive("lambda_upper_bound", lambda_upper_bound))
    return _likelihood(digits, "poisson", _observed(_POISSON, numbers(y)), xlim=window)


def plot_normal_likelihood(digits: int, y: Any, sigma: Any = None) -> Figure:
    values = numbers(y)
    if sigma is None and len(values) > 1:  # the sample's own sd stands in
        sigma = math.dist(values, [math.fsum(values) / len(values)] * len(values)) / math.sqrt(
            len(values) - 1
        )
    return _likelihood(digits, "normal", _observed(_NORMAL, values, sigma=positive("sigma", sigma)))


def summarize_gamma(shape: float, rate: float) -> Frame:
    return Frame(_moments([Gamma(shape, rate)]))


def summarize_beta(alpha: float, beta: float) -> Frame:
    return Frame(_moments([Beta(alpha, beta)]))


def summarize_gamma_poisson(shape: float, rate: float, sum_y: Any = None, n: Any = None) -> Frame:
    return _summary(_gamma_poisson(shape, rate, sum_y, n))


def summarize_beta_binomial(
    alpha: float, beta: float, y: Any = None, n: Any = None, *, x: Any = None
) -> Frame:
    return _summary(_beta_binomial(alpha, beta, y, n, x))


def summarize_normal_normal(
    mean: float, sd: float, sigma: Any = None, y_bar: Any = None, n: Any = None
) -> Frame:
    return _summary(_normal_normal(mean, sd, sigma, y_bar, n))


FUNCTIONS = {name: item for name, item in list(globals().items()) if name.startswith(("plot_", "summarize_"))}
