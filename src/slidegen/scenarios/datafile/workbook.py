"""A table from a sheet of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from typing import Any

from openpyxl import load_workbook

from slidegen.scenarios.datafile.numerals import TRUTH, is_number, unmistakable
from slidegen.scenarios.datafile.table import (
    HEADER_WITHIN,
    BadCell,
    Row,
    Rows,
    Source,
    find_header,
    key,
    no_such_column,
)
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, unknown

_SAVE_AGAIN = "save it again as an Excel workbook (xlsx) or as CSV"


@contextmanager
def _reading(file: str) -> Iterator[None]:
    """openpyxl warns of each feature that it passes over, and raises all kinds of errors."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Problem:
        raise
    except (zipfile.BadZipFile, KeyError, OSError) as error:
        raise Problem(f"{file} is not an xlsx workbook; {_SAVE_AGAIN}") from error
    except Exception as error:
        part = "cell styles" if "openpyxl.styles" in str(error) else "a part"
        raise Problem(f"{file} has {part} that cannot be read ({error}); {_SAVE_AGAIN}") from error


def _has_formulas(saved: bytes, file: str) -> bool:
    """Also refuses what openpyxl would choke on, or take for an empty book."""
    archive = zipfile.ZipFile(io.BytesIO(saved))
    if sum(item.file_size for item in archive.infolist()) > 4 * limits.DATA_BYTES:
        raise Problem(f"{file} unpacks to more than {4 * limits.DATA_BYTES // 1_000_000} MB")
    if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels") + archive.read("xl/workbook.xml"):
        raise Problem(f"{file} is in the format Strict Open XML; {_SAVE_AGAIN}")
    sheets = (archive.read(name) for name in archive.namelist() if "sheet" in name)
    return any(re.search(rb"<(?:\w+:)?f[ />]", sheet) for sheet in sheets)


def _sums_own_column(formula: str, letter: str) -> bool:
    here = re.sub(r"![\w$:]+", "", formula).replace("$", "")  # not the cells of other sheets
    cells = set(re.findall(rf"(?<![\w:]){letter}\d+\b", here))
    is_range = re.search(rf"\b{letter}\d*:{letter}\d*\b|SUBTOTAL\(", here)
    return len(cells) > 1 or bool(is_range)


def _text(cell: Any, written: Any) -> str:
    """`written` is the same cell as it was typed, if the book has formulas."""
    if written is not None and written.data_type == "f":
        formula = BadCell(getattr(written.value, "text", written.value) or "=")
        if _sums_own_column(formula, written.column_letter):
            formula.reason = (
                f"{formula} is worked out from the other rows, so it is not an observation; remove it"
            )
            return formula
        if cell.value is None and cell.data_type == "n":
            formula.reason = f"{formula} has no stored result; open the workbook in a spreadsheet and save it"
            return formula
    if cell.value is None:
        return ""
    return unmistakable(cell.value) if type(cell.value) is float else str(cell.value)


def _rows(sheet: Any, as_written: Any, file: str) -> Iterator[Row]:
    for one in filter(None, (sheet, as_written)):
        one.reset_dimensions()  # some programs record a wrong size
    rows = enumerate(
        zip(sheet.iter_rows(), as_written.iter_rows() if as_written else repeat(None), strict=False), start=1
    )
    count = 0
    while True:
        with _reading(file):  # which must not stay open while the caller has its turn
            batch = [
                (line, list(map(_text, cells, written or repeat(None))))
                for line, (cells, written) in islice(rows, 100)
            ]
        if not batch:
            return
        if (count := count + sum(len(cells) + 1 for _, cells in batch)) > 10 * limits.OBSERVATIONS:
            raise Problem(f"{file} has more than {10 * limits.OBSERVATIONS} cells")
        yield from ((line, cells if any(cells) else []) for line, cells in batch)


def read_table(saved: bytes, source: Source) -> Rows:
    with _reading(source.file):
        has_formulas = _has_formulas(saved, source.file)
        book = load_workbook(io.BytesIO(saved), read_only=True, data_only=True)
        as_written = load_workbook(io.BytesIO(saved), read_only=True) if has_formulas else None

    def rows(name: str) -> Iterator[Row]:
        return _rows(book[name], as_written[name] if as_written else None, source.file)

    titles = [sheet.title for sheet in book.worksheets]
    tops = {
        name: list(islice(rows(name), HEADER_WITHIN))
        for name in titles
        if not source.sheet or key(name) == key(source.sheet)
    }
    if not tops:
        raise Problem(unknown("sheet", source.sheet, titles), key="sheet")
    headers = {name: header for name, top in tops.items() if (header := find_header(top, source))}
    if not headers:
        raise no_such_column(list(tops.values()), source)
    names = [
        name
        for name in headers
        if source.name
        or any(is_number(cell) or key(cell) in TRUTH for _, cells in tops[name] for cell in cells)
    ] or list(headers)[:1]
    if len(names) > 1:
        what = f"'{source.name}'" if source.name else "numbers"
        raise Problem(f"sheets {', '.join(names)} all have {what}; choose one with sheet:", key="column")
    return Rows(headers[names[0]], rows(names[0]))
