"""Where in a sheet each unknown's draws are.

A wide sheet has a row for each draw. A long one has several, told apart by a column for each dimension,
and repeats an unknown along the dimensions that it does not have.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from slidegen.bayes.written.model import element
from slidegen.scenarios.datafile.numerals import NO_NUMBER, TRUTH, is_number
from slidegen.scenarios.drawsfile.headings import CHAIN, DRAW, names_of, with_brackets
from slidegen.scenarios.drawsfile.refusals import refuse_others
from slidegen.scenarios.drawsfile.sheet import Sheet
from slidegen.scenarios.drawsfile.stan import warmup_of
from slidegen.support.diagnostics import counted
from slidegen.support.printing import in_full

_ROW_NUMBERS = re.compile(r"|\.\.\.\d+|Unnamed: \d+")


class Cells(NamedTuple):
    column: int
    rows: list[int]  # of one chain after another


def _numbers_rows(sheet: Sheet, column: int) -> bool:
    """As R and pandas do, also after they have read such a file and saved it again."""
    heading = sheet.headings[column]
    if heading in ("X", "index") and column < 2:
        texts = sheet.texts(column)
        return texts[0] in ("0", "1") and all(text == str(at) for at, text in enumerate(texts, int(texts[0])))
    return bool(_ROW_NUMBERS.fullmatch(heading)) and (column < 2 or not any(sheet.texts(column)))


class Layout:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.warmup = sheet, warmup_of(sheet)
        lower = [heading.lower() for heading in sheet.headings]
        is_stans = "lp__" in lower and bool(sheet.comments)  # one chain, in which any name is an unknown's
        chain, draw = (
            next((lower.index(name) for name in names if name in lower and not is_stans), None)
            for names in (CHAIN, DRAW)
        )
        refuse_others(sheet, is_numbered=is_stans or (chain, draw) != (None, None))
        self.tells_chains = chain is not None or is_stans
        chains = self._chains(chain, draw)
        self.chains, self.length = len(chains), len(chains[0])
        names = {
            column: name
            for column, name in enumerate(names_of(sheet.headings))
            if name
            and column not in (chain, draw)
            and lower[column] not in (".draw", "draw__")
            and not _numbers_rows(sheet, column)
        }
        slots = self._slots([rows for own in chains for rows in own])
        found = (
            self._long(names, slots)
            if len(slots) > 1
            else ((name, Cells(column, slots[0])) for column, name in names.items())
        )
        self.cells: dict[str, Cells] = {}
        for name, cells in found:
            if self.cells.setdefault(name, cells) is not cells:
                raise sheet.problem(f"two columns are called {name}")

    def _counts(self, column: int) -> list[float]:
        numbers = self.sheet.numbers(column, range(len(self.sheet.lines)))
        for row, number in enumerate(numbers):
            if number % 1:
                heading = self.sheet.headings[column]
                message = f"column {heading} numbers the draws, and has {in_full(number)}"
                raise self.sheet.problem(f"{message}; if it is an unknown, give it another name", row)
        return numbers

    def _chains(self, chain: int | None, draw: int | None) -> list[list[list[int]]]:
        """For each chain, the rows of each of its draws in turn."""
        sheet, count = self.sheet, len(self.sheet.lines)
        found: dict[float, dict[float, list[int]]] = {}
        steps = None if draw is None else self._counts(draw)
        for row, which in enumerate([1.0] * count if chain is None else self._counts(chain)):
            own = found.setdefault(which, {})
            own.setdefault(steps[row] if steps else len(own), []).append(row)
        longest = max(found, key=lambda which: len(found[which]))
        for which, own in found.items():
            if len(own) != len(found[longest]):
                raise sheet.problem(
                    f"chain {which:.0f} has {counted(len(own), 'draw')} and chain {longest:.0f} has "
                    f"{len(found[longest])}; chains must be of one length",
                    own[max(own)][0],
                )
            pairs = list(pairwise(sorted(own)))
            step = min((after - before for before, after in pairs), default=0)
            for before, after in pairs:
                if after - before != step:
                    message = f"draw {after:.0f} follows draw {before:.0f}, so some are missing"
                    raise sheet.problem(f"{message}; save the whole of each chain", own[after][0])
        return [[own[step] for step in sorted(own)] for _, own in sorted(found.items())]

    def _slots(self, draws: Sequence[list[int]]) -> list[list[int]]:
        """The first row of each draw, the second of each, and so on."""
        for rows in draws:
            if len(rows) != len(draws[0]):
                counts = f"{counted(len(rows), 'row')}, and the first has {len(draws[0])}"
                raise self.sheet.problem(
                    f"this draw has {counts}; is a row missing, or there twice?", rows[-1]
                )
        return [list(slot) for slot in zip(*draws, strict=True)]

    def _long(self, names: dict[int, str], slots: list[list[int]]) -> Iterator[tuple[str, Cells]]:
        """A dimension's column is the same in every draw, and helps to tell a draw's rows apart."""
        labels: list[tuple[str, ...]] = [()] * len(slots)
        variables: dict[int, list[int]] = {}  # for each slot, a number that those with equal draws share
        for column, name in names.items():
            texts, seen = self.sheet.texts(column), dict[tuple[str, ...], int]()
            each = [tuple(texts[row] for row in slot) for slot in slots]
            if all(own.count(own[0]) == len(own) for own in each):
                longer = [(*known, own[0].strip()) for known, own in zip(labels, each, strict=True)]
                if len(set(longer)) > len(set(labels)):
                    labels = longer
                    continue
                word = each[0][0].lower()
                if re.search(r"_dim_\d+$", name) or not (is_number(word) or word in {*TRUTH, *NO_NUMBER}):
                    continue  # a dimension with one label, or further labels of one
            variables[column] = [seen.setdefault(own, len(seen)) for own in each]
        first: dict[tuple[str, ...], list[int]] = {}
        for label, slot in zip(labels, slots, strict=True):
            if first.setdefault(label, slot) is not slot:
                raise self.sheet.problem(
                    f"this row has the chain and draw of row {self.sheet.lines[first[label][0]]}, and no "
                    "column of labels tells them apart in every draw; give each chain a number of its own",
                    slot[0],
                )
        is_stacked = len(labels[0]) == 1 and {"parameter", ".variable"} & {n.lower() for n in names.values()}
        for column, kinds in variables.items():
            for label, slot in dict(zip(_needed(labels, kinds), slots, strict=True)).items():
                name = element(names[column], ",".join(label)) if label else names[column]
                if is_stacked and label and names[column] in ("value", ".value"):  # as ggmcmc has it
                    name = with_brackets(label[0])
                yield name, Cells(column, slot)


def _needed(labels: list[tuple[str, ...]], kinds: Sequence[int]) -> list[tuple[str, ...]]:
    """Without the dimensions along which a column only repeats itself."""
    for at in reversed(range(len(labels[0]))):
        shorter = [label[:at] + label[at + 1 :] for label in labels]
        if len(set(zip(shorter, kinds, strict=True))) == len(set(shorter)):
            labels = shorter
    return labels
