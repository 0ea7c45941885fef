import math

import pytest
from scipy import special

from slidegen.bayes.numeric.search import boundary, crossing


@pytest.mark.parametrize(
    ("excess", "low", "high"),
    [
        (lambda x: x, -1, 4),
        (lambda x: x**9 - 1e-30, 0, 1),
        (lambda x: math.log(x) + 200 if x else -math.inf, 0, 1),
        (lambda x: min(x - 1, 0) + max(x - 3, 0), 0, 16),  # 0 from 1 to 3, like a cdf between two modes
        (lambda x: -1.0 if x < 0.3 else math.nan, 0, 1),
    ],
)
def test_a_crossing_is_where_halving_finds_it(excess, low, high):
    expected = boundary(lambda x: excess(x) < 0, low, high)
    assert crossing(excess, low, high) == pytest.approx(expected, rel=1e-13, abs=1e-299)


def test_a_smooth_crossing_takes_few_steps():
    tried = []

    def excess(x):
        tried.append(x)
        return special.gammainc(3, x) - 0.3

    assert crossing(excess, 0, 4) == pytest.approx(special.gammaincinv(3, 0.3), rel=1e-13)
    assert len(tried) < 16
