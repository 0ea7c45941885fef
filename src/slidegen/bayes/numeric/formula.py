"""A density typed as a formula: parsed, checked, and evaluated with its logarithm alongside.

Carrying the logarithm keeps `x^500 * exp(-x)` right where its factors overflow and underflow.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.numeric.evaluate import parts, read_formula, unchained
from slidegen.support import limits
from slidegen.support.algebra import typeset
from slidegen.support.diagnostics import Problem, did_you_mean, unknown
from slidegen.support.expression import Call, Constant, Expression, Name
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import as_tex


class Logged(NamedTuple):
    """`value` may have overflowed or underflowed, but keeps its sign; `log` is the log of its size."""

    value: Array
    log: Array


def _plain(value: Array) -> Logged:
    value = np.asarray(value, dtype=float)
    return Logged(value, np.log(np.abs(value)))


def _mended(value: Array, log: Array, sign: Array) -> Logged:
    ordinary = np.isfinite(value) & (np.abs(value) > 1e-300)
    return Logged(np.where(ordinary, value, np.copysign(np.exp(log), sign)), log)


def _sign(a: Logged) -> Array:
    return np.copysign(1.0, a.value)


def _add(a: Logged, b: Logged) -> Logged:
    top = np.maximum(a.log, b.log)
    share = _sign(a) * np.exp(a.log - top) + _sign(b) * np.exp(b.log - top)
    far = np.where(np.isinf(top), top, top + np.log(np.abs(share)))
    value = a.value + b.value
    in_range = np.abs(top) < 690
    sign = np.where(in_range, value, np.where(a.log > b.log, a.value, b.value))
    return _mended(value, np.where(in_range, np.log(np.abs(value)), far), sign)


def _negate(a: Logged) -> Logged:
    return Logged(-a.value, a.log)


def _multiply(a: Logged, b: Logged) -> Logged:
    # 0 times anything is 0, so that (x > 1) * log(x - 1) can switch a piece off.
    log = np.where(np.isneginf(a.log) | np.isneginf(b.log), -np.inf, a.log + b.log)
    return _mended(a.value * b.value, log, _sign(a) * _sign(b))


def _power(a: Logged, b: Logged) -> Logged:
    sign = np.where(np.isneginf(a.log), 1.0, _sign(a) ** b.value)
    log = np.where(np.isnan(sign), np.nan, np.where(b.value == 0, 0.0, b.value * a.log))
    return _mended(a.value**b.value, log, sign)


def _log(a: Logged) -> Logged:
    return _plain(np.where((_sign(a) < 0) & (a.log > -np.inf), np.nan, a.log))


def _choose(condition: Array, a: Logged, b: Logged) -> Logged:
    return Logged(np.where(condition, a.value, b.value), np.where(condition, a.log, b.log))


def _smaller(a: Logged, b: Logged) -> Array:
    return np.signbit(_add(a, _negate(b)).value)


def _comparison(compare: Callable[[Array, Array], Array]) -> Callable[..., Logged]:
    return lambda a, b: _plain(compare(a.value, b.value))


def _equal(a: Logged, b: Logged) -> Array:
    """Two numbers that have both underflowed, or both overflowed, may still differ."""
    is_lost = (a.value == 0) | np.isinf(a.value)
    return (a.value == b.value) & (~is_lost | (a.log == b.log))


def _logit(p: Logged) -> Logged:
    # From the log alone, which still tells a p that has rounded to 0 or 1 from its neighbours.
    log = _log(p).value
    return _plain(np.where(p.value == 0.5, 0.0, log - np.log(-np.expm1(log))))


def _inv_logit(a: Logged) -> Logged:
    return Logged(special.expit(a.value), special.log_expit(a.value))


def _pnorm(z: Array) -> Logged:
    return Logged(special.ndtr(z), special.log_ndtr(z))


def _density(family: Callable[[float, float], Distribution]) -> Callable[..., Logged]:
    def evaluate(x: Logged, first: Logged, second: Logged) -> Logged:
        if np.ndim(first.value) or np.ndim(second.value):
            raise Problem("the parameters of a density in the formula must be numbers", key="pdf")
        distribution = family(float(first.value), float(second.value))
        low, high = distribution.support
        log = np.where((low <= x.value) & (x.value <= high), distribution.log_density(x.value), -np.inf)
        return Logged(np.exp(log), log)

    return evaluate


# (name, number of arguments) -> what it does
_OPERATIONS: dict[tuple[str, int], Callable[..., Logged]] = {
    ("(", 1): lambda a: a,
    ("+", 1): lambda a: a,
    ("-", 1): _negate,
    ("+", 2): _add,
    ("-", 2): lambda a, b: _add(a, _negate(b)),
    ("*", 2): _multiply,
    ("/", 2): lambda a, b: _mended(a.value / b.value, a.log - b.log, _sign(a) * _sign(b)),
    ("^", 2): _power,
    ("<", 2): _comparison(operator.lt),
    ("<=", 2): _comparison(operator.le),
    (">", 2): _comparison(operator.gt),
    (">=", 2): _comparison(operator.ge),
    ("==", 2): lambda a, b: _plain(_equal(a, b)),
    ("!=", 2): lambda a, b: _plain(~_equal(a, b)),
    ("exp", 1): lambda a: Logged(np.exp(a.value), a.value),
    ("log", 1): _log,
    ("sqrt", 1): lambda a: _power(a, _plain(0.5)),
    ("abs", 1): lambda a: Logged(np.abs(a.value), a.log),
    ("sin", 1): lambda a: _plain(np.sin(a.value)),
    ("cos", 1): lambda a: _plain(np.cos(a.value)),
    ("tan", 1): lambda a: _plain(np.tan(a.value)),
    ("gamma", 1): lambda a: Logged(special.gamma(a.value), special.gammaln(a.value)),
    ("logit", 1): _logit,
    ("inv_logit", 1): _inv_logit,
    ("pnorm", 1): lambda z: _pnorm(z.value),
    ("pnorm", 3): lambda x, mean, sd: _pnorm(
        (x.value - mean.value) / np.where(sd.value > 0, sd.value, np.nan)
    ),
    ("min", 2): lambda a, b: _choose(_smaller(a, b), a, b),
    ("max", 2): lambda a, b: _choose(_smaller(a, b), b, a),
    ("ifelse", 3): lambda test, a, b: _choose(test.value != 0, a, b),
    ("dbeta", 3): _density(Beta),
    ("dgamma", 3): _density(Gamma),
    ("dnorm", 3): _density(Normal),
}
_CONSTANTS = {"e": math.e, "pi": math.pi}


def _check(node: Expression, variable: str) -> None:
    if isinstance(node, Constant) and isinstance(node.value, str):
        raise Problem("a formula cannot hold quoted text", key="pdf")
    if isinstance(node, Name) and node.name not in ("x", variable, *_CONSTANTS):
        hint = did_you_mean(node.name, _CONSTANTS) or "; call the parameter x"
        raise Problem(f"unknown name '{node.name}' in the formula{hint}", key="pdf")
    if isinstance(node, Call):
        counts = dict(list(_OPERATIONS))
        if node.function in ("x", variable):
            raise Problem(f"write {node.function} * (...) to multiply", key="pdf")
        if node.function not in counts:
            raise Problem(unknown("function", node.function, filter(str.isidentifier, counts)), key="pdf")
        if (node.function, len(node.arguments)) not in _OPERATIONS or any(n for n, _ in node.arguments):
            wanted = counts[node.function]
            raise Problem(f"{node.function}() takes {wanted} argument(s) here, without names", key="pdf")


@dataclass(frozen=True)
class Formula:
    text: str
    variable: str = "x"  # a second name for x: the scenario's own symbol

    @cached_property
    def tree(self) -> Expression:
        if len(self.text) > limits.BLOCK_CHARS // 10:
            raise Problem(f"the formula is longer than {limits.BLOCK_CHARS // 10} characters", key="pdf")
        tree = read_formula(self.text.replace("\n", " ").replace("−", "-"), "the formula", key="pdf")
        for node in parts(tree):
            _check(node, self.variable)
        return tree

    @cached_property
    def _unchained(self) -> Expression:
        return unchained(self.tree)

    @cached_property
    def _unknown(self) -> str:
        """Beside x, pi is the constant, even where the scenario's symbol is π."""
        return "x" if self.variable in _CONSTANTS and Name("x") in parts(self.tree) else self.variable

    @property
    def landmarks(self) -> list[float]:
        """The numbers in the formula. Kinks, jumps and spikes usually sit on one."""
        sizes = {float(node.value) for node in parts(self.tree) if isinstance(node, Constant)}
        return sorted(sizes | {-size for size in sizes})

    def tex(self, symbol: str) -> str:
        """As one factor of a product."""
        is_sum = (
            isinstance(self.tree, Call)
            and not self.tree.function.isidentifier()
            and self.tree.function not in "*/^("
        )

        def spelt(node: Expression) -> str | None:
            if not isinstance(node, Name):
                return None
            if node.name in ("x", self._unknown):
                return symbol
            letter = {"pi": r"\pi"}.get(node.name, node.name)
            return as_tex(_CONSTANTS[node.name], 6) if letter == symbol else letter  # one letter, one meaning

        return typeset(Call("(", (("", self.tree),)) if is_sum else self.tree, spelt)

    def __call__(self, x: Array) -> Logged:
        variable = Logged(x, np.log(np.abs(x)))

        def evaluate(node: Expression) -> Logged:
            if isinstance(node, Call):
                return _OPERATIONS[node.function, len(node.arguments)](*map(evaluate, node.operands))
            if isinstance(node, Constant):
                return _plain(node.value)
            return variable if node.name in ("x", self._unknown) else _plain(_CONSTANTS[node.name])

        value, log = evaluate(self._unchained)
        return Logged(np.broadcast_to(value, np.shape(x)), np.broadcast_to(log, np.shape(x)))
