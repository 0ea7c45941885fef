"""Rows that sum up the others. A label can be a category too, so the doubtful ones must also add up."""

import math
import re
import statistics
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

Statistic = Callable[[Sequence[float]], float]

_TOTAL = r"(?:sub)?tota(?:l[se]?|al)|sum(?:me|a)?|somme|gesamt\w*|insgesamt|合计|合計|итого"
_STATISTICS: dict[str, Statistic] = {
    _TOTAL: math.fsum,
    "mean|average|avg|mittelwert|durchschnitt|moyenne|promedio": statistics.fmean,
    "median": statistics.median,
    "sd|std|stdev|deviation": statistics.stdev,
    "count": len,
}
# For text in lower case.
MENTION = re.compile(rf"(?<![^\W_])(?:{'|'.join(_STATISTICS)})(?![^\W_])")
_PLAINLY = re.compile(rf"(?:grand |sub[ -])?(?:{_TOTAL})|mean")


class Suspect(NamedTuple):
    position: int  # among the values
    label: str  # none for a last row that is merely set off from the rest


def label_of(cells: Sequence[str]) -> str | None:
    labels = (cell.strip(" :*=") for cell in cells)
    return next(
        (label for label in labels if len(label.split()) <= 4 and MENTION.search(label.casefold())), None
    )


def _agrees(value: float, result: float) -> bool:
    """As far as the value was written."""
    places = len(repr(value).partition(".")[2].rstrip("0"))
    return abs(value - result) <= 0.5 * 10.0**-places + 1e-12 * abs(result)


def first_summary(suspects: Sequence[Suspect], values: Sequence[float]) -> Suspect | None:
    # Suspects that follow each other, such as a mean and an sd, speak of the same rows above.
    above: dict[int, tuple[int, int]] = {}
    start = 0
    for _, pairs in groupby(enumerate(suspects), lambda pair: pair[1].position - pair[0]):
        run = [suspect.position for _, suspect in pairs]
        above |= dict.fromkeys(run, (start, run[0]))
        start = run[-1] + 1
    last_rows = above.get(len(values) - 1)

    @cache
    def result(statistic: Statistic, first: int, end: int) -> float:
        return statistic(values[first:end]) if end - first > 1 else math.nan

    def sums_up(label: str, positions: list[int]) -> bool:
        word = MENTION.search(label)
        if not word:
            return math.isclose(values[positions[0]], result(math.fsum, 0, positions[0]))
        statistic = next(found for words, found in _STATISTICS.items() if re.fullmatch(words, word[0]))
        is_last = len(positions) == 1 and above[positions[0]] == last_rows
        if _PLAINLY.fullmatch(label) or (is_last and statistic is math.fsum):
            return True
        if is_last and _agrees(values[positions[0]], result(statistic, 0, above[positions[0]][1])):
            return True
        is_placed = is_last or len(positions) > 1 or statistic is math.fsum
        return is_placed and all(_agrees(values[at], result(statistic, *above[at])) for at in positions)

    groups: dict[str, list[Suspect]] = {}
    for suspect in suspects:
        groups.setdefault(suspect.label.casefold(), []).append(suspect)
    found = (group[0] for label, group in groups.items() if sums_up(label, [item.position for item in group]))
    return next(found, None)
