"""Figures and tables of discrete, improper and compared scenarios."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, scenario, words
from scipy import stats

from slidegen.bayes.families.binomial import Binomial
from slidegen.figures.marks import Area, Bars, Line, Text
from slidegen.library.plots import plot
from slidegen.library.variations import grid, sensitivity

STYLE = json.loads((ROOT / "templates/figures.json").read_text())
CHESS = "{model: binomial, prior: {values: [0.2, 0.5, 0.8], weights: [2, 5, 13]}, data: {y: 1, n: 6}}"
COIN = "{model: binomial, prior: {alpha: 4, beta: 6}, data: {y: 14, n: 100}}"
HEADER = f"""---
scenarios:
  chess: {CHESS}
  coin: {COIN}
  next_week: {{model: binomial, prior: coin.posterior, data: {{y: 3, n: 9}}}}
  much: {{model: poisson, prior: {{values: [1, 9]}}, data: {{n: 560, sum: 1000}}}}
  haldane: {{model: binomial, prior: {{alpha: 0, beta: 0}}, data: [1, 1, 0, 1]}}
  test:
    model: events
    prior: {{ill: 0.01, well: 0.99}}
    likelihood: {{ill: {{positive: 0.9, negative: 0.1}}, well: {{positive: 0.05, negative: 0.95}}}}
    data: positive
---
"""


def marks(figure, kind, panel=0):
    return [mark for mark in figure.spec.chart(STYLE).panels[panel].marks if isinstance(mark, kind)]


def rows(slide):
    return [[words(cell) for cell in row.select("th, td")] for row in slide.select("tr")]


def test_a_discrete_update_is_bars_at_its_values():
    figure = plot(3, scenario(CHESS), steps=True)
    prior, likelihood, posterior = marks(figure, Bars)
    chances = stats.binom.pmf(1, 6, [0.2, 0.5, 0.8])
    assert likelihood.x == pytest.approx([0.2, 0.5, 0.8]) and likelihood.y == pytest.approx(
        chances / chances.sum()
    )
    assert posterior.y == pytest.approx(prior.y * chances / np.dot(prior.y, chances)) and posterior.step == 2
    assert [list(text.texts) for text in marks(figure, Text)] == [
        ["0.1", "0.25", "0.65"],
        ["0.617", "0.368", "0.0157"],
    ]


def test_values_of_very_different_sizes_each_get_a_place():
    figure = plot(3, scenario("{model: binomial, prior: {values: [0.0001, 0.001, 0.01, 0.1]}}").prior)
    assert figure.spec.chart(STYLE).panels[0].x.names == ("0.0001", "0.001", "0.01", "0.1")


def test_a_grid_under_a_density_is_on_its_scale():
    coin = scenario(COIN)
    (bars,) = marks(plot(3, [grid(3, coin, 101).posterior, coin.posterior]), Bars)
    assert bars.y == pytest.approx(stats.beta.pdf(bars.x, 18, 92), rel=1e-6)


def test_a_long_grid_stays_light():
    assert all(len(line.x) <= 600 for line in marks(plot(3, grid(3, scenario(COIN), 20001)), Line))


def test_an_improper_prior_has_its_shape_and_no_fill():
    figure = plot(3, scenario("{model: binomial, prior: {alpha: 0, beta: 0}, data: {y: 3, n: 10}}"))
    prior = next(line for line in marks(figure, Line) if line.role == "prior")
    x, y = np.array([pair for pair in zip(prior.x, prior.y, strict=True) if 0.1 < pair[0] < 0.9]).T
    assert np.ptp(y * x * (1 - x)) < 1e-12 and "improper" in prior.label
    assert "prior" not in {area.role for area in marks(figure, Area)}


@pytest.mark.parametrize("log", [False, True])
def test_the_likelihood_itself(log):
    figure = plot(
        3, scenario("{model: poisson, prior: flat, data: [6, 2, 2, 1]}").likelihood, scaled=False, log=log
    )
    (line,) = marks(figure, Line)
    x, y = np.array([pair for pair in zip(line.x, line.y, strict=True) if pair[0] > 1]).T
    truth = stats.poisson.logpmf([[6], [2], [2], [1]], x).sum(axis=0)
    assert y == pytest.approx(truth if log else np.exp(truth) * 1e4)
    assert figure.spec.ylabel == ("log likelihood" if log else "likelihood (× 10⁻⁴)")
    assert f"maximum {'−7.84' if log else '0.000394'} at 2.75" in figure.alt


def test_sensitivity_has_a_panel_for_each_pair():
    figure = sensitivity(
        3, scenario(COIN), ["flat", {"alpha": 9, "beta": 1}], [[1, 0], {"y": 3, "n": 9}, [1]]
    )
    chart = figure.spec.chart(STYLE)
    assert chart.columns == 3 and chart.panels[4].title == "Beta(9, 1); 3 in 9"
    posterior = marks(figure, Line, 4)[-1]
    assert posterior.y == pytest.approx(stats.beta.pdf(posterior.x, 12, 7))


def test_several_ranges_count_once():
    figure = plot(3, scenario(COIN).posterior, shade=[(0.2, 1), (0, 0.1), (0.05, 0.12)])
    share = stats.beta.cdf(0.12, 18, 92) + stats.beta.sf(0.2, 18, 92)
    assert f"{100 * share:.1f}% shaded, from 0 to 0.12 and 0.2 to 1" in figure.alt


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("plot(Gamma(1, 1), hdi=0.9)", f"90% HDI shaded, 0 to {-math.log(0.1):.1f}"),
        (
            "plot(Poisson(3), interval=0.9)",
            f"1 to 6 (holds {100 * stats.poisson.pmf(range(1, 7), 3).sum():.1f}%)",
        ),
        ("plot([coin.posterior, next_week.posterior])", "next week: posterior Beta(21, 98)"),
        ("plot([coin.predict(9), coin.predict(9, prior=true)])", "prior predictive BetaBinomial(9, 4, 6)"),
        ("plot_sequence([coin, next_week])", "after next week, posterior Beta(21, 98)"),
        ("plot_sequence(haldane)", "after 3, posterior Beta(2, 1)"),
        ("plot(test)", "posterior with 0.154 on ill, 0.846 on well"),
        ("plot(test, anonymous=true)", "Bars A highest at ill"),
        ("plot(much.likelihood, log=true)", "log likelihood of the sum"),
        ("plot(coin.posterior - next_week.posterior)", "posterior with mean −0.0128"),
    ],
)
def test_alt_text(course, call, said):
    assert said in course.slide(HEADER + f"{{{{ {call} }}}}", "--strict").svg["aria-label"]


def test_bayes_table(course):
    test, much, fine = course.slides(
        HEADER
        + "{{ bayes_table(test) }}\n---\n{{ bayes_table(much) }}\n---\n{{ bayes_table(grid(coin, 200)) }}"
    )
    assert rows(test)[1:] == [
        ["ill", "0.01", "0.9", "0.009", "0.154"],
        ["well", "0.99", "0.05", "0.0495", "0.846"],
        ["total", "1", "", "0.0585", "1"],
    ]
    assert len({cell["data-fragment-index"] for cell in test.select(".fragment")}) == 3
    power, digits = divmod(stats.poisson.logpmf(1000, 9 * 560) / math.log(10), 1)
    assert rows(much)[2][2] == f"{10**digits:.2f} × 10⁻¹⁰⁵⁵" and power == -1055
    assert rows(fine)[-2][0] == "193 others"
    assert sum(float(row[-1]) for row in rows(fine)[1:-1]) == pytest.approx(1, abs=0.002)


def test_summaries(course):
    both, improper, named = course.slides(
        HEADER
        + "{{ summary([coin, next_week], hdi=0.9) }}\n---\n{{ summary(haldane) }}\n---\n{{ summary(test) }}"
    )
    assert [row[:3] for row in rows(both)] == [
        ["", "alpha", "beta"],
        ["coin", "18", "92"],
        ["next week", "21", "98"],
    ]
    assert rows(both)[0][-1] == "90% HDI" and rows(improper)[1] == [
        "prior",
        "0",
        "0",
        "–",
        "–",
        "–",
        "improper",
    ]
    assert rows(named)[2] == ["posterior", "0.154", "0.846"]


def test_the_figures_command_has_every_kind(course):
    course.write("a.md", HEADER)
    course.run("figures")
    written = {path.stem for path in (course.path / "build/figures/a").iterdir()}
    assert {"chess-tuning", "chess-update", "haldane-tuning", "test-update"} <= written


def test_a_prose_edit_computes_nothing_again(course):
    calls = (
        "plot(chess)", "bayes_table(grid(coin, 9))", "plot(test)", "plot(haldane)", "coin.predict(20).prob(3, 5)",
        "plot(coin.posterior / (1 - coin.posterior), hdi=0.9)", "summary(Normal(0, 1) / Normal(0, 1))",
        "plot(coin.likelihood, log=true)", "plot(Cauchy(0, 1))", "much.predict(3).interval()",
        "coin.bayes_factor(0, 0.2)", "plot(grid(coin.but(prior=Uniform(0, 0.5)), 200))", "plot(much.likelihood, log=true)",
    )  # fmt: skip
    course.write("a.md", HEADER + "Some prose\n" + "\n---\n".join(f"{{{{ {call} }}}}" for call in calls))
    course.spawn("build")
    course.edit("a.md", "Some prose", "Other prose")
    assert "numpy" not in course.spawn("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr


def test_a_bar_at_the_end_of_xlim_shows_whole():
    (panel,) = plot(3, Binomial(20, 0.1)).spec.chart(STYLE).panels
    spec = replace(plot(3, Binomial(20, 0.1)).spec, xlim=(0, 4))
    (cut,) = spec.chart(STYLE).panels
    half = next(mark.width for mark in panel.marks if isinstance(mark, Bars)) / 2
    assert -1 < cut.x.low <= -half and 4 + half <= cut.x.high < 5


def test_a_mark_at_the_maximum_is_labelled_once(course):
    header = "---\nscenarios: {s: {model: beta-binomial, prior: flat, data: {y: 9, n: 20}}}\n---\n"
    svg = course.slide(header + "{{ plot(s.likelihood, scaled=false, at=0.45, xlabel='$a - b$') }}").svg
    assert words(svg).count("at 0.45") == 1 and "a − b" in words(svg)
