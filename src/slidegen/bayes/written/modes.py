"""The peaks of a posterior, and the shape of each.

This is Newton's method from several starts at once, each in a basis that it keeps fitting to the curvature.
So it does not care about units, such as years or dollars, which scipy's optimisers do.
"""

import math
from itertools import combinations
from typing import NamedTuple

from slidegen.bayes.numeric.evaluate import names_in
from slidegen.bayes.written.cloud import uniforms
from slidegen.bayes.written.refusals import Improper, Inexact
from slidegen.bayes.written.target import Target
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np

_STEP = 0.25
_ROUNDS = 90
_MOST_MODES = 12
_FAR = 16.0  # in a logarithm, where a posterior that never dies away shows it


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


def _heights(target: Target, points: Array) -> Array:
    logs = target(points.reshape(-1, target.size), roughly=True)
    return np.nan_to_num(logs, nan=-np.inf, neginf=-np.inf).reshape(points.shape[:-1])


def _derivatives(target: Target, x: Array, basis: Array, height: Array) -> tuple[Array, Array, Array]:
    """The slopes, the negated second derivatives, and whether they could be found."""
    size, eye = target.size, np.eye(target.size)
    pairs = np.array(list(combinations(range(size), 2)), dtype=int).reshape(-1, 2).T
    offsets = _STEP * np.concatenate([eye, eye[pairs[0]] + eye[pairs[1]]]) @ basis.transpose(0, 2, 1)
    # Far from any mode the heights are huge, and a step of one sd would be lost in their rounding.
    rises = (_heights(target, x[:, None] + np.stack([offsets, -offsets])) - height[:, None]) / np.maximum(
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


def _climb(target: Target, x: Array, found: list[Mode]) -> list[Mode]:
    """Adds to the modes that are `found`, and gives where the starts that reached none ended."""
    height = _heights(target, x)
    x, height = x[height > -np.inf], height[height > -np.inf]
    basis = np.tile(0.1 * np.eye(target.size), (len(x), 1, 1))
    lengths, lost = np.append(2.0 ** np.arange(-3, 3), 8.0 ** np.array([-6, -4, -3, -2, 1, 2, 3])), []
    for turn in range(_ROUNDS):
        if not len(x):
            break
        slopes, matrix, is_fine = _derivatives(target, x, basis, height)
        bends, axes = np.linalg.eigh(matrix)
        stretch = np.abs(bends).clip(1e-3, 1e4) ** (-0.5 if turn < 25 else -0.25)  # damped, if it swings
        along = np.einsum("sij,si->sj", axes, slopes)
        # From a saddle, the way up is along the axis that bends upwards.
        moves = along / np.abs(bends).clip(1e-3) + np.where(bends < 0, np.copysign(0.3 * stretch, along), 0)
        trials = x[:, None] + lengths[:, None] * np.einsum("sij,sj->si", basis @ axes, moves)[:, None]
        heights = _heights(target, trials)
        best, every = heights.argmax(axis=1), np.arange(len(x))
        gain = heights[every, best] - height
        x, height = np.where(gain[:, None] > 0, trials[every, best], x), height + np.maximum(gain, 0)
        height = np.where(gain > 0, heights[every, best], height)
        basis = np.where(is_fine[:, None, None], basis @ axes * stretch[:, None], basis / 10)
        has_arrived = is_fine & (gain < 0.01) & (bends.min(axis=1) > 0.5) & (bends.max(axis=1) < 2)
        has_arrived &= np.linalg.norm(along, axis=1) < 1
        goes_on = np.zeros(len(x), dtype=bool)
        for index, here in enumerate(map(Mode, x, basis, height.tolist())):
            if any(mode.distance(here.centre) < 1.2 for mode in found):
                continue
            if _is_degenerate(here.basis) or (turn == _ROUNDS - 1 and not has_arrived[index]):
                lost.append(here)
            elif has_arrived[index]:
                found.append(here)
            else:
                goes_on[index] = True
        x, basis, height = x[goes_on], basis[goes_on], height[goes_on]
    return lost


def _far_starts(target: Target, centre: Array) -> Array:
    """An improper prior on a spread, or on a prior's own parameter, can leave a plateau far from the mode."""
    model = target.model
    risky = names_in(
        *(item for line in model.informed for item in line.arguments),
        *(item for line in model.outcomes for item in line.arguments[1:] if line.law != "Binomial"),
    )
    axes = [
        np.eye(target.size)[target.slots[name]].sum(axis=0)
        for name in model.improper
        if name in risky and name in target.slots
    ]
    if not axes:
        return np.empty((0, target.size))
    return centre + _FAR * np.array([*axes, *np.negative(axes), *([sum(axes)] if axes[1:] else [])])


def _measured(target: Target, mode: Mode) -> Mode:
    """With axes that follow the unknowns, spreads first, and as long as it takes the density to drop."""
    order = np.argsort(
        [
            line.law == "Normal" or not np.isfinite(getattr(line.arguments[0], "value", 0))
            for line in target.unknowns
            for _ in range(target.model.size_of(line))
        ],
        kind="stable",
    )
    basis = np.empty_like(mode.basis)
    basis[order] = np.linalg.qr(mode.basis[order].T)[1].T
    lengths = 2.0 ** np.arange(-4, 6, 0.5)
    offsets = lengths[:, None, None] * basis.T
    drops = mode.height - _heights(target, mode.centre + np.stack([offsets, -offsets])).mean(axis=0)
    reach = np.where((drops >= 2).any(axis=0), (drops >= 2).argmax(axis=0), len(lengths) - 1)
    return mode._replace(
        basis=basis * lengths[reach] * np.sqrt(0.5 / drops[reach, range(target.size)].clip(2, 6))
    )


def find_modes(target: Target) -> list[Mode]:
    """Those that hold any mass, the heaviest first."""
    shares = uniforms(11 if target.size == 1 and target.cost < 1000 else 7, target.size)
    shares[0] = 0.5
    tried = target.from_prior(shares)
    ranks = np.argsort(-_heights(target, tried))
    found: list[Mode] = []
    count = 3 if target.size <= 3 else 2
    lost = _climb(target, tried[np.unique([*ranks[:count], *range(count + 1)])], found)
    while (
        len(found) <= _MOST_MODES and len(found) > count // 3 and count < len(tried) // 2
    ):  # there may be more
        lost += _climb(
            target, tried[np.unique([*ranks[count : 3 * count], *range(count + 1, 3 * count)])], found
        )
        count *= 3
    if found:
        lost += _climb(target, _far_starts(target, max(found, key=lambda mode: mode.height).centre), found)
    if not (found or lost):
        if any(name not in target.slots for name in target.model.improper):
            raise Improper(target.model)
        raise Problem("the data are impossible under this model, or its parameters are out of their range")
    top = max(mode.height for mode in (*found, *lost))
    if any(mode.height > top - (100 if target.model.improper else 8) for mode in lost):
        raise (
            Improper(target.model)
            if target.model.improper
            else Inexact("its peak is at an edge, or too sharp to be found")
        )
    modes = sorted((_measured(target, mode) for mode in found), key=lambda mode: -mode.log_mass)
    modes = [mode for mode in modes if mode.log_mass > modes[0].log_mass - 20]
    if len(modes) > _MOST_MODES:
        raise Inexact(f"it has more than {_MOST_MODES} modes")
    return modes
