"""A table from text whose cells are parted by tabs, semicolons, commas, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from slidegen.scenarios.datafile.numerals import NO_NUMBER, is_number
from slidegen.scenarios.datafile.table import (
    HEADER_WITHIN,
    Heading,
    Row,
    Rows,
    Source,
    filled,
    find_header,
    no_such_column,
)
from slidegen.support.diagnostics import Place, Problem
from slidegen.support.files import decode
from slidegen.support.sentinels import END_OF_DATA


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", errors="replace", newline="\n")


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    """A quoted cell may span lines. But with a stray quote, those lines are rows."""

    def is_row(parts: list[str]) -> bool:
        if any(map(is_number, parts)):
            return len(parts) >= min(len(cells), 2)
        return len(parts) > 1 and not any(part.startswith(" ") for part in parts)  # prose has a space there

    further = [line for cell in cells for line in cell.split("\n")[1:]]
    return any(END_OF_DATA in line or is_row(line.split(delimiter)) for line in further)


def rows_of(data: bytes, delimiter: str, file: str) -> Iterator[Row]:
    # A quote that is still open takes in a line after the last.
    reader = csv.reader(chain(_lines(data), [END_OF_DATA]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, delimiter):
                raise Problem(f"row {line}: a quote opens here and never closes", Place(file, line))
            if cells != [END_OF_DATA]:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        fault = "a quote opens here and never closes" if reader.line_num > line else error
        raise Problem(f"row {line}: {fault}", Place(file, line)) from error


def _top(data: bytes, delimiter: str, file: str) -> list[Row]:
    top: list[Row] = []
    with suppress(Problem):  # if this is the right delimiter, the fault is met again
        top.extend(islice(rows_of(data, delimiter, file), HEADER_WITHIN))
    return top


def _counts_up(labels: Sequence[str]) -> bool:
    return list(labels) == [str(number) for number in range(1, len(labels) + 1)]


def _refuse_two_readings(header: Heading, rows: Sequence[Row], source: Source) -> None:
    """In a file of one column, 1,6 and 1 600 are one number each. They may as well be two columns."""
    for mark, advice in ((",", "decimal: ','"), (" ", "decimal: '.'")):
        parts = [cells[0].strip().split(mark) for _, cells in rows]
        if (
            source.decimal
            or not parts
            or any(len(pair) != 2 or not all(map(is_number, pair)) for pair in parts)
        ):
            continue
        is_numbered = _counts_up([first for first, _ in parts]) and len(parts) >= (5 if mark == "," else 2)
        if is_numbered or (mark == "," and not header.line):
            line, (first, second) = rows[0][0], parts[0]
            number = f"{first}.{second}" if mark == "," else first + second
            raise Problem(
                f"row {line} could be the one number {number}, or two columns, {first} and {second}; "
                f"add {advice} to the data, or give each column a name",
                Place(source.file, line),
            )


def _under(header: Heading, top: Sequence[Row]) -> list[Row]:
    return [(line, cells) for line, cells in top if line > header.line and filled(cells)]


def read_table(saved: bytes, source: Source) -> Rows:
    # A line of spaces is an empty row, and csv would take it for an empty cell.
    data = re.sub(rb"\n +(?=\n)", b"\n", (decode(saved) + "\n").encode(errors="replace"))
    lines = list(islice(_lines(data), HEADER_WITHIN))
    # Tab first: where no delimiter splits the header, there is one column, and 1,5 must stay whole.
    tops = {mark: _top(data, mark, source.file) for mark in "\t;,| "}
    headers = {mark: header for mark, top in tops.items() if (header := find_header(top, source))}

    def first_row(mark: str) -> Row:
        return next(iter(_under(headers[mark], tops[mark])), (0, [""]))

    def quoted_label(mark: str) -> re.Match[str] | None:
        line, _ = first_row(mark)
        return (
            re.match(rf'"([^"]*)"{re.escape(mark)}[^\s;,|]', lines[line - 1])
            if 0 < line <= len(lines)
            else None
        )

    if " " in headers:  # spaces part the cells only where they cannot be inside a name or a number
        is_parted = any(len(header.names) > 1 for mark, header in headers.items() if mark != " ")
        is_whole = "\t" in headers and is_number(first_row("\t")[1][0]) and not quoted_label(" ")
        spaced = [cells for _, cells in _under(headers[" "], tops[" "])]
        extra = {filled(cells) - filled(headers[" "].names) for cells in spaced}
        has_numbers = any(
            is_number(cell) or cell.casefold() in NO_NUMBER - {""} for cell in first_row(" ")[1][1:]
        )
        if is_parted or is_whole or not has_numbers or (extra not in ({0}, {1}) and not quoted_label(" ")):
            del headers[" "]
    if not headers:
        raise no_such_column([tops[mark] for mark in "\t;,|"], source)
    mark = max(headers, key=lambda mark: (len(headers[mark].names), bool(quoted_label(mark)), mark == " "))
    header, rows, label = headers[mark], _under(headers[mark], tops[mark]), quoted_label(mark)
    # R's write.table gives each row a label, and the labels no name.
    is_labelled = (label and (mark in "\t " or label[1].isdecimal())) or (
        mark == " " and _counts_up([cells[0] for _, cells in rows])
    )
    if header.line and is_labelled and all(filled(cells) == len(header.names) + 1 for _, cells in rows):
        header = header._replace(names=["", *header.names])
    if len(header.names) <= 1:
        _refuse_two_readings(
            header,
            [row for row in rows if not lines[row[0] - 1 : row[0]] or '"' not in lines[row[0] - 1]],
            source,
        )
    return Rows(header, rows_of(data, mark, source.file), mark)
