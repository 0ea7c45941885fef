"""Observations from a file."""

import marshal
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.data import Data
from slidegen.bayes.models.base import Model
from slidegen.lecture.settings import Settings
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, counted
from slidegen.support.files import Reader
from slidegen.support.memo import key_of, stored
from slidegen.support.printing import in_full

if TYPE_CHECKING:
    from slidegen.scenarios.datafile.cells import Wanted
    from slidegen.scenarios.datafile.column import Table

FILE_KEYS = ("file", "column", "sheet", "decimal", "missing")
_LISTED_ROWS = 5


def _objection_to_exposure(value: float) -> str:
    return (
        ""
        if 1e-100 <= value <= 1e100
        else f"an exposure must be a finite number above 0, not {in_full(value)}"
    )


def _what_went(file: str, table: "Table") -> str:
    gone = table.dropped
    rows = ", ".join(map(str, gone[:_LISTED_ROWS])) + (", …" if len(gone) > _LISTED_ROWS else "")
    return (
        f"dropped {counted(len(gone), 'row')} of {len(gone) + len(table.lines)} in {file} "
        f"for a missing value ({'row' if len(gone) == 1 else 'rows'} {rows})"
    )


def _read_once(saved: bytes, file: str, wanted: "Sequence[Wanted]", log: Log, **how: Any) -> "Table":
    """A table is kept with its warnings, so that an edit to the lecture does not parse the file again."""
    # Imported here, so that a lecture with no data file does not wait for it.
    from slidegen.scenarios.datafile.column import Table, read_columns

    def read() -> bytes:
        own = Log()
        try:
            table = read_columns(saved, file, wanted, own, **how)
        finally:
            for diagnostic in own:
                log.add(diagnostic)
        kept: Any = (*table, [(warning.place.line, warning.message) for warning in own])
        return marshal.dumps(kept)  # which writes an array as its bytes

    key = key_of(saved, file, [column.as_key() for column in wanted], how)
    columns, lines, dropped, warnings = marshal.loads(stored(key, read))
    for line, message in warnings:
        log.warning(Place(file, line), message)
    columns = [array("d", column) if isinstance(column, bytes) else column for column in columns]
    return Table(columns, array("I", lines), dropped)


def decimal_of(fields: Settings) -> str:
    if (mark := fields["decimal"].text() if "decimal" in fields else "") not in ("", ",", "."):
        raise fields["decimal"].problem("decimal must be ',' or '.'")
    return mark


@dataclass(frozen=True)
class Files:
    """Those that a lecture may read."""

    reader: Reader
    lecture: str
    log: Log

    def saved(self, fields: Settings) -> tuple[str, bytes]:
        link = fields["file"]
        return self.reader.find(link.text(), link.place.file, self.lecture, limit=limits.DATA_BYTES)

    def table(self, fields: Settings, wanted: "Sequence[Wanted]") -> "Table":
        """Columns of the fields' `file`, read as their `sheet`, `decimal` and `missing` say."""
        name, saved = self.saved(fields)
        sheet, decimal = fields["sheet"].text() if "sheet" in fields else "", decimal_of(fields)
        drops = "missing" in fields
        if drops and fields["missing"].value != "drop":
            raise fields["missing"].problem(
                "missing can only be 'drop'; without it, a missing value is an error"
            )
        table = _read_once(saved, name, wanted, self.log, sheet=sheet, decimal=decimal, drop_missing=drops)
        if table.dropped:
            self.log.note(fields["missing"].place, _what_went(name, table))
        return table

    def observations(self, fields: Settings, model: Model, known: Mapping[str, float]) -> Data:
        from slidegen.scenarios.datafile.cells import Wanted
        from slidegen.scenarios.datafile.table import key

        column = fields["column"].text() if "column" in fields else ""
        wanted = [Wanted(column, yes_or_no=model.yes_or_no, objection=model.objection)]
        if "exposure" in fields:
            setting = fields["exposure"]
            if not (
                isinstance(setting.value, str) and column and key(setting.text()) not in ("", key(column))
            ):
                raise setting.problem(
                    "with a file, name two of its columns, as in column: deaths, exposure: years"
                )
            wanted.append(Wanted(setting.text(), objection=_objection_to_exposure, key="exposure"))
        values, *exposures = self.table(fields, wanted).columns
        return model.observed(values, known, label=column, exposures=exposures[0] if exposures else ())
