"""Distributions on a list of values: a discrete prior, its posterior, and named hypotheses."""

import math
from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NoReturn, Self

from slidegen.bayes.distribution import Distribution, Interval
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import Precise, Typed, as_text, uncertain

_MOST_MODES = 4  # that are listed one by one


def tidied(value: float) -> float:
    """0.30000000000000004 is the 0.3 that a lecture will ask for."""
    return float(f"{value:.13g}")


def normalised(logs: Iterable[float]) -> tuple["array[float]", float]:
    """Logs of masses that add up to 1, and the log of what they added up to."""
    given = list(logs)
    if (top := max(given)) == -math.inf:
        return array("d", given), top
    total = math.log(math.fsum(math.exp(log - top) for log in given))
    return array("d", (log - top - total for log in given)), top + total


def log_of(mass: float) -> float:
    return math.log(mass) if mass else -math.inf


class Finite(Distribution):
    discrete = True

    @abstractmethod
    def tabulate(self) -> tuple[Array, Array]:
        """The values in order, and the log of each one's mass."""

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        return self.tabulate()

    @cached_property
    def weighted(self) -> tuple[Array, Array]:
        """The values that have any mass, and their masses."""
        values, logs = self._table
        return values[logs > -np.inf], np.exp(logs[logs > -np.inf])

    @cached_property
    def _cumulative(self) -> Array:
        return np.append(0, np.cumsum(np.exp(self._table[1])))

    def _rank(self, x: Array, side: int) -> Array:
        """How many values lie below x, with those that equal it but for rounding on that `side` of it."""
        return np.searchsorted(
            self._table[0], x * (1 - side * np.sign(x) * 1e-12), "right" if side < 0 else "left"
        )

    def _within(self, low: float, high: float) -> slice:
        return slice(int(self._rank(low, 1)), int(self._rank(high, -1)))

    def outcomes(self, low: float, high: float) -> Array:
        return self._table[0][self._within(low, high)]

    def log_density(self, x: Array) -> Array:
        first, logs = self._rank(x, 1), self._table[1]
        return np.where(first < self._rank(x, -1), logs[np.minimum(first, len(logs) - 1)], -np.inf)

    def density(self, x: Array) -> Array:
        return np.exp(self.log_density(np.asarray(x, dtype=float)))

    def below(self, x: Array) -> Array:
        return np.minimum(self._cumulative[self._rank(x, -1)], 1)

    def mass_below(self, x: float) -> float:
        return float(self.below(x))

    def inverse(self, p: Array) -> Array:
        ranks = np.searchsorted(self._cumulative[1:], p * (1 - 1e-13))
        return np.minimum(self._table[0][np.minimum(ranks, len(self._table[0]) - 1)], self.weighted[0][-1])

    def mass(self, low: float, high: float) -> float:
        return float(np.exp(self._table[1][self._within(low, high)]).sum())

    def can_fall(self, low: float, high: float) -> bool:
        return bool(np.any(self._table[1][self._within(low, high)] > -np.inf))

    @remembered
    def inside_and_outside(self, low: float, high: float) -> tuple[float, float, bool]:
        logs, within = self._table[1], self._within(low, high)
        parts = [
            np.logaddexp.reduce(part, initial=-np.inf) for part in (logs[within], np.delete(logs, within))
        ]
        inside, outside = (math.exp(part - np.logaddexp(*parts)) for part in parts)
        return inside, outside, bool(min(parts) == -np.inf)

    def average(self, function: Callable[[Array], Array]) -> float:
        values, masses = self.weighted
        with np.errstate(all="ignore"):
            return float(masses @ np.broadcast_to(function(values), masses.shape))

    def log_average(self, log_factor: Callable[[Array], Array], low: float, high: float) -> float:
        values, logs = (part[self._within(low, high)] for part in self._table)
        with np.errstate(all="ignore"):
            return float(np.logaddexp.reduce((logs + log_factor(values))[logs > -np.inf], initial=-np.inf))

    @property
    @remembered
    def mean(self) -> float:
        mean = self.average(lambda x: x)
        return 0.0 if abs(mean) < 1e-14 * self.average(abs) else mean

    @property
    @remembered
    def var(self) -> float:
        centre = self.point(0.5)  # one of the values, so that a sure value has no variance by rounding
        shift = self.average(lambda x: x - centre)
        return self.average(lambda x: (x - centre - shift) ** 2)

    @property
    @remembered
    def modes(self) -> list[float]:
        values, logs = self._table
        return list(values[logs > logs.max() - 1e-10].tolist())

    def spelt(self, value: float) -> str:
        return self._in_words(value)

    @property
    def mode(self) -> float | str:
        if len(modes := self.modes) > _MOST_MODES:
            return f"any of {len(modes)} values from {self.spelt(modes[0])} to {self.spelt(modes[-1])}"
        return self._as_mode(modes)


@dataclass(frozen=True)
class Listed(Finite):
    points: "array[float]"
    log_masses: "array[float]"
    as_typed: bool = False  # the masses are the author's own numbers

    family = "discrete"
    listed = True

    @classmethod
    def of(cls, values: Sequence[float], weights: Sequence[float]) -> Self:
        ordered = sorted(zip(map(tidied, values), weights, strict=True))
        logs, total = normalised(log_of(weight) for _, weight in ordered)
        as_typed = abs(total) < 1e-12 and all(isinstance(weight, Typed) for weight in weights)
        return cls(array("d", (value for value, _ in ordered)), logs, as_typed)

    def weighed(self, logs: Iterable[float]) -> Self:
        """The same values, with masses in proportion to these."""
        return replace(self, log_masses=normalised(logs)[0], as_typed=False)

    def tabulate(self) -> tuple[Array, Array]:
        return np.array(self.points), np.array(self.log_masses)

    @property
    def support(self) -> tuple[float, float]:
        return self.points[0], self.points[-1]

    @property
    def parameters(self) -> dict[str, float]:
        return {}

    @property
    def spacing(self) -> float:
        """Of evenly spaced values; 0 for others."""
        gaps = [after - before for before, after in pairwise(self.points)]
        return min(gaps) if gaps and max(gaps) < 1.0001 * min(gaps) else 0

    @property
    def values(self) -> list[Any]:
        return list(map(self._in_full, self.points))

    @property
    def weights(self) -> list[float]:
        return list(map(self._mass_of, self.log_masses))

    def _mass_of(self, log: float) -> float:
        if self.as_typed:
            return Typed(tidied(math.exp(log)))
        if log > -1e-6:  # nearly all of it: what it lacks is the sum of the others
            others = [math.exp(other) for other in self.log_masses if -math.inf < other < log]
            return uncertain(math.exp(log), math.fsum(others)) if others else 1.0
        return uncertain(math.exp(log), 1) if log > -math.inf else 0.0

    def pmf(self, k: Any) -> float:
        mass = super().pmf(k)
        return Typed(tidied(mass)) if self.as_typed else mass

    def _in_full(self, value: float) -> float:
        return Typed(value) if float(f"{value:.6g}") == value else super().located(value)

    def located(self, value: float, spread: float = math.inf) -> float:
        return self._in_full(value) if value in self.points else super().located(value, spread)

    def __str__(self) -> str:
        first, last = map(self.spelt, self.support)
        return first if first == last else f"{len(self.points)} values from {first} to {last}"

    @property
    def tex(self) -> str:
        return rf"\text{{{self}}}".replace("×", r"}\times\text{")


@dataclass(frozen=True)
class Estimated(Listed):
    """Counts without their farthest tails, whose masses may have been found from a cloud of points."""

    noise: float = 0

    @property
    def error(self) -> float:  # type: ignore[override]
        return self.noise

    @property
    def finest(self) -> float:  # type: ignore[override]
        return 1e-4 if self.error else 1e-9

    @property
    def mean(self) -> float:
        return Precise(super().mean, error=self.error * self.sd)

    @property
    def var(self) -> float:
        return Precise(super().var, error=2 * self.error * super().var)

    @property
    def sd(self) -> float:
        return Precise(math.sqrt(self.var), error=self.error * math.sqrt(self.var))

    def inside_and_outside(self, low: float, high: float) -> tuple[float, float, bool]:
        inside, outside, _ = super().inside_and_outside(low, high)
        error = min(self.error * math.sqrt(inside * outside), min(inside, outside) / 10)
        return Precise(inside, error=error), outside, False


@dataclass(frozen=True)
class Named(Listed):
    """Hypotheses or results that have names and no order. The points are 0, 1, 2 and so on."""

    names: tuple[str, ...] = ()

    @classmethod
    def called(cls, weights: dict[str, float]) -> Self:
        return replace(cls.of(range(len(weights)), list(weights.values())), names=tuple(weights))

    def index(self, name: Any) -> int:
        by_lower = {known.lower(): index for index, known in enumerate(self.names)}
        text = str(name).strip()
        if text not in self.names and text.lower() not in by_lower:
            raise Problem(unknown("name", text, self.names))
        return self.names.index(text) if text in self.names else by_lower[text.lower()]

    def pmf(self, k: Any) -> float:
        return self._mass_of(self.log_masses[self.index(k)])

    def prob(self, *names: Any) -> float:
        """Of any one of these."""
        chosen = set(map(self.index, names))
        logs = [
            normalised(
                [-math.inf, *(log for at, log in enumerate(self.log_masses) if (at in chosen) == side)]
            )[1]
            for side in (True, False)
        ]
        return float(logs[0] > logs[1]) if min(logs) == -math.inf else uncertain(*map(math.exp, logs))

    @property
    def values(self) -> list[Any]:
        return list(self.names)

    def spelt(self, value: float) -> str:
        return self.names[int(value)]

    @property
    def mode(self) -> str:
        return " and ".join(map(self.spelt, self.modes))

    def _unordered(self) -> NoReturn:
        raise Problem(f'these are names, not numbers; ask for one, as in pmf("{self.names[0]}")')

    @property
    def mean(self) -> float:
        self._unordered()

    var = mean

    def cdf(self, x: float) -> float:
        self._unordered()

    def quantile(self, p: float) -> float:
        self._unordered()

    def interval(self, level: float = 0.95) -> Interval:
        self._unordered()

    hdi = interval

    def __str__(self) -> str:
        return ", ".join(
            f"{name} {as_text(mass)}" for name, mass in zip(self.names, self.weights, strict=True)
        )

    @property
    def tex(self) -> str:
        raise Problem(f'in math, ask for one of the probabilities, as in pmf("{self.names[0]}")')
