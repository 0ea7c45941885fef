import pytest
from helpers import scenario
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.priors import tuning

ORACLES = {Gamma: lambda a, b: stats.gamma(a, scale=1 / b), Beta: stats.beta, Normal: stats.norm}
shapes = st.floats(1.5, 300)


def prior(belief, model="gamma-poisson"):
    found = scenario(f"{{model: {model}, prior: {belief}}}")
    return str(getattr(found, "prior", found))


def test_about_three_likely_two_to_four():
    assert prior("{mean: 3, between: [2, 4]}") == "Gamma(34.0342, 11.3447)"


def test_of_several_solutions_the_most_concentrated_is_taken():
    assert prior("{mean: 3, between: [0.1, 3.1], mass: 0.6}").startswith("Gamma(36.04")


@pytest.mark.parametrize(
    ("belief", "model", "message"),
    [
        ("{mean: 5, between: [2, 4]}", "gamma-poisson", "at most 31.9%"),
        ("{mean: 0.5, sd: 0.6}", "beta-binomial", "sd below 0.5"),
        ("{mean: 0.5, between: [0, 1], mass: 0.9}", "beta-binomial", "at least 100%"),
        ("{mean: 3, between: [2, 4], mass: 95}", "gamma-poisson", "write 0.95"),
        ("{mean: 30, sd: 5}", "beta-binomial", "between 0 and 1"),
        ("{quantiles: {0.1: 4, 0.9: 2}}", "normal-normal", "must be above"),
    ],
)
def test_an_impossible_belief_says_what_can_be_reached(belief, model, message):
    assert message in prior(belief, model)


@given(st.sampled_from(list(ORACLES)), shapes, shapes)
def test_tuning_recovers_the_prior_that_the_belief_came_from(family, a, b):
    truth = ORACLES[family](a, b)
    low, high = truth.ppf([0.1, 0.85])
    for found in (
        tuning.from_sd(family, truth.mean(), truth.std()),
        tuning.from_quantiles(family, {0.1: low, 0.85: high}),
        tuning.from_range(family, truth.mean(), (low, high), 0.75),
    ):
        assert list(found.parameters.values()) == pytest.approx([a, b], rel=1e-7)
