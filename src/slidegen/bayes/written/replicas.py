"""A written model's outcome, simulated again at the same rows and in the same groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from slidegen.bayes.numeric.evaluate import names_in
from slidegen.bayes.replicas import Replicas
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model, split_element
from slidegen.bayes.written.quantity import Joint
from slidegen.bayes.written.target import Rows, Values
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.expression import Name
from slidegen.support.lazy import Array, np


def outcome_named(model: Model, name: object) -> Line:
    outcomes = {line.name: line for line in model.outcomes}
    if not outcomes:
        raise Problem("this model has no data; give its scenario some, as in data: {y: [...]}")
    if name is None and len(outcomes) > 1:
        raise Problem(f'this model has several outcomes; name one, as in outcome="{model.outcomes[0].name}"')
    if name is not None and str(name) not in outcomes:
        raise Problem(unknown("outcome", str(name), outcomes))
    return model.outcomes[0] if name is None else outcomes[str(name)]


def drawn(joint: Joint, lines: Sequence[Line], count: int) -> Values:
    """Of these unknowns, as Rows takes them."""
    names = {line.name: joint.model.elements(line) for line in lines}
    found = iter(joint.draws([Name(name) for own in names.values() for name in own], count))
    return {name: np.column_stack([next(found) for _ in own]) for name, own in names.items()}


@dataclass(frozen=True)
class OfWritten(Replicas):
    model: Model
    line: Line

    @cached_property
    def _rows(self) -> Rows:
        return Rows(self.model, np.s_[:])

    @property
    def affordable(self) -> int:
        return min(super().affordable, 2500 if self.model.levels else 10_000)  # groups are slow to draw

    def unknowns(self, count: int, random: Any) -> dict[str, Array]:
        used = {split_element(name)[0] for name in names_in(*self.line.arguments)}
        lines = [line for line in self.model.unknowns if line.name in used]
        return drawn(Joint(self.model, self.is_prior), lines, count)

    def given(self, unknowns: dict[str, Array], random: Any) -> Array:
        size = len(next(iter(unknowns.values()))), self.data.n
        given = self._rows.evaluate(self.line.arguments, unknowns)
        if self.line.law == "Normal" and np.all(given[1] >= 0):  # the usual one, in half of scipy's time
            return given[0] + given[1] * random.standard_normal(size)
        if self.line.law == "Poisson":  # numpy's counts have 63 bits
            given = [np.minimum(given[0], 1e18)]
        if self.line.law in ("Binomial", "BetaBinomial"):
            given[0] = np.asarray(given[0]).astype(int)
        try:
            return LAWS[self.line.law].ask("rvs", (), given, size=size, random_state=random)
        except ValueError:
            raise Problem(
                f"{self.line.name} cannot be simulated: the {'prior' if self.is_prior else 'posterior'} "
                f"gives its {self.line.law} parameters that are out of range, or too extreme"
            ) from None
