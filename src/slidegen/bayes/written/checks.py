"""What can be wrong with a model and its data, short of the integral. A problem's `key` is a line's name."""

import math
from collections.abc import Callable, Iterator

from slidegen.bayes.numeric.evaluate import names_in
from slidegen.bayes.written.laws import LAWS, LINE, POSITIVE, Bounds
from slidegen.bayes.written.lines import Line, used_by
from slidegen.bayes.written.model import Model, at_line, split_element
from slidegen.bayes.written.plan import grouped_unknown
from slidegen.bayes.written.posterior import posterior_of
from slidegen.bayes.written.quantity import Joint
from slidegen.bayes.written.target import Rows, rows_for
from slidegen.support.diagnostics import Problem, did_you_mean
from slidegen.support.expression import Call, Expression, Name
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import in_full

_ROW = "\0"  # in a message, before the position of a row, for whoever knows where that row stands


def _check_roles(model: Model) -> None:
    columns = model.columns.named
    for line in model.unknowns:
        if not line.index and (used := model.columns_of(*line.arguments)):
            hint = (
                did_you_mean(line.name, columns) or f"; for one in each group, write {line.name}[{used[0]}]"
            )
            raise Problem(
                f"{line.name} differs from row to row, but the data has no such column{hint}", key=line.name
            )
    if columns and not model.outcomes:
        used = used_by(model.unknowns)
        last = next((line.name for line in model.unknowns if line.name not in used), "")
        hint = did_you_mean(last, columns) or f"; its columns are {', '.join(columns)}"
        raise Problem(f"no column of the data stands before a ~, so nothing is observed{hint}", key=last)
    for line in model.outcomes:
        if line.law == "Flat" or not model.ancestors([line]):
            reason = "so it is observed, and its line has no unknown to learn about"
            raise Problem(
                f"{line.name} is a column of the data, {reason}; if it is an unknown, rename it",
                key=line.name,
            )
        if columns[line.name].texts:
            raise Problem(
                f"an outcome is a number, and {line.name} is text, such as '{columns[line.name].texts[0]}'",
                key=line.name,
            )
    for line in model.unknowns:
        if line.law == "Flat" and names_in(*line.arguments):
            raise Problem("the ends of a Flat are numbers; between unknowns, use a Uniform", key=line.name)
        if line.law == "Flat" and model.informed and line not in model.informed:
            reason = f"{line.name} has a flat prior, and no outcome depends on it"
            raise Problem(f"the posterior is improper: {reason}", key=line.name)


def _refuse_rows(is_wrong: Array, values: Array, before: str, after: str = "") -> None:
    """The first wrong value goes between the two parts of the message."""
    if np.any(is_wrong):
        at = int(np.argmax(is_wrong))
        value = float(np.broadcast_to(values, np.shape(is_wrong)).flat[at])
        where = f" in {_ROW}{at}{_ROW}" if np.ndim(is_wrong) else ""
        raise Problem(f"{before} {'no number' if math.isnan(value) else in_full(value)}{where}{after}")


def _known_parts(model: Model, node: Expression) -> Iterator[Expression]:
    """The largest that have no unknown in them."""
    if all(name in model.columns.named for name in names_in(node)):
        yield node
    elif isinstance(node, Call) and node.function != "ifelse":
        for operand in node.operands:
            yield from _known_parts(model, operand)


def _check_known(values: Array, name: str, bounds: Bounds, what: str) -> None:
    (low, high), is_count = bounds, name == "n"
    is_open = bounds == POSITIVE and not is_count
    is_wrong = (values < low) | (values > high) | (is_open & (values == low)) | (is_count & (values % 1 > 0))
    allowed = "a whole number" if is_count else "above 0" if is_open else "from 0 to 1"
    _refuse_rows(is_wrong, values, f"{what} must be {allowed}, and is")


def _check_unknown(model: Model, name: str, bounds: Bounds, what: str) -> None:
    """Left to the likelihood, a prior that reaches out of range would be cut short without a word."""
    line = model.expanded[split_element(name)[0]]
    if model.columns_of(*line.arguments) and isinstance(LAWS[line.law].support, str):
        return
    low, high = Joint(model, is_prior=True).range_of(Name(line.name))
    if low < bounds[0] or high > bounds[1]:
        better = "HalfNormal(1) or Flat(0, inf)" if bounds == POSITIVE else "Beta(1, 1)"
        fault = "be negative" if low < bounds[0] else "be above 1"
        raise Problem(
            f"{name} is {what}, but its prior lets it {fault}; give it one such as {better}", key=line.name
        )


def _check_arguments(model: Model, line: Line, rows: Rows) -> list[Array]:
    """Gives each one's values, or None for one that is not known."""
    found = []
    for (name, bounds), node in zip(LAWS[line.law].parameters.items(), line.arguments, strict=True):
        what, parts = f"the {name} of this {line.law}", list(_known_parts(model, node))
        values = rows.evaluate(parts, {})
        for value in values if line.law != "Flat" else ():
            _refuse_rows(
                ~np.isfinite(value), value, f"part of {what} is", "; is there a log(0), or a division by 0?"
            )
        found.append(values[0] if parts == [node] else None)
        if parts == [node]:
            _check_known(values[0], name, bounds, what)
        elif isinstance(node, Name):
            _check_unknown(model, node.name, bounds, what)
    if LAWS[line.law].support == "ends" and found[0] is not None and found[1] is not None:
        _refuse_rows(
            np.asarray(found[0] >= found[1]), found[0], "the low end must be below the high one, and is"
        )
    return found


def _check_outcome(line: Line, y: Array, given: list[Array]) -> None:
    law = LAWS[line.law]
    low, high = (
        default if end is None else end for end, default in zip(law.bounds(*given), LINE, strict=True)
    )
    is_open = line.law in ("LogNormal", "Gamma", "InvGamma", "Beta")
    is_wrong = (y < low) | (y > high) | (is_open & ((y == low) | (y == high))) | (law.discrete & (y % 1 > 0))
    ends = [end if np.ndim(end) == 0 else np.take(end, np.argmax(is_wrong)) for end in (low, high)]
    span = f"{'above' if is_open else 'from'} {in_full(ends[0])}"
    if ends[1] < math.inf:
        span += f" {'and below' if is_open else 'to'} {in_full(ends[1])}"
    elif not is_open:
        span += " up"
    kind = "whole numbers" if law.discrete else "values"
    _refuse_rows(is_wrong, y, f"a {line.law} gives {kind} {span}, but {line.name} is")


def _check_groups(model: Model, line: Line, rows: Rows) -> None:
    firsts = rows_for(model, line)
    for name in model.columns_of(*line.arguments):
        is_wrong = rows.columns[name] != firsts.columns[name][rows.groups[line.name]]
        if is_wrong.any():
            at = f"{_ROW}{np.argmax(is_wrong)}{_ROW}"
            raise Problem(
                f"there is one {line.name} for each {line.index}, but {name} changes within one, in {at}"
            )


@remembered
def _fault(model: Model) -> list[str]:
    try:
        rows = Rows(model, np.s_[:])
        with np.errstate(all="ignore"):
            for line in model.expanded.values():
                with at_line(line.name):
                    given = _check_arguments(model, line, rows) if line.law else []
                    if line in model.outcomes:
                        _check_outcome(line, rows.columns[line.name], given)
                    elif line.index:
                        _check_groups(model, line, rows)
        if model.informed:
            posterior_of(model)
    except Problem as problem:
        return [problem.message, problem.key]
    return []


def check(model: Model, row_name: Callable[[int], str]) -> None:
    """This integrates it too, since only that shows whether there is a posterior."""
    _check_roles(model)
    grouped_unknown(model)
    if fault := _fault(model):
        parts = fault[0].split(_ROW)
        raise Problem(
            "".join(row_name(int(part)) if odd % 2 else part for odd, part in enumerate(parts)), key=fault[1]
        )
