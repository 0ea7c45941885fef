import math

import numpy as np
import pytest
from helpers import scenario
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.binomial import Binomial
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.lomax import Lomax
from slidegen.bayes.families.negative_binomial import NegativeBinomial
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.families.poisson import Poisson
from slidegen.bayes.models import MODELS
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.priors.conjugate import Conjugate
from slidegen.support.diagnostics import Problem

sizes = st.floats(-1, 5).map(lambda power: 10**power)
PAIRS = {
    Gamma: lambda a, b: stats.gamma(a, scale=1 / b),
    Beta: stats.beta,
    Normal: stats.norm,
    Lomax: lambda a, b: stats.lomax(a, scale=b),
}


@given(st.sampled_from(list(PAIRS)), sizes, sizes, st.floats(0.01, 0.9))
def test_agrees_with_scipy(family, a, b, p):
    ours, theirs = family(a, b), PAIRS[family](a, b)
    x = theirs.ppf(p)
    assert ours.quantile(p) == pytest.approx(x, rel=1e-9)
    assert (ours.pdf(x), ours.cdf(x), ours.mean) == pytest.approx(
        (theirs.pdf(x), theirs.cdf(x), theirs.mean()), rel=1e-7
    )


@given(sizes, sizes, st.floats(0.01, 0.99))
def test_negative_binomial_agrees_with_scipy(shape, rate, p):
    ours, theirs = NegativeBinomial(shape, rate), stats.nbinom(shape, rate / (rate + 1))
    k = theirs.ppf(p)
    assert ours.quantile(p) == k
    assert (ours.pmf(k), ours.cdf(k), ours.sd) == pytest.approx(
        (theirs.pmf(k), theirs.cdf(k), theirs.std()), rel=1e-7
    )
    assert ours.prob(k, k + 2) == pytest.approx(theirs.pmf([k, k + 1, k + 2]).sum(), rel=1e-6)


@given(st.sampled_from([Gamma, Beta, Normal]), st.floats(1, 40), st.floats(1, 40))
def test_densities_have_area_one(family, a, b):
    found = family(a, b)
    assert integrate.quad(found.pdf, *found.interval(1 - 1e-10), points=[found.median])[0] == pytest.approx(
        1, abs=1e-7
    )


@pytest.mark.parametrize(
    ("distribution", "mode"),
    [
        (Gamma(12, 4), 2.75),
        (Gamma(1, 4), 0),
        (Gamma(0.5, 4), 0),
        (Beta(1, 1), "any value from 0 to 1"),
        (Beta(0.5, 0.5), "0 and 1"),
        (Beta(0.5, 1), 0),
        (Beta(1, 0.5), 1),
        (Beta(1, 3), 0),
        (Beta(3, 0.2), 1),
        (NegativeBinomial(9, 4), "1 and 2"),
        (NegativeBinomial(0.5, 4), 0),
    ],
    ids=str,
)
def test_modes(distribution, mode):
    assert distribution.mode == mode


@pytest.mark.parametrize(
    ("family", "a", "b"), [(Gamma, 23, 8), (Gamma, 1.2, 1), (Beta, 2, 9), (Beta, 40, 3), (Normal, 3, 2)]
)
def test_hdi_is_the_shortest_interval(family, a, b):
    ppf = PAIRS[family](a, b).ppf
    tail = optimize.minimize_scalar(
        lambda p: ppf(p + 0.9) - ppf(p), bounds=(0, 0.1), options={"xatol": 1e-12}
    ).x
    assert family(a, b).hdi(0.9) == pytest.approx((ppf(tail), ppf(tail + 0.9)), abs=1e-6)


def test_hdi_at_the_edges():
    assert Gamma(1, 2).hdi() == pytest.approx((0, -math.log(0.05) / 2))
    assert Beta(3, 1).hdi() == pytest.approx((0.05 ** (1 / 3), 1))
    assert Beta(1, 1).hdi(0.5) == pytest.approx((0.25, 0.75))
    assert NegativeBinomial(23, 8).hdi(0.5) == (1, 3)
    with pytest.raises(Problem, match="not one interval"):
        Beta(0.5, 0.5).hdi()


def test_a_far_tail_keeps_its_digits():
    assert Normal(0, 1).prob(10, math.inf) == pytest.approx(stats.norm.sf(10), rel=1e-9, abs=0)


@given(st.data(), st.sampled_from(["poisson", "binomial", "normal", "exponential"]))
def test_order_and_batches_do_not_matter(data, name):
    model = MODELS[name]
    one = {"poisson": st.integers(0, 30), "binomial": st.integers(0, 1)}.get(name, st.floats(0.1, 50))
    values = data.draw(st.lists(one, min_size=1, max_size=12))
    shuffled, cut = data.draw(st.permutations(values)), data.draw(st.integers(0, len(values)))
    prior, known = Conjugate(model.family(2.5, 1.5)), dict.fromkeys(model.known, 2)
    first = OneUnknown(model, prior, model.observed(shuffled[:cut], known))
    second = OneUnknown(model, first.belief_after, model.observed(shuffled[cut:], known))
    at_once = OneUnknown(model, prior, model.observed(values, known))
    assert second.posterior.parameters == pytest.approx(at_once.posterior.parameters)
    if name != "binomial":  # whose evidence is that of the count, not of the sequence
        assert first.log_evidence + second.log_evidence == pytest.approx(at_once.log_evidence)


def test_the_likelihood_of_many_trials_does_not_underflow():
    likelihood = scenario(
        "{model: beta-binomial, prior: {alpha: 2, beta: 2}, data: {y: 3050, n: 10000}}"
    ).likelihood
    assert np.round(likelihood.pdf(likelihood.mode), 1) == 86.7


def test_masses_hold_on_both_sides_of_where_stirlings_series_takes_over():
    counts = np.arange(9_900.0, 10_100.0)
    for ours, theirs in [
        (Poisson(10_000), stats.poisson(10_000)),
        (Binomial(20_000, 0.5), stats.binom(20_000, 0.5)),
        (NegativeBinomial(50, 0.005), stats.nbinom(50, 0.005 / 1.005)),
    ]:
        assert ours.density(counts) == pytest.approx(theirs.pmf(counts), rel=1e-9)
