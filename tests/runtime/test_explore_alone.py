"""Sliders on a lone distribution, and in the header's notation."""

import pytest
from exploring import VAGUE, deck, output, type_in
from helpers import violations
from scipy import integrate, stats

NOTATION = "notation: {normal: variance, gamma: scale}"


@pytest.mark.parametrize(
    ("start", "header", "typed", "name", "exact"),
    [
        ("Beta(2, 5)", "", {"alpha": 7, "beta": 3}, "Beta(7, 3)", stats.beta(7, 3)),
        ("Gamma(2, 5)", "", {"shape": 3, "rate": 4}, "Gamma(3, 4)", stats.gamma(3, scale=0.25)),
        ("Gamma(2, 5)", NOTATION, {"shape": 3, "scale": 4}, "Gamma(3, 4)", stats.gamma(3, scale=4)),
        ("Normal(100, 15)", NOTATION, {"mean": -9, "sd": 2}, "Normal(−9, 2²)", stats.norm(-9, 2)),
    ],
)
def test_only_the_parameters_move(course, view, start, header, typed, name, exact):
    page = view(deck(course, VAGUE, f"{{{{ explore({start}) }}}}", header))
    assert page.locator("[type=range]").evaluate_all("all => all.map(one => one.name)") == list(typed)
    type_in(page, **typed)
    page.get_by_label("shade interval").check()
    assert output(page, "posterior") == name
    ends = list(map(float, output(page, "posterior.interval").replace("−", "-").split(" to ")))
    assert ends == pytest.approx(exact.interval(0.95), rel=5e-3)
    assert (
        page.locator("[data-curve]").count() == 1 and page.locator(".explore-chart [opacity='0.35']").count()
    )
    said = page.locator(".explore").inner_text() + page.locator(".explore-chart").get_attribute("aria-label")
    assert not any(word in said.lower() for word in ("prior", "posterior", "likelihood", "data"))
    assert violations(page) == []


def test_an_update_by_the_scale(course, view):
    page = view(deck(course, VAGUE, header=NOTATION))
    type_in(page, scale=0.2)
    assert [output(page, role) for role in ("prior", "posterior")] == ["Gamma(1.5, 0.2)", "Gamma(11.5, 0.1)"]


def test_a_named_prior_that_is_not_conjugate(course, view):
    page = view(deck(course, "{model: poisson, prior: 'LogNormal(1, 0.5)', data: [6, 2, 2, 1]}"))
    type_in(page, sum=30)

    def moment(power):
        prior = stats.lognorm(0.5, scale=2.718281828)
        return integrate.quad(lambda x: x**power * prior.pdf(x) * stats.poisson(4 * x).pmf(30), 0, 40)[0]

    assert float(output(page, "posterior.mean")) == pytest.approx(moment(1) / moment(0), abs=0.006)


@pytest.mark.parametrize("shown", ["Poisson(3)", "Beta(0, 0)"])
def test_other_distributions_are_refused(course, shown):
    assert "a Beta, a Gamma or a Normal" in course.error(f"{{{{ explore({shown}) }}}}")
