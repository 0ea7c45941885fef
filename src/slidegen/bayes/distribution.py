"""What every distribution offers. A family supplies its moments, log density, cdf and quantiles."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, cast

from slidegen.bayes import notation
from slidegen.bayes.numeric.search import boundary, crossing
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np, special
from slidegen.support.memo import remembered
from slidegen.support.printing import Extreme, Typed, as_text, in_full, location, parameter, uncertain

_MOST_OUTCOMES = 1_000_000
_NEARLY_SURE = 1 - 1e-6  # past this, what a probability lacks is found from the tails


class About(NamedTuple):
    """What a distribution describes. Figures take their colour and axis label from it."""

    role: str = ""
    symbol: str = "x"
    label: str = ""
    scenario: str = ""
    seen: str = ""  # how much data the scenario has, as in "n = 4"
    is_sum: bool = False  # of several observations


class Interval(NamedTuple):
    low: float
    high: float


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def number(name: str, value: Any, *, infinite: bool = False) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value != value:
        raise Problem(f"{name} must be a number, not {value!r}", key=name)
    if not infinite and not -1e100 <= cast(float, value) <= 1e100:  # beyond this, a variance overflows
        raise Problem(f"{name} must be a finite number, at most 1e100 in size", key=name)
    return value if isinstance(value, Typed) else float(value)


def positive(name: str, value: Any) -> float:
    if (found := number(name, value)) < 1e-100:
        bound = "at least 1e-100" if value > 0 else "above 0"
        raise Problem(f"{name} must be {bound}, not {in_full(value)}", key=name)
    return found


def probability(name: str, value: Any, *, ends: bool = False) -> float:
    if not (0 < (found := number(name, value)) < 1 or (ends and value in (0, 1))):
        hint = f"; for {value:g}% write {value / 100:g}" if 1 < value < 100 else ""
        raise Problem(f"{name} must be between 0 and 1, not {in_full(value)}{hint}", key=name)
    return found


def whole(name: str, value: Any, most: float = 1e12) -> int:
    if not 0 <= number(name, value) <= most or value != int(value):
        limit = f"{most:.0e}".replace("+", "") if most > 1e6 else f"{most:.0f}"
        raise Problem(f"{name} must be a whole number from 0 to {limit}, not {in_full(value)}", key=name)
    return int(value)


def whole_modes(peak: float, last: float = math.inf) -> float | str:
    """For counts whose masses rise up to `peak`. If that is whole, two values tie."""
    return (
        f"{peak - 1:.0f} and {peak:.0f}"
        if peak.is_integer() and 0 < peak <= last
        else min(math.floor(peak), last)
    )


def _arithmetic(function: str, *, reflected: bool = False) -> Callable[..., "Distribution"]:
    def apply(*operands: Any) -> "Distribution":
        from slidegen.bayes.arithmetic import combined  # which is built on this module

        return combined(function, *(reversed(operands) if reflected else operands))

    return apply


class _RootOfVariance:
    """A property would bar a field of that name, and a cached one would keep the variance from the memo."""

    def __get__(self, distribution: Any, owner: type) -> Any:
        return self if distribution is None else math.sqrt(distribution.var)


@dataclass(frozen=True)
class Distribution(ABC):
    about: About = field(default=About(), kw_only=True, compare=False, repr=False)

    family: ClassVar[str]
    proper: ClassVar[bool] = True
    listed: ClassVar[bool] = False  # discrete, but not on every whole number of a range
    finest: ClassVar[float] = 0  # a probability below this is past what its method can tell
    error: ClassVar[float] = 0  # of a location, in sds, if it is not worked out in full
    roughness: ClassVar[float] = 1e-9  # densities whose ratio is this near to 1 count as equal

    if TYPE_CHECKING:  # a constant or a field in one family, and a property in the next

        @property
        def discrete(self) -> bool: ...
        @property
        def mean(self) -> float: ...
        @property
        def var(self) -> float: ...
        @property
        def sd(self) -> float: ...
        @property
        def support(self) -> tuple[float, float]: ...

    else:
        discrete, sd = False, _RootOfVariance()

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", reflected=True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", reflected=True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", reflected=True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", reflected=True)
    __pow__, __rpow__ = _arithmetic("^"), _arithmetic("^", reflected=True)
    __neg__, __abs__ = _arithmetic("-"), _arithmetic("abs")

    def __lt__(self, other: Any) -> bool:
        raise Problem(
            "a distribution is not above or below anything; for P(a > b), write (a - b).prob(0, inf)"
        )

    __le__ = __gt__ = __ge__ = __lt__

    @property
    @abstractmethod
    def mode(self) -> float | str:
        """Where the density is highest; in words if that is not one point."""

    @abstractmethod
    def log_density(self, x: Array) -> Array:
        """For x in the support."""

    @abstractmethod
    def below(self, x: Array) -> Array:
        """P(X <= x), for x in the support."""

    def inverse(self, p: Array) -> Array:
        """Quantiles, for p strictly between 0 and 1. By search, unless the family has a formula."""
        return np.vectorize(self._search, otypes=[float])(p)

    def above(self, x: Array) -> Array:
        """P(X > x). Families override this to keep the digits of a far tail."""
        return 1 - self.below(x)

    def _keep(self, **checked: float) -> None:
        for name, value in checked.items():
            object.__setattr__(self, name, parameter(value))

    def describing(self, about: About) -> Self:
        return replace(self, about=about)

    @cached_property
    def scenario(self) -> Any:
        """The one whose part this is, which sets it. As a field, it would put all the data in every key."""
        return None

    @cached_property
    def variable(self) -> "Distribution":
        """What it stands for in arithmetic. A written model sets this, to keep its unknowns' dependence."""
        return self

    @property
    def parameters(self) -> dict[str, float]:
        return {item.name: parameter(getattr(self, item.name)) for item in fields(self) if item.repr}

    def __str__(self) -> str:
        return notation.in_text(self.family, self.parameters)

    @property
    def tex(self) -> str:
        return notation.in_tex(self.family, self.parameters)

    def outcomes(self, low: float, high: float) -> Array:
        """The values from `low` to `high` that a discrete distribution can take."""
        low, high = max(low, self.support[0]), min(high, self.support[1])
        if high - low > _MOST_OUTCOMES:
            raise Problem(
                f"{self} spreads over more than {_MOST_OUTCOMES} values, which is too many for this"
            )
        return np.arange(math.ceil(low), math.floor(high) + 1, dtype=float)

    def density(self, x: Array) -> Array:
        """The pdf or pmf at any points."""
        x = np.asarray(x, dtype=float)
        low, high = self.support
        possible = np.isfinite(x) & (low <= x) & (x <= high) & ((x == np.floor(x)) | (not self.discrete))
        result = np.zeros(x.shape)
        with np.errstate(all="ignore"):
            result[possible] = np.exp(self.log_density(x[possible]))
        return result

    @remembered
    def _height(self, x: float) -> float:
        return float(self.density(x))

    def pdf(self, x: float) -> float:
        if self.discrete:
            raise Problem(f"{self} is discrete: use pmf(k), not pdf(x)")
        return self._height(number("x", x, infinite=True))

    def pmf(self, k: float) -> float:
        if not self.discrete:
            raise Problem(f"{self} is continuous: use pdf(x), not pmf(k)")
        mass = self._height(number("k", k, infinite=True))
        return mass if 0 < mass < _NEARLY_SURE else self.prob(k, k)

    def mass_below(self, x: float) -> float:
        """P(X <= x), as a bare number."""
        low, high = self.support
        if x >= high:
            return 1.0
        if x < low or x == -math.inf:
            return 0.0
        return float(self.below(float(math.floor(x) if self.discrete else x)))

    def mass(self, low: float, high: float) -> float:
        """P(low <= X <= high), as a bare number."""
        start = math.ceil(low) - 1 if self.discrete and math.isfinite(low) else low
        if (before := self.mass_below(start)) < 0.5:
            return self.mass_below(high) - before
        end = math.floor(high) if self.discrete and math.isfinite(high) else high
        beyond = [0.0 if x >= self.support[1] else float(self.above(float(x))) for x in (start, end)]
        return beyond[0] - beyond[1]

    def can_fall(self, low: float, high: float) -> bool:
        """Whether the range has any mass at all, be it too little for a double."""
        low, high = max(low, self.support[0]), min(high, self.support[1])
        if not self.discrete:
            return low < high
        if low == math.inf or high < math.ceil(low):
            return False
        with np.errstate(all="ignore"):
            return self._any_count(math.ceil(low), high)

    def _any_count(self, first: int, high: float) -> bool:
        """Whether one of these counts, which are in the support, can happen."""
        return bool(self.log_density(np.float64(first)) > -math.inf)

    @remembered
    def inside_and_outside(self, low: float, high: float) -> tuple[float, float, bool]:
        """The mass in the range and out of it, and whether one of them is truly 0."""
        inside = self.mass(low, high)
        if inside < _NEARLY_SURE:
            return inside, 1 - inside, not (inside or self.can_fall(low, high))
        if self.discrete:  # the ends belong to the range
            low, high = math.nextafter(low, -math.inf), math.nextafter(high, math.inf)
        sides = (-math.inf, low), (high, math.inf)
        outside = sum(self.mass(*side) for side in sides)
        return 1 - outside, outside, not (outside or any(self.can_fall(*side) for side in sides))

    def prob(self, low: float = -math.inf, high: float = math.inf) -> float:
        """P(low <= X <= high)."""
        if number("low", low, infinite=True) > number("high", high, infinite=True):
            raise Problem(f"prob({low:g}, {high:g}) has its ends the wrong way round")
        inside, outside, is_sure = self.inside_and_outside(float(low), float(high))
        if not is_sure and min(inside, outside) < self.finest:
            return Extreme(round(inside), power=round(math.log10(self.finest)))
        return float(inside) if is_sure else uncertain(inside, outside)

    def cdf(self, x: float) -> float:
        return self.prob(-math.inf, number("x", x, infinite=True))

    @remembered
    def point(self, p: float) -> float:
        """A quantile, as a bare number."""
        return float(self.support[int(p)] if p in (0, 1) else self.inverse(p))

    @property
    def middle_half(self) -> float:
        return self.point(0.75) - self.point(0.25)

    @property
    def spread(self) -> float:
        """What says how far a location must be printed: the sd, where there is one."""
        with suppress(Problem):
            if math.isfinite(self.sd):
                return self.sd
        return self.middle_half

    def located(self, value: float, spread: float = math.inf) -> float:
        """A point of this distribution, to be printed as far as its spread needs, or a smaller `spread`."""
        return location(value, min(spread or math.inf, self.spread), share=self.support[1] == 1)

    def _in_words(self, value: float) -> str:
        return as_text(self.located(value))

    def _as_mode(self, peaks: Sequence[float]) -> float | str:
        return peaks[0] if len(peaks) == 1 else " and ".join(map(self._in_words, peaks))

    def _as_plateau(self, first: float, last: float) -> str:
        return f"any value from {self._in_words(first)} to {self._in_words(last)}"

    def reported(self, name: str) -> Any:
        """An attribute, fit to print. The mean and mode are bare in each family, for its own arithmetic."""
        value = getattr(self, name)
        return self.located(value) if name in ("mean", "mode") and isinstance(value, float) else value

    def quantile(self, p: float) -> float:
        return self.located(self.point(float(probability("p", p, ends=True))))

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    def _between(self, low: float, high: float) -> Interval:
        # The last digit of each end is then at most a twentieth of the width.
        return Interval(*(self.located(end, (high - low) / 2) for end in (low, high)))

    def interval(self, level: float = 0.95) -> Interval:
        """The interval with equal tails."""
        tail = (1 - probability("level", level)) / 2
        return self._between(self.point(tail), self.point(1 - tail))

    def hdi(self, level: float = 0.95) -> Interval:
        """The interval of highest density."""
        return self._between(*self.densest(probability("level", level)))

    @remembered
    def densest(self, level: float) -> tuple[float, float]:
        if self.discrete:
            return self._likeliest(level)
        spare = 1 - level

        def ends(tail: float) -> tuple[float, float]:
            return self.point(tail), self.point(1.0 if tail >= spare else min(tail + level, 1.0))

        def drop(tail: float) -> float:
            left, right = self.density(ends(tail)).tolist()
            return float(left - right)

        shares = (np.arange(400) + 0.5) / 400
        points = self.inverse(shares)
        heights = self.density(points)
        if heights.min() > heights.max() * (1 - self.roughness):
            return self.interval(level)  # flat: every interval ties, so take the middle one
        tails = np.linspace(0, spare, 41)
        best = int(np.argmin([high - low for low, high in map(ends, tails)]))
        before, after = tails[max(best - 1, 0)], tails[min(best + 1, 40)]
        low, high = ends(crossing(drop, before, after) if drop(before) < 0 else before)
        inside = (low <= points) & (points <= high)
        if inside.any() and heights[~inside].max(initial=0) > heights[inside].min() * (
            1 + 1e-6 + self.roughness
        ):
            raise Problem(f"the region of highest density of {self} is not one interval; use interval()")
        return low, high

    def _likeliest(self, level: float) -> tuple[float, float]:
        tail = (1 - level) * 1e-3
        outcomes = self.outcomes(self.point(tail), self.point(1 - tail))
        masses = self.density(outcomes)
        order = np.argsort(-masses, kind="stable")
        chosen = order[: np.searchsorted(np.cumsum(masses[order]), level - 1e-12) + 1]
        if np.ptp(chosen) >= len(chosen):
            raise Problem(f"the likeliest values of {self} are not one interval; use interval()")
        return float(outcomes[chosen.min()]), float(outcomes[chosen.max()])

    def _search(self, p: float) -> float:
        target = p * (1 - 1e-13) if self.discrete else p  # a cdf that is exactly p may round below it
        low, high = max(self.support[0], -1.0), 1.0
        while low > self.support[0] and self.mass_below(low) >= target:
            low *= 4
        while high < 1e300 and self.mass_below(high) < target:
            high *= 4
        if self.mass_below(low) >= target:
            return low
        if self.discrete:
            is_short = cache(lambda count: self.mass_below(count) < target)
            return float(round(boundary(lambda x: is_short(math.floor(x)), low, high)))
        # As normal scores, a cdf is nearly straight.
        score = float(special.ndtri(p))
        return crossing(lambda x: float(special.ndtri(self.mass_below(x))) - score, low, high)
