"""Numbers as people type them: with a decimal point or comma, and perhaps a mark between the thousands."""

import re
from collections.abc import Iterable

from slidegen.lecture.settings import to_number
from slidegen.support.diagnostics import Problem

TRUTH = {"true": 1.0, "yes": 1.0, "t": 1.0, "false": 0.0, "no": 0.0, "f": 0.0}
# How programs write a missing value. A dash, nil and none are not here, since they may as well mean 0.
NO_LABEL = frozenset(("", ".", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "(null)", r"\n"))
NO_NUMBER = NO_LABEL | {"?", "..", "-nan", "missing"}
_THOUSANDS = r"[-+]?[1-9]\d{{0,2}}({0}\d{{3}})+"


class Ambiguous(Problem):
    def __init__(self, numeral: str) -> None:
        super().__init__(f"{numeral} could be decimals or thousands")
        self.numeral = numeral


def unmistakable(value: float) -> str:
    """In exponent form, a stored number cannot be taken for one with a mark between its thousands."""
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def as_label(cell: str) -> str:
    """A stored number that serves as a label reads as it does in its sheet."""
    stored = re.fullmatch(r"(-?\d+\.\d+)e0", cell)
    return stored[1].removesuffix(".0") if stored else cell.strip()


def decimal_mark(numerals: Iterable[str], usual: str) -> str:
    """The mark that the first clear case has. `usual` settles 1,234 if it is the mark there."""
    unclear = None
    for numeral in numerals:
        if "," not in numeral and "." not in numeral:
            continue
        text = numeral.strip()
        last = text[max(text.rfind(","), text.rfind("."))]
        if re.fullmatch(_THOUSANDS.format(re.escape(last)), text):
            unclear = unclear or (numeral if last != usual else None)
        elif re.fullmatch(r"[-+\d.,eE]+", text) and not text.endswith("e0") and text not in NO_NUMBER:
            return last
    if unclear:
        raise Ambiguous(unclear)
    return usual


def value_of(numeral: str, decimal: str) -> float | None:
    numeral = numeral.strip()
    grouping = "." if decimal == "," else ","
    whole, point, fraction = numeral.partition(decimal)
    if re.fullmatch(_THOUSANDS.format(rf"[{grouping}\s'’]"), whole):
        whole = re.sub(r"[^-+\d]", "", whole)
    elif grouping in numeral and not numeral.endswith("e0"):
        return None
    return to_number(f"{whole}.{fraction}" if point else whole)


def is_number(numeral: str) -> bool:
    return any(value_of(numeral, decimal) is not None for decimal in ".,")
