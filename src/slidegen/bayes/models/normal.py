"""Measurements with mean μ and known sd σ. Precisions add, and weight the prior and sample means."""

import math
from types import MappingProxyType
from typing import Any

from slidegen.bayes import sliders
from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.normal import Normal, bell, signed
from slidegen.bayes.models.base import Model, tex
from slidegen.support.algebra import Rule, rules
from slidegen.support.lazy import Array, special
from slidegen.support.printing import as_tex, uncertain


class NormalModel(Model):
    name, conjugate_name, symbol = "normal", "normal-normal", r"\mu"

    observation, outcomes = "a number", (-math.inf, math.inf)
    known = MappingProxyType({"sigma": "the known sd of one observation"})
    log_density = Rule(f"-((y - m * x) / sigma)^2 / (2 * m) - log(sqrt({2 * math.pi} * m) * sigma)")
    mean, variance = Rule("x"), Rule("sigma^2")

    family = Normal
    scaled_likelihood = rules(mean="sum / n", sd="sigma / sqrt(n)")
    update = rules(
        mean="(mean / sd^2 + sum / sigma^2) / (1 / sd^2 + n / sigma^2)",
        sd="1 / sqrt(1 / sd^2 + n / sigma^2)",
    )
    flat = jeffreys = (0, math.inf)

    def log_likelihood_area(self, data: Data) -> float:
        mean, sigma = data.mean, data.known["sigma"]
        scatter = math.fsum(((value - mean) / sigma) ** 2 for value in data.observed)
        return -(scatter + math.log(data.n) + (data.n - 1) * math.log(2 * math.pi * sigma**2)) / 2

    def predictive(self, posterior: Normal, m: float, data: Data) -> Distribution:
        noise = math.sqrt(m) * self.names(data)["sigma"]
        return Normal(m * posterior.mean, math.hypot(m * posterior.sd, noise))

    def simulated(self, random: Any, x: Array, m: Array, data: Data) -> Array:
        return random.normal(m * x, math.sqrt(m) * self.names(data)["sigma"])

    def tails(self, y: float, x: Array, m: float, data: Data) -> tuple[Array, Array]:
        z = (y - m * x) / math.sqrt(m) / self.names(data)["sigma"]
        return special.ndtr(z), special.ndtr(-z)

    def _sample_mean(self, data: Data) -> str:
        return tex(self.likelihood(data).parameters["mean"])

    def kernel(self, data: Data, symbol: str) -> str:
        return bell(symbol, self._sample_mean(data), f"{{{tex(data.known['sigma'])}}}^2 / {data.n}")

    def gathered(self, prior: Distribution, data: Data, symbol: str) -> str:
        """By powers of μ, ready to complete the square."""
        centre, mean = tex(prior.parameters["mean"]), signed(self._sample_mean(data))
        before, noise = f"{{{tex(prior.sd)}}}^2", f"{{{tex(data.known['sigma'])}}}^2"
        precision = rf"\frac{{1}}{{{before}}} + \frac{{{data.n}}}{{{noise}}}"
        pull = rf"\frac{{{centre}}}{{{before}}} + \frac{{{data.n} \cdot {mean}}}{{{noise}}}"
        square = rf"\frac{{{symbol}^2}}{{2}} \left({precision}\right)"
        return rf"\exp\left(-{square} + {symbol} \left({pull}\right)\right)"

    def remarks(self, prior: Distribution, data: Data, symbol: str, digits: int) -> list[str]:
        """The posterior mean as the prior's and the sample's, each weighted by its precision."""
        posterior = self.posterior(prior, data)
        of_prior = (posterior.sd / prior.sd) ** 2
        means = (signed(tex(prior.parameters["mean"])), signed(self._sample_mean(data)))
        terms = [
            rf"\underbrace{{{as_tex(weight, digits)}}}_{{\propto\, {count} / {{{tex(sd)}}}^2}} \cdot {mean}"
            for weight, count, sd, mean in zip(
                (of_prior, uncertain(1 - of_prior, of_prior)),
                (1, data.n),
                (prior.sd, data.sigma),
                means,
                strict=True,
            )
        ]
        return [rf"E({symbol} \mid y) &= {' + '.join(terms)} = {as_tex(posterior.reported('mean'), digits)}"]

    def sliders(self, prior: Distribution, data: Data) -> list[sliders.Slider]:
        sigma, mean = self.names(data)["sigma"], data.mean if data.n else prior.median
        centres, margin = [mean, prior.median], 3 * max(sigma, min(prior.middle_half, 10 * sigma))
        of_data = [
            sliders.sample_size(data.n),
            sliders.centred("mean", "Data", mean, centres, margin),
            sliders.positive("sigma", "Data", sigma),
        ]
        if not prior.parameters:
            return of_data
        return [
            sliders.centred("prior.mean", "Prior", prior.mean, centres, margin),
            sliders.positive("sd", "Prior", prior.sd),
            *of_data,
        ]
