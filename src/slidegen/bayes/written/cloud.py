"""Evenly spread points with weights. Each of their blocks is an estimate by itself, which gives the error."""

from dataclasses import dataclass
from functools import lru_cache

from slidegen.support.lazy import Array, np, stats

BLOCKS = 8
SPARE = 4  # coordinates beyond the unknowns' own, for new observations and the like


@lru_cache(maxsize=4)
def _sobol(power: int, size: int) -> Array:
    return stats.qmc.Sobol(size, seed=size).random_base2(power) + 2.0**-31


def uniforms(power: int, size: int) -> Array:
    """2 to the `power` points inside the unit cube; the same at every call."""
    return _sobol.__wrapped__(power, size) if power > 16 else _sobol(power, size).copy()


def blocks_of(count: int) -> Array:
    return np.arange(count) * BLOCKS // count


@dataclass(frozen=True)
class Cloud:
    values: dict[str, Array]
    weights: Array  # which add up to 1
    blocks: Array
    spare: Array

    @classmethod
    def even(cls, values: dict[str, Array], spare: Array) -> "Cloud":
        """Points of equal weight, one for each row of `spare`."""
        count = len(spare)
        return cls(values, np.full(count, 1 / count), blocks_of(count), spare)

    def uniform(self, index: int) -> Array:
        """A further coordinate. Past those that were planned, one of them is shuffled."""
        column = self.spare[:, index % self.spare.shape[1]]
        return column if index < self.spare.shape[1] else np.random.default_rng(index).permutation(column)

    def only(self, which: Array) -> "Cloud":
        if which.dtype == bool and which.all():
            return self
        weights = self.weights[which]
        values = {name: value[which] for name, value in self.values.items()}
        return Cloud(values, weights / weights.sum(), self.blocks[which], self.spare[which])

    def average(self, x: Array) -> tuple[float, float]:
        """With its standard error."""
        mean = float(self.weights @ x)
        return mean, standard_error(np.bincount(self.blocks, self.weights * (x - mean), BLOCKS))

    def resampled(self, count: int) -> "Cloud":
        """Points of equal weight, in no order."""
        # Every kth point of a Sobol sequence lies in one part of the cube, so the strata get random places.
        random = np.random.default_rng(1)
        shares = (random.permutation(count) + random.random(count)) / count
        order = np.argsort(next(iter(self.values.values()), self.weights))
        picks = order[np.searchsorted(np.cumsum(self.weights[order]), shares).clip(max=len(order) - 1)]
        values = {name: value[picks] for name, value in self.values.items()}
        return Cloud.even(values, np.random.default_rng(2).random((count, SPARE)))


def standard_error(deviations: Array) -> Array:
    """Of a sum over the blocks, which lie along the first axis."""
    return np.sqrt((deviations**2).sum(axis=0) * BLOCKS / (BLOCKS - 1))
