"""Arithmetic on distributions. One object is one variable, however often it is used; two are independent."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, cast

from slidegen.bayes.distribution import About, Distribution, number
from slidegen.bayes.families.finite import Named
from slidegen.bayes.families.tabulated import Tabulated
from slidegen.bayes.numeric.evaluate import parts, rewritten
from slidegen.bayes.numeric.lattice import UNSURE
from slidegen.bayes.numeric.transform import MOST_TANGLED, distribution_of, turns
from slidegen.bayes.scenario import Scenario
from slidegen.bayes.solved import Dependent, Solved
from slidegen.support.algebra import in_words, typeset, with_brackets
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Call, Constant, Expression, Name, call

_MOST_TERMS = 200


def _uses(node: Expression) -> Counter[str]:
    return Counter(part.name for part in parts(node) if isinstance(part, Name))


def _has_variance(distribution: Distribution) -> bool:
    try:
        return distribution.var < math.inf
    except Problem:
        return False


@dataclass(frozen=True)
class Derived(Solved):
    formula: Expression  # its names are positions in `sources`
    sources: tuple[Distribution, ...]
    # For each, the first source with the same `joint`, and the first with the same `row`.
    ties: tuple[tuple[int, int], ...]

    def solve(self) -> Distribution:
        own = {name: (self.sources[int(name)], self.ties[int(name)][1]) for name in _uses(self.formula)}
        first = self.sources[int(min(own))]
        if isinstance(first, Dependent) and len({self.ties[int(name)][0] for name in own}) == 1:
            return first.function(self.formula, own)
        splitter = _Splitter(self)
        formula = rewritten(self.formula, splitter.apart)
        sources = {name: splitter.sources[name] for name in _uses(formula)}
        if len({self.ties[int(name)][0] for name in sources}) < len(sources):
            raise Problem(
                "put the unknowns of one model together in brackets, so that they keep their dependence"
            )
        if sum(not source.discrete for source in sources.values()) > MOST_TANGLED:
            raise Problem(
                f"this ties more than {MOST_TANGLED} distributions together, which is too many to integrate"
            )
        found = distribution_of(formula, sources)
        pieces = [source for source in sources.values() if isinstance(source, Solved)]
        if isinstance(found, Tabulated) and not all(map(_has_variance, pieces)):  # a table cuts a tail short
            return replace(found, moments=(UNSURE.format("mean"), UNSURE.format("sd")))
        return found

    def spelt(self, name_of: Callable[[Distribution], str]) -> Callable[[Expression], str | None]:
        return lambda node: name_of(self.sources[int(node.name)]) if isinstance(node, Name) else None

    def __str__(self) -> str:
        return in_words(with_brackets(self.formula), self.spelt(_name_in_words))

    @property
    def tex(self) -> str:
        return typeset(with_brackets(self.formula), self.spelt(lambda source: source.tex))


class _Splitter:
    """A part whose variables stand nowhere else can be worked out first, and serve as one variable."""

    def __init__(self, whole: Derived) -> None:
        self.whole, self.uses = whole, _uses(whole.formula)
        self.sources = {name: whole.sources[int(name)] for name in self.uses}

    def is_separate(self, node: Expression) -> bool:
        own = _uses(node)
        joints = {self.whole.ties[int(name)][0] for name in own}
        tied = [name for name in self.uses if self.whole.ties[int(name)][0] in joints]
        return 0 < len(own) < len(self.uses) and all(own[name] == self.uses[name] for name in tied)

    def piece(self, node: Expression) -> Name:
        name = min(_uses(node))
        self.sources[name] = replace(self.whole, formula=node)
        return Name(name)

    def apart(self, node: Expression) -> Expression | None:
        """That keeps a grid small, and follows a pole or a turning point that a grid would step over."""
        if not isinstance(node, Call):
            return None
        if self.is_separate(node):
            name, *others = _uses(node)
            if others or turns(node, name, self.sources[name]):
                return self.piece(node)
        if node.function == "/" and self.is_separate(divisor := node.operands[1]):
            low, high = replace(self.whole, formula=divisor).support
            if low < 0 < high:
                inverse = self.piece(call("/", Constant(1), divisor))
                return call("*", rewritten(node.operands[0], self.apart), inverse)
        return None


def _name_in_words(source: Distribution) -> str:
    about = source.about
    if isinstance(source, Dependent):
        return str(source)
    return f"{about.scenario.replace('_', ' ')} {about.role}" if about.scenario else str(source)


def _about(derived: Derived) -> About:
    """On an axis, one unknown goes by its symbol, and several by their scenarios."""
    abouts = [source.about for source in derived.sources]
    roles, scenarios = ({getattr(about, part) for about in abouts} for part in ("role", "scenario"))

    def name_of(source: Distribution) -> str:
        if len(scenarios) == 1 and len({about.symbol for about in abouts}) == len(abouts):
            return source.about.symbol if source.about.scenario else str(source)
        name = source.about.scenario.replace("_", " ")
        if isinstance(source, Dependent):
            return f"{source.about.symbol} ({name})"
        if "" in scenarios or len(scenarios) < len(abouts):
            return _name_in_words(source)
        return f"({name})" if "," in name else name

    symbol = in_words(with_brackets(derived.formula), derived.spelt(name_of))
    role = roles.pop() if len(roles) == 1 and roles != {"likelihood"} else ""
    return About(role, symbol, scenario=scenarios.pop() if len(scenarios) == 1 else "")


def _check(sources: list[Distribution]) -> None:
    for source in sources:
        if isinstance(source, Named):
            raise Problem("these are names, not numbers, so there is no arithmetic on them")
        if not source.proper:
            raise Problem(f"{source} is improper, so there is no arithmetic on it")
        if (
            source.about.role == "predictive"
            and not isinstance(source, Dependent)
            and any(
                other.about.role == "posterior" and other.scenario is source.scenario for other in sources
            )
        ):
            raise Problem(
                "a prediction depends on its own posterior, and they cannot be combined as if it did not"
            )


def combined(function: str, *operands: Any) -> Distribution:
    for operand in operands:
        if hasattr(type(operand), "combine"):  # draws, which are combined one by one
            return cast(Distribution, operand.combine(function, operands))
    sources: list[Distribution] = []

    def name_of(source: Distribution) -> Name:
        if not any(source is known for known in sources):
            sources.append(source)
        return Name(str(next(index for index, known in enumerate(sources) if known is source)))

    def as_node(operand: Any) -> Expression:
        if isinstance(operand, Derived):
            own = operand.sources
            return rewritten(
                operand.formula, lambda node: name_of(own[int(node.name)]) if isinstance(node, Name) else None
            )
        if isinstance(operand, Distribution):
            return name_of(operand.variable)
        if isinstance(operand, Scenario):
            raise Problem(f"a scenario is no number; try {operand.name}.posterior")
        return Constant(number("what is combined with a distribution", operand))

    formula = call(function, *map(as_node, operands))
    if sum(1 for _ in islice(parts(formula), _MOST_TERMS + 1)) > _MOST_TERMS:
        raise Problem(f"this has more than {_MOST_TERMS // 2} steps of arithmetic on distributions")
    _check(sources)
    joints, rows = ([id(getattr(source, tie, source)) for source in sources] for tie in ("joint", "row"))
    derived = Derived(
        formula, tuple(sources), tuple(zip(map(joints.index, joints), map(rows.index, rows), strict=True))
    )
    return derived.describing(_about(derived))
