import math

import pytest

from slidegen.support.diagnostics import Problem
from slidegen.support.printing import (
    Parameter,
    Precise,
    Ratio,
    as_code,
    as_percent,
    as_tex,
    as_text,
    with_digits,
)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2.875, "2.88"),
        (2.675, "2.68"),
        (-0.1125, "−0.113"),
        (0.1 + 0.2, "0.3"),
        (3.0, "3"),
        (1234.5, "1235"),
        (999.96, "1000"),
        (123456789012.0, "123456789012"),
        (0.000123456, "0.000123"),
        (5.79048e-5, "5.79 × 10⁻⁵"),
        (-0.0, "0"),
        (math.inf, "∞"),
        (Parameter(34.034215341234), "34.0342"),
    ],
)
def test_numbers(value, text):
    assert as_text(value) == text


def test_powers_of_ten_in_tex():
    assert as_tex(4.4e-17) == r"4.4 \times 10^{-17}"


def test_nearly_all_is_not_all():
    assert as_percent(0.99993) == "99.99%"


def test_nan_is_refused():
    with pytest.raises(Problem):
        as_text(math.nan)


def test_an_estimate_near_1_keeps_just_the_digit_that_tells_it_from_1():
    assert as_text(Precise(0.9604, error=0.04 / 3), 3) == "0.96"


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (340339.2, 2, "340000"),
        (Ratio(340339.2, error=5000), 2, "340000"),
        (Ratio(3.449e8), 2, "3.4 × 10⁸"),
        (-1250.0, 2, "−1300"),
        (1.0002, 4, "1.000"),
        (-0.2996, 2, "−0.30"),
        (9.996, 3, "10.0"),
        (0.1 + 0.2, 4, "0.3"),
        (0.99997, 2, "0.99997"),
        (99.7, 1, "99.7"),
        (2.004e-7, 2, "2 × 10⁻⁷"),
    ],
)
def test_rounding_for_good(value, digits, text):
    assert as_text(with_digits(value, digits)) == text


def test_tex_and_code_have_hyphens():
    assert (as_tex(-2.5e-9), as_code(-2.5e-9), as_text(-math.inf)) == (
        r"-2.5 \times 10^{-9}",
        "-2.5e-9",
        "−∞",
    )
