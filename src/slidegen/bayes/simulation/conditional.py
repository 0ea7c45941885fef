"""One draw from each of several densities on the line, by inverting a table of its cdf."""

from collections.abc import Callable
from functools import cache

from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np

_HEAVIEST = 0.1  # the share of the mass that one cell of the table may have


@cache
def _offsets() -> Array:
    """In widths: close together nearby, and ever further apart out to a thousand."""
    return 2 * np.sinh(np.linspace(-7, 7, 141))


def _quantiles(x: Array, heights: Array, masses: Array, shares: Array) -> Array:
    """Within a cell the log density is a straight line. Each argument has a row for each density."""
    below, rows = np.cumsum(masses, axis=1), np.arange(len(x))[:, None]
    targets = shares * below[:, -1:]
    cell = np.minimum((below[:, None] < targets[:, :, None]).sum(axis=2), masses.shape[1] - 1)
    part = np.nan_to_num(1 - (below[rows, cell] - targets) / masses[rows, cell]).clip(0, 1)
    rise = heights[rows, cell + 1] - heights[rows, cell] + 1e-12
    along = np.log1p(part * np.expm1(rise)) / rise
    return x[rows, cell] + along * (x[rows, cell + 1] - x[rows, cell])


def from_density(log_density: Callable[[Array], Array], near: Array, width: float, shares: Array) -> Array:
    x = near[:, None] + width * _offsets()
    logs = log_density(x)
    for _ in range(8):
        heights = np.maximum(logs - logs.max(axis=1, keepdims=True), -600)
        rise = np.abs(np.diff(heights)) + 1e-12
        masses = np.diff(x) * np.exp(np.maximum(heights[:, 1:], heights[:, :-1])) * -np.expm1(-rise) / rise
        if (masses.max(axis=1) <= _HEAVIEST * masses.sum(axis=1)).all():
            break
        # It is narrower than was thought, or further away: add points all over where it now seems to be.
        broad = np.diff(x) * np.exp(np.maximum(heights[:, 1:], heights[:, :-1]) / 4)
        more = _quantiles(x, np.zeros_like(x), broad, np.tile((np.arange(70) + 0.5) / 70, (len(x), 1)))
        order = np.argsort(x := np.concatenate([x, more], axis=1), axis=1)
        x, logs = (
            np.take_along_axis(part, order, 1)
            for part in (x, np.concatenate([logs, log_density(more)], axis=1))
        )
    else:
        raise Problem("a full conditional is too narrow here to be drawn from; start nearer to the posterior")
    return _quantiles(x, heights, masses, shares[:, None])[:, 0]
