import math
from contextlib import suppress

import pytest
from helpers import scenario
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from slidegen.bayes.numeric.formula import Formula
from slidegen.bayes.priors.density import FormulaDensity
from slidegen.deck.html.tex import typeset
from slidegen.support.diagnostics import Problem

INF = math.inf


def density(text, low=0, high=1):
    return FormulaDensity(Formula(text), low, high)


def test_the_odd_prior():
    odd = scenario("{model: binomial, prior: {pdf: e - exp(x), support: [0, 1]}, data: {y: 10, n: 50}}")
    assert odd.prior.area == pytest.approx(1, abs=1e-10)
    assert round(odd.posterior.mean, 6) == 0.208880


KERNELS = {
    "binomial": ("x^({a} - 1) * (1 - x)^({b} - 1)", "{{alpha: {a}, beta: {b}}}", "{{y: {y}, n: {n}}}"),
    "poisson": ("x**({a} - 1) * exp(-{b} * x)", "{{shape: {a}, rate: {b}}}", "[{y}, 2, {n}]"),
    "exponential": ("x^({a} - 1) / exp({b} * x)", "{{shape: {a}, rate: {b}}}", "{{n: {n}, mean: 0.7}}"),
    "normal": ("exp(-(x - {a})^2 / (2 * {b}^2))", "{{mean: {a}, sd: {b}}}", "{{values: [{y}, 3], sigma: 2}}"),
}
parameters = st.floats(-0.6, 2.8).map(lambda power: round(10**power, 3))


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from(list(KERNELS)), parameters, parameters, st.integers(0, 300), st.integers(1, 300))
def test_a_conjugate_prior_as_a_formula_matches_its_closed_form(model, a, b, y, more):
    pdf, prior, data = (text.format(a=a, b=b, y=y, n=y + more) for text in KERNELS[model])
    typed = scenario(f"{{model: {model}, prior: {{pdf: '{pdf}'}}, data: {data}}}")
    closed = scenario(f"{{model: {model}, prior: {prior}, data: {data}}}")
    x, new = closed.posterior.quantile(0.3), closed.predictive.quantile(0.6)
    height = "pmf" if closed.predictive.discrete else "pdf"
    for value in (
        *("prior.mean", "prior.sd", "log_evidence", "posterior.mean", "posterior.sd", "posterior.median"),
        *(f"posterior.pdf({x})", f"posterior.cdf({x})", "posterior.quantile(0.975)", "posterior.mode"),
        *("predictive.mean", "predictive.sd", f"predictive.{height}({new})", f"predictive.cdf({new})"),
    ):
        assert eval(f"s.{value}", {"s": typed}) == pytest.approx(
            eval(f"s.{value}", {"s": closed}), rel=1e-7, abs=1e-9
        ), value


@pytest.mark.parametrize(
    ("text", "low", "high", "oracle"),
    [
        ("1 / sqrt(x * (1 - x))", 0, 1, stats.beta(0.5, 0.5)),
        ("x^(-0.99) * exp(-x)", 0, INF, stats.gamma(0.01)),
        ("x^900 * exp(-x)", 0, INF, stats.gamma(901)),
        ("exp(-(x - 5000)^2 / 2e-4)", -INF, INF, stats.norm(5000, 0.01)),
        ("exp(-abs(x + 3))", -INF, INF, stats.laplace(-3)),
        ("(1 + x^2 / 3)^-2", -INF, INF, stats.t(3)),
        ("x^-4", 1, INF, stats.pareto(3)),
        ("exp(x)", -INF, 0, stats.weibull_max(1)),
        ("(x > 0.2) * (x < 0.45)", 0, 1, stats.uniform(0.2, 0.25)),
        ("min(x / 0.3, (1 - x) / 0.7)", 0, 1, stats.triang(0.3)),
        ("ifelse(x < 1, x, 2 - x)", 0, 2, stats.triang(0.5, scale=2)),
        ("dgamma(x, 3, 2)", 0, INF, stats.gamma(3, scale=0.5)),
    ],
)
def test_awkward_densities(text, low, high, oracle):
    found = density(text, low, high)
    ours = (found.mean, found.sd, *found.interval(0.8), found.pdf(oracle.ppf(0.7)))
    assert ours == pytest.approx(
        (oracle.mean(), oracle.std(), *oracle.interval(0.8), oracle.pdf(oracle.ppf(0.7))), rel=1e-7, abs=1e-12
    )


def test_a_spike_on_a_flat_background_is_found():
    assert density("1 + dnorm(x, 0.3123, 1e-6)").area == pytest.approx(2)


def test_moments_that_do_not_exist():
    assert (density("1 / (1 + x^2)", 0, INF).mean, density("x^-3", 1, INF).sd) == (INF, INF)
    with pytest.raises(Problem, match="no mean"):
        _ = density("1 / (1 + x^2)", -INF, INF).mean


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ("1", "any value from 0 to 1"),
        ("dbeta(x, 21, 61) + dbeta(x, 61, 21)", "0.25 and 0.75"),
        ("(x * (1 - x))^-0.5", "0 and 1"),
        ("x", 1),
        ("x^-0.2", 0),
    ],
)
def test_modes(text, mode):
    assert density(text).mode == mode


def test_hdi_of_a_formula():
    found = density("x^2 * (1 - x)^7")
    low, high = found.hdi(0.9)
    assert found.pdf(low) == pytest.approx(found.pdf(high))
    assert integrate.quad(stats.beta(3, 8).pdf, low, high)[0] == pytest.approx(0.9)
    with pytest.raises(Problem, match="not one interval"):
        density("dbeta(x, 21, 61) + dbeta(x, 61, 21)").hdi()


@pytest.mark.parametrize(
    ("text", "high", "message"),
    [
        ("0.5 - x", 1, "is negative at x = "),
        ("e - exp(x)", 1.01, "is negative"),
        ("(x - 0.31)^2 - 1e-4", 1, "is negative"),
        ("sqrt(x - 0.5)", 1, "has no value"),
        ("1 / x", 1, "no finite area"),
        ("1 / (1 - x)", 1, "no finite area"),
        ("1 / abs(x - 0.3)", 1, "no finite area"),
        ("1", INF, "no finite area"),
        ("1 / (1 + x)", INF, "no finite area"),
        ("exp(x)", INF, "no finite area"),
        ("0 * x", 1, "is 0 wherever"),
        ("2x", 1, "write \\* to multiply"),
        ("y^2", 1, "unknown name 'y'"),
        ("epx(x)", 1, "did you mean 'exp'"),
        ("__import__('os')", 1, "unknown function"),
        ("(" * 100 + "x" + ")" * 100, 1, "nested more than"),
    ],
)
def test_bad_formulas(text, high, message):
    with pytest.raises(Problem, match=message):
        _ = density(text, 0, high).area


formulas = st.recursive(
    st.sampled_from(["x", "x", "0", "1", "2", "0.5", "1e3", "1e-9", "pi"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/^<"), inner)
        | st.builds(
            "{}({})".format, st.sampled_from(["exp", "log", "sqrt", "abs", "-", "gamma", "cos"]), inner
        )
    ),
    max_leaves=6,
)


@given(
    formulas | st.text("x12.e+-*/^(), '", max_size=12),
    st.sampled_from([(0, 1), (0, INF), (-INF, INF), (2, 5)]),
)
def test_any_formula_gives_a_distribution_or_a_clear_error(text, support):
    found = density(text, *support)
    try:
        _ = found.log_area
    except Problem:
        return
    assert support[0] <= found.quantile(0.1) <= found.quantile(0.9) <= support[1]
    assert "katex" in typeset(found.tex, False, {})[0]
    with suppress(Problem):
        assert not math.isnan(found.mean) and not math.isnan(found.sd) and found.mode == found.mode
