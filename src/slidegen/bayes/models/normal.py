"""Measurements with mean μ and known sd σ. Precisions add, and weight the prior and sample means."""

import math

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.models.base import Model, term, tex
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, special


def _bell(symbol: str, centre: float, variance: str) -> str:
    return rf"\exp\left(-\frac{{({symbol} - {term(centre)})^2}}{{2 \cdot {variance}}}\right)"


def _sigma(data: Data) -> float:
    if math.isnan(data.sigma):
        raise Problem("this needs the sd of one observation; add it to the data, as in {sigma: 5}")
    return data.sigma


class Gaussian(Model):
    name = "normal"
    conjugate_name = "normal-normal"
    family = Normal
    symbol = r"\mu"
    outcomes = (-math.inf, math.inf)
    observation = "a number"

    def likelihood(self, data: Data) -> Normal:
        return Normal(data.mean, data.sigma / math.sqrt(data.n))

    def log_likelihood_area(self, data: Data) -> float:
        mean = data.mean
        scatter = math.fsum(((value - mean) / data.sigma) ** 2 for value in data.observed)
        return -(scatter + math.log(data.n) + (data.n - 1) * math.log(2 * math.pi * data.sigma**2)) / 2

    def update(self, prior: Normal, data: Data) -> Normal:
        sample = self.likelihood(data)
        total = prior.var + sample.var
        mean = prior.mean * (sample.var / total) + sample.mean * (prior.var / total)
        return Normal(mean, prior.sd * sample.sd / math.sqrt(total))

    def predictive(self, posterior: Normal, data: Data) -> Distribution:
        return Normal(posterior.mean, math.hypot(posterior.sd, _sigma(data)))

    def observe_below(self, y: float, parameter: Array, data: Data) -> Array:
        return special.ndtr((y - parameter) / _sigma(data))

    def observe_above(self, y: float, parameter: Array, data: Data) -> Array:
        return special.ndtr((parameter - y) / _sigma(data))

    def observe_moments(self, posterior: Distribution, data: Data) -> tuple[float, float]:
        return posterior.mean, posterior.var + _sigma(data) ** 2

    def _sample_mean(self, data: Data) -> float:
        return self.likelihood(data).parameters["mean"]

    def kernel(self, data: Data, symbol: str) -> str:
        return _bell(symbol, self._sample_mean(data), f"{{{tex(data.sigma)}}}^2 / {data.n}")

    def working(self, prior: Normal, data: Data, symbol: str) -> list[str]:
        centre, mean = prior.parameters["mean"], self._sample_mean(data)
        before, noise = f"{{{tex(prior.sd)}}}^2", f"{{{tex(data.sigma)}}}^2"
        precision = rf"\frac{{1}}{{{before}}} + \frac{{{data.n}}}{{{noise}}}"
        pull = rf"\frac{{{tex(centre)}}}{{{before}}} + \frac{{{data.n} \cdot {term(mean)}}}{{{noise}}}"
        after = self.update(prior, data)
        return [
            rf"{_bell(symbol, centre, before)} \cdot {self.kernel(data, symbol)}",
            rf"\exp\left(-\frac{{{symbol}^2}}{{2}} \left({precision}\right)"
            rf" + {symbol} \left({pull}\right)\right)",
            _bell(symbol, after.parameters["mean"], f"{{{tex(after.sd)}}}^2"),
        ]
