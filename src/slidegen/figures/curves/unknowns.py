"""Which of a written model's unknowns a table or a figure shows. Choosing them computes nothing."""

from dataclasses import dataclass
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.written import symbols
from slidegen.bayes.written.model import element, split_element
from slidegen.bayes.written.scenario import Written
from slidegen.figures.arguments import is_groups, items_of, key_labels, labels_for
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.memo import remembered

_FEWEST_GROUPS = 3  # that are shown, however many other unknowns there are


def as_written(function: str, value: object) -> Written:
    if not isinstance(value, Written):
        raise Problem(
            f"{function}() takes a model that is written with ~, without quotes, as in {function}(kids)"
        )
    return value


@remembered
def _is_known(prior: Distribution) -> bool:
    """One that rests on an improper prior is not, nor one too wild to integrate."""
    try:
        return not prior.proper or prior.middle_half >= 0
    except Problem:
        return False


@dataclass(frozen=True)
class Unknown:
    scenario: Written
    name: str  # as in b, or theta[A]
    is_prior: bool
    whose: str = ""  # its scenario, where there are several

    @property
    def stem(self) -> str:
        return split_element(self.name)[0]

    @property
    def group(self) -> str:
        return split_element(self.name)[1]

    @property
    def title(self) -> str:
        label = self.scenario.labels.get(self.stem)
        return (element(label, self.group) if self.group else label) if label else symbols.in_text(self.name)

    def _from(self, values: Namespace) -> Distribution:
        found = getattr(values, self.stem)
        own: Distribution = found[self.group] if self.group else found
        return own

    @property
    def shown(self) -> Distribution:
        return self._from(self.scenario.prior if self.is_prior else self.scenario.posterior)

    @property
    def prior(self) -> Distribution | None:
        return found if _is_known(found := self._from(self.scenario.prior)) else None

    @property
    def is_known(self) -> bool:
        return not self.is_prior or self.prior is not None


def elements(scenario: Written, name: Any) -> list[str]:
    """What a name stands for: itself, or one for each of its groups."""
    if not isinstance(name, str):
        raise Problem(f'a name goes in quotes, as in "{scenario.model.lines[-1].name}"')
    model, (stem, label) = scenario.model, split_element(name.strip())
    if stem not in model.named:
        raise Problem(unknown("name", stem, model.named))
    if label and stem not in model.levels:
        raise Problem(f"there is only one {stem}, so it takes no [{label}]")
    if label:
        return [element(stem, model.label_of(stem, label.strip("\"' ")))]
    return [element(stem, label) for label in model.levels[stem]] if stem in model.levels else [stem]


class Choice:
    """Past `most` unknowns, only the first groups are kept, and `left_out` says so for each such name."""

    def __init__(self, function: str, what: Any, names: Any, labels: Any, *, most: int) -> None:
        scenarios, self.is_prior, names = self._read(function, what, items_of(names))
        self.is_several = len(scenarios) > 1
        stems = names or dict.fromkeys(name for item in scenarios.values() for name in self._own(item))
        blocks = []
        for name in stems:
            # Models that are compared need not have the same names.
            having = {
                key: item for key, item in scenarios.items() if str(name).split("[")[0] in item.model.named
            }
            each = [
                Unknown(item, own, self.is_prior or not item.model.informed, whose if self.is_several else "")
                for whose, item in (having or scenarios).items()
                for own in elements(item, name)
            ]
            order = {own: at for at, own in enumerate(dict.fromkeys(item.name for item in each))}
            blocks += [sorted(each, key=lambda item: order[item.name])] if each else []
        if not blocks:
            raise Problem(f"there are no unknowns here for {function}() to show")
        self.left_out: dict[str, str] = {}
        self.blocks = self._shortened(blocks, most, len(scenarios))
        self.unknowns = [item for block in self.blocks for item in block]
        self.is_prior = all(item.is_prior for item in self.unknowns)
        keys = list(scenarios) if self.is_several else [item.name for item in self.unknowns]
        self.labels = labels_for(keys, "scenarios" if self.is_several else "unknowns", labels)
        self._renamed = dict(zip(keys, self.labels, strict=False))

    @staticmethod
    def _own(scenario: Written) -> list[str]:
        lines = (
            line
            for line in scenario.model.lines
            if line.law and line.name not in scenario.model.columns.named
        )
        return [line.name for line in sorted(lines, key=lambda line: bool(line.index))]

    @staticmethod
    def _read(function: str, what: Any, names: list[Any]) -> tuple[dict[str, Written], bool, list[Any]]:
        """The scenarios, whether their priors are meant, and the names."""
        if is_groups(what):
            if not what:
                raise Problem("this scenario has no data yet, so it has no groups")
            first = next(iter(what.values()))
            scenario, is_prior = first.scenario, first.about.role == "prior"
            values = scenario.prior if is_prior else scenario.posterior
            stem = next(name for name, made in values._made.items() if made is what)
            return {"": scenario}, is_prior, [element(stem, str(label)) for label in names] or [stem]
        if isinstance(what, Namespace):
            scenario = what._scenario
            if what is not scenario.prior and what is not scenario.posterior:
                raise Problem(f"this has a value for each name; ask for one, as in {what._example}")
            return {"": scenario}, what is scenario.prior, names
        items = items_of(what)
        if not all(isinstance(item, Written) for item in items):
            raise Problem(
                f"{function}() takes a list of written models, or of distributions such as kids.posterior.b"
            )
        keys = key_labels(what) or [item.name.replace("_", " ") for item in items]
        keys = keys if len(set(keys)) == len(keys) else [f"{key} ({at})" for at, key in enumerate(keys, 1)]
        return dict(zip(keys, items, strict=True)), False, names

    def _shortened(self, blocks: list[list[Unknown]], most: int, scenarios: int) -> list[list[Unknown]]:
        long = [block for block in blocks if len(block) > scenarios]
        if sum(map(len, blocks)) <= most or not long:
            return blocks
        room = most - sum(map(len, blocks)) + sum(map(len, long))
        kept = max(room // len(long) // scenarios // 2, _FEWEST_GROUPS)
        for block in long:
            names = list(dict.fromkeys(item.name for item in block))
            if len(names) > kept + 1:
                self.left_out[block[0].stem] = f"{len(names) - kept} more {symbols.in_text(block[0].stem)}"
                block[:] = [item for item in block if item.name in names[:kept]]
        return blocks

    def whose(self, item: Unknown) -> str:
        return self._renamed.get(item.whose, item.whose)

    def title_of(self, item: Unknown) -> str:
        return item.title if self.is_several else self._renamed.get(item.name, item.title)

    def name_of(self, item: Unknown) -> str:
        return f"{item.title}, {self.whose(item)}" if self.is_several else self.title_of(item)
