"""How numbers print on a slide. templates/numbers.js does the same for the sliders."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from slidegen.diagnostics import Problem

DIGITS = 3
PARAMETER_DIGITS = 6
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CONTEXT = Context(prec=60, rounding=ROUND_HALF_UP)


class Precise(float):
    """A number that carries its own count of digits: a parameter, an observation, or `| num(5)`."""

    digits: int

    def __new__(cls, value: float, digits: int = PARAMETER_DIGITS) -> "Precise":
        number = super().__new__(cls, value)
        number.digits = digits
        return number


def _rounded(value: float, digits: int) -> tuple[str, int]:
    """The digits to print, and the power of ten that goes with them (0 for none)."""
    if math.isnan(value):
        raise Problem("this value is not a number (nan)")
    if value == 0:
        return "0", 0
    digits = getattr(value, "digits", digits)
    # Cutting to 14 digits first makes 2.675, which is stored as 2.67499..., the tie it was meant to be.
    exact = Decimal(f"{value:.13e}") if abs(value) < 1e11 and digits < 14 else Decimal(value)
    last_place = exact.adjusted() - digits + 1
    if exact.adjusted() < 21:
        last_place = min(last_place, 0)
    rounded = exact.quantize(Decimal(1).scaleb(last_place), context=_CONTEXT)
    power = 0 if -4 <= rounded.adjusted() < 21 else rounded.adjusted()
    return f"{rounded.scaleb(-power).normalize(_CONTEXT):f}", power


def as_text(value: float, digits: int = DIGITS) -> str:
    if abs(value) == math.inf:
        return "∞" if value > 0 else "-∞"
    figures, power = _rounded(value, digits)
    return f"{figures} × 10{str(power).translate(_SUPERSCRIPTS)}" if power else figures


def as_tex(value: float, digits: int = DIGITS) -> str:
    if abs(value) == math.inf:
        return r"\infty" if value > 0 else r"-\infty"
    figures, power = _rounded(value, digits)
    return rf"{figures} \times 10^{{{power}}}" if power else figures


def as_code(value: float, digits: int = DIGITS) -> str:
    """As R or Python would read it back."""
    if abs(value) == math.inf:
        return "Inf" if value > 0 else "-Inf"
    figures, power = _rounded(value, digits)
    return f"{figures}e{power}" if power else figures


def as_percent(share: float) -> str:
    """Three digits, and more where three would round a share below 1 up to 100%."""
    for digits in range(DIGITS, 7):
        if (text := as_text(100 * share, digits)) != "100":
            break
    return f"{text}%"


def digits_to_tell_apart(low: float, high: float, digits: int) -> int:
    """At least `digits`, and enough that the ends of a narrow interval do not print alike."""
    while low != high and digits < 13 and as_text(low, digits) == as_text(high, digits):
        digits += 1
    return digits
