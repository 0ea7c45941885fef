"""The distributions that a lecture can make directly, with the names that it knows their parameters by."""

from collections.abc import Callable
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.binomial import Binomial
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.families.poisson import Poisson
from slidegen.rlang.distributions import gamma
from slidegen.support.diagnostics import Problem


def _gamma(
    shape: Any = None, rate: Any = None, scale: Any = None, *, alpha: Any = None, beta: Any = None
) -> Distribution:
    shape, rate = alpha if shape is None else shape, beta if rate is None else rate
    if shape is None or (rate is None and scale is None):
        raise Problem("Gamma() needs a shape and a rate")
    return gamma(shape, rate, scale)


DISTRIBUTIONS: dict[str, Callable[..., Distribution]] = {
    "Gamma": _gamma,
    "Beta": lambda alpha, beta: Beta(alpha, beta),
    "Normal": lambda mean, sd: Normal(mean, sd),
    "Poisson": lambda rate: Poisson(rate),
    "Binomial": lambda n, p: Binomial(n, p),
}
