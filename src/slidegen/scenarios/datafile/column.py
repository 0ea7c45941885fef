"""The observations in a table's column."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from slidegen.scenarios.datafile import delimited
from slidegen.scenarios.datafile.numerals import TRUTH, Ambiguous, decimal_mark, is_number, value_of
from slidegen.scenarios.datafile.summaries import MENTION, Suspect, first_summary, label_of
from slidegen.scenarios.datafile.table import BadCell, Column, Heading, Row, Rows, filled, is_name, key
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem

_MOST_ERRORS = 10
_BATCH = 5000  # rows that are searched for a summary's label at one go
_SWAPPED = str.maketrans(",.", ".,")
# Gives the reason why the model cannot have observed a number, or nothing.
Objection = Callable[[float], str]


@dataclass
class _Cells:
    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)


def _index(header: Heading, first: Sequence[Row], column: Column) -> int:
    if not header.line:
        wanted = sorted({index for _, cells in first for index, cell in enumerate(cells) if cell.strip()})
        fault = "there are several columns; put a row of names above them, and choose one with column:"
    elif column.name:
        wanted = [index for index, name in enumerate(header.names) if key(name) == key(column.name)]
        fault = f"two columns are called '{column.name}'"
    else:
        wanted = [index for index, name in enumerate(header.names) if name.strip()]
        fault = f"choose a column: from {', '.join(header.names)}"
    if len(wanted) > 1:
        raise Problem(f"{column.file}: {fault}", key="column")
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


def _is_set_off(last: Row, before: Row, index: int) -> bool:
    """Under an empty row, or without the label that the row before it has."""
    labels = [place for place, cell in enumerate(before[1]) if place != index and cell.strip()]
    return last[0] > before[0] + 1 or (
        bool(labels) and not "".join(last[1][labels[0] : labels[0] + 1]).strip()
    )


def _cells(table: Rows, column: Column) -> _Cells:
    rows, found = _under_header(table, column.file), _Cells()
    batch = list(islice(rows, _BATCH))
    index = _index(table.header, batch, column)
    width = (len(table.header.names) or index + 1) if table.delimiter else math.inf
    last_two: list[Row] = []
    while batch:
        # A lone "" is how programs write a missing value in a file of one column.
        batch = [row for row in batch if "".join(row[1]).strip() or (width == 1 and row[1] == [""])]
        for line, cells in batch:
            if len(cells) > width and filled(cells) > width:
                message = f"row {line} has {filled(cells)} cells, and the header has {width}"
                raise Problem(message, Place(column.file, line))
        if width > 1 and MENTION.search(
            " ".join(
                {cell for _, cells in batch for cell in cells if not cell[-1:].isdecimal() or " " in cell}
            ).casefold()
        ):
            labels = (label_of(cells[:index] + cells[index + 1 :]) for _, cells in batch)
            found.suspects += [
                Suspect(at, label) for at, label in enumerate(labels, len(found.texts)) if label
            ]
        found.texts += [cells[index] if index < len(cells) else "" for _, cells in batch]
        found.lines += [line for line, _ in batch]
        if len(found.lines) > limits.OBSERVATIONS:
            place = Place(column.file, found.lines[limits.OBSERVATIONS])
            raise Problem(f"more than {limits.OBSERVATIONS} rows; give n and the mean instead", place)
        last_two, batch = [*last_two, *batch[-2:]][-2:], list(islice(rows, _BATCH))
    last = len(found.texts) - 1
    if (
        last > 1
        and _is_set_off(last_two[1], last_two[0], index)
        and not any(at == last for at, _ in found.suspects[-1:])
    ):
        found.suspects.append(Suspect(last, ""))
    return found


def _numbers(texts: Sequence[str], decimal: str, column: Column) -> "array[float]":
    """With nan for a cell that holds no number."""
    with suppress(ValueError):
        return array(
            "d", map(float, texts if decimal == "." else (text.translate(_SWAPPED) for text in texts))
        )

    @lru_cache(maxsize=10_000)
    def number(text: str) -> float:
        value = TRUTH.get(key(text)) if column.yes_or_no and key(text) in TRUTH else value_of(text, decimal)
        return math.nan if value is None else value

    return array("d", map(number, texts))


def _fault(text: str, header: Heading) -> str:
    if isinstance(text, BadCell):
        return text.reason
    if not text.strip():
        return "the value is missing"
    hint = ""
    if key(text) in map(key, header.names):
        hint = "; remove this second header"
    elif key(text) in TRUTH:
        hint = "; yes and no stand for 1 and 0 only where each outcome is one of those"
    return f"'{text.strip()}' is not a number{hint}"


def read_column(saved: bytes, column: Column, objection: Objection, log: Log) -> Sequence[float]:
    if column.file.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
        from slidegen.scenarios.datafile import workbook  # openpyxl is slow to import

        table = workbook.read_table(saved, column)
    else:
        table = delimited.read_table(saved, column)
    header, cells = table.header, _cells(table, column)

    def problem(position: int, message: str) -> Problem:
        line = cells.lines[position]
        return Problem(f"row {line}: {message}", Place(column.file, line))

    try:
        decimal = column.decimal or decimal_mark(cells.texts, "," if table.delimiter == ";" else ".")
    except Ambiguous as doubt:
        advice = "add decimal: ',' or decimal: '.' to the data"
        raise problem(cells.texts.index(doubt.numeral), f"{doubt.message}; {advice}") from None
    values = _numbers(cells.texts, decimal, column)
    if not values:
        log.warning(Place(column.file, header.line), "there are no rows, so the scenario has no data yet")
    # A total's own cell may be at fault too, but this is the cause.
    if summary := first_summary(cells.suspects, values):
        what = f"this '{summary.label}'" if summary.label else "this is the sum of the rows above, and"
        raise problem(
            summary.position, f"{what} is not an observation; remove it, or if it is one, label it so"
        )
    faults = []
    for position, value in enumerate(values):
        if reason := objection(value) if value == value else _fault(cells.texts[position], header):
            if not (position or column.name) and is_name(cells.texts[position]):
                reason += "; if it is the column's name, give it as column:"
            faults.append(problem(position, reason))
            log.add(faults[-1].at(Place(column.file)))
            if len(faults) == _MOST_ERRORS:
                break
    if faults:
        raise faults[0]
    if title := header.doubted:
        name = next(name.strip() for name in header.names if name.strip())
        message = f"'{name}' is read as the header, and row {title} as a title; if so, add column: {name}"
        log.warning(Place(column.file, header.line), message)
    return values
