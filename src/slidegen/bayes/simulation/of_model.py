"""A written model as what is sampled. Unlike its integration, this takes every group's unknown as it is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from slidegen.bayes.simulation.targets import Target
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model
from slidegen.bayes.written.quantity import Joint
from slidegen.bayes.written.target import Outcome, Values, rows_for
from slidegen.support.expression import Name
from slidegen.support.lazy import Array, np

if TYPE_CHECKING:
    from numpy.random import Generator


@dataclass(frozen=True)
class OfModel(Target):
    model: Model

    @cached_property
    def _own_names(self) -> dict[Line, list[str]]:
        """In the order in which they were written."""
        model = self.model
        lines = sorted(model.unknowns, key=lambda line: list(model.named).index(line.name))
        return {line: model.elements(line) for line in lines}

    @property
    def names(self) -> list[str]:
        return [name for names in self._own_names.values() for name in names]

    @property
    def cost(self) -> int:
        return len(self.names) + self.model.columns.n

    @property
    def discrete(self) -> list[str]:
        return [line.name for line in self.model.unknowns if LAWS[line.law].discrete]

    def bounds(self) -> list[tuple[float, float]]:
        return [Joint(self.model, is_prior=False).range_of(Name(name)) for name in self.names]

    def log_density(self) -> Callable[[Array], Array]:
        model, starts = self.model, np.cumsum([0, *map(len, self._own_names.values())]).tolist()
        priors = [(line, LAWS[line.law], rows_for(model, line)) for line in self._own_names]
        outcomes = [Outcome(model, line) for line in model.outcomes if model.informed]

        def at(points: Array) -> Array:
            values: Values = {
                line.name: points[:, starts[at] : starts[at + 1]] for at, line in enumerate(self._own_names)
            }
            total: Array = sum(outcome(values).sum(axis=1) for outcome in outcomes)
            for line, law, rows in priors:
                x, given = values[line.name], rows.evaluate(line.arguments, values)
                low, high = law.bounds(*given)
                logs = np.where((low < x) & (x < high), law.log_density(x, *given), -np.inf)
                total = total + logs.sum(axis=1)
            return np.where(total < np.inf, total, -np.inf)

        return at

    def independent(self, count: int, rng: "Generator") -> Array:
        return np.column_stack(
            Joint(self.model, is_prior=False).at_random(list(map(Name, self.names)), count, rng)
        )
