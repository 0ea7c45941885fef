"""The values in a table's columns, kept in their rows."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, compress, islice
from typing import Any, NamedTuple

from slidegen.scenarios.datafile import delimited
from slidegen.scenarios.datafile.cells import Wanted, cells_of
from slidegen.scenarios.datafile.numerals import (
    NO_LABEL,
    NO_NUMBER,
    TRUTH,
    Ambiguous,
    as_label,
    decimal_mark,
    value_of,
)
from slidegen.scenarios.datafile.summaries import Suspect, first_summary
from slidegen.scenarios.datafile.table import BadCell, Heading, Rows, Source, is_name, key
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.memo import remembered

_MOST_ERRORS = 10
_LOOKED_AT = 200  # rows that show whether a column is one of text
_TO_DROP = "; to leave such rows out, add missing: drop to the data"
_GAP = "nan"  # in place of each missing value, so that the column still converts at one go
_SWAPPED = str.maketrans(",.", ".,")


class Table(NamedTuple):
    columns: list[Sequence[Any]]  # in the order asked for, and all as long as `lines`
    lines: Sequence[int]
    dropped: Sequence[int]  # the lines of rows that were left out for a missing value


def as_numbers(texts: Sequence[str], decimal: str, column: Wanted) -> "array[float]":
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
        return f"the value is missing{_TO_DROP}"
    hint = ""
    if key(text) in map(key, header.names):
        hint = "; remove this second header"
    elif key(text) in TRUTH:
        hint = "; yes and no stand for 1 and 0 only where each outcome is one of those"
    elif key(text) in NO_NUMBER:
        hint = _TO_DROP
    return f"'{text.strip()}' is not a number{hint}"


def _gaps(texts: Sequence[str], column: Wanted) -> list[int]:
    """Where a value is missing."""
    words = NO_LABEL if column.as_text else NO_NUMBER
    return [at for at, text in enumerate(texts) if text.strip().lower() in words]


def _without(items: Iterable[Any], gaps: Iterable[int], count: int) -> Iterator[Any]:
    is_kept = bytearray([1]) * count
    for at in gaps:
        is_kept[at] = 0
    return compress(items, is_kept)


def _summary(suspects: Sequence[Suspect], values: "array[float]", gaps: Sequence[int]) -> Suspect | None:
    """As a spreadsheet would sum the column up: passing over its gaps."""
    if not (gaps and suspects):
        return first_summary(suspects, values)
    absent = set(gaps)
    moved = {
        Suspect(at - bisect_left(gaps, at), label): Suspect(at, label)
        for at, label in suspects
        if at not in absent
    }
    found = first_summary(list(moved), array("d", _without(values, gaps, len(values))))
    return moved[found] if found else None


class _Reading:
    """Turns cells into values, and reports those that cannot be."""

    def __init__(self, table: Rows, wanted: Sequence[Wanted], source: Source, log: Log) -> None:
        self.header, self.source, self.log, self.is_alone = table.header, source, log, len(wanted) == 1
        self.cells = cells_of(table, wanted, source.file)
        self.faults: list[Problem] = []
        # One file has one decimal mark, so a clear case in one column settles the others.
        numerals = [
            texts for texts, column in zip(self.cells.texts, wanted, strict=True) if not column.as_text
        ]
        try:
            self.decimal = source.decimal or decimal_mark(
                chain(*numerals), "," if table.delimiter == ";" else "."
            )
        except Ambiguous as doubt:
            position = next(texts.index(doubt.numeral) for texts in numerals if doubt.numeral in texts)
            advice = "add decimal: ',' or decimal: '.' to the data"
            raise self.problem(position, f"{doubt.message}; {advice}") from None

    def problem(self, position: int, message: str, column: str = "") -> Problem:
        line = self.cells.lines[position]
        where = f"row {line}" + (f", column {column}" if column and not self.is_alone else "")
        return Problem(f"{where}: {message}", Place(self.source.file, line))

    def refuse(self, position: int, reason: str, column: Wanted) -> None:
        self.faults.append(self.problem(position, reason, column.name))
        self.log.add(self.faults[-1].at(Place(self.source.file)))
        if len(self.faults) == _MOST_ERRORS:
            raise self.faults[0]

    def numbers(self, texts: list[str], column: Wanted, gaps: Sequence[int]) -> "array[float]":
        for at in gaps:
            texts[at] = _GAP
        values, objection = as_numbers(texts, self.decimal, column), column.objection
        # A total's own cell may be at fault too, but this is the cause.
        if summary := _summary(self.cells.suspects, values, gaps):
            what = f"this '{summary.label}'" if summary.label else "this is the sum of the rows above, and"
            advice = "remove it, or if it is one, label it so"
            raise self.problem(summary.position, f"{what} is not an observation; {advice}")
        for position, value in enumerate(values):
            if value == value:
                reason = objection(value)
            else:
                reason = "" if gaps and texts[position] == _GAP else _fault(texts[position], self.header)
            if reason:
                if not (position or column.name) and is_name(texts[position]):
                    reason += "; if it is the column's name, give it as column:"
                self.refuse(position, reason, column)
        return values

    def labels(self, texts: list[str], column: Wanted, gaps: Sequence[int]) -> list[str]:
        for position in () if gaps else _gaps(texts, column):
            self.refuse(position, f"the label is missing{_TO_DROP}", column)
        for position, text in enumerate(texts):
            if isinstance(text, BadCell):
                self.refuse(position, text.reason, column)
        spelt = {text: as_label(text) for text in set(texts)}  # which also keeps one copy of each
        return [spelt[text] for text in texts]


def _open(saved: bytes, source: Source) -> Rows:
    if source.file.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
        from slidegen.scenarios.datafile import workbook  # openpyxl is slow to import

        return workbook.read_table(saved, source)
    return delimited.read_table(saved, source)


@remembered
def first_cells(saved: bytes, file: str, one_of: Sequence[str], sheet: str = "") -> dict[str, list[str]]:
    """Each column's name, and the cells at its top. The header is found by any of these names."""
    faults = []
    for name in one_of:
        try:
            table = _open(saved, Source(file, name, sheet))
        except Problem as problem:
            faults.append(problem)
            continue
        rows = [cells for line, cells in islice(table.rows, _LOOKED_AT) if line > table.header.line]
        return {
            name.strip(): [
                row[at].strip() for row in rows if at < len(row) and row[at].strip().lower() not in NO_NUMBER
            ]
            for at, name in enumerate(table.header.names)
        }
    raise faults[0]


def read_columns(
    saved: bytes,
    file: str,
    wanted: Sequence[Wanted],
    log: Log,
    *,
    sheet: str = "",
    decimal: str = "",
    drop_missing: bool = False,
) -> Table:
    """The header is found by the first column's name. A row with a gap in any column is dropped whole."""
    first = wanted[0]
    source = Source(file, first.name, sheet, decimal, first.yes_or_no)
    reading = _Reading(_open(saved, source), wanted, source, log)
    header, lines = reading.header, reading.cells.lines
    if not lines:
        log.warning(Place(file, header.line), "there are no rows, so the scenario has no data yet")
    columns: list[Sequence[Any]] = []
    gone: set[int] = set()
    for column, texts in zip(wanted, reading.cells.texts, strict=True):
        gone.update(gaps := _gaps(texts, column) if drop_missing else [])
        columns.append((reading.labels if column.as_text else reading.numbers)(texts, column, gaps))
        texts.clear()  # they weigh far more than the values
    if reading.faults:
        raise reading.faults[0]
    if title := header.doubted:
        name = next(name.strip() for name in header.names if name.strip())
        message = f"'{name}' is read as the header, and row {title} as a title; if so, add column: {name}"
        log.warning(Place(file, header.line), message)
    if not gone:
        return Table(columns, lines, ())
    if len(gone) == len(lines):
        raise Problem("every row has a missing value, so none is left", Place(file, lines[0]))
    kept = [_without(values, gone, len(lines)) for values in columns]
    return Table(
        [
            list(values) if column.as_text else array("d", values)
            for values, column in zip(kept, wanted, strict=True)
        ],
        array("I", _without(lines, gone, len(lines))),
        [lines[at] for at in sorted(gone)],
    )
