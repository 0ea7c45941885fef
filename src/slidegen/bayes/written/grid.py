"""Up to three unknowns, on a grid that grows from a mode for as far as there is any mass.

Its spacing widens outwards, so a heavy tail takes few points. A spline through it then stands in for the
posterior, which lets many more points be weighed than the data could be gone through for.
"""

import math
from collections.abc import Callable
from itertools import product

from slidegen.bayes.written.modes import Mode
from slidegen.support.lazy import Array, ndimage, np

_EVEN = 3.0  # sds, within which the spacing is nearly even
_DEPTH = 26.0  # how far below the top, in logs, a cell still has its neighbours visited
_FARTHEST = _EVEN * math.asinh(1e7 / _EVEN)
_ROOT = 4  # the spline is through this root of the density, which is broader, and has no cliff as a log has
_MOST_CELLS = 12_000_000


class TooLarge(Exception):
    """The grid would pass its limits."""


class Unending(Exception):
    """There is still mass at the farthest cells."""


class Cliff(Exception):
    """There is mass right beside cells where the posterior has no value."""


class Grid:
    def __init__(
        self, log_density: Callable[[Array], Array], mode: Mode, step: float, most_points: float
    ) -> None:
        self.log_density, self.mode, self.step, self.size = log_density, mode, step, len(mode.centre)
        self.cells, self.logs = self._fill(most_points)
        self.top = float(self.logs.max())
        self.corner = self.cells.min(axis=0) - 2
        shape = self.cells.max(axis=0) + 3 - self.corner
        if math.prod(shape) > _MOST_CELLS:
            raise TooLarge
        self.masses = np.zeros(shape)
        self.masses[tuple((self.cells - self.corner).T)] = np.exp(self.logs - self.top)
        self.log_area = self.top + math.log(self.masses.sum()) + self.size * math.log(step)
        self.spline = ndimage.spline_filter(self.masses ** (1 / _ROOT), mode="mirror")

    def placed(self, cells: Array) -> Array:
        return self.mode.centre + (_EVEN * np.sinh(cells * (self.step / _EVEN))) @ self.mode.basis.T

    def _log_masses(self, cells: Array) -> Array:
        log_volume = (
            np.log(np.cosh(cells * (self.step / _EVEN))).sum(axis=1) + np.linalg.slogdet(self.mode.basis)[1]
        )
        return self.log_density(self.placed(cells)) + log_volume

    def _fill(self, most_points: float) -> tuple[Array, Array]:
        last, first = int(_FARTHEST / self.step), int(4.2 / self.step)
        around = np.array(list(product((-1, 0, 1), repeat=self.size)))
        around = around[np.abs(around).sum(axis=1) <= 2]
        code = (2 * last + 5) ** np.arange(self.size)
        new = np.indices([2 * first + 1] * self.size).reshape(self.size, -1).T - first
        new = new[np.linalg.norm(new, axis=1) <= first]
        cells, logs, seen, top = [], [], set(), -np.inf
        while len(new):
            seen.update((new @ code).tolist())
            if len(seen) > most_points:
                raise TooLarge
            cells.append(new)
            logs.append(self._log_masses(new))
            top = np.nanmax(logs[-1], initial=top)
            live = new[(logs[-1] > top - _DEPTH) & (np.abs(new).max(axis=1) < last)]
            near = (live[:, None] + around).reshape(-1, self.size)
            codes, at = np.unique(near @ code, return_index=True)
            new = near[at[np.array([found not in seen for found in codes.tolist()], dtype=bool)]]
        every, heights = np.concatenate(cells), np.concatenate(logs)
        masses = np.nan_to_num(np.exp(heights - top))
        beside_gaps = np.isin(every @ code, (every[np.isnan(heights)][:, None] + around) @ code)
        if not masses[np.abs(every).max(axis=1) >= last].sum() < 1e-4 * masses.sum():
            raise Unending
        if masses[beside_gaps].sum() > 1e-4 * masses.sum():
            raise Cliff
        return every, np.nan_to_num(heights, nan=-np.inf, neginf=-np.inf)

    def peaks(self) -> Array:
        """The few points that have most mass among their neighbours."""
        is_peak = (self.masses == ndimage.maximum_filter(self.masses, 3)) & (self.masses > 1e-6)
        return self.placed((np.argwhere(is_peak) + self.corner)[np.argsort(-self.masses[is_peak])[:6]])

    def _smooth(self, cells: Array) -> Array:
        roots = ndimage.map_coordinates(self.spline, (cells - self.corner).T, mode="mirror", prefilter=False)
        return np.maximum(roots, 0) ** _ROOT

    def error(self) -> float:
        """How far grids of twice the spacing disagree, or the spline is off between the cells; as a share."""
        masses = np.exp(self.logs - self.top)
        parity = (self.cells % 2) @ 2 ** np.arange(self.size)
        halves = np.bincount(parity, masses, 2**self.size) / masses.sum() * 2**self.size
        picks = np.searchsorted(np.cumsum(masses) / masses.sum(), (np.arange(100) + 0.5) / 100)
        between = self.cells[picks] + np.random.default_rng(0).uniform(-0.5, 0.5, (100, self.size))
        misses = np.nan_to_num(np.exp(self._log_masses(between) - self.top)) - self._smooth(between)
        return float(max(np.abs(halves - 1).max() / 20, np.mean(np.abs(misses) / masses[picks])))

    def points(self, shares: Array) -> tuple[Array, Array]:
        """And weights that add up to about 1. Each axis favours its tails, so that they are well known."""
        cells, weights = np.empty(shares.shape), np.full(len(shares), 1 / len(shares) / self.masses.sum())
        for axis, length in enumerate(self.masses.shape):
            margin = self.masses.sum(axis=tuple(other for other in range(self.size) if other != axis))
            fine = np.linspace(0, length - 1, 32 * length)
            widths = np.diff(fine)
            heights = (
                ndimage.map_coordinates(margin ** (0.4), [fine[:-1] + widths / 2], order=2).clip(0) + 1e-9
            )
            below = np.append(0, np.cumsum(heights * widths))
            at = np.interp(shares[:, axis], below / below[-1], fine)
            cells[:, axis] = at + self.corner[axis]
            weights *= below[-1] / heights[np.minimum((at / widths[0]).astype(int), len(heights) - 1)]
        return self.placed(cells), weights * self._smooth(cells)
