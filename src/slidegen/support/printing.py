"""How numbers print: in text, math, tables, figures and code. The sliders' numbers.js follows it.

A number has the lecture's significant digits, or more if its kind asks for more. The kinds are floats,
so whatever computes with one gets its full value.
"""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any, Self

from slidegen.support.diagnostics import Problem
from slidegen.support.language import current, with_true_minus

DIGITS = 3
_PARAMETER_DIGITS = 6
_MOST_DIGITS = 15
_NOISE = 1e-9  # a computed number this near to 1 may well be 1
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CONTEXT = Context(prec=60, rounding=ROUND_HALF_UP)


def _power(value: float) -> int:
    """The power of ten of the first digit."""
    return int(f"{value:.13e}".partition("e")[2])


def _without_noise(value: float) -> float | None:
    """The short decimal that arithmetic has missed by a bit or two, if there is one."""
    short = float(f"{value:.9e}")
    return short if abs(short - value) <= 4 * math.ulp(value) else None


class Typed(float):
    """A number that the author typed or rounded. It keeps all of its digits, and its `text` if it has one."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, value: float, text: str = "") -> Self:
        number = super().__new__(cls, value)
        number.text = text
        return number

    @property
    def digits(self) -> int:
        return len(repr(abs(self)).partition("e")[0].replace(".", "").strip("0"))


class Parameter(float):
    """A computed parameter or sum. It prints in full if it is short, so that an update can be checked."""

    __slots__ = ()

    @property
    def digits(self) -> int:
        return 10 if _without_noise(self) is not None else _PARAMETER_DIGITS


class Precise(float):
    """A number that needs at least so many digits, but prints none that is finer than its `error`.

    A `share` may be a probability or a percentage.
    """

    __slots__ = ("digits", "error", "share")
    digits: int
    error: float
    share: bool

    def __new__(cls, value: float, digits: int = 0, *, share: bool = True, error: float = 0) -> Self:
        number = super().__new__(cls, value)
        number.digits, number.share, number.error = min(digits, _MOST_DIGITS), share, float(error)
        return number


class Extreme(float):
    """A probability that is not 0 or 1, but is too near for a double to tell.

    `gap` is 0 if all that is known is that it lies below 10 to the `power`.
    """

    __slots__ = ("gap", "power")
    gap: float
    power: int

    def __new__(cls, value: float, gap: float = 0, power: int = -300) -> Self:
        number = super().__new__(cls, value)
        number.gap, number.power = gap, power
        return number


class Ratio(Precise):
    """A Bayes factor or the like. Only its first digits count, so from a million it is a power of ten."""

    __slots__ = ()


def error_of(value: Any) -> float:
    return value.error if isinstance(value, Precise) else 0.0


def parameter(value: float) -> float:
    return value if isinstance(value, Typed | Precise) else Parameter(value)


def location(value: float, spread: float, *, share: bool = False) -> float:
    """A mean, quantile or the like: it prints at least as far as the second digit of `spread`."""
    if not (0 < spread < math.inf and 0 < abs(value) < math.inf) or isinstance(value, Typed):
        return value
    needed = _power(value) - _power(spread) + 2
    return Precise(value, max(needed, getattr(value, "digits", 0)), share=share, error=error_of(value))


def uncertain(chance: float, rest: float) -> float:
    """A probability that is known to be neither 0 nor 1, given with 1 minus it."""
    return Extreme(chance, min(chance, rest)) if not chance or rest <= 2 * _NOISE else chance


def _with_own_digits(numbers: Iterable[Any]) -> list[Typed | Precise]:
    return [item for item in numbers if isinstance(item, Typed | Precise) and 0 < abs(item) < math.inf]


def summed(terms: Iterable[Any], total: Any) -> Any:
    """A sum keeps the decimal places of its terms, as a product keeps their significant digits."""
    if type(total) is not float or not 0 < abs(total) < math.inf or not (known := _with_own_digits(terms)):
        return total
    digits = max(_power(total) - _power(item) + item.digits for item in known)
    return Precise(total, digits, error=sum(map(error_of, known)))


def carried(operator: str, left: Any, right: Any, result: Any) -> Any:
    """The result of a lecture's arithmetic, printing as far as its operands do."""
    if type(result) is not float or not math.isfinite(result):
        return result
    if (operator, left) == ("-", 1) and isinstance(right, Extreme) and right <= 1:
        if right > 0.5 and right.gap:
            return uncertain(right.gap, right)
        return Extreme(result, right.gap, right.power)
    if (operator, left) == ("-", 1) and 0 < right < 1:
        result = uncertain(result, right)
    for chance, factor in ((left, right), (right, left)):
        if (operator, factor) == ("*", 100) and isinstance(chance, Extreme):
            return Extreme(result, 100 * chance.gap, chance.power + 2 * (chance.power > -300))
    if operator in "*/" and any(isinstance(item, Ratio) for item in (left, right)):
        known = _with_own_digits((left, right))
        return Ratio(result, error=abs(result) * sum(error_of(item) / abs(item) for item in known))
    if operator in "+-":
        return summed((left, right), result)
    known = _with_own_digits((left, right))
    error = abs(result) * sum(error_of(item) / abs(item) for item in known)
    if operator == "**" and error:
        return Precise(result, error=error * max(abs(right), 1))
    return (
        Precise(result, max(item.digits for item in known), error=error)
        if known and operator in "*/"
        else result
    )


def _longest(value: float) -> int:
    """How many digits may stand before the point."""
    return 6 if isinstance(value, Ratio) else 21


def _rounded(value: float, digits: int, *, keeps_units: bool) -> Decimal:
    # Cutting to 14 digits first makes 2.675, which is stored as 2.67499..., the tie it was meant to be.
    exact = Decimal(f"{value:.13e}" if abs(value) < 1e11 and digits < 14 else repr(float(value)))
    last_place = exact.adjusted() - digits + 1
    if keeps_units and exact.adjusted() < _longest(value):
        last_place = min(last_place, 0)
    if error := error_of(value):
        last_place = max(last_place, math.ceil(math.log10(error)))
    return exact.quantize(Decimal(1).scaleb(last_place), context=_CONTEXT)


def _short_of_certainty(value: float, digits: int, *, keeps_units: bool = True) -> Decimal:
    """Any number may be a probability or a percentage, so none is rounded up to 1 or to 100."""
    rounded = _rounded(value, digits, keeps_units=keeps_units)
    while rounded in (1, 100) and value < float(rounded) * (1 - _NOISE) and getattr(value, "share", True):
        if error_of(value) >= float(rounded) - value:
            break
        digits = min(digits, len(rounded.as_tuple().digits) - 1) + 1  # its error may have left it fewer
        rounded = _rounded(float(value), digits, keeps_units=keeps_units)
    return rounded


def _figures(value: float, digits: int) -> tuple[str, int]:
    """The digits to print, and the power of ten that goes with them (0 for none)."""
    if math.isnan(value):
        raise Problem("this value is not a number (nan)")
    if isinstance(value, Typed) and value.text:
        return value.text, 0
    if value == 0:
        return "0", 0
    rounded = _short_of_certainty(value, max(digits, getattr(value, "digits", 0)))
    if not rounded:
        return "0", 0
    power = 0 if -4 <= rounded.adjusted() < _longest(value) else rounded.adjusted()
    return f"{rounded.scaleb(-power).normalize(_CONTEXT):f}", power


def with_digits(value: float, digits: int) -> float:
    """Rounded for good, as the `num` filter does."""
    if isinstance(value, Extreme) or not math.isfinite(value) or not value:
        return value
    rounded = _short_of_certainty(float(value), digits, keeps_units=False)
    if isinstance(value, Ratio) and rounded.adjusted() >= _longest(value):
        return Ratio(float(rounded), digits)
    # Zeros at the end tell how far it was rounded: 1.0002 is 1.000, and not exactly 1.
    places, number = digits - 1 - rounded.adjusted(), float(rounded)
    is_exact = number == (_without_noise(value) or value)
    padded = f"{rounded:.{places}f}" if places > 0 and rounded.adjusted() >= -4 and not is_exact else ""
    return Typed(number, padded if padded and float(padded) == number else "")


def _written(value: float, digits: int, infinity: str, times: str, comma: str) -> str:
    def times_ten_to(power: int) -> str:
        return times.format(power, str(power).translate(_SUPERSCRIPTS))

    if abs(value) == math.inf:
        return infinity if value > 0 else f"-{infinity}"
    if isinstance(value, Extreme):
        bound = times_ten_to(value.power).split()[-1]
        gap = _written(value.gap, digits, infinity, times, comma) if value.gap else bound
        return f"{'' if value.gap else '> '}{value:.0f} - {gap}" if value else f"< {bound}"
    figures, power = _figures(value, digits)
    figures = figures.replace(".", comma) if current().decimal == "," else figures
    return figures + times_ten_to(power) if power else figures


def as_text(value: float, digits: int = DIGITS) -> str:
    return with_true_minus(_written(value, digits, "∞", " × 10{1}", ","))


def as_tex(value: float, digits: int = DIGITS) -> str:
    return _written(value, digits, r"\infty", r" \times 10^{{{0}}}", "{,}")


def as_code(value: float, digits: int = DIGITS) -> str:
    """As R or Python would read it back."""
    return _written(exactly(value) if isinstance(value, Extreme) else value, digits, "Inf", "e{0}", ".")


def ten_to(power: int) -> str:
    return f"10{str(power).translate(_SUPERSCRIPTS)}"


def from_log(log: float, digits: int = DIGITS) -> str:
    """A number that may be too small for a double, such as the likelihood of much data."""
    if abs(log) < 690 or log == -math.inf:
        return as_text(Ratio(math.exp(log)), digits)
    power = math.floor(log / math.log(10))
    return f"{as_text(10 ** (log / math.log(10) - power), digits)} × {ten_to(power)}"


def exactly(value: float) -> float:
    """With every digit, for code that runs."""
    return value if isinstance(value, Typed) else Typed(_without_noise(value) or value)


def in_full(value: float) -> str:
    """A number that was given, as a label or a message repeats it."""
    return as_text(parameter(value))


def as_percent(share: float) -> str:
    percent = carried("*", share, 100, 100.0 * share)
    return f"({as_text(percent)})%" if isinstance(percent, Extreme) and percent else f"{as_text(percent)}%"


def as_range(ends: Iterable[float], digits: int = DIGITS) -> str:
    return " to ".join(as_text(end, digits) for end in ends)
