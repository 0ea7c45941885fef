"""A range that an expression cannot leave. It may be wider than the values that the expression takes."""

import math
from collections.abc import Mapping
from itertools import product

from slidegen.bayes.numeric.evaluate import OPERATIONS
from slidegen.support.expression import Constant, Expression, Name
from slidegen.support.lazy import np

Range = tuple[float, float]
_LINE = (-math.inf, math.inf)
_FIXED = {"sin": (-1.0, 1.0), "cos": (-1.0, 1.0), "tan": _LINE, "gamma": _LINE}
_FIXED |= dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), (0.0, 1.0))
_DOMAINS = {"log": (0, math.inf), "sqrt": (0, math.inf), "logit": (0, 1)}


def range_of(node: Expression, ranges: Mapping[str, Range]) -> Range:
    if isinstance(node, Constant):
        return float(node.value), float(node.value)
    if isinstance(node, Name):
        return ranges[node.name]
    if node.function in _FIXED:
        return _FIXED[node.function]
    # Each operation is monotone on either side of 0, so its extremes lie at the ends or beside 0.
    ends = (np.clip(range_of(item, ranges), *_DOMAINS.get(node.function, _LINE)) for item in node.operands)
    points = [[low, high, *(zero for zero in (-0.0, 0.0) if low < 0 < high)] for low, high in ends]
    with np.errstate(all="ignore"):
        values = OPERATIONS[node.function, len(points)](*np.array(list(product(*points))).T)
    values = values[~np.isnan(values)]
    return (float(values.min()) + 0.0, float(values.max()) + 0.0) if len(values) else _LINE
