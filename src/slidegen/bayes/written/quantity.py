"""The distribution of any expression in a written model's unknowns, before or after the data."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.tabulated import Tabulated
from slidegen.bayes.numeric.evaluate import divisors, evaluate, names_in, substituted
from slidegen.bayes.numeric.lattice import UNSURE
from slidegen.bayes.numeric.ranges import Range, range_of
from slidegen.bayes.numeric.transform import POLE, refuse_undefined
from slidegen.bayes.solved import Dependent
from slidegen.bayes.written import symbols
from slidegen.bayes.written.cloud import Cloud, uniforms
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.marginal import marginal, shortfalls
from slidegen.bayes.written.model import Model, split_element
from slidegen.bayes.written.posterior import posterior_of
from slidegen.bayes.written.refusals import Inexact
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Expression, Name
from slidegen.support.lazy import Array, np, special

if TYPE_CHECKING:
    from numpy.random import Generator

_POWERS = (16, 18, 19)  # of 2: the sizes of cloud to try in turn, where no data are in play
_WIDER = 1.5  # than their own distributions that the first few variables are drawn, so that tails are known
_MOST_WIDENED = 3
_HOPELESS = 8  # times the error allowed, past which more points would not help a moment


def _drawn(line: Line, shares: Array, values: Mapping[str, Array]) -> Array:
    given = [evaluate(argument, values) for argument in line.arguments]
    if line.law != "BetaBinomial":
        return LAWS[line.law].ask("ppf", (shares,), given)
    # scipy would search for each quantile of this one in Python.
    chances = LAWS["Beta"].ask("ppf", (np.random.default_rng(5).random(len(shares)),), given[1:])
    return LAWS["Binomial"].ask("ppf", (shares,), [given[0], chances])


@dataclass(frozen=True)
class Joint:
    """All the variables of a model, with any new ones, before or after the data."""

    model: Model
    is_prior: bool
    fresh: tuple[Line, ...] = ()  # a new row's outcomes, and a new group's unknowns

    def line_of(self, name: str) -> Line:
        if line := next((line for line in self.fresh if line.name == name), None):
            return line
        base, label = split_element(name)
        line = self.model.expanded[base]
        if not label:
            return line
        row = self.model.row_of(line, label)
        return Line(name, "", line.law, tuple(self.model.at_row(item, row) for item in line.arguments))

    def needs(self, formulas: Sequence[Expression]) -> tuple[list[str], list[Line]]:
        """The unknowns that come from the posterior; and in order, those drawn from their own lines."""
        informed = set() if self.is_prior else {line.name for line in self.model.informed}
        integrated: list[str] = []
        forward: dict[str, Line] = {}

        def visit(name: str) -> None:
            if split_element(name)[0] in informed:
                integrated.append(name)
            elif name not in forward:
                line = self.line_of(name)
                if not LAWS[line.law].scipy:
                    raise Problem(
                        f"the prior of {split_element(name)[0]} is improper, so this has no distribution"
                    )
                for used in names_in(*line.arguments):
                    visit(used)
                forward[name] = line

        for name in names_in(*formulas):
            visit(name)
        return list(dict.fromkeys(integrated)), list(forward.values())

    def range_of(self, formula: Expression) -> Range:
        def of_name(name: str) -> Range:
            line = self.line_of(name)
            if not isinstance(support := LAWS[line.law].support, str):
                return support
            ranges = [self.range_of(item) for item in line.arguments[: 2 if support == "ends" else 1]]
            return (ranges[0][0] if support == "ends" else 0.0), ranges[-1][1]

        return range_of(formula, {name: of_name(name) for name in names_in(formula)})

    def _extended(self, cloud: Cloud, forward: list[Line], *, widened: bool) -> Cloud:
        values, weights = dict(cloud.values), cloud.weights
        for index, line in enumerate(forward):
            shares = cloud.uniform(index)
            if widened:
                z = _WIDER * special.ndtri(shares)
                shares, weights = (
                    special.ndtr(z).clip(1e-15, 1 - 1e-15),
                    weights * np.exp(z**2 / 2 * (_WIDER**-2 - 1)),
                )
            values[line.name] = _drawn(line, shares, values)
        return replace(cloud, values=values, weights=weights / weights.sum())

    def clouds(self, formulas: Sequence[Expression]) -> Iterator[tuple[Cloud, float, float]]:
        """Ever larger ones with all that the formulas need, each with its tolerance and its bias."""
        integrated, forward = self.needs(formulas)
        widened = len(forward) <= _MOST_WIDENED
        if integrated:
            posterior = posterior_of(self.model)
            for level in range(len(posterior.powers)):
                cloud = self._extended(
                    posterior.cloud(level, integrated, len(forward)), forward, widened=widened
                )
                yield cloud, posterior.tolerance, posterior.method.bias
            return
        for power in _POWERS[: 3 if len(forward) < 20 else 1]:
            even = Cloud.even({}, uniforms(power, max(len(forward), 1)))
            yield self._extended(even, forward, widened=widened), 0.005 if widened else 0.03, 0.0

    def draws(self, formulas: Sequence[Expression], count: int) -> list[Array]:
        """Of equal weight, for figures. They are the same at every build."""
        integrated, forward = self.needs(formulas)
        shares = uniforms(math.ceil(math.log2(count)), max(len(forward), 1))[:count]
        cloud = Cloud.even({}, shares)
        with np.errstate(all="ignore"):
            if integrated:
                cloud = replace(posterior_of(self.model).draws(count, integrated), spare=shares)
            values = self._extended(cloud, forward, widened=False).values
            return [np.broadcast_to(evaluate(formula, values), count) for formula in formulas]

    def at_random(self, formulas: Sequence[Expression], count: int, rng: "Generator") -> list[Array]:
        """Independent draws, which unlike those above have the Monte Carlo error that theory says."""
        integrated, forward = self.needs(formulas)
        shares = rng.random((count, 1 + 2 * len(integrated) + len(forward))).clip(1e-16)
        cloud = Cloud.even({}, shares)
        with np.errstate(all="ignore"):
            if integrated:
                cloud = posterior_of(self.model).at_random(shares, integrated)
            values = self._extended(replace(cloud, spare=shares[:, ::-1]), forward, widened=False).values
            return [np.broadcast_to(evaluate(formula, values), count) for formula in formulas]

    def _marginal(self, formula: Expression, cloud: Cloud) -> Distribution:
        x = np.broadcast_to(evaluate(formula, cloud.values), cloud.weights.shape)
        refuse_undefined(x, cloud.weights)
        is_count = all(LAWS[self.line_of(name).law].discrete for name in names_in(formula))
        below = (np.broadcast_to(evaluate(item, cloud.values), x.shape) for item in divisors(formula))
        has_pole = any(divisor.min() < 0 < divisor.max() for divisor in below)
        found = marginal(
            cloud.only(np.isfinite(x)),
            x[np.isfinite(x)],
            self.range_of(formula),
            is_count=is_count,
        )
        return replace(found, moments=(POLE, POLE)) if has_pole and isinstance(found, Tabulated) else found

    def distribution(self, formula: Expression) -> Distribution:
        with np.errstate(all="ignore"):
            for cloud, tolerance, bias in self.clouds([formula]):
                found = self._marginal(formula, cloud)
                found = found.blurred(bias) if isinstance(found, Tabulated) else found
                of_quantiles, of_mean, of_sd = shortfalls(found, tolerance)
                if (
                    of_quantiles <= 1
                    and found.finest <= 1e-3
                    and not any(1 < excess < _HOPELESS for excess in (of_mean, of_sd))
                ):
                    break
        if of_quantiles > 1:
            raise Inexact("the error of this distribution stays too large")
        if not isinstance(found, Tabulated) or max(of_mean, of_sd) <= 1:
            return found
        return replace(
            found, moments=(UNSURE.format("mean") if of_mean > 1 else found.moments[0], UNSURE.format("sd"))
        )


@dataclass(frozen=True)
class Quantity(Dependent):
    source: Joint
    formula: Expression
    name: str

    def solve(self) -> Distribution:
        return self.source.distribution(self.formula)

    def function(self, formula: Expression, sources: Mapping[str, tuple[Any, int]]) -> Distribution:
        fresh: dict[str, Line] = {}
        meanings = {}
        for key, (quantity, row) in sources.items():
            own: dict[str, Expression] = {
                line.name: Name(f"{line.name}{row}") for line in quantity.source.fresh
            }
            for line in quantity.source.fresh:
                arguments = tuple(substituted(item, own) for item in line.arguments)
                fresh[f"{line.name}{row}"] = replace(line, name=f"{line.name}{row}", arguments=arguments)
            meanings[key] = substituted(quantity.formula, own)
        return replace(self.source, fresh=tuple(fresh.values())).distribution(substituted(formula, meanings))

    def __str__(self) -> str:
        return symbols.in_text(self.name)

    @property
    def tex(self) -> str:
        return symbols.in_tex(self.name)
