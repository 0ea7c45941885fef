import numpy as np
import pytest
from helpers import CALLS, scenario
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from slidegen.bayes.families.normal import Normal
from slidegen.bayes.families.poisson import Poisson
from slidegen.figures.draw import draw
from slidegen.figures.marks import Bars, Line, Points, Text
from slidegen.library.plots import plot_anything
from slidegen.support.theme import Theme

RANDOM = np.random.default_rng(1)
HEIGHTS, THOUSANDS = RANDOM.normal(170, 9, 100_000).tolist(), RANDOM.poisson(4200, 500).tolist()


def chart_of(what, **options):
    return plot_anything(3, what, **options).spec.chart(Theme().figure_style)


def marks(kind, what, **options):
    return [mark for mark in chart_of(what, **options).panels[0].marks if isinstance(mark, kind)]


def test_counts_are_bars_on_the_scale_of_the_pmf():
    assert [(bars.x, bars.y) for bars in marks(Bars, [6, 2, 2, 1])] == [([1, 2, 6], [1, 2, 1])]
    (bars,), (points,) = (marks(kind, [6, 2, 2, 1], over=Poisson(3)) for kind in (Bars, Points))
    assert bars.y == [0.25, 0.5, 0.25] and points.y == pytest.approx(stats.poisson(3).pmf(points.x))


def test_a_histogram_is_on_the_scale_of_the_density():
    (bars,), (line,) = (marks(kind, HEIGHTS, bins=12, over=Normal(170, 9)) for kind in (Bars, Line))
    assert bars.y == pytest.approx(np.histogram(HEIGHTS, 12, density=True)[0])
    assert line.y == pytest.approx(stats.norm(170, 9).pdf(line.x))
    assert len(draw(chart_of(HEIGHTS), "inline")) < 15_000


def test_a_pmf_over_binned_counts_is_binned_too():
    (bars,), (line,) = (marks(kind, THOUSANDS, over=Poisson(4200)) for kind in (Bars, Line))
    x, half, exact = np.array(line.x), (line.x[1] - line.x[0]) / 2, stats.poisson(4200)
    assert half > 1 and line.y == pytest.approx(exact.cdf(x + half) - exact.cdf(x - half))
    assert bars.y == pytest.approx([np.mean(abs(np.array(THOUSANDS) - at) < half) for at in bars.x])


@given(
    st.lists(st.floats(-1e12, 1e12) | st.integers(-5, 5000), min_size=1, max_size=60),
    st.sampled_from([{}, {"kind": "histogram"}, {"bins": 7}, {"kind": "dots"}]),
)
def test_each_observation_is_drawn_or_owned_up_to(values, options):
    (panel,) = chart_of(values, **options).panels
    drawn = panel.marks[0]
    left_off = sum(int(line.strip("← ").split()[0]) for line in panel.note.splitlines())
    assert (sum(drawn.y) if isinstance(drawn, Bars) else len(drawn.x)) + left_off == len(values)
    assert panel.x.low <= min(drawn.x) <= max(drawn.x) <= panel.x.high and panel.x.low < panel.x.high


def test_a_wild_value_does_not_squash_the_rest():
    (panel,) = chart_of([*HEIGHTS[:200], 9e4], mean=True).panels
    assert (
        panel.x.high < 220
        and "1 more, at 90000" in panel.note
        and f"mean {np.mean([*HEIGHTS[:200], 9e4]):.0f}" in panel.note
    )


def test_xlim_is_honoured():
    (panel,) = chart_of(HEIGHTS, xlim=(150, 180)).panels
    assert panel.x[:2] == (150, 180) and sum(panel.marks[0].y) == sum(150 <= x <= 180 for x in HEIGHTS)


def test_a_binomial_summary_has_all_there_is_to_draw():
    data = scenario("{model: beta-binomial, prior: {alpha: 1, beta: 1}, data: {y: 11, n: 40}}").data
    assert marks(Bars, data)[0].y == [29, 11]


def test_counts_with_exposures_are_drawn_as_rates():
    found = scenario("{model: poisson, prior: Gamma(1, 1), data: {values: [3, 0, 4], exposure: [2, 0.5, 8]}}")
    assert marks(Points, found.data)[0].x == [0, 0.5, 1.5]
    assert marks(Text, found.data, mean=True)[0].x == [7 / 10.5]


def test_a_quiz_keeps_its_secret(course):
    slide = course.slide(
        CALLS + "{{ plot(calls.data, over=[calls.predictive, Poisson(7)], anonymous=true) }}"
    )
    assert slide.svg and not any(word in str(slide) for word in ("Poisson", "predictive", "#007f5f"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("[1.5, 2], over=Poisson(2)", "measurements"),
        ("calls.data, over=calls.posterior", "try the predictive"),
        ("calls.data, over=Beta(0, 0)", "improper"),
        ("calls.data, over=calls.predict(20)", "single observations"),
        ("calls.data, over=calls", "takes a distribution"),
        ("calls.but(n=9).data", "only a summary"),
        ("calls.but(n=0).data", "no data yet"),
        ("[true, false], over=Poisson(2)", "0 or 1"),
        ("[1, 'a']", "must be a number"),
        ("[1.5, 2], kind='bars'", "whole numbers"),
        ("[1, 2], kind='dot'", "did you mean 'dots'"),
        ("[1, 2], bins=0", "from 1 to 200"),
        ("[1, 2], xlim=(5, 6)", "within xlim"),
    ],
)
def test_errors(course, call, message):
    error = course.error(CALLS + f"{{{{ plot({call}) }}}}")
    assert "a.md:8" in error and message in error
