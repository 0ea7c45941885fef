"""Values printed as R's console prints them."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from slidegen.rlang.vectors import elements

_WIDTH = 80
_DIGITS = 7


@dataclass(frozen=True)
class Frame:
    """A data frame."""

    columns: dict[str, list[Any]]


def _format_doubles(values: Sequence[float]) -> list[str]:
    """With the digits that the neediest value wants, in fixed notation unless that is wider."""
    needs = []
    for value in filter(math.isfinite, values):
        mantissa, exponent = f"{abs(value):.{_DIGITS - 1}e}".split("e")
        needs.append((max(len(mantissa.replace(".", "").rstrip("0")), 1), int(exponent), value < 0))
    decimals = max((max(digits - 1 - exponent, 0) for digits, exponent, _ in needs), default=0)
    whole = max((max(exponent + 1, 1) + negative for _, exponent, negative in needs), default=1)
    after_point = max((digits - 1 for digits, _, _ in needs), default=0)
    exponent_width = 5 if any(abs(exponent) >= 100 for _, exponent, _ in needs) else 4
    scientific = (
        any(negative for *_, negative in needs) + 1 + after_point + bool(after_point) + exponent_width
    )
    pattern = f".{decimals}f" if whole + decimals + bool(decimals) <= scientific else f".{after_point}e"
    return [format(value + 0.0, pattern).replace("inf", "Inf") for value in values]


def _format(values: Sequence[Any]) -> list[str]:
    if all(isinstance(value, bool) for value in values):
        return [str(value).upper() for value in values]
    if all(isinstance(value, int) for value in values):
        return [str(value) for value in values]
    return _format_doubles(values)


def _print_frame(frame: Frame) -> str:
    rows = len(next(iter(frame.columns.values())))
    labels = ["", *map(str, range(1, rows + 1))]
    blocks: list[list[str]] = []
    for name, values in frame.columns.items():
        texts = iter(_format([value for value in values if not isinstance(value, str)]))
        cells = [name, *(value if isinstance(value, str) else next(texts) for value in values)]
        width = max(map(len, cells)) + 1
        if not blocks or len(blocks[-1][0]) + width >= _WIDTH:
            blocks.append([label.ljust(len(labels[-1])) for label in labels])
        blocks[-1] = [line + cell.rjust(width) for line, cell in zip(blocks[-1], cells, strict=True)]
    return "\n".join(line for block in blocks for line in block)


def printed(value: Any) -> str:
    if isinstance(value, Frame):
        return _print_frame(value)
    items = elements(value)
    if not items:
        return "NULL" if value is None else "numeric(0)"
    is_text = isinstance(items[0], str)
    texts = [json.dumps(item, ensure_ascii=False) for item in items] if is_text else _format(items)
    width, margin = max(map(len, texts)), len(f"[{len(items)}]")
    cells = [text.ljust(width) if is_text else text.rjust(width) for text in texts]
    per_line = max((_WIDTH - margin) // (width + 1), 1)
    return "\n".join(
        " ".join([f"[{start + 1}]".rjust(margin), *cells[start : start + per_line]])
        for start in range(0, len(cells), per_line)
    )
