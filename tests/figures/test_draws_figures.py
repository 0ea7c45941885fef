"""Figures of draws, against numpy and scipy on the same draws."""

import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import scenario
from scipy import stats

from slidegen.bayes.simulation.draws import Chains, unknowns_of
from slidegen.figures.draw import draw
from slidegen.figures.layout import Layout
from slidegen.figures.marks import Area, Bars, Line, Points, Strand
from slidegen.library.table import for_jinja
from slidegen.support.diagnostics import Problem
from slidegen.support.theme import Theme

CALL = for_jinja(3)
POSTERIOR = stats.gamma(23, scale=1 / 8)
TWO = "a ~ Normal(0, 1)\nb ~ Normal(0.8 * a, 0.6)"
GROUPS = {
    "model": "y ~ Normal(theta[g], 1)\ntheta[g] ~ Normal(mu, 2)\nmu ~ Normal(0, 5)\ntwice = 2 * mu",
    "data": {"g": [f"g{at}" for at in range(14)], "y": list(range(14))},
}


def without_exact(value):
    own = {name: replace(draws, exact=None) for name, draws in unknowns_of(value).items()}
    return Chains("fit.a", list(own), own.get, _unknowns=lambda: own) if len(own) > 1 else own.popitem()[1]


@pytest.fixture(scope="module")
def run():
    """Evaluates a call as a lecture would write it."""
    known = CALL | {
        "calls": scenario("{model: gamma-poisson, prior: {shape: 12, rate: 4}, data: [6, 2, 2, 1]}"),
        "two": scenario(json.dumps({"model": TWO})),
        "groups": scenario(json.dumps(GROUPS)),
        "without_exact": without_exact,
    }
    known["chain"] = CALL["metropolis"](known["calls"], 1, 2000, start=[1, 12], warmup=200)
    known["pair"] = CALL["metropolis"](known["two"], n=300)
    known["many"] = CALL["metropolis"](known["groups"], n=50)
    return lambda text, **more: eval(text, known | more)


def chart(figure):
    return figure.spec.chart(Theme().figure_style)


def marks(panel, kind, **having):
    found = (mark for mark in panel.marks if type(mark) is kind and len(mark.x))
    return [mark for mark in found if all(getattr(mark, name) == value for name, value in having.items())]


def test_a_trace_has_each_chain_its_warm_up_and_the_exact_answer(run):
    (panel,) = chart(run("trace(chain)")).panels
    for number, values in enumerate(run("chain").whole()):
        (line,) = marks(panel, Strand, role=number)
        assert line.y == values[np.array(line.x) - 1].tolist()
        assert panel.y.low < min(line.y) == values.min() and panel.y.high > max(line.y) == values.max()
    assert marks(panel, Area)[0].x == [0, 200.5]
    assert marks(panel, Strand, label="exact mean")[0].y[0] == pytest.approx(POSTERIOR.mean())
    ends = [line.y[0] for line in marks(panel, Strand, label="exact 95%")]
    assert ends == pytest.approx(POSTERIOR.interval(0.95))


def test_a_trace_can_keep_the_exact_answer_back(run):
    figure = run("trace(metropolis(calls, 0.01, 50, start=9), exact=False, steps=True)")
    (panel,) = chart(figure).panels
    assert {mark.role for mark in panel.marks} == {0} and panel.y.low > POSTERIOR.ppf(0.999)
    assert "exact" not in figure.alt and not figure.spec.clicks


def test_three_traces_have_text_of_the_usual_size(run):
    assert Layout(chart(run("trace([chain, chain, chain])"))).font == Theme().figure_style["font_size"]


def test_a_long_trace_keeps_every_excursion_and_every_stuck_stretch(run):
    chain = run("metropolis(calls, 300, 20000)")
    figure, values = run("trace(it)", it=chain), chain.whole()[0]
    (line,) = marks(chart(figure).panels[0], Strand, role=0)
    drawn = np.interp(np.arange(1, 20001), line.x, line.y)
    windows = np.lib.stride_tricks.sliding_window_view
    near = windows(np.pad(drawn, 30, "edge"), 61)  # a little over a pixel each way
    assert len(line.x) < 2000 and np.all((near.min(axis=1) <= values) & (values <= near.max(axis=1)))
    is_stuck = np.ptp(windows(np.pad(values, 60, "edge"), 121), axis=1) == 0
    assert is_stuck.mean() > 0.3 and np.array_equal(drawn[is_stuck], values[is_stuck])
    assert "stay at one value" in figure.alt and "only the highest and lowest" in figure.alt


def test_zooming_a_trace_shows_every_draw_there(run):
    (line,) = marks(chart(run("trace(chain, xlim=(100, 200))")).panels[0], Strand, role=0)
    assert line.y == run("chain").whole()[0, 99:200].tolist()


def test_a_list_is_titled_by_what_differs_and_shares_its_axis(run):
    chains = run("[metropolis(calls, step, 100) for step in (0.1, 2)]")
    panels = chart(run("trace(it)", it=chains)).panels
    rates = [round(100 * chain.acceptance) for chain in chains]
    assert [panel.title for panel in panels] == [
        f"step {step}: {rate}% accepted" for step, rate in zip((0.1, 2), rates, strict=True)
    ]
    assert panels[0].y == panels[1].y
    assert [panel.title for panel in chart(run("trace(it, labels=['x', 'y'])", it=chains)).panels] == [
        "x",
        "y",
    ]


def test_unknowns_are_capped_and_chosen(run):
    capped = chart(run("trace(many)"))
    assert len(capped.panels) == 12 and "first 12 of 15" in capped.xlabel
    chosen = chart(run("trace(many, names=['theta[g3]', 'twice'])")).panels
    assert [panel.title for panel in chosen] == ["θ[g3]", "twice"]
    assert marks(chosen[1], Strand, role=0)[0].y == (2 * run("many.mu").whole()[0]).tolist()


def test_autocorrelation_is_the_sum_of_lagged_products(run):
    (bars,) = marks(chart(run("autocorrelation(chain, lags=25)")).panels[0], Bars)
    rows = [row - row.mean() for row in run("chain").kept()]
    sums = [np.correlate(row, row, "full")[len(row) - 1 :][:26] / (row @ row) for row in rows]
    assert bars.y == pytest.approx(np.mean(sums, axis=0), abs=1e-4)


def test_a_chain_that_never_moves_is_like_itself_at_every_lag(run):
    figure = run("autocorrelation(metropolis(calls, 1e9, 20, start=3.1))")
    assert marks(chart(figure).panels[0], Bars)[0].y == [1] * 20


def test_a_running_mean_leaves_out_the_warm_up(run):
    (panel,) = chart(run("running_mean(chain)")).panels
    (line,), values = marks(panel, Strand, role=1), run("chain").kept()[1]
    assert line.x[-1] == 2000 and line.y == pytest.approx([values[:count].mean() for count in line.x])
    assert not marks(panel, Area)  # that band is for independent draws


def test_independent_draws_have_a_band_and_a_cauchy_no_line(run):
    (band,) = marks(chart(run("running_mean(draws(calls, 400))")).panels[0], Area)
    assert band.y[-1] == pytest.approx(POSTERIOR.mean() + 2 * POSTERIOR.std() / 20)
    figure = run("running_mean(draws(Cauchy(0, 1)))")
    assert [mark.role for mark in chart(figure).panels[0].marks] == [0] and "no exact mean" in figure.alt


def test_a_histogram_is_a_density_under_the_exact_one(run):
    (panel,) = chart(run("plot(chain, bins=8, xlim=(2, 4))")).panels
    (bars,), (line,), values = marks(panel, Bars), marks(panel, Line), run("chain").kept()
    assert bars.y == pytest.approx(np.histogram(values, 8, (2, 4))[0] / values.size / 0.25)
    assert line.y == pytest.approx(POSTERIOR.pdf(line.x))
    assert panel.note == f"{np.sum((values < 2) | (values > 4))} off the axis"


@pytest.mark.parametrize("rate", [3, 400])
def test_counts_are_proportions_under_their_probabilities(run, rate):
    drawn = run(f"draws(Poisson({rate}))")
    (panel,) = chart(run("plot(it)", it=drawn)).panels
    (bars,), (dots,) = marks(panel, Bars), marks(panel, Points)
    half, x = (dots.x[1] - dots.x[0]) / 2, np.array(dots.x)
    assert (half == 0.5) == (rate == 3)
    assert bars.y == pytest.approx([np.mean(abs(drawn.kept() - at) < half) for at in bars.x])
    assert dots.y == pytest.approx(stats.poisson.cdf(x + half, rate) - stats.poisson.cdf(x - half, rate))


def test_draws_of_a_grid_have_a_bar_at_each_of_its_values(run):
    coin = scenario("{model: beta-binomial, prior: {alpha: 2, beta: 2}, data: [1, 0, 1]}")
    drawn = run("draws(grid(coin, 11).posterior)", coin=coin)
    (panel,) = chart(run("plot(it)", it=drawn)).panels
    (bars,), (values, counts) = marks(panel, Bars), np.unique(drawn.kept(), return_counts=True)
    assert bars.x == pytest.approx(values) and bars.y == pytest.approx(counts / 1000)
    assert panel.x.low > -0.1 and panel.x.high < 1.1


def test_shading_is_of_the_draws(run):
    drawn = run("draws(calls, 5000)")
    (panel,) = chart(run("plot(it, shade=(3, 100))", it=drawn)).panels
    assert float(panel.note.split("%")[0]) == pytest.approx(100 * np.mean(drawn.kept() >= 3), abs=0.51)
    assert min(bar.x[0] - bar.width / 2 for bar in marks(panel, Bars)[1:]) == pytest.approx(3, abs=0.02)


def test_histograms_come_a_click_at_a_time_and_take_other_curves(run):
    figure = run("plot([draws(calls, n) for n in (10, 100, 10000)], steps=True)")
    panels = chart(figure).panels
    assert [panel.title for panel in panels] == ["10 draws", "100 draws", "10,000 draws"]
    assert [marks(panel, Bars)[0].step for panel in panels] == [0, 1, 2] and figure.spec.clicks == 2
    for other, labels in ("Beta(2, 3)", ["exact", "Beta(2, 3)"]), ("Beta(3, 3)", ["Beta(3, 3)"]):
        (panel,) = chart(run(f"plot([draws(Beta(3, 3)), {other}])")).panels
        assert [line.label for line in marks(panel, Line)] == labels
    assert [panel.title for panel in chart(run("plot(pair)")).panels] == ["a", "b"]


def test_a_scatter_has_the_draws_and_the_exact_contours(run):
    (panel,) = chart(run("contours(pair, levels=0.8)")).panels
    (dots,), (ring,) = marks(panel, Points), marks(panel, Strand)
    assert (dots.x, dots.y) == (run("pair.a.values"), run("pair.b.values"))
    a, b = np.array(ring.x), np.array(ring.y)
    assert np.nanmedian(a**2 + ((b - 0.8 * a) / 0.6) ** 2) == pytest.approx(stats.chi2.ppf(0.8, 2), rel=0.03)
    assert run("contours(pair.a, pair.b)") == run("contours(pair, 'a', 'b')") == run("contours(pair)")


@pytest.mark.parametrize("name", ["plot", "trace", "running_mean", "autocorrelation", "contours"])
def test_100000_draws_are_light_and_need_no_exact_answer(run, name):
    for source in ("draws(two, 100000)", "metropolis(two, n=12500, chains=8)"):
        figure = run(f"{name}({source})")
        assert len(gzip.compress(draw(chart(figure), "inline"))) < 40_000
        assert name != "contours" or "2,000 of 100,000 draws" in figure.alt
    figure = run(f"{name}(without_exact(pair))")
    assert b"exact" not in draw(chart(figure), "inline") and "exact" not in figure.alt


@pytest.mark.parametrize("name", ["plot", "trace", "running_mean"])
@pytest.mark.parametrize(
    "source",
    [
        "draws(calls, 1)",
        "draws(Bernoulli(0.5), 1)",
        "draws(Gamma(0.001, 1))",
        "metropolis(calls, 1e9, 30, start=3)",
    ],
)
def test_draws_in_one_spot_are_drawn(run, name, source):
    for given in (source, f"without_exact({source})"):
        (panel,) = (found := chart(run(f"{name}({given})"))).panels
        assert panel.x.low < panel.x.high and panel.y.low < panel.y.high and draw(found, "inline")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("trace()", "takes draws or a chain"),
        ("trace(calls)", "takes draws or a chain"),
        ("plot([chain, 3])", "takes draws or a chain"),
        ("trace([chain] * 13)", "1 to 12 panels"),
        ("trace(pair, names='c')", "unknown name 'c'"),
        ("trace(pair, names='ess')", "unknown name 'ess'"),
        ("trace(pair, names=[1])", "in quotes"),
        ("trace(chain, names='a')", "one unknown"),
        ("trace([chain, chain], labels=['a'])", "1 labels for 2 runs"),
        ("running_mean(chain, bins=3)", "unknown option"),
        ("autocorrelation(chain, lags=0)", "at least 1"),
        ("autocorrelation(pair, lags=300)", "to 299"),
        ("autocorrelation(draws(calls, 1))", "one draw"),
        ("plot(chain, bins=2.5)", "number of bins"),
        ("plot([chain, Poisson(3)])", "different scales"),
        ("contours(chain)", "two of its names"),
        ("contours(many)", "two of its names"),
        ("contours(many, 'mu', 'theta')", r"theta\[g0\]"),
        ("contours(pair.a, two.posterior.b)", "two of its names"),
        ("contours(pair.a, pair.a)", "two different"),
        ("contours(pair.a, chain)", "as many of each"),
        ("contours(without_exact(pair), prior=True)", "not known"),
    ],
)
def test_a_wrong_argument_says_what_is_wrong(run, call, message):
    with pytest.raises(Problem, match=message):
        run(call)
