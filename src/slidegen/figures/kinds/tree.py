"""The natural-frequency tree: so many people, split by hypothesis and then by result."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from slidegen.bayes.distribution import whole
from slidegen.bayes.events import Events
from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.fitting import FOR_NUMBERS, fitted, text_width, unbroken
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Typed, as_percent, as_text, uncertain

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_MOST_LEAVES = 16
_MOST_PEOPLE = 10**12
_MOST_PLACES = 6  # of a count below 1
_THIN_SPACE = "\u202f"
_TOO_RARE = "some branch is too rare to be counted in people; bayes_table() has the probabilities"


class Count(NamedTuple):
    units: int  # people, or tenths and so on of one
    places: int
    is_exact: bool

    @property
    def figures(self) -> str:
        return as_text(Typed(self.units / 10**self.places))

    @property
    def grouped(self) -> str:
        people, point, rest = self.figures.partition(".")
        if len(people) < 5 or not (people + rest).isdecimal():
            return self.figures
        return f"{int(people):_}".replace("_", _THIN_SPACE) + point + rest

    @property
    def shown(self) -> str:
        return ("" if self.is_exact else "≈ ") + self.grouped

    @property
    def said(self) -> str:
        return ("" if self.is_exact else "about ") + self.figures


class Node(NamedTuple):
    name: str
    people: Count
    chance: str = ""  # on the branch that leads to it
    children: tuple["Node", ...] = ()
    is_observed: bool = False


@dataclass(frozen=True)
class Tree(Subject):
    root: Node
    reading: tuple[str, ...]  # the observed total, and then each hypothesis' share of it
    steps: bool

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Panel

        font = style["font_size"]
        width = spec.size[0] - 8 - (1.9 * font if spec.ylabel else 0)
        height = spec.size[1] - 16 - 1.5 * font * (bool(spec.title) + bool(spec.xlabel))
        marks = list(_Drawing(self, width, height, font).marks())
        return [Panel(marks, Axis(0, width, shown=False), Axis(0, height, shown=False))]


class _Drawing:
    """From left to right, which has room for more branches than downwards. Its unit is a pixel."""

    def __init__(self, tree: Tree, width: float, height: float, font: float) -> None:
        self.tree, self.width, self.height, self.font = tree, width, height, font
        self.hypotheses = tree.root.children
        self.leaves = [leaf for node in self.hypotheses for leaf in node.children]
        shares = len(tree.reading[1:])
        self.line = (
            1.35 if shares <= 3 and width > 700 else 1.05 if shares <= 4 or width > 700 else 0.8
        ) * font
        longest = max((text_width(share, 0.7 * self.line) for share in tree.reading[1:]), default=1)
        most = max(int(1.1 * width / longest), 1)
        self.across = math.ceil(shares / math.ceil(shares / most)) if shares else 1
        self.floor = self.line * (1.3 + math.ceil(shares / self.across)) if shares else 0
        self.row = (height - self.floor) / len(self.leaves)

    def step(self, click: int) -> int:
        return click if self.tree.steps else 0

    def middle(self, first: int, count: int) -> float:
        """The height that is level with these leaves."""
        return self.height - (first + count / 2) * self.row

    def level(self, nodes: Sequence[Node], depth: int) -> Iterator["Mark"]:
        from slidegen.figures.marks import Boxes, Intervals, Text

        edges = (0, 0.17, 0.33, 0.54, 0.7, 1) if self.width > 700 else (0, 0.18, 0.335, 0.555, 0.71, 1)
        left, right = (edge * self.width for edge in edges[2 * depth : 2 * depth + 2])
        span, step = len(self.leaves) // len(nodes), self.step(depth)
        x, y = [(left + right) / 2] * len(nodes), [self.middle(at * span, span) for at in range(len(nodes))]
        tall = min(span * self.row - min(0.16 * self.row, 12), 3.2 * self.font)
        parting = "\n" if tall > 2.3 * self.font else " "
        texts = [f"{unbroken(node.people.shown)}{parting}{label_text(node.name)}" for node in nodes]
        words = fitted(texts, (right - left) * 1.1, tall - 2, self.font, FOR_NUMBERS)
        yield Boxes(x, y, right - left, tall, role="prior" if depth == 1 else "rule", step=step)
        yield Text(x, y, words.texts, centred=True, size=words.size, step=step)
        if not depth:
            return
        family = len(nodes) if depth == 1 else len(nodes) // len(self.hypotheses)
        start = edges[2 * depth - 1] * self.width
        fork = start + 0.13 * (left - start)
        parents = [self.middle(at // family * family * span, family * span) for at in range(len(nodes))]

        def branches(chosen: Sequence[int], **how: Any) -> Iterator["Mark"]:
            for at in chosen:
                xs, ys = [start, fork, fork, left], [parents[at], parents[at], y[at], y[at]]
                yield Intervals(xs[:-1], ys[:-1], xs[1:], ys[1:], **how)

        yield from branches(range(len(nodes)), role="rule", step=step)
        chances = fitted(
            [node.chance for node in nodes], self.width, 0.72 * span * self.row, 0.88 * self.font
        )
        size = chances.size * min(1, 1.1 * (left - fork) / chances.width)
        above = [level + 0.5 * size + 2 for level in y]
        yield Text([(fork + left) / 2] * len(y), above, chances.texts, centred=True, size=size, step=step)
        if seen := [at for at, node in enumerate(nodes) if node.is_observed]:
            how: dict[str, Any] = {"role": "posterior", "step": self.step(3)}
            yield from branches(seen, **how)
            yield Boxes(x[: len(seen)], [y[at] for at in seen], right - left, tall, **how)

    def reading(self) -> Iterator["Mark"]:
        from slidegen.figures.marks import Text

        total, *shares = map(label_text, self.tree.reading)
        slot, top = self.width / self.across, self.floor - 0.8 * self.line
        how: dict[str, Any] = {"centred": True, "step": self.step(3)}
        words = fitted([total], 1.2 * self.width, self.line, self.font, FOR_NUMBERS)
        yield Text([self.width / 2], [top], words.texts, size=words.size, **how)
        words = fitted(shares, 1.2 * slot, self.line, self.font, FOR_NUMBERS)
        places = [divmod(at, self.across) for at in range(len(shares))]
        x, y = (
            [(column + 0.5) * slot for _, column in places],
            [top - (row + 1) * self.line for row, _ in places],
        )
        yield Text(x, y, words.texts, size=words.size, **how)

    def marks(self) -> Iterator["Mark"]:
        for depth, nodes in enumerate(([self.tree.root], self.hypotheses, self.leaves)):
            yield from self.level(nodes, depth)
        if self.tree.reading:
            yield from self.reading()


def _shares(chances: Sequence[float]) -> list[Fraction]:
    """As the fractions that were meant, adding up to just 1."""
    meant = []
    for chance in chances:
        simple = Fraction(chance).limit_denominator(10**6)
        meant.append(simple if math.isclose(simple, chance, rel_tol=1e-14) else Fraction(f"{chance:.12e}"))
    return [share / sum(meant) for share in meant]


def _outcomes(scenario: Events) -> tuple[list[str], list[list[Fraction]], int | None]:
    """The leaves' names, each hypothesis' chances of them, and which one was observed."""
    data, rows = scenario.data, list(map(_shares, scenario.chances))
    names, seen = list(data.results), [int(result) for result in data.observed]
    if len(seen) <= 1 and len(names) * len(rows) <= _MOST_LEAVES:
        return names, rows, seen[0] if seen else None
    if not seen or 2 * len(rows) > _MOST_LEAVES:
        have = f"{len(rows)} hypotheses with {2 if seen else len(names)} results each"
        raise Problem(f"a tree has room for {_MOST_LEAVES} branches, not {have}; try bayes_table()")
    if any(-math.inf < log < -math.log(_MOST_PEOPLE) for log in scenario.log_likelihoods()):
        raise Problem(_TOO_RARE)
    # Only what was observed bears on the posterior, so all else is one branch.
    times = Counter(seen)
    name = ", then ".join(data.values) if len(seen) <= 2 else f"with these {len(seen)} results"
    if len(times) == 1 < len(seen):
        name = f"{names[seen[0]]} {'twice' if len(seen) == 2 else f'{len(seen)} times'}"
    chances = [Fraction(math.prod(row[result] ** count for result, count in times.items())) for row in rows]
    return [name, "otherwise"], [[chance, 1 - chance] for chance in chances], 0


def _enough_people(shares: Sequence[Fraction]) -> int:
    """The least power of ten that makes each count whole, unless far fewer make each one show."""
    least = max(100, 10 ** _places(min(shares)))
    exact = (
        people
        for people in (least, 10 * least, 100 * least)
        if not any(share * people % 1 for share in shares)
    )
    if (people := next(exact, 10 * least if min(shares) * least < 10 else least)) > _MOST_PEOPLE:
        raise Problem(_TOO_RARE)
    return people


def _places(smallest: Fraction) -> int:
    """How many decimal places it takes to reach its first digit."""
    return 0 if smallest >= 1 else len(str(math.ceil(1 / smallest) - 1))


def _apportioned(total: int, expected: Sequence[Fraction], places: int) -> list[Count]:
    """Each is rounded up or down so that they add up: those with the largest remainders go up."""
    floors = [math.floor(count) for count in expected]
    raised = sorted(range(len(floors)), key=lambda at: floors[at] - expected[at])[: total - sum(floors)]
    return [Count(floors[at] + (at in raised), places, not count % 1) for at, count in enumerate(expected)]


def _percent(chance: Fraction) -> str:
    return as_percent(uncertain(float(chance), float(1 - chance)) if 0 < chance < 1 else float(chance))


def _reading(root: Node, seen: int, posterior: Sequence[float]) -> list[str]:
    leaves = [node.children[seen] for node in root.children]
    is_exact = all(leaf.people.is_exact for leaf in leaves)
    total = Count(sum(leaf.people.units for leaf in leaves), leaves[0].people.places, is_exact)
    about = "" if is_exact else "about "
    terms = f"{' + '.join(leaf.people.grouped for leaf in leaves)} = " if len(leaves) <= 3 else ""
    return [
        f"In all, {about}{terms}{total.grouped} {leaves[0].name}",
        *(
            f"{node.name}: {about}{leaf.people.grouped} of {total.grouped} ({as_percent(share)})"
            for node, leaf, share in zip(root.children, leaves, posterior, strict=True)
        ),
    ]


def _described(root: Node, reading: Sequence[str]) -> str:
    sentences = [f"A tree of {root.people.said} {root.name}"]
    for node in root.children:
        parts = ", ".join(f"{leaf.people.said} {leaf.name}" for leaf in node.children)
        sentences.append(f"Of {node.people.said} {node.name}: {parts}")
    return without_tex(". ".join([*sentences, *reading]).replace(_THIN_SPACE, "") + ".")


def tree(
    scenario: Any, people: Any = None, *, noun: Any = "people", steps: bool = False, xlim: Any = None
) -> Figure:
    if not isinstance(scenario, Events):
        raise Problem("tree() takes a scenario with model: events, without quotes, as in tree(test)")
    if xlim is not None:
        raise Problem("a tree has no axis, so it takes no xlim")
    prior, (names, rows, seen) = _shares(scenario.prior.weights), _outcomes(scenario)
    joint = [[weight * chance for chance in row] for weight, row in zip(prior, rows, strict=True)]
    shares = [share for row in joint for share in row if share]
    people = _enough_people(shares) if people is None else whole("people", people, _MOST_PEOPLE)
    if not people:
        raise Problem("people must be 1 or more")
    # Rounding less than one person to nobody would say that it cannot happen, so such counts get decimals.
    places = _places(min(shares) * people)
    if places > _MOST_PLACES or (units := people * 10**places) > _MOST_PEOPLE:
        raise Problem(
            f"{people} {noun} are too few for the rarest branch; leave people= out, or try bayes_table()"
        )
    counts, nodes = _apportioned(units, [weight * units for weight in prior], places), []
    for at, (name, count) in enumerate(zip(scenario.prior.names, counts, strict=True)):
        parts = _apportioned(count.units, [share * units for share in joint[at]], places)
        leaves = (
            Node(names[to], part, _percent(rows[at][to]), is_observed=to == seen)
            for to, part in enumerate(parts)
        )
        nodes.append(Node(name, count, _percent(prior[at]), tuple(leaves)))
    root = Node(str(noun), Count(units, places, True), children=tuple(nodes))
    reading = [] if seen is None else _reading(root, seen, scenario.posterior.weights)
    spec = Spec(Tree(root, tuple(reading), bool(steps)), "", "", clicks=2 + bool(reading) if steps else 0)
    return Figure(spec, _described(root, reading))
