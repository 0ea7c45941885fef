"""Data sets like the real one, each simulated from its own draw of the unknowns."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.events import Events
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np

_CELLS = 100_000  # simulated at a time
_MOST_OBSERVATIONS = 100_000


@dataclass(frozen=True)
class Replicas(ABC):
    data: Data
    is_prior: bool
    seed: int

    @abstractmethod
    def unknowns(self, count: int, random: Any) -> dict[str, Array]:
        """With a row for each draw."""

    @abstractmethod
    def given(self, unknowns: dict[str, Array], random: Any) -> Array:
        """A data set for each row."""

    def sums(self, count: int) -> Array:
        return np.concatenate([batch.sum(axis=1) for batch in self.batches(count)])

    @property
    def affordable(self) -> int:
        """From 2500 on, a probability has two decimals."""
        return min(max(2_000_000 // self.data.n, 2500), 20_000, 25_000_000 // self.data.n)

    def batches(self, count: int) -> Iterator[Array]:
        if self.data.n > _MOST_OBSERVATIONS:
            raise Problem(
                f"up to {_MOST_OBSERVATIONS} observations can be replicated one by one, not {self.data.n}; "
                'stat="mean" takes any number'
            )
        random, step = np.random.default_rng(self.seed), max(_CELLS // self.data.n, 1)
        unknowns = self.unknowns(count, random)
        for start in range(0, count, step):
            some = {name: value[start : start + step] for name, value in unknowns.items()}
            with np.errstate(all="ignore"):  # a vague prior can overflow
                batch = np.clip(self.given(some, random), -1e100, 1e100)
            yield batch


@dataclass(frozen=True)
class OfOneUnknown(Replicas):
    scenario: OneUnknown

    def unknowns(self, count: int, random: Any) -> dict[str, Array]:
        belief = self.scenario.prior if self.is_prior else self.scenario.posterior
        if not belief.proper:
            raise Problem("the prior is improper, so no data can be simulated from it")
        return {"x": belief.inverse((random.permutation(count) + 0.5) / count)[:, None]}

    def given(self, unknowns: dict[str, Array], random: Any) -> Array:
        x = np.repeat(unknowns["x"], self.data.n, axis=1)
        each = np.asarray(self.data.exposures) if self.data.exposures else 1
        return self.scenario.model.simulated(random, x, each, self.data)

    def sums(self, count: int) -> Array:
        """These need no single observations."""
        random = np.random.default_rng(self.seed)
        x = self.unknowns(count, random)["x"][:, 0]
        with np.errstate(all="ignore"):
            found = self.scenario.model.simulated(random, x, self.data.exposure, self.data)
        return np.clip(found, -1e100, 1e100)


@dataclass(frozen=True)
class OfEvents(Replicas):
    scenario: Events

    def unknowns(self, count: int, random: Any) -> dict[str, Array]:
        belief = self.scenario.prior if self.is_prior else self.scenario.posterior
        hypotheses = belief.inverse((random.permutation(count) + 0.5) / count).astype(int)
        return {"cdf": np.cumsum(self.scenario.chances, axis=1)[hypotheses, :-1]}

    def given(self, unknowns: dict[str, Array], random: Any) -> Array:
        shares = random.random((len(unknowns["cdf"]), self.data.n))
        return sum((shares >= edge[:, None] for edge in unknowns["cdf"].T), np.zeros(shares.shape))
