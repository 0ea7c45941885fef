"""Every model in the table has all of its parts, and they agree with scipy and with each other."""

import math

import pytest
from helpers import ROOT, scenario, words
from scipy import integrate, stats

from slidegen.bayes.models import MODELS

NAMES = sorted({model.name for model in MODELS.values()})
# One observation, given the unknown. A new model needs its oracle here.
ORACLES = {
    "poisson": stats.poisson,
    "binomial": stats.bernoulli,
    "normal": lambda x: stats.norm(x, 2),
    "exponential": lambda x: stats.expon(scale=1 / x),
    "geometric": lambda x: stats.geom(x, loc=-1),
}
PRIORS = {"Gamma": stats.gamma(6, scale=1 / 4), "Beta": stats.beta(6, 4), "Normal": stats.norm(6, 4)}


def stated(name, *, as_formula=False):
    model = MODELS[name]
    first, second = model.family.names()
    prior = (
        f"{{pdf: 'd{model.family.family.lower().replace('normal', 'norm')}(x, 6, 4)'}}"
        if as_formula
        else f"{{{first}: 6, {second}: 4}}"
    )
    known = "".join(f", {key}: 2" for key in model.known)
    return f"{{model: {name if as_formula else model.conjugate_name}, prior: {prior}, data: {{values: [1, 0, 1]{known}}}}}"


@pytest.mark.parametrize("as_formula", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_its_numbers(name, as_formula):
    model, found, oracle = MODELS[name], scenario(stated(name, as_formula=as_formula)), ORACLES[name]
    prior = PRIORS[model.family.family]

    def chance(y, x):
        return (oracle(x).pmf if model.counts else oracle(x).pdf)(y)

    def weighted(function):
        return integrate.fixed_quad(
            lambda x: function(x) * prior.pdf(x) * chance(1, x) ** 2 * chance(0, x),
            *prior.interval(1 - 1e-14),
            n=300,
        )[0]

    evidence, new = weighted(lambda x: 1), found.predictive
    mean = weighted(lambda x: oracle(x).mean()) / evidence
    theirs = [
        weighted(lambda x: x) / evidence,
        mean,
        weighted(lambda x: oracle(x).var() + (oracle(x).mean() - mean) ** 2) / evidence,
        weighted(lambda x: chance(1, x)) / evidence,
        weighted(lambda x: oracle(x).cdf(0.5)) / evidence,
        weighted(lambda x: oracle(x).sf(0.5)) / evidence,
        math.log(evidence * (3 if model.yes_or_no else 1)),  # there, of the count in any order
    ]
    ours = [
        found.posterior.mean,
        new.mean,
        new.var,
        float(new.density(1)),
        new.cdf(0.5),
        new.prob(0.5),
        found.log_evidence,
    ]
    assert ours == pytest.approx(theirs, rel=1e-6)
    assert model.log_density({"x": 0.3, "y": 1, "m": 1, "sigma": 2}) == pytest.approx(
        math.log(chance(1, 0.3))
    )


@pytest.mark.parametrize("name", NAMES)
def test_its_slides_and_sliders(course, view, name):
    calls = (
        "explore(s)",
        "derivation(s)",
        "summary(s)",
        "plot(s)",
        "plot(s.predictive)",
        "plot_sequence(s)",
        "tuning_grid(s)",
    )
    body = "\n---\n".join(f"{{{{ {call} }}}}" for call in calls)
    slides, found = (
        course.slides(f"---\nscenarios:\n  s: {stated(name)}\n---\n{body}", "--strict"),
        scenario(stated(name)),
    )
    rows = slides[1].select("mtr")
    assert len(rows) == 5 + (name == "normal") and words(rows[4]).endswith(
        str(found.posterior).replace(" ", "")
    )
    page = view(course.page())
    assert page.locator("output[name=posterior]").inner_text() == str(found.posterior)
    for slider in page.locator("[type=range]").all():
        before = page.locator("output[name=posterior]").inner_text()
        slider.press("ArrowRight")
        assert page.locator("output[name=posterior]").inner_text() != before
    page.get_by_role("checkbox", name="predictive").check()
    assert page.locator("[data-curve=predictive]").evaluate("path => path.getBBox().height") > 100


@pytest.mark.parametrize("name", MODELS)
def test_the_manual_has_it(name):
    assert f"`{name}`" in (ROOT / "docs/models.md").read_text(encoding="utf-8")


def test_the_geometric_derivation(course):
    slide = course.slide(
        "---\nscenarios:\n  s: {model: beta-geometric, prior: {alpha: 2, beta: 3}, data: [4, 0, 7]}\n---\n{{ derivation(s) }}"
    )
    assert (
        "π3(1−π)11" in words(slide)
        and "π(2+3)−1(1−π)(3+11)−1" in words(slide)
        and "Beta(5,14)" in words(slide)
    )
