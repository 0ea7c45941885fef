"""The distributions that a lecture or a header can name, with the names that it knows their parameters by."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from slidegen.bayes.distribution import Distribution, number, positive, probability
from slidegen.bayes.families.bernoulli import Bernoulli
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.beta_binomial import BetaBinomial
from slidegen.bayes.families.binomial import Binomial
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.improper import member
from slidegen.bayes.families.negative_binomial import NegativeBinomial
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.families.poisson import Poisson
from slidegen.bayes.families.student_t import StudentT
from slidegen.support.diagnostics import Problem


def _further(name: str, *parameters: Any) -> Distribution:
    """Loaded on use, since most lectures have none of these."""
    found: Distribution = getattr(import_module("slidegen.bayes.families.from_scipy"), name)(*parameters)
    return found


def _gamma(
    shape: Any = None, rate: Any = None, scale: Any = None, *, alpha: Any = None, beta: Any = None
) -> Distribution:
    shape, rate = alpha if shape is None else shape, beta if rate is None else rate
    if rate is not None and scale is not None:
        raise Problem("give rate or scale, not both", key="scale")
    if shape is None or (rate is None and scale is None):
        raise Problem("Gamma() needs a shape and a rate")
    given = {"shape": shape} | ({"rate": rate} if scale is None else {"scale": scale})
    return member(
        Gamma, *Gamma.spelt({key: number(key, value, infinite=True) for key, value in given.items()})
    )


def _normal(mean: Any, sd: Any = None, *, var: Any = None) -> Distribution:
    if (sd is None) == (var is None):
        raise Problem("Normal() needs a mean and an sd, or var= in place of the sd")
    return member(Normal, mean, positive("var", var) ** 0.5 if sd is None else sd)


DISTRIBUTIONS: dict[str, Callable[..., Distribution]] = {
    "Gamma": _gamma,
    "Beta": lambda alpha, beta: member(Beta, alpha, beta),
    "Normal": _normal,
    "Uniform": lambda low, high: _further("Uniform", low, high),
    "Exponential": lambda rate: _further("Exponential", rate),
    "StudentT": lambda df, location=0, scale=1: StudentT(df, location, scale),
    "Cauchy": lambda location, scale: _further("Cauchy", location, scale),
    "Laplace": lambda location, scale: _further("Laplace", location, scale),
    "LogNormal": lambda meanlog, sdlog: _further("LogNormal", meanlog, sdlog),
    "InvGamma": lambda shape, scale: _further("InvGamma", shape, scale),
    "HalfNormal": lambda sd: _further("HalfNormal", positive("sd", sd)),
    "HalfCauchy": lambda scale: _further("HalfCauchy", scale),
    "Poisson": lambda rate: Poisson(rate),
    "Bernoulli": lambda p: Bernoulli(probability("p", p, ends=True)),
    "Binomial": lambda n, p: Binomial(n, p),
    "NegBinomial": lambda size, p: NegativeBinomial(positive("size", size), probability("p", p) / (1 - p)),
    "BetaBinomial": lambda n, alpha, beta: BetaBinomial(n, alpha, beta),
}
