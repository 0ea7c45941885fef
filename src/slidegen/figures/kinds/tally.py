"""Observations counted into bars or bins. It needs no numpy, and however many, the result is small."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from slidegen.figures.figure import Range
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import remembered

_FEW = 30  # observations that are drawn one by one, unless they are counts
_MOST_DOTS = 300
_FEW_BARS = 45
MOST_BARS = 200


class Tally(NamedTuple):
    kind: str  # bars, dots or histogram
    places: Sequence[float]  # the values, or the middles of the bins
    counts: Sequence[int]
    width: float  # of a bin; 1 for bars, and 0 for dots
    whole: bool
    n: int  # with those that are left off
    least: float
    most: float
    below: int  # how many are left off on each side
    above: int


def bins_asked(bins: Any, kind: str = "") -> int:
    """0 for as many as suit."""
    if bins is None:
        return 0
    if isinstance(bins, bool) or bins not in range(1, MOST_BARS + 1) or kind not in ("", "histogram"):
        raise Problem(f"bins is the number of bins in a histogram, from 1 to {MOST_BARS}")
    return int(bins)


def _tidied(value: float) -> float:
    return float(f"{value:.14g}")


def _bulk(ordered: Sequence[float], *, whole: bool) -> Range:
    """All of them, but for wild ones that would squash the rest into one bar."""
    if len(ordered) < 8:
        return ordered[0], ordered[-1]
    trimmed = max(len(ordered) // 100, 1)
    low, high = ordered[trimmed], ordered[-1 - trimmed]
    reach = max(3 * (high - low), 20 * whole) or math.inf
    return low - reach, high + reach


def _round_width(ordered: Sequence[float]) -> float:
    """Freedman and Diaconis' rule, held to a number of bins that reads well, and rounded."""
    n, extent = len(ordered), ordered[-1] - ordered[0]
    width = 2 * (ordered[3 * n // 4] - ordered[n // 4]) / n ** (1 / 3)
    width = min(max(width, extent / 34), extent / 7)
    power = math.floor(math.log10(width))
    return min(
        (float(f"{lead}e{power}") for lead in (1, 2, 5, 10)), key=lambda near: abs(math.log(near / width))
    )


def _edges(ordered: Sequence[float], bins: int, *, whole: bool) -> list[float]:
    low, high = ordered[0], ordered[-1]
    if whole:  # each bin has as many whole numbers as the next, and none is on an edge
        width = math.ceil((high - low + 1) / bins if bins else _round_width(ordered) if high > low else 1)
        start = low if bins else low // width * width
        return [start - 0.5 + width * index for index in range(int((high - start) // width) + 2)]
    if high - low <= 1e-11 * abs(high):
        half = 10.0 ** (math.floor(math.log10(abs(high) or 1)) - 1) / 2
        return [low - half, high + half]
    if bins:
        return [low, *(_tidied(low + (high - low) * index / bins) for index in range(1, bins)), high]
    step = _round_width(ordered)
    first, last = math.floor(_tidied(low / step)), math.ceil(_tidied(high / step))
    return [_tidied(index * step) for index in range(first, last + 1)]


def _suited(ordered: Sequence[float], *, is_count: bool) -> str:
    if is_count and ordered[-1] - ordered[0] < _FEW_BARS:
        return "bars"
    return "dots" if len(ordered) <= _FEW else "histogram"


@remembered
def _counted(
    values: Sequence[float], is_count: bool | None, kind: str, bins: int, xlim: Range | None
) -> Tally:
    every = sorted(values)
    whole = abs(every[0]) + abs(every[-1]) < 1e14 and all(map(float.is_integer, every))
    low, high = xlim or _bulk(every, whole=whole)
    first, last = bisect_left(every, low), bisect_right(every, high)
    if not (shown := every[first:last]):
        raise Problem("none of the observations is within xlim")
    kind = kind or ("histogram" if bins else _suited(shown, is_count=whole and is_count is not False))
    if kind == "dots" and len(shown) > _MOST_DOTS:
        raise Problem(f'dots are for up to {_MOST_DOTS} observations, not {len(shown)}; try kind="histogram"')
    if kind == "bars" and not (whole and shown[-1] - shown[0] < MOST_BARS):
        raise Problem(f'bars are for whole numbers, up to {MOST_BARS} apart; try kind="histogram"')
    if kind == "histogram":
        edges = _edges(shown, bins, whole=whole and (is_count is not False or not bins))
        # A bin has its left edge, and the last has both.
        ranks = [0, *(bisect_left(shown, edge) for edge in edges[1:-1]), len(shown)]
        places, width = [(left + right) / 2 for left, right in pairwise(edges)], edges[1] - edges[0]
    else:
        places, width = sorted(set(shown)), float(kind == "bars")
        ranks = [*(bisect_left(shown, place) for place in places), len(shown)]
    counts = [right - left for left, right in pairwise(ranks)]
    return Tally(
        kind, places, counts, width, whole, len(every), every[0], every[-1], first, len(every) - last
    )


def tally_of(
    values: Sequence[float],
    *,
    is_count: bool | None,
    kind: str = "",
    bins: int = 0,
    xlim: Range | None = None,
) -> Tally:
    """`is_count` is None if only the values can tell."""
    return Tally(*_counted(values, is_count, kind, bins, xlim))  # the memo gives a plain list back
