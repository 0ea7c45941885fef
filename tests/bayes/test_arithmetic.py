"""Functions of distributions, against families that they are known to have."""

import math

import numpy as np
import pytest
from helpers import scenario, words
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.library.arithmetic import ARITHMETIC
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_text

NAMES = (
    DISTRIBUTIONS
    | ARITHMETIC
    | {
        "Z": lambda: DISTRIBUTIONS["Normal"](0, 1),
        "odds": lambda d: d / (1 - d),
        "share": lambda first, *rest: first / sum(rest, first),
    }
)


def made(text):
    return eval(text, dict(NAMES))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("Z() - Z()", stats.norm(0, 2**0.5)),
        ("Normal(1e6, 0.01) - Normal(1, 1e-5)", stats.norm(1e6 - 1, math.hypot(0.01, 1e-5))),
        ("Gamma(5, 1e20) + Gamma(2, 1e20)", stats.gamma(7, scale=1e-20)),
        ("Uniform(0, 1) - Uniform(0, 1)", stats.triang(0.5, -1, 2)),
        ("exp(Normal(0, 1.5))", stats.lognorm(1.5)),
        ("-log(Uniform(0, 1))", stats.expon()),
        ("Z() ** 2", stats.chi2(1)),
        ("abs(Z())", stats.halfnorm()),
        ("Z() ** 2 + Z() ** 2 + Z() ** 2", stats.chi2(3)),
        ("Z() / sqrt(Gamma(2.5, 2.5))", stats.t(5)),
        ("odds(Beta(3, 0.5))", stats.betaprime(3, 0.5)),
        ("odds(Beta(3, 1))", stats.betaprime(3, 1)),
        ("odds(Beta(3, 1.5))", stats.betaprime(3, 1.5)),
        ("odds(Beta(3, 3))", stats.betaprime(3, 3)),
        ("Gamma(3, 1) / Gamma(2, 1)", stats.betaprime(3, 2)),
        ("1 - Beta(0.5, 10.5)", stats.beta(10.5, 0.5)),
        ("share(Gamma(2, 1), Gamma(3, 1), Gamma(1, 1))", stats.beta(2, 4)),
        ("sum(Gamma(2, 1) for _ in range(6))", stats.gamma(12)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_known_results(text, truth):
    found, shares = made(text), [0.025, 0.3, 0.5, 0.9, 0.975]
    rough = "+ Z() ** 2" in text
    assert [truth.cdf(found.quantile(p)) for p in shares] == pytest.approx(
        shares, abs=2e-3 if rough else 2e-5
    )
    assert found.pdf(truth.median()) == pytest.approx(truth.pdf(truth.median()), rel=1e-2 if rough else 3e-3)
    assert found.mean == pytest.approx(truth.mean(), abs=1e-4 * np.ptp(truth.interval(0.5)))
    assert found.sd == pytest.approx(truth.std(), rel=1e-4)


@pytest.mark.parametrize("text", ["Z() / Z()", "Cauchy(0, 0.4) + Cauchy(0, 0.6)"])
def test_a_cauchy_has_quantiles_and_no_mean(text):
    found = made(text)
    assert (found.median, *found.interval(0.99)) == pytest.approx(
        (0, *stats.cauchy.interval(0.99)), abs=1e-6, rel=1e-3
    )
    with pytest.raises(Problem, match="use its median"):
        _ = found.mean


def test_counts():
    found, truth = made("Poisson(3) - Poisson(5)"), stats.skellam(3, 5)
    assert (found.pmf(-2), found.prob(1), found.sd) == pytest.approx(
        (truth.pmf(-2), truth.sf(0), truth.std())
    )
    assert as_text(found.prob(60)) == "< 10⁻⁹"
    rate = made("Binomial(10, 0.3) / 10")
    assert (rate.pmf(0.3), rate.prob(0.1, 0.3), rate.prob(2)) == pytest.approx(
        (stats.binom.pmf(3, 10, 0.3), stats.binom.pmf([1, 2, 3], 10, 0.3).sum(), 0)
    )
    blurred = made("Poisson(3) + Normal(0, 0.1)")
    assert blurred.mode == "2 and 3" and blurred.cdf(2.5) == pytest.approx(stats.poisson.cdf(2, 3), abs=1e-5)


def test_a_chance_beyond_the_table_is_a_bound():
    apart = made("Beta(200, 2) - Beta(2, 200)")
    assert (as_text(apart.prob(0)), as_text(apart.cdf(0)), apart.prob(-1, 1)) == ("> 1 − 10⁻⁹", "< 10⁻⁹", 1)
    assert made("Z() + Normal(7, 1)").cdf(0) == pytest.approx(stats.norm.cdf(-7 / 2**0.5), rel=1e-4)


@settings(max_examples=25)
@given(
    st.sampled_from(["Beta", "Gamma", "Normal", "Cauchy", "InvGamma", "Laplace"]),
    st.floats(0.6, 50),
    st.floats(0.6, 50),
)
def test_a_distribution_less_itself_is_0(family, a, b):
    d = DISTRIBUTIONS[family](a, b)
    nothing = d - d
    assert (nothing.mean, nothing.sd, nothing.prob(0, 0), nothing.interval()) == (0, 0, 1, (0, 0))
    assert (d + d).median == pytest.approx(2 * d.median, rel=1e-4)


def test_what_is_one_variable(course):
    slide = course.slide(
        "---\nscenarios:\n  s: &s {model: normal, prior: {mean: 0, sd: 3}, data: {sigma: 4}}\n  t: *s\n---\n"
        "{% set d = Normal(0, 3) %}{{ (d - d).sd }} {{ (s.prior - s.prior).sd }} {{ (s.prior - t.prior).sd }} "
        "{{ (Normal(0, 3) - Normal(0, 4)).sd }} {{ (s.predict(1) - s.predict(1)).sd }} {{ (2 * d - -d).sd }} "
        "{{ log(exp(d), 2).sd }} {{ logit(0.75) }} {{ s.prior / (1 - (d - 2) ** 2) }}"
    )
    assert words(slide) == "0 0 4.24 5 7.07 9 4.33 1.1 s prior / (1 − (Normal(0, 3) − 2)²)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("log(Z()).median", "no value 50% of the time"),
        ("(1 / Poisson(3)).median", "division by 0"),
        ("(Z() * Bernoulli(0.5)).median", "neither discrete nor continuous"),
        ("logit(Beta(10, 0.1)).median", "too much of its mass right at 1"),
        ("odds(Beta(3, 2.2)).sd", "too heavy"),
        ("exp(Normal(0, 5)).sd", "too heavy"),
        ("(1 / Z()).mean", "can be 0"),
        ("(Z() + Z()).quantile(1e-30)", "too far out"),
        ("Z() > Z()", r"\(a - b\).prob"),
        ("Beta(0, 0) + 1", "improper"),
        ("Z() + 'a'", "must be a number"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(Problem, match=message):
        made(text)


def test_a_prediction_is_not_taken_as_independent_of_its_posterior():
    found = scenario("{model: poisson, prior: flat, data: [1, 2]}")
    with pytest.raises(Problem, match="depends on its own posterior"):
        found.predictive - found.posterior
