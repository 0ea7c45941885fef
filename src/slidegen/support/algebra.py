"""An expression that is written once, and then evaluated, typeset, and handed to the browser."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeGuard

from slidegen.support.expression import Call, Constant, Expression, Name, parse
from slidegen.support.lazy import np, special
from slidegen.support.printing import Typed, as_tex, parameter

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
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "gamma": r"\Gamma\left({}\right)",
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
    if node.function.isalpha():
        return rf"\operatorname{{{node.function}}}\left({', '.join(parts)}\right)"
    return f" {node.function} ".join(parts) if len(parts) == 2 else node.function + parts[0]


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

    def tex(self, names: Mapping[str, float]) -> str:
        """With the numbers put in, and what is in brackets worked out."""

        def worked_out(node: Expression) -> str | None:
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
