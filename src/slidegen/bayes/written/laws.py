"""The distributions that can follow a ~, for parameters that are arrays.

Their log densities are written out, since scipy.stats takes several times as long over them.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from slidegen.support.lazy import Array, np, special, stats

Bounds = tuple[Any, Any]
LINE, POSITIVE, UNIT = (-math.inf, math.inf), (0.0, math.inf), (0.0, 1.0)
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2
_LARGEST_SHAPE = 1e10  # past this, rounding is all that is left of a difference of lgammas


@dataclass(frozen=True)
class Law:
    parameters: dict[str, Bounds]  # and what each may be
    support: Bounds | str  # or the parameters that give it
    log_density: Callable[..., Array]
    scipy: Callable[..., tuple[Any, ...]] | None  # its name there, and its arguments; none if it is improper
    discrete: bool = False
    has_heavy_tails: bool = False  # which can give a posterior two modes
    # Of the log or logit of the value, where the value itself may round to an end of the support.
    log_density_unbounded: Callable[..., Array] | None = None

    def bounds(self, *given: Any) -> Bounds:
        if isinstance(self.support, str):
            return (given[0], given[1]) if self.support == "ends" else (0.0, given[0])
        return self.support

    def ask(self, method: str, at: tuple[Any, ...], given: list[Array], **options: Any) -> Array:
        """A method of scipy's, such as ppf, mean or rvs."""
        assert self.scipy
        name, *arguments = self.scipy(*given)
        with warnings.catch_warnings(action="ignore"):  # for far-out parameters, which have no weight
            return getattr(getattr(stats, name), method)(*at, *arguments, **options)


def _inside(x: Array, low: Array, high: Array, log: Array) -> Array:
    return np.where((low <= x) & (x <= high), log, -np.inf)


def _shape(value: Array) -> Array:
    return np.where((value > 0) & (value < _LARGEST_SHAPE), value, np.nan)


def _normal(x: Array, mean: Array, sd: Array) -> Array:
    log = (x - mean) * (math.sqrt(0.5) / sd)
    log *= log
    return -(np.log(sd) + _LOG_ROOT_2PI) - log


def _student(x: Array, df: Array, location: Array, scale: Array) -> Array:
    top = np.log(special.poch(df / 2, 0.5) / np.sqrt(df * math.pi)) - np.log(scale)
    return top - (df + 1) / 2 * np.log1p(((x - location) / scale) ** 2 / df)


def _gamma_of_log(t: Array, shape: Array, rate: Array) -> Array:
    return shape * np.log(rate) - special.gammaln(_shape(shape)) + shape * t - rate * np.exp(t)


def _gamma(x: Array, shape: Array, rate: Array) -> Array:
    return shape * np.log(rate) - special.gammaln(_shape(shape)) + special.xlogy(shape - 1, x) - rate * x


def _log_beta(alpha: Array, beta: Array) -> Array:
    return special.betaln(_shape(alpha), _shape(beta))


def _log_choose(n: Array, k: Array) -> Array:
    return -np.log(n + 1) - special.betaln(k + 1, n - k + 1)


def _softplus(t: Array) -> Array:
    return np.maximum(t, 0) + np.log1p(np.exp(-np.abs(t)))


def _trials(k: Array, n: Array, p: Array) -> Array:
    return _inside(p, 0, 1, _log_choose(n, k) + special.xlogy(k, p) + special.xlog1py(n - k, -p))


def trials_by_logit(k: Array, n: Array, logit: Array) -> Array:
    """Quicker, and it keeps its slope where a probability would round to 0 or 1."""
    return _log_choose(n, k) + k * logit - n * _softplus(logit)


def _poisson(k: Array, rate: Array) -> Array:
    return k * np.log(np.where((k == 0) & (rate == 0), 1, rate)) - rate - special.gammaln(k + 1)


LAWS = {
    "Normal": Law({"mean": LINE, "sd": POSITIVE}, LINE, _normal, lambda mean, sd: ("norm", mean, sd)),
    "StudentT": Law(
        {"df": POSITIVE, "location": LINE, "scale": POSITIVE},
        LINE,
        _student,
        lambda *given: ("t", *given),
        has_heavy_tails=True,
    ),
    "Cauchy": Law(
        {"location": LINE, "scale": POSITIVE},
        LINE,
        lambda x, *given: _student(x, 1, *given),
        lambda *given: ("cauchy", *given),
        has_heavy_tails=True,
    ),
    "Laplace": Law(
        {"location": LINE, "scale": POSITIVE},
        LINE,
        lambda x, location, scale: -abs(x - location) / scale - np.log(2 * scale),
        lambda *given: ("laplace", *given),
    ),
    "LogNormal": Law(
        {"meanlog": LINE, "sdlog": POSITIVE},
        POSITIVE,
        lambda x, *given: _normal(np.log(x), *given) - np.log(x),
        lambda meanlog, sdlog: ("lognorm", sdlog, 0, np.exp(meanlog)),
    ),
    "HalfNormal": Law(
        {"sd": POSITIVE},
        POSITIVE,
        lambda x, sd: _normal(x, 0, sd) + math.log(2),
        lambda sd: ("halfnorm", 0, sd),
    ),
    "HalfCauchy": Law(
        {"scale": POSITIVE},
        POSITIVE,
        lambda x, scale: _student(x, 1, 0, scale) + math.log(2),
        lambda scale: ("halfcauchy", 0, scale),
        has_heavy_tails=True,
    ),
    "Exponential": Law(
        {"rate": POSITIVE},
        POSITIVE,
        lambda x, rate: np.log(rate) - rate * x,
        lambda rate: ("expon", 0, 1 / rate),
    ),
    "Gamma": Law(
        {"shape": POSITIVE, "rate": POSITIVE},
        POSITIVE,
        _gamma,
        lambda shape, rate: ("gamma", shape, 0, 1 / rate),
        log_density_unbounded=_gamma_of_log,
    ),
    "InvGamma": Law(
        {"shape": POSITIVE, "scale": POSITIVE},
        POSITIVE,
        lambda x, *given: _gamma_of_log(-np.log(x), *given) - np.log(x),
        lambda shape, scale: ("invgamma", shape, 0, scale),
        log_density_unbounded=lambda t, *given: _gamma_of_log(-t, *given),
    ),
    "Beta": Law(
        {"alpha": POSITIVE, "beta": POSITIVE},
        UNIT,
        lambda x, a, b: special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - _log_beta(a, b),
        lambda *given: ("beta", *given),
        log_density_unbounded=lambda t, a, b: a * t - (a + b) * _softplus(t) - _log_beta(a, b),
    ),
    "Uniform": Law(
        {"low": LINE, "high": LINE},
        "ends",
        lambda x, low, high: _inside(x, low, high, -np.log(high - low)),
        lambda low, high: ("uniform", low, high - low),
    ),
    "Flat": Law({"low": LINE, "high": LINE}, "ends", lambda x, low, high: 0.0, None),
    "Bernoulli": Law(
        {"p": UNIT}, UNIT, lambda k, p: _trials(k, 1, p), lambda p: ("bernoulli", p), discrete=True
    ),
    "Binomial": Law(
        {"n": POSITIVE, "p": UNIT}, "n", _trials, lambda *given: ("binom", *given), discrete=True
    ),
    "Poisson": Law({"rate": POSITIVE}, POSITIVE, _poisson, lambda rate: ("poisson", rate), discrete=True),
    "NegBinomial": Law(
        {"size": POSITIVE, "p": UNIT},
        POSITIVE,
        lambda k, size, p: (
            special.xlog1py(k, -p) + size * np.log(p) - _log_beta(size, k + 1) - np.log(size + k)
        ),
        lambda *given: ("nbinom", *given),
        discrete=True,
    ),
    "BetaBinomial": Law(
        {"n": POSITIVE, "alpha": POSITIVE, "beta": POSITIVE},
        "n",
        lambda k, n, a, b: _log_choose(n, k) + special.betaln(a + k, b + (n - k)) - _log_beta(a, b),
        lambda *given: ("betabinom", *given),
        discrete=True,
    ),
}


def placed(law: Law, t: Array, given: list[Array], bounds: Bounds | None = None) -> tuple[Array, Array]:
    """The value whose unbounded coordinate is t, and the log density of t."""
    low, high = bounds or law.bounds(*given)
    if np.isinf(low).all() and np.isinf(high).all():
        x, log_slope = t, 0.0
    elif np.isinf(high).all():
        x, log_slope = low + np.exp(t), t
    elif np.isinf(low).all():
        x, log_slope = high - np.exp(-t), -t
    else:
        x, log_slope = low + (high - low) * special.expit(t), np.log(high - low) + t - 2 * _softplus(t)
    if law.log_density_unbounded and bounds is None:
        return x, law.log_density_unbounded(t, *given)
    return x, law.log_density(x, *given) + log_slope


def unbounded(x: Array, low: Array, high: Array) -> Array:
    """The coordinate that placed() takes."""
    if np.isinf(low).all() and np.isinf(high).all():
        return x
    return (0 if np.isinf(low).all() else np.log(x - low)) - (0 if np.isinf(high).all() else np.log(high - x))
