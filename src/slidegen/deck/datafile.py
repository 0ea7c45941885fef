"""One column of numbers from a CSV, TSV or xlsx file, as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from slidegen import limits
from slidegen.diagnostics import Log, Place, Problem, unknown
from slidegen.files import decode
from slidegen.lecture.settings import to_number

Row = tuple[int, list[str]]

_HEADER_WITHIN = 50  # rows of titles and notes that may stand above the header
_MOST_ERRORS = 10
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_TOTALS = re.compile(r"(grand |sub)?totals?|sum|summe|gesamt|mean|average", re.IGNORECASE)
_THOUSANDS = r"[-+]?[1-9]\d{{0,2}}({0}\d{{3}})+"


@dataclass(frozen=True)
class Column:
    file: str
    name: str = ""
    sheet: str = ""
    decimal: str = ""


def _key(cell: str) -> str:
    return re.sub(r"[\s_]+", " ", cell.strip().casefold())


def _filled(cells: Sequence[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def _delimited(text: str, delimiter: str, file: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise Problem(f"cannot read this row: {error}", Place(file, reader.line_num)) from error


def _sheets(data: bytes, column: Column) -> dict[str, Callable[[], Iterator[Row]]]:
    import warnings
    import zipfile

    from openpyxl import load_workbook

    def rows(name: str) -> Iterator[Row]:
        sheet = book[name]
        sheet.reset_dimensions()  # some programs record a wrong size
        cells = 0
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if (cells := cells + len(values) + 1) > 10 * limits.OBSERVATIONS:
                raise Problem(f"{column.file} has more than {10 * limits.OBSERVATIONS} cells")
            # In exponent form, a number cannot be mistaken for one with a thousands separator.
            texts = [
                f"{value!r}e0" if type(value) is float and "e" not in repr(value) else value
                for value in values
            ]
            yield (
                number,
                ["" if text is None else str(text) for text in texts]
                if any(v is not None for v in texts)
                else [],
            )

    try:
        if (
            sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > 4 * limits.DATA_BYTES
        ):
            raise Problem(f"{column.file} unpacks to more than {4 * limits.DATA_BYTES // 1_000_000} MB")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise Problem(f"{column.file} is not an xlsx workbook; save it again as xlsx or CSV") from error
    titles = [sheet.title for sheet in book.worksheets]
    names = [name for name in titles if not column.sheet or _key(name) == _key(column.sheet)]
    if not names:
        raise Problem(unknown("sheet", column.sheet, titles), key="sheet")
    return {name: lambda name=name: rows(name) for name in names}  # type: ignore[misc]


def _is_number(cell: str) -> bool:
    return _key(cell) in _TRUTH or to_number(cell.replace(",", ".")) is not None


def _header(rows: Sequence[Row], name: str) -> Row | None:
    """The widest row that has the name, and the last of those: a title may be the column's name too."""
    if name:
        found = [row for row in rows if _key(name) in map(_key, row[1])]
    else:  # the last row of words before the first number, or none
        filled = [row for row in rows if _filled(row[1])]
        first = next((index for index, row in enumerate(filled) if any(map(_is_number, row[1]))), len(filled))
        found = filled[max(first - 1, 0) : first] or [(0, [""])]
    return max(found, key=lambda row: (_filled(row[1]), row[0]), default=None)


def _table(data: bytes, column: Column) -> tuple[Row, Iterator[Row], str]:
    """The header, every row, and the delimiter or sheet they were found with."""
    is_workbook = column.file.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods"))
    if is_workbook:
        readings = _sheets(data, column)
    else:
        text = decode(data)
        # Tab first: where no delimiter splits the header, there is one column, and 1,5 must stay whole.
        readings = {mark: lambda mark=mark: _delimited(text, mark, column.file) for mark in "\t;,|"}  # type: ignore[misc]
    tops = {how: list(islice(rows(), _HEADER_WITHIN)) for how, rows in readings.items()}
    headers = {how: header for how, top in tops.items() if (header := _header(top, column.name))}
    if not headers:
        wordy = [
            [cell.strip() for cell in cells if cell.strip() and not _is_number(cell)]
            for top in tops.values()
            for _, cells in top
        ]
        raise Problem(
            f"{column.file}: {unknown('column', column.name, max([[], *wordy], key=lambda row: len(row)))}",
            key="column",
        )
    if is_workbook and column.name and len(headers) > 1:
        raise Problem(
            f"sheets {', '.join(headers)} all have '{column.name}'; choose one with sheet:", key="column"
        )
    how = max(headers, key=lambda how: len(headers[how][1]))
    return headers[how], readings[how](), how


def _decimal_mark(cells: Sequence[tuple[int, str]], column: Column, delimiter: str) -> str:
    if column.decimal:
        return column.decimal
    marked = [(line, cell) for line, cell in cells if "," in cell or "." in cell]
    for _, cell in marked:
        last = cell[max(cell.rfind(","), cell.rfind("."))]
        if not re.fullmatch(_THOUSANDS.format(re.escape(last)), cell) and re.fullmatch(r"[-+\d.,eE]+", cell):
            return last
    usual = "," if delimiter == ";" else "."
    for line, cell in marked:
        if usual not in cell and re.fullmatch(_THOUSANDS.format("[.,]"), cell):
            message = f"{cell} could be decimals or thousands; add decimal: ',' or decimal: '.' to the data"
            raise Problem(message, Place(column.file, line))
    return usual


def _value(cell: str, decimal: str) -> float | None:
    grouping = "." if decimal == "," else ","
    whole, point, fraction = cell.partition(decimal)
    if re.fullmatch(_THOUSANDS.format(rf"[{grouping}\s'’]"), whole):
        whole = re.sub(r"[^-+\d]", "", whole)
    elif grouping in cell and not cell.endswith("e0"):
        return None
    return _TRUTH.get(_key(cell), to_number(whole + "." * bool(point) + fraction))


def read_column(data: bytes, column: Column, check: Callable[[float], None], log: Log) -> list[float]:
    """`check` refuses a number that the model cannot have observed."""
    (header_line, names), rows, delimiter = _table(data, column)
    wanted = [
        index
        for index, name in enumerate(names)
        if (_key(name) == _key(column.name) if column.name else name.strip())
    ]
    if len(wanted) > 1:
        fault = (
            f"two columns are called '{column.name}'"
            if column.name
            else f"choose a column: from {', '.join(names)}"
        )
        raise Problem(f"{column.file}: {fault}", key="column")
    index = wanted[0] if wanted else 0
    cells: list[tuple[int, str]] = []
    for line, row in rows:
        # A lone "" is how programs write a missing value in a file of one column.
        if line <= header_line or not (_filled(row) or row == [""] == [""] * len(names)):
            continue
        place = Place(column.file, line)
        if _filled(row) > len(names) and delimiter in "\t;,|":
            raise Problem(f"row {line} has {_filled(row)} cells, and the header has {len(names)}", place)
        if index and _TOTALS.fullmatch(row[0].strip(" :")):
            raise Problem(f"row {line} is a '{row[0].strip()}', not an observation; remove it", place)
        if len(cells) == limits.OBSERVATIONS:
            raise Problem(f"more than {limits.OBSERVATIONS} rows; give n and the mean instead", place)
        cells.append((line, row[index].strip() if index < len(row) else ""))
    if not cells:
        log.warning(Place(column.file, header_line), "there are no rows, so the scenario has no data yet")
    decimal = _decimal_mark([cell for cell in cells if not cell[1].endswith("e0")], column, delimiter)
    known = {cell: _value(cell, decimal) for cell in {cell for _, cell in cells}}
    values: list[float] = []
    faults: list[Problem] = []
    for line, cell in cells:
        try:
            if (value := known[cell]) is None:
                raise Problem(f"'{cell}' is not a number" if cell else "the value is missing")
            check(value)
            values.append(value)
        except Problem as problem:
            faults.append(Problem(f"row {line}: {problem.message}", Place(column.file, line)))
            if len(faults) == _MOST_ERRORS:
                break
    for found in faults:
        log.add(found.at(Place(column.file)))
    if faults:
        raise faults[0]
    return values
