"""A model written in the header, with its columns in place or from a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from slidegen.bayes.distribution import number
from slidegen.bayes.numeric.evaluate import names_in, parts
from slidegen.bayes.written.checks import check
from slidegen.bayes.written.columns import Column, Columns
from slidegen.bayes.written.lines import Line, read_line, used_by
from slidegen.bayes.written.model import Model
from slidegen.bayes.written.refusals import ELSEWHERE
from slidegen.bayes.written.scenario import Written
from slidegen.lecture.settings import FLAGS, Setting, Settings, to_number
from slidegen.scenarios.datafile.numerals import NO_NUMBER, TRUTH, is_number
from slidegen.scenarios.datafile.table import key
from slidegen.scenarios.from_file import Files
from slidegen.scenarios.listed import listed_numbers
from slidegen.support import limits
from slidegen.support.diagnostics import Place, Problem, located, unknown
from slidegen.support.expression import Call, Name

_FILE_KEYS = ("file", "sheet", "decimal", "missing")


class Given(NamedTuple):
    columns: Columns = Columns()
    constants: Mapping[str, float] = {}
    row_name: Callable[[int], str] = lambda at: f"row {at + 1}"


def read_lines(setting: Setting) -> dict[Line, Place]:
    found: dict[Line, Place] = {}
    for item in setting.items():
        for offset, row in enumerate(item.text().split("\n")):
            place = Place(item.place.file, item.place.line + (offset + 1 if item.below else 0))
            for text in filter(str.strip, row.partition("#")[0].split(";")):
                with located(place):
                    line = read_line(text)
                if earlier := next((at for other, at in found.items() if other.name == line.name), None):
                    raise Problem(
                        f"{line.name} has a line already" + (f" (at {earlier})" if earlier != place else ""),
                        place,
                    )
                if len(found) == limits.MODEL_LINES:
                    raise Problem(f"a model has at most {limits.MODEL_LINES} lines; {ELSEWHERE}", place)
                found[line] = place
    return found


def _column_of(name: str, lines: Sequence[Line], headings: Sequence[str]) -> str | None:
    """Letter case does not count, except that `A` in the data does not make an unknown `a` known."""
    if name in headings:
        return name
    own = next((line for line in lines if line.name == name), None)
    if own and (own.index or not own.law or not names_in(*own.arguments)):
        return None
    return next(
        (heading for heading in headings if key(heading.replace(".", " ")) == key(name.replace(".", " "))),
        None,
    )


def _names(lines: Sequence[Line]) -> list[str]:
    """Those that nothing depends on come first: they are the likeliest outcomes."""
    used = used_by(lines)
    own = sorted((line.name for line in lines), key=lambda name: name in used)
    return list(dict.fromkeys([*own, *used, *(line.index for line in lines if line.index)]))


def _listed(setting: Setting) -> Column:
    items = setting.items()
    words = [item.text().strip() for item in items]
    for item, word in zip(items, words, strict=True):
        if word.lower() in NO_NUMBER and not item.quoted:
            raise item.problem(f"a value of {setting.name} is missing; leave its row out of every column")
    is_truth = all(word.lower() in FLAGS | TRUTH for word in words) and any(len(word) > 1 for word in words)
    numerals = sum(to_number(word.partition("/")[0]) is not None for word in words)
    if (
        isinstance(setting.value, list)
        and not is_truth
        and (2 * numerals <= len(words) or any(item.quoted for item in items))
        and numerals < len(words)
    ):
        return Column.of(words)
    values = listed_numbers(setting, whole=False, yes_or_no=True)
    with setting.blamed():
        return Column.of([number(setting.name, value) for _, value in values])


def in_place(setting: Setting, lines: Sequence[Line]) -> Given:
    """One number alone is a constant, unless it is an outcome."""
    entries = setting.entries()
    spelt = {heading: name for name in _names(lines) if (heading := _column_of(name, lines, list(entries)))}
    outcomes = {line.name for line in lines}
    columns, constants = {}, {}
    for heading, entry in entries.items():
        name, column = spelt.get(heading, heading), _listed(entry)
        if isinstance(entry.value, str) and len(column.numbers) == 1 and name not in outcomes:
            constants[name] = entry.number()
        else:
            columns[name] = column
    lengths = {name: len(column.numbers) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        first = next((line.name for line in lines if line.name in columns), next(iter(columns)))
        odd = next(name for name in columns if lengths[name] != lengths[first])
        message = f"{first} has {lengths[first]} values and {odd} has {lengths[odd]}"
        raise Problem(f"the columns must be of one length, but {message}", key=first)
    return Given(Columns(columns), constants)


def _from_file(fields: Settings, lines: Sequence[Line], files: Files) -> Given:
    from slidegen.scenarios.datafile.cells import Wanted
    from slidegen.scenarios.datafile.column import first_cells

    (file, saved), names = files.saved(fields), _names(lines)
    outcomes = {line.name for line in lines if line.law and not line.index and names_in(*line.arguments)}
    candidates = [name for name in names if name in outcomes][:4]
    try:
        tops = first_cells(
            saved, file, candidates or names[:1], fields["sheet"].text() if "sheet" in fields else ""
        )
    except Problem as problem:
        problem.key = candidates[0] if candidates and problem.key == "column" else problem.key
        raise
    every = [part for line in lines for item in line.arguments for part in parts(item)]
    indexing = [part.operands[1] for part in every if isinstance(part, Call) and part.function == "["]
    wanted = {}
    for name in names:
        if (heading := _column_of(name, lines, list(tops))) is not None:
            is_truth = (
                all(key(cell) in TRUTH for cell in tops[heading])
                and len(set(map(key, tops[heading])) - {"f"}) > 0
            )
            only_groups = every.count(Name(name)) == indexing.count(Name(name)) and all(
                line.name != name for line in lines
            )
            is_text = only_groups or not (is_truth or any(map(is_number, tops[heading])) or not tops[heading])
            wanted[name] = Wanted(heading, as_text=is_text, yes_or_no=is_truth)
    if not wanted:
        raise Problem(f"{file} has no column that the model names")
    table = files.table(fields, list(wanted.values()))
    columns = {name: Column.of(values) for name, values in zip(wanted, table.columns, strict=True)}
    return Given(Columns(columns), {}, lambda at: f"row {table.lines[at]} of {file}")


def numbers_in(params: Mapping[str, Any]) -> dict[str, float]:
    """A param stands in a model as params.name, or by its bare name where that means nothing else."""
    numbers = {name: value for name, value in params.items() if isinstance(value, int | float)}
    return {f"{prefix}{name}": value for name, value in numbers.items() for prefix in ("", "params.")}


def checked_model(lines: Sequence[Line], given: Given, params: Mapping[str, float]) -> Model:
    if given.columns.n > limits.MODEL_ROWS:
        raise Problem(
            f"there are {given.columns.n} rows, and a written model takes {limits.MODEL_ROWS}; {ELSEWHERE}"
        )
    # Only those that it uses, so that another param's change does not have it integrated again.
    used = set(used_by(lines)) - {line.name for line in lines}
    constants = {name: value for name, value in params.items() if name in used} | dict(given.constants)
    model = Model(tuple(lines), given.columns, constants)
    check(model, given.row_name)
    return model


@contextmanager
def _blamed(places: Mapping[Line, Place], fallback: Place) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        problem.place = problem.place or next(
            (at for line, at in places.items() if line.name == problem.key), fallback
        )
        raise


def _given(data: Setting | None, lines: Sequence[Line], files: Files) -> Given:
    if data and isinstance(data.value, list):  # one column, which is the outcome
        outcome = _names(lines)[0]
        return in_place(replace(data, value={outcome: replace(data, name=outcome)}), lines)
    if not (data and data.value) or str(data.value).lower() == "none":
        return Given()
    entries = data.entries()
    of_file = {name.lower(): entry for name, entry in entries.items() if name.lower() in _FILE_KEYS}
    if "file" not in of_file:
        return in_place(data, lines)
    others = {name: entry for name, entry in entries.items() if name.lower() not in of_file}
    beside = in_place(replace(data, value=others), lines)
    if beside.columns.named:
        raise data.problem("with a file, every column comes from it; only single numbers can stand beside it")
    return _from_file(of_file, lines, files)._replace(constants=beside.constants)


def read_written(setting: Setting, files: Files, params: Mapping[str, Any]) -> Written:
    fields = setting.fields(("model", "prior", "data", "labels", "label"))
    if "prior" in fields:
        raise fields["prior"].problem(
            "a written model has its priors among its lines, as in b ~ Normal(0, 1)"
        )
    places = read_lines(fields["model"])
    lines = list(places)
    with _blamed(places, fields["model"].place):
        model = checked_model(lines, _given(fields.get("data"), lines, files), numbers_in(params))
    known = [*model.named, *model.columns.named]
    labels = fields["labels"].entries() if "labels" in fields else {}
    for name, entry in labels.items():
        if name not in known:
            raise entry.problem(unknown("name to label", name, known))
    return Written(model, {name: entry.text() for name, entry in labels.items()}, name=setting.name)
