"""The ways to state the data in the header: a list, a summary, or a file."""

from array import array

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import positive
from slidegen.bayes.models.base import Model
from slidegen.lecture.settings import Setting, Settings
from slidegen.scenarios.from_file import FILE_KEYS, Files
from slidegen.scenarios.listed import listed_numbers
from slidegen.support.diagnostics import Problem, counted
from slidegen.support.printing import parameter


def _listed(setting: Setting, model: Model) -> list[float]:
    items = listed_numbers(setting, whole=model.counts, yes_or_no=model.yes_or_no)
    for item, value in items:
        if reason := model.objection(value):
            raise item.problem(reason)
    return [value for _, value in items]


def _with_exposure(fields: Settings, model: Model) -> Data:
    exposures = array("d")
    for item, value in listed_numbers(fields["exposure"], whole=False, yes_or_no=False):
        with item.blamed():
            exposures.append(positive("exposure", value))
    if fields.keys() == {"n", "sum", "exposure"} and len(exposures) == 1:
        return model.summarised(fields["n"].number(), "sum", fields["sum"].number(), {}, exposures=exposures)
    if fields.keys() not in ({"values", "exposure"}, {"sum", "exposure"}):
        raise Problem("with an exposure, the data is {values, exposure} or {sum, exposure}")
    counts = _listed(fields.get("values") or fields["sum"], model)
    if len(counts) != len(exposures):
        have = f"{counted(len(counts), 'count')} and {counted(len(exposures), 'exposure')}"
        raise Problem(f"there are {have}; give one for each count, or {{sum, exposure}}", key="exposure")
    return model.observed(counts, {}, exposures=exposures)


def read_data(setting: Setting | None, model: Model, files: Files | None) -> Data:
    if setting is None or not setting.value:
        return model.completed(Data())
    of_file = (*FILE_KEYS, "exposure") if model.takes_exposure else FILE_KEYS
    allowed = ("values", "n", *model.totals, *of_file, *model.known)
    fields = setting.fields(allowed) if isinstance(setting.value, dict) else {"values": setting}
    keys = fields.keys() - model.known.keys()
    with setting.blamed():
        known = {key: parameter(positive(key, fields[key].number())) for key in model.known if key in fields}
        if keys <= {"values"}:
            return model.observed(_listed(fields["values"], model) if keys else [], known)
        if "file" in keys and keys <= set(of_file):
            if files is None:
                raise Problem("a file is read in the header; name it in a scenario, and use that one's data")
            return files.observations(fields, model, known)
        if "exposure" in keys:
            return _with_exposure(fields, model)
        for key in model.totals:
            if keys == {"n", key}:
                return model.summarised(fields["n"].number(), key, fields[key].number(), known)
        summaries = ", ".join(f"{{n, {key}}}" for key in model.totals)
        raise Problem(f"the data is one of: a list, {summaries}, {{file, column}}")
