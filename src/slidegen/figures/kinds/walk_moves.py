"""The first moves of a run's first chain, and the click at which each part of them is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.simulation.runs import Markov
from slidegen.support.lazy import Array, np
from slidegen.support.memo import forgetting

# The roles of a walk's marks and words.
CHAIN, PROPOSAL, INK = 0, 1, "guide"
MASSES = (0.5, 0.8, 0.95)  # that the contours hold


class Turn(NamedTuple):
    number: int  # from 1
    path: Array  # a row for each point, from where the chain stood; a column for every unknown
    log_ratio: float
    uniform: float
    taken: bool
    clicks: tuple[int, ...]  # one for each of its beats
    until: int  # the click at which the next begins

    @property
    def state(self) -> Array:
        return np.asarray(self.path[-1 if self.taken else 0])

    def during(self, beat: int) -> dict[str, Any]:
        """For a mark that comes at this beat, and leaves with the move."""
        return {"step": self.clicks[beat], "until": self.until}


@dataclass(frozen=True)
class Moves:
    run: Markov
    columns: tuple[int, ...]  # the one or two unknowns that are shown
    exact: tuple[Distribution, ...]  # of each of those
    first: int
    slowly: int  # so many take a click for each beat, and the rest one click each

    @property
    def others(self) -> int:
        return len(self.run.names) - len(self.columns)

    @property
    def beats(self) -> int:
        """Gibbs draws each unknown that is shown. The others propose, weigh and decide."""
        return 2 if self.run.method == "Gibbs" else 3

    def click_of(self, index: int, beat: int = 0) -> int:
        slow = min(index, self.slowly)
        return 1 + slow * self.beats + index - slow + (beat if index < self.slowly else 0)

    @property
    def last_click(self) -> int:
        """It clears the last move away, and leaves the still picture."""
        return self.click_of(self.first)

    @cached_property
    def turns(self) -> list[Turn]:
        return [
            Turn(
                index + 1,
                np.array(move.path)[:, 0],
                float(move.log_ratio[0]),
                float(move.uniform[0]),
                bool(move.taken[0]),
                tuple(self.click_of(index, beat) for beat in range(self.beats)),
                self.click_of(index + 1),
            )
            for index, move in enumerate(self.run.first_moves(self.first))
        ]

    @property
    def taken(self) -> int:
        return sum(turn.taken for turn in self.turns)

    @cached_property
    def _target(self) -> Callable[[Array], Array]:
        """Making it takes a pass over the data."""
        return self.run.target.log_density()

    def log_density(self, points: Array) -> Array:
        """The sampler's own, which is right even far out, where a marginal's table has ended."""
        with forgetting(), np.errstate(all="ignore"):
            return self._target(points)

    def log_heights(self, x: Array) -> Array:
        """Of a lone unknown's density, with an area of 1."""
        exact = self.exact[0]
        known = max(map(exact.point, (0.3, 0.5, 0.7)), key=exact.pdf)  # the median may lie between two modes
        logs = self.log_density(np.append(x, known)[:, None])
        return np.asarray(logs[:-1] - logs[-1] + np.log(exact.pdf(known)))
