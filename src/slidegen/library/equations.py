"""`equations`: a written model, typeset as on the blackboard."""

import re
from itertools import groupby
from typing import Any

from markupsafe import Markup

from slidegen.bayes.notation import by_scale, by_variance
from slidegen.bayes.numeric.evaluate import names_in, rewritten
from slidegen.bayes.written.columns import as_label
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model, element
from slidegen.bayes.written.symbols import Indices, in_tex, word_in_tex
from slidegen.figures.curves.unknowns import as_written
from slidegen.library.workings import aligned
from slidegen.support.algebra import typeset, with_brackets
from slidegen.support.expression import Call, Constant, Expression, Name, call
from slidegen.support.language import listed
from slidegen.support.printing import Parameter, as_tex

_SIGNS = {"inf": r"\infty", "Inf": r"\infty", "pi": r"\pi", "e": "e"}
_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
_WIDEST = 64  # signs in one line of a sum
_IN_A_ROW = 42  # signs of the priors that share a row, which is about three of them
_ROOMY = 6  # lines, up to which each has a row of its own
_MOST_ROWS = 8  # that fit under a heading


def _length(tex: str) -> int:
    tex = re.sub(r"\\(?:text|operatorname|left|right|frac|,)|[{}^_ ]", "", tex)
    return len(re.sub(r"\\[A-Za-z]+|[+-]", "mm", tex))


def _is(node: Expression, function: str) -> bool:
    return isinstance(node, Call) and node.function == function


def _tex(node: Expression) -> str:
    """Of a tree whose names are TeX already."""

    def spelt(part: Expression) -> str | None:
        if not isinstance(part, Call):
            return part.name if isinstance(part, Name) else None
        first = part.operands[0]
        if part.function in _COMPARISONS:
            return rf"\mathbf{{1}}\left[{_condition(part)}\right]"
        if part.function == "(" and isinstance(first, Call) and first.function in _COMPARISONS:
            return _tex(first)
        if part.function == "ifelse":
            yes, no = map(_tex, part.operands[1:])
            cases = rf"{yes} & \text{{if }} {_condition(first)} \\ {no} & \text{{otherwise}}"
            return rf"\left\{{\begin{{array}}{{ll}} {cases} \end{{array}}\right."
        if part.function == "*":
            left, right = map(_tex, part.operands)
            # A word or a number would run into its neighbour.
            return (
                rf"{left} \cdot {right}"
                if re.match(r"[\d.]|\{\\text", right) or left.startswith(r"{\text")
                else rf"{left}\,{right}"
            )
        if part.function in "+-" and len(lines := _sum(part)) > 1:
            return r"\begin{aligned} &" + r" \\ &".join(lines) + r" \end{aligned}"
        return None

    return typeset(node, spelt)


def _condition(node: Expression) -> str:
    while isinstance(node, Call) and node.function == "(":
        node = node.operands[0]
    if not (isinstance(node, Call) and node.function in _COMPARISONS):
        node = call("!=", node, Constant(0.0))
    return typeset(
        call(node.function, *(Name(_tex(side)) for side in node.operands)),
        lambda part: getattr(part, "name", None),
    )


def _sum(node: Expression) -> list[str]:
    """In lines of about equal length."""
    terms: list[str] = []
    while isinstance(node, Call) and node.function in "+-" and len(node.operands) == 2:
        terms.insert(0, f"{node.function} {_tex(node.operands[1])}")
        node = node.operands[0]
    if not terms:
        return []
    terms.insert(0, _tex(node))
    total = sum(map(_length, terms))
    count, done = -(-total // _WIDEST), 0
    lines = [""] * count
    for term in terms:
        lines[(2 * done + _length(term)) * count // (2 * total)] += f" {term}"
        done += _length(term)
    return [line if at == 0 else "{}" + line for at, line in enumerate(filter(None, lines))]


class _Writer:
    def __init__(self, model: Model) -> None:
        self.model, self.indices = model, Indices(model)

    def name(self, name: str, within: str | None) -> str:
        """As it stands in a line that holds for each of `within`."""
        own, letters = self.indices.of(name), self.indices.letters
        if own is None:
            return in_tex(name)
        if within is None or own == within or name not in self.model.levels:
            return in_tex(name, letters[own if within is None else within])
        return in_tex(name, f"{letters[own]}[{letters[within]}]")

    def spelt(self, node: Expression, within: str | None) -> Expression:
        model = self.model

        def leaf(part: Expression) -> Expression | None:
            if isinstance(part, Constant):
                return Name(word_in_tex(part.value)) if isinstance(part.value, str) else None
            if isinstance(part, Name):
                if part.name in model.named or part.name in model.columns.named:
                    return Name(self.name(part.name, within))
                return (
                    Constant(model.constants[part.name])
                    if part.name in model.constants
                    else Name(_SIGNS[part.name])
                )
            if part.function == "[":
                (name,), label = names_in(part.operands[0]), part.operands[1]
                if isinstance(label, Constant):
                    return Name(in_tex(element(name, as_label(label.value))))
                return Name(self.name(name, within))
            return None

        return rewritten(node, leaf)

    def arguments(self, line: Line) -> list[Expression]:
        given = [self.spelt(item, self.indices.of(line.name)) for item in line.arguments]
        last = given[-1]
        inner = last.operands if isinstance(last, Call) else []
        if by_variance(line.law):
            given[-1] = inner[0] if _is(last, "sqrt") else call("^", last, Constant(2.0))
        elif by_scale(line.law) and isinstance(last, Constant):
            given[-1] = Name(as_tex(Parameter(1 / float(last.value))))
        elif by_scale(line.law):
            given[-1] = (
                inner[1] if _is(last, "/") and inner[0] == Constant(1.0) else call("/", Constant(1.0), last)
            )
        return list(map(with_brackets, given))

    def statement(self, lines: list[Line]) -> tuple[str, list[str]]:
        """The left side, and the rows of the right. Several lines have the same prior."""
        line, given = lines[0], self.arguments(lines[0])
        names = [self.name(item.name, self.indices.of(item.name)) for item in lines]
        numbers = [re.fullmatch(r"(\D+)(\d+)", item.name) for item in lines]
        runs = {(found[1], int(found[2]) - at) if found else at for at, found in enumerate(numbers)}
        left = ", ".join([names[0], r"\dots", names[-1]] if len(names) > 3 and len(runs) == 1 else names)
        if not line.law:
            first, *rest = _sum(given[0]) or [_tex(given[0])]
            return left, [f"= {first}", *(rf"\quad {row}" for row in rest)]
        parts = list(map(_tex, given))
        if line.law == "Flat":
            low, high = ("" if end.endswith(r"\infty") else end for end in parts)
            where = (
                f"{low} < {left} < {high}"
                if low and high
                else f"{left} > {low}"
                if low
                else high and f"{left} < {high}"
            )
            return f"p({left})", [r"\propto 1" + (rf", \quad {where}" if where else "")]
        sign = r"\overset{\text{iid}}{\sim}" if lines[1:] else r"\sim"
        inside = listed(parts, r"\, ")
        is_tall = re.search(r"\\(frac|begin)", inside)
        return left, [
            rf"{sign} \text{{{line.law}}}" + (rf"\left({inside}\right)" if is_tall else f"({inside})")
        ]

    def is_plain_prior(self, line: Line) -> bool:
        return (
            bool(line.law)
            and self.indices.of(line.name) is None
            and line.name not in self.model.columns.named
        )

    def rows(self) -> list[str]:
        """Each is a step. Of many priors, those that are alike go together, and then several share a row."""
        lines = self.model.lines
        is_long = len(lines) > _ROOMY
        alike = groupby(
            lines, lambda line: (line.law, line.arguments) if is_long and self.is_plain_prior(line) else line
        )
        statements = [(group[0], *self.statement(group)) for group in (list(group) for _, group in alike)]
        is_packed = sum(len(right) for *_, right in statements) > _MOST_ROWS
        is_wide = is_packed or any(right[1:] or _length(right[0]) > 0.6 * _WIDEST for *_, right in statements)
        rows: list[str] = []
        counted: set[str | None] = {None}
        room = 0
        for line, left, right in statements:
            row, length = f"{left} &" + r" \\ &".join(right), _length(left + right[0]) + 3
            if (key := self.indices.of(line.name)) not in counted and key is not None:
                counted.add(key)
                # In smaller type, so that a simple regression fits in half a slide.
                span = r"{\footnotesize " + self.indices.range(key).replace("…", r"\dots") + "}"
                row += (r", \qquad " if is_wide else " && ") + span
            if is_packed and self.is_plain_prior(line) and length <= room:
                rows[-1] += rf", \qquad {left} {right[0]}"
            else:
                rows.append(row)
                room = _IN_A_ROW if self.is_plain_prior(line) else 0
            room -= length
        return rows


def equations(scenario: Any, *, steps: bool = False) -> Markup:
    rows = _Writer(as_written("equations", scenario).model).rows()
    return aligned(rows, "0.15em", steps=steps)
