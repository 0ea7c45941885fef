"""The peaks of a posterior, and the shape of each.

This is Newton's method from several starts at once, each in a basis that it keeps fitting to the curvature.
So it does not care about units, such as years or dollars, which scipy's optimisers do.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import NamedTuple

from slidegen.bayes.written.cloud import uniforms
from slidegen.bayes.written.refusals import ImproperUnderFlat, Inexact
from slidegen.bayes.written.target import Target
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Constant
from slidegen.support.lazy import Array, np

_STEP = 0.25
_ROUNDS = 90
_MOST_MODES = 12
Heights = Callable[[Array], Array]


class Mode(NamedTuple):
    centre: Array
    basis: Array  # its columns are one sd long, and uncorrelated
    height: float

    @property
    def log_mass(self) -> float:
        return self.height + float(np.linalg.slogdet(self.basis)[1])

    def distance(self, t: Array) -> Array:
        return np.linalg.norm(np.linalg.solve(self.basis, (t - self.centre).T), axis=0)

    def log_shape(self, t: Array, df: float) -> Array:
        """A Student t density of this shape."""
        size = len(self.centre)
        top = math.lgamma((df + size) / 2) - math.lgamma(df / 2) - size / 2 * math.log(df * math.pi)
        return top - np.linalg.slogdet(self.basis)[1] - (df + size) / 2 * np.log1p(self.distance(t) ** 2 / df)


def _heights(target: Target, points: Array, prior_power: float = 1) -> Array:
    logs = target(points.reshape(-1, target.size), roughly=True, prior_power=prior_power)
    return np.nan_to_num(logs, nan=-np.inf, neginf=-np.inf).reshape(points.shape[:-1])


def _derivatives(heights_at: Heights, x: Array, basis: Array, height: Array) -> tuple[Array, Array, Array]:
    """The slopes, the negated second derivatives, and whether they could be found."""
    size, eye = x.shape[1], np.eye(x.shape[1])
    pairs = np.array(list(combinations(range(size), 2)), dtype=int).reshape(-1, 2).T
    offsets = _STEP * np.concatenate([eye, eye[pairs[0]] + eye[pairs[1]]]) @ basis.transpose(0, 2, 1)
    # Far from any mode the heights are huge, and a step of one sd would be lost in their rounding.
    rises = (heights_at(x[:, None] + np.stack([offsets, -offsets])) - height[:, None]) / np.maximum(
        1, -1e-9 * height[:, None]
    )
    is_fine = np.isfinite(rises).all(axis=(0, 2))
    ahead, behind = np.where(is_fine[:, None], rises, 0)
    bends = -(ahead + behind) / _STEP**2
    matrix = bends[:, :size, None] * eye
    matrix[:, pairs[0], pairs[1]] = matrix[:, pairs[1], pairs[0]] = (
        bends[:, size:] - bends[:, pairs[0]] - bends[:, pairs[1]]
    ) / 2
    return (ahead - behind)[:, :size] / (2 * _STEP), matrix, is_fine


def _is_degenerate(basis: Array) -> bool:
    lengths = np.linalg.norm(basis, axis=1)
    return bool(
        lengths.max() > 1e40 or not lengths.min() > 1e-100 or np.linalg.cond(basis / lengths[:, None]) > 1e10
    )


def _climb(heights_at: Heights, x: Array, found: list[Mode], rounds: int = _ROUNDS) -> list[Mode]:
    """Adds to the modes that are `found`, and gives where the starts that reached none ended."""
    height = heights_at(x)
    x, height = x[height > -np.inf], height[height > -np.inf]
    basis = np.tile(0.1 * np.eye(x.shape[1]), (len(x), 1, 1))
    lengths, lost = np.append(2.0 ** np.arange(-3, 3), 8.0 ** np.array([-6, -4, -3, -2, 1, 2, 3])), []
    for turn in range(rounds):
        if not len(x):
            break
        slopes, matrix, is_fine = _derivatives(heights_at, x, basis, height)
        bends, axes = np.linalg.eigh(matrix)
        stretch = np.abs(bends).clip(1e-3, 1e4) ** (-0.5 if turn < 25 else -0.25)  # damped, if it swings
        along = np.einsum("sij,si->sj", axes, slopes)
        # From a saddle, the way up is along the axis that bends upwards.
        moves = along / np.abs(bends).clip(1e-3) + np.where(bends < 0, np.copysign(0.3 * stretch, along), 0)
        trials = x[:, None] + lengths[:, None] * np.einsum("sij,sj->si", basis @ axes, moves)[:, None]
        heights = heights_at(trials)
        best, every = heights.argmax(axis=1), np.arange(len(x))
        gain = heights[every, best] - height
        x = np.where(gain[:, None] > 0, trials[every, best], x)
        height = np.where(gain > 0, heights[every, best], height)
        basis = np.where(is_fine[:, None, None], basis @ axes * stretch[:, None], basis / 10)
        has_arrived = is_fine & (gain < 0.01) & (bends.min(axis=1) > 0.5) & (bends.max(axis=1) < 2)
        has_arrived &= np.linalg.norm(along, axis=1) < 1
        goes_on = np.zeros(len(x), dtype=bool)
        for index, here in enumerate(map(Mode, x, basis, height.tolist())):
            if any(mode.distance(here.centre) < 1.2 for mode in found):
                continue
            if _is_degenerate(here.basis) or (turn == rounds - 1 and not has_arrived[index]):
                lost.append(here)
            elif has_arrived[index]:
                found.append(here)
            else:
                goes_on[index] = True
        x, basis, height = x[goes_on], basis[goes_on], height[goes_on]
    return lost


def _never_dies_away(target: Target, mode: Mode) -> bool:
    """Along some line, far out. However low such a plateau lies, its area is infinite."""
    axes = np.eye(target.size)
    flat = [axes[target.slots[name]].sum(axis=0) for name in target.model.improper if name in target.slots]
    pairs = [first + second for first, second in combinations(flat[:4], 2)]
    ways = np.array([*axes, *pairs, *mode.basis.T, *([mode.centre] if mode.centre.any() else [])])
    ways = np.concatenate([ways, -ways]) / np.abs(np.concatenate([ways, ways])).max(axis=1, keepdims=True)
    sds = 1 / mode.distance(mode.centre + ways)
    # A logarithm cannot be followed much past 18, where a rise is straight. Otherwise the scale is the sd.
    reaches = np.column_stack([np.tile([12, 15, 18], (len(ways), 1)), np.outer(sds, [1e2, 1e4, 1e6])])
    first, second, _, third, fourth = np.diff(
        _heights(target, mode.centre + reaches[:, :, None] * ways[:, None])
    ).T
    in_logs = (sds < 2.5) & (second > -0.01) & (np.abs(first - second) < 0.05 + 0.05 * second)
    return bool(np.any((in_logs & np.isfinite(second)) | ((np.abs(third) < 2) & (np.abs(fourth) < 2))))


def _measured(target: Target, mode: Mode) -> Mode:
    """With axes that follow the unknowns, and are as long as it takes the density to drop."""
    # A spread goes first, so that the funnel that it makes lies along an axis.
    is_location = [
        line.law in ("Normal", "Flat") and line.arguments[0] != Constant(0.0) for line in target.unknowns
    ]
    order = np.argsort(
        np.repeat(is_location, list(map(target.model.size_of, target.unknowns))), kind="stable"
    )
    basis = np.empty_like(mode.basis)
    basis[order] = np.linalg.qr(mode.basis[order].T)[1].T
    lengths = 2.0 ** np.arange(-5, 9, 0.5)
    offsets = lengths[:, None, None] * basis.T
    sides = mode.height - _heights(target, mode.centre + np.stack([offsets, -offsets]))
    drops = np.where(np.isinf(sides).any(axis=0), sides.min(axis=0), sides.mean(axis=0))  # away from a cliff
    reach = np.where((drops >= 2).any(axis=0), (drops >= 2).argmax(axis=0), len(lengths) - 1)
    return mode._replace(
        basis=basis * lengths[reach] * np.sqrt(0.5 / drops[reach, range(target.size)].clip(2, 6))
    )


def _heaviest(modes: list[Mode]) -> list[Mode]:
    modes = sorted(modes, key=lambda mode: -mode.log_mass)
    modes = [mode for mode in modes if mode.log_mass > modes[0].log_mass - 20]
    if len(modes) > _MOST_MODES:
        raise Inexact(f"it has more than {_MOST_MODES} modes")
    return modes


def with_more(target: Target, modes: list[Mode], starts: Array) -> list[Mode]:
    """These modes, and any others that lie uphill of points where they leave mass unexplained."""
    found = list(modes)
    _climb(partial(_heights, target), starts, found, 30)
    return _heaviest([*modes, *(_measured(target, mode) for mode in found[len(modes) :])])


def _search(target: Target) -> tuple[list[Mode], list[Mode]]:
    """The modes, and where the starts that reached none ended."""
    heights_at = partial(_heights, target)
    shares = uniforms(11 if target.size == 1 and target.cost < 1000 else 7, target.size)
    shares[0] = 0.5
    tried = target.from_prior(shares)
    ranks, count = np.argsort(-heights_at(tried)), 3 if target.size <= 3 else 2
    starts = tried[np.unique([*ranks[:count], *range(count + 1)])]
    found: list[Mode] = []
    lost = _climb(heights_at, starts, found)
    # Where prior and data disagree, one mode believes the data, and no draw from the prior is near it.
    if any(line.law != "Flat" for line in target.unknowns):
        peaks: list[Mode] = []
        start = max(found, key=lambda mode: mode.height).centre if found else tried[ranks[0]]
        peaks += _climb(partial(heights_at, prior_power=1e-3), start[None], peaks, 15)
        _climb(heights_at, np.array([peak.centre for peak in peaks]).reshape(-1, target.size), found, 30)
    while max(count // 3, 1) < len(found) <= _MOST_MODES and count < len(tried) // 2:  # there may be more
        starts = tried[np.unique([*ranks[count : 3 * count], *range(count + 1, 3 * count)])]
        lost += _climb(heights_at, starts, found)
        count *= 3
    return found, lost


def find_modes(target: Target) -> list[Mode]:
    """Those that hold any mass, the heaviest first."""
    (found, lost), model = _search(target), target.model
    if not (found or lost):
        if any(name not in target.slots for name in model.improper):
            raise ImproperUnderFlat(model)
        raise Problem("the data are impossible under this model, or its parameters are out of their range")
    best = max((*found, *lost), key=lambda mode: mode.height)
    runaways = (mode for mode in lost if mode.height > best.height - 100 and _is_degenerate(mode.basis))
    if model.improper and (any(runaways) or _never_dies_away(target, best)):
        raise ImproperUnderFlat(model)
    modes = [_measured(target, mode) for mode in found]
    # A peak at a jump has no curvature to settle on, but is a peak all the same.
    for here in sorted(lost, key=lambda mode: -mode.height):
        if here.height > best.height - 20 and all(mode.distance(here.centre) > 3 for mode in modes):
            modes.append(_measured(target, here._replace(basis=0.1 * np.eye(target.size))))
    return _heaviest(modes)
