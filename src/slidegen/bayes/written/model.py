"""A model's lines with its data: what each name is, and the checks that need no integration.

A problem's `key` is the name whose line is at fault.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from slidegen.bayes.numeric.evaluate import names_in, parts, rewritten
from slidegen.bayes.written.columns import Columns, as_label
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line, used_by
from slidegen.support.diagnostics import Problem, did_you_mean
from slidegen.support.expression import Call, Constant, Expression, Name, call
from slidegen.support.memo import key_of

CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf, "Inf": math.inf}
_MOST_PARTS = 600  # of one expression, with the definitions put in


@contextmanager
def at_line(name: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        problem.key = problem.key or name
        raise


def element(name: str, label: str) -> str:
    return f"{name}[{label}]"


def split_element(name: str) -> tuple[str, str]:
    base, _, label = name.partition("[")
    return base, label[:-1]


def in_order(lines: Sequence[Line]) -> list[Line]:
    """Each after those that it uses."""
    by_name = {line.name: line for line in lines}
    uses = {line.name: [name for name in names_in(*line.arguments) if name in by_name] for line in lines}
    try:
        return [by_name[name] for name in TopologicalSorter(uses).static_order()]
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise Problem(
            f"these names depend on each other in a circle: {' -> '.join(cycle)}", key=cycle[0]
        ) from None


@dataclass(frozen=True)
class Model:
    lines: tuple[Line, ...]  # as written
    columns: Columns
    constants: dict[str, float]

    @cached_property
    def cache_key(self) -> str:
        """It stands in every number's key, so its parts are gone through once."""
        return key_of(self.lines, self.columns, self.constants)

    @cached_property
    def named(self) -> dict[str, Line]:
        return {line.name: line for line in self.lines}

    @cached_property
    def levels(self) -> dict[str, dict[str, float]]:
        """For each name that has an index: its labels, and their numbers in that column."""
        return {line.name: self.columns.named[line.index].levels for line in self.lines if line.index}

    @cached_property
    def expanded(self) -> dict[str, Line]:
        """In order, with constants and definitions put in. An indexed unknown stands as its bare name."""
        done: dict[str, Line] = {}
        for line in in_order(self.lines):
            with at_line(line.name):
                self._check_left(line)
                arguments = tuple(
                    rewritten(item, lambda part: self._meaning(part, done)) for item in line.arguments
                )
                if any(next(islice(parts(item), _MOST_PARTS, None), None) for item in arguments):
                    raise Problem(f"with its definitions put in, this has more than {_MOST_PARTS} parts")
                is_bounded = not any(
                    Constant(math.inf) in parts(item) or Constant(-math.inf) == item for item in arguments
                )
                law = "Uniform" if line.law == "Flat" and is_bounded else line.law  # which is proper
                done[line.name] = replace(line, law=law, arguments=arguments)
        return done

    def _check_left(self, line: Line) -> None:
        if line.index and line.name in self.columns.named:
            raise Problem(f"a line holds for every row, so write {line.name} without [{line.index}]")
        if line.index and line.index not in self.columns.named:
            hint = (
                did_you_mean(line.index, self.columns.named)
                or "; between [ and ] stands the column of groups"
            )
            raise Problem(f"the data has no column '{line.index}'{hint}")
        if not line.law and line.name in self.columns.named:
            raise Problem(
                f"{line.name} is a column of the data, so it cannot be defined too; choose another name"
            )

    def _meaning(self, node: Expression, done: Mapping[str, Line]) -> Expression | None:
        if isinstance(node, Name):
            return self._of_name(node.name, done)
        if isinstance(node, Constant):
            if isinstance(node.value, str):
                raise Problem(f'quoted text is compared with a column, as in (group == "{node.value}")')
            return None
        if node.function == "[":
            return self._of_indexed(node, done)
        if node.function in ("==", "!="):
            for name, text in (node.operands, node.operands[::-1]):
                if isinstance(name, Name) and name.name in self.columns.named and isinstance(text, Constant):
                    return call(node.function, name, Constant(self.number_of(name.name, text.value)))
        return None

    def number_of(self, name: str, value: float | str) -> float:
        """As the column holds it."""
        texts = self.columns.named[name].texts
        if not texts and isinstance(value, str):
            raise Problem(f"{name} is a column of numbers, so it is never '{value}'")
        if texts and as_label(value) not in texts:
            raise Problem(f"{name} is never '{as_label(value)}'{did_you_mean(as_label(value), texts)}")
        return texts.index(as_label(value)) if texts else float(value)

    def _of_name(self, name: str, done: Mapping[str, Line]) -> Expression:
        if column := self.columns.named.get(name):
            if column.texts:
                ways = f'index by it, as in a[{name}], or compare it, as in ({name} == "{column.texts[0]}")'
                raise Problem(f"{name} is a column of text, not of numbers; {ways}")
            return Name(name)
        if line := done.get(name):
            if line.index:
                raise Problem(f"there is a {name} for each {line.index}, so write {name}[{line.index}]")
            return Name(name) if line.law else line.arguments[0]
        if (value := (CONSTANTS | self.constants).get(name)) is not None:
            return Constant(value)
        hint = did_you_mean(name, [*self.named, *self.columns.named, *self.constants], 0.7)
        advice = f"; give it a prior, as in {name} ~ Normal(0, 10), or a column in the data"
        raise Problem(
            f"unknown name '{name}'{hint}" if hint and len(name) > 2 else f"'{name}' has no prior{advice}"
        )

    def _of_indexed(self, node: Call, done: Mapping[str, Line]) -> Expression:
        name, index = node.operands
        assert isinstance(name, Name)
        if (line := done.get(name.name)) is None or not line.index:
            self._of_name(name.name, done)
            raise Problem(f"there is only one {name.name}; for one in each group, index its own line too")
        if isinstance(index, Constant):
            return self.for_label(line, self.label_of(line.name, index.value))
        if index != Name(line.index):
            raise Problem(f"{line.name} is indexed by {line.index} in its own line, and must be here too")
        return name if line.law else line.arguments[0]

    def label_of(self, name: str, given: object) -> str:
        if (label := as_label(given)) not in self.levels[name]:
            hint = (
                did_you_mean(label, self.levels[name])
                or f"; the first is {next(iter(self.levels[name]), 'missing')}"
            )
            raise Problem(f"{self.named[name].index} has no label '{label}'{hint}")
        return label

    def row_of(self, line: Line, label: str) -> dict[str, float]:
        """The first row of a group."""
        at = self.columns.named[line.index].numbers.index(self.levels[line.name][label])
        return {name: column.numbers[at] for name, column in self.columns.named.items()}

    def for_label(self, line: Line, label: str) -> Expression:
        """What an expanded line with an index names, for one of its labels."""
        if line.law:
            return Name(element(line.name, label))
        return self.at_row(line.arguments[0], self.row_of(line, label))

    def at_row(self, node: Expression, row: Mapping[str, float]) -> Expression:
        """With the row's numbers for its columns, and its own group's unknowns."""

        def filled(part: Expression) -> Expression | None:
            if isinstance(part, Name) and part.name in row:
                return Constant(row[part.name])
            if not (isinstance(part, Name) and part.name in self.levels):
                return None
            number = row.get(self.named[part.name].index)
            labels = (label for label, known in self.levels[part.name].items() if known == number)
            return Name(element(part.name, label)) if (label := next(labels, None)) is not None else None

        return rewritten(node, filled)

    @cached_property
    def outcomes(self) -> list[Line]:
        return [line for line in self.expanded.values() if line.law and line.name in self.columns.named]

    @cached_property
    def unknowns(self) -> list[Line]:
        return [line for line in self.expanded.values() if line.law and line.name not in self.columns.named]

    def ancestors(self, lines: Iterable[Line]) -> list[Line]:
        """The unknowns that these lines depend on, in order."""
        needed = {split_element(name)[0] for name in used_by(lines)}
        for line in reversed(self.unknowns):
            if line.name in needed:
                needed |= {split_element(name)[0] for name in names_in(*line.arguments)}
        return [line for line in self.unknowns if line.name in needed]

    @cached_property
    def informed(self) -> list[Line]:
        """The unknowns that the data say something of. The others just follow from their lines."""
        return self.ancestors(self.outcomes) if self.columns.n else []

    def columns_of(self, *nodes: Expression) -> list[str]:
        """Those that are needed to work these out for a row."""
        names = (self.named[name].index if name in self.levels else name for name in names_in(*nodes))
        return [name for name in dict.fromkeys(names) if name in self.columns.named]

    def elements(self, line: Line) -> list[str]:
        """Its name, or one for each of its labels."""
        return [element(line.name, label) for label in self.levels[line.name]] if line.index else [line.name]

    def size_of(self, line: Line) -> int:
        return len(self.levels[line.name]) if line.index else 1

    @property
    def improper(self) -> list[str]:
        return [line.name for line in self.unknowns if not LAWS[line.law].scipy]
