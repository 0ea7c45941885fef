import pytest
from helpers import CALLS, words
from scipy import stats

from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.poisson import Poisson
from slidegen.figures.kinds.forest import intervals
from slidegen.figures.marks import Intervals, Points
from slidegen.support.theme import Theme


@pytest.mark.parametrize("count", [1, 7, 31, 60])
def test_each_name_is_level_with_its_own_interval(count):
    shown = {str(shape): Gamma(shape, 2) for shape in range(1, count + 1)}
    seen = []
    for panel in intervals(3, shown, level=0.8).spec.chart(Theme().figure_style).panels:
        strokes, dots = (
            next(mark for mark in panel.marks if isinstance(mark, kind)) for kind in (Intervals, Points)
        )
        for y, *points in zip(strokes.y, strokes.x, dots.x, strokes.x_end, strict=True):
            seen.append(panel.y.names[y])
            assert points == pytest.approx(stats.gamma(int(seen[-1]), scale=0.5).ppf([0.1, 0.5, 0.9]))
    assert seen == list(shown)


def test_a_discrete_interval_says_what_it_holds():
    held = stats.poisson(3).cdf(7)
    assert f"3 (0, 7) holds {100 * held:.1f}%" in intervals(3, Poisson(3)).alt


def test_rows_are_named_and_come_a_click_each(course):
    svg = course.slide(CALLS + "{{ intervals([calls.prior, calls], at=0, steps=true) }}").svg
    assert {"prior", "posterior", "0"} <= set(map(words, svg.select("text")))
    assert [words(text) for text in svg.select(".fragment text")] == ["2.83 (1.82, 4.16)"]


def test_no_number_is_cut_short_in_a_crowd(course):
    rows = ", ".join(f"Normal(-{1000 + row}.25, 0.5)" for row in range(60))
    svg = course.slide(f"{{{{ intervals([{rows}], labels=range(60)) }}}}").svg
    assert "−1059.25 (−1060.23, −1058.27)" in map(words, svg.select("text"))


def test_a_quiz_keeps_its_secret(course):
    slide = course.slide(CALLS + "{{ intervals([calls.prior, calls], anonymous=true) }}")
    assert slide.svg and not any(word in str(slide) for word in ("prior", "posterior", "4.16", "#7a1446"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("[]", "from 1 to 60"),
        ("[1, 2]", "distributions"),
        ("calls, level=95", "write 0.95"),
        ("Beta(0, 0)", "improper"),
    ],
)
def test_errors(course, call, message):
    assert message in course.error(CALLS + f"{{{{ intervals({call}) }}}}")
