"""A file's cells, kept as text until a column is asked for."""

import re
from collections.abc import Iterator
from itertools import chain

from slidegen.scenarios.datafile.cells import Wanted
from slidegen.scenarios.datafile.column import as_numbers
from slidegen.scenarios.datafile.delimited import rows_of
from slidegen.scenarios.datafile.numerals import NO_NUMBER, Ambiguous, decimal_mark, is_number
from slidegen.support import limits
from slidegen.support.diagnostics import Place, Problem, counted
from slidegen.support.files import decode

_JOINT = "\0"  # between the cells of a kept row, which as one text weighs a sixth of what they do
_BLOCK = 128  # columns that are cut out at one go, since a name's elements stand together
_LARGEST = 1e100  # beyond this, a variance overflows


def _delimiter(header: str) -> str:
    bare = re.sub(r'"[^"]*"|\[[^\][]*\]', "", header)
    return max("\t;," if re.search("[\t;,]", bare) else "\t ", key=bare.count)


def _fault(text: str) -> str:
    if text.strip().lower() in NO_NUMBER:
        return f"the value is missing ({text.strip() or 'an empty cell'})"
    return f"'{text.strip()}' is not a {'finite number of at most 1e100' if is_number(text) else 'number'}"


class Sheet:
    def __init__(self, file: str, saved: bytes, decimal: str) -> None:
        self.file, self._blocks = file, dict[int, list[tuple[str, ...]]]()
        text = decode(saved)
        if _JOINT in text:
            raise Problem(f"{file} is not text; save the draws as CSV")
        lines = text.split("\n")
        top = next((at for at, line in enumerate(lines) if not re.match(r"\s*$|#|sep=.$", line)), None)
        if top is None:
            raise Problem("there are no draws in this file", Place(file, 1))
        # Elsewhere, a row that starts with # may be a spreadsheet's #N/A.
        end = len(lines) if "lp__" in lines[top] else top
        self.comments = {at + 1: line for at, line in enumerate(lines[:end]) if line[:1] == "#"}
        kept = (
            "" if at <= top or at in self.comments or line.isspace() else line
            for at, line in enumerate(lines, 1)
        )
        delimiter = _delimiter(lines[top])
        rows = (
            row for row in rows_of("\n".join([*kept, ""]).encode(errors="replace"), delimiter, file) if row[1]
        )
        self.header_line, names = next(rows)
        self.headings = [name.strip() for name in names]
        if all(map(is_number, self.headings)):
            raise self.problem("the first row must have the unknowns' names")
        if len(names) > limits.SAVED_COLUMNS:
            raise self.problem(f"there are more than {limits.SAVED_COLUMNS} columns; save fewer unknowns")
        if (first := next(rows, None)) is None:
            raise self.problem("there are no draws under the names")
        if len(first[1]) == len(names) + 1 and lines[first[0] - 1].startswith('"'):
            self.headings.insert(0, "")  # R's write.table gives each row a label, and the labels no name
        self.lines: list[int] = []
        self._rows = list(self._joined(chain([first], rows)))
        self.decimal = decimal or ("." if delimiter == "," else self._decimal_mark(delimiter))

    def _joined(self, rows: Iterator[tuple[int, list[str]]]) -> Iterator[str]:
        for line, cells in rows:
            if len(self.headings) == 1 and self.lines and line > self.lines[-1] + 1:
                raise Problem(_fault(""), Place(self.file, self.lines[-1] + 1))
            self.lines.append(line)
            if len(cells) != len(self.headings):
                counts = f"{counted(len(cells), 'cell')}, and the header has {len(self.headings)}"
                raise self.problem(f"this row has {counts}", -1)
            if cells[-1] == self.headings[-1] and cells == self.headings:
                raise self.problem("this is a second header; list each chain's own file under file:", -1)
            if len(self.lines) > limits.OBSERVATIONS:
                raise self.problem(f"there are more than {limits.OBSERVATIONS} rows; save fewer draws", -1)
            yield _JOINT.join(cells)

    def _decimal_mark(self, delimiter: str) -> str:
        cells = (cell for row in self._rows for cell in row.split(_JOINT)[not self.headings[0] :])
        try:
            return decimal_mark(cells, "," if delimiter == ";" else ".")
        except Ambiguous as doubt:
            raise self.problem(f"{doubt.message}; add decimal: ',' or decimal: '.' to the data") from None

    def problem(self, message: str, row: int | None = None) -> Problem:
        return Problem(message, Place(self.file, self.header_line if row is None else self.lines[row]))

    def texts(self, column: int) -> tuple[str, ...]:
        start = column - column % _BLOCK
        if start not in self._blocks:
            end = start + _BLOCK
            cut = (row.split(_JOINT, end)[start:end] for row in self._rows)
            self._blocks[start] = list(zip(*cut, strict=True))
        return self._blocks[start][column - start]

    def numbers(self, column: int, rows: "list[int] | range") -> list[float]:
        texts = self.texts(column)
        values = as_numbers([texts[row] for row in rows], self.decimal, Wanted(yes_or_no=True)).tolist()
        if not sum(map(abs, values)) <= _LARGEST:  # which is quicker than a look at each
            for row, value in zip(rows, values, strict=True):
                if not abs(value) <= _LARGEST:
                    raise self.problem(f"column {self.headings[column]}: {_fault(texts[row])}", row)
        return values
