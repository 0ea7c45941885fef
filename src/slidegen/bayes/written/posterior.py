"""A written model's posterior as clouds of points, by whichever method suits its size."""

import math
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from slidegen.bayes.written.cloud import BLOCKS, SPARE, Cloud, blocks_of, standard_error, uniforms
from slidegen.bayes.written.grid import Cliff, Grid, TooLarge, Unending
from slidegen.bayes.written.groups import Conditionals, Hierarchy
from slidegen.bayes.written.importance import fitted_proposal
from slidegen.bayes.written.model import Model, split_element
from slidegen.bayes.written.modes import Mode, find_modes, with_more
from slidegen.bayes.written.plan import MOST_ON_A_GRID, grouped_unknown
from slidegen.bayes.written.refusals import ImproperUnderFlat, Inexact
from slidegen.bayes.written.target import Target, by_name
from slidegen.support.lazy import Array, np, special
from slidegen.support.memo import forgetting, key_of
from slidegen.support.printing import Precise

_MOST_WORK = 4e9  # densities; about a minute
_DRAWS_A_POINT = 32
_KEPT = 3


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
            if target.model.improper:
                raise ImproperUnderFlat(target.model)
            raise Inexact("a group's integral does not settle")

    def points(self, shares: Array) -> tuple[Array, Array]:
        return shares[:, :0], np.full(len(shares), self.log_area - math.log(len(shares)))


class _MoreModes(Exception):
    """A grid has come upon a mode that the search missed."""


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
        share = math.exp(self.modes[index].log_mass - self.modes[0].log_mass)
        most = min(_MOST_WORK / self.target.cost / (10 if isinstance(self.target, Hierarchy) else 1), 500_000)
        make = partial(Grid, partial(self._share, index), self.modes[index])
        try:
            grid = make(step, most)
        except (Unending, TooLarge) as fault:
            if model.improper and isinstance(fault, Unending):
                raise ImproperUnderFlat(model) from None
            raise Inexact("it reaches too far", model) from None
        while (error := share * grid.error()) > 1e-3:
            if len(modes := with_more(self.target, self.modes, grid.peaks())) > len(self.modes):
                raise _MoreModes(modes)
            grid = make(step := step / 1.6, most / 3)
        self.bias = max(self.bias, error / 3)
        return grid

    def points(self, shares: Array) -> tuple[Array, Array]:
        t, weights = zip(*(grid.points(shares[:, : self.target.size]) for grid in self.grids), strict=True)
        logs = [np.log(own) + grid.log_area for own, grid in zip(weights, self.grids, strict=True)]
        return np.concatenate(t), np.concatenate(logs)


class _Importance(_Method):
    def __init__(self, target: Target, modes: list[Mode]) -> None:
        self.proposal = fitted_proposal(target, modes)
        fewer = math.ceil(math.log2(len(self.proposal.parts))) // 2
        powers = [power for power in (15, 17, 18) if 2**power * target.cost < _MOST_WORK] or [15]
        self.powers = tuple(dict.fromkeys(min(power - fewer, 18 - 2 * fewer) for power in powers))

    def points(self, shares: Array) -> tuple[Array, Array]:
        return self.proposal.points(shares)


def _method_for(target: Target) -> _Method:
    if not target.size:
        return _OnlyGroups(target)
    modes = find_modes(target)
    while target.size <= MOST_ON_A_GRID:
        try:
            return _Grids(target, modes)
        except _MoreModes as more:
            (modes,) = more.args
        except TooLarge:
            break  # a jump or a narrow ridge, which weighted points do not mind
        except Cliff:
            if isinstance(target, Hierarchy):  # there it is the groups' integrals that fail, not the model
                raise Inexact("some of it lies where the groups cannot be told apart", target.model) from None
            break
    return _Importance(target, modes)


class Posterior:
    def __init__(self, model: Model) -> None:
        self.model, grouped = model, grouped_unknown(model)
        shared = [line for line in model.informed if line is not grouped]
        self.target = target = Hierarchy(model, shared, grouped) if grouped else Target(model, shared)
        self.method = _method_for(target)
        self.method.bias += 2e-4 * bool(grouped)  # from each group's own integral
        self.tolerance = 0.005 if target.size <= MOST_ON_A_GRID else 0.03  # of a mean or an sd, in sds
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
            cloud = Cloud(by_name(self.model, self.target.prior(t)[0]), weights, blocks, spare)
            cloud = cloud.only(weights > 1e-25)
            # Large ones are too heavy to keep beside another.
            self._clouds = {size: kept for size, kept in self._clouds.items() if size < 17}
            self._clouds[power] = cloud, Precise(log_area, error=2 * error + self.method.bias + 1e-6)
        return self._clouds[power]

    def _trusted_powers(self) -> tuple[int, ...]:
        """A few points with much of the weight mean that the points have missed where the mass is."""
        for skipped, power in enumerate(self.method.powers):
            with suppress(ValueError):  # no point has any weight
                weights = self._shared(power)[0].weights
                if weights.max() < 3e-3 and weights @ weights < 1 / 5000:
                    return self.method.powers[skipped:]
        raise Inexact("its shape is too far from a Normal's", self.model)

    @property
    def log_evidence(self) -> float:
        return self._shared(self.powers[0])[1]

    def _nodes(self, cloud: Cloud, name: str, index: int, *, finely: bool = False) -> tuple[Array, Array]:
        assert isinstance(self.target, Hierarchy)
        values = {line.name: cloud.values[line.name][:, None] for line in self.target.unknowns}
        group = Conditionals(self.model, self.target.grouped, split_element(name)[1])
        return group.nodes(values, cloud.weights, cloud.uniform(index), finely=finely)

    def cloud(self, level: int, names: Collection[str], spare: int) -> Cloud:
        """With the groups' unknowns among these names. Each level has more points than the one before."""
        power, grouped = self.powers[level], self._grouped(names)
        if not grouped:
            return self._shared(power)[0]
        # Each point of the shared unknowns stands for many, which differ in those of the groups.
        few = self._shared(power - (5 if self.target.size <= 2 else 4))[0]
        nodes = (
            self._nodes(few, name, index, finely=len(grouped) <= 3) for index, name in enumerate(grouped)
        )
        if len(grouped) == 1:
            x, shares = next(nodes)
            drawn = {grouped[0]: x}
        else:
            shares = np.full((len(few.weights), _DRAWS_A_POINT), 1 / _DRAWS_A_POINT)
            drawn = {}
            for index, (name, (x, own)) in enumerate(zip(grouped, nodes, strict=True)):
                # A few groups are drawn more often from their tails, and weighed back.
                favoured = own ** (0.6 if len(grouped) <= 3 else 1)
                favoured /= favoured.sum(axis=1, keepdims=True)
                at = _fanned(few, len(grouped) + index, _DRAWS_A_POINT)
                drawn[name] = _picked(x, favoured, at)
                shares *= np.nan_to_num(_picked(own / favoured, favoured, at))
        weights = few.weights[:, None] * shares
        kept = np.nonzero(weights > 1e-14)
        values = {name: value[kept[0]] for name, value in few.values.items() if name in names}
        first = len(grouped) * (1 + (len(grouped) > 1))
        fans = [_fanned(few, first + index, shares.shape[1])[kept] for index in range(min(spare, 2))]
        values |= {name: x[kept] for name, x in drawn.items()}
        return Cloud(
            values,
            weights[kept] / weights[kept].sum(),
            few.blocks[kept[0]],
            np.array(fans).reshape(-1, len(kept[0])).T,
        )

    def _grouped(self, names: Collection[str]) -> list[str]:
        own = self.target.grouped.name if isinstance(self.target, Hierarchy) else None
        return [name for name in names if split_element(name)[0] == own]

    def at_random(self, shares: Array, names: Collection[str]) -> Cloud:
        """A point for each row of `shares`: one column for the shared unknowns, and two for each group."""
        count = len(shares)
        whole = self._shared(self.powers[0 if count <= 10_000 else -1])[0]  # so that few are drawn twice
        picks = np.searchsorted(np.cumsum(whole.weights), shares[:, 0]).clip(max=len(whole.weights) - 1)
        values = {name: value[picks] for name, value in whole.values.items()}
        cloud = Cloud.even(values, shares)
        for index, name in enumerate(self._grouped(names)):
            nodes = self._nodes(cloud, name, 2 * index + 1)
            cloud.values[name] = _picked(*nodes, shares[:, [2 * index + 2]])[:, 0]
        return cloud

    def draws(self, count: int, names: Collection[str]) -> Cloud:
        """Of equal weight, for figures."""
        cloud = self._shared(self.powers[0])[0].resampled(count)
        for index, name in enumerate(self._grouped(names)):
            shares = np.random.default_rng([3, index]).random((count, 1))
            cloud.values[name] = _picked(*self._nodes(cloud, name, index), shares)[:, 0]
        return cloud


def _fanned(cloud: Cloud, index: int, count: int) -> Array:
    """For each point, shares that lie evenly: by themselves, and against those of another index."""
    stride = (math.sqrt(5) / 2 + 0.5, math.sqrt(2), math.sqrt(3), math.e)[index % 4] * (1 + index // 4)
    return (cloud.uniform(index)[:, None] + stride * np.arange(count)) % 1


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
