import json

import numpy as np
import pytest
from helpers import scenario
from scipy import special, stats

from slidegen.figures.draw import draw
from slidegen.figures.kinds.fit import plot_fit
from slidegen.figures.kinds.shrinkage import shrinkage
from slidegen.figures.layout import Layout
from slidegen.figures.marks import Area, Line, Points, Text
from slidegen.figures.options import with_common_options
from slidegen.library.plots import plot_anything
from slidegen.support.diagnostics import Problem
from slidegen.support.theme import Theme

RANDOM = np.random.default_rng(3)
X, Z = RANDOM.uniform(1, 5, 20).round(2), np.arange(20) % 3 // 2
Y = (1 + 0.5 * X + Z + RANDOM.normal(0, 0.4, 20)).round(2)
LINEAR = "y ~ Normal(a + b * x, exp(s)); a ~ Flat(); b ~ Flat(); s ~ Flat()"


def written(lines, **columns):
    data = {name: np.asarray(values).tolist() for name, values in columns.items()}
    return scenario(json.dumps({"model": lines.replace("; ", "\n"), "data": data}))


def chart(make, model, **options):
    return with_common_options(make)(3, model, **options).spec.chart(Theme().figure_style)


def marks(kind, model, role=None, **options):
    every = chart(plot_fit, model, **options).panels[0].marks
    return [mark for mark in every if isinstance(mark, kind) and mark.x and role in (None, mark.role)]


def test_the_bands_are_those_of_least_squares_beyond_the_data_too():
    band, wide = (
        marks(Area, written(LINEAR, x=X, y=Y), role, predictive=0.9, xlim=(-5, 12))[0]
        for role in ("posterior", "predictive")
    )
    fit, x = stats.linregress(X, Y), np.array(band.x)
    centre, noise = fit.intercept + fit.slope * x, fit.stderr * X.std() * 20**0.5
    error = np.hypot(noise / 20**0.5, fit.stderr * (x - X.mean()))
    assert (x[0], x[-1]) == (-5, 12)
    for area, spread, share in ((band, error, 0.975), (wide, np.hypot(error, noise), 0.95)):
        assert (area.y - centre) / spread == pytest.approx(stats.t.ppf(share, 18), abs=0.08)
        assert (centre - area.base) / spread == pytest.approx(stats.t.ppf(share, 18), abs=0.08)


def test_another_predictor_is_held_set_or_coloured():
    lines = "y ~ Normal(a + b * x + c * z, 0.4); a ~ Flat(); b ~ Flat(); c ~ Flat()"
    model = written(lines, x=X, z=Z, y=Y)
    a, b, c = np.linalg.lstsq(np.column_stack([X**0, X, Z]), Y)[0]
    assert chart(plot_fit, model, x="x").panels[0].title == "at z = 0"
    curves = [*marks(Line, model, x="x"), *marks(Line, model, at={"z": 1}), *marks(Line, model, by="z")]
    for curve, z in zip(curves, (0, 1, 0, 1), strict=True):
        assert curve.y == pytest.approx(a + b * np.array(curve.x) + c * z, abs=0.01)


def test_a_lognormal_has_its_mean_and_not_its_median():
    (curve,) = marks(Line, written("y ~ LogNormal(b * log(x), 1); b ~ Flat()", x=X, y=Y))
    logs, precision = np.log(curve.x), np.log(X) @ np.log(X)
    slope = np.log(X) @ np.log(Y) / precision
    assert curve.y == pytest.approx(np.exp(slope * logs + (1 + logs**2 / precision) / 2), rel=0.01)


@pytest.mark.parametrize("rate", ["r * x * t", "x * exp(log(r) + log(t))"])
def test_counts_with_exposures_are_rates(rate):
    model = written(f"y ~ Poisson({rate}); r ~ Gamma(2, 1)", x=[1, 2, 3], t=[2, 4, 8], y=[3, 6, 30])
    (dots,), (curve,) = (marks(kind, model, x="x") for kind in (Points, Line))
    x = np.array(curve.x)
    assert dots.y == [1.5, 1.5, 3.75] and curve.y == pytest.approx(41 / 35 * x, rel=0.005)
    (band,) = marks(Area, model, "predictive", x="x", predictive=0.8)
    missed = np.array(band.y) * 4 - stats.nbinom.ppf(0.9, 41, 35 / (35 + 4 * x))
    assert np.abs(missed).max() <= 1 and np.mean(missed == 0) > 0.85


def test_trials_under_labels_are_proportions():
    model = written("y ~ Binomial(n, p[g]); p[g] ~ Beta(1, 1)", g=["u", "v"], n=[10, 4], y=[3, 4])
    assert marks(Points, model)[0].y == [0.3, 1]
    for box, exact in zip(marks(Area, model), (stats.beta(4, 8), stats.beta(5, 1)), strict=True):
        assert (box.base[0], box.y[0]) == pytest.approx(exact.interval(0.95), abs=0.015)


def test_many_rows_make_a_small_figure():
    x = RANDOM.normal(size=10_000).round(1)
    svg = draw(chart(plot_fit, written(LINEAR, x=x, y=(x + RANDOM.normal(size=10_000)).round(2))), "inline")
    assert len(svg) < 170_000 and b"800 of 10000 rows" in svg


@pytest.mark.parametrize(
    ("options", "words"),
    [({"prior": True}, "improper"), ({"x": "w"}, "unknown column"), ({"by": "x", "x": "x"}, "different")],
)
def test_refusals(options, words):
    with pytest.raises(Problem, match=words):
        plot_fit(3, written(LINEAR, x=X, y=Y), **options)


G, K, N = list("abcd"), np.array([0, 3, 5, 9]), np.array([6, 10, 5, 20])
LOGIT = "y ~ Binomial(n, p[g]); p[g] = inv_logit(a[g]); a[g] ~ Normal(m, 1); m ~ Normal(0, 2)"


@pytest.mark.parametrize(
    ("lines", "name", "expected"),
    [
        ("y ~ Normal(t[g], n); t[g] ~ Normal(m, 3); m ~ Flat()", None, K),
        ("y ~ Normal(t[g], n); t[g] = m + 3 * z[g]; z[g] ~ Normal(0, 1); m ~ Flat()", None, K),
        ("y ~ Normal(t[g] + 2, n); t[g] ~ Gamma(2, r); r ~ Gamma(2, 2)", None, K - 2),
        ("y ~ Poisson(t[g] * n); t[g] ~ Gamma(2, r); r ~ Gamma(2, 2)", None, K / N),
        ("y ~ Binomial(n, t[g]); t[g] ~ Beta(2, r); r ~ Gamma(4, 2)", None, K / N),
        (LOGIT, None, special.logit(K / N)),
        (LOGIT, "p", K / N),
    ],
)
def test_an_own_estimate_is_the_groups_maximum_likelihood(lines, name, expected):
    groups = shrinkage(3, written(lines, g=G, y=K, n=N), name).spec.subject.groups
    assert [group.own for group in groups] == pytest.approx(expected, abs=1e-5)


def test_an_infinite_estimate_is_said_and_gets_no_dot():
    drawn = chart(shrinkage, written(LOGIT, g=G, y=K, n=N)).panels[0].marks
    assert {"a at −∞", "c at +∞"} <= {mark.texts[0] for mark in drawn if isinstance(mark, Text)}
    assert [len(mark.x) for mark in drawn if isinstance(mark, Points)] == [2, 4]


@pytest.mark.parametrize("count", [5, 40])
def test_groups_are_pulled_to_the_exact_posterior_means(count):
    y = RANDOM.normal(10, 3, (count, 2)).round(1)
    lines = "y ~ Normal(t[g], 2); t[g] ~ Normal(m, 2); m ~ Flat()"
    subject = shrinkage(3, written(lines, g=np.repeat(range(count), 2), y=y.ravel())).spec.subject
    assert [group.own for group in subject.groups] == pytest.approx(y.mean(axis=1), abs=1e-4)
    pulled = (2 * y.mean(axis=1) + y.mean()) / 3
    assert [group.after for group in subject.groups] == pytest.approx(pulled, abs=0.02)
    assert subject.level == pytest.approx(y.mean(), abs=0.03)


@pytest.mark.parametrize(
    ("lines", "name", "level"),
    [
        ("t[g] ~ Normal(-1, 2); p[g] = inv_logit(t[g])", "median", special.expit(-1)),
        ("t[g] ~ Normal(-1, 2); p[g] = t[g]^2", "median", 4 * stats.ncx2.median(1, 0.25)),
        ("t[g] ~ Gamma(2, 4); p[g] = 1 - 100 * t[g]", "mean", -49),
        ("t[g] ~ Cauchy(3, 1); p[g] = t[g]", "median", 3),
    ],
)
def test_the_population_s_line_is_where_its_label_says(lines, name, level):
    figure = shrinkage(3, written(f"y ~ Normal(t[g], 1); {lines}", g=G, y=K), "p")
    line = figure.spec.chart(Theme().figure_style).panels[0].marks[0]
    assert line.label == f"population {name}" and line.label in figure.alt
    assert line.x[0] == pytest.approx(level, rel=0.05)


def test_a_name_without_an_index_is_pooled_if_its_group_settles_it():
    lines = "y ~ Binomial(n, p); p = inv_logit(t[g]); m = n * p; t[g] ~ Normal(c, 1); c ~ Normal(0, 1)"
    model = written(lines, g=G, y=K, n=N)
    indexed = written(
        lines.replace("p)", "p[g])").replace("p =", "p[g] =").replace("* p", "* p[g]"), g=G, y=K, n=N
    )
    assert shrinkage(3, model, "p").spec.subject == shrinkage(3, indexed, "p").spec.subject
    with pytest.raises(Problem, match=r"m depends on n.*m\[g\] ="):
        shrinkage(3, model, "m")


def test_labels_keep_their_places_whatever_the_pooling():
    def labels(tau):
        lines = f"y ~ Normal(t[g], s); t[g] ~ Normal(0, {tau})"
        model = written(lines, g=list("abcd"), y=[-9, 5, 5.05, 4.8], s=[1, 3, 2.9, 3.6])
        return [mark for mark in chart(shrinkage, model).panels[0].marks if isinstance(mark, Text)]

    assert labels(0.1) == labels(5)


def test_the_data_alone_need_no_posterior(monkeypatch):
    model = written(LINEAR, x=X, y=Y)
    monkeypatch.delattr("slidegen.bayes.written.quantity.posterior_of")
    (dots,) = plot_anything(3, model.data, x="x").spec.chart(Theme().figure_style).panels[0].marks
    assert (dots.x, dots.y) == (X.tolist(), Y.tolist())


def test_a_fit_keeps_to_its_ylim():
    (panel,) = chart(plot_fit, written(LINEAR, x=X, y=Y), ylim=(2, 3)).panels
    assert panel.y[:2] == (2, 3) and panel.marks[0].y == Y[(Y >= 2) & (Y <= 3)].tolist()


@pytest.mark.parametrize(("label", "turn"), [("y", 0), ("$\\beta_1$", 0), ("cm", 90)])
def test_a_letter_stands_upright_beside_more_than_two_ticks(label, turn):
    canvas = Layout(chart(plot_fit, written(LINEAR, x=X, y=Y), ylabel=label, ylim=(1, 55))).draw()
    assert canvas.front.artists[-1].get_rotation() == turn
    assert {"10", "20", "30"} <= {getattr(item, "get_text", str)() for item in canvas.plots[0].artists}
