"""An expression that is written once, and then evaluated, typeset, and handed to the browser."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeGuard

from slidegen.support.expression import Call, Constant, Expression, Name, call, parse
from slidegen.support.language import listed
from slidegen.support.lazy import np, special
from slidegen.support.printing import Typed, as_tex, in_full, parameter

# runtime/sliders/rules.js has the named ones too.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "(": lambda a: a,
    "+": operator.add,
    "-": lambda a, b=None: -a if b is None else a - b,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "sqrt": lambda a: a**0.5,
    "log": lambda a: np.log(a),
    "lgamma": lambda a: special.gammaln(a),
    "xlogy": lambda a, b: special.xlogy(a, b),
}
_TEX = {
    "(": r"\left({}\right)",
    "*": r"{} \cdot {}",
    "/": r"\frac{{{}}}{{{}}}",
    "^": "{{{}}}^{{{}}}",
    "<=": r"{} \le {}",
    ">=": r"{} \ge {}",
    "==": "{} = {}",
    "!=": r"{} \ne {}",
    "inv_logit": r"\operatorname{{logit}}^{{-1}}\left({}\right)",
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "gamma": r"\Gamma\left({}\right)",
}
# How tightly an operator binds, and how tightly each operand must, to do without brackets.
_BINDING: dict[tuple[str, int], tuple[float, ...]] = {
    ("+", 2): (1, 1, 1),
    ("-", 2): (1, 1, 2),
    ("-", 1): (1, 2),
    ("*", 2): (2, 2, 2),
    ("/", 2): (2, 2, 3),
    ("^", 2): (3, 4, 3),
}
_GROUPING = {("/", 0), ("/", 1), ("^", 1)}  # a fraction bar or an exponent groups by itself


def _is_bracket(node: Expression) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function == "("


def typeset(node: Expression, spelt: Callable[[Expression], str | None]) -> str:
    """`spelt` gives the TeX for each name, and for any other part that it wants to."""
    if isinstance(node, Constant):
        return as_tex(Typed(float(node.value)))
    if (tex := spelt(node)) is not None or isinstance(node, Name):
        return str(tex)
    parts = [
        typeset(
            item.operands[0] if _is_bracket(item) and (node.function, index) in _GROUPING else item, spelt
        )
        for index, item in enumerate(node.operands)
    ]
    if node.function in _TEX:
        return _TEX[node.function].format(*parts)
    if node.function[0].isalpha():
        return rf"\operatorname{{{node.function}}}\left({listed(parts)}\right)"
    return f" {node.function} ".join(parts) if len(parts) == 2 else node.function + parts[0]


def with_brackets(node: Expression, outside: float = 0) -> Expression:
    """For a tree that was built and not parsed: the brackets that it needs to be read."""
    if not isinstance(node, Call):
        is_negative = isinstance(node, Constant) and float(node.value) < 0
        return call("(", node) if is_negative and outside > 1 else node
    binding, *sides = _BINDING.get((node.function, len(node.arguments)), (math.inf, 0, 0, 0))
    inner = call(node.function, *map(with_brackets, node.operands, sides))
    return call("(", inner) if binding < outside else inner


def in_words(node: Expression, spelt: Callable[[Expression], str | None]) -> str:
    """As plain text, for a label. `spelt` is as in typeset()."""
    if isinstance(node, Constant):
        return f'"{node.value}"' if isinstance(node.value, str) else in_full(node.value)
    if (text := spelt(node)) is not None or isinstance(node, Name):
        return str(text)
    parts = [in_words(operand, spelt) for operand in node.operands]
    if node.function == "(" or node.function[0].isalpha():
        return f"{node.function.strip('(').replace('_', ' ')}({listed(parts)})"
    if node.function == "[":
        return f"{parts[0]}[{parts[1]}]"
    if node.function == "^":
        return parts[0] + {"2": "²", "3": "³"}.get(parts[1], f" ** {parts[1]}")
    sign = {"-": "−", "*": "×"}.get(node.function, node.function)
    return f" {sign} ".join(parts) if len(parts) == 2 else sign + parts[0]


def _value(node: Expression, names: Mapping[str, Any]) -> Any:
    if isinstance(node, Call):
        return _OPERATIONS[node.function](*(_value(operand, names) for operand in node.operands))
    return node.value if isinstance(node, Constant) else names[node.name]


def _javascript(node: Expression) -> str:
    if not isinstance(node, Call):
        return repr(node.value) if isinstance(node, Constant) else f"v.{node.name}"
    parts = list(map(_javascript, node.operands))
    if node.function.isalpha():
        return f"f.{node.function}({','.join(parts)})"
    sign = {"^": "**", "(": ""}.get(node.function, node.function)
    return f"({sign.join(parts) if len(parts) == 2 else sign + parts[0]})"


@dataclass(frozen=True)
class Rule:
    """Arithmetic that slidegen itself declares, such as `shape + sum`. It never holds a lecture's text."""

    text: str

    @cached_property
    def _tree(self) -> Expression:
        return parse(self.text)

    def __call__(self, names: Mapping[str, Any]) -> Any:
        return _value(self._tree, names)

    def tex(self, names: Mapping[str, float], **spelt: str) -> str:
        """With the numbers put in, or as they are `spelt`, and what is in brackets worked out."""

        def worked_out(node: Expression) -> str | None:
            if isinstance(node, Name) and node.name in spelt:
                return spelt[node.name]
            return (
                as_tex(parameter(_value(node, names)))
                if isinstance(node, Name) or _is_bracket(node)
                else None
            )

        return typeset(self._tree, worked_out)

    @property
    def javascript(self) -> str:
        """In terms of the values `v` and the functions `f`."""
        return _javascript(self._tree)


def rules(**texts: str) -> dict[str, Rule]:
    return {name: Rule(text) for name, text in texts.items()}
