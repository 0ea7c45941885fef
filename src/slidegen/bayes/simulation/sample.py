"""The distribution of some draws. Each number has its Monte Carlo error."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, ndimage, np
from slidegen.support.printing import Precise, error_of

FEWEST = 8  # draws of a chain from which its ESS and R-hat can be found


def _estimate(value: float, standard_error: float) -> float:
    """Its last digit is then within a factor of about 3 of the standard error."""
    return Precise(value, error=standard_error / 3)


def _diagnostics() -> Any:
    return import_module("arviz_stats.base").array_stats  # only now, as it loads scipy.stats


@dataclass(frozen=True)
class Sample(Distribution):
    chains: Array  # a row for each
    is_independent: bool
    discrete: bool = field()
    support: tuple[float, float] = field()  # of what was sampled

    family = "draws"

    def __str__(self) -> str:
        return "these draws"

    @cached_property
    def _sorted(self) -> Array:
        return np.sort(self.chains, axis=None)

    def _worth(self, values: Array, method: str = "mean") -> float:
        """As how many independent draws."""
        if self.is_independent:
            return float(values.size)
        if values.shape[1] < FEWEST or not np.ptp(values, axis=1).any():  # as a chain that never moves
            return float(len(values))
        return float(_diagnostics().ess(values, method=method))

    @property
    def ess(self) -> int:
        return round(self._worth(self.chains, "bulk"))

    @property
    def rhat(self) -> float:
        chains, length = self.chains, self.chains.shape[1]
        if length < FEWEST:
            raise Problem(f"R-hat needs at least {FEWEST} draws of each chain")
        if not np.ptp(chains, axis=1).any():
            return math.inf
        halves = chains if len(chains) > 1 else chains[0, length % 2 :].reshape(2, -1)
        return float(np.nan_to_num(_diagnostics().rhat(halves), nan=np.inf, posinf=np.inf))

    def _average(self, values: Array) -> tuple[float, float]:
        spread = float(values.std(ddof=1)) if values.size > 1 else 0.0
        return float(values.mean()), spread / math.sqrt(self._worth(values))

    @property
    def mcse(self) -> float:
        return self._average(self.chains)[1]

    @property
    def mean(self) -> float:
        return _estimate(*self._average(self.chains))

    @property
    def var(self) -> float:
        if (count := self.chains.size) < 2:
            raise Problem("one draw has no spread")
        if not np.ptp(self.chains):  # their mean may be off in its last bit
            return 0.0
        return _estimate(*self._average((self.chains - self.chains.mean()) ** 2 * count / (count - 1)))

    @property
    def sd(self) -> float:
        var: Any = self.var
        return Precise(math.sqrt(var), error=var.error / (2 * math.sqrt(var))) if var else 0.0

    @cached_property
    def finest(self) -> float:  # type: ignore[override]
        """What no draw has reached may still have about this probability."""
        return 10.0 ** min(math.ceil(math.log10(1 / self._worth(self.chains))), -1)

    def below(self, x: Array) -> Array:
        return np.searchsorted(self._sorted, x, "right") / self._sorted.size

    def mass(self, low: float, high: float) -> float:
        return float(np.mean((low <= self.chains) & (self.chains <= high)))

    def inside_and_outside(self, low: float, high: float) -> tuple[float, float, bool]:
        share, error = self._average(1.0 * ((low <= self.chains) & (self.chains <= high)))
        first, last = self.support
        is_sure = (low <= first and last <= high) or high < first or last < low
        return _estimate(share, min(error, 0.3 * min(share, 1 - share))), 1 - share, is_sure

    def inverse(self, p: Array) -> Array:
        return np.quantile(self._sorted, p, method="inverted_cdf" if self.discrete else "linear")

    def point(self, p: float) -> float:
        x = float(self.inverse(p))
        if self.discrete or p in (0, 1):
            return x
        shift = math.sqrt(p * (1 - p) / self._worth(1.0 * (self.chains <= x)))
        return _estimate(x, float(np.ptp(self.inverse(np.clip([p - shift, p + shift], 0, 1)))) / 2)

    def densest(self, level: float) -> tuple[float, float]:
        """The shortest interval that holds so many of the draws."""
        x, inside = self._sorted, math.ceil(level * self._sorted.size) - 1
        first = int(np.argmin(x[inside:] - x[: x.size - inside]))
        errors = (error_of(self.point((at + 0.5) / x.size)) for at in (first, first + inside))
        return Precise(x[first], error=2 * next(errors)), Precise(x[first + inside], error=2 * next(errors))

    def outcomes(self, low: float, high: float) -> Array:
        return np.unique(self._sorted[(low <= self._sorted) & (self._sorted <= high)])

    @cached_property
    def _smoothed(self) -> tuple[Array, Array]:
        """A kernel estimate of the density, folded back at an end of the support."""
        low, first, third, high = self.inverse([0.0005, 0.25, 0.75, 0.9995])
        width = 0.8 * (third - first) * self._worth(self.chains) ** -0.2
        if not width:
            raise Problem("most of these draws are the same, so they have no density")
        ends = max(low - 4 * width, self.support[0]), min(high + 4 * width, self.support[1])
        counts, edges = np.histogram(self._sorted, min(math.ceil(8 * np.ptp(ends) / width), 20_000), ends)
        step = edges[1] - edges[0]
        return edges[1:] - step / 2, ndimage.gaussian_filter1d(
            counts / self._sorted.size / step, width / step
        )

    def density(self, x: Array) -> Array:
        x = np.asarray(x, dtype=float)
        if self.discrete:
            return self.below(x) - np.searchsorted(self._sorted, x, "left") / self._sorted.size
        at, heights = self._smoothed
        return np.where(np.abs(x - x.clip(at[0], at[-1])) <= at[1] - at[0], np.interp(x, at, heights), 0)

    def log_density(self, x: Array) -> Array:
        return np.log(self.density(x))

    def pdf(self, x: float) -> float:
        height = float(self.density(x))
        return _estimate(height, min(self._worth(self.chains) ** -0.4, 0.3) * height)

    @property
    def mode(self) -> float:
        if self.discrete or not self.middle_half:
            values, counts = np.unique(self._sorted, return_counts=True)
            return float(values[np.argmax(counts)])
        at, heights = self._smoothed
        return _estimate(
            float(at[np.argmax(heights)]), 0.5 * self.middle_half * self._worth(self.chains) ** -0.2
        )
