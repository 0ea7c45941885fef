"""One line of a model, read from its text. Nothing in it is ever run."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from slidegen.bayes.numeric.evaluate import OPERATIONS, names_in, parts, read_formula, unchained
from slidegen.bayes.written.laws import LAWS
from slidegen.support.diagnostics import Problem, counted, unknown
from slidegen.support.expression import Call, Constant, Expression, Name, call

_LONGEST = 2000
_SHAPE = re.compile(
    r"(?P<name>[^\W\d][\w.]*) *(?:\[ *(?P<index>[^\W\d][\w.]*) *\])? *(?P<sign>~|=(?!=)|<-) *(?P<rest>.*)"
)
_AS_TYPED = str.maketrans("−∼˜×·“”‘’\xa0\t", "-~~**\"\"''  ")
_SPELLINGS = {name.lower(): name for name in LAWS} | {
    "t": "StudentT",
    "inversegamma": "InvGamma",
    "negativebinomial": "NegBinomial",
}
_FUNCTIONS = dict(list(OPERATIONS))  # the most arguments of each
# Another way to give a parameter, and the parameter that follows from it.
_INSTEAD = {
    ("Normal", "var"): ("sd", lambda given: call("sqrt", given)),
    ("Normal", "precision"): ("sd", lambda given: call("/", Constant(1.0), call("sqrt", given))),
    ("Gamma", "scale"): ("rate", lambda given: call("/", Constant(1.0), given)),
}


@dataclass(frozen=True)
class Line:
    """`name[index] ~ law(arguments)`, or with no law `name[index] = argument`."""

    name: str
    index: str  # the column whose labels each have one of it, if any
    law: str
    arguments: tuple[Expression, ...]


def used_by(lines: Iterable[Line]) -> list[str]:
    """The names on their right sides."""
    return names_in(*(argument for line in lines for argument in line.arguments))


def _checked(node: Expression) -> Expression:
    for part in parts(node):
        if not isinstance(part, Call):
            continue
        if part.function.lower() in _SPELLINGS and part.function not in _FUNCTIONS:
            raise Problem(
                f"a distribution stands alone after a ~; give this {part.function} a line of its own"
            )
        if part.function == "[":
            if isinstance(part.operands[1], Call):
                raise Problem("between [ and ] stands the name of a column, or one of its labels")
        elif part.function not in _FUNCTIONS:
            raise Problem(
                unknown("function", part.function, (name for name in _FUNCTIONS if name[0].isalpha()))
            )
        elif (part.function, len(part.arguments)) not in OPERATIONS or any(key for key, _ in part.arguments):
            raise Problem(
                f"{part.function}() takes {counted(_FUNCTIONS[part.function], 'argument')}, without names"
            )
    return unchained(node)


def _arguments(law: str, given: Call) -> tuple[Expression, ...]:
    names = list(LAWS[law].parameters)
    if law == "Flat" and not given.arguments:
        return Constant(-math.inf), Constant(math.inf)
    found = {}
    for key, value in (argument for argument in given.arguments if argument[0]):
        name, convert = _INSTEAD.get((law, key), (key, lambda same: same))
        if name not in names:
            raise Problem(unknown(f"parameter of {law}", key, names))
        found[name] = convert(_checked(value))
    unnamed, left = (
        [value for key, value in given.arguments if not key],
        [name for name in names if name not in found],
    )
    if len(unnamed) != len(left) or len(given.arguments) != len(names):
        raise Problem(f"{law} takes {counted(len(names), 'parameter')}: {law}({', '.join(names)})")
    found |= dict(zip(left, map(_checked, unnamed), strict=True))
    return tuple(found[name] for name in names)


def read_line(text: str) -> Line:
    if len(text) > _LONGEST:
        raise Problem(f"this line is longer than {_LONGEST} characters")
    if not (match := _SHAPE.fullmatch(text.translate(_AS_TYPED).strip())):
        link = re.match(r"\s*(logit|log)\((\w+)\)", text)
        hint = f"; write {link[2]} = {'inv_logit' if link[1] == 'logit' else 'exp'}(...)" if link else ""
        raise Problem(f"a line of a model is name ~ Distribution(...), or name = expression{hint}")
    right = read_formula(match["rest"], "this line", indexing=True)
    if match["sign"] != "~":
        return Line(match["name"], match["index"] or "", "", (_checked(right),))
    right = Call(right.name, ()) if isinstance(right, Name) else right
    if not (isinstance(right, Call) and right.function[0].isalpha()):
        raise Problem(
            "after ~ stands a distribution, as in y ~ Normal(a + b * x, sigma); use = to define a name"
        )
    if (law := _SPELLINGS.get(right.function.lower().replace("_", ""))) is None:
        raise Problem(unknown("distribution", right.function, LAWS))
    return Line(match["name"], match["index"] or "", law, _arguments(law, right))
