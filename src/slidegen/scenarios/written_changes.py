"""`but` for a written model."""

from dataclasses import replace
from typing import Any

from slidegen.bayes.distribution import Distribution, number, whole
from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.written.lines import Line, read_line
from slidegen.bayes.written.scenario import Written
from slidegen.scenarios.changes import as_setting
from slidegen.scenarios.written import Given, checked_model, in_place, read_lines
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.expression import Constant
from slidegen.support.printing import in_full

_NAMES = {"NegBin": "NegBinomial"}


def _line_for(old: Line, value: Any) -> Line:
    """A number fixes the unknown at that value."""
    if isinstance(value, str):
        return replace(read_line(f"{old.name} {'~' if old.law else '='} {value}"), index=old.index)
    if not isinstance(value, Distribution):
        return replace(old, law="", arguments=(Constant(number(old.name, value)),))
    if (law := _NAMES.get(value.family, value.family)) not in DISTRIBUTIONS or not value.proper:
        raise Problem(f'the prior of {old.name} is a named distribution, or text such as "Flat(0, inf)"')
    return replace(old, law=law, arguments=tuple(map(Constant, value.parameters.values())))


def _changed(scenario: Written, changes: dict[str, Any]) -> Written:
    model = scenario.model
    lines, columns, constants = dict(model.named), model.columns, dict(model.constants)
    if "model" in changes and "model" not in lines:
        lines |= {line.name: line for line in read_lines(as_setting("model", changes.pop("model")))}
    for group in ("prior", "params"):
        if group not in lines and isinstance(changes.get(group), dict):
            changes |= changes.pop(group)
    if isinstance(data := changes.pop("data", None), Namespace):
        data = {name: getattr(getattr(data, name), "values", None) for name in data._names}
        data = {name: values for name, values in data.items() if values is not None}
    if data is not None:
        data = data if isinstance(data, dict) else {scenario.outcome.name: data}
        given = in_place(as_setting("data", data), list(lines.values()))
        columns, constants = given.columns, constants | dict(given.constants)
    rows = changes.pop("n") if "n" in changes and "n" not in {**lines, **constants, **columns.named} else None
    new_columns = {}
    for name, value in changes.items():
        if spellings := [key for key in (name, f"params.{name}") if key in constants]:
            constants |= dict.fromkeys(spellings, number(name, value))
        elif name in columns.named:
            new_columns[name] = value if isinstance(value, list | tuple | range) else [value] * columns.n
        elif name in lines:
            lines[name] = _line_for(lines[name], value)
        else:
            known = [*lines, *columns.named, *(key.removeprefix("params.") for key in constants)]
            raise Problem(unknown("part to change", name, ["n", "data", "model", *known]))
    if new_columns:
        every = {name: column.values for name, column in columns.named.items()} | new_columns
        columns = in_place(as_setting("data", every), list(lines.values())).columns
    if rows is not None:
        if whole("n", rows) > columns.n:
            raise Problem(f"n takes the first rows, and there are only {columns.n}")
        columns = columns.first(int(rows))
    return replace(scenario, model=checked_model(list(lines.values()), Given(columns, constants), {}))


def _said(key: str, value: Any) -> str:
    if isinstance(value, int | float):
        return f"{key} = {in_full(value)}"
    return f"{key} ~ {value}" if isinstance(value, Distribution) else f"other {key}"


def but(scenario: Written, **changes: Any) -> Written:
    name = changes.pop("name") if "name" not in scenario.model.named and "name" in changes else None
    try:
        found = _changed(scenario, dict(changes))
    except Problem as problem:
        raise Problem(problem.message) from None  # at the lecture's line
    said = (_said(key, value) for key, value in changes.items())
    return replace(found, name=str(name or ", ".join([scenario.name, *said])))
