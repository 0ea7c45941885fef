"""The cells of the wanted columns, gathered in one pass over a table's rows."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from slidegen.scenarios.datafile.numerals import is_number
from slidegen.scenarios.datafile.summaries import MENTION, Suspect, label_of
from slidegen.scenarios.datafile.table import Heading, Row, Rows, filled, key
from slidegen.support import limits
from slidegen.support.diagnostics import Place, Problem, unknown

_BATCH = 5000  # rows that are searched for a summary's label at one go
# Gives the reason why the model cannot have observed a number, or nothing.
Objection = Callable[[float], str]


class Wanted(NamedTuple):
    name: str = ""  # none for the only column of a file
    as_text: bool = False  # labels, in place of numbers
    yes_or_no: bool = False  # words such as yes and no are 1 and 0
    objection: Objection = lambda value: ""
    key: str = "column"  # the setting that names it, where an error about the name belongs

    def as_key(self) -> tuple[object, ...]:
        """For a cache. An objection is a plain function, or a method of a model."""
        owner = getattr(self.objection, "__self__", None)
        return self.name, self.as_text, self.yes_or_no, self.objection.__qualname__, owner


@dataclass
class Cells:
    texts: list[list[str]]  # for each column
    lines: "array[int]" = field(default_factory=lambda: array("I"))
    suspects: list[Suspect] = field(default_factory=list)


def _index(header: Heading, first: Sequence[Row], column: Wanted, file: str) -> int:
    if not header.line:
        wanted = sorted({index for _, cells in first for index, cell in enumerate(cells) if cell.strip()})
        fault = "there are several columns; put a row of names above them, and choose one with column:"
    elif column.name:
        wanted = [index for index, name in enumerate(header.names) if key(name) == key(column.name)]
        fault = f"two columns are called '{column.name}'"
        if not wanted:
            names = filter(None, map(str.strip, header.names))
            raise Problem(f"{file}: {unknown('column', column.name, names)}", key=column.key)
    else:
        wanted = [index for index, name in enumerate(header.names) if name.strip()]
        fault = f"choose a column: from {', '.join(header.names)}"
    if len(wanted) > 1:
        raise Problem(f"{file}: {fault}", key=column.key)
    return wanted[0] if wanted else 0


def _under_header(table: Rows, file: str) -> Iterator[Row]:
    header = table.header
    for line, cells in table.rows:
        if line > header.line:
            return chain([(line, cells)], table.rows)
        if (
            line < header.line
            and filled(cells) == len(header.names)
            and all(map(is_number, cells[: filled(cells)]))
        ):
            raise Problem(
                f"row {line} has numbers, but the header is in row {header.line}", Place(file, line)
            )
    return iter(())


def _is_set_off(last: Row, before: Row, numeric: set[int]) -> bool:
    """Under an empty row, or without the label that the row before it has."""
    labels = [place for place, cell in enumerate(before[1]) if place not in numeric and cell.strip()]
    return last[0] > before[0] + 1 or (
        bool(labels) and not "".join(last[1][labels[0] : labels[0] + 1]).strip()
    )


def _mentions_summary(rows: Sequence[Row]) -> bool:
    distinct = set(chain.from_iterable(cells for _, cells in rows))
    words = (cell for cell in distinct if not cell[-1:].isdecimal() or " " in cell)
    return bool(MENTION.search(" ".join(words).casefold()))


def cells_of(table: Rows, wanted: Sequence[Wanted], file: str) -> Cells:
    rows, found = _under_header(table, file), Cells([[] for _ in wanted])
    batch = list(islice(rows, _BATCH))
    indices = [_index(table.header, batch, column, file) for column in wanted]
    numeric = {index for index, column in zip(indices, wanted, strict=True) if not column.as_text}
    width = (len(table.header.names) or indices[0] + 1) if table.delimiter else math.inf
    last_two: list[Row] = []
    while batch:
        # A lone "" is how programs write a missing value in a file of one column.
        batch = [row for row in batch if "".join(row[1]).strip() or (width == 1 and row[1] == [""])]
        for line, cells in batch:
            if len(cells) > width and filled(cells) > width:
                message = f"row {line} has {filled(cells)} cells, and the header has {width}"
                raise Problem(message, Place(file, line))
        if width > 1 and _mentions_summary(batch):
            labels = (
                label_of([cell for at, cell in enumerate(cells) if at not in numeric]) for _, cells in batch
            )
            found.suspects += [
                Suspect(at, label) for at, label in enumerate(labels, len(found.lines)) if label
            ]
        for texts, index in zip(found.texts, indices, strict=True):
            texts += [cells[index] if index < len(cells) else "" for _, cells in batch]
        found.lines.fromlist([line for line, _ in batch])
        if len(found.lines) > limits.OBSERVATIONS:
            place = Place(file, found.lines[limits.OBSERVATIONS])
            raise Problem(f"more than {limits.OBSERVATIONS} rows; give n and the mean instead", place)
        last_two, batch = [*last_two, *batch[-2:]][-2:], list(islice(rows, _BATCH))
    last = len(found.lines) - 1
    if (
        last > 1
        and _is_set_off(last_two[1], last_two[0], numeric)
        and not any(at == last for at, _ in found.suspects[-1:])
    ):
        found.suspects.append(Suspect(last, ""))
    return found
