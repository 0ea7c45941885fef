"""The ways to state the data in the header: a list, a summary, or a file."""

from collections.abc import Sequence

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import positive
from slidegen.bayes.models.base import Model
from slidegen.lecture.settings import Setting, Settings
from slidegen.scenarios.listed import listed_numbers
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Problem
from slidegen.support.files import Reader
from slidegen.support.printing import parameter

_FILE_KEYS = ("file", "column", "sheet", "decimal")


def _listed(setting: Setting, model: Model) -> list[float]:
    items = listed_numbers(setting, whole=model.counts, yes_or_no=model.yes_or_no)
    for item, value in items:
        if reason := model.objection(value):
            raise item.problem(reason)
    return [value for _, value in items]


def _from_file(fields: Settings, model: Model, reader: Reader, lecture: str, log: Log) -> Sequence[float]:
    # Imported here, so that a lecture with no data file does not wait for it.
    from slidegen.scenarios.datafile.column import read_column
    from slidegen.scenarios.datafile.table import Column

    link = fields["file"]
    name, saved = reader.find(link.text(), link.place.file, lecture, limit=limits.DATA_BYTES)
    column, sheet, decimal = (fields[key].text() if key in fields else "" for key in _FILE_KEYS[1:])
    if decimal not in ("", ",", "."):
        raise fields["decimal"].problem("decimal must be ',' or '.'")
    return read_column(saved, Column(name, column, sheet, decimal, model.yes_or_no), model.objection, log)


def read_data(setting: Setting | None, model: Model, reader: Reader, lecture: str, log: Log) -> Data:
    if setting is None or not setting.value:
        return Data()
    allowed = ("values", "n", *model.totals, *_FILE_KEYS, *model.known)
    fields = setting.fields(allowed) if isinstance(setting.value, dict) else {"values": setting}
    keys = fields.keys() - model.known.keys()
    with setting.blamed():
        known = {key: parameter(positive(key, fields[key].number())) for key in model.known if key in fields}
        if keys <= {"values"}:
            return model.observed(_listed(fields["values"], model) if keys else [], known)
        if "file" in keys and keys <= set(_FILE_KEYS):
            return model.observed(_from_file(fields, model, reader, lecture, log), known)
        for key in model.totals:
            if keys == {"n", key}:
                return model.summarised(fields["n"].number(), key, fields[key].number(), known)
        summaries = ", ".join(f"{{n, {key}}}" for key in model.totals)
        raise Problem(f"the data is one of: a list, {summaries}, {{file, column}}")
