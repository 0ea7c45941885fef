"""Discrete, improper and named priors, events, prediction, comparison and changed copies."""

import json
import math

import numpy as np
import pytest
from helpers import ROOT, check_reference, scenario, words
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.library.variations import grid

CASES = json.loads((ROOT / "tests/data/one-unknown.json").read_text())  # from closed forms and dense grids
TEST = (
    "model: events, likelihood: {ill: {positive: 0.9, negative: 0.1}, well: {positive: 0.05, negative: 0.95}}"
)
HEADER = f"""---
scenarios:
  s: {{model: beta-binomial, prior: Beta(4, 6), data: {{y: 14, n: 100}}}}
  calls: {{model: poisson, prior: {{mean: 3, var: 0.75}}, data: [6, 2, 2, 1]}}
  deaths: {{model: poisson, prior: {{shape: 3, rate: 5}}, data: {{values: [3, 0], exposure: [2, 0.5]}}}}
  iq: {{model: normal, prior: {{mean: 100, sd: 15}}, data: {{n: 4, mean: 110, sigma: 10}}}}
  vague: {{model: poisson, prior: Jeffreys, data: [6, 2, 2, 1]}}
  chess: {{model: binomial, prior: {{values: [0.2, 0.5, 0.8], weights: [2, 5, 13]}}, data: {{y: 1, n: 6}}}}
  test: {{{TEST}, prior: {{ill: 0.00001, well: 0.99999}}, data: Positive}}
  again: {{{TEST}, prior: test.posterior, data: {{positive: 2}}}}
---
"""  # the body starts on line 12


def first_mode(distribution):
    return float(str(distribution.mode).split()[0])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_values(course, case):
    check_reference(course, case)


@pytest.mark.parametrize(
    ("name", "parameters", "truth"),
    [
        ("Uniform", (-1, 3), stats.uniform(-1, 4)),
        ("Exponential", (4,), stats.gamma(1, scale=0.25)),
        ("StudentT", (5, 2, 3), stats.t(5, 2, 3)),
        ("Cauchy", (2, 3), stats.t(1, 2, 3)),
        ("Laplace", (2, 3), stats.gennorm(1, 2, 3)),
        ("LogNormal", (1, 0.5), stats.lognorm(0.5, scale=math.e)),
        ("InvGamma", (3, 2), stats.invgamma(3, scale=2)),
        ("HalfNormal", (2,), stats.chi(1, scale=2)),
        ("HalfCauchy", (2,), stats.foldcauchy(0, scale=2)),
        ("Bernoulli", (0.3,), stats.binom(1, 0.3)),
        ("NegBinomial", (3, 0.25), stats.nbinom(3, 0.25)),
        ("BetaBinomial", (20, 2, 5), stats.betabinom(20, 2, 5)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_further_distributions(course, name, parameters, truth):
    found, x = DISTRIBUTIONS[name](*parameters), truth.ppf(0.8)
    height = truth.pmf if found.discrete else truth.pdf
    assert (found.quantile(0.8), found.cdf(x), float(found.density(x))) == pytest.approx(
        (x, truth.cdf(x), height(x))
    )
    if name != "Cauchy":
        assert (found.mean, found.sd) == pytest.approx((truth.mean(), truth.std()))
    if name != "Uniform":
        assert height(first_mode(found)) >= height(truth.ppf(np.linspace(0.01, 0.99, 99))).max() * (1 - 1e-9)
    assert found.prob(*found.hdi(0.6)) >= 0.6 - 1e-9
    call = f"{name}{parameters}".replace(",)", ")")
    slide = course.slide(
        f"${{{{ {call} }}}}$ {{{{ plot({call}, interval=0.8) }}}} {{{{ summary({call}) }}}}", "--strict"
    )
    assert str(found) in slide.svg["aria-label"]


# The sum of m observations, given the unknown.
SUMS = {
    "poisson": lambda x, m: stats.poisson(m * x),
    "binomial": lambda x, m: stats.binom(m, x),
    "normal": lambda x, m: stats.norm(m * x, 2 * m**0.5),
    "exponential": lambda x, m: stats.gamma(m, scale=1 / x),
    "geometric": lambda x, m: stats.nbinom(m, x),
}
PRIORS = {
    "conjugate": "{mean: 0.5, sd: 0.1}",
    "formula": "{pdf: 'x^3 * (1 - x)^2', support: [0, 1]}",
    "named": "Uniform(0.2, 0.9)",
    "discrete": "{values: [0.25, 0.5, 0.7], weights: [1, 2, 3]}",
}


def stated(model, prior, values=(1, 0, 1)):
    return scenario(
        f"{{model: {model}, prior: {prior}, data: {{values: {list(values)}{', sigma: 2' * (model == 'normal')}}}}}"
    )


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("model", SUMS)
def test_the_sum_of_new_observations(model, prior):
    found = stated(model, PRIORS[prior])
    new, posterior = found.predict(7), found.posterior

    def averaged(function):
        if posterior.discrete:
            return np.dot(posterior.weights, function(SUMS[model](np.array(posterior.values), 7)))
        ends = posterior.interval(1 - 1e-12)
        return integrate.fixed_quad(
            lambda x: function(SUMS[model](x, 7)) * posterior.density(x), *ends, n=400
        )[0]

    mean = averaged(lambda law: law.mean())
    theirs = [
        mean,
        averaged(lambda law: law.var() + (law.mean() - mean) ** 2),
        averaged(lambda law: (law.pmf if new.discrete else law.pdf)(4)),
        averaged(lambda law: law.cdf(4)),
        averaged(lambda law: law.sf(5)),
    ]
    ours = [new.mean, new.var, float(new.density(4)), new.cdf(4), new.prob(5 + new.discrete)]
    assert ours == pytest.approx(theirs, rel=1e-5)
    assert new.density(first_mode(new)) >= new.density(
        np.arange(0, 30, 1 if new.discrete else 0.05)
    ).max() * (1 - 1e-9)


outcomes = st.lists(st.integers(0, 1), min_size=1, max_size=30).filter(any)


@settings(max_examples=30)
@given(st.sampled_from(list(SUMS)), st.sampled_from(list(PRIORS.values())), outcomes)
def test_predicting_one_is_the_predictive(model, prior, values):
    found = stated(model, prior, values)
    one, likelihood = found.predict(1), stated(model, prior, [*values, 1]).log_evidence - found.log_evidence
    assert (one.mean, one.sd, one.cdf(0.5)) == (
        found.predictive.mean,
        found.predictive.sd,
        found.predictive.cdf(0.5),
    )
    orders = (len(values) + 1) / (sum(values) + 1) if model == "binomial" else 1
    assert float(one.density(1)) == pytest.approx(math.exp(likelihood) / orders, rel=1e-6)


@settings(max_examples=30)
@given(st.sampled_from(list(SUMS)), st.floats(0.3, 0.7), st.floats(0.03, 0.15), outcomes)
def test_a_fine_grid_tends_to_the_exact_posterior(model, mean, sd, values):
    found = stated(model, f"{{mean: {mean}, sd: {sd}}}", values)
    exact, (coarse, fine) = found.posterior, (grid(3, found, count).posterior for count in (21, 2001))
    errors = [abs(item.quantile(0.8) - exact.quantile(0.8)) / exact.sd for item in (coarse, fine)]
    assert errors[1] < 0.03 and errors[1] <= errors[0] + 0.03
    assert (fine.mean, fine.sd) == pytest.approx((exact.mean, exact.sd), abs=0.01 * exact.sd)


@pytest.mark.parametrize(
    ("model", "flat", "jeffreys"),
    [
        ("poisson", "Gamma(3, 3)", "Gamma(2.5, 3)"),
        ("binomial", "Beta(3, 2)", "Beta(2.5, 1.5)"),
        ("normal", "Normal(0.666667, 1.1547)", "Normal(0.666667, 1.1547)"),
        ("exponential", "Gamma(4, 2)", "Gamma(3, 2)"),
        ("geometric", "Beta(4, 3)", "Beta(3, 2.5)"),
    ],
)
def test_default_priors(model, flat, jeffreys):
    assert [str(stated(model, prior).posterior) for prior in ("flat", "jeffreys")] == [flat, jeffreys]
    assert stated(model, "{pdf: '1'}").posterior.mean == pytest.approx(stated(model, "flat").posterior.mean)


def test_evidence_with_exposures():
    found = scenario(
        "{model: poisson, prior: {shape: 3, rate: 5}, data: {values: [3, 1], exposure: [2, 0.5]}}"
    )
    truth = stats.gamma(3, scale=0.2).expect(
        lambda x: stats.poisson.pmf(3, 2 * x) * stats.poisson.pmf(1, x / 2)
    )
    assert found.log_evidence == pytest.approx(math.log(truth))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("test.prior.pmf('ill'), test.posterior.pmf('Ill'), test.posterior.mode", "1 × 10⁻⁵, 0.00018, well"),
        (
            "again.posterior.pmf('ill'), test.but(data=['positive'] * 3).posterior.prob('ill')",
            "0.0551, 0.0551",
        ),
        ("test.bayes_factor('ill'), test.predict(prior=true).pmf('positive')", "18, 0.05"),
        ("test.but(prior={'ill': 1, 'well': 99}).posterior", "ill 0.154, well 0.846"),
        ("test.but(likelihood={'well': {'positive': 0, 'negative': 1}}).posterior.pmf('ill')", "1"),
        ("chess.posterior.values, chess.prior.weights", "0.2, 0.5, 0.8, 0.1, 0.25, 0.65"),
        ("chess.posterior.prob(0.2, 0.5), chess.posterior.pmf(0.3), chess.posterior.median", "0.984, 0, 0.2"),
        (
            "chess.but(n=6000).posterior.pmf(0.8), chess.but(n=6000).posterior.pmf(0.2)",
            "< 10⁻³⁰⁰, > 1 − 10⁻³⁰⁰",
        ),
        (
            "s.but(n=50).posterior, s.but(y=3).posterior, s.but(n=0).posterior",
            "Beta(11, 49), Beta(7, 103), Beta(4, 6)",
        ),
        ("s.but(data=[1, 0], prior='flat').posterior, s.but(n=25).data.y", "Beta(2, 2), 4"),
        (
            "s.but(prior={'mean': 0.5, 'sd': 0.1}).prior, s.but(prior=s.posterior).posterior",
            "Beta(12, 12), Beta(32, 178)",
        ),
        ("calls.but(n=400).posterior, calls.but(data=s.data).posterior", "Gamma(1112, 404), Gamma(26, 104)"),
        (
            "iq.but(sigma=30).posterior.mean, iq.but(n=400).data.mean, iq.but(data=[90]).data.sigma",
            "105, 110, 10",
        ),
        ("deaths.but(exposure=25).posterior, deaths.but(n=4).posterior", "Gamma(33, 30), Gamma(9, 10)"),
        ("deaths.data.exposure, deaths.predict(2.5).mean", "2.5, 2"),
        ("s.bayes_factor(0.9), 1 / s.bayes_factor(0.9)", "1.36 × 10⁻⁶⁸, 7.34 × 10⁶⁷"),
        ("bayes_factor(iq, iq.but(prior=Normal(100, 1)))", "1.81"),
        (
            "vague.prior, vague.but(prior=HalfCauchy(1)).prior",
            "Gamma(0.5, 0), HalfCauchy(1)",
        ),
    ],
)
def test_on_a_slide(course, text, printed):
    assert words(course.slide(HEADER + f"{{{{ [{text}] }}}}")) == printed


def test_a_bayes_factor_between_models_is_of_the_same_list(course):
    slide = course.slide(
        "---\ndigits: 6\nscenarios:\n  a: {model: binomial, prior: {values: [0.4]}, data: [1, 0, 1]}\n"
        "  b: {model: poisson, prior: {values: [2]}, data: [0, 1, 1]}\n---\n{{ bayes_factor(a, b) }}"
    )
    assert float(words(slide)) == pytest.approx(
        0.4 * 0.6 * 0.4 / stats.poisson.pmf([1, 0, 1], 2).prod(), rel=1e-5
    )


def test_notation(course):
    body = "{{ iq.prior }} {{ calls.prior }} {{ Gamma(2, 4).mean }} ${{ iq.prior }}$ {{ summary(calls) }} {{ plot(calls) }}"
    text = HEADER.replace("---\n", "---\nnotation: {normal: variance, gamma: scale}\n", 1)
    assert "Gamma(12, 4)" in words(course.slide(HEADER + body).svg)
    slide = course.slide(text + body)
    assert words(slide).startswith("Normal(100, 15²) Gamma(12, 0.25) 0.5 Normal(100,152)shapescale")
    assert "Gamma(23, 0.125)" in words(slide.svg) and "Gamma(12, 4)" not in str(slide)


@pytest.mark.parametrize(
    ("setting", "line", "message"),
    [
        ("model: binomial\nprior:\n  values: [0.2, 0.5]\n  weights: [2, -1]", 7, "weight cannot be negative"),
        ("model: binomial\nprior: {values: [0.2, 0.5], weights: [1]}", 5, "2 values and 1 weight"),
        ("model: binomial\nprior: {values: [0.2, 0.2]}", 5, "0.2 is among the prior's values twice"),
        ("model: binomial\nprior: {values: [20, 50]}", 5, "lies in [0, 1], so the prior's values must"),
        ("model: binomial\nprior: {values: [0, 1]}\ndata: {y: 1, n: 2}", 6, "rules these data out"),
        ("model: binomial\nprior: Beta(0, 0)\ndata: {y: 0, n: 9}", 5, "posterior is improper"),
        ("model: poisson\nprior: {pdf: 1 / x}\ndata: [0, 0]", 5, "posterior is improper"),
        ("model: binomial\nprior: Bta(1, 1)", 5, "did you mean 'Beta'"),
        ("model: binomial\nprior: Beta(1)", 5, "Beta takes alpha and beta"),
        ("model: binomial\nprior: Normal(0, 1)", 5, "prior's support must"),
        (
            "model: poisson\nprior: flat\ndata:\n  values: [1, 2]\n  exposure: [1]",
            8,
            "2 counts and 1 exposure",
        ),
        ("model: poisson\nprior: flat\ndata: {sum: 3, exposure: 0}", 6, "exposure must be above 0"),
        ("model: events\nprior: {a: 0.1, b: 0.8}\nlikelihood: {}", 5, "add up to 1, not 0.9"),
        (
            "model: events\nprior: {a: 1, b: 1}\nlikelihood:\n  a: {x: 1, y: 0}\n  b: {x: 0.5, y: 0.4}",
            8,
            "row for 'b' must add up to 1",
        ),
        (
            "model: events\nprior: {a: 1, b: 1}\nlikelihood:\n  a: {x: 1, y: 0}\n  b: {x: 0.5, z: 0.5}",
            8,
            "in one row and not",
        ),
        ("model: events\nprior: {a: 1, b: 1}\nlikelihood:\n  a: {x: 1}", 6, "no row for 'b'"),
        (
            "model: events\nprior: {a: 1, b: 0}\nlikelihood: {a: {x: 1, y: 0}, b: {x: 0, y: 1}}\ndata: y",
            7,
            "rules these data out",
        ),
        (
            "model: events\nprior: {a: 1, b: 1}\nlikelihood: {a: {yes: 1}, b: {yes: 1}}\ndata: yess",
            7,
            "did you mean 'yes'",
        ),
    ],
)
def test_a_bad_header(course, setting, line, message):
    indented = "".join(f"    {row}\n" for row in setting.split("\n"))
    error = course.error(f"---\nscenarios:\n  s:\n{indented}---\ntext")
    assert f"a.md:{line}:" in error and message in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("vague.prior.mean", "improper"),
        ("vague.log_evidence", "improper"),
        ("vague.bayes_factor(0, 2)", "improper"),
        ("vague.predict(3, prior=true)", "improper"),
        ("bayes_factor(calls, vague)", "prior of vague is improper"),
        ("bayes_factor(s, s.but(y=15))", "same data"),
        ("s.bayes_factor(0, 1)", "already sure"),
        ("s.bayes_factor(2)", "cannot be 2"),
        ("s.predict(2.5)", "whole number"),
        ("s.but(N=3)", "did you mean 'n'"),
        ("s.but(y=200)", "n = 100 cannot give"),
        ("s.but(prior=Beta(0, 0), y=0)", "posterior is improper"),
        ("s.but(data={'file': 'a.csv'})", "read in the header"),
        ("grid(s.but(prior='jeffreys'), 11)", "infinite at 0"),
        ("test.posterior.mean", "names, not numbers"),
        ("test.posterior.pmf('il')", "did you mean 'ill'"),
        ("derivation(test)", "bayes_table"),
        ("explore(chess)", "vary"),
        ("bayes_table(s)", "grid(s, 6)"),
        ("plot_sequence([calls, vague])", "does not start from the posterior of calls"),
    ],
)
def test_a_bad_call(course, text, message):
    error = course.error(HEADER + f"\n{{{{ {text} }}}}")
    assert "a.md:13:" in error and message in error
