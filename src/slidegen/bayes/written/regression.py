"""An outcome's expectation along one predictor, with the others held."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from slidegen.bayes.numeric.evaluate import evaluate, names_in, parts, substituted
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model
from slidegen.bayes.written.quantity import Joint
from slidegen.support.expression import Call, Constant, Expression, Name
from slidegen.support.lazy import Array, np, special

Row = dict[str, float]
# The parameter that is the expectation, or for a Cauchy the centre. Of trials, it is that of the proportion.
_CENTRES = {
    "Normal": 0,
    "StudentT": 1,
    "Cauchy": 0,
    "Laplace": 0,
    "Poisson": 0,
    "Bernoulli": 0,
    "Binomial": 1,
}
TRIALS = ("Binomial", "BetaBinomial")


def _terms(node: Expression, joined_by: str, inverse: str) -> list[Expression]:
    """The factors of a product, or the terms of a sum."""
    if isinstance(node, Call) and node.function in ("(", joined_by, inverse):
        kept = node.operands[: len(node.operands) - 1] if node.function == inverse else node.operands
        return [term for operand in kept for term in _terms(operand, joined_by, inverse)]
    return [node]


def _proportional_to(node: Expression) -> list[Expression]:
    found = []
    for factor in _terms(node, "*", "/"):
        found.append(factor)
        if isinstance(factor, Call) and factor.function == "exp":
            for term in _terms(factor.operands[0], "+", "-"):
                if isinstance(term, Call) and term.function == "log":  # an offset
                    found += _terms(term.operands[0], "*", "/")
    return found


def size_of_row(model: Model, line: Line, x: object) -> Expression:
    """What an outcome is divided by, so that rows can be compared: its trials, its exposure, or 1."""
    if line.law in TRIALS:
        return line.arguments[0]
    factors = _proportional_to(line.arguments[0]) if line.law == "Poisson" else []
    every = list(parts(line.arguments[0]))
    for name, column in model.columns.named.items():
        is_factor = Name(name) in factors and every.count(Name(name)) == 1
        if is_factor and name != x and min(column.numbers, default=1) > 0:
            return Name(name)
    return Constant(1.0)


def centre_arguments(line: Line) -> Sequence[Expression]:
    return [line.arguments[_CENTRES[line.law]]] if line.law in _CENTRES else line.arguments


class Band(NamedTuple):
    """With a number for each x. It is nan where the model has no value."""

    mean: Array
    median: Array
    low: Array
    high: Array
    error: Array  # of the mean
    some: Array  # a row for each of a few draws


@dataclass(frozen=True)
class Regression:
    model: Model
    line: Line
    x: str
    size: Expression
    rows: tuple[Row, ...]  # the columns for each curve; x too, if it has labels
    is_prior: bool
    is_predicted: bool  # whether new outcomes will be asked for

    def _at(self, node: Expression, row: Row) -> Expression:
        """A new group's unknowns have a star."""
        node = self.model.at_row(node, row)
        return substituted(node, {name: Name(f"{name}*") for name in self.model.levels})

    @cached_property
    def _draws(self) -> dict[str, Array]:
        needed = self.line.arguments if self.is_predicted else centre_arguments(self.line)
        fresh: dict[str, Line] = {}
        names: dict[str, None] = {}
        for row in self.rows:
            used = names_in(*(self._at(node, row) for node in needed))
            names |= dict.fromkeys(name for name in used if name != self.x)
            for line in self.model.unknowns:
                if f"{line.name}*" in used:
                    arguments = tuple(self._at(node, row) for node in line.arguments)
                    fresh[line.name] = replace(line, name=f"{line.name}*", index="", arguments=arguments)
        groups = sum("[" in name for name in names)  # which are slow to draw
        count = 16384 if not groups else 8192 if groups <= 3 else 4096 if groups <= 12 else 1024
        joint = Joint(self.model, self.is_prior, tuple(fresh.values()))
        return dict(zip(names, joint.draws([Name(name) for name in names], count), strict=True))

    def _worked_out(self, nodes: Sequence[Expression], row: Row, x: Array, count: int) -> list[Array]:
        """Each has a row for each x, and a column for each draw."""
        filled = [self._at(node, row) for node in nodes]
        count = min([count, *map(len, self._draws.values())])
        values = {name: draws[:count] for name, draws in self._draws.items()} | {self.x: x[:, None]}
        return [np.broadcast_to(evaluate(node, values), (len(x), count)) for node in filled]

    def band(self, row: Row, x: Array, level: float, some: int = 0) -> Band:
        law = self.line.law
        with np.errstate(all="ignore"):
            size = Constant(1.0) if law == "Binomial" else self.size
            divisor, *given = self._worked_out([size, *centre_arguments(self.line)], row, x, 16384)
            draws = (given[0] if law in _CENTRES else LAWS[law].ask("mean", (), given)) / divisor
            ordered, count = np.sort(draws, axis=1), draws.shape[1]
            ordered[np.isnan(ordered[:, -1])] = np.nan
            ends = (
                ordered[:, int(share * (count - 1) + 0.5)]
                for share in (0.5, 0.5 - level / 2, 0.5 + level / 2)
            )
            error = ordered.std(axis=1) / np.sqrt(count)
            median, low, high = ends
            return Band(ordered.mean(axis=1), median, low, high, error, draws[:, :some].T)

    def predicted(self, row: Row, x: Array, level: float) -> Array:
        """The ends of the interval for a new outcome. Every x has the same draws, which keeps them smooth."""
        law, tails = LAWS[self.line.law], np.array([0.5 - level / 2, 0.5 + level / 2])
        with np.errstate(all="ignore"):
            is_normal = self.line.law == "Normal"  # whose quantiles are quick, without scipy.stats
            count = 1024 if law.discrete else 16384 if is_normal else 4096
            size, *given = self._worked_out([self.size, *self.line.arguments], row, x, count)
            shares = (np.random.default_rng(6).permutation(size.shape[1]) + 0.5) / size.shape[1]
            if not law.discrete:
                new = (
                    given[0] + given[1] * special.ndtri(shares)
                    if is_normal
                    else law.ask("ppf", (shares,), given)
                )
                new.sort(axis=1)
                return np.where(np.isnan(new[:, -1]), np.nan, new[:, (tails * len(shares)).astype(int)].T)
            if self.line.law == "BetaBinomial":  # whose cdf scipy would add up in Python
                law, given = LAWS["Binomial"], [given[0], LAWS["Beta"].ask("ppf", (shares,), given[1:])]
            low, high = np.full((2, len(x)), -1.0), np.full((2, len(x)), np.inf)
            while np.any(is_open := (high - low > np.maximum(1, low / 1000)) & (low < 1e15)):
                trial = np.where(np.isinf(high), 4 * low + 7, (low + high) // 2)[is_open]
                tail, at = np.nonzero(is_open)
                is_past = (
                    law.ask("cdf", (trial[:, None],), [own[at] for own in given]).mean(axis=1) >= tails[tail]
                )
                low[is_open], high[is_open] = np.where(is_past, [low[is_open], trial], [trial, high[is_open]])
            return high / size[:, 0]

    def observed(self) -> Array:
        """The outcome of each row, on the scale of the curves."""
        columns = self.model.columns.arrays()
        with np.errstate(all="ignore"):
            return columns[self.line.name] / evaluate(self.size, columns)
