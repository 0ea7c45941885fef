"""A written model as a lecture meets it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import About, Distribution, number
from slidegen.bayes.families.improper import Improper
from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.numeric.evaluate import evaluate, names_in, substituted
from slidegen.bayes.numeric.formula import Formula
from slidegen.bayes.scenario import Stated
from slidegen.bayes.written import symbols
from slidegen.bayes.written.columns import as_label
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line, used_by
from slidegen.bayes.written.model import Model, element, split_element
from slidegen.bayes.written.posterior import posterior_of
from slidegen.bayes.written.quantity import Joint, Quantity
from slidegen.support.diagnostics import Problem, did_you_mean, unknown
from slidegen.support.expression import Constant, Expression, Name
from slidegen.support.memo import remembered
from slidegen.support.printing import Parameter, Precise, Typed, error_of

NEW = "new"  # as a label: a group that the data do not have


@remembered
def _log_evidence(model: Model) -> tuple[float, float]:
    found = posterior_of(model).log_evidence
    return found, error_of(found)


@remembered
def _number(argument: Expression) -> float:
    return float(evaluate(argument, {}))


class Groups(dict[str, Distribution]):
    """An unknown for each label. 7 and "7" are the same one, as are (1, 2) and "1, 2"."""

    def __missing__(self, label: Any) -> Distribution:
        text = ",".join(map(as_label, label)) if isinstance(label, tuple) else as_label(label)
        for spelt in (text, text.replace(", ", ",")):
            if spelt in self:
                return self[spelt]
        raise Problem(unknown("label", text, self))


@dataclass(frozen=True)
class Written(Stated):
    model: Model
    labels: dict[str, str] = field(default_factory=dict)  # for axes, by name

    @cached_property
    def _joints(self) -> dict[bool, Joint]:
        return {is_prior: Joint(self.model, is_prior) for is_prior in (True, False)}

    def axis_label(self, name: str) -> str:
        return self.labels.get(name, symbols.in_text(name))

    def _distribution(
        self, name: str, formula: Expression, fresh: tuple[Line, ...], row: object, *, is_prior: bool
    ) -> Distribution:
        line, joint = self.model.expanded[split_element(name)[0]], self._joints[is_prior]
        role = "predictive" if line in self.model.outcomes else "prior" if is_prior else "posterior"
        seen = "" if is_prior or not self.model.columns.n else f"n = {self.model.columns.n}"
        about = About(role, symbols.in_text(name), self.labels.get(name, ""), self.name, seen)
        found: Distribution = Quantity(replace(joint, fresh=fresh), formula, name, about=about)
        vars(found).update(scenario=self, joint=joint, row=row)
        own = replace(joint, fresh=fresh).line_of(formula.name) if isinstance(formula, Name) else None
        informed = [] if is_prior else [line.name for line in self.model.informed]
        if own is None or names_in(*own.arguments) or split_element(own.name)[0] in informed:
            return found
        # A prior that depends on nothing is known by name.
        given = [
            Typed(float(item.value)) if isinstance(item, Constant) else _number(item)
            for item in own.arguments
        ]
        named = (
            Improper(Formula("1"), (given[0], given[1]))
            if own.law == "Flat"
            else DISTRIBUTIONS[own.law](*given)
        )
        named = named.describing(about)
        vars(named).update(scenario=self, variable=found if named.proper else named)
        return named

    def _at_row(self, name: str, row: Mapping[str, float], token: object, *, is_prior: bool) -> Any:
        model, line = self.model, self.model.expanded[name]
        is_outcome = line in model.outcomes
        if line.index and line.index not in row and token is None:
            labels = model.levels[name]
            return Groups(
                {
                    label: self._distribution(
                        element(name, label), model.for_label(line, label), (), None, is_prior=is_prior
                    )
                    for label in labels
                }
            )
        fresh: dict[str, Line] = {}

        def filled(node: Expression) -> Expression:
            if missing := [column for column in model.columns_of(node) if column not in row]:
                given = ", ".join(f"{column}=..." for column in missing)
                hint = f', with {missing[0]}="{NEW}" for a new group' if missing[0] in self.indexes else ""
                raise Problem(
                    f"{name} depends on {' and '.join(missing)}; write {self.name}.at({given}).{name}{hint}"
                )
            node = model.at_row(node, row)
            new = [used for used in names_in(node) if used in model.levels]
            for used in new:
                fresh[used] = Line(
                    f"{used}*", "", model.named[used].law, tuple(map(filled, model.expanded[used].arguments))
                )
            return substituted(node, {used: Name(f"{used}*") for used in new})

        if is_outcome:
            fresh[name] = Line(f"{name}*", "", line.law, tuple(map(filled, line.arguments)))
        formula = Name(f"{name}*") if is_outcome else filled(Name(name) if line.law else line.arguments[0])
        return self._distribution(name, formula, tuple(fresh.values()), token, is_prior=is_prior)

    @property
    def indexes(self) -> set[str]:
        return {line.index for line in self.model.lines if line.index}

    def _namespace(self, what: str, row: Mapping[str, float], token: object, *, is_prior: bool) -> Namespace:
        example = f"{self.name}.{what}.{(self.model.unknowns or self.model.lines)[0].name}"
        make = partial(self._at_row, row=row, token=token, is_prior=is_prior)
        return Namespace(example, list(self.model.named), make, self)

    @cached_property
    def prior(self) -> Namespace:
        return self._namespace("prior", {}, None, is_prior=True)

    @cached_property
    def posterior(self) -> Namespace:
        return self._namespace("posterior", {}, None, is_prior=False)

    def number_at(self, column: str, value: Any) -> float:
        """A new row's value, as its column would hold it. A new group has none of the column's numbers."""
        columns = self.model.columns.named
        if column not in columns:
            raise Problem(unknown("column", column, columns))
        if column in self.indexes and as_label(value) not in (levels := columns[column].levels):
            if value == NEW:
                return math.inf
            hint = did_you_mean(as_label(value), levels) or f'; for a new group, write {column}="{NEW}"'
            raise Problem(f"{column} has no label '{as_label(value)}'{hint}")
        if column in self.indexes:
            return columns[column].levels[as_label(value)]
        if not columns[column].texts:
            value = number(column, float(value) if isinstance(value, bool) else value)
        return self.model.number_of(column, value)

    def at(self, *, prior: bool = False, **row: Any) -> Namespace:
        numbers = {column: self.number_at(column, value) for column, value in row.items()}
        return self._namespace("at(...)", numbers, object(), is_prior=bool(prior))

    @property
    def outcome(self) -> Line:
        """With no data, the one unknown that nothing depends on."""
        used = used_by(line for line in self.model.expanded.values() if line.law)
        found = self.model.outcomes or [line for line in self.model.unknowns if line.name not in used]
        if len(found) != 1:
            raise Problem(
                f"this model has several outcomes; name one, as in {self.name}.at().{found[0].name}"
            )
        return found[0]

    @property
    def predictive(self) -> Distribution:
        found: Distribution = getattr(self.posterior, self.outcome.name)
        return found

    def unknowns(self, *, prior: bool = False) -> dict[str, Distribution]:
        """Each one, and each label's. Those that the groups share come first."""
        values = self.prior if prior else self.posterior
        lines = sorted(
            (line for line in self.model.lines if line.law and line.name not in self.model.columns.named),
            key=lambda line: bool(line.index),
        )
        found: dict[str, Distribution] = {}
        for line in lines:
            own = getattr(values, line.name)
            found |= (
                {element(line.name, label): own[label] for label in own} if line.index else {line.name: own}
            )
        return found

    @property
    def log_evidence(self) -> float:
        if flat := self.model.improper:
            raise Problem(
                f"the prior of {flat[0]} is improper, so its scale is arbitrary, and there is no evidence"
            )
        value, error = _log_evidence(self.model) if self.model.informed else (0.0, 0.0)
        return Precise(value, error=error)

    def column(self, name: str) -> Data:
        column, law = self.model.columns.named[name], getattr(self.model.named.get(name), "law", "")
        values, n = column.numbers, len(column.numbers)
        total = math.fsum(values)
        spread = math.dist(values, [total / n] * n) / n if n else 0
        is_count = LAWS[law].discrete if law else bool(column.texts)
        return Data(
            n,
            Parameter(total),
            values,
            standard_error=spread or math.inf,
            counts=is_count,
            results=column.texts,
            label=self.axis_label(name),
            yes_or_no=law == "Bernoulli",
        )

    @property
    def observed(self) -> list[Data]:
        if not self.model.informed:
            raise Problem(f"{self.name} has no data yet")
        return [self.column(line.name) for line in self.model.outcomes]

    @cached_property
    def data(self) -> Namespace:
        columns = self.model.columns
        known: dict[str, Any] = {"n": columns.n, **self.model.constants}
        example = f"{self.name}.data.{next(iter(columns.named), 'n')}"
        return Namespace(
            example,
            [*known, *columns.named],
            lambda name: self.column(name) if name in columns.named else known[name],
            self,
        )
