"""Which unknowns of some runs have a row in a table or a forest plot. Choosing them computes nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.scenario import Scenario, Stated
from slidegen.bayes.simulation.draws import unknowns_of
from slidegen.bayes.simulation.naming import differences
from slidegen.figures.arguments import is_groups, items_of, key_labels, labels_for
from slidegen.figures.curves.draws_by_name import called
from slidegen.support.diagnostics import Problem, unknown

_FEW = 4  # of a name's elements, which come before any later name


class Selected(NamedTuple):
    name: str  # as in b, or theta[A]
    shown: Distribution
    whose: str = ""  # its run, where there are several
    is_alone: bool = False  # given by itself, so that its name may be any formula

    @property
    def stem(self) -> str:
        return self.name if self.is_alone else self.name.partition("[")[0]

    @property
    def group(self) -> str:
        return self.name[len(self.stem) + 1 : -1]

    @property
    def is_known(self) -> bool:
        return True


def _own(function: str, item: Any) -> Mapping[str, Distribution]:
    """An exact posterior can stand among the runs."""
    if found := unknowns_of(item):
        return found
    if is_groups(item):
        return {f"{own.about.symbol.partition('[')[0]}[{label}]": own for label, own in item.items()}
    if isinstance(item, Stated) and hasattr(item, "model") and hasattr(item, "unknowns"):
        return dict(item.unknowns())
    if isinstance(item := item.posterior if isinstance(item, Scenario) else item, Distribution):
        return {item.about.symbol: item}
    raise Problem(f"{function}() takes draws, chains, scenarios or distributions, or a list of them")


def _run_names(each: Sequence[Mapping[str, Distribution]]) -> list[str]:
    """Blank, if the unknowns' own names are enough."""
    every = [name for own in each for name in own]
    firsts = [next(iter(own.values())) for own in each]
    if len(set(every)) == len(every) and len({item.about.scenario for item in firsts}) == 1:
        return [""] * len(each)
    names = differences(firsts)
    if len(set(names)) < len(names):
        return [f"{name or 'run'} {at}" for at, name in enumerate(names, 1)]
    return [name or "default" for name in names]


def _title(item: Selected) -> str:
    about = item.shown.about
    with suppress(AttributeError, KeyError):  # a written model labels a name, and not each of its groups
        label = (getattr(item.shown, "exact", None) or item.shown).scenario.labels[item.stem]
        return f"{label}[{item.group}]" if item.group else str(label)
    return about.label or (f"${about.symbol}$" if "\\" in about.symbol else about.symbol)


class Selection:
    """Past `most` rows, only the first of each name's are kept, and `left_out` says so."""

    def __init__(self, function: str, what: Any, names: Any, labels: Any, *, most: int) -> None:
        items = [what] if is_groups(what) else items_of(what)
        each = [_own(function, item) for item in items]
        # Of several runs, labels name the runs; of one, its unknowns.
        self.labels = labels_for(items, "runs", labels) if items[1:] else []
        given = self.labels or key_labels(what)
        keys = given or _run_names(each)
        blocks: dict[Any, dict[str, list[Selected]]] = {}
        for asked in items_of(names) or [None]:
            for item, own, whose in zip(items, each, keys, strict=True):
                for name, shown in (own if asked is None else called(asked, item, own)).items():
                    row = Selected(name, shown, whose, isinstance(item, Distribution))
                    block = blocks.setdefault(row.stem if asked is None else asked, {})
                    block.setdefault(name, []).append(row)
            if asked is not None and asked not in blocks:
                known = dict.fromkeys(name.partition("[")[0] for own in each for name in own)
                raise Problem(unknown("name", str(asked), known))
        self.left_out: dict[str, str] = {}
        self.unknowns = self._shortened(
            [list(block.values()) for block in blocks.values()], most // len(items), keeps_all=bool(names)
        )
        self.titles = self._names = list(map(_title, self.unknowns))
        if len(items) == 1 and labels:
            self._names = self.labels = labels_for(self.unknowns, "unknowns", labels)
        elif any(keys):
            is_plain = len(set(self.titles)) == 1 or (given and len(self.unknowns) == len(items))
            self._names = [
                item.whose if is_plain else f"{title}, {item.whose}"
                for title, item in zip(self.titles, self.unknowns, strict=True)
            ]

    def _shortened(self, blocks: list[list[list[Selected]]], most: int, *, keeps_all: bool) -> list[Selected]:
        """A block has a name's elements, each in every run. With `keeps_all`, no name goes altogether."""
        most = max(most, 3)
        if sum(map(len, blocks)) <= most + 1:
            return [row for block in blocks for rows in block for row in rows]
        fitting = (size for size in range(most, 0, -1) if sum(min(len(own), size) for own in blocks) <= most)
        each = max(next(fitting, 1), 1 if keeps_all else _FEW)
        kept: list[list[Selected]] = []
        lost: dict[str, int] = {}
        for block in blocks:
            room = each if keeps_all else min(each, most - len(kept))
            kept += block[:room]
            if len(block) > room:
                lost[f"more {_title(block[0][0]).partition('[')[0]}" if room else "more"] = len(block) - room
        rest = sum(map(len, blocks)) - len(kept)
        lost = (
            lost if len(lost) <= 2 and "more" not in lost and sum(lost.values()) == rest else {"more": rest}
        )
        self.left_out = {words: f"{count} {words}" for words, count in lost.items() if count}
        return [row for rows in kept for row in rows]

    def name_of(self, item: Selected) -> str:
        return next(name for name, own in zip(self._names, self.unknowns, strict=True) if own is item)
