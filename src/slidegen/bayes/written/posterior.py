"""A written model's posterior as clouds of points, by whichever method suits its size."""

import math
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from slidegen.bayes.written.cloud import BLOCKS, SPARE, Cloud, blocks_of, standard_error, uniforms
from slidegen.bayes.written.grid import Grid, TooLarge, Unending
from slidegen.bayes.written.groups import Conditionals, Hierarchy
from slidegen.bayes.written.model import Model, split_element
from slidegen.bayes.written.modes import Mode, find_modes
from slidegen.bayes.written.plan import MOST_ON_A_GRID, grouped_unknown
from slidegen.bayes.written.refusals import Improper, Inexact
from slidegen.bayes.written.target import Target, by_name
from slidegen.support.lazy import Array, np, special
from slidegen.support.memo import forgetting, key_of
from slidegen.support.printing import Precise

_MOST_WORK = 4e9  # densities; about a minute
_DRAWS_A_POINT = 32
_KEPT = 4


class _Method(ABC):
    powers: tuple[int, ...]  # of 2: the sizes of cloud to try in turn
    bias = 0.0  # what no size of cloud would mend, as a share of the mass

    @abstractmethod
    def points(self, shares: Array) -> tuple[Array, Array]:
        """For each mode, a point for each row of `shares`; and the log of each one's part of the area."""


class _OnlyGroups(_Method):
    powers = (14, 16)

    def __init__(self, target: Target) -> None:
        self.log_area = float(target(np.empty((1, 0)))[0])
        if not math.isfinite(self.log_area):
            raise (
                Improper(target.model)
                if target.model.improper
                else Inexact("a group's integral does not settle")
            )

    def points(self, shares: Array) -> tuple[Array, Array]:
        return shares[:, :0], np.full(len(shares), self.log_area - math.log(len(shares)))


class _Grids(_Method):
    """A grid for each mode. They share out the posterior smoothly, by the modes' own shapes."""

    def __init__(self, target: Target, modes: list[Mode]) -> None:
        self.target, self.modes = target, modes
        self.powers = tuple(power - (len(modes) > 2) - (target.size == 1) for power in (16, 18, 19))
        self.grids = [self._grid(index) for index in range(len(modes))]

    def _share(self, index: int, t: Array) -> Array:
        if len(self.modes) == 1:
            return self.target(t)
        claims = np.array([mode.log_mass + mode.log_shape(t, 6) for mode in self.modes])
        return self.target(t) + claims[index] - special.logsumexp(claims, axis=0)

    def _grid(self, index: int) -> Grid:
        step, model = (0.05, 0.35, 0.5)[self.target.size - 1], self.target.model
        most = min(_MOST_WORK / self.target.cost / (10 if isinstance(self.target, Hierarchy) else 1), 500_000)
        share = math.exp(self.modes[index].log_mass - self.modes[0].log_mass)
        try:
            while (
                error := share
                * (grid := Grid(partial(self._share, index), self.modes[index], step, most)).error()
            ) > 1e-3:
                step /= 1.6
        except Unending:
            raise (
                Improper(model) if model.improper else Inexact("it reaches too far, or ends at a cliff")
            ) from None
        except TooLarge:
            raise Inexact(_maybe_improper(model, "no grid is fine enough for its shape")) from None
        self.bias = max(self.bias, error / 3)
        return grid

    def points(self, shares: Array) -> tuple[Array, Array]:
        t, weights = zip(*(grid.points(shares[:, : self.target.size]) for grid in self.grids), strict=True)
        logs = [np.log(own) + grid.log_area for own, grid in zip(weights, self.grids, strict=True)]
        return np.concatenate(t), np.concatenate(logs)


def _maybe_improper(model: Model, reason: str) -> str:
    return reason + (", and under its flat priors it may be improper" if model.improper else "")


class _Importance(_Method):
    """Points from a Student t at each mode, fitted a few times over, and weighed by how far that is off."""

    def __init__(self, target: Target, modes: list[Mode]) -> None:
        self.target, self.modes, self.df = target, modes, 6.0
        self.powers = tuple(power for power in (15, 17, 19) if 2**power * target.cost < _MOST_WORK) or (15,)
        for turn in range(7):
            t, logs = self.points(uniforms(12, target.size + 1))
            weights = special.softmax(logs)
            if (efficiency := 1 / (weights @ weights) / 2**12) > 0.6 or (turn > 1 and efficiency > 0.3):
                break
            self.modes = [self._refitted(index, t, weights) for index in range(len(modes))]
            self.df = 6.0 if turn < 3 else 3.0

    def _refitted(self, index: int, t: Array, weights: Array) -> Mode:
        mode, shapes = self.modes[index], np.array([mode.log_shape(t, self.df) for mode in self.modes])
        own = np.minimum(weights, 0.02) * special.softmax(shapes, axis=0)[index]  # no one point may rule
        z = np.linalg.solve(mode.basis, (t - mode.centre).T)
        spread = 0.85 * np.cov(z, aweights=own + 1e-300, bias=True) + 0.05 * np.eye(len(z))
        return Mode(
            mode.centre + mode.basis @ np.average(z, 1, own + 1e-300),
            mode.basis @ np.linalg.cholesky(spread),
            0,
        )

    def points(self, shares: Array) -> tuple[Array, Array]:
        size = self.target.size
        z = special.ndtri(shares[:, :size]) / np.sqrt(
            special.chdtri(self.df, shares[:, size : size + 1]) / self.df
        )
        t = np.concatenate([mode.centre + z @ mode.basis.T for mode in self.modes])
        proposed = special.logsumexp([mode.log_shape(t, self.df) for mode in self.modes], axis=0)
        return t, np.nan_to_num(self.target(t), nan=-np.inf, neginf=-np.inf) - proposed - math.log(
            len(shares)
        )


class Posterior:
    def __init__(self, model: Model) -> None:
        self.model, grouped = model, grouped_unknown(model)
        shared = [line for line in model.informed if line is not grouped]
        self.target = target = Hierarchy(model, shared, grouped) if grouped else Target(model, shared)
        is_small = target.size <= MOST_ON_A_GRID
        self.method = (
            (_Grids if is_small else _Importance)(target, find_modes(target))
            if shared
            else _OnlyGroups(target)
        )
        self.tolerance = 0.005 if is_small else 0.03  # of a mean or an sd, in sds
        self._clouds: dict[int, tuple[Cloud, Precise]] = {}
        self.powers = self._trusted_powers()

    def _shared(self, power: int) -> tuple[Cloud, Precise]:
        if power not in self._clouds:
            shares = uniforms(power, self.target.size + 1 + SPARE)
            t, logs = self.method.points(shares)
            weights, log_area = special.softmax(logs), float(special.logsumexp(logs))
            blocks, spare = (
                np.concatenate([part] * (len(t) // len(shares)))
                for part in (blocks_of(len(shares)), shares[:, -SPARE:])
            )
            error = standard_error(np.bincount(blocks, weights) - 1 / BLOCKS)
            cloud = Cloud(by_name(self.model, self.target.prior(t)[0]), weights, blocks, spare).only(
                weights > 1e-25
            )
            self._clouds[power] = cloud, Precise(log_area, error=2 * error + self.method.bias + 1e-6)
        return self._clouds[power]

    def _trusted_powers(self) -> tuple[int, ...]:
        """A few points with much of the weight mean that the points have missed where the mass is."""
        for skipped, power in enumerate(self.method.powers):
            with suppress(ValueError):  # no point has any weight
                weights = self._shared(power)[0].weights
                if weights.max() < 2e-3 and weights @ weights < 1 / 5000:
                    return self.method.powers[skipped:]
        raise Inexact(_maybe_improper(self.model, "its shape is too far from a Normal's"))

    @property
    def log_evidence(self) -> float:
        return self._shared(self.powers[0])[1]

    def _nodes(self, cloud: Cloud, name: str, index: int) -> tuple[Array, Array]:
        assert isinstance(self.target, Hierarchy)
        values = {line.name: cloud.values[line.name][:, None] for line in self.target.unknowns}
        group = Conditionals(self.model, self.target.grouped, split_element(name)[1])
        return group.nodes(values, cloud.weights, cloud.uniform(index))

    def cloud(self, level: int, names: Collection[str]) -> Cloud:
        """With the groups' unknowns among these names. Each level has more points than the one before."""
        power, grouped = self.powers[level], self._grouped(names)
        if not grouped:
            return self._shared(power)[0]
        # Each point of the shared unknowns stands for many, which differ in those of the groups.
        few = self._shared(power - (5 if self.target.size <= 2 else 4))[0]
        nodes = (self._nodes(few, name, index) for index, name in enumerate(grouped))
        if len(grouped) == 1:
            x, shares = next(nodes)
            drawn = {grouped[0]: x}
        else:
            shares = np.full((len(few.weights), _DRAWS_A_POINT), 1 / _DRAWS_A_POINT)
            drawn = {
                name: _picked(*own, _fanned(few, len(grouped) + index, _DRAWS_A_POINT))
                for index, (name, own) in enumerate(zip(grouped, nodes, strict=True))
            }
        each = shares.shape[1]
        values = {name: np.repeat(value, each) for name, value in few.values.items()}
        spare = np.column_stack([_fanned(few, 2 * len(grouped) + index, each).ravel() for index in range(2)])
        weights = (few.weights[:, None] * shares).ravel()
        return Cloud(
            values | {name: x.ravel() for name, x in drawn.items()},
            weights,
            np.repeat(few.blocks, each),
            spare,
        ).only(weights > 1e-25)

    def _grouped(self, names: Collection[str]) -> list[str]:
        own = self.target.grouped.name if isinstance(self.target, Hierarchy) else None
        return [name for name in names if split_element(name)[0] == own]

    def draws(self, count: int, names: Collection[str]) -> Cloud:
        """Of equal weight, for figures."""
        cloud = self._shared(self.powers[0])[0].resampled(count)
        for index, name in enumerate(self._grouped(names)):
            shares = np.random.default_rng([3, index]).random((count, 1))
            cloud.values[name] = _picked(*self._nodes(cloud, name, index), shares)[:, 0]
        return cloud


def _fanned(cloud: Cloud, index: int, count: int) -> Array:
    """For each point, evenly spaced shares, in an order that differs from one index to the next."""
    order = np.random.default_rng([4, index]).permuted(
        np.tile(np.arange(count), (len(cloud.weights), 1)), axis=1
    )
    return (order + cloud.uniform(index)[:, None]) / count


def _picked(x: Array, shares: Array, at: Array) -> Array:
    """In each row, the nodes that lie at these quantiles."""
    rows = np.arange(len(x))[:, None]
    picks = np.searchsorted((np.cumsum(shares, axis=1).clip(0, 1) + rows).ravel(), at + rows)
    return x.ravel()[picks.clip(rows * x.shape[1], (rows + 1) * x.shape[1] - 1)]


_posteriors: OrderedDict[str, Posterior] = OrderedDict()


def posterior_of(model: Model) -> Posterior:
    if (key := key_of(model)) not in _posteriors:
        with forgetting(), np.errstate(all="ignore"):
            _posteriors[key] = Posterior(model)
        if len(_posteriors) > _KEPT:
            _posteriors.popitem(last=False)
    _posteriors.move_to_end(key)
    return _posteriors[key]
