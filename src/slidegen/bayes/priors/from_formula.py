"""A prior typed as a formula, which is updated by numerical integration."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.bernoulli import Bernoulli
from slidegen.bayes.families.improper import Improper
from slidegen.bayes.models.base import Model
from slidegen.bayes.numeric.quadrature import Diverges
from slidegen.bayes.priors.base import ImproperPosterior, Prior
from slidegen.bayes.priors.density import DensityOf, FormulaDensity
from slidegen.bayes.priors.mixture import Mixture
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_tex


@remembered
def has_finite_area(density: FormulaDensity) -> bool:
    """Integrating is also what checks a formula."""
    try:
        _ = density.log_area
    except Diverges:
        return False
    return True


@dataclass(frozen=True)
class FromFormula(Prior):
    """Its distribution may be a formula, an improper one, or any named density that is not conjugate."""

    @cached_property
    def kernel(self) -> FormulaDensity:
        prior = self.distribution
        if isinstance(prior, FormulaDensity):
            return prior
        return FormulaDensity(
            prior.formula if isinstance(prior, Improper) else DensityOf(prior), *prior.support
        )

    def updated(self, model: Model, data: Data) -> "FromFormula":
        if not has_finite_area(posterior := self.kernel.times(model.likelihood(data))):
            raise ImproperPosterior("prior times likelihood has no finite area")
        return FromFormula(posterior)

    def predictive(self, model: Model, m: float, data: Data) -> Distribution:
        if model.yes_or_no and m == 1:  # a 0 or a 1 depends on the parameter's mean alone
            return Bernoulli(self.distribution.mean)
        return Mixture(model, self.kernel, m, Data(known=data.known))

    def log_overlap(self, model: Model, data: Data) -> float:
        return self.updated(model, data).kernel.log_area - self.kernel.log_area

    def working(self, model: Model, data: Data, symbol: str, digits: int) -> list[str]:
        prior, posterior = self.kernel, self.updated(model, data).distribution
        factor = f"f({symbol})" if prior.likelihoods else prior.formula.tex(symbol)
        mean = as_tex(posterior.reported("mean"), digits)
        return [
            rf"&\propto {factor} \cdot {model.kernel(data, symbol)}",
            rf"E({symbol} \mid y) &= {mean} \quad \text{{by numerical integration}}",
        ]

    @property
    def movable(self) -> Distribution:
        return self.kernel

    def for_browser(self) -> dict[str, Any]:
        prior = self.kernel
        t, heights = _prior_table(prior)
        table: dict[str, Any] = {
            "support": [end if math.isfinite(end) else None for end in prior.support],
            "t": t,
            "log": heights,
        }
        for name in ("mean", "sd"):
            try:
                table[name] = str(getattr(prior, name)).replace("inf", "Infinity")
            except Problem:
                table[name] = "NaN"
        return {"table": table}


@remembered
def _prior_table(prior: FormulaDensity) -> list[list[float]]:
    """The log of the prior on the stretched axis, at enough points that straight lines join them."""
    table = prior.integral
    first, last = max(table.edges[0], -60), min(table.edges[-1], 60)

    def height(t: Any) -> Any:
        return np.clip(table.log_integrand(t) - table.log_area, -1e9, None)

    with np.errstate(all="ignore"):
        t = np.unique(
            np.concatenate(
                [
                    np.linspace(first, last, 40),
                    table.t_of_share(np.linspace(0.01, 0.99, 30)).clip(first, last),
                ]
            )
        )
        for _ in range(30):
            middle, heights = (t[:-1] + t[1:]) / 2, height(t)
            at_middle = height(middle)
            # Far out in a tail, only the slope matters, and a coarser table serves.
            tolerance = (
                2e-4
                * np.maximum(1, (np.minimum(-at_middle, 1e4) / 12) ** 2)
                * np.maximum(1, -at_middle / 1e4)
            )
            error = np.abs(at_middle - (heights[:-1] + heights[1:]) / 2) / tolerance * (np.diff(t) > 1e-9)
            if error.max() <= 1 or len(t) > 3000:
                break
            t = np.unique(np.append(t, middle[error > 1]))
        places = int(np.clip(4 - np.log10(np.median(np.diff(t))), 4, 14))
        t = np.unique(
            np.where(np.diff(t, prepend=-np.inf) > 10.0**-places, t.round(places), t).clip(first, last)
        )
        return [t.tolist(), height(t).round(4).tolist()]
