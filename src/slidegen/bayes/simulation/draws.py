"""Draws of one quantity, as a lecture meets them: a distribution that knows its run and the exact answer."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from slidegen.bayes import arithmetic
from slidegen.bayes.distribution import Distribution, number
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.numeric.evaluate import evaluate, names_in, substituted
from slidegen.bayes.numeric.transform import refuse_undefined
from slidegen.bayes.scenario import Imported, Stated
from slidegen.bayes.simulation.runs import Run
from slidegen.bayes.simulation.sample import Sample
from slidegen.bayes.solved import Solved
from slidegen.support.algebra import in_words, with_brackets
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Constant, Expression, Name, call
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import Precise, error_of

_LINE = (-math.inf, math.inf)


def variable(run: int, name: str) -> Name:
    """How a formula names an unknown of one of its runs."""
    return Name(f"{run}:{name}")


@dataclass(frozen=True)
class Draws(Solved):
    runs: tuple[Run, ...]  # more than one after arithmetic, which pairs them draw by draw
    formula: Expression
    exact: Distribution | None = None  # what they are draws of, where that is known

    family = "draws"

    @property
    def run(self) -> Run:
        return self.runs[0]

    def whole(self) -> Array:
        """With the warm-up, and a row for each chain."""
        shape = self.run.chains, self.run.warmup + self.run.n
        places = {name: name.partition(":") for name in names_in(self.formula)}
        runs = {name: (self.runs[int(at)], own) for name, (at, _, own) in places.items()}
        columns = {name: run.column(own) for name, (run, own) in runs.items()}
        with np.errstate(all="ignore"):
            values = np.broadcast_to(evaluate(self.formula, columns), shape)
        refuse_undefined(values, np.full(shape, 1 / values.size))
        return values

    def kept(self) -> Array:
        return self.whole()[:, self.run.warmup :]

    def solve(self) -> Distribution:
        kept, is_independent = self.kept(), all(run.is_independent for run in self.runs)
        if self.exact is not None:
            with suppress(Problem):  # arithmetic on draws can go where integration does not
                return Sample(kept, is_independent, self.exact.discrete, self.exact.support)
        return Sample(kept, is_independent, not np.any(kept % 1), _LINE)

    @property
    @remembered
    def values(self) -> list[float]:
        """Of one chain after another."""
        return list(self.kept().ravel().tolist())

    @property
    def n(self) -> int:
        return self.run.chains * self.run.n

    @property
    def acceptance(self) -> float:
        return self.run.acceptance

    @property
    def sd(self) -> float:
        """It is no probability, so it takes no further digits to stay short of 1."""
        return Precise(sd := self._asked("sd"), share=False, error=error_of(sd))

    @property
    def is_fixed(self) -> bool:
        """All are one number, and not because a chain of ours is stuck."""
        return self.exact is None and self.point(0) == self.point(1)

    @property
    def ess(self) -> int:
        return cast(int, self._asked("ess"))

    @property
    def rhat(self) -> float:
        return Precise(self._asked("rhat"), share=False)

    @property
    def mcse(self) -> float:
        return Precise(error := self._asked("mcse"), error=error / 100)

    def __str__(self) -> str:
        return f"{self.n} draws"

    @property
    def tex(self) -> str:
        return rf"\text{{{self}}}"

    def combine(self, function: str, operands: Sequence[Any]) -> Distribution:
        runs: dict[str, Run] = {}

        def as_node(operand: Any) -> Expression:
            if isinstance(operand, Stated | Namespace | dict):
                raise Problem("draws are combined with one unknown at a time, as in fit.posterior.theta[1]")
            if not isinstance(operand, Distribution):
                return Constant(number("what is combined with draws", operand))
            if not isinstance(operand, Draws):
                raise Problem(
                    "draws are combined with draws or numbers; take draws() of this distribution too"
                )
            if operand.run.lengths != self.run.lengths:
                raise Problem("draws are combined one by one, so there must be as many of each")
            places: dict[str, Expression] = {}
            for index, run in enumerate(operand.runs):
                if runs.setdefault(key := run.randomness, run) is not run:
                    raise Problem(
                        "these draws come from the same random numbers; give one of them another seed"
                    )
                places |= {
                    variable(index, name).name: variable(list(runs).index(key), name) for name in run.names
                }
            return substituted(operand.formula, places)

        formula, exact = call(function, *map(as_node, operands)), None
        truths = [operand.exact if isinstance(operand, Draws) else operand for operand in operands]
        if all(truth is not None for truth in truths):
            exact = arithmetic.combined(function, *truths)
        shown = call(
            function,
            *(
                Name(f"({item.about.symbol})" if " " in item.about.symbol else item.about.symbol)
                if isinstance(item, Draws)
                else as_node(item)
                for item in operands
            ),
        )
        about = (
            exact.about
            if exact
            else self.about._replace(
                symbol=in_words(with_brackets(shown), lambda node: getattr(node, "name", None)), label=""
            )
        )
        return Draws(tuple(runs.values()), formula, exact, about=about)


@dataclass(frozen=True, eq=False)
class Chains(Namespace):
    """Draws of several unknowns. Its own `ess` and `rhat` are the worst of theirs."""

    _run: Any = None
    _unknowns: Any = None  # gives each one's Draws, by name


def unknowns_of(value: Any) -> dict[str, Draws]:
    """Of what a sampler gives, or a file of draws; nothing for any other value."""
    if isinstance(value, Chains | Imported):
        return dict(value._unknowns())
    return {value.about.symbol: value} if isinstance(value, Draws) else {}


def chains_of(
    run: Run,
    example: str,
    names: Sequence[str],
    make: Callable[[str], Any],
    unknowns: Callable[[], dict[str, Draws]],
) -> Chains:
    def moving() -> list[Draws]:
        every = list(unknowns().values())
        return [draws for draws in every if not draws.is_fixed] or every

    own: dict[str, Callable[[], Any]] = {
        "n": lambda: run.chains * run.n,
        "acceptance": lambda: run.acceptance,
        "ess": lambda: min(draws.ess for draws in moving()),
        "rhat": lambda: max(draws.rhat for draws in moving()),
    }
    return Chains(
        example,
        [*names, *own],
        lambda name: make(name) if name in names else own[name](),
        _run=run,
        _unknowns=unknowns,
    )
