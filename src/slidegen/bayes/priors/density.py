"""A prior typed as a formula, and what it becomes when multiplied by likelihoods."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from slidegen.bayes.distribution import Distribution, number
from slidegen.bayes.numeric.formula import Formula, Logged
from slidegen.bayes.numeric.quadrature import Integral, NoArea, Stretch
from slidegen.bayes.numeric.search import boundary, summit
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special
from slidegen.support.memo import remembered
from slidegen.support.printing import as_text


def existing_mean(mean: float) -> float:
    """Call it outside what is remembered: a refusal is not, and would be worked out at every edit."""
    if math.isnan(mean):
        raise Problem("this distribution has no mean: both of its tails are too heavy")
    return mean


@dataclass(frozen=True)
class DensityOf:
    """A named distribution, where a formula is expected."""

    distribution: Distribution

    @property
    def text(self) -> str:
        return str(self.distribution)

    @property
    def landmarks(self) -> list[float]:
        return [self.distribution.point(share) for share in (0.001, 0.25, 0.5, 0.75, 0.999)]

    def tex(self, symbol: str) -> str:
        return self.distribution.tex.replace("(", rf"({symbol} \mid ", 1)

    def __call__(self, x: Array) -> Logged:
        log = self.distribution.log_density(x)
        return Logged(np.exp(log), log)


@dataclass(frozen=True)
class FormulaDensity(Distribution):
    """Proportional to the formula times each of `likelihoods`, from `low` to `high`."""

    formula: Formula | DensityOf
    low: float
    high: float
    likelihoods: tuple[Distribution, ...] = ()

    family = "custom"

    def __post_init__(self) -> None:
        if not number("support", self.low, infinite=True) < number("support", self.high, infinite=True):
            raise Problem("support must be [low, high], with low below high", key="support")

    def times(self, likelihood: Distribution) -> "FormulaDensity":
        return replace(self, likelihoods=(*self.likelihoods, likelihood))

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    def __str__(self) -> str:
        text = self.formula.text
        return f"density ∝ ({text}) × likelihood" if self.likelihoods else f"density ∝ {text}"

    @property
    def tex(self) -> str:
        symbol = self.about.symbol
        if self.likelihoods:
            return rf"f({symbol} \mid y) \propto {self.formula.tex(symbol)} \cdot L({symbol} \mid y)"
        return rf"f({symbol}) \propto {self.formula.tex(symbol)}"

    @property
    def integral(self) -> Integral:
        return _integrate(self)

    def log_kernel(self, x: Array) -> Array:
        value, log = self.formula(x)
        # _check_formula has made sure that only rounding, at a point or two, gives nan or a negative.
        log = np.where(np.isnan(log) | np.signbit(value), -np.inf, log)
        return log + sum(likelihood.log_density(x) for likelihood in self.likelihoods)

    @property
    @remembered
    def log_area(self) -> float:
        return self.integral.log_area

    @property
    def area(self) -> float:
        """The integral of the formula as typed."""
        log_area = replace(self, likelihoods=()).log_area
        if abs(log_area) > 700:
            raise Problem(f"the formula's area, exp({as_text(log_area)}), is beyond what can be printed")
        return math.exp(log_area)

    @remembered
    def _moment(self, power: int, centre: float) -> float:
        with np.errstate(all="ignore"):
            return self.integral.moment(power, centre)

    @property
    def mean(self) -> float:
        mean = existing_mean(self.point(0.5) + self._moment(1, self.point(0.5)))
        return 0.0 if abs(mean) < 1e-10 * self.middle_half else mean

    @property
    def var(self) -> float:
        return self._moment(2, self.mean) if math.isfinite(self.mean) else math.inf

    def log_average(self, log_factor: Callable[[Array], Array], low: float, high: float) -> float:
        """The log of the integral of this density times a factor, from `low` to `high`."""
        stretch = Stretch(max(low, self.low), min(high, self.high))
        if stretch.low >= stretch.high:
            return -math.inf
        with np.errstate(all="ignore"):
            try:
                part = Integral(
                    lambda x: self.log_kernel(x) + log_factor(x), stretch, self.integral.landmarks
                )
            except NoArea:
                return -math.inf
        return part.log_area - self.log_area

    def average(self, function: Callable[[Array], Array]) -> float:
        """The function's expectation: infinite if one sign of it diverges, and nan if both do."""

        def part(sign: int) -> float:
            try:
                return math.exp(
                    self.log_average(lambda x: np.log(np.maximum(sign * function(x), 0)), *self.support)
                )
            except Problem:
                return math.inf

        above, below = part(1), part(-1)
        return 0.0 if math.isclose(above, below, rel_tol=1e-10) and above < math.inf else above - below

    @cached_property
    def weighted(self) -> tuple[Array, Array]:
        """Points and weights to average over."""
        # Extra panels keep the sum right when what is averaged is much sharper than this density.
        table = self.integral
        with np.errstate(all="ignore"):
            extra = table.t_of_share(special.ndtr(np.linspace(-7, 7, 600)))
            edges = np.unique(np.append(table.edges, np.clip(extra, table.edges[0], table.edges[-1])))
            t, log_areas = table.nodes(edges[:-1], edges[1:])
            t = np.append(t, edges[[0, -1]])
            weights = np.append(np.exp(log_areas - table.log_area), table.shares[[0, -1]])
            return table.stretch.x(t[weights > 1e-40]), weights[weights > 1e-40]

    def mass(self, low: float, high: float) -> float:
        found = super().mass(low, high)
        # The table is right to a share of the whole, so a small part needs an integral of its own.
        return found if found > 1e-4 else math.exp(self.log_average(np.zeros_like, low, high))

    def can_fall(self, low: float, high: float) -> bool:
        return self.log_average(np.zeros_like, low, high) > -math.inf

    @property
    def spread(self) -> float:
        return min(super().spread, self.middle_half)  # a heavy tail can make the sd say little of the rest

    @property
    @remembered
    def mode(self) -> float | str:
        with np.errstate(all="ignore"):
            x = np.unique(self.integral.stretch.x(self.integral.edges))
            heights = self.log_kernel(x)
            ends = zip(self.support, self.integral.tails, strict=True)
            unbounded = [end for end, tail in ends if math.isfinite(end) and tail.decay < 1 - 1e-4]
            level = x[heights >= heights.max() - 1e-13]
            if not unbounded and np.ptp(level) > 0.01 * self.middle_half:
                between = heights[(level[0] <= x) & (x <= level[-1])]
                if np.ptp(between) < 1e-9 and self.mass(level[0], level[-1]) > 0.01:
                    return self._as_plateau(*(round(end, 9) for end in level[[0, -1]].tolist()))
            modes = unbounded or self._highest_peaks(x, heights)
        return self._as_mode(modes)

    def _highest_peaks(self, x: Array, heights: Array) -> list[float]:
        def height(point: float) -> float:
            return float(self.log_kernel(np.array(point)))

        # Each stretch near the top holds one candidate, however rounding roughens it.
        near = np.flatnonzero(heights >= heights.max() - 0.02)
        step = 1e-5 * self.middle_half
        peaks = []
        for run in np.split(near, np.flatnonzero(np.diff(near) > 1) + 1)[:50]:
            best = run[np.argmax(heights[run])]
            low = x[max(np.searchsorted(x, x[best] - step) - 1, 0)]
            high = x[min(np.searchsorted(x, x[best] + step), len(x) - 1)]
            peak = summit(height, low, high)
            # A smooth top is flat to rounding, but the sign of its slope is not.
            if self.low < peak - 2 * step and peak + 2 * step < self.high:
                sharper = boundary(lambda at: height(at - step) < height(at + step), peak - step, peak + step)
                peak = sharper if height(sharper) > height(peak) - 1e-11 * max(abs(height(peak)), 1) else peak
            peaks.append((height(peak), float(peak)))
        top = max(peaks)[0]
        snaps = (*self.support, 0.0)
        return [
            next((snap for snap in snaps if abs(peak - snap) < 1e-7 * self.middle_half), peak)
            for level, peak in peaks
            if level > top - 1e-8
        ]

    def log_density(self, x: Array) -> Array:
        if not np.isfinite(log := self.log_kernel(x)).all():
            # At an end of the support the formula may be 0/0; its limit is what is meant.
            inner = self.integral.stretch.x(np.array(self.integral.stretch.reach()))
            log = self.log_kernel(np.where(np.isnan(self.formula(x).log), np.clip(x, *inner), x))
        return log - self.integral.log_area

    def below(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.integral.share_below(self.integral.stretch.t(np.asarray(x, dtype=float)))

    def inverse(self, p: Array) -> Array:
        with np.errstate(all="ignore"):
            x = self.integral.stretch.x(self.integral.t_of_share(np.asarray(p, dtype=float)))
        return np.where((np.abs(x) < 1e-12) & (self.low < 0 < self.high), np.round(x, 13), x)


def _check_formula(formula: Formula | DensityOf, stretch: Stretch, t: Array) -> None:
    """Refuse a formula that is undefined or negative at two neighbouring points of the sorted `t`."""
    first, last = stretch.reach()
    x = stretch.x(t[(first <= t) & (t <= last)])
    value, log = formula(x)
    negative = np.signbit(value) & (log > -np.inf)
    for wrong, fault in ((np.isnan(log), "has no value"), (negative, "is negative")):
        where = x[1:][wrong[1:] & wrong[:-1] & (np.diff(x) > 1e-7 * np.maximum(np.abs(x[1:]), 1e-2))]
        if len(where):
            example = as_text(float(where[len(where) // 2]), 4)
            raise Problem(f"the formula {fault} at x = {example}, inside its support", key="pdf")


@lru_cache(maxsize=64)
def _integrate(density: FormulaDensity) -> Integral:
    stretch = Stretch(density.low, density.high)
    landmarks = density.formula.landmarks
    for likelihood in density.likelihoods[-3:]:
        landmarks += [likelihood.mean + distance * likelihood.sd for distance in range(-8, 9)]
    with np.errstate(all="ignore"):
        if not density.likelihoods:
            grid = np.concatenate([np.arange(-140, 140, 0.25), np.arange(-12, 12, 0.004)])
            marks = stretch.t(np.array(landmarks))[:, None] + np.linspace(-2e-3, 2e-3, 41)
            _check_formula(density.formula, stretch, np.unique(np.append(grid, marks)))
        return Integral(density.log_kernel, stretch, landmarks)
