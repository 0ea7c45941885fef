import json

import pytest
from helpers import CALLS, ROOT, scenario, words
from scipy import stats

from slidegen.bayes.families.gamma import Gamma
from slidegen.figures.marks import Area, Line, Text
from slidegen.library.plots import plot
from slidegen.support.theme import Theme

CASES = json.loads((ROOT / "tests/data/posteriors.json").read_text())


def panel_of(what, **options):
    return plot(3, what, **options).spec.chart(Theme().figure_style).panels[0]


def marks(panel, kind):
    return [mark for mark in panel.marks if isinstance(mark, kind)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_posterior_can_be_read(case):
    found = scenario(json.dumps({key: case[key] for key in ("model", "prior", "data")}))
    panel = panel_of(found)
    low, high = panel.x[:2]
    first, last = case["expect"]["posterior.quantile(0.025)"], case["expect"]["posterior.quantile(0.975)"]
    assert low <= first and last <= high
    assert "spike" in panel.note or (
        last - first > (high - low) / 40 and max(marks(panel, Line)[-1].y) > panel.y.high / 7
    )


def test_a_prior_far_from_the_data_shares_the_axis():
    axis = panel_of(scenario("{model: gamma-poisson, prior: {shape: 400, rate: 50}, data: [1, 0, 2, 1]}")).x
    assert axis.low < 0.3 and axis.high > 8.8


def test_the_curves_are_the_right_densities():
    lines = marks(
        panel_of(scenario("{model: gamma-poisson, prior: {shape: 1.5, rate: 1}, data: {n: 5, mean: 2}}")),
        Line,
    )
    for line, (shape, rate) in zip(lines, [(1.5, 1), (11, 5), (11.5, 6)], strict=True):
        assert line.y == pytest.approx(stats.gamma(shape, scale=1 / rate).pdf(line.x))
    looks = [Theme().figure_style["roles"][line.role] for line in lines]
    assert len({look["colour"] for look in looks}) == len({str(look["dashes"]) for look in looks}) == 3


def test_highlights():
    assert panel_of(Gamma(2, 5), shade=(1, 1000)).x.high < 3
    panel = panel_of(Gamma(2, 5), at=3, shade=(0.2, 0.5), mean=True)
    assert marks(panel, Text)[0].texts == ["f(3) = 2.29 × 10⁻⁵", "mean 0.4"]
    shaded = marks(panel, Area)[-1]
    assert (shaded.x[0], shaded.x[-1], panel.note) == (0.2, 0.5, "44.8% shaded")


@pytest.mark.parametrize(
    ("call", "drawn", "said", "clicks"),
    [
        ("plot(calls, steps=true)", "Gamma(23, 8)", "posterior Gamma(23, 8) with mean 2.88", 2),
        ("plot(Gamma(2, 5), at=1)", "f(1) = 0.168", "At 1 it is 0.168", 0),
        ("plot(calls.posterior, interval=0.95)", "1.82 to 4.16", "1.82 to 4.16", 0),
        ("plot(calls.predictive, shade=(0, 1))", "probability", "Bar chart", 0),
        ("plot([Beta(1, 1), Beta(2, 5)], steps=true)", "Beta(2, 5)", "Beta(1, 1) with mean 0.5", 1),
        ("plot([calls, calls], labels=['left', 'right'])", "right", "left: prior", 0),
        ("plot(Beta(1, 1), mode=true)", "any value", "any value", 0),
        ("tuning_grid(shape=[2, 3, 5], rate=[2, 4, 6])", "Gamma(5, 6)", "9 densities", 0),
        ("tuning_grid(alpha=[1, 2], beta=3)", "Beta(2, 3)", "2 densities", 0),
        ("tuning_grid(calls, between=(2, 4))", "76.1%", "Gamma(12, 4) with mean 3 and sd 0.866, 76.1%", 0),
        ("plot_sequence(calls, steps=true)", "saw 6", "after 2, posterior Gamma(20, 6)", 4),
        ("plot(calls, title='<b> 5$', alt='Mine', xlim=(0, 50), width=600, height=300)", "<b> 5$", "Mine", 0),
    ],
)
def test_figures(course, call, drawn, said, clicks):
    svg = course.slide(CALLS + "{{ " + call + " }}").select_one("figure svg")
    assert drawn in words(svg) and said in svg["aria-label"]
    assert len({step["data-fragment-index"] for step in svg.select(".fragment")}) == clicks


def test_a_figure_is_drawn_for_the_room_it_has(course):
    slides = course.slides(
        CALLS
        + "{{ plot(calls) }}\n---\na\n--\n.pull-right[{{ plot(calls, caption='On $x$') }}]\n---\n{{ plot(calls) }}"
    )
    assert [slide.svg["viewbox"].split()[2] for slide in slides] == ["1080", "530", "1080"]
    assert slides[1].select_one("figcaption .katex")
    ids = [element["id"] for element in course.soup().select("[id]")]
    assert ids and len(ids) == len(set(ids))


def test_summary(course):
    rows = [
        [words(cell) for cell in row.children]
        for row in course.slide(CALLS + "{{ summary(calls) }}").select("tr")
    ]
    assert rows == [
        ["", "shape", "rate", "mean", "mode", "sd", "95% interval"],
        ["prior", "12", "4", "3", "2.75", "0.866", "1.55 to 4.92"],
        ["posterior", "23", "8", "2.88", "2.75", "0.599", "1.82 to 4.16"],
    ]


@pytest.mark.parametrize(
    ("setting", "working", "result"),
    [
        (
            "model: gamma-poisson, prior: {shape: 12, rate: 4}, data: [6, 2, 2, 1]",
            "λ(12+11)−1e−(4+4)",
            "Gamma(23,8)",
        ),
        (
            "model: beta-binomial, prior: {alpha: 2, beta: 3}, data: [1, 1, 0, yes]",
            "π(2+3)−1(1−π)(3+1)−1",
            "Beta(5,4)",
        ),
        (
            "model: gamma-exponential, prior: {shape: 2, scale: 0.5}, data: [1.5, 2]",
            "λ(2+2)−1e−(2+3.5)",
            "Gamma(4,5.5)",
        ),
        (
            "model: normal-normal, prior: {mean: -1, sd: 2}, data: {n: 4, mean: 3, sigma: 4}",
            "(μ−(−1))2",
            "⋅(−1)+0.5⏟∝ 4/42⋅3=1",
        ),
        ("model: binomial, symbol: p, prior: {pdf: e - exp(p)}, data: {y: 10, n: 50}", "p10(1−p)40", "0.209"),
    ],
)
def test_derivation(course, setting, working, result):
    slide = course.slide(f"---\nscenarios:\n  s: {{{setting}}}\n---\n{{{{ derivation(s, steps=true) }}}}")
    assert working in words(slide) and result in words(slide.select("mtr")[-1])
    assert (
        len({step["data-fragment-index"] for step in slide.select(".fragment")})
        == len(slide.select("mtr")) - 1
    )
