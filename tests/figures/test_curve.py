import numpy as np
import pytest
from scipy import special, stats

from slidegen.bayes.numeric.formula import Formula
from slidegen.figures.kinds.curve import curve
from slidegen.figures.marks import Line, Points
from slidegen.support.theme import Theme


def panel_of(text, xlim):
    return curve(3, text, xlim=xlim).spec.chart(Theme().figure_style).panels[0]


def pieces(panel):
    (line,) = (mark for mark in panel.marks if isinstance(mark, Line))
    points = np.array([line.x, line.y]).T
    parts = np.split(points, np.flatnonzero(np.isnan(points[:, 0])) + 1)
    return [part[:-1] for part in parts if len(part)]


@pytest.mark.parametrize(
    ("text", "function", "xlim", "ends"),
    [
        ("abs(x - 3) - 1", lambda x: abs(x - 3) - 1, (0, 6), [0, 6]),
        ("1 / (3 * x - 1)", lambda x: 1 / (3 * x - 1), (-2, 2), [-2, 1 / 3, 1 / 3, 2]),
        ("1 / (x + 0.1 - 0.3)", lambda x: 1 / (x - 0.2), (-2, 2), [-2, 0.2, 0.2, 2]),
        ("tan(x)", np.tan, (0, 3), [0, np.pi / 2, np.pi / 2, 3]),
        ("sqrt(x^2 - 2)", lambda x: np.sqrt(x**2 - 2), (-3, 3), [-3, -(2**0.5), 2**0.5, 3]),
        ("x > 1 / 7", lambda x: x > 1 / 7, (0, 1), [0, 1 / 7, 1 / 7, 1]),
        ("logit(p)", special.logit, (-1, 2), [0, 1]),
        ("inv_logit(40 * x)", lambda x: special.expit(40 * x), (-5, 5), [-5, 5]),
    ],
)
def test_a_graph_is_right_and_breaks_where_the_function_does(text, function, xlim, ends):
    panel = panel_of(text, xlim)
    parts, height = pieces(panel), panel.y.high - panel.y.low
    assert [part[end, 0] for part in parts for end in (0, -1)] == pytest.approx(ends, abs=1e-6)
    assert height < 30
    for x, y in (part.T for part in parts):
        between = np.linspace(x[0], x[-1], 200)[1:-1]
        drawn, true = (
            np.clip(values, *panel.y[:2]) for values in (np.interp(between, x, y), function(between))
        )
        assert drawn == pytest.approx(true, abs=height / 50)


def test_a_value_apart_gets_a_dot():
    dots = [mark for mark in panel_of("x != 2.5", (0, 6)).marks if isinstance(mark, Points)]
    assert {(mark.hollow, *point) for mark in dots for point in zip(mark.x, mark.y, strict=True)} == {
        (True, 2.5, 1),
        (False, 2.5, 0),
    }


def test_a_needle_is_not_taken_for_a_pole():
    assert 1 < panel_of("dnorm(x, 0.3, 0.001)", (0, 5)).y.high / stats.norm(0, 0.001).pdf(0) < 1.1


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("log(inv_logit(x))", stats.logistic.logcdf),
        ("logit(inv_logit(x / 2))", lambda x: x / 2),
        ("log(pnorm(x, 1, 2))", stats.norm(1, 2).logcdf),
        ("pnorm(x)", stats.norm.cdf),
        ("(x == 3) + 2 * (x != 0)", lambda x: (x == 3) + 2 * (x != 0)),
        ("exp(x) == 0", lambda x: 0 * x),
    ],
)
def test_links_keep_their_digits_far_out(text, oracle):
    x = np.array([-1000, -40, -1, 0, 3, 40, 1000.0])
    with np.errstate(all="ignore"):
        assert Formula(text)(x).value == pytest.approx(oracle(x), rel=1e-10, abs=1e-300)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("'x'", "needs the range"),
        ("'log(x)', xlim=(-2, -1)", "no value anywhere"),
        ("'a * x', xlim=(0, 1)", "unknown name 'a'"),
        ("Beta(1, 1), xlim=(0, 1)", "in quotes"),
        ("['x', '2'], xlim=(0, 1), labels=['a']", "1 labels for 2"),
    ],
)
def test_errors(course, call, message):
    assert message in course.error(f"{{{{ curve({call}) }}}}")


def test_links_and_tests_are_typeset():
    assert (
        Formula("inv_logit(x) * (x != 1)").tex("p")
        == r"\operatorname{logit}^{-1}\left(p\right) \cdot \left(p \ne 1\right)"
    )
