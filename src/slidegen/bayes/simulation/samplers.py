"""Metropolis, Gibbs and Hamiltonian Monte Carlo, as a textbook has them.

Each yields one move after another, for all chains at once: an array has a row for each chain.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from slidegen.bayes.simulation.conditional import from_density
from slidegen.support.lazy import Array, np

if TYPE_CHECKING:
    from numpy.random import Generator

LogDensity = Callable[[Array], Array]


class Move(NamedTuple):
    path: list[Array]  # from where the chain stood to what is proposed
    log_ratio: Array
    uniform: Array  # the move is taken if this is below the ratio
    taken: Array
    state: Array  # where the chain stands afterwards


def metropolis(log_density: LogDensity, state: Array, step: Array, rng: "Generator") -> Iterator[Move]:
    height = log_density(state)
    for _ in count():
        proposal = state + step * rng.standard_normal(state.shape)
        proposed_height = log_density(proposal)
        log_ratio = proposed_height - height
        uniform = rng.random(len(state))
        taken = np.log(uniform) < log_ratio
        path = [state, proposal]
        state, height = np.where(taken[:, None], proposal, state), np.where(taken, proposed_height, height)
        yield Move(path, log_ratio, uniform, taken, state)


def gibbs(log_density: LogDensity, state: Array, widths: Array, rng: "Generator") -> Iterator[Move]:
    """Each unknown in turn is drawn given all the others. `widths` only say roughly where to look."""
    chains, size = state.shape

    def conditional(unknown: int, values: Array) -> Array:
        points = np.repeat(state[:, None], values.shape[1], axis=1)
        points[:, :, unknown] = values
        return log_density(points.reshape(-1, size)).reshape(values.shape)

    for _ in count():
        path = [state]
        for unknown in range(size):
            drawn = from_density(
                partial(conditional, unknown), state[:, unknown], widths[unknown], rng.random(chains)
            )
            state = state.copy()
            state[:, unknown] = drawn
            path.append(state)
        yield Move(path, np.zeros(chains), np.zeros(chains), np.ones(chains, dtype=bool), state)


def _with_slopes(log_density: LogDensity, state: Array, scales: Array) -> tuple[Array, Array]:
    """The height, and its slope along each unknown for each of its `scales`, by central differences."""
    size, nudge = state.shape[1], 1e-4
    offsets = np.concatenate([np.zeros((1, size)), np.diag(nudge * scales), np.diag(-nudge * scales)])
    heights = log_density((state[:, None] + offsets).reshape(-1, size)).reshape(len(state), -1)
    return heights[:, 0], np.nan_to_num((heights[:, 1 : size + 1] - heights[:, size + 1 :]) / (2 * nudge))


def hmc(
    log_density: LogDensity, state: Array, scales: Array, step: Array, leaps: int, rng: "Generator"
) -> Iterator[Move]:
    """A puck on the log density, flicked at random. Distances are in `scales`: a diagonal mass matrix."""
    height, slopes = _with_slopes(log_density, state, scales)
    for _ in count():
        momentum = rng.standard_normal(state.shape)
        energy = (momentum**2).sum(axis=1) / 2 - height
        path, new_slopes = [state], slopes
        for _ in range(leaps):  # the leapfrog
            momentum = momentum + step / 2 * new_slopes
            path.append(path[-1] + step * scales * momentum)
            new_height, new_slopes = _with_slopes(log_density, path[-1], scales)
            momentum = momentum + step / 2 * new_slopes
        log_ratio = np.nan_to_num(energy - ((momentum**2).sum(axis=1) / 2 - new_height), nan=-np.inf)
        uniform = rng.random(len(state))
        taken = np.log(uniform) < log_ratio
        state, height = np.where(taken[:, None], path[-1], state), np.where(taken, new_height, height)
        slopes = np.where(taken[:, None], new_slopes, slopes)
        yield Move(path, log_ratio, uniform, taken, state)
