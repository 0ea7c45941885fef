"""A run of a sampler. It is cheap to state, and is carried out only when something is not in the cache."""

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from slidegen.bayes.simulation import samplers
from slidegen.bayes.simulation.samplers import Move
from slidegen.bayes.simulation.targets import Target, Unbounded
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np
from slidegen.support.memo import forgetting, key_of, remembered, stored

if TYPE_CHECKING:
    from numpy.random import Generator

_PILOT = 2000  # exact draws, which give the scales that a user would find by trial


class Run(ABC):
    """A frozen dataclass with all that decides the draws."""

    if TYPE_CHECKING:  # a field in one kind and a property in the next

        @property
        def method(self) -> str: ...
        @property
        def names(self) -> list[str]: ...
        @property
        def chains(self) -> int: ...
        @property
        def n(self) -> int: ...  # kept, of each chain
        @property
        def warmup(self) -> int: ...

    @abstractmethod
    def whole(self) -> Array:
        """With the warm-up: an axis for chains, one for draws and one for unknowns."""

    def column(self, name: str) -> Array:
        """One unknown's part of the whole."""
        return self.whole()[:, :, self.names.index(name)]

    @property
    def lengths(self) -> tuple[int, int, int]:
        return self.chains, self.warmup, self.n

    @property
    def is_independent(self) -> bool:
        return False

    @property
    def randomness(self) -> str:
        """Two runs for which this is the same are not independent of each other."""
        return key_of(self)

    @property
    def acceptance(self) -> float:
        raise Problem(
            "these draws were not proposed and then taken or refused, so they have no acceptance rate"
        )


@dataclass(frozen=True)
class _Seeded(Run):
    target: Target
    stream: str  # whose draws these are, so that two distributions do not move in step
    seed: int
    n: int = field()

    @property
    def names(self) -> list[str]:
        return self.target.names

    @property
    def randomness(self) -> str:
        return f"{self.seed} {self.stream}"

    def generator(self, purpose: int) -> "Generator":
        return np.random.default_rng([self.seed, zlib.crc32(self.stream.encode()), purpose])


@dataclass(frozen=True)
class Independent(_Seeded):
    method, chains, warmup = "Monte Carlo", 1, 0

    @property
    def is_independent(self) -> bool:
        return True

    @cached_property
    def _drawn(self) -> Array:
        with forgetting(), np.errstate(all="ignore"):
            return self.target.independent(self.n, self.generator(0))[None]

    def whole(self) -> Array:
        return self._drawn


@dataclass(frozen=True)
class Markov(_Seeded):
    method: str = field()  # Metropolis, Gibbs or HMC
    chains: int = field()
    warmup: int = field()
    start: tuple[tuple[float, ...], ...]  # for each chain; nan for an unknown that starts at an exact draw
    step: tuple[float, ...]  # for each unknown; none for one that suits
    leaps: int

    @cached_property
    def _pilot(self) -> Array:
        return self.target.independent(_PILOT, self.generator(1))

    def starts(self) -> Array:
        given = np.array(self.start)
        starts = (
            np.where(np.isnan(given), self._pilot[: self.chains], given) if np.isnan(given).any() else given
        )
        if not np.isfinite(self.target.log_density()(starts)).all():
            raise Problem("a chain cannot start where the density is 0; choose another start")
        return starts

    def _scales(self, points: Array) -> tuple[Array, Array]:
        """Each unknown's spread, and what is left of it given the others. Neither minds a heavy tail."""
        low, first, third, high = np.quantile(points, [0.01, 0.25, 0.75, 0.99], axis=0)
        spreads = (third - first) / 1.349
        correlations = np.atleast_2d(np.corrcoef(points.clip(low, high).T) if len(self.names) > 1 else 1.0)
        return spreads, spreads / np.sqrt(np.diag(np.linalg.inv(correlations + 1e-12 * np.eye(len(spreads)))))

    @property
    @remembered
    def steps(self) -> list[float]:
        """Metropolis' proposal sds. By default, about the best for a Normal target; rounded, to be told."""
        if self.step:
            return list(self.step)
        best = 2.38 / math.sqrt(len(self.names)) * self._scales(self._pilot)[1]
        return [float(f"{step:.2g}") for step in best]

    def moves(self) -> Iterator[Move]:
        """In the unknowns' own units. numpy's warnings must be off."""
        start, rng = self.starts(), self.generator(0)
        if self.method == "Metropolis":
            yield from samplers.metropolis(self.target.log_density(), start, np.array(self.steps), rng)
        free = Unbounded(self.target)
        spreads, widths = self._scales(free.from_own_units(self._pilot))
        if self.method == "Gibbs":
            moves = samplers.gibbs(free.log_density, free.from_own_units(start), widths, rng)
        else:
            moves = samplers.hmc(
                free.log_density, free.from_own_units(start), spreads, np.array(self.step), self.leaps, rng
            )
        for move in moves:
            path = free.in_own_units(np.array(move.path))
            yield move._replace(path=list(path), state=free.in_own_units(move.state))

    def first_moves(self, count: int) -> list[Move]:
        with forgetting(), np.errstate(all="ignore"):
            return list(islice(self.moves(), count))

    def _carry_out(self) -> bytes:
        record = np.empty((self.chains, self.warmup + self.n, len(self.names) + 1))
        with forgetting(), np.errstate(all="ignore"):
            for at, move in enumerate(islice(self.moves(), self.warmup + self.n)):
                record[:, at, :-1], record[:, at, -1] = move.state, move.taken
        return record.tobytes()

    @cached_property
    def _record(self) -> Array:
        """Each state, and last whether the move to it was taken."""
        saved = stored(key_of(self), self._carry_out)
        return np.frombuffer(saved).reshape(self.chains, self.warmup + self.n, -1)

    def whole(self) -> Array:
        return self._record[:, :, :-1]

    @property
    @remembered
    def acceptance(self) -> float:
        return float(self._record[:, self.warmup :, -1].mean())
