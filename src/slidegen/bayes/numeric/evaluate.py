"""A formula's tree: how it is read and rewritten, and once it is checked, its value on arrays."""

import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from slidegen.support.diagnostics import Problem
from slidegen.support.expression import (
    Call,
    Constant,
    Expression,
    Name,
    Unreadable,
    call,
    chained_comparison,
    parse,
)
from slidegen.support.lazy import Array, np, special

# (name, number of arguments) -> what it does
OPERATIONS: dict[tuple[str, int], Callable[..., Array]] = {
    ("(", 1): lambda a: a,
    ("+", 1): lambda a: a,
    ("-", 1): operator.neg,
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): lambda a, b: np.divide(a, b),
    ("^", 2): lambda a, b: np.float_power(a, b),
    ("exp", 1): lambda a: np.exp(a),
    ("log", 1): lambda a: np.log(a),
    ("sqrt", 1): lambda a: np.sqrt(a),
    ("abs", 1): abs,
    ("logit", 1): lambda a: special.logit(a),
    ("inv_logit", 1): lambda a: special.expit(a),
    ("min", 2): lambda a, b: np.minimum(a, b),
    ("max", 2): lambda a, b: np.maximum(a, b),
    ("sin", 1): lambda a: np.sin(a),
    ("cos", 1): lambda a: np.cos(a),
    ("tan", 1): lambda a: np.tan(a),
    ("gamma", 1): lambda a: special.gamma(a),
    ("pnorm", 1): lambda a: special.ndtr(a),
    ("ifelse", 3): lambda test, a, b: np.where(test != 0, a, b),
    ("<", 2): lambda a, b: 1.0 * (a < b),
    ("<=", 2): lambda a, b: 1.0 * (a <= b),
    (">", 2): lambda a, b: 1.0 * (a > b),
    (">=", 2): lambda a, b: 1.0 * (a >= b),
    ("==", 2): lambda a, b: 1.0 * (a == b),
    ("!=", 2): lambda a, b: 1.0 * (a != b),
}


def read_formula(text: str, where: str, *, indexing: bool = False, key: str = "") -> Expression:
    try:
        return parse(text.replace("<-", "< -"), indexing=indexing)
    except Unreadable as error:
        hint = "; write * to multiply" if error.message[1:2].isalnum() or "(" in error.message else ""
        raise Problem(f"cannot read {error.message} in {where}{hint}", key=key) from error


def parts(node: Expression) -> Iterator[Expression]:
    yield node
    if isinstance(node, Call):
        for operand in node.operands:
            yield from parts(operand)


def names_in(*nodes: Expression) -> list[str]:
    return list(dict.fromkeys(part.name for node in nodes for part in parts(node) if isinstance(part, Name)))


def rewritten(node: Expression, change: Callable[[Expression], Expression | None]) -> Expression:
    """`change` gives what replaces a part, or None to look inside it."""
    if (changed := change(node)) is not None or not isinstance(node, Call):
        return changed or node
    return Call(node.function, tuple((key, rewritten(item, change)) for key, item in node.arguments))


def substituted(node: Expression, meanings: Mapping[str, Expression]) -> Expression:
    return rewritten(node, lambda part: meanings.get(part.name) if isinstance(part, Name) else None)


def unchained(node: Expression) -> Expression:
    """With each range a < b < c as (a < b) * (b < c)."""

    def as_product(part: Expression) -> Expression | None:
        if not (isinstance(part, Call) and (first := chained_comparison(part))):
            return None
        last = call(part.function, unchained(first.operands[1]), unchained(part.operands[1]))
        return call("*", unchained(first), last)

    return rewritten(node, as_product)


def evaluate(node: Expression, names: Mapping[str, Any]) -> Array:
    if isinstance(node, Call):
        return OPERATIONS[node.function, len(node.arguments)](
            *(evaluate(item, names) for item in node.operands)
        )
    return node.value if isinstance(node, Constant) else names[node.name]


def divisors(node: Expression) -> Iterator[Expression]:
    for part in parts(node):
        if isinstance(part, Call) and part.function == "/":
            yield part.operands[1]
        elif isinstance(part, Call) and part.function == "^":
            base, power = part.operands
            if isinstance(power, Constant) and float(power.value) < 0:
                yield base
