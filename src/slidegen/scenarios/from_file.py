"""Observations from a file."""

from collections.abc import Mapping
from dataclasses import dataclass

from slidegen.bayes.data import Data
from slidegen.bayes.models.base import Model
from slidegen.lecture.settings import Settings
from slidegen.support import limits
from slidegen.support.diagnostics import Log
from slidegen.support.files import Reader

FILE_KEYS = ("file", "column", "sheet", "decimal")


@dataclass(frozen=True)
class Files:
    """Those that a lecture may read."""

    reader: Reader
    lecture: str
    log: Log

    def observations(self, fields: Settings, model: Model, known: Mapping[str, float]) -> Data:
        # Imported here, so that a lecture with no data file does not wait for it.
        from slidegen.scenarios.datafile.column import read_column
        from slidegen.scenarios.datafile.table import Column

        link = fields["file"]
        name, saved = self.reader.find(link.text(), link.place.file, self.lecture, limit=limits.DATA_BYTES)
        column, sheet, decimal = (fields[key].text() if key in fields else "" for key in FILE_KEYS[1:])
        if decimal not in ("", ",", "."):
            raise fields["decimal"].problem("decimal must be ',' or '.'")
        wanted = Column(name, column, sheet, decimal, model.yes_or_no)
        return model.observed(read_column(saved, wanted, model.objection, self.log), known, label=column)
