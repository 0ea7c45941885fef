"""R's d, p and q functions, with R's names and order for the arguments."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from slidegen.bayes.distribution import Distribution, positive, probability
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.binomial import Binomial
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.families.poisson import Poisson
from slidegen.bayes.families.student_t import StudentT
from slidegen.bayes.numeric.search import boundary
from slidegen.rlang.vectors import recycled, vector
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np, special
from slidegen.support.memo import remembered
from slidegen.support.printing import Extreme


def gamma(shape: float, rate: float | None = None, scale: float | None = None) -> Gamma:
    if rate is not None and scale is not None:
        raise Problem("give rate or scale, not both", key="scale")
    return Gamma(shape, 1 / positive("scale", scale) if scale is not None else 1 if rate is None else rate)


_FAMILIES: dict[str, Callable[..., Distribution]] = {
    "gamma": gamma,
    "beta": lambda shape1, shape2: Beta(shape1, shape2),
    "norm": lambda mean=0, sd=1: Normal(mean, sd),
    "exp": lambda rate=1: Gamma(1, rate),
    "pois": lambda lambda_: Poisson(lambda_),
    "binom": lambda size, prob: Binomial(size, prob),
    "t": lambda df: StudentT(df),
}


@remembered
def _log_density(distribution: Distribution, x: float) -> float:
    low, high = distribution.support
    if not (low <= x <= high and math.isfinite(x)):
        return -math.inf
    with np.errstate(all="ignore"):
        return float(distribution.log_density(np.float64(x)))


def _density(distribution: Distribution, x: float, log: bool = False) -> float:
    if distribution.discrete and math.isfinite(x):
        if abs(x - round(x)) > 1e-7:
            return -math.inf if log else 0.0
        x = float(round(x))
    if log:
        return _log_density(distribution, x)
    return distribution.pmf(x) if distribution.discrete else distribution.pdf(x)


def _first_beyond(distribution: Distribution, q: float) -> float:
    return math.floor(q) + 1 if distribution.discrete and math.isfinite(q) else q


def _probability(distribution: Distribution, q: float, lower_tail: bool = True, log_p: bool = False) -> float:
    q += 1e-7 * distribution.discrete
    sides = [(-math.inf, q), (_first_beyond(distribution, q), math.inf)]
    wanted, other = sides if lower_tail else reversed(sides)
    chance = distribution.prob(*wanted)
    if not log_p:
        return chance
    if chance > 0.5:
        return math.log1p(-distribution.prob(*other))
    if isinstance(chance, Extreme):
        raise Problem("this probability is too small for its logarithm to be found without R")
    return math.log(chance) if chance else -math.inf


@remembered
def _upper_quantile(distribution: Distribution, p: float) -> float:
    """For a p so small that 1 - p has lost its digits."""

    def is_short(x: float) -> bool:
        return distribution.mass(_first_beyond(distribution, x), math.inf) > p

    low = distribution.point(0.5)
    high = low + max(abs(low), 1)
    while is_short(high):
        high += 4 * (high - low)
    found = boundary(is_short, low, high)
    return float(round(found)) if distribution.discrete else found


@remembered
def _normal_score(log_p: float) -> float:
    return float(special.ndtri_exp(log_p))


def _quantile(distribution: Distribution, p: float, lower_tail: bool = True, log_p: bool = False) -> float:
    if log_p and -math.inf < p < -700:  # exp() would underflow
        if not isinstance(distribution, Normal):
            raise Problem("this probability is too small for its quantile to be found without R")
        away = distribution.sd * _normal_score(p)
        return distribution.located(distribution.mean + (away if lower_tail else -away))
    if log_p and -1e-3 < p < 0:  # the other tail keeps the digits
        p, lower_tail, log_p = -math.expm1(p), not lower_tail, False
    p = probability("p", math.exp(min(p, 1)) if log_p else p, ends=True)
    if lower_tail or not 0 < p < 1e-6:
        return distribution.quantile(p if lower_tail else 1 - p)
    return distribution.located(_upper_quantile(distribution, p))


_KINDS: dict[str, Callable[..., float]] = {"d": _density, "p": _probability, "q": _quantile}


def _evaluate(name: str, point: Any, parameters: dict[str, Any], flags: dict[str, Any]) -> list[float]:
    return [
        _KINDS[name[0]](_FAMILIES[name[1:]](**dict(zip(parameters, values, strict=True))), float(x), **flags)
        for x, *values in recycled(point, *parameters.values())
    ]


def _function(name: str) -> Callable[..., Any]:
    _, point, *flags = inspect.signature(_KINDS[name[0]]).parameters.values()
    parameters = inspect.signature(_FAMILIES[name[1:]]).parameters

    def call(**given: Any) -> Any:
        of_family = {key: given.pop(key) for key in parameters if key in given}
        if any(given[flag.name] not in (True, False) for flag in flags if flag.name in given):
            raise Problem("lower.tail, log and log.p must be TRUE or FALSE")
        return vector(_evaluate(name, given.pop(point.name), of_family, given))

    # In R, ncp comes before the flags of some families, so a flag given by position is refused.
    by_name = [flag.replace(kind=flag.KEYWORD_ONLY) if name[1:] in ("beta", "t") else flag for flag in flags]
    call.__signature__ = inspect.Signature([point, *parameters.values(), *by_name])  # type: ignore[attr-defined]
    return call


DISTRIBUTION_FUNCTIONS = {kind + family: _function(kind + family) for kind in _KINDS for family in _FAMILIES}
