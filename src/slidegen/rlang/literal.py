"""Python's values, written as R code that gives them with every digit."""

import json
import math
from collections.abc import Callable
from typing import Any


def literal(value: Any, other: Callable[[Any], str] = str) -> str:
    """`other` writes whatever is no number, text, list or mapping."""
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case int():
            return str(value)
        case float():
            return repr(float(value)).replace("inf", "Inf") if not math.isnan(value) else "NaN"
        case str():
            return json.dumps(value, ensure_ascii=False)
        case dict():
            pairs = (
                f"{literal(str(key))} = {literal(item, other)}" for key, item in value.items() if key != ""
            )
            return f"list({', '.join(pairs)})"
        case list() | tuple():
            is_flat = all(isinstance(item, str | int | float | None) for item in value)
            return f"{'c' if is_flat else 'list'}({', '.join(literal(item, other) for item in value)})"
    return other(value)
