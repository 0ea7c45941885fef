"""A written model's numbers are right to the stated accuracy, or it refuses."""

import json
import math

import numpy as np
import pytest
from bayes.written import oracles
from helpers import ROOT, check_reference, scenario
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from slidegen.bayes.written.laws import LAWS, placed
from slidegen.support.diagnostics import Diagnostic, Problem
from slidegen.support.printing import as_text

CASES = json.loads((ROOT / "tests/data/written.json").read_text())  # from closed forms and dense grids
SCHOOLS = {"g": list("ABCDEFGH"), "y": [28, 8, -3, 7, -1, 1, 18, 12], "se": [15, 10, 16, 11, 9, 11, 10, 18]}
HIERARCHY = "y ~ Normal(theta[g], se); theta[g] ~ Normal(mu, tau); mu ~ Flat(); "


def written(model, **data):
    columns = {name: np.asarray(values).tolist() for name, values in data.items()}
    return scenario(json.dumps({"model": model, "data": columns}))


def assert_close(found, truth, tolerance):
    sd, shares = truth.std(), [0.025, 0.975]
    assert (found.mean, found.sd) == pytest.approx((truth.mean(), sd), abs=tolerance * sd, rel=0)
    assert [*map(found.quantile, shares)] == pytest.approx(truth.ppf(shares), abs=2 * tolerance * sd, rel=0)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_values(course, case):
    check_reference(course, case)


@pytest.mark.parametrize("name", oracles.CASES)
def test_awkward_models(name):
    model, data, truths = oracles.CASES[name]()
    found = written(model, **data)
    assert not isinstance(found, Diagnostic), found
    is_large = name in (
        "raw_years_squared",
        "twelve_unknowns",
        "five_unknowns_and_few_rows",
        "two_unknowns_a_group",
    )
    for text, truth in truths.items():
        assert_close(
            eval(f"posterior.{text}", {"posterior": found.posterior}), truth, 0.03 if is_large else 0.005
        )


CONJUGATE = {
    "poisson": ("y ~ Poisson(p); p ~ Gamma({}, {})", ("shape", "rate")),
    "binomial": ("y ~ Bernoulli(p); p ~ Beta({}, {})", ("alpha", "beta")),
    "normal": ("y ~ Normal(p, 2); p ~ Normal({}, {})", ("mean", "sd")),
    "exponential": ("y ~ Exponential(p); p ~ Gamma({}, {})", ("shape", "rate")),
    "geometric": ("y ~ NegBinomial(1, p); p ~ Beta({}, {})", ("alpha", "beta")),
}


@settings(max_examples=25)
@given(
    st.sampled_from(list(CONJUGATE)),
    st.tuples(st.floats(0.5, 40), st.floats(0.5, 40)),
    st.lists(st.integers(0, 1), min_size=6, max_size=40).filter(any),
)
def test_a_conjugate_model_matches_its_closed_form(name, prior, values):
    text, keys = CONJUGATE[name]
    data = {"values": values} | ({"sigma": 2} if name == "normal" else {})
    exact = scenario(json.dumps({"model": name, "prior": dict(zip(keys, prior, strict=True)), "data": data}))
    found = written(text.format(*prior), y=values)
    ours, theirs = found.posterior.p, exact.posterior
    assert (ours.mean, ours.sd, *ours.interval()) == pytest.approx(
        (theirs.mean, theirs.sd, *theirs.interval()), abs=0.005 * theirs.sd
    )
    assert ours.pdf(theirs.median) == pytest.approx(theirs.pdf(theirs.median), rel=0.01)
    assert found.predictive.cdf(0.5) == pytest.approx(exact.predictive.cdf(0.5), abs=0.002)
    orders = math.comb(len(values), sum(values)) if name == "binomial" else 1
    assert found.log_evidence == pytest.approx(exact.log_evidence - math.log(orders), abs=0.002)
    assert str(found.prior.p) == str(exact.prior)


@pytest.mark.parametrize("name", ["raw_years_and_dollars", "few_rows", "twelve_unknowns", "far_from_0"])
def test_every_printed_digit_is_right_to_a_unit_or_two(name):
    model, data, truths = oracles.CASES[name]()
    found = written(model, **data)
    for text, truth in truths.items():
        ours = getattr(found.posterior, text)
        pairs = [
            (ours.reported("mean"), truth.mean()),
            (ours.sd, truth.std()),
            (ours.quantile(0.9), truth.ppf(0.9)),
        ]
        for value, right in [*pairs, (ours.cdf(truth.ppf(0.2)), 0.2)]:
            unit = 10.0 ** math.ceil(math.log10(value.error))
            shown = eval(
                as_text(value, 15)
                .translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
                .replace(" × 10", "e")
            )
            assert abs(shown - right) <= 2 * unit and shown / unit == pytest.approx(
                round(shown / unit), abs=0.1
            )


def test_a_marginal_is_smooth():
    model, data, truths = oracles.twelve_unknowns()
    x = truths["b3"].ppf(np.linspace(0.02, 0.98, 200))
    heights = written(model, **data).posterior.b3.density(x)
    assert (
        heights == pytest.approx(truths["b3"].pdf(x), rel=0.04)
        and np.count_nonzero(np.diff(np.sign(np.diff(heights)))) == 1
    )


def test_a_density_dies_away_or_stays_level_towards_a_bound():
    model, data, _ = oracles.twelve_unknowns()
    far = written(model, **data).posterior.v
    assert far.pdf(far.median / 10) < 1e-6 * far.pdf(far.median)
    level = written("y ~ Poisson(r); r ~ Flat(0, 50)", y=[0, 0]).posterior.r
    assert [level.pdf(x) for x in (0, 1e-6, 0.1)] == pytest.approx(
        stats.expon.pdf([0, 1e-6, 0.1], 0, 0.5), rel=0.02
    )


def test_two_terms_of_groups_under_an_unknown_sd():
    """Given the sd, the outcomes are jointly Normal."""
    g, h, y = np.repeat(range(3), 2), np.tile(range(2), 3), np.array([0.1, 1.4, 2, 2.6, -0.8, 0.9])
    found = written(
        "y ~ Normal(a[g] + b[h], 1); a[g] ~ Normal(0, s); b[h] ~ Normal(0, 2); s ~ Flat(0, 3)", g=g, h=h, y=y
    )
    (s,) = oracles.axes((0, 3), count=600)
    spreads = [sd**2 * (g == g[:, None]) + 4 * (h == h[:, None]) + np.eye(6) for sd in s]
    logs = np.array([stats.multivariate_normal.logpdf(y, cov=spread) for spread in spreads])
    assert_close(found.posterior.s, oracles.margins(logs, s)[0], 0.03)


def test_groups_keep_their_dependence():
    """With tau known, everything is jointly Normal."""
    found, variances = written(HIERARCHY + "tau = 6", **SCHOOLS), np.square(SCHOOLS["se"])
    spread = np.linalg.inv(np.diag(1 / variances) + (np.eye(8) - 1 / 8) / 36)
    means, theta = spread @ (SCHOOLS["y"] / variances), found.posterior.theta
    contrast = np.array([1, 0, -1, 0, 0, 0, 0, 0])
    assert_close(
        theta["A"] - theta["C"], stats.norm(contrast @ means, (contrast @ spread @ contrast) ** 0.5), 0.005
    )
    assert_close(found.at(g="A", se=10).y, stats.norm(means[0], (spread[0, 0] + 100) ** 0.5), 0.005)
    of_mu = 1 / np.sum(1 / (variances + 36))
    new = found.at(g="new", se=10)
    assert_close(new.theta, stats.norm(means.mean(), (of_mu + 36) ** 0.5), 0.005)
    assert_close(new.y - new.theta, stats.norm(0, 10), 0.005)
    assert_close(new.theta - found.at(g="new").theta, stats.norm(0, 72**0.5), 0.005)


def test_two_models_are_independent():
    first, second = (written("y ~ Normal(m, 3); m ~ Flat(); d = 2 * m", y=[1]).posterior for _ in range(2))
    assert (first.d - 2 * first.m).sd == 0
    assert_close(first.m + first.d - second.m, stats.norm(2, 90**0.5), 0.005)
    with pytest.raises(Problem, match="together in brackets"):
        _ = (first.m - second.m + first.d).mean


def test_the_evidence_of_a_hierarchy():
    found = written("y ~ Normal(theta[g], se); theta[g] ~ Normal(mu, 6); mu ~ Normal(0, 5)", **SCHOOLS)
    truth = stats.multivariate_normal(np.zeros(8), np.diag(np.square(SCHOOLS["se"]) + 36) + 25)
    assert found.log_evidence == pytest.approx(truth.logpdf(SCHOOLS["y"]), abs=1e-3)


def improper_cases():
    rng = np.random.default_rng(1)
    x, trials = rng.normal(size=(3, 60)), rng.integers(10, 50, 40)
    rats = {"g": range(40), "n": trials, "y": rng.binomial(trials, rng.beta(2, 12, 40))}
    rare, y = np.arange(60) < 4, rng.random(60) < 0.5
    logistic = (
        "y ~ Bernoulli(inv_logit(a + b * u + c * v + d * z)); a ~ Flat(); b ~ Flat(); c ~ Flat(); d ~ Flat()"
    )
    yield HIERARCHY + "tau = exp(t); t ~ Flat()", SCHOOLS
    yield HIERARCHY + "tau = exp(t); t ~ Flat()", SCHOOLS | {"se": [1] * 8}
    yield HIERARCHY + "tau ~ Flat(0, inf)", {name: values[:2] for name, values in SCHOOLS.items()}
    yield "y ~ Binomial(n, p[g]); p[g] ~ Beta(a, b); a ~ Flat(0, inf); b ~ Flat(0, inf)", rats
    yield "y ~ BetaBinomial(n, exp(a), exp(b)); a ~ Flat(); b ~ Flat()", rats
    yield "y ~ Normal(a + b, 1); a ~ Flat(); b ~ Flat()", {"y": [1, 2]}
    yield "y ~ Normal(a, exp(b)); a ~ Flat(); b ~ Flat()", {"y": [1]}
    yield "y ~ Normal(a, b); a ~ Flat(); b ~ Flat(0, inf)", {"y": [1, 2]}
    yield "y ~ Normal(a, 1); a ~ Flat(); unused ~ Flat()", {"y": [1, 2]}
    yield "y ~ Poisson(exp(a)); a ~ Flat()", {"y": [0, 0]}
    yield "y ~ Poisson(exp(a[g])); a[g] ~ Flat()", {"y": range(5), "g": range(5)}
    yield logistic, {"y": (y | rare) * 1, "u": x[0], "v": x[1], "z": rare * 1}
    yield logistic, {"y": (x[0] + x[1] > 0) * 1, "u": x[0], "v": x[1], "z": x[2]}
    yield logistic, {"y": y * 1, "u": x[0], "v": x[1], "z": x[0] + 2 * x[1]}


@pytest.mark.parametrize(("model", "data"), improper_cases())
def test_an_improper_posterior_is_refused(model, data):
    assert "improper" in written(model, **data).message


def test_a_moment_that_does_not_exist_is_refused():
    cauchy, t2 = (
        written("y ~ Normal(m, exp(s)); m ~ Flat(); s ~ Flat()", y=y).posterior.m for y in ([1, 2], [1, 2, 3])
    )
    assert (cauchy.quantile(0.75), t2.mean) == pytest.approx((2, 2), abs=0.01)
    ratio = written("y ~ Normal(m, 1); m ~ Flat(); r = 1 / m", y=[3]).posterior.r
    for ask in (lambda: cauchy.mean, lambda: t2.sd, lambda: ratio.mean):
        with pytest.raises(Problem, match="use its median"):
            ask()


@pytest.mark.parametrize("name", [name for name, law in LAWS.items() if law.scipy])
def test_each_law_agrees_with_scipy(name):
    law = LAWS[name]
    given = [{"n": 9.0, "p": 0.3, "low": -1.0}.get(key, 1.5 + at) for at, key in enumerate(law.parameters)]
    x = law.ask("ppf", (np.array([0.1, 0.5, 0.95]),), given)
    assert law.log_density(x, *given) == pytest.approx(
        law.ask("logpmf" if law.discrete else "logpdf", (x,), given)
    )
    if not law.discrete:
        t = np.sinh(np.linspace(-14, 14, 20001))
        with np.errstate(all="ignore"):
            heights = np.nan_to_num(np.exp(placed(law, t, given)[1]))
        assert np.trapezoid(heights, t) == pytest.approx(1, abs=1e-4)
