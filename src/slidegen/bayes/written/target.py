"""The log of prior times likelihood, at many points at once, in coordinates that have no bounds."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from slidegen.bayes.numeric.evaluate import evaluate, names_in
from slidegen.bayes.written.laws import LAWS, Bounds, placed, trials_by_logit, unbounded
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model, split_element
from slidegen.support.expression import Call, Expression, Name
from slidegen.support.lazy import Array, np, special

Values = dict[str, Array]  # a row for each point, and a column for each of an unknown's labels
CELLS = 100_000  # in one array, which then stays in the processor's cache


class _OnDemand(dict[str, Array]):
    def __init__(self, find: Callable[[str], Array]) -> None:
        self.find = find

    def __missing__(self, name: str) -> Array:
        return self.setdefault(name, self.find(name))


class Rows:
    """Some rows of the data, at which expressions are worked out."""

    def __init__(self, model: Model, which: Array) -> None:
        self.model = model
        self.columns = {name: values[which] for name, values in model.columns.arrays().items()}
        self.groups = {
            name: np.searchsorted(list(levels.values()), self.columns[model.named[name].index])
            for name, levels in model.levels.items()
        }

    def _value(self, name: str, values: Values) -> Array:
        if name in self.columns:
            return self.columns[name]
        base, label = split_element(name)
        if base != name:
            return values[base][..., [list(self.model.levels[base]).index(label)]]
        return values[name][..., self.groups[name]] if name in self.groups else values[name]

    def evaluate(self, nodes: Sequence[Expression], values: Values) -> list[Array]:
        known = _OnDemand(lambda name: self._value(name, values))
        return [evaluate(node, known) for node in nodes]


def rows_for(model: Model, line: Line) -> Rows:
    """The first row of each of an unknown's groups."""
    if not line.index:
        return Rows(model, np.s_[:0])
    return Rows(model, np.unique(model.columns.named[line.index].numbers, return_index=True)[1])


class Outcome:
    """An observed line. Rows that the model cannot tell apart are worked out once."""

    def __init__(self, model: Model, line: Line, first: str = "", among: Array = None) -> None:
        """The rows are sorted by the column `first`. `among` marks the rows to take, if not all."""
        table = model.columns.arrays()
        which = np.arange(model.columns.n) if among is None else np.flatnonzero(among)
        self.arguments, self.log_density = line.arguments, LAWS[line.law].log_density
        is_normal = line.law == "Normal"  # whose rows need only their number, mean and scatter
        keys = [
            *filter(None, [first]),
            *model.columns_of(*line.arguments),
            *([] if is_normal else [line.name]),
        ]
        stacked = np.column_stack([np.zeros(len(which)), *(table[name][which] for name in keys)])
        _, kept, kinds, self.counts = np.unique(stacked, True, True, True, axis=0)
        self.rows, y = Rows(model, which[kept]), table[line.name][which]
        self.y = np.bincount(kinds.ravel(), y) / self.counts if is_normal else y[kept]
        self.repeats, self.scatter = len(kept) < len(y), None
        if self.repeats and is_normal:
            self.scatter = np.bincount(kinds.ravel(), (y - self.y[kinds.ravel()]) ** 2)
        chance = line.arguments[-1]
        if (
            line.law in ("Bernoulli", "Binomial")
            and isinstance(chance, Call)
            and chance.function == "inv_logit"
        ):
            self.arguments = (*line.arguments[:-1], chance.operands[0])
            self.log_density = lambda k, *given: trials_by_logit(k, *(1.0, *given)[-2:])

    def __call__(self, values: Values) -> Array:
        """For each point and row."""
        given = self.rows.evaluate(self.arguments, values)
        logs = self.log_density(self.y, *given)
        if not self.repeats:
            return logs
        return logs * self.counts - (0 if self.scatter is None else self.scatter / (2 * given[1] ** 2))


class Target:
    def __init__(self, model: Model, unknowns: Sequence[Line]) -> None:
        self.model, self.unknowns = model, unknowns
        self.rows = {line.name: rows_for(model, line) for line in unknowns}
        starts = np.cumsum([0, *map(model.size_of, unknowns)])
        self.slots = {line.name: slice(*starts[at : at + 2]) for at, line in enumerate(unknowns)}
        self.size = int(starts[-1])
        self.standardised = {
            line.name for line in unknowns if line.law == "Normal" and names_in(line.arguments[1])
        }

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [Outcome(self.model, line) for line in self.model.outcomes]

    @property
    def cost(self) -> int:
        """How many densities one point takes."""
        return self.size + sum(len(outcome.y) for outcome in self.outcomes)

    def _bounds(self, line: Line, given: list[Array]) -> Bounds | None:
        """The data bound an end of a Uniform. Left to the likelihood, that would be a cliff."""
        low, high = LAWS[line.law].bounds(*given)
        for outcome in self.model.outcomes:
            if outcome.law == "Uniform" and Name(line.name) in outcome.arguments and not line.index:
                y = self.model.columns.named[outcome.name].numbers
                is_low = outcome.arguments[0] == Name(line.name)
                return (low, np.minimum(high, min(y))) if is_low else (np.maximum(low, max(y)), high)
        return None

    def _placed(self, line: Line, t: Array, given: list[Array]) -> tuple[Array, Array]:
        """Under an unknown sd a Normal's coordinate is its z-score, or a funnel's neck would be a peak."""
        if line.name in self.standardised:
            return given[0] + given[1] * t, LAWS["Normal"].log_density(t, 0, 1) + 0 * np.log(given[1])
        return placed(LAWS[line.law], t, given, self._bounds(line, given))

    def prior(self, t: Array) -> tuple[Values, Array]:
        values: Values = {}
        total = np.zeros(len(t))
        for line in self.unknowns:
            own, given = t[:, self.slots[line.name]], self.rows[line.name].evaluate(line.arguments, values)
            values[line.name], log = self._placed(line, own, given)
            total += np.broadcast_to(log, own.shape).sum(axis=1)
        return values, total

    def log_likelihood(self, values: Values, count: int, *, roughly: bool) -> Array:
        return sum(outcome(values).sum(axis=-1) for outcome in self.outcomes)

    def __call__(self, t: Array, *, roughly: bool = False, prior_power: float = 1) -> Array:
        """It is nan where it cannot be worked out, or where a parameter is out of its range."""
        logs, step = np.empty(len(t)), max(CELLS // self.cost, 1)
        for start in range(0, len(t), step):
            values, prior = self.prior(t[start : start + step])
            logs[start : start + step] = prior_power * prior + self.log_likelihood(
                values, len(prior), roughly=roughly
            )
        return np.where(logs == np.inf, np.nan, logs)

    def from_prior(self, shares: Array) -> Array:
        """Points at these quantiles. Under a flat prior they lie near 0, or near the data."""
        t: Array = np.zeros(shares.shape)
        values: Values = {}
        y = np.asarray(self.model.columns.named[self.model.outcomes[0].name].numbers)
        for line in self.unknowns:
            law, slot = LAWS[line.law], self.slots[line.name]
            given = self.rows[line.name].evaluate(line.arguments, values)
            own = self._bounds(line, given)
            low, high = own or law.bounds(*given)
            is_line = np.isinf(low).all() and np.isinf(high).all()
            if line.name in self.standardised:
                found = special.ndtri(shares[:, slot])
            elif law.scipy and not own:
                found = unbounded(law.ask("ppf", (shares[:, slot],), given), low, high)
            else:
                found = np.tan(math.pi * (shares[:, slot] - 0.5))
                if is_line:
                    found[1::2] = np.quantile(y, shares[1::2, slot])
            t[:, slot] = np.nan_to_num(found if is_line else np.clip(found, -15, 15))
            values[line.name] = self._placed(line, t[:, slot], given)[0]
        return t


def by_name(model: Model, values: Mapping[str, Any]) -> dict[str, Array]:
    """A column for each unknown, and for each label of one that has an index."""
    found = {name: value[:, 0] for name, value in values.items() if name not in model.levels}
    for name in values.keys() & model.levels.keys():
        found |= dict(zip(model.elements(model.named[name]), values[name].T, strict=True))
    return found
