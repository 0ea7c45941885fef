"""What a lecture shows of a written model, against closed forms."""

import json
import math
import re
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from helpers import scenario, words
from matplotlib.path import Path
from scipy import special, stats

from slidegen.bayes.notation import written_with
from slidegen.bayes.written.quantity import Joint
from slidegen.figures.kinds.contours import contours
from slidegen.figures.kinds.diagram import diagram
from slidegen.figures.kinds.forest import intervals
from slidegen.figures.kinds.graph import Placing
from slidegen.figures.marks import Bars, Intervals, Line, Region, Text
from slidegen.library.equations import equations
from slidegen.library.plots import plot_anything
from slidegen.library.tables import summary
from slidegen.support.theme import Theme

X = np.arange(1900, 2020, 10)
Y = np.array([1.2, 0.4, 2.9, 2.1, 4.4, 3.6, 5.8, 7.3, 6.1, 8.8, 9.4, 9.1])
DESIGN = np.column_stack([np.ones(len(X)), X])
EXACT = stats.multivariate_normal(np.linalg.lstsq(DESIGN, Y)[0], np.linalg.inv(DESIGN.T @ DESIGN), True)


def written(lines, data=None):
    return scenario(json.dumps({"model": lines.replace("; ", "\n")} | ({"data": data} if data else {})))


def groups(count, each=1):
    labels = [f"g{at}" for at in range(count)] * each
    data = {"g": labels, "y": [at % count + at // count for at in range(len(labels))]}
    return written("y ~ Normal(theta[g], 1); theta[g] ~ Normal(mu, 10); mu ~ Normal(0, 20)", data)


def years():
    return written("y ~ Normal(a + b * x, 1); a ~ Flat(); b ~ Flat()", {"x": X.tolist(), "y": Y.tolist()})


def panels(figure):
    return figure.spec.chart(Theme().figure_style).panels


def inside(region, points):
    rows = np.column_stack([region.x, region.y])
    rings = np.split(rows, np.flatnonzero(np.isnan(rows[:, 0])) + 1)[:-1]
    return sum(Path(ring[:-1]).contains_points(points) for ring in rings) % 2 == 1


def ridge(random):
    points = random.multivariate_normal(EXACT.mean, EXACT.cov, 40_000)
    off = points - EXACT.mean
    return years(), points, -np.sum((off @ DESIGN.T) ** 2, axis=1)


def funnel(random):
    b = random.normal(0, 3, 40_000)
    a = random.normal(0, np.exp(b / 2))
    logs = stats.norm.logpdf(b, 0, 3) + stats.norm.logpdf(a, 0, np.exp(b / 2))
    return written("a ~ Normal(0, exp(b / 2)); b ~ Normal(0, 3)"), np.column_stack([a, b]), logs


def bound(random):
    a = random.exponential(1, 40_000)
    b = random.normal(a, 1)
    return written("a ~ Exponential(1); b ~ Normal(a, 1)"), np.column_stack([a, b]), -a - (b - a) ** 2 / 2


def two_modes(random):
    def log(a):
        return stats.norm.logpdf(9, a * a, 1) + stats.norm.logpdf(a, 1, 3)

    grid = np.linspace(-5, 5, 200_001)
    a = random.choice(grid, 40_000, p=np.exp(log(grid)) / np.exp(log(grid)).sum())
    b = random.normal(a, 1)
    model = written("y ~ Normal(a * a, 1); a ~ Normal(1, 3); b ~ Normal(a, 1)", {"y": [9]})
    return model, np.column_stack([a, b]), log(a) - (b - a) ** 2 / 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", [ridge, funnel, bound, two_modes])
def test_contours_hold_their_mass_where_the_density_is_highest(case, order):
    model, points, logs = case(np.random.default_rng(0))
    (panel,) = panels(contours(3, model, *"ab"[::order]))
    regions = [mark for mark in panel.marks if isinstance(mark, Region)]
    for region, mass in zip(regions, (0.5, 0.8, 0.95), strict=True):
        held = inside(region, points[:, ::order])
        assert held.mean() == pytest.approx(mass, abs=0.01)
        assert (held != (logs > np.quantile(logs, 1 - mass))).mean() < 0.04
    assert [mark.texts[0] for mark in panel.marks if isinstance(mark, Text)] == ["50%", "80%", "95%"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("clicks", "rate"), [(60, 0.02), (50, 0.02), (38, 0.05)])
def test_contours_near_a_bound_have_no_island_notch_or_spike(clicks, rate, order):
    lines = f"y ~ Poisson(a + b); z ~ Poisson(b / 4); a ~ Exponential({rate}); b ~ Exponential({rate})"
    (panel,) = panels(contours(3, written(lines, {"y": [clicks], "z": [5]}), *"ab"[::order]))

    def density(a, b):
        return stats.poisson.pmf(clicks, a + b) * stats.poisson.pmf(5, b / 4) * np.exp(-rate * (a + b))

    heights = np.sort(density(*np.mgrid[0.1:120:0.2, 0.1:90:0.2]).ravel())[::-1]
    regions = [mark for mark in panel.marks if isinstance(mark, Region)]
    for region, mass in zip(regions, (0.5, 0.8, 0.95), strict=True):
        assert np.isnan(region.x).sum() == 1
        a, b = np.array([region.x, region.y])[::order, :-1]
        misses = np.log(density(a, b) / np.interp(mass, np.cumsum(heights) / heights.sum(), heights))
        assert a.min() >= 0 and misses.min() > -0.5 and misses[a > 0].max() < 0.5


def test_a_predictive_density_is_smooth():
    y = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])
    model = written("y ~ Normal(m, s); m ~ Normal(0, 1.5); s ~ HalfNormal(3)", {"y": y.tolist()})
    (line,) = (mark for mark in panels(plot_anything(3, model.predictive))[0].marks if isinstance(mark, Line))
    m, s = np.mgrid[-4:7:0.1, 0.5:12:0.1].reshape(2, -1)
    weights = stats.norm.pdf(y[:, None], m, s).prod(axis=0) * stats.norm.pdf([m / 1.5, s / 3]).prod(axis=0)
    exact = stats.norm.pdf(np.array(line.x)[:, None], m, s) @ weights / weights.sum()
    assert line.y == pytest.approx(exact, abs=0.005 * exact.max())


def test_a_group_s_risk_is_smooth_and_starts_at_zero():
    lines = "y ~ Binomial(n, p[g]); p[g] = inv_logit(t[g]); t[g] ~ Normal(m, 1); m ~ Normal(-1, 1.5)"
    y, n = np.array([0, 2, 9, 4]), np.array([22, 14, 25, 18])
    model = written(lines, {"g": list("abcd"), "y": y.tolist(), "n": n.tolist()})
    figure = plot_anything(3, model.posterior.p["a"], xlim=(0, 0.3))
    (line,) = (mark for mark in panels(figure)[0].marks if isinstance(mark, Line))
    m, t, p = np.arange(-7, 4, 0.05), np.arange(-13, 9, 0.05), np.array(line.x[1:])
    each = stats.binom.pmf(y[:, None], n[:, None], special.expit(t)) @ stats.norm.pdf(t[:, None], m) * 0.05
    others = stats.norm.pdf(m, -1, 1.5) * each[1:].prod(axis=0)
    exact = stats.norm.pdf(special.logit(p)[:, None], m) @ others * (1 - p) ** 21 / p / (others @ each[0])
    assert (line.x[0], line.y[0]) == (0, 0)
    assert line.y[1:] == pytest.approx(exact, abs=0.012 * exact.max())


def test_predicted_counts_are_all_bars_under_their_own_label():
    models = [
        {"model": f"count ~ Poisson(m)\nm ~ Gamma({shape}, 1)", "data": [12], "labels": {"count": "storms"}}
        for shape in (8, 30)
    ]
    figure = plot_anything(3, [scenario(json.dumps(own)).predictive for own in models], labels=["a", "b"])
    assert figure.spec.xlabel == "storms"
    for bars, shape in zip(panels(figure)[0].marks, (8, 30), strict=True):
        assert isinstance(bars, Bars)
        assert bars.y == pytest.approx(stats.nbinom.pmf(np.round(bars.x), shape + 12, 2 / 3), abs=0.002)


def test_a_correlation_is_not_rounded_to_one():
    exact = EXACT.cov[0, 1] / math.sqrt(EXACT.cov[0, 0] * EXACT.cov[1, 1])
    assert f"correlation is about −{-exact:.4f}." in contours(3, years()).alt


def test_each_panel_has_its_own_posterior_on_its_own_axis():
    for at, panel in enumerate(panels(plot_anything(3, years()))):
        exact = stats.norm(EXACT.mean[at], math.sqrt(EXACT.cov[at, at]))
        prior, posterior = (mark for mark in panel.marks if isinstance(mark, Line))
        assert (panel.title, prior.label, posterior.label) == ("ab"[at], "improper prior", "posterior")
        assert posterior.y == pytest.approx(exact.pdf(posterior.x), abs=0.02 * exact.pdf(exact.mean()))
        assert 5 < (panel.x.high - panel.x.low) / exact.std() < 10


def test_a_summary_has_a_row_for_each_unknown():
    head, *rows = summary(3, years(), 0.9).rows
    assert head == ["", "mean", "sd", "90% interval"] and [row[0] for row in rows] == ["a", "b"]
    for at, (_, mean, sd, ends) in enumerate(rows):
        exact = stats.norm(EXACT.mean[at], math.sqrt(EXACT.cov[at, at]))
        found = [float(text.replace("−", "-")) for text in (mean, sd, *ends.split(" to "))]
        assert found == pytest.approx([exact.mean(), exact.std(), *exact.interval(0.9)], rel=0.01)


def test_an_sd_that_cannot_be_found_is_not_called_undefined():
    model = written("a ~ Normal(0, exp(b / 2)); b ~ Normal(0, 3)")
    sd = summary(3, model).rows[1][2]
    assert sd == "unknown" or float(sd) == pytest.approx(math.exp(9 / 4), rel=0.02)


def test_groups_that_are_left_out_are_counted_and_not_computed(monkeypatch):
    asked, solve = [], Joint.distribution
    monkeypatch.setattr(Joint, "distribution", lambda *given: asked.append(given[1].name) or solve(*given))
    names = [" ".join(row[0].split()) for row in summary(3, groups(41)).rows[1:]]
    assert names == ["μ", *(f"θ[g{at}]" for at in range(5)), "36 more θ"]
    assert asked == ["mu", *(f"theta[g{at}]" for at in range(5))]


def test_unknowns_of_other_sizes_keep_their_signs_and_proportions():
    (panel,) = panels(intervals(3, years()))
    zero, rows = (mark for mark in panel.marks if isinstance(mark, Intervals))
    for at in (0, 1):
        low, high = stats.norm(EXACT.mean[at], math.sqrt(EXACT.cov[at, at])).interval(0.95)
        left, right = rows.x[at] - zero.x[0], rows.x_end[at] - zero.x[0]
        assert left / right == pytest.approx(low / high, rel=0.01) and left * low > 0
        assert right - left > (panel.x.high - panel.x.low) / 10


def test_many_groups_are_ranked():
    figure = intervals(3, groups(61).posterior.theta)
    (rows,) = (mark for mark in panels(figure)[0].marks if isinstance(mark, Intervals))
    assert len(rows.x) == 61 and re.search("Lowest, g0: .*highest, g60: ", figure.alt)


def plain(model):
    return re.sub(r"\\text|\\footnotesize|\\left|\\right|\\,|[{}& ]", "", equations(model))


def test_rows_and_groups_have_their_subscripts():
    assert r"y_i\simNormal(\theta_j[i],1)i=1,\dots,6" in plain(groups(3, each=2))
    assert r"\theta_j\simNormal(\mu,10)j=1,\dots,3" in plain(groups(3, each=2))
    assert r"y_j\simNormal(\theta_j,1)j=1,\dots,3" in plain(groups(3))


def test_one_row_has_no_subscripts():
    model = written("y ~ Poisson(m); m = a * x; a ~ Gamma(2, 1)", {"y": [3], "x": [2]})
    assert r"y\simPoisson(m)\\" in plain(model) and "_i" not in plain(model)
    assert not diagram(model).spec.subject.plates


def test_equations_follow_the_notation():
    model = written("a ~ Normal(0, 15); b ~ Normal(0, var=4); c ~ Gamma(2, 4); d ~ Normal(0, 2 * c)")
    with written_with({"normal": "variance", "gamma": "scale"}):
        assert re.findall(r"\(\d,(.*)\)", plain(model)) == ["15^2", "4", "0.25", "(2c)^2"]


def test_a_negative_constant_keeps_its_brackets():
    model = written("y ~ Normal(a - k^2 - k, 1); a ~ Flat(0, inf)", {"y": [1, 2], "k": -2})
    assert "a-(-2)^2-(-2)" in plain(model) and r"p(a)\propto1,\quada>0" in plain(model)


def test_a_label_stays_text(course):
    label = r"<5 $$ \bad{ 9% *x* --"
    lines = f"y ~ Normal(a * (g == {json.dumps(label)}), 1)\na ~ Normal(0, 1)"
    header = json.dumps({"s": {"model": lines, "data": {"y": [1, 2], "g": [label, "b"]}}})
    assert label in words(course.slide(f"---\nscenarios: {header}\n---\n{{{{ equations(s) }}}}"))


WIDE = "; ".join(
    ["y ~ Normal(m, s); s ~ HalfNormal(1); m = " + " + ".join(f"b{at} * x^{at}" for at in range(11))]
    + [f"b{at} ~ Normal(0, 1)" for at in range(11)]
)
NESTED = "y ~ Normal(m, s); m = t[g] + b * x; t[g] ~ Normal(c, 1); b ~ Flat(); c ~ Flat(); s ~ HalfNormal(1)"
CROSSED = "y ~ Normal(t[g] + u[h], s); t[g] ~ Normal(0, s); u[h] ~ Normal(0, 1); s ~ HalfNormal(1)"
COLUMNS = {"y": [1, 2, 3, 4], "x": [0, 1, 0, 2], "g": list("ppqq"), "h": list("rsrs")}


@pytest.mark.parametrize(
    ("lines", "columns", "plates"),
    [(WIDE, "yx", ["y m x"]), (NESTED, "yxg", ["y m x", "y m x t"]), (CROSSED, "ygh", ["y", "t", "u"])],
)
def test_a_plate_holds_its_own_nodes_and_no_others(lines, columns, plates):
    subject = diagram(written(lines, {name: COLUMNS[name] for name in columns})).spec.subject
    placing = Placing(subject.nodes, subject.plates)
    held = [
        {name for name, (x, y) in placing.at.items() if left < x < right and top < y < bottom}
        for left, right, top, bottom in placing.boxes.values()
    ]
    assert held == [set(names.split()) for names in plates]
    for one, other in combinations(placing.boxes.values(), 2):  # apart, or one within the other
        assert (
            one[1] < other[0]
            or other[1] < one[0]
            or other[3] < one[2]
            or other[0] < one[0] < one[1] < other[1]
        )
    assert min(math.dist(*pair) for pair in combinations(placing.at.values(), 2)) > 0.7
    assert [node.name for node in subject.nodes if node.kind == "observed"] == ["y"]


HEADER = """---
scenarios:
  s:
    model: |
      y ~ Normal(theta[g], 1)
      theta[g] ~ Normal(mu, tau)
      mu ~ Flat()
      tau ~ HalfNormal(5)
      twice = 2 * mu
    data: {g: [A, B, C, A, B, C], y: [1, 4, 2, 0, 5, 3]}
---
"""
CALLS = ["equations(%s)", "diagram(%s)", "summary(%s, prior=true)", "plot(%s, interval=0.9)", "intervals(%s)"]
CALLS += ["contours(%s, 'mu', 'theta[A]')", "plot(%s.data)", "plot(%s.posterior.theta)"]


def imported(course):
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import slidegen.__main__"
    command = [sys.executable, "-c", script, "build", course.path]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_an_edit_to_prose_computes_nothing(course):
    course.write("a.md", HEADER + "prose\n\n" + "\n---\n".join(f"{{{{ {call % 's'} }}}}" for call in CALLS))
    assert "numpy" in imported(course)
    course.edit("a.md", "prose", "other prose")
    assert {"numpy", "matplotlib", "jinja2"} & imported(course) == {"jinja2"}


def test_other_lectures_do_not_load_written_models(course):
    course.write("a.md", "{{ plot(Beta(1, 2)) }} {{ summary(Beta(1, 2)) }} {{ intervals([Beta(1, 2)]) }}")
    assert "slidegen.bayes.written" not in imported(course)


def test_all_of_them_vary(course):
    vary = "{%% vary n in [3, 6] %%}\n{{ %s }}\n{%% endvary %%}"
    slides = course.slides(HEADER + "\n---\n".join(vary % (call % "s.but(n=n)") for call in CALLS))
    assert [len(slide.select("figure svg")) for slide in slides] == [0, 2, 0, 2, 2, 2, 2, 2]


def test_a_build_says_what_moved_and_figures_are_written(course):
    course.slide(HEADER + "{{ s.posterior.tau.mean }}")
    course.edit("a.md", "HalfNormal(5)", "HalfNormal(1)")
    output = course.build().output
    assert "s.tau: HalfNormal(5) -> HalfNormal(1)" in output and "s.posterior.tau: mean" in output
    assert "posterior.mu" not in output
    course.run("figures")
    assert {path.stem for path in (course.path / "build/figures/a").iterdir()} == {"s-diagram", "s-update"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("contours(s, 'mu', 'tau', prior=true)", "the prior of mu is improper"),
        ("contours(s, 'mu', 'theta')", 'name one, as in "theta[A]"'),
        ("contours(s, 'mu', 'twice')", "follows from the other"),
        ("contours(s, 'mu', 'mu')", "two different"),
        ("contours(s.posterior.mu, s.prior.tau)", "no joint distribution"),
        ("contours(s)", "two of its names"),
        ("plot(s, names='tua')", "tau"),
        ("plot(s, names='theta[D]')", "no label 'D'"),
        ("plot([s, Beta(1, 1)])", "a list of written models"),
        ("plot(s.at(g='A'))", "ask for one"),
        ("plot(s, anonymous=true)", "only one unknown"),
        ("summary(s, 'mu')", "names='mu'"),
        ("intervals(s.prior)", "improper"),
        ("diagram(s, xlim=(0, 1))", "no axis"),
        ("equations('s')", "without quotes"),
    ],
)
def test_a_mistake_is_explained_at_its_line(course, call, message):
    error = course.error(f"{HEADER}{{{{ {call} }}}}")
    assert "a.md:12" in error and message in error
